//! The two languages, and the names of sides, pieces and moves in each.

use shogi::notation::{Notation, kanji, square_in_kanji};
use shogi::record::Record;
use shogi::{Color, Move, PieceType, Position, Square};

/// The language of sentences and pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// English, with Western notation.
    #[serde(rename = "en")]
    English,
    /// Japanese, with moves such as ▲７六歩.
    #[serde(rename = "ja")]
    Japanese,
    /// Japanese for a handicap game, whose sides are called 下手 and 上手.
    #[serde(skip)]
    JapaneseHandicap,
}

/// Short names, for the code that words a fact in both languages.
pub(crate) const EN: Language = Language::English;
pub(crate) const JA: Language = Language::Japanese;

const HANDICAPS: [(&str, &str); 18] = [
    ("平手", "Even game"),
    ("香落ち", "Lance handicap"),
    ("右香落ち", "Right lance handicap"),
    ("両香落ち", "Two-lance handicap"),
    ("角落ち", "Bishop handicap"),
    ("飛車落ち", "Rook handicap"),
    ("飛香落ち", "Rook and lance handicap"),
    ("二枚落ち", "Two-piece handicap"),
    ("三枚落ち", "Three-piece handicap"),
    ("四枚落ち", "Four-piece handicap"),
    ("五枚落ち", "Five-piece handicap"),
    ("左五枚落ち", "Left five-piece handicap"),
    ("六枚落ち", "Six-piece handicap"),
    ("左七枚落ち", "Left seven-piece handicap"),
    ("右七枚落ち", "Right seven-piece handicap"),
    ("八枚落ち", "Eight-piece handicap"),
    ("九枚落ち", "Nine-piece handicap"),
    ("十枚落ち", "Ten-piece handicap"),
];

impl Language {
    /// The argument that is in this language.
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        if self == Self::English { english } else { japanese }
    }

    /// This language, with the sides named as in a handicap game.
    pub fn for_handicap(self) -> Self {
        self.pick(self, Self::JapaneseHandicap)
    }

    /// This language, with the sides named as `record` names them.
    pub fn for_record(self, record: &Record) -> Self {
        if record.has_handicap_sides() { self.for_handicap() } else { self }
    }

    /// This language, with a handicap game's names for the sides if pieces are missing.
    pub fn for_position(self, position: &Position) -> Self {
        if position.is_handicap() { self.for_handicap() } else { self }
    }

    /// How it writes moves.
    pub(crate) fn notation(self) -> Notation {
        self.pick(Notation::Western, Notation::Japanese)
    }

    /// A side's name, such as Black, 先手 or 下手.
    pub fn side(self, color: Color) -> &'static str {
        let (black, white) = match self {
            Self::English => ("Black", "White"),
            Self::Japanese => ("先手", "後手"),
            Self::JapaneseHandicap => ("下手", "上手"),
        };
        if color == Color::Black { black } else { white }
    }

    /// A player's name, or their side's if the record gives none.
    pub fn player(self, record: &Record, color: Color) -> String {
        record.player(color).unwrap_or_else(|| self.for_record(record).side(color)).to_owned()
    }

    /// A handicap that KIF calls `name`.
    pub fn handicap(self, name: &str) -> &str {
        let english = HANDICAPS.iter().find(|(japanese, _)| *japanese == name);
        self.pick(english.map_or(name, |(_, english)| english), name)
    }

    /// A piece's name in prose.
    pub(crate) fn piece(self, kind: PieceType) -> &'static str {
        match (self, kind) {
            (Self::English, _) => english_piece(kind),
            (_, PieceType::ROOK) => "飛車",
            (_, PieceType::PRO_PAWN) => "と金",
            _ => kanji(kind),
        }
    }

    /// A square in prose: 76, or ７六.
    pub(crate) fn square(self, square: Square) -> String {
        let (file, rank) = shogi::coordinates(square, Color::Black);
        self.pick(format!("{file}{rank}"), square_in_kanji(square))
    }

    /// A legal line as running text.
    pub(crate) fn line(self, position: &Position, moves: &[Move]) -> String {
        self.notation().of_line(position, moves).join(self.pick(" ", ""))
    }
}

fn english_piece(kind: PieceType) -> &'static str {
    match kind {
        PieceType::PAWN => "pawn",
        PieceType::LANCE => "lance",
        PieceType::KNIGHT => "knight",
        PieceType::SILVER => "silver",
        PieceType::GOLD => "gold",
        PieceType::BISHOP => "bishop",
        PieceType::ROOK => "rook",
        PieceType::PRO_PAWN => "tokin",
        PieceType::PRO_LANCE => "promoted lance",
        PieceType::PRO_KNIGHT => "promoted knight",
        PieceType::PRO_SILVER => "promoted silver",
        PieceType::HORSE => "horse",
        PieceType::DRAGON => "dragon",
        _ => "king",
    }
}

/// Our own words in both languages. The English is ASCII, and the Japanese keeps to Shift_JIS.
#[derive(Debug, Clone, PartialEq, Eq, Default)]
pub struct Text {
    pub(crate) english: String,
    /// It calls the sides 先手 and 後手.
    pub(crate) japanese: String,
}

impl Text {
    pub(crate) fn new(english: impl Into<String>, japanese: impl Into<String>) -> Self {
        Self { english: english.into(), japanese: japanese.into() }
    }

    /// Asks `words` for each language in turn.
    pub(crate) fn each<T: Into<String>>(words: impl Fn(Language) -> T) -> Self {
        Self::new(words(EN), words(JA))
    }

    /// The words in `language`, with its names for the sides.
    pub fn get(&self, language: Language) -> String {
        if language == EN {
            return self.english.clone();
        }
        Color::iter().fold(self.japanese.clone(), |text, color| {
            text.replace(JA.side(color), language.side(color))
        })
    }
}

#[test]
fn every_handicap_has_an_english_name() {
    assert!(Record::handicaps().all(|(name, _)| EN.handicap(name).is_ascii()));
}
