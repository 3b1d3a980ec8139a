//! Rules that load must give an estimate, and words for it.
#![no_main]

use std::sync::LazyLock;

use extensions::Language;
use extensions::skill::Rules;
use shogi::record::{self, Record};

static GAME: LazyLock<Record> =
    LazyLock::new(|| record::read(include_bytes!("../../tests/game.kif")).remove(0).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rules) = Rules::from_json(text) else { return };
    let Ok(estimate) = rules.estimate(&GAME) else { return };
    for language in [Language::English, Language::Japanese] {
        _ = (estimate.to_json(language), estimate.to_report("", language).to_text());
    }
});
