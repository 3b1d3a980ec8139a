//! Repetition, perpetual check, and the same board with a better hand.

use rsshogi::types::Hand;

use crate::position::{Identity, Position};

/// How far back a search looks for a cycle.
const MAX_CYCLE_PLIES: usize = 64;

/// How a cycle ends for the side to move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Repetition {
    /// Neither side gains by it.
    Draw,
    /// The opponent checked throughout, or gave up pieces for nothing.
    Win,
    /// The side to move checked throughout, or gave up pieces for nothing.
    Loss,
}

impl Position {
    /// The outcome of the cycle made by the last `plies` moves.
    fn judge_cycle(&self, plies: usize) -> Repetition {
        let cycle = &self.history[self.history.len() - plies..];
        let always_checked =
            |first| cycle[first..].iter().step_by(2).all(|step| step.identity.in_check);
        if always_checked(0) {
            Repetition::Win
        } else if always_checked(1) {
            Repetition::Loss
        } else {
            Repetition::Draw
        }
    }

    /// Earlier positions with the same side to move, latest first, with their distance in plies.
    fn earlier_positions(&self) -> impl Iterator<Item = (usize, Identity)> + '_ {
        let since_pass = self.history.iter().rev().take_while(|step| step.played.is_some());
        (1..).zip(since_pass.map(|step| step.identity)).skip(1).step_by(2)
    }

    /// Whether this position has occurred before in the game.
    pub fn is_repeated(&self) -> bool {
        let now = self.identity();
        self.earlier_positions().any(|(_, then)| then == now)
    }

    /// The verdict of the rules, once this position has occurred four times.
    pub fn fourfold_repetition(&self) -> Option<Repetition> {
        let now = self.identity();
        let (plies, _) = self.earlier_positions().filter(|&(_, then)| then == now).nth(2)?;
        Some(self.judge_cycle(plies))
    }

    /// What a search, `depth` plies below its root, should make of a cycle that ends here.
    ///
    /// A cycle inside the search counts at once, since both sides chose it and can go round again.
    /// So does the same board with a better or worse hand. A cycle that began in the game's
    /// history says nothing about who wins, and counts only when the rules end the game.
    pub fn repetition_in_search(&self, depth: usize) -> Option<Repetition> {
        let now = self.identity();
        let same_board = self
            .earlier_positions()
            .take(MAX_CYCLE_PLIES / 2)
            .filter(|(_, then)| then.board == now.board);
        for (plies, then) in same_board {
            if then.hand == now.hand {
                let cycle_in_search = (plies <= depth).then(|| self.judge_cycle(plies));
                return self.fourfold_repetition().or(cycle_in_search);
            } else if plies <= depth && Hand::is_equal_or_superior(now.hand, then.hand) {
                return Some(Repetition::Win);
            } else if plies <= depth && Hand::is_equal_or_superior(then.hand, now.hand) {
                return Some(Repetition::Loss);
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(start: &str, moves: &str) -> Position {
        Position::parse(&format!("{start} moves {moves}")).unwrap()
    }

    #[test]
    fn the_fourth_occurrence_ends_the_game() {
        let cycle = "2h3h 8b7b 3h2h 7b8b ";
        assert_eq!(after("startpos", &cycle.repeat(2)).fourfold_repetition(), None);
        assert_eq!(
            after("startpos", &cycle.repeat(3)).fourfold_repetition(),
            Some(Repetition::Draw)
        );
    }

    #[test]
    fn perpetual_check_loses() {
        let (start, cycle) = ("8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e1e 1a2a 1e2e 2a1a ");
        assert_eq!(after(start, &cycle.repeat(3)).fourfold_repetition(), Some(Repetition::Loss));
        let checked = after(start, &format!("{cycle} 2e1e"));
        assert_eq!(checked.repetition_in_search(4), Some(Repetition::Win));
    }

    #[test]
    fn a_cycle_through_the_history_counts_only_the_fourth_time() {
        for (start, cycle, verdict) in [
            ("startpos", "2h3h 8b7b 3h2h 7b8b ", Repetition::Draw),
            ("8k/9/9/9/7R1/9/9/9/K8 b - 1", "2e1e 1a2a 1e2e 2a1a ", Repetition::Loss),
        ] {
            let seen =
                |rounds, depth| after(start, &cycle.repeat(rounds)).repetition_in_search(depth);
            assert_eq!([seen(1, 3), seen(2, 1), seen(2, 3)], [None; 3]);
            assert_eq!([seen(1, 4), seen(2, 4), seen(3, 1)], [Some(verdict); 3]);
            assert!(after(start, cycle).is_repeated() && !after(start, &cycle[..14]).is_repeated());
        }
    }

    #[test]
    fn checks_lose_only_if_they_fill_all_three_cycles() {
        let (quiet, checks) = ("9i8i 1a1b 8i9i 1b1a ", "2e1e 1a2a 1e2e 2a1a ");
        let position = after("8k/9/9/9/7R1/9/9/9/K8 b - 1", &[quiet, checks, checks].concat());
        assert_eq!(position.repetition_in_search(4), Some(Repetition::Draw));
    }

    #[test]
    fn a_worse_hand_counts_only_inside_the_search() {
        let position = after("8k/9/9/9/9/9/9/9/K8 b P 1", "P*1b 1a1b 9i8i 1b2a 8i9i 2a1a");
        assert_eq!(position.repetition_in_search(6), Some(Repetition::Loss));
        assert_eq!(position.repetition_in_search(5), None);
    }
}
