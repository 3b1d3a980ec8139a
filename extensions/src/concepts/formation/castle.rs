//! 囲い: the castles, each named only while the king is in it and all its pieces stand.

use shogi::{Color, PieceType, Position, Square};

use super::name::Name;
use super::pattern;
use crate::concepts::board::{file_for, squares_of};

const ANAGUMA: Name = Name("an Anaguma castle", "穴熊");

/// The first pattern that fits names the castle, so a castle comes before those that it contains.
#[rustfmt::skip]
const CASTLES: &[(Name, &[&str])] = &[
    (Name("a Silver Crown Anaguma", "銀冠穴熊"), &["K99 L98 N89 S87 G78", "K99 L98 N89 S87 G88", "K19 L18 N29 S27 G38", "K19 L18 N29 S27 G28"]),
    (Name("a Matsuo Anaguma", "松尾流穴熊"), &["K99 L98 N89 S88 S79 G78"]),
    (ANAGUMA, &[
        "K99 L98 N89 S88", "K99 L98 N89 G88", "K99 N89 S88 G78", "K99 N89 S88 G79", "K99 L98 S88 G78", "K99 L98 S88 G79", "K99 L98 S88 G89",
        "K19 L18 N29 S28", "K19 L18 N29 G28", "K19 N29 S28 G38", "K19 N29 S28 G39", "K19 L18 S28 G38", "K19 L18 S28 G39", "K19 L18 S28 G29",
    ]),
    (Name("a Right King", "右玉"), &["K48 S47 N37 R*9", "K38 S47 N37 R*9", "K38 G48 N37 R29"]),
    (Name("a Silver Crown", "銀冠"), &["K28 S27 G38", "K88 S87 G78"]),
    (Name("a Diamond Mino castle", "ダイヤモンド美濃"), &["K28 S38 G49 G58 S47"]),
    (Name("a High Mino castle", "高美濃囲い"), &["K28 S38 G49 G47", "K39 S38 G49 G47"]),
    (Name("a Mino castle", "美濃囲い"), &["K28 S38 G49 G58", "K39 S38 G49 G58"]),
    (Name("a Silver Mino castle", "銀美濃"), &["K28 S38 G49 S47", "K28 S38 G49 S58"]),
    (Name("a Half Mino castle", "片美濃囲い"), &["K28 S38 G49"]),
    (Name("a Kimura Mino castle", "木村美濃"), &["K28 G38 S47"]),
    (Name("a Gold Mino castle", "金美濃"), &["K28 G38 S48"]),
    (Name("a Tower Mino castle", "天守閣美濃"), &["K87 S78 G69"]),
    (Name("a Left Mino castle", "左美濃"), &["K88 S78 G69", "K79 S78 G69 G58"]),
    (Name("a Millennium castle", "ミレニアム囲い"), &["K89 S88 N77 G79", "K29 S28 N37 G39"]),
    (Name("a Yagura castle", "矢倉囲い"), &["K88 S77 G78 G67"]),
    (Name("a Silver Yagura castle", "銀矢倉"), &["K88 S77 G78 S67"]),
    (Name("a Half Yagura castle", "片矢倉"), &["K78 S77 G68 G67"]),
    (Name("a Doi Yagura castle", "土居矢倉"), &["K78 S77 G58 G67"]),
    (Name("a Bonanza castle", "ボナンザ囲い"), &["K78 S77 G68 G58"]),
    (Name("a Gangi castle", "雁木囲い"), &["K69 S67 G78 G58 !S77", "K79 S67 G78 G58 !S77"]),
    (Name("a Crab castle", "カニ囲い"), &["K69 S68 G78 G58"]),
    (Name("an Elmo castle", "エルモ囲い"), &["K78 S68 G79"]),
    (Name("a Boat castle", "舟囲い"), &["K78 G69 G58 S79", "K78 G69 G58 S68"]),
    (Name("a Twin Gold castle", "金無双"), &["K38 G48 G58 N29 S28", "K38 G48 G58 N29 S39"]),
    (Name("a Nakahara castle", "中原囲い"), &["K69 G78 S88 G59 S48"]),
    (Name("a Central House", "中住まい"), &["K58 G78 G38", "K58 G78 S38"]),
];

/// A castle that stands on the board.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Castle {
    pub(crate) name: Name,
    /// The king's square, then those of the other pieces that make it.
    pub(crate) squares: Vec<Square>,
}

impl Castle {
    pub(crate) fn of(position: &Position, color: Color) -> Option<Self> {
        CASTLES.iter().find_map(|&(name, patterns)| {
            let squares = patterns.iter().find_map(|it| pattern::squares(position, color, it))?;
            Some(Self { name, squares })
        })
    }

    /// Whether it is the plain 穴熊, on either side.
    pub(crate) fn is_anaguma(&self) -> bool {
        self.name == ANAGUMA
    }

    /// Its name; but an 穴熊 on the other wing from its rook is named after that rook.
    pub(super) fn name_with_rook(&self, position: &Position, color: Color) -> Name {
        let mut rooks = squares_of(position, color, PieceType::ROOK);
        let rook_file = rooks.next().map(|rook| file_for(color, rook));
        if !self.is_anaguma() || rooks.next().is_some() {
            return self.name;
        }
        match (file_for(color, self.squares[0]), rook_file) {
            (9, Some(1..=4)) => Name("a Static Rook Anaguma", "居飛車穴熊"),
            (1, Some(5..=9)) => Name("a Ranging Rook Anaguma", "振り飛車穴熊"),
            _ => self.name,
        }
    }
}

#[test]
fn castles_are_named_only_while_they_stand_with_the_king_inside() {
    for (camp, name) in [
        ("9/4G1SK1/5G1NL", Some("美濃囲い")),
        ("5S3/4G1SK1/5G1NL", Some("ダイヤモンド美濃")),
        ("5S3/6GK1/7NL", Some("木村美濃")),
        ("2SG5/1KG6/LN7", Some("矢倉囲い")),
        ("2SG5/2KG5/LN7", Some("片矢倉")),
        ("9/2GSG4/LN1K5", Some("カニ囲い")),
        ("1S7/L1G6/KN7", Some("銀冠穴熊")),
        ("9/LS7/KNG4R1", Some("居飛車穴熊")),
        ("9/3R3SL/6GNK", Some("振り飛車穴熊")),
        ("9/4GGKS1/7NL", Some("金無双")),
        ("5SN2/4GGK2/7RL", Some("右玉")),
        // The king has not gone in, the gold is gone, and the silver has not closed the hole.
        ("2SG5/2G6/LN1K5", None),
        ("9/4G1SK1/7NL", None),
        ("9/L8/KNS6", None),
        // With a silver on 77 it is on its way to a Silver Yagura, and no Gangi.
        ("2SS5/2G1G4/LNK6", None),
        ("3S5/2G1G4/LNK6", Some("雁木囲い")),
    ] {
        let position = Position::parse(&format!("4k4/9/9/9/9/9/{camp} b - 1")).unwrap();
        let found = Castle::of(&position, Color::Black);
        assert_eq!(found.map(|it| it.name_with_rook(&position, Color::Black).1), name, "{camp}");
    }
}
