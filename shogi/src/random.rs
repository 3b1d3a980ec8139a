//! Seeded random positions, for property tests and benchmarks.

use crate::Position;
use crate::parse::Placement;

/// The positions of endless random games, each with a legal move. A seed always gives the same
/// ones.
pub fn random_positions(seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut position = Position::start();
    std::iter::repeat_with(move || {
        let moves = position.legal_moves();
        let captures: Vec<_> =
            moves.iter().filter(|mv| position.piece_on(mv.to_sq()).is_some()).collect();
        // Extra captures fill the hands, as real endgames do.
        let capture = rng.choice(captures);
        let prefers_capture = capture.is_some() && rng.u8(..3) == 0;
        let any_move = moves[rng.usize(..moves.len())];
        position.play(match capture {
            Some(&capture) if prefers_capture => capture,
            _ => any_move,
        });
        if position.move_number() > 200 || position.legal_moves().is_empty() {
            position = Position::start();
        }
        Position::validated(
            position.inner.clone_for_search(),
            position.move_number(),
            Placement::Strict,
        )
        .expect("legal moves keep a position valid")
    })
}
