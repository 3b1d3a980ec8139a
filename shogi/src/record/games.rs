//! The games of one file, with the limits on their number and size.

use super::error::RecordError;
use super::tree::Record;

const MAX_GAMES: usize = 200_000;
const MAX_MOVES_AND_COMMENTS: usize = 5_000_000;

/// The games read so far from one file.
#[derive(Default)]
pub(super) struct Games {
    pub list: Vec<Result<Record, RecordError>>,
    moves_and_comments: usize,
    is_over_limit: bool,
}

impl Games {
    /// Adds a game. If that exceeds a limit, one error at `line` replaces all the games.
    pub(super) fn push(&mut self, line: usize, game: Result<Record, RecordError>) {
        if let Ok(record) = &game {
            self.moves_and_comments +=
                record.nodes.iter().map(|node| 1 + node.notes.len()).sum::<usize>();
        }
        self.list.push(game);
        if self.list.len() > MAX_GAMES || self.moves_and_comments > MAX_MOVES_AND_COMMENTS {
            let cause = format!(
                "more than {MAX_GAMES} games or {MAX_MOVES_AND_COMMENTS} moves and comments"
            );
            self.list = vec![Err(RecordError { line, cause })];
            self.is_over_limit = true;
        }
    }

    /// Whether the file has been refused, so that its reader must stop.
    pub(super) fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }
}
