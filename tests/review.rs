//! `kansosen review`. The page itself is tested in a browser, by tests/oracles.

mod program;

use std::path::Path;

use program::{documents, kansosen, run};
use serde_json::{Value, json};

const GAME: &str = include_str!("game.kif");
/// Black has a mate in one, plays something else, and is mated.
const SLIPS: &str = r#"{"start":"4k4/9/4P4/9/9/9/4p4/9/4K4 b G2r2b3g4s4n4l16p 1","moves":"5i4i G*5h 4i3i R*3h 3i2i G*2h","players":["a","b"]}"#;

fn text(path: &Path) -> String {
    shogi::text::decode(&std::fs::read(path).unwrap())
}

fn review(path: &Path, more: &[&str]) -> Value {
    documents(
        &[&["review", path.to_str().unwrap(), "--json", "--nodes=60", "--lang=ja"], more].concat(),
        "",
    )
    .remove(0)
}

#[test]
fn a_blunder_is_found_and_a_second_review_replaces_the_first() {
    let folder = tempfile::tempdir().unwrap();
    let [game, once, twice] =
        ["a.kif", "a.review.kif", "a.review.review.kif"].map(|name| folder.path().join(name));
    std::fs::write(&game, GAME).unwrap();
    let found = review(&game, &[])["games"][0].take();
    let blunder = &found["moves"][2];
    assert!(
        blunder["loss"].as_f64().unwrap() > 0.3
            && blunder["winrate_black"].as_f64().unwrap() < 0.2
            && blunder["label"].is_string()
    );
    assert!(
        found["moves"][0]["label"].is_null()
            && found["turning_points"].as_array().unwrap().contains(&json!(3))
    );
    let kif = text(&once);
    for kept in [
        "先手：<b>太郎</b>",
        "( 0:03/00:00:04)+\r\n*うっかりした。",
        "１六歩(17)",
        "まで8手",
        "本譜の▲６八銀は",
    ] {
        assert!(kif.contains(kept), "{kept} in {kif}");
    }
    assert_eq!(kif.matches("**解析 0").count(), 9);
    review(&once, &[]);
    assert_eq!((text(&twice), text(&once), text(&game)), (kif.clone(), kif, GAME.into()));
}

#[test]
fn a_batch_goes_on_past_a_bad_file_and_names_a_foul() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("a.csa", "PI\n+\n+7776FU\n-33"),
        ("b.sfen", "startpos moves 7g7f 3c3d 8h2b+ 3a2b P*5e"),
        ("b.ki2", "▲２六歩"),
        ("notes.txt", "hello"),
    ] {
        std::fs::write(folder.path().join(name), content).unwrap();
    }
    let output = run(&["review", folder.path().to_str().unwrap(), "--json", "--nodes=8"], "");
    let (found, error): (Value, _) = (
        serde_json::from_slice(&output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    );
    assert!(
        !output.status.success() && error.lines().count() == 1 && error.contains("a.csa:4: "),
        "{error}"
    );
    assert_eq!(
        (found["games"][1]["moves"].as_array().unwrap().len(), &found["games"][1]["foul"]["ply"]),
        (4, &json!(5))
    );
    assert!(
        ["b.html", "b-2.html", "b-2.review.kif"]
            .iter()
            .all(|name| folder.path().join(name).exists())
    );
}

#[test]
fn a_players_page_has_their_missed_mates() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().to_str().unwrap();
    let arguments =
        |name| ["review", "--json", "--nodes=30", "--lang=en", "--out", out, "--player", name];
    assert_eq!(documents(&arguments("A"), SLIPS)[0]["games"][0]["moves"][0]["mate"], "missed");
    assert!(text(&folder.path().join("A.player.html")).contains("Right: G*52 mates."));
    assert!(kansosen(&arguments("nobody"), SLIPS).unwrap_err().contains("no game is nobody's"));
}
