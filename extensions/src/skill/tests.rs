use fastrand::Rng;
use shogi::record::{Record, read};
use shogi::{Move, PieceType, Position, attacks};

use super::*;
use crate::Language;

/// Written on the board itself, not in the learner's language: a silver moves next to an enemy
/// piece that attacks one of our pawns.
fn is_planted(position: &Position, mv: Move) -> bool {
    position.mover_of(mv) == PieceType::SILVER && {
        let after = position.after(mv);
        let us = position.turn();
        after.pieces().any(|(at, piece)| {
            let attacks_pawn = |square| {
                after.piece_on(square) == Some(shogi::Piece::from_parts(us, PieceType::PAWN))
            };
            piece.color() != us
                && at.distance(mv.to_sq()) == 1
                && attacks(piece, at, after.occupied()).iter().any(attacks_pawn)
        })
    }
}

/// Random games, in which the planted move is chosen with this chance whenever there is one.
fn games(seed: u64, count: usize, habit: f32) -> Vec<Record> {
    let mut rng = Rng::with_seed(seed);
    let mut game = || {
        let mut position = Position::start();
        let mut text = "startpos moves".to_owned();
        while position.move_number() <= 110 {
            let mut moves = position.legal_moves().to_vec();
            rng.shuffle(&mut moves);
            let planted = if rng.f32() < habit {
                moves.iter().find(|&&mv| is_planted(&position, mv))
            } else {
                None
            };
            // Random moves alone would take too long to bring the armies together.
            let advance = moves
                .iter()
                .take(4)
                .min_by_key(|mv| shogi::coordinates(mv.to_sq(), position.turn()).1);
            let Some(&mv) = planted.or(advance) else { break };
            text += &format!(" {mv}");
            position.play(mv);
        }
        read(text.as_bytes()).remove(0).unwrap()
    };
    (0..count).map(|_| game()).collect()
}

#[test]
fn a_planted_relational_rule_is_recovered() {
    let classes =
        [("habit".to_owned(), games(1, 120, 0.8)), ("plain".to_owned(), games(2, 120, 0.0))];
    let study = learn(Cohorts::given(&classes), 100_000, 2, &|_| {}).unwrap();
    let clauses: Vec<String> = study
        .rules
        .rules
        .iter()
        .map(|rule| prolog::clause(&rule.clause, &study.rules.classes[rule.class]))
        .collect();
    let planted = "skill(A,habit) :- piece(A,gin,_,_), adjacent(A,B), piece(B,tekigoma_,_,_), effect(B,C), piece(C,fu,_,_).";
    let index = clauses
        .iter()
        .position(|clause| clause == planted)
        .unwrap_or_else(|| panic!("{clauses:#?}"));
    let sentence = |language| words::sentence(&study.rules.rules[index].clause, language);
    assert_eq!(
        sentence(Language::English),
        "The silver just played stands next to an enemy piece that attacks a friendly pawn."
    );
    assert_eq!(
        sentence(Language::Japanese),
        "指した銀が「自分の歩に利いている相手の駒」の隣にある。"
    );

    let rules = Rules::from_json(&study.rules.to_json()).unwrap();
    assert_eq!(rules, study.rules);
    let mean = |games: Vec<Record>| {
        let chance = |game: &Record| {
            let estimate = rules.estimate(game).unwrap().to_json(Language::English);
            serde_json::to_value(estimate).unwrap()["black"]["classes"]["habit"].as_f64().unwrap()
        };
        games.iter().map(chance).sum::<f64>() / games.len() as f64
    };
    assert!(mean(games(3, 20, 0.8)) > mean(games(4, 20, 0.0)) + 0.2);
}

#[test]
fn shuffled_labels_give_nothing() {
    let mut all = [games(1, 60, 0.8), games(2, 60, 0.0)].concat();
    Rng::with_seed(1).shuffle(&mut all);
    let classes = [("a".to_owned(), all.split_off(60)), ("b".to_owned(), all)];
    let study = learn(Cohorts::given(&classes), 100_000, 2, &|_| {}).unwrap();
    assert!(study.tried > 0 && study.rules.rules.is_empty(), "{:?}", study.rules.rules);
    assert!(study.notices[0].text(Language::English).contains("only 60 games"));
}

#[test]
fn the_length_of_the_games_is_not_learned() {
    let cut = |record: &Record| {
        let moves: Vec<String> = record.moves().iter().take(40).map(|mv| mv.to_usi()).collect();
        read(moves.join(" ").as_bytes()).remove(0).unwrap()
    };
    let classes = [
        ("long".to_owned(), games(5, 100, 0.0)),
        ("short".to_owned(), games(6, 100, 0.0).iter().map(cut).collect()),
    ];
    assert_eq!(learn(Cohorts::given(&classes), 100_000, 2, &|_| {}).unwrap().rules.rules, []);
}

#[test]
fn damaged_rules_are_refused_or_usable() {
    let text = Rules::shipped().to_json();
    let game = &games(1, 1, 0.0)[0];
    let mut rng = Rng::with_seed(1);
    assert!(
        Rules::from_json(&text.replace(r#""version":1"#, r#""version":2"#))
            .unwrap_err()
            .to_string()
            .contains("version 2")
    );
    let digits: Vec<usize> = text
        .match_indices(|c: char| c.is_ascii_digit())
        .map(|(at, _)| at)
        .filter(|&at| text.as_bytes()[at - 1] == b':')
        .collect();
    let mut refused = 0;
    for _ in 0..100 {
        let mut damaged = text.clone();
        damaged.insert(digits[rng.usize(..digits.len())], rng.digit(10));
        match Rules::from_json(&damaged) {
            Ok(rules) => {
                assert!(!rules.estimate(game).unwrap().to_report("", Language::Japanese).is_empty())
            }
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 20);
}

#[test]
fn the_shipped_file_is_written_as_it_was_read() {
    assert_eq!(Rules::shipped().to_json(), include_str!("../../../weights/skill.json"));
}

#[test]
fn planted_mistakes_are_found_alike_on_any_number_of_threads() {
    let records = games(1, 60, 0.8);
    let judge = |record: &Record| {
        let mut position = record.start();
        let mut judged = Vec::new();
        for mv in record.moves() {
            let loss = if is_planted(&position, mv) { 0.2 } else { 0.0 };
            judged.push(JudgedMove { win_rate_before: 0.5, loss });
            position.play(mv);
        }
        Ok(judged)
    };
    let [alone, shared] = [1, 3].map(|threads| {
        let cohorts = Cohorts::by_mistakes(&records, None, judge, &|_| {}).unwrap();
        learn(cohorts, 100_000, threads, &|_| {}).unwrap().rules
    });
    assert_eq!(alone, shared);
    let best = prolog::clause(&alone.rules[0].clause, &alone.classes[alone.rules[0].class]);
    assert!(best.starts_with("skill(A,mistakes) :- piece(A,gin,"), "{best}");
}
