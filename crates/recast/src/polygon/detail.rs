//! Lays each polygon on the ground, by greedy insertion (Garland and Heckbert 1995).
//!
//! Edges are sampled first, always from the same end, so that neighbours agree and nothing cracks.
//! Then the inner sample that lies furthest from the triangles is added until none is too far.

use std::ops::Range;

use detour::{Tile, TileBuilder, Vec3};
use glam::DVec2;

use super::ears::EarClipper;
use super::outline::Vertex;
use super::polygons::{Face, Polygons};
use super::simplify::worst_height;
use super::triangulation::{BOUNDARY, Triangulation};
use super::turn;
use crate::Result;
use crate::voxel::Surface;

/// The most vertices of one polygon's detail. Twice as many triangles still fit Detour's format.
const MAX_VERTICES: usize = 127;
/// The most that are added on one edge, which leaves some for the inside.
const MAX_EDGE_VERTICES: usize = 18;

#[derive(Clone, Copy, Debug)]
struct Sample {
    at: DVec2,
    height: f32,
    /// How far above or below it the triangles lie.
    error: f32,
    triangle: u32,
}

/// One polygon's part of the detail mesh.
#[derive(Clone, Debug)]
struct SubMesh {
    vertices: Range<usize>,
    triangles: Range<usize>,
}

/// The triangles that give a tile's polygons their true heights.
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcPolyMeshDetail", alias = "rcBuildPolyMeshDetail")]
pub struct DetailMesh {
    sub_meshes: Vec<SubMesh>,
    /// Each sub-mesh has its polygon's corners first.
    vertices: Vec<Vec3>,
    triangles: Vec<[u8; 3]>,
    /// Polygons that ran out of vertices before they came near enough to the ground.
    pub(crate) coarse: u32,
    mesh: Triangulation,
    clipper: EarClipper,
    /// The height of each of the triangulation's points.
    heights: Vec<f32>,
    samples: Vec<Sample>,
    profile: Vec<f32>,
    kept: Vec<usize>,
}

impl DetailMesh {
    /// Lays `polygons` on `surface`. Polygons of another surface get no detail.
    pub fn new(surface: &Surface, polygons: &Polygons) -> Self {
        let mut detail = Self::default();
        if polygons
            .vertices
            .iter()
            .all(|vertex| (vertex.cursor.span as usize) < surface.state.len())
        {
            detail.rebuild(surface, polygons);
        }
        detail
    }

    /// Every triangle, polygon by polygon.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.sub_meshes.iter().flat_map(|sub_mesh| {
            let vertices = &self.vertices[sub_mesh.vertices.clone()];
            self.triangles[sub_mesh.triangles.clone()]
                .iter()
                .map(|corners| corners.map(|corner| vertices[usize::from(corner)]))
        })
    }

    /// The finished tile. `flags` gives the flags of each area's polygons.
    ///
    /// # Errors
    ///
    /// The detail was made for other polygons, or the tile lies further out than a mesh allows.
    #[doc(alias = "dtCreateNavMeshData")]
    pub fn to_tile(&self, polygons: &Polygons, flags: impl Fn(u8) -> u32) -> Result<Tile> {
        let mut builder = TileBuilder::new(polygons.grid.key());
        for vertex in &polygons.vertices {
            builder.add_vertex(vertex.point(&polygons.grid));
        }
        for (index, Face { corners, area }) in polygons.faces.iter().enumerate() {
            builder.add_polygon(
                &polygons.corners[corners.clone()],
                &polygons.edges[corners.clone()],
                *area,
                flags(*area),
            );
            if let Some(sub_mesh) = self.sub_meshes.get(index) {
                let added = self.vertices[sub_mesh.vertices.clone()]
                    .get(corners.len()..)
                    .unwrap_or_default();
                builder.add_detail(added, &self.triangles[sub_mesh.triangles.clone()]);
            }
        }
        Ok(builder.build()?)
    }

    pub(crate) fn rebuild(&mut self, surface: &Surface, polygons: &Polygons) {
        self.sub_meshes.clear();
        self.vertices.clear();
        self.triangles.clear();
        self.coarse = 0;
        for face in &polygons.faces {
            let corners = &polygons.corners[face.corners.clone()];
            let vertex = |corner: usize| &polygons.vertices[corners[corner] as usize];
            self.mesh.clear();
            self.heights.clear();
            self.heights.extend((0..corners.len()).map(|corner| vertex(corner).height));
            self.clipper.add_ring(
                &mut self.mesh,
                false,
                (0..corners.len()).map(|corner| (vertex(corner).plan(), 0)),
            );
            self.clipper.fill(&mut self.mesh);
            if surface.grid.rules.detail_spacing > 0 {
                let mut near_enough = true;
                for corner in 0..corners.len() {
                    near_enough &= self.follow_edge(
                        surface,
                        corner,
                        [vertex(corner), vertex((corner + 1) % corners.len())],
                    );
                }
                self.sample_inside(surface, vertex(0), corners.len());
                self.coarse += u32::from(
                    !(self.insert_worst_samples(surface.grid.rules.detail_error) && near_enough),
                );
            }
            self.write_sub_mesh(surface);
        }
    }

    /// Adds vertices along the edge from `corner`. Says whether they were enough.
    fn follow_edge(&mut self, surface: &Surface, corner: usize, [from, to]: [&Vertex; 2]) -> bool {
        let is_forward = from.plan().to_array() < to.plan().to_array();
        let (first, last) = if is_forward { (from, to) } else { (to, from) };
        let steps = (first.plan().distance(last.plan())
            / f64::from(surface.grid.rules.detail_spacing)) as usize
            + 1;
        let stride = (last.plan() - first.plan()) / steps as f64;
        let point = |step: usize| first.plan() + stride * step as f64;

        let mut cursor = first.cursor;
        self.profile.clear();
        self.profile.push(first.height);
        for step in 1..steps {
            let level = self.profile[step - 1];
            self.profile.push(cursor.height_at(surface, point(step)).unwrap_or(level));
        }
        self.profile.push(last.height);
        let near_enough = self.choose_from_profile(surface.grid.rules.detail_error);
        if !is_forward {
            self.kept.reverse();
        }
        let mut start = corner as u32;
        for &step in &self.kept[1..self.kept.len() - 1] {
            if let Some(edge) = self
                .mesh
                .edges
                .iter()
                .position(|edge| edge.start == start && edge.twin & BOUNDARY != 0)
            {
                start = self.mesh.points.len() as u32;
                self.mesh.split_boundary(edge, point(step));
                self.heights.push(self.profile[step]);
            }
        }
        near_enough
    }

    fn choose_from_profile(&mut self, tolerance: f32) -> bool {
        self.kept.clear();
        self.kept.extend([0, self.profile.len() - 1]);
        loop {
            let errors = self
                .kept
                .windows(2)
                .map(|pair| (worst_height(&self.profile[pair[0]..=pair[1]]), pair[0]));
            match (1..).zip(errors).max_by(|(_, (a, _)), (_, (b, _))| a.0.total_cmp(&b.0)) {
                Some((place, ((error, offset), start))) if error > tolerance => {
                    if self.kept.len() == MAX_EDGE_VERTICES + 2 {
                        return false;
                    }
                    self.kept.insert(place, start + offset);
                }
                _ => return true,
            }
        }
    }

    /// Samples the centres of a lattice of cells, back and forth so that each walk is short.
    fn sample_inside(&mut self, surface: &Surface, start: &Vertex, corners: usize) {
        let outline = &self.mesh.points[..corners];
        let spacing = surface.grid.rules.detail_spacing;
        let [first_x, first_z] = surface.grid.first_cell();
        let lattice = |first_cell: i32, low: f64, high: f64| {
            let low = (low + 0.5) as i32;
            let from = low + (-first_cell - low).rem_euclid(spacing);
            (0..((high + 0.5) as i32 - from + spacing - 1) / spacing)
                .map(move |step| f64::from(from + step * spacing) + 0.5)
        };
        let (low, high) = outline.iter().fold((f64::MAX, f64::MIN), |(low, high), corner| {
            (low.min(corner.y), high.max(corner.y))
        });
        let mut cursor = start.cursor;
        self.samples.clear();
        for (row, z) in lattice(first_z, low + 1.0, high - 1.0).enumerate() {
            let [from, to] = inset_span(outline, z);
            let count = lattice(first_x, from, to).len();
            for step in 0..count {
                let x = lattice(first_x, from, to)
                    .nth(if row % 2 == 0 { step } else { count - 1 - step })
                    .unwrap_or(from);
                let at = DVec2::new(x, z);
                self.samples.extend(cursor.height_at(surface, at).map(|height| Sample {
                    at,
                    height,
                    error: 0.0,
                    triangle: 0,
                }));
            }
        }
    }

    /// Says whether every sample came within `tolerance`.
    fn insert_worst_samples(&mut self, tolerance: f32) -> bool {
        let heights = self.samples.iter().map(|sample| &sample.height).chain(&self.heights);
        let [low, high] = heights
            .fold([f32::MAX, f32::MIN], |[low, high], &height| [low.min(height), high.max(height)]);
        // On level ground no triangle can be too far. The rest is room for rounding.
        if high - low < 0.99 * tolerance {
            return true;
        }
        self.mesh.changed.clear();
        self.mesh.changed.extend(0..self.mesh.edges.len() as u32 / 3);
        loop {
            let mut changed = [false; 256];
            self.mesh.changed.retain(|&triangle| {
                !std::mem::replace(&mut changed[triangle as usize % 256], true)
            });
            let mut worst = (tolerance, None);
            for (index, sample) in self.samples.iter_mut().enumerate() {
                if changed[sample.triangle as usize % 256] {
                    measure(sample, &self.mesh, &self.heights);
                }
                worst = if sample.error > worst.0 { (sample.error, Some(index)) } else { worst };
            }
            let Some(index) = worst.1 else { return true };
            if self.heights.len() >= MAX_VERTICES {
                return false;
            }
            let sample = self.samples.swap_remove(index);
            self.mesh.changed.clear();
            self.mesh.insert(sample.triangle as usize, sample.at);
            self.heights.push(sample.height);
        }
    }

    fn write_sub_mesh(&mut self, surface: &Surface) {
        let (first_vertex, first_triangle) = (self.vertices.len(), self.triangles.len());
        let points = self.mesh.points.iter().zip(&self.heights);
        self.vertices.extend(points.map(|(at, &height)| surface.grid.point(at.x, height, at.y)));
        self.triangles.extend(
            self.mesh
                .edges
                .chunks_exact(3)
                .map(|edges| [0, 1, 2].map(|edge| edges[edge].start as u8)),
        );
        self.sub_meshes.push(SubMesh {
            vertices: first_vertex..self.vertices.len(),
            triangles: first_triangle..self.triangles.len(),
        });
    }
}

/// The stretch of the line at `z` that lies at least a cell inside a convex outline.
fn inset_span(outline: &[DVec2], z: f64) -> [f64; 2] {
    let (mut span, mut before) = ([0.0, f64::from(u16::MAX)], outline[outline.len() - 1]);
    for &after in outline {
        let along = after - before;
        let x = before.x + (along.length() + (z - before.y) * along.x) / along.y;
        if along.y > 0.0 {
            span[0] = x.max(span[0]);
        } else if along.y < 0.0 {
            span[1] = x.min(span[1]);
        }
        before = after;
    }
    if span[0] <= span[1] { span } else { [0.0; 2] }
}

/// Finds a sample among the changed triangles, and its error there.
fn measure(sample: &mut Sample, mesh: &Triangulation, heights: &[f32]) {
    sample.error = 0.0;
    for &triangle in &mesh.changed {
        let corners = [0, 1, 2].map(|edge| mesh.edges[3 * triangle as usize + edge].start as usize);
        let [a, b, c] = corners.map(|corner| mesh.points[corner]);
        let weights = [turn(b, c, sample.at), turn(c, a, sample.at), turn(a, b, sample.at)];
        if (weights[0] > -1e-7) & (weights[1] > -1e-7) & (weights[2] > -1e-7) {
            let above = |corner: usize| {
                weights[corner] * f64::from(heights[corners[corner]] - sample.height)
            };
            sample.error = ((above(0) + above(1) + above(2))
                / (weights[0] + weights[1] + weights[2]))
                .abs() as f32;
            sample.triangle = triangle;
            return;
        }
    }
}
