//! The program as a USI host sees it.

mod host;
mod isolated;

use host::Host;

const MATE_IN_THREE: &str = "position sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1";

fn field<'a>(line: &'a str, name: &str) -> &'a str {
    line.split(' ')
        .skip_while(|word| *word != name)
        .nth(1)
        .unwrap_or_else(|| panic!("no {name} in {line}"))
}

fn errors(lines: &[String]) -> Vec<&String> {
    lines.iter().filter(|line| line.starts_with("info string error")).collect()
}

#[test]
fn info_lines_are_complete_and_end_with_the_move_played() {
    let mut host = Host::start();
    let lines = host.ask(
        "setoption name MultiPV value 2\nposition startpos\ngo btime 0 wtime 0 byoyomi 700",
        "bestmove",
    );
    let [infos @ .., best] = &lines[..] else { unreachable!() };
    let depths: Vec<u32> = infos.iter().map(|line| field(line, "depth").parse().unwrap()).collect();
    assert!(depths.is_sorted());
    for (line, rank) in infos.iter().zip(["1", "2"].into_iter().cycle()) {
        assert!(
            field(line, "multipv") == rank && field(line, "score") == "cp" && !line.contains("  "),
            "{line}"
        );
    }
    assert_eq!(field(&infos[infos.len() - 2], "pv"), field(best, "bestmove"));
}

#[test]
fn infinite_and_ponder_never_answer_early() {
    let mut host = Host::start();
    for (go, release) in [
        ("go infinite", "stop"),
        ("go ponder", "ponderhit btime 1000 wtime 1000"),
        ("go ponder byoyomi 100", "gameover win"),
    ] {
        host.send(format!("{MATE_IN_THREE}\n{go}"));
        while !host.line().unwrap().contains("score mate 3") {}
        assert!(host.ask("isready", "readyok").iter().all(|line| !line.starts_with("bestmove")));
        assert!(host.answer(release, "bestmove").starts_with("bestmove 9f5b+ ponder"));
    }
}

#[test]
fn a_ponder_hit_starts_the_clock() {
    let mut host = Host::start();
    host.ask("position startpos moves 7g7f\ngo ponder btime 0 wtime 0 byoyomi 100", "info depth");
    assert!(host.ask("isready", "readyok").iter().all(|line| !line.starts_with("bestmove")));
    // Nothing but the clock can end this search.
    let answer = host.answer("ponderhit", "bestmove");
    let ["bestmove", mv, "ponder", reply] = answer.split(' ').collect::<Vec<_>>()[..] else {
        panic!("{answer}")
    };
    shogi::Position::parse(&format!("startpos moves 7g7f {mv} {reply}")).unwrap();
}

#[test]
fn the_end_of_a_game_is_announced() {
    let mut host = Host::start();
    let lines =
        host.ask("position sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1\ngo byoyomi 100", "bestmove");
    assert!(lines[0].ends_with("score mate -0") && lines[1] == "bestmove resign", "{lines:?}");
    assert_eq!(
        host.answer(
            "position sfen RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b RB 1\ngo byoyomi 100",
            "bestmove"
        ),
        "bestmove win"
    );
}

#[test]
fn go_mate_has_three_verdicts() {
    let mut host = Host::start();
    assert_eq!(
        host.answer(format!("{MATE_IN_THREE}\ngo mate infinite"), "checkmate").split(' ').count(),
        4
    );
    assert_eq!(host.answer("position startpos\ngo mate 1000", "checkmate"), "checkmate nomate");
    let zuko = "position sfen 1pG1B4/Gs+P6/pP7/n1ls5/3k5/nL4+r1b/1+p1p+R4/1S7/2N6 b SP2gn2l11p 1";
    assert_eq!(host.answer(format!("{zuko}\ngo mate nodes 100"), "checkmate"), "checkmate timeout");
}

#[test]
fn a_refused_position_is_not_replaced_by_the_last_one() {
    let mut host = Host::start();
    let too_long = format!("startpos moves {}", "7g7f ".repeat(300_000));
    for (position, cause) in [
        ("startpos moves 7g7f 7g7f", "move 2 (7g7f) is illegal"),
        ("sfen 4k4/4R4/9/9/9/9/9/9/4K4 b - 1", "capture the king"),
        ("startpos moves ７六歩", "\\u516d"),
        (&too_long, "1 MiB"),
    ] {
        let lines = host.ask(format!("position startpos\nposition {position}\nisready"), "readyok");
        assert!(lines.len() == 2 && lines[0].contains(cause), "{lines:?}");
        assert_eq!(host.answer("go nodes 10", "bestmove"), "bestmove resign");
    }
    assert!(
        host.answer("position startpos\ngo nodes 10 searchmoves 1g1f", "bestmove")
            .starts_with("bestmove 1g1f")
    );
}

#[test]
fn what_cannot_load_is_named_and_never_replaced() {
    let (mut host, folder) = (Host::start(), tempfile::tempdir().unwrap());
    let broken = folder.path().join("my model.onnx");
    std::fs::write(&broken, &include_bytes!("../weights/kansosen.onnx")[..5000]).unwrap();
    for (name, value, cause, default) in [
        ("Model", broken.to_str().unwrap(), "my model.onnx: not an ONNX file", "<empty>"),
        ("Model", "absent.onnx", "absent.onnx", "<empty>"),
        ("Backend", "cuda", "cuda failed to start", "auto"),
        (
            "Kernels",
            if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" },
            "cannot run",
            "auto",
        ),
    ] {
        let lines = host.ask(format!("setoption name {name} value {value}\nisready"), "readyok");
        assert!(lines.len() == 2 && errors(&lines)[0].contains(cause), "{lines:?}");
        assert_eq!(host.answer("go nodes 10", "bestmove"), "bestmove resign");
        assert_ne!(
            host.answer(format!("setoption name {name} value {default}\ngo nodes 10"), "bestmove"),
            "bestmove resign"
        );
    }
}

#[test]
fn a_book_is_played_from_but_not_analysed() {
    let (mut host, folder) = (Host::start(), tempfile::tempdir().unwrap());
    let book = folder.path().join("定跡.db");
    let entry = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1\n7g7f none 0 1 9\n9i9h 1a1b 50 1 1";
    std::fs::write(&book, entry).unwrap();
    // As ShogiGUI sends it: in Shift_JIS.
    let (before, after) = book.to_str().unwrap().split_once("定跡").unwrap();
    host.send(
        [
            b"setoption name BookFile value ",
            before.as_bytes(),
            b"\x92\xe8\x90\xd5",
            after.as_bytes(),
        ]
        .concat(),
    );
    assert_eq!(host.answer("go byoyomi 100", "bestmove"), "bestmove 9i9h ponder 1a1b");
    assert!(!host.answer("go infinite\nstop", "bestmove").contains("9i9h"));
}

#[test]
fn a_book_that_is_edited_is_read_again_and_its_bad_lines_are_named() {
    let (mut host, book) = (Host::start(), tempfile::NamedTempFile::new().unwrap());
    let start = "sfen lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL b - 1";
    std::fs::write(&book, format!("{start}\n9i9h none 5 1 1")).unwrap();
    host.ask(
        format!("setoption name BookFile value {}\nisready", book.path().display()),
        "readyok",
    );
    std::fs::write(&book, format!("# edited\n{start}\n1i1h none 5.0 1 1\n9i9h none high")).unwrap();
    let lines = host.ask("go byoyomi 100", "bestmove");
    assert!(errors(&lines)[0].contains(":4: `high`"), "{lines:?}");
    assert_eq!(lines.last().unwrap(), "bestmove 1i1h");
}

#[test]
fn isready_loads_after_a_search_that_was_explained() {
    let mut host = Host::start();
    host.ask(format!("{EXPLAIN}\ngo nodes 10"), "bestmove");
    let lines = host.ask("setoption name Model value absent.onnx\nisready", "readyok");
    assert!(lines.len() == 2 && errors(&lines)[0].contains("absent.onnx"), "{lines:?}");
}

#[test]
fn mate_stats_are_json_without_spaces() {
    let lines = Host::start().ask("setoption name MateStats value true\ngo nodes 200", "bestmove");
    let json = lines.iter().find_map(|line| line.strip_prefix("info string ")).unwrap();
    let stats: serde_json::Value = serde_json::from_str(json).unwrap();
    assert!(!json.contains(' ') && stats["type"] == "mate_stats");
    assert!(
        ["predicted", "searched", "proved", "dropped", "queued"]
            .iter()
            .all(|name| stats[name].is_u64())
    );
}

#[test]
fn the_manual_lists_the_options() {
    const PATH: &str = "docs/options.md";
    let manual = std::fs::read_to_string(PATH).unwrap().replace("\r\n", "\n");
    let table: String = manual.split_inclusive('\n').filter(|line| line.starts_with('|')).collect();
    if std::env::var_os("KANSOSEN_RECORD").is_some() {
        std::fs::write(PATH, manual.replace(&table, &usi::Options::manual())).unwrap();
    } else {
        assert_eq!(table, usi::Options::manual(), "{PATH} is out of date");
    }
}

const EXPLAIN: &str = "setoption name Saliency value gradient\nsetoption name CommentTree value true\nsetoption name Commentary value en";

fn kinds_of_data(lines: &[String]) -> Vec<String> {
    let data = lines
        .iter()
        .filter_map(|line| line.strip_prefix("info string {").map(|rest| format!("{{{rest}")));
    let kind = |json: String| {
        assert!(!json.contains(' '), "{json}");
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["type"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    data.map(kind).collect()
}

#[test]
fn explanations_come_before_bestmove_and_only_when_asked_for() {
    let (mut host, go) = (Host::start(), "position startpos moves 7g7f 3c3d\ngo nodes 200");
    assert!(host.ask(go, "bestmove").iter().all(|line| !line.contains("string")));
    let lines = host.ask(format!("{EXPLAIN}\n{go}"), "bestmove");
    assert_eq!(kinds_of_data(&lines), ["saliency", "threat", "tree"]);
    assert!(lines.iter().any(|line| line.contains("[searched] The best move is")));
    assert!(lines[lines.len() - 2].contains(" pv "), "hosts read the last line for the score");
}

#[test]
fn an_analysis_is_explained_while_it_runs() {
    let mut host = Host::start();
    let mut lines = host.ask(format!("{EXPLAIN}\nposition startpos\ngo infinite"), "info string {");
    for _ in 0..3 {
        lines.extend(host.until("info depth"));
    }
    lines.extend(host.ask("stop", "bestmove"));
    assert!(kinds_of_data(&lines).contains(&"saliency".into()));
    // Every round but the last is followed by a remark on the move that it shows.
    for pair in lines[..lines.len() - 2].windows(2) {
        let Some((_, pv)) = pair[0].split_once(" pv ") else { continue };
        let start = shogi::Position::start();
        let mv = shogi::notation::Notation::Western.of(&start, start.parse_move(&pv[..4]).unwrap());
        assert!(pair[1].contains(&format!("The best move is {mv}.")), "{pair:?}");
    }
    let nodes = lines
        .iter()
        .filter_map(|line| line.split(" nodes ").nth(1)?.split(' ').next()?.parse::<u64>().ok());
    assert!(nodes.is_sorted(), "{lines:#?}");
}

#[test]
fn stepping_through_a_game_brings_a_verdict_on_the_move_just_played() {
    let mut host = Host::start();
    host.send("setoption name Commentary value en");
    host.ask("position startpos moves 7g7f 3c3d\ngo infinite", "info depth");
    host.ask("stop", "bestmove");
    host.send("position startpos moves 7g7f 3c3d 8h5e\ngo infinite");
    let remark = std::iter::from_fn(|| host.line()).find(|line| line.contains("The game's B-55"));
    assert!(remark.as_ref().unwrap().contains("The best move is Bx55."), "{remark:?}");
}

#[test]
fn japanese_commentary_and_paths_come_in_the_encoding_asked_for() {
    use std::io::{BufRead, Write};
    for (voice, sentence, path) in [
        ("ja", "手詰".as_bytes(), "表é.db".as_bytes()),
        ("ja-sjis", b"\x8e\xe8\x8b\x6c", b"\x95\x5c\\u00e9.db"),
        ("en", b"mate", b"\\u8868\\u00e9.db"),
    ] {
        let mut command = isolated::command(env!("CARGO_BIN_EXE_kansosen"));
        let mut child = command
            .stdin(std::process::Stdio::piped())
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        let go = "setoption name BookFile value 表é.db\n\
                  position sfen 4k4/9/4P4/9/9/9/9/9/4K4 b G 1\ngo nodes 50";
        writeln!(child.stdin.as_ref().unwrap(), "setoption name Commentary value {voice}\n{go}")
            .unwrap();
        let lines =
            std::io::BufReader::new(child.stdout.take().unwrap()).split(b'\n').map(Result::unwrap);
        let said: Vec<u8> =
            lines.take_while(|line| !line.starts_with(b"bestmove")).flatten().collect();
        for expected in [sentence, path] {
            assert!(said.windows(expected.len()).any(|bytes| bytes == expected), "{voice}");
        }
        child.wait().unwrap();
    }
}
