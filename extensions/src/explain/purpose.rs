//! What the best move does.

use engine::Line;
use mate::Verdict;
use shogi::{Move, PieceType, Position, attacks};

use super::develop::Development;
use super::{Threat, ThreatKind};
use crate::formation::{Formation, Name};
use crate::tactics::{self, Haul, NOTABLE, exchange, worth};
use crate::{Desk, Error, if_time};

#[derive(Debug, Clone)]
pub(crate) enum Purpose {
    /// A threatmate or brinkmate; `defends` if it also lifts one from its own king.
    Besieges {
        threat: Threat,
        defends: bool,
    },
    /// `proved` if df-pn shows that the mate is gone.
    StopsMate {
        proved: bool,
    },
    Forks([PieceType; 2]),
    Recaptures(PieceType),
    Wins(Haul),
    /// By moving the piece, or else by meeting the attack on it.
    Saves {
        piece: PieceType,
        moves: bool,
    },
    Trades(PieceType, PieceType),
    Sacrifices(PieceType),
    /// To win material next.
    Threatens(Threat),
    Pins(PieceType),
    Promotes(PieceType),
    Castles(Name),
    Chooses(Name),
    Prepares(Move),
    /// Offers a pawn that the line has the other side take.
    OffersPawn,
    Evades,
    Checks,
    Develops(Development),
    Plain,
}

/// The best line, and the point of its first move.
#[derive(Debug, Clone)]
pub(crate) struct Best {
    pub line: Line,
    pub purpose: Purpose,
}

/// Whether the reply in `line` captures the piece that its first move played.
fn is_taken(line: &[Move]) -> bool {
    line.get(1).is_some_and(|reply| reply.to_sq() == line[0].to_sq())
}

/// What can be read from the line itself, and settles the matter.
fn tactical(
    position: &Position,
    after: &Position,
    line: &[Move],
    threat: Option<&Threat>,
) -> Option<Purpose> {
    let (mv, mover) = (line[0], position.turn());
    let (captured, is_taken) = (position.captured_by(mv), is_taken(line));
    let piece = position.mover_of(mv);
    let saves = || {
        let threat = threat.filter(|threat| threat.kind == ThreatKind::Material)?;
        let target = threat.line[0].to_sq();
        let piece = position.piece_on(target).filter(|piece| piece.color() == mover)?.piece_type();
        let moves = !mv.is_drop() && mv.from_sq() == target;
        let is_safe = exchange(after, if moves { mv.to_sq() } else { target }, !mover) == 0;
        let was_loose = exchange(position, target, !mover) > 0 && worth(piece) >= NOTABLE;
        (is_safe && was_loose).then_some(Purpose::Saves { piece, moves })
    };
    let exchanges = || match captured {
        Some(taken)
            if is_taken
                && worth(taken) >= NOTABLE
                && worth(piece) >= NOTABLE
                && piece != PieceType::KING =>
        {
            let is_level = worth(piece) - worth(taken) < NOTABLE;
            Some(if is_level { Purpose::Trades(piece, taken) } else { Purpose::Sacrifices(piece) })
        }
        _ if position.in_check() || worth(piece) < NOTABLE => None,
        _ => (is_taken && tactics::immediate_gain(position, mv) <= -NOTABLE)
            .then_some(Purpose::Sacrifices(piece)),
    };
    let recaptures =
        captured.filter(|_| tactics::is_recapture(position, mv)).map(Purpose::Recaptures);
    let fork = tactics::fork(after, mv).filter(|_| !is_taken).map(Purpose::Forks);
    let takes = captured.is_some_and(|kind| worth(kind) >= NOTABLE);
    let wins = tactics::haul(position, line, mover)
        .filter(|haul| takes || haul.plies <= 5 && haul.given.len() <= 1)
        .map(Purpose::Wins);
    recaptures
        .or(if takes { wins.or(fork) } else { fork.or(wins) })
        .or_else(saves)
        .or_else(exchanges)
}

/// What is left to say about a quiet move. `aim` is what it would follow up with.
fn positional(position: &Position, after: &Position, line: &[Move], aim: Option<Move>) -> Purpose {
    let (mv, side) = (line[0], position.turn().to_index());
    let moved = after.piece_on(mv.to_sq()).expect("it has just moved there");
    let (before, now) = (Formation::of(position), Formation::of(after));
    let newly = |before: Option<Name>, now: Option<Name>| now.filter(|_| before != now);
    // An aim is this move's only if this move makes it possible or backs it up.
    let is_enabled = |aim: &Move| {
        !position.is_legal(*aim) || attacks(moved, mv.to_sq(), after.occupied()).test(aim.to_sq())
    };
    let strong =
        matches!(moved.piece_type(), PieceType::PRO_PAWN | PieceType::HORSE | PieceType::DRAGON);
    if position.in_check() {
        Purpose::Evades
    } else if after.in_check() {
        Purpose::Checks
    } else if is_taken(line) {
        let offered =
            position.mover_of(mv) == PieceType::PAWN && position.captured_by(mv).is_none();
        if offered { Purpose::OffersPawn } else { Purpose::Plain }
    } else if let Some(pinned) = tactics::pin(after, mv) {
        Purpose::Pins(pinned)
    } else if mv.is_promotion() && strong {
        Purpose::Promotes(moved.piece_type())
    } else if let Some(castle) = newly(before.castles[side], now.castles[side]) {
        Purpose::Castles(castle)
    } else if let Some(strategy) = newly(before.strategies[side], now.strategies[side]) {
        Purpose::Chooses(strategy)
    } else {
        let develops = || Development::of(position, after, mv).map(Purpose::Develops);
        aim.filter(is_enabled).map(Purpose::Prepares).or_else(develops).unwrap_or(Purpose::Plain)
    }
}

impl Desk {
    /// `threat` is the one in `position`.
    pub(super) fn purpose(
        &mut self,
        position: &Position,
        line: &Line,
        threat: Option<&Threat>,
        playouts: u64,
    ) -> Result<Best, Error> {
        let (mover, after) = (position.turn(), position.after(line.moves[0]));
        let best = |purpose| Ok(Best { line: line.clone(), purpose });
        if threat.is_some_and(|threat| threat.kind == ThreatKind::Mate) {
            return best(Purpose::Plain);
        }
        let was_threatened = threat.is_some_and(|threat| threat.kind != ThreatKind::Material);
        let verdict = (was_threatened && !after.in_check())
            .then(|| self.prove(&after, self.solver_share(playouts)));
        match (self.mating_threat(&after, playouts), verdict) {
            (Some(threat), _) if threat.by != mover => return best(Purpose::Plain),
            // After a check, the threat may have stood there already.
            (Some(threat), verdict) if threat.passes() && !position.in_check() => {
                return best(Purpose::Besieges {
                    threat,
                    defends: verdict == Some(Verdict::NoMate),
                });
            }
            (_, Some(Verdict::NoMate)) => return best(Purpose::StopsMate { proved: true }),
            (_, Some(Verdict::Unknown)) if line.score.win_rate().get() > 0.0 => {
                return best(Purpose::StopsMate { proved: false });
            }
            _ => {}
        }
        if let Some(purpose) = tactical(position, &after, &line.moves, threat) {
            return best(purpose);
        }
        let other_side =
            engine::Score::WinRate(engine::WinRate::new(1.0 - line.score.win_rate().get()));
        let aim = if_time(self.aim(&after, other_side, playouts))?.flatten();
        let material = aim.as_ref().and_then(|(passed, aim)| Threat::of_material(passed, aim));
        let is_new = |threat: &Threat| {
            !is_taken(&line.moves) && !position.in_check() && !position.is_legal(threat.line[0])
        };
        best(material.filter(is_new).map_or_else(
            || positional(position, &after, &line.moves, aim.map(|(_, aim)| aim.moves[0])),
            Purpose::Threatens,
        ))
    }
}
