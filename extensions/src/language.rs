//! The two languages, and the words that every part shares.

use shogi::notation::{Notation, kanji};
use shogi::record::Record;
use shogi::{Color, Move, PieceType, Position};

/// The language of sentences and pages.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Deserialize)]
#[non_exhaustive]
pub enum Language {
    /// With Western notation.
    #[serde(rename = "en")]
    English,
    /// With ▲７六歩.
    #[serde(rename = "ja")]
    Japanese,
    /// The same, with 下手 and 上手 for the sides. See [`Language::for_record`].
    #[serde(skip)]
    JapaneseHandicap,
}

impl Language {
    /// One of two.
    pub fn pick<T>(self, english: T, japanese: T) -> T {
        if self == Self::English { english } else { japanese }
    }

    /// The language as it is spoken of this game: with 下手 and 上手 if those are its sides.
    pub fn for_record(self, record: &Record) -> Self {
        if record.has_handicap_sides() { self.pick(self, Self::JapaneseHandicap) } else { self }
    }

    /// The same for a position, which shows a handicap by its missing pieces.
    pub(crate) fn for_position(self, position: &Position) -> Self {
        if position.is_handicap() { self.pick(self, Self::JapaneseHandicap) } else { self }
    }

    /// Its notation.
    pub(crate) fn notation(self) -> Notation {
        self.pick(Notation::Western, Notation::Japanese)
    }

    /// Black, 先手 or 下手.
    pub(crate) fn side(self, color: Color) -> &'static str {
        let sides = match self {
            Self::English => ["Black", "White"],
            Self::Japanese => ["先手", "後手"],
            Self::JapaneseHandicap => ["下手", "上手"],
        };
        sides[color.to_index()]
    }

    /// Our own Japanese text, with 先手 and 後手 as [`Language::side`] has them.
    pub(crate) fn with_sides(self, text: &str) -> String {
        Color::iter().fold(text.to_owned(), |text, color| {
            text.replace(Self::Japanese.side(color), self.side(color))
        })
    }

    /// A piece's name in prose.
    pub(crate) fn piece(self, kind: PieceType) -> &'static str {
        #[rustfmt::skip]
        const ENGLISH: [&str; 14] = [
            "pawn", "lance", "knight", "silver", "bishop", "rook", "gold", "king", "tokin",
            "promoted lance", "promoted knight", "promoted silver", "horse", "dragon",
        ];
        match (self, kind) {
            (Self::English, _) => ENGLISH[kind.to_index() - 1],
            (_, PieceType::ROOK) => "飛車",
            (_, PieceType::PRO_PAWN) => "と金",
            _ => kanji(kind),
        }
    }

    /// A legal line as running text.
    pub(crate) fn line(self, position: &Position, moves: &[Move]) -> String {
        self.notation().of_line(position, moves).join(self.pick(" ", ""))
    }
}

/// A chance as a whole percentage. Only a certainty is 0 or 100.
pub(crate) fn percent(chance: f32) -> u32 {
    let rounded = (chance * 100.0).round() as u32;
    if chance > 0.0 && chance < 1.0 { rounded.clamp(1, 99) } else { rounded }
}

/// A player's name, or their side's if the record gives none.
pub(crate) fn player_name(record: &Record, color: Color, language: Language) -> String {
    record.player(color).unwrap_or_else(|| language.for_record(record).side(color)).to_owned()
}
