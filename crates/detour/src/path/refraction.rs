//! Where the cheapest line crosses a portal at which the cost changes: Snell's law, by bisection.

use glam::Vec3;

use crate::plan;

/// The share of the way along a portal at which a line from one point to another crosses most
/// cheaply, given the costs of a unit before and after.
#[inline]
pub(crate) fn refract(points: [Vec3; 2], [start, end]: [Vec3; 2], rates: [f32; 2]) -> f32 {
    let (along, length_squared) = (end - start, plan::distance_squared(start, end));
    if length_squared == 0.0 {
        return 0.0;
    }
    // In lengths of the portal: where each point is along it, and the square of how far off it.
    let feet = points.map(|point| plan::dot(point - start, along) / length_squared);
    let offsets =
        points.map(|point| plan::cross(along, point - start) / length_squared).map(|off| off * off);
    let (near, far) = if feet[0] <= feet[1] { (0, 1) } else { (1, 0) };
    let ratio = rates[near] / rates[far];
    // Whether the cost still falls: each side pulls by its rate times the sine of its angle.
    let falls = |share: f32| {
        let [behind, ahead] = [share - feet[near], feet[far] - share].map(|gap| gap * gap);
        ratio * ratio * behind * (ahead + offsets[far]) < ahead * (behind + offsets[near])
    };
    let (first, last) = (feet[near].clamp(0.0, 1.0), feet[far].clamp(0.0, 1.0));
    let (mut low, mut step) = (first, last - first);
    for _ in 0..12 {
        step *= 0.5;
        low = std::hint::select_unpredictable(falls(low + step), low + step, low);
    }
    if last - low <= 1.5 * step {
        last
    } else if low >= 0.0 {
        low
    } else {
        0.0
    }
}
