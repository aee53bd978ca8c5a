//! Steers a vehicle round what will not make way for it.
//!
//! It tries a fan of arcs that it could drive against the courses of the others, as the dynamic window approach does
//! (Fox et al. 1997). It takes the one that gets far with little turning, and brakes for whatever ends that one.

use glam::Vec2;

use super::body::{Body, Role};
use super::sweep::{LEGS, Sweep, slope_towards};
use super::vehicles::Vehicles;
use super::velocity::{Neighbourhood, WEDGED_DELAY};
use crate::agent::{Agent, Ground, Manoeuvre, level};

/// The turns that are tried to either side, as cosine and sine.
const TURNS: [Vec2; 5] = [
    Vec2::new(0.99, 0.141),
    Vec2::new(0.94, 0.341),
    Vec2::new(0.8, 0.6),
    Vec2::new(0.5, 0.866),
    Vec2::new(0.0, 1.0),
];
/// What a radian off its way costs, one off its last choice, and a turn to the left, as parts of a sweep's length.
const TURN_COST: f32 = 0.3;
const CHANGE_COST: f32 = 0.1;
const LEFT_COST: f32 = 0.06;
/// The parts of its speed at which it tries its own way, to let another go first, each with its cost.
const WAITS: [(f32, f32); 2] = [(0.5, 0.035), (0.2, 0.16)];
/// Two go the same way, or opposite ways, when the cosine between them is beyond this.
const PARALLEL: f32 = 0.7;
/// The seconds of delay over which those costs fade.
const PATIENCE: f32 = 4.0;
/// It passes others at this multiple of both radii.
const CLEARANCE_FACTOR: f32 = 1.15;
/// The most others that are looked at; the nearest are kept.
const CAPACITY: usize = 12;
/// One that may reverse does so once it has been held up for this many seconds,
const BACKING_DELAY: f32 = 1.0;
/// by at least this part of its turning radius, at this part of its speed,
const BACKING_DISTANCE: f32 = 0.5;
const BACKING_SPEED: f32 = 0.5;
/// and then not for this many seconds.
const BACKING_PAUSE: f32 = 2.5;

/// One of the ways that a vehicle could drive.
#[derive(Clone, Copy)]
struct Choice {
    /// The direction to turn to, or zero to keep to its plan.
    aim: Vec2,
    speed: f32,
    /// How far it then gets.
    limit: f32,
}

/// Somebody whom a vehicle must steer clear of.
#[derive(Clone, Copy)]
struct Hazard<'a> {
    body: &'a Body,
    sweep: Option<&'a Sweep>,
    distance: f32,
    room: f32,
    /// The seconds after which it is taken to have stopped.
    stops_after: f32,
}

impl Hazard<'_> {
    fn position_after(&self, seconds: f32) -> Vec2 {
        let shift = self.body.velocity * seconds.min(self.stops_after);
        self.sweep.map_or(self.body.position + shift, |sweep| sweep.at(shift.length()))
    }
}

struct Hazards<'a>([Option<Hazard<'a>>; CAPACITY]);

impl<'a> Hazards<'a> {
    fn add(&mut self, hazard: Hazard<'a>) {
        let mut new = Some(hazard);
        for kept in &mut self.0 {
            if new.is_some_and(|new| kept.is_none_or(|kept| new.distance < kept.distance)) {
                std::mem::swap(kept, &mut new);
            }
        }
    }

    /// How far a sweep is clear of them, unless all of it is.
    fn limit(&self, sweep: &Sweep) -> Option<f32> {
        let meeting = |it: &Hazard<'_>| sweep.meets(|seconds| it.position_after(seconds), it.room);
        self.0.iter().flatten().filter_map(meeting).reduce(f32::min)
    }
}

impl Agent {
    /// The velocity that a vehicle on its way steers for.
    #[inline(never)]
    pub(super) fn swerve(
        &mut self,
        ground: &Ground<'_>,
        (around, vehicles): (Neighbourhood<'_>, &Vehicles),
        index: usize,
    ) -> Vec2 {
        let Manoeuvre { aim: last_aim, backing } = self.manoeuvre;
        self.manoeuvre.backing = (backing - around.seconds).max(0.0);
        if backing > BACKING_PAUSE {
            return steer(self.gear_for(last_aim), last_aim, BACKING_SPEED * self.top_speed());
        }
        self.manoeuvre.aim = Vec2::ZERO;
        let (direction, speed) = (self.gear_for(self.wanted), self.wanted.length());
        let planned = self.planned_sweep(direction, speed);
        let hazards = self.hazards((around, vehicles), index, &planned);
        let Some(limit) = hazards.limit(&planned).filter(|_| direction != Vec2::ZERO) else {
            return self.wanted;
        };
        let Choice { aim, speed, limit } =
            self.best_arc(ground, &hazards, (&planned, limit), last_aim);
        self.manoeuvre.aim = aim;
        let standoff = self.standoff() * if aim == Vec2::ZERO { 1.0 } else { self.patience() };
        let room = (limit - standoff).max(0.0);
        let speed = speed.min((room * self.settings.acceleration).sqrt()).min(2.0 * room);
        let is_stuck = self.stuck.delay > BACKING_DELAY && room < 0.25 * self.settings.radius;
        if is_stuck && backing == 0.0 && self.settings.may_reverse {
            self.begin_backing(direction, aim, around.bodies[index].tie_break().x);
        }
        if aim == Vec2::ZERO {
            self.wanted.clamp_length_max(speed)
        } else {
            steer(direction, aim, speed)
        }
    }

    fn hazards<'a>(
        &self,
        (around, vehicles): (Neighbourhood<'a>, &'a Vehicles),
        index: usize,
        planned: &Sweep,
    ) -> Hazards<'a> {
        let (own, mut hazards) = (&around.bodies[index], Hazards([None; CAPACITY]));
        let rank = |body: &Body| (body.mass, body.priority, body.number);
        around.grid.near(own.position, own.radius + 2.0 * planned.length(), |found| {
            for place in found.iter().map(|&place| place as usize).filter(|&it| it != index) {
                let body = &around.bodies[place];
                let (offset, agreement) =
                    (body.position - own.position, body.heading.dot(own.heading));
                let is_pinned = self.stuck.delay > WEDGED_DELAY && body.role == Role::Resting;
                let (distance, touching) = (offset.length(), own.radius + body.radius);
                let is_behind = offset.dot(own.heading) < -0.5 * distance && agreement > PARALLEL;
                if !own.avoids_body(body)
                    || own.prevails_over(body) && !is_pinned
                    || is_behind
                    || own.joins(body)
                {
                    continue;
                }
                // Where their ways merge or cross, one of the two counts on the other to stop.
                let gives_way = body.role == Role::Walking
                    && if agreement > PARALLEL {
                        (offset.dot(own.heading + body.heading), body.number) < (0.0, own.number)
                    } else {
                        agreement > -PARALLEL && rank(body) < rank(own)
                    };
                hazards.add(Hazard {
                    body,
                    sweep: vehicles.sweep_of(place),
                    distance,
                    // The margin covers neither where it is nor where it is going.
                    room: (0.99 * body.position.distance(planned.points[LEGS]))
                        .clamp(touching, CLEARANCE_FACTOR * touching)
                        .min(0.99 * distance),
                    stops_after: if gives_way {
                        body.velocity.length() / self.settings.acceleration
                    } else {
                        f32::MAX
                    },
                });
            }
            true
        });
        hazards
    }

    fn best_arc(
        &self,
        ground: &Ground<'_>,
        hazards: &Hazards<'_>,
        (planned, limit): (&Sweep, f32),
        last_aim: Vec2,
    ) -> Choice {
        let (direction, way) = (self.gear_for(self.wanted), self.wanted.normalize_or_zero());
        let turns = TURNS.into_iter().flat_map(|turn| [turn, Vec2::new(turn.x, -turn.y)]);
        let mut best = Choice { aim: Vec2::ZERO, speed: planned.speed, limit };
        let mut best_score = limit / planned.length();
        for (part, cost) in WAITS {
            let speed = part * planned.speed;
            let limit = hazards.limit(&Sweep { speed, ..*planned }).unwrap_or(planned.length());
            let score = limit / planned.length() - cost;
            if score > best_score {
                (best, best_score) = (Choice { speed, limit, ..best }, score);
            }
        }
        for turn in [Vec2::X].into_iter().chain(turns) {
            let aim = turn.rotate(direction).normalize();
            let cost = TURN_COST * aim.distance(way)
                + if last_aim == Vec2::ZERO { 0.0 } else { CHANGE_COST * aim.distance(last_aim) }
                + if turn.y < 0.0 { LEFT_COST } else { 0.0 };
            let score = |limit: f32| limit / planned.length() - cost * self.patience();
            let sweep = self.sweep_towards(direction, aim, planned.speed);
            let limit = hazards.limit(&sweep).unwrap_or(sweep.length());
            if score(limit) > best_score {
                let wall = self.distance_to_wall(ground, &sweep);
                // One that may not reverse would never get away from a wall that it had driven up to.
                let is_trap = wall.is_some() && !self.settings.may_reverse;
                let limit = wall.map_or(limit, |wall| wall.min(limit));
                if score(limit) > best_score && !is_trap {
                    (best, best_score) = (Choice { aim, speed: sweep.speed, limit }, score(limit));
                }
            }
        }
        best
    }

    /// How far a sweep stays on the mesh, unless all of it does.
    fn distance_to_wall(&self, ground: &Ground<'_>, sweep: &Sweep) -> Option<f32> {
        let (mut from, mut distance) = (self.position()?, 0.0);
        for &to in sweep.points[2..].iter().step_by(2) {
            let ray = ground.mesh.cast_ray(from, level(to), &ground.filter).ok()?;
            distance += 2.0 * sweep.stride * ray.fraction();
            if ray.is_blocked() {
                return Some(distance);
            }
            from = ray.position();
        }
        None
    }

    /// From 1 down, as it is held up. It then minds detours less, and drives closer on them.
    fn patience(&self) -> f32 {
        (1.0 - self.stuck.delay / PATIENCE).max(0.1)
    }

    /// How far short of a hazard it stops. One that may not reverse keeps the room to turn out past its like.
    fn standoff(&self) -> f32 {
        let crate::AgentSettings { radius, turning_radius, may_reverse, .. } = self.settings;
        if may_reverse {
            0.0
        } else {
            2.0 * (radius * (radius + turning_radius)).sqrt() - 2.0 * radius
        }
    }

    /// It backs with the opposite lock, which swings its nose towards `aim`, or else to the right. Vehicles that jam
    /// together differ in `spread`, from 0 to 1, and so do not all come back together.
    fn begin_backing(&mut self, direction: Vec2, aim: Vec2, spread: f32) {
        let side = if direction.perp_dot(aim) < 0.0 { -1.0 } else { 1.0 };
        let speed = BACKING_SPEED * self.top_speed();
        let seconds = (BACKING_DISTANCE + spread) * self.settings.turning_radius / speed;
        self.manoeuvre = Manoeuvre {
            aim: -Vec2::new(1.0, side).normalize().rotate(direction),
            backing: BACKING_PAUSE + seconds + 0.5 * speed / self.settings.acceleration,
        };
    }
}

/// The velocity that turns a vehicle from `direction` towards `aim`.
fn steer(direction: Vec2, aim: Vec2, speed: f32) -> Vec2 {
    Vec2::new(1.0, slope_towards(direction, aim)).normalize().rotate(direction) * speed
}
