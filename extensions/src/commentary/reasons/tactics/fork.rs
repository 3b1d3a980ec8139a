//! 両取り: a safe piece attacks two targets at once. Some forks have names of their own.

use shogi::{Move, PieceType, Position};

use super::board::{Placed, can_be_traded, file, is_prize, targets_of, winning_capture};
use crate::Text;
#[cfg(test)]
use crate::commentary::reasons::concept::Example;
use crate::commentary::reasons::concept::{Concept, Reason};
use crate::commentary::reasons::evidence::Evidence;
use crate::concepts::board::{is_major, rank_for};
use crate::concepts::gain::{pieces_in_english, pieces_in_japanese};
use crate::concepts::material::origin;
use crate::language::JA;

pub(super) const CONCEPT: Concept = Concept {
    name: "fork",
    weight: 80,
    find,
    #[cfg(test)]
    examples: &[
        Example::Fires {
            position: "8k/1r7/9/9/9/9/9/9/K8 b B 1",
            line: "B*5e",
            english: "forks the king and the rook",
            japanese: "王手飛車をかけます",
        },
        Example::Fires {
            position: "8k/3g1g3/9/9/9/9/9/9/K8 b N 1",
            line: "N*5d",
            english: "forks two golds",
            japanese: "ふんどしの桂で、金の両取りをかけます",
        },
        Example::Fires {
            position: "8k/3r1g3/9/9/9/9/9/9/K8 b S 1",
            line: "S*5a",
            english: "forks the rook and the gold",
            japanese: "割り打ちで、飛車と金の両取りをかけます",
        },
        Example::Fires {
            position: "k8/7n1/9/9/2s4p1/9/9/7R1/K8 b - 1",
            line: "2h2e",
            english: "forks the silver and the knight",
            japanese: "十字飛車で、銀と桂の両取りをかけます",
        },
        // The pawn would take the bishop.
        Example::Silent { position: "8k/1r7/9/4p4/9/9/9/9/K8 b B 1", line: "B*5e" },
    ],
};

/// The two dearest targets of one piece.
pub(super) struct Fork {
    dearer: Placed,
    cheaper: Placed,
    /// Such as 割り打ち.
    traditional_name: Option<&'static str>,
}

impl Fork {
    /// The fork that the legal move `mv` makes.
    pub(super) fn made_by(position: &Position, mv: Move) -> Option<Self> {
        let (after, square, mover) = (position.after(mv), mv.to_sq(), position.turn());
        let [dearer, cheaper] = *targets_of(&after, square).first_chunk()?;
        let earlier = origin(mv).map_or(Vec::new(), |from| targets_of(position, from));
        if can_be_traded(&after, square)
            || (earlier.contains(&dearer) && earlier.contains(&cheaper))
        {
            return None;
        }
        if !is_worth_naming(&after, dearer, cheaper) {
            return None;
        }
        let is_behind = |it: Placed| rank_for(mover, it.square) > rank_for(mover, square);
        let is_on_file = |it: Placed| file(it.square) == file(square);
        let traditional_name = match after.piece_on(square)?.piece_type() {
            PieceType::KNIGHT => Some("ふんどしの桂"),
            PieceType::SILVER if mv.is_drop() && is_behind(dearer) && is_behind(cheaper) => {
                Some("割り打ち")
            }
            PieceType::ROOK if !mv.is_drop() && is_on_file(dearer) != is_on_file(cheaper) => {
                Some("十字飛車")
            }
            _ => None,
        };
        Some(Self { dearer, cheaper, traditional_name })
    }

    fn kinds(&self) -> [PieceType; 2] {
        [self.dearer.kind, self.cheaper.kind]
    }

    /// 王手飛車, 王手金取り or 飛車と金の両取り.
    fn targets_in_japanese(&self) -> String {
        match self.kinds() {
            [PieceType::KING, PieceType::ROOK] => "王手飛車".to_owned(),
            [PieceType::KING, other] => format!("王手{}取り", JA.piece(other)),
            [first, second] if first == second => format!("{}の両取り", JA.piece(first)),
            kinds => format!("{}の両取り", pieces_in_japanese(&kinds)),
        }
    }

    /// A noun that can follow the move: "a fork of the rook and the gold", 「割り打ち」.
    pub(super) fn name(&self) -> Text {
        let japanese = match self.traditional_name {
            _ if self.dearer.kind == PieceType::KING => self.targets_in_japanese(),
            Some(name) => name.to_owned(),
            None => "両取り".to_owned(),
        };
        Text::new(format!("a fork of {}", pieces_in_english(&self.kinds(), "the")), japanese)
    }
}

/// A fork of knights and lances is too slight. A check that attacks a lesser piece must win it
/// whatever the reply, since the king can often step over to guard it.
fn is_worth_naming(after: &Position, dearer: Placed, cheaper: Placed) -> bool {
    if dearer.kind != PieceType::KING {
        return is_prize(dearer.kind);
    }
    let loses_it = |&reply: &Move| winning_capture(after, reply, cheaper.square).is_some();
    is_major(cheaper.kind) || (is_prize(cheaper.kind) && after.legal_moves().iter().all(loses_it))
}

fn find(evidence: &Evidence) -> Option<Reason> {
    if evidence.is_taken() {
        return None;
    }
    let fork = Fork::made_by(evidence.position, evidence.mv)?;
    let targets = fork.targets_in_japanese();
    let japanese = match fork.traditional_name {
        Some(name) if fork.dearer.kind != PieceType::KING => {
            format!("{name}で、{targets}をかけます")
        }
        _ => format!("{targets}をかけます"),
    };
    let english = format!("forks {}", pieces_in_english(&fork.kinds(), "the"));
    let name = fork.name();
    let reason = Reason::new(evidence, english, japanese).called(name.english, name.japanese);
    Some(reason.pointing_at([fork.dearer.square, fork.cheaper.square]))
}
