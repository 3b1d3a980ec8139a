//! The kinds of model that the program can run.
//!
//! To add one, write a file here that defines a [`Kind`], and name it in [`KINDS`].

pub(crate) mod dlshogi;
pub(crate) mod kansosen;
mod miniosl;

use crate::kind::{Kind, KnownModel, Package};
use crate::onnx;

/// A file is of the first kind that recognises it. dlshogi's takes any file, so it stays last.
const KINDS: &[&Kind] = &[&miniosl::KIND, &kansosen::KIND, &dlshogi::KIND];

pub(crate) fn kind_of(file: &onnx::File) -> &'static Kind {
    KINDS.iter().find(|kind| (kind.recognises)(file)).expect("the last kind takes any file")
}

/// The files that we have tuned and calibrated, of every kind.
pub(crate) fn known_models() -> impl Iterator<Item = &'static KnownModel> {
    KINDS.iter().flat_map(|kind| kind.known)
}

/// The known models that come in a Python package. The first is the recommended one.
pub(crate) fn packaged_models() -> impl Iterator<Item = (&'static KnownModel, &'static Package)> {
    known_models().filter_map(|known| Some((known, known.package.as_ref()?)))
}

impl Package {
    /// The name of the model that people should use, and its package.
    pub fn recommended() -> (&'static str, &'static Self) {
        let (known, package) = packaged_models().next().expect("miniosl has a package");
        (known.name, package)
    }
}
