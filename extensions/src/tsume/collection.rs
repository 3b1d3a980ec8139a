//! Finding a problem's predecessors in a collection.

use mate::{Budget, Counting, Solver, Verdict};
use shogi::{HAND_KINDS, Move, Position, Square, coordinates};

use super::{Composition, Name};
use crate::Language;

/// For solving a collection's problem that comes without its solution.
const NODES: u64 = 100_000;
/// Shorter solutions are shared by chance.
const LEAST_PLIES: usize = 3;

/// How a problem resembles another, closest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Likeness {
    Identical,
    Mirrored,
    Shifted,
    SameSolution,
}

impl Likeness {
    pub(super) fn name(self, language: Language) -> &'static str {
        language.pick(
            ["Identical", "Mirrored", "Shifted", "Same solution"],
            ["同一作", "左右反転", "平行移動", "同一手順"],
        )[self as usize]
    }
}

type Offset = (i32, i32);

/// A problem as the attacker sees it, with squares counted from the king, so that the side that
/// attacks makes no difference and a shift changes only `king`.
#[derive(Clone, PartialEq)]
struct Shape {
    king: Offset,
    hand: [u32; 7],
    /// Whether it is the attacker's, and its kind; sorted.
    pieces: Vec<(Offset, bool, usize)>,
    /// The kind that moves, whether it is dropped, and whether it promotes.
    solution: Vec<(Offset, usize, bool, bool)>,
}

impl Shape {
    fn new(position: &Position, line: &[Move], mirrored: bool) -> Self {
        let attacker = position.turn();
        let seen = |square: Square| {
            let (file, rank) = coordinates(square, attacker);
            (if mirrored { 10 - file } else { file } as i32, rank as i32)
        };
        let king = seen(position.king(!attacker).expect("a problem has a king"));
        let offset = |square| (seen(square).0 - king.0, seen(square).1 - king.1);
        let mut pieces: Vec<_> = position
            .pieces()
            .map(|(at, piece)| {
                (offset(at), piece.color() == attacker, piece.piece_type().to_index())
            })
            .collect();
        pieces.sort_unstable();
        let mut now = position.clone();
        let step = |&mv: &Move| {
            let kind = now.mover_of(mv).to_index();
            now.play(mv);
            (offset(mv.to_sq()), kind, mv.is_drop(), mv.is_promotion())
        };
        Self {
            king,
            hand: HAND_KINDS.map(|kind| position.in_hand(attacker, kind)),
            pieces,
            solution: line.iter().map(step).collect(),
        }
    }
}

/// Problems to compare others with.
#[derive(Default)]
pub struct Collection(Vec<(Name, Shape)>);

impl Collection {
    /// Adds a problem. Without the composer's solution, the solver gets a moment to find one.
    pub fn add(&mut self, solver: &mut Solver, composition: &Composition) {
        let mut solve = || match solver.solve(
            &composition.problem(),
            Counting::Composers,
            Budget::nodes(NODES),
            |_| {},
        ) {
            Verdict::Mate(solution) => solution.line,
            _ => Vec::new(),
        };
        let line =
            if composition.intended.is_empty() { solve() } else { composition.intended.clone() };
        self.0.push((composition.name.clone(), Shape::new(&composition.position, &line, false)));
    }

    /// The names of the problems that resemble this one. One of its own path is itself.
    pub(super) fn like(&self, composition: &Composition, line: &[Move]) -> Vec<(Likeness, Name)> {
        let shapes =
            [false, true].map(|mirrored| Shape::new(&composition.position, line, mirrored));
        let likeness = |other: &Shape, shape: &Shape, in_place| match (shape.hand, &shape.pieces)
            == (other.hand, &other.pieces)
        {
            true => Some(if shape.king == other.king { in_place } else { Likeness::Shifted }),
            false => (line.len() >= LEAST_PLIES && shape.solution == other.solution)
                .then_some(Likeness::SameSolution),
        };
        let others = self.0.iter().filter(|(name, _)| name.path != composition.name.path);
        let closest = |other| {
            shapes
                .iter()
                .zip([Likeness::Identical, Likeness::Mirrored])
                .filter_map(|(shape, kind)| likeness(other, shape, kind))
                .min()
        };
        let mut found: Vec<_> =
            others.filter_map(|(name, other)| Some((closest(other)?, name.clone()))).collect();
        found.sort();
        found
    }
}
