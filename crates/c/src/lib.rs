//! The C interface. `include/navmesh.h` is generated from this crate, comments included, so items
//! bear their C names and the header's opening states the rules that all functions share.
//!
//! Modules are in the header's order. A function is `unsafe` where it takes a string or an array,
//! whose extent only the caller knows.

#![allow(non_camel_case_types)]

mod boundary;

mod values;

mod threads;

mod mesh;

mod query;

mod crowds;

mod names;

mod drawing;

#[cfg(feature = "baker")]
mod baker;
