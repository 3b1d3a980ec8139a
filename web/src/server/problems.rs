//! Solving, checking and scoring the mate problem on the board.

use std::time::{Duration, Instant};

use engine::Control;
use extensions::Language;
use extensions::analysis::Network;
use extensions::document::Document;
use extensions::tsume::{Answer, Check, Collection, Composition, Effort, Score};
use mate::{Budget, Solver};
use serde::Deserialize;
use shogi::Position;
use shogi::record::Record;

use super::Refusal;

const TIME: Duration = Duration::from_secs(30);
const SHORTENING_TIME: Duration = Duration::from_secs(5);
const TABLE_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Question {
    Solve,
    Check,
    Score,
}

/// `position` is the one on the board. A problem is checked and scored from its diagram, with the
/// record's moves as the composer's solution.
pub(super) fn answer(
    question: Question,
    (record, position): (&Record, &Position),
    network: &Network,
    control: &Control,
    language: Language,
) -> Result<Document, Refusal> {
    let (solver, stop) = (&mut Solver::new(TABLE_BYTES), Some(control.stop_flag()));
    let effort = Effort { time: TIME, nodes: None, stop };
    let name = language.pick("The problem", "この問題");
    let composition = || match record.handicap() {
        Some(_) => Composition::of_position(name, position.clone()),
        None => Composition::of_record(name, record),
    };
    Ok(match question {
        Question::Solve => {
            let deadline = Some(Instant::now() + TIME);
            let budget = Budget { nodes: None, deadline, stop, shortening: Some(SHORTENING_TIME) };
            Answer::new(solver, position.clone(), budget, |_| {})?.to_page(language)
        }
        Question::Check => Check::new(solver, composition()?, effort).to_page(language),
        Question::Score => {
            let known = Collection::default();
            Score::new(network, solver, composition()?, &known, effort, language)?.to_page(language)
        }
    })
}
