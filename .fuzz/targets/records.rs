//! Every record format. What is read must be legal, and must survive being written as KIF.
#![no_main]

use shogi::notation::Notation;
use shogi::{Color, record};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for game in record::read(bytes).into_iter().flatten().take(3) {
        let (start, moves) = (game.start(), game.moves());
        for color in Color::iter() {
            _ = (game.player_identity(color), game.rank(color), game.rating(color));
        }
        _ = (game.winner(), Notation::Japanese.of_line(&start, &moves));
        let again = record::read(&game.to_kif()).remove(0).expect("our own KIF reads");
        assert_eq!((again.start().key(), again.moves()), (start.key(), moves));
    }
});
