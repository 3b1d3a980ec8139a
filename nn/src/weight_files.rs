//! Reading a model's files: the graph, and any that hold its weights beside it.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use prost::bytes::Bytes;
use shogi::text::excerpt;

use crate::onnx::{self, Graph};

/// For all of a model's files together. dlshogi's largest published network is a third of this.
pub(crate) const MAX_BYTES: u64 = 1 << 30;

/// Reads a file of at most `limit` bytes.
pub(crate) fn read(path: &Path, limit: u64) -> Result<Bytes, String> {
    let metadata = path.metadata().map_err(|error| error.to_string())?;
    if !metadata.is_file() {
        return Err("not a file".into());
    } else if metadata.len() > limit {
        return Err("larger than the limit of 1 GiB for a model".into());
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let read = std::fs::File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes));
    read.map(|_| bytes.into()).map_err(|error| error.to_string())
}

/// Fills in the weights that `graph` keeps in other files of `folder`, and returns those files
/// by their relative paths.
pub(crate) fn load_external(
    graph: &mut Graph,
    folder: &Path,
) -> Result<BTreeMap<PathBuf, Bytes>, String> {
    let mut files = BTreeMap::<PathBuf, Bytes>::new();
    // Tensors may overlap, so what they add up to has its own limit.
    let mut bytes_read = 0;
    let mut bytes_used = 0;
    for tensor in graph.initializers.iter_mut().filter(|tensor| tensor.is_external) {
        let location = onnx::property(&tensor.external, "location").unwrap_or_default();
        let failed = |cause: &str| format!("its weights in `{}`: {cause}", excerpt(location));
        let name = Path::new(location);
        if !name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
            return Err(failed("not in the model's folder"));
        }
        if !files.contains_key(name) {
            let file = read(&folder.join(name), MAX_BYTES - bytes_read);
            let file = file.map_err(|cause| failed(&cause))?;
            bytes_read += file.len() as u64;
            files.insert(name.into(), file);
        }
        let file = &files[name];
        let number = |key, default: usize| {
            onnx::property(&tensor.external, key).map_or(Some(default), |text| text.parse().ok())
        };
        let part = number("offset", 0)
            .and_then(|offset| file.get(offset..))
            .and_then(|rest| rest.get(..number("length", rest.len())?));
        tensor.raw = file.slice_ref(part.ok_or_else(|| failed("cut short"))?);
        bytes_used += tensor.raw.len() as u64;
        if bytes_used > MAX_BYTES {
            return Err(failed("larger than the limit of 1 GiB for a model"));
        }
    }
    Ok(files)
}
