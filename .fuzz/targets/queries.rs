//! The queries of `kansosen analysis`, on a tiny network and with little time.
#![no_main]

use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use engine::{Clock, Control};
use extensions::{Desk, Language};

static DESK: LazyLock<Mutex<Desk>> = LazyLock::new(|| {
    let mut options = usi::Options::default();
    options.set("Model", concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/onnx/tiny.onnx")).unwrap();
    options.set("USI_Hash", "16").unwrap();
    Mutex::new(usi::Loader::new(&options).unwrap().desk(&options, 1, 1))
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(query) = serde_json::from_slice(bytes) else { return };
    let (mut desk, control) = (DESK.lock().unwrap(), Arc::new(Control::new()));
    control.start_clock(Clock::fixed(Duration::from_millis(30)));
    desk.set_control(control);
    _ = desk.answer(&query, Language::Japanese);
});
