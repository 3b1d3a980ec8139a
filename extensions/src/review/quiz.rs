//! "Try it yourself": a judgement of every legal move, so that any good one is right.

use engine::{Line, Score};
use serde_json::{Map, Value, json};
use shogi::Position;

use super::Balance;
use crate::desk::line_through;
use crate::explain::{AS_GOOD, Basis, Explanation};
use crate::language::percent;
use crate::{Desk, Error, Language, page};

/// The playouts of the first glance at each move.
const GLANCE: u64 = 12;
/// The moves that look best at a glance, and are then searched properly.
const CONTENDERS: usize = 6;

pub(super) struct Quiz {
    /// Every legal move, and whether it is right.
    answers: Vec<(Line, bool)>,
    /// Only a move that is proved to mate is right.
    is_mate: bool,
}

impl Desk {
    /// `played` is the game's move, which is wrong. A move in the explanation's tree keeps the
    /// score that it has there, so that a page gives no move two.
    pub(super) fn quiz(
        &mut self,
        Explanation { position, assessment, tree, .. }: &Explanation,
        played: &Line,
        balance: Balance,
        nodes: u64,
    ) -> Result<Quiz, Error> {
        let in_tree = |mv| {
            let branch = tree.iter().flatten().find(|branch| !branch.pass && branch.mv() == mv);
            branch.map(|branch| &branch.line)
        };
        let best = in_tree(assessment.lines[0].moves[0]).unwrap_or(&assessment.lines[0]);
        let is_mate = matches!(best.score, Score::Win(_))
            && matches!(self.prove(position, self.solver_share(nodes)), mate::Verdict::Mate(_));
        let mut others = Vec::new();
        for &mv in position
            .legal_moves()
            .iter()
            .filter(|&&mv| mv != best.moves[0] && mv != played.moves[0])
        {
            let after = position.after(mv);
            let mate = match after.in_check() && is_mate {
                true if after.legal_moves().is_empty() => Some(Vec::new()),
                true => self.mated(&after, self.solver_share(nodes)),
                false => None,
            };
            others.push(match mate {
                Some(rest) => (
                    Line::new([&[mv], &rest[..]].concat(), Score::Win(rest.len() as u16 + 1), 0),
                    true,
                ),
                None if is_mate => {
                    (Line::new(vec![mv], Score::WinRate(engine::WinRate::new(0.0)), 0), false)
                }
                None => (line_through(mv, &self.scout(&after, GLANCE)?), false),
            });
        }
        if !is_mate {
            // A move that the position's own search liked gets its chance, whatever the glance said.
            let liked = |line: &Line| {
                assessment.lines.iter().take(3).any(|known| known.moves[0] == line.moves[0])
            };
            let promise = |line: &Line| line.score.win_rate().get() + f32::from(liked(line));
            others.sort_by(|a, b| promise(&b.0).total_cmp(&promise(&a.0)));
            let loss = |line: &Line| {
                balance.loss(
                    position.turn(),
                    best.score.win_rate().get(),
                    line.score.win_rate().get(),
                )
            };
            let allowed = (loss(played) / 4.0).clamp(AS_GOOD.min(loss(played) / 2.0), 0.05);
            for (rank, (line, right)) in others.iter_mut().enumerate() {
                if let Some(shown) = in_tree(line.moves[0]) {
                    *line = shown.clone();
                } else if rank < CONTENDERS || loss(line) <= allowed {
                    let playouts = if rank < CONTENDERS { nodes / 2 } else { nodes / 10 };
                    *line = self.try_move(position, line.moves[0], playouts)?;
                }
                *right = loss(line) <= allowed;
            }
        }
        others.extend([(best.clone(), true), (played.clone(), false)]);
        Ok(Quiz { answers: others, is_mate })
    }
}

impl Quiz {
    /// For the page: by each legal move, what to say and the line to play.
    pub(super) fn to_json(&self, position: &Position, language: Language) -> Value {
        let answer = |(line, right): &(Line, bool)| {
            let (mv, rate) =
                (language.line(position, &line.moves[..1]), percent(line.score.win_rate().get()));
            let reply = line
                .moves
                .get(1..2)
                .map(|reply| language.line(&position.after(line.moves[0]), reply));
            let (basis, text) = match (*right, self.is_mate, reply) {
                (true, true, _) => (
                    Basis::Proved,
                    language.pick(format!("Right: {mv} mates."), format!("正解。{mv}で詰みます。")),
                ),
                (false, true, _) => (
                    Basis::Searched,
                    language.pick(
                        format!("No mate is found after {mv}."),
                        format!("{mv}では詰みが見つかりません。"),
                    ),
                ),
                (true, ..) => (
                    Basis::Searched,
                    language.pick(
                        format!("Right: {mv} keeps a win rate of {rate}%."),
                        format!("正解。{mv}なら勝率{rate}%です。"),
                    ),
                ),
                (.., None) => (
                    Basis::Searched,
                    language
                        .pick(format!("{mv} leaves {rate}%."), format!("{mv}は勝率{rate}%です。")),
                ),
                (.., Some(reply)) => (
                    Basis::Searched,
                    language.pick(
                        format!("{mv} is met by {reply}, and leaves {rate}%."),
                        format!("{mv}は{reply}とされて勝率{rate}%です。"),
                    ),
                ),
            };
            let shown =
                if *right { &line.moves[..] } else { &line.moves[..line.moves.len().min(2)] };
            let fields = json!({ "right": right, "text": text, "basis": basis, "steps": page::played(position, shown, language) });
            (line.moves[0].to_usi(), fields)
        };
        self.answers.iter().map(answer).collect::<Map<_, _>>().into()
    }
}
