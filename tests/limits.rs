//! Oversized input is refused, in a process that may take only 1 GiB.
#![cfg(target_os = "linux")]

mod isolated;

const MIB: usize = 1 << 20;
const RECORD: &str = "skill estimate input";
const RULES: &str = "skill estimate input --rules input";
const MODEL: &str = "bench --nodes=1 --option=Backend=native --option=Model=input";

/// The file is `content`, then zeros up to `length`.
fn assert_refused(arguments: &str, content: &[u8], length: usize, cause: &str) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("input");
    std::fs::write(&path, content).unwrap();
    let file = std::fs::File::options().write(true).open(path).unwrap();
    file.set_len(length.max(content.len()) as u64).unwrap();
    let script = format!("ulimit -d {MIB} && exec \"$0\" {arguments}");
    let mut command = isolated::command("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_kansosen")]).current_dir(folder.path());
    let output = command.output().unwrap();
    let error = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && error.contains(cause), "{cause}: {error}");
    assert_eq!(error.lines().count(), 1, "{error}");
}

/// `head`, then `unit` for nearly as long as a file may be, then `tail`.
fn filled(head: &str, unit: &str, tail: &str) -> Vec<u8> {
    [head, &unit.repeat(63 * MIB / unit.len()), tail].concat().into_bytes()
}

#[test]
fn records() {
    assert_refused(RECORD, b"", 8192 * MIB, "64 MiB");
    assert_refused("skill estimate /dev/zero", b"", 0, "64 MiB");
    for (head, unit, tail, cause) in [
        ("手合割：平手\n", "*\n", "", "5000000 lines"),
        ("startpos moves ", "a ", "", "1 MiB"),
        ("{\"moves\":[", "0,", "0]}", "JSON tokens"),
        ("{\"moves\":[", "{},", "{}]}", "JSON tokens"),
        ("{\"moves\":[{\"comments\":[\"", "\\n", "\"]}]}", "JSON tokens"),
    ] {
        assert_refused(RECORD, &filled(head, unit, tail), 0, cause);
    }
    assert_refused(RECORD, "startpos\n".repeat(200_001).as_bytes(), 0, "200000 games");
    assert_refused(RECORD, "７六歩".repeat(100_000).as_bytes(), 0, "10000 moves");
}

#[test]
fn variations() {
    let deep = "{\"moves\":".to_owned() + &"[{\"forks\":[".repeat(100_000);
    assert_refused(RECORD, deep.as_bytes(), 0, "recursion limit");
    let many = "1 ７六歩(77)\n変化：1手\n".repeat(300_000);
    assert_refused(RECORD, many.as_bytes(), 0, "200000 in a game");
}

#[test]
fn an_archive_that_asks_for_gigabytes() {
    // The start of a stream whose dictionary has 1.5 GiB.
    let header = b"\xfd\x37\x7a\x58\x5a\x00\x00\x01\x69\x22\xde\x36\x02\x00\x21\x01\x25\x00\x00\x00\x3b\x78\x7b\x41";
    assert_refused(RECORD, header, 64, "memory");
}

#[test]
fn rules() {
    let head = r#"{"format":"kansosen-rules","version":1,"rules":[],"weights":[],"classes":["#;
    assert_refused(RULES, &filled(head, "\"a\",", "\"a\"]}"), 0, "16 MiB");
}

/// A protobuf field that holds bytes.
fn field(tag: u8, content: &[u8]) -> Vec<u8> {
    let length = [0, 7, 14, 21].map(|shift| (content.len() >> shift) as u8 | 0x80);
    [&[tag << 3 | 2], &length[..], &[0], content].concat()
}

#[test]
fn models() {
    assert_refused(MODEL, b"", 2048 * MIB, "1 GiB");
    let (empty_nodes, dimensions) = ([0x0a, 0].repeat(30 * MIB), field(1, &vec![1; 200 * MIB]));
    for graph in [empty_nodes, field(5, &dimensions)] {
        assert_refused(MODEL, &field(7, &graph), 0, "500000 parts");
    }
    // A second graph is merged into the first. Each of its operators lays one weight out again.
    let layer = |index: usize| {
        let names = [(1, "input1"), (1, "stem.weight"), (2, &index.to_string()), (4, "Conv")];
        let pads = [field(1, b"pads"), field(8, &[1; 4])].concat();
        let names = names.map(|(tag, name)| field(tag, name.as_bytes())).concat();
        field(1, &[names, field(5, &pads)].concat())
    };
    let layers = field(7, &Vec::from_iter((0..4900).flat_map(layer)));
    let model = [&include_bytes!("../weights/kansosen.onnx")[..], &layers].concat();
    assert_refused(MODEL, &model, 0, "far more memory than its file");
}
