//! Running the program, for tests.

use std::io::Write;
use std::process::{Output, Stdio};

use serde_json::Value;

pub fn run(arguments: &[&str], input: &str) -> Output {
    let mut command = crate::isolated::command(env!("CARGO_BIN_EXE_kansosen"));
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    child.wait_with_output().unwrap()
}

/// Standard output if it succeeded, else standard error.
pub fn kansosen(arguments: &[&str], input: &str) -> Result<String, String> {
    let (output, text) = (run(arguments, input), |bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

pub fn documents(arguments: &[&str], input: &str) -> Vec<Value> {
    kansosen(arguments, input)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}
