//! A contrast in words: the cause, the refutation and the harm; and how the best move meets them.

use shogi::{Move, Square};

use super::causes::FoundCause;
use super::mistake::Mistake;
use crate::Text;
use crate::commentary::quote;
use crate::commentary::reasons::Reason;
use crate::concepts::achievement::{Achievement, as_harms};
use crate::language::EN;

/// Meeting the refutation is usually the point of the best move, so it outweighs all but mates.
const WEIGHT_OF_DEFENCE: u32 = 92;

/// A move of the opponent's that has a name.
pub(super) struct Refutation {
    /// Its place in the mistake's line.
    pub(super) index: usize,
    /// "a fork of the king and the rook", 王手飛車.
    pub(super) name: Text,
    pub(super) squares: Vec<Square>,
}

/// The moves `from..to` of the mistake's line.
fn quoted(mistake: &Mistake, from: usize, to: usize) -> Text {
    let moves = &mistake.played.moves;
    quote::moves(&mistake.position.after_line(&moves[..from]), &moves[from..to])
}

/// "allows B*55, a fork of the king and the rook", △５五角の王手飛車があり.
fn named(mistake: &Mistake, refutation: &Refutation) -> Text {
    let (mv, name) = (quoted(mistake, refutation.index, refutation.index + 1), &refutation.name);
    // An attack starts from a move, and a tesuji is the move.
    let particle = if name.japanese.ends_with("攻め") { "から" } else { "の" };
    let mut text = Text::new(
        format!("allows {}, {}", mv.english, name.english),
        format!("{}{particle}{}があり", mv.japanese, name.japanese),
    );
    if refutation.index > 1 {
        let before = quoted(mistake, 1, refutation.index);
        text.english += &format!(", after {}", before.english);
        text.japanese.insert_str(0, &format!("{}に", before.japanese));
    }
    text
}

/// What the opponent does, and what comes of it.
fn punishment(
    mistake: &Mistake,
    refutation: Option<&Refutation>,
    harms: &[Achievement],
) -> Option<Text> {
    let opponent = EN.side(!mistake.mover());
    let harm = as_harms(harms);
    let end = harms.last().map_or(0, |last| last.plies);
    match refutation {
        Some(refutation) if end > refutation.index + 1 => {
            let (start, rest) =
                (named(mistake, refutation), quoted(mistake, refutation.index + 1, end));
            Some(Text::new(
                format!(
                    "{}; after {}, {opponent} gets to {}",
                    start.english, rest.english, harm.english
                ),
                format!("{}、以下{}で{}", start.japanese, rest.japanese, harm.japanese),
            ))
        }
        _ if end > 1 => {
            let line = quoted(mistake, 1, end);
            Some(Text::new(
                format!("lets {opponent} {} with {}", harm.english, line.english),
                format!("{}で{}", line.japanese, harm.japanese),
            ))
        }
        Some(refutation) => {
            let start = named(mistake, refutation);
            Some(Text::new(start.english, start.japanese + "ます"))
        }
        None => None,
    }
}

/// `None` if there is no cause, no named refutation and no harm.
pub(super) fn against_move(
    mistake: &Mistake,
    cause: Option<FoundCause>,
    refutation: Option<Refutation>,
    harms: &[Achievement],
) -> Option<Reason> {
    // A name with no harm after it would only distract from the cause.
    let refutation = if cause.is_some() && harms.is_empty() { None } else { refutation };
    let punishment = punishment(mistake, refutation.as_ref(), harms);
    let predicate = match (&cause, punishment) {
        (Some(cause), Some(rest)) => Text::new(
            format!("{}, and {}", cause.predicate.english, rest.english),
            format!("{}。{}", cause.predicate.japanese, rest.japanese),
        ),
        (Some(cause), None) => cause.predicate.clone(),
        (None, punishment) => punishment?,
    };
    let concept = cause.as_ref().map_or("allows_refutation", |cause| cause.name);
    let weight = harms.iter().map(Achievement::weight).max().unwrap_or(0);
    let reason = Reason::of_line(concept, weight, &mistake.played.moves, predicate)
        .pointing_at(cause.into_iter().flat_map(|cause| cause.squares))
        .pointing_at(refutation.into_iter().flat_map(|refutation| refutation.squares));
    Some(reason.pointing_at(harms.iter().map(|harm| harm.square)))
}

/// How the best move deals with the mistake's refutation. `trial` is the refutation as it goes after
/// the best move, and is empty if it cannot be played there.
pub(super) fn meets_refutation(mistake: &Mistake, trial: &[Move]) -> Option<Reason> {
    let (best, reply) = (mistake.best.moves[0], mistake.reply()?);
    let predicate = if trial.is_empty() {
        let reply = quoted(mistake, 1, 2);
        Text::new(
            format!("rules out {}", reply.english),
            format!("{}を消しています", reply.japanese),
        )
    } else {
        let after = mistake.position.after(best);
        let answer = quote::moves(&after.after(reply), &[*trial.get(1)?]);
        let reply = quote::moves(&after, &[reply]);
        Text::new(
            format!("lets {} be answered by {}", reply.english, answer.english),
            format!("{}に{}と応じる用意があります", reply.japanese, answer.japanese),
        )
    };
    let line = [&[best], trial].concat();
    Some(
        Reason::of_line("meets_refutation", WEIGHT_OF_DEFENCE, &line, predicate)
            .pointing_at([reply.to_sq()]),
    )
}
