//! The libraries' errors, on their way to the exceptions of `navmesh._errors`.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;

use pyo3::prelude::*;

use crate::convert::join;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(crate) enum Error {
    /// A library's `Error::code`, and the message.
    Coded(&'static str, String),
    /// The operating system's number for it, its message, and the file.
    Os(Option<i32>, String, Option<PathBuf>),
    Python(PyErr),
}

impl Error {
    pub(crate) fn invalid(message: impl Display) -> Self {
        Self::Coded("invalid_value", message.to_string())
    }

    /// For an id that names nothing.
    pub(crate) fn stale(what: &str, id: impl Display) -> Self {
        Self::Coded(
            "stale",
            format!("there is no {what} {id}: it has been removed, or is not from here"),
        )
    }

    pub(crate) fn in_file(self, path: PathBuf) -> Self {
        match self {
            Self::Coded(code, message) => {
                Self::Coded(code, format!("{}: {message}", path.display()))
            }
            Self::Os(number, message, file) => Self::Os(number, message, file.or(Some(path))),
            Self::Python(_) => self,
        }
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Os(error.raw_os_error(), error.to_string(), None)
    }
}

impl From<detour::Error> for Error {
    fn from(error: detour::Error) -> Self {
        match error {
            detour::Error::StaleLink(id) => Self::stale("link", join(id.to_bits())),
            detour::Error::Io(cause) => cause.into(),
            detour::Error::File { path, cause, .. } => Self::from(*cause).in_file(path),
            _ => Self::Coded(error.code(), error.to_string()),
        }
    }
}

impl From<recast::Error> for Error {
    fn from(error: recast::Error) -> Self {
        match error {
            recast::Error::Io(cause) => cause.into(),
            recast::Error::Mesh(cause) => cause.into(),
            recast::Error::File { path, cause, .. } => Self::from(*cause).in_file(path),
            _ => Self::Coded(error.code(), error.to_string()),
        }
    }
}

impl From<crowd::Error> for Error {
    fn from(error: crowd::Error) -> Self {
        let message = error.to_string();
        match error {
            // Python knows an id as one number.
            crowd::Error::NotOnLink(id) | crowd::Error::MovedByCrowd(id) => {
                let number = join(id.to_bits()).to_string();
                Self::Coded(error.code(), message.replacen(&id.to_string(), &number, 1))
            }
            crowd::Error::StaleLink(id) => Self::stale("link", join(id.to_bits())),
            _ => Self::Coded(error.code(), message),
        }
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        Python::attach(|py| {
            let errors = || py.import("navmesh._errors");
            let exception = match error {
                Error::Python(error) => Err(error),
                Error::Coded(code, message) => {
                    errors().and_then(|errors| errors.call_method1("from_code", (code, message)))
                }
                Error::Os(number, message, file) => {
                    let arguments = (number, message, file.map(PathBuf::into_os_string));
                    errors().and_then(|errors| errors.call_method1("from_os", arguments))
                }
            };
            exception.map_or_else(|error| error, Self::from_value)
        })
    }
}
