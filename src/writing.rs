//! Writing results, without ever leaving half a file.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::interrupt;

/// The folder that holds `path`. For a bare name, that is `.`.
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

/// Fails, before any work is done, if a file could not be written at `path`. It creates no file.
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

/// Writes a whole file or none, from content that is too large to hold.
pub fn write_with(
    path: &Path,
    content: &dyn Fn(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let write = || -> Result<()> {
        let folder = folder_of(path);
        let _writing = interrupt::WRITING.lock();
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
    same_file::is_same_file(a, b).unwrap_or(false)
}
