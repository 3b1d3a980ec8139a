//! Putting a model into the models folder: whole and checked, or not at all.

use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use prost::bytes::Bytes;

use crate::kinds::{KINDS, Known};
use crate::model::sha256;
use crate::weight_files::{self, MAX_BYTES};
use crate::{EMBEDDED, Error, Installed, Model, ModelFolders};

const MAX_LICENCE_BYTES: usize = 1 << 20;

/// A Python package that holds a model.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Package {
    /// What to ask `pip` for.
    pub requirement: &'static str,
    /// Where a browser finds its wheels.
    pub page: &'static str,
    /// Its makers and its licence.
    pub credit: &'static str,
    /// The paths of the model and of its licence inside a wheel.
    pub(crate) model: &'static str,
    pub(crate) licence: &'static str,
}

fn packaged() -> impl Iterator<Item = (&'static Known, &'static Package)> {
    let known = KINDS.into_iter().flat_map(|kind| kind.known);
    known.filter_map(|known| Some((known, known.package.as_ref()?)))
}

impl Package {
    /// The name of the model that people should use, and its package.
    pub fn recommended() -> (&'static str, &'static Self) {
        packaged().next().map(|(known, package)| (known.name, package)).expect("there is one")
    }
}

/// A model's name and bytes, and the files that belong beside it.
struct Files {
    name: String,
    model: Bytes,
    others: Vec<(PathBuf, Bytes)>,
}

fn from_wheel(wheel: Bytes) -> Result<Files, String> {
    let broken = |error: &dyn std::fmt::Display| {
        format!("cut short, or not a wheel ({error}); download it again")
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(wheel)).map_err(|error| broken(&error))?;
    let held = packaged().find(|(_, package)| archive.index_for_name(package.model).is_some());
    let wanted = Package::recommended().1.requirement;
    let (known, package) =
        held.ok_or(format!("it holds no model that we know, as {wanted} does"))?;
    let mut unpack = |name, limit: usize| -> Result<Bytes, String> {
        let (file, mut bytes) =
            (archive.by_name(name).map_err(|error| broken(&error))?, Vec::new());
        file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
        Ok(bytes.into())
    };
    let model = unpack(package.model, known.bytes)?;
    let found = sha256(&model);
    if found != known.sha256 {
        let (wanted, package) = (known.sha256, package.requirement);
        return Err(format!("its model's SHA-256 is {found}, but that of {package} is {wanted}"));
    }
    let licence = unpack(package.licence, MAX_LICENCE_BYTES)?;
    let others = vec![(format!("{}.LICENSE.txt", known.name).into(), licence)];
    Ok(Files { name: known.name.into(), model, others })
}

fn from_onnx(bytes: Bytes, path: &Path) -> Result<Files, String> {
    let model =
        Model::decode(bytes.clone(), Some(path)).map_err(|cause| match path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("onnx") => cause,
            _ => format!("{cause}; a .whl or an .onnx file is wanted"),
        })?;
    let name = model.profile.name.clone();
    model.check_name()?;
    if name == EMBEDDED {
        return Err("this is the embedded network, which is always there".into());
    } else if name.starts_with('.') {
        return Err("a model's name cannot start with a dot".into());
    }
    let mut others = Vec::from_iter(model.weight_files);
    let settings = path.with_added_extension("ini");
    if settings.is_file() {
        others.push((format!("{name}.onnx.ini").into(), weight_files::read(&settings, MAX_BYTES)?));
    }
    Ok(Files { name, model: bytes, others })
}

/// Writes a whole file or none.
fn write(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().expect("it is in the models folder");
    std::fs::create_dir_all(folder)?;
    // Opened as any file is, so that it gets the usual permissions.
    let mut partial =
        tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    partial.write_all(bytes)?;
    partial.as_file().sync_all()?;
    partial.persist(path).map(drop).map_err(|failure| failure.error)
}

impl ModelFolders {
    /// Installs a wheel's model with its licence, or an ONNX file with its weights and `.ini` file.
    ///
    /// # Errors
    /// The file is cut short or is not what it should be, or it would replace a different one.
    /// Nothing is installed then.
    pub fn install(&self, source: &Path) -> Result<Installed, Error> {
        let failed =
            |path: &Path, cause: String| Error::Model(format!("{}: {cause}", path.display()));
        let is_wheel = |bytes: &[u8]| {
            bytes.starts_with(b"PK") || source.extension().is_some_and(|it| it == "whl")
        };
        let Files { name, model, mut others } = weight_files::read(source, MAX_BYTES)
            .and_then(|it| if is_wheel(&it) { from_wheel(it) } else { from_onnx(it, source) })
            .map_err(|cause| failed(source, cause))?;
        let no_folder = || failed(source, "there is no models folder; set KANSOSEN_MODELS".into());
        let folder = self.paths().last().ok_or_else(no_folder)?;
        let (path, bytes) = (folder.join(format!("{name}.onnx")), model.len() as u64);
        // The model comes last, so that it is never seen without the rest.
        others.push((path.file_name().expect("just given").into(), model));
        let mut missing = Vec::new();
        for (file, bytes) in others {
            let target = folder.join(file);
            match std::fs::read(&target) {
                Ok(present) if present == bytes => {}
                Ok(_) => {
                    let cause = "a different file has this name; delete or rename it first";
                    return Err(failed(&target, cause.into()));
                }
                Err(_) => missing.push((target, bytes)),
            }
        }
        for (done, (target, bytes)) in missing.iter().enumerate() {
            if let Err(error) = write(target, bytes) {
                missing[..done].iter().for_each(|(written, _)| _ = std::fs::remove_file(written));
                let cause = format!("{error}; KANSOSEN_MODELS can name another models folder");
                return Err(failed(folder, cause));
            }
        }
        Ok(Installed { name, path, bytes })
    }
}
