//! What the review's page is told about the game.

use engine::Score;
use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use shogi::{Color, Position};

use super::{Digest, Review};
use crate::explain::json::{self, present};
use crate::explain::{Basis, Branch, Remark};
use crate::page::{self, Block, packed};
use crate::skill::Rules;
use crate::{Language, draw};

/// What the page's script reads. The parts that grow with the game are already text.
#[derive(Serialize)]
struct Data {
    #[serde(flatten)]
    rest: Value,
    positions: Vec<Box<RawValue>>,
    moves: Vec<Box<RawValue>>,
    digest: Digest,
}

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

/// 0:03, 12:34 or 1:02:03.
fn clock(seconds: u32) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

impl Review {
    fn move_json(
        &self,
        index: usize,
        position: &Position,
        seconds: Option<u32>,
        language: Language,
    ) -> Value {
        let verdict = &self.verdicts[index];
        let levelled = [
            self.looks[index].assessment.score.win_rate().get(),
            1.0 - self.looks[index + 1].assessment.score.win_rate().get(),
        ]
        .map(|rate| json::number(self.balance.levelled(position.turn(), rate)));
        let explanation = verdict.explanation.as_ref();
        present(json!({
            "step": page::played(position, &[verdict.mv], language)[0],
            "label": verdict.label(),
            "levelled": (!self.balance.is_even()).then_some(levelled),
            "time": seconds.map(clock),
            "slip": verdict.slip,
            "names": verdict.names(language),
            "better": verdict.better.as_ref().map(|line| page::played(position, &line.moves[..1], language)[0].take()),
            "sentences": explanation.map(|it| it.remarks.iter().map(|remark| sentence(remark, position, language)).collect::<Value>()),
            "tree": explanation.and_then(|it| it.tree.as_ref()).map(|branches| tree(position, branches, language)),
            "quiz": verdict.quiz.as_ref().map(|quiz| quiz.to_json(position, language)),
        }))
    }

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
            .filter(|text| !text.starts_with(['*', '#']) && !super::kif::is_our_sentence(text));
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
        let (language, times) = (language.for_record(&self.record), self.record.times());
        let (start, sides) = (self.record.start(), [Color::Black, Color::White]);
        let (mut positions, mut moves) = (Vec::new(), Vec::new());
        self.for_each_position(|index, position| {
            positions.push(packed(&self.position_json(index, position, language)));
            if index < self.verdicts.len() {
                moves.push(packed(&self.move_json(index, position, times[index], language)));
            }
        });
        let (warm, cool) = draw::adjusted_legend(language);
        let rules = Rules::shipped();
        let style = rules.estimate(&self.record).map_or(Vec::new(), |it| it.to_section(language));
        let heading = Block::Heading(language.pick("The players", "対局者の成績").into());
        let rest = json!({
            "start": start.sfen(),
            "sides": sides.map(|color| self.side(color, language)),
            "names": sides.map(|color| self.record.player(color).unwrap_or("")),
            "facts": self.facts(language),
            "judge": self.judge,
            "first": start.move_number(),
            "moments": self.moments,
            "legend": [warm, cool],
            "blocks": ([heading, self.scorecard(language)].into_iter().chain(style).collect::<Vec<_>>()),
        });
        let data = Data { rest, positions, moves, digest: self.digest(language) };
        page::html(&self.title(language), language, include_str!("../page/review.js"), data)
    }
}
