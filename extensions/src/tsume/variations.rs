//! Checking the variations that a composer has written beside the solution.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::notation::short_kanji;
use shogi::record::{Foul, FoulKind, Variation};
use shogi::{HAND_KINDS, Move, Position};

use super::composition::Composition;
use super::json::{self, VariationFaultKind};
use crate::Language;
use crate::json::UsiLine;

#[derive(Debug, Clone)]
enum Cause {
    Illegal(Foul),
    NotCheck(Move),
    NoMate(Move),
    Undecided(Move),
}

/// The first move of a variation that is wrong, or that could not be decided.
#[derive(Debug, Clone)]
pub(super) struct VariationFault {
    cause: Cause,
    pub file_line: usize,
    /// The moves from the diagram up to that one.
    before: Vec<Move>,
}

/// What is wrong with the attacker's move `mv`, if it does not force mate.
fn fault_of_move(
    solver: &mut Solver,
    position: &Position,
    mv: Move,
    budget: Budget,
) -> Option<Cause> {
    if !position.gives_check(mv) {
        return Some(Cause::NotCheck(mv));
    }
    let problem = Problem::new(position).expect("a problem has a king");
    match solver.mates_starting_with(&problem, Some(mv), None, budget) {
        Verdict::Mate(()) => None,
        Verdict::NoMate => Some(Cause::NoMate(mv)),
        Verdict::Unknown => Some(Cause::Undecided(mv)),
    }
}

/// After another defence (変化) the attacker must still mate. Another check (紛れ), and whatever
/// branches from it, need only be legal, and may end by showing that a dropped pawn would mate.
pub(super) fn faults(
    solver: &mut Solver,
    composition: &Composition,
    budget: Budget,
) -> Vec<VariationFault> {
    let mut line = composition.intended.clone();
    let mut position = composition.position.after_line(&line);
    let mut faults = Vec::new();
    // The ply at which the current line leaves the solution with another check, if it does.
    let mut try_starts_at = None;
    for Variation { shared, moves, foul } in &composition.variations {
        while line.len() > *shared {
            line.pop();
            position.undo();
        }
        if try_starts_at.is_none_or(|ply| ply >= *shared) {
            try_starts_at = shared.is_multiple_of(2).then_some(*shared);
        }
        let is_try = try_starts_at.is_some();
        let mut fault = None::<VariationFault>;
        for &(mv, file_line) in moves {
            if !is_try && fault.is_none() && line.len().is_multiple_of(2) {
                let cause = fault_of_move(solver, &position, mv, budget);
                fault =
                    cause.map(|cause| VariationFault { cause, file_line, before: line.clone() });
            }
            line.push(mv);
            position.play(mv);
        }
        faults.extend(fault);
        if let Some(foul) = foul
            && !(is_try && foul.kind == FoulKind::PawnDropMate)
        {
            let cause = Cause::Illegal(foul.clone());
            faults.push(VariationFault { cause, file_line: foul.line, before: line.clone() });
        }
    }
    faults
}

fn why_illegal(foul: &Foul, position: &Position, language: Language) -> String {
    let is_lacking = |&kind: &_| {
        foul.written.ends_with(&format!("{}打", short_kanji(kind)))
            && position.in_hand(position.turn(), kind) == 0
    };
    match HAND_KINDS.into_iter().find(is_lacking).map(|kind| language.piece(kind)) {
        Some(piece) => language
            .pick(format!("there is no {piece} to drop"), format!("持駒に{piece}がありません")),
        None => language.pick(foul.kind.english(), foul.kind.japanese()).into(),
    }
}

impl VariationFault {
    pub(super) fn to_json(&self) -> json::VariationFault {
        let (kind, mv) = match self.cause {
            Cause::Illegal(_) => (VariationFaultKind::Illegal, None),
            Cause::NotCheck(mv) => (VariationFaultKind::NotCheck, Some(mv)),
            Cause::NoMate(mv) => (VariationFaultKind::NoMate, Some(mv)),
            Cause::Undecided(mv) => (VariationFaultKind::Undecided, Some(mv)),
        };
        let line = UsiLine::new(&[&self.before, mv.as_slice()].concat());
        json::VariationFault { kind, file_line: self.file_line, ply: self.before.len() + 1, line }
    }

    /// What is wrong, in a problem whose diagram is `start`.
    pub(super) fn sentence(&self, start: &Position, language: Language) -> String {
        let position = start.after_line(&self.before);
        let ply = self.before.len() + 1;
        let (mv, fault) = match &self.cause {
            Cause::Illegal(foul) => {
                let mv = &foul.written;
                let why = why_illegal(foul, &position, language);
                return language.pick(
                    format!("move {ply} of this variation, {mv}, is illegal: {why}"),
                    format!("分岐の{ply}手目 {mv}は反則です（{why}）"),
                );
            }
            Cause::NotCheck(mv) => (mv, language.pick("is not a check", "は王手ではありません")),
            Cause::NoMate(mv) => {
                (mv, language.pick("does not mate (proved)", "では詰みません（証明済み）"))
            }
            Cause::Undecided(mv) => (
                mv,
                language.pick(
                    "was not decided within the budget",
                    "で詰むかどうかは、制限内に調べ切れませんでした",
                ),
            ),
        };
        let mv = language.line(&position, &[*mv]);
        language.pick(
            format!("move {ply} of this variation, {mv}, {fault}"),
            format!("変化の{ply}手目 {mv}{fault}"),
        )
    }
}

#[test]
fn a_variation_must_mate_and_a_try_need_not() {
    let sfen = "3sks3/9/4S4/9/9/8B/9/9/9 b S 1 moves 1f5b+ 6a5b S*6b";
    let problem = Composition::of_position("", Position::parse(sfen).unwrap()).unwrap();
    let branch = |shared, moves: &str, line: usize| {
        let moves = moves.split(' ').map(|mv| Move::from_usi(mv).unwrap());
        Variation { shared, moves: moves.zip(line..).collect(), foul: None }
    };
    let problem = problem.with_variations(vec![
        branch(2, "S*4b 4a4b", 10),
        branch(3, "5a6a 5c6b+", 20),
        branch(1, "4a5b S*4b", 30),
        branch(1, "4a5b S*6b", 40),
        branch(1, "4a5b S*9i", 50),
        branch(0, "S*5b", 60),
    ]);
    let found = |budget| -> Vec<(usize, VariationFaultKind)> {
        let faults = faults(&mut Solver::new(1 << 20), &problem, budget);
        faults.iter().map(|fault| (fault.file_line, fault.to_json().kind)).collect()
    };
    assert_eq!(
        found(Budget::default()),
        [(41, VariationFaultKind::NoMate), (51, VariationFaultKind::NotCheck)]
    );
    assert_eq!(found(Budget::nodes(0))[1], (41, VariationFaultKind::Undecided));
}
