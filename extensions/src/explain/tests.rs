use super::*;
use crate::Language;

const EVERYTHING: Request = Request {
    nodes: 200,
    network: false,
    saliency: None,
    threat: true,
    tree: true,
    sentences: true,
    question: None,
    patience: None,
};

fn explain(text: &str, question: Option<&str>) -> Explanation {
    let position = Position::parse(text).unwrap();
    let question = question.map(|mv| position.parse_move(mv).unwrap());
    Desk::embedded()
        .explain(&position, &Request { question, nodes: 600, ..EVERYTHING }, None)
        .unwrap()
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
        ("startpos moves 7g7f 3c3d 7i6h", None),
        ("startpos moves 7g7f 3c3d 7i6h 1c1d", Some(ThreatKind::Material)),
    ] {
        let threat = explain(sfen, None).threat.unwrap();
        assert_eq!(
            threat.map(|threat| threat.kind).filter(|_| expected.is_some()),
            expected,
            "{sfen}"
        );
    }
    assert!(explain("startpos", None).threat.unwrap().is_none());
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
        ("4k4/9/4P4/9/9/9/9/9/4K4 b G 1 moves G*5b", None, "White is mated.", "後手玉は詰んで"),
        (
            "startpos moves 7g7f 3c3d 7i6h",
            None,
            "Bx88+, winning a bishop",
            "△８八角成で、角を取れます",
        ),
        ("startpos moves 7g7f 3c3d", Some("7i6h"), "S-68 loses a bishop", "▲６八銀は、△８八角成"),
        ("startpos moves 7g7f 3c3d 8h2b+", None, "taking back the horse", "馬を取り返します"),
    ] {
        let explanation = explain(position, question);
        for (language, expected) in [(Language::English, english), (Language::Japanese, japanese)] {
            let text = explanation.labelled_sentences(language).concat();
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
        branch.pv().iter().for_each(|mv| position.play_usi(&mv.to_usi()).unwrap());
    }
}

#[test]
fn every_line_is_legal_and_every_proved_mate_is_mate() {
    let mut desk = Desk::embedded();
    for position in shogi::random_positions(3).step_by(41).take(40) {
        let explanation = desk.explain(&position, &EVERYTHING, None).unwrap();
        check_tree(&position, explanation.tree.as_ref().unwrap(), 3);
        assert!((1..=3).contains(&explanation.remarks.len()));
        assert!(explanation.labelled_sentences(Language::English).concat().is_ascii());
        assert!(
            explanation
                .labelled_sentences(Language::Japanese)
                .iter()
                .all(|text| text.ends_with('。'))
        );
        for remark in &explanation.remarks {
            let mut end = position.clone();
            for step in remark.line() {
                end.play_usi(&step.map_or("pass".into(), Move::to_usi)).unwrap();
            }
            if matches!(remark, Remark::Threat(_) | Remark::Objection(_))
                && remark.basis().0 == Basis::Proved
            {
                assert!(end.legal_moves().is_empty(), "{position:?}");
            }
        }
    }
}

#[test]
fn with_no_time_it_still_answers() {
    let (mut desk, control) = (Desk::embedded(), std::sync::Arc::new(engine::Control::new()));
    control.stop();
    desk.set_control(control);
    let request = Request { nodes: u64::MAX / 2, saliency: Some(Recipe::default()), ..EVERYTHING };
    let explanation = desk.explain(&Position::start(), &request, None).unwrap();
    assert!(explanation.saliency.is_none() && explanation.threat.is_none());
    assert_eq!(explanation.tree.unwrap().len(), 1);
}
