//! Keeps the ground at the end of a dock clear for whoever lands there.
//!
//! Those who stand round a landing step back, each further than the one before. So a carrier fills from the rear, and
//! is full when nobody can step back.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{DockState, Frames};
use crate::AgentSettings;
use crate::agent::{Agent, StepInputs, Turn, level};
use crate::avoiding::{Body, Grid, Role};
use crate::dock::Side;

/// Those who keep back leave room for this many at the landing.
pub(super) const ROOM: f32 = 5.0;
/// They are looked for within this many radii,
const RANGE: f32 = 16.0;
/// and step back at this part of their speed.
const BACKING: f32 = 0.6;
/// A landing is clear of a body that is this part of both radii away.
const CLEAR: f32 = 0.95;
/// A landing with this many radii of ground before it can take one agent on the heels of another,
const ROOMY: f32 = 6.0;
/// if that one walks on at this part of its speed.
const WALKING_ON: f32 = 0.3;
/// Those who wait leave a lane that reaches this multiple of both radii to each side.
const LANE: f32 = 1.3;

/// How far from a landing the agent of this rank keeps, in radii. Half a disc of that radius holds those before it.
pub(super) fn distance_for(rank: f32) -> f32 {
    0.6 + 1.7 * rank.sqrt()
}

/// Where an agent would land.
#[derive(Clone, Copy, Debug)]
pub(super) struct Landing {
    pub side: Side,
    pub point: Vec3,
    /// The agent's, on that mesh.
    pub settings: AgentSettings,
    /// The direction in which it walks on.
    inward: Vec2,
    is_roomy: bool,
}

/// The agents, with the bodies and grids of this slice.
pub(super) struct Slice<'a> {
    pub inputs: StepInputs<'a>,
    pub frames: &'a Frames,
    pub agents: &'a mut [Agent],
    pub bodies: &'a mut [Body],
    pub grids: &'a [Grid],
}

impl<'a> Slice<'a> {
    /// Lets the others see what an agent wants now.
    pub(super) fn show(&mut self, place: usize) {
        self.bodies[place] = Body { space: self.bodies[place].space, ..self.agents[place].body() };
    }

    /// Visits the places of the agents within `range` of a landing, on its storey.
    pub(super) fn near(&self, landing: &Landing, range: f32, mut visit: impl FnMut(usize)) {
        let grid = &self.grids[usize::from(self.frames.space_of(landing.settings.mesh))];
        let AgentSettings { height, avoids, .. } = landing.settings;
        let there = Body {
            floor: landing.point.y,
            top: landing.point.y + height,
            avoids,
            ..Body::default()
        };
        grid.near(landing.point.xz(), range, |found| {
            let places = found.iter().map(|&place| place as usize);
            places
                .filter(|&place| {
                    place < self.agents.len() && there.avoids_body(&self.bodies[place])
                })
                .for_each(&mut visit);
            true
        });
    }

    /// Where the agent at `place` would stand at one side of a dock.
    pub(super) fn landing(&self, state: &DockState, side: Side, place: usize) -> Option<Landing> {
        let end = state.dock.end(side);
        let settings = AgentSettings { mesh: end.mesh, ..self.agents[place].settings };
        let ground = state.landing(side, self.inputs, &settings)?;
        let (mesh, filter) = self.inputs.of(&settings);
        // The dock's own point may lie on the ground, and then gives no direction.
        let to_centre = (mesh.polygon(ground.polygon)?.centre().point - ground.point).xz();
        let bias = to_centre.normalize_or_zero() * (0.1 * settings.radius);
        let inward = ((ground.point - end.point).xz() + bias).normalize_or_zero();
        let ahead = ground.point + level(inward) * (ROOMY * settings.radius);
        let is_roomy = mesh.cast_ray(ground, ahead, &filter).is_ok_and(|ray| !ray.is_blocked());
        Some(Landing { side, point: ground.point, settings, inward, is_roomy })
    }

    /// Whether a landing will be free when the agent at `place` gets there.
    pub(super) fn is_clear(&self, landing: &Landing, place: usize, is_following: bool) -> bool {
        let (radius, mut is_clear) = (landing.settings.radius, landing.is_roomy || !is_following);
        self.near(landing, radius, |other| {
            let (agent, body) = (&self.agents[other], &self.bodies[other]);
            let walks_on = landing.is_roomy
                && body.velocity.dot(landing.inward) > WALKING_ON * agent.top_speed();
            is_clear &= walks_on
                || agent.settings.mesh == self.agents[place].settings.mesh
                || body.position.distance(landing.point.xz()) >= CLEAR * (radius + body.radius);
        });
        is_clear
    }

    /// Has those who stand round a landing, or mean to, step back from it: all if it `is_due` to be used, and
    /// otherwise those who wait for a dock. `exempt` are on their way to cross.
    pub(super) fn make_room(
        &mut self,
        landing: &Landing,
        is_due: bool,
        exempt: &[usize],
        bystanders: &mut Vec<(u32, usize)>,
    ) {
        let radius = landing.settings.radius;
        bystanders.clear();
        self.near(landing, RANGE * radius, |place| {
            let (agent, body) = (&self.agents[place], &self.bodies[place]);
            let stays = body.role == Role::Resting
                || body.goal.distance(landing.point) < distance_for(ROOM) * radius;
            let makes_way = matches!(agent.avoidance.turn, Turn::Clear(_));
            let is_asked = (is_due || agent.dock().is_some()) && !exempt.contains(&place);
            if stays && body.pushable && !makes_way && is_asked {
                bystanders.push((body.position.distance(landing.point.xz()).to_bits(), place));
            }
        });
        bystanders.sort_unstable();
        for (rank, &(_, place)) in (0..).zip(&*bystanders) {
            if let Some(wanted) = self.step_back(landing, &self.agents[place], rank as f32) {
                self.agents[place].wanted = wanted;
                self.agents[place].stuck.reset_delay();
                self.show(place);
            }
        }
    }

    /// The velocity that a bystander of this rank should want, if not its own.
    fn step_back(&self, landing: &Landing, agent: &Agent, rank: f32) -> Option<Vec2> {
        let size = landing.settings.radius.midpoint(agent.settings.radius);
        let (offset, speed) = ((agent.point - landing.point).xz(), BACKING * agent.top_speed());
        let spare = offset.length() - size * distance_for(rank + ROOM - 2.0);
        let away = (offset + landing.inward * (0.5 * size)).normalize_or(landing.inward);
        let wanted = if spare < 0.0 {
            away * speed
        } else if spare < size && agent.wanted.dot(away) < 0.0 {
            Vec2::ZERO
        } else {
            agent.wanted
        };
        if agent.is_vehicle() {
            return (spare < 0.0).then(|| agent.within_lock(wanted));
        }
        let aside = landing.inward.perp_dot(offset);
        let out = landing.inward.perp() * aside.signum();
        let depth = 2.0 * LANE * size - aside.abs();
        let is_by_lane = landing.side == Side::Shore && agent.dock().is_some() && depth > -size;
        let outward = match is_by_lane {
            true if depth <= 0.0 => 0.0,
            true if self.can_step(agent, out * depth) => speed,
            _ => f32::MIN,
        };
        let wanted = wanted + out * (outward - wanted.dot(out)).max(0.0);
        (wanted != agent.wanted).then(|| wanted.clamp_length_max(agent.settings.speed))
    }

    fn can_step(&self, agent: &Agent, step: Vec2) -> bool {
        let ((mesh, filter), to) = (self.inputs.of(&agent.settings), level(step));
        let ray =
            agent.position().and_then(|from| mesh.cast_ray(from, from.point + to, &filter).ok());
        ray.is_some_and(|ray| !ray.is_blocked())
    }
}
