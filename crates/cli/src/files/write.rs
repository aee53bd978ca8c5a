//! Writes outputs: files whole or not at all, and devices and pipes as they are.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use detour::DraftFile;

/// Replaces a file with what `produce` writes.
pub(crate) fn write(path: &Path, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    commit(path, stage(path, produce)?)
}

/// Replaces a file with `bytes`.
pub(crate) fn write_bytes(path: &Path, bytes: &[u8]) -> Result<()> {
    write_all([(path, bytes)])
}

/// Replaces several files, and none of them until all the new ones are on the disk.
pub(crate) fn write_all<'a>(files: impl IntoIterator<Item = (&'a Path, &'a [u8])>) -> Result<()> {
    let staged = |(path, bytes)| Ok((path, stage(path, |out| Ok(out.write_all(bytes)?))?));
    let files: Vec<_> = files.into_iter().map(staged).collect::<Result<_>>()?;
    files.into_iter().try_for_each(|(path, file)| commit(path, file))
}

/// The new file, unless the target is a stream, which has then been written.
fn stage(
    path: &Path,
    produce: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<Option<DraftFile>> {
    let attempt = || {
        // Renaming would put a plain file in the place of a device, a pipe or a shell's redirection.
        if path == Path::new("/dev/stdout") {
            return stream(io::stdout().lock(), produce).map(|()| None);
        } else if fs::metadata(path).is_ok_and(|target| !target.is_file()) {
            return stream(fs::File::create(path)?, produce).map(|()| None);
        }
        // A symbolic link keeps pointing at the file that it names.
        let draft = DraftFile::create(&fs::canonicalize(path).unwrap_or(path.to_owned()))?;
        buffered(draft.file(), produce)?;
        draft.file().sync_all()?;
        Ok(Some(draft))
    };
    attempt().with_context(|| failure(path))
}

fn commit(path: &Path, file: Option<DraftFile>) -> Result<()> {
    file.map_or(Ok(()), DraftFile::commit).with_context(|| failure(path))
}

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// A reader that has left, as `head` does, is no failure.
fn stream(out: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let has_left = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match buffered(out, produce) {
        Err(error) if error.downcast_ref().is_some_and(has_left) => Ok(()),
        result => result,
    }
}

fn buffered(out: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(out);
    produce(&mut out)?;
    Ok(out.flush()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_keeps_the_old_file_and_leaves_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("mesh.nav");
        write_bytes(&path, b"old").unwrap();

        let failed = write(&path, |out| {
            out.write_all(&[7; 100_000])?;
            anyhow::bail!("no space left")
        });

        assert!(format!("{:#}", failed.unwrap_err()).contains("mesh.nav: no space left"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
