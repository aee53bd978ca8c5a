//! Assembles a tile, and checks everything that queries later index by.

use std::sync::Arc;

use glam::{Vec3, Vec3A};

use super::box_tree::BoxTree;
use super::fingerprint::Fingerprint;
use super::tile::{Border, Corner, PolygonState, Starts, TileData, label_components};
use crate::{Edge, Error, Side, Tile, TileKey};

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
    /// Of the polygons, while the tile is being finished.
    boxes: Vec<[Vec3; 2]>,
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
            boxes: Vec::new(),
            problem: None,
        }
    }

    /// Begins another tile in the same memory.
    pub(crate) fn restart(&mut self, key: TileKey) {
        (self.key, self.problem) = (key, None);
        self.vertices.clear();
        self.starts.clear();
        self.corners.clear();
        self.detail_vertices.clear();
        self.triangles.clear();
        self.borders.clear();
        self.states.clear();
    }

    /// Adds a vertex for later polygons to use, and returns its number.
    #[inline]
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
        self.begin_polygon(corners.len(), area, flags);
        if corners.len() != edges.len() {
            self.reject(format_args!("has {} corners but {} edges", corners.len(), edges.len()));
        }
        for (index, (&vertex, &edge)) in corners.iter().zip(edges).enumerate() {
            self.add_corner(index as u8, vertex, edge);
        }
        self.starts.len() as u32 - 1
    }

    /// Adds a polygon whose corners are to come one by one.
    #[inline]
    pub(crate) fn begin_polygon(&mut self, corner_count: usize, area: u8, flags: u32) {
        self.starts.push(self.ends());
        self.states.push(PolygonState { flags, area, hidden: false, component: 0 });
        if !(3..=Tile::MAX_CORNERS).contains(&corner_count) {
            self.reject(format_args!("has {corner_count} corners, not 3 to {}", Tile::MAX_CORNERS));
        }
    }

    #[inline(always)]
    pub(crate) fn add_corner(&mut self, index: u8, vertex: u32, edge: Edge) {
        let across = match edge {
            Edge::Wall => Corner::WALL,
            Edge::Polygon(neighbour) => neighbour.min(Corner::BORDER - 1),
            Edge::Border(side) => {
                let polygon = self.starts.len() as u32 - 1;
                self.borders.push(Border { polygon, edge: index, side });
                Corner::BORDER
            }
        };
        match self.vertices.get(vertex as usize) {
            Some(&point) => self.corners.push(Corner { point, across }),
            None => self.reject(format_args!("uses vertex {vertex}, which has not been added")),
        }
    }

    /// Gives the polygon just added triangles that follow the ground; without them it is a fan.
    ///
    /// Indices below its number of corners are its corners, and the rest are `extra_vertices`.
    /// There can be 256 of the two together.
    pub fn add_detail(&mut self, extra_vertices: &[impl Into<Vec3> + Copy], triangles: &[[u8; 3]]) {
        self.add_detail_from(extra_vertices.iter().map(|&point| point.into()), triangles);
    }

    pub(crate) fn add_detail_from(
        &mut self,
        extra_vertices: impl Iterator<Item = Vec3>,
        triangles: &[[u8; 3]],
    ) {
        let (Some(&starts), ends) = (self.starts.last(), self.ends()) else {
            self.problem.get_or_insert_with(|| "detail is given before any polygon".into());
            return;
        };
        self.detail_vertices.extend(extra_vertices);
        self.triangles.extend_from_slice(triangles);
        let extra_vertices = &self.detail_vertices[ends.detail_vertex as usize..];
        let count = (ends.corner - starts.corner) as usize + extra_vertices.len();
        let highest = triangles.as_flattened().iter().fold(0, |most, &index| index.max(most));
        if (starts.triangle, starts.detail_vertex) != (ends.triangle, ends.detail_vertex) {
            self.reject(format_args!("is given detail twice"));
        } else if count > 256 {
            self.reject(format_args!("has {count} corners and detail vertices, which is over 256"));
        } else if !extra_vertices.iter().all(|&point| in_range(point)) {
            self.reject(format_args!("has a detail vertex that is not finite or is too far out"));
        } else if usize::from(highest) >= count {
            self.reject(format_args!(
                "has a detail triangle that reaches past its {count} vertices"
            ));
        }
    }

    /// The finished tile.
    ///
    /// # Errors
    /// Names the first vertex or polygon at fault.
    pub fn build(mut self) -> Result<Tile, Error> {
        self.build_in_place()
    }

    /// The same, after which the builder is fit only for a [`restart`](Self::restart).
    pub(crate) fn build_in_place(&mut self) -> Result<Tile, Error> {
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

    fn finish(&mut self) -> Tile {
        let borders = self.number_borders();
        let fingerprint = self.measure();
        let boxes = self.boxes.iter().copied();
        let bounds = boxes.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default();
        let component_count = label_components(&self.starts, &self.corners, &mut self.states);
        Tile(Arc::new(TileData {
            key: self.key,
            bounds,
            fingerprint,
            starts: self.starts[..].into(),
            corners: self.corners[..].into(),
            detail_vertices: self.detail_vertices[..].into(),
            triangles: self.triangles[..].into(),
            borders,
            states: self.states[..].into(),
            component_count,
            tree: BoxTree::new(bounds, &self.boxes),
        }))
    }

    /// Finds the polygons' boxes, and returns the fingerprint. Each step of that waits for the one
    /// before, so the boxes come free in the same pass.
    fn measure(&mut self) -> Fingerprint {
        let TileKey { x, z, layer } = self.key;
        let mut print = Fingerprint(layer.into()).with_pair([x, z].map(i32::cast_unsigned));
        let mut take_in = |[low, high]: [Vec3A; 2], point: Vec3, number: u32| {
            print = print.with_point(point, number);
            // Instruction sets disagree on the `min` of 0 and -0, and the bounds are saved.
            let point = Vec3A::from(point);
            [
                Vec3A::select(low.cmplt(point), low, point),
                Vec3A::select(high.cmpgt(point), high, point),
            ]
        };
        self.boxes.clear();
        self.boxes.extend(self.starts.windows(2).map(|pair| {
            let corners = self.corners[pair[0].corner as usize..pair[1].corner as usize].iter();
            let [low, high] = corners.fold([Vec3A::MAX, Vec3A::MIN], |bounds, corner| {
                take_in(bounds, corner.point, corner.across)
            });
            [low.into(), high.into()]
        }));
        for (pair, [low, high]) in self.starts.windows(2).zip(&mut self.boxes) {
            let detail = pair[0].detail_vertex as usize..pair[1].detail_vertex as usize;
            let bounds = (self.detail_vertices[detail].iter())
                .fold([(*low).into(), (*high).into()], |bounds, &point| take_in(bounds, point, 0));
            (*low, *high) = (bounds[0].into(), bounds[1].into());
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

    fn check(&self) -> Option<String> {
        if self.corners.len().max(self.detail_vertices.len()).max(self.triangles.len())
            > Tile::MAX_ITEMS
        {
            return Some(format!(
                "has over {} corners, detail vertices or triangles",
                Tile::MAX_ITEMS
            ));
        }
        // One comparison, since which edges have neighbours cannot be predicted.
        let count = self.states.len() as u32;
        let is_missing =
            |corner: &Corner| corner.across.wrapping_sub(count) < Corner::BORDER - count;
        let corner = self.corners.iter().position(is_missing)?;
        let polygon = self.starts.partition_point(|starts| starts.corner as usize <= corner) - 1;
        let neighbour = self.corners[corner].across;
        Some(format!("polygon {polygon} has neighbour {neighbour}, which does not exist"))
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
}

#[inline]
pub(crate) fn in_range(point: Vec3) -> bool {
    Vec3A::from(point).abs().cmple(Vec3A::splat(Tile::MAX_COORDINATE)).all()
}
