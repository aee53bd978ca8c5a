//! What the benchmarks and the `xtask` commands share: levels, and seeded work to do on them.

#![forbid(unsafe_code)]

pub mod driver;
pub mod levels;
#[cfg(doctest)]
mod manual;
mod random;
mod sampler;

pub use random::Random;
pub use sampler::Sampler;
