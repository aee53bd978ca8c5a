//! Writes a file whole or not at all: beside its place first, and then by renaming.
//!
//! The crates that do this would double our dependencies. The items are public only so that
//! `recast` and the command write their files in the same way.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

/// Replaces a file with `bytes`.
#[doc(hidden)]
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let draft = DraftFile::create(path)?;
    draft.file().write_all(bytes)?;
    draft.commit()
}

/// The new contents of a file. They are discarded unless they are committed.
#[doc(hidden)]
#[derive(Debug)]
pub struct DraftFile {
    file: File,
    target: PathBuf,
    temporary: TemporaryPath,
}

#[derive(Debug)]
struct TemporaryPath {
    path: PathBuf,
    exists: bool,
}

impl DraftFile {
    /// Starts an empty draft, with the owner and permissions of the file that it will replace.
    pub fn create(target: &Path) -> io::Result<Self> {
        static DRAFTS: AtomicU32 = AtomicU32::new(0);
        let serial = DRAFTS.fetch_add(1, Ordering::Relaxed);
        // Under wasm32 there is no process id, and asking for it panics.
        let process = if cfg!(target_family = "wasm") { 0 } else { std::process::id() };
        // Processes in different containers may share an id and a folder, so the target counts too.
        let name = crc32fast::hash(target.as_os_str().as_encoded_bytes());
        let path = folder_of(target).join(format!(".{name:08x}-{process}-{serial}.tmp"));
        let (file, exists) = match unnamed::create(folder_of(target)) {
            Some(file) => (file, false),
            None => (File::create(&path)?, true),
        };
        let temporary = TemporaryPath { path, exists };
        #[cfg(unix)]
        if let Ok(old) = fs::metadata(target) {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and some file systems have neither owners nor modes.
            let _ = fchown(&file, Some(old.uid()), Some(old.gid()));
            let _ = file.set_permissions(old.permissions());
        }
        Ok(Self { file, target: target.to_owned(), temporary })
    }

    /// Where to write.
    pub fn file(&self) -> &File {
        &self.file
    }

    /// Puts the draft in the file's place.
    pub fn commit(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        if !self.temporary.exists {
            unnamed::link(&self.file, &self.temporary.path)?;
            self.temporary.exists = true;
        }
        drop(self.file);
        fs::rename(&self.temporary.path, &self.target)?;
        self.temporary.exists = false;
        // This makes the rename outlast a power cut, on the systems where a folder can be opened.
        let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Drop for TemporaryPath {
    fn drop(&mut self) {
        if self.exists {
            // The failure that led here is the one worth reporting.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// On Linux a draft needs no name until it is complete, so a killed process leaves nothing behind.
#[cfg(all(feature = "unnamed-tmpfile", target_os = "linux"))]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, io};

    pub(super) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok().map(File::from)
    }

    pub(super) fn link(file: &File, path: &Path) -> io::Result<()> {
        let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
        Ok(rustix::fs::linkat(CWD, descriptor, CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(all(feature = "unnamed-tmpfile", target_os = "linux")))]
mod unnamed {
    use super::{File, Path, io};

    pub(super) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(super) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
