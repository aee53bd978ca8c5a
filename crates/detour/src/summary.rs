//! A mesh in a few figures.

use std::collections::BTreeMap;
use std::fmt;

use glam::Vec3;

use crate::NavMesh;

/// A mesh's counts and sizes. It displays as a table, and serialises as `navmesh info --json`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
#[doc(alias = "statistics")]
pub struct MeshSummary {
    /// How many tiles there are.
    pub tiles: usize,
    /// How many polygons there are.
    pub polygons: usize,
    /// How many off-mesh links there are.
    pub links: usize,
    /// The size of the ground, seen from above.
    pub area: f64,
    /// How many islands there are.
    pub islands: usize,
    /// The lowest and highest corner of the box round the ground, if there is any.
    pub bounds: Option<[Vec3; 2]>,
    /// Each area that some polygon has, by number.
    pub areas: Vec<AreaSummary>,
}

/// One area of a [`MeshSummary`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct AreaSummary {
    /// Its number.
    pub id: u8,
    /// Its [name](crate::MeshSettings::area_name).
    pub name: String,
    /// What a unit of distance costs under the mesh's own filter.
    pub cost: f32,
    /// The size of its ground, seen from above.
    pub area: f64,
}

impl NavMesh {
    /// Counts the mesh. This reads every polygon.
    ///
    /// ```
    /// # let mesh = detour::NavMesh::new(Default::default())?;
    /// let summary = mesh.summary();
    /// assert_eq!((summary.polygons, summary.bounds), (0, None));
    /// println!("{summary}");
    /// # Ok::<(), detour::Error>(())
    /// ```
    pub fn summary(&self) -> MeshSummary {
        let mut sizes = BTreeMap::<u8, f64>::new();
        for polygon in self.polygons() {
            *sizes.entry(polygon.area()).or_default() += f64::from(polygon.plan_area());
        }
        let area_summary = |(id, area)| {
            let (name, cost) = (self.settings().area_name(id), self.filter().area_cost(id));
            AreaSummary { id, name, cost, area }
        };
        MeshSummary {
            tiles: self.tile_count(),
            polygons: self.polygon_count(),
            links: self.link_count(),
            area: self.plan_area(),
            islands: self.islands().count(),
            bounds: self.bounds(),
            areas: sizes.into_iter().map(area_summary).collect(),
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
                let name = name.replace('\n', "\\n");
                writeln!(out, "  {name:<8} {area:.1} at cost {cost}")?;
            }
        }
        let point = |Vec3 { x, y, z }| format!("{x:.2},{y:.2},{z:.2}");
        let bounds = self.bounds.map_or("none".into(), |corners| corners.map(point).join(" to "));
        write!(out, "bounds     {bounds}")
    }
}
