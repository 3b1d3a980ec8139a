//! Puts a network's value on the one scale that every command shows.
//!
//! The logit is multiplied by a sharpness, and then corrected for the formations that the network
//! misjudges. `python -m train calibrate` fits the weights.

use serde::Deserialize;
use shogi::{PieceType, coordinates};

use crate::board::{Board, Side};

const VERSION: u32 = 1;
/// What [`features`] measures, in its order.
pub const FEATURES: [&str; 6] = [
    "corner_king",
    "corner_guards",
    "corner_ready",
    "ranging_rook",
    "advanced_king",
    "entered_king",
];
/// Win rates are kept this far from 0 and 1, where their logit would be infinite.
const MIN_RATE: f32 = 1e-6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Calibration {
    sharpness: f32,
    weights: [f32; FEATURES.len()],
}

/// A `calibration.json`.
#[derive(Deserialize)]
struct File {
    version: u32,
    sharpness: f32,
    weights: std::collections::HashMap<String, f32>,
}

impl Calibration {
    pub(crate) const NONE: Self = Self { sharpness: 1.0, weights: [0.0; FEATURES.len()] };

    pub(crate) fn from_json(text: &str) -> Self {
        let file: File = serde_json::from_str(text).expect("the shipped files are tested");
        assert_eq!(file.version, VERSION);
        Self { sharpness: file.sharpness, weights: FEATURES.map(|name| file.weights[name]) }
    }

    /// The side to move's chance of winning, where the network says `rate`.
    pub(crate) fn apply(&self, board: &Board, rate: f32) -> f32 {
        if *self == Self::NONE {
            return rate;
        }
        let rate = rate.clamp(MIN_RATE, 1.0 - MIN_RATE);
        let correction: f32 = features(board).iter().zip(self.weights).map(|(x, w)| x * w).sum();
        1.0 / (1.0 + (-self.sharpness * (rate / (1.0 - rate)).ln() - correction).exp())
    }

    /// The derivative of [`Calibration::apply`] by `rate`.
    pub(crate) fn slope(&self, board: &Board, rate: f32) -> f32 {
        let rate = rate.clamp(MIN_RATE, 1.0 - MIN_RATE);
        let result = self.apply(board, rate);
        self.sharpness * result * (1.0 - result) / (rate * (1.0 - rate))
    }
}

/// The mover's formation less the other side's.
pub(crate) fn features(board: &Board) -> [f32; FEATURES.len()] {
    let [ours, theirs] = board.sides.each_ref().map(formation);
    std::array::from_fn(|index| ours[index] - theirs[index])
}

/// One side's value of each of [`FEATURES`].
fn formation(side: &Side) -> [f32; FEATURES.len()] {
    let Some((file, rank)) = side.king.map(|king| coordinates(king, side.color)) else {
        return [0.0; FEATURES.len()];
    };
    let places = |kind| side.squares_of(kind).iter().map(|square| coordinates(square, side.color));
    // Files counted from the edge on the king's wing.
    let from_edge = |other: usize| if file > 5 { 10 - other } else { other };
    let in_corner = (from_edge(file), rank) == (1, 9);
    let generals = places(PieceType::GOLD).chain(places(PieceType::SILVER));
    let guards = generals.filter(|&(file, rank)| from_edge(file) <= 3 && rank >= 7).count();
    let lance_is_up =
        places(PieceType::LANCE).any(|(file, rank)| (from_edge(file), rank) == (1, 8));
    let rook_is_left = places(PieceType::ROOK).any(|(file, rank)| file >= 5 && rank >= 6);
    [
        f32::from(in_corner),
        if in_corner { guards.min(3) as f32 / 3.0 } else { 0.0 },
        f32::from(lance_is_up && !in_corner && from_edge(file) <= 3 && rank >= 8),
        f32::from(rook_is_left && file <= 5),
        f32::from((4..=5).contains(&rank)),
        f32::from(rank <= 3),
    ]
}

#[cfg(test)]
mod tests {
    use shogi::Position;

    use super::*;
    use crate::kinds::known_models;

    fn board(text: &str) -> Board {
        Board::new(&Position::parse(text).unwrap())
    }

    #[test]
    fn formations_are_the_movers_less_the_others() {
        let corner = "lns1k2nl/1r2g1gb1/pppppsppp/5p3/9/2P1P4/PPBP1PPPP/LSG4R1/KNG3SNL";
        assert_eq!(features(&board(&format!("{corner} b - 1"))), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(features(&board(&format!("{corner} w - 1"))), [-1.0, -1.0, 0.0, 0.0, 0.0, 0.0]);
        assert_eq!(
            features(&board("9/lk3r3/8K/9/9/9/9/9/9 w - 1")),
            [0.0, 0.0, 1.0, 1.0, 0.0, -1.0]
        );
        assert_eq!(features(&board("8k/9/9/9/9/9/9/9/9 b - 1")), [-1.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    }

    #[test]
    fn every_shipped_calibration_rises_with_the_value_as_its_slope_says() {
        for known in known_models() {
            let calibration = Calibration::from_json(known.calibration);
            for (position, step) in shogi::random_positions(5).step_by(7).zip(1..100) {
                let board = Board::new(&position);
                let rate = step as f32 / 100.0;
                let rise =
                    calibration.apply(&board, rate + 1e-3) - calibration.apply(&board, rate - 1e-3);
                assert!(
                    rise > 0.0
                        && (rise / 2e-3 / calibration.slope(&board, rate) - 1.0).abs() < 0.02
                );
            }
            assert!(calibration.apply(&board("startpos"), 0.0) < 1e-3);
        }
    }
}
