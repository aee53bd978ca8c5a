//! From the corridor of a search to a path. The string is pulled within each run of equal cost,
//! and the points where the cost changes slide along their portals until they obey Snell's law.
//!
//! Where the string would bend at a vertex that no wall touches, the corridor is flipped to the
//! other side of that vertex.

mod wide_links;

use std::ops::Range;

use glam::{Vec2, Vec3};

use super::funnel::{lies_on, next_corner, slack, through_portal};
use super::refraction::refract;
use crate::mesh::clamp_cost;
use crate::{Filter, NavMesh, Path, PathLink, PolygonId, Position, WaypointKind, plan};

/// How often the string is pulled again after its joins have slid.
const SLIDES: usize = 2;
/// A vertex with more polygons than this on its other side is not flipped.
const LARGEST_FAN: usize = 32;

/// The way into a polygon.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Crossing {
    /// Its right end, then its left.
    pub(crate) portal: [Vec3; 2],
    /// Whether each is known to touch a wall, which saves looking.
    pub(crate) on_wall: [bool; 2],
    /// The x and z at which the search crossed it.
    pub(crate) point: Vec2,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    polygon: PolygonId,
    /// The cost of a unit there.
    rate: f32,
    /// Unused at the start and after a link.
    crossing: Crossing,
}

#[derive(Clone, Copy, Debug)]
struct Corner {
    point: Vec3,
    /// The step that follows it.
    step: usize,
    /// Whether the cost changes here.
    is_join: bool,
}

/// A corridor that is being made into a path.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    steps: Vec<Step>,
    links: Vec<PathLink>,
    /// The steps between two links.
    leg: Vec<Step>,
    /// From the leg's start to its end.
    corners: Vec<Corner>,
    other_side: Vec<Step>,
}

/// Adds a step to the leg that begins at `first`, as [`Draft::push`] describes.
#[inline]
fn push_step(steps: &mut Vec<Step>, first: usize, step: Step) {
    match steps[first..] {
        [.., before, last] if before.polygon == step.polygon && last.rate >= step.rate => {
            _ = steps.pop()
        }
        _ => steps.push(step),
    }
}

impl Draft {
    pub(crate) fn begin(&mut self, start: Position, rate: f32) {
        self.steps.clear();
        self.links.clear();
        self.steps.push(Step { polygon: start.polygon, rate, crossing: Crossing::default() });
    }

    pub(crate) fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub(crate) fn last_polygon(&self) -> PolygonId {
        self.steps[self.steps.len() - 1].polygon
    }

    #[inline]
    pub(crate) fn set_last_rate(&mut self, rate: f32) {
        self.steps.last_mut().into_iter().for_each(|step| step.rate = rate);
    }

    /// Goes on through a portal. A step straight back undoes the one before, unless that was cheaper.
    #[inline]
    pub(crate) fn push(&mut self, polygon: PolygonId, rate: f32, crossing: Crossing) {
        let first = self.links.last().map_or(0, |link| link.step + 1);
        push_step(&mut self.steps, first, Step { polygon, rate, crossing });
    }

    pub(crate) fn push_link(&mut self, link: PathLink, rate: f32) {
        self.links.push(PathLink { step: self.steps.len() - 1, ..link });
        self.steps.push(Step { polygon: link.exit.polygon, rate, crossing: Crossing::default() });
    }

    /// The least and the greatest ratio of a filter's costs to the present ones. Ground that it
    /// refuses has an infinite one.
    pub(crate) fn cost_ratios(&self, mesh: &NavMesh, filter: &dyn Filter) -> [f32; 2] {
        let ratios = self.steps.iter().map(|step| match mesh.known(step.polygon) {
            polygon if filter.allows(polygon) => clamp_cost(filter.cost(polygon)) / step.rate,
            _ => f32::INFINITY,
        });
        ratios
            .fold([f32::INFINITY, 0.0], |[least, most], ratio| [least.min(ratio), most.max(ratio)])
    }

    /// Takes on another filter's costs, and says whether that filter allows everything at no more
    /// than `scale` times the cost. `link_cost` gives a link's cost so far.
    pub(crate) fn reprice(
        &mut self,
        mesh: &NavMesh,
        [old, new]: [&dyn Filter; 2],
        scale: f32,
    ) -> bool {
        let limit = scale * 1.001;
        let is_no_dearer = |taken: &PathLink| {
            let cost =
                |filter: &dyn Filter| filter.link_cost(mesh.link(taken.link)?, taken.length());
            cost(old).zip(cost(new)).is_some_and(|(old, new)| new <= limit * old)
        };
        self.links.iter().all(is_no_dearer)
            && self.steps.iter_mut().all(|step| {
                let (polygon, most) = (mesh.known(step.polygon), limit * step.rate);
                new.allows(polygon) && {
                    step.rate = clamp_cost(new.cost(polygon));
                    step.rate <= most
                }
            })
    }

    /// Writes the cheapest line that it can find from a point of the first polygon to one of the last.
    pub(crate) fn finish(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        ends: [Vec3; 2],
        path: &mut Path,
    ) {
        self.write(mesh, filter, ends, path);
        if !self.links.is_empty() && mesh.links.wide_count > 0 {
            self.slide_links(mesh, filter, ends, path);
        }
    }

    fn write(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        [start, end]: [Vec3; 2],
        path: &mut Path,
    ) {
        path.begin_string(start);
        let (mut from, mut first) = (start, 0);
        for index in 0..self.links.len() {
            let link = self.links[index];
            self.write_leg(mesh, filter, first..link.step + 1, [from, link.entry.point], path);
            (from, first) = (link.exit.point, link.step + 1);
            let link = PathLink { step: path.portals.len(), ..link };
            path.portals.push([link.entry.point; 2]);
            path.links.push(link);
            path.string_link(link);
        }
        self.write_leg(mesh, filter, first..self.steps.len(), [from, end], path);
        path.end_string(end);
    }

    fn write_leg(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        steps: Range<usize>,
        ends: [Vec3; 2],
        path: &mut Path,
    ) {
        self.leg.clear();
        self.leg.extend_from_slice(&self.steps[steps]);
        // Starts to load the polygons that the heights of joins will need.
        let joins = self.leg.windows(2).filter(|pair| pair[0].rate != pair[1].rate);
        let corners = joins.map(|pair| mesh.known(pair[1].polygon).ring()[0].point.y.to_bits());
        std::hint::black_box(corners.fold(0, |bits, more| bits ^ more));
        self.pull(mesh, filter, ends);
        for _ in 0..SLIDES {
            if !self.slide_joins() {
                break;
            }
            self.pull(mesh, filter, ends);
        }
        let first = path.portals.len();
        path.polygons.extend(self.leg.iter().map(|step| step.polygon));
        path.portals.extend(self.leg[1..].iter().map(|step| step.crossing.portal));
        for index in 1..self.corners.len() - 1 {
            let (Corner { mut point, step, is_join }, mut kind) =
                (self.corners[index], WaypointKind::Corner);
            if is_join {
                point = mesh.known(self.leg[step].polygon).shape().on_ground(point);
                // A join that is no turn is dropped, unless only it tells where the portal is crossed.
                let (before, after) =
                    (path.points()[path.points().len() - 1], self.corners[index + 1].point);
                if lies_on(before, after, point)
                    && let crossing = through_portal(before, after, self.leg[step].crossing.portal)
                    && plan::distance(crossing, point)
                        > 8.0 * slack(point, mesh.settings().tile_width)
                {
                    kind = WaypointKind::Crossing;
                }
            }
            path.push(point, kind, first + step);
        }
    }

    /// Finds the leg's corners, with each join where its crossing has it.
    fn pull(&mut self, mesh: &NavMesh, filter: &dyn Filter, [start, end]: [Vec3; 2]) {
        self.corners.clear();
        let mut from = Corner { point: start, step: 0, is_join: false };
        // Rounding could flip a vertex that is on the string to and fro.
        let mut flips_left = 2 * self.leg.len();
        while from.step < self.leg.len() {
            self.corners.push(from);
            let rate = self.leg[from.step].rate;
            let len = self.leg[from.step..].iter().take_while(|step| step.rate == rate).count();
            let (mut run, join) = (from.step..from.step + len, self.leg.get(from.step + len));
            let point = join
                .map_or(end, |step| Vec3::new(step.crossing.point.x, 0.0, step.crossing.point.y));
            while let Some(&Corner { point: apex, step: first, .. }) = self.corners.last()
                && let portals =
                    self.leg[first + 1..run.end].iter().map(|step| step.crossing.portal)
                && let Some((index, corner)) = next_corner(apex, portals, point)
            {
                let step = first + 1 + index;
                if flips_left > 0
                    && let Some(changed) = self.flip(mesh, filter, &mut run, step, corner)
                {
                    flips_left -= 1;
                    while self.corners.pop_if(|corner| corner.step >= changed).is_some() {}
                } else {
                    self.corners.push(Corner { point: corner, step, is_join: false });
                }
            }
            from = Corner { point, step: run.end, is_join: run.end < self.leg.len() };
        }
        self.corners.push(from);
    }

    /// Moves each join to its best place between the corners beside it, and says whether any moved.
    fn slide_joins(&mut self) -> bool {
        let mut has_moved = false;
        for index in 1..self.corners.len() - 1 {
            let Corner { point: old, step, is_join: true } = self.corners[index] else { continue };
            let [right, left] = self.leg[step].crossing.portal;
            let beside = [index - 1, index + 1].map(|index| self.corners[index].point);
            let share =
                refract(beside, [right, left], [self.leg[step - 1].rate, self.leg[step].rate]);
            let point = if share < 1.0 { right + (left - right) * share } else { left };
            has_moved |= plan::distance_squared(point, old) > 0.0;
            self.corners[index].point = point;
            self.leg[step].crossing.point = Vec2::new(point.x, point.z);
        }
        has_moved
    }

    /// Flips a run round a corner at one end of a step's portal, if all the ground on the other side
    /// has the same cost. Returns the first step that has changed.
    #[inline]
    fn flip(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        run: &mut Range<usize>,
        step: usize,
        corner: Vec3,
    ) -> Option<usize> {
        let Step { crossing, rate, .. } = self.leg[step];
        let side = crossing.portal.iter().position(|&end| end == corner)?;
        if crossing.on_wall[side] {
            return None;
        }
        let slack = slack(corner, mesh.settings().tile_width);
        let is_at_corner = |point| plan::distance_squared(point, corner) <= slack * slack;
        let touches = |step: &&Step| is_at_corner(step.crossing.portal[side]);
        let first = step - self.leg[run.start + 1..step].iter().rev().take_while(touches).count();
        let last = step + self.leg[step + 1..run.end].iter().take_while(touches).count();
        if self.leg[first..=last].iter().any(|step| step.crossing.on_wall[side]) {
            return None;
        }

        self.other_side.clear();
        let mut polygon = mesh.known(self.leg[first - 1].polygon);
        while polygon.id() != self.leg[last].polygon {
            let mut found = None;
            polygon.for_each_portal(|_, portal| {
                let ends = [portal.start, portal.end];
                if is_at_corner(ends[1 - side]) && !is_at_corner(ends[side]) {
                    found = Some((portal.neighbour, ends));
                }
            });
            let (neighbour, portal) = found.filter(|_| self.other_side.len() < LARGEST_FAN)?;
            polygon = mesh.beside(polygon, neighbour);
            (polygon.passes(filter) && filter.cost(polygon) == rate).then_some(())?;
            let crossing = Crossing { portal, ..Crossing::default() };
            self.other_side.push(Step { polygon: neighbour, rate, crossing });
        }
        Some(self.replace(run, first..last + 1))
    }

    /// Puts the other side in place of some steps of a run, and takes out each step that then comes
    /// straight back. Returns the first step that has changed.
    fn replace(
        &mut self,
        run: &mut Range<usize>,
        Range { mut start, mut end }: Range<usize>,
    ) -> usize {
        let mut new = &self.other_side[..];
        while let [first, rest @ ..] = new
            && start >= run.start + 2
            && first.polygon == self.leg[start - 2].polygon
        {
            (start, new) = (start - 1, rest);
        }
        while end < run.end {
            match new {
                [.., before, _] if before.polygon == self.leg[end].polygon => {
                    new = &new[..new.len() - 1]
                }
                [_] if self.leg[start - 1].polygon == self.leg[end].polygon => new = &[],
                [] if start >= run.start + 2
                    && self.leg[start - 2].polygon == self.leg[end].polygon =>
                {
                    start -= 1
                }
                _ => break,
            }
            end += 1;
        }
        run.end = run.end + new.len() - (end - start);
        self.leg.splice(start..end, new.iter().copied());
        start
    }
}
