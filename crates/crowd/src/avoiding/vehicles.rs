//! Keeps others out of the way of vehicles, which cannot step aside.
//!
//! Each moving vehicle shows its sweep. A walker that would meet it waits at the edge of the sweep, or steps out if it
//! is inside.

use detour::Query;
use glam::Vec2;

use super::body::{Body, Role};
use super::sweep::{Beside, Sweep};
use super::velocity::Neighbourhood;
use crate::agent::{Agent, CornerKinds, Ground, StepInputs, Turn, level};

/// Others keep this multiple of both radii from the middle of a sweep.
const CLEARANCE_FACTOR: f32 = 1.2;
/// They close on its edge over this many seconds.
const RESPONSE: f32 = 0.35;
/// One that is crossing chooses its side by where it would be in this many seconds.
const MOMENTUM: f32 = 0.3;
/// They look this many seconds ahead, from up to this many of its radii beyond the edge.
const HORIZON: f32 = 2.4;
const APPROACH: f32 = 2.0;
/// Nobody waits for a vehicle that has been held up for this many seconds.
const STALLED: f32 = 3.0;

/// The sweep of the vehicle at a place.
#[derive(Debug)]
struct Shown {
    place: usize,
    sweep: Sweep,
    is_swerving: bool,
}

/// The sweeps of this slice, in order of their vehicles' places.
#[derive(Debug, Default)]
pub(crate) struct Vehicles(Vec<Shown>);

impl Vehicles {
    /// Finds the sweeps, and changes the wanted velocity of those who would get in their way.
    pub(crate) fn clear_ways(
        &mut self,
        (inputs, query): (StepInputs<'_>, &mut Query),
        agents: &mut [Agent],
        around: Neighbourhood<'_>,
    ) {
        self.0.clear();
        for (place, (agent, body)) in agents.iter().zip(around.bodies).enumerate() {
            if !body.is_vehicle {
                continue;
            }
            let speed = body.velocity.length().max(body.wanted.length());
            if speed > 0.1 * body.radius && agent.rare.crossing.is_none() {
                let is_swerving = agent.manoeuvre.aim != Vec2::ZERO;
                self.0.push(Shown { place, sweep: agent.sweep(speed), is_swerving });
            }
        }
        for Shown { place, sweep, .. } in &self.0 {
            let (vehicle, is_stalled) =
                (&around.bodies[*place], agents[*place].stuck.delay > STALLED);
            let range = 0.5 * sweep.length()
                + (CLEARANCE_FACTOR + APPROACH) * vehicle.radius
                + RESPONSE * sweep.speed;
            around.of(*place).grid.near(sweep.at(0.5 * sweep.length()), range, |found| {
                for place in found.iter().map(|&place| place as usize) {
                    let body = &around.bodies[place];
                    let may_yield = match body.role {
                        Role::Walking => !is_stalled,
                        Role::Resting => body.pushable,
                        Role::Fixed | Role::Absent => false,
                    };
                    if may_yield
                        && !body.is_vehicle
                        && body.avoids_body(vehicle)
                        && !body.prevails_over(vehicle)
                        && let Some(agent) =
                            agents.get_mut(place).filter(|it| it.avoidance.turn == Turn::Free)
                    {
                        agent.keep_out(
                            &inputs.ground(&agent.settings, query),
                            body,
                            (sweep, vehicle),
                        );
                    }
                }
                true
            });
        }
    }

    /// The sweep of a vehicle that keeps to its plan. Two that counted on each other's swerves would both give them up.
    pub(super) fn sweep_of(&self, place: usize) -> Option<&Sweep> {
        let shown = &self.0[self.0.binary_search_by_key(&place, |it| it.place).ok()?];
        (!shown.is_swerving).then_some(&shown.sweep)
    }
}

impl Agent {
    fn keep_out(&mut self, ground: &Ground<'_>, own: &Body, (sweep, vehicle): (&Sweep, &Body)) {
        let room = CLEARANCE_FACTOR * (own.radius + vehicle.radius);
        // It stops at the end of its path.
        let stop = self.distance_to_corner(CornerKinds::End);
        let would_meet = |velocity: Vec2| {
            let course =
                |seconds: f32| own.position + (velocity * seconds).clamp_length_max(stop.min(1e9));
            sweep.meets(course, room).is_some_and(|distance| distance < HORIZON * sweep.speed)
        };
        // One that has slowed for the vehicle takes time to gather speed, and must not dash across after all.
        if !would_meet(self.wanted) && !would_meet(self.wanted.midpoint(self.velocity)) {
            return;
        }
        let Some(beside) = sweep.beside(own.position, vehicle.radius) else { return };
        let Some(side) = self.side_to_take(ground, &beside, own.radius + vehicle.radius) else {
            return;
        };
        let (outward, speed) = (beside.direction.perp() * side, self.top_speed());
        let least = ((room - side * beside.aside) / RESPONSE).min(speed);
        let missing = least - self.wanted.dot(outward);
        if missing > 0.0 {
            let most = (speed * speed - least.max(0.0) * least.max(0.0)).max(0.0).sqrt();
            let along = self.wanted.dot(beside.direction).clamp(-most, most);
            self.wanted = outward * least + beside.direction * along;
        }
    }

    /// 1 for the right of a sweep and -1 for its left: the nearer, unless a wall leaves no room there.
    fn side_to_take(&self, ground: &Ground<'_>, beside: &Beside, touching: f32) -> Option<f32> {
        if beside.aside.abs() >= touching {
            return Some(beside.aside.signum());
        }
        let (from, right) = (self.position()?, beside.direction.perp());
        let nearer = (beside.aside + MOMENTUM * self.velocity.dot(right)).signum();
        [nearer, -nearer].into_iter().find(|side| {
            let to = from.point + level(right * (side * touching - beside.aside));
            ground.mesh.cast_ray(from, to, &ground.filter).is_ok_and(|ray| !ray.is_blocked())
        })
    }
}
