//! 垂れ歩: a pawn is dropped a step short of an empty square on which it can promote.

use shogi::Move;

use super::contact::{is_free_pawn_drop, rank_reached};
use crate::commentary::quote;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::commentary::reasons::tactics::board::{ahead, is_hanging};
use crate::commentary::reasons::tactics::displacement::any_displacement;
use crate::commentary::reasons::tactics::follow_up::any_follow_up;
use crate::commentary::reasons::tactics::offer::Offer;
use crate::language::{EN, JA};

pub(super) const CONCEPT: Concept = Concept {
    name: "dangling_pawn",
    weight: 54,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "k8/9/9/9/9/9/9/7R1/K8 b P 1",
            line: "P*2d",
            english: "is a dangling pawn that aims to make a tokin with P-23+",
            japanese: "垂れ歩で、次に▲２三歩成のと金作りを狙います",
        },
        Example::Fires {
            position: "k8/6g2/9/9/9/9/9/9/K8 b P 1",
            line: "P*2d",
            english: "is a dangling pawn that gives an attack on 23 its foothold",
            japanese: "垂れ歩で、２三の地点を攻める足がかりを作ります",
        },
        Example::Silent { position: "k8/9/9/9/9/9/9/7R1/K8 b P 1", line: "P*2e" },
        Example::Silent { position: "k8/9/7p1/9/9/9/9/7R1/K8 b P 1", line: "P*2d" },
    ],
};

fn find(evidence: &Evidence) -> Option<Reason> {
    if !is_free_pawn_drop(evidence) || rank_reached(evidence) > 4 {
        return None;
    }
    let goal = ahead(evidence.mv.to_sq(), evidence.mover)?;
    if evidence.after.piece_on(goal).is_some() {
        return None;
    }
    let promotion = Move::promotion(evidence.mv.to_sq(), goal);
    let reason = if_taken(evidence).or_else(|| making_tokin(evidence, promotion));
    let reason = reason.unwrap_or_else(|| {
        Reason::new(
            evidence,
            format!("is a dangling pawn that gives an attack on {} its foothold", EN.square(goal)),
            format!("垂れ歩で、{}の地点を攻める足がかりを作ります", JA.square(goal)),
        )
    });
    Some(reason.called("a dangling pawn", "垂れ歩").pointing_at([goal]))
}

/// What taking the pawn costs, if it looks free to take.
fn if_taken(evidence: &Evidence) -> Option<Reason> {
    if !is_hanging(&evidence.after, evidence.mv.to_sq()) {
        return None;
    }
    let offer = Offer::of(evidence)?;
    let point = any_follow_up(&offer).or_else(|| any_displacement(&offer))?;
    Some(offer.reason("is a dangling pawn", "垂れ歩で", point))
}

fn making_tokin(evidence: &Evidence, promotion: Move) -> Option<Reason> {
    let passed = evidence.after.after_pass()?;
    if !passed.is_legal(promotion) || is_hanging(&passed.after(promotion), promotion.to_sq()) {
        return None;
    }
    let quoted = quote::moves(&passed, &[promotion]);
    let reason = Reason::new(
        evidence,
        format!("is a dangling pawn that aims to make a tokin with {}", quoted.english),
        format!("垂れ歩で、次に{}のと金作りを狙います", quoted.japanese),
    );
    Some(reason.shown_after_pass(&[promotion]))
}
