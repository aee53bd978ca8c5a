//! Keeps others out of the way of vehicles, which cannot step aside.
//!
//! Each moving vehicle shows its sweep. A walker that would meet it waits at the edge of the sweep, or steps out if it
//! is inside. Of two vehicles whose ways cross, one waits for the other in the same way.

use detour::Query;
use glam::Vec2;

use super::body::{Body, Role};
use super::sweep::{Beside, LEG_SECONDS, Sweep};
use super::velocity::Neighbourhood;
use crate::agent::{Agent, CornerKinds, Ground, StepInputs, Turn, level};

/// Others keep this multiple of both radii from the middle of a sweep.
const CLEARANCE_FACTOR: f32 = 1.2;
/// They close on its edge over this many seconds.
const RESPONSE: f32 = 0.35;
/// One that is crossing chooses its side by where it would be in this many seconds.
const MOMENTUM: f32 = 0.3;
/// Nobody waits for a vehicle that has been held up for this many seconds.
const STALLED: f32 = 3.0;

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct Vehicles {
    /// In order of place.
    sweeps: Vec<Sweep>,
}

impl Vehicles {
    /// Changes the wanted velocity of those who would get in a vehicle's way.
    pub(crate) fn clear_ways(
        &mut self,
        (inputs, query): (StepInputs<'_>, &mut Query),
        agents: &mut [Agent],
        around: Neighbourhood<'_>,
    ) {
        self.sweeps.clear();
        for (place, body) in
            around.bodies[..agents.len()].iter().enumerate().filter(|(_, body)| body.is_vehicle)
        {
            let speed = body.velocity.length().max(body.wanted.length());
            if speed > 0.1 * body.radius && agents[place].crossing.is_none() {
                self.sweeps.push(Sweep::of(&agents[place], place, speed));
            }
        }
        for sweep in &self.sweeps {
            let (vehicle, (centre, reach)) = (&around.bodies[sweep.place], sweep.bounds());
            let is_stalled = agents[sweep.place].stuck.delay > STALLED;
            // Another vehicle needs room to brake, and is taken to be about as fast.
            let range = 2.0 * reach + CLEARANCE_FACTOR * vehicle.radius + vehicle.range;
            around.of(sweep.place).grid.near(centre, range, |found| {
                for place in found.iter().map(|&place| place as usize) {
                    let Some(agent) = agents.get_mut(place) else { continue };
                    let body = &around.bodies[place];
                    let is_asked = place != sweep.place
                        && body.avoids_body(vehicle)
                        && agent.avoidance.turn == Turn::Free
                        && match body.role {
                            Role::Walking => !is_stalled && !body.prevails_over(vehicle),
                            Role::Resting => body.pushable && !body.prevails_over(vehicle),
                            Role::Fixed | Role::Absent => false,
                        };
                    if is_asked && body.is_vehicle {
                        self.give_way(agent, (place, body), (sweep, vehicle));
                    } else if is_asked {
                        let ground = inputs.ground(&agent.settings, query);
                        agent.keep_out(&ground, body, (sweep, vehicle));
                    }
                }
                true
            });
        }
    }

    /// Slows a vehicle that would cross the way of another, if it is the one to wait. Those that are in each other's
    /// way already swerve instead.
    fn give_way(
        &self,
        agent: &mut Agent,
        (place, own): (usize, &Body),
        (sweep, other): (&Sweep, &Body),
    ) {
        let Ok(index) = self.sweeps.binary_search_by_key(&place, |sweep| sweep.place) else {
            return;
        };
        let (own_sweep, room) =
            (&self.sweeps[index], CLEARANCE_FACTOR * (own.radius + other.radius));
        if !sweep.meets(|leg| own_sweep.points[leg], room) {
            return;
        }
        let touching = own.radius + other.radius;
        let is_on =
            |sweep: &Sweep, point| sweep.beside(point).is_some_and(|it| it.distance < touching);
        let rank = |body: &Body| (body.role == Role::Fixed, body.mass, body.priority, body.number);
        if is_on(sweep, own.position)
            || rank(own) > rank(other) && !is_on(own_sweep, other.position)
        {
            return;
        }
        let Some(beside) = sweep.beside(own.position).filter(|it| !it.is_behind) else { return };
        let gap = (beside.distance - room).max(0.0);
        let speed = (gap * agent.settings.acceleration).sqrt().min(gap / RESPONSE);
        agent.wanted = agent.wanted.clamp_length_max(speed);
    }
}

impl Agent {
    fn keep_out(&mut self, ground: &Ground<'_>, own: &Body, (sweep, vehicle): (&Sweep, &Body)) {
        let room = CLEARANCE_FACTOR * (own.radius + vehicle.radius);
        // It stops at the end of its path.
        let stop = self.distance_to_corner(CornerKinds::End);
        let would_meet = |velocity: Vec2| {
            let shift =
                |leg| (velocity * (leg as f32 * LEG_SECONDS)).clamp_length_max(stop.min(1e9));
            sweep.meets(|leg| own.position + shift(leg), room)
        };
        // One that has slowed for the vehicle takes time to gather speed, and must not dash across after all.
        if !would_meet(self.wanted) && !would_meet(self.wanted.midpoint(self.velocity)) {
            return;
        }
        let Some(beside) = sweep.beside(own.position).filter(|it| !it.is_behind) else { return };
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
