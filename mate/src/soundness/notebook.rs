//! What a composer writes beside the solution: every other defence (変化), and every other check (紛れ).

use shogi::Move;

use super::prover::{OutOfBudget, Prover};
use crate::board::BoardMove;
use crate::budget::Budget;
use crate::node::Node;
use crate::problem::Problem;
use crate::solver::Solver;

/// The nodes that one question gets in each round. Most are answered at once, so none gets a long
/// search until all have had a short one.
const ROUND_NODES: [u64; 4] = [1_000, 20_000, 500_000, 20_000_000];

/// What comes of leaving the solution.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SideResult {
    /// The line ends in mate. `is_best_play` says that neither side can do better.
    #[allow(missing_docs)]
    Mate { is_best_play: bool },
    /// The defence is an interposition that changes nothing (無駄合).
    Futile,
    /// The line's last move is a defence after which there is no mate.
    #[allow(missing_docs)]
    Refuted { is_only_defence: bool },
    /// The budget ran out.
    Unknown,
}

/// A move that is not the solution's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SideLine {
    /// How many of the solution's moves come before it. Even for a check, and odd for a defence.
    pub shared: usize,
    /// The move, and what follows it.
    pub moves: Vec<Move>,
    /// What comes of it.
    pub result: SideResult,
}

/// The moves after the one in question, and their result.
type Finding = Result<(Vec<BoardMove>, SideResult), OutOfBudget>;

/// `plies_left` is the length of the solution after its own defence.
fn follow_defence(
    prover: &mut Prover,
    node: Node,
    evasion: BoardMove,
    plies_left: u16,
    nodes: u64,
) -> Finding {
    let next = node.play(evasion);
    if !prover.mates(next, nodes)? {
        return Ok((Vec::new(), SideResult::Refuted { is_only_defence: false }));
    }
    let line = prover.line(next, None, nodes)?;
    // One that is answered sooner than the solution's defence is worth writing down in any case.
    let is_short = line.moves.len() < usize::from(plies_left);
    if node.board.is_futile_at_end(evasion)
        || (!is_short && prover.is_futile(node, evasion, plies_left + 1)?)
    {
        return Ok((Vec::new(), SideResult::Futile));
    }
    Ok((line.moves, SideResult::Mate { is_best_play: line.is_best_play }))
}

fn follow_check(prover: &mut Prover, node: Node, check: BoardMove, nodes: u64) -> Finding {
    let checked = node.play(check);
    let (mut escapes, mut is_open) = (Vec::new(), false);
    for evasion in checked.moves() {
        match prover.mates_unexpectedly(checked.play(evasion), nodes) {
            Ok(true) => {}
            Ok(false) => escapes.push(evasion),
            Err(OutOfBudget) => is_open = true,
        }
        if escapes.len() > 1 {
            break;
        }
    }
    match escapes[..] {
        [escape, ..] => Ok((
            vec![escape],
            SideResult::Refuted { is_only_defence: escapes.len() == 1 && !is_open },
        )),
        [] if is_open => Err(OutOfBudget),
        [] => {
            let line = prover.line(node, Some(check), nodes)?;
            Ok((line.moves[1..].to_vec(), SideResult::Mate { is_best_play: line.is_best_play }))
        }
    }
}

impl Solver {
    /// Every legal way to leave `solution`, in its order. The last check is left out, since any
    /// other mate in one is as good.
    pub fn side_lines(
        &mut self,
        problem: &Problem,
        solution: &[Move],
        budget: Budget,
    ) -> Vec<SideLine> {
        let root = Node::root(problem.board);
        let mut prover = Prover::new(self, *problem, budget);
        let solution = prover.board_moves(root, solution);
        let path = root.nodes_along(&solution);
        let branch_points = if solution.len() == 1 { 1 } else { solution.len().saturating_sub(1) };
        let mut found: Vec<(usize, BoardMove, Finding)> = Vec::new();
        for at in 0..branch_points {
            let others = path[at].moves().into_iter().filter(|&mv| mv != solution[at]);
            found.extend(others.map(|mv| (at, mv, Err(OutOfBudget))));
        }
        for nodes in ROUND_NODES {
            let mut open = Vec::from_iter(found.iter_mut().filter(|(.., it)| it.is_err()));
            // The defences go first: they matter most, and a mate is soon found.
            open.sort_by_key(|(at, ..)| at % 2 == 0);
            for (at, mv, finding) in open {
                *finding = match *at % 2 {
                    0 => follow_check(&mut prover, path[*at], *mv, nodes),
                    _ => follow_defence(
                        &mut prover,
                        path[*at],
                        *mv,
                        (solution.len() - *at - 1) as u16,
                        nodes,
                    ),
                };
            }
        }
        let side_line = |(shared, mv, finding): (usize, BoardMove, Finding)| {
            let (rest, result) = finding.unwrap_or((Vec::new(), SideResult::Unknown));
            SideLine {
                shared,
                moves: prover.real_moves(path[shared], &[vec![mv], rest].concat()),
                result,
            }
        };
        found.into_iter().map(side_line).collect()
    }
}
