//! The blow that becomes possible once an offered piece is taken. The search chooses the move, and
//! the board must show what it does and that it did not do so before.

use shogi::{Move, PieceType};

use super::board::{attacks_behind, is_hanging, targets_of};
use super::fork::Fork;
use super::offer::{Offer, Point};
use super::skewer::skewered_by;
use crate::Text;
use crate::commentary::quote;
use crate::commentary::threat::ThreatKind;
use crate::concepts::board::is_major;
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, is_notable, origin, worth};
use crate::language::{EN, JA};

/// A mate, a gain of material or a fork: something that can pay for a piece.
pub(crate) fn decisive_follow_up(offer: &Offer) -> Option<Point> {
    FollowUp::after(offer)?.decisive()
}

/// A decisive follow-up, or else a smaller one that can pay for a pawn.
pub(crate) fn any_follow_up(offer: &Offer) -> Option<Point> {
    let follow_up = FollowUp::after(offer)?;
    follow_up
        .decisive()
        .or_else(|| follow_up.promotion())
        .or_else(|| follow_up.drop_into_gap())
        .or_else(|| follow_up.attack_on_taker())
}

struct FollowUp<'a, 'e> {
    offer: &'a Offer<'a, 'e>,
    mv: Move,
    quoted: Text,
}

impl<'a, 'e> FollowUp<'a, 'e> {
    fn after(offer: &'a Offer<'a, 'e>) -> Option<Self> {
        let mv = offer.next_move()?;
        Some(Self { offer, mv, quoted: quote::moves(&offer.taken, &[mv]) })
    }

    fn decisive(&self) -> Option<Point> {
        self.mate().or_else(|| self.capture()).or_else(|| self.fork()).or_else(|| self.skewer())
    }

    /// The words follow the quoted move.
    fn point(&self, english: &str, japanese: &str) -> Point {
        let quoted = &self.quoted;
        Point::new(
            format!("{} {english}", quoted.english),
            format!("{}{japanese}", quoted.japanese),
        )
        .shown_by(&[self.mv])
        .pointing_at([self.mv.to_sq()])
    }

    fn was_legal(&self) -> bool {
        self.offer.evidence.position.is_legal(self.mv)
    }

    fn mate(&self) -> Option<Point> {
        let Offer { evidence, taken, .. } = self.offer;
        if !taken.gives_check(self.mv) {
            return None;
        }
        let threat = evidence.mating_threat_in(taken)?;
        if threat.kind != ThreatKind::Mate || threat.by != evidence.mover {
            return None;
        }
        let mate = quote::mate(taken, &threat.line);
        let point = Point::new(format!("it is {}", mate.english), format!("{}です", mate.japanese));
        Some(point.shown_by(&threat.line))
    }

    fn capture(&self) -> Option<Point> {
        let Offer { evidence, taken, capture, .. } = self.offer;
        let won = taken.captured_by(self.mv).filter(|kind| is_notable(kind.demote()))?;
        let gain = immediate_gain(taken, self.mv);
        let given = worth(evidence.piece) - evidence.captured.map_or(0, worth);
        let was_there = self.mv.to_sq() != capture.to_sq()
            && self.was_legal()
            && immediate_gain(evidence.position, self.mv) >= MIN_NOTABLE;
        if gain < MIN_NOTABLE || gain <= given || was_there {
            return None;
        }
        let uncovered = attacks_behind(&evidence.after, self.mv.from_sq(), capture.from_sq());
        let is_discovered = uncovered.test(self.mv.to_sq()) && self.mv.to_sq() != capture.to_sq();
        let verb = if is_discovered && is_major(won) { "素抜けます" } else { "取れます" };
        let english = format!("wins the {}", EN.piece(won));
        Some(self.point(&english, &format!("で{}を{verb}", JA.piece(won))))
    }

    fn fork(&self) -> Option<Point> {
        let fork = Fork::made_by(&self.offer.taken, self.mv)?;
        if self.was_legal() && Fork::made_by(self.offer.evidence.position, self.mv).is_some() {
            return None;
        }
        let name = fork.name();
        Some(self.point(&format!("is {}", name.english), &format!("の{}があります", name.japanese)))
    }

    fn skewer(&self) -> Option<Point> {
        skewered_by(&self.offer.taken, self.mv)?;
        if self.was_legal() && skewered_by(self.offer.evidence.position, self.mv).is_some() {
            return None;
        }
        Some(self.point("is a skewer", "の田楽刺しがあります"))
    }

    fn promotion(&self) -> Option<Point> {
        let Offer { evidence, taken, .. } = self.offer;
        let (kind, square) = (taken.mover_of(self.mv), self.mv.to_sq());
        if !self.mv.is_promotion() || !is_major(kind) || is_hanging(&taken.after(self.mv), square) {
            return None;
        }
        if self.was_legal() && !is_hanging(&evidence.position.after(self.mv), square) {
            return None;
        }
        let english = format!("makes a {}", EN.piece(kind.promote()));
        Some(self.point(&english, &format!("と{}を作れます", JA.piece(kind.promote()))))
    }

    fn drop_into_gap(&self) -> Option<Point> {
        let fills_gap = self.mv.is_drop() && origin(self.offer.capture) == Some(self.mv.to_sq());
        fills_gap.then(|| self.point("uses the square that it has left", "と打つ空間ができます"))
    }

    fn attack_on_taker(&self) -> Option<Point> {
        let Offer { taken, capture, taker, .. } = self.offer;
        let (followed, square) = (taken.after(self.mv), self.mv.to_sq());
        let hits = targets_of(&followed, square).iter().any(|it| it.square == capture.to_sq());
        if !hits || is_hanging(&followed, square) {
            return None;
        }
        Some(match *taker {
            PieceType::KING => self.point("comes with check", "が王手になります"),
            kind => self.point(
                &format!("attacks the {}", EN.piece(kind)),
                &format!("が{}取りになります", JA.piece(kind)),
            ),
        })
    }
}
