//! How hard a problem is to solve. The scales are our own, and have not been compared with solvers' times.

use mate::{Budget, Problem, Solver, Verdict};
use shogi::{Move, Position};

use super::detect::checks;
use super::json;
use crate::analysis::Network;
use crate::json::Number;
use crate::{Error, Language};

/// A wrong check (a try) can nearly work only if at most this many defences refute it.
const MAX_REFUTATIONS: usize = 1;
/// A try whose every defence refutes it counts only if the solver needs this many nodes to see that.
const MIN_REFUTING_NODES: u64 = 30;
/// A defence is taken to refute a try if no mate shows within this many nodes.
const MAX_MATING_NODES: u64 = 20_000;
/// This many bits of uncertainty come to about 6.7 on the scale from 1 to 10.
const SCALE_BITS: f32 = 24.0;

/// How hard a problem is for a beginner and for an expert, each from 1 to 10.
#[derive(Debug, Clone, Copy)]
pub(super) struct Difficulty {
    pub beginner: f32,
    pub expert: f32,
    /// Wrong checks, along the whole solution, that nearly work.
    pub tries: usize,
    /// Whether there was time to look at every check. If not, `tries` and `expert` may be more.
    pub is_complete: bool,
}

/// Whether the wrong `check` nearly works, or `None` if the time ran out first.
fn nearly_works(
    solver: &mut Solver,
    position: &Position,
    check: Move,
    budget: Budget,
) -> Option<bool> {
    let after = position.after(check);
    let evasions = after.legal_moves();
    let nodes_before = solver.nodes();
    let mut refutations = 0;
    for &evasion in evasions.iter() {
        let problem = Problem::new(&after.after(evasion)).expect("a problem has a king");
        match solver.mates_starting_with(
            &problem,
            None,
            None,
            Budget { nodes: Some(MAX_MATING_NODES), ..budget },
        ) {
            Verdict::Mate(()) => {}
            Verdict::Unknown if budget.is_cancelled() => return None,
            _ if refutations == MAX_REFUTATIONS => return Some(false),
            _ => refutations += 1,
        }
    }
    Some(
        refutations > 0
            && (evasions.len() > refutations
                || solver.nodes() - nodes_before >= MIN_REFUTING_NODES),
    )
}

/// How many bits the network lacks to pick `mv` among `checks`.
fn surprise(
    network: &Network,
    position: &Position,
    mv: Move,
    checks: &[Move],
) -> Result<f32, Error> {
    let priors = network.opinion(position)?.priors;
    let prior_of = |moves: &[Move]| {
        priors.iter().filter(|(mv, _)| moves.contains(mv)).map(|(_, prior)| prior).sum::<f32>()
    };
    let share = prior_of(&[mv]) / prior_of(checks).max(1e-9);
    Ok(-share.max(1e-3).log2())
}

/// Bits of uncertainty on the scale from 1 to 10.
fn on_scale(bits: f32) -> f32 {
    10.0 - 9.0 * (-bits / SCALE_BITS).exp()
}

impl Difficulty {
    /// Both figures count the network's surprise at each check. A beginner also has to look at every
    /// check, and an expert only at those that nearly work.
    pub(super) fn of(
        network: &Network,
        solver: &mut Solver,
        start: &Position,
        line: &[Move],
        budget: Budget,
    ) -> Result<Self, Error> {
        let mut position = start.clone();
        let mut beginner_bits = 0.0;
        let mut expert_bits = 0.0;
        let mut tries = 0;
        let mut is_complete = true;
        for (ply, &mv) in line.iter().enumerate() {
            if ply % 2 == 0 {
                let checks = checks(&position);
                let surprise = surprise(network, &position, mv, &checks)?;
                let mut tries_here = 0;
                for &other in checks.iter().filter(|&&other| other != mv) {
                    match nearly_works(solver, &position, other, budget) {
                        Some(works) => tries_here += usize::from(works),
                        None => is_complete = false,
                    }
                }
                beginner_bits += surprise + (checks.len().max(1) as f32).log2();
                expert_bits += (surprise + (1.0 + tries_here as f32).log2()) / 2.0;
                tries += tries_here;
            }
            position.play(mv);
        }
        Ok(Self {
            beginner: on_scale(beginner_bits),
            expert: on_scale(expert_bits),
            tries,
            is_complete,
        })
    }

    pub(super) fn to_json(self) -> json::Difficulty {
        json::Difficulty {
            beginner: Number(self.beginner),
            expert: Number(self.expert),
            tries: self.is_complete.then_some(self.tries),
            tries_at_least: self.tries,
        }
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
    assert_eq!(cut_short.to_json().tries, None);
    assert!(cut_short.sentence(Language::Japanese).contains("4.0以上。有力な紛れは不明"));
}
