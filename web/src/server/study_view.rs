//! A study and its positions, as the page is told of them.

use extensions::Language;
use extensions::document::Step;
use extensions::review::outcome_in_words;
use serde_json::{Value, json};
use shogi::record::Record;
use shogi::{Color, Position};

use super::studies::Study;
use crate::page;

/// What a list of games shows.
pub(super) fn summary(record: &Record, language: Language) -> Value {
    json!({
        "names": ([Color::Black, Color::White].map(|color| language.player(record, color))),
        "date": record.date(),
        "event": record.header("棋戦"),
        "handicap": record.handicap().filter(|name| *name != "平手").map(|name| language.handicap(name)),
        "result": outcome_in_words(record, language),
    })
}

/// The whole tree. Each move comes just before the lines that follow it.
pub(super) fn study(id: &str, study: &Study, can_undo: bool, language: Language) -> Value {
    let Study { record, game, revision } = study;
    let language = language.for_record(record);
    let mut position = record.start();
    let mut moves = Vec::new();
    for mv in record.tree_moves() {
        let mut step = None;
        if mv.depth > 0 {
            while position.moves().len() >= mv.depth {
                position.undo();
            }
            step = Some(Step::play(&mut position, mv.mv, language));
        }
        moves.push(
            json!({ "depth": mv.depth, "step": step, "comment": mv.comment, "ending": mv.ending }),
        );
    }
    json!({
        "id": id,
        "revision": revision,
        "can_undo": can_undo,
        "summary": summary(record, language),
        "warnings": Vec::from_iter(record.warnings().iter().map(|it| format!("{}: {}", it.line, it.cause))),
        "start": record.start().sfen(),
        "first": record.first_move_number(),
        "sides": page::sides(language),
        "is_problem": record.start().king(record.start().turn()).is_none(),
        "game": game,
        "moves": moves,
    })
}

/// What the rules allow.
pub(super) fn rules(position: &Position, language: Language) -> Value {
    let is_repeated_out = position.fourfold_repetition().is_some();
    let legal = position.legal_moves();
    let steps =
        legal.iter().filter(|_| !is_repeated_out).map(|&mv| Step::new(position, mv, language));
    json!({ "moves": Vec::from_iter(steps), "can_declare": position.can_declare(Default::default()) })
}
