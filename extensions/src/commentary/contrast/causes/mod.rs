//! What in a move makes it a mistake. Each cause has one file, with its test, its words and its
//! examples. To add one, write its file and name it in the list here.

mod cause;

mod becomes_target;
mod chases_king;
mod hands_over_piece;
mod hangs_piece;
mod ignores_threat;
mod opens_line;
mod removes_defender;
mod weakens_king;

use super::mistake::Mistake;
use cause::Cause;
pub(super) use cause::FoundCause;

const CAUSES: &[Cause] = &[
    becomes_target::CAUSE,
    chases_king::CAUSE,
    hands_over_piece::CAUSE,
    hangs_piece::CAUSE,
    ignores_threat::CAUSE,
    opens_line::CAUSE,
    removes_defender::CAUSE,
    weakens_king::CAUSE,
];

/// The weightiest cause that holds. `does_harm` says that the opponent achieves something by the mistake.
pub(super) fn find_cause(mistake: &Mistake, does_harm: bool) -> Option<FoundCause> {
    let possible = CAUSES.iter().filter(|cause| does_harm || !cause.needs_harm);
    let found = possible.filter_map(|cause| Some((cause, (cause.find)(mistake)?)));
    let (cause, found) = found.max_by_key(|(cause, _)| cause.weight)?;
    Some(FoundCause { name: cause.name, ..found })
}

/// The name of the weightiest cause, given that the mistake does harm.
pub(crate) fn cause_of(mistake: &Mistake) -> Option<&'static str> {
    find_cause(mistake, true).map(|cause| cause.name)
}

#[test]
fn every_cause_fires_on_its_examples_and_on_no_counterexample() {
    use engine::{Line, Score, WinRate};
    use shogi::Position;

    let moves_of = |position: &Position, text: &str| {
        let mut end = position.clone();
        let play = |word| {
            let mv = end.parse_move(word).expect(text);
            end.play(mv);
            mv
        };
        text.split_whitespace().map(play).collect::<Vec<_>>()
    };
    for cause in CAUSES {
        let firing = cause.examples.iter().filter(|example| example.says.is_some()).count();
        assert!(0 < firing && firing < cause.examples.len(), "{}", cause.name);
        for example in cause.examples {
            let position = Position::parse(example.position).unwrap();
            let line =
                |text| Line::new(moves_of(&position, text), Score::WinRate(WinRate::EVEN), 1);
            let threatened =
                position.after_pass().map(|passed| moves_of(&passed, example.threatened));
            let mistake = Mistake {
                position: &position,
                played: &line(example.played),
                best: &line(example.best),
                threatened: threatened.as_deref(),
            };
            let expected =
                example.says.map(|(english, japanese)| crate::Text::new(english, japanese));
            assert_eq!(
                (cause.find)(&mistake).map(|found| found.predicate),
                expected,
                "{}",
                example.played
            );
        }
    }
}
