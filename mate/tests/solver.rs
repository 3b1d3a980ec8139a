//! The solver against an exhaustive search, and on the cases that trip solvers up.

mod replay;

use std::sync::atomic::AtomicBool;

use kansosen_mate::{Budget, Counting, Problem, Solution, Solver, Verdict};
use replay::replay;
use shogi::Position;

/// Shogi Zuko no. 1 (Ito Kanju, 1755), mate in 69.
const ZUKO_1: &str = "1pG1B4/Gs+P6/pP7/n1ls5/3k5/nL4+r1b/1+p1p+R4/1S7/2N6 b SP2gn2l11p 1";
/// No. 2, mate in 21.
const ZUKO_2: &str = "9/9/3B3G1/6+p1n/7+p1/7k1/5BL1p/7G1/7+R+r b N2P2g4s2n3l13p 1";

fn setup(sfen: &str) -> (Position, Problem) {
    let position = Position::parse(sfen).unwrap();
    (position.clone(), Problem::new(&position).unwrap())
}

/// Plain minimax on the rules library alone.
fn mates_within(position: &mut Position, plies: u16) -> bool {
    let checks: Vec<_> =
        position.legal_moves().iter().copied().filter(|&mv| position.gives_check(mv)).collect();
    checks.into_iter().any(|check| {
        position.play(check);
        let mated = position.legal_moves().iter().all(|&defence| {
            position.play(defence);
            let mated = plies >= 3 && mates_within(position, plies - 2);
            position.undo();
            mated
        });
        position.undo();
        mated
    })
}

fn assert_ends_in_mate(position: &Position, solution: &Solution) {
    let mut position = position.clone();
    for (ply, &mv) in solution.line.iter().enumerate() {
        assert!(
            position.is_legal(mv) && (ply % 2 == 1 || position.gives_check(mv)),
            "{mv} in {position:?}"
        );
        position.play(mv);
    }
    assert!(solution.line.len() % 2 == 1 && position.legal_moves().is_empty(), "{position:?}");
}

fn solve(sfen: &str, counting: Counting) -> Option<String> {
    match Solver::new(64 << 20).solve(&setup(sfen).1, counting, Budget::nodes(2_000_000), |_| {}) {
        Verdict::Mate(solution) => {
            Some(Vec::from_iter(solution.line.iter().map(|mv| mv.to_usi())).join(" "))
        }
        Verdict::NoMate => None,
        Verdict::Unknown => panic!("undecided: {sfen}"),
    }
}

#[test]
fn it_agrees_with_an_exhaustive_search() {
    // One small table throughout, so that entries are reused across problems and collected.
    let (mut solver, mut mates, mut disproofs) = (Solver::new(1 << 20), 0, 0);
    for mut position in shogi::random_positions(3).step_by(5).take(2500) {
        let problem = Problem::new(&position).unwrap();
        let shortest = [1, 3, 5].into_iter().find(|&plies| mates_within(&mut position, plies));
        assert_eq!(problem.short_mate(5).map(|mate| mate.plies), shortest, "{position:?}");
        match solver.prove(&problem, None, Budget::nodes(2000)) {
            Verdict::Mate(mate) => _ = replay(&mut solver, &position, mate.plies).unwrap(),
            Verdict::NoMate => {
                assert_eq!(
                    shortest.or(problem.short_mate(7).map(|mate| mate.plies)),
                    None,
                    "{position:?}"
                );
                disproofs += 1;
            }
            Verdict::Unknown => {}
        }
        let within = solver.prove_within(&problem, 5, Budget::default());
        assert_eq!(within == Verdict::NoMate, shortest.is_none(), "{position:?}");
        if let Some(plies) = shortest {
            let Verdict::Mate(solution) =
                solver.solve(&problem, Counting::Game, Budget::default(), |_| {})
            else {
                panic!()
            };
            assert_eq!(
                (solution.line.len(), solution.shortest),
                (plies.into(), true),
                "{position:?}"
            );
            assert_ends_in_mate(&position, &solution);
            mates += 1;
        }
    }
    assert!(mates > 100 && disproofs > 500, "{mates} mates, {disproofs} disproofs");
}

#[test]
fn a_pawn_drop_may_not_mate() {
    assert_eq!(solve("7nk/9/7G1/9/9/9/9/9/9 b P 1", Counting::Game), None);
    assert_eq!(solve("7nk/9/7G1/9/9/9/9/9/9 b L 1", Counting::Game).as_deref(), Some("L*1b"));
}

#[test]
fn endless_checks_are_no_mate() {
    assert_eq!(solve("4k4/9/9/9/9/9/9/9/9 b R 1", Counting::Game), None);
}

#[test]
fn the_attacker_must_answer_a_check() {
    assert_eq!(solve("4k4/9/4P4/9/9/9/9/9/K7r b G 1", Counting::Game), None);
    assert_eq!(solve("4k4/9/4P4/9/9/9/9/9/K8 b G 1", Counting::Game).as_deref(), Some("G*5b"));
}

#[test]
fn composers_leave_out_futile_interpositions() {
    let sfen = "8k/6Snn/9/9/9/9/9/9/R8 b p 1";
    assert_eq!(solve(sfen, Counting::Composers).map(|line| line.split(' ').count()), Some(1));
    assert_eq!(solve(sfen, Counting::Game).map(|line| line.split(' ').count()), Some(3));
}

#[test]
fn composers_leave_out_a_chain_of_pieces_that_move_in_between() {
    let sfen = "k8/pp1s2s2/2N6/9/8R/9/9/9/9 b - 1";
    assert_eq!(solve(sfen, Counting::Composers).map(|line| line.split(' ').count()), Some(1));
    assert_eq!(solve(sfen, Counting::Game).map(|line| line.split(' ').count()), Some(5));
    // Here the two silvers guard each other's squares.
    let guarded = solve("k8/pp2s1s2/2N6/9/8R/9/9/9/9 b - 1", Counting::Composers);
    assert_eq!(guarded, None);
}

#[test]
fn a_horses_saw_is_not_started_again_for_every_pawn() {
    // The horse fetches the knight, and each square further off adds eight plies.
    for (ranks, plies) in
        [("4n4/9/9/9", 19), ("9/5n3/9/9", 27), ("9/9/6n2/9", 35), ("9/9/9/7n1", 43)]
    {
        let start = Position::parse(&format!("k8/2+B6/sS7/{ranks}/9/9 b P 1")).unwrap();
        let line =
            solve(&start.with_spare_pieces_to_defender().sfen(), Counting::Composers).unwrap();
        assert_eq!((line.split(' ').count(), line.matches('*').count()), (plies, 1), "{line}");
    }
}

#[test]
fn a_classic_has_its_published_length() {
    assert_eq!(solve(ZUKO_2, Counting::Composers).unwrap().split(' ').count(), 21);
}

#[test]
fn a_long_proof_survives_a_small_table_and_threads() {
    let (position, problem) = setup(ZUKO_1);
    for (bytes, threads) in [(1 << 20, 1), (64 << 20, 3)] {
        let mut solver = Solver::with_threads(bytes, threads);
        let budget =
            Budget { shortening: Some(std::time::Duration::ZERO), ..Budget::nodes(50_000_000) };
        let Verdict::Mate(solution) = solver.solve(&problem, Counting::Game, budget, |_| {}) else {
            panic!("{threads}")
        };
        assert_ends_in_mate(&position, &solution);
    }
}

#[test]
fn a_spent_budget_is_unknown() {
    let (mut solver, problem) = (Solver::new(1 << 20), setup(ZUKO_1).1);
    assert_eq!(solver.prove(&problem, None, Budget::nodes(50)), Verdict::Unknown);
    assert_eq!(solver.prove(&problem, Some(5), Budget::default()), Verdict::Unknown);
    let (stop, before) = (AtomicBool::new(true), solver.nodes());
    assert_eq!(
        solver.prove(&problem, None, Budget { stop: Some(&stop), ..Budget::default() }),
        Verdict::Unknown
    );
    assert!(solver.nodes() - before < 1000);
}

#[test]
fn a_line_is_legal_wherever_the_budget_runs_out() {
    let mut mates = 0;
    for position in shogi::random_positions(5).take(4000) {
        let problem = Problem::new(&position).unwrap();
        if problem.short_mate(3).is_some() {
            continue;
        }
        for nodes in [300, 1000, 3000] {
            let verdict =
                Solver::new(1 << 20).solve(&problem, Counting::Game, Budget::nodes(nodes), |_| {});
            let Verdict::Mate(solution) = verdict else { break };
            let mut end = position.clone();
            for mv in &solution.line {
                end.play_usi(&mv.to_usi()).unwrap();
            }
            assert!(end.legal_moves().is_empty(), "{position:?}");
            mates += 1;
        }
    }
    assert!(mates > 100, "{mates}");
}
