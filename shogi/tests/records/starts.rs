//! Diagrams, handicaps, hands and turns.

use super::*;

/// The nine rows of KIF's diagram for the board of an SFEN.
fn rows(board: &str) -> String {
    let text = kif(&one(format!("{board} b - 2")));
    text.lines().filter(|line| line.starts_with('|')).map(|line| line.to_owned() + "\n").collect()
}

const NO_ROOK: &str = "lnsgkgsnl/7b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL";
const EVEN: &str = "lnsgkgsnl/1r5b1/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL";

#[test]
fn a_diagram_with_no_turn_line_starts_with_the_right_side() {
    let handicap = format!("上手の持駒：なし\n{}下手の持駒：なし\n", rows(NO_ROOK));
    assert_eq!(one(&handicap).start().turn(), Color::White);
    for (moves, first) in [
        ("1 ３四歩(33)", "3c3d"),
        ("３四歩", "3c3d"),
        ("1 ７六歩(77)", "7g7f"),
        ("▲７六歩", "7g7f"),
        ("７六歩", "7g7f"),
    ] {
        assert_eq!(usi(&one(handicap.clone() + moves)), first);
    }
    assert_eq!(usi(&one(rows(EVEN) + "△３四歩")), "3c3d");
}

#[test]
fn a_game_from_a_diagram_keeps_its_numbers() {
    let board = rows("lnsgkgsnl/1r5+B1/pppppp1pp/6p2/9/2P6/PP1PPPPPP/7R1/LNSGKGSNL");
    for rest in [
        "手数＝3 ▲２二角成 まで\n4 同　銀(31)\n5 ８八銀(79)\n変化：4手\n4 同　飛(82)",
        "手数＝3 ▲２二角成 まで\n△同銀 ▲８八銀\n変化：4手\n△同飛",
        "後手番\n4 ２二銀(31)\n5 ８八銀(79)\n変化：4手\n4 ２二飛(82)",
    ] {
        let record = one(format!("{board}先手の持駒：角\n{rest}"));
        assert_eq!((usi(&record).as_str(), record.first_move_number()), ("3a2b 7i8h", 4));
        let text = kif(&record);
        assert!(
            text.contains("   5 ８八銀") && text.contains("変化：4手\r\n   4 ２二飛"),
            "{text}"
        );
        assert_eq!(kif(&one(&text)), text);
    }
    let from_one = one(format!("{board}手数＝3 ▲２二角成 まで\n1 同　銀(31)"));
    assert_eq!(from_one.first_move_number(), 4);
    assert!(["▲２二角成", "   1 ２二銀"].iter().all(|part| kif(&from_one).contains(part)));
}

#[test]
fn handicaps_have_several_names() {
    for (name, rank) in [
        ("両香落ち", "1nsgkgsn1/1r5b1"),
        ("九枚落ち", "3gk4/9"),
        ("９枚落", "3gk4/9"),
        ("飛車角落ち", "lnsgkgsnl/9"),
        ("左香落ち", "lnsgkgsn1/1r5b1"),
    ] {
        let record = one(format!("手合割：{name}\n△３四歩"));
        let sfen = format!("{rank}/ppppppppp/9/9/9/PPPPPPPPP/1B5R1/LNSGKGSNL w - 1");
        assert_eq!([record.start().sfen(), one(record.to_kif()).start().sfen()], [&*sfen; 2]);
    }
}

#[test]
fn the_sides_of_a_handicap_game_keep_their_names() {
    let from_csa = kif(&one("N+a\nN-b\nPI82HI\n-\n-3334FU\n'summary:toryo:a lose:b win"));
    assert!(from_csa.contains("下手：a") && from_csa.contains("上手の勝ち"), "{from_csa}");
    let diagram = one(rows(NO_ROOK) + "下手番\n▲７六歩");
    assert!(one(diagram.to_kif()).has_handicap_sides() && !kif(&diagram).contains("先手"));
    assert!(!one(KIF).has_handicap_sides());
}

#[test]
fn hands_and_turns_are_read_in_any_spelling() {
    let board = rows("4k4/9/9/9/9/9/9/9/4K4");
    for (above, below, state) in [
        ("", "持ち駒：金", "b G"),
        ("", "持駒　金二、歩１０枚", "b 2G10P"),
        ("玉方持駒：銀\n", "攻方持駒：金×2", "b 2Gs"),
        ("", "攻め方の持ち駒は金\n後手番", "w g"),
        ("", "▲持駒：金\n△持駒：銀", "b Gs"),
        ("後手の持駒：金\n", "持駒：なし\n手番：後手", "w g"),
        ("", "後手の手番", "w -"),
        ("", "手番　△", "w -"),
    ] {
        let sfen = one(format!("{above}{board}{below}")).start().sfen();
        assert_eq!(sfen, format!("4k4/9/9/9/9/9/9/9/4K4 {state} 1"), "{below}");
    }
    for below in ["私の持駒：金", "持駒：きん", "持駒：金\n持駒：銀", "手番：どちらか"]
    {
        assert!(read(format!("{board}{below}").as_bytes())[0].is_err(), "{below}");
    }
    let two = format!("後手の持駒：銀\n{board}持駒：金\n").repeat(2);
    let games = read(two.as_bytes());
    assert!(games.len() == 2 && games[0].is_ok() && games[0] == games[1]);
}

#[test]
fn a_line_that_may_give_a_missing_hand_or_turn_is_named() {
    let diagram = format!("後手の持駒：なし\n{}", rows("8k/9/8P/9/9/9/9/9/9"));
    let hands =
        ["駒台：銀", "攻方：金二", "☗飛", "先手番　持駒：桂", "Black in hand: S", "持駒：\n角"];
    for line in
        hands.into_iter().chain(["次の手番：後手", "手番＝後手", "後手番です", "攻方：後手"])
    {
        let error = read(format!("{diagram}{line}").as_bytes()).remove(0).unwrap_err();
        assert!(error.line >= 11 && error.cause.contains("seems to give"), "{line}: {error}");
    }
    let named = one(format!("先手：金\n勝者：後手\n{diagram}先手の持駒：なし\n"));
    assert_eq!(named.player(Color::Black), Some("金"));
}
