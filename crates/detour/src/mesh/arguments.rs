//! Checks of what a caller hands to a query.

use super::in_range;
use crate::{Error, NavMesh, Polygon, Position, Vec3};

/// The polygon in which a query starts.
#[inline]
pub(crate) fn start_of(mesh: &NavMesh, from: Position) -> Result<Polygon<'_>, Error> {
    check_point(from.point)?;
    mesh.require(from.polygon)
}

#[inline]
pub(crate) fn check_point(point: Vec3) -> Result<(), Error> {
    Error::require(in_range(point), "a point", "finite and within 1e9 of the origin")
}

#[inline]
pub(crate) fn check_radius(radius: f32) -> Result<(), Error> {
    Error::require(radius >= 0.0, "a radius", "0 or more")
}
