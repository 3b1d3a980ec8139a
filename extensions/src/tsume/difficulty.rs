//! How hard a problem is to solve. The scales are our own, and have not been compared with solvers' times.

use mate::{Budget, Problem, Solver, Verdict};
use serde_json::{Value, json};
use shogi::{Move, Position};

use super::detect::checks;
use crate::explain::json::number;
use crate::{Error, Language, Network};

/// A try nearly works if so few defences refute it, and refuting it takes the solver some work.
const FEW_REFUTATIONS: usize = 1;
const SOME_WORK: u64 = 30;
/// A defence is taken to refute a try if no mate shows within so many nodes.
const NODES: u64 = 20_000;
/// So many bits of doubt come to about 6.7 on the scale from 1 to 10.
const SCALE: f32 = 24.0;

/// From 1 to 10.
#[derive(Debug, Clone, Copy)]
pub(super) struct Difficulty {
    pub beginner: f32,
    pub expert: f32,
    /// Wrong checks, along the whole solution, that nearly work.
    pub tries: usize,
    /// Whether there was time to look at every check. If not, `tries` and `expert` may be more.
    pub is_complete: bool,
}

/// `None` if the time ran out first.
fn nearly_works(
    solver: &mut Solver,
    position: &Position,
    check: Move,
    budget: Budget,
) -> Option<bool> {
    let (after, before) = (position.after(check), solver.nodes());
    let (evasions, mut refutations) = (after.legal_moves(), 0);
    for &evasion in evasions.iter() {
        let problem = Problem::new(&after.after(evasion)).expect("a problem has a king");
        match solver.mates_by(&problem, None, None, Budget { nodes: Some(NODES), ..budget }) {
            Verdict::Mate(()) => {}
            Verdict::Unknown if budget.is_cancelled() => return None,
            _ if refutations == FEW_REFUTATIONS => return Some(false),
            _ => refutations += 1,
        }
    }
    Some(refutations > 0 && (evasions.len() > refutations || solver.nodes() - before >= SOME_WORK))
}

impl Difficulty {
    /// Both count the network's surprise at each check. A beginner also has to look at every
    /// check, and an expert only at those that nearly work.
    pub(super) fn of(
        network: &Network,
        solver: &mut Solver,
        start: &Position,
        line: &[Move],
        budget: Budget,
    ) -> Result<Self, Error> {
        let (mut position, mut bits, mut tries) = (start.clone(), [0.0_f32; 2], 0);
        let mut is_complete = true;
        for (ply, &mv) in line.iter().enumerate() {
            if ply % 2 == 0 {
                let (all, (_, priors)) = (checks(&position), network.opinion(&position)?);
                let share = |wanted: &dyn Fn(Move) -> bool| {
                    priors.iter().filter(|(mv, _)| wanted(*mv)).map(|(_, prior)| prior).sum::<f32>()
                };
                let surprise = -(share(&|other| other == mv)
                    / share(&|other| all.contains(&other)).max(1e-9))
                .max(1e-3)
                .log2();
                let mut near = 0;
                for &other in all.iter().filter(|&&other| other != mv) {
                    match nearly_works(solver, &position, other, budget) {
                        Some(works) => near += usize::from(works),
                        None => is_complete = false,
                    }
                }
                bits[0] += surprise + (all.len().max(1) as f32).log2();
                bits[1] += (surprise + (1.0 + near as f32).log2()) / 2.0;
                tries += near;
            }
            position.play(mv);
        }
        let [beginner, expert] = bits.map(|bits| 10.0 - 9.0 * (-bits / SCALE).exp());
        Ok(Self { beginner, expert, tries, is_complete })
    }

    pub(super) fn to_json(self) -> Value {
        json!({
            "beginner": number(self.beginner),
            "expert": number(self.expert),
            "tries": self.is_complete.then_some(self.tries),
            "tries_at_least": self.tries,
        })
    }

    pub(super) fn sentence(self, language: Language) -> String {
        let Self { beginner, expert, tries, is_complete } = self;
        let least = if is_complete { "" } else { language.pick("at least ", "以上") };
        let tries = match (is_complete, tries) {
            (true, _) => language.pick(tries.to_string(), format!("{tries}通り")),
            (false, 0) => language
                .pick("unknown, as the time ran out", "不明（制限時間内に調べ切れませんでした）")
                .into(),
            (false, _) => language.pick(
                format!("at least {tries}, as the time ran out"),
                format!("{tries}通り以上（制限時間内に調べ切れませんでした）"),
            ),
        };
        language.pick(
            format!("Difficulty, from 1 to 10: {beginner:.1} for a beginner, {least}{expert:.1} for an expert. Tries that nearly work: {tries}"),
            format!("難易度（1から10）: 初級者には{beginner:.1}、上級者には{expert:.1}{least}。有力な紛れは{tries}"),
        )
    }
}

#[test]
fn a_try_is_unknown_once_the_time_is_up() {
    let position = Position::parse("3sks3/9/4S4/9/9/8B/9/9/9 b S2rb4g4n4l18p 1").unwrap();
    let late = Budget { deadline: Some(std::time::Instant::now()), ..Budget::default() };
    let check = Move::from_usi("S*5b").unwrap();
    let answers = [late, Budget::default()]
        .map(|budget| nearly_works(&mut Solver::new(1 << 20), &position, check, budget));
    assert_eq!(answers, [None, Some(false)]);

    let cut_short = Difficulty { beginner: 5.0, expert: 4.0, tries: 0, is_complete: false };
    assert!(cut_short.to_json()["tries"].is_null());
    assert!(cut_short.sentence(Language::Japanese).contains("4.0以上。有力な紛れは不明"));
}
