//! Whether any straight walk joins two places.
//!
//! A ray keeps to one polygon at a time. Along an edge there are two, and they may lead to different
//! storeys, as beside a ramp. This follows every polygon that the line touches, in step.

use smallvec::{SmallVec, smallvec};

use super::fan;
use crate::strip::Strip;
use crate::{Filter, NavMesh, Polygon, Position};

struct Visit<'a> {
    polygon: Polygon<'a>,
    /// The distance at which the line enters it. Once it is expanded, that of its last portal.
    distance: f64,
    is_expanded: bool,
}

pub(super) fn joins(
    mesh: &NavMesh,
    [from, to]: [Position; 2],
    filter: &(impl Filter + ?Sized),
) -> bool {
    // A path leaves out a corner that is within rounding of a leg, at the scale of both its ends.
    let slack = 2.0 * fan::slack(mesh, from.point.abs().max(to.point.abs()));
    let strip = Strip::new(from.point, to.point, slack);
    let mut visits: SmallVec<[Visit<'_>; 32]> =
        smallvec![Visit { polygon: mesh.known(from.polygon), distance: 0.0, is_expanded: false }];
    loop {
        let waiting = (0..visits.len()).filter(|&index| !visits[index].is_expanded);
        let Some(index) =
            waiting.min_by(|&a, &b| visits[a].distance.total_cmp(&visits[b].distance))
        else {
            return false;
        };
        let Visit { polygon, distance, .. } = visits[index];
        if polygon.id() == to.polygon {
            return true;
        }
        let mut furthest = distance;
        polygon.for_each_portal(|_, portal| {
            let Some([first, last]) = strip.contacts([portal.start, portal.end]) else { return };
            furthest = furthest.max(last.distance);
            let is_ahead = last.distance >= distance - strip.half_width
                && first.distance <= strip.length + strip.half_width;
            if is_ahead && visits.iter().all(|visit| visit.polygon.id() != portal.neighbour) {
                let (polygon, distance) =
                    (mesh.beside(polygon, portal.neighbour), distance.max(first.distance));
                let visit = Visit { polygon, distance, is_expanded: false };
                visits.extend(polygon.passes(filter).then_some(visit));
            }
        });
        visits[index] = Visit { polygon, distance: furthest, is_expanded: true };
        // A polygon is forgotten only when the walk has gained ground, so it ends on any mesh.
        visits.retain(|visit| {
            !visit.is_expanded || visit.distance >= distance - 4.0 * strip.half_width
        });
    }
}
