//! Playing a proved mate out: every move shortens it, and its whole line is shown.

use std::time::Instant;

use mate::{Counting, Mate, Problem, Solver, Verdict};
use shogi::{Move, Position};

use crate::monitor::Monitor;
use crate::node::Proof;
use crate::tree::Tree;
use crate::{Line, Score};

/// The nodes for one attempt at a mate that is already known.
const NODES: u64 = 20_000;
/// Attempts at finding a promised mate again.
const RECALLS: usize = 100;

fn prove_within(
    solver: &mut Solver,
    tree: &mut Tree,
    position: &Position,
    plies: u16,
    monitor: &Monitor,
) -> Verdict<Mate> {
    let problem =
        Problem::new(position).filter(|_| monitor.settings.rules.allow_mate(position, plies));
    let verdict = problem.map_or(Verdict::NoMate, |problem| {
        solver.prove_within(&problem, plies, monitor.budget(NODES))
    });
    if let Verdict::Mate(Mate { first, plies }) = verdict {
        tree.prove(&[], Proof::Win { first, plies });
    }
    verdict
}

/// The plies left of a win, if `moves` are its first move and a reply.
pub(crate) fn promise(tree: &Tree, moves: &[Move]) -> Option<u16> {
    let &[ours, _] = moves else { return None };
    match tree.root.children.iter().find(|child| child.mv == ours)?.proof? {
        Proof::Loss { plies } => plies.checked_sub(1),
        Proof::Win { .. } => None,
    }
}

/// Looks for the rest of the promised mate. Taking just any mate at each move could check for
/// ever, which loses.
pub(crate) fn keep_promise(
    solver: &mut Solver,
    tree: &mut Tree,
    position: &Position,
    plies: u16,
    monitor: &Monitor,
) {
    // Half of the move's time is left for an ordinary search, in case it is not found.
    let has_time = || {
        let deadline = monitor.control.deadline(monitor.move_number);
        let late = deadline.is_some_and(|end| Instant::now() + monitor.started.elapsed() >= end);
        !late && !monitor.control.is_stopped()
    };
    for _ in (0..RECALLS).take_while(|attempt| *attempt == 0 || has_time()) {
        if tree.is_decided(1)
            || prove_within(solver, tree, position, plies, monitor) != Verdict::Unknown
        {
            break;
        }
    }
}

/// Spends a little on making a win at the root shorter.
pub(crate) fn shorten_root_mate(
    solver: &mut Solver,
    tree: &mut Tree,
    position: &Position,
    monitor: &Monitor,
) {
    let Some(Proof::Win { mut plies, .. }) = tree.root.proof_from_children() else { return };
    while plies >= 3
        && !monitor.is_out_of_time()
        && let Verdict::Mate(shorter) = prove_within(solver, tree, position, plies - 2, monitor)
    {
        plies = shorter.plies;
    }
}

/// Extends a proved line from where the tree ends to the mate.
pub(crate) fn complete(solver: &mut Solver, root: &Position, line: &mut Line, monitor: &Monitor) {
    let (Score::Win(plies) | Score::Loss(plies)) = line.score else { return };
    let plies = usize::from(plies);
    if line.moves.len() >= plies {
        return;
    }
    // The winner is to move wherever an odd number of plies is left.
    let mut kept = line.moves.len() - (plies - line.moves.len() + 1) % 2;
    let mut position = root.clone();
    line.moves[..kept].iter().for_each(|&mv| position.play(mv));
    let mut solve = |position: &Position| match solver.solve(
        &Problem::new(position)?,
        Counting::Game,
        monitor.budget(NODES),
        |_| {},
    ) {
        Verdict::Mate(solution) => Some(solution.line),
        _ => None,
    };
    let mut rest = solve(&position).filter(|rest| kept + rest.len() <= plies);
    if kept == 0 && rest.as_ref().is_some_and(|rest| rest[0] != line.moves[0]) {
        // The line must start with its own move: follow that with its longest defence.
        position.play(line.moves[0]);
        let defences = position.legal_moves();
        let continued = defences.iter().map(|&defence| {
            position.play(defence);
            let rest = solve(&position);
            position.undo();
            Some([vec![defence], rest?].concat())
        });
        let longest = continued
            .collect::<Option<Vec<_>>>()
            .and_then(|all| all.into_iter().max_by_key(Vec::len));
        (kept, rest) = (1, longest.filter(|rest| rest.len() < plies));
    }
    if let Some(rest) = rest {
        line.moves.splice(kept.., rest);
    }
}
