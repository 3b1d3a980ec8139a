//! Finding a problem's predecessors in a collection.

use mate::{Budget, Counting, Solver, Verdict};
use shogi::{HAND_KINDS, Move, PieceType, Position, Square, coordinates};

use super::composition::Composition;
use super::name::Name;
use crate::Language;

/// The budget for solving a collection's problem that comes without its solution.
const SOLVING_NODES: u64 = 100_000;
/// Problems share a solution shorter than this by chance.
const MIN_SHARED_PLIES: usize = 3;

/// How a problem resembles another, closest first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, schemars::JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
pub(super) enum Likeness {
    Identical,
    Mirrored,
    Shifted,
    SameSolution,
}

impl Likeness {
    pub(super) fn name(self, language: Language) -> &'static str {
        match self {
            Self::Identical => language.pick("Identical", "同一作"),
            Self::Mirrored => language.pick("Mirrored", "左右反転"),
            Self::Shifted => language.pick("Shifted", "平行移動"),
            Self::SameSolution => language.pick("Same solution", "同一手順"),
        }
    }
}

/// A problem of the collection that resembles the one being scored.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Predecessor {
    pub likeness: Likeness,
    pub name: Name,
}

/// A square as the attacker sees it, or the distance between two.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    file: i32,
    rank: i32,
}

#[derive(PartialEq)]
struct ShapePiece {
    from_king: Point,
    is_attackers: bool,
    kind: PieceType,
}

#[derive(PartialEq)]
struct ShapeMove {
    /// Where it goes, counted from the king's square in the diagram.
    from_king: Point,
    kind: PieceType,
    is_drop: bool,
    is_promotion: bool,
}

/// A problem as the attacker sees it, with squares counted from the king, so that the side that
/// attacks makes no difference and a shift changes only `king`.
struct Shape {
    king: Point,
    hand: [u32; 7],
    /// Sorted by square.
    pieces: Vec<ShapePiece>,
    solution: Vec<ShapeMove>,
}

impl Shape {
    fn new(position: &Position, line: &[Move], mirrored: bool) -> Self {
        let attacker = position.turn();
        let point = |square: Square| {
            let (file, rank) = coordinates(square, attacker);
            Point { file: if mirrored { 10 - file } else { file } as i32, rank: rank as i32 }
        };
        let king = point(position.king(!attacker).expect("a problem has a king"));
        let from_king = |square| {
            let Point { file, rank } = point(square);
            Point { file: file - king.file, rank: rank - king.rank }
        };
        let mut pieces: Vec<_> = position
            .pieces()
            .map(|(square, piece)| ShapePiece {
                from_king: from_king(square),
                is_attackers: piece.color() == attacker,
                kind: piece.piece_type(),
            })
            .collect();
        pieces.sort_unstable_by_key(|piece| piece.from_king);
        let mut solution = Vec::new();
        let mut current = position.clone();
        for &mv in line {
            solution.push(ShapeMove {
                from_king: from_king(mv.to_sq()),
                kind: current.mover_of(mv),
                is_drop: mv.is_drop(),
                is_promotion: mv.is_promotion(),
            });
            current.play(mv);
        }
        Self {
            king,
            hand: HAND_KINDS.map(|kind| position.in_hand(attacker, kind)),
            pieces,
            solution,
        }
    }

    /// How it resembles `other`. Two diagrams that match without a shift give `if_unshifted`.
    fn likeness(&self, other: &Self, if_unshifted: Likeness) -> Option<Likeness> {
        if self.hand == other.hand && self.pieces == other.pieces {
            Some(if self.king == other.king { if_unshifted } else { Likeness::Shifted })
        } else if self.solution.len() >= MIN_SHARED_PLIES && self.solution == other.solution {
            Some(Likeness::SameSolution)
        } else {
            None
        }
    }
}

/// Problems to compare others with.
#[derive(Default)]
pub struct Collection(Vec<(Name, Shape)>);

impl Collection {
    /// Adds a problem. Without the composer's solution, the solver gets a moment to find one.
    pub fn add(&mut self, solver: &mut Solver, composition: &Composition) {
        let mut line = composition.intended.clone();
        if line.is_empty() {
            let budget = Budget::nodes(SOLVING_NODES);
            let verdict = solver.solve(&composition.problem(), Counting::Composers, budget, |_| {});
            if let Verdict::Mate(solution) = verdict {
                line = solution.line;
            }
        }
        self.0.push((composition.name.clone(), Shape::new(&composition.position, &line, false)));
    }

    /// The problems that resemble `composition`, whose solution is `line`, closest first.
    /// One with the same path is the problem itself, and is left out.
    pub(super) fn predecessors(
        &self,
        composition: &Composition,
        line: &[Move],
    ) -> Vec<Predecessor> {
        let shape = Shape::new(&composition.position, line, false);
        let mirrored = Shape::new(&composition.position, line, true);
        let mut found = Vec::new();
        for (name, other) in self.0.iter().filter(|(name, _)| name.path != composition.name.path) {
            let both_ways = [
                shape.likeness(other, Likeness::Identical),
                mirrored.likeness(other, Likeness::Mirrored),
            ];
            if let Some(likeness) = both_ways.into_iter().flatten().min() {
                found.push(Predecessor { likeness, name: name.clone() });
            }
        }
        found.sort();
        found
    }
}
