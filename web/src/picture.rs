//! The board with its heat map and the squares that the text speaks of, and the text beside it, as one SVG.

use std::fmt::Write;

use extensions::commentary::Explanation;
use extensions::saliency::heat_colour;
use extensions::{Basis, Language};
use shogi::notation::{KANJI_DIGITS, short_kanji};
use shogi::{Color, HAND_KINDS, Move, Piece, Place, Square};

// In pixels, except for the columns of text.
const CELL: usize = 44;
const LEFT: usize = 20;
const TOP: usize = 84;
const TEXT_LEFT: usize = LEFT + 10 * CELL;
const TEXT_COLUMNS: usize = 76;
const LINE_HEIGHT: usize = 22;

/// Breaks after a space, a comma or a particle, so never inside a move.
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
    let text = text.replace(char::is_control, " ");
    let text = html_escape::encode_text(&text);
    let _ = writeln!(svg, r#"<text x="{x}" y="{y}" {style}>{text}</text>"#);
}

fn tile(svg: &mut String, (x, y): (usize, usize), size: usize, heat: f32) {
    let [red, green, blue] = heat_colour(heat);
    let _ = writeln!(
        svg,
        r##"<rect x="{x}" y="{y}" width="{size}" height="{size}" fill="rgb({red},{green},{blue})" stroke="#654"/>"##
    );
}

fn piece(svg: &mut String, (x, y): (usize, usize), piece: Piece) {
    let (x, y) = (x + CELL / 2, y + CELL / 2);
    let turn = if piece.color() == Color::White { 180 } else { 0 };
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
    let (x, y) = centre(mv.to_sq());
    let pen = r##"stroke="#063" stroke-width="4" fill="none" opacity=".7""##;
    let _ = writeln!(svg, r#"<circle cx="{x}" cy="{y}" r="19" {pen}/>"#);
    if !mv.is_drop() {
        let (from_x, from_y) = centre(mv.from_sq());
        let _ = writeln!(svg, r#"<path d="M{from_x} {from_y}L{x} {y}" {pen}/>"#);
    }
}

/// Frames the squares that the sentences speak of.
fn marks(svg: &mut String, explanation: &Explanation) {
    let is_spoken_of = |square: &Square| {
        explanation.sentences.iter().any(|sentence| sentence.squares.contains(square))
    };
    for square in (0..81).map(Square::from_index).filter(is_spoken_of) {
        let (x, y) = corner(square);
        let _ = writeln!(
            svg,
            r##"<rect class="mark" x="{}" y="{}" width="{size}" height="{size}" rx="5" fill="none" stroke="#7a1fc0" stroke-width="3"/>"##,
            x + 2,
            y + 2,
            size = CELL - 4
        );
    }
}

fn board(svg: &mut String, explanation: &Explanation, language: Language) {
    for square in (0..81).map(Square::from_index) {
        tile(svg, corner(square), CELL, explanation.heat_at(Place::Board(square)));
        if let Some(found) = explanation.position.piece_on(square) {
            piece(svg, corner(square), found);
        }
    }
    for (index, kanji) in KANJI_DIGITS.iter().enumerate() {
        label(svg, (LEFT + index * CELL + 18, TOP - 6), "", &(9 - index).to_string());
        let rank = language.pick((index + 1).to_string(), kanji.to_string());
        label(svg, (LEFT + 9 * CELL + 6, TOP + index * CELL + 27), "", &rank);
    }
}

fn hand(svg: &mut String, explanation: &Explanation, color: Color, y: usize, language: Language) {
    let position = &explanation.position;
    let style = if color == position.turn() {
        r#"font-weight="bold" text-decoration="underline""#
    } else {
        ""
    };
    label(svg, (LEFT, y + 28), style, language.side(color));
    let held = HAND_KINDS.into_iter().rev().filter(|&kind| position.in_hand(color, kind) > 0);
    for (x, kind) in (LEFT + 50..).step_by(CELL + 5).zip(held) {
        tile(svg, (x, y), CELL, explanation.heat_at(Place::Hand(color, kind)));
        piece(svg, (x, y), Piece::from_parts(color, kind));
        let count = position.in_hand(color, kind).to_string();
        label(svg, (x + CELL - 1, y + CELL - 2), r#"font-size="11" text-anchor="end""#, &count);
    }
}

/// Returns how far down it reaches.
fn legend(svg: &mut String, explanation: &Explanation, language: Language) -> usize {
    let mut y = TOP + 10 * CELL + 24;
    let Some(map) = &explanation.saliency else { return y };
    let legend = map.legend(&explanation.position, language);
    for (heat, meaning) in [(1.0, Some(legend.warm)), (-1.0, legend.cool)] {
        let Some(meaning) = meaning else { continue };
        tile(svg, (LEFT, y), 16, heat);
        label(
            svg,
            (LEFT + 24, y + 14),
            "",
            &format!("[{}] {meaning}", Basis::Network.name(language)),
        );
        y += LINE_HEIGHT;
    }
    y
}

/// Returns how far down it reaches.
fn text(svg: &mut String, explanation: &Explanation, language: Language) -> usize {
    let mut lines = Vec::new();
    for paragraph in explanation.paragraphs(language) {
        lines.extend(paragraph.iter().flat_map(|line| wrap(line)));
        lines.push(String::new());
    }
    for (y, line) in (32..).step_by(LINE_HEIGHT).zip(&lines) {
        label(svg, (TEXT_LEFT, y), r#"xml:space="preserve""#, line);
    }
    20 + lines.len() * LINE_HEIGHT
}

/// A whole SVG document.
pub fn picture(explanation: &Explanation, language: Language) -> String {
    let language = language.for_position(&explanation.position);
    let mut body = String::new();
    board(&mut body, explanation, language);
    marks(&mut body, explanation);
    hand(&mut body, explanation, Color::White, 12, language);
    hand(&mut body, explanation, Color::Black, TOP + 9 * CELL + 12, language);
    if let Some(&best) = explanation.assessment.best_moves().first() {
        arrow(&mut body, best);
    }
    let legend_bottom = legend(&mut body, explanation, language);
    let height = text(&mut body, explanation, language).max(legend_bottom + 10);
    let width = TEXT_LEFT + TEXT_COLUMNS * 8 + 20;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" font-family=\"sans-serif\" font-size=\"15\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
    )
}
