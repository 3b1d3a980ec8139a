//! 好手: the best move, where it was hard to find and the natural moves are clearly worse.

use engine::{Line, WinRate};
use shogi::{Move, Position};

use super::scan::{MainLine, Scan};
use super::verdict::Verdict;
use crate::analysis::{Analyst, Network, Request, map_in_parallel};
use crate::commentary::reasons::{Reason, find_reasons};
use crate::commentary::sentence::without_pass;
use crate::commentary::{Sentence, Topic, quote};
use crate::concepts::material::{MIN_NOTABLE, immediate_gain, is_recapture};
use crate::{Error, Text};

const MAX_GOOD_MOVES: usize = 3;
/// So many moves of a game are tested by further searches.
const MAX_CANDIDATES: usize = 4;
/// A move is hard to find below this prior, and a sacrifice below the higher one.
const MAX_PRIOR: f32 = 0.15;
const MAX_PRIOR_OF_SACRIFICE: f32 = 0.5;
/// So many other moves, those with the highest priors, count as the natural ones.
const NATURAL_MOVES: usize = 2;
/// Each of them must lose this much win rate.
const MIN_LOSS_OF_NATURAL_MOVE: f32 = 0.1;
/// In the position's own search, every other move with so many visits must lose this much.
const MIN_VISITS_OF_RIVAL: u64 = 5;
const MIN_LOSS_OF_RIVAL: f32 = 0.06;
/// A move that leaves its player clearly worse is not praised.
const MIN_RATE_AFTER: WinRate = WinRate::new(0.4);

/// A move that is praised.
pub(super) struct GoodMove {
    pub(super) index: usize,
    pub(super) sentences: Vec<Sentence>,
}

/// A move that looks good and hard to find, before the natural moves have been searched.
struct Candidate {
    index: usize,
    /// How far the position's own search puts it ahead of the next best move.
    margin: f32,
    natural_moves: Vec<Move>,
}

/// The clearest first.
pub(super) fn find_good_moves(
    analysts: &mut [Box<dyn Analyst>],
    network: &Network,
    game: &MainLine,
    scan: &Scan,
    verdicts: &[Verdict],
    request: Request,
) -> Result<Vec<GoodMove>, Error> {
    let mut candidates = Vec::new();
    for index in (0..verdicts.len()).filter(|&index| verdicts[index].better.is_none()) {
        candidates.extend(candidate(network, game, scan, index)?);
    }
    candidates.sort_by(|a, b| b.margin.total_cmp(&a.margin));
    candidates.truncate(MAX_CANDIDATES);
    let confirmed = map_in_parallel(analysts, &candidates, |analyst, candidate| {
        confirm(analyst, game, scan, candidate, request)
    })?;
    let mut good_moves: Vec<GoodMove> = Vec::new();
    for good in confirmed.into_iter().flatten() {
        // Two moves running are one idea.
        if good_moves.iter().all(|other| other.index.abs_diff(good.index) != 2) {
            good_moves.push(good);
        }
    }
    good_moves.truncate(MAX_GOOD_MOVES);
    Ok(good_moves)
}

/// Anyone finds an answer to a check, a recapture, or a piece that is there for the taking.
fn is_obvious(position: &Position, mv: Move) -> bool {
    position.in_check() || is_recapture(position, mv) || immediate_gain(position, mv) >= MIN_NOTABLE
}

/// Move `index` is the best one of its position.
fn candidate(
    network: &Network,
    game: &MainLine,
    scan: &Scan,
    index: usize,
) -> Result<Option<Candidate>, Error> {
    let (position, mv) = (game.position(index), game.moves[index]);
    let mover = position.turn();
    let rate = scan.positions[index + 1].assessment.win_rate().for_opponent();
    let continues_mate = index >= 1 && scan.positions[index - 1].mating_side() == Some(mover);
    let margin = (scan.positions[index].assessment.lines.iter())
        .filter(|line| line.moves[0] != mv && line.visits >= MIN_VISITS_OF_RIVAL)
        .map(|line| scan.scale.loss(mover, rate, line.score.win_rate()))
        .reduce(f32::min)
        .unwrap_or(MIN_LOSS_OF_RIVAL);
    if rate < MIN_RATE_AFTER
        || margin < MIN_LOSS_OF_RIVAL
        || continues_mate
        || is_obvious(&position, mv)
    {
        return Ok(None);
    }
    let priors = network.opinion(&position)?.priors;
    let is_sacrifice = immediate_gain(&position, mv) <= -MIN_NOTABLE;
    let max_prior = if is_sacrifice { MAX_PRIOR_OF_SACRIFICE } else { MAX_PRIOR };
    if priors.iter().any(|&(known, prior)| known == mv && prior >= max_prior) {
        return Ok(None);
    }
    let others = priors.into_iter().map(|(other, _)| other).filter(|&other| other != mv);
    Ok(Some(Candidate { index, margin, natural_moves: others.take(NATURAL_MOVES).collect() }))
}

/// `None` if a natural move does nearly as well, or if we cannot say why the move is good.
fn confirm(
    analyst: &mut dyn Analyst,
    game: &MainLine,
    scan: &Scan,
    &Candidate { index, ref natural_moves, .. }: &Candidate,
    request: Request,
) -> Result<Option<GoodMove>, Error> {
    let position = game.position(index);
    let played = scan.positions[index + 1].assessment.preceded_by(game.moves[index]);
    analyst.forget();
    let mut most_natural = None;
    for &mv in natural_moves {
        let line = analyst.assess_move(&position, mv, request)?;
        if played.score.win_rate() - line.score.win_rate() < MIN_LOSS_OF_NATURAL_MOVE {
            return Ok(None);
        }
        most_natural.get_or_insert(line);
    }
    let Some(natural) = most_natural else { return Ok(None) };
    let threat = scan.positions[index].mating_threat.as_ref();
    let reasons = find_reasons(analyst, &position, &played, threat, request)?;
    Ok(reasons.first().map(|reason| GoodMove {
        index,
        sentences: vec![
            reason_sentence(&position, reason, played.visits),
            comparison(&position, &played, &natural),
        ],
    }))
}

fn reason_sentence(position: &Position, reason: &Reason, visits: u64) -> Sentence {
    let text = reason.as_sentence(position);
    let sentence = if reason.is_proved {
        Sentence::proved(Topic::Best, position, text)
    } else {
        Sentence::searched(Topic::Best, position, text, visits)
    };
    sentence.with_line(reason.line.clone()).with_squares(reason.squares.clone())
}

fn comparison(position: &Position, played: &Line, natural: &Line) -> Sentence {
    let Text { english, japanese } = quote::moves(position, &natural.moves[..1]);
    let (kept, left) = (played.score.win_rate().percent(), natural.score.win_rate().percent());
    let text = Text::new(
        format!("It keeps a win rate of {kept}%, where the natural {english} leaves {left}%."),
        format!("この手で勝率は{kept}%です。自然に見える{japanese}では{left}%にとどまります。"),
    );
    Sentence::searched(Topic::Alternative, position, text, natural.visits)
        .with_line(without_pass(&natural.moves))
}
