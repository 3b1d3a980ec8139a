//! A set of rules, as it is stored.

use serde::{Deserialize, Serialize};

use super::clause::Variable;
use super::sample::STRETCHES;
use crate::Error;

const FORMAT: &str = "kansosen-rules";
const VERSION: u32 = 1;
/// Far above what a study finds.
const MOST_RULES: usize = 10_000;
const MAX_BYTES: usize = 16 << 20;
const MOST_LITERALS: usize = 8;

/// Moves of a rule's kind of piece: its class's, then the others'.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Counts {
    pub moves: [u32; 2],
    pub covered: [u32; 2],
}

impl Counts {
    pub(super) fn rates(self) -> [f32; 2] {
        [0, 1].map(|side| self.covered[side] as f32 / self.moves[side].max(1) as f32)
    }

    /// How many times likelier it is in its class. Half a move stands in for none.
    pub(super) fn lift(self) -> f32 {
        self.rates()[0] / self.rates()[1].max(0.5 / self.moves[1].max(1) as f32)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Rule {
    pub class: usize,
    /// The kind of piece whose moves it was learned and counted on.
    pub run: u8,
    pub clause: Variable,
    pub all: Counts,
    pub set_aside: Counts,
    /// The share of all moves that it covers, in each stretch of a game.
    pub usual: Vec<f32>,
}

/// Learned rules, best confirmed first.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    format: String,
    version: u32,
    pub(super) classes: Vec<String>,
    pub(super) rules: Vec<Rule>,
    /// For each class, a weight for each rule and an intercept, of its log odds. Empty for rules about mistakes.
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

    /// Online amateurs and professionals.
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
        let has_model = !read.weights.is_empty();
        let fits = |rule: &Rule| {
            rule.class < read.classes.len()
                && rule.clause.literals() <= MOST_LITERALS
                && rule.clause.is_valid()
                && (!has_model
                    || rule.usual.len() == STRETCHES
                        && rule.usual.iter().all(|share| (0.0..=1.0).contains(share)))
        };
        let is_row = |row: &Vec<f32>| {
            row.len() == read.rules.len() + 1 && row.iter().all(|weight| weight.abs() < 1e6)
        };
        let is_whole = read.rules.len() <= MOST_RULES
            && read.rules.iter().all(fits)
            && (!has_model
                || read.weights.len() == read.classes.len() && read.weights.iter().all(is_row));
        if is_whole {
            Ok(read)
        } else {
            Err(refuse(&"its rules, classes and weights do not fit together"))
        }
    }

    /// JSON, with a line for each rule.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("plain data").replace(r#"{"class":"#, "\n{\"class\":")
            + "\n"
    }
}
