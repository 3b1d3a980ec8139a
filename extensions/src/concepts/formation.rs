//! The names of openings and castles.

use shogi::{Color, Piece, PieceType, Position, Square, coordinates};

use super::phase::Phase;
use crate::Language;

/// A name in English, with its article, and then in Japanese.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Name(&'static str, &'static str);

impl Name {
    pub(crate) fn of(self, language: Language) -> &'static str {
        language.pick(self.0, self.1)
    }

    pub(crate) fn without_article(self, language: Language) -> &'static str {
        self.of(language).trim_start_matches("an ").trim_start_matches("a ")
    }
}

/// Pieces as Black would have them. The first pattern that fits names the castle.
#[rustfmt::skip]
const CASTLES: [(Name, &[&str]); 14] = [
    (Name("an Anaguma castle", "穴熊"), &["K99 L98 S88", "K19 L18 S28"]),
    (Name("a Silver Crown", "銀冠"), &["K28 S27 G38", "K88 S87 G78"]),
    (Name("a High Mino castle", "高美濃囲い"), &["K28 S38 G49 G47"]),
    (Name("a Mino castle", "美濃囲い"), &["K28 S38 G49 G58", "K39 S38 G49 G58"]),
    (Name("a Half Mino castle", "片美濃囲い"), &["K28 S38 G49"]),
    (Name("a Left Mino castle", "左美濃"), &["K88 S78 G69", "K87 S78 G69", "K79 S78 G69 G58"]),
    (Name("a Millennium castle", "ミレニアム囲い"), &["K89 S88 N77"]),
    (Name("a Yagura castle", "矢倉囲い"), &["K88 S77 G78 G67", "K79 S77 G78 G67", "K69 S77 G78 G67", "K88 S77 G78 S67", "K78 S77 G68 G67"]),
    (Name("a Gangi castle", "雁木囲い"), &["K69 S67 G78 G58", "K79 S67 G78 G58"]),
    (Name("an Elmo castle", "エルモ囲い"), &["K78 S68 G79"]),
    (Name("a Boat castle", "舟囲い"), &["K78 G69 G58 S79", "K78 G69 G58 S68"]),
    (Name("a Twin Gold castle", "金無双"), &["K38 G48 G58"]),
    (Name("a Central House", "中住まい"), &["K58 G78 G38", "K58 G78 S38"]),
    (Name("a Right King", "右玉"), &["K48 R29 S47", "K38 R29 S47"]),
];

/// By the rook's file, from 5.
const RANGING: [Name; 4] = [
    Name("Central Rook", "中飛車"),
    Name("Fourth File Rook", "四間飛車"),
    Name("Third File Rook", "三間飛車"),
    Name("Opposing Rook", "向かい飛車"),
];
const RIGHT_FOURTH: Name = Name("Right Fourth File Rook", "右四間飛車");
const BISHOP_EXCHANGE: Name = Name("Bishop Exchange", "角換わり");
const SIDE_PAWN: Name = Name("Side Pawn Capture", "横歩取り");
const DOUBLE_WING: Name = Name("Double Wing Attack", "相掛かり");
const YAGURA: Name = Name("Yagura", "矢倉");
const GANGI: Name = Name("Gangi", "雁木");
const DOUBLE_RANGING: Name = Name("Double Ranging Rook", "相振り飛車");

/// The opening is settled by this move.
const OPENING_MOVES: u32 = 36;

/// Whether `color` has every piece of `pattern`, which is written as Black would have it.
fn has(position: &Position, color: Color, pattern: &str) -> bool {
    pattern.split(' ').all(|word| {
        let &[letter, file, rank] = word.as_bytes() else { unreachable!("a piece and a square") };
        let kind = PieceType::new(
            "PLNSBRGK".bytes().position(|known| known == letter).expect("a piece") as i8 + 1,
        );
        let square = Square::from_index(usize::from((file - b'1') * 9 + rank - b'1'));
        let square = if color == Color::Black { square } else { square.flip() };
        position.piece_on(square) == Some(Piece::from_parts(color, kind))
    })
}

pub(crate) fn castle(position: &Position, color: Color) -> Option<Name> {
    let fits = |patterns: &[&str]| patterns.iter().any(|pattern| has(position, color, pattern));
    CASTLES.iter().find(|(_, patterns)| fits(patterns)).map(|(name, _)| *name)
}

/// The strategy that the rook's place shows.
fn rook_strategy(position: &Position, color: Color) -> Option<Name> {
    let rook =
        position.pieces().find(|(_, piece)| *piece == Piece::from_parts(color, PieceType::ROOK))?;
    let king_is_right = coordinates(position.king(color)?, color).0 <= 5;
    match coordinates(rook.0, color) {
        (file @ 5..=8, 8) if king_is_right => Some(RANGING[file - 5]),
        (4, 8) if has(position, color, "P46") => Some(RIGHT_FOURTH),
        _ => None,
    }
}

/// A game of two static rooks, if this position shows which.
fn static_opening(position: &Position) -> Option<Name> {
    let either = |pattern| Color::iter().any(|color| has(position, color, pattern));
    let both = |pattern| Color::iter().all(|color| has(position, color, pattern));
    let holds = |color, kind| position.in_hand(color, kind) > 0;
    let rooks_at_home = both("R28");
    if either("R34") && Color::iter().all(|color| holds(color, PieceType::PAWN)) {
        Some(SIDE_PAWN)
    } else if rooks_at_home
        && Color::iter().all(|color| holds(color, PieceType::BISHOP))
        && either("G78 S77")
    {
        Some(BISHOP_EXCHANGE)
    } else if both("G78 B88") && !both("P76") && (both("P25") || either("R24")) {
        Some(DOUBLE_WING)
    } else if rooks_at_home && (either("S77 B88 G78") || either("S77 B79")) && !either("R24") {
        Some(YAGURA)
    } else {
        (rooks_at_home && either("S67 G78 P26")).then_some(GANGI)
    }
}

/// What the game so far is called.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Formation {
    /// A name for both sides' play.
    pub(crate) opening: Option<Name>,
    /// Black's, then White's.
    strategies: [Option<Name>; 2],
    castles: [Option<Name>; 2],
}

impl Formation {
    /// What `color` does with its rook, such as 四間飛車.
    pub(crate) fn strategy(&self, color: Color) -> Option<Name> {
        self.strategies[color.to_index()]
    }

    pub(crate) fn castle(&self, color: Color) -> Option<Name> {
        self.castles[color.to_index()]
    }

    /// The strategy and the castle of `color`, as far as it has them.
    pub(crate) fn names_of(&self, color: Color) -> impl Iterator<Item = Name> {
        self.strategy(color).into_iter().chain(self.castle(color))
    }

    /// The castle that both sides have, if there is nothing else to say of either.
    pub(crate) fn common_castle(&self) -> Option<Name> {
        let [black, white] = self.castles;
        if black == white && self.strategies == [None; 2] { black } else { None }
    }

    /// The opening comes from the game's early positions, and the castles from this one.
    pub(crate) fn of(position: &Position) -> Self {
        let sides = [Color::Black, Color::White];
        let mut found =
            Self { castles: sides.map(|color| castle(position, color)), ..Self::default() };
        // Walking backwards, the earliest sign is the last to be kept.
        let mut earlier = position.clone();
        loop {
            if earlier.move_number() <= OPENING_MOVES
                || earlier.moves().len() == 0 && Phase::of(&earlier) == Phase::Opening
            {
                let shown = static_opening(&earlier);
                if found.opening != Some(SIDE_PAWN)
                    && (found.opening != Some(BISHOP_EXCHANGE) || shown == Some(DOUBLE_WING))
                {
                    found.opening = shown.or(found.opening);
                }
                for (strategy, color) in found.strategies.iter_mut().zip(sides) {
                    *strategy = rook_strategy(&earlier, color).or(*strategy);
                }
            }
            if earlier.moves().len() == 0 {
                break;
            }
            earlier.undo();
        }
        match found.strategies.iter().flatten().filter(|name| RANGING.contains(name)).count() {
            0 => {}
            1 => found.opening = None,
            _ => found.opening = Some(DOUBLE_RANGING),
        }
        found
    }
}

#[test]
fn well_known_openings_are_named() {
    let of =
        |moves: &str| Formation::of(&Position::parse(&format!("startpos moves {moves}")).unwrap());
    for (moves, name) in [
        (
            "7g7f 3c3d 2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 2e2d 2c2d 2h2d 8e8f 8g8f 8b8f 2d3d 2b3c",
            SIDE_PAWN,
        ),
        ("2g2f 8c8d 2f2e 8d8e 6i7h 4a3b 3i3h 7a7b", DOUBLE_WING),
        ("7g7f 8c8d 2g2f 4a3b 6i7h 8d8e 8h7g 3c3d 7i8h 2b7g+ 8h7g 3a2b", BISHOP_EXCHANGE),
        ("7g7f 8c8d 7i6h 3c3d 6h7g 7a6b 6i7h 4a3b", YAGURA),
        ("7g7f 3c3d 6g6f 8b3b 8h7g 5a6b 2h8h", DOUBLE_RANGING),
    ] {
        assert_eq!(of(moves).opening, Some(name), "{moves}");
    }
    let game =
        of("7g7f 3c3d 2g2f 4c4d 3i4h 8b4b 5i6h 5a6b 6h7h 6b7b 4i5h 7b8b 5g5f 7a7b 9g9f 4a5b");
    assert_eq!((game.opening, game.strategies), (None, [None, Some(RANGING[1])]));
    assert_eq!(game.castles.map(|name| name.unwrap().1), ["舟囲い", "美濃囲い"]);
}
