//! Pulls a string through a row of portals: the funnel of Lee and Preparata (1984), in the form
//! that keeps only the two tightest points and starts again from each corner.

use glam::Vec3;

use crate::plan;
use crate::strip::Strip;

/// The first corner on the way from `apex` through `portals` to `goal`, and the index of its portal;
/// `None` if the way is straight. A portal is given as its right end, then its left.
///
/// To go on, call again with the corner as the apex and the portals after that index.
#[inline]
pub(crate) fn next_corner(
    apex: Vec3,
    portals: impl IntoIterator<Item = [Vec3; 2]>,
    goal: Vec3,
) -> Option<(usize, Vec3)> {
    let mut portals = portals.into_iter().enumerate();
    // A portal that the apex stands in, give or take rounding, does not narrow the view.
    let (first, [right, left]) = portals.find(|&(_, portal)| !stands_in(apex, portal))?;
    if plan::side(right, left, apex) <= 0.0 {
        return Some((first, plan::closest_on_segment(right, left, apex)));
    }
    let mut funnel = Funnel { apex, right: (first, right), left: (first, left) };
    for (index, portal) in portals {
        if let Some(corner) = funnel.narrow(index, portal) {
            return Some(corner);
        }
    }
    funnel.narrow(usize::MAX, [goal; 2]).filter(|&(index, _)| index != usize::MAX)
}

/// How far apart two tiles may put the same vertex.
#[inline]
pub(crate) fn slack(point: Vec3, size: f32) -> f32 {
    2.0 * plan::rounding(point) + 2e-5 * size
}

#[inline]
pub(crate) fn stands_in(apex: Vec3, [right, left]: [Vec3; 2]) -> bool {
    apex == right || apex == left || {
        let slack = slack(apex, (right.x - left.x).abs() + (right.z - left.z).abs());
        plan::distance_squared_to_segment(right, left, apex) <= slack * slack
    }
}

struct Funnel {
    apex: Vec3,
    right: (usize, Vec3),
    left: (usize, Vec3),
}

impl Funnel {
    /// Takes in a portal, and returns the corner if one side has crossed the other.
    #[inline]
    fn narrow(&mut self, index: usize, [right, left]: [Vec3; 2]) -> Option<(usize, Vec3)> {
        if plan::side(self.apex, self.right.1, right) >= 0.0 {
            if plan::side(self.apex, self.left.1, right) > 0.0 {
                return Some(self.corner(self.left, (index, right)));
            }
            self.right = (index, right);
        }
        if plan::side(self.apex, self.left.1, left) <= 0.0 {
            if plan::side(self.apex, self.right.1, left) < 0.0 {
                return Some(self.corner(self.right, (index, left)));
            }
            self.left = (index, left);
        }
        None
    }

    /// Rounding can swap the ends of a portal seen edge on. The way then bends at the nearer end.
    #[inline]
    fn corner(&self, crossed: (usize, Vec3), crossing: (usize, Vec3)) -> (usize, Vec3) {
        if lies_on(self.apex, crossed.1, crossing.1) { crossing } else { crossed }
    }
}

/// Whether a point is on a segment, give or take rounding, seen from above.
#[inline]
pub(crate) fn lies_on(start: Vec3, end: Vec3, point: Vec3) -> bool {
    let slack = plan::rounding(start.abs().max(end.abs()));
    // Most points are far from the line, which takes no division to see.
    let side = plan::side(start, end, point);
    side * side <= 4.0 * slack * slack * plan::distance_squared(start, end)
        && plan::distance_squared_to_segment(start, end, point) <= slack * slack
}

/// Where a segment passes through a portal. One that runs along it does so as early as it can.
pub(crate) fn through_portal(from: Vec3, to: Vec3, portal @ [right, left]: [Vec3; 2]) -> Vec3 {
    /// An edge that stays this many half widths in the strip runs along it.
    const ALONG: f64 = 32.0;
    if from == right || from == left {
        return from;
    }
    let strip = Strip::new(from, to, 2.0 * plan::rounding(from.abs().max(to.abs())));
    let contact = match strip.contacts(portal) {
        Some([first, last]) if last.distance - first.distance > ALONG * strip.half_width => first,
        _ => strip.crossing(portal),
    };
    // A portal that an end stands in may meet the line anywhere, or nowhere.
    match contact.distance {
        ..=0.0 => plan::closest_on_segment(right, left, from),
        distance if distance >= strip.length => plan::closest_on_segment(right, left, to),
        _ => contact.on(portal),
    }
}
