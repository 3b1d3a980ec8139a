//! The changes that a page can make to a study. Each may safely be sent twice.

use serde::Deserialize;
use shogi::Position;

use super::Refusal;
use super::studies::Study;

const MAX_COMMENT_CHARS: usize = 20_000;

/// A change at one position.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Edit {
    /// Adds the moves that lead to it.
    Add,
    /// Removes its last move, and what follows.
    Remove,
    MakeMain,
    /// `seen` is the comment as the page last knew it.
    Comment {
        seen: String,
        text: String,
    },
    /// Ends the game against the engine.
    Finish {
        how: Finish,
    },
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Finish {
    Resign,
    Declare,
    /// A mate or a repetition, or else the user has broken the game off.
    Stop,
}

/// `text` in place of `now`; or after it, if another tab has changed the comment since it was `seen`.
fn merged(now: &str, seen: &str, text: &str) -> String {
    let lines = |text: &str| {
        let plain = |line: &str| line.replace(char::is_control, " ").trim_end().to_owned();
        text.trim_end().lines().map(plain).collect::<Vec<_>>().join("\n")
    };
    let (seen, text) = (lines(seen), lines(text));
    let added = text.strip_prefix(&seen).unwrap_or(&text).trim_start_matches('\n');
    match lines(now) {
        now if now == seen => text,
        now if now == text || now.ends_with(added) => now,
        now => format!("{now}\n{added}").trim_start_matches('\n').into(),
    }
}

impl Finish {
    fn closing_word(self, position: &Position) -> Result<&'static str, Refusal> {
        Ok(match self {
            Self::Resign => "投了",
            Self::Declare if position.can_declare(Default::default()) => "入玉勝ち",
            Self::Declare => return Err("the position does not allow a declaration".into()),
            Self::Stop if position.legal_moves().is_empty() => "詰み",
            Self::Stop if position.fourfold_repetition().is_some() => "千日手",
            Self::Stop => "中断",
        })
    }
}

impl Edit {
    pub(super) fn apply(self, study: &mut Study, path: &[String]) -> Result<(), Refusal> {
        let position = study.position(path)?;
        match self {
            Self::Add => study.record.add_line(&position),
            Self::Remove => study.record.remove_line(&position),
            Self::MakeMain => study.record.make_main_line(&position),
            Self::Comment { text, .. } if text.chars().count() > MAX_COMMENT_CHARS => {
                return Err(
                    format!("a comment is limited to {MAX_COMMENT_CHARS} characters").into()
                );
            }
            Self::Comment { seen, text } => {
                study.record.change_comment(&position, |now| merged(now, &seen, &text));
            }
            Self::Finish { how } => {
                study.record.end_at(&position, how.closing_word(&position)?);
                study.game = None;
            }
        }
        Ok(())
    }
}

#[test]
fn two_tabs_comments_are_both_kept() {
    assert_eq!(merged("a", "a", "b\tc \r\n"), "b c");
    assert_eq!(merged("a", "a", ""), "");
    assert_eq!(merged("theirs", "", "mine"), "theirs\nmine");
    assert_eq!(merged("a\ntheirs", "a", "a\nmine"), "a\ntheirs\nmine");
    assert_eq!(merged("theirs\nmine", "", "mine"), "theirs\nmine");
    assert_eq!(merged("theirs", "a", ""), "theirs");
}
