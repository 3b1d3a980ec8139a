//! `kansosen tsume check` and `score`, and `kansosen skill`.

mod program;

use program::{documents, kansosen};
use serde_json::{Value, json};

const PAPERS_EXAMPLE: &str =
    "8k/4+P4/7lN/7+p1/4+b4/3s5/9/9/9 b 2RB 1 moves R*4a 1a2b B*3c 2b3c R*3b 3c3b 4a4b+";
const THREE: &str = "作者：名無し
後手の持駒：残り全部
  ９ ８ ７ ６ ５ ４ ３ ２ １
+---------------------------+
| ・ ・ ・v銀v玉v銀 ・ ・ ・|一
| ・ ・ ・ ・ ・ ・ ・ ・ ・|二
| ・ ・ ・ ・ 銀 ・ ・ ・ ・|三
| ・ ・ ・ ・ ・ ・ ・ ・ ・|四
| ・ ・ ・ ・ ・ ・ ・ ・ ・|五
| 角 ・ ・ ・ ・ ・ ・ ・ ・|六
| ・ ・ ・ ・ ・ ・ ・ ・ ・|七
| ・ ・ ・ ・ ・ ・ ・ ・ ・|八
| ・ ・ ・ ・ ・ ・ ・ ・ ・|九
+---------------------------+
先手の持駒：銀
▲５二角成 △同銀右 ▲６二銀打
";

fn tsume(command: &str, arguments: &[&str]) -> Value {
    documents(&[&["tsume", command, "--json", "--option=USI_Hash=32"], arguments].concat(), "")
        .remove(0)
}

fn motifs(score: &Value, ply: usize) -> Vec<&str> {
    score["moves"][ply - 1]["motifs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|motif| motif["name"].as_str().unwrap())
        .collect()
}

#[test]
fn the_papers_example_scores_five() {
    let score = tsume("score", &[PAPERS_EXAMPLE]);
    assert_eq!((&score["paper_score"], score["moves"].as_array().unwrap().len()), (&json!(5), 7));
    assert_eq!(motifs(&score, 1), ["lure_major", "distant_drop", "wide_choice"]);
    assert!(score["difficulty"]["beginner"].as_f64() > score["difficulty"]["expert"].as_f64());
}

#[test]
fn a_piece_that_does_nothing_is_listed() {
    let check = tsume("check", &["4k4/9/4P4/9/9/9/9/9/P8 b G 1"]);
    assert_eq!((&check["sound"], &check["unneeded"]), (&json!(true), &json!(["9i"])));
    let error = kansosen(&["tsume", "score", "4k4/9/4P4/9/9/9/9/9/9 b S 1"], "").unwrap_err();
    assert!(error.contains("no mate"), "{error}");
}

#[test]
fn a_folder_gives_predecessors_and_each_composers_motifs() {
    let folder = tempfile::tempdir().unwrap();
    let others = [
        "3sks3/9/4S4/9/9/8B/9/9/9 b S 1",
        "4sks2/9/5S3/9/9/1B7/9/9/9 b S 1",
        "9/9/9/8b/9/9/4s4/9/3SKS3 w s 1",
        "3sks3/9/4S4/9/9/B8/9/9/8P b S 1 moves 9f5b+ 6a5b S*6b",
        "4k4/9/4P4/9/9/9/9/9/9 b G 1",
    ];
    std::fs::write(folder.path().join("a.ki2"), THREE).unwrap();
    std::fs::write(folder.path().join("b.sfen"), others.join("\n")).unwrap();
    let path = folder.path().to_str().unwrap();
    let found = tsume("score", &[path, "--against", path]);
    let first = &found["problems"][0];
    assert_eq!(first["moves"][1]["move"], "6a5b", "the composer's defence is kept");
    assert!(
        ["sacrifice_major", "focal_sacrifice"].iter().all(|name| motifs(first, 1).contains(name))
    );
    let kinds: Vec<&Value> =
        first["predecessors"].as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert_eq!(kinds, ["identical", "mirrored", "shifted", "same_solution"]);
    assert_eq!(
        (&found["composers"][0]["name"], &found["composers"][0]["motifs"][0]["name"]),
        (&json!("名無し"), &json!("sacrifice_major"))
    );
}

#[test]
fn skill_estimates_with_the_shipped_rules_and_says_when_games_are_too_few() {
    let game = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/game.kif");
    let classes = documents(&["skill", "estimate", game, "--json"], "").remove(0)["games"][0]["white"]["classes"].take();
    let chances = ["amateur", "professional", "engine"].map(|name| classes[name].as_f64().unwrap());
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-4);
    for by in ["rank", "mistakes"] {
        assert!(
            kansosen(&["skill", "learn", "--by", by, game], "")
                .unwrap_err()
                .contains("too few games")
        );
    }
    assert!(
        kansosen(&["skill", "estimate", game, "--rules", game], "")
            .unwrap_err()
            .contains("game.kif: not a file of rules")
    );
}
