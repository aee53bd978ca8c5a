//! The simplified outlines of a tile's regions.

use std::ops::Range;

use detour::Vec3;

use super::ground::SpanCursor;
use super::mitre::Mitrer;
use super::outline::{Outline, OutlineEdge, Vertex};
use super::placement::Placer;
use super::simplify::Simplified;
use super::trace::{Boundaries, Point};
use super::untangle::Untangler;
use crate::region::Regions;
use crate::settings::TileGrid;
use crate::voxel::Surface;

/// The outlines of all regions of a tile. None crosses itself or another of its region.
#[derive(Clone, Debug)]
#[doc(alias = "rcContourSet", alias = "rcBuildContours")]
pub struct Contours {
    pub(super) grid: TileGrid,
    pub(super) vertices: Vec<Vertex>,
    pub(super) edges: Vec<OutlineEdge>,
    /// By region.
    pub(super) outlines: Vec<Outline>,
    boundaries: Boundaries,
    simplified: Simplified,
    untangler: Untangler,
    placer: Placer,
    mitrer: Mitrer,
    /// A vertex for each corner's key. It is never cleared: an entry counts if its vertex agrees.
    vertex_at: Vec<u32>,
}

/// One closed outline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcContour")]
pub struct Contour {
    /// The region that it bounds.
    pub region: u32,
    /// Whether it goes round a hole in the region, and not round its outside.
    pub is_hole: bool,
    /// Its corners. An outside winds as an upward face does, and a hole the other way.
    pub points: Vec<Vec3>,
}

impl Contours {
    /// Traces and simplifies `regions`. Regions of another surface give no outlines.
    pub fn new(surface: &Surface, regions: &Regions) -> Self {
        let mut contours = Self::empty(surface.grid);
        if regions.source == surface.fingerprint() {
            contours.rebuild(surface, regions);
        }
        contours
    }

    pub(crate) fn empty(grid: TileGrid) -> Self {
        Self {
            grid,
            vertices: Vec::new(),
            edges: Vec::new(),
            outlines: Vec::new(),
            boundaries: Boundaries::default(),
            simplified: Simplified::default(),
            untangler: Untangler::default(),
            placer: Placer::default(),
            mitrer: Mitrer::default(),
            vertex_at: Vec::new(),
        }
    }

    /// Every outline, region by region.
    pub fn outlines(&self) -> impl Iterator<Item = Contour> {
        self.outlines.iter().map(|outline| Contour {
            region: outline.region,
            is_hole: outline.is_hole,
            points: self.edges[outline.edges.clone()]
                .iter()
                .map(|edge| self.vertices[edge.vertex as usize].point(&self.grid))
                .collect(),
        })
    }

    pub(super) fn edge_keys(&self) -> usize {
        self.boundaries.points.len()
    }

    pub(crate) fn rebuild(&mut self, surface: &Surface, regions: &Regions) {
        self.grid = surface.grid;
        self.boundaries.trace(surface, regions);
        if self.grid.rules.is_exact {
            self.placer.place(surface, &mut self.boundaries);
        }
        self.simplified.simplify(surface, &self.boundaries);
        self.untangler.untangle(surface, &self.boundaries, &mut self.simplified);

        self.vertices.clear();
        self.edges.clear();
        self.outlines.clear();
        self.vertex_at.resize(self.vertex_at.len().max(4 * surface.state.len()), 0);
        for ring in &self.boundaries.rings {
            let first = self.edges.len();
            for &chain in &self.boundaries.ring_chains[ring.chains.clone()] {
                let chain = &self.boundaries.chains[chain];
                let (is_forward, chain_first) = (chain.region == ring.region, self.edges.len());
                for start in self.simplified.starts(chain) {
                    let point =
                        if is_forward { start } else { self.simplified.shortcuts[start].end };
                    let vertex = weld(
                        &mut self.vertices,
                        &mut self.vertex_at,
                        surface,
                        self.boundaries.points[point],
                    );
                    self.edges.push(OutlineEdge { vertex, across: chain.across, key: start });
                }
                if !is_forward {
                    self.edges[chain_first..].reverse();
                }
            }
            let edges = first..self.edges.len();
            let is_hole = self.doubled_area(edges.clone()) <= 0.0;
            self.outlines.push(Outline { region: ring.region, area: ring.area, is_hole, edges });
        }
        if self.grid.rules.is_exact {
            self.mitrer.run(surface, &mut self.vertices, &mut self.edges, &mut self.outlines);
        }
    }

    fn doubled_area(&self, edges: Range<usize>) -> f64 {
        let corners =
            self.edges[edges].iter().map(|edge| self.vertices[edge.vertex as usize].plan());
        corners.clone().zip(corners.cycle().skip(1)).map(|(a, b)| b.perp_dot(a)).sum()
    }
}

fn weld(vertices: &mut Vec<Vertex>, vertex_at: &mut [u32], surface: &Surface, point: Point) -> u32 {
    let (key, height) = point.side.identify(surface);
    if vertices.get(vertex_at[key] as usize).is_none_or(|vertex| vertex.key != key) {
        vertex_at[key] = vertices.len() as u32;
        let cursor = SpanCursor { span: point.side.span, cell: point.at - point.side.corner() };
        vertices.push(Vertex { at: point.plan().as_vec2(), height, cursor, side: point.side, key });
    }
    vertex_at[key]
}
