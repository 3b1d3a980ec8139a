//! Choosing the defender's moves: the longest defence, with futile drops left out.

use super::reader::{LineReader, attack_in};
use super::turn::{Attack, Turn, last_attack};
use crate::bits::{ATTACKER, DEFENDER};
use crate::board::BoardMove;
use crate::node::{Counting, Edge, MAX_PLIES, Node};
use crate::returning::EarlierPositions;

/// How many equally long defences are followed in search of one that empties the hand.
const MAX_FORKS: usize = 200;

/// A defence that is as long as the one that a line takes.
struct Fork {
    /// How many turns of the line come before it.
    shared_turns: usize,
    turn: Turn,
}

/// How many pieces the attacker holds at the end of `line`.
fn leftovers(line: &[Turn]) -> u32 {
    last_attack(line).after_check().hand().size()
}

impl LineReader<'_> {
    /// The line that starts with `attack`. Among equally long ones, composers want the one that
    /// leaves least in hand. `None` if the budget ran out before a line was complete.
    pub(super) fn best_line(&mut self, attack: Attack) -> Option<Vec<Turn>> {
        let mut forks = Vec::new();
        let mut line = vec![Turn { evasion: None, attack }];
        self.extend(&mut line, &mut forks)?;
        let mut best = line.clone();
        for _ in 0..MAX_FORKS {
            if self.counting != Counting::Composers
                || leftovers(&best) == 0
                || self.is_out_of_budget()
            {
                break;
            }
            let Some(fork) = forks.pop() else { break };
            line.truncate(fork.shared_turns);
            line.push(fork.turn);
            if self.extend(&mut line, &mut forks).is_none() {
                continue;
            }
            if line.len() > best.len()
                || line.len() == best.len() && leftovers(&line) < leftovers(&best)
            {
                best.clone_from(&line);
            }
        }
        Some(best)
    }

    /// Follows the longest defence to the end, and notes the equally long ones in `forks`.
    /// `None` if the end is not reached.
    fn extend(&mut self, line: &mut Vec<Turn>, forks: &mut Vec<Fork>) -> Option<()> {
        while line.len() < usize::from(MAX_PLIES) {
            let mut defences = self.longest_defences(line)?.into_iter();
            let Some(first) = defences.next() else { return Some(()) };
            forks.extend(defences.map(|turn| Fork { shared_turns: line.len(), turn }));
            line.push(first);
        }
        None
    }

    /// The defences that last longest at the end of `line`. The list is empty if the line ends in
    /// mate. `None` if the mate after some defence was not found within the budget.
    pub(super) fn longest_defences(&mut self, line: &[Turn]) -> Option<Vec<Turn>> {
        let node = last_attack(line).after_check();
        let plies = last_attack(line).plies - 1;
        debug_assert_eq!(node.mover, DEFENDER);
        let mut edges = Vec::new();
        node.edges(self.counting, |edge| edges.push(edge));
        let (drops, counted): (Vec<Edge>, Vec<Edge>) =
            edges.into_iter().partition(|edge| edge.cost == 0);
        let mut defences = Vec::new();
        for edge in counted {
            defences.push(self.answer(node, edge.mv, plies)?);
        }
        let mut longest = self.keep_longest(&mut defences);

        let mut useful_drops = Vec::new();
        for drop in drops {
            if self.solver.is_marked_futile(node, drop.mv) || self.is_futile(node, drop, longest) {
                continue;
            }
            if longest > 0 && self.brings_back(line, drop.mv, longest) {
                self.returning_drops.push((node, drop.mv));
            } else {
                useful_drops.push((drop, self.answer(node, drop.mv, plies)?));
            }
        }
        // Each drop that is kept may lengthen the defence, and so make the later ones futile.
        useful_drops.sort_by_key(|(_, turn)| turn.attack.plies);
        for (drop, turn) in useful_drops {
            if turn.attack.plies >= longest.saturating_sub(1)
                && !self.is_futile(node, drop, longest)
            {
                defences.push(turn);
                longest = self.keep_longest(&mut defences);
            }
        }
        Some(defences)
    }

    /// The mate after `evasion`, from a defender's `node` that is mate within `plies`.
    fn answer(&mut self, node: Node, evasion: BoardMove, plies: u16) -> Option<Turn> {
        let next = node.play(evasion);
        debug_assert_eq!(next.mover, ATTACKER);
        // Game lines must get shorter at every move, or they could go round in circles.
        let plies =
            if self.counting == Counting::Game { plies.saturating_sub(1) } else { plies + 1 };
        let result = self.search(next, plies.min(MAX_PLIES - 1), u64::MAX);
        Some(Turn { evasion: Some(evasion), attack: attack_in(next, result)? })
    }

    /// Whether `drop` can be captured and handed back, with a mate to follow within `plies`: the
    /// length of the other defences.
    fn is_futile(&mut self, node: Node, drop: Edge, plies: u16) -> bool {
        let blocked = node.after(drop);
        let mut after_captures = Vec::new();
        blocked.edges(self.counting, |edge| {
            if edge.cost == 0 {
                after_captures.push(blocked.after(edge));
            }
        });
        after_captures.into_iter().any(|next| self.mates_within(next, plies))
    }

    /// Whether `drop` only brings back a position of `line`, which otherwise lasts `plies` more.
    fn brings_back(&mut self, line: &[Turn], drop: BoardMove, plies: u16) -> bool {
        let positions: Vec<Node> =
            line.iter().flat_map(|turn| [turn.attack.node, turn.attack.after_check()]).collect();
        EarlierPositions(&positions)
            .brought_back_by(drop, &mut |node| self.mates_within(node, plies - 1))
    }

    /// Shortens the mates after the longest defences as far as it can, and then removes every
    /// shorter defence. Returns the length of those that are left, the evasion included.
    fn keep_longest(&mut self, defences: &mut Vec<Turn>) -> u16 {
        while let Some(longest) = defences.iter().map(|turn| turn.attack.plies).max() {
            let mut attacks = defences.iter_mut().map(|turn| &mut turn.attack);
            let Some(attack) = attacks.find(|attack| attack.plies == longest && !attack.is_settled)
            else {
                defences.retain(|turn| turn.attack.plies == longest);
                return longest + 1;
            };
            self.shorten(attack);
        }
        0
    }
}
