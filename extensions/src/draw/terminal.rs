//! The board with its heat map, in ANSI colours.

use std::fmt::Write;

use shogi::notation::{KANJI_DIGITS, short_kanji};
use shogi::{Color, HAND_KINDS, Piece, Place, Square};

use super::{colour, legend};
use crate::Language;
use crate::explain::{Basis, Explanation};

/// Black text on the nearest of the 256 colours, which more terminals have than have all.
fn painted(text: &str, heat: f32) -> String {
    let [red, green, blue] = colour(heat).map(|level| (u16::from(level).max(55) - 35) / 40);
    format!("\x1b[38;5;16;48;5;{}m{text}\x1b[0m", 16 + 36 * red + 6 * green + blue)
}

/// Three columns wide. White's pieces have a `v`, or are in lower case.
fn cell(piece: Option<Piece>, language: Language) -> String {
    match (piece, language) {
        (None, _) => language.pick("  .", " ・").into(),
        (Some(piece), Language::English) => format!("{:>3}", piece.to_string()),
        (Some(piece), _) => format!(
            "{}{}",
            if piece.color() == Color::White { 'v' } else { ' ' },
            short_kanji(piece.piece_type())
        ),
    }
}

impl Explanation {
    /// The board, the sentences and the tree. The caller strips the colours if they are not wanted.
    pub fn to_terminal(&self, language: Language) -> String {
        let (position, language) = (&self.position, language.for_position(&self.position));
        let hand = |color: Color| {
            let held =
                HAND_KINDS.into_iter().rev().filter(|&kind| position.in_hand(color, kind) > 0);
            let cells = held.map(|kind| {
                let count = Some(position.in_hand(color, kind)).filter(|&count| count > 1);
                let name = cell(Some(Piece::from_parts(Color::Black, kind)), language);
                let text = format!(
                    " {}{} ",
                    name.trim(),
                    count.map_or(String::new(), |count| count.to_string())
                );
                painted(&text, self.heat(Place::Hand(color, kind)))
            });
            let to_move = if color == position.turn() {
                language.pick(" (to move)", "（手番）")
            } else {
                ""
            };
            format!("{}{to_move} {}\n", language.side(color), cells.collect::<String>())
        };
        let mut text = hand(Color::White) + "  9  8  7  6  5  4  3  2  1\n";
        for (rank, kanji) in KANJI_DIGITS.iter().enumerate() {
            for square in (0..9).rev().map(|file| Square::from_index(file * 9 + rank)) {
                text += &painted(
                    &cell(position.piece_on(square), language),
                    self.heat(Place::Board(square)),
                );
            }
            let _ = writeln!(
                text,
                "{} {}",
                painted(" ", 0.0),
                language.pick((rank + 1).to_string(), kanji.to_string())
            );
        }
        text += &hand(Color::Black);
        if let Some(map) = &self.saliency {
            let (warm, cool) = legend(map, position, language);
            let cool =
                cool.map_or(String::new(), |cool| format!("  {} {cool}", painted("  ", -1.0)));
            let _ = writeln!(
                text,
                "[{}] {} {warm}{cool}",
                Basis::Network.name(language),
                painted("  ", 1.0)
            );
        }
        self.paragraphs(language)
            .iter()
            .filter(|lines| !lines.is_empty())
            .fold(text, |text, lines| format!("{text}\n{}\n", lines.join("\n")))
    }
}
