//! How values and errors cross.

#[macro_use]
mod write;

mod error;
#[macro_use]
mod fields;
mod host;
mod ids;
mod read;

#[cfg(feature = "full")]
pub(crate) use error::camel_case;
pub(crate) use error::{Error, Result, exclusive};
pub(crate) use fields::Fields;
pub(crate) use ids::{join, split};
#[cfg(feature = "full")]
pub(crate) use read::for_each;
pub(crate) use read::{Bits, Choice, FromJs, Points, argument};
pub(crate) use write::{ToJs, list, object};
