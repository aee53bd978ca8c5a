//! Short ways between poses for a body with a least turning radius: an arc, a line and an arc, after
//! Dubins (1957). The ways of three arcs are left to the search.

use std::f64::consts::{PI, TAU};

use glam::DVec2;

use super::arc::{Arc, Circle, Pose, angle_near};

/// The shortest such way to a point, arriving in `direction` if that is given. `gear` is 1 to drive
/// it forwards, and -1 backwards.
pub(super) fn shortest(
    from: Pose,
    (to, direction): (DVec2, Option<DVec2>),
    radius: f64,
    gear: f64,
) -> Option<[Arc; 3]> {
    let beside = |point: DVec2, facing: DVec2, radius: f64| Circle {
        centre: point + gear * facing.perp() * radius,
        radius,
    };
    let way = |[first, last]: [f64; 2]| {
        let target = beside(to, direction.unwrap_or_default(), direction.map_or(0.0, |_| last));
        let line = beside(from.point, from.direction, first).tangent_to(target)?;
        let start = Pose { direction: gear * line.start.direction, ..line.start };
        let line = Arc { start, travel: gear * line.travel, ..line };
        let arrival = direction.unwrap_or(start.direction);
        Some([
            turn(from, start.direction, first, gear),
            line,
            turn(line.end(), arrival, last, gear),
        ])
    };
    let sides = [[radius, radius], [-radius, -radius], [radius, -radius], [-radius, radius]];
    let ways = sides.into_iter().take(if direction.is_some() { 4 } else { 2 }).filter_map(way);
    ways.min_by(|a, b| length(a).total_cmp(&length(b)))
}

pub(super) fn length(way: &[Arc; 3]) -> f64 {
    way.iter().map(Arc::length).sum()
}

/// The arc that ends facing in a direction. Its radius is positive to the left of its travel.
fn turn(start: Pose, direction: DVec2, radius: f64, gear: f64) -> Arc {
    let (cosine, sine) = (start.direction.dot(direction), start.direction.perp_dot(direction));
    let sweep = angle_near(DVec2::new(cosine, radius.signum() * sine), PI);
    // Rounding must not make a whole turn of none.
    let sweep = if sweep > TAU - 1e-7 { 0.0 } else { sweep };
    Arc { start, curvature: gear / radius, travel: gear * sweep * radius.abs() }
}
