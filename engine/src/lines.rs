//! Reading the best moves, and the play that follows each, from the tree.

use shogi::Move;

use crate::node::{Node, Proof};
use crate::report::Line;
use crate::score::{Score, WinRate};
use crate::tree::Tree;

/// A move can be chosen for its value if the most visited has at most this many times its visits.
const MAX_CONTENDER_VISIT_RATIO: u64 = 5;

/// The node's move and the best play below it.
pub(crate) fn principal_variation(mut node: &Node) -> Vec<Move> {
    let mut moves = vec![node.mv];
    loop {
        let index = match node.proof {
            Some(Proof::ToMoveWins { first: Move::MOVE_WIN, .. }) => return moves,
            Some(Proof::ToMoveWins { first, .. }) => {
                moves.push(first);
                node.index_of(first)
            }
            Some(Proof::ToMoveLoses { .. }) | None => {
                let index = node.best_child();
                moves.extend(index.map(|index| node.children[index].mv));
                index
            }
        };
        let Some(index) = index else { return moves };
        let child = &node.children[index];
        // Below a proof by df-pn, what was searched before it need not lead to the mate.
        if node.proof.is_some() && child.proof.is_none() {
            return moves;
        }
        node = child;
    }
}

/// The root's allowed moves, best first.
pub(crate) fn ranked_root_moves(tree: &Tree) -> Vec<&Node> {
    let mut children: Vec<&Node> = tree.root_moves().map(|(_, child)| child).collect();
    children.sort_by_key(|child| std::cmp::Reverse(child.rank()));
    // Visits lag behind a change of mind, so among the well-tried moves the value decides.
    let Some(first) = children.iter().position(|child| child.proof.is_none()) else {
        return children;
    };
    let most_visits = children[first].visits;
    let is_contender = |child: &&&Node| {
        child.proof.is_none() && child.visits * MAX_CONTENDER_VISIT_RATIO >= most_visits
    };
    let contenders = children[first..].iter().take_while(is_contender).count();
    children[first..][..contenders]
        .sort_by(|a, b| b.move_value_lower_bound().total_cmp(&a.move_value_lower_bound()));
    children
}

/// A line for each allowed move, best first.
pub(crate) fn root_lines(tree: &Tree) -> Vec<Line> {
    let line = |child: &Node| {
        let score = match child.proof {
            Some(Proof::ToMoveLoses { plies }) => Score::Win(plies + 1),
            Some(Proof::ToMoveWins { plies, .. }) => Score::Loss(plies + 1),
            None => {
                let value = child.visited_move_value().unwrap_or(tree.root.position_value());
                Score::WinRate(WinRate::new(value))
            }
        };
        Line { moves: principal_variation(child), score, visits: child.visits, prior: child.prior }
    };
    ranked_root_moves(tree).into_iter().map(line).collect()
}
