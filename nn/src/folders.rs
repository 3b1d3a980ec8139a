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
    /// The size of the file.
    pub bytes: u64,
}

impl ModelFolders {
    /// `KANSOSEN_MODELS`; or else `models` beside the program, then in the user's data folder.
    pub fn standard() -> Self {
        if let Some(folder) = std::env::var_os("KANSOSEN_MODELS").filter(|it| !it.is_empty()) {
            return Self::only(folder);
        }
        let beside = std::env::current_exe().ok().map(|exe| exe.with_file_name("models"));
        let user =
            choose_native_strategy().ok().map(|it| it.data_dir().join("kansosen").join("models"));
        Self(beside.into_iter().chain(user).collect())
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
                // macOS writes a hidden `._NAME.onnx` beside a file that it copies to a FAT disk.
                && !name.starts_with('.')
                && found.iter().all(|other| other.name != name)
                && let Ok(metadata) = path.metadata()
                && metadata.is_file()
            {
                found.push(Installed { name, path, bytes: metadata.len() });
            }
        }
        let (recommended, _) = Package::recommended();
        found.sort_by_key(|it| (it.name != recommended, Reverse(it.bytes), it.name.clone()));
        found
    }

    /// The model that `choice` stands for. An empty choice is the best one installed, or else the
    /// embedded one. Any other is tried as [`EMBEDDED`], as an installed name, and then as a path
    /// relative to `base`.
    ///
    /// # Errors
    /// There is no such model, or it cannot be read.
    pub fn open(&self, choice: &str, base: &Path) -> Result<Model, Error> {
        if choice.eq_ignore_ascii_case(EMBEDDED) {
            return Ok(Model::embedded());
        }
        let installed = self.installed();
        if choice.is_empty() {
            return installed.first().map_or_else(|| Ok(Model::embedded()), Installed::load);
        }
        let path = base.join(choice);
        let name = if path.is_file() { choice } else { choice.trim_end_matches(".onnx") };
        let exact = installed.iter().find(|model| model.name == name);
        let in_any_case = installed.iter().find(|model| model.name.eq_ignore_ascii_case(name));
        if let Some(model) = exact.or(in_any_case) {
            return model.load();
        }
        if choice.contains(['.', '/', '\\']) || path.exists() {
            return Model::load(&path);
        }
        let (recommended, _) = Package::recommended();
        if choice.eq_ignore_ascii_case(recommended) {
            return Err(Error::Model(format!(
                "{choice} is not installed: run `kansosen model get`"
            )));
        }
        let mut names: Vec<_> = installed.iter().map(|model| excerpt(&model.name)).collect();
        names.push(EMBEDDED.into());
        Err(Error::Model(format!(
            "no model is called `{}`; there is {}",
            excerpt(choice),
            names.join(", ")
        )))
    }
}

impl Installed {
    /// Reads the model.
    ///
    /// # Errors
    /// It is damaged, or has the name of a known model without being that model.
    pub fn load(&self) -> Result<Model, Error> {
        let with_advice = |cause: String| {
            Error::Model(format!(
                "{cause}. Delete it and install it again, or set Model to {EMBEDDED}"
            ))
        };
        let model = Model::load(&self.path).map_err(|error| with_advice(error.to_string()))?;
        model
            .check_name()
            .map_err(|cause| with_advice(format!("{}: {cause}", self.path.display())))?;
        Ok(model)
    }
}
