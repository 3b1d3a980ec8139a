//! What the options mean to the engine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::{BookSettings, Level, LoadSettings, Settings};
use nn::{Exploration, NativeSettings, Profile};

use super::table::Options;
use super::value::Spin;

impl Options {
    /// The defaults for a USI host, which may start the engine from any directory: relative paths
    /// start from the program's own folder.
    pub(crate) fn for_host() -> Self {
        let folder = std::env::current_exe().ok().and_then(|exe| exe.parent().map(Path::to_owned));
        Self { base_folder: folder.unwrap_or_default(), ..Self::default() }
    }

    /// These options with another `Threads`.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Spin::nearest(threads as f32), ..self }
    }

    /// These options with another `USI_Hash`.
    pub fn with_hash_megabytes(self, megabytes: u32) -> Self {
        Self { hash_megabytes: Spin::nearest(megabytes as f32), ..self }
    }

    /// These options with `MateThreads` at 0, so that a search on one thread is repeatable.
    pub fn without_mate_threads(self) -> Self {
        Self { mate_threads: Spin(0), ..self }
    }

    /// `Threads`.
    pub fn threads(&self) -> usize {
        self.threads.as_usize()
    }

    /// `USI_Hash`, in bytes.
    pub fn memory(&self) -> usize {
        self.hash_megabytes.as_usize().saturating_mul(1 << 20)
    }

    pub(crate) fn overhead(&self) -> Duration {
        Duration::from_millis(self.move_overhead.get().into())
    }

    pub(crate) fn book_path(&self) -> Option<PathBuf> {
        self.book_file.resolved_from(&self.base_folder)
    }

    pub(crate) fn book_settings(&self) -> BookSettings {
        BookSettings {
            last_move: self.book_moves.get(),
            max_loss: self.book_eval_diff.get(),
            flips: self.flipped_book,
        }
    }

    pub(crate) fn log_path(&self) -> Option<PathBuf> {
        self.log_file.resolved_from(&self.base_folder)
    }

    pub(crate) fn level(&self) -> Option<Level> {
        Level::new(self.level.get())
    }

    fn chosen_batch_size(&self) -> Option<usize> {
        Some(self.batch_size.as_usize()).filter(|&size| size > 0)
    }

    /// Which model to load, and on what.
    pub fn load_settings(&self) -> LoadSettings {
        LoadSettings {
            model: self.model.0.clone(),
            base_folder: self.base_folder.clone(),
            backend: self.backend,
            native: NativeSettings { kernels: self.kernels, precision: self.precision },
            devices: self.devices.0.clone(),
            runtime_library: self.runtime_library.resolved_from(&self.base_folder),
            batch_size: self.chosen_batch_size(),
            threads: self.threads(),
        }
    }

    /// How to search. What no option covers comes from the model's `profile`.
    pub fn search_settings(&self, profile: &Profile) -> Settings {
        let mut settings = Settings::for_model(profile);
        settings.memory = self.memory();
        settings.threads = self.threads();
        settings.multi_pv = self.multi_pv.as_usize();
        settings.batch_size = self.chosen_batch_size();
        settings.mate_threads = self.mate_threads.as_usize();
        settings.gate = self.mate_gate;
        settings.rules.max_moves = Some(self.max_moves.get()).filter(|&moves| moves > 0);
        settings.rules.entering_king = self.entering_king;
        settings.draw_values = [self.draw_value_black, self.draw_value_white].map(Spin::win_rate);
        settings.search.inner = Exploration {
            init: self.c_init.hundredths(),
            base: self.c_base.get() as f32,
            first_play_reduction: self.c_fpu_reduction.hundredths(),
        };
        settings.search.root = Exploration {
            init: self.c_init_root.hundredths(),
            base: self.c_base_root.get() as f32,
            first_play_reduction: self.c_fpu_reduction_root.hundredths(),
        };
        settings.search.temperature = self.softmax_temperature.hundredths();
        settings
    }
}

#[test]
fn the_defaults_are_the_engines() {
    assert_eq!(Options::default().search_settings(&Profile::default()), Settings::default());
}
