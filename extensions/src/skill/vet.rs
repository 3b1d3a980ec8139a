//! Checking that the classes are large and varied enough to learn from.

use super::cohorts::{Cohorts, Contrast, MIN_GAMES, commonest_player, games};
use super::notice::Notice;
use crate::{Error, Language};

/// In a class with fewer games, only a very strong rule can be confirmed.
const ENOUGH_GAMES: usize = 100;
/// A player with more than this share of a class's sides dominates it.
const DOMINANT_SHARE: f32 = 0.3;

/// Drops the classes that are too small, and says what limits the others.
///
/// # Errors
/// Fewer than two classes are left.
pub(super) fn vet(cohorts: &mut Cohorts) -> Result<Vec<Notice>, Error> {
    let mut notices = cohorts.left_out.clone();
    let mut sizes = Vec::new();
    // Good moves come from the same games as the mistakes, and need no notices of their own.
    for (index, class) in cohorts.classes.iter().enumerate().take(cohorts.described_classes()) {
        let name = || class.name.clone();
        let games = games(&class.members).count();
        sizes.push(format!("{} has {games}", class.name));
        if games < MIN_GAMES {
            notices.push(Notice::ClassLeftOut { class: name(), games });
            continue;
        }
        if games < ENOUGH_GAMES {
            notices.push(Notice::SmallClass { class: name(), games });
        }
        let is_meant_to_be_one_player = cohorts.contrast != Contrast::Groups && index == 0;
        if !is_meant_to_be_one_player
            && let Some((player, appearances)) = commonest_player(&class.members)
            && appearances as f32 > DOMINANT_SHARE * class.members.len() as f32
        {
            notices.push(Notice::DominantPlayer { class: name(), games, player, appearances });
        }
    }
    cohorts.classes.retain(|class| games(&class.members).count() >= MIN_GAMES);
    if cohorts.classes.len() < 2 {
        let left_out: String = cohorts
            .left_out
            .iter()
            .map(|notice| format!(" {}", notice.text(Language::English)))
            .collect();
        return Err(Error::Input(format!(
            "too few games: two classes need {MIN_GAMES} each, and {}.{left_out}",
            sizes.join(", ")
        )));
    }
    Ok(notices)
}
