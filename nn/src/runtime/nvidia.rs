//! Which of NVIDIA's libraries a build of ONNX Runtime needs, and which this machine has.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::ops::RangeInclusive;
use std::path::Path;

/// Each product, and how the name of its main library starts.
const PRODUCTS: [(&str, &str); 3] =
    [("CUDA", "cudart"), ("cuDNN", "cudnn"), ("TensorRT", "nvinfer")];
const VERSIONS: RangeInclusive<u32> = 7..=20;

/// One of NVIDIA's products. Versions are major ones, which is what must match.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Requirement {
    /// Its name.
    pub product: &'static str,
    /// The file that the system must find.
    pub file: String,
    /// The version of that file.
    pub needed: u32,
    /// The versions that the system can load.
    pub found: Vec<u32>,
}

/// The libraries that the one at `path` is linked to.
fn imports(path: &Path) -> Option<Vec<String>> {
    let bytes = std::fs::read(path).ok()?;
    let names = if cfg!(windows) {
        goblin::pe::PE::parse(&bytes).ok()?.libraries
    } else {
        goblin::elf::Elf::parse(&bytes).ok()?.libraries
    };
    Some(names.into_iter().map(String::from).collect())
}

/// The text before the last number in `file`, the number, and the text after it.
fn around_version(file: &str) -> Option<(&str, u32, &str)> {
    let numbered = file.trim_end_matches(|c: char| !c.is_ascii_digit());
    let before = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((before, numbered[before.len()..].parse().ok()?, &file[numbered.len()..]))
}

#[allow(unsafe_code)]
fn can_load(file: &str) -> bool {
    // SAFETY: It runs the library's start-up code, as starting the provider would. It is never
    // unloaded, since it may have started threads.
    unsafe { libloading::Library::new(file) }.map(std::mem::forget).is_ok()
}

/// What the providers beside `library` need. It is empty for a build without them.
pub(super) fn requirements(library: &Path) -> Vec<Requirement> {
    let provider = |name| format!("{DLL_PREFIX}onnxruntime_providers_{name}{DLL_SUFFIX}");
    let imports_of = |name| imports(&library.with_file_name(provider(name)));
    let files: Vec<String> =
        ["cuda", "tensorrt"].into_iter().filter_map(imports_of).flatten().collect();
    let requirement = |(product, stem): (&'static str, &str)| {
        let file = files.iter().find(|file| file.starts_with(&format!("{DLL_PREFIX}{stem}")))?;
        let (before, needed, after) = around_version(file)?;
        let found = VERSIONS.filter(|version| can_load(&format!("{before}{version}{after}")));
        Some(Requirement { product, file: file.clone(), needed, found: found.collect() })
    };
    PRODUCTS.into_iter().filter_map(requirement).collect()
}

#[test]
fn a_version_is_the_last_number_in_a_name() {
    assert_eq!(around_version("libcudart.so.13"), Some(("libcudart.so.", 13, "")));
    assert_eq!(around_version("cudnn64_9.dll"), Some(("cudnn64_", 9, ".dll")));
    assert_eq!(around_version("nvinfer.dll"), None);
}
