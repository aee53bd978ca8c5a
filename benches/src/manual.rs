//! Makes a doctest of every Rust example in the README and in `docs`.

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
