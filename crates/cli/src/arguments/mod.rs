//! Arguments that several subcommands take.

mod bake;
mod costs;
mod curve;
mod height_map;
mod level;
mod radius;

use std::fmt;

use anyhow::{Context, Result};
use detour::Vec3;

pub(crate) use bake::BakeArguments;
pub(crate) use costs::{CostArguments, find_area};
pub(crate) use curve::CurveArguments;
pub(crate) use level::LevelArguments;
pub(crate) use radius::RadiusArguments;

/// Arguments that parse but make no sense together. The command exits with status 2.
#[derive(Debug)]
pub(crate) struct UsageError(String);

impl fmt::Display for UsageError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// An error that says how the command was misused.
pub(crate) fn usage(message: impl Into<String>) -> anyhow::Error {
    UsageError(message.into()).into()
}

/// Parses a finite number.
pub(crate) fn number(text: &str) -> Result<f32, String> {
    let value = text.trim().parse::<f32>().ok().filter(|value| value.is_finite());
    value.ok_or_else(|| format!("`{text}` is not a finite number"))
}

/// Parses a finite number above 0.
pub(crate) fn positive(text: &str) -> Result<f32, String> {
    let value = number(text)?;
    if value > 0.0 { Ok(value) } else { Err(format!("{value} is not above 0")) }
}

/// Parses `x,y,z`. The argument needs `allow_hyphen_values`, so that x may be negative.
pub(crate) fn point(text: &str) -> Result<Vec3, String> {
    match text.split(',').collect::<Vec<_>>()[..] {
        [x, y, z] => Ok(Vec3::new(number(x)?, number(y)?, number(z)?)),
        _ => Err("a point is three numbers with commas between them, such as 1.5,0,-4".into()),
    }
}

/// The threads that `--threads` asks for, or one for each core.
pub(crate) fn thread_pool(threads: Option<u16>) -> Result<rayon::ThreadPool> {
    let builder = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from));
    builder.build().context("cannot start the threads")
}
