//! The tools that every explanation draws on: the network, the search, the solver and the judge.

mod claims;

use std::sync::Arc;

use engine::{Control, Engine, Limits, Line};
use mate::{Budget, Counting, Problem, Solver, Verdict};

use shogi::{EnteringKingRule, Move, Position};

use crate::analyst::{Search, final_score};
use crate::{Analyst, Assessment, Error, Network};

const SOLVER_BYTES: usize = 32 << 20;

/// One thread's means of looking into positions.
pub struct Desk {
    pub(crate) network: Arc<Network>,
    search: Search,
    outside: Option<Box<dyn Analyst>>,
    solver: Solver,
    control: Arc<Control>,
}

impl Desk {
    /// `engine` must search with `network`.
    pub fn new(network: Arc<Network>, engine: Engine) -> Self {
        let model = network.model().profile().name.clone();
        let search = Search { threads: engine.settings().threads, model, engine };
        Self {
            network,
            search,
            outside: None,
            solver: Solver::new(SOLVER_BYTES),
            control: Arc::default(),
        }
    }

    /// A desk on the embedded network, for tests.
    #[cfg(test)]
    pub(crate) fn embedded() -> Self {
        let model = nn::Model::embedded();
        let backend: Arc<dyn nn::Backend> =
            Arc::new(nn::Native::new(&model, Default::default()).unwrap());
        let mut settings = engine::Settings::default();
        (settings.mate_threads, settings.memory) = (0, 64 << 20);
        Self::new(
            Arc::new(Network::new(model, backend.clone())),
            Engine::new(vec![backend], settings),
        )
    }

    /// Makes another engine the judge of scores and lines. Proofs and maps stay ours.
    pub fn set_judge(&mut self, judge: Box<dyn Analyst>) {
        self.outside = Some(judge);
    }

    /// From now on, work ends when `control` says so.
    pub fn set_control(&mut self, control: Arc<Control>) {
        self.control = control;
    }

    /// The most threads that a search may use from now on.
    pub fn set_threads(&mut self, threads: usize) {
        self.search.threads = threads.max(1);
    }

    /// How an entered king wins from now on. Returns the rule that held until now.
    pub fn set_entering_king_rule(&mut self, rule: EnteringKingRule) -> EnteringKingRule {
        let mut settings = self.search.engine.settings().clone();
        let before = std::mem::replace(&mut settings.rules.entering_king, rule);
        self.search.engine.configure(settings);
        before
    }

    /// The playouts that take about as long as `usual` ones of the embedded network do. Default
    /// budgets go through this, so that a stronger model keeps their waiting times.
    pub fn affordable(&self, usual: u64) -> u64 {
        if self.has_outside_judge() {
            usual
        } else {
            (usual as f32 / self.network.cost()).ceil() as u64
        }
    }

    /// So many df-pn nodes take about a fifth as long as the judge's `playouts` do.
    pub(crate) fn solver_share(&self, playouts: u64) -> u64 {
        let cost = if self.has_outside_judge() { 1.0 } else { self.network.cost() };
        ((playouts as f32 * cost * 25.0) as u64).clamp(5_000, 5_000_000)
    }

    /// Forgets what it has learned, so that the next answer does not depend on earlier ones.
    pub(crate) fn clear(&mut self) {
        self.search.engine.clear();
        self.solver.clear();
    }

    /// The judge's name.
    pub fn judge(&self) -> String {
        self.outside.as_deref().unwrap_or(&self.search).name()
    }

    pub(crate) fn has_outside_judge(&self) -> bool {
        self.outside.is_some()
    }

    pub(crate) fn check_time(&self) -> Result<(), Error> {
        if self.control.is_over(1) { Err(Error::Stopped) } else { Ok(()) }
    }

    /// Our search within `limits`. If it is stopped, it answers with what it has.
    pub(crate) fn search(
        &mut self,
        position: &Position,
        limits: &Limits,
    ) -> Result<Assessment, Error> {
        match final_score(position) {
            Some(score) => Ok(Assessment { score, lines: Vec::new() }),
            None => self.search.within(position, limits, &self.control),
        }
    }

    /// The judge's opinion, however little time is left for it.
    pub(crate) fn assess_anyway(
        &mut self,
        position: &Position,
        playouts: u64,
    ) -> Result<Assessment, Error> {
        match &mut self.outside {
            Some(judge) if final_score(position).is_none() => {
                let claimed = judge.assess(position, playouts, &self.control)?;
                self.checked(position, playouts, claimed)
            }
            _ => self.search(position, &Limits::nodes(playouts.max(1))),
        }
    }

    /// The judge's opinion; [`Error::Stopped`] if it was cut short.
    pub(crate) fn assess(
        &mut self,
        position: &Position,
        playouts: u64,
    ) -> Result<Assessment, Error> {
        self.check_time()?;
        let assessment = self.assess_anyway(position, playouts)?;
        self.check_time().map(|()| assessment)
    }

    /// Our own search, whose priors and visits no outside judge gives.
    pub(crate) fn scout(
        &mut self,
        position: &Position,
        playouts: u64,
    ) -> Result<Assessment, Error> {
        self.check_time()?;
        let assessment = self.search.assess(position, playouts, &self.control)?;
        self.check_time().map(|()| assessment)
    }

    /// Searches `mv` properly: from the position after it, since a search barely visits bad moves.
    pub(crate) fn try_move(
        &mut self,
        position: &Position,
        mv: Move,
        playouts: u64,
    ) -> Result<Line, Error> {
        Ok(line_through(mv, &self.assess(&position.after(mv), playouts)?))
    }

    fn budget(control: &Control, nodes: u64) -> Budget<'_> {
        Budget {
            deadline: control.deadline(1),
            stop: Some(control.stop_flag()),
            ..Budget::nodes(nodes)
        }
    }

    /// Whether the side to move mates, within `nodes` of df-pn.
    pub(crate) fn prove(&mut self, position: &Position, nodes: u64) -> Verdict<mate::Mate> {
        let Some(problem) = mate_problem(position) else { return Verdict::NoMate };
        self.solver.prove(&problem, None, Self::budget(&self.control, nodes))
    }

    /// The same, with the line to the mate.
    pub(crate) fn mate_line(&mut self, position: &Position, nodes: u64) -> Verdict<Vec<Move>> {
        let Some(problem) = mate_problem(position) else { return Verdict::NoMate };
        match self.solver.solve(
            &problem,
            Counting::Game,
            Self::budget(&self.control, nodes),
            |_| {},
        ) {
            Verdict::Mate(solution) => Verdict::Mate(solution.line),
            Verdict::NoMate => Verdict::NoMate,
            Verdict::Unknown => Verdict::Unknown,
        }
    }

    pub(crate) fn solver_nodes(&self) -> u64 {
        self.solver.nodes()
    }
}

/// Nobody mates once a repetition has ended the game.
fn mate_problem(position: &Position) -> Option<Problem> {
    if position.fourfold_repetition().is_some() { None } else { Problem::new(position) }
}

/// The line that starts with `mv`, given the assessment of the position after it.
pub(crate) fn line_through(mv: Move, after: &Assessment) -> Line {
    let rest = after.lines.first().map_or(&[][..], |line| &line.moves);
    Line::new([&[mv], rest].concat(), after.score.one_move_earlier(), after.visits())
}
