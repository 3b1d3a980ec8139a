//! Hosts that do anything at any time.

mod host;
mod isolated;

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use fastrand::Rng;
use host::Host;

#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "usi", "isready", "usinewgame", "stop", "stop", "ponderhit", "ponderhit btime 300 wtime 300",
    "gameover lose", "nonsense", "setoption name", "", "position startpos", "position sfen x",
    "position startpos moves 7g7f pass 2g2f", "position sfen 9/9/9/9/9/9/9/9/9 b - 1",
    "position sfen 3sks3/9/4S4/9/9/B8/9/9/9 b S2rb4g4n4l18p 1",
    "position sfen 4k4/4G4/4P4/9/9/9/9/9/4K4 w - 1",
    "position sfen RB2K2GG/PPPPPP3/9/9/9/9/9/9/4k4 b RB 1",
];
#[rustfmt::skip]
const LIMITS: &[&str] = &[
    "infinite", "ponder", "nodes 30", "nodes 1", "depth 2", "byoyomi 60", "movetime 3", "movestogo 1",
    "btime 900 wtime 900", "binc 20 winc 20", "btime -1 wtime x", "mate 5", "mate infinite",
    "searchmoves 9z9z", "searchmoves 7g7f 3c3d", "byoyomi 99999999999999999999 btime 1e300",
];
const OPTIONS: &[(&str, &[&str])] = &[
    ("Threads", &["1", "2", "4", "x"]),
    ("MateThreads", &["0", "1", "3"]),
    ("MultiPV", &["1", "4", "9999"]),
    ("USI_Hash", &["1", "16", "48"]),
    ("BatchSize", &["0", "1", "64"]),
    ("MaxMovesToDraw", &["0", "0", "1", "60"]),
    ("MateGate", &["network", "fixed5", "all", "off"]),
    ("EnteringKingRule", &["CSARule27", "TryRule", "NoEnteringKing"]),
    ("Saliency", &["off", "off", "gradient", "smoothgrad", "occlusion", "sarfa"]),
    ("CommentTree", &["true", "false"]),
    ("Commentary", &["off", "en"]),
    ("MateStats", &["true", "false"]),
    ("Resign_Threshold", &["0", "500"]),
    ("C_init", &["0", "100", "1000"]),
    ("Softmax_Temperature", &["10", "110", "1000"]),
    ("Model", &["<empty>", "<empty>", "<empty>", "<empty>", "absent.onnx"]),
    ("Level", &["0", "0", "1", "10"]),
    ("Draw_Value_Black", &["0", "500", "1000"]),
    ("BookFile", &["<empty>", "absent.db"]),
];

fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

fn command(rng: &mut Rng, positions: &[String]) -> String {
    match rng.u8(..10) {
        0..3 => (0..rng.u8(..3)).fold("go".into(), |go, _| format!("{go} {}", pick(rng, LIMITS))),
        3 => format!("position sfen {}", positions[rng.usize(..positions.len())]),
        4 => {
            let (name, values) = pick(rng, OPTIONS);
            format!("setoption name {name} value {}", pick(rng, values))
        }
        _ => pick(rng, OTHERS).into(),
    }
}

fn answer_in(line: &str) -> Option<&'static str> {
    assert!(!line.contains("is a bug"), "{line}");
    ["bestmove", "checkmate"].into_iter().find(|answer| line.starts_with(answer))
}

/// Every `go` must get its own kind of answer, in order, and nothing else may get one.
fn send_at_random(count: usize, seed: u64) {
    let positions = Vec::from_iter(shogi::random_positions(seed).take(3000).map(|it| it.sfen()));
    let (mut host, mut rng, mut due) = (Host::start(), Rng::with_seed(seed), VecDeque::new());
    for left in (0..count).rev() {
        let command = command(&mut rng, &positions);
        if command.split(' ').next() == Some("go") {
            due.push_back(if command.contains("mate") { "checkmate" } else { "bestmove" });
        }
        host.send(command);
        let longest = if rng.u8(..50) == 0 { 60_000 } else { pick(&mut rng, &[0, 100, 1500]) };
        std::thread::sleep(Duration::from_micros(rng.u64(..=longest)));
        // Catching up now and then lets searches run, which a long queue would stop unborn.
        if left == 0 || rng.u8(..20) == 0 {
            host.send("stop");
            while !due.is_empty() {
                if let Some(answer) = answer_in(&host.line().expect("it is alive")) {
                    assert_eq!(Some(answer), due.pop_front());
                }
            }
        }
    }
    drop(host.child.stdin.take());
    assert!(std::iter::from_fn(|| host.line()).all(|line| answer_in(&line).is_none()));
    assert!(host.child.wait().unwrap().success());
}

#[test]
fn every_go_gets_one_answer_in_any_order_of_commands() {
    send_at_random(2000, 1);
}

#[test]
#[ignore = "takes minutes: cargo test --release --test endurance -- --ignored"]
fn a_hundred_thousand_commands() {
    send_at_random(100_000, 2);
}

#[test]
fn a_closed_pipe_ends_the_process_quietly() {
    let query = "{\"position\":\"startpos\",\"nodes\":0}\n".repeat(500);
    for (arguments, input, closes_input) in [
        (&[][..], "go infinite\n", false),
        (&[], "go infinite\n", true),
        (&["analysis"], &query, true),
    ] {
        let mut command = isolated::command(env!("CARGO_BIN_EXE_kansosen"));
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        let writer = std::thread::scope(|scope| {
            let writer = scope.spawn(move || stdin.write_all(input.as_bytes()).map(|()| stdin));
            BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
            writer.join().unwrap()
        });
        let _open = writer.ok().filter(|_| !closes_input);
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
