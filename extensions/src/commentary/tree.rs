//! A commented tree: the lines that a commentator would show.

use engine::{Line, Score, WinRate};
use shogi::{Color, Move, Position};

use crate::Language;
use crate::concepts::material::origin;

/// How much of the play after a leaf is shown, unless it is a mate.
const MAX_CONTINUATION_PLIES: usize = 7;
/// Lines whose win rates differ by more than this are never the same idea.
const MAX_DIFFERENCE_OF_SAME_IDEA: f32 = 0.05;

/// Why a move is in the tree.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub enum Source {
    /// It is the search's best move.
    Search,
    /// A commentator would probably mention it.
    Predicted,
    /// It looks natural, and fails.
    Tempting,
    /// The user asked about it.
    Asked,
    /// It is the game's move.
    Played,
}

/// One move of the tree, with what follows it.
#[derive(Debug, Clone)]
pub struct Branch {
    /// The side to move passes first, so the other side plays the move.
    pub pass: bool,
    /// Why it is shown.
    pub source: Source,
    /// That a commentator would mention it.
    pub(crate) probability: Option<f32>,
    /// The move and the best play after it, scored for the side that plays it.
    pub(crate) line: Line,
    /// The replies that are shown, the best first.
    pub children: Vec<Branch>,
}

impl Branch {
    pub(super) fn new(line: &Line, source: Source) -> Self {
        Self { pass: false, source, probability: None, line: line.clone(), children: Vec::new() }
    }

    /// Its move.
    pub fn mv(&self) -> Move {
        self.line.moves[0]
    }

    /// At a leaf, the best play after its move. A mate is given whole.
    pub fn continuation(&self) -> &[Move] {
        let rest = &self.line.moves[1..];
        if !self.children.is_empty() {
            &[]
        } else if self.line.score.is_proved() {
            rest
        } else {
            &rest[..rest.len().min(MAX_CONTINUATION_PLIES)]
        }
    }

    /// The position in which its move is played.
    pub fn origin(&self, parent: &Position) -> Position {
        let mut origin = parent.clone();
        if self.pass {
            origin.pass();
        }
        origin
    }

    /// What kind of move it is, for readers.
    pub fn tag(&self, language: Language) -> &'static str {
        match self.source {
            _ if self.pass => language.pick("aim", "狙い"),
            Source::Search => language.pick("best", "最善"),
            Source::Predicted => language.pick("also", "候補"),
            Source::Tempting => language.pick("tempting", "失敗例"),
            Source::Asked => language.pick("asked", "質問"),
            Source::Played => language.pick("played", "本譜"),
        }
    }

    /// Black's win rate, or who is proved to win. `origin` is where its move is played.
    pub fn verdict(&self, origin: &Position, language: Language) -> String {
        let rate = self.line.score.win_rate().for_black(origin.turn());
        if self.line.score.is_proved() {
            let winner = language.for_position(origin).side(rate.leader());
            language.pick(format!("{winner} wins"), format!("{winner}勝ち"))
        } else {
            format!("{}%", rate.of(Color::Black).percent())
        }
    }

    /// Lowers an estimate that is above `ceiling`.
    pub(super) fn cap_win_rate(&mut self, ceiling: WinRate) {
        if let Score::WinRate(rate) = &mut self.line.score {
            *rate = rate.min(ceiling);
        }
    }

    /// Whether a reader would learn nothing from seeing both.
    pub(super) fn is_same_idea_as(&self, other: &Self) -> bool {
        if self.pass != other.pass {
            return false;
        }
        let (ours, theirs) = (&self.line.moves, &other.line.moves);
        let difference = (self.line.score.win_rate() - other.line.score.win_rate()).abs();
        let goes_on_alike = ours.get(1..3).is_some_and(|next| Some(next) == theirs.get(1..3));
        self.mv() == other.mv()
            || difference < MAX_DIFFERENCE_OF_SAME_IDEA
                && (transposes(ours, theirs)
                    || goes_on_alike
                    || differ_in_promotion(self.mv(), other.mv()))
    }
}

/// Whether two lines begin with the same moves in any order. From six plies on, one may differ.
fn transposes(ours: &[Move], theirs: &[Move]) -> bool {
    (3..=ours.len().min(theirs.len()).min(7)).any(|plies| {
        let unshared = ours[..plies].iter().filter(|mv| !theirs[..plies].contains(mv)).count();
        unshared <= usize::from(plies >= 6)
    })
}

fn differ_in_promotion(a: Move, b: Move) -> bool {
    a.to_sq() == b.to_sq() && origin(a) == origin(b) && a.dropped_piece() == b.dropped_piece()
}

#[test]
fn one_idea_is_shown_once() {
    let branch = |moves: &str, rate| {
        let moves = moves.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect();
        Branch::new(&Line::new(moves, Score::WinRate(WinRate::new(rate)), 1), Source::Predicted)
    };
    let shown = branch("7g7f 3c3d 2g2f 8c8d", 0.5);
    for (moves, rate, is_same) in [
        ("7g7f 8c8d", 0.9, true),
        ("2g2f 3c3d 7g7f", 0.52, true),
        ("2g2f 3c3d 7g7f", 0.6, false),
        ("1g1f 3c3d 2g2f", 0.5, true),
        ("1g1f 3c3d 9g9f 8c8d", 0.5, false),
    ] {
        assert_eq!(branch(moves, rate).is_same_idea_as(&shown), is_same, "{moves} {rate}");
    }
    assert!(branch("8h2b+", 0.5).is_same_idea_as(&branch("8h2b", 0.5)));
    assert!(!Branch { pass: true, ..shown.clone() }.is_same_idea_as(&shown));
}
