//! The board with its heat map, and the text beside it, as one SVG.

use std::fmt::Write;

use shogi::notation::{KANJI_DIGITS, short_kanji};
use shogi::{Color, HAND_KINDS, Move, Piece, Place, Square};

use super::{colour, legend};
use crate::Language;
use crate::explain::{Basis, Explanation};

const CELL: usize = 44;
const LEFT: usize = 20;
const TOP: usize = 84;
const TEXT_LEFT: usize = LEFT + 10 * CELL;
const TEXT_COLUMNS: usize = 76;
const LINE: usize = 22;

fn escape(text: &str) -> String {
    text.replace(char::is_control, " ")
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// Breaks after spaces, or between any two Japanese characters that are not a move or a stop.
fn wrap(text: &str) -> Vec<String> {
    let (mut lines, mut width) = (vec![String::new()], 0);
    for word in text.split_inclusive([' ', '、', 'は', 'で', 'と', 'に', 'を']) {
        let columns: usize = word.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
        if width + columns > TEXT_COLUMNS && !word.starts_with('、') {
            lines.push("    ".into());
            width = 4;
        }
        lines.last_mut().expect("a line").push_str(word);
        width += columns;
    }
    lines
}

fn label(svg: &mut String, (x, y): (usize, usize), style: &str, text: &str) {
    let _ = writeln!(svg, r#"<text x="{x}" y="{y}" {style}>{}</text>"#, escape(text));
}

fn tile(svg: &mut String, (x, y): (usize, usize), size: usize, heat: f32) {
    let [red, green, blue] = colour(heat);
    let _ = writeln!(
        svg,
        r##"<rect x="{x}" y="{y}" width="{size}" height="{size}" fill="rgb({red},{green},{blue})" stroke="#654"/>"##
    );
}

fn piece(svg: &mut String, (x, y): (usize, usize), piece: Piece) {
    let (x, y, turn) =
        (x + CELL / 2, y + CELL / 2, if piece.color() == Color::White { 180 } else { 0 });
    let ink = if piece.is_promoted() { "#a00" } else { "#000" };
    let style = format!(
        r#"transform="rotate({turn} {x} {y})" dy="10" font-size="28" text-anchor="middle" fill="{ink}""#
    );
    label(svg, (x, y), &style, &short_kanji(piece.piece_type()).to_string());
}

fn corner(square: Square) -> (usize, usize) {
    (LEFT + (8 - square.to_index() / 9) * CELL, TOP + square.to_index() % 9 * CELL)
}

fn arrow(svg: &mut String, mv: Move) {
    let centre = |square| (corner(square).0 + CELL / 2, corner(square).1 + CELL / 2);
    let ((x, y), pen) =
        (centre(mv.to_sq()), r##"stroke="#063" stroke-width="4" fill="none" opacity=".7""##);
    let _ = writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="19" {pen}/>"#);
    if !mv.is_drop() {
        let (from_x, from_y) = centre(mv.from_sq());
        let _ = writeln!(svg, r#"<path d="M{from_x} {from_y}L{x} {y}" {pen}/>"#);
    }
}

impl Explanation {
    /// A whole SVG document.
    pub fn to_svg(&self, language: Language) -> String {
        let (position, mut body) = (&self.position, String::new());
        let language = language.for_position(position);
        for square in (0..81).map(Square::from_index) {
            tile(&mut body, corner(square), CELL, self.heat(Place::Board(square)));
            position
                .piece_on(square)
                .into_iter()
                .for_each(|found| piece(&mut body, corner(square), found));
        }
        for (index, kanji) in KANJI_DIGITS.iter().enumerate() {
            label(&mut body, (LEFT + index * CELL + 18, TOP - 6), "", &(9 - index).to_string());
            label(
                &mut body,
                (LEFT + 9 * CELL + 6, TOP + index * CELL + 27),
                "",
                &language.pick((index + 1).to_string(), kanji.to_string()),
            );
        }
        for (color, y) in [(Color::White, 12), (Color::Black, TOP + 9 * CELL + 12)] {
            let weight = if color == position.turn() {
                r#"font-weight="bold" text-decoration="underline""#
            } else {
                ""
            };
            label(&mut body, (LEFT, y + 28), weight, language.side(color));
            let held =
                HAND_KINDS.into_iter().rev().filter(|&kind| position.in_hand(color, kind) > 0);
            for (x, kind) in (LEFT + 50..).step_by(CELL + 5).zip(held) {
                tile(&mut body, (x, y), CELL, self.heat(Place::Hand(color, kind)));
                piece(&mut body, (x, y), Piece::from_parts(color, kind));
                label(
                    &mut body,
                    (x + CELL - 1, y + CELL - 2),
                    r#"font-size="11" text-anchor="end""#,
                    &position.in_hand(color, kind).to_string(),
                );
            }
        }
        self.assessment.lines.iter().take(1).for_each(|best| arrow(&mut body, best.moves[0]));
        let mut bottom = TOP + 10 * CELL + 24;
        if let Some(map) = &self.saliency {
            let (warm, cool) = legend(map, position, language);
            for (heat, meaning) in [(1.0, Some(warm)), (-1.0, cool)] {
                let Some(meaning) = meaning else { continue };
                tile(&mut body, (LEFT, bottom), 16, heat);
                label(
                    &mut body,
                    (LEFT + 24, bottom + 14),
                    "",
                    &format!("[{}] {meaning}", Basis::Network.name(language)),
                );
                bottom += LINE;
            }
        }
        let lines: Vec<String> = self
            .paragraphs(language)
            .iter()
            .flat_map(|part| part.iter().flat_map(|line| wrap(line)).chain([String::new()]))
            .collect();
        for (y, line) in (32..).step_by(LINE).zip(&lines) {
            label(&mut body, (TEXT_LEFT, y), r#"xml:space="preserve""#, line);
        }
        let (width, height) =
            (TEXT_LEFT + TEXT_COLUMNS * 8 + 20, (bottom + 10).max(20 + lines.len() * LINE));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" font-family=\"sans-serif\" font-size=\"15\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }
}
