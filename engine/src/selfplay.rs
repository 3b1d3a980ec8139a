//! Games against itself, as training data.

use shogi::hcpe3::{self, Ending, Turn};
use shogi::{Color, Move, Position, Repetition};

use crate::node::Node;
use crate::{Control, Decision, Engine, Limits, Line, Score};

const MAX_PLIES: usize = 320;
/// For this many plies, a move is chosen as often as it was visited.
const SAMPLED_OPENING_PLIES: usize = 24;

/// One game of self-play.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SelfPlay {
    /// The moves, with their visits and values.
    pub turns: Vec<Turn>,
    /// `None` for a draw.
    pub winner: Option<Color>,
    /// How it ended.
    pub ending: Ending,
    /// A sample of the positions that the searches looked at, as moves from the start.
    pub leaves: Vec<Vec<Move>>,
}

/// Adds to `paths` the moves that lead to each visited node below `node`, which `path` leads to.
fn collect_paths(node: &Node, path: &mut Vec<Move>, paths: &mut Vec<Vec<Move>>) {
    for child in node.children.iter().filter(|child| child.visits > 0) {
        path.push(child.mv);
        paths.push(path.clone());
        collect_paths(child, path, paths);
        path.pop();
    }
}

/// The visits to learn from, scaled to 16 bits. A proof outweighs any number of them.
fn candidates(lines: &[Line]) -> Vec<(Move, u16)> {
    // With few playouts, every move that was tried may have been proved to lose.
    if lines[0].visits == 0 || !matches!(lines[0].score, Score::WinRate(_)) {
        return vec![(lines[0].moves[0], 1)];
    }
    let unproved =
        lines.iter().filter(|line| line.visits > 0 && matches!(line.score, Score::WinRate(_)));
    let scale =
        unproved.clone().map(|line| line.visits.div_ceil(u16::MAX.into())).max().unwrap_or(1);
    unproved.map(|line| (line.moves[0], line.visits.div_ceil(scale) as u16)).collect()
}

impl SelfPlay {
    /// Plays from `start` with `nodes` playouts a move, sampling `leaves` positions from each search.
    ///
    /// # Errors
    /// The backend failed.
    pub fn play(
        engine: &mut Engine,
        start: &Position,
        nodes: u64,
        leaves: usize,
        seed: u64,
    ) -> Result<Self, nn::Error> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut position = start.clone();
        let mut game =
            Self { turns: Vec::new(), winner: None, ending: Ending::Other, leaves: Vec::new() };
        let last_move = engine.settings().rules.max_moves.unwrap_or(u32::MAX);
        (game.winner, game.ending) = loop {
            let us = position.turn();
            let is_too_long = game.turns.len() >= MAX_PLIES || position.move_number() > last_move;
            match position.fourfold_repetition() {
                Some(Repetition::Draw) => break (None, Ending::Repetition),
                Some(Repetition::Win) => break (Some(us), Ending::Other),
                Some(Repetition::Loss) => break (Some(!us), Ending::Other),
                None if is_too_long && !position.legal_moves().is_empty() => {
                    break (None, Ending::MoveLimit);
                }
                None => {}
            }
            // A reused tree would carry visits that were made without the noise.
            engine.last_search = None;
            let limits = Limits { noise_seed: Some(rng.u64(..)), ..Limits::nodes(nodes) };
            let report = engine.search(&position, &limits, &Control::new(), |_| {})?;
            let mut played = match report.decision() {
                Decision::Play(mv) => mv,
                Decision::Declare => break (Some(us), Ending::Declaration),
                Decision::Resign => break (Some(!us), Ending::Other),
            };
            if leaves > 0
                && let Some(last) = &engine.last_search
            {
                let mut paths = Vec::new();
                let mut played = game.turns.iter().map(|turn| turn.played).collect();
                collect_paths(&last.tree.root, &mut played, &mut paths);
                game.leaves.extend(rng.choose_multiple(paths, leaves));
            }
            let candidates = candidates(&report.lines);
            if game.turns.len() < SAMPLED_OPENING_PLIES {
                let one_for_each_visit: Vec<Move> =
                    candidates.iter().flat_map(|&(mv, visits)| vec![mv; visits.into()]).collect();
                played = rng.choice(one_for_each_visit).unwrap_or(played);
            }
            game.turns.push(Turn {
                played,
                winrate: report.lines[0].score.win_rate().get(),
                candidates,
            });
            position.play(played);
        };
        Ok(game)
    }

    /// The game as hcpe3.
    ///
    /// # Errors
    /// The format cannot hold `start`.
    pub fn to_hcpe3(&self, start: &Position) -> Result<Vec<u8>, hcpe3::Error> {
        Ok(hcpe3::Game {
            start: hcpe3::pack(start)?,
            turns: self.turns.clone(),
            winner: self.winner,
            ending: self.ending,
        }
        .to_bytes())
    }
}
