//! Moves as people type, wrap and publish them.

use super::*;

const FOUR: &str = "7g7f 3c3d 2g2f 8c8d";

#[test]
fn a_list_is_read_whole_whatever_stands_between_its_moves() {
    for text in [
        "初手から▲７六歩△３四歩\n▲２六歩△８四歩",
        "初手より、☗７六歩、☖３四歩、☗２六歩、☖８四歩と進んだ。",
        "1.▲７六歩 2.△３四歩 3.▲２六歩 4.△８四歩",
        "1. ７六歩 ３四歩\n2. ２六歩 ８四歩",
        "1.▲７六歩 2.△３四歩 3.▲２六歩\n4.△８四歩",
        "1手目：▲７六歩\n2手目：△３四歩\n3手目 ▲２六歩\n4手目△８四歩",
        "(1)▲７六歩\n(2)△３四歩\n③▲２六歩\n4) △８四歩",
        "1,７六歩\n2,３四歩\n3、２六歩\n4:８四歩",
        "７六歩、３四歩，２六歩・８四歩。",
        "76歩→34歩 -> 26歩 ⇒ 84歩",
        "▲７六歩△３四歩（第1図）\n第1図以下の指し手\n以下、▲２六歩△８四歩まで",
        "棋譜：▲７六歩!△３四歩（△８四歩も有力）▲２六歩△８四歩",
        "▲山田 △佐藤\n▲７六歩△３四歩▲２六歩△８四歩",
        "対△４五角戦法の研究\n先手７六歩 後手３四歩 先手２六歩 後手８四歩",
        "変化：3手\n手合割：平手\n1 ７六歩(77)\n2 ３四歩(33)\n3 ２六歩(27)\n4 ８四歩(83)",
        "position startpos moves 7g7f 3c3d\n2g2f 8c8d",
        "Position startpos\nmoves\n7g7f\n3c3d\n2g2f\n8c8d\nresign",
        "7g7f\n3c3d\n2g2f\n8c8d",
        "moves 7g7f, 3c3d, 2g2f, 8c8d",
        "position_startpos_moves_7g7f_3c3d_2g2f_8c8d",
        "1. 7g7f 2. 3c3d 3. 2g2f 4. 8c8d",
    ] {
        assert_eq!(usi(&one(text)), FOUR, "{text}");
    }
    assert_eq!(one("▲山田 対 △佐藤\n▲７六歩").player(Color::Black), Some("山田"));
}

#[test]
fn what_may_be_moves_is_refused_by_its_line() {
    for (text, line) in [
        ("▲７六歩△３四歩\n代えて▲２六歩△８四歩", 2),
        ("▲７六歩△３四歩\n▲２六歩も有力", 2),
        ("▲７六歩△３四歩\n続き：▲２六歩△８四歩", 2),
        ("初めに▲７六歩\n対して△３四歩\n▲２六歩", 2),
        ("position\nstartpos", 1),
        ("▲７六歩 ３四\n", 1),
        ("\n実戦は▲７六歩と突き、△３四歩だった", 2),
        ("手合割：平手\n3 ２六歩(27)", 2),
        ("7g7f 3c3d\n2g2f 8c8d", 2),
        ("startpo moves 7g7f\nstartpos moves 2g2f", 1),
        ("startpos moves 7g7f\n3c3d 2g2", 2),
        ("PI\n+\n+7776FU\n3334FU", 4),
        ("1. P-7f P-3d\n2. Q-2f", 2),
        ("[Variant \"Minishogi\"]\n1. a3", 2),
        ("1. P-7f\n{ P-3d", 2),
    ] {
        assert_eq!(read(text.as_bytes()).remove(0).map(|_| text).unwrap_err().line, line, "{text}");
    }
}

#[test]
fn what_is_passed_over_is_named() {
    for (text, line) in [
        ("1 ７六歩(77)\nここで△８四歩も有力\n2 ３四歩(33)", 2),
        ("▲７六歩\nなるほど\n△３四歩", 2),
        ("PI\n+\n+7776FU\nhello\n-3334FU", 4),
        ("my games\nstartpos moves 7g7f 3c3d", 1),
        (r#"{"moves":"7g7f 3c3d","result":"maybe"}"#, 1),
        (r#"{"moves":"7g7f 3c3d","ratings":["NaN",1500]}"#, 1),
    ] {
        let record = one(text);
        assert_eq!(usi(&record), "7g7f 3c3d");
        assert_eq!(
            record.warnings().iter().map(|it| it.line).collect::<Vec<_>>(),
            [line],
            "{text}"
        );
    }
    assert_eq!([KIF, CSA, JKF].map(|text| one(text).warnings().len()), [0; 3]);
}

#[test]
fn games_that_follow_each_other_stay_apart() {
    for text in [
        "startpos moves 7g7f\n2g2f",
        "7g7f resign\n2g2f",
        "moves 7g7f\nmoves 2g2f",
        "▲７六歩\nまで1手で先手の勝ち\n▲２六歩",
        "初手から▲７六歩\n初手から▲２六歩",
        "[Sente \"a\"]\n1. P-7f\n[Sente \"b\"]\n1. P-2f",
        "1. c4 *\n1. h4 *",
    ] {
        let games = read(text.as_bytes()).into_iter().map(|game| usi(&game.unwrap()));
        assert_eq!(games.collect::<Vec<_>>(), ["7g7f", "2g2f"], "{text}");
    }
}

#[test]
fn western_notations_give_the_same_game() {
    for text in [
        "[Sente \"a\"]\n[Result \"0-1\"]\n1.P7g-7f 2.P3c-3d 3.B8hx2b+ 4.S3ax2b 5.B*4e 6.G6a-5b",
        "A title\n1. P-7f P-3d {a\nremark} 2. Bx2b+! (2. P-2f (2. P6f) P-8d) Sx 3. B'4e G6-5b 0-1",
        "[Black \"a\"]\nP-76 P-34 Bx22+ Sx22 B*45 G61-52 Resigns",
        "[Variant \"Shogi\"]\n[White \"a\"]\n\n1. c4 g6 2. Bxh8+ Sxh8 3. B@f5 Gde8 0-1",
        "[Variant \"shogi\"]\n[FEN \"lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL[-] w 0 1\"]\n\
         1. c3c4 g7g6 2. b2h8+ g9h8 3. B@f5 d9e8 0-1",
    ] {
        let record = one(text);
        assert_eq!((usi(&record).as_str(), record.winner()), (GAME, Some(Color::White)), "{text}");
        assert_eq!(record.player(Color::Black), text.contains("\"a\"").then_some("a"));
    }
}

#[test]
fn each_move_has_its_time() {
    assert_eq!(one(KIF).times(), [1, 62, 1, 1, 1, 1].map(Some));
    assert_eq!(one(CSA).times()[..3], [Some(1), Some(62), None]);
    assert_eq!(one("▲７六歩 (12:34) △３四歩 0:05").times(), [Some(754), Some(5)]);
    assert_eq!(one("1.P7g-7f (00:03/00:00:03)").times(), [Some(3)]);
}

#[test]
fn semicolons_and_variation_selectors_hide_no_move() {
    for text in [
        "1.P-7f P-3d; 2.P-2f; P-8d",
        "1.P-7f P-3d ; P-6f is quieter\n2.P-2f P-8d",
        "▲\u{fe0e}７六歩△\u{fe0e}３四歩▲\u{fe0e}２六歩△８四歩",
    ] {
        let moves: Vec<String> = one(text).moves().iter().map(|mv| mv.to_usi()).collect();
        assert_eq!(moves.join(" "), FOUR, "{text}");
    }
}

#[test]
fn a_game_that_is_shorter_than_its_last_line_says_is_reported() {
    let warnings =
        |count| one(format!("▲７六歩△３四歩\nまで{count}手で後手の勝ち")).warnings().len();
    assert_eq!([2, 3, 40].map(warnings), [0, 0, 1]);
}

#[test]
fn a_broken_record_is_told_from_other_text() {
    let seems = |text: &str| kansosen_shogi::record::seems_a_record(text.as_bytes());
    assert!(seems("手合割：謎落ち\n1 ７六歩(77)") && seems(r#"{"header":{},"moves":[7]}"#));
    assert!(!seems("例会は土曜日です") && !seems(r#"{"format":"kansosen-rules"}"#));
}

#[test]
fn titles_and_remarks_are_no_part_of_a_name() {
    for name in [
        "三段山田太郎",
        "山田太郎 NHK杯",
        "山田太郎選手",
        "山田太郎 初段格",
        "山田太郎〈盛岡〉",
        "山田太郎＠盛岡",
        "山田太郎 1500",
    ] {
        assert_eq!(Record::identity_of(name), "山田太郎", "{name}");
    }
}
