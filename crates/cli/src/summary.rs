//! A level in a few figures.

use std::collections::BTreeSet;
use std::fmt;

use detour::Vec3;
use recast::{Level, Part};
use serde::Serialize;

use crate::output::point_text;

#[derive(Debug, Serialize)]
pub(crate) struct LevelSummary {
    triangles: usize,
    bounds: Option<[Vec3; 2]>,
    nodes: BTreeSet<String>,
    materials: BTreeSet<String>,
}

impl LevelSummary {
    pub(crate) fn of(level: &Level) -> Self {
        let names = |name: fn(&Part) -> Option<&str>| {
            level.parts().iter().filter_map(name).map(String::from).collect()
        };
        Self {
            triangles: level.triangles().len(),
            bounds: level.bounds(),
            nodes: names(Part::name),
            materials: names(Part::material),
        }
    }
}

impl fmt::Display for LevelSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "triangles  {}", self.triangles)?;
        writeln!(out, "nodes      {}", first_names(&self.nodes))?;
        writeln!(out, "materials  {}", first_names(&self.materials))?;
        let bounds = self.bounds.map(|corners| corners.map(point_text).join(" to "));
        write!(out, "bounds     {}", bounds.as_deref().unwrap_or("none"))
    }
}

fn first_names(names: &BTreeSet<String>) -> String {
    const SHOWN: usize = 12;
    let first = names
        .iter()
        .take(SHOWN)
        .map(String::as_str)
        .collect::<Vec<_>>()
        .join(", ")
        .replace('\n', "\\n");
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => first,
        count => format!("{first} and {} more", count - SHOWN),
    }
}
