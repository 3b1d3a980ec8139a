//! Proving that a side under threatmate has no defence.

use mate::Verdict;
use shogi::{Declared, EnteringKingRule, Position};

use crate::analysis::{Prover, Request};

/// How many checks in a row the defender is followed through.
const MAX_CHECKS: usize = 8;
/// How many answers to each check are tried.
const MAX_ANSWERS: usize = 4;
/// Each call of the solver is charged this much besides its nodes, so that many tiny calls end too.
const NODES_PER_CALL: u64 = 10;

/// What a side under threatmate can do.
pub(super) enum Defences {
    /// A move that is not a check may hold.
    Possible,
    /// Every move but a check is proved to be mated.
    OnlyChecks,
    /// So is every check, once the checks run out.
    None,
}

/// For the side to move in `position`. All the proofs share twice the request's usual nodes.
pub(super) fn examine_defences(
    prover: &mut Prover,
    position: &Position,
    request: Request,
) -> Defences {
    let node_limit = prover.nodes_spent() + 2 * prover.nodes_for(request);
    let mut search = DefenceSearch { prover, request, node_limit };
    let mut position = position.clone();
    if !search.quiet_moves_lose(&mut position) {
        Defences::Possible
    } else if search.checks_lose(&mut position, MAX_CHECKS) {
        Defences::None
    } else {
        Defences::OnlyChecks
    }
}

/// Each method returns true only for what is proved, and leaves its position as it found it.
struct DefenceSearch<'a> {
    prover: &'a mut Prover,
    request: Request<'a>,
    /// The solver's running count of nodes at which to give up.
    node_limit: u64,
}

impl DefenceSearch<'_> {
    fn has_mate(&mut self, position: &Position) -> bool {
        self.node_limit = self.node_limit.saturating_sub(NODES_PER_CALL);
        let left = self.node_limit.saturating_sub(self.prover.nodes_spent());
        if left == 0 || self.request.is_stopped() {
            return false;
        }
        matches!(self.prover.prove_within(position, left / 4 + 1, self.request), Verdict::Mate(_))
    }

    /// Whether every move that is not a check allows a mate.
    fn quiet_moves_lose(&mut self, position: &mut Position) -> bool {
        // The 24-point rule lets the most kings get away, so this holds under every rule of points.
        if position.declared(EnteringKingRule::Points24) != Declared::Loss {
            return false;
        }
        let mut quiet_moves = position.legal_moves();
        quiet_moves.retain(|&mv| !position.gives_check(mv));
        quiet_moves.iter().all(|&mv| {
            position.play(mv);
            let loses = self.has_mate(position);
            position.undo();
            loses
        })
    }

    /// Whether every check loses, when up to `checks_left` of them in a row are followed.
    fn checks_lose(&mut self, position: &mut Position, checks_left: usize) -> bool {
        let mut checks = position.legal_moves();
        checks.retain(|&mv| position.gives_check(mv));
        checks.iter().all(|&mv| {
            position.play(mv);
            let loses =
                self.has_mate(position) || self.answer_keeps_brinkmate(position, checks_left);
            position.undo();
            loses
        })
    }

    /// Whether the side in check has an answer that leaves the checker without a defence again.
    fn answer_keeps_brinkmate(&mut self, checked: &mut Position, checks_left: usize) -> bool {
        if checks_left <= 1 {
            return false;
        }
        // Capturing the checker ends the checks soonest.
        let mut answers = checked.legal_moves().to_vec();
        answers.sort_by_key(|&mv| (checked.captured_by(mv).is_none(), mv.is_drop()));
        answers.into_iter().take(MAX_ANSWERS).any(|answer| {
            checked.play(answer);
            let keeps =
                self.quiet_moves_lose(checked) && self.checks_lose(checked, checks_left - 1);
            checked.undo();
            keeps
        })
    }
}
