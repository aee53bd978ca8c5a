//! Makes a doctest of every Rust example in the READMEs and in `docs`.

include!(concat!(env!("OUT_DIR"), "/pages.rs"));

#[doc = include_str!("../../crates/crowd/README.md")]
mod crowd_package {}

#[doc = include_str!("../../crates/detour/README.md")]
mod detour_package {}

#[doc = include_str!("../../crates/recast/README.md")]
mod recast_package {}
