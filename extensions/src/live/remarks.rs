//! What has been found to say of a position so far, and the part of it that is true just now.

use std::collections::HashMap;

use shogi::{Move, Position};

use super::last_move::LastMove;
use crate::Language;
use crate::analysis::Assessment;
use crate::commentary::{Explanation, Sentence, Topic, name_best_move};

/// The remarks on one position. The search may change its mind faster than it can be explained, so
/// each move's reason is kept for whenever that move is the best.
#[derive(Default)]
pub struct Remarks {
    /// The threat and the race; in a finished game, how it ended.
    on_position: Vec<Sentence>,
    /// `None` for a move whose mate says all that there is to say.
    reasons: HashMap<Move, Option<Sentence>>,
    /// The verdict on the move just played.
    pub last_move: Option<LastMove>,
}

impl Remarks {
    /// Takes the sentences of `explanation`, which was asked about the best move of `asked`.
    pub fn add(&mut self, asked: &Assessment, explanation: &Explanation) {
        let is_over = asked.lines.is_empty();
        let sentences = || explanation.sentences.iter().cloned();
        self.on_position = sentences()
            .filter(|it| is_over || matches!(it.topic, Topic::Threat | Topic::Race))
            .collect();
        if let Some(&mv) = asked.best_moves().first() {
            // The solver may have put a mate in its place.
            let is_same = explanation.assessment.best_moves().first() == Some(&mv);
            self.reasons.insert(mv, sentences().find(|it| is_same && it.topic == Topic::Best));
        }
    }

    /// Whether the best move of `now` has been explained, and the verdict still holds.
    pub fn are_up_to_date(&self, now: &Assessment) -> bool {
        let is_explained = match now.best_moves().first() {
            Some(mv) => self.reasons.contains_key(mv),
            None => !self.on_position.is_empty(),
        };
        is_explained && self.last_move.as_ref().is_none_or(|verdict| verdict.holds(now))
    }

    /// One line that is true of `now`: the verdict, the threat and the best move. Empty if there
    /// is nothing to say.
    pub fn line(&self, position: &Position, now: &Assessment, language: Language) -> String {
        let best = now.lines.first().and_then(|best| match self.reasons.get(&best.moves[0]) {
            Some(reason) => reason.clone(),
            None => Some(name_best_move(position, best)),
        });
        let verdict = self.last_move.iter().filter(|it| it.holds(now)).map(|it| it.text(language));
        let rest = self.on_position.iter().chain(&best).map(|it| it.labelled(language));
        verdict.chain(rest).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use engine::{Control, Line, Report, Score, WinRate};

    use super::*;
    use crate::analysis::{Request, embedded};
    use crate::commentary::{Parts, explain};
    use crate::language::EN;
    use crate::live::Occasion;

    fn assessed(position: &Position, mv: &str, rate: f32) -> Assessment {
        let score = Score::WinRate(WinRate::new(rate));
        Report::of_line(Line::new(vec![position.parse_move(mv).unwrap()], score, 500)).into()
    }

    #[test]
    fn the_line_follows_the_best_move_and_drops_a_verdict_that_no_longer_holds() {
        let ((mut analyst, network), control) = (embedded(), Control::new());
        let request = Request::new(100, &control);
        let before = Position::parse("startpos moves 7g7f 3c3d").unwrap();
        let position = before.after(before.parse_move("8h5e").unwrap());
        let (earlier, now) = (assessed(&before, "2g2f", 0.5), assessed(&position, "2b5e", 0.95));

        let parts = Parts { sentences: true, ..Parts::default() };
        let found = explain(&mut analyst, &network, &position, Some(now.clone()), parts, request);
        let mut remarks = Remarks::default();
        remarks.add(&now, &found.unwrap());
        remarks.last_move = LastMove::judge(
            &mut analyst,
            &network,
            &position,
            &now,
            Some(earlier),
            Occasion::Stepping,
            request,
        )
        .unwrap();
        let line = remarks.line(&position, &now, EN);
        assert!(line.starts_with("Mistake: [searched] The game's B-55"), "{line}");
        assert!(
            line.contains("The best move is Bx55. It ") && remarks.are_up_to_date(&now),
            "{line}"
        );

        let changed = assessed(&position, "8c8d", 0.6);
        let line = remarks.line(&position, &changed, EN);
        assert!(line.ends_with("The best move is P-84.") && !line.contains("Mistake"), "{line}");
        assert!(!remarks.are_up_to_date(&changed));
    }
}
