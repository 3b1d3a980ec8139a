//! Outside judges that misbehave, as shell scripts.
#![cfg(unix)]

mod isolated;
mod mock_engine;
#[allow(dead_code, reason = "these tests read standard error too")]
mod program;

use std::process::Output;

use mock_engine::MockEngine;
use serde_json::Value;

const KINGS: &str = "4k4/9/9/9/9/9/9/9/4K4 b - 1";

/// Runs the program with a judge that answers `usi`, `isready` and `go` by these shell commands.
/// The options that it is sent become its variables.
fn with_judge([usi, ready, go]: [&str; 3], arguments: &[&str], input: &str) -> Output {
    let judge = MockEngine::new(&format!(
        "while read word _ name _ value; do case $word in
        usi) echo id name Mock; {usi}; echo usiok;;
        setoption) export $name=$value;;
        isready) {ready}; echo readyok;;
        go) {go};;
        quit) exit;; esac; done"
    ));
    let flags = ["--json", "--nodes=1", "--option=Threads=1", "--engine", &judge.path()];
    program::run(&[arguments, &flags].concat(), input)
}

/// Gives `score` for a move of Black's king.
fn says(score: &str) -> String {
    format!("echo info score {score}; echo bestmove 5i5h")
}

/// Only the judge's first answer is under test, so later searches are given up.
fn first_time(answer: &str) -> String {
    format!("if [ -z $asked ]; then asked=1; {answer}; else echo bestmove resign; fi")
}

fn best_move(usi: &str, answer: &str, flags: &[&str]) -> Value {
    let output =
        with_judge([usi, ":", &first_time(answer)], &[&["explain", KINGS], flags].concat(), "");
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice::<Value>(&output.stdout).unwrap()["moves"][0].take()
}

fn percent(line: &Value) -> f64 {
    (line["winrate"].as_f64().unwrap() * 100.0).round()
}

fn said(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into()
}

#[test]
fn centipawns_are_on_the_judges_own_scale() {
    let declared = "echo option name Eval_Coef type spin default 300 min 1 max 9999";
    let rate = |usi, flags| percent(&best_move(usi, &says("cp 600"), flags));
    assert_eq!(rate(":", &[]), 73.0);
    assert_eq!(rate(declared, &[]), 88.0);
    assert_eq!(rate(declared, &["--engine-option=Eval_Coef=1200"]), 62.0);
}

#[test]
fn the_book_is_turned_off_under_each_of_its_names() {
    for name in ["USI_OwnBook", "OwnBook"] {
        let declared = format!("echo option name {name} type check default true");
        let answer = says(&format!("cp $([ \"${name}\" = false ] && echo 600 || echo 0)"));
        assert_eq!(percent(&best_move(&declared, &answer, &[])), 73.0);
    }
}

#[test]
fn a_mate_that_is_false_or_has_no_length_gets_no_number() {
    for (score, rate) in [("mate 1", 100.0), ("mate -2", 0.0), ("mate +", 100.0)] {
        let line = best_move(":", &says(score), &[]);
        assert!(line["mate"].is_null() && percent(&line) == rate, "{score}: {line}");
    }
}

#[test]
fn a_declaration_is_checked() {
    let declare = |hand| {
        let sfen = format!("RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b {hand} 1");
        with_judge([":", ":", &first_time("echo bestmove win")], &["explain", &sfen], "")
    };
    assert_eq!(serde_json::from_slice::<Value>(&declare("RB").stdout).unwrap()["declare"], true);
    let short = declare("R4P");
    assert!(!short.status.success() && said(&short).contains("Mock made an illegal declaration"));
}

#[test]
fn an_error_has_the_judges_last_words() {
    for last in ["echo info string no network", "echo no network", "echo no network >&2"] {
        let output = with_judge([":", &format!("{last}; exit"), ":"], &["explain", KINGS], "");
        let error = said(&output);
        assert!(error.trim_end().ends_with("Mock exited; it last said: no network"), "{error}");
    }
}

#[test]
fn what_it_says_while_loading_is_shown() {
    let script = [":", "echo info string building", "echo bestmove resign"];
    let output = with_judge(script, &["explain", KINGS], "");
    assert!(output.status.success() && said(&output) == "Mock: building\n", "{output:?}");
}

#[test]
fn a_judge_that_dies_is_started_again_with_its_options() {
    let out = tempfile::tempdir().unwrap();
    let go = "[ -z $asked ] || exit; asked=1; echo info score cp $Score; echo bestmove resign";
    let arguments =
        ["review", "-", "--engine-option=Score=-600", "--out", out.path().to_str().unwrap()];
    let output = with_judge([":", ":", go], &arguments, "startpos moves 7g7f 3c3d");
    assert!(output.status.success() && said(&output).contains("again"), "{output:?}");
    let review: Value = serde_json::from_slice(&output.stdout).unwrap();
    let last = review["games"][0]["moves"][1]["winrate_black"].as_f64().unwrap();
    assert_eq!((last * 100.0).round(), 27.0);
}
