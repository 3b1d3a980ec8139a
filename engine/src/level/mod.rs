//! A player that is as strong as a person, and errs as one does.
//!
//! It always uses the embedded network, so that a level is the same on every machine. It looks
//! for a mate of its length, then follows its opening plan (`plan.rs`) while that is safe. Otherwise
//! it may overlook something (`oversight.rs`), thinks of moves as amateurs do (`taste.rs`), and
//! compares them by a short search.

mod fit;
mod habits;
mod oversight;
mod plan;
mod resign;
mod skill;
mod taste;

use std::sync::Arc;

use mate::{Budget, Problem, Solver, Verdict};
use nn::{Backend, Query};
use shogi::{Move, Position, Repetition};
use strum::VariantArray;

use crate::{
    Control, Engine, Limits, Line, MateGate, Player, PlayerError, Report, Score, Settings, WinRate,
};
pub use fit::fit_levels;
use oversight::Oversight;
pub use plan::Opening;
use plan::Plan;
pub use skill::Level;
use skill::Skill;
use taste::{AMATEURS, look_at, thinkable_moves};

const MEMORY_BYTES: usize = 16 << 20;
const MATE_NODES: u64 = 20_000;
/// Nobody thinks of a move that is this much less likely than the most natural one.
const MIN_RELATIVE_CHANCE: f32 = 0.002;
/// A planned move may be this much worse than the most natural one, in logits of the win rate.
const MAX_COST_OF_PLAN: f32 = 0.35;

/// Plays at a [`Level`].
pub struct LevelPlayer {
    level: Level,
    skill: Skill,
    opening: Opening,
    backend: Arc<dyn Backend>,
    engine: Engine,
    solver: Solver,
    rng: fastrand::Rng,
    /// Picks this game's plan.
    plan_seed: u64,
}

fn embedded_backend() -> Result<Arc<dyn Backend>, nn::Error> {
    Ok(Arc::new(nn::Native::new(&nn::Model::embedded(), Default::default())?))
}

/// A small search that looks for no mates, under the rules of `wanted`.
fn search_settings(wanted: &Settings) -> Settings {
    Settings {
        memory: MEMORY_BYTES,
        gate: MateGate::Off,
        mate_threads: 0,
        rules: wanted.rules,
        ..Settings::default()
    }
}

/// An index, chosen in proportion to its weight.
fn pick(weights: &[f32], rng: &mut fastrand::Rng) -> usize {
    let mut left = rng.f32() * weights.iter().sum::<f32>();
    let reaches = |weight: &f32| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(reaches).unwrap_or(0)
}

impl LevelPlayer {
    /// Its games differ from run to run.
    ///
    /// # Errors
    /// The embedded network does not run here.
    pub fn new(level: Level, opening: Opening) -> Result<Self, nn::Error> {
        Self::with_seed(level, opening, fastrand::u64(..))
    }

    /// Its games depend only on `seed` and on the opponent.
    ///
    /// # Errors
    /// The embedded network does not run here.
    pub fn with_seed(level: Level, opening: Opening, seed: u64) -> Result<Self, nn::Error> {
        let backend = embedded_backend()?;
        Ok(Self {
            level,
            skill: level.skill(),
            opening,
            engine: Engine::new(vec![Arc::clone(&backend)], search_settings(&Settings::default())),
            backend,
            solver: Solver::new(MEMORY_BYTES / 4),
            rng: fastrand::Rng::with_seed(seed),
            plan_seed: seed,
        })
    }

    fn mate_within_sight(&mut self, position: &Position) -> Option<Line> {
        let (problem, budget) = (Problem::new(position)?, Budget::nodes(MATE_NODES));
        // The shortest is played, so that the next move finds a shorter one still.
        let mate = (1..=self.skill.mate_plies).step_by(2).find_map(|plies| {
            match self.solver.prove_within(&problem, plies, budget) {
                Verdict::Mate(mate) => Some(mate),
                Verdict::NoMate | Verdict::Unknown => None,
            }
        })?;
        let is_allowed = self.engine.settings().rules.allow_mate(position, mate.plies);
        is_allowed.then(|| Line::new(vec![mate.first], Score::Win(mate.plies), 0))
    }

    /// The first of `planned` that is not much worse than the `natural` move.
    fn safe_planned_move(
        &self,
        position: &Position,
        planned: &[Move],
        natural: Move,
    ) -> Result<Option<Move>, nn::Error> {
        // Taking a piece, or taking back, comes before any plan.
        if planned.is_empty() || position.captured_by(natural).is_some() {
            return Ok(None);
        }
        let query = |&mv| Query::new(&position.after(mv), &[]);
        let queries: Vec<Query> = [natural].iter().chain(planned).map(query).collect();
        let replies = self.backend.evaluate(&queries)?;
        let worth = |index: usize| -WinRate::new(replies[index].value).logit();
        let safe = (0..planned.len()).find(|index| worth(index + 1) > worth(0) - MAX_COST_OF_PLAN);
        Ok(safe.map(|index| planned[index]))
    }

    /// The board with whatever is overlooked at this move left out. `None` if nothing is.
    fn imagined_board(&mut self, position: &Position) -> Option<Position> {
        let mut imagined = None;
        for (oversight, usual_chance) in Oversight::VARIANTS.iter().zip(AMATEURS.oversights) {
            if self.rng.f32() >= (1.0 - usual_chance).powf(self.skill.carelessness) {
                let boards = oversight.imagined(imagined.as_ref().unwrap_or(position));
                imagined = self.rng.choice(boards).or(imagined);
            }
        }
        imagined
    }

    /// Draws the level's number of moves from those `ranked`. A move may be drawn twice, so an
    /// obvious one has no rival.
    fn candidates(&mut self, ranked: &[(Move, f32)]) -> Vec<Move> {
        let relative = ranked.iter().map(|(_, chance)| chance / ranked[0].1);
        let weights: Vec<f32> = relative
            .take_while(|&chance| chance >= MIN_RELATIVE_CHANCE)
            .map(|chance| chance.powf(1.0 / self.skill.temperature))
            .collect();
        let mut drawn: Vec<usize> =
            (0..self.skill.candidates).map(|_| pick(&weights, &mut self.rng)).collect();
        drawn.sort_unstable();
        drawn.dedup();
        drawn.into_iter().map(|index| ranked[index].0).collect()
    }

    /// The moves that it thinks of, among `moves`, whose `logits` are the real board's.
    fn moves_in_mind(
        &mut self,
        position: &Position,
        moves: &[Move],
        logits: &[f32],
    ) -> Result<Vec<Move>, nn::Error> {
        let mut ranked = AMATEURS.ranked(position, moves, logits);
        let natural = ranked[0].0;
        let plan = Plan::of(position, self.opening, self.plan_seed);
        let mut planned = plan.as_ref().map_or(Vec::new(), |plan| plan.next_moves(position));
        planned.retain(|mv| moves.contains(mv));
        if let Some(mv) = self.safe_planned_move(position, &planned, natural)? {
            return Ok(vec![mv]);
        }
        if let Some(seen) = self.imagined_board(position)
            && let Some(imagined) = look_at(self.backend.as_ref(), &seen, moves)?
        {
            ranked = AMATEURS.ranked(position, moves, &imagined.logits);
        }
        let is_unwanted = |mv| {
            plan.as_ref().is_some_and(|plan| plan.is_spoiled_by(position, mv))
                || is_perpetual_check(position, mv)
        };
        ranked.retain(|&(mv, chance)| chance > 0.0 && !is_unwanted(mv));
        // Nobody forgets to take back. A level that reads may still find something better.
        if takes_back(position, natural) && self.skill.candidates == 1 {
            ranked.retain(|&(mv, _)| takes_back(position, mv));
        }
        Ok(if ranked.is_empty() { vec![natural] } else { self.candidates(&ranked) })
    }
}

/// Whether `mv` captures a piece that has just captured.
fn takes_back(position: &Position, mv: Move) -> bool {
    let last = position.last_move().filter(|last| last.to_sq() == mv.to_sq());
    last.zip(position.before_last_move())
        .is_some_and(|(it, before)| before.captured_by(it).is_some())
}

/// Whether `mv` would lose at once, by perpetual check.
fn is_perpetual_check(position: &Position, mv: Move) -> bool {
    position.gives_check(mv) && position.after(mv).fourfold_repetition() == Some(Repetition::Win)
}

impl Player for LevelPlayer {
    fn name(&self) -> String {
        format!("Kansosen Level {}", self.level.number())
    }

    /// Only the rules apply to it.
    fn configure(&mut self, settings: Settings) {
        self.engine.configure(search_settings(&settings));
    }

    fn new_game(&mut self) {
        self.engine.clear();
        self.plan_seed = self.rng.u64(..);
    }

    /// It answers within a moment, whatever the limits are.
    fn think(
        &mut self,
        position: &Position,
        _: &Limits,
        control: &Control,
        _: &mut dyn FnMut(&Report),
    ) -> Result<Report, PlayerError> {
        if let Some(report) = self.engine.answer_by_rules(position, &Limits::default()) {
            return Ok(report);
        }
        if let Some(mate) = self.mate_within_sight(position) {
            return Ok(Report::of_line(mate));
        }
        let moves = thinkable_moves(position);
        let real = self.backend.evaluate(&[Query::new(position, &moves)])?.remove(0);
        let (rate, mate_plies) = (WinRate::new(real.value), self.skill.mate_plies);
        if let Some(score) = resign::resignation(&mut self.solver, position, rate, mate_plies) {
            return Ok(Report::without_move(score));
        }
        let moves = self.moves_in_mind(position, &moves, &real.logits)?;
        if let [only] = moves[..] {
            let score = Score::WinRate(rate.short_of_certain());
            return Ok(Report::of_line(Line::new(vec![only], score, 1)));
        }
        let limits = Limits { moves, ..Limits::nodes(self.skill.playouts) };
        let mut report = self.engine.search(position, &limits, control, |_| {})?;
        report.lines.truncate(1);
        Ok(report)
    }
}
