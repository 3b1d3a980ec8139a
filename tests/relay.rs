//! The option `Judge`, with judges that are shell scripts.
#![cfg(unix)]

mod host;
mod isolated;
mod mock_engine;

use std::time::Duration;

use host::Host;
use mock_engine::MockEngine;

const LINES: &str = "echo info depth 3 multipv 1 score cp 77 pv 9g9f 3c3d; \
                     echo info depth 3 multipv 2 score cp -5 upperbound pv 1g1f rep_draw";
const GO: &str = "position startpos\ngo btime 0 wtime 0 byoyomi 20000";

/// A host whose judge answers `go` and `stop` so, and writes what it is sent to the file `heard`.
fn host_with(go: &str, stop: &str) -> (Host, MockEngine) {
    let judge = MockEngine::new(&format!(
        "while read word rest; do echo $word $rest >> heard; case $word in
        usi) echo $$ > pid; echo id name Mock; echo option name USI_MultiPV type spin; echo usiok;;
        isready) echo info string loading; echo readyok;;
        go) {go};;
        stop|ponderhit) {stop};;
        esac; done"
    ));
    let mut host = Host::start();
    let said = host.ask(format!("setoption name Judge value {}\nisready", judge.path()), "readyok");
    assert_eq!(said, ["info string Mock: loading", "readyok"]);
    (host, judge)
}

fn has(lines: &[String], text: &str) -> bool {
    lines.iter().any(|line| line.contains(text))
}

#[test]
fn a_judges_lines_and_the_hosts_commands_pass_unchanged() {
    let (mut host, judge) = host_with(LINES, "echo bestmove 9g9f ponder 3c3d");
    let go = "setoption name MultiPV value 2\nposition startpos\ngo ponder btime 90000 wtime 70000";
    let mut lines = host.ask(go, "info depth 3 multipv 2");
    lines.extend(host.ask("ponderhit", "bestmove"));
    let expected: Vec<&str> = LINES.split("; ").map(|line| &line[5..]).collect();
    assert_eq!(lines, [&expected[..], &["bestmove 9g9f ponder 3c3d"]].concat());
    host.ask("gameover win\nisready", "readyok");
    let heard = judge.file("heard");
    for command in [
        "name USI_MultiPV value 2\n",
        "go ponder btime 90000 wtime 70000\nponderhit\ngameover win\n",
    ] {
        assert!(heard.contains(command), "{heard}");
    }
}

#[test]
fn commentary_is_on_the_judges_move() {
    let (mut host, _judge) = host_with(LINES, "echo bestmove 9g9f");
    host.ask("setoption name Commentary value en\nposition startpos\ngo infinite", "info depth");
    assert!(host.until("info string").last().unwrap().contains("The best move is P-96."));
    let lines = host.ask("stop", "bestmove 9g9f");
    assert!(lines[lines.len() - 2].contains(" pv ") && has(&lines, "P-96"), "{lines:?}");
}

#[test]
fn a_mate_is_passed_on_if_it_is_one() {
    let problem = "position sfen 4k4/9/4P4/9/9/9/9/9/9 b GS 1\ngo mate 20000";
    let (mut host, _judge) = host_with("echo 'checkmate S*5b'", ":");
    assert_eq!(host.ask(problem, "checkmate"), ["checkmate S*5b"]);
    for answer in ["'checkmate R*5b'", "bestmove resign"] {
        let (mut host, _judge) = host_with(&format!("echo {answer}"), ":");
        assert_eq!(host.answer(problem, "checkmate"), "checkmate G*5b");
    }
}

#[test]
fn a_judge_that_fails_once_is_started_again() {
    for (failure, cause) in [
        ("kill -9 $$", "exited"),
        ("echo bestmove 9g9a", "answered wrongly"),
        ("echo bestmove win", "illegal declaration"),
        ("echo checkmate nomate", "asked for a move"),
    ] {
        let go =
            format!("if [ -e failed ]; then echo bestmove 9g9f; else touch failed; {failure}; fi");
        let (mut host, _judge) = host_with(&go, ":");
        let lines = host.ask(GO, "bestmove");
        assert!(has(&lines, cause) && has(&lines, "starting it again"), "{lines:?}");
        assert_eq!(lines.last().unwrap(), "bestmove 9g9f");
    }
}

#[test]
fn our_own_move_stands_in_for_a_judge_that_keeps_failing() {
    let (mut host, _judge) = host_with("exit", ":");
    let lines = host.ask("position startpos\ngo nodes 20", "bestmove");
    assert!(has(&lines, "Kansosen gives its own") && !has(&lines, "resign"), "{lines:?}");
}

#[test]
fn a_judge_that_is_too_slow_does_not_lose_on_time_and_its_late_answer_is_dropped() {
    let late = format!("{LINES}; while [ ! -e wake ]; do sleep 0.1; done; echo bestmove 1g1f");
    let (mut host, judge) =
        host_with(&format!("if [ -e wake ]; then echo bestmove 5g5f; else {late}; fi"), ":");
    assert_eq!(host.answer("position startpos\ngo byoyomi 1500", "bestmove"), "bestmove 9g9f");
    judge.touch("wake");
    assert_eq!(host.answer(GO, "bestmove"), "bestmove 5g5f");
}

#[test]
fn a_judge_that_cannot_start_is_an_error() {
    let mut host = Host::start();
    let lines = host.ask("setoption name Judge value absent\nisready", "readyok");
    assert!(lines[0].starts_with("info string error: ") && lines[0].contains("absent"));
    assert_eq!(host.answer(GO, "bestmove"), "bestmove resign");
}

#[test]
fn a_judge_does_not_outlive_us_although_it_is_stuck() {
    let (mut host, judge) = host_with("echo info string stuck; while :; do sleep 1; done", ":");
    host.ask("position startpos\ngo infinite", "info string stuck");
    let is_running = || {
        let arguments = ["-o", "stat=", "-p", judge.file("pid").trim()].map(String::from);
        let state = std::process::Command::new("ps").args(arguments).output().unwrap().stdout;
        !state.is_empty() && !state.contains(&b'Z')
    };
    assert!(is_running());
    host.child.kill().unwrap();
    let mut waits = (0..600).map(|_| std::thread::sleep(Duration::from_millis(100)));
    assert!(waits.any(|()| !is_running()));
}

#[test]
fn a_judge_is_told_to_quit_with_us() {
    let (mut host, judge) = host_with(":", ":");
    host.send("quit");
    host.child.wait().unwrap();
    assert!(judge.file("heard").ends_with("quit\n"));
}
