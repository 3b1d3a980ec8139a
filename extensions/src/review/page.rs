//! What the review's page is told about the game.

use engine::Score;
use serde_json::{Value, json};
use shogi::{Color, Position};

use super::{Review, Verdict};
use crate::explain::{Basis, Branch, Remark};
use crate::json::{self, present};
use crate::page::{self, Block};
use crate::skill::Rules;
use crate::{Language, draw};

fn sentence(remark: &Remark, position: &Position, language: Language) -> Value {
    let (basis, visits) = remark.basis();
    json!({ "text": remark.text(position, language), "basis": basis, "visits": visits, "steps": page::steps(position, remark.line(), language) })
}

fn tree(parent: &Position, branches: &[Branch], language: Language) -> Value {
    let node = |branch: &Branch| {
        let origin = branch.origin(parent);
        let moves = [branch.mv()].into_iter().chain(branch.pv().iter().copied()).map(Some);
        json!({
            "tag": branch.tag(language),
            "source": branch.source,
            "pass": branch.pass,
            "verdict": branch.verdict(&origin, language),
            "steps": page::steps(parent, branch.pass.then_some(None).into_iter().chain(moves), language),
            "children": tree(&origin.after(branch.mv()), &branch.children, language),
        })
    };
    branches.iter().map(node).collect()
}

fn played(verdict: &Verdict, position: &Position, language: Language) -> Value {
    let explanation = verdict.explanation.as_ref();
    present(json!({
        "step": page::played(position, &[verdict.mv], language)[0],
        "label": verdict.label(),
        "slip": verdict.slip,
        "names": verdict.names(language),
        "better": verdict.better.as_ref().map(|line| page::played(position, &line.moves[..1], language)[0].take()),
        "sentences": explanation.map(|it| it.remarks.iter().map(|remark| sentence(remark, position, language)).collect::<Value>()),
        "tree": explanation.and_then(|it| it.tree.as_ref()).map(|branches| tree(position, branches, language)),
        "quiz": verdict.quiz.as_ref().map(|quiz| quiz.to_json(position, language)),
    }))
}

impl Review {
    fn position_json(&self, index: usize, position: &Position, language: Language) -> Value {
        let look = &self.looks[index];
        let pv = look
            .assessment
            .lines
            .first()
            .map_or(&[][..], |line| &line.moves[..line.moves.len().min(9)]);
        let heat = self.maps[index]
            .heat
            .iter()
            .map(|&(place, heat)| (json::place(place), json!((heat * 100.0) as i32)));
        let is_proved =
            pv.is_empty() || look.threat.as_ref().is_some_and(|threat| !threat.passes());
        // Other programs' lines of analysis start with `*` or `#`, and are not for reading.
        let comments = self
            .record
            .comments(index)
            .filter(|text| !text.starts_with(['*', '#']) && !text.starts_with(super::kif::MARK));
        present(json!({
            "rate": json::number(self.black_rate(index)),
            "basis": if is_proved && !matches!(look.assessment.score, Score::WinRate(_)) { Basis::Proved } else { Basis::Searched },
            "visits": look.assessment.visits(),
            "pv": page::played(position, pv, language),
            "threat": self.threat_at(index).map(|threat| sentence(&threat, position, language)),
            "heat": heat.collect::<serde_json::Map<_, _>>(),
            "comment": Some(comments.collect::<Vec<_>>().join("\n")).filter(|text| !text.trim().is_empty()),
        }))
    }

    fn facts(&self, language: Language) -> Vec<String> {
        let headers =
            ["棋戦", "開始日時", "対局日"].into_iter().filter_map(|name| self.record.header(name));
        let handicap = self.record.handicap().filter(|name| *name != "平手");
        let formation = self.formation();
        let sides = Color::iter().filter_map(|color| {
            let names =
                [formation.strategies[color.to_index()], formation.castles[color.to_index()]];
            let names: Vec<&str> = names.iter().flatten().map(|name| name.bare(language)).collect();
            (!names.is_empty()).then(|| {
                format!("{}{}", ['▲', '△'][color.to_index()], names.join(language.pick(", ", "・")))
            })
        });
        let named = headers.chain(handicap).chain(formation.opening.map(|name| name.of(language)));
        named.map(str::to_owned).chain(sides).chain([self.outcome(language)]).collect()
    }

    /// One self-contained HTML file.
    pub fn to_html(&self, language: Language) -> String {
        let (start, sides) = (self.record.start(), [Color::Black, Color::White]);
        let positions = self
            .positions()
            .enumerate()
            .map(|(index, position)| self.position_json(index, &position, language));
        let moves = self
            .positions()
            .zip(&self.verdicts)
            .map(|(position, verdict)| played(verdict, &position, language));
        let (warm, cool) = draw::adjusted_legend(language);
        let rules = Rules::shipped();
        let style = rules.estimate(&self.record).map_or(Vec::new(), |it| it.to_section(language));
        let heading = Block::Heading(language.pick("The players", "対局者の成績").into());
        let data = json!({
            "start": start.sfen(),
            "sides": sides.map(|color| self.side(color, language)),
            "names": sides.map(|color| self.record.player(color).unwrap_or("")),
            "facts": self.facts(language),
            "judge": self.judge,
            "positions": positions.collect::<Value>(),
            "moves": moves.collect::<Value>(),
            "moments": self.moments,
            "legend": [warm, cool],
            "blocks": ([heading, self.scorecard(language)].into_iter().chain(style).collect::<Vec<_>>()),
        });
        page::html(&self.title(language), language, include_str!("../page/review.js"), data)
    }
}
