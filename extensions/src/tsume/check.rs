//! The report on a problem's soundness, with the pieces that it does not need.

use mate::{Budget, Fault, FaultKind, Problem, Solver, Soundness};
use serde_json::{Value, json};
use shogi::notation::square_in_kanji;
use shogi::{Move, Place, Square};

use super::variations::{Slip, slips};
use super::{Composition, Effort, Readers, first_misfit};
use crate::Language;
use crate::explain::json;
use crate::page::{Block, Board, Report};

/// The share of the time for soundness itself. Variations and unneeded pieces each get the rest.
const MAIN_SHARE: f32 = 0.9;
const MOST_LISTED: usize = 8;

/// A checked problem.
pub struct Check {
    composition: Composition,
    found: Soundness,
    /// In the composer's variations. They are faults of the record, and not of the problem.
    slips: Vec<Slip>,
    /// 飾り駒; and the pieces for which the time did not allow an answer.
    unneeded: Vec<Square>,
    untested: Vec<Square>,
}

/// JSON's name, then English and Japanese.
fn names(kind: FaultKind) -> [&'static str; 3] {
    match kind {
        FaultKind::NoMate => ["no_mate", "No mate", "不詰"],
        FaultKind::ShorterMate => ["shorter_mate", "Shorter mate", "早詰"],
        FaultKind::Cook => ["cook", "Cook", "余詰"],
        FaultKind::Leftover => ["leftover", "Pieces left in hand", "駒余り"],
        FaultKind::LongerDefence => ["longer_defence", "Longer defence", "変長"],
        FaultKind::EqualDefence => ["equal_defence", "Equal defence", "変同"],
        FaultKind::FreePromotion => {
            ["free_promotion", "Free choice of promotion", "成・不成の非限定"]
        }
        FaultKind::FreeDistance => {
            ["free_distance", "Free choice of distance", "打ち場所・移動先の非限定"]
        }
        FaultKind::FreeOrder => ["free_order", "Free order of moves", "手順前後"],
    }
}

impl Check {
    /// Checks `composition`.
    pub fn new(solver: &mut Solver, composition: Composition, effort: Effort) -> Self {
        solver.clear();
        let found = solver.check(
            &composition.problem(),
            &composition.intended,
            false,
            effort.budget(MAIN_SHARE),
        );
        let slips = slips(solver, &composition, effort.budget(1.0 - MAIN_SHARE));
        let mut check =
            Self { composition, found, slips, unneeded: Vec::new(), untested: Vec::new() };
        if check.found.is_sound() == Some(true) {
            check.find_unneeded(solver, effort.budget(1.0 - MAIN_SHARE));
        }
        check
    }

    /// A piece is unneeded if, with it in the defender's hand, the same solution has no new fault.
    fn find_unneeded(&mut self, solver: &mut Solver, budget: Budget) {
        let (position, line) = (&self.composition.position, &self.found.line);
        let reduced = position.pieces().filter_map(|(square, _)| {
            let without = position.without(Place::Board(square))?.with_spare_pieces_to_defender();
            Some((
                square,
                Problem::new(&without).filter(|_| first_misfit(&without, line).is_none())?,
            ))
        });
        let mut open: Vec<(Square, Problem)> = reduced.collect();
        // Most pieces show their use at once, so none gets long until all have had a little.
        for nodes in [20_000, 300_000, u64::MAX] {
            let budget = Budget { nodes: Some(budget.nodes.unwrap_or(nodes).min(nodes)), ..budget };
            open.retain(|(square, problem)| {
                let found = solver.check(problem, line, true, budget);
                let is_worse = found.faults.len() > self.found.faults.len()
                    || found.line_is_certain && found.line != *line;
                self.unneeded
                    .extend((found.is_sound() == Some(true) && !is_worse).then_some(*square));
                found.is_sound().is_none() && !is_worse
            });
        }
        self.untested = open.into_iter().map(|(square, _)| square).collect();
    }

    /// As `kansosen tsume check --json` prints it.
    pub fn to_json(&self) -> Value {
        let fault = |it: &Fault| json!({ "kind": names(it.kind)[0], "fatal": it.fatal, "ply": it.ply, "line": json::moves(&it.line) });
        let lines =
            |lines: &[Vec<Move>]| lines.iter().map(|line| json::moves(line)).collect::<Value>();
        let squares =
            |squares: &[Square]| squares.iter().map(|square| square.to_usi()).collect::<Value>();
        json!({
            "name": self.composition.name(),
            "sfen": self.composition.position.sfen(),
            "sound": self.found.is_sound(),
            "line": json::moves(&self.found.line),
            "line_is_certain": self.found.line_is_certain,
            "faults": self.found.faults.iter().map(fault).collect::<Value>(),
            "variation_faults": self.slips.iter().map(Slip::to_json).collect::<Value>(),
            "undecided": lines(&self.found.undecided),
            "detours": lines(&self.found.detours),
            "unneeded": squares(&self.unneeded),
            "unneeded_unknown": squares(&self.untested),
        })
    }

    fn verdict(&self, language: Language) -> &'static str {
        match (self.found.is_sound(), self.found.faults.is_empty()) {
            (Some(true), true) => language.pick("Sound (proved).", "完全作です（証明済み）。"),
            (Some(true), false) => language.pick("Sound (proved), with blemishes.", "キズはありますが、完全作です（証明済み）。"),
            (Some(false), _) => language.pick("Unsound (proved).", "不完全作です（証明済み）。"),
            _ if self.found.line.is_empty() => language.pick("Unknown: the budget ran out before it was solved.", "不明：制限内に解けませんでした。"),
            _ if !self.found.line_is_certain => language.pick(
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
            .zip(&self.found.line)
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
    pub fn to_report(&self, language: Language) -> Report {
        self.report(language, Readers::Owner)
    }

    /// The same for a page, which does not say where the user keeps the file.
    pub fn to_page(&self, language: Language) -> Report {
        self.report(language, Readers::Anyone)
    }

    fn report(&self, language: Language, readers: Readers) -> Report {
        let (position, found) = (&self.composition.position, &self.found);
        let (mut board, mut text) =
            (Board::new(position, String::new()), vec![self.verdict(language).to_owned()]);
        if !found.line.is_empty() {
            let (moves, plies) =
                (language.notation().of_line(position, &found.line).join(" "), found.line.len());
            text.push(language.pick(
                format!("Solution: {moves} ({plies} plies)"),
                format!("作意: {moves} まで{plies}手"),
            ));
            board =
                board.with_line(language.pick("Solution", "作意"), position, &found.line, language);
        }
        for fault in &found.faults {
            let [_, english, japanese] = names(fault.kind);
            let title = language.pick(english, japanese).to_owned()
                + if fault.fatal { "" } else { language.pick(" (blemish)", "（キズ）") };
            let is_shown = !fault.line.is_empty() && fault.kind != FaultKind::Leftover;
            text.push(if is_shown {
                format!("{title}: {}", self.branch(&fault.line, language))
            } else {
                title.clone()
            });
            board = if is_shown {
                board.with_line(&title, position, &fault.line, language)
            } else {
                board
            };
        }
        for slip in &self.slips {
            let (source, sentence) =
                (self.composition.name.source(readers), slip.sentence(position, language));
            text.push(format!("{source}:{}: {sentence}", slip.file_line));
        }
        for (lines, title) in [
            (&found.undecided, language.pick("Undecided", "未解決")),
            (
                &found.detours,
                language.pick("Detour, which is no fault", "迂回手順（余詰とはしません）"),
            ),
        ] {
            text.extend(
                lines
                    .iter()
                    .take(MOST_LISTED)
                    .map(|line| format!("{title}: {}", self.branch(line, language))),
            );
            let more = lines.len().saturating_sub(MOST_LISTED);
            text.extend(
                (more > 0)
                    .then(|| language.pick(format!("and {more} more"), format!("ほか{more}件"))),
            );
        }
        for (squares, title) in [
            (&self.unneeded, language.pick("Unneeded", "飾り駒")),
            (&self.untested, language.pick("Perhaps unneeded (undecided)", "飾り駒かどうか未解決")),
        ] {
            text.extend(
                (!squares.is_empty())
                    .then(|| format!("{title}: {}", self.pieces(squares, language))),
            );
        }
        board.marks = self.unneeded.iter().map(|square| (square.to_usi(), "?".into())).collect();
        let heading = Block::Heading(self.composition.heading(readers));
        let blocks = [heading].into_iter().chain(text.into_iter().map(Block::Text));
        Report(blocks.chain([Block::Boards(vec![board])]).collect())
    }
}
