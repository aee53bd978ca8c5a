//! Tells when files have been saved, by polling, which follows editors that save by renaming.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When each file was last written, and its size, if it exists.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Option<(SystemTime, u64)>>);

impl Stamps {
    /// Starts to follow the files that are not followed yet, and drops all others.
    pub(crate) fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let entry = |file: PathBuf| {
            let stamp = self.0.get(&file).copied().unwrap_or_else(|| stamp(&file));
            (file, stamp)
        };
        self.0 = files.into_iter().map(entry).collect();
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// The same files as they are now.
    pub(crate) fn now(&self) -> Self {
        Self(self.0.keys().map(|file| (file.clone(), stamp(file))).collect())
    }
}

fn stamp(file: &Path) -> Option<(SystemTime, u64)> {
    let facts = fs::metadata(file).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}
