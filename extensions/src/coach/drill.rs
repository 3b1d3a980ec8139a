//! A position to practise: one of the player's own mistakes, searched again, with every move judged.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use shogi::record::Record;
use shogi::{Color, Move, Position};

use super::pupil::PlayedGame;
use crate::analysis::{Analyst, Network, Request, map_in_parallel};
use crate::commentary::Topic;
use crate::document::Diagram;
use crate::review::{CheckedMistake, check_mistake};
use crate::{Error, Language};

/// For a drill's position, on the embedded network.
pub const DEFAULT_DRILL_PLAYOUTS: u64 = 1200;
/// So much of a line is shown, unless it is a mate.
const MAX_SHOWN_PLIES: usize = 7;

/// A mistake that may make a drill.
#[derive(Clone)]
pub struct DrillSource {
    record: Arc<Record>,
    index: usize,
    /// The index of its kind among the habits.
    pub(super) habit: Option<usize>,
}

/// A checked drill, in one language.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Drill {
    /// The position's SFEN without its move number.
    pub(super) id: String,
    /// Its first line is the answer, and its second is what was played.
    pub(super) diagram: Diagram,
    /// Why the move played fails, and why the answer is right.
    pub(super) reason: String,
}

/// `line`, unless a sentence goes on differently from the same move, after a deeper search.
fn as_told<'a>(line: &[Move], told: impl Iterator<Item = &'a [Option<Move>]>) -> Vec<Move> {
    let differs = |other: &Vec<Move>| other.iter().zip(line).any(|(a, b)| a != b);
    told.filter_map(|told| told.iter().copied().collect::<Option<Vec<_>>>())
        .find(|told| told.first() == line.first() && differs(told))
        .unwrap_or_else(|| line.to_vec())
}

impl DrillSource {
    pub(super) fn new(game: &PlayedGame, index: usize, habit: Option<usize>) -> Self {
        Self { record: Arc::clone(&game.record), index, habit }
    }

    fn position_and_move(&self) -> (Position, Move) {
        let moves = self.record.moves();
        (self.record.start().after_line(&moves[..self.index]), moves[self.index])
    }

    /// The text that its drill depends on, besides the search and the language.
    pub fn identity(&self) -> String {
        let (position, mv) = self.position_and_move();
        format!("{} {mv} {}", position.sfen(), self.caption(&position, Language::English))
    }

    /// The opponent, the day and the move's number.
    fn caption(&self, position: &Position, language: Language) -> String {
        let opponent = self.record.bare_name(!position.turn());
        let against =
            opponent.map(|name| language.pick(format!("against {name}"), format!("対 {name}")));
        let day =
            self.record.date().and_then(|date| date.split_whitespace().next()).map(String::from);
        let number = position.move_number();
        let number = language.pick(format!("move {number}"), format!("{number}手目"));
        Vec::from_iter(day.into_iter().chain(against).chain([number]))
            .join(language.pick(", ", "　"))
    }

    fn drill(&self, position: &Position, checked: &CheckedMistake, language: Language) -> Drill {
        let CheckedMistake { explanation, played, quiz } = checked;
        let language = language.for_record(&self.record);
        let shown = |line: &engine::Line| {
            let length = if line.score.is_proved() { line.moves.len() } else { MAX_SHOWN_PLIES };
            let told = explanation.sentences.iter().map(|sentence| &sentence.line[..]);
            as_told(&line.moves[..length.min(line.moves.len())], told)
        };
        let diagram = Diagram {
            quiz: Some(quiz.replies(position, language)),
            handicap: self.record.has_handicap_sides(),
            flipped: position.turn() == Color::White,
            ..Diagram::new(position, self.caption(position, language))
        };
        let diagram = diagram
            .with_line(
                language.pick("Answer", "正解"),
                position,
                &shown(&explanation.assessment.lines[0]),
                language,
            )
            .with_line(language.pick("Played", "本譜"), position, &shown(played), language);
        let told = explanation.sentences.iter().filter(|it| it.topic != Topic::Standing);
        let sfen = position.sfen();
        Drill {
            id: sfen.rsplit_once(' ').map_or(&*sfen, |(board, _)| board).into(),
            diagram,
            reason: Vec::from_iter(told.map(|it| it.text(language))).join(language.pick(" ", "")),
        }
    }

    /// Searches each of `sources`, on a thread for each of `analysts`, and passes its drill to
    /// `finished`. One whose move turns out to be no mistake gives `None`.
    ///
    /// # Errors
    /// The request was stopped, or the backend or the judge failed.
    pub fn check_all(
        sources: &[&Self],
        (analysts, network): (&mut [Box<dyn Analyst>], &Network),
        language: Language,
        request: Request,
        finished: &(dyn Fn(&Self, Option<Drill>) + Sync),
    ) -> Result<(), Error> {
        map_in_parallel(analysts, sources, |analyst, source| {
            let (position, mv) = source.position_and_move();
            let request = request.with_entering_king(source.record.declaration_rule());
            let checked = check_mistake(analyst, network, &position, mv, request)?;
            finished(source, checked.map(|checked| source.drill(&position, &checked, language)));
            Ok(())
        })
        .map(drop)
    }
}

impl Drill {
    /// The position with the answer as its main line, and the move played as a variation. `None`
    /// if it was read back damaged.
    pub fn to_record(&self) -> Option<Record> {
        let start = Position::parse(&self.id).ok()?;
        let mut record = Record::of_game(&start);
        record.set_header("表題", &self.diagram.caption);
        for line in &self.diagram.lines {
            let mut position = start.clone();
            for (index, mv) in line.usi_moves().enumerate() {
                position.play_usi(mv).ok()?;
                if index == 0 {
                    record
                        .change_comment(&position, |_| format!("{}\n{}", line.title, self.reason));
                }
            }
            record.add_line(&position);
        }
        Some(record)
    }

    /// As an example of a habit: the move played is drawn, and nothing is asked.
    pub(super) fn as_example(&self) -> Diagram {
        let played = self.diagram.lines.get(1).and_then(|line| line.usi_moves().next());
        Diagram {
            quiz: None,
            mistake: played.map(Into::into),
            note: Some(self.reason.clone()),
            ..self.diagram.clone()
        }
    }

    /// As a question, whose reason is shown with its answer.
    pub(super) fn as_question(&self) -> Diagram {
        Diagram { note: Some(self.reason.clone()), ..self.diagram.clone() }
    }
}

#[test]
fn a_line_that_is_shown_agrees_with_the_sentences() {
    let read = |moves: &str| Vec::from_iter(moves.split(' ').map(Move::from_usi));
    let line = Vec::from_iter(read("7g7f 3c3d 2g2f").into_iter().flatten());
    for (told, expected) in [
        ("7g7f 8c8d", "7g7f 8c8d"),
        ("7g7f 3c3d", "7g7f 3c3d 2g2f"),
        ("7g7f pass 8h3c+", "7g7f 3c3d 2g2f"),
        ("2g2f 8c8d", "7g7f 3c3d 2g2f"),
    ] {
        let shown = as_told(&line, [&read(told)[..]].into_iter());
        assert_eq!(Vec::from_iter(shown.into_iter().map(Some)), read(expected), "{told}");
    }
}
