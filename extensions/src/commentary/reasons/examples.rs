//! Running the concepts' examples.

use engine::{Control, Line, Score, WinRate};
use shogi::Position;

use super::concept::{Concept, Example, Reason};
use super::evidence::Evidence;
use crate::Text;
use crate::analysis::{Analyst, Request, embedded};
use crate::commentary::threat_search::find_threats;

const PLAYOUTS: u64 = 240;

/// What `concept` finds in the first move of `line`. Threats and scores come from a real search.
fn find(
    analyst: &mut dyn Analyst,
    concept: &Concept,
    position: &str,
    line: &str,
) -> Option<Reason> {
    let end = Position::parse(&format!(
        "{position} {} {line}",
        if position.contains("moves") { "" } else { "moves" }
    ));
    let moves: Vec<_> = end.expect(line).moves().flatten().collect();
    let position = Position::parse(position).unwrap();
    let moves = moves[position.moves().len()..].to_vec();
    let control = Control::new();
    let request = Request::new(PLAYOUTS, &control);
    analyst.forget();
    let rate = analyst.assess_move(&position, moves[0], request).unwrap().score.win_rate();
    let threat = find_threats(analyst, &position, rate, request).unwrap().gravest;
    let line = Line::new(moves, Score::WinRate(rate.max(WinRate::new(0.01))), PLAYOUTS);
    let evidence = Evidence::gather(analyst, &position, &line, threat.as_ref(), request);
    concept.reason_in(&evidence)
}

pub(super) fn check_all(concepts: &[Concept]) {
    let mut analyst = embedded().0;
    let mut wrong = Vec::new();
    for concept in concepts {
        let firing =
            concept.examples.iter().filter(|it| matches!(it, Example::Fires { .. })).count();
        assert!(0 < firing && firing < concept.examples.len(), "{}", concept.name);
        for example in concept.examples {
            let (position, line, expected) = match *example {
                Example::Fires { position, line, english, japanese } => {
                    (position, line, Some(Text::new(english, japanese)))
                }
                Example::Silent { position, line } => (position, line, None),
            };
            let found = find(&mut analyst, concept, position, line).map(|reason| reason.predicate);
            if found != expected {
                wrong.push(format!(
                    "{}: {position}: {line}\n  found {found:?}\n  not {expected:?}",
                    concept.name
                ));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
