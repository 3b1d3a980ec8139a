//! The board with its heat map, in ANSI colours.

use shogi::notation::{KANJI_DIGITS, short_kanji};
use shogi::{Color, HAND_KINDS, Piece, Place, Square};

use super::explanation::Explanation;
use crate::saliency::heat_colour;
use crate::{Basis, Language};

/// Black text on the nearest of the 256 colours, since not every terminal has more.
fn painted(text: &str, heat: f32) -> String {
    let [red, green, blue] = heat_colour(heat).map(|level| (u16::from(level).max(55) - 35) / 40);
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
    /// The heat map's value at `place`; 0 without a map.
    pub fn heat_at(&self, place: Place) -> f32 {
        self.saliency.as_ref().map_or(0.0, |map| map.heat_at(place))
    }

    fn hand_line(&self, color: Color, language: Language) -> String {
        let mut text = language.side(color).to_owned();
        if color == self.position.turn() {
            text += language.pick(" (to move)", "（手番）");
        }
        text += " ";
        for kind in HAND_KINDS.into_iter().rev() {
            let name = cell(Some(Piece::from_parts(Color::Black, kind)), language);
            let held = match self.position.in_hand(color, kind) {
                0 => continue,
                1 => format!(" {} ", name.trim()),
                count => format!(" {}{count} ", name.trim()),
            };
            text += &painted(&held, self.heat_at(Place::Hand(color, kind)));
        }
        text
    }

    /// `rank` counts from 0.
    fn rank_line(&self, rank: usize, language: Language) -> String {
        let squares = (0..9).rev().map(|file| Square::from_index(file * 9 + rank));
        let cells = squares.map(|square| {
            painted(
                &cell(self.position.piece_on(square), language),
                self.heat_at(Place::Board(square)),
            )
        });
        let name = language.pick((rank + 1).to_string(), KANJI_DIGITS[rank].to_string());
        format!("{}{} {name}", cells.collect::<String>(), painted(" ", 0.0))
    }

    fn legend_line(&self, language: Language) -> Option<String> {
        let legend = self.saliency.as_ref()?.legend(&self.position, language);
        let mut text =
            format!("[{}] {} {}", Basis::Network.name(language), painted("  ", 1.0), legend.warm);
        if let Some(cool) = legend.cool {
            text += &format!("  {} {cool}", painted("  ", -1.0));
        }
        Some(text)
    }

    /// The board, the sentences and the tree. The caller strips the colours if they are not wanted.
    pub fn to_terminal(&self, language: Language) -> String {
        let language = language.for_position(&self.position);
        let mut lines =
            vec![self.hand_line(Color::White, language), "  9  8  7  6  5  4  3  2  1".into()];
        lines.extend((0..9).map(|rank| self.rank_line(rank, language)));
        lines.push(self.hand_line(Color::Black, language));
        lines.extend(self.legend_line(language));
        for paragraph in self.paragraphs(language) {
            if !paragraph.is_empty() {
                lines.push(String::new());
                lines.extend(paragraph);
            }
        }
        lines.join("\n")
    }
}
