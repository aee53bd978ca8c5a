//! The corners and edges of simplified outlines.

use std::ops::Range;

use detour::Vec3;
use glam::{DVec2, IVec2, Vec2};

use super::ground::{CellSide, SpanCursor};
use super::trace::Across;
use crate::settings::TileGrid;

/// A corner that outlines share.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub at: Vec2,
    pub height: f32,
    /// A span that touches the corner.
    pub cursor: SpanCursor,
    pub side: CellSide,
    pub key: usize,
}

impl Vertex {
    pub(super) fn plan(&self) -> DVec2 {
        self.at.as_dvec2()
    }

    /// The corner of the grid that it started from.
    pub(super) fn corner(&self) -> IVec2 {
        self.cursor.cell + self.side.corner()
    }

    pub(super) fn point(&self, grid: &TileGrid) -> Vec3 {
        grid.point(self.at.x.into(), self.height, self.at.y.into())
    }
}

/// An edge of an outline, from its vertex to the next edge's.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutlineEdge {
    pub vertex: u32,
    pub across: Across,
    /// A number below `Contours::edge_keys` that only the same edge of the region across shares.
    pub key: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Outline {
    pub region: u32,
    pub area: u8,
    pub is_hole: bool,
    pub edges: Range<usize>,
}
