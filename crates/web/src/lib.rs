//! The WebAssembly half of the npm package `recast-nav`. It reads and makes plain JavaScript values,
//! and `js/` gives them their types and their documentation.

#[macro_use]
mod boundary;

#[cfg(feature = "full")]
mod baker;
#[cfg(feature = "full")]
mod crowds;
#[cfg(feature = "full")]
mod extras;
mod mesh;
mod paths;
mod settings;
mod stream;
mod surface;
