//! What the structs of settings share.
//!
//! Each ends in reserved words, so that its size never changes. A later release takes its new fields
//! from the first of those, and its defaults function fills them in for programs that do not know
//! them. The last word shows that the struct came from that function.

use super::{Error, Result};

/// The header defines it again, since a generated constant would be a `double`.
pub(crate) const NAVMESH_UNSET: f32 = -1.0;

const FROM_DEFAULTS: u32 = u32::from_be_bytes(*b"navm");

pub(crate) fn reserved<const N: usize>() -> [u32; N] {
    std::array::from_fn(|index| if index == N - 1 { FROM_DEFAULTS } else { 0 })
}

pub(crate) fn check_reserved(reserved: &[u32], function: &str) -> Result {
    if reserved.last() == Some(&FROM_DEFAULTS) {
        return Ok(());
    }
    Err(Error::invalid(format!("start the struct from {function}()")))
}

pub(crate) fn required<'a, T>(pointer: Option<&'a T>, name: &str) -> Result<&'a T> {
    pointer.ok_or_else(|| Error::invalid(format!("`{name}` is null")))
}

pub(crate) fn unless_unset(value: f32) -> Option<f32> {
    (value != NAVMESH_UNSET).then_some(value)
}

pub(crate) fn or_unset(value: Option<f32>) -> f32 {
    value.unwrap_or(NAVMESH_UNSET)
}

/// What a constant of an enum stands for, given the meanings of all in their order. C may pass any
/// number, so arguments are not Rust enums.
pub(crate) fn choose<T: Copy>(name: &str, number: u32, choices: &[T]) -> Result<T> {
    let unknown =
        || Error::invalid(format!("`{name}` is {number}, which is none of its constants"));
    choices.get(number as usize).copied().ok_or_else(unknown)
}

/// The reverse of [`choose`].
pub(crate) fn number_of<T: PartialEq>(value: T, choices: &[T]) -> u32 {
    choices.iter().take_while(|choice| **choice != value).count() as u32
}
