//! Reviewing a game: every move judged, and the few that decided it explained.

mod balance;
mod digest;
mod kif;
mod page;
mod player;
mod quiz;
mod scan;
mod summary;

use std::time::{Duration, Instant};

use engine::{Line, Score};
use shogi::record::Record;
use shogi::{Move, Position};

use crate::explain::{Branch, Objection, Remark, Request, Role, ThreatKind};
use crate::parallel::share_out;
use crate::saliency::{Map, Recipe};
use crate::{Assessment, Desk, Error, Language, Phase};
use balance::Balance;
pub use digest::Digest;
pub use player::PlayerReport;
use quiz::Quiz;
use scan::{Judged, Look, Scan, SecondLooks};

const DEFAULT_NODES: u64 = 1000;
/// Without a node count, second looks end once this much has been spent for each move.
const TIME_A_MOVE: Duration = Duration::from_millis(320);
/// The longest game that is reviewed. The longest professional game had 420 moves.
const MAX_MOVES: usize = 2000;
/// Three turning points are shown if there are any worth the name, and five if they are mistakes.
const MOMENTS: [(usize, f32); 2] = [(3, 0.02), (5, 0.1)];

/// ShogiHome's names for a move that loses 5, 10, 20 and 50 points of win rate.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Label {
    Inaccuracy,
    Dubious,
    Mistake,
    Blunder,
}

impl Label {
    const ALL: [Self; 4] = [Self::Inaccuracy, Self::Dubious, Self::Mistake, Self::Blunder];

    fn of(loss: f32) -> Option<Self> {
        Self::ALL
            .into_iter()
            .zip([0.05, 0.1, 0.2, 0.5])
            .rfind(|(_, least)| loss >= *least)
            .map(|(label, _)| label)
    }

    fn name(self, language: Language) -> &'static str {
        language.pick(
            ["Inaccuracy", "Dubious", "Mistake", "Blunder"],
            ["緩手", "疑問手", "悪手", "大悪手"],
        )[self as usize]
    }
}

/// Both are proved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
enum MateSlip {
    Missed,
    Allowed,
}

impl MateSlip {
    fn name(self, language: Language) -> &'static str {
        language.pick(["Missed mate", "Allowed mate"], ["詰み逃し", "頓死"])[self as usize]
    }
}

/// What is said about a move. It holds no position: each would carry the whole game before it.
struct Commentary {
    remarks: Vec<Remark>,
    tree: Option<Vec<Branch>>,
    objection: Option<Objection>,
}

/// The judgement of one move.
struct Verdict {
    mv: Move,
    phase: Phase,
    /// The mover's win rate that it gave away, by [`Balance::loss`].
    loss: f32,
    /// The best other move, if it is better.
    better: Option<Line>,
    slip: Option<MateSlip>,
    /// For a marked move or a turning point. Only a turning point has a tree and a quiz.
    explanation: Option<Commentary>,
    quiz: Option<Quiz>,
}

impl Verdict {
    fn label(&self) -> Option<Label> {
        Label::of(self.loss)
    }

    /// What the move is called: its label, then its slip.
    fn names(&self, language: Language) -> Vec<&'static str> {
        let label = self.label().map(|label| label.name(language));
        label.into_iter().chain(self.slip.map(|slip| slip.name(language))).collect()
    }

    fn is_marked(&self) -> bool {
        self.label().is_some() || self.slip.is_some()
    }

    /// How much it decided. A short mate is worth learning from even if the game stayed won.
    fn weight(&self) -> f32 {
        let is_short = self.better.as_ref().is_some_and(|line| line.moves.len() <= 9);
        self.loss
            + if self.slip == Some(MateSlip::Allowed) || self.slip.is_some() && is_short {
                0.1
            } else {
                0.0
            }
    }
}

/// A reviewed game.
pub struct Review {
    record: Record,
    judge: String,
    balance: Balance,
    /// One for each position, the last included.
    looks: Vec<Look>,
    maps: Vec<Map>,
    verdicts: Vec<Verdict>,
    /// The turning points, as indices of moves, in order.
    moments: Vec<usize>,
}

fn turning_points(verdicts: &[Verdict]) -> Vec<usize> {
    let mut ranked: Vec<usize> =
        (0..verdicts.len()).filter(|&index| verdicts[index].better.is_some()).collect();
    ranked.sort_by(|&a, &b| verdicts[b].weight().total_cmp(&verdicts[a].weight()));
    let qualifies = |&(rank, index): &(usize, usize)| {
        MOMENTS.iter().any(|&(most, least)| rank < most && verdicts[index].weight() >= least)
    };
    let mut moments: Vec<usize> =
        ranked.into_iter().enumerate().take_while(qualifies).map(|(_, index)| index).collect();
    moments.sort_unstable();
    moments
}

/// Does `work` with the desks set to the record's rule for entered kings, if it states one.
fn under_rule_of<T>(record: &Record, desks: &mut [Desk], work: impl FnOnce(&mut [Desk]) -> T) -> T {
    let Some(rule) = record.declaration_rule() else { return work(desks) };
    let usual: Vec<_> = desks.iter_mut().map(|desk| desk.set_entering_king_rule(rule)).collect();
    let result = work(desks);
    for (desk, rule) in desks.iter_mut().zip(usual) {
        desk.set_entering_king_rule(rule);
    }
    result
}

/// For each move of a game: the mover's win rate before it, and how much of that it loses.
pub fn losses(desks: &mut [Desk], record: &Record, nodes: u64) -> Result<Vec<(f32, f32)>, Error> {
    let scan = Scan::new(record, nodes, SecondLooks::All, &|_| {})?;
    let Judged { looks, verdicts, .. } = under_rule_of(record, desks, |desks| scan.judge(desks))?;
    Ok(looks
        .iter()
        .zip(verdicts)
        .map(|(look, verdict)| (look.assessment.score.win_rate().get(), verdict.loss))
        .collect())
}

/// What is wrong with the move `played`. In a handicap game its `loss` may be far more than the
/// fall in the win rate, by which alone it would be called a good move.
fn object(
    desk: &mut Desk,
    position: &Position,
    assessment: &Assessment,
    played: Line,
    loss: f32,
    nodes: u64,
) -> Objection {
    let best = assessment.score.win_rate().get();
    let score =
        Score::WinRate(engine::WinRate::new(best.max(played.score.win_rate().get() + loss)));
    let raised = Assessment { score, lines: assessment.lines.clone() };
    Objection { best, ..desk.object(position, &raised, played, Role::Played, nodes) }
}

impl Review {
    /// Reviews the main line of `record`, on a thread for each of `desks`. Every position gets
    /// `nodes`; by default, doubtful moves get several times as many as the others. `progress` is told the share done.
    ///
    /// # Errors
    /// The game is too long, or the backend or the judge failed.
    pub fn new(
        desks: &mut [Desk],
        record: Record,
        nodes: Option<u64>,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, Error> {
        under_rule_of(&record, desks, |desks| Self::of(desks, &record, nodes, progress))
    }

    fn of(
        desks: &mut [Desk],
        record: &Record,
        nodes: Option<u64>,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Self, Error> {
        let (start, moves) = (record.start(), record.moves());
        let second_looks = match nodes {
            Some(_) => SecondLooks::None,
            None => SecondLooks::Until(Instant::now() + TIME_A_MOVE * moves.len() as u32),
        };
        let nodes = nodes.unwrap_or_else(|| desks[0].affordable(DEFAULT_NODES));
        let scanned = |share: f32| progress(0.8 * share);
        let Judged { balance, looks, mut verdicts } =
            Scan::new(record, nodes, second_looks, &scanned)?.judge(desks)?;
        let moments = turning_points(&verdicts);
        let others = (0..moves.len())
            .filter(|index| verdicts[*index].is_marked() && !moments.contains(index));
        let chosen: Vec<usize> = moments.iter().copied().chain(others).collect();
        let counter = scan::Counter::new(chosen.len());
        let explained = share_out(desks, &chosen, |desk, &index| {
            let (position, verdict) = (start.after_line(&moves[..index]), &verdicts[index]);
            let (is_moment, played) =
                (moments.contains(&index), looks[index + 1].as_reply_to(verdict.mv));
            let assessment = looks[index].assessment.clone();
            desk.clear();
            let objection = object(desk, &position, &assessment, played, verdict.loss, nodes);
            let request = Request {
                nodes: if is_moment { nodes * 3 / 2 } else { nodes },
                tree: is_moment,
                sentences: true,
                ..Request::default()
            };
            let played = objection.line.clone();
            let found = desk.elaborate(&position, &request, assessment, Some(objection))?;
            let is_problem = verdict.slip == Some(MateSlip::Missed);
            let quiz = (is_moment || is_problem)
                .then(|| desk.quiz(&found, &played, balance, nodes))
                .transpose()?;
            progress(0.8 + 0.2 * counter.step());
            let (remarks, tree, objection) = (found.remarks, found.tree, found.objection);
            Ok((Commentary { remarks, tree, objection }, quiz))
        })?;
        for (index, (explanation, quiz)) in chosen.into_iter().zip(explained) {
            (verdicts[index].explanation, verdicts[index].quiz) = (Some(explanation), quiz);
        }
        let maps = share_out(desks, &Vec::from_iter(0..looks.len()), |desk, &index| {
            desk.saliency(&start.after_line(&moves[..index]), Recipe::default())
        })?;
        let (record, judge) = (record.clone(), desks[0].judge());
        Ok(Self { record, judge, balance, looks, maps, verdicts, moments })
    }

    /// Visits each position, from the first to the last, with its index.
    fn for_each_position(&self, mut visit: impl FnMut(usize, &Position)) {
        let mut position = self.record.start();
        for (index, verdict) in self.verdicts.iter().enumerate() {
            visit(index, &position);
            position.play(verdict.mv);
        }
        visit(self.verdicts.len(), &position);
    }

    /// A copy of each position, from the first to the last.
    fn positions(&self) -> impl Iterator<Item = Position> + '_ {
        let mut moves = self.verdicts.iter().map(|verdict| verdict.mv);
        std::iter::successors(Some(self.record.start()), move |position| {
            Some(position.after(moves.next()?))
        })
    }

    /// The sentence on a mate, threatmate or brinkmate in the position with this index, unless
    /// the next move's own sentences tell it, or the mate is only being played out.
    fn threat_at(&self, index: usize) -> Option<Remark> {
        let threat = self.looks[index].threat.clone()?;
        let is_mate = |look: &Look| {
            look.threat.as_ref().is_some_and(|it| it.kind == ThreatKind::Mate && it.by == threat.by)
        };
        let goes_on = index > 0 && is_mate(&self.looks[index]) && is_mate(&self.looks[index - 1]);
        let is_told = self.verdicts.get(index).is_some_and(|verdict| verdict.explanation.is_some());
        (!is_told && (!goes_on || index == self.verdicts.len())).then_some(Remark::Threat(threat))
    }
}
