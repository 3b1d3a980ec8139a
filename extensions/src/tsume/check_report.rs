//! A checked problem, written for people and as JSON.

use mate::{Fault, FaultKind};
use shogi::notation::square_in_kanji;
use shogi::record::Record;
use shogi::{Move, Square};

use super::check::Check;
use super::json;
use super::name::Readers;
use super::variations::VariationFault;
use crate::Language;
use crate::document::{Block, Diagram, Document};
use crate::json::UsiLine;

/// Of the undecided lines, and of the detours, a report shows this many and counts the rest.
const MAX_LISTED_LINES: usize = 8;

fn fault_title(fault: &Fault, language: Language) -> String {
    let kind = match fault.kind {
        FaultKind::NoMate => language.pick("No mate", "不詰"),
        FaultKind::ShorterMate => language.pick("Shorter mate", "早詰"),
        FaultKind::Cook => language.pick("Cook", "余詰"),
        FaultKind::Leftover => language.pick("Pieces left in hand", "駒余り"),
        FaultKind::LongerDefence => language.pick("Longer defence", "変長"),
        FaultKind::EqualDefence => language.pick("Equal defence", "変同"),
        FaultKind::FreePromotion => language.pick("Free choice of promotion", "成・不成の非限定"),
        FaultKind::FreeDistance => {
            language.pick("Free choice of distance", "打ち場所・移動先の非限定")
        }
        FaultKind::FreeOrder => language.pick("Free order of moves", "手順前後"),
    };
    let blemish = if fault.fatal { "" } else { language.pick(" (blemish)", "（キズ）") };
    format!("{kind}{blemish}")
}

impl Check {
    /// As `kansosen tsume check --json` prints it.
    pub fn to_json(&self) -> json::Check {
        let fault = |fault: &Fault| json::Fault {
            kind: fault.kind,
            fatal: fault.fatal,
            ply: fault.ply,
            line: UsiLine::new(&fault.line),
        };
        let lines = |lines: &[Vec<Move>]| lines.iter().map(|line| UsiLine::new(line)).collect();
        let squares = |squares: &[Square]| squares.iter().map(|square| square.to_usi()).collect();
        let [variations, tries] = self.notebook.to_json();
        json::Check {
            variations,
            tries,
            name: self.composition.name(),
            sfen: self.composition.position.sfen(),
            sound: self.soundness.is_sound(),
            line: UsiLine::new(&self.soundness.line),
            line_is_certain: self.soundness.line_is_certain,
            faults: self.soundness.faults.iter().map(fault).collect(),
            variation_faults: self.variation_faults.iter().map(VariationFault::to_json).collect(),
            undecided: lines(&self.soundness.undecided),
            detours: lines(&self.soundness.detours),
            unneeded: squares(&self.unneeded),
            unneeded_unknown: squares(&self.perhaps_unneeded),
        }
    }

    fn verdict(&self, language: Language) -> &'static str {
        match (self.soundness.is_sound(), self.soundness.faults.is_empty()) {
            (Some(true), true) => language.pick("Sound (proved).", "完全作です（証明済み）。"),
            (Some(true), false) => language.pick("Sound (proved), with blemishes.", "キズはありますが、完全作です（証明済み）。"),
            (Some(false), _) => language.pick("Unsound (proved).", "不完全作です（証明済み）。"),
            _ if self.soundness.line.is_empty() => language.pick("Unknown: the budget ran out before it was solved.", "不明：制限内に解けませんでした。"),
            _ if !self.soundness.line_is_certain => language.pick(
                "Unknown: there is a mate, but this line is not proved to be the best play. Give the composer's solution, or more time.",
                "不明：詰みはありますが、この手順が最善とは確かめられませんでした。作意を指定するか、時間を延ばしてください。",
            ),
            _ => language.pick("Unknown: the budget ran out on the moves below.", "不明：次の手を制限内に調べ切れませんでした。"),
        }
    }

    /// `line` from where it leaves the solution, with that move's number.
    fn branch(&self, line: &[Move], language: Language) -> String {
        let shared = line
            .iter()
            .zip(&self.soundness.line)
            .take_while(|(a, b)| a == b)
            .count()
            .min(line.len().saturating_sub(1));
        let moves =
            language.notation().of_line(&self.composition.position, line)[shared..].join(" ");
        language
            .pick(format!("move {}: {moves}", shared + 1), format!("{}手目 {moves}", shared + 1))
    }

    fn pieces(&self, squares: &[Square], language: Language) -> String {
        let name = |&square: &Square| {
            let piece = language
                .piece(self.composition.position.piece_on(square).expect("a piece").piece_type());
            let (file, rank) = shogi::coordinates(square, shogi::Color::Black);
            language.pick(
                format!("the {piece} on {file}{rank}"),
                format!("{}{piece}", square_in_kanji(square)),
            )
        };
        squares.iter().map(name).collect::<Vec<_>>().join(language.pick(", ", "、"))
    }

    /// The report, for a terminal.
    pub fn to_report(&self, language: Language) -> Document {
        self.report(language, Readers::Owner)
    }

    /// The report for a page, which does not say where the user keeps the file.
    pub fn to_page(&self, language: Language) -> Document {
        self.report(language, Readers::Anyone)
    }

    fn report(&self, language: Language, readers: Readers) -> Document {
        let position = &self.composition.position;
        let solution = &self.soundness.line;
        let mut board = Diagram::new(position, String::new());
        let mut text = vec![self.verdict(language).to_owned()];
        if !solution.is_empty() {
            let moves = language.notation().of_line(position, solution).join(" ");
            let plies = solution.len();
            text.push(language.pick(
                format!("Solution: {moves} ({plies} plies)"),
                format!("作意: {moves} まで{plies}手"),
            ));
            board =
                board.with_line(language.pick("Solution", "作意"), position, solution, language);
        }
        for fault in &self.soundness.faults {
            let title = fault_title(fault, language);
            if fault.line.is_empty() || fault.kind == FaultKind::Leftover {
                text.push(title);
            } else {
                text.push(format!("{title}: {}", self.branch(&fault.line, language)));
                board = board.with_line(&title, position, &fault.line, language);
            }
        }
        let source = self.composition.name.source(readers);
        for fault in &self.variation_faults {
            text.push(format!(
                "{source}:{}: {}",
                fault.file_line,
                fault.sentence(position, language)
            ));
        }
        for (lines, title) in [
            (&self.soundness.undecided, language.pick("Undecided", "未解決")),
            (
                &self.soundness.detours,
                language.pick("Detour, which is no fault", "迂回手順（余詰とはしません）"),
            ),
        ] {
            for line in lines.iter().take(MAX_LISTED_LINES) {
                text.push(format!("{title}: {}", self.branch(line, language)));
            }
            if lines.len() > MAX_LISTED_LINES {
                let more = lines.len() - MAX_LISTED_LINES;
                text.push(language.pick(format!("and {more} more"), format!("ほか{more}件")));
            }
        }
        for (squares, title) in [
            (&self.unneeded, language.pick("Unneeded", "飾り駒")),
            (
                &self.perhaps_unneeded,
                language.pick("Perhaps unneeded (undecided)", "飾り駒かどうか未解決"),
            ),
        ] {
            if !squares.is_empty() {
                text.push(format!("{title}: {}", self.pieces(squares, language)));
            }
        }
        board.marks = self.unneeded.iter().map(|square| (square.to_usi(), "?".into())).collect();

        let mut blocks = vec![Block::Heading(self.composition.heading(readers))];
        blocks.extend(text.into_iter().map(Block::Text));
        match readers {
            Readers::Owner => blocks.extend(self.notebook.to_blocks(language)),
            Readers::Anyone => {
                blocks.push(Block::Diagrams(vec![self.notebook.add_to(board, language)]))
            }
        }
        Document(blocks)
    }

    /// The solution, with the 変化 and the 紛れ as its branches, and the verdict as its first comment.
    pub fn to_record(&self, language: Language) -> Record {
        let mut record = self.notebook.to_record(language);
        for (header, value) in
            [("作品名", &self.composition.name.title), ("作者", &self.composition.composer)]
        {
            value.iter().for_each(|value| record.set_header(header, value));
        }
        let faults = self.soundness.faults.iter().map(|fault| fault_title(fault, language));
        record.add_comment(
            0,
            &Vec::from_iter([self.verdict(language).into()].into_iter().chain(faults)).join("\n"),
        );
        record
    }
}
