//! A mate problem with its composer's solution.

use mate::Problem;
use shogi::record::{Record, Variation};
use shogi::{Move, Position};

use super::name::{Name, Readers};
use crate::Error;

/// A problem as its composer set it.
#[derive(Debug, Clone)]
pub struct Composition {
    pub(super) name: Name,
    pub(super) composer: Option<String>,
    /// The defender has a king, and holds every spare piece.
    pub(super) position: Position,
    /// The composer's solution, or as much of it as was given.
    pub(super) intended: Vec<Move>,
    pub(super) variations: Vec<Variation>,
}

/// The index of the first move of `line` that is illegal, or is the attacker's and is not a check.
pub(super) fn first_invalid_move(position: &Position, line: &[Move]) -> Option<usize> {
    let mut position = position.clone();
    for (index, &mv) in line.iter().enumerate() {
        if !position.is_legal(mv) || index % 2 == 0 && !position.gives_check(mv) {
            return Some(index);
        }
        position.play(mv);
    }
    None
}

pub(super) fn problem_of(position: &Position) -> Result<Problem, Error> {
    Problem::new(position)
        .ok_or_else(|| Error::Input("the side to move has no king to mate".into()))
}

/// A record's problem and its solution. If the record starts from a diagram, its moves are the
/// solution. If it is a game, the problem is its last position, and no solution is given.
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
        let are_all_checks = (0..position.moves().len()).all(|back| {
            let checks = back % 2 == 1 || start.in_check();
            start.undo();
            checks
        });
        let mut intended = Vec::new();
        if let Some(moves) = moves
            && are_all_checks
            && moves.len() % 2 == 1
        {
            intended = moves;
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
        if let Some(index) = first_invalid_move(&self.position, &moves) {
            return Err(Error::Input(format!(
                "move {} of the solution ({}) is not a legal check or answer",
                index + 1,
                moves[index]
            )));
        }
        Ok(Self { intended: moves, variations: Vec::new(), ..self })
    }

    /// With the branches of its solution.
    pub(super) fn with_variations(self, variations: Vec<Variation>) -> Self {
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

    /// Its file and title, without the folders that the user keeps it in.
    pub fn name_on_page(&self) -> String {
        self.name.full(Readers::Anyone)
    }

    /// The position to solve.
    pub fn position(&self) -> &Position {
        &self.position
    }

    pub(super) fn problem(&self) -> Problem {
        Problem::new(&self.position).expect("checked when it was made")
    }

    pub(super) fn heading(&self, readers: Readers) -> String {
        match &self.composer {
            Some(composer) => format!("{} / {composer}", self.name.full(readers)),
            None => self.name.full(readers),
        }
    }
}
