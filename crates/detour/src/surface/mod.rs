//! Queries that stay on the ground near one place: rays, moves, walls and random points.

mod fan;
mod nearby;
mod random;
mod ray;
mod slide;
mod wall;

pub(crate) use self::nearby::Nearby;
pub use self::nearby::NearestWall;
pub use self::random::PointSampler;
pub use self::ray::Ray;
pub use self::wall::Wall;
use crate::mesh::in_range;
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
