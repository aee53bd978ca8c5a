//! Tells a point that lies on the mesh from one that snapping has taken somewhere else.

use std::fmt;

use detour::glam::Vec3Swizzles;
use detour::{NavMesh, Vec3};
use serde::Serialize;

use crate::output::point_text;

/// A point that was not on the mesh, and the place that stands in for it.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Moved {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
    distance: f32,
}

impl Moved {
    /// `None` if `to` is just the mesh under `from`.
    pub(crate) fn between(mesh: &NavMesh, from: Vec3, to: Vec3) -> Option<Self> {
        let rounding = 0.005 * mesh.snap_reach().x + 4.0 * f32::EPSILON * to.abs().max_element();
        let is_same_ground =
            from.xz().distance(to.xz()) <= rounding && (from.y - to.y).abs() <= step_height(mesh);
        (!is_same_ground).then(|| Self { from, to, distance: from.distance(to) })
    }
}

impl fmt::Display for Moved {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "moved by {:.2} to {}", self.distance, point_text(self.to))
    }
}

/// How far the mesh may lie over or under the ground that it stands for, as it does on stairs.
pub(crate) fn step_height(mesh: &NavMesh) -> f32 {
    mesh.settings().max_climb.max(0.05 * mesh.snap_reach().y)
}
