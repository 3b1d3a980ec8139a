//! The `.ini` file beside a model, in which its makers give the options that suit it.

use std::io::Read;
use std::path::{Path, PathBuf};

use nn::Error;

const MAX_BYTES: u64 = 64 << 10;

/// `MODEL.onnx.ini`.
#[derive(Debug, Clone)]
pub struct IniFile {
    /// Where it is.
    pub path: PathBuf,
    /// What it says.
    pub text: String,
}

impl IniFile {
    /// `None` if the model has none.
    pub(super) fn beside(model: &Path) -> Result<Option<Self>, Error> {
        let path = model.with_added_extension("ini");
        if !path.is_file() {
            return Ok(None);
        }
        let failed = |cause: String| Error::Model(format!("{}: {cause}", path.display()));
        let mut bytes = Vec::new();
        std::fs::File::open(&path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| failed(error.to_string()))?;
        if bytes.len() as u64 > MAX_BYTES {
            return Err(failed(format!("larger than the limit of {} KiB", MAX_BYTES >> 10)));
        }
        Ok(Some(Self { text: shogi::text::decode(&bytes), path }))
    }
}
