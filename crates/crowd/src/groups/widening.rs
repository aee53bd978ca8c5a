//! Widens a path into a band, in which each member of a group has a lane.
//!
//! A shortest path touches every corner, so a group that followed it would pass them in single file. Here a ray to
//! each side measures the ground at intervals, and in a fan round each corner. The band is as wide as the formation
//! where the ground allows, and tapers to where it does not. Its middle is a string pulled taut between the walls.

use detour::{Filter, Path, Polygon, Position, Waypoint, WaypointKind};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::angles::{angle_between, turned};
use super::lanes::{CrossSection, Lanes};
use crate::agent::{Ground, level};
use crate::filter::AgentFilter;

/// Cross-sections are this many radii apart, and further on a way that would have more than [`MOST_SECTIONS`].
const SPACING: f32 = 2.0;
const MOST_SECTIONS: f32 = 1024.0;
/// The angle between two cross-sections of a fan is at least this, and less than twice this.
const FAN_ANGLE: f32 = 0.3;
/// The outer lanes keep this many radii from the band's edges.
const MARGIN: f32 = 0.5;
/// Where the ground is narrower than this many radii, two cannot pass.
const SINGLE_FILE: f32 = 2.1;
/// The band stays off ground that costs more than this multiple of the path's.
const DEARER: f32 = 1.25;
/// The band takes in an obstacle that fits in a square of this many radii. Members pass it on both sides.
const SMALL_OBSTACLE: f32 = 7.0;

/// What a band must hold.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The formation's least and greatest offset to the right.
    pub sides: [f32; 2],
    /// How far behind the path's start the last member stands.
    pub behind: f32,
    /// That of the widest member.
    pub radius: f32,
}

/// What is known of a cross-section while the band is made.
#[derive(Clone, Copy, Debug)]
struct Sample {
    /// To the left, and to the right.
    room: [f32; 2],
    width: f32,
    /// Roughly its distance along the band.
    along: f32,
}

/// Makes bands. It holds only working memory.
#[derive(Debug, Default)]
pub(super) struct LaneBuilder {
    samples: Vec<Sample>,
}

impl LaneBuilder {
    /// `heading` is the direction of the path's first leg, or any if it has none.
    pub(super) fn build(
        &mut self,
        ground: &Ground<'_>,
        path: &Path,
        heading: Vec2,
        extent: Extent,
        lanes: &mut Lanes,
    ) {
        let [left, right] = extent.sides;
        let width = right - left + 2.0 * MARGIN * extent.radius;
        let spacing =
            (SPACING * extent.radius).max((path.plan_length() + extent.behind) / MOST_SECTIONS);
        let (sections, samples) = (&mut lanes.sections, &mut self.samples);
        sections.clear();
        samples.clear();
        let radius = extent.radius;
        Measurer { ground, width, radius, spacing, sections, samples }.follow(
            path,
            heading,
            extent.behind,
        );
        taper(samples, |sample| &mut sample.room[0]);
        taper(samples, |sample| &mut sample.room[1]);
        samples.iter_mut().for_each(|it| it.width = width.min(it.room[0] + it.room[1]));
        taper(samples, |sample| &mut sample.width);
        let middle = left.midpoint(right);
        pull_taut(samples, middle, |index, shift| sections[index].shift = shift);
        let mut last: Option<CrossSection> = None;
        for (section, sample) in sections.iter_mut().zip(samples) {
            section.scale = sample.width / width;
            section.shift -= section.scale * middle;
            section.distance = last.map_or(0.0, |last| {
                // A teleporter may lead anywhere.
                let step = if last.is_link {
                    spacing
                } else {
                    last.lane(middle).distance(section.lane(middle))
                };
                last.distance + step
            });
            last = Some(*section);
        }
    }
}

/// Lowers a value wherever it changes faster than the band goes on.
fn taper(samples: &mut [Sample], value: impl Fn(&mut Sample) -> &mut f32) {
    let count = samples.len();
    let forwards = (1..count).map(|index| (index - 1, index));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(a, b)| (b, a))) {
        let most = *value(&mut samples[from]) + (samples[to].along - samples[from].along).abs();
        let own = value(&mut samples[to]);
        *own = own.min(most);
    }
}

/// Gives `set` each sample's part of the shortest line that keeps the band between the walls, and that begins and ends
/// as near to `ends` as it can. This is the funnel algorithm in one dimension.
fn pull_taut(samples: &[Sample], ends: f32, mut set: impl FnMut(usize, f32)) {
    let last = samples.len() - 1;
    let limits = |index: usize| {
        let Sample { room: [left, right], width, .. } = samples[index];
        let [low, high] = [0.5 * width - left, right - 0.5 * width];
        if index == 0 || index == last {
            [ends.max(low).min(high); 2]
        } else {
            [low.min(high), high]
        }
    };
    let (mut apex, mut shift) = (0, limits(0)[0]);
    set(0, shift);
    while apex < last {
        let run = |index: usize| (samples[index].along - samples[apex].along).max(1e-6);
        let (mut least, mut most) = ((f32::MIN, apex + 1), (f32::MAX, apex + 1));
        let bend = (apex + 1..=last).find_map(|index| {
            let [low, high] = limits(index).map(|limit| (limit - shift) / run(index));
            if low > most.0 {
                return Some(most);
            } else if high < least.0 {
                return Some(least);
            }
            least = if low >= least.0 { (low, index) } else { least };
            most = if high <= most.0 { (high, index) } else { most };
            None
        });
        let (slope, next) = bend.unwrap_or(least);
        (apex + 1..=next).for_each(|index| set(index, shift + slope * run(index)));
        (apex, shift) = (next, shift + slope * run(next));
    }
}

/// Takes the cross-sections of one path.
struct Measurer<'a> {
    ground: &'a Ground<'a>,
    width: f32,
    radius: f32,
    spacing: f32,
    sections: &'a mut Vec<CrossSection>,
    samples: &'a mut Vec<Sample>,
}

impl Measurer<'_> {
    fn follow(&mut self, path: &Path, mut heading: Vec2, behind: f32) {
        let Some(mut from) = path.waypoints().next() else { return };
        let back = from.position.point - level(heading * behind);
        let ray = self.ground.mesh.cast_ray(from.position, back, &self.ground.filter);
        let rear = ray.map_or(from.position, |ray| ray.position());
        self.add(rear, heading, 0.0);
        self.add_leg(rear, from.position.point, heading);
        let mut has_landed = false;
        for to in path.waypoints().skip(1).filter(|it| it.kind != WaypointKind::Crossing) {
            let Waypoint { position, kind, .. } = std::mem::replace(&mut from, to);
            let (direction, length) =
                (to.position.point - position.point).xz().normalize_and_length();
            if let WaypointKind::LinkEntry(_) = kind {
                self.add(position, heading, 0.0);
                self.sections.last_mut().into_iter().for_each(|section| section.is_link = true);
                has_landed = true;
            } else if length > 0.01 * self.radius {
                let before = if std::mem::take(&mut has_landed) { direction } else { heading };
                self.add_fan(position, before, direction);
                self.add_leg(position, to.position.point, direction);
                heading = direction;
            }
        }
        self.add(from.position, heading, 0.0);
    }

    /// Adds the cross-sections between the ends of a leg.
    fn add_leg(&mut self, mut here: Position, end: Vec3, forward: Vec2) {
        let (start, Ground { mesh, filter, .. }) = (here.point, self.ground);
        let count = (start.xz().distance(end.xz()) / self.spacing).ceil();
        for step in 1..count as u32 {
            here = mesh
                .move_along_surface(here, start.lerp(end, step as f32 / count), filter)
                .unwrap_or(here);
            self.add(here, forward, 0.0);
        }
    }

    fn add_fan(&mut self, corner: Position, before: Vec2, after: Vec2) {
        let angle = angle_between(before, after);
        let count = (angle.abs() / FAN_ANGLE).floor();
        if count == 0.0 {
            return self.add(corner, (before + after).normalize(), 0.0);
        }
        for step in 0..=count as u32 {
            self.add(corner, turned(before, angle * step as f32 / count), angle);
        }
    }

    /// In a fan, `turn` is positive to the right. The band has nothing on the inside there.
    fn add(&mut self, at: Position, forward: Vec2, turn: f32) {
        let room = [-1.0, 1.0].map(|side: f32| {
            if side * turn > 0.0 { 0.0 } else { self.room(at, forward.perp() * side) }
        });
        let along = self.sections.last().zip(self.samples.last()).map_or(0.0, |(last, sample)| {
            let swing = 0.5 * self.width * last.forward.distance(forward);
            let step = last.point.xz().distance(at.point.xz()) + swing;
            sample.along + if last.is_link { self.width } else { step }
        });
        let is_single_file = room[0] + room[1] < SINGLE_FILE * self.radius;
        self.samples.push(Sample { room, width: 0.0, along });
        self.sections.push(CrossSection {
            point: at.point,
            forward,
            is_single_file,
            ..CrossSection::default()
        });
    }

    /// How far the ground goes in a direction, up to what the band could use.
    fn room(&self, start: Position, direction: Vec2) -> f32 {
        let Ground { mesh, filter, .. } = *self.ground;
        let cost = mesh.polygon(start.polygon).map_or(f32::MAX, |polygon| filter.cost(polygon));
        let filter = NoDearer { filter, most: DEARER * cost };
        let walk = |from: Position, step: Vec2| {
            let ray = mesh.cast_ray(from, from.point + level(step), &filter).ok()?;
            (!ray.is_blocked()).then(|| ray.position())
        };
        let (reach, side) = (self.width.max(3.0 * self.radius), SMALL_OBSTACLE * self.radius);
        let (mut from, mut room) = (start, 0.0);
        while room < reach {
            let end = start.point + level(direction * reach);
            let Ok(ray) = mesh.cast_ray(from, end, &filter) else { break };
            room += ray.distance();
            if !ray.is_blocked() || room + side > reach {
                break;
            }
            // The obstacle is small if there is a way round each end of it.
            let before = walk(ray.position(), direction * (-0.5 * side));
            let round =
                |aside: Vec2| walk(walk(walk(before?, aside)?, direction * (1.5 * side))?, -aside);
            let aside = direction.perp() * side;
            let Some(beyond) = round(aside).and_then(|_| round(-aside)) else { break };
            (from, room) = (beyond, room + side);
        }
        room
    }
}

/// A filter that also refuses ground above a cost.
struct NoDearer<'a> {
    filter: AgentFilter<'a>,
    most: f32,
}

impl Filter for NoDearer<'_> {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.filter.allows(polygon) && self.filter.cost(polygon) <= self.most
    }
}
