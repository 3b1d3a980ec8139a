//! 速度計算: how near each king is to mate, and so whether to attack or to defend.

use mate::Verdict;
use shogi::{HAND_KINDS, Move, PieceType, Position};

use super::quote;
use super::sentence::{Sentence, Topic, after_pass};
use super::threat::ThreatKind;
use super::threat_search::Threats;
use crate::Text;
use crate::analysis::{Prover, Request};
use crate::concepts::Phase;
use crate::concepts::gain::pieces_in_japanese;
use crate::language::{EN, JA};

/// The sentence on the side to move's own danger, short of the threat's own sentence: what a threat
/// of mate leaves it to do, or that its king is two moves from mate, or which piece would mate it.
pub(super) fn race(
    prover: &mut Prover,
    position: &Position,
    threats: &Threats,
    request: Request,
) -> Option<Sentence> {
    let passed = position.after_pass()?;
    match threats.gravest.as_ref().map(|threat| threat.kind) {
        Some(ThreatKind::Mate | ThreatKind::Brinkmate) => return None,
        Some(ThreatKind::Threatmate) => return must_defend(prover, position, request),
        _ if Phase::of(position) == Phase::Opening => return None,
        _ => {}
    }
    // "Not yet" is a claim too, so it needs its proof.
    if prover.prove(&passed, request) != Verdict::NoMate {
        return None;
    }
    let fatal = fatal_pieces(prover, position, request);
    let threatmate = threats.aim.as_ref().and_then(|aim| {
        let mv = aim.line.moves[0];
        Some((mv, prover.mate_line(&passed.after(mv).after_pass()?, request)?))
    });
    let (side, king) = (EN.side(position.turn()), format!("{}玉", JA.side(position.turn())));
    let warning = (!fatal.is_empty()).then(|| handing_over(&fatal));
    match (threatmate, warning) {
        (Some((mv, mate)), warning) => {
            Some(two_moves_from_mate(position, &passed, mv, &mate, warning))
        }
        (None, Some(warning)) => {
            let text = Text::new(
                format!("{side} is under no threat of mate, but {}.", warning.english),
                format!("{king}は詰めろではありませんが、{}。", warning.japanese),
            );
            Some(Sentence::proved(Topic::Race, position, text))
        }
        (None, None) => None,
    }
}

fn must_defend(prover: &mut Prover, position: &Position, request: Request) -> Option<Sentence> {
    if prover.prove(position, request) != Verdict::NoMate {
        return None;
    }
    let (mover, other) = (position.turn(), !position.turn());
    let text = Text::new(
        format!("{} has no mate in return, and so must defend.", EN.side(mover)),
        format!(
            "{}玉には詰みがないので、{}は自玉の詰めろを解く必要があります。",
            JA.side(other),
            JA.side(mover)
        ),
    );
    Some(Sentence::proved(Topic::Race, position, text))
}

/// 二手すき: after a pass, `mv` would threaten `mate`.
fn two_moves_from_mate(
    position: &Position,
    passed: &Position,
    mv: Move,
    mate: &[Move],
    warning: Option<Text>,
) -> Sentence {
    let next = quote::moves(passed, &[mv]);
    let mut text = Text::new(
        format!(
            "{} is two moves from mate: {} would threaten it.",
            EN.side(position.turn()),
            next.english
        ),
        format!(
            "{}玉は二手すきで、次の{}が詰めろになります。",
            JA.side(position.turn()),
            next.japanese
        ),
    );
    if let Some(warning) = warning {
        text.english += &format!(" Also, {}.", warning.english);
        text.japanese += &format!("また、{}。", warning.japanese);
    }
    let line = [after_pass(&[mv]), after_pass(mate)].concat();
    Sentence::proved(Topic::Race, position, text).with_line(line).with_squares(vec![mv.to_sq()])
}

/// The kinds in the side to move's hand with one of which the other side would mate it, given the turn.
fn fatal_pieces(prover: &mut Prover, position: &Position, request: Request) -> Vec<PieceType> {
    let is_fatal = |&kind: &PieceType| {
        let passed = position.after_handing_over(kind).and_then(|handed| handed.after_pass());
        passed.is_some_and(|passed| prover.has_mate(&passed, request.divided_by(4)))
    };
    HAND_KINDS.into_iter().rev().filter(is_fatal).collect()
}

fn handing_over(kinds: &[PieceType]) -> Text {
    let names: Vec<_> = kinds.iter().map(|&kind| format!("a {}", EN.piece(kind))).collect();
    Text::new(
        format!("handing over {} would let the other side mate", names.join(" or ")),
        format!("{}を渡すと詰みが生じます", pieces_in_japanese(kinds).replace('と', "か")),
    )
}
