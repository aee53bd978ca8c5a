//! Moves the ends of a search off the outlines of their faces.

use glam::{DVec2, Vec2};

use super::half_edge_mesh::{HalfEdgeMesh, lift};
use crate::plan;

/// How far inside its face an end is put, as a share of the face's size.
const MARGIN: f64 = 1e-7;

impl HalfEdgeMesh {
    /// A point of a face, moved strictly inside it by as little as it takes.
    ///
    /// An end on an edge or a corner may be a rounding error outside. From there a wall would hide
    /// what lies along it, and a portal would be seen edge on or from behind.
    #[inline]
    pub(super) fn interior_point(&self, face: u32, point: Vec2) -> DVec2 {
        let point = point.as_dvec2();
        let is_well_inside = self.outline(face).all(|edge| {
            let [start, end] = self.ends(edge);
            (end - start).perp_dot(point - start) > MARGIN * start.distance_squared(end)
        });
        if is_well_inside { point } else { self.move_inside(face, point) }
    }

    #[cold]
    fn move_inside(&self, face: u32, mut point: DVec2) -> DVec2 {
        let outline = self.outline(face);
        let centre =
            outline.clone().map(|edge| self.point(edge)).sum::<DVec2>() / outline.len() as f64;
        let margin = MARGIN * centre.distance(point);
        // An edge a few rounding errors long may point anywhere, so it bounds only what is near it.
        let near = 4.0 * f64::from(plan::rounding(lift(point.as_vec2(), 0.0))) + 100.0 * margin;
        let given = point;
        let sides = outline.filter_map(|edge| {
            let [start, end] = self.ends(edge);
            let inward = (end - start).perp().try_normalize()?;
            let is_near = start.midpoint(end).distance(given) <= start.distance(end) + near;
            (is_near && inward.dot(centre - start) > margin).then_some((start, inward))
        });
        for (start, inward) in sides.clone() {
            point += inward * (2.0 * margin - inward.dot(point - start)).max(0.0);
        }
        // In a sharp corner, the step from one side crosses the other.
        let share = sides.map(|(start, inward)| {
            let lack = margin - inward.dot(point - start);
            if lack > 0.0 { lack / inward.dot(centre - point) } else { 0.0 }
        });
        point.lerp(centre, share.fold(0.0, f64::max))
    }
}
