//! Finds the narrow stretches of an agent's path.
//!
//! The mesh already keeps a radius from the walls, so two agents can pass where it is a diameter wide. Width is
//! measured by a ray to each side. Most of any path is plainly open, and the corridor's portals show that with no look
//! at the mesh.

use detour::{PolygonId, Position, Waypoint, WaypointKind};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::{Agent, Ground, Narrowness, level};

/// An agent asks for its turn this many radii before a stretch, and as far again as it needs to stop.
const APPROACH: f32 = 8.0;
/// At the back of a queue, it may ask from this many.
const QUEUE_RANGE: f32 = 40.0;
/// Cross-sections are at most this many radii apart.
const SPACING: f32 = 2.0;
/// A longer stretch is scanned further as the agent walks.
const MOST_SECTIONS: usize = 1024;
/// Lists of sections pass from claim to claim, so each has room for most stretches from the start.
const USUAL_SECTIONS: usize = 64;
/// How many portals one look ahead takes in.
const PORTALS: usize = 12;

impl Narrowness {
    /// The width of mesh below which a place is narrow, in radii.
    fn width(self) -> f32 {
        match self {
            Self::SingleFile => 2.1,
            Self::Congested | Self::Gridlock => 5.5,
        }
    }

    /// A stretch ends where the way has been wide for this many radii, so a bend or a niche does not end it.
    fn run_out(self) -> f32 {
        match self {
            Self::SingleFile | Self::Congested => 9.0,
            Self::Gridlock => 26.0,
        }
    }

    /// How many narrow cross-sections make a stretch. At a mere door, a right of way between the streams is quicker.
    fn least_sections(self) -> usize {
        match self {
            Self::SingleFile | Self::Gridlock => 1,
            Self::Congested => 3,
        }
    }
}

/// A cross-section of the ground at a point of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Section {
    pub point: Vec3,
    /// The way that the path goes on.
    pub direction: Vec2,
    /// The distance to the wall on the left, and on the right, up to a limit.
    pub room: [f32; 2],
    pub is_narrow: bool,
    /// Whether it counts as narrow only because the next or last section is. Ways into one stretch meet here from all
    /// sides.
    pub is_mouth: bool,
}

impl Section {
    pub(crate) fn width(&self) -> f32 {
        self.room[0] + self.room[1]
    }

    /// The middle of a narrow place, which agents on different lines through it agree on.
    pub(crate) fn centre(&self) -> Vec3 {
        self.point + level(self.direction.perp() * (0.5 * (self.room[1] - self.room[0])))
    }
}

/// What to look for along a path.
#[derive(Clone, Copy)]
pub(crate) struct WidthScan {
    pub radius: f32,
    pub narrowness: Narrowness,
}

impl WidthScan {
    /// Writes the cross-sections from `start` to a little beyond the next narrow stretch, and says whether there is
    /// one.
    pub(crate) fn run(
        self,
        ground: &Ground<'_>,
        start: Position,
        corners: impl Iterator<Item = Waypoint>,
        sections: &mut Vec<Section>,
    ) -> bool {
        self.sample(ground, start, corners, sections);
        let narrow =
            || sections.iter().enumerate().filter(|(_, it)| it.is_narrow).map(|(at, _)| at);
        let Some((first, last)) = narrow().min().zip(narrow().max()) else { return false };
        if narrow().count() < self.narrowness.least_sections() {
            return false;
        }
        // Bends, niches and both mouths belong to the stretch.
        for (at, section) in
            sections.iter_mut().enumerate().take(last + 2).skip(first.saturating_sub(1))
        {
            (section.is_narrow, section.is_mouth) = (true, at < first || at > last);
        }
        true
    }

    fn sample(
        self,
        ground: &Ground<'_>,
        start: Position,
        corners: impl Iterator<Item = Waypoint>,
        sections: &mut Vec<Section>,
    ) {
        sections.clear();
        sections.reserve(USUAL_SECTIONS);
        let (mut here, mut left) = (start, QUEUE_RANGE * self.radius);
        for corner in corners {
            let (from, leg) = (here.point, (corner.position.point - here.point).xz());
            let count = (leg.length() / (SPACING * self.radius)).ceil().min(1e6);
            let is_last = corner.kind != WaypointKind::Corner;
            for step in (0..count as u32 + u32::from(is_last)).take_while(|_| count > 0.0) {
                let point = from.lerp(corner.position.point, step as f32 / count);
                here = ground.mesh.move_along_surface(here, point, &ground.filter).unwrap_or(here);
                let walked = sections.last().map(|last| last.point.xz().distance(point.xz()));
                if walked.is_some_and(|walked| walked < 0.5 * self.radius) {
                    continue;
                }
                let section = self.measure(ground, here, leg.normalize());
                sections.push(section);
                left = if section.is_narrow {
                    self.narrowness.run_out() * self.radius
                } else {
                    left - walked.unwrap_or(0.0)
                };
                if left <= 0.0 || sections.len() == MOST_SECTIONS {
                    return;
                }
            }
            if is_last {
                break;
            }
            here = corner.position;
        }
    }

    /// Looks on both sides of a point, since at a mouth itself the rays run along the walls outside.
    fn is_narrow_near(
        self,
        ground: &Ground<'_>,
        polygon: PolygonId,
        point: Vec2,
        direction: Vec2,
    ) -> bool {
        let Some(polygon) = ground.mesh.polygon(polygon) else { return false };
        let middle = polygon.closest_point(level(point));
        [-0.25, 0.25].into_iter().any(|side| {
            let beside = middle.point + level(direction * (side * self.radius));
            let reached = ground.mesh.move_along_surface(middle, beside, &ground.filter);
            reached.is_ok_and(|at| self.measure(ground, at, direction).is_narrow)
        })
    }

    fn measure(self, ground: &Ground<'_>, at: Position, direction: Vec2) -> Section {
        let width = self.narrowness.width() * self.radius;
        let reach = width.max(3.0 * self.radius);
        let room = [-reach, reach].map(|side| {
            let end = at.point + level(direction.perp() * side);
            ground.mesh.cast_ray(at, end, &ground.filter).map_or(reach, |ray| ray.distance())
        });
        Section {
            point: at.point,
            direction,
            room,
            is_narrow: room[0] + room[1] < width,
            is_mouth: false,
        }
    }
}

impl Agent {
    pub(crate) fn scan(&self, narrowness: Narrowness) -> WidthScan {
        WidthScan { radius: self.settings.radius, narrowness }
    }

    /// Asks for a scan if single file may lie close ahead.
    #[inline]
    pub(crate) fn watch_for_narrows(&mut self, ground: &Ground<'_>, seconds: f32) {
        self.avoidance.open_distance -= self.top_speed() * seconds;
        if self.avoidance.open_distance <= 0.0 {
            let crate::AgentSettings { radius, acceleration, .. } = self.settings;
            let speed = self.top_speed();
            let braking = (0.5 * speed * speed / acceleration + 0.2 * speed).min(30.0 * radius);
            let approach = APPROACH * radius + braking;
            let (open, is_narrow) =
                if self.machine.is_following() { self.open_way(ground) } else { (f32::MAX, false) };
            self.avoidance.open_distance = (open - approach).clamp(3.0 * radius, 1e5 * radius);
            if is_narrow && open <= approach {
                self.avoidance.scan.get_or_insert(Narrowness::SingleFile);
            }
        }
    }

    /// A distance for which the way is wider than single file, and whether it was seen to narrow after that.
    fn open_way(&self, ground: &Ground<'_>) -> (f32, bool) {
        let scan = self.scan(Narrowness::SingleFile);
        let limit = scan.narrowness.width() * scan.radius;
        let corridor = &self.route.corridor;
        let distance =
            |[right, left]: [Vec2; 2]| squared_to_segment([right, left], self.point.xz()).sqrt();
        let mut last = None;
        for (index, (ends, polygon)) in corridor.portals().zip(corridor.polygons()).enumerate() {
            let portal @ [right, left] = ends.map(Vec3::xz);
            let before: [Vec2; 2] = last.replace(portal).unwrap_or(portal);
            if index == PORTALS {
                return (distance(before), false);
            }
            // The ground is at least as wide as the strip between the portals' ends.
            let [right_side, left_side] = [[before[0], right], [before[1], left]];
            let gaps = [
                (right_side, left),
                (left_side, right),
                (right_side, before[1]),
                (left_side, before[0]),
            ];
            for (side, point) in gaps {
                if squared_to_segment(side, point) >= limit * limit {
                    continue;
                }
                let foot = closest_on_segment(side, point);
                let across = (point - foot).perp().normalize_or(Vec2::X);
                if scan.is_narrow_near(ground, polygon, foot.midpoint(point), across) {
                    return (
                        if index == 0 && self.is_hemmed_in(ground) {
                            0.0
                        } else {
                            distance(before)
                        },
                        true,
                    );
                }
                break;
            }
        }
        (f32::MAX, false)
    }

    fn is_hemmed_in(&self, ground: &Ground<'_>) -> bool {
        let (scan, heading) =
            (self.scan(Narrowness::SingleFile), self.wanted.normalize_or(Vec2::X));
        self.position().is_some_and(|at| scan.measure(ground, at, heading).is_narrow)
    }
}

fn closest_on_segment([start, end]: [Vec2; 2], point: Vec2) -> Vec2 {
    let along = end - start;
    start + along * ((point - start).dot(along) / along.length_squared().max(1e-20)).clamp(0.0, 1.0)
}

fn squared_to_segment(segment: [Vec2; 2], point: Vec2) -> f32 {
    closest_on_segment(segment, point).distance_squared(point)
}
