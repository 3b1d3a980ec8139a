//! `kansosen coach`. Its pages are tested in a browser, by tests/oracles.

mod isolated;

use std::path::Path;
use std::time::SystemTime;

use serde_json::{Value, json};

/// Games in which Black has a mate in one, plays something else, and is mated. Each has another
/// number of pawns in hand.
fn write_games(folder: &Path, blacks: &[&str]) {
    let game = |(index, black): (usize, &&str)| {
        let start = format!("4k4/9/4P4/9/9/9/4p4/9/4K4 b G2r2b3g4s4n4l{}p 1", 16 - index);
        let moves = "5i4i G*5h 4i3i R*3h 3i2i G*2h";
        json!({ "start": start, "moves": moves, "players": [black, "佐藤"] }).to_string() + "\n"
    };
    let games: String = blacks.iter().enumerate().map(game).collect();
    std::fs::write(folder.join("games.jsonl"), games).unwrap();
}

fn coach(folder: &Path, more: &[&str]) -> Value {
    let output = isolated::command(env!("CARGO_BIN_EXE_kansosen"))
        .env("KANSOSEN_DATA", folder.join("data"))
        .current_dir(folder)
        .args(["coach", "games.jsonl", "--json", "--nodes=10", "--option=USI_Hash=32"])
        .args(more)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn stored(folder: &Path) -> Vec<(std::path::PathBuf, SystemTime)> {
    let entries = folder.join("data/analyses").read_dir().unwrap().flatten();
    entries.map(|entry| (entry.path(), entry.metadata().unwrap().modified().unwrap())).collect()
}

#[test]
fn a_habit_needs_five_games_and_a_new_game_costs_only_itself() {
    let folder = tempfile::tempdir().unwrap();
    let worst = |games| {
        write_games(folder.path(), &vec!["山田"; games]);
        let found = coach(folder.path(), &["--player=山田", "--drills=0"]);
        let worst = &found["players"][0]["mistakes"][0];
        json!([worst["kind"], worst["count"], worst["chances"], worst["is_habit"]])
    };
    assert_eq!(worst(4), json!(["misses_mate", 4, 4, false]));
    let before = stored(folder.path());
    assert_eq!(worst(12), json!(["misses_mate", 12, 12, true]));
    let after = stored(folder.path());
    assert_eq!((before.len(), after.len()), (4, 12));
    assert!(before.iter().all(|file| after.contains(file)));

    std::fs::write(&before[0].0, "{\"format\":").unwrap();
    assert_eq!(worst(12), json!(["misses_mate", 12, 12, true]));
}

#[test]
fn a_roster_makes_one_pupil_of_dressed_names_and_writes_drills() {
    let folder = tempfile::tempdir().unwrap();
    write_games(folder.path(), &["三段 山田太郎", "山田太郎", "山田太郎 三段"]);
    let found = coach(folder.path(), &["--drills=1", "--lang=ja"]);
    let players = found["players"].as_array().unwrap();
    let pupil = players.iter().find(|player| player["name"] == "山田太郎").unwrap();
    assert_eq!((players.len(), &pupil["games"], &pupil["drills"]), (2, &json!(3), &json!(1)));
    let roster = std::fs::read_to_string(folder.path().join(found["roster"].as_str().unwrap()));
    assert!(roster.unwrap().contains("山田太郎"));
    assert!(folder.path().join(pupil["page"].as_str().unwrap()).is_file());
    let drill = std::fs::read(folder.path().join("山田太郎.drills/01.drill.kif")).unwrap();
    let record = shogi::record::read(&drill).remove(0).unwrap();
    assert_eq!(record.moves()[0].to_usi(), "G*5b");
}
