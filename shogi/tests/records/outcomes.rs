//! Winners, reasons, and the players.

use kansosen_shogi::record::Reason::{self, *};

use super::*;
use Color::{Black, White};

/// The outcome must also survive being saved.
fn assert_outcome(text: &str, winner: Option<Color>, reason: Option<Reason>) {
    for record in [one(text), one(one(text).to_kif())] {
        let outcome = record.outcome();
        assert_eq!((outcome.winner, outcome.reason), (winner, reason), "{}", kif(&record));
    }
}

#[test]
fn a_sentence_names_the_winner_and_the_reason() {
    for (ending, winner, reason) in [
        ("まで2手で先手の時間切れにより後手の勝ち", Some(White), Some(Time)),
        ("まで2手で後手の時間切れにより先手の勝ち。", Some(Black), Some(Time)),
        ("まで2手で先手勝ち（後手の反則）", Some(Black), Some(Foul)),
        ("まで2手で後手の反則負け", Some(Black), Some(Foul)),
        ("まで2手で後手の投了", Some(Black), Some(Resignation)),
        ("まで2手で勝又の勝ち", Some(Black), None),
        ("まで2手で千日手", None, Some(Repetition)),
        ("3 切れ負け", Some(White), Some(Time)),
        ("3 Time-up", Some(White), Some(Time)),
        ("まで2手で先手は後手に負け", Some(White), None),
        ("3 反則勝ち", Some(Black), Some(Foul)),
        ("3 不戦敗", Some(White), Some(Forfeit)),
        ("3 中断", None, Some(Interruption)),
        ("*時間切れにて終局", Some(White), Some(Time)),
        ("結末：切断\n勝者：▲", Some(Black), Some(Disconnection)),
        ("変化：2手\n2 ８四歩(83)\nまで2手で後手の勝ち", None, None),
    ] {
        let text = format!("先手：勝又 六段\n1 ７六歩(77)\n2 ３四歩(33)\n{ending}");
        assert_outcome(&text, winner, reason);
    }
}

#[test]
fn perpetual_check_loses_though_the_record_says_repetition() {
    let game =
        |cycle: &str| format!("8k/9/9/9/7R1/9/9/9/K8 b - 1 moves {}rep_draw", cycle.repeat(3));
    assert_outcome(&game("2e1e 1a2a 1e2e 2a1a "), Some(White), Some(PerpetualCheck));
    assert_outcome(&game("2e3e 1a1b 3e2e 1b1a "), None, Some(Repetition));
}

#[test]
fn the_servers_summary_decides() {
    for (ending, winner, reason) in [
        ("%KACHI\n'summary:illegal kachi:a lose:b win", Some(White), FailedDeclaration),
        ("%TORYO\n'summary:abnormal:a win:b lose", Some(Black), Disconnection),
        ("%TORYO\n'summary:toryo:b lose:a win", Some(Black), Resignation),
        ("'summary:time up:a lose:b win", Some(White), Time),
        ("'summary:oute_sennichite:a win:b lose", Some(Black), PerpetualCheck),
        ("'summary:uchifuzume:a lose:b win", Some(White), Foul),
        ("'summary:max_moves:a draw:b draw", None, MoveLimit),
        ("%KACHI", Some(White), FailedDeclaration),
    ] {
        assert_outcome(
            &format!("N+a\nN-b\nPI\n+\n+7776FU\n-3334FU\n{ending}"),
            winner,
            Some(reason),
        );
    }
}

#[test]
fn a_declaration_is_judged_by_the_records_rule() {
    for (rule, points, winner, reason) in [
        (24, 23, Some(White), FailedDeclaration),
        (24, 24, None, Impasse),
        (24, 30, None, Impasse),
        (24, 31, Some(Black), Declaration),
        (27, 27, Some(White), FailedDeclaration),
        (27, 28, Some(Black), Declaration),
    ] {
        // 18 points stand in the camp.
        let board = "P+51OU91HI81KA11KI21KI12GI22GI32GI42GI62KI72KI\nP-59OU";
        let hand = "00FU".repeat(points - 18);
        let text = format!("V3.0\n$JISHOGI:{rule}\n{board}\nP+{hand}\n+\n");
        assert_outcome(&format!("{text}%KACHI"), winner, Some(reason));
        assert_outcome(&format!("{}1 入玉勝ち", kif(&one(text))), winner, Some(reason));
    }
}

#[test]
fn a_name_and_its_rank_are_told_apart() {
    for (name, rank) in [
        ("山田太郎[2D]", Some(2)),
        ("山田 太郎 3-Dan", Some(3)),
        ("山田太郎　女流二段", Some(2)),
        ("三段 山田太郎", Some(3)),
        ("山田太郎（盛岡）", None),
        ("山田太郎 竜王・名人", None),
        ("山田太郎さん(十二級) (R900)", Some(-11)),
        ("山田太郎 5k", Some(-4)),
    ] {
        let record = one(format!("先手：{name}\n▲７六歩"));
        assert_eq!(record.player_identity(Black).unwrap(), "山田太郎");
        assert_eq!(record.rank(Black), rank, "{name}");
    }
    for name in ["加藤一二三", "竜王", "r2d", "jordan", "名人太郎"] {
        assert_eq!(Record::identity_of(name), name);
    }
}

#[test]
fn a_rating_is_read_or_known_to_be_unreadable() {
    for (text, rating) in [
        ("1,800", Some(1800)),
        ("1800.4", Some(1800)),
        ("NaN", None),
        ("inf", None),
        ("1.800", None),
    ] {
        let record = one(format!(r#"{{"moves":"7g7f","ratings":["{text}",null]}}"#));
        assert_eq!(record.rating(Black), rating);
        assert_eq!(record.unreadable_rating(Black), rating.is_none().then_some(text));
    }
}
