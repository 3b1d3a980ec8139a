//! Start positions: handicaps, and diagrams put together piece by piece.

use std::sync::LazyLock;

use super::japanese::{digit, number, piece, square};
use crate::position::FULL_SET;
use crate::text::{excerpt, narrow};
use crate::{Color, HAND_KINDS, Piece, PieceType, Position, Square};

struct Handicap {
    kif_name: &'static str,
    /// A handicap that has no name in JKF is unknown to many programs.
    jkf_name: Option<&'static str>,
    /// The squares from which White's pieces are taken, each as 10 × file + rank.
    emptied: &'static [usize],
}

impl Handicap {
    const fn new(
        kif_name: &'static str,
        jkf_name: Option<&'static str>,
        emptied: &'static [usize],
    ) -> Self {
        Self { kif_name, jkf_name, emptied }
    }
}

const HANDICAPS: [Handicap; 18] = [
    Handicap::new("平手", Some("HIRATE"), &[]),
    Handicap::new("香落ち", Some("KY"), &[11]),
    Handicap::new("右香落ち", Some("KY_R"), &[91]),
    Handicap::new("両香落ち", None, &[11, 91]),
    Handicap::new("角落ち", Some("KA"), &[22]),
    Handicap::new("飛車落ち", Some("HI"), &[82]),
    Handicap::new("飛香落ち", Some("HIKY"), &[82, 11]),
    Handicap::new("二枚落ち", Some("2"), &[82, 22]),
    Handicap::new("三枚落ち", Some("3"), &[82, 22, 11]),
    Handicap::new("四枚落ち", Some("4"), &[82, 22, 11, 91]),
    Handicap::new("五枚落ち", Some("5"), &[82, 22, 11, 91, 81]),
    Handicap::new("左五枚落ち", Some("5_L"), &[82, 22, 11, 91, 21]),
    Handicap::new("六枚落ち", Some("6"), &[82, 22, 11, 91, 81, 21]),
    Handicap::new("左七枚落ち", Some("7_L"), &[82, 22, 11, 91, 81, 21, 31]),
    Handicap::new("右七枚落ち", Some("7_R"), &[82, 22, 11, 91, 81, 21, 71]),
    Handicap::new("八枚落ち", Some("8"), &[82, 22, 11, 91, 81, 21, 31, 71]),
    Handicap::new("九枚落ち", None, &[82, 22, 11, 91, 81, 21, 31, 71, 41]),
    Handicap::new("十枚落ち", Some("10"), &[82, 22, 11, 91, 81, 21, 31, 71, 41, 61]),
];

/// Other names for handicaps, each followed by KIF's name.
const ALIASES: [(&str, &str); 19] = [
    ("左香落ち", "香落ち"),
    ("二香落ち", "両香落ち"),
    ("一丁半", "飛香落ち"),
    ("飛角落ち", "二枚落ち"),
    ("右五枚落ち", "五枚落ち"),
    ("左九枚落ち", "九枚落ち"),
    ("裸玉", "十枚落ち"),
    ("Even", "平手"),
    ("Lance", "香落ち"),
    ("Right Lance", "右香落ち"),
    ("Bishop", "角落ち"),
    ("Rook", "飛車落ち"),
    ("Rook and Lance", "飛香落ち"),
    ("Rook and Bishop", "二枚落ち"),
    ("Two Pieces", "二枚落ち"),
    ("Four Pieces", "四枚落ち"),
    ("Six Pieces", "六枚落ち"),
    ("Eight Pieces", "八枚落ち"),
    ("Ten Pieces", "十枚落ち"),
];

/// Whether other programs know a handicap by this name of KIF's.
pub(super) fn is_widely_known(name: &str) -> bool {
    HANDICAPS.iter().any(|handicap| handicap.kif_name == name && handicap.jkf_name.is_some())
}

/// A position being put together. Nothing is checked until [`Diagram::position`].
#[derive(Clone)]
pub(super) struct Diagram {
    pub board: [Option<Piece>; 81],
    /// By colour, then by the kind's index.
    pub hands: [[u32; 8]; 2],
    pub turn: Color,
    /// The side that holds every piece not placed.
    pub takes_the_rest: Option<Color>,
    pub move_number: u32,
}

/// KIF's name and the SFEN of each start position, the even game's first.
pub(super) fn handicaps() -> impl Iterator<Item = (&'static str, &'static str)> {
    static SFENS: LazyLock<[String; HANDICAPS.len()]> = LazyLock::new(|| {
        HANDICAPS.map(|handicap| {
            Diagram::named(handicap.kif_name)
                .and_then(|it| it.position().ok())
                .expect("a start")
                .sfen()
        })
    });
    HANDICAPS.iter().zip(&*SFENS).map(|(handicap, sfen)| (handicap.kif_name, sfen.as_str()))
}

/// KIF's name for a start position.
pub(super) fn handicap_name(sfen: &str) -> Option<&'static str> {
    handicaps().find(|(_, known)| *known == sfen).map(|(name, _)| name)
}

impl Diagram {
    pub(super) fn empty() -> Self {
        Self {
            board: [None; 81],
            hands: [[0; 8]; 2],
            turn: Color::Black,
            takes_the_rest: None,
            move_number: 1,
        }
    }

    pub(super) fn even() -> Self {
        let mut diagram = Self::empty();
        for (at, piece) in Position::start().pieces() {
            diagram.set(at, Some(piece));
        }
        diagram
    }

    /// A handicap by KIF's or JKF's name. ち and 車 may be left out, and numbers be digits.
    pub(super) fn named(name: &str) -> Option<Self> {
        let plain = |name: &str| -> String {
            let name = narrow(name).replace('十', "10").replace("両香", "香香").to_lowercase();
            let letters = name.chars().filter(|c| !matches!(c, 'ち' | '車' | ' '));
            letters.map(|c| digit(c).map_or(c, |digit| char::from(b'0' + digit as u8))).collect()
        };
        let alias = ALIASES.iter().find(|(alias, _)| plain(alias) == plain(name));
        let wanted = plain(alias.map_or(name, |(_, name)| name));
        let handicap = HANDICAPS.iter().find(|handicap| {
            plain(handicap.kif_name) == wanted || handicap.jkf_name == Some(name)
        })?;
        let mut diagram = Self::even();
        for at in handicap.emptied.iter().filter_map(|at| square(at / 10, at % 10)) {
            diagram.set(at, None);
            diagram.turn = Color::White;
        }
        Some(diagram)
    }

    pub(super) fn set(&mut self, at: Square, piece: Option<Piece>) {
        self.board[at.to_index()] = piece;
    }

    pub(super) fn add_to_hand(
        &mut self,
        color: Color,
        kind: PieceType,
        count: u32,
    ) -> Result<(), String> {
        let held = self.hands[color.to_index()].get_mut(kind.to_index());
        let held = held.ok_or("a hand holds a king or a promoted piece")?;
        *held = held.saturating_add(count).min(99);
        Ok(())
    }

    /// Reads a hand as KIF writes it: `飛　金二　歩十三`.
    pub(super) fn read_hand(&mut self, color: Color, text: &str) -> Result<(), String> {
        let text = narrow(text);
        if ["残", "全部", "全て", "すべて"].iter().any(|word| text.contains(word)) {
            self.takes_the_rest = Some(color);
            return Ok(());
        }
        let mut rest = text.trim();
        while !matches!(rest, "" | "なし" | "無し" | "ナシ" | "無" | "-") {
            let malformed = || format!("`{}` is not a hand", excerpt(&text));
            let (kind, after) = piece(rest).ok_or_else(malformed)?;
            let after = after.trim_start_matches(['x', '×', ' ']);
            rest = after.trim_start_matches(|c| matches!(c, '十' | '0') || digit(c).is_some());
            let count = &after[..after.len() - rest.len()];
            let count = if count.is_empty() { Some(1) } else { number(count) };
            self.add_to_hand(color, kind, count.ok_or_else(malformed)?.min(99) as u32)?;
            rest = rest.trim_start_matches([' ', ',', '、', '・', '枚', '。']);
        }
        Ok(())
    }

    /// Reads one row of KIF's board, after its first `|`.
    pub(super) fn read_row(&mut self, rank: usize, row: &str) -> Result<(), String> {
        let malformed = || format!("`{}` is not a row of nine squares", excerpt(row));
        let mut file = 9;
        let mut color = Color::Black;
        for c in row.chars().take_while(|&c| c != '|').filter(|c| !matches!(c, ' ' | '^')) {
            if matches!(c, 'v' | 'V') {
                color = Color::White;
                continue;
            }
            let kind = match c {
                '・' | '･' | '.' | '·' => None,
                _ => Some(piece(c.encode_utf8(&mut [0; 4])).ok_or_else(malformed)?.0),
            };
            let at = square(file, rank).ok_or_else(malformed)?;
            self.set(at, kind.map(|kind| Piece::from_parts(color, kind)));
            file -= 1;
            color = Color::Black;
        }
        if file == 0 { Ok(()) } else { Err(malformed()) }
    }

    pub(super) fn position(&self) -> Result<Position, String> {
        let row = |rank: usize| {
            let cells = (0..9).rev().map(|file| self.board[file * 9 + rank]);
            let row: String =
                cells.map(|cell| cell.map_or("1".into(), |p| p.to_string())).collect();
            (2..=9).rev().fold(row, |row, run| row.replace(&"1".repeat(run), &run.to_string()))
        };
        let mut hands = String::new();
        for color in Color::iter() {
            for (kind, full) in HAND_KINDS.into_iter().zip(FULL_SET).rev() {
                let held = |color: Color| self.hands[color.to_index()][kind.to_index()];
                let placed = self.board.iter().flatten().filter(|p| p.base_piece_type() == kind);
                let rest = full.saturating_sub(placed.count() as u32 + held(!color));
                match if self.takes_the_rest == Some(color) { rest } else { held(color) } {
                    0 => {}
                    count => hands += &format!("{count}{}", Piece::from_parts(color, kind)),
                }
            }
        }
        let sfen = format!(
            "{} {} {} {}",
            (0..9).map(row).collect::<Vec<_>>().join("/"),
            if self.turn == Color::Black { 'b' } else { 'w' },
            if hands.is_empty() { "-" } else { &hands },
            self.move_number
        );
        Position::of_diagram(&sfen).map_err(|error| error.to_string())
    }
}
