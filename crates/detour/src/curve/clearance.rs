//! Turns the walls beside a leg into a row of discs that the curve must pass on one side.
//!
//! Discs stand on the walls' ends, and at intervals between. Each has the preferred distance as its
//! radius, or half the gap to the nearest wall on the leg's other side if that is less.

use std::cmp::Ordering;
use std::ops::Range;

use glam::DVec2;

use super::arc::{Circle, distance_to_segment, flat, unit};
use super::leg::{Leg, Segment};
use super::trace::Ground;
use crate::scratch::Marks;
use crate::{Polygon, PolygonId};

/// A wall has at most this many intervals between its discs.
const MOST_INTERVALS: f64 = 64.0;
/// Facing discs take this share of their gap each, which leaves room for a tangent between them.
const GAP_SHARE: f64 = 0.499;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DiscKind {
    /// The leg's start or end.
    #[default]
    End,
    /// One of the leg's corners.
    Corner,
    Wall,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disc {
    pub kind: DiscKind,
    pub centre: DVec2,
    /// How far a corner has been moved to get it off a wall.
    pub shift: DVec2,
    pub radius: f64,
    /// 1 on the left, -1 on the right.
    pub side: f64,
    /// How far along the leg it is.
    pub distance: f64,
    /// Orders the discs round the outside of a corner, which all have one distance.
    rank: f64,
    /// The leg's heading before it and after it.
    pub headings: [f64; 2],
}

impl Disc {
    pub(super) fn circle(&self) -> Circle {
        Circle { centre: self.centre, radius: self.side * self.radius }
    }

    /// Scales its radius and its shift, or takes them away if they are below `least`. Says whether it
    /// had either.
    pub(super) fn shrink(&mut self, factor: f64, least: f64) -> bool {
        let size = self.radius.max(self.shift.length());
        let factor = if size > least { factor } else { 0.0 };
        self.centre -= self.shift * (1.0 - factor);
        (self.radius, self.shift) = (self.radius * factor, self.shift * factor);
        size > 0.0
    }
}

/// The part of a wall that is beside one segment, or outside one corner.
#[derive(Clone, Copy, Debug)]
struct WallPart {
    ends: [DVec2; 2],
    side: f64,
    distances: [f64; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Clearance {
    /// In order along the leg, from its start to its end.
    pub discs: Vec<Disc>,
    /// The preferred distance.
    pub wanted: f64,
    /// How far from the leg walls are looked for.
    pub reach: f64,
    parts: Vec<WallPart>,
    walls: Vec<[DVec2; 2]>,
    seen: Marks<bool>,
    found: Vec<PolygonId>,
}

impl Clearance {
    pub(super) fn find(&mut self, ground: &Ground<'_>, leg: &Leg, wanted: f64, swing: f64) {
        (self.wanted, self.reach) = (wanted, 2.0 * wanted + swing);
        self.discs.clear();
        self.parts.clear();
        let (mut start, mut end) = (Disc::default(), Disc::default());
        for (index, segment) in leg.segments.iter().enumerate() {
            self.find_walls(ground, leg, segment);
            self.add_beside(segment, ground.slack);
            let end_at = |centre, distance| Disc {
                centre,
                distance,
                radius: self.distance_to_walls(centre),
                headings: [segment.heading; 2],
                ..Disc::default()
            };
            if index == 0 {
                start = end_at(segment.line.start.point, 0.0);
            }
            match leg.segments.get(index + 1) {
                Some(next) => self.add_corner(segment, next, ground.slack),
                None => end = end_at(leg.end, segment.distance + segment.line.travel),
            }
        }
        // Ties are broken, so that the order does not depend on the library's way of sorting.
        let key =
            |it: &Disc| [it.distance, it.rank, it.side, it.centre.x, it.centre.y, it.headings[0]];
        self.discs.sort_unstable_by(|a, b| {
            let mut orders = key(a).into_iter().zip(key(b)).map(|(a, b)| a.total_cmp(&b));
            orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
        });
        self.fit_to_gaps();
        self.make_room_for([start, end]);
        self.discs.insert(0, Disc { radius: 0.0, ..start });
        self.discs.push(Disc { radius: 0.0, ..end });
        self.shift_corners();
    }

    /// The discs between two distances along the leg.
    pub(super) fn between(&self, from: f64, to: f64) -> Range<usize> {
        let first = self.discs.partition_point(|disc| disc.distance < from);
        first..self.discs.partition_point(|disc| disc.distance <= to)
    }

    fn distance_to_walls(&self, point: DVec2) -> f64 {
        self.walls.iter().map(|&wall| distance_to_segment(wall, point)).fold(self.reach, f64::min)
    }

    /// Spreads outwards from a segment's polygons, and never onto ground over or under it.
    fn find_walls(&mut self, ground: &Ground<'_>, leg: &Leg, segment: &Segment) {
        let Self { walls, seen, found, reach, .. } = self;
        let (mesh, ends) = (ground.mesh, [segment.line.start.point, segment.line.end().point]);
        walls.clear();
        seen.clear();
        found.clear();
        let own = leg.polygons[segment.crossed.clone()].iter();
        found.extend(own.filter(|&&id| !std::mem::replace(seen.of(mesh.known(id)), true)));
        let (own_count, mut next) = (found.len(), 0);
        while let Some(polygon) = found.get(next).map(|&id| mesh.known(id)) {
            next += 1;
            let is_open = |id| id == ground.first || mesh.beside(polygon, id).passes(ground);
            polygon.for_each_segment(is_open, |_, edge, neighbour| {
                let edge = edge.map(flat);
                let gaps = [(ends, edge[0]), (ends, edge[1]), (edge, ends[0]), (edge, ends[1])];
                if gaps.iter().all(|&(line, point)| distance_to_segment(line, point) > *reach) {
                    return;
                }
                let Some(id) = neighbour else {
                    // Another polygon's wall on the segment is the back of a wall without thickness.
                    let is_on_line =
                        edge.iter().all(|&end| depth(ends, end).abs() <= 2.0 * ground.slack);
                    return walls.extend((next <= own_count || !is_on_line).then_some(edge));
                };
                let beyond = mesh.beside(polygon, id);
                let leads_away = ends.iter().any(|&end| depth(edge, end) >= -ground.slack);
                if leads_away
                    && !std::mem::replace(seen.of(beyond), true)
                    && !passes_through(ends, beyond, ground.slack)
                {
                    found.push(id);
                }
            });
        }
    }

    fn add_beside(&mut self, segment: &Segment, slack: f64) {
        let (start, length, reach) = (segment.line.start, segment.line.travel, self.reach);
        let along = |point: DVec2| start.direction.dot(point - start.point);
        let left = |point: DVec2| start.direction.perp_dot(point - start.point);
        for index in 0..self.walls.len() {
            let limits = |at| [along(at), length - along(at), reach - left(at), reach + left(at)];
            let Some(ends) = clip(self.walls[index], limits, slack) else { continue };
            let (offsets, advance) = (ends.map(left), along(ends[1]) - along(ends[0]));
            // The ground is on a wall's left, which tells the side of one that the leg runs along.
            let middle = offsets[0] + offsets[1];
            let side = if middle.abs() > 4.0 * slack { middle } else { -advance }.signum();
            if side * advance > slack || offsets.iter().any(|offset| side * offset < -2.0 * slack) {
                continue;
            }
            let distance = |point| segment.distance + along(point).clamp(0.0, length);
            let part = WallPart { ends, side, distances: ends.map(distance) };
            self.add_part(part, |centre| {
                // A corner has a disc of its own.
                let gap = along(centre).min(length - along(centre)).max(left(centre).abs());
                let rank = if along(centre) < 0.5 * length { f64::MAX } else { f64::MIN };
                (gap > 4.0 * slack).then(|| (distance(centre), rank, segment.heading))
            });
        }
    }

    fn add_corner(&mut self, before: &Segment, after: &Segment, slack: f64) {
        let (corner, distance, reach) = (after.line.start.point, after.distance, self.reach);
        let [arriving, leaving] = [before, after].map(|segment| segment.line.start.direction);
        let (side, headings) =
            ((after.heading - before.heading).signum(), [before.heading, after.heading]);
        let middle = 0.5 * (before.heading + after.heading);
        let onward = unit(middle);
        let (kind, centre) = (DiscKind::Corner, corner);
        let disc = Disc { kind, centre, side, distance, headings, ..Disc::default() };
        let touching =
            self.walls.iter().filter(|&&it| distance_to_segment(it, corner) <= 4.0 * slack);
        let normals = touching.map(|&[start, end]| (end - start).normalize_or_zero().perp());
        match normals.reduce(|a, b| a + b) {
            None => self.discs.push(disc),
            // At a change of cost, a path can turn away from the wall that it touches.
            Some(normal) if side * onward.perp_dot(normal) > 0.1 => {
                let (kind, radius) = (DiscKind::Wall, self.wanted);
                self.discs.extend([Disc { kind, radius, side: -side, rank: -1e-9, ..disc }, disc]);
            }
            Some(_) => self.discs.push(Disc { radius: self.wanted, ..disc }),
        }
        for index in 0..self.walls.len() {
            let limits = |point: DVec2| {
                let offset = point - corner;
                let (ahead, outwards) = (onward.dot(offset), -side * onward.perp_dot(offset));
                let edges = [arriving.dot(offset), -leaving.dot(offset)];
                [edges[0], edges[1], outwards, reach - outwards, reach - ahead, reach + ahead]
            };
            let Some(ends) = clip(self.walls[index], limits, slack) else { continue };
            if depth(ends, corner) > 4.0 * slack {
                self.add_part(WallPart { ends, side: -side, distances: [distance; 2] }, |centre| {
                    Some((distance, onward.dot((centre - corner).normalize()), middle))
                });
            }
        }
    }

    /// `place` gives the distance, rank and heading of a disc.
    fn add_part(&mut self, part: WallPart, place: impl Fn(DVec2) -> Option<(f64, f64, f64)>) {
        let ([start, end], radius) = (part.ends, self.wanted);
        let intervals = match radius {
            0.0 => 1.0,
            _ => libm::ceil(start.distance(end) / radius).min(MOST_INTERVALS),
        };
        self.parts.push(part);
        self.discs.extend((0..=intervals as u32).filter_map(|index| {
            let centre = start + (end - start) * (f64::from(index) / intervals);
            let (distance, rank, heading) = place(centre)?;
            let (kind, side, headings) = (DiscKind::Wall, part.side, [heading; 2]);
            Some(Disc { kind, centre, shift: DVec2::ZERO, radius, side, distance, rank, headings })
        }));
    }

    fn fit_to_gaps(&mut self) {
        let margin = 3.0 * self.wanted;
        for part in &self.parts {
            let [a, b] = part.distances;
            let near = self.between(a.min(b) - margin, a.max(b) + margin);
            for disc in self.discs[near].iter_mut().filter(|disc| disc.side != part.side) {
                let gap = distance_to_segment(part.ends, disc.centre);
                disc.radius = disc.radius.min(GAP_SHARE * gap);
            }
        }
    }

    /// From an end that is near a wall, the distance grows by half of the way walked.
    fn make_room_for(&mut self, ends: [Disc; 2]) {
        for end in ends {
            let near = self.between(end.distance - self.reach, end.distance + self.reach);
            for disc in &mut self.discs[near] {
                let gap = disc.centre.distance(end.centre);
                disc.radius = disc.radius.min(0.5 * (gap + end.radius)).min(2.0 * GAP_SHARE * gap);
            }
        }
    }

    /// Moves the corners at changes of cost out of the discs on their other side.
    fn shift_corners(&mut self) {
        for index in 0..self.discs.len() {
            let Disc { kind, centre, radius, side, distance, headings, .. } = self.discs[index];
            if kind != DiscKind::Corner || radius > 0.0 {
                continue;
            }
            let inwards = side * unit(0.5 * (headings[0] + headings[1])).perp();
            let near = &self.discs[self.between(distance - self.wanted, distance + self.wanted)];
            let depths = near.iter().filter(|disc| disc.side != side).filter_map(|disc| {
                let (offset, reach) = (disc.centre - centre, disc.radius * 0.5 / GAP_SHARE);
                let squared = reach * reach - inwards.perp_dot(offset) * inwards.perp_dot(offset);
                (offset.length() < reach).then(|| inwards.dot(offset) + squared.max(0.0).sqrt())
            });
            let shift = inwards * depths.fold(0.0, f64::max);
            (self.discs[index].centre, self.discs[index].shift) = (centre + shift, shift);
        }
    }
}

/// How far a point is to the left of an edge's line.
fn depth([start, end]: [DVec2; 2], point: DVec2) -> f64 {
    (end - start).normalize_or_zero().perp_dot(point - start)
}

/// The part of a segment on which no limit is negative, unless that is a mere point.
fn clip<const N: usize>(
    [start, end]: [DVec2; 2],
    limits: impl Fn(DVec2) -> [f64; N],
    slack: f64,
) -> Option<[DVec2; 2]> {
    let shares = limits(start).into_iter().zip(limits(end)).try_fold([0.0, 1.0], narrow)?;
    let ends = shares.map(|share| start + (end - start) * share);
    (ends[0].distance(ends[1]) > 4.0 * slack).then_some(ends)
}

/// Narrows a range of shares to where a limit with these values at the two ends is not negative.
fn narrow([low, high]: [f64; 2], (first, last): (f64, f64)) -> Option<[f64; 2]> {
    let share = first / (first - last);
    let range = match (first < 0.0, last < 0.0) {
        (true, true) => return None,
        (true, false) => [low.max(share), high],
        (false, true) => [low, high.min(share)],
        (false, false) => [low, high],
    };
    (range[0] < range[1]).then_some(range)
}

/// Whether a segment runs through the inside of a polygon, seen from above.
fn passes_through([start, end]: [DVec2; 2], polygon: Polygon<'_>, slack: f64) -> bool {
    let edges = (0..polygon.ring().len()).map(|edge| polygon.shape().edge_ends(edge).map(flat));
    let mut depths = edges.map(|edge| [start, end].map(|at| depth(edge, at) - 4.0 * slack).into());
    depths.try_fold([0.0, 1.0], narrow).is_some()
}
