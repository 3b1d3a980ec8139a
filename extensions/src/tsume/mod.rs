//! For composers: whether a mate problem is sound, and how beautiful it is.

mod answer;
mod check;
mod collection;
mod composers;
mod detect;
mod difficulty;
mod motif;
mod name;
mod omissions;
mod score;
mod variations;

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use mate::{Budget, Problem};
use shogi::record::{Record, Variation};
use shogi::{Move, Position};

use crate::Error;
pub use answer::Answer;
pub use check::Check;
pub use collection::Collection;
pub use composers::favourite_motifs;
use name::{Name, Readers};
pub use omissions::omissions;
pub use score::Score;

/// A problem as its composer set it.
#[derive(Debug, Clone)]
pub struct Composition {
    name: Name,
    composer: Option<String>,
    /// The defender holds every spare piece.
    position: Position,
    /// The composer's solution, or as much of it as was given.
    intended: Vec<Move>,
    variations: Vec<Variation>,
}

/// What one problem may take.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// In all.
    pub time: Duration,
    /// Positions that the solver may expand for each of its tasks.
    pub nodes: Option<u64>,
    /// Once this is set, the work ends as if the time were up.
    pub stop: Option<&'static AtomicBool>,
}

impl Effort {
    /// `share` of the time, from now.
    fn budget(self, share: f32) -> Budget<'static> {
        let time = self.time.mul_f32(share);
        Budget {
            nodes: self.nodes,
            deadline: Instant::now().checked_add(time),
            stop: self.stop,
            shortening: Some(time.mul_f32(0.8)),
        }
    }
}

/// The index of the first move of `line` that is illegal, or is the attacker's and is not a check.
fn first_misfit(position: &Position, line: &[Move]) -> Option<usize> {
    let mut position = position.clone();
    for (index, &mv) in line.iter().enumerate() {
        if !position.is_legal(mv) || index % 2 == 0 && !position.gives_check(mv) {
            return Some(index);
        }
        position.play(mv);
    }
    None
}

fn problem_of(position: &Position) -> Result<Problem, Error> {
    Problem::new(position)
        .ok_or_else(|| Error::Input("the side to move has no king to mate".into()))
}

/// A record's problem and solution. A diagram's moves solve it, while a game's lead to the problem.
pub fn problem_in(record: &Record) -> (Position, Vec<Move>) {
    match record.handicap() {
        Some(_) => (record.end(), Vec::new()),
        None => (record.start(), record.moves()),
    }
}

impl Composition {
    /// The problem in `position`, with the moves that led to it. If those are checks by one side
    /// and the other is now to answer, they are taken for the solution of the position before them.
    ///
    /// # Errors
    /// The defender has no king.
    pub fn of_position(name: &str, mut position: Position) -> Result<Self, Error> {
        let moves: Option<Vec<Move>> = position.moves().collect();
        let mut start = position.clone();
        let is_check = (0..position.moves().len()).all(|back| {
            let checks = back % 2 == 1 || start.in_check();
            start.undo();
            checks
        });
        let intended = moves.filter(|moves| is_check && moves.len() % 2 == 1).unwrap_or_default();
        if !intended.is_empty() {
            position = start;
        }
        Self::new(name, None, None, &position, intended)
    }

    /// What [`problem_in`] finds, with the record's title and composer.
    ///
    /// # Errors
    /// The defender has no king, or a move of the solution is not a check.
    pub fn of_record(name: &str, record: &Record) -> Result<Self, Error> {
        let title = ["作品名", "表題"].into_iter().find_map(|key| record.header(key));
        let composer = ["作者", "作者名"].into_iter().find_map(|key| record.header(key));
        let (position, solution) = problem_in(record);
        let variations = if solution.is_empty() { Vec::new() } else { record.variations() };
        Ok(Self::new(name, title, composer, &position, solution)?.with_variations(variations))
    }

    fn new(
        name: &str,
        title: Option<&str>,
        composer: Option<&str>,
        position: &Position,
        intended: Vec<Move>,
    ) -> Result<Self, Error> {
        let position = position.with_spare_pieces_to_defender();
        problem_of(&position)?;
        Self {
            name: Name { path: name.into(), file: name.into(), title: title.map(str::to_owned) },
            composer: composer.map(str::to_owned),
            position,
            intended: Vec::new(),
            variations: Vec::new(),
        }
        .with_solution(intended)
    }

    /// With `moves` as the composer's solution, in place of the record's and its variations.
    ///
    /// # Errors
    /// One is illegal, or is the attacker's and is not a check.
    pub fn with_solution(self, moves: Vec<Move>) -> Result<Self, Error> {
        if let Some(index) = first_misfit(&self.position, &moves) {
            return Err(Error::Input(format!(
                "move {} of the solution ({}) is not a legal check or answer",
                index + 1,
                moves[index]
            )));
        }
        Ok(Self { intended: moves, variations: Vec::new(), ..self })
    }

    /// With the branches of its solution.
    fn with_variations(self, variations: Vec<Variation>) -> Self {
        Self { variations, ..self }
    }

    /// With `file` standing for its path on a page, which may be passed on to others.
    pub fn with_name_on_page(self, file: String) -> Self {
        Self { name: Name { file, ..self.name }, ..self }
    }

    /// Its path and title.
    pub fn name(&self) -> String {
        self.name.full(Readers::Owner)
    }

    /// The same, as a page shows it.
    pub fn name_on_page(&self) -> String {
        self.name.full(Readers::Anyone)
    }

    /// The position to solve.
    pub fn position(&self) -> &Position {
        &self.position
    }

    fn problem(&self) -> Problem {
        Problem::new(&self.position).expect("checked when it was made")
    }

    fn heading(&self, readers: Readers) -> String {
        match &self.composer {
            Some(composer) => format!("{} / {composer}", self.name.full(readers)),
            None => self.name.full(readers),
        }
    }
}
