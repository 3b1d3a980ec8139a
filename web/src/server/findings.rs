//! What a search has found, as the page is told of it. Win rates are Black's.

use engine::{Line, Score};
use extensions::Language;
use extensions::analysis::Assessment;
use extensions::concepts::balance_in_words;
use extensions::document::Step;
use extensions::json::Chance;
use extensions::live::{Finding, LastMove, MAX_CANDIDATES};
use extensions::review::Mark;
use serde_json::{Value, json};
use shogi::{Color, Position};

use crate::sentence::{SentenceData, heat_by_place};

const MAX_SHOWN_PLIES: usize = 15;

fn score(position: &Position, score: Score) -> Value {
    let rate = Chance::from(score.win_rate().for_black(position.turn()).of(Color::Black));
    let mate = match score {
        Score::Win(plies) | Score::Loss(plies) => Some(plies),
        Score::WinRate(_) => None,
    };
    json!({ "rate": rate, "mate": mate })
}

fn lines(position: &Position, assessment: &Assessment, language: Language) -> Value {
    let candidate = |line: &Line| {
        let steps = Step::of_moves(
            position,
            &line.moves[..line.moves.len().min(MAX_SHOWN_PLIES)],
            language,
        );
        json!({ "score": score(position, line.score), "steps": steps })
    };
    // A move that has not been visited has only its parent's score.
    let searched =
        assessment.lines.iter().enumerate().filter(|(rank, line)| *rank == 0 || line.visits > 0);
    json!({
        "score": score(position, assessment.score),
        "visits": assessment.visits(),
        "candidates": Vec::from_iter(searched.take(MAX_CANDIDATES).map(|(_, line)| candidate(line))),
    })
}

/// A move's name, with the class that gives it its colour.
pub(super) fn mark(mark: Mark, language: Language) -> Value {
    let colour = match mark {
        Mark::Good => json!("good"),
        Mark::Losing | Mark::Slip(_) => json!("blunder"),
        Mark::Label(label) => json!(label),
    };
    json!({ "name": mark.name(language), "colour": colour })
}

fn last_move(position: &Position, verdict: &LastMove, language: Language) -> Value {
    let before = position.before_last_move().expect("a verdict is on a move");
    json!({
        "mark": verdict.mark.map(|it| mark(it, language)),
        "sentences": SentenceData::list(&verdict.sentences, &before, language),
    })
}

pub(super) fn finding(position: &Position, finding: Finding, language: Language) -> Value {
    match finding {
        Finding::Lines(assessment) => json!({ "lines": lines(position, assessment, language) }),
        Finding::LastMove(verdict) => json!({ "verdict": last_move(position, verdict, language) }),
        Finding::Explanation(explanation) => json!({ "explanation": {
            "best": explanation.assessment.best_moves().first().map(|mv| mv.to_usi()),
            "sentences": SentenceData::list(&explanation.sentences, position, language),
            "heat": explanation.saliency.as_ref().map(heat_by_place),
            "balance": balance_in_words(position, language),
        }}),
    }
}
