//! The ground that a vehicle is about to drive over.

use glam::{Vec2, Vec3Swizzles};

use crate::Target;
use crate::agent::{Agent, Chord};

/// A sweep is this many legs of equal length.
pub(super) const LEGS: usize = 8;
/// A leg takes at least this long.
const LEG_SECONDS: f32 = 0.3;
/// A vehicle that is beside its curve is expected to keep this part of that distance after each leg.
const STRAYING: f32 = 0.6;

/// Where a vehicle's centre will be, now and after each leg.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sweep {
    pub points: [Vec2; LEGS + 1],
    /// The length of a leg, unless the vehicle stops in it.
    pub stride: f32,
    pub speed: f32,
}

/// Where a point is beside a sweep.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beside {
    /// The way that the vehicle goes there.
    pub direction: Vec2,
    /// How far the point is to the right.
    pub aside: f32,
}

impl Agent {
    /// The sweep of a vehicle that goes on as it does, at `speed`.
    pub(super) fn sweep(&self, speed: f32) -> Sweep {
        let direction = self.velocity.try_normalize().unwrap_or_else(|| self.gear_for(self.wanted));
        if !self.is_steered() {
            self.sweep_turning(direction, speed, |_, stride| stride * self.curvature)
        } else if self.manoeuvre.aim != Vec2::ZERO {
            self.sweep_towards(direction, self.manoeuvre.aim, speed)
        } else {
            self.planned_sweep(direction, speed)
        }
    }

    /// The same with nothing in its way.
    pub(super) fn planned_sweep(&self, direction: Vec2, speed: f32) -> Sweep {
        let curve = self.route.curve.as_ref().filter(|_| self.machine.is_following());
        match (curve.and_then(|curve| curve.chords.get(curve.current..)), self.target) {
            (Some([start, chords @ ..]), _) if !chords.is_empty() => {
                self.sweep_along(start.end, chords, speed)
            }
            (_, Some(Target::Velocity(velocity))) => {
                self.sweep_towards(direction, velocity.xz(), speed)
            }
            _ => self.sweep_towards(direction, self.wanted, speed),
        }
    }

    /// It turns from `direction` to `aim` as tightly as it can, and then drives straight on.
    pub(super) fn sweep_towards(&self, direction: Vec2, aim: Vec2, speed: f32) -> Sweep {
        self.sweep_turning(direction, speed, |direction, _| slope_towards(direction, aim))
    }

    /// The way that a vehicle drives off for a velocity: its heading, or the reverse.
    pub(super) fn gear_for(&self, velocity: Vec2) -> Vec2 {
        let is_reversing = self.settings.may_reverse && self.heading.dot(velocity) < 0.0;
        if is_reversing { -self.heading } else { self.heading }
    }

    /// A slow vehicle must still look as far as it takes to swerve.
    fn sweep_from_here(&self, speed: f32) -> Sweep {
        let least = (self.settings.turning_radius + 4.0 * self.settings.radius) / LEGS as f32;
        Sweep { points: [self.point.xz(); LEGS + 1], stride: least.max(speed * LEG_SECONDS), speed }
    }

    /// `turn` gives the angle of a leg from its first direction and its length.
    fn sweep_turning(
        &self,
        mut direction: Vec2,
        speed: f32,
        turn: impl Fn(Vec2, f32) -> f32,
    ) -> Sweep {
        let mut sweep = self.sweep_from_here(speed);
        let lock = (sweep.stride / self.settings.turning_radius).min(1.0);
        for leg in 0..LEGS {
            let half_turn =
                Vec2::new(2.0, turn(direction, sweep.stride).clamp(-lock, lock)).normalize();
            let middle = half_turn.rotate(direction);
            sweep.points[leg + 1] = sweep.points[leg] + middle * sweep.stride;
            direction = half_turn.rotate(middle);
        }
        sweep
    }

    fn sweep_along(&self, start: Vec2, mut chords: &[Chord], speed: f32) -> Sweep {
        let mut sweep = self.sweep_from_here(speed);
        let mut point =
            start.lerp(chords[0].end, fraction_nearest(start, chords[0].end, sweep.points[0]));
        let mut offset = sweep.points[0] - point;
        for next in &mut sweep.points[1..] {
            let mut left = sweep.stride;
            while let [chord, rest @ ..] = chords
                && point.distance(chord.end) <= left
            {
                (left, point, chords) = (left - point.distance(chord.end), chord.end, rest);
            }
            point = chords.first().map_or(point, |chord| point.move_towards(chord.end, left));
            offset *= STRAYING;
            *next = point + offset;
        }
        sweep
    }
}

impl Sweep {
    pub(super) fn length(&self) -> f32 {
        self.stride * LEGS as f32
    }

    /// The point that is this far along it, or its end.
    pub(super) fn at(&self, distance: f32) -> Vec2 {
        let legs = (distance / self.stride).min(LEGS as f32);
        let leg = (legs as usize).min(LEGS - 1);
        self.points[leg].lerp(self.points[leg + 1], legs - leg as f32)
    }

    /// How far the vehicle gets before it is within `room` of something that is at `other(seconds)`, if it ever is.
    pub(super) fn meets(&self, other: impl Fn(f32) -> Vec2, room: f32) -> Option<f32> {
        let (seconds, mut from) = (self.stride / self.speed, other(0.0) - self.points[0]);
        (0..LEGS).find_map(|leg| {
            let to = other((leg + 1) as f32 * seconds) - self.points[leg + 1];
            let offset = std::mem::replace(&mut from, to);
            let shift = to - offset;
            let (closing, excess) = (-offset.dot(shift), offset.length_squared() - room * room);
            let discriminant = closing * closing - shift.length_squared() * excess;
            let fraction = if excess <= 0.0 {
                0.0
            } else if closing > 0.0 && discriminant > 0.0 {
                excess / (closing + discriminant.sqrt())
            } else {
                return None;
            };
            (fraction <= 1.0).then_some((leg as f32 + fraction) * self.stride)
        })
    }

    /// There is no answer for a point that the vehicle has passed by `tail`.
    pub(super) fn beside(&self, point: Vec2, tail: f32) -> Option<Beside> {
        let legs = self.points.windows(2).filter_map(|ends| {
            let nearest = ends[0].lerp(ends[1], fraction_nearest(ends[0], ends[1], point));
            Some((nearest, (ends[1] - ends[0]).try_normalize()?))
        });
        let distance = |&(nearest, _): &(Vec2, Vec2)| nearest.distance_squared(point);
        let (nearest, direction) = legs.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (direction.dot(point - nearest) > -tail)
            .then(|| Beside { direction, aside: direction.perp_dot(point - nearest) })
    }
}

/// The tangent of the angle from `direction` to `aim`, or of half a right angle if that is less.
pub(super) fn slope_towards(direction: Vec2, aim: Vec2) -> f32 {
    let aside = direction.perp_dot(aim);
    match direction.dot(aim) {
        _ if aim == Vec2::ZERO => 0.0,
        ahead if ahead > aside.abs() => aside / ahead,
        _ => aside.signum(),
    }
}

/// How far along a segment its point nearest to `point` is, from 0 to 1.
fn fraction_nearest(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    ((point - from).dot(to - from) / from.distance_squared(to).max(1e-20)).clamp(0.0, 1.0)
}
