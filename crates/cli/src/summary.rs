//! Levels and meshes in a few figures, as several subcommands print them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use detour::{NavMesh, Vec3};
use recast::{Level, Part};
use serde::Serialize;

use crate::areas;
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
        write!(out, "bounds     {}", bounds_text(self.bounds))
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MeshSummary {
    tiles: usize,
    polygons: usize,
    links: usize,
    area: f64,
    islands: usize,
    bounds: Option<[Vec3; 2]>,
    areas: Vec<AreaSummary>,
}

#[derive(Clone, Debug, Serialize)]
struct AreaSummary {
    id: u8,
    name: String,
    cost: f32,
    area: f64,
}

impl MeshSummary {
    pub(crate) fn of(mesh: &NavMesh) -> Self {
        let mut sizes = BTreeMap::<u8, f64>::new();
        for polygon in mesh.polygons() {
            *sizes.entry(polygon.area()).or_default() += f64::from(polygon.plan_area());
        }
        let cost = |id| mesh.filter().area_cost(id);
        let summary =
            |(id, area)| AreaSummary { id, name: areas::name(mesh, id), cost: cost(id), area };
        Self {
            tiles: mesh.tile_count(),
            polygons: mesh.polygon_count(),
            links: mesh.link_count(),
            area: mesh.plan_area(),
            islands: mesh.islands().count(),
            bounds: mesh.bounds(),
            areas: sizes.into_iter().map(summary).collect(),
        }
    }
}

impl fmt::Display for MeshSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "tiles      {}", self.tiles)?;
        writeln!(out, "polygons   {}", self.polygons)?;
        writeln!(out, "links      {}", self.links)?;
        writeln!(out, "islands    {}", self.islands)?;
        writeln!(out, "area       {:.1}", self.area)?;
        if self.areas.len() > 1 {
            for AreaSummary { name, cost, area, .. } in &self.areas {
                writeln!(out, "  {name:<8} {area:.1} at cost {cost}")?;
            }
        }
        write!(out, "bounds     {}", bounds_text(self.bounds))
    }
}

fn first_names(names: &BTreeSet<String>) -> String {
    const SHOWN: usize = 12;
    let first = names.iter().take(SHOWN).map(String::as_str).collect::<Vec<_>>().join(", ");
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => first,
        count => format!("{first} and {} more", count - SHOWN),
    }
}

fn bounds_text(bounds: Option<[Vec3; 2]>) -> String {
    bounds.map_or("none".into(), |corners| corners.map(point_text).join(" to "))
}
