//! The option `LogFile`: the dialogue and our diagnostics, appended to a file.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use log::{Level, LevelFilter, Log, Metadata, Record};
use parking_lot::Mutex;

static FILE: Mutex<Option<File>> = Mutex::new(None);

/// Writes our own crates' records to the file, and hands every record on to another logger.
struct Tee(Box<dyn Log>);

impl Log for Tee {
    fn enabled(&self, metadata: &Metadata) -> bool {
        self.0.enabled(metadata) || FILE.lock().is_some()
    }

    fn log(&self, record: &Record) {
        self.0.log(record);
        if let Some(file) = &mut *FILE.lock()
            && record.level() <= Level::Debug
            && record.target().starts_with("kansosen")
        {
            let (now, process) = (SystemTime::now(), std::process::id());
            let stamp = format!("{} [{process}]", humantime::format_rfc3339_millis(now));
            let text = record.args().to_string();
            // One write, so that two engines that share the file do not cut into each other's lines.
            let lines: String = text.lines().map(|line| format!("{stamp} {line}\n")).collect();
            let _ = file.write_all(lines.as_bytes());
        }
    }

    fn flush(&self) {
        self.0.flush();
    }
}

/// Makes `logger` the program's logger, beside the file that `LogFile` may name later.
pub fn install_logger(logger: Box<dyn Log>, level: LevelFilter) {
    if log::set_boxed_logger(Box::new(Tee(logger))).is_ok() {
        log::set_max_level(level);
    }
}

/// From now on, appends to the file at `path`, or to none.
pub(crate) fn switch_to(path: Option<&Path>) -> io::Result<()> {
    *FILE.lock() = None;
    if let Some(path) = path {
        let file = File::options().append(true).create(true).open(path)?;
        *FILE.lock() = Some(file);
        log::set_max_level(log::max_level().max(LevelFilter::Debug));
    }
    Ok(())
}
