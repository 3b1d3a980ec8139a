//! A scored problem, written for people and as JSON.

use shogi::Move;

use super::collection::Predecessor;
use super::json;
use super::motif::Motif;
use super::name::Readers;
use super::score::{Bonus, Score, ScoredMove};
use crate::Language;
use crate::document::{Block, Diagram, Document};
use crate::json::{Number, UsiMove};

impl Score {
    /// As `kansosen tsume score --json` prints it.
    pub fn to_json(&self) -> json::Score {
        let motif = |motif: &&Motif| json::Motif {
            name: motif.name,
            points: motif.points,
            paper: motif.from_paper,
        };
        let scored_move = |scored: &ScoredMove| json::ScoredMove {
            mv: UsiMove(scored.mv),
            motifs: scored.motifs.iter().map(motif).collect(),
        };
        let bonus = |bonus: &Bonus| json::Bonus { name: bonus.kind.into(), points: bonus.points };
        let predecessor = |other: &Predecessor| json::Predecessor {
            kind: other.likeness,
            name: other.name.full(Readers::Owner),
        };
        json::Score {
            name: self.composition.name(),
            sfen: self.composition.position.sfen(),
            score: Number(self.score()),
            paper_score: Number(self.paper_score()),
            bonuses: self.bonuses.iter().map(bonus).collect(),
            total: Number(self.total()),
            sound: self.sound,
            line_is_certain: self.line_is_certain,
            undecided_plies: self.undecided.clone(),
            moves: self.moves.iter().map(scored_move).collect(),
            difficulty: self.difficulty.to_json(),
            model: self.model.clone(),
            predecessors: self.predecessors.iter().map(predecessor).collect(),
        }
    }

    /// What the budget has left open about the score.
    fn caveats(&self, language: Language) -> Vec<String> {
        let mut caveats = Vec::new();
        if !self.line_is_certain && self.sound != Some(false) {
            caveats.push(language.pick(
                "This line is not proved to be the best play. Give the composer's solution, or more time.",
                "この手順が最善とは確かめられませんでした。作意を指定するか、時間を延ばしてください。",
            ).into());
        }
        if !self.undecided.is_empty() {
            let plies: Vec<String> = self.undecided.iter().map(usize::to_string).collect();
            caveats.push(language.pick(
                format!("The score may be higher: the budget ran out on the motifs of move {}.", plies.join(", ")),
                format!("{}手目の手筋を制限内に調べ切れなかったため、実際の評価はもっと高いかもしれません。", plies.join("・")),
            ));
        }
        caveats
    }

    /// The report, for a terminal.
    pub fn to_report(&self, language: Language) -> Document {
        self.report(language, Readers::Owner)
    }

    /// The report for a page, which does not say where the user keeps the file.
    pub fn to_page(&self, language: Language) -> Document {
        self.report(language, Readers::Anyone)
    }

    /// A row for each move of the solution, `line`, with its points and motifs.
    fn table(&self, line: &[Move], language: Language) -> Block {
        let written = language.notation().of_line(&self.composition.position, line);
        let mut rows = Vec::new();
        for (index, (text, ScoredMove { motifs, .. })) in
            written.into_iter().zip(&self.moves).enumerate()
        {
            let titles: Vec<String> = motifs
                .iter()
                .map(|motif| format!("{} {}", motif.title(language), motif.points))
                .collect();
            let points: u32 = motifs.iter().map(|motif| motif.points).sum();
            rows.push(vec![
                (index + 1).to_string(),
                text,
                points.to_string(),
                titles.join(language.pick(", ", "、")),
            ]);
        }
        let head = language.pick(["", "Move", "Points", "Motifs"], ["", "指し手", "得点", "手筋"]);
        Block::Table { head: head.map(String::from).into(), rows }
    }

    /// The sentences below the table.
    fn summary(&self, language: Language, readers: Readers) -> Vec<String> {
        let points = self.points(|_| true);
        let plies = self.moves.len();
        let score = self.score();
        let paper_score = self.paper_score();
        let mut text = vec![language.pick(
            format!("Score: {points}/{plies} = {score:.2} ({paper_score:.2} by the paper's values alone)"),
            format!("評価: {points}/{plies} = {score:.2}（論文の配点のみでは{paper_score:.2}）"),
        )];
        if !self.bonuses.is_empty() {
            let total = self.total();
            let each: Vec<String> = self
                .bonuses
                .iter()
                .map(|bonus| format!("{} +{}", bonus.kind.title(language), bonus.points))
                .collect();
            text.push(language.pick(
                format!("Bonuses: {}; {total:.2} in all", each.join(", ")),
                format!("加点: {}（合計{total:.2}）", each.join("、")),
            ));
        }
        text.extend(self.caveats(language));
        text.push(self.difficulty.sentence(language));
        text.push(language.pick(
            format!("The difficulty was judged with the model {}.", self.model),
            format!("難易度の判定に使ったモデル: {}", self.model),
        ));
        if self.sound == Some(false) {
            let unsound = language.pick(
                "The problem is unsound: `tsume check` shows why.",
                "不完全作です。理由は tsume check で確認できます。",
            );
            text.push(unsound.into());
        }
        for Predecessor { likeness, name } in &self.predecessors {
            text.push(format!("{}: {}", likeness.name(language), name.full(readers)));
        }
        text
    }

    fn report(&self, language: Language, readers: Readers) -> Document {
        let position = &self.composition.position;
        let line: Vec<Move> = self.moves.iter().map(|scored| scored.mv).collect();
        let board = Diagram::new(position, String::new()).with_line("", position, &line, language);
        let mut blocks = vec![
            Block::Heading(self.composition.heading(readers)),
            Block::Diagrams(vec![board]),
            self.table(&line, language),
        ];
        blocks.extend(self.summary(language, readers).into_iter().map(Block::Text));
        Document(blocks)
    }
}
