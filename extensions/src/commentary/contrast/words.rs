//! A contrast in words: the cause, the refutation and the harm; and how the best move meets them.

use shogi::{Move, Square};

use super::causes::FoundCause;
use super::mistake::Mistake;
use crate::Text;
use crate::commentary::quote;
use crate::commentary::reasons::{Reason, worth_mentioning};
use crate::concepts::achievement::{Achievement, Kind, as_harms};
use crate::language::{EN, JA};

/// Meeting the refutation is usually the point of the best move, so it outweighs all but mates.
const WEIGHT_OF_DEFENCE: u32 = 92;

/// Lighter ideas of a refutation, such as developing a piece, explain no mistake.
const MIN_WEIGHT_OF_IDEA: u32 = 40;

/// The opponent's first free move after the mistake.
pub(super) struct Refutation {
    /// Its place in the mistake's line.
    pub(super) index: usize,
    /// What it does, weightiest first.
    pub(super) reasons: Vec<Reason>,
}

impl Refutation {
    /// The weightiest of its ideas that has a name, and that name.
    fn named_idea(&self) -> Option<(&Reason, &Text)> {
        self.reasons.iter().find_map(|reason| Some((reason, reason.noun.as_ref()?)))
    }

    pub(super) fn weight(&self) -> u32 {
        self.main_idea().map_or(0, |idea| idea.weight)
    }

    /// The idea that is told if it outweighs the harm that the line shows.
    fn main_idea(&self) -> Option<&Reason> {
        let mut ideas = worth_mentioning(&self.reasons);
        ideas.retain(|idea| idea.weight >= MIN_WEIGHT_OF_IDEA && idea.achievements.is_empty());
        ideas.into_iter().min_by_key(|idea| idea.is_defence)
    }
}

/// The moves `from..to` of the mistake's line.
fn quoted(mistake: &Mistake, from: usize, to: usize) -> Text {
    let moves = &mistake.played.moves;
    quote::moves(&mistake.position.after_line(&moves[..from]), &moves[from..to])
}

/// "allows " and `what`, with the exchanges that come before the refutation: △同歩▲同飛に….
fn allows(mistake: &Mistake, refutation: &Refutation, what: Text) -> Text {
    let mut text = Text::new(format!("allows {}", what.english), what.japanese);
    if refutation.index > 1 {
        let before = quoted(mistake, 1, refutation.index);
        text.english += &format!(", after {}", before.english);
        text.japanese.insert_str(0, &format!("{}に", before.japanese));
    }
    text
}

/// "allows B*55, a fork of the king and the rook", △５五角の王手飛車があり.
fn allows_named(mistake: &Mistake, refutation: &Refutation, name: &Text) -> Text {
    let mv = quoted(mistake, refutation.index, refutation.index + 1);
    // An attack starts from a move, and a tesuji is the move.
    let particle = if name.japanese.ends_with("攻め") { "から" } else { "の" };
    let what = Text::new(
        format!("{}, {}", mv.english, name.english),
        format!("{}{particle}{}があり", mv.japanese, name.japanese),
    );
    allows(mistake, refutation, what)
}

/// The line up to the last of `harms`, and those harms.
fn harmful_line(
    mistake: &Mistake,
    refutation: Option<&Refutation>,
    harms: &[Achievement],
) -> Option<(Text, Vec<Square>)> {
    let (opponent, harm, end) = (EN.side(!mistake.mover()), as_harms(harms), harms.last()?.plies);
    if let Some(refutation) = refutation
        && end > refutation.index + 1
        && let Some((idea, name)) = refutation.named_idea()
    {
        let start = allows_named(mistake, refutation, name);
        let rest = quoted(mistake, refutation.index + 1, end);
        let text = Text::new(
            format!(
                "{}; after {}, {opponent} gets to {}",
                start.english, rest.english, harm.english
            ),
            format!("{}、以下{}で{}", start.japanese, rest.japanese, harm.japanese),
        );
        return Some((text, idea.squares.clone()));
    }
    let line = quoted(mistake, 1, end);
    let text = Text::new(
        format!("lets {opponent} {} with {}", harm.english, line.english),
        format!("{}で{}", line.japanese, harm.japanese),
    );
    Some((text, Vec::new()))
}

/// The refutation, and what it does.
fn strong_reply(mistake: &Mistake, refutation: &Refutation, idea: &Reason) -> (Text, Vec<Square>) {
    let mv = quoted(mistake, refutation.index, refutation.index + 1);
    if idea.is_defence {
        let line = quoted(mistake, 1, refutation.index + 1);
        let text = Text::new(
            format!("is answered by {}", line.english),
            format!("{}と応じられます", line.japanese),
        );
        return (text, idea.squares.clone());
    }
    let start = allows(mistake, refutation, mv.clone());
    // A predicate that ends in a verb says what the opponent does, and any other what the move is.
    let is_verb = idea.predicate.japanese.ends_with("ます");
    let subject_ja = if is_verb { JA.side(!mistake.mover()) } else { "これ" };
    let subject = if refutation.index > 1 { format!("; {}", mv.english) } else { ", which".into() };
    let text = Text::new(
        format!("{}{subject} {}", start.english, idea.predicate.english),
        format!("{}を許します。{subject_ja}は{}", start.japanese, idea.predicate.japanese),
    );
    (text, idea.squares.clone())
}

/// `None` if there is no cause, no harm, and no idea in the refutation.
pub(super) fn against_move(
    mistake: &Mistake,
    cause: Option<FoundCause>,
    refutation: Option<Refutation>,
    harms: &[Achievement],
) -> Option<Reason> {
    let names_reply = cause.as_ref().is_some_and(|cause| cause.names_reply);
    // The cause may say all that the line would: the reply, or that a piece is given away.
    let is_said = |harm: &Achievement| {
        names_reply && harm.plies <= 2 || matches!(harm.kind, Kind::MajorPiece { given: None, .. })
    };
    let says_all = cause.is_some() && harms.iter().all(is_said);
    let mut punishment =
        if says_all { None } else { harmful_line(mistake, refutation.as_ref(), harms) };
    let weight = harms.iter().map(Achievement::weight).max().unwrap_or(0);
    let loses_material = harms.iter().any(|harm| matches!(harm.kind, Kind::Material(_)));
    if let Some(refutation) = refutation
        && let Some(idea) = refutation.main_idea()
        && (harms.is_empty() || idea.weight > weight && !idea.is_defence && !loses_material)
        && !names_reply
    {
        punishment = Some(strong_reply(mistake, &refutation, idea));
    }
    let (punishment, squares) = punishment.unzip();
    let predicate = match (&cause, punishment) {
        (Some(cause), Some(rest)) => Text::new(
            format!("{}, and {}", cause.predicate.english, rest.english),
            format!("{}。{}", cause.predicate.japanese, rest.japanese),
        ),
        (Some(cause), None) => cause.predicate.clone(),
        (None, punishment) => punishment?,
    };
    let concept = cause.as_ref().map_or("allows_refutation", |cause| cause.name);
    let reason = Reason::of_line(concept, weight, &mistake.played.moves, predicate)
        .pointing_at(cause.into_iter().flat_map(|cause| cause.squares))
        .pointing_at(squares.unwrap_or_default());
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
            format!("{}を防いでいます", reply.japanese),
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
