//! Reading users' records, and writing results without ever leaving half a file.

use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use shogi::Position;
use shogi::record::{self, MAX_BYTES, Record};
use shogi::text::excerpt;

use crate::{failures, interrupt};

const XZ_MAGIC: &[u8] = b"\xfd7zXZ\0";
/// Twice the memory that unpacking `xz -9` takes.
const XZ_KIB: u32 = 130 << 10;

fn read_within_limit(reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MAX_BYTES, "larger than the limit of {} MiB", MAX_BYTES >> 20);
    Ok(bytes)
}

/// A file's content, unpacked if it is xz. `-` is standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let bytes = match path.to_str() {
            Some("-") => read_within_limit(std::io::stdin())?,
            _ => read_within_limit(std::fs::File::open(path)?)?,
        };
        if bytes.starts_with(XZ_MAGIC) {
            read_within_limit(lzma_rust2::XzReader::new_mem_limit(&bytes[..], true, XZ_KIB))
        } else {
            Ok(bytes)
        }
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

pub fn records(path: &Path) -> Vec<Result<Record>> {
    read(path).map_or_else(|error| vec![Err(error)], |bytes| records_in(&bytes, path))
}

/// For uses that would silently get another position than the one meant.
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

/// A POSITION argument: SFEN, the argument of USI's `position`, or a record file, of whose first
/// game `choose` picks a position. The one before a foul must be asked for by its `ply`.
pub fn position_of(
    words: &[String],
    ply: Option<usize>,
    choose: impl Fn(&Record) -> Position,
) -> Result<Position> {
    let text = words.join(" ");
    let path = Path::new(&text);
    if text != "-" && !path.is_file() {
        return Position::parse(&text)
            .with_context(|| format!("`{}` is neither a file nor a position", excerpt(&text)));
    }
    let record = records(path).remove(0)?;
    failures::warn_of(&record, path);
    let position = choose(&record);
    let played = position.moves().len();
    if played == record.moves().len() && ply != Some(played) {
        refuse_foul(&record, path)?;
    }
    Ok(position)
}

/// The same, after `ply` moves or else all of them.
pub fn position(words: &[String], ply: Option<usize>) -> Result<Position> {
    let back_to = |mut position: Position| {
        while ply.is_some_and(|ply| position.moves().len() > ply) {
            position.undo();
        }
        position
    };
    let position = back_to(position_of(words, ply, |record| back_to(record.end()))?);
    let played = position.moves().len();
    ensure!(ply.is_none_or(|ply| ply == played), "--ply: the game has only {played} moves");
    Ok(position)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Fails if files could not be written in `folder`, which need not exist yet.
pub fn try_folder(folder: &Path) -> Result<()> {
    let nearest = folder.ancestors().find(|folder| folder.exists());
    let _writing = interrupt::WRITING.lock();
    tempfile::tempfile_in(nearest.unwrap_or(Path::new(".")))?;
    Ok(())
}

/// Fails, before any work is done, if a file could not be written at `path`. It leaves nothing.
pub fn try_output(path: &Path) -> Result<()> {
    let attempt = || -> Result<()> {
        match path.metadata() {
            Ok(found) => ensure!(found.is_file(), "this is not a file"),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
            Err(error) => bail!(error),
        }
        try_folder(folder_of(path))
    };
    attempt().with_context(|| path.display().to_string())
}

/// Writes a whole file or none.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, &|file| file.write_all(content.as_ref()))
}

/// The same, for content too large to hold.
pub fn write_with(
    path: &Path,
    content: &dyn Fn(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        let (folder, _writing) = (folder_of(path), interrupt::WRITING.lock());
        std::fs::create_dir_all(folder)?;
        // Opened as any file is, so that it gets the usual permissions.
        let mut partial =
            tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
        let mut buffered = std::io::BufWriter::new(&mut partial);
        content(&mut buffered)?;
        buffered.flush()?;
        drop(buffered);
        partial.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| path.display().to_string())
}

/// Whether both paths lead to one existing file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
