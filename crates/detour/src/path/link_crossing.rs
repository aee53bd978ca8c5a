//! Where a path crosses a wide link. Between the corners before and after it, the cost is convex
//! within each part of the link, so its slope is followed down from part to part, to where it is zero.

use glam::Vec3;

use crate::mesh::{LinkPart, clamp_cost};
use crate::{
    Filter, Link, NavMesh, Path, PathLink, Polygon, PolygonId, Position, WaypointKind, plan,
};

/// A moved crossing may have other corners beside it, so it is moved again, at most this often.
const ROUNDS: usize = 16;
/// Each round may move it this share of what the last could, which ends any swinging between corners.
const DAMPING: f32 = 0.6;
/// After the first round, a move by less than this share of a part's width is not worth a new string.
const LEAST_CORRECTION: f32 = 0.01;

/// The most that a crossing may move in each round, as a share of its link's width.
pub(super) fn strides() -> impl Iterator<Item = f32> {
    std::iter::successors(Some(1.0), |stride| Some(stride * DAMPING)).take(ROUNDS)
}

/// A crossing of a wide link.
#[derive(Clone, Copy)]
pub(crate) struct WideCrossing<'a> {
    mesh: &'a NavMesh,
    taken: PathLink,
    link: &'a Link,
    parts: &'a [LinkPart],
    part: usize,
    /// The end at which it is entered.
    end: usize,
    share: f32,
}

impl<'a> WideCrossing<'a> {
    /// `None` unless the link is wide, is open that way, and has such a crossing.
    pub(crate) fn of(mesh: &'a NavMesh, taken: PathLink) -> Option<Self> {
        let attached = mesh.links.entries.get(taken.link.0)?;
        let (link, parts) = (&attached.link, attached.parts.as_deref()?);
        let slack = 4.0 * mesh.link_slack(taken.entry.point.abs().max(taken.exit.point.abs()));
        let ways = [[taken.entry, taken.exit], [taken.exit, taken.entry]];
        (0..2).filter(|&end| link.is_open_from(end as u8)).find_map(|end| {
            let share_in =
                |(part, it): (usize, &LinkPart)| Some((part, it.share_of(ways[end], slack)?));
            let (part, share) = parts.iter().enumerate().find_map(share_in)?;
            Some(Self { mesh, taken, link, parts, part, end, share })
        })
    }

    fn in_order<T: Copy>(&self, ends: [T; 2]) -> [T; 2] {
        [ends[self.end], ends[1 - self.end]]
    }

    fn way(&self, part: usize, share: f32) -> Option<PathLink> {
        let [entry, exit] = self.in_order(self.parts[part].ends_at(self.mesh, share)?);
        Some(PathLink { entry, exit, ..self.taken })
    }

    /// The crossing at another share of the link's width, if it has ground at both ends.
    pub(crate) fn at(&self, share: f32) -> Option<PathLink> {
        let part = self.parts.partition_point(|part| part.shares[1] < share);
        // Between two parts there may be a gap of a rounding error.
        let first = Some(self.parts.get(part)?.shares[0]).filter(|&first| first - 1e-4 <= share)?;
        self.way(part, share.max(first))
    }

    /// The cheapest crossing between two corners that can be slid to, unless that is this one.
    /// `may_use` is asked about the entry's polygon and the exit's.
    pub(crate) fn slide(
        &self,
        filter: &dyn Filter,
        (corners, rates): ([Vec3; 2], [f32; 2]),
        stride: f32,
        may_use: impl Fn([PolygonId; 2]) -> bool,
    ) -> Option<PathLink> {
        let cost = |length| filter.link_cost(self.link, length).map(clamp_cost);
        let (length, slack) = (self.taken.length(), self.mesh.link_slack(self.taken.entry.point));
        let link_rate = (cost(2.0 * length + slack)? - cost(length)?) / (length + slack);
        let (corners, rates) = (self.in_order(corners), self.in_order(rates));
        let slope = |part: &LinkPart, share: f32| {
            let (points, moves) =
                (part.points_at(share), part.edges.map(|[first, last]| last - first));
            let walk = |end: usize| {
                rates[end]
                    * (points[end] - corners[end]).with_y(0.0).normalize_or_zero().dot(moves[end])
            };
            let across = (points[1] - points[0]).normalize_or_zero().dot(moves[1] - moves[0]);
            walk(0) + walk(1) + link_rate * across
        };

        let is_rising = slope(&self.parts[self.part], self.share) < 0.0;
        let (side, sign) = if is_rising { (1, 1.0) } else { (0, -1.0) };
        let falls = |part: &LinkPart, share| sign * slope(part, share) < 0.0;
        let furthest = self.share + sign * stride;
        let (mut index, mut share) = (self.part, self.share);
        loop {
            let part = &self.parts[index];
            let beyond = furthest.clamp(part.shares[0], part.shares[1]);
            if !falls(part, beyond) {
                share = zero_between(|share| sign * slope(part, share), [share, beyond]);
                break;
            }
            share = beyond;
            let next = if is_rising { index + 1 } else { index.wrapping_sub(1) };
            let goes_on = |next: &&LinkPart| {
                let gap =
                    |end: usize| plan::distance(part.edges[end][side], next.edges[end][1 - side]);
                gap(0).max(gap(1)) <= 4.0 * slack
                    && next.polygons().is_some_and(|polygons| may_use(self.in_order(polygons)))
                    && falls(next, next.shares[1 - side])
            };
            match self.parts.get(next).filter(|_| share == part.shares[side]).filter(goes_on) {
                Some(part) => (index, share) = (next, part.shares[1 - side]),
                None => break,
            }
        }
        let moved = |way: &PathLink| {
            plan::distance(way.entry.point, self.taken.entry.point)
                .max(plan::distance(way.exit.point, self.taken.exit.point))
        };
        let least = if stride < 1.0 {
            LEAST_CORRECTION * self.mesh.settings().node_spacing()
        } else {
            slack
        };
        self.way(index, share).filter(|way| moved(way) > least)
    }
}

/// Where a slope that is not negative at the second of two shares turns so, by false position in
/// its Illinois form (Dowell and Jarratt 1971).
fn zero_between(slope: impl Fn(f32) -> f32, shares: [f32; 2]) -> f32 {
    let [mut old, mut new] = shares.map(|share| (share, slope(share)));
    if old.1 >= 0.0 {
        return old.0;
    }
    let level = 1e-4 * (new.1 - old.1);
    for _ in 0..20 {
        if new.1.abs() <= level {
            break;
        }
        let share = new.0 + (old.0 - new.0) * (new.1 / (new.1 - old.1));
        let next = (share, slope(share));
        old = if (next.1 < 0.0) == (new.1 < 0.0) { (old.0, 0.5 * old.1) } else { new };
        new = next;
    }
    new.0
}

impl NavMesh {
    /// Visits each move to another polygon on the way between two places. `None` if a
    /// wall is in the way, or the visitor refuses a move.
    pub(crate) fn walk_between(
        &self,
        [from, to]: [Position; 2],
        filter: &dyn Filter,
        mut visit: impl FnMut(Polygon<'_>, Polygon<'_>) -> Option<()>,
    ) -> Option<()> {
        if from.polygon == to.polygon {
            return Some(());
        }
        let (mut last, goal) = (Some(self.polygon(from.polygon)?), self.polygon(to.polygon)?);
        // A point on the outline may be reached in a neighbour, so this aims a little inside.
        let inside = to.point.move_towards(goal.centre().point, 8.0 * self.link_slack(to.point));
        let moved = self.trace_move(from, inside, filter, |polygon| {
            last = last
                .filter(|&last| last.id() == polygon.id() || visit(last, polygon).is_some())
                .map(|_| polygon);
        });
        (moved.is_ok() && last?.id() == to.polygon).then_some(())
    }
}

impl Path {
    /// For each link, the points before its entry and after its exit.
    pub(super) fn corners_beside_links(&self) -> impl Iterator<Item = [Vec3; 2]> {
        let is_entry = |&index: &usize| matches!(self.roles[index].0, WaypointKind::LinkEntry(_));
        (0..self.points.len())
            .filter(is_entry)
            .map(|index| [self.points[index - 1], self.points[index + 2]])
    }

    /// Slides the crossings of wide links to where they are shortest, within the path's polygons.
    pub(crate) fn slide_links(&mut self, mesh: &NavMesh) {
        let mut links = std::mem::take(&mut self.links);
        for stride in strides() {
            let mut has_moved = false;
            for (link, corners) in links.iter_mut().zip(self.corners_beside_links()) {
                let is_own = |polygons| polygons == [link.entry.polygon, link.exit.polygon];
                let slide = |it: WideCrossing<'_>| {
                    it.slide(&Unweighted, (corners, [1.0; 2]), stride, is_own)
                };
                if let Some(moved) = WideCrossing::of(mesh, *link).and_then(slide) {
                    (*link, has_moved) = (moved, true);
                }
            }
            if !has_moved {
                break;
            }
            let [start, end] = [self.points[0], self.points[self.points.len() - 1]];
            links.iter().for_each(|link| self.portals[link.step] = [link.entry.point; 2]);
            self.points.clear();
            self.roles.clear();
            self.links = links;
            self.pull_string(start, end);
            links = std::mem::take(&mut self.links);
        }
        self.links = links;
    }
}

struct Unweighted;

impl Filter for Unweighted {
    fn allows(&self, _: Polygon<'_>) -> bool {
        true
    }
}
