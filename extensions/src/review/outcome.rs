//! How a game ended, in words.

use shogi::record::{Foul, Reason, Record};

use super::reviewed::Review;
use crate::Language;

/// Why the side called `loser` lost, in brackets. A resignation goes without saying.
fn cause_of_loss(loser: &str, reason: Reason, language: Language) -> String {
    let (english, japanese) = (reason.english(), reason.japanese());
    let losers_fault = format!("（{loser}の{japanese}）");
    match reason {
        Reason::Resignation => String::new(),
        Reason::Time => language.pick(format!(" ({loser} lost on time)"), losers_fault),
        Reason::Foul
        | Reason::PerpetualCheck
        | Reason::FailedDeclaration
        | Reason::Disconnection
        | Reason::Forfeit => language.pick(format!(" ({loser}'s {english})"), losers_fault),
        _ => language.pick(format!(" ({english})"), format!("（{japanese}）")),
    }
}

fn ends_before_foul(
    number: usize,
    Foul { written, kind, .. }: &Foul,
    language: Language,
) -> String {
    language.pick(
        format!(
            "Move {number}, {written}, is illegal: {}. The review ends before it.",
            kind.english()
        ),
        format!(
            "{number}手目の{written}は反則（{}）のため、その手前までを検討しました。",
            kind.japanese()
        ),
    )
}

impl Review {
    /// How the game ended, and why the review stops where it does if that is sooner.
    pub fn outcome(&self, language: Language) -> String {
        let last_number = self.record.first_move_number() as usize + self.verdicts.len() - 1;
        let mut sentences = vec![outcome_in_words(&self.record, language)];
        if let Some(foul) = self.record.foul() {
            sentences.push(ends_before_foul(last_number + 1, foul, language));
        }
        if self.record.has_pass() {
            sentences.push(
                language
                    .pick("The review ends at a pass.", "パスの手前までを検討しました。")
                    .into(),
            );
        }
        sentences.join(language.pick(" ", ""))
    }
}

/// Who won, after how many moves, and why.
pub fn outcome_in_words(record: &Record, language: Language) -> String {
    let count = record.first_move_number() as usize + record.moves().len() - 1;
    let (outcome, language) = (record.outcome(), language.for_record(record));
    if let Some(winner) = outcome.winner {
        let (side, loser) = (language.side(winner), language.side(!winner));
        let cause =
            outcome.reason.map(|reason| cause_of_loss(loser, reason, language)).unwrap_or_default();
        return language.pick(
            format!("{side} won in {count} moves{cause}."),
            format!("{count}手で{side}の勝ち{cause}。"),
        );
    }
    let reason = outcome.reason.map(|reason| language.pick(reason.english(), reason.japanese()));
    match reason.or(record.ending()) {
        Some(word) => {
            language.pick(format!("{count} moves ({word})."), format!("{count}手で{word}。"))
        }
        None => language.pick(format!("{count} moves."), format!("{count}手。")),
    }
}
