//! Where installed models are kept, and which one a name stands for.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use etcetera::base_strategy::{BaseStrategy, choose_native_strategy};
use shogi::text::excerpt;

use crate::{Error, Model, Package};

/// The name of the network inside the program.
pub const EMBEDDED: &str = crate::kinds::kansosen::EMBEDDED.name;

/// The folders in which models are looked for, in order. New ones go to the last.
#[derive(Debug, Clone)]
pub struct ModelFolders(Vec<PathBuf>);

/// An ONNX file in one of the [`ModelFolders`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Installed {
    /// The file's name without `.onnx`.
    pub name: String,
    /// The file.
    pub path: PathBuf,
    /// Its size.
    pub bytes: u64,
}

impl ModelFolders {
    /// `KANSOSEN_MODELS`; or else `models` beside the program, then in the user's data folder.
    pub fn standard() -> Self {
        if let Some(folder) = std::env::var_os("KANSOSEN_MODELS").filter(|it| !it.is_empty()) {
            return Self::only(folder);
        }
        let beside = std::env::current_exe().ok().map(|exe| exe.with_file_name("models"));
        let own =
            choose_native_strategy().ok().map(|it| it.data_dir().join("kansosen").join("models"));
        Self(beside.into_iter().chain(own).collect())
    }

    /// One folder alone.
    pub fn only(folder: impl Into<PathBuf>) -> Self {
        Self(vec![folder.into()])
    }

    /// The folders. They need not exist.
    pub fn paths(&self) -> &[PathBuf] {
        &self.0
    }

    /// The installed models, best first: the recommended one, then the others by size. Of two
    /// with one name, the earlier folder's counts.
    pub fn installed(&self) -> Vec<Installed> {
        let mut found = Vec::<Installed>::new();
        for entry in self.0.iter().flat_map(std::fs::read_dir).flatten().flatten() {
            let path = entry.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("onnx"))
                // macOS leaves a hidden twin beside each file that it copies to a foreign disk.
                && !name.starts_with('.')
                && found.iter().all(|other| other.name != name)
                && let Ok(metadata) = path.metadata()
                && metadata.is_file()
            {
                found.push(Installed { name, path, bytes: metadata.len() });
            }
        }
        let recommended = Package::recommended().0;
        found.sort_by_key(|it| (it.name != recommended, Reverse(it.bytes), it.name.clone()));
        found
    }

    /// The model that `choice` stands for: nothing is the best one installed, or else the embedded
    /// one; then come [`EMBEDDED`], an installed name, and a path that starts from `base`.
    ///
    /// # Errors
    /// There is no such model, or it cannot be read.
    pub fn open(&self, choice: &str, base: &Path) -> Result<Model, Error> {
        if choice.eq_ignore_ascii_case(EMBEDDED) {
            return Ok(Model::embedded());
        }
        let (installed, path) = (self.installed(), base.join(choice));
        let name = if path.is_file() { choice } else { choice.trim_end_matches(".onnx") };
        let exact = installed.iter().find(|it| choice.is_empty() || it.name == name);
        match exact.or(installed.iter().find(|it| it.name.eq_ignore_ascii_case(name))) {
            Some(installed) => installed.load(),
            None if choice.is_empty() => Ok(Model::embedded()),
            None if choice.contains(['.', '/', '\\']) || path.exists() => Model::load(&path),
            None if choice.eq_ignore_ascii_case(Package::recommended().0) => {
                Err(Error::Model(format!("{choice} is not installed: run `kansosen model get`")))
            }
            None => {
                let names = installed.iter().map(|it| excerpt(&it.name)).chain([EMBEDDED.into()]);
                let (choice, names) = (excerpt(choice), names.collect::<Vec<_>>().join(", "));
                Err(Error::Model(format!("no model is called `{choice}`; there is {names}")))
            }
        }
    }
}

impl Installed {
    /// Reads it.
    ///
    /// # Errors
    /// It is damaged, or has the name of a known model without being that model.
    pub fn load(&self) -> Result<Model, Error> {
        let checked =
            Model::load(&self.path).map_err(|error| error.to_string()).and_then(|model| {
                model.check_name().map_err(|cause| format!("{}: {cause}", self.path.display()))?;
                Ok(model)
            });
        checked.map_err(|cause| {
            Error::Model(format!(
                "{cause}. Delete it and install it again, or set Model to {EMBEDDED}"
            ))
        })
    }
}
