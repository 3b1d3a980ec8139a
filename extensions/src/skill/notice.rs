//! What the user should know about the games that a study was given.

use super::words;
use crate::Language;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Notice {
    UnreadableRatings { sides: usize, example: String },
    MissingRatings { sides: usize },
    ClassLeftOut { class: String, games: usize },
    SmallClass { class: String, games: usize },
    DominantPlayer { class: String, games: usize, player: String, appearances: usize },
}

impl Notice {
    pub(super) fn text(&self, language: Language) -> String {
        match self {
            Self::UnreadableRatings { sides, example } => language.pick(
                format!("Sides left out for an unreadable rating, such as `{example}`: {sides}."),
                format!("レートを読み取れない対局者（「{example}」など）のべ{sides}人を除外しました。"),
            ),
            Self::MissingRatings { sides } => language.pick(
                format!("Sides left out for having no rating: {sides}."),
                format!("レートの記載がない対局者のべ{sides}人を除外しました。"),
            ),
            Self::ClassLeftOut { class, games } => language.pick(
                format!("{class} has too few games ({games}), and is left out."),
                format!("{class}は対局が少なすぎるため（{games}局）、除外しました。"),
            ),
            Self::SmallClass { class, games } => language.pick(
                format!("{class} has only {games} games: too few to confirm any but the strongest rules."),
                format!("{}は{games}局分しかなく、よほど強い規則でなければ確かめられません。", words::class(class, Language::Japanese)),
            ),
            Self::DominantPlayer { class, games, player, appearances } => language.pick(
                format!("One player dominates {class}: {player} is in {appearances} of its {games} games, so its rules may be that player's habits."),
                format!("{class}は{games}局中{appearances}局が{player}の対局で、規則はその人の癖かもしれません。"),
            ),
        }
    }
}
