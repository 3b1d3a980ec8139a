//! `kansosen review`. The page itself is tested in a browser, by tests/oracles.

mod isolated;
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

/// The review of `record` as JSON, and the data of its page.
fn reviewed(record: &str, nodes: u32) -> (Value, Value) {
    let folder = tempfile::tempdir().unwrap();
    let (out, nodes) = (folder.path().to_str().unwrap(), format!("--nodes={nodes}"));
    let found = documents(&["review", "--json", "--lang=ja", "--out", out, &nodes], record);
    let page = text(&folder.path().join("game.html"));
    let data = page.split_once(r#"id="data">"#).unwrap().1.split_once("</script>").unwrap().0;
    (found[0]["games"][0].clone(), serde_json::from_str(data).unwrap())
}

#[test]
fn the_story_names_the_losing_move_and_the_mate_after_the_resignation() {
    let record = r#"{"start":"4k4/9/4P4/9/9/9/4p4/9/4K4 b G2r2b3g4s4n4l16p 1","moves":"5i4i G*5h","result":"w","end":"resign"}"#;
    let (found, _) = reviewed(record, 60);
    assert_eq!(found["losing_move"], 1, "{found}");
    let story = found["story"].as_array().unwrap();
    let passage = |part: &str| story.iter().find(|it| it["part"] == part).unwrap().to_string();
    assert!(passage("losing_move").contains("敗着は1手目▲４九玉です。"), "{found}");
    assert!(passage("finish").contains("投了図以下、先手玉はどう応じても詰みです。"), "{found}");
}

#[test]
fn giving_a_bishop_away_at_six_pieces_is_a_blunder() {
    let (game, page) = reviewed("手合割：六枚落ち\n△７二金 ▲７六歩 △３二金 ▲３三角成 △同金", 100);
    assert_eq!(game["moves"][3]["label"], "blunder", "{game}");
    assert!((0..3).all(|index| game["moves"][index]["label"].is_null()), "{game}");
    assert_eq!(page["sides"], json!(["下手", "上手"]));
    assert!(!page.to_string().contains("先手") && !page.to_string().contains("後手"));
}

#[test]
fn a_page_keeps_the_times_and_the_reason_for_a_loss() {
    let moves = "1 ２六歩(27) (0:07/00:00:07)\n2 ８四歩(83) (61:05/01:01:05)\n3 切れ負け\n";
    let (game, page) = reviewed(&format!("手合割：平手\n{moves}"), 1);
    assert_eq!((&game["moves"][1]["seconds"], &game["reason"]), (&json!(3665), &json!("time")));
    assert_eq!([&page["moves"][0]["time"], &page["moves"][1]["time"]], ["0:07", "1:01:05"]);
    assert!(page["facts"].to_string().contains("2手で後手の勝ち（先手の時間切れ）。"));
}

#[test]
fn moves_keep_their_numbers() {
    let (game, page) = reviewed("sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G2r2b3g4s4n4l17p 41 moves G*5b", 1);
    assert_eq!([&game["moves"][0]["number"], &page["first"]], [41, 41]);
    assert!(page["facts"].to_string().contains("41手で先手の勝ち"));
}

#[test]
fn a_move_has_one_score_in_the_tree_and_the_quiz() {
    let (_, page) = reviewed(GAME, 60);
    let percent = |text: &Value| -> u32 {
        let before = text.as_str().unwrap().rsplit_once('%').unwrap().0;
        before.rsplit(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
    };
    let mut compared = 0;
    for (index, played) in page["moves"].as_array().unwrap().iter().enumerate() {
        let branches = played["tree"].as_array().into_iter().flatten();
        for branch in branches.filter(|branch| branch["pass"] == false) {
            // The tree gives Black's win rate, and the quiz the mover's.
            let black = percent(&branch["verdict"]);
            let answer = &played["quiz"][branch["steps"][0][0].as_str().unwrap()];
            assert_eq!(percent(&answer["text"]), [black, 100 - black][index % 2]);
            compared += 1;
        }
    }
    assert!(compared > 2);
}

#[test]
fn a_declaration_is_judged_by_the_records_rule() {
    // Black has 28 points: enough under the 27-point rule, and a draw under the 24-point one.
    let (black, wall) = (["+OU+HI+HI+KA+KA+KI+KI+KI+KI", "+GI+GI+GI"], "-TO-TO-TO-TO");
    let rows = [black[0], black[1], "", "", "", "", wall, wall, "-OU-TO-TO-TO"];
    let board: String = (1..)
        .zip(rows)
        .map(|(rank, row)| format!("P{rank}{row}{}\n", " * ".repeat(9 - row.len() / 3)))
        .collect();
    let wins_by_declaring = |rule: u32| {
        let (_, page) = reviewed(&format!("V3.0\n$JISHOGI:{rule}\n{board}P+00FU\n+\n%KACHI\n"), 1);
        page["positions"][0]["rate"] == 1.0
    };
    assert_eq!([27, 24].map(wins_by_declaring), [true, false]);
}

#[test]
fn one_position_has_one_win_rate_at_one_budget() {
    let game = "startpos moves 2g2f 8c8d 2f2e 8d8e 2e2d 2c2d 2h2d 8e8f";
    let (review, _) = reviewed(game, 120);
    let explained = &documents(&["explain", game, "--nodes=120", "--json"], "")[0];
    assert_eq!(review["moves"][7]["winrate_black"], explained["moves"][0]["winrate"]);
}
