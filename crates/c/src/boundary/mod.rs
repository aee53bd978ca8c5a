//! What every function does at the boundary: errors, pointers, handles and settings.

mod error;
mod handle;
mod pointers;
mod settings;

pub(crate) use std::ffi::{c_char, c_void};
pub(crate) use std::mem::MaybeUninit;

pub(crate) use error::navmesh_result::*;
pub(crate) use error::{Error, Result, call, navmesh_result, set_warnings};
pub(crate) use handle::{Handle, Table, handle};
pub(crate) use pointers::*;
pub(crate) use settings::*;

pub(crate) use crate::values::*;
