//! `kansosen tsume check` and `score`.

mod isolated;
mod program;

use program::{documents, kansosen, run};
use serde_json::{Value, json};

const PAPERS_EXAMPLE: &str =
    "8k/4+P4/7lN/7+p1/4+b4/3s5/9/9/9 b 2RB 1 moves R*4a 1a2b B*3c 2b3c R*3b 3c3b 4a4b+";
const MATE_IN_THREE: &str = "作者：名無し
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
    std::fs::write(folder.path().join("a.ki2"), MATE_IN_THREE).unwrap();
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
fn declining_a_promotion_that_would_give_no_check_is_a_motif() {
    let score = tsume("score", &["kl7/pn7/9/9/2N6/9/9/9/9 b - 1 moves 7e8c"]);
    assert!(motifs(&score, 1).contains(&"non_promotion_minor"));
}

#[test]
fn a_wrong_move_in_a_variation_is_named_by_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("three.kifu");
    let moves = "1 ５二角成(96)\n2 同　銀(61)\n3 ６二銀打\n変化：2手\n2 同　銀(41)\n3 LAST\n\
                 変化：1手\n1 ５二銀打\n2 同　銀(41)\n3 同　銀成(53)\n";
    let record = MATE_IN_THREE.replace("▲５二角成 △同銀右 ▲６二銀打\n", moves);
    for (last, fault) in [
        ("４二銀打", None),
        ("４二飛打", Some("is illegal: there is no rook to drop")),
        ("６二銀打", Some("does not mate")),
        ("１九銀打", Some("is not a check")),
    ] {
        std::fs::write(&file, record.replace("LAST", last)).unwrap();
        let text = kansosen(&["tsume", "check", file.to_str().unwrap(), "--lang=en"], "").unwrap();
        let named: Vec<&str> = text.lines().filter(|line| line.contains("three.kifu:")).collect();
        assert_eq!(named.len(), usize::from(fault.is_some()), "{text}");
        assert!(
            fault.is_none_or(|fault| named[0].contains(":21: ") && named[0].contains(fault)),
            "{text}"
        );
    }
}

#[test]
fn a_page_lists_refused_problems_and_names_no_folder_of_the_users() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("private");
    std::fs::create_dir_all(folder.join("old")).unwrap();
    for (name, content) in [
        ("good.ki2", MATE_IN_THREE),
        ("old/same.ki2", MATE_IN_THREE),
        ("mateless.sfen", "4k4/9/4P4/9/9/9/9/9/9 b S 1"),
        ("broken.ki2", &MATE_IN_THREE.replace("６二銀打", "６二金打")),
    ] {
        std::fs::write(folder.join(name), content).unwrap();
    }
    let (page, good) = (home.path().join("page.html"), folder.join("good.ki2"));
    let [folder, page, good] = [&folder, &page, &good].map(|path| path.to_str().unwrap());
    let common = ["--html", page, "--lang=en", "--option=USI_Hash=32"];

    kansosen(&[&["tsume", "score", folder, "--against", good], &common[..]].concat(), "")
        .unwrap_err();
    let html = std::fs::read_to_string(page).unwrap();
    for text in ["mateless.sfen: there is no mate", "broken.ki2:16", "Identical: good.ki2"] {
        assert!(html.contains(text), "{text}");
    }
    assert!(!html.contains("private"));

    kansosen(&[&["tsume", "check", good], &common[..]].concat(), "").unwrap();
    let html = std::fs::read_to_string(page).unwrap();
    assert!(html.contains("good.ki2") && !html.contains("private"));
}

#[test]
fn a_page_is_tried_before_the_work_and_replaces_nothing_of_the_users() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("notes.html");
    std::fs::write(&own, "mine").unwrap();
    for page in [own.clone(), own.join("page.html")] {
        let problem = "4k4/9/4P4/9/9/9/9/9/9 b G 1";
        let output = run(&["tsume", "check", problem, "--html", page.to_str().unwrap()], "");
        assert!(!output.status.success() && output.stdout.is_empty());
    }
    assert_eq!(std::fs::read_to_string(own).unwrap(), "mine");
}

#[cfg(unix)]
#[test]
fn an_interrupted_batch_writes_what_it_has_finished() {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    // The second is refused, which shows that the first is done. The third is Shogi Zuko no. 1.
    let problems = [
        "4k4/9/4P4/9/9/9/9/9/9 b G 1",
        "4k4/9/4P4/9/9/9/9/9/9 b S 1",
        "1pG1B4/Gs+P6/pP7/n1ls5/3k5/nL4+r1b/1+p1p+R4/1S7/2N6 b SP 1",
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("all.sfen"), problems.join("\n")).unwrap();
    let mut child = isolated::command(env!("CARGO_BIN_EXE_kansosen"))
        .args(
            "tsume score all.sfen --json --html page.html --seconds 600 --option USI_Hash=32"
                .split(' '),
        )
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let document: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(document["problems"][0]["name"], "all.sfen#1");
    assert_eq!(document["unfinished"], json!(["all.sfen#3"]));
    let page = std::fs::read_to_string(folder.path().join("page.html")).unwrap();
    assert!(page.contains("all.sfen#1") && page.contains("all.sfen#3"));
}

#[test]
fn the_notebook_lists_defences_and_tries_and_goes_out_as_kif() {
    let folder = tempfile::tempdir().unwrap();
    let [problem, out] = ["three.kifu", "out.kifu"].map(|name| folder.path().join(name));
    std::fs::write(&problem, MATE_IN_THREE).unwrap();
    let check = tsume("check", &[problem.to_str().unwrap(), "--kif", out.to_str().unwrap()]);
    let (variations, tries) = (&check["variations"], check["tries"].as_array().unwrap());
    assert_eq!(variations[0]["line"], json!(["9f5b+", "4a5b", "S*4b"]));
    assert_eq!((&variations[0]["verdict"], &variations[1]), (&json!("mate"), &Value::Null));
    assert_eq!((tries.len(), &tries[0]["line"]), (10, &json!(["9f4a+", "5a4a"])));
    assert!(tries.iter().all(|it| it["verdict"] == "no_mate") && tries[0]["only_defence"] == true);

    let kif = shogi::text::decode(&std::fs::read(&out).unwrap());
    assert_eq!(kif.matches("変化：").count(), 11);
    let again = tsume("check", &[out.to_str().unwrap()]);
    assert_eq!((&again["line"], &again["variation_faults"]), (&check["line"], &json!([])));

    let starved = tsume("check", &[PAPERS_EXAMPLE, "--nodes=300"]);
    assert!(starved["tries"].as_array().unwrap().iter().any(|it| it["verdict"] == "unknown"));
}
