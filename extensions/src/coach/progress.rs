//! A player's results by opening, and over time.

use std::collections::BTreeMap;

use super::pupil::{PlayedGame, Turn, wins_and_losses};
use crate::Language;
use crate::document::Block;

/// For the table of openings, and for each period of the trend.
pub(super) const MIN_GAMES: usize = 5;
const MAX_OPENINGS: usize = 8;
const MAX_PERIODS: usize = 5;
/// A game first goes wrong at a move that loses this much.
const MIN_LOSS_OF_FIRST_SLIP: f32 = 0.05;
/// By so many standard errors must two halves differ for a trend to be named.
const MIN_Z_OF_TREND: f32 = 2.0;

pub(super) fn results_in_words<'a>(
    games: impl IntoIterator<Item = &'a PlayedGame>,
    language: Language,
) -> String {
    let [wins, losses] = wins_and_losses(games);
    language.pick(format!("{wins} won, {losses} lost"), format!("{wins}勝{losses}敗"))
}

pub(super) fn mistakes_per_game(games: &[PlayedGame]) -> f32 {
    games.iter().flat_map(PlayedGame::mistakes).count() as f32 / games.len().max(1) as f32
}

fn first_slip(game: &PlayedGame) -> Option<&Turn> {
    game.turns.iter().find(|turn| turn.loss >= MIN_LOSS_OF_FIRST_SLIP)
}

/// The move that is the first slip in most of `games`, if two have it in the same position.
fn repeated_slip(games: &[&PlayedGame], language: Language) -> Option<String> {
    let mut slips: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (game, slip) in games.iter().filter_map(|game| Some((game, first_slip(game)?))) {
        slips
            .entry((slip.key, game.record.moves()[slip.index].to_usi()))
            .or_default()
            .push((game, slip.index));
    }
    let commonest = slips.into_values().max_by_key(Vec::len).filter(|same| same.len() > 1)?;
    let ((game, index), count) = (commonest[0], commonest.len());
    let moves = game.record.moves();
    let position = game.record.start().after_line(&moves[..index]);
    let (number, mv) = (position.move_number(), language.line(&position, &moves[index..=index]));
    Some(
        language.pick(
            format!("{number}. {mv} ({count} times)"),
            format!("{number}手目{mv}（{count}回）"),
        ),
    )
}

/// The commonest openings first.
pub(super) fn by_opening(games: &[PlayedGame], language: Language) -> Block {
    let mut openings: BTreeMap<String, Vec<&PlayedGame>> = BTreeMap::new();
    for game in games {
        openings
            .entry(game.formation.filed_under(&game.record, game.color, language))
            .or_default()
            .push(game);
    }
    let mut openings = Vec::from_iter(openings);
    openings.sort_by_key(|(_, games)| std::cmp::Reverse(games.len()));
    let row = |(name, games): (String, Vec<&PlayedGame>)| {
        let number = |game: &&PlayedGame| {
            Some(first_slip(game)?.index + game.record.first_move_number() as usize)
        };
        let mut numbers: Vec<usize> = games.iter().filter_map(number).collect();
        numbers.sort_unstable();
        let median = numbers.get(numbers.len() / 2);
        let usual = median.map_or("–".into(), |it| {
            language.pick(format!("about move {it}"), format!("{it}手目ごろ"))
        });
        vec![
            name,
            results_in_words(games.iter().copied(), language),
            usual,
            repeated_slip(&games, language).unwrap_or("–".into()),
        ]
    };
    let head = language.pick(
        ["Opening", "Results", "First slip", "The same slip again"],
        ["戦型", "成績", "最初に形勢を損ねるのは", "同じ局面で繰り返した手"],
    );
    Block::Table {
        head: head.map(String::from).into(),
        rows: openings.into_iter().take(MAX_OPENINGS).map(row).collect(),
    }
}

/// By how many standard errors the later half of `games` has more mistakes than the earlier.
fn z_of_trend(games: &[PlayedGame]) -> f32 {
    let mean_and_error = |half: &[PlayedGame]| {
        let mean = mistakes_per_game(half);
        let squares: f32 =
            half.iter().map(|game| (game.mistakes().count() as f32 - mean).powi(2)).sum();
        (mean, squares / (half.len() * (half.len() - 1)) as f32)
    };
    let (earlier, later) = games.split_at(games.len() / 2);
    let [(before, first_error), (after, second_error)] = [earlier, later].map(mean_and_error);
    (after - before) / (first_error + second_error).sqrt().max(1e-3)
}

/// Nothing unless enough of `games`, which are in the order of play, have dates.
pub(super) fn trend(games: &[PlayedGame], language: Language) -> Vec<Block> {
    let games = &games[games.partition_point(|game| game.date().is_empty())..];
    let periods = (games.len() / MIN_GAMES).min(MAX_PERIODS);
    if periods < 2 {
        return Vec::new();
    }
    let day = |game: &PlayedGame| {
        Vec::from_iter(game.date().iter().take(3).map(u32::to_string)).join("/")
    };
    let row = |period: usize| {
        let games = &games[period * games.len() / periods..(period + 1) * games.len() / periods];
        let span = format!("{} – {}", day(&games[0]), day(&games[games.len() - 1]));
        vec![span, results_in_words(games, language), format!("{:.1}", mistakes_per_game(games))]
    };
    let verdict = match z_of_trend(games) {
        z if z <= -MIN_Z_OF_TREND => {
            language.pick("You make fewer mistakes than you did.", "以前よりミスが減っています。")
        }
        z if z >= MIN_Z_OF_TREND => {
            language.pick("You make more mistakes than you did.", "以前よりミスが増えています。")
        }
        _ => language
            .pick("The changes so far could be chance.", "いまのところ、増減は偶然の範囲です。"),
    };
    let head = language
        .pick(["Period", "Results", "Mistakes a game"], ["期間", "成績", "1局あたりのミス"]);
    vec![
        Block::Heading(language.pick("Over time", "これまでの推移").into()),
        Block::Text(verdict.into()),
        Block::Table { head: head.map(String::from).into(), rows: (0..periods).map(row).collect() },
    ]
}
