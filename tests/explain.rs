//! `kansosen explain`, outside engines, and queries in flight.

mod isolated;
mod program;

use program::{documents, kansosen};
use serde_json::json;

const OPEN: &str = "startpos moves 7g7f 3c3d";

#[test]
fn it_draws_a_board_and_answers_why_not() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("position.svg");
    let arguments = [
        "explain",
        OPEN,
        "--nodes=300",
        "--move=６八銀",
        "--lang=ja",
        "--svg",
        svg.to_str().unwrap(),
    ];
    let text = kansosen(&arguments, "").unwrap();
    assert!(
        text.contains("v香v桂v銀v金v玉")
            && text.contains("▲６八銀は、８八の角から銀の紐が外れます。△８八角成で角損")
            && !text.contains('\x1b'),
        "{text}"
    );
    assert!(std::fs::read_to_string(svg).unwrap().contains("△８八角成"));
    assert!(kansosen(&["explain", OPEN, "--move=5i5g"], "").unwrap_err().contains("illegal"));
}

#[test]
fn a_record_gives_any_of_its_positions() {
    let sfen = |ply| {
        documents(&["explain", "-", "--json", "--nodes=1", "--ply", ply], "▲７六歩 △３四歩")
            .remove(0)["sfen"]
            .take()
    };
    assert!(sfen("1").as_str().unwrap().ends_with("w - 2"));
    assert!(
        kansosen(&["explain", "-", "--ply=3"], "▲７六歩").unwrap_err().contains("only 1 moves")
    );
}

#[test]
fn a_game_with_a_foul_is_explained_just_before_it() {
    let explain =
        |flag| kansosen(&["explain", "-", "--nodes=1", flag], "1 ７六歩(77)\n2 ３五歩(33)");
    assert!(explain("--lang=en").unwrap().contains("[proved] Move 2, ３五歩(33), is illegal"));
    assert!(!explain("--ply=0").unwrap().contains("３五歩(33)"));
    assert!(explain("--ply=2").unwrap_err().contains("move 2"));
}

#[test]
fn a_position_may_come_from_a_web_address_or_be_bare_moves() {
    let sfen = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B3R3/LNSGKGSNL w - 2";
    for text in [&sfen.replace(' ', "_"), "moves 2h4h"] {
        assert_eq!(documents(&["explain", text, "--json", "--nodes=1"], "")[0]["sfen"], sfen);
    }
}

#[test]
fn the_sides_keep_the_records_names() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("position.svg");
    for game in ["手合割：角落ち\n△６二銀", "下手：甲\n上手：乙\n▲７六歩"]
    {
        let arguments = ["explain", "-", "--nodes=10", "--lang=ja", "--svg", svg.to_str().unwrap()];
        for text in [kansosen(&arguments, game).unwrap(), std::fs::read_to_string(&svg).unwrap()] {
            assert!(
                text.contains("上手") && !text.contains("先手") && !text.contains("後手"),
                "{text}"
            );
        }
    }
}

#[test]
fn the_records_rule_decides_a_declaration() {
    let explain = |rule: u32| {
        let board = "P+51OU91HI81KA11KI21KI12GI22GI32GI42GI62KI72KI\nP-59OU";
        let hands = format!("P+{}\nP-00AL", "00FU".repeat(10));
        let game = format!("V3.0\n$JISHOGI:{rule}\n{board}\n{hands}\n+\n%KACHI");
        kansosen(&["explain", "-", "--nodes=5", "--lang=en"], &game).unwrap()
    };
    assert!(explain(27).contains("Black wins by declaring"));
    let drawn = explain(24);
    assert!(drawn.contains("28 points, so declaring is a draw") && !drawn.contains("by declaring"));
}

#[test]
fn a_reviews_kif_suits_other_programs_and_keeps_the_users_comments() {
    let folder = tempfile::tempdir().unwrap();
    let review = |game: &str| {
        let out = folder.path().to_str().unwrap();
        let report =
            documents(&["review", "-", "--nodes=1", "--json", "--out", out], game).remove(0);
        let kif = std::fs::read(report["games"][0]["kif"].as_str().unwrap()).unwrap();
        shogi::text::decode(&kif)
    };
    let mated = review("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b");
    assert!(mated.ends_with("*#詰み=先手勝ち\r\n"), "{mated}");
    let first = review("▲７六歩△３四歩▲２二角成△同銀▲４四角△５五飛\n*[Kansosen] agrees with me");
    assert!(
        first.contains("*[Kansosen] agrees with me") && !first.contains("読み筋 △同"),
        "{first}"
    );
    let marked = |kif: &str| kif.matches("[Kansosen] ").count();
    assert_eq!(marked(&review(&first)), marked(&first));
}

#[test]
fn any_usi_engine_can_be_the_judge() {
    let arguments = [
        "explain",
        OPEN,
        "--json",
        "--nodes=80",
        "--move=7i6h",
        "--engine",
        env!("CARGO_BIN_EXE_kansosen"),
    ];
    let answer = documents(&arguments, "").remove(0);
    assert!(
        answer["moves"].as_array().unwrap().len() == 1 && answer["moves"][0]["prior"].is_null()
    );
    assert!(
        answer["alternative"]["loss"].as_f64().unwrap() > 0.2
            && answer["tree"]["children"][0]["source"] == "search"
    );
}

#[cfg(unix)]
#[test]
fn an_engine_that_fails_is_named_with_the_cause() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("exit", "exited"),
        (":", "did not answer within"),
        ("echo bestmove 2g2f", "gave no score"),
        ("echo info score cp 0; echo bestmove 1a1b", "illegal"),
    ];
    let paths: Vec<_> = cases.iter().enumerate().map(|(index, (on_go, _))| {
        let script = format!("#!/bin/sh\nwhile read word _; do case $word in usi) echo id name Mock; echo usiok;; isready) echo readyok;; go) {on_go};; esac; done\n");
        let path = folder.path().join(index.to_string());
        std::fs::write(&path, script).unwrap();
        std::fs::set_permissions(&path, std::fs::Permissions::from_mode(0o755)).unwrap();
        path
    }).collect();
    for (path, (_, cause)) in paths.iter().zip(cases) {
        let error =
            kansosen(&["explain", OPEN, "--engine", path.to_str().unwrap()], "").unwrap_err();
        assert!(
            error.contains("the engine Mock")
                && error.contains(cause)
                && error.lines().count() == 1,
            "{error}"
        );
    }
}

#[test]
fn a_short_query_overtakes_a_long_one_which_can_be_cancelled() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let mut command = isolated::command(env!("CARGO_BIN_EXE_kansosen"));
    let mut child =
        command.arg("analysis").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut answer =
        || serde_json::from_str::<serde_json::Value>(&lines.next().unwrap().unwrap()).unwrap();
    writeln!(
        input,
        "{}",
        json!({"id": "long", "position": OPEN, "nodes": 100_000_000, "include": ["tree"]})
    )
    .unwrap();
    writeln!(
        input,
        "{}",
        json!({"id": "short", "position": OPEN, "nodes": 0, "include": ["saliency", "threat"]})
    )
    .unwrap();
    let short = answer();
    assert!(
        short["id"] == "short"
            && short["saliency"]["adjusted"]["squares"]["8h"].is_number()
            && short["threat"].is_null()
    );
    writeln!(input, "{}", json!({"cancel": "long"})).unwrap();
    let long = answer();
    assert!(
        long["id"] == "long" && long["cancelled"] == true && long["moves"][0]["move"].is_string()
    );
    drop(input);
    assert!(child.wait().unwrap().success() && lines.next().is_none());
}
