//! Convex polygons from outlines: triangulate, then remove the longest diagonals whose removal
//! leaves both their ends convex (Hertel and Mehlhorn 1983).

use std::ops::Range;

use detour::{Edge, Side, Vec3};

use super::contours::Contours;
use super::ears::EarClipper;
use super::outline::{Outline, Vertex};
use super::trace::Across;
use super::triangulation::{BOUNDARY, Triangulation, next, previous};
use super::turn;
use crate::settings::TileGrid;

const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(super) struct Face {
    pub corners: Range<usize>,
    pub area: u8,
}

/// The convex polygons of one tile, each knowing its neighbours.
#[derive(Clone, Debug)]
#[doc(alias = "rcPolyMesh", alias = "rcBuildPolyMesh")]
pub struct Polygons {
    pub(super) grid: TileGrid,
    pub(super) vertices: Vec<Vertex>,
    pub(super) faces: Vec<Face>,
    /// The vertex of each corner, and what lies across the edge that leaves it.
    pub(super) corners: Vec<u32>,
    pub(super) edges: Vec<Edge>,
    mesh: Triangulation,
    clipper: EarClipper,
    /// The vertex of each of the triangulation's points.
    sources: Vec<u32>,
    polygon_edges: Vec<PolygonEdge>,
    diagonals: Vec<(i64, u32)>,
    /// The corner and polygon of the first to use each outline edge and each half-edge.
    portals: Vec<[u32; 2]>,
}

/// A half-edge's place in the polygon that holds it.
#[derive(Clone, Copy, Debug)]
struct PolygonEdge {
    previous: usize,
    next: usize,
    /// The corners of that polygon, or 0 once the half-edge is removed or written.
    corners: usize,
}

impl Polygons {
    /// Fills `contours` with polygons.
    pub fn new(contours: &Contours) -> Self {
        let mut polygons = Self::empty(contours.grid);
        polygons.rebuild(contours);
        polygons
    }

    pub(crate) fn empty(grid: TileGrid) -> Self {
        Self {
            grid,
            vertices: Vec::new(),
            faces: Vec::new(),
            corners: Vec::new(),
            edges: Vec::new(),
            mesh: Triangulation::default(),
            clipper: EarClipper::default(),
            sources: Vec::new(),
            polygon_edges: Vec::new(),
            diagonals: Vec::new(),
            portals: Vec::new(),
        }
    }

    /// The number of polygons.
    pub fn count(&self) -> usize {
        self.faces.len()
    }

    /// The corners of each polygon, wound as an upward face is.
    pub fn outlines(&self) -> impl Iterator<Item = Vec<Vec3>> {
        let point = |&vertex: &u32| self.vertices[vertex as usize].point(&self.grid);
        self.faces
            .iter()
            .map(move |face| self.corners[face.corners.clone()].iter().map(point).collect())
    }

    pub(crate) fn rebuild(&mut self, contours: &Contours) {
        self.grid = contours.grid;
        self.vertices.clone_from(&contours.vertices);
        self.faces.clear();
        self.corners.clear();
        self.edges.clear();
        self.portals.clear();
        self.portals.resize(contours.edge_keys(), [UNSEEN; 2]);
        for outlines in contours.outlines.chunk_by(|a, b| a.region == b.region) {
            self.triangulate(contours, outlines);
            self.remove_diagonals(contours);
            self.write_faces(contours, outlines[0].area);
        }
    }

    fn triangulate(&mut self, contours: &Contours, outlines: &[Outline]) {
        self.mesh.clear();
        self.sources.clear();
        for outline in outlines {
            let edges = &contours.edges[outline.edges.clone()];
            self.sources.extend(edges.iter().map(|edge| edge.vertex));
            let corners = edges.iter().map(|edge| contours.vertices[edge.vertex as usize].plan());
            self.clipper.add_ring(
                &mut self.mesh,
                outline.is_hole,
                corners.zip(outline.edges.start as u32..),
            );
        }
        let filled = self.clipper.fill(&mut self.mesh);
        debug_assert!(filled, "untangled outlines always have a triangulation");
    }

    fn remove_diagonals(&mut self, contours: &Contours) {
        let mesh = &self.mesh;
        self.polygon_edges.clear();
        self.polygon_edges.extend((0..mesh.edges.len()).map(|edge| PolygonEdge {
            previous: previous(edge),
            next: next(edge),
            corners: 3,
        }));
        self.diagonals.clear();
        let inner = (0..mesh.edges.len()).filter(|&edge| (mesh.edges[edge].twin as usize) < edge);
        self.diagonals.extend(inner.map(|edge| {
            (-mesh.start(edge).distance_squared(mesh.start(next(edge))) as i64, edge as u32)
        }));
        self.diagonals.sort_unstable();

        let ring = &mut self.polygon_edges[..];
        let is_border = |edge: usize| {
            let outline_edge = contours.edges.get((mesh.edges[edge].twin ^ BOUNDARY) as usize);
            outline_edge.is_some_and(|edge| matches!(edge.across, Across::Border(_)))
        };
        for &(_, edge) in &self.diagonals {
            let (edge, twin) = (edge as usize, mesh.edges[edge as usize].twin as usize);
            let corners = ring[edge].corners + ring[twin].corners - 2;
            let joints =
                [(ring[edge].previous, ring[twin].next), (ring[twin].previous, ring[edge].next)];
            let is_convex = |(arriving, leaving): (usize, usize)| {
                let (a, b, c) =
                    (mesh.start(arriving), mesh.start(leaving), mesh.start(ring[leaving].next));
                let is_straight = turn(a, b, c) == 0.0 && (b - a).dot(c - b) > 0.0;
                // C++ Detour joins only one edge of a polygon on each border.
                turn(a, b, c) > 0.0 || (is_straight && !(is_border(arriving) && is_border(leaving)))
            };
            if corners <= self.grid.rules.max_corners && joints.into_iter().all(is_convex) {
                for (arriving, leaving) in joints {
                    (ring[arriving].next, ring[leaving].previous) = (leaving, arriving);
                }
                (ring[edge].corners, ring[twin].corners) = (0, 0);
                (0..corners).fold(joints[0].0, |member, _| {
                    ring[member].corners = corners;
                    ring[member].next
                });
            }
        }
    }

    fn write_faces(&mut self, contours: &Contours, area: u8) {
        let diagonal_keys = contours.edge_keys();
        self.portals.truncate(diagonal_keys);
        self.portals.resize(diagonal_keys + self.polygon_edges.len(), [UNSEEN; 2]);
        for first in 0..self.polygon_edges.len() {
            let (start, count) = (self.corners.len(), self.polygon_edges[first].corners);
            let mut edge = first;
            for _ in 0..count {
                let half = self.mesh.edges[edge];
                let across = match contours.edges.get((half.twin ^ BOUNDARY) as usize) {
                    None => self.portal(diagonal_keys + edge.min(half.twin as usize)),
                    Some(outline_edge) => match outline_edge.across {
                        Across::Wall => Edge::Wall,
                        Across::Border(facing) => Edge::Border(
                            [Side::NegativeX, Side::PositiveZ, Side::PositiveX, Side::NegativeZ]
                                [facing.index()],
                        ),
                        Across::Region(_) => self.portal(outline_edge.key),
                    },
                };
                self.corners.push(self.sources[half.start as usize]);
                self.edges.push(across);
                self.polygon_edges[edge].corners = 0;
                edge = self.polygon_edges[edge].next;
            }
            if count > 0 {
                self.faces.push(Face { corners: start..start + count, area });
            }
        }
    }

    /// What lies across the edge about to be written. It is a wall until the second side comes.
    fn portal(&mut self, key: usize) -> Edge {
        let polygon = self.faces.len() as u32;
        match self.portals[key] {
            [UNSEEN, _] => {
                self.portals[key] = [self.edges.len() as u32, polygon];
                Edge::Wall
            }
            [corner, neighbour] => {
                self.edges[corner as usize] = Edge::Polygon(polygon);
                Edge::Polygon(neighbour)
            }
        }
    }
}
