//! A set of rules, as it is stored.

use serde::{Deserialize, Serialize};

use super::clause::Variable;
use super::sample::STRETCHES;
use crate::Error;

const FORMAT: &str = "kansosen-rules";
const VERSION: u32 = 1;
/// The limits on a file are far above what a study writes.
const MAX_RULES: usize = 10_000;
const MAX_BYTES: usize = 16 << 20;
const MAX_LITERALS: usize = 8;

/// Numbers of moves. The positives are of a rule's class, and the negatives of the other classes.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub(super) struct Tally {
    pub positives: u32,
    pub negatives: u32,
}

impl Tally {
    pub(super) fn add(&mut self, is_positive: bool) {
        if is_positive {
            self.positives += 1;
        } else {
            self.negatives += 1;
        }
    }
}

impl From<[u32; 2]> for Tally {
    fn from([positives, negatives]: [u32; 2]) -> Self {
        Self { positives, negatives }
    }
}

impl From<Tally> for [u32; 2] {
    fn from(tally: Tally) -> Self {
        [tally.positives, tally.negatives]
    }
}

/// The moves of a rule's kind of piece, and those of them that the rule covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Counts {
    pub moves: Tally,
    pub covered: Tally,
}

impl Counts {
    /// The share of the positives that is covered.
    pub(super) fn positive_rate(self) -> f32 {
        self.covered.positives as f32 / self.moves.positives.max(1) as f32
    }

    /// The share of the negatives that is covered.
    pub(super) fn negative_rate(self) -> f32 {
        self.covered.negatives as f32 / self.moves.negatives.max(1) as f32
    }

    /// How many times likelier the rule is to cover a positive than a negative. If it covers no
    /// negative, half a move is counted, to keep this finite.
    pub(super) fn lift(self) -> f32 {
        self.positive_rate() / self.negative_rate().max(0.5 / self.moves.negatives.max(1) as f32)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Rule {
    /// The index of the class that it describes.
    pub class: usize,
    /// The kind of piece whose moves it was learned and counted on.
    #[serde(rename = "run")]
    pub kind: u8,
    pub clause: Variable,
    pub all: Counts,
    pub set_aside: Counts,
    /// The share of all moves that it covers, in each stretch of a game.
    #[serde(rename = "usual")]
    pub usual_rates: Vec<f32>,
}

/// Learned rules, best confirmed first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    format: String,
    version: u32,
    pub(super) classes: Vec<String>,
    pub(super) rules: Vec<Rule>,
    /// A logistic model for each class: a weight for each rule, and then an intercept. Rules about
    /// mistakes have no models.
    pub(super) weights: Vec<Vec<f32>>,
    /// Estimates leave out so many of the last classes.
    #[serde(skip)]
    pub(super) withheld: usize,
}

impl Rules {
    /// How every file of rules starts.
    pub const JSON_START: &'static str = r#"{"format":"kansosen-rules""#;

    pub(super) fn new(classes: Vec<String>, rules: Vec<Rule>) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            classes,
            rules,
            weights: Vec::new(),
            withheld: 0,
        }
    }

    /// The built-in rules, which tell online amateurs from professionals.
    ///
    /// The file's last class is engines. No estimate names it: beside a player's name it would
    /// read as a charge of cheating, which a likeness of style cannot support.
    pub fn shipped() -> Self {
        let read = Self::from_json(include_str!("../../../weights/skill.json"));
        Self { withheld: 1, ..read.expect("written by `to_json`") }
    }

    /// Reads what [`Rules::to_json`] wrote.
    ///
    /// # Errors
    /// It is something else, is damaged, or is from a later version.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Head {
            format: String,
            version: u32,
        }
        let refuse =
            |cause: &dyn std::fmt::Display| Error::Input(format!("not a file of rules: {cause}"));
        if text.len() > MAX_BYTES {
            return Err(refuse(&"larger than the limit of 16 MiB"));
        }
        let head: Head = serde_json::from_str(text).map_err(|error| refuse(&error))?;
        if head.format != FORMAT {
            return Err(refuse(&"its format is another"));
        } else if head.version != VERSION {
            return Err(Error::Input(format!(
                "its format has version {}, and this program reads {VERSION}",
                head.version
            )));
        }
        let read: Self = serde_json::from_str(text).map_err(|error| refuse(&error))?;
        if !read.is_consistent() {
            return Err(refuse(&"its rules, classes and weights do not fit together"));
        }
        Ok(read)
    }

    /// Whether the rules and the weights can be used without any further check.
    fn is_consistent(&self) -> bool {
        let is_valid = |rule: &Rule| {
            rule.class < self.classes.len()
                && rule.clause.literals() <= MAX_LITERALS
                && rule.clause.is_valid()
        };
        let has_rates = |rule: &Rule| {
            rule.usual_rates.len() == STRETCHES
                && rule.usual_rates.iter().all(|rate| (0.0..=1.0).contains(rate))
        };
        let is_model = |weights: &Vec<f32>| {
            weights.len() == self.rules.len() + 1 && weights.iter().all(|weight| weight.abs() < 1e6)
        };
        let can_estimate = self.weights.len() == self.classes.len()
            && self.weights.iter().all(is_model)
            && self.rules.iter().all(has_rates);
        self.rules.len() <= MAX_RULES
            && self.rules.iter().all(is_valid)
            && (self.weights.is_empty() || can_estimate)
    }

    /// JSON, with a line for each rule.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data").replace(r#"{"class":"#, "\n{\"class\":")
            + "\n"
    }
}
