//! Output that is compared with a recording, so that a change of behaviour shows as a diff.
//!
//! After an intended change, `KANSOSEN_RECORD=1 cargo test --test recorded` records it again.
//! The portable kernels in full precision give the same numbers on every processor. The system's
//! `exp` and `ln` may not, so the recordings hold for Linux on x86-64.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

#[path = "../isolated/mod.rs"]
mod isolated;
#[path = "../program/mod.rs"]
mod program;

use serde_json::Value;

const REPEATABLE: [&str; 3] = ["--json", "--option=Kernels=portable", "--option=Threads=1"];

fn json_of(arguments: &[&str]) -> Value {
    program::documents(&[arguments, &REPEATABLE].concat(), "").remove(0)
}

/// One line for each field of an object, and for each item of a list in it.
fn as_lines(document: &Value) -> String {
    let mut text = String::new();
    for (name, field) in document.as_object().unwrap() {
        match field.as_array() {
            Some(items) => text.extend(items.iter().map(|item| format!("{name}[] {item}\n"))),
            None => text += &format!("{name} {field}\n"),
        }
    }
    text.replace(env!("CARGO_PKG_VERSION"), "VERSION")
}

fn compare(name: &str, document: &Value) {
    let (path, now) = (format!("tests/recorded/{name}.txt"), as_lines(document));
    if std::env::var_os("KANSOSEN_RECORD").is_some() {
        std::fs::write(&path, &now).unwrap();
    }
    let recorded = std::fs::read_to_string(&path).unwrap();
    for (number, (now, recorded)) in (1..).zip(now.lines().zip(recorded.lines())) {
        assert_eq!(now, recorded, "{path}:{number}");
    }
    assert_eq!(now.lines().count(), recorded.lines().count(), "{path}");
}

#[test]
fn the_bench_signature() {
    let bench = json_of(&["bench", "--nodes=300"]);
    compare("bench", &serde_json::json!({ "signature": bench["signature"] }));
}

#[test]
fn explanations() {
    for (name, arguments) in [
        ("explain-opening", &["startpos moves 7g7f 3c3d", "--move=7i6h", "--lang=ja"][..]),
        ("explain-middlegame", &["tests/recorded/even.usi", "--ply=24", "--lang=en"]),
        ("explain-brinkmate", &["8k/6+P2/8P/9/9/9/9/9/K8 w G 1", "--saliency=sarfa", "--lang=ja"]),
    ] {
        compare(name, &json_of(&[&["explain", "--nodes=200"], arguments].concat()));
    }
}

fn compare_review(name: &str, game: &str, language: &str) {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let mut batch = json_of(&["review", game, "--nodes=30", "--lang", language, "--out", out]);
    let mut review = batch["games"][0].take();
    review.as_object_mut().unwrap().retain(|name, _| !["page", "kif"].contains(&name.as_str()));
    compare(name, &review);
}

#[test]
fn the_review_of_a_whole_game() {
    compare_review("review-even", "tests/recorded/even.usi", "ja");
}

#[test]
fn the_reviews_of_a_handicap_game_and_a_blunder() {
    compare_review("review-handicap", "tests/recorded/handicap.usi", "ja");
    compare_review("review-blunder", "tests/game.kif", "en");
}
