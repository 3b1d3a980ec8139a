//! What `review` and `skill` do with files: nothing is lost, and nothing is skipped in silence.

mod isolated;

use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const ONE: &str = "先手：太郎\n後手：花子\n▲７六歩 △３四歩\n";
const OTHER: &str = "先手：太郎\n後手：花子\n▲２六歩 △８四歩\n";

/// A folder in which the program runs.
struct Folder(tempfile::TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| folder.write(name, content));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        shogi::text::decode(&self.read(name))
    }

    fn modified(&self, name: &str) -> std::time::SystemTime {
        self.0.path().join(name).metadata().unwrap().modified().unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = isolated::command(env!("CARGO_BIN_EXE_kansosen"));
        command.args(arguments.split(' ')).arg("--lang=en").current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Output {
        self.command(arguments).output().unwrap()
    }

    fn error(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        assert_eq!(output.status.code(), Some(1));
        String::from_utf8(output.stderr).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        let output = self.run(&format!("{arguments} --json"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        serde_json::from_slice(&output.stdout).unwrap()
    }

    /// The pages that a review gives.
    fn review(&self, arguments: &str) -> Vec<String> {
        let found = self.json(&format!("review --nodes=1 {arguments}"));
        let page = |game: &Value| game["page"].as_str().unwrap().replace('\\', "/");
        found["games"].as_array().unwrap().iter().map(page).collect()
    }
}

#[test]
fn only_the_same_games_unedited_review_is_replaced() {
    let folder = Folder::with(&[("index.kif", ONE), ("index.html", "mine"), ("a.kif", ONE)]);
    assert_eq!(folder.review("index.kif"), ["index-2.html"]);
    assert_eq!(folder.review("index.kif --again"), ["index-2.html"]);
    assert_eq!(folder.text("index.html"), "mine");

    assert_eq!(folder.review("a.kif"), ["a.html"]);
    folder.write("a.kif", format!("{ONE}*A new comment.\n"));
    assert_eq!(folder.review("a.kif"), ["a.html"]);
    assert!(folder.text("a.review.kif").contains("A new comment."));

    let edited = [folder.read("a.review.kif"), b"*Mine.\r\n".into()].concat();
    folder.write("a.review.kif", &edited);
    assert_eq!(folder.review("a.kif"), ["a-2.html"]);
    folder.write("a.kifu", OTHER);
    assert_eq!(folder.review("a.kifu"), ["a-3.html"]);
    assert_eq!(folder.read("a.review.kif"), edited);
}

#[test]
fn games_of_one_name_are_all_kept() {
    let folder = Folder::with(&[("x/game.kif", ONE), ("y/game.kif", OTHER)]);
    assert_eq!(folder.review("x/game.kif --out=o"), ["o/game.html"]);
    assert_eq!(folder.review("y/game.kif --out=o"), ["o/game-2.html"]);
    for name in ["x/game.kif", "y/game.kif"] {
        let input = std::fs::File::open(folder.0.path().join(name)).unwrap();
        assert!(
            folder.command("review - --nodes=1").stdin(input).output().unwrap().status.success()
        );
    }
    assert!(folder.text("game.review.kif").contains("７六歩(77)"));
    assert!(folder.text("game-2.review.kif").contains("２六歩(27)"));
}

#[test]
fn a_review_is_a_game_only_without_its_source() {
    let folder = Folder::with(&[("g/a.kif", ONE)]);
    for out in ["g/reviews", "g/reviews", "g/more", "g", "g"] {
        assert_eq!(folder.review(&format!("g --out={out}")), [format!("{out}/a.html")]);
    }
    assert_eq!(folder.review("g/reviews"), ["g/reviews/a.review.html"]);
}

#[test]
fn long_names_are_cut_and_stay_apart() {
    let [one, other] = ["1", "2"].map(|end| format!("{}{end}.kif", "棋".repeat(83)));
    let folder = Folder::with(&[(&one, ONE), (&other, ONE)]);
    let pages = [folder.review(&one), folder.review(&other)];
    assert!(pages[0] != pages[1] && pages[0][0].starts_with("棋棋"));
    assert_eq!(folder.review(".").len(), 2);
    assert_eq!(folder.names().len(), 6);
}

#[test]
fn a_kif_that_needs_utf8_is_named_kifu() {
    let folder = Folder::with(&[("a.kifu", &format!("{ONE}*🙂\n"))]);
    assert_eq!(folder.json("review a.kifu --nodes=1")["games"][0]["kif"], "a.review.kifu");
    assert!(String::from_utf8(folder.read("a.review.kifu")).unwrap().contains('🙂'));
}

#[test]
fn a_folder_that_is_too_deep_is_named() {
    let deep = |depth| format!("{}a.kif", "d/".repeat(depth));
    let folder = Folder::with(&[(&deep(32), ONE)]);
    assert_eq!(folder.review(".").len(), 1);
    folder.write(&deep(33), OTHER);
    assert!(folder.error("review . --nodes=1").contains("limit of 32 folders"));
}

#[test]
fn a_batch_goes_on_when_nobody_reads_its_output() {
    let folder = Folder::with(&[("a.kif", ONE), ("b.kif", OTHER), ("c.kif", ONE)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(folder.command("review . --nodes=1").stdout(writer).status().unwrap().success());
    assert!(folder.text("c.html").contains("花子"));
}

#[test]
fn a_second_run_reports_the_same_without_the_work() {
    let folder = Folder::with(&[("a.kif", ONE), ("b.kif", OTHER)]);
    let arguments = "review . --nodes=2 --player=太郎";
    let first =
        (folder.json(arguments), folder.modified("a.html"), folder.text("太郎.player.html"));
    let second = folder.json(&format!("{arguments} --option=Threads=1"));
    assert_eq!((second, folder.modified("a.html"), folder.text("太郎.player.html")), first);
    let page = folder.text("a.html");
    folder.json("review . --nodes=2 --option=USI_Hash=99");
    assert_ne!(folder.text("a.html"), page);
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_what_was_finished() {
    // Black has been mated, so the first game needs no search, while the next would take hours.
    let mated =
        r#"{"start":"4k4/9/9/9/9/9/4p4/4g4/4K4 b - 1","moves":"","players":["太郎","花子"]}"#;
    let folder = Folder::with(&[("a.jsonl", mated), ("b.kif", ONE)]);
    let mut command = folder.command("review . --nodes=100000000 --json --player=太郎");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !folder.0.path().join("a.html").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), found["games"].as_array().unwrap().len()), (Some(130), 1));
    assert!(folder.text("太郎.player.html").contains("Some games were not reviewed"));
    assert_eq!(folder.names().len(), 5, "{:?}", folder.names());
}

#[test]
fn a_players_page_counts_every_spelling_and_lists_the_rest() {
    let names = ["太郎", "太郎[2D]", "太郎 3-Dan", "太郎 女流二段", "三段 太郎", "次郎"];
    let folder = Folder::with(&[]);
    for (number, name) in names.iter().enumerate() {
        folder.write(&format!("{number}.kif"), ONE.replace("太郎", name));
    }
    let found = folder.json("review . --nodes=1 --player=太郎");
    let [left_out] = &found["not_counted"].as_array().unwrap()[..] else { panic!("{found}") };
    assert!(Path::new(left_out.as_str().unwrap()).ends_with("5.html"));
    let page = folder.text("太郎.player.html");
    assert!(page.contains("5 played") && page.contains("Not counted: 1") && page.contains("次郎"));
}

/// Thirteen games in each of two bands of rating, and one whose ratings are no numbers.
fn rated_games() -> String {
    let game = |rating: &str| {
        format!(
            "先手レート：{rating}\n後手レート：{rating}\n手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２六歩(27)\n4 投了\n\n"
        )
    };
    game("300").repeat(13) + &game("1,800").repeat(13) + &game("NaN")
}

#[test]
fn skill_tries_its_outputs_first_and_spares_the_users_files() {
    let folder = Folder::with(&[("g.kif", &rated_games()), ("notes.html", "mine"), ("afile", "x")]);
    folder.write("prolog/rules.pl", "mine.");
    for output in ["--out=afile/r.json", "--export=afile", "--out=afile", "--export=prolog"] {
        let error = folder.error(&format!("skill learn --by=rating missing.kif {output}"));
        assert!(!error.contains("missing.kif"), "{error}");
    }
    for _ in 0..2 {
        let found = folder.json("skill learn --by=rating g.kif --out=notes.json --export=aleph");
        assert_eq!(
            (&found["page"], folder.text("notes.html")),
            (&"notes-2.html".into(), "mine".into())
        );
        assert!(found["notices"].to_string().contains("such as `NaN`: 2"), "{found}");
    }
}

#[test]
fn no_player_is_called_an_engine() {
    let folder = Folder::with(&[("a.kif", ONE)]);
    let found = folder.json("skill estimate a.kif --option=Threads=1");
    let classes = found["games"][0]["black"]["classes"].as_object().unwrap();
    assert_eq!(Vec::from_iter(classes.keys()), ["amateur", "professional"]);
    let sum: f64 = classes.values().map(|chance| chance.as_f64().unwrap()).sum();
    assert!((sum - 1.0).abs() < 1e-3);
    assert!(
        !String::from_utf8_lossy(&folder.run("skill estimate a.kif").stdout).contains("engine")
    );
}
