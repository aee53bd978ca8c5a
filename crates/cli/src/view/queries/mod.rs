//! The questions that the page's tools ask. Each answer is a value and a drawing.

mod barrier;
mod costs;
pub(super) mod drawing;
mod inspect;
mod path;
mod pick;
mod surface;

use anyhow::{Context, Result};
use detour::{NavMesh, Position, Vec3};
use serde::Deserialize;

use crate::snapping::Moved;

pub(super) use barrier::barrier;
pub(super) use costs::costs;
pub(super) use inspect::inspect;
pub(super) use path::path;
pub(super) use pick::pick;
pub(super) use surface::{ray, walls};

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Endpoints {
    from: Vec3,
    to: Vec3,
    /// The agent's, if it is wider than the mesh's own.
    radius: Option<f32>,
}

/// A point, and the triangle of the level that it was on when it was picked.
#[derive(Deserialize)]
pub(super) struct PickedPoint {
    point: Vec3,
    triangle: Option<usize>,
}

/// The place on the mesh that stands for a point, and the move, if it is somewhere else.
pub(super) fn snap(mesh: &NavMesh, point: Vec3, what: &str) -> Result<(Position, Option<Moved>)> {
    let place = mesh.nearest(point).with_context(|| {
        let Vec3 { x, y, .. } = mesh.snap_reach();
        format!("{what} is not near the mesh: there is none within {x} sideways and {y} in height")
    })?;
    Ok((place, Moved::between(mesh, point, place.point)))
}
