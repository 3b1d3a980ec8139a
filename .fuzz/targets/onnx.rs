//! A model that loads must run, forwards and backwards.
#![no_main]

use std::sync::LazyLock;

use nn::{Backend, Differentiator, Model, Native, Output, Query};
use tempfile::NamedTempFile;

static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Truncating a file before each write would be the slowest step.
    std::io::Write::write_all(&mut FILE.reopen().unwrap(), bytes).unwrap();
    FILE.as_file().set_len(bytes.len() as u64).unwrap();
    let Ok(model) = Model::load(FILE.path()) else { return };
    let Ok(backend) = Native::new(&model, Default::default()) else { return };
    let position = shogi::Position::start();
    let query = Query::new(&position, &position.legal_moves());
    _ = backend.evaluate(std::slice::from_ref(&query));
    let differentiator = Differentiator::new(&model).unwrap();
    let output = [Output::Value, Output::Mate, Output::Prior(0)][bytes.len() % 3];
    _ = differentiator.gradient(&query, output, [|| 0.0].into_iter());
});
