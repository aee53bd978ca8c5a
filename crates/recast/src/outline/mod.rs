//! Builds a tile of a flat level by clipping polygons, without voxels.
//!
//! The floor's triangles are united over the padded tile. A strip along each wall, and each
//! obstacle grown by the agent's radius, are taken away. What is left is cut along the edges of
//! areas, and filled with convex polygons. All of it is done in whole numbers on a fine lattice.

mod lattice;
mod offset;
mod polygons;
mod tile;

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

pub(crate) use lattice::spacing_of_floats;
pub(crate) use tile::build_tile;

/// The world's x and z as x and y, in steps of a lattice.
pub(crate) type Point = IntPoint<i32>;
/// A closed outline with its inside on the left, which is anticlockwise in x and y.
pub(crate) type Contour = Vec<Point>;
/// An outer contour, and then its holes.
pub(crate) type Shape = Vec<Contour>;
pub(crate) type Shapes = Vec<Shape>;

/// All that is inside one of `ground` and none of `holes`.
pub(crate) fn difference(ground: &[Contour], holes: &[Contour]) -> Shapes {
    Overlay::from_subj_and_clip(ground, holes).overlay(OverlayRule::Difference, FillRule::NonZero)
}

/// The constrained Delaunay triangles of a shape that came of clipping.
pub(crate) fn triangulate(shape: &Shape) -> Vec<[Point; 3]> {
    let triangles = shape.uncheck_triangulate().into_delaunay().triangles;
    triangles.iter().map(|triangle| triangle.vertices.map(|vertex| vertex.point)).collect()
}

/// Twice a triangle's area, which is positive if it turns left.
fn turn(a: Point, b: Point, c: Point) -> i64 {
    let from_a = |point: Point| [point.x - a.x, point.y - a.y].map(i64::from);
    let ([bx, by], [cx, cy]) = (from_a(b), from_a(c));
    bx * cy - by * cx
}

/// Each corner of a closed outline, with the next.
fn edges<T: Copy>(corners: &[T]) -> impl Iterator<Item = (T, T)> {
    corners.iter().copied().zip(corners.iter().copied().cycle().skip(1))
}
