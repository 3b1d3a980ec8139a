//! The subcommands.

mod isolated;
mod program;

use program::{documents, kansosen};
use serde_json::{Value, json};

#[test]
fn bench_has_a_repeatable_signature() {
    let run = || documents(&["bench", "--json", "--nodes", "100"], "").remove(0);
    let first = run();
    assert!(first["signature"].as_u64().unwrap() > 0 && first["signature"] == run()["signature"]);
}

#[test]
fn doctor_says_what_is_missing_and_how_to_get_it() {
    let text = kansosen(&["doctor", "--lang=en", "--option=OrtLibrary=nowhere"], "").unwrap();
    let looked_at = std::path::absolute("nowhere").unwrap();
    assert!(
        text.contains("portable")
            && text.contains(&format!("not found at {}", looked_at.display()))
            && text.contains("onnxruntime-gpu"),
        "{text}"
    );
}

#[test]
fn analysis_answers_every_query() {
    let queries = [
        json!({"id": "a", "position": "startpos moves 7g7f", "nodes": 100, "include": ["network"]}),
        json!({"id": 2, "position": "startpos", "nodes": 0}),
        json!({"id": "c", "position": "startpos", "nodes": 20, "searchmoves": ["1g1f"]}),
        json!({"id": "d", "position": "startpos moves 1a1b"}),
        json!({"id": "e", "position": "startpos", "include": ["horoscope"]}),
    ];
    let input =
        queries.iter().map(|query| format!("{query}\r\n\r\n")).collect::<String>() + "{oops";
    let answers = documents(&["analysis"], &format!("\u{feff}{input}"));
    let ids = [json!("a"), json!(2), json!("c"), json!("d"), json!("e"), Value::Null];
    assert_eq!(answers.len(), ids.len());
    let [a, b, c, d, e, f] =
        ids.map(|id| answers.iter().find(|answer| answer["id"] == id).unwrap());
    assert_eq!(
        a["moves"].as_array().unwrap().iter().map(|mv| mv["visits"].as_u64().unwrap()).sum::<u64>(),
        100
    );
    assert!(
        a["id"] == "a"
            && a["moves"][0]["pv"][0] == a["moves"][0]["move"]
            && a["network"]["mate"].as_f64().unwrap() < 0.01
    );
    let policy: f64 =
        b["network"]["policy"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
    assert!(b["id"] == 2 && b["moves"] == json!([]) && (policy - 1.0).abs() < 1e-4);
    assert_eq!(c["moves"][0]["move"], "1g1f");
    for (answer, id, cause) in
        [(d, json!("d"), "1a1b"), (e, json!("e"), "horoscope"), (f, Value::Null, "not JSON")]
    {
        assert!(
            answer["id"] == id && answer["error"].as_str().unwrap().contains(cause),
            "{answer}"
        );
    }
}

#[test]
fn tsume_solve_writes_both_notations() {
    let problem = "3sks3/9/4S4/9/9/B8/9/9/9 b S 1";
    let text = |language| kansosen(&["tsume", "solve", problem, "--lang", language], "").unwrap();
    assert!(
        text("ja").starts_with("▲５二角成 △同銀") && text("ja").contains("まで3手詰"),
        "{}",
        text("ja")
    );
    assert!(
        text("en").starts_with("B-52+ S") && text("en").contains("Mate in 3"),
        "{}",
        text("en")
    );
    assert_eq!(documents(&["tsume", "solve", "--json", "startpos"], "")[0]["verdict"], "no_mate");
}

#[test]
fn selfplay_writes_hcpe3_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let [out, leaves] =
        ["games.hcpe3", "leaves.txt"].map(|name| folder.path().join(name).display().to_string());
    let arguments =
        ["selfplay", "--games", "2", "--nodes", "4", "--out", &out, "--leaves", &leaves];
    assert!(kansosen(&arguments, "").unwrap().contains("2 games"));
    let bytes = std::fs::read(&out).unwrap();
    let mut rest = &bytes[..];
    let games = [0, 1].map(|_| shogi::hcpe3::Game::read(&mut rest).unwrap());
    assert!(rest.is_empty() && games[0] != games[1]);
    assert!(
        std::fs::read_to_string(&leaves)
            .unwrap()
            .lines()
            .inspect(|line| drop(shogi::Position::parse(line).unwrap()))
            .count()
            > 50
    );
    assert!(kansosen(&arguments, "").unwrap_err().contains("games.hcpe3"));
    assert_eq!(std::fs::read(&out).unwrap(), bytes);
}

#[test]
fn selfplay_says_how_each_game_ended() {
    let folder = tempfile::tempdir().unwrap();
    let kings = "4k4/9/9/9/9/9/9/9/4K4 b - 1";
    let repeated = format!("{kings} moves {}", "5i4i 5a4a 4i5i 4a5a ".repeat(3));
    let declares = "4K4/9/9/9/9/9/9/3pppppp/gg2k2br w rb 1";
    for (opening, result) in [(&*repeated, 4), (kings, 16), (declares, 10)] {
        let out = folder.path().join(result.to_string());
        let arguments =
            ["selfplay", "--games=1", "--nodes=1", "--openings=-", "--option=MaxMovesToDraw=3"];
        kansosen(&[&arguments[..], &["--out", out.to_str().unwrap()]].concat(), opening).unwrap();
        assert_eq!(std::fs::read(out).unwrap()[34], result, "{opening}");
    }
}

#[cfg(unix)]
#[test]
fn selfplay_that_fails_leaves_whole_games_or_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let left = |flags| {
        let play = "selfplay --nodes=2 --seed=1 --concurrency=1 --option=MaxMovesToDraw=20";
        let script = format!("ulimit -f 3; exec \"$0\" {play} --out=games {flags}");
        let mut shell = isolated::command("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_kansosen")]).current_dir(&folder);
        assert_eq!(shell.output().unwrap().status.code(), Some(1));
        std::fs::read(folder.path().join("games"))
    };
    assert!(left("--leaves=.").is_err());
    let bytes = left("").unwrap();
    let mut rest = &bytes[..];
    loop {
        assert_eq!(shogi::hcpe3::Game::read(&mut rest).unwrap().turns.len(), 20);
        if rest.is_empty() {
            break;
        }
    }
}

#[test]
fn bad_input_is_one_line_that_names_the_place() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), "# a problem\nstartpos moves 7g7e\n").unwrap();
    let path = file.path().to_str().unwrap();
    for (arguments, cause) in [
        (&["tsume", "solve", path][..], format!("{path}:2: move 1 (７五歩(77)) is illegal")),
        (&["bench", "--option", "Threads"], "NAME=VALUE".into()),
        (&["bench", "--option", &format!("Model={path}")], format!("{path}: not an ONNX file")),
    ] {
        let error = kansosen(arguments, "").unwrap_err();
        assert!(error.lines().count() == 1 && error.contains(&cause), "{error}");
    }
}
