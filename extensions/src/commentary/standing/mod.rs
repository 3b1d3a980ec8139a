//! The sentence on who stands better, or on how the game has ended.

mod grounds;

use engine::{Score, WinRate};
use shogi::{Color, Position};

use super::sentence::{Sentence, Topic};
use crate::Text;
use crate::analysis::Assessment;
use crate::concepts::Phase;
use crate::concepts::formation::Formation;
use crate::language::{EN, JA};
use grounds::grounds;

/// The least win rate for each degree of advantage: ShogiHome's 200, 400, 600 and 1500 centipawns.
const SLIGHTLY_BETTER: f32 = 0.583;
const BETTER: f32 = 0.661;
const CLEARLY_BETTER: f32 = 0.731;
const WINNING: f32 = 0.924;

/// For a position with a move to play. Before the endgame it names the opening and the castles,
/// and after a lead it says what makes it.
pub(super) fn standing(position: &Position, assessment: &Assessment) -> Sentence {
    let (leader, rate) = if assessment.win_rate() >= WinRate::EVEN {
        (position.turn(), assessment.win_rate())
    } else {
        (!position.turn(), assessment.win_rate().for_opponent())
    };
    let text = if assessment.score.is_proved() {
        Text::new(
            format!("{} has a forced win.", EN.side(leader)),
            format!("{}の勝ちを読み切っています。", JA.side(leader)),
        )
    } else {
        let is_endgame = Phase::of(position) == Phase::Endgame;
        let formation = if is_endgame { Formation::default() } else { Formation::of(position) };
        let mut lead = lead(leader, rate);
        if rate.get() >= SLIGHTLY_BETTER
            && let Some(grounds) = grounds(position, leader)
        {
            lead.english += &format!(" {}", grounds.english);
            lead.japanese += &grounds.japanese;
        }
        let mut english = formation_in_english(&formation) + &lead.english;
        english[..1].make_ascii_uppercase();
        Text::new(english, formation_in_japanese(&formation) + &lead.japanese)
    };
    Sentence::searched(Topic::Standing, position, text, assessment.visits())
}

/// `rate` is the `leader`'s.
fn lead(leader: Color, rate: WinRate) -> Text {
    let (side, side_ja, percent) = (EN.side(leader), JA.side(leader), rate.percent());
    let degree = |english: &str, japanese: &str| {
        Text::new(
            format!("{side} is {english} ({percent}%)."),
            format!("形勢は{side_ja}{japanese}です（勝率{percent}%）。"),
        )
    };
    match rate.get() {
        WINNING.. => degree("winning", "勝勢"),
        CLEARLY_BETTER.. => degree("clearly better", "優勢"),
        BETTER.. => degree("better", "有利"),
        SLIGHTLY_BETTER.. => Text::new(
            format!("{side} is slightly better ({percent}%)."),
            format!("{side_ja}がやや指しやすい形勢です（勝率{percent}%）。"),
        ),
        _ => {
            let blacks = if leader == Color::Black { percent } else { 100 - percent };
            Text::new(
                format!("the position is level ({percent}% for {side})."),
                format!("形勢は互角です（先手の勝率{blacks}%）。"),
            )
        }
    }
}

/// A clause for the start of the sentence, or nothing.
fn formation_in_english(formation: &Formation) -> String {
    let side = |color: Color, name: &str| match (formation.strategy(color), formation.castle(color))
    {
        (Some(strategy), Some(castle)) => {
            Some(format!("{name} plays {} with {}", strategy.of(EN), castle.of(EN)))
        }
        (Some(strategy), None) => Some(format!("{name} plays {}", strategy.of(EN))),
        (None, castle) => castle.map(|castle| format!("{name} has {}", castle.of(EN))),
    };
    let sides = if formation.is_mirrored() {
        side(Color::Black, "each side").unwrap_or_default()
    } else {
        let each = Color::iter().filter_map(|color| side(color, EN.side(color)));
        each.collect::<Vec<_>>().join(" and ")
    };
    let opening =
        formation.opening.map(|name| format!("in this {} game, ", name.of(EN))).unwrap_or_default();
    if sides.is_empty() { opening } else { format!("{opening}{sides}; ") }
}

/// A clause for the start of the sentence, or nothing.
fn formation_in_japanese(formation: &Formation) -> String {
    let side = |color: Color, subject: &str| {
        let names: Vec<&str> = formation.names_of(color).map(|name| name.of(JA)).collect();
        (!names.is_empty()).then(|| format!("{subject}{}", names.join("に")))
    };
    let mut parts = Vec::from_iter(formation.opening.map(|name| format!("戦型は{}", name.of(JA))));
    if formation.is_mirrored() {
        parts.extend(side(Color::Black, "互いに"));
    } else {
        parts.extend(
            Color::iter().filter_map(|color| side(color, &format!("{}は", JA.side(color)))),
        );
    }
    if parts.is_empty() { String::new() } else { parts.join("、") + "で、" }
}

/// For a position with no move to play. `score` is the side to move's.
pub(super) fn game_over(position: &Position, score: Score) -> Sentence {
    let mover = position.turn();
    let text = match score {
        Score::Loss(_) => Text::new(
            format!("{} is mated.", EN.side(mover)),
            format!("{}玉は詰んでおり、{}の勝ちです。", JA.side(mover), JA.side(!mover)),
        ),
        Score::Win(_) => Text::new(
            format!("{} wins by declaring.", EN.side(mover)),
            format!("{}は入玉宣言で勝ちです。", JA.side(mover)),
        ),
        Score::WinRate(WinRate::EVEN) => {
            Text::new("The game is drawn by repetition.", "同一局面が4回現れ、千日手です。")
        }
        Score::WinRate(rate) => {
            let winner = if rate > WinRate::EVEN { mover } else { !mover };
            Text::new(
                format!("{} loses by perpetual check.", EN.side(!winner)),
                format!("連続王手の千日手で、{}の勝ちです。", JA.side(winner)),
            )
        }
    };
    Sentence::proved(Topic::Standing, position, text)
}

#[test]
fn each_degree_of_advantage_has_its_words() {
    for (rate, english, japanese) in [
        (0.55, "the position is level (55% for White).", "形勢は互角です（先手の勝率45%）。"),
        (0.6, "White is slightly better (60%).", "後手がやや指しやすい形勢です（勝率60%）。"),
        (0.7, "White is better (70%).", "形勢は後手有利です（勝率70%）。"),
        (0.8, "White is clearly better (80%).", "形勢は後手優勢です（勝率80%）。"),
        (0.95, "White is winning (95%).", "形勢は後手勝勢です（勝率95%）。"),
    ] {
        assert_eq!(lead(Color::White, WinRate::new(rate)), Text::new(english, japanese));
    }
}
