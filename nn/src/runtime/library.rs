//! Finding and loading ONNX Runtime's library.

use std::path::{Path, PathBuf};

use once_cell::sync::OnceCell;
use ort::environment::Environment;

const LIBRARY_NAME: &str = if cfg!(windows) {
    "onnxruntime.dll"
} else if cfg!(target_os = "macos") {
    "libonnxruntime.dylib"
} else {
    "libonnxruntime.so"
};

/// A process can load only one copy of the library.
static LOADED: OnceCell<(PathBuf, Environment)> = OnceCell::new();

/// The library in `folder`. A wheel's has the version in its name, as `libonnxruntime.so.1.32.0`
/// and `libonnxruntime.1.32.0.dylib` do.
fn library_in(folder: &Path) -> Option<PathBuf> {
    let is_library = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let words = name.split('.').filter(|part| part.parse::<u32>().is_err());
        words.eq(LIBRARY_NAME.split('.')) && path.is_file()
    };
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    paths.filter(is_library).min_by_key(|path| (path.as_os_str().len(), path.clone()))
}

/// The path is absolute, since the system looks for a relative name in folders of its own.
fn find_library(given: Option<&Path>) -> Result<PathBuf, String> {
    let beside = || library_in(std::env::current_exe().ok()?.parent()?);
    let named = || std::env::var_os("ORT_DYLIB_PATH").map(PathBuf::from);
    let path = given.map(Path::to_owned).or_else(beside).or_else(named).ok_or(format!(
        "ONNX Runtime was not found: set OrtLibrary, or put {LIBRARY_NAME} beside the program"
    ))?;
    let path = std::path::absolute(&path).unwrap_or(path);
    let found = if path.is_file() { Some(path.clone()) } else { library_in(&path) };
    found.ok_or_else(|| format!("ONNX Runtime was not found at {}", path.display()))
}

/// The library sends telemetry unless this variable is set before it is loaded. Its own call for
/// turning telemetry off can only be made afterwards, which is too late.
#[allow(unsafe_code)]
fn disable_telemetry() {
    // SAFETY: Rust's own readers of the environment take a lock. The only foreign code of ours
    // that reads it is the library, which is not loaded yet.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") }
}

pub(super) fn environment(given: Option<&Path>) -> Result<&'static Environment, String> {
    let (loaded, environment) = LOADED.get_or_try_init(|| {
        let path = find_library(given)?;
        let hint =
            if cfg!(windows) { " (it needs Microsoft's Visual C++ Redistributable)" } else { "" };
        let failed = |cause: String| format!("{} cannot be loaded{hint}: {cause}", path.display());
        disable_telemetry();
        let builder = ort::init_from(&path).map_err(|error| failed(error.to_string()))?;
        // Hosts never drain standard error, so the library must not log there.
        let builder =
            builder.with_telemetry(false).with_logger(std::sync::Arc::new(|_, _, _, _, _| {}));
        let environment = builder.build().map_err(|error| failed(error.to_string()))?;
        Ok::<_, String>((path, environment))
    })?;
    if given.is_some() && find_library(given)? != *loaded {
        return Err(format!(
            "{} is already loaded: restart the engine to use another library",
            loaded.display()
        ));
    }
    Ok(environment)
}

pub(super) fn loaded() -> Option<&'static Path> {
    LOADED.get().map(|(path, _)| path.as_path())
}
