//! Assembles a tile, and checks everything that queries later index by.

use std::sync::Arc;

use glam::Vec3;

use super::box_tree::BoxTree;
use super::fingerprint::Fingerprint;
use super::tile::{Border, Corner, PolygonState, Starts, TileData, label_components};
use crate::{Edge, Error, Side, Tile, TileKey, plan};

/// Makes a [`Tile`] from convex polygons whose neighbours are known.
///
/// Mistakes are reported by [`build`](Self::build). Faults of shape that cannot upset a query,
/// such as a slightly concave polygon, are left to the validator.
///
/// ```
/// use detour::{Edge, MeshSettings, NavMesh, TileBuilder, TileKey};
///
/// let mut builder = TileBuilder::new(TileKey::new(0, 0, 0));
/// let corners = [[0., 0., 0.], [0., 0., 4.], [4., 0., 4.], [4., 0., 0.]];
/// let corners = corners.map(|point| builder.add_vertex(point));
/// builder.add_polygon(&corners, &[Edge::Wall; 4], 0, 1);
/// let mesh = NavMesh::from_tiles(MeshSettings::default(), [builder.build()?])?;
/// assert_eq!(mesh.plan_area(), 16.0);
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias = "dtCreateNavMeshData", alias = "dtNavMeshCreateParams")]
pub struct TileBuilder {
    key: TileKey,
    vertices: Vec<Vec3>,
    starts: Vec<Starts>,
    corners: Vec<Corner>,
    detail_vertices: Vec<Vec3>,
    triangles: Vec<[u8; 3]>,
    borders: Vec<Border>,
    states: Vec<PolygonState>,
    /// The first mistake.
    problem: Option<String>,
}

impl TileBuilder {
    /// An empty tile.
    pub fn new(key: TileKey) -> Self {
        Self {
            key,
            vertices: Vec::with_capacity(64),
            starts: Vec::with_capacity(32),
            corners: Vec::with_capacity(128),
            detail_vertices: Vec::new(),
            triangles: Vec::with_capacity(64),
            borders: Vec::with_capacity(32),
            states: Vec::with_capacity(32),
            problem: None,
        }
    }

    /// Adds a vertex for later polygons to use, and returns its number.
    pub fn add_vertex(&mut self, point: impl Into<Vec3>) -> u32 {
        let (point, index) = (point.into(), self.vertices.len());
        if !in_range(point) {
            self.problem.get_or_insert_with(|| {
                format!("vertex {index} is not finite or is too far out: {point}")
            });
        }
        self.vertices.push(point);
        index as u32
    }

    /// Adds a convex polygon and returns its number.
    ///
    /// The corners are vertex numbers, wound so that `(b - a) × (c - a)` points up; they may be
    /// collinear. Edge `i` runs from corner `i` to the next. Flags of 0 close the polygon.
    pub fn add_polygon(&mut self, corners: &[u32], edges: &[Edge], area: u8, flags: u32) -> u32 {
        let polygon = self.starts.len() as u32;
        self.starts.push(self.ends());
        self.states.push(PolygonState { flags, area, hidden: false, component: 0 });
        if !(3..=Tile::MAX_CORNERS).contains(&corners.len()) {
            self.reject(format_args!(
                "has {} corners, not 3 to {}",
                corners.len(),
                Tile::MAX_CORNERS
            ));
        } else if corners.len() != edges.len() {
            self.reject(format_args!("has {} corners but {} edges", corners.len(), edges.len()));
        }
        for (index, (&vertex, &edge)) in corners.iter().zip(edges).enumerate() {
            let Some(&point) = self.vertices.get(vertex as usize) else {
                self.reject(format_args!("uses vertex {vertex}, which has not been added"));
                break;
            };
            let across = match edge {
                Edge::Wall => Corner::WALL,
                Edge::Polygon(neighbour) => neighbour.min(Corner::BORDER - 1),
                Edge::Border(side) => {
                    self.borders.push(Border { polygon, edge: index as u8, side });
                    Corner::BORDER
                }
            };
            self.corners.push(Corner { point, across });
        }
        polygon
    }

    /// Gives the polygon just added triangles that follow the ground; without them it is a fan.
    ///
    /// Indices below its number of corners are its corners, and the rest are `extra_vertices`.
    /// There can be 256 of the two together.
    pub fn add_detail(&mut self, extra_vertices: &[impl Into<Vec3> + Copy], triangles: &[[u8; 3]]) {
        let extra_vertices = extra_vertices.iter().map(|&point| point.into());
        let (Some(&starts), ends) = (self.starts.last(), self.ends()) else {
            self.problem.get_or_insert_with(|| "detail is given before any polygon".into());
            return;
        };
        let count = (ends.corner - starts.corner) as usize + extra_vertices.len();
        if (starts.triangle, starts.detail_vertex) != (ends.triangle, ends.detail_vertex) {
            self.reject(format_args!("is given detail twice"));
        } else if count > 256 {
            self.reject(format_args!("has {count} corners and detail vertices, which is over 256"));
        } else if !extra_vertices.clone().all(in_range) {
            self.reject(format_args!("has a detail vertex that is not finite or is too far out"));
        } else if triangles.as_flattened().iter().any(|&index| usize::from(index) >= count) {
            self.reject(format_args!(
                "has a detail triangle that reaches past its {count} vertices"
            ));
        }
        self.detail_vertices.extend(extra_vertices);
        self.triangles.extend(triangles);
    }

    /// The finished tile.
    ///
    /// # Errors
    /// Names the first vertex or polygon at fault.
    pub fn build(mut self) -> Result<Tile, Error> {
        self.starts.push(self.ends());
        match self.problem.take().or_else(|| self.check()) {
            Some(problem) => Err(Error::InvalidTile { key: self.key, problem }),
            None => Ok(self.finish()),
        }
    }

    /// A tile without polygons.
    pub(crate) fn empty(key: TileKey) -> Tile {
        Self { starts: vec![Starts::default()], ..Self::new(key) }.finish()
    }

    fn finish(mut self) -> Tile {
        let borders = self.number_borders();
        let boxes: Vec<[Vec3; 2]> =
            self.starts.windows(2).map(|pair| self.bounds(pair[0], pair[1])).collect();
        let bounds = boxes
            .iter()
            .copied()
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
            .unwrap_or_default();
        let component_count = label_components(&self.starts, &self.corners, &mut self.states);
        Tile(Arc::new(TileData {
            key: self.key,
            bounds,
            fingerprint: self.fingerprint(),
            starts: self.starts[..].into(),
            corners: self.corners[..].into(),
            detail_vertices: self.detail_vertices[..].into(),
            triangles: self.triangles[..].into(),
            borders,
            states: self.states.into(),
            component_count,
            tree: BoxTree::new(bounds, &boxes),
        }))
    }

    fn fingerprint(&self) -> Fingerprint {
        let TileKey { x, z, layer } = self.key;
        let mut print = Fingerprint(layer.into()).with_pair([x, z].map(i32::cast_unsigned));
        for corner in &self.corners {
            print = print.with_point(corner.point, corner.across);
        }
        for &point in &self.detail_vertices {
            print = print.with_point(point, 0);
        }
        self.states.iter().map(|state| state.to_bits()).fold(print, Fingerprint::with_pair)
    }

    fn ends(&self) -> Starts {
        Starts {
            corner: self.corners.len() as u32,
            detail_vertex: self.detail_vertices.len() as u32,
            triangle: self.triangles.len() as u32,
        }
    }

    /// Records a mistake in the last polygon.
    #[cold]
    fn reject(&mut self, problem: std::fmt::Arguments<'_>) {
        self.problem.get_or_insert_with(|| format!("polygon {} {problem}", self.starts.len() - 1));
    }

    fn corners_of(&self, polygon: usize) -> &[Corner] {
        &self.corners
            [self.starts[polygon].corner as usize..self.starts[polygon + 1].corner as usize]
    }

    fn check(&self) -> Option<String> {
        if self.corners.len().max(self.detail_vertices.len()).max(self.triangles.len())
            > Tile::MAX_ITEMS
        {
            return Some(format!(
                "has over {} corners, detail vertices or triangles",
                Tile::MAX_ITEMS
            ));
        }
        for polygon in 0..self.states.len() {
            for neighbour in self.corners_of(polygon).iter().filter_map(|corner| corner.neighbour())
            {
                if neighbour as usize >= self.states.len() {
                    return Some(format!(
                        "polygon {polygon} has neighbour {neighbour}, which does not exist"
                    ));
                }
            }
        }
        None
    }

    /// Groups the borders by side, and points each one's corner at it.
    fn number_borders(&mut self) -> Box<[Border]> {
        let mut sorted = Vec::with_capacity(self.borders.len());
        for side in Side::ALL {
            for border in self.borders.iter().filter(|border| border.side == side) {
                let corner = self.starts[border.polygon as usize].corner + u32::from(border.edge);
                self.corners[corner as usize].across = Corner::BORDER + sorted.len() as u32;
                sorted.push(*border);
            }
        }
        sorted.into()
    }

    fn bounds(&self, starts: Starts, ends: Starts) -> [Vec3; 2] {
        let corners = &self.corners[starts.corner as usize..ends.corner as usize];
        let detail =
            &self.detail_vertices[starts.detail_vertex as usize..ends.detail_vertex as usize];
        let points = corners.iter().map(|corner| corner.point).chain(detail.iter().copied());
        plan::bounds_of(points)
    }
}

pub(crate) fn in_range(point: Vec3) -> bool {
    point.abs().cmple(Vec3::splat(Tile::MAX_COORDINATE)).all()
}
