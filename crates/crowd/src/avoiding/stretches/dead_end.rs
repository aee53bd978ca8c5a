//! Lets two agents change places in single file.
//!
//! One whose place is near the mouth of a dead end cannot make way for one who must go deeper. So it comes out, which
//! makes the other back out before it, waits until the other has gone in, and follows. This is the swap of Push and
//! Swap (Luna and Bekris 2011), without the grid.

use detour::{Exploration, Path};
use glam::{Vec2, Vec3Swizzles};

use super::Stretches;
use super::claim::Claim;
use crate::agent::{Agent, Ground, Narrowness, StepInputs};
use crate::avoiding::Body;
use crate::following::Section;

/// How far an agent looks for the way out, in radii.
const RANGE: f32 = 200.0;
/// A place is wide if no wall is within this many radii of it.
const WIDE: f32 = 1.2;
/// Those within this many radii of each other go in by the depth of their places.
const QUEUE_RANGE: f32 = 30.0;
/// At most this many ways out are looked for in one update.
const SEARCHES: usize = 8;

#[derive(Debug, Default)]
pub(super) struct ExitSearch {
    exploration: Exploration,
    path: Path,
}

impl ExitSearch {
    /// Writes the sections of the way to the nearest wide place that does not begin along `inward`.
    fn run(
        &mut self,
        ground: &mut Ground<'_>,
        agent: &Agent,
        inward: Vec2,
        sections: &mut Vec<Section>,
    ) -> Option<()> {
        let (start, radius) = (agent.position()?, agent.settings.radius);
        let Ground { mesh, filter, query } = ground;
        self.exploration.within_circle(mesh, start, RANGE * radius, filter).ok()?;
        self.exploration.reached().find(|reached| {
            let Some(centre) = mesh.polygon(reached.entry.polygon).map(|it| it.centre()) else {
                return false;
            };
            query.nearest_wall(mesh, centre, WIDE * radius, filter).is_ok_and(|wall| wall.is_none())
                && self.exploration.path_to(mesh, centre, &mut self.path).unwrap_or(false)
                && self.path.links().is_empty()
                && self
                    .path
                    .points()
                    .get(1)
                    .is_some_and(|next| (*next - start.point).xz().dot(inward) < 0.0)
        })?;
        let scan = agent.scan(Narrowness::SingleFile);
        scan.run(ground, start, self.path.waypoints().skip(1), sections).then_some(())
    }
}

impl Stretches {
    /// Whether a claim's agent should stay outside, because its place is on the way of one who must go deeper.
    pub(super) fn would_shut_out(&self, index: usize, bodies: &[Body]) -> bool {
        let own = &self.claims[index];
        let Body { radius, space, .. } = bodies[own.place];
        let ([first, .., place], true) = (&own.sections[..], own.ends_inside() && !own.is_inside())
        else {
            return false;
        };
        let mut others =
            self.claims.iter().filter(|other| other.ends_inside() && !other.is_inside());
        others.any(|other| {
            let is_at_place = |section: &Section| {
                section.point.distance(place.point) < 1.5 * radius
                    && section.direction.dot(place.direction) > 0.0
            };
            bodies[other.place].space == space
                && other.sections[0].point.distance(first.point) < QUEUE_RANGE * radius
                && other.path_end.distance(own.path_end) > 2.0 * radius
                && other.sections.iter().rev().skip(2).any(is_at_place)
        })
    }

    /// Starts trapped agents on their way out, and ends the wait of those whose turn it is to go back in.
    pub(super) fn empty_dead_ends(&mut self, inputs: StepInputs<'_>, agents: &mut [Agent]) {
        for index in 0..self.claims.len() {
            let Some(other) = self.claims[index].exit_for.filter(|_| self.claims[index].is_out())
            else {
                continue;
            };
            let awaited = self.claims.iter().find(|claim| claim.agent == other);
            if awaited.is_none_or(|claim| claim.is_granted && claim.is_inside()) {
                self.claims[index].sections.clear();
            }
        }
        let scratch = &mut self.scratch;
        for (place, blocked) in scratch.trapped.drain(..).take(SEARCHES) {
            let (agent, blocked) = (&agents[place], &self.claims[blocked]);
            let distance =
                |section: &&Section| section.point.distance_squared(agent.point).to_bits();
            let Some(inward) = blocked.sections.iter().min_by_key(distance) else { continue };
            let sections = scratch.spare.pop().unwrap_or_default();
            let mut exit = Claim::new(agent.id, place, Narrowness::SingleFile, sections);
            (exit.ticket, exit.exit_for, exit.path_end) =
                (blocked.ticket, Some(blocked.agent), agent.goal.path_end);
            let ground = &mut inputs.ground(&agent.settings, &mut scratch.query);
            if scratch.exits.run(ground, agent, inward.direction, &mut exit.sections).is_none() {
                scratch.spare.push(exit.sections);
                continue;
            }
            match scratch.claim_of[place] {
                Some(own) => scratch
                    .spare
                    .push(std::mem::replace(&mut self.claims[own as usize], exit).sections),
                None => self.claims.push(exit),
            }
        }
    }
}
