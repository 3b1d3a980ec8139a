//! Whole games and single moves at a level.

use kansosen_engine::{Control, Decision, Level, LevelPlayer, Limits, Opening, Player};
use shogi::{Color, PieceType, Position, coordinates};

fn player(level: u32, opening: Opening, seed: u64) -> LevelPlayer {
    LevelPlayer::with_seed(Level::new(level).unwrap(), opening, seed).unwrap()
}

fn decide(player: &mut LevelPlayer, position: &Position) -> Decision {
    player.think(position, &Limits::default(), &Control::new(), &mut |_| {}).unwrap().decision()
}

/// Plays up to `plies` moves. `players` are Black's and White's.
fn play(start: &str, mut players: [LevelPlayer; 2], plies: usize) -> Position {
    let mut position = Position::parse(start).unwrap();
    for _ in 0..plies {
        let Decision::Play(mv) = decide(&mut players[position.turn().to_index()], &position) else {
            break;
        };
        assert!(position.is_legal(mv), "{mv} in {position:?}");
        position.play(mv);
    }
    position
}

#[test]
fn the_rook_goes_where_it_was_asked_to_and_the_king_leaves_the_centre() {
    let (mut misplaced, mut castled) = (0, 0);
    for seed in 0..10 {
        let players = [player(5, Opening::Static, seed), player(5, Opening::Ranging, seed)];
        let position = play("startpos", players, 26);
        for (square, piece) in position.pieces() {
            let file = coordinates(square, piece.color()).0;
            match piece.piece_type() {
                PieceType::ROOK => {
                    misplaced += u32::from((file >= 5) != (piece.color() == Color::White))
                }
                PieceType::KING => castled += u32::from(file != 5),
                _ => {}
            }
        }
    }
    assert!(misplaced <= 1 && castled >= 18, "{misplaced} and {castled} of 20");
}

#[test]
fn even_the_lowest_level_takes_back() {
    let position = Position::parse("startpos moves 7g7f 3c3d 8h2b+").unwrap();
    for seed in 0..30 {
        let decision = decide(&mut player(1, Opening::Any, seed), &position);
        assert!(matches!(decision, Decision::Play(mv) if mv.to_usi().ends_with("2b")));
    }
}

#[test]
fn a_high_level_beats_a_low_one_even_at_two_pieces() {
    let start = "lnsgkgsnl/9/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1";
    for seed in 0..3 {
        let end = play(start, [player(1, Opening::Any, seed), player(9, Opening::Any, seed)], 400);
        assert!(end.turn() == Color::Black && end.legal_moves().is_empty(), "{end:?}");
    }
}

#[test]
fn a_beginner_plays_to_the_mate_where_a_club_player_resigns() {
    let lost = Position::parse("4k4/4G4/4P4/9/9/9/9/9/4K4 w G 1").unwrap();
    let nearly_lost = Position::parse("9/4k4/4G4/4P4/9/9/9/9/4K4 w G2r2b2g4s4n4l17p 1").unwrap();
    assert_eq!(decide(&mut player(1, Opening::Any, 1), &lost), Decision::Resign);
    assert_ne!(decide(&mut player(1, Opening::Any, 1), &nearly_lost), Decision::Resign);
    assert_eq!(decide(&mut player(6, Opening::Any, 1), &nearly_lost), Decision::Resign);
}
