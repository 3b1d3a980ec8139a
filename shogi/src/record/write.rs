//! Writing KIF.

use std::fmt::Write;

use encoding_rs::SHIFT_JIS;

use super::reason::Reason;
use super::sides::SideNames;
use super::time::Time;
use super::tree::{Action, Node, ROOT, Record};
use super::{diagram, japanese, kif};
use crate::notation::{KANJI_DIGITS, hand_in_kanji, kif_move, short_kanji};
use crate::{Color, Position, Square};

fn board(position: &Position, sides: SideNames, move_before: Option<&str>) -> String {
    let hand =
        |color: Color| format!("{}の持駒：{}\n", sides.of(color), hand_in_kanji(position, color));
    let rule = "+---------------------------+\n";
    let mut text = hand(Color::White) + "  ９ ８ ７ ６ ５ ４ ３ ２ １\n" + rule;
    for (rank, name) in KANJI_DIGITS.iter().enumerate() {
        text.push('|');
        for file in (0..9).rev() {
            let piece = position.piece_on(Square::from_index(file * 9 + rank));
            text.push(if piece.is_some_and(|p| p.color() == Color::White) { 'v' } else { ' ' });
            text.push(piece.map_or('・', |piece| short_kanji(piece.piece_type())));
        }
        let _ = writeln!(text, "|{name}");
    }
    text += &(rule.to_owned() + &hand(Color::Black));
    if position.move_number() > 1 {
        let words = move_before.map_or(String::new(), |words| format!("  {}", one_line(words)));
        let _ = writeln!(text, "手数＝{}{words}", position.move_number() - 1);
    }
    text + sides.of(position.turn()) + "番\n"
}

/// `text` with `sides` for 先手 and 後手.
fn with_sides(text: &str, sides: SideNames) -> String {
    text.replace(SideNames::EVEN.black, sides.black).replace(SideNames::EVEN.white, sides.white)
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn write_notes(node: &Node, text: &mut String) {
    for note in &node.notes {
        let _ = writeln!(text, "{note}");
    }
}

/// Writes `( 0:16/00:01:20)`, padded so that it stands in one column whatever the move's `words`.
fn write_time(words: &str, spent: u32, total: u32, text: &mut String) {
    const MOVE_COLUMNS: usize = 13;
    let width: usize = words.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
    let padding = " ".repeat(MOVE_COLUMNS.saturating_sub(width).max(1));
    let total = format!("{:02}:{:02}:{:02}", total / 3600, total / 60 % 60, total % 60);
    let _ = write!(text, "{padding}({:>2}:{:02}/{total})", spent / 60, spent % 60);
}

/// Where a line of the tree starts.
#[derive(Clone, Copy)]
struct Branch {
    parent: usize,
    /// Which of the parent's children is its first move.
    choice: usize,
    moves_before: usize,
}

/// Writes a record's moves in KIF's order: the main line, then the latest fork first.
struct MoveWriter<'a> {
    record: &'a Record,
    /// The position after the last move written.
    position: Position,
    /// The number of the game's first move.
    first_number: usize,
    /// The variations that have been passed and are still to be written.
    pending: Vec<Branch>,
}

impl MoveWriter<'_> {
    /// Plays `action`, and returns what KIF writes for it.
    fn play(&mut self, action: &Action) -> String {
        match action {
            Action::Move(mv) => {
                let words = kif_move(&self.position, *mv, None);
                self.position.play(*mv);
                words
            }
            Action::Pass => {
                self.position.pass();
                "パス".into()
            }
            Action::Foul(foul) => foul.written.clone(),
            Action::Word(word) => one_line(word),
            Action::Start => unreachable!("the root is no node's child"),
        }
    }

    /// Writes one line to its end, and notes the variations along it.
    fn write_line(&mut self, mut branch: Branch, text: &mut String) {
        let nodes = &self.record.nodes;
        // The seconds that each player has spent.
        let mut totals = [0_u32; 2];
        while let Some(&index) = nodes[branch.parent].children.get(branch.choice) {
            let node = &nodes[index as usize];
            let has_alternative = branch.choice + 1 < nodes[branch.parent].children.len();
            if has_alternative {
                self.pending.push(Branch { choice: branch.choice + 1, ..branch });
            }
            let words = self.play(&node.action);
            // A move after a foul may be in a notation that KIF's readers do not know.
            if words.starts_with(|c: char| c.is_ascii())
                && japanese::parse(&words).is_none()
                && Reason::in_text(&words).is_none()
            {
                *text += "# ";
            }
            let _ = write!(text, "{:>4} {words}", self.first_number + branch.moves_before);
            if let Some(Time { spent, total: stated_total }) = node.time {
                let total = &mut totals[branch.moves_before % 2];
                *total = stated_total.unwrap_or(total.saturating_add(spent));
                write_time(&words, spent, *total, text);
            }
            *text += if has_alternative { "+\n" } else { "\n" };
            write_notes(node, text);
            branch =
                Branch { parent: index as usize, choice: 0, moves_before: branch.moves_before + 1 };
        }
    }

    fn write_variations(&mut self, text: &mut String) {
        while let Some(branch) = self.pending.pop() {
            while self.position.moves().len() > branch.moves_before {
                self.position.undo();
            }
            let _ = writeln!(text, "\n変化：{}手", self.first_number + branch.moves_before);
            self.write_line(branch, text);
        }
    }
}

impl Record {
    fn write_headers(&self, sides: SideNames, text: &mut String) {
        for (key, value) in &self.headers {
            let (key, value) = (with_sides(&one_line(key), sides), one_line(value));
            let comment = if kif::is_plain_header(&key, &value) { "" } else { "# " };
            let _ = writeln!(text, "{comment}{key}：{value}");
        }
        *text += &match self.handicap().filter(|name| diagram::is_widely_known(name)) {
            Some(name) => format!("手合割：{name}\n"),
            None => board(&self.start(), sides, self.move_before.as_deref()),
        };
        *text += "手数----指手---------消費時間--\n";
    }

    /// The record as KIF, without the line that names an encoding.
    pub fn to_kif_text(&self) -> String {
        let sides = if self.has_handicap_sides() { SideNames::HANDICAP } else { SideNames::EVEN };
        let mut text = String::new();
        self.write_headers(sides, &mut text);
        write_notes(&self.nodes[ROOT], &mut text);
        let position = self.start();
        let first_number = if self.continues_count { position.move_number() as usize } else { 1 };
        let mut writer = MoveWriter { record: self, position, first_number, pending: Vec::new() };
        writer.write_line(Branch { parent: ROOT, choice: 0, moves_before: 0 }, &mut text);
        if let Some(summary) = &self.summary {
            let _ = writeln!(text, "{}", with_sides(summary, sides));
        }
        writer.write_variations(&mut text);
        text
    }

    /// The record as KIF: in Shift_JIS, with ▲△ for ☗☖, or in UTF-8 if Shift_JIS lacks another of
    /// its characters. The first line says which, and so must the file's [`kif_extension`].
    pub fn to_kif(&self) -> Vec<u8> {
        let plain = self.to_kif_naming("Shift_JIS").replace('☗', "▲").replace('☖', "△");
        let (bytes, ..) = SHIFT_JIS.encode(&plain);
        // The encoder silently changes a few characters: ¥ would come back as a backslash.
        if SHIFT_JIS.decode(&bytes).0 == plain { bytes.into() } else { self.to_utf8_kif() }
    }

    /// The record as KIF in UTF-8, for a `.kifu` file.
    pub fn to_utf8_kif(&self) -> Vec<u8> {
        self.to_kif_naming("UTF-8").into()
    }

    fn to_kif_naming(&self, encoding: &str) -> String {
        format!("#KIF version=2.0 encoding={encoding}\n{}", self.to_kif_text())
            .replace('\n', "\r\n")
    }
}

/// The extension for what [`Record::to_kif`] gave: `kif`, or `kifu` for UTF-8. Other programs
/// tell the encoding by it.
pub fn kif_extension(kif: &[u8]) -> &'static str {
    if str::from_utf8(kif).is_ok() { "kifu" } else { "kif" }
}
