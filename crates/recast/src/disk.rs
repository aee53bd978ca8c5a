//! Whole files, with errors that name them.

use std::path::Path;

use crate::{Error, Result};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(Error::Io).map_err(in_file(path))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    detour::replace_file(path, bytes).map_err(Error::Io).map_err(in_file(path))
}

pub(crate) fn in_file(path: &Path) -> impl Fn(Error) -> Error {
    move |cause| Error::File { path: path.into(), cause: Box::new(cause) }
}
