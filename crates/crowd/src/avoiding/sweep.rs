//! The ground that a vehicle is about to drive over.

use glam::{Vec2, Vec3Swizzles};

use crate::agent::Agent;

/// A sweep is this many legs of equal duration.
const LEGS: usize = 8;
pub(super) const LEG_SECONDS: f32 = 0.3;

/// Where a vehicle's centre will be, now and after each leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    /// The vehicle's place among the agents.
    pub place: usize,
    pub points: [Vec2; LEGS + 1],
}

/// Where a point is beside a sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beside {
    /// The way that the vehicle goes there.
    pub direction: Vec2,
    /// How far the point is to the right.
    pub aside: f32,
    /// How far it is from the sweep, which is more only beyond the ends.
    pub distance: f32,
    pub is_behind: bool,
}

impl Sweep {
    /// That of a vehicle that drives on at `speed`: along its curve, or else on the arc that it is steering.
    pub(super) fn of(agent: &Agent, place: usize, speed: f32) -> Self {
        let mut points = [agent.point.xz(); LEGS + 1];
        let stride = speed * LEG_SECONDS;
        let curve = agent.route.curve.as_ref().filter(|_| agent.machine.is_following());
        match curve.and_then(|curve| curve.chords.get(curve.current + 1..)) {
            Some(mut chords @ [_, ..]) => {
                for leg in 0..LEGS {
                    let (mut point, mut left) = (points[leg], stride);
                    while let [chord, rest @ ..] = chords
                        && point.distance(chord.end) <= left
                    {
                        (left, point, chords) = (left - point.distance(chord.end), chord.end, rest);
                    }
                    points[leg + 1] =
                        chords.first().map_or(point, |chord| point.move_towards(chord.end, left));
                }
            }
            _ => {
                let ordered = agent.ordered_direction();
                let mut direction = agent
                    .velocity
                    .try_normalize()
                    .unwrap_or_else(|| agent.heading * agent.heading.dot(agent.wanted).signum());
                let curvature = if agent.is_steered() { 0.0 } else { agent.curvature };
                let lock = 0.5 * stride / agent.settings.turning_radius;
                for leg in 0..LEGS {
                    let half = ordered.map_or(0.5 * stride * curvature, |to| {
                        0.5 * direction.perp_dot(to) / direction.dot(to).max(1e-3)
                    });
                    let half_turn = Vec2::new(1.0, half.clamp(-lock, lock)).normalize();
                    let middle = half_turn.rotate(direction);
                    (points[leg + 1], direction) =
                        (points[leg] + middle * stride, half_turn.rotate(middle));
                }
            }
        }
        Self { place, points }
    }

    /// The centre and the radius of a circle round it.
    pub(super) fn bounds(&self) -> (Vec2, f32) {
        let centre = self.points[LEGS / 2];
        (centre, self.points.iter().map(|point| point.distance(centre)).fold(0.0, f32::max))
    }

    /// Whether it comes within `room` of something that is at `other(leg)` after each leg.
    pub(super) fn meets(&self, other: impl Fn(usize) -> Vec2, room: f32) -> bool {
        (0..LEGS).any(|leg| {
            let [from, to] = [leg, leg + 1].map(|leg| other(leg) - self.points[leg]);
            let nearest = from.lerp(to, fraction_nearest(from, to, Vec2::ZERO));
            nearest.length_squared() < room * room
        })
    }

    /// There is no answer if the vehicle does not move.
    pub(super) fn beside(&self, point: Vec2) -> Option<Beside> {
        let legs = self.points.windows(2).enumerate().filter_map(|(leg, ends)| {
            let direction = (ends[1] - ends[0]).try_normalize()?;
            let fraction = fraction_nearest(ends[0], ends[1], point);
            let offset = point - ends[0].lerp(ends[1], fraction);
            let (aside, distance) = (direction.perp_dot(offset), offset.length());
            Some(Beside { direction, aside, distance, is_behind: leg == 0 && fraction == 0.0 })
        });
        legs.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }
}

/// How far along a segment its point nearest to `point` is, from 0 to 1.
fn fraction_nearest(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0)
}

impl Agent {
    /// The direction of the velocity that it has been told to keep, if that is its order.
    fn ordered_direction(&self) -> Option<Vec2> {
        match self.target {
            Some(crate::Target::Velocity(velocity)) if self.is_steered() => {
                velocity.xz().try_normalize()
            }
            _ => None,
        }
    }
}
