//! One game that the teacher continues, labelling each position.

use nn::{Evaluation, Query, SearchConstants};
use shogi::hcpe3::{self, Ending, Game, Turn};
use shogi::{Color, Move, Position};

use super::search::Search;

const CANDIDATES: usize = 16;
/// The visits that a move with the whole share is written with.
const FULL_VISITS: f32 = 60_000.0;
const RANDOM_MOVE_SHARE: f32 = 0.01;
/// Entering kings are too rare in ordinary play to be learned, so in some games the kings march.
const MARCH_SHARE: f32 = 0.04;
/// How much a step forward multiplies a marching king's chance.
const MARCH_FACTOR: f32 = 12.0;
/// A win rate further than this from a half is a decided game.
const DECIDED: f32 = 0.48;

pub(super) struct Playout {
    position: Position,
    game: Game,
    search: Search,
    labels_left: u32,
    decided_labels_left: u32,
    kings_march: bool,
    rng: fastrand::Rng,
}

impl Playout {
    pub(super) fn new(position: Position, labels: u32, seed: u64) -> Result<Self, hcpe3::Error> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let start = hcpe3::pack(&position)?;
        Ok(Self {
            position,
            game: Game { start, turns: Vec::new(), winner: None, ending: Ending::Other },
            search: Search::new(),
            labels_left: labels,
            decided_labels_left: [4, 8, 30][rng.usize(..3)],
            kings_march: rng.f32() < MARCH_SHARE,
            rng,
        })
    }

    pub(super) fn next_query(&mut self) -> Query {
        self.search.next_query(&mut self.position)
    }

    /// Takes the answer to the last query. After `playouts` of them, it labels and moves on.
    pub(super) fn hear(&mut self, answer: &Evaluation, playouts: u64, constants: &SearchConstants) {
        self.search.hear(answer, constants);
        if self.search.playouts() < playouts {
            return;
        }
        let search = std::mem::replace(&mut self.search, Search::new());
        let (mut shares, winrate) = (search.shares(), search.win_rate());
        if shares.is_empty() {
            self.labels_left = 0;
            return;
        }
        shares.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        let played = self.choose(&shares, winrate);
        let visits = |&(mv, share): &(Move, f32)| (mv, (share * FULL_VISITS).ceil() as u16);
        let candidates = shares.iter().take(CANDIDATES).map(visits).collect();
        self.game.turns.push(Turn { played, winrate, candidates });
        self.position.play(played);
        self.labels_left = self.labels_left.saturating_sub(1);
        self.decided_labels_left -= u32::from((winrate - 0.5).abs() > DECIDED);
    }

    /// How many ranks `mv` takes the king forward.
    fn king_advance(&self, mv: Move) -> i32 {
        let turn = self.position.turn();
        if mv.is_drop() || self.position.king(turn) != Some(mv.from_sq()) {
            return 0;
        }
        let [from, to] = [mv.from_sq(), mv.to_sq()].map(|square| (square.to_index() % 9) as i32);
        if turn == Color::Black { from - to } else { to - from }
    }

    /// The leader plays more loosely, which keeps games close and so informative.
    fn choose(&mut self, shares: &[(Move, f32)], winrate: f32) -> Move {
        if self.rng.f32() < RANDOM_MOVE_SHARE {
            return shares[self.rng.usize(..shares.len())].0;
        }
        let is_loose = self.rng.f32() < 0.5 * winrate * winrate;
        let temperature = match (is_loose, winrate < 0.3) {
            (true, _) => 2.2,
            (_, true) => 0.6,
            _ => 1.0,
        };
        let weight = |&(mv, share): &(Move, f32)| {
            let advance = if self.kings_march { self.king_advance(mv) } else { 0 };
            share.powf(1.0 / temperature) * MARCH_FACTOR.powi(advance)
        };
        let weights = Vec::from_iter(shares.iter().map(weight));
        let mut left = self.rng.f32() * weights.iter().sum::<f32>();
        let chosen = weights.iter().position(|weight| {
            left -= weight;
            left <= 0.0
        });
        shares[chosen.unwrap_or(0)].0
    }

    pub(super) fn is_over(&self) -> bool {
        self.labels_left == 0 || self.decided_labels_left == 0
    }

    /// Empty if nothing was labelled.
    pub(super) fn to_hcpe3(&self) -> Vec<u8> {
        if self.game.turns.is_empty() { Vec::new() } else { self.game.to_bytes() }
    }
}
