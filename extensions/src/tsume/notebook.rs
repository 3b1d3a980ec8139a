//! The composer's notebook: a problem's 変化 and 紛れ, in words, as JSON and as KIF.

use mate::{Budget, SideLine, SideResult, Solver};
use shogi::record::Record;
use shogi::{HAND_KINDS, Move, PieceType, Position};

use super::composition::Composition;
use super::json;
use crate::Language;
use crate::document::{Block, Diagram};
use crate::json::UsiLine;

/// Of a list, the text shows so many lines. The page's board and the KIF have all of them.
const MAX_TEXT_LINES: usize = 40;
/// More than this would make a page too slow to use.
const MAX_BOARD_LINES: usize = 300;

pub(super) struct Notebook {
    position: Position,
    solution: Vec<Move>,
    /// The other defences.
    variations: Vec<SideLine>,
    /// The other checks. At each move, those that only one defence refutes come first.
    tries: Vec<SideLine>,
}

impl Notebook {
    pub(super) fn new(
        solver: &mut Solver,
        composition: &Composition,
        solution: &[Move],
        budget: Budget,
    ) -> Self {
        let mut lines = solver.side_lines(&composition.problem(), solution, budget);
        lines.retain(|line| line.result != SideResult::Futile);
        let (mut tries, variations): (Vec<_>, _) =
            lines.into_iter().partition(|line| line.shared.is_multiple_of(2));
        tries.sort_by_key(|line| {
            (line.shared, line.result == SideResult::Refuted { is_only_defence: false })
        });
        Self {
            position: composition.position.clone(),
            solution: solution.to_vec(),
            variations,
            tries,
        }
    }

    /// From the diagram.
    fn whole(&self, line: &SideLine) -> Vec<Move> {
        [&self.solution[..line.shared], &line.moves].concat()
    }

    /// What the attacker still holds when `line` has mated, the most valuable first.
    fn leftovers(&self, line: &SideLine) -> Vec<PieceType> {
        let end = self.position.after_line(&self.whole(line));
        let held =
            |kind| std::iter::repeat_n(kind, end.in_hand(self.position.turn(), kind) as usize);
        let is_mate = matches!(line.result, SideResult::Mate { .. });
        HAND_KINDS.into_iter().rev().flat_map(held).filter(|_| is_mate).collect()
    }

    fn result_in_words(&self, line: &SideLine, language: Language) -> String {
        let plies = line.shared + line.moves.len();
        match line.result {
            SideResult::Mate { is_best_play } => {
                let names = Vec::from_iter(
                    self.leftovers(line).into_iter().map(|kind| language.piece(kind)),
                );
                let left = match names.join(language.pick(", ", "・")) {
                    names if names.is_empty() => names,
                    names => {
                        language.pick(format!(", with {names} left over"), format!("、{names}余り"))
                    }
                };
                let doubt = if is_best_play {
                    ""
                } else {
                    language.pick(" (not proved shortest)", "（最短かは未確認）")
                };
                // A try is meant to fail.
                let (also, also_ja) = if line.shared.is_multiple_of(2) {
                    ("also ", "で詰んでしまう")
                } else {
                    ("", "")
                };
                language.pick(
                    format!("{also}mate in {plies}{left}{doubt}"),
                    format!("まで{plies}手{also_ja}{left}{doubt}"),
                )
            }
            SideResult::Refuted { is_only_defence: true } => {
                language.pick("escapes, and no other defence does", "で逃れ（唯一の受け）").into()
            }
            SideResult::Refuted { .. } => language.pick("escapes", "で逃れ").into(),
            SideResult::Futile | SideResult::Unknown => {
                language.pick("unknown: the budget ran out", "は不明（制限内に調べ切れず）").into()
            }
        }
    }

    fn kinds(&self, language: Language) -> [(&'static str, &[SideLine]); 2] {
        [
            (language.pick("Variation", "変化"), &self.variations),
            (language.pick("Try", "紛れ"), &self.tries),
        ]
    }

    /// A line of text for each variation and each try.
    pub(super) fn to_blocks(&self, language: Language) -> Vec<Block> {
        let mut blocks = Vec::new();
        for (kind, lines) in self.kinds(language) {
            for line in lines.iter().take(MAX_TEXT_LINES) {
                let moves = language.notation().of_line(&self.position, &self.whole(line))
                    [line.shared..]
                    .join(" ");
                let (ply, result) = (line.shared + 1, self.result_in_words(line, language));
                blocks.push(Block::Text(language.pick(
                    format!("{kind}: move {ply}: {moves}: {result}"),
                    format!("{kind}: {ply}手目 {moves} {result}"),
                )));
            }
            if let Some(more @ 1..) = lines.len().checked_sub(MAX_TEXT_LINES) {
                blocks.push(Block::Text(language.pick(
                    format!("{kind}: {more} more, which --kif writes"),
                    format!("{kind}: ほか{more}件（--kif で書き出せます）"),
                )));
            }
        }
        blocks
    }

    /// Adds each line to `board`, to be played out on it.
    pub(super) fn add_to(&self, mut board: Diagram, language: Language) -> Diagram {
        for (kind, lines) in self.kinds(language) {
            for line in lines.iter().take(MAX_BOARD_LINES) {
                let ply = line.shared + 1;
                let title =
                    language.pick(format!("{kind}, move {ply}"), format!("{kind} {ply}手目"));
                board = board.with_line(&title, &self.position, &self.whole(line), language);
                board.describe_last_line(line.shared, self.result_in_words(line, language));
            }
        }
        board
    }

    /// The solution as the main line, with every variation and try as a branch.
    pub(super) fn to_record(&self, language: Language) -> Record {
        let end = self.position.after_line(&self.solution);
        let mut record = Record::of_game(&end);
        for (kind, lines) in self.kinds(language) {
            for line in lines {
                let whole = self.whole(line);
                let moves =
                    language.notation().of_line(&self.position, &whole)[line.shared..].join(" ");
                let comment = format!("{kind}: {moves} {}", self.result_in_words(line, language));
                record
                    .change_comment(&self.position.after_line(&whole[..=line.shared]), |_| comment);
                record.add_line(&self.position.after_line(&whole));
            }
        }
        if !self.solution.is_empty() {
            record.end_at(&end, "詰み");
        }
        record
    }

    /// The variations, and the tries.
    pub(super) fn to_json(&self) -> [Vec<json::SideLine>; 2] {
        let side_line = |line: &SideLine| json::SideLine {
            ply: line.shared + 1,
            line: UsiLine::new(&self.whole(line)),
            verdict: match line.result {
                SideResult::Mate { .. } => json::Verdict::Mate,
                SideResult::Refuted { .. } => json::Verdict::NoMate,
                SideResult::Futile | SideResult::Unknown => json::Verdict::Unknown,
            },
            leftover: self
                .leftovers(line)
                .iter()
                .map(|&kind| shogi::Piece::from_parts(shogi::Color::Black, kind).to_string())
                .collect(),
            only_defence: line.result == SideResult::Refuted { is_only_defence: true },
        };
        [&self.variations, &self.tries].map(|lines| lines.iter().map(side_line).collect())
    }
}
