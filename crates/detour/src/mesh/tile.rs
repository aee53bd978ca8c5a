//! A tile: immutable polygons in flat arrays. Each corner holds its own point beside what lies
//! across its edge, so that walking a polygon reads one or two cache lines.

use std::collections::HashMap;
use std::hint::select_unpredictable;
use std::sync::Arc;

use glam::Vec3;

use super::box_tree::BoxTree;
use super::fingerprint::Fingerprint;
use crate::{TileKey, TilePolygon};

/// One of a tile's four borders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Side {
    /// Towards the column at x + 1.
    PositiveX,
    /// Towards the column at z + 1.
    PositiveZ,
    /// Towards the column at x - 1.
    NegativeX,
    /// Towards the column at z - 1.
    NegativeZ,
}

impl Side {
    /// All four, in order.
    pub const ALL: [Self; 4] = [Self::PositiveX, Self::PositiveZ, Self::NegativeX, Self::NegativeZ];

    /// The side that faces this one.
    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The column across this side.
    pub(crate) fn beyond(self, [x, z]: [i32; 2]) -> [i32; 2] {
        let [step_x, step_z] = [[1, 0], [0, 1], [-1, 0], [0, -1]][self as usize];
        [x.wrapping_add(step_x), z.wrapping_add(step_z)]
    }

    /// The coordinate that changes along this side.
    pub(crate) fn along(self, point: Vec3) -> f32 {
        match self {
            Self::PositiveX | Self::NegativeX => point.z,
            Self::PositiveZ | Self::NegativeZ => point.x,
        }
    }

    /// The other coordinate, which is the same all along this side.
    pub(crate) fn across(self, point: Vec3) -> f32 {
        Self::ALL[(self as usize + 1) % 4].along(point)
    }
}

/// What lies across an edge of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edge {
    /// Nothing walkable.
    Wall,
    /// The polygon with this number in the same tile, along the whole edge.
    Polygon(u32),
    /// Whatever the next column of tiles has at about this height. Inside its column, an edge
    /// that runs along this side leads to the other layers' edges in the same line.
    Border(Side),
}

/// A corner of a polygon, and the edge from it to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub(crate) point: Vec3,
    /// A polygon's number, or `BORDER` plus an index into the tile's borders, or `WALL`.
    pub(super) across: u32,
}

impl Corner {
    pub(super) const BORDER: u32 = 1 << 31;
    pub(super) const WALL: u32 = u32::MAX;

    /// The neighbour in the same tile.
    #[inline]
    pub(crate) fn neighbour(self) -> Option<u32> {
        (self.across < Self::BORDER).then_some(self.across)
    }

    /// The index into the tile's borders.
    #[inline]
    pub(crate) fn border(self) -> Option<usize> {
        (Self::BORDER..Self::WALL)
            .contains(&self.across)
            .then(|| (self.across - Self::BORDER) as usize)
    }
}

/// Where a polygon's data begins. It ends where the next one's begins.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Starts {
    pub(crate) corner: u32,
    pub(crate) detail_vertex: u32,
    pub(crate) triangle: u32,
}

/// What can change about a polygon at run time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PolygonState {
    pub(crate) flags: u32,
    pub(crate) area: u8,
    pub(crate) hidden: bool,
    /// Numbers the connected sets of open polygons within the tile; `CLOSED` for the others.
    pub(crate) component: u32,
}

impl PolygonState {
    pub(crate) const CLOSED: u32 = u32::MAX;

    #[inline]
    pub(crate) fn is_open(self) -> bool {
        self.component != Self::CLOSED
    }

    /// All but the component, which follows from the rest.
    #[inline]
    pub(super) fn to_bits(self) -> [u32; 2] {
        [self.flags, u32::from(self.area) | u32::from(self.hidden) << 8]
    }
}

/// An edge on a tile's border.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Border {
    pub(crate) polygon: u32,
    pub(crate) edge: u8,
    pub(crate) side: Side,
}

#[derive(Debug)]
pub(crate) struct TileData {
    pub(crate) key: TileKey,
    pub(crate) bounds: [Vec3; 2],
    /// One more than there are polygons.
    pub(crate) starts: Box<[Starts]>,
    pub(crate) corners: Box<[Corner]>,
    pub(crate) detail_vertices: Box<[Vec3]>,
    pub(crate) triangles: Box<[[u8; 3]]>,
    /// Sorted by side.
    pub(crate) borders: Box<[Border]>,
    pub(crate) states: Arc<[PolygonState]>,
    pub(crate) component_count: u32,
    pub(crate) tree: BoxTree,
    /// Of its key, its points, its edges and its states.
    pub(super) fingerprint: Fingerprint,
}

/// The polygons of one layer of one column, made by a [`TileBuilder`](crate::TileBuilder).
///
/// A tile never changes and knows nothing of its neighbours. Clones share their memory.
#[derive(Clone, Debug)]
#[doc(alias = "dtMeshTile")]
pub struct Tile(pub(crate) Arc<TileData>);

impl Tile {
    /// The most polygons, corners, detail vertices or detail triangles in one tile.
    pub const MAX_ITEMS: usize = 1 << 28;
    /// The most corners of one polygon.
    pub const MAX_CORNERS: usize = 255;
    /// No coordinate may be further from 0, so that products of coordinates stay finite.
    pub const MAX_COORDINATE: f32 = 1e9;

    /// Where the tile belongs.
    #[inline]
    pub fn key(&self) -> TileKey {
        self.0.key
    }

    /// The low and high corners of the box round its ground; both zero if it has none.
    pub fn bounds(&self) -> [Vec3; 2] {
        self.0.bounds
    }

    /// How many polygons it has.
    #[inline]
    pub fn polygon_count(&self) -> usize {
        self.0.starts.len() - 1
    }

    /// The polygon with a number.
    pub fn polygon(&self, index: u32) -> Option<TilePolygon<'_>> {
        ((index as usize) < self.polygon_count()).then(|| self.0.polygon(index))
    }

    /// Its polygons, in the order in which they were added.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = TilePolygon<'_>> + Clone {
        (0..self.polygon_count() as u32).map(|index| self.0.polygon(index))
    }

    /// The distinct corner points in order of first use, and for each corner of each polygon in
    /// turn, its index among them.
    pub fn indexed_corners(&self) -> (Vec<Vec3>, Vec<u32>) {
        let (mut vertices, mut seen) = (Vec::new(), HashMap::with_capacity(self.0.corners.len()));
        let index_of = |corner: &Corner| {
            // One number hashes faster than an array of three.
            let bits = |along: f32| u128::from(along.to_bits());
            let Vec3 { x, y, z } = corner.point;
            *seen.entry(bits(x) << 64 | bits(y) << 32 | bits(z)).or_insert_with(|| {
                vertices.push(corner.point);
                vertices.len() as u32 - 1
            })
        };
        let indices = self.0.corners.iter().map(index_of).collect();
        (vertices, indices)
    }
}

impl PartialEq for Tile {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (&*self.0, &*other.0);
        Arc::ptr_eq(&self.0, &other.0)
            || (a.key, &a.starts, &a.corners, &a.borders)
                == (b.key, &b.starts, &b.corners, &b.borders)
                && (&a.detail_vertices, &a.triangles, &a.states)
                    == (&b.detail_vertices, &b.triangles, &b.states)
    }
}

impl TileData {
    #[inline]
    pub(crate) fn polygon(&self, index: u32) -> TilePolygon<'_> {
        TilePolygon { tile: self, index }
    }
}

/// Numbers the connected sets of open polygons, and returns how many there are.
pub(super) fn label_components(
    starts: &[Starts],
    corners: &[Corner],
    states: &mut [PolygonState],
) -> u32 {
    const UNSEEN: u32 = PolygonState::CLOSED - 1;
    for state in states.iter_mut() {
        state.component =
            if state.flags == 0 || state.hidden { PolygonState::CLOSED } else { UNSEEN };
    }
    // Each polygon is queued once, and one more place takes the writes that do not count.
    let mut queue = smallvec::SmallVec::<[u32; 128]>::from_elem(0, states.len() + 1);
    let (queue, mut count, mut next, mut end) = (&mut queue[..], 0, 0, 0);
    for seed in 0..states.len() {
        if states[seed].component != UNSEEN {
            continue;
        }
        (states[seed].component, queue[end]) = (count, seed as u32);
        end += 1;
        while next < end {
            let polygon = queue[next] as usize;
            next += 1;
            let own =
                &corners[starts[polygon].corner as usize..starts[polygon + 1].corner as usize];
            // What lies across an edge cannot be predicted, so nothing here branches on it.
            for corner in own {
                let is_inner = corner.across < Corner::BORDER;
                queue[end] = select_unpredictable(is_inner, corner.across, polygon as u32);
                let component = &mut states[queue[end] as usize].component;
                let is_new = *component == UNSEEN;
                *component = select_unpredictable(is_new, count, *component);
                end += usize::from(is_new);
            }
        }
        count += 1;
    }
    count
}
