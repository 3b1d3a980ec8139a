//! `kansosen skill`.

mod isolated;
mod program;

use program::{documents, kansosen};

const GAME: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game.kif");

#[test]
fn the_shipped_rules_share_the_chances_between_amateur_and_professional() {
    let estimate = documents(&["skill", "estimate", GAME, "--json"], "").remove(0);
    let classes = &estimate["games"][0]["white"]["classes"];
    let chances = ["amateur", "professional"].map(|name| classes[name].as_f64().unwrap());
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-4);
}

#[test]
fn one_game_is_too_few_to_learn_from() {
    for split in ["rank", "mistakes"] {
        let error = kansosen(&["skill", "learn", "--by", split, GAME], "").unwrap_err();
        assert!(error.contains("too few games"), "{error}");
    }
}

#[test]
fn a_file_that_holds_no_rules_is_refused() {
    let error = kansosen(&["skill", "estimate", GAME, "--rules", GAME], "").unwrap_err();
    assert!(error.contains("game.kif: not a file of rules"), "{error}");
}
