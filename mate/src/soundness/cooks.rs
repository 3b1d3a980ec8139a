//! The attacker's other checks: each must fail, or amount to the solution.

use rustc_hash::FxHashSet;

use super::examination::{Examination, Severity};
use super::fault::FaultKind;
use super::prover::OutOfBudget;
use crate::bits::{DEFENDER, KING, PROMOTED};
use crate::board::BoardMove;
use crate::node::Node;

/// Every undecided check gets this many nodes, then four times as many, and so on.
const FIRST_ROUND_NODES: u64 = 1000;
/// Once the problem is known to be unsound, no more than this is spent on each check.
const MAX_ROUND_NODES_IF_UNSOUND: u64 = 300_000;
/// The most that is spent on making a second mate short enough to read.
const MAX_LINE_NODES: u64 = 400_000;

/// A check that is not the solution's: a try (紛れ).
struct Try {
    /// Where it leaves the solution.
    at: usize,
    /// The moves from there, ending with the check. There are several if it branches off a detour.
    moves: Vec<BoardMove>,
}

/// Where a line that left the solution comes back to it.
struct Rejoining {
    /// The line's plies until then.
    plies: usize,
    /// The index in the solution of the position that it reaches.
    at: usize,
}

/// A position without its hands.
#[derive(PartialEq, Eq, Hash)]
struct BoardId {
    key: u64,
    mover: usize,
}

impl BoardId {
    fn of(node: &Node) -> Self {
        Self { key: node.board.key, mover: node.mover }
    }
}

fn unpromoted(kind: u8) -> u8 {
    if kind > KING { kind - PROMOTED } else { kind }
}

/// A line from `node` in which the same kinds go to the same squares as in `model`, if there is
/// one that ends in mate.
fn imitate(mut node: Node, model: &[BoardMove]) -> Option<Vec<BoardMove>> {
    let mut line = Vec::new();
    for wanted in model {
        let is_alike = |mv: &BoardMove| {
            mv.to == wanted.to
                && unpromoted(mv.kind) == unpromoted(wanted.kind)
                && mv.is_drop() == wanted.is_drop()
        };
        // Only the closest match is followed, so that the time stays linear in the length.
        let alike = node.moves().into_iter().filter(is_alike);
        let closest = alike.min_by_key(|mv| (mv != wanted, mv.kind != wanted.kind))?;
        node = node.play(closest);
        line.push(closest);
    }
    node.board.is_composers_mate().then_some(line)
}

/// The direction from one square to another, if they are on a rook's or a bishop's line.
fn direction(from: u8, to: u8) -> Option<(i32, i32)> {
    let files = i32::from(to / 9) - i32::from(from / 9);
    let ranks = i32::from(to % 9) - i32::from(from % 9);
    let is_on_line = files == 0 || ranks == 0 || files.abs() == ranks.abs();
    is_on_line.then_some((files.signum(), ranks.signum()))
}

impl Examination<'_> {
    pub(super) fn check_attacks(&mut self) {
        if self.solution.len() == 1 {
            return self.check_mate_in_one();
        }
        // Any mate will do on the last move. An uncertain solution may be a mere variation, so only
        // its first move is examined.
        let end = if self.report.line_is_certain { self.solution.len() - 1 } else { 1 };
        let mut seen = self.nodes.iter().map(BoardId::of).collect();
        let mut undecided: Vec<Try> =
            (0..end).step_by(2).flat_map(|at| self.tries(at, &[], &mut seen)).collect();
        let mut nodes = FIRST_ROUND_NODES;
        while !undecided.is_empty() && self.may_spend(nodes) {
            let mut round = std::mem::take(&mut undecided);
            while let Some(attempt) = round.pop() {
                match self.decide(&attempt, nodes) {
                    Ok(branches) => {
                        for moves in branches {
                            round.extend(self.tries(attempt.at, &moves, &mut seen));
                        }
                    }
                    Err(OutOfBudget) => undecided.push(attempt),
                }
            }
            nodes = nodes.saturating_mul(4);
        }
        for attempt in undecided {
            self.add_undecided(attempt.at, &attempt.moves);
        }
    }

    /// A mate in one has no move but its last, so there a second mate in one counts.
    fn check_mate_in_one(&mut self) {
        let root = self.root();
        for check in root.moves() {
            if check != self.solution[0] && root.play(check).board.is_composers_mate() {
                match self.free_choice(0, check) {
                    Some(kind) => self.add_fault(kind, Severity::Blemish, 0, &[check]),
                    None => self.add_fault(FaultKind::Cook, Severity::Fatal, 0, &[check]),
                }
            }
        }
    }

    /// Whether it is still possible, and worthwhile, to spend `nodes` on one try.
    fn may_spend(&self, nodes: u64) -> bool {
        let knows_enough =
            self.is_unsound() && (self.stop_at_fatal_fault || nodes > MAX_ROUND_NODES_IF_UNSOUND);
        !knows_enough && !self.prover.is_out_of_budget()
    }

    /// The tries after `moves`, which leave the solution at `at`. Off the solution, a check is left
    /// out if its position has been `seen`.
    fn tries(&self, at: usize, moves: &[BoardMove], seen: &mut FxHashSet<BoardId>) -> Vec<Try> {
        let node = self.nodes[at].play_all(moves);
        let mut tries = Vec::new();
        for check in node.moves() {
            let is_new = seen.insert(BoardId::of(&node.play(check)));
            if is_new || moves.is_empty() && check != self.solution[at] {
                tries.push(Try { at, moves: [moves, &[check]].concat() });
            }
        }
        tries
    }

    /// Spends up to `nodes` on a try, and reports its fault if it mates. If it comes back to the
    /// solution, the attacker's positions on the way may hide more mates: the lines to them are
    /// returned.
    fn decide(&mut self, attempt: &Try, nodes: u64) -> Result<Vec<Vec<BoardMove>>, OutOfBudget> {
        if !self.may_spend(nodes) {
            return Err(OutOfBudget);
        }
        let at = attempt.at;
        if !self.prover.mates_unexpectedly(self.nodes[at].play_all(&attempt.moves), nodes)? {
            return Ok(Vec::new());
        }
        let (&check, before) = attempt.moves.split_last().expect("a check");
        let node = self.nodes[at].play_all(before);
        let leaves_solution = before.is_empty();
        let free_choice = if leaves_solution { self.free_choice(at, check) } else { None };
        if let Some(kind) = free_choice
            && let Some(rest) = imitate(node.play(check), &self.solution[at + 1..])
        {
            self.add_fault(kind, Severity::Blemish, at, &[vec![check], rest].concat());
            return Ok(Vec::new());
        }

        let line = [before, &self.prover.line(node, Some(check), MAX_LINE_NODES)?.moves].concat();
        let intended = self.solution[at];
        let plies_left = self.solution.len() - at;
        let first = attempt.moves[0];
        let declines_promotion =
            first.from == intended.from && first.to == intended.to && intended.kind > KING;
        match self.rejoining(at, &line) {
            // It comes back to the solution no sooner than the solution gets there.
            Some(rejoining) if at + rejoining.plies >= rejoining.at => {
                if at + rejoining.plies == rejoining.at {
                    let kind = free_choice.unwrap_or(FaultKind::FreeOrder);
                    self.add_fault(kind, Severity::Blemish, at, &line);
                } else if leaves_solution {
                    let detour = self.branch(at, &line[..rejoining.plies]);
                    self.report.detours.push(detour);
                }
                let attackers_turns = (attempt.moves.len() + 1..rejoining.plies).step_by(2);
                return Ok(attackers_turns.map(|end| line[..end].to_vec()).collect());
            }
            // It gets there sooner, but it may be the solver's own line that wastes moves.
            Some(_) if !self.report.line_is_certain => self.add_undecided(at, &attempt.moves),
            // The line may not have the best defence, so its length alone proves nothing.
            _ if leaves_solution
                && line.len() < plies_left
                && self.prover.mates_within(node.play(check), plies_left as u16 - 3)? =>
            {
                self.add_fault(FaultKind::ShorterMate, Severity::Fatal, at, &line)
            }
            // Declining a promotion that the solution takes only makes the mate longer.
            _ if declines_promotion => {
                self.add_fault(FaultKind::FreePromotion, Severity::Blemish, at, &line)
            }
            _ => self.add_fault(FaultKind::Cook, Severity::Fatal, at, &line),
        }
        Ok(Vec::new())
    }

    /// The blemish, if `check` differs from the solution's move only in its promotion or its
    /// distance.
    fn free_choice(&self, at: usize, check: BoardMove) -> Option<FaultKind> {
        let intended = self.solution[at];
        if intended.from != check.from || unpromoted(intended.kind) != unpromoted(check.kind) {
            return None;
        }
        if intended.to == check.to {
            return Some(FaultKind::FreePromotion);
        }
        // A drop's distance is measured from the king, and a move's from its origin.
        let origin =
            if intended.is_drop() { self.nodes[at].board.kings[DEFENDER] } else { intended.from };
        let is_in_line = direction(origin, intended.to)? == direction(origin, check.to)?;
        is_in_line.then_some(FaultKind::FreeDistance)
    }

    /// Where `line`, which leaves the solution at `left_at`, first comes back to it.
    fn rejoining(&self, left_at: usize, line: &[BoardMove]) -> Option<Rejoining> {
        for (plies, node) in self.nodes[left_at].nodes_along(line).iter().enumerate().skip(1) {
            let same_board =
                self.nodes.iter().position(|known| BoardId::of(known) == BoardId::of(node));
            // A piece may have promoted on the way, or stand further off, to no effect.
            let goes_on_alike = |&at: &usize| {
                self.nodes[at].mover == node.mover
                    && self.nodes[at].board.kings == node.board.kings
                    && at < left_at + plies
                    && imitate(*node, &self.solution[at..]).is_some()
            };
            if let Some(at) = same_board.or_else(|| (left_at..=left_at + 2).find(goes_on_alike)) {
                return Some(Rejoining { plies, at });
            }
        }
        None
    }
}
