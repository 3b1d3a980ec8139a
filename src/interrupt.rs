//! Ctrl-C. The first asks a batch to stop and write what it has finished; the second ends it.

use std::sync::LazyLock;

use anyhow::{Result, ensure};
use engine::Control;
use parking_lot::Mutex;

/// What shells report for a program that Ctrl-C has ended.
pub const EXIT_STATUS: u8 = 130;

static CONTROL: LazyLock<Control> = LazyLock::new(Control::new);
/// Held while a temporary file exists, so that a second Ctrl-C does not leave it behind.
pub static WRITING: Mutex<()> = Mutex::new(());

/// The error of a run that Ctrl-C has stopped.
#[derive(Debug)]
pub struct Interrupted;

impl std::fmt::Display for Interrupted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("interrupted; what was finished is kept")
    }
}

fn on_ctrl_c() {
    if happened() {
        let _no_file_is_open = WRITING.lock();
        std::process::exit(EXIT_STATUS.into());
    }
    CONTROL.stop();
}

/// From now on, the first Ctrl-C does not end the program: it only stops [`control`].
pub fn watch() -> Result<()> {
    match ctrlc::set_handler(on_ctrl_c) {
        Ok(()) | Err(ctrlc::Error::MultipleHandlers) => Ok(()),
        Err(error) => Err(error.into()),
    }
}

/// The control that Ctrl-C stops, for searches to watch.
pub fn control() -> &'static Control {
    &CONTROL
}

/// Whether Ctrl-C has been pressed since [`watch`].
pub fn happened() -> bool {
    CONTROL.is_stopped()
}

/// Fails with [`Interrupted`] after Ctrl-C.
pub fn check() -> Result<()> {
    ensure!(!happened(), Interrupted);
    Ok(())
}
