//! Tells when files have been saved, by polling, which follows editors that save by renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

/// When each file was last written, and its size, if it exists.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FileWatcher(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl FileWatcher {
    /// A file must stay the same for this long before it is read.
    pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(100);

    /// Says whether files have changed and then stayed as they were at the poll `before`. If so,
    /// it remembers them as they are now.
    pub(crate) fn poll(&mut self, before: &mut Self) -> bool {
        let now = self.now();
        let is_saved = now == *before && now != *self;
        if is_saved {
            self.clone_from(&now);
        }
        *before = now;
        is_saved
    }

    /// Starts to follow the files that are not followed yet, and drops all others.
    pub(crate) fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let entry = |file: PathBuf| {
            let known = self.0.get(&file).copied().unwrap_or_else(|| time_and_size(&file));
            (file, known)
        };
        self.0 = files.into_iter().map(entry).collect();
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// The same files as they are now.
    pub(crate) fn now(&self) -> Self {
        Self(self.0.keys().map(|file| (file.clone(), time_and_size(file))).collect())
    }
}

fn time_and_size(file: &Path) -> Option<(SystemTime, u64)> {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
