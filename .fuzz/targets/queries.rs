//! The queries of `kansosen analysis`, on a tiny network and with little time.
#![no_main]

use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use engine::{Clock, Control, LoadSettings, LoadedModel, Settings};
use extensions::Language;
use extensions::analysis::{Network, OwnSearch, Request};
use extensions::commentary::answer_query;

static ANALYST: LazyLock<Mutex<(OwnSearch, Network)>> = LazyLock::new(|| {
    let model = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/onnx/tiny.onnx").into();
    let loaded = LoadedModel::load(&LoadSettings { model, ..Default::default() }).unwrap();
    Mutex::new((OwnSearch::new(&loaded, &Settings::default(), 64), Network::from(&loaded)))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(query) = serde_json::from_slice(bytes) else { return };
    let (analyst, network) = &mut *ANALYST.lock().unwrap();
    let control = Control::new();
    control.start_clock(Clock::fixed(Duration::from_millis(30)));
    _ = answer_query(analyst, network, &query, Language::Japanese, Request::new(800, &control));
});
