//! Finds the triangles of a level that the user points at.

use std::sync::OnceLock;

use detour::Vec3;
use recast::{ChunkTree, Level, LevelHit};

pub(super) struct Geometry {
    pub level: Level,
    diagonal: f32,
    tree: OnceLock<ChunkTree>,
}

#[derive(Clone, Copy)]
pub(super) struct Face {
    pub index: usize,
    /// In degrees, which are over 90 if it faces down.
    pub slope: f32,
    pub normal: Vec3,
}

impl Geometry {
    pub(super) fn new(level: Level) -> Self {
        let diagonal = level.bounds().map_or(0.0, |[low, high]| low.distance(high));
        Self { level, diagonal, tree: OnceLock::new() }
    }

    /// The first triangle on a segment. Without `back_faces` it passes those that face away.
    pub(super) fn cast(&self, mut from: Vec3, to: Vec3, back_faces: bool) -> Option<LevelHit> {
        /// No view needs to look through more walls than this.
        const MAX_BACK_FACES: usize = 256;
        let forward = (to - from).try_normalize()?;
        for _ in 0..MAX_BACK_FACES {
            let hit = self.tree().cast(&self.level, from, to)?;
            if back_faces || hit.normal.dot(forward) < 0.0 || self.is_two_sided(&hit) {
                return Some(hit);
            }
            from = hit.point + forward * 1e-5 * hit.point.abs().max_element().max(1.0);
        }
        None
    }

    /// The triangle that a point lies on. Numbers shift when the level is saved, so `picked` only
    /// decides among several. Otherwise the most level one does.
    pub(super) fn face_at(&self, point: Vec3, picked: Option<usize>) -> Option<Face> {
        let slack = 1e-5 * (self.diagonal + point.abs().max_element());
        let face = |&index: &u32| {
            let [a, b, c] = self.corners(index as usize);
            let normal = (b - a).cross(c - a).try_normalize()?;
            let is_inside = |[from, to]: [Vec3; 2]| {
                normal.cross(to - from).normalize_or_zero().dot(point - from) >= -slack
            };
            let is_on = normal.dot(point - a).abs() <= slack
                && [[a, b], [b, c], [c, a]].into_iter().all(is_inside);
            let slope = normal.y.clamp(-1.0, 1.0).acos().to_degrees();
            is_on.then_some(Face { index: index as usize, slope, normal })
        };
        let rank = |face: &Face| if Some(face.index) == picked { -1.0 } else { face.slope };
        let near = self.tree().chunks_in_rectangle(point - slack, point + slack).flatten();
        near.filter_map(face).min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    fn tree(&self) -> &ChunkTree {
        self.tree.get_or_init(|| ChunkTree::new(&self.level))
    }

    fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.level.triangles()[triangle].map(|vertex| self.level.vertices()[vertex as usize])
    }

    /// Whether another triangle in the same place faces the other way, as in a two-sided floor.
    fn is_two_sided(&self, hit: &LevelHit) -> bool {
        let own = self.corners(hit.triangle);
        self.tree().chunks_in_rectangle(hit.point, hit.point).flatten().any(|&other| {
            let [a, b, c] = self.corners(other as usize);
            [a, b, c].iter().all(|corner| own.contains(corner))
                && (b - a).cross(c - a).dot(hit.normal) < 0.0
        })
    }
}
