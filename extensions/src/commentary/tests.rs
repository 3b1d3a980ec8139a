use engine::Control;
use shogi::{Move, Position};

use super::*;
use crate::analysis::{Request, embedded};
use crate::saliency::Recipe;
use crate::{Basis, Language};

const EVERYTHING: Parts = Parts {
    network: false,
    saliency: None,
    threat: true,
    tree: true,
    tree_deadline: None,
    sentences: true,
    reasons: true,
    question: None,
};

fn explained(text: &str, question: Option<&str>) -> Explanation {
    let position = Position::parse(text).unwrap();
    let parts =
        Parts { question: question.map(|mv| position.parse_move(mv).unwrap()), ..EVERYTHING };
    let (mut analyst, network) = embedded();
    explain(&mut analyst, &network, &position, None, parts, Request::new(600, &Control::new()))
        .unwrap()
}

fn all_text(explanation: &Explanation, language: Language) -> String {
    explanation.sentences.iter().map(|sentence| sentence.labelled(language)).collect()
}

#[test]
fn threats_are_told_apart() {
    for (sfen, expected) in [
        ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1", Some(ThreatKind::Mate)),
        ("4k4/9/4P4/9/9/9/9/9/4K4 w Gr 1", Some(ThreatKind::Threatmate)),
        ("8k/6+P2/8P/9/9/9/9/9/K8 w G 1", Some(ThreatKind::Brinkmate)),
        // The pawn's check is only a delay.
        ("8k/6+P2/8P/9/9/9/p8/9/K8 w G 1", Some(ThreatKind::Brinkmate)),
        // A check that forks the king and the tokin is a defence.
        ("8k/6+P2/8P/9/9/9/9/9/6K2 w Gr 1", Some(ThreatKind::Threatmate)),
        ("startpos", None),
        ("startpos moves 7g7f 3c3d 6g6f", None),
        ("startpos moves 7g7f 3c3d 7i6h 1c1d", Some(ThreatKind::Material)),
    ] {
        let threat = explained(sfen, None).threat.unwrap();
        assert_eq!(threat.map(|threat| threat.kind), expected, "{sfen}");
    }
}

#[test]
fn sentences_name_what_happens() {
    for (position, question, english, japanese) in [
        (
            "4k4/9/4P4/9/9/9/9/9/4K4 b G 1",
            None,
            "Black has mate in 1 (G*52).",
            "後手玉には▲５二金までの1手詰があります。",
        ),
        (
            "4k4/9/4P4/9/9/9/9/9/4K4 b G 1",
            Some("G*1e"),
            "G*15 lets the mate slip",
            "▲１五金は、この詰みを逃します",
        ),
        (
            "4k4/9/4P4/9/9/9/9/9/4K4 w Gr 1",
            Some("R*1a"),
            "R*11 does not stop the threat, and allows mate in 1 (G*52).",
            "△１一飛は、詰めろの受けになっておらず、▲５二金までの1手詰です。",
        ),
        ("8k/6+P2/8P/9/9/9/p8/9/K8 w G 1", None, "White is in brinkmate", "後手玉は必至で"),
        ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b", None, "White is mated.", "後手玉は詰んで"),
        (
            "startpos moves 7g7f 3c3d 7i6h",
            None,
            "Bx88+. It wins a bishop",
            "△８八角成です。角を取って駒得になります",
        ),
        (
            "startpos moves 7g7f 3c3d",
            Some("7i6h"),
            "S-68 leaves the bishop on 88 without the silver's support",
            "▲６八銀は、８八の角から銀の紐が外れます。△８八角成で角損になり",
        ),
        ("startpos moves 7g7f 3c3d", Some("6i7h"), "G-78 is about as good", "▲７八金も有力です"),
        ("startpos moves 7g7f 3c3d 8h2b+", None, "takes back the horse", "馬を取り返す手です"),
    ] {
        let explanation = explained(position, question);
        for (language, expected) in [(Language::English, english), (Language::Japanese, japanese)] {
            let text = all_text(&explanation, language);
            assert!(text.contains(expected), "{text}");
        }
    }
}

fn check_tree(parent: &Position, branches: &[Branch], levels: usize) {
    for (index, branch) in branches.iter().enumerate() {
        assert!(levels > 0 && (index == 0) == (branch.source == Source::Search));
        let mut position = parent.clone();
        assert!(!branch.pass || position.pass());
        position.play_usi(&branch.mv().to_usi()).unwrap();
        check_tree(&position, &branch.children, levels - 1);
        for mv in branch.continuation() {
            position.play_usi(&mv.to_usi()).unwrap();
        }
    }
}

#[test]
fn every_line_is_legal_and_every_proved_mate_is_mate() {
    let ((mut analyst, network), control) = (embedded(), Control::new());
    let mut mates = 0;
    for position in shogi::random_positions(3).step_by(41).take(40) {
        let request = Request::new(200, &control);
        let explanation =
            explain(&mut analyst, &network, &position, None, EVERYTHING, request).unwrap();
        check_tree(&position, explanation.tree.as_ref().unwrap(), 3);
        assert!((1..=4).contains(&explanation.sentences.len()));
        for sentence in &explanation.sentences {
            assert!(sentence.text(Language::English).is_ascii());
            assert!(sentence.text(Language::Japanese).ends_with('。'));
            let mut end = position.clone();
            for step in &sentence.line {
                end.play_usi(&step.map_or("pass".into(), Move::to_usi)).unwrap();
            }
            if matches!(sentence.topic, Topic::Threat | Topic::Alternative)
                && sentence.basis == Basis::Proved
            {
                assert!(end.legal_moves().is_empty(), "{position:?}");
                mates += 1;
            }
        }
    }
    assert!(mates >= 5, "{mates}");
}

#[test]
fn with_no_time_it_still_answers() {
    let ((mut analyst, network), control) = (embedded(), Control::new());
    control.stop();
    let parts = Parts { saliency: Some(Recipe::default()), ..EVERYTHING };
    let request = Request::new(u64::MAX / 2, &control);
    let explanation =
        explain(&mut analyst, &network, &Position::start(), None, parts, request).unwrap();
    assert!(explanation.saliency.is_none() && explanation.threat.is_none());
    assert_eq!(explanation.tree.unwrap().len(), 1);
}
