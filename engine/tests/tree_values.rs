//! What the tree keeps: the values that it backs up, the visits that it reuses, and its memory.

use std::sync::Arc;

use kansosen_engine::{Control, Engine, Limits, Report, Score, Settings, WinRate};
use nn::{Backend, Evaluation, Query};
use shogi::{Move, Position};

/// A backend that calls every position even, and gives nearly all of the prior to some moves.
struct Favouring(Vec<Move>);

impl Backend for Favouring {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, nn::Error> {
        let logit = |mv: &Move| if self.0.contains(mv) { 10.0 } else { 0.0 };
        let evaluation = |query: &Query| Evaluation {
            value: 0.5,
            mate: Some(0.0),
            logits: query.moves().iter().map(logit).collect(),
        };
        Ok(queries.iter().map(evaluation).collect())
    }

    fn name(&self) -> String {
        "favouring".into()
    }
}

fn moves(text: &str) -> Vec<Move> {
    text.split_whitespace().map(|mv| Move::from_usi(mv).unwrap()).collect()
}

/// An engine whose searches repeat exactly.
fn engine(backend: impl Backend + 'static) -> Engine {
    let mut settings = Settings::default();
    settings.mate_threads = 0;
    settings.memory = 16 << 20;
    Engine::new(vec![Arc::new(backend)], settings)
}

fn search(engine: &mut Engine, position: &str, limits: &Limits) -> Report {
    engine.search(&Position::parse(position).unwrap(), limits, &Control::new(), |_| {}).unwrap()
}

/// Black gives up a pawn. After White's `2a1a` the first board is back, with the pawn in White's
/// hand. Inside a search, that is a win for White.
const PAWN_IN_HAND: &str = "8k/9/9/9/9/9/9/9/K8 b P 1";
const PAWN_GIVEN_UP: &str = "P*1b 1a1b 9i8i 1b2a 8i9i";

/// An engine that has searched that line, and its report.
fn after_searching_the_pawn_line() -> (Engine, Report) {
    let mut engine = engine(Favouring(moves(&format!("{PAWN_GIVEN_UP} 2a1a"))));
    let mut limits = Limits::nodes(200);
    limits.moves = moves("P*1b");
    let report = search(&mut engine, PAWN_IN_HAND, &limits);
    (engine, report)
}

#[test]
fn a_loss_deep_in_a_line_lowers_the_value_of_its_first_move() {
    let (_, report) = after_searching_the_pawn_line();
    assert!(report.score().win_rate() < WinRate::EVEN, "{:?}", report.lines);
}

#[test]
fn a_reused_tree_forgets_the_wins_that_rested_on_the_old_root() {
    let (mut engine, _) = after_searching_the_pawn_line();
    // The first board is history now, so returning to it wins nothing.
    let mut limits = Limits::nodes(1);
    limits.moves = moves("2a1a");
    let report = search(&mut engine, &format!("{PAWN_IN_HAND} moves {PAWN_GIVEN_UP}"), &limits);
    assert_eq!(report.lines[0].score, Score::WinRate(WinRate::EVEN));
    assert_eq!(report.lines[0].visits, 1);
}

#[test]
fn only_a_better_value_overrules_the_most_visited_move() {
    let mut engine = engine(nn::Native::new(&nn::Model::embedded(), Default::default()).unwrap());
    let mut overruled = 0;
    for position in shogi::random_positions(2).step_by(5).take(40) {
        let lines = search(&mut engine, &position.sfen(), &Limits::nodes(60)).lines;
        if lines.iter().any(|line| line.score.is_proved()) {
            continue;
        }
        let most_visited = lines.iter().max_by_key(|line| line.visits).unwrap();
        if lines[0].visits < most_visited.visits {
            assert!(lines[0].score.win_rate() > most_visited.score.win_rate(), "{position:?}");
            overruled += 1;
        }
    }
    assert!(overruled > 0);
}

#[test]
fn proved_leaves_count_towards_the_memory() {
    // White is in brinkmate, so every playout ends at a proof.
    let brinkmate = "8k/6+P2/8P/p8/9/9/9/9/K8 w G 1";
    let report = search(&mut engine(Favouring(Vec::new())), brinkmate, &Limits::nodes(100));
    assert_eq!(report.score(), Score::Loss(2));
    assert_eq!(report.evaluations, 0);
    assert!(report.tree_bytes > 0);
}
