//! Reading users' files, and the records in them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use shogi::record::{self, MAX_BYTES, Record};

const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// Twice the memory that unpacking `xz -9` takes.
const MAX_XZ_MEMORY_KIB: u32 = 130 << 10;

fn read_within_limit(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "larger than the limit of {} MiB", MAX_BYTES >> 20);
    Ok(bytes)
}

/// `bytes`, or their content if they are xz.
pub fn unpacked(bytes: Vec<u8>) -> Result<Vec<u8>> {
    if !bytes.starts_with(XZ_MAGIC) {
        return Ok(bytes);
    }
    read_within_limit(lzma_rust2::XzReader::new_mem_limit(&bytes[..], true, MAX_XZ_MEMORY_KIB))
}

/// A file's content, unpacked if it is xz. `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        unpacked(match path.to_str() {
            Some("-") => read_within_limit(std::io::stdin())?,
            _ => read_within_limit(std::fs::File::open(path)?)?,
        })
    };
    read().with_context(|| path.display().to_string())
}

/// Each game in `bytes`, or an error that names `source` and the line.
pub fn records_in(bytes: &[u8], source: &Path) -> Vec<Result<Record>> {
    let located = |error: record::RecordError| {
        anyhow!("{}:{}: {}", source.display(), error.line, error.cause)
    };
    record::read(bytes).into_iter().map(|game| game.map_err(located)).collect()
}

/// Each game in the file, or what is wrong with it. There is always at least one item.
pub fn records(path: &Path) -> Vec<Result<Record>> {
    read(path).map_or_else(|error| vec![Err(error)], |bytes| records_in(&bytes, path))
}

/// Fails if the record has an illegal move. A record is read only up to such a move, so its last
/// position is then not the one that the user meant.
pub fn refuse_foul(record: &Record, source: &Path) -> Result<()> {
    let Some(foul) = record.foul() else { return Ok(()) };
    bail!(
        "{}:{}: move {} ({}) is illegal",
        source.display(),
        foul.line,
        record.moves().len() + 1,
        foul.written
    )
}
