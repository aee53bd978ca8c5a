//! RecastDemo's test cases: a line is `pf` or `rc`, two points, and two sets of flags in hex.

use std::path::Path;

use anyhow::{Context, Result, bail};
use detour::Vec3;

use crate::arguments;

/// One line of a query file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TestCase {
    pub(crate) is_ray: bool,
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    pub(crate) include: u32,
    pub(crate) exclude: u32,
}

pub(crate) fn read(path: &Path) -> Result<Vec<TestCase>> {
    let mut cases = Vec::new();
    for (number, line) in (1..).zip(super::read_text(path)?.lines()) {
        let case = parse(line).map_err(anyhow::Error::msg);
        cases.extend(case.with_context(|| format!("{}: line {number}", path.display()))?);
    }
    if cases.is_empty() {
        bail!("{}: no line starts with `pf` or `rc`", path.display());
    }
    Ok(cases)
}

fn parse(line: &str) -> Result<Option<TestCase>, String> {
    let content = line.split('#').next().unwrap_or_default();
    let mut words = content
        .split(|c: char| c.is_whitespace() || c == '\u{feff}')
        .filter(|word| !word.is_empty());
    let is_ray = match words.next().map(str::to_ascii_lowercase).as_deref() {
        Some("pf") => false,
        Some("rc") => true,
        _ => return Ok(None),
    };
    let words: Vec<&str> = words.collect();
    let (include, exclude) = match words[..] {
        [_, _, _, _, _, _] => (u32::MAX, 0),
        [_, _, _, _, _, _, include, exclude] => (hex(include)?, hex(exclude)?),
        _ => {
            return Err(format!(
                "expected six coordinates and two flags, found {} values",
                words.len()
            ));
        }
    };
    let coordinates = words[..6].iter().map(|word| arguments::number(word));
    let coordinates = coordinates.collect::<Result<Vec<f32>, _>>()?;
    let (from, to) = (Vec3::from_slice(&coordinates), Vec3::from_slice(&coordinates[3..]));
    Ok(Some(TestCase { is_ray, from, to, include, exclude }))
}

/// Parses flags in hexadecimal, with or without `0x`.
pub(crate) fn hex(word: &str) -> Result<u32, String> {
    let digits = word.strip_prefix("0x").or(word.strip_prefix("0X")).unwrap_or(word);
    u32::from_str_radix(digits, 16).map_err(|_| format!("`{word}` is not 32 bits of flags in hex"))
}
