//! The search through its public interface.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use kansosen_engine::{
    Control, Decision, Engine, Limits, MateGate, MateStats, Report, Score, SelfPlay, Settings,
    WinRate,
};
use nn::{Backend, Evaluation, Query};
use shogi::{EnteringKingRule, Move, Position};

/// Shogi Zuko no. 2 (Ito Kanju, 1755): mate in 21.
const LONG_MATE: &str = "9/9/3B3G1/6+p1n/7+p1/7k1/5BL1p/7G1/7+R+r b N2P2g4s2n3l13p 1";
const MATE_IN_THREE: &str = "3sks3/9/4S4/9/9/B8/9/9/K8 b S2rb4g4n4l18p 1";

/// A backend that calls every position even, at once. It fails after `calls` batches.
struct Flat {
    mate: Option<f32>,
    accelerator: bool,
    calls: AtomicUsize,
}

impl Backend for Flat {
    fn evaluate(&self, queries: &[Query]) -> Result<Vec<Evaluation>, nn::Error> {
        self.calls
            .fetch_update(Relaxed, Relaxed, |calls| calls.checked_sub(1))
            .map_err(|_| nn::Error::Runtime("unplugged".into()))?;
        let logits =
            |query: &Query| query.moves().iter().map(|mv| f32::from(mv.raw() % 7)).collect();
        Ok(queries
            .iter()
            .map(|query| Evaluation { value: 0.5, mate: self.mate, logits: logits(query) })
            .collect())
    }

    fn name(&self) -> String {
        "flat".into()
    }

    fn is_accelerator(&self) -> bool {
        self.accelerator
    }
}

fn flat(mate: Option<f32>) -> Flat {
    Flat { mate, accelerator: false, calls: usize::MAX.into() }
}

fn network() -> nn::Native {
    nn::Native::new(&nn::Model::embedded(), Default::default()).unwrap()
}

fn engine(backend: impl Backend + 'static, change: impl Fn(&mut Settings)) -> Engine {
    let mut settings = Settings::default();
    settings.mate_threads = 0;
    settings.memory = 64 << 20;
    change(&mut settings);
    Engine::new(vec![Arc::new(backend)], settings)
}

fn search_with(engine: &mut Engine, position: &Position, limits: &Limits) -> Report {
    let report = engine.search(position, limits, &Control::new(), |_| {}).unwrap();
    for line in &report.lines {
        let mut position = position.clone();
        line.moves.iter().for_each(|mv| position.play_usi(&mv.to_usi()).expect("a legal line"));
    }
    let stats = report.mate_stats;
    assert_eq!(stats.predicted, stats.searched + stats.dropped + stats.queued);
    report
}

fn search(engine: &mut Engine, position: &str, nodes: u64) -> Report {
    search_with(engine, &Position::parse(position).unwrap(), &Limits::nodes(nodes))
}

fn best(report: &Report) -> (String, Score) {
    (report.lines[0].moves[0].to_usi(), report.lines[0].score)
}

#[test]
fn a_search_by_nodes_repeats_exactly() {
    let mut engine = engine(network(), |_| {});
    let position = shogi::random_positions(1).nth(70).unwrap().sfen();
    let first = search(&mut engine, &position, 1500);
    engine.clear();
    let second = search(&mut engine, &position, 1500);
    assert_eq!((first.lines, first.mate_stats), (second.lines, second.mate_stats));
}

#[test]
fn it_takes_a_free_bishop() {
    let report = search(&mut engine(network(), |_| {}), "startpos moves 7g7f 3c3d 8h2b+", 300);
    assert!(best(&report).0.ends_with("2b"), "{:?}", best(&report));
}

#[test]
fn the_tree_is_reused_and_transpositions_are_cached() {
    let mut engine = engine(network(), |_| {});
    let first = search(&mut engine, "startpos", 2000);
    assert!(first.playouts == 2000 && first.evaluations < 1800);
    let line = &first.lines[0].moves;
    let second = search(&mut engine, &format!("startpos moves {} {}", line[0], line[1]), 10);
    assert!(second.lines.iter().map(|line| line.visits).sum::<u64>() > 50);
}

#[test]
fn mates_come_with_their_distance_and_line() {
    for gate in [MateGate::Network, MateGate::Fixed5, MateGate::All, MateGate::Off] {
        let mut engine = engine(flat(None), |settings| settings.gate = gate);
        let report = search(&mut engine, MATE_IN_THREE, 5000);
        assert_eq!(
            (best(&report), report.lines[0].moves.len()),
            (("9f5b+".into(), Score::Win(3)), 3)
        );
        let defence = search(&mut engine, &format!("{MATE_IN_THREE} moves 9f5b+"), 500);
        assert_eq!(best(&defence).1 == Score::Loss(2), gate != MateGate::Off);
    }
}

#[test]
fn a_long_mate_gets_shorter_at_every_move() {
    let mut engine = engine(flat(None), |_| {});
    let mut position = Position::parse(LONG_MATE).unwrap();
    let mut before = u16::MAX;
    while !position.legal_moves().is_empty() {
        let report = search_with(&mut engine, &position, &Limits::nodes(100_000));
        let Score::Win(plies) = report.lines[0].score else { panic!("{position:?}") };
        assert!(plies < before);
        before = plies;
        position.play(report.lines[0].moves[0]);
        if let Some(&reply) = report.lines[0].moves.get(1) {
            position.play(reply);
        }
    }
    assert_eq!(before, 1);
}

#[test]
fn the_gate_follows_the_mate_head() {
    let position = shogi::random_positions(5)
        .filter(|position| position.move_number() > 60)
        .step_by(9)
        .take(12);
    let positions: Vec<String> = position.map(|position| position.sfen()).collect();
    let totals = |mate, gate| {
        let mut engine = engine(flat(mate), |settings| settings.gate = gate);
        let mut totals = MateStats::default();
        for position in &positions {
            let stats = search(&mut engine, position, 1500).mate_stats;
            totals.predicted += stats.predicted;
            totals.proved += stats.proved;
            totals.dropped += stats.dropped;
        }
        totals
    };
    let always = totals(Some(0.9), MateGate::Network);
    let never = totals(Some(0.0), MateGate::Network);
    assert!(always.predicted > 10 * never.predicted, "{always:?} {never:?}");
    assert!(always.proved > never.proved && always.dropped > 0, "{always:?} {never:?}");
    let headless = totals(None, MateGate::Network);
    assert!(
        headless.predicted < always.predicted && headless.proved > never.proved,
        "{headless:?}"
    );
    assert_eq!(totals(Some(0.9), MateGate::Fixed5), MateStats::default());
}

#[test]
fn the_move_limit_draws_a_mate_that_comes_too_late() {
    let score = |max| {
        best(&search(
            &mut engine(flat(None), |settings| settings.rules.max_moves = Some(max)),
            MATE_IN_THREE,
            3000,
        ))
        .1
    };
    assert_eq!((score(3), score(2)), (Score::Win(3), Score::WinRate(WinRate::EVEN)));
}

#[test]
fn it_declares_only_when_the_rule_allows() {
    let decision = |rule| {
        let mut engine = engine(flat(None), |settings| settings.rules.entering_king = rule);
        search(&mut engine, "RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b RB 1", 10).decision()
    };
    assert_eq!(decision(EnteringKingRule::Points27), Decision::Declare);
    assert!(matches!(decision(EnteringKingRule::Points24), Decision::Play(_)));
    let mut engine =
        engine(flat(None), |settings| settings.rules.entering_king = EnteringKingRule::Try);
    assert_eq!(
        best(&search(&mut engine, "9/4K4/9/9/9/9/9/9/k8 b - 1", 10)),
        ("5b5a".into(), Score::Win(1))
    );
}

#[test]
fn cycles_are_scored_by_the_rules() {
    let score = |position: &str, mv| {
        let mut limits = Limits::nodes(20);
        limits.moves = vec![Move::from_usi(mv).unwrap()];
        let report = search_with(
            &mut engine(flat(Some(0.0)), |_| {}),
            &Position::parse(position).unwrap(),
            &limits,
        );
        assert_eq!(report.lines.len(), 1);
        report.lines[0].score
    };
    // A check that brings a position back loses only when it comes for the fourth time.
    let checked = |rounds| {
        let moves = " 2e1e 1a2a 1e2e 2a1a".repeat(rounds);
        score(&format!("9/7k1/9/9/6R2/9/9/9/K8 w - 1 moves 2b1b 3e2e 1b1a{moves}"), "2e1e")
    };
    assert_eq!(checked(3), Score::WinRate(WinRate::LOST));
    assert!(checked(1).win_rate().get() > 0.3);
    // White gets the old board back with a pawn more, but that board is history.
    assert_eq!(
        score("8k/9/9/9/9/9/9/9/K8 b P 1 moves P*1b 1a1b 9i8i 1b2a 8i9i", "2a1a"),
        Score::WinRate(WinRate::EVEN)
    );
}

#[test]
fn every_shown_line_is_searched() {
    let report = search(
        &mut engine(network(), |settings| settings.multi_pv = 3),
        "startpos moves 7g7f 3c3d 8h2b+",
        1500,
    );
    assert!(report.lines[2].visits * 6 > report.lines[0].visits, "{:?}", &report.lines[..3]);
}

#[test]
fn a_full_tree_is_pruned_and_the_search_goes_on() {
    let mut engine = engine(flat(Some(0.3)), |settings| {
        settings.memory = 2 << 20;
        settings.threads = 2;
        settings.mate_threads = 1;
    });
    let report = search(&mut engine, "startpos", 60_000);
    assert!(report.playouts == 60_000 && report.tree_bytes < 2 << 20, "{}", report.tree_bytes);
    assert!(report.lines.iter().map(|line| line.visits).sum::<u64>() > 59_000);
}

#[test]
fn several_devices_share_one_tree() {
    let devices = [0, 1].map(|_| Arc::new(Flat { accelerator: true, ..flat(Some(0.0)) }));
    let mut engine = Engine::new(
        devices.iter().map(|device| Arc::clone(device) as _).collect(),
        Settings::default(),
    );
    let report = search(&mut engine, "startpos", 50_000);
    assert!(report.evaluations > 100 * report.batches);
    assert!(devices.iter().all(|device| device.calls.load(Relaxed) < usize::MAX - 1));
}

#[test]
fn a_small_tree_gets_small_batches_on_an_accelerator() {
    let device = Flat { accelerator: true, ..flat(Some(0.0)) };
    let report = search(&mut engine(device, |_| {}), "startpos", 400);
    assert!(report.evaluations < 30 * report.batches, "{report:?}");
}

#[test]
fn every_playout_of_many_threads_is_recorded() {
    let report =
        search(&mut engine(flat(Some(0.0)), |settings| settings.threads = 16), "startpos", 3000);
    assert_eq!(report.lines.iter().map(|line| line.visits).sum::<u64>(), 3000);
}

#[test]
fn checks_get_their_share_of_the_priors() {
    let check_over_quiet_move = |factor| {
        let mut engine = engine(flat(None), |settings| settings.search.check_factor = factor);
        let lines = search(&mut engine, "4k4/9/9/9/9/9/9/7R1/K8 b - 1", 1).lines;
        assert!((lines.iter().map(|line| line.prior).sum::<f32>() - 1.0).abs() < 0.01);
        let prior = |mv| lines.iter().find(|line| line.moves[0].to_usi() == mv).unwrap().prior;
        prior("2h5h") / prior("2h4h")
    };
    assert!((check_over_quiet_move(3.0) / check_over_quiet_move(1.0) - 3.0).abs() < 0.05);
}

#[test]
fn a_failing_device_is_an_error() {
    let mut engine =
        engine(Flat { calls: 20.into(), ..flat(None) }, |settings| settings.threads = 2);
    let result =
        engine.search(&Position::start(), &Limits::nodes(100_000), &Control::new(), |_| {});
    assert_eq!(result.unwrap_err().to_string(), "unplugged");
}

#[test]
fn random_positions_get_sound_answers() {
    let mut engine = engine(flat(Some(0.5)), |settings| {
        settings.threads = 2;
        settings.mate_threads = 2;
        settings.multi_pv = 2;
    });
    let mut wins = 0;
    for position in shogi::random_positions(7).step_by(3).take(700) {
        let report = search_with(&mut engine, &position, &Limits::nodes(200));
        let Score::Win(plies) = report.lines[0].score else { continue };
        let line = &report.lines[0].moves;
        assert!(line.len() % 2 == 1 && line.len() <= plies.into(), "{position:?}: {line:?}");
        assert!(position.after_line(line).legal_moves().is_empty(), "{position:?}: {line:?}");
        wins += 1;
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn self_play_repeats_with_its_seed() {
    let play = |seed| {
        SelfPlay::play(&mut engine(network(), |_| {}), &Position::start(), 8, 1, seed).unwrap()
    };
    let game = play(1);
    assert!(game.turns.len() > 30 && game.turns.iter().all(|turn| !turn.candidates.is_empty()));
    assert!(game.turns == play(1).turns && game.turns != play(2).turns);
}
