//! `kansosen analysis`: ids, cancels, odd queries, and games that are over.

mod isolated;
mod program;

use program::{documents, kansosen};
use serde_json::{Value, json};

const ANALYSIS: [&str; 3] = ["analysis", "--jobs=1", "--option=USI_Hash=16"];
const CHECKS: &str = "8k/9/9/9/7R1/9/9/9/K8 b - 1 moves";

fn answers<const N: usize>(queries: [Value; N]) -> [Value; N] {
    let input: String = queries.iter().map(|query| format!("{query}\n")).collect();
    documents(&ANALYSIS, &input).try_into().unwrap()
}

#[test]
fn a_game_that_is_over_has_no_moves_and_says_why() {
    let query = |position: String| json!({"position": position, "nodes": 5, "include": ["threat"]});
    let found = answers([
        query(format!("{CHECKS} {}", "2e1e 1a2a 1e2e 2a1a ".repeat(3))),
        query(format!("startpos moves {}", "2h3h 8b7b 3h2h 7b8b ".repeat(3))),
        query("4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1".into()),
    ]);
    let endings =
        [("perpetual_check", Some("white")), ("repetition", None), ("mate", Some("black"))];
    for (answer, (reason, winner)) in found.iter().zip(endings) {
        assert_eq!(answer["over"], json!({"reason": reason, "winner": winner}));
        assert_eq!(answer["moves"], json!([]));
    }
}

#[test]
fn only_the_fourth_occurrence_is_scored_as_the_end() {
    let bare_king = "4k4/9/9/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1 moves";
    let query = |start, cycle: &str, rounds| {
        let moves = cycle.repeat(rounds);
        let (before, last) = moves.trim_end().rsplit_once(' ').unwrap();
        json!({"position": format!("{start} {before}"), "nodes": 3, "searchmoves": [last]})
    };
    let (shuffle, checks) = ("5a4a 2h3h 4a5a 3h2h ", "1a2a 1e2e 2a1a 2e1e ");
    let checked = "8k/9/9/9/8R/9/PPPPPPP1P/1B7/LNSGKGSNL w - 1 moves";
    let [second, third, fourth, third_check, fourth_check] = answers([
        query(bare_king, shuffle, 1),
        query(bare_king, shuffle, 2),
        query(bare_king, shuffle, 3),
        query(checked, checks, 2),
        query(checked, checks, 3),
    ])
    .map(|answer| answer["moves"][0]["winrate"].as_f64().unwrap());
    assert!(second > 0.7 && third > 0.7 && third_check > 0.5, "{second} {third} {third_check}");
    assert_eq!((fourth, fourth_check), (0.5, 0.0));
}

#[test]
fn null_is_absent_and_unknown_or_wrong_fields_are_named() {
    let [nulls, misspelt, wrong] = answers([
        json!({"position": "startpos", "nodes": 1, "cancel": null, "searchmoves": null, "include": null}),
        json!({"position": "startpos", "nodes": 1.0, "cancel": false, "node": 5}),
        json!({"position": "startpos", "nodes": "many"}),
    ]);
    assert!(nulls["moves"][0].is_object() && nulls["warnings"].is_null(), "{nulls}");
    assert_eq!(misspelt["warnings"], json!(["unknown field `node` was ignored"]));
    assert!(wrong["error"].as_str().unwrap().starts_with("nodes: "), "{wrong}");
}

#[test]
fn an_id_comes_back_as_it_was_sent_and_is_cancelled_alone() {
    let ids =
        ["36893488147419103232", r#"{"b": "\u0061", "a": 1}"#, "36893488147419103233", "1.50"];
    let query = |(id, nodes)| format!(r#"{{"id":{id},"position":"startpos","nodes":{nodes}}}"#);
    let mut lines: Vec<_> =
        ids.into_iter().zip([100_000_000, 100_000_000, 1, 1]).map(query).collect();
    lines.extend([r#"{"a":1,"b":"a"}"#, ids[0]].map(|id| format!(r#"{{"cancel":{id}}}"#)));
    let output = kansosen(&ANALYSIS, &lines.join("\r")).unwrap();
    assert_eq!(output.lines().count(), ids.len());
    for ((line, id), is_cancelled) in output.lines().zip(ids).zip([true, true, false, false]) {
        assert!(line.starts_with(&format!(r#"{{"id":{id},"#)), "{line}");
        assert_eq!(line.contains("cancelled"), is_cancelled, "{line}");
    }
}

#[test]
fn a_cancel_is_read_behind_thousands_of_queries() {
    let (long, empty) = (r#"{"position":"startpos","nodes":100000000}"#, "{}\n".repeat(5000));
    let found = documents(&ANALYSIS, &format!("{long}\n{empty}{}", json!({"cancel": true})));
    assert!(found.len() == 5001 && found[0]["cancelled"] == true);
}

#[cfg(target_os = "linux")]
#[test]
fn answers_that_cannot_be_written_are_an_error() {
    let mut shell = isolated::command("sh");
    shell.args(["-c", "echo {} | \"$0\" analysis > /dev/full", env!("CARGO_BIN_EXE_kansosen")]);
    let output = shell.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains("standard output"), "{error}");
}

#[test]
fn queries_in_utf16_are_read_as_powershell_writes_them() {
    let text = "\u{feff}{\"id\":\"初手\",\"position\":\"startpos\",\"nodes\":0}\r\n";
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))).unwrap();
    let mut command = isolated::command(env!("CARGO_BIN_EXE_kansosen"));
    let output = command.arg("analysis").stdin(file.reopen().unwrap()).output().unwrap();
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(answer["id"] == "初手" && answer["network"].is_object(), "{answer}");
}
