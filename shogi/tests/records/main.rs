//! Reading and writing records.

mod lists;
mod outcomes;
mod starts;

use kansosen_shogi::notation::Notation;
use kansosen_shogi::record::{FoulKind, Record, kif_extension, read};
use kansosen_shogi::{Color, Move, Position};

const GAME: &str = "7g7f 3c3d 8h2b+ 3a2b B*4e 6a5b";
const KIF: &str = "# a game
開始日時：2024/01/02 10:00:00
手合割：平手
先手：太郎 三段
後手：花子(1234)
手数----指手---------消費時間--
*before
   1 ７六歩(77)   ( 0:01/00:00:01)
   2 ３四歩(33)   ( 1:02/00:01:02)+
*after two
&mark
   3 ２二角成(88) ( 0:01/00:00:02)
   4 同　銀(31)   ( 0:01/00:01:03)
   5 ４五角打     ( 0:01/00:00:03)
   6 ５二金(61)   ( 0:01/00:01:04)
   7 投了         ( 0:01/00:00:04)
まで6手で後手の勝ち

変化：2手
   2 ８四歩(83)
   3 ６八銀(79)+

変化：3手
   3 ２六歩(27)
";
const CSA: &str = "V2.2\nN+太郎\nN-花子\nPI\n+\n+7776FU,T1\n-3334FU\nT62\n'*after two\n+8822UM\n-3122GI\n+0045KA\n-6152KI\n%TORYO\n";
const JKF: &str = r#"{"header":{"先手":"太郎"},"moves":[{},
{"move":{"from":{"x":7,"y":7},"to":{"x":7,"y":6},"piece":"FU"}},
{"move":{"to":{"x":3,"y":4},"piece":"FU"},"comments":["after two"],"forks":[[{"move":{"to":{"x":8,"y":4},"piece":"FU"}}]]},
{"move":{"from":{"x":8,"y":8},"to":{"x":2,"y":2},"piece":"KA","promote":true}},
{"move":{"same":true,"piece":"GI"}},{"move":{"to":{"x":4,"y":5},"piece":"KA"}},
{"move":{"to":{"x":5,"y":2},"piece":"KI","relative":"R"}},{"special":"TORYO"}]}"#;

/// The only game in `text`.
fn one(text: impl AsRef<[u8]>) -> Record {
    let mut games = read(text.as_ref());
    let shown = String::from_utf8_lossy(text.as_ref());
    assert_eq!(games.len(), 1, "{shown}");
    games.remove(0).unwrap_or_else(|error| panic!("{error}\n{shown}"))
}

fn usi(record: &Record) -> String {
    record.moves().iter().map(|mv| mv.to_usi()).collect::<Vec<_>>().join(" ")
}

fn kif(record: &Record) -> String {
    kansosen_shogi::text::decode(&record.to_kif())
}

#[test]
fn every_format_gives_the_same_game() {
    let texts = [
        KIF,
        CSA,
        JKF,
        "▲７六歩 △３四歩\n*after two\n▲２二角成 △同　銀 ▲４五角 △５二金右\nまで6手で後手の勝ち",
        "☗76歩☖34歩☗22角成☖22同銀☗45角打☖52金右☗投了",
        &format!("position startpos moves {GAME} resign"),
        &format!(r#"{{"start":"startpos","moves":"{GAME}","result":"w"}}"#),
    ];
    for text in texts {
        let record = one(text);
        assert_eq!((usi(&record).as_str(), record.winner()), (GAME, Some(Color::White)), "{text}");
        assert!(!text.contains("after two") || record.comments(2).eq(["after two"]));
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let changes = [
        ("\n", "\r\n\r\n"),
        ("\n", "\r"),
        ("# a game", "\u{feff}2024 秋の大会\n謎の欄：?"),
        ("７六", "76"),
        ("７六", "\u{5}７六"),
        ("   1 ７", "1７"),
        ("   3 ２", "　３　２"),
        ("同　銀", "同銀"),
        ("同　銀", "同じく銀"),
        ("手合割：", "手合　"),
        ("同　銀", "同 ２二銀"),
        ("同　銀", "２二銀"),
        ("角打", "角"),
        ("角打", "角(00)"),
        ("角成(88)", "馬(88)"),
        ("(61)", "（６１）"),
        ("投了", "接続切れ"),
        ("：", ":"),
        (" ", "\t"),
    ];
    for (old, new) in changes {
        assert_eq!(usi(&one(KIF.replace(old, new))), GAME, "{new:?}");
    }
    assert_eq!(one(encoding_rs::SHIFT_JIS.encode(KIF).0), one(KIF));
}

#[test]
fn players_are_known_without_their_ranks() {
    let record = one(KIF);
    assert_eq!(record.player_identity(Color::Black).unwrap(), "太郎");
    assert_eq!(record.player_identity(Color::White).unwrap(), "花子");
    assert_eq!((record.rank(Color::Black), record.rating(Color::White)), (Some(3), Some(1234)));
    assert_eq!(one(KIF.replace("三段", "12級")).rank(Color::Black), Some(-11));
}

#[test]
fn a_bad_game_does_not_hide_its_neighbours() {
    for (text, separator) in [(KIF, ""), (CSA, "/\n"), (CSA, "")] {
        let bad = text.replace("３四歩(33)", "３四").replace("-3334FU", "-33FU");
        let games = read([text, &bad, text].join(separator).as_bytes());
        assert_eq!(games.iter().map(Result::is_ok).collect::<Vec<_>>(), [true, false, true]);
    }
}

#[test]
fn a_bad_first_line_does_not_hide_json_lines() {
    let games = read(b"{\"moves\":NaN}\n{\"moves\":\"7g7f\"}");
    assert_eq!(games.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn errors_name_the_line_and_the_cause() {
    for (text, message) in [
        (
            KIF.replace("   3 ２二角成(88) ( 0:01/00:00:02)\n", ""),
            "line 12: move 4 comes where move 3",
        ),
        (KIF.replace("３四歩(33)", "さんよんふ"), "is not a move"),
        (KIF.replace("平手", "歩三兵"), "handicap `歩三兵` is unknown"),
        (KIF.replace("変化：3手", "変化：9手"), "no move 9"),
        ("▲７六歩 △５二金".into(), "more than one piece"),
        ("▲７六歩 ▲２六歩".into(), "out of turn"),
        ("▲７六歩 △さんよんふ ▲２六歩".into(), "is not a move"),
        ("a shopping list".into(), "no game"),
        ("{\"moves\":".to_owned() + &"[{\"forks\":[".repeat(100), "recursion limit"),
        (
            "startpos moves ".to_owned() + &"5i5h 5a5b 5h5i 5b5a ".repeat(2501),
            "more than 10000 moves",
        ),
    ] {
        let error = read(text.as_bytes()).remove(0).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn fouls_are_named() {
    for (game, kind) in [
        ("4k4/9/9/9/9/9/4P4/9/4K4 b P 1 moves P*5e", FoulKind::TwoPawns),
        ("kn7/9/1G7/9/9/9/9/9/4K4 b P 1 moves P*9b", FoulKind::PawnDropMate),
        ("4k4/4r4/9/9/9/9/P8/9/4K4 b - 1 moves 9g9f", FoulKind::KingInCheck),
        ("4k4/9/9/9/9/9/9/9/4K4 b N 1 moves N*1b", FoulKind::DeadPiece),
        ("startpos moves 7g7f 3c3d 8h1a+ 1c1d", FoulKind::Impossible),
    ] {
        let record = one(game);
        assert_eq!(record.foul().unwrap().kind, kind);
        assert_eq!(one(record.to_kif()).foul().unwrap().written, record.foul().unwrap().written);
    }
}

#[test]
fn kif_keeps_everything() {
    let (record, text) = (one(KIF), kif(&one(KIF)));
    assert_eq!(one(record.to_kif()), record);
    assert!(text.contains("   2 ３四歩(33)   ( 1:02/00:01:02)+\r\n*after two\r\n&mark"), "{text}");
    assert!(kif(&one(CSA)).contains("( 1:02/00:01:02)"));
    assert!(kif(&one(KIF.replace("太郎", "🐱"))).contains("encoding=UTF-8"));
    let hostile =
        one(JKF.replace("\"太郎\"", r#""x\n1 ２六歩(27)","1 ２六歩(27)":"","先手の持駒":"?""#));
    assert_eq!(usi(&one(hostile.to_kif())), GAME);
}

#[test]
fn a_kif_is_named_for_its_encoding_and_changes_no_comment() {
    for (comment, saved, extension) in
        [("☗の番", "▲の番", "kif"), ("¥100", "¥100", "kifu"), ("1−2‾", "1−2‾", "kifu")]
    {
        let bytes = one(format!("▲７六歩\n*{comment}")).to_kif();
        assert!(one(&bytes).comments(1).eq([saved]));
        assert_eq!(kif_extension(&bytes), extension);
    }
}

#[test]
fn annotations_come_off_again() {
    let mut record = one(KIF);
    let line =
        |text: &str| text.split(' ').map(|mv| Move::from_usi(mv).unwrap()).collect::<Vec<_>>();
    record.add_comment(1, "ours");
    record.add_variation(0, &line("2g2f 8c8d"), "ours");
    record.add_variation(1, &line("8c8d 5g5f 8d8e"), "ours");
    let annotated = kif(&record);
    assert_eq!(annotated.matches("*ours").count(), 3);
    let stripped = |text: &str| {
        let mut record = one(text);
        record.remove_annotations(|comment, _| comment == "ours");
        kif(&record)
    };
    assert_eq!(stripped(&annotated), kif(&one(KIF)));
    assert!(stripped(&annotated.replace("８五歩(84)", "８五歩(84)\n*mine")).contains("*mine"));
}

#[test]
fn random_games_survive_every_notation() {
    let mut rng = fastrand::Rng::with_seed(1);
    for start in kansosen_shogi::random_positions(2).step_by(37).take(60) {
        let start = Position::parse(&start.sfen()).unwrap();
        let (mut position, mut moves) = (start.clone(), Vec::new());
        while moves.len() < 80
            && let Some(&mv) = rng.choice(&position.legal_moves()[..])
        {
            position.play(mv);
            moves.push(mv);
        }
        let words: Vec<String> = moves.iter().map(|mv| mv.to_usi()).collect();
        let text = kif(&one(format!("sfen {} moves {}", start.sfen(), words.join(" "))));
        let ki2 = text.split("手数--").next().unwrap().to_owned()
            + &Notation::Japanese.of_line(&start, &moves).join(" ");
        let western = Notation::Western.of_line(&start, &moves).join(" ");
        let psn = format!("[SFEN \"{}\"]\n{western}", start.sfen());
        let wrapped: Vec<String> =
            words.chunks(rng.usize(1..9)).map(|line| line.join(" ")).collect();
        let wrapped = format!("sfen {} moves\n{}", start.sfen(), wrapped.join("\n"));
        for record in [one(&text), one(&ki2), one(psn), one(wrapped)] {
            assert_eq!(
                (record.start().sfen(), record.moves()),
                (start.sfen(), moves.clone()),
                "{ki2}"
            );
        }
    }
}

#[test]
fn mangled_files_never_panic() {
    let mut rng = fastrand::Rng::with_seed(1);
    let diagram = kif(&one("sfen 4k4/9/4+P4/9/9/9/9/9/9 b G2r13p 5 moves G*5b"));
    let alphabet: Vec<char> = "\n 0159:：()+-*|v同打成歩王▲△P変化手{}[x".chars().collect();
    let psn = "[Sente \"a\"]\n1. P-7f (1. P-2f (1. c4) P8d) P-3d {b} 2. Bx2b+ Sx 1-0";
    let list = "▲a △b\n以下、1.▲７六歩(0:01)△３四歩（図）\n変化：2手\n△８四歩まで2手で後手の勝ち";
    for text in [KIF, CSA, JKF, &diagram, GAME, psn, list].into_iter().cycle().take(7000) {
        let mut text: Vec<char> = text.chars().collect();
        for _ in 0..rng.usize(1..5) {
            let at = rng.usize(..text.len());
            match rng.u8(..3) {
                0 => _ = text.remove(at),
                1 => text[at] = *rng.choice(&alphabet).unwrap(),
                _ => text.insert(at, *rng.choice(&alphabet).unwrap()),
            }
        }
        for record in read(String::from_iter(text).as_bytes()).into_iter().flatten() {
            let _ = record.outcome();
            let again = read(&record.to_kif()).remove(0);
            assert!(again.is_err() || again.unwrap().moves() == record.moves(), "{}", kif(&record));
        }
    }
}
