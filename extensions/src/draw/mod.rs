//! An explanation as a picture: for a terminal, or as SVG.

mod svg;
mod terminal;

use engine::Score;
use shogi::{Place, Position};

use crate::Language;
use crate::explain::{Branch, Explanation, Source};
use crate::language::percent;
use crate::saliency::{Map, Method, Target};

/// Orange above zero and blue below, which colour-blind readers can tell apart, over the board's wood.
fn colour(heat: f32) -> [u8; 3] {
    let (wood, full) =
        ([243.0, 228.0, 196.0], if heat > 0.0 { [230.0, 97.0, 1.0] } else { [70.0, 140.0, 220.0] });
    [0, 1, 2].map(|index| (wood[index] + (full[index] - wood[index]) * heat.abs().min(1.0)) as u8)
}

impl Explanation {
    fn heat(&self, place: Place) -> f32 {
        let mut heats = self.saliency.iter().flat_map(|map| &map.heat);
        heats.find(|(at, _)| *at == place).map_or(0.0, |(_, heat)| *heat)
    }

    /// Each sentence, after what it rests on.
    pub fn labelled_sentences(&self, language: Language) -> Vec<String> {
        self.remarks.iter().map(|remark| remark.labelled(&self.position, language)).collect()
    }

    /// The text that goes with the board: the sentences, the tree and the footer.
    fn paragraphs(&self, language: Language) -> [Vec<String>; 3] {
        [self.labelled_sentences(language), self.tree_lines(language), vec![self.footer(language)]]
    }

    fn footer(&self, language: Language) -> String {
        let (judge, visits) = (&self.judge, self.assessment.visits());
        let black = language.side(shogi::Color::Black);
        language.pick(
            format!(
                "Judge: {judge}, {visits} nodes. Percentages in the tree are {black}'s win rate."
            ),
            format!("形勢判断: {judge}（{visits}ノード）。変化の数字は{black}の勝率。"),
        )
    }

    /// The tree as indented lines. An unbranched run of moves stays on one line.
    fn tree_lines(&self, language: Language) -> Vec<String> {
        let mut lines = Vec::new();
        tree_lines(&self.position, self.tree.as_deref().unwrap_or(&[]), "", language, &mut lines);
        lines
    }
}

/// The two ends of a map that is adjusted for material.
pub(crate) fn adjusted_legend(language: Language) -> (String, String) {
    let (warm, cool) = language.pick(("works hard", "idle"), ("よく働いている駒", "働きの弱い駒"));
    (warm.into(), cool.into())
}

/// What orange means, and what blue does if the map has any.
fn legend(map: &Map, position: &Position, language: Language) -> (String, Option<String>) {
    let subject = match map.recipe.target {
        Target::Value => language.pick("the mover's win rate", "手番側の勝率").into(),
        Target::Mate => language.pick("the chance of a mate", "詰みの見込み").into(),
        Target::Move(mv) => language.line(position, &[mv]),
    };
    let (warm, cool) = match map.recipe.method {
        _ if map.adjusted.is_some() => adjusted_legend(language),
        Method::Gradient | Method::SmoothGrad if map.heat.iter().all(|(_, heat)| *heat >= 0.0) => (
            language.pick(format!("{subject} is sensitive here"), format!("{subject}を左右する所")),
            String::new(),
        ),
        _ => language.pick(
            (format!("supports {subject}"), "works against it".into()),
            (format!("{subject}を支える駒"), "妨げる駒".into()),
        ),
    };
    (warm, Some(cool).filter(|_| map.heat.iter().any(|(_, heat)| *heat < 0.0)))
}

impl Branch {
    /// What kind of move it is, for readers; nothing for the best one.
    pub(crate) fn tag(&self, language: Language) -> &'static str {
        match (self.pass, self.source) {
            (true, _) => language.pick("aim", "狙い"),
            (_, Source::Search) => language.pick("best", "最善"),
            (_, Source::Predicted) => language.pick("also", "候補"),
            (_, Source::Tempting) => language.pick("tempting", "失敗例"),
            (_, Source::Asked) => language.pick("asked", "質問"),
            (_, Source::Played) => language.pick("played", "本譜"),
        }
    }

    /// Black's win rate, or who is proved to win. `origin` is where its move is played.
    pub(crate) fn verdict(&self, origin: &Position, language: Language) -> String {
        let (mover, rate) = (origin.turn(), self.line.score.win_rate().get());
        match self.line.score {
            Score::WinRate(_) => format!(
                "{}%",
                percent(if mover == shogi::Color::Black { rate } else { 1.0 - rate })
            ),
            _ => {
                let winner = if rate > 0.5 { mover } else { !mover };
                language.for_position(origin).side(winner).to_owned()
                    + language.pick(" wins", "勝ち")
            }
        }
    }
}

fn tree_lines(
    parent: &Position,
    branches: &[Branch],
    indent: &str,
    language: Language,
    lines: &mut Vec<String>,
) {
    for (index, branch) in branches.iter().enumerate() {
        let (origin, mut last, mut moves) = (branch.origin(parent), branch, vec![branch.mv()]);
        while let [only] = &last.children[..] {
            moves.push(only.mv());
            last = only;
        }
        let end = origin.after_line(&moves);
        let room = if matches!(last.line.score, Score::WinRate(_)) { 7 } else { 15 };
        moves.extend(last.pv().iter().take(room - moves.len()));
        let (joint, stem) =
            if index + 1 == branches.len() { ("└ ", "  ") } else { ("├ ", "│ ") };
        let is_plain = !indent.is_empty() && !branch.pass;
        let tag = if is_plain { String::new() } else { format!("{}: ", branch.tag(language)) };
        lines.push(format!(
            "{indent}{joint}{tag}{} ({})",
            language.line(&origin, &moves),
            branch.verdict(&origin, language)
        ));
        tree_lines(&end, &last.children, &format!("{indent}{stem}"), language, lines);
    }
}
