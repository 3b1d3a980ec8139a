//! The options for games and tournaments: levels, books, draws and the log.

mod host;
mod isolated;
#[allow(dead_code, reason = "these tests read no JSON")]
mod program;

use std::collections::BTreeSet;

use host::Host;

/// The different answers that forty searches of `position` give.
fn answers(host: &mut Host, position: &str) -> BTreeSet<String> {
    let go = format!("usinewgame\nposition {position}\ngo nodes 1");
    (0..40).map(|_| host.answer(&go, "bestmove").split(' ').nth(1).unwrap().into()).collect()
}

#[test]
fn a_level_varies_its_games_and_leaves_analysis_alone() {
    let mut host = Host::start();
    assert_eq!(answers(&mut host, "startpos").len(), 1);
    host.send("setoption name Level value 1");
    assert!(answers(&mut host, "startpos").len() > 1);
    let lines = host.ask("position startpos\ngo nodes 50 searchmoves 1g1f 9g9f", "bestmove");
    assert!(lines[lines.len() - 2].contains(" nodes 50 "), "{lines:?}");
}

#[test]
fn the_books_options_choose_among_its_moves() {
    let (mut host, book) = (Host::start(), tempfile::NamedTempFile::new().unwrap());
    let start = shogi::Position::start().sfen();
    std::fs::write(&book, format!("sfen {start}\n9i9h none 50\n1i1h none 20\n4i3h none 19"))
        .unwrap();
    host.send(format!("setoption name BookFile value {}", book.path().display()));
    let mut moves = |option: &str, position| {
        host.send(format!("setoption name {option}"));
        Vec::from_iter(answers(&mut host, position)).join(" ")
    };
    assert_eq!(moves("BookEvalDiff value 30", "startpos"), "1i1h 9i9h");
    assert_eq!(moves("BookEvalDiff value 0", "startpos moves pass"), "1a1b");
    assert_ne!(moves("FlippedBook value false", "startpos moves pass"), "1a1b");
    assert_eq!(moves("BookMoves value 1", "startpos"), "9i9h");
    assert_ne!(moves("BookMoves value 0", "startpos"), "9i9h");
}

#[test]
fn a_book_is_made_of_the_sound_moves_and_replaces_only_its_like() {
    let folder = tempfile::tempdir().unwrap();
    let book = folder.path().join("mine.db").display().to_string();
    let games = "startpos moves 7g7f 3c3d 2g2f\nstartpos moves 7g7f 3c3d 8h5e\nstartpos moves 2g2f";
    let make = || program::kansosen(&["book", "-", "--out", &book, "--nodes=50"], games);
    assert!(make().unwrap().contains("3 positions; 1 moves left out"));
    let opened = shogi::Book::open(book.as_ref()).unwrap();
    let listed = |position| {
        let moves = opened.moves(&shogi::Position::parse(position).unwrap()).unwrap();
        BTreeSet::from_iter(moves.iter().map(|it| format!("{} {}", it.mv, it.count)))
    };
    assert_eq!(listed("startpos"), ["2g2f 1".into(), "7g7f 2".into()].into());
    assert_eq!(listed("startpos moves 7g7f 3c3d"), ["2g2f 1".into()].into());
    assert!(opened.skipped().is_none() && make().is_ok());
    std::fs::write(&book, std::fs::read_to_string(&book).unwrap() + "1g1f\n").unwrap();
    assert!(make().unwrap_err().contains("edited"));
}

#[test]
fn a_draw_is_taken_or_avoided_by_its_value_for_the_engines_side() {
    let round = "5i5h 5a5b 5h5i 5b5a";
    let game = format!(
        "position startpos moves {round} {round} 5i5h 5a5b 5h5i\ngo nodes 300 searchmoves 5b5a 3c3d"
    );
    let mut host = Host::start();
    let mut repeats = |black, white| {
        host.send(format!("setoption name Draw_Value_Black value {black}"));
        host.send(format!("setoption name Draw_Value_White value {white}"));
        host.answer(&game, "bestmove").starts_with("bestmove 5b5a")
    };
    assert_eq!([repeats(900, 900), repeats(100, 100), repeats(100, 900)], [true, false, true]);
}

#[test]
fn the_log_is_appended_to_with_both_sides_of_the_dialogue() {
    let (mut host, log) = (Host::start(), tempfile::NamedTempFile::new().unwrap());
    std::fs::write(&log, "earlier\n").unwrap();
    let path = log.path().display();
    let answer =
        host.answer(format!("setoption name LogFile value {path}\ngo nodes 5"), "bestmove");
    let text = std::fs::read_to_string(&log).unwrap();
    assert!(
        text.starts_with("earlier\n20") && text.ends_with(&format!("] > {answer}\n")),
        "{text}"
    );
    assert!(text.contains("] < go nodes 5\n") && text.contains(" 5 playouts in "), "{text}");
    let refusal = host.answer(format!("setoption name LogFile value {path}/below"), "info");
    assert!(refusal.starts_with("info string error: LogFile: "), "{refusal}");
}
