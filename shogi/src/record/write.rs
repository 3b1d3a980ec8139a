//! Writing KIF.

use std::fmt::Write;

use encoding_rs::SHIFT_JIS;

use super::intent::written;
use super::{Action, Reason, Record, SIDES, diagram, japanese, kif};
use crate::notation::{KANJI_DIGITS, hand_in_kanji, short_kanji};
use crate::{Color, Position, Square};

fn board(position: &Position, sides: [&str; 2], move_before: Option<&str>) -> String {
    let hand = |color: Color| {
        format!("{}の持駒：{}\n", sides[color.to_index()], hand_in_kanji(position, color))
    };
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
    text + sides[position.turn().to_index()] + "番\n"
}

/// `text` with `sides` for 先手 and 後手.
fn with_sides(text: &str, [black, white]: [&str; 2]) -> String {
    text.replace(SIDES[0][0], black).replace(SIDES[0][1], white)
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl Record {
    fn write_headers(&self, sides: [&str; 2], text: &mut String) {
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

    /// Writes the line that starts at `node`, which follows `length` moves that are on `position`.
    /// The variations along it join `pending`. `first` is the number of the game's first move.
    fn write_line(
        &self,
        (parent, choice, length): (usize, usize, usize),
        first: usize,
        position: &mut Position,
        pending: &mut Vec<(usize, usize, usize)>,
        text: &mut String,
    ) {
        let (mut parent, mut choice, mut totals) = (parent, choice, [0_u32; 2]);
        for length in length.. {
            let siblings = &self.nodes[parent].children;
            let Some(&index) = siblings.get(choice) else { return };
            let node = &self.nodes[index as usize];
            let has_next = choice + 1 < siblings.len();
            pending.extend(has_next.then_some((parent, choice + 1, length)));
            let words = match &node.action {
                Action::Move(mv) => written(position, *mv, None),
                Action::Foul(foul) => foul.written.clone(),
                Action::Word(word) => one_line(word),
                Action::Pass | Action::Start => "パス".into(),
            };
            match node.action {
                Action::Move(mv) => position.play(mv),
                Action::Pass => _ = position.pass(),
                _ => {}
            }
            // A move after a foul may be in a notation that KIF's readers do not know.
            let unknown = words.starts_with(|c: char| c.is_ascii())
                && japanese::parse(&words).is_none()
                && Reason::in_text(&words).is_none();
            let _ =
                write!(text, "{}{:>4} {words}", if unknown { "# " } else { "" }, first + length);
            if let Some(time) = node.time {
                let total = &mut totals[length % 2];
                *total = time.total.unwrap_or(total.saturating_add(time.spent));
                let width: usize = words.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum();
                let padding = " ".repeat(13_usize.saturating_sub(width).max(1));
                let (minutes, seconds) = (time.spent / 60, time.spent % 60);
                let clock =
                    format!("{:02}:{:02}:{:02}", *total / 3600, *total / 60 % 60, *total % 60);
                let _ = write!(text, "{padding}({minutes:>2}:{seconds:02}/{clock})");
            }
            *text += if has_next { "+\n" } else { "\n" };
            node.notes.iter().for_each(|note| _ = writeln!(text, "{note}"));
            (parent, choice) = (index as usize, 0);
        }
    }

    /// The record as KIF: in Shift_JIS, with ▲△ for ☗☖, or in UTF-8 if Shift_JIS lacks another of
    /// its characters. The first line says which, and so must the file's [`kif_extension`].
    pub fn to_kif(&self) -> Vec<u8> {
        let (mut text, mut position, mut pending) = (String::new(), self.start(), Vec::new());
        let sides = SIDES[usize::from(self.has_handicap_sides())];
        self.write_headers(sides, &mut text);
        self.nodes[0].notes.iter().for_each(|note| _ = writeln!(text, "{note}"));
        let first = if self.continues_count { position.move_number() as usize } else { 1 };
        self.write_line((0, 0, 0), first, &mut position, &mut pending, &mut text);
        self.summary
            .iter()
            .for_each(|summary| _ = writeln!(text, "{}", with_sides(summary, sides)));
        while let Some(variation @ (_, _, length)) = pending.pop() {
            while position.moves().len() > length {
                position.undo();
            }
            let _ = writeln!(text, "\n変化：{}手", first + length);
            self.write_line(variation, first, &mut position, &mut pending, &mut text);
        }
        let whole = |encoding| {
            format!("#KIF version=2.0 encoding={encoding}\n{text}").replace('\n', "\r\n")
        };
        let plain = whole("Shift_JIS").replace('☗', "▲").replace('☖', "△");
        let (bytes, ..) = SHIFT_JIS.encode(&plain);
        // The encoder changes a few characters without a word: ¥ would come back as a backslash.
        if SHIFT_JIS.decode(&bytes).0 == plain { bytes.into() } else { whole("UTF-8").into() }
    }
}

/// The extension for what [`Record::to_kif`] gave: `kif`, or `kifu` for UTF-8. Other programs
/// tell the encoding by it.
pub fn kif_extension(kif: &[u8]) -> &'static str {
    if str::from_utf8(kif).is_ok() { "kifu" } else { "kif" }
}
