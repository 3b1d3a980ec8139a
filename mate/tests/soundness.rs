//! Checking problems.

use kansosen_mate::FaultKind::*;
use kansosen_mate::{Budget, FaultKind, Problem, Solver, Soundness};
use shogi::{Move, Position};

fn check(sfen: &str, solution: &str, nodes: u64) -> (Position, Soundness) {
    let position = Position::parse(sfen).unwrap().with_spare_pieces_to_defender();
    let intended: Vec<Move> =
        solution.split_whitespace().map(|mv| Move::from_usi(mv).unwrap()).collect();
    let found = Solver::new(16 << 20).check(
        &Problem::new(&position).unwrap(),
        &intended,
        false,
        Budget::nodes(nodes),
    );
    (position, found)
}

#[test]
fn each_fault_is_found_at_its_ply() {
    type Faults = &'static [(FaultKind, usize)];
    let cases: &[(&str, &str, bool, Faults)] = &[
        ("4k4/9/4P4/9/9/9/9/9/9 b G", "", true, &[]),
        ("4k4/9/4P4/9/9/9/9/9/9 b S", "", false, &[(NoMate, 1)]),
        ("4k4/9/4P4/9/9/9/9/9/9 b G", "G*4b", false, &[(NoMate, 1)]),
        ("4k4/9/4P4/9/9/9/9/9/9 b 2G", "", false, &[(Leftover, 1)]),
        ("8k/9/7GP/9/9/9/9/9/9 b -", "", false, &[(Cook, 1)]),
        ("3sks3/9/4S4/9/9/B8/9/9/9 b S", "", true, &[(EqualDefence, 2)]),
        ("8k/6S2/8g/8S/9/9/9/9/9 b RG", "G*2a 1a1b R*1a", false, &[(Cook, 1)]),
        ("8k/8l/7S1/4l4/9/9/9/9/9 b B", "B*3c", true, &[(FreeDistance, 1)]),
        ("8k/5B+R2/4+P4/9/9/9/9/9/9 b -", "4b3c+", true, &[(FreePromotion, 1)]),
        ("9/6kp1/9/6NB1/9/9/9/9/9 b G", "", true, &[(LongerDefence, 2)]),
    ];
    for (sfen, solution, sound, faults) in cases {
        let (_, found) = check(sfen, solution, 1_000_000);
        let kinds: Vec<_> = found.faults.iter().map(|fault| (fault.kind, fault.ply)).collect();
        assert_eq!((found.is_sound(), &kinds[..]), (Some(*sound), *faults), "{sfen}");
    }
}

#[test]
fn pieces_that_move_in_between_are_not_handed_back_to_be_dropped() {
    // Every other piece is on the board, and every file has its pawn.
    let sfen = "k8/pp1s2s2/2N6/9/8R/9/2ppppppp/+l+l+n+n+ngggg/1ssrbb+l+l1 b -";
    for solution in ["", "1e1a+", "1e1a+ 3b4a 1a4a"] {
        let (_, found) = check(sfen, solution, 100_000);
        let kinds: Vec<_> = found.faults.iter().map(|fault| fault.kind).collect();
        assert_eq!(
            (found.is_sound(), found.line.len(), kinds),
            (Some(true), 1, vec![FreePromotion])
        );
    }
}

#[test]
fn a_drop_that_starts_a_saw_again_is_no_longer_defence() {
    let saw = "7b7c 9a8a 7c6c 8a9a 6c6d 9a8a 6d5d 8a9a 5d6d 9a8a 6d6c 8a9a 6c7c 9a8a 8c7b+ 8a9b N*8d 9c8d 7c8b";
    for solution in ["", saw] {
        let (_, found) = check("k8/2+B6/sS7/4n4/9/9/9/9/9 b P", solution, 1_000_000);
        let fatal = found.faults.iter().filter(|fault| fault.fatal).map(|fault| fault.kind);
        assert_eq!(
            (found.line.len(), fatal.collect()),
            (19, vec![Leftover]),
            "the pawn is not used"
        );
    }
}

#[test]
fn no_budget_makes_a_sound_problem_unsound() {
    let sfen = "3sks3/9/4S4/9/9/B8/9/9/9 b S";
    for solution in ["", "9f5b+"] {
        for nodes in (1..400).step_by(7) {
            assert_ne!(check(sfen, solution, nodes).1.is_sound(), Some(false), "{nodes}");
        }
    }
}

#[test]
fn a_mate_sooner_than_the_composers_is_a_shorter_mate() {
    let (_, found) = check("8k/9/7P1/9/9/9/9/9/9 b GS", "S*2b 1a1b G*1c", 1_000_000);
    let fault = found.faults.iter().find(|fault| fault.kind == ShorterMate).unwrap();
    assert_eq!(
        (found.is_sound(), fault.ply, fault.line[0].to_usi()),
        (Some(false), 1, "G*2b".into())
    );
}

#[test]
fn a_spent_budget_is_unknown() {
    let verdicts = [1, 30, 100, 1_000_000]
        .map(|nodes| check("3sks3/9/4S4/9/9/B8/9/9/9 b S", "", nodes).1.is_sound());
    assert!(verdicts[0].is_none() && verdicts[3] == Some(true) && !verdicts.contains(&Some(false)));
}

/// Against the exhaustive search: every line is legal, and a sound problem has no other first move
/// that mates within five plies, unless that is reported as a blemish or a detour.
#[test]
fn random_problems_hide_no_short_cook() {
    let (mut rng, mut sound) = (fastrand::Rng::with_seed(1), 0);
    let pieces = ["1", "1", "1", "1", "1", "1", "1", "p", "s", "g", "n", "P", "S", "G", "B", "+R"];
    for _ in 0..8000 {
        let mut row = |first: &str| {
            format!("5{first}{}", [(); 3].map(|()| pieces[rng.usize(..pieces.len())]).concat())
        };
        let board = [row("1"), row("k"), row("1"), row("1")].join("/");
        let board = board
            .split('/')
            .map(|row| {
                (1..=9).rev().fold(row.replacen('5', "11111", 1), |row, run| {
                    row.replace(&"1".repeat(run), &run.to_string())
                })
            })
            .collect::<Vec<_>>();
        let sfen = format!(
            "{}/9/9/9/9/9 b {}",
            board.join("/"),
            ["G", "S", "GS", "R", "B", "GN"][rng.usize(..6)]
        );
        if Position::parse(&sfen)
            .ok()
            .and_then(|position| Problem::new(&position)?.short_mate(5))
            .is_none()
        {
            continue;
        }
        let (position, found) = check(&sfen, "", 20_000);
        let lines =
            found.faults.iter().map(|fault| &fault.line).chain(&found.detours).chain([&found.line]);
        for line in lines.clone() {
            let mut now = position.clone();
            for &mv in line {
                assert!(now.is_legal(mv), "{sfen}: {mv}");
                now.play(mv);
            }
        }
        if found.is_sound() == Some(true) && found.line.len() > 1 {
            sound += 1;
            for &first in position.legal_moves().iter().filter(|&&mv| position.gives_check(mv)) {
                let after = position.after(first);
                let mates = after.legal_moves().iter().all(|&reply| {
                    Problem::new(&after.after(reply)).unwrap().short_mate(3).is_some()
                });
                assert!(!mates || lines.clone().any(|line| line[0] == first), "{sfen}: {first}");
            }
        }
    }
    assert!(sound >= 5, "{sound}");
}
