//! Making an opening book from games, in YaneuraOu's text format.

use std::collections::BTreeMap;

use shogi::record::Record;
use shogi::{Move, Position};

use crate::Error;
use crate::analysis::{Analyst, Progress, Request, map_in_parallel};

/// A move that loses more win rate than this is left out: a book plays its best move, however bad.
const MAX_LOSS: f32 = 0.1;

/// The moves that games have played in their openings.
#[derive(Default)]
pub struct Repertoire {
    /// By SFEN without the move number, which is the order that YaneuraOu expects.
    positions: BTreeMap<String, Played>,
}

struct Played {
    position: Position,
    /// Each move, and the number of games that played it.
    moves: Vec<(Move, u64)>,
}

/// A book's text.
pub struct BookText {
    /// The whole file.
    pub text: String,
    /// The positions that it has moves for.
    pub positions: usize,
    /// The moves that were left out as mistakes.
    pub mistakes: usize,
}

impl Repertoire {
    /// Counts the moves of `record`, up to move number `last_move`.
    pub fn add(&mut self, record: &Record, last_move: u32) {
        let mut position = record.start();
        for mv in record.moves() {
            if position.move_number() > last_move || position.is_repeated() {
                return;
            }
            let sfen = position.sfen();
            let key = sfen.rsplit_once(' ').map_or(&*sfen, |(key, _)| key).to_owned();
            let new = || Played { position: position.clone(), moves: Vec::new() };
            let moves = &mut self.positions.entry(key).or_insert_with(new).moves;
            match moves.iter_mut().find(|(known, _)| *known == mv) {
                Some((_, count)) => *count += 1,
                None => moves.push((mv, 1)),
            }
            position.play(mv);
        }
    }

    /// Keeps only the moves that at least `games` games played. Returns how many positions are left.
    pub fn keep_common(&mut self, games: u64) -> usize {
        self.positions.retain(|_, played| {
            played.moves.retain(|&(_, count)| count >= games);
            !played.moves.is_empty()
        });
        self.positions.len()
    }

    /// Searches every move.
    ///
    /// # Errors
    /// The request was stopped, or the backend or the judge failed.
    pub fn score(
        &self,
        analysts: &mut [Box<dyn Analyst>],
        request: Request,
    ) -> Result<BookText, Error> {
        let all: Vec<&Played> = self.positions.values().collect();
        let progress = Progress::new(request, all.len());
        let scored = map_in_parallel(analysts, &all, |analyst, played| {
            played.lines(analyst, request).inspect(|_| progress.step())
        })?;
        let mut book =
            BookText { text: "#YANEURAOU-DB2016 1.00\n".into(), positions: 0, mistakes: 0 };
        for (played, lines) in all.iter().zip(scored) {
            book.mistakes += played.moves.len() - lines.len();
            if !lines.is_empty() {
                book.positions += 1;
                book.text += &format!("sfen {}\n{}\n", played.position.sfen(), lines.join("\n"));
            }
        }
        Ok(book)
    }
}

impl Played {
    /// A line of the book for each sound move, the best first.
    fn lines(&self, analyst: &mut dyn Analyst, request: Request) -> Result<Vec<String>, Error> {
        let best = analyst.assess(&self.position, request)?;
        let mut sound = Vec::new();
        for &(mv, count) in &self.moves {
            let line = analyst.assess_move(&self.position, mv, request)?;
            let is_best = best.best_moves().first() == Some(&mv);
            if is_best || best.win_rate() - line.score.win_rate() <= MAX_LOSS {
                sound.push((line, count));
            }
        }
        sound.sort_by_key(|(line, _)| -line.score.centipawns());
        let text = |(line, count): &(engine::Line, u64)| {
            let reply = line.moves.get(1).map_or("none".into(), |mv| mv.to_usi());
            let (score, depth) = (line.score.centipawns(), line.moves.len());
            format!("{} {reply} {score} {depth} {count}", line.moves[0])
        };
        Ok(sound.iter().map(text).collect())
    }
}
