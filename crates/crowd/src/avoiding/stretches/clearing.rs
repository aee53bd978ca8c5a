//! Gets agents out of the way of one whose turn it is.

use glam::Vec3Swizzles;

use super::Stretches;
use super::claim::Claim;
use crate::agent::{Agent, PathState, Target, Turn};
use crate::avoiding::{Body, Neighbourhood};
use crate::following::Section;

/// The way is clear of an agent that is this multiple of both radii to the side of it.
const CLEARANCE_FACTOR: f32 = 1.1;
/// The way is cleared for this many sections ahead of its agent, and of anyone found on it.
const SECTIONS_AHEAD: usize = 6;

impl Stretches {
    /// Tells those who stand on the way of a granted claim what to do.
    pub(super) fn clear_way(
        &mut self,
        index: usize,
        agents: &mut [Agent],
        around: Neighbourhood<'_>,
    ) {
        let (claim, scratch) = (&self.claims[index], &mut self.scratch);
        let own = &around.bodies[claim.place];
        if !claim.is_granted {
            return;
        }
        // Whoever must come out of a dead end should do so before the claim's agent goes in.
        let mut reach =
            if claim.ends_inside() && !claim.is_inside() { usize::MAX } else { SECTIONS_AHEAD };
        for (at, section) in claim.sections.iter().enumerate() {
            if at >= reach {
                break;
            }
            around.of(claim.place).grid.near(section.point.xz(), 2.5 * own.radius, |found| {
                for place in found.iter().map(|&place| place as usize) {
                    let Some(agent) = agents.get_mut(place) else { continue };
                    let body = &around.bodies[place];
                    let other = scratch.claim_of[place].map(|other| &self.claims[other as usize]);
                    let is_asked = place != claim.place
                        && !other.is_some_and(|other| other.is_granted)
                        && !matches!(agent.avoidance.turn, Turn::Clear(_))
                        && !matches!(agent.target, Some(Target::Velocity(_)))
                        && (body.pushable && !body.stands_firm_against(own) || other.is_some())
                        && own.avoids & body.layers != 0
                        && (body.floor - section.point.y).abs() < own.top - own.floor
                        && !own.joins(body);
                    let is_in_the_way = other.is_some()
                        || scratch.made_way[place]
                        || section.is_narrow && body.heading.dot(section.direction) <= 0.0;
                    if !is_asked || !is_in_the_way {
                        continue;
                    }
                    let is_oncoming = other.is_some_and(|other| !other.is_out());
                    let Some(turn) = turn_for(agent, claim, own, is_oncoming) else { continue };
                    agent.avoidance.turn = turn;
                    if turn != Turn::Wait {
                        reach = reach.max(at + SECTIONS_AHEAD);
                        if is_trapped(agent, claim, own) {
                            scratch.trapped.push((place, index));
                        }
                    }
                }
                true
            });
        }
    }
}

/// What an agent must do for a claim, if it is anywhere near its way. One that `is_oncoming` leaves the stretch
/// altogether if it can.
pub(super) fn turn_for(
    agent: &Agent,
    claim: &Claim,
    winner: &Body,
    is_oncoming: bool,
) -> Option<Turn> {
    let needed = CLEARANCE_FACTOR * (agent.settings.radius + winner.radius);
    let at = nearest_section(agent, claim)?;
    let section = &claim.sections[at];
    let offset = (agent.point - section.point).xz();
    let (along, aside) = (section.direction.dot(offset), section.direction.perp_dot(offset));
    let is_behind_wall = aside.abs() > section.room[usize::from(aside > 0.0)] + 0.75 * needed;
    let is_passed =
        at == 0 && section.direction.dot(agent.point.xz() - winner.position) < -0.25 * needed;
    if offset.length() > 3.0 * needed || (section.is_narrow && is_behind_wall) || is_passed {
        return None;
    }
    let is_last = at + 1 == claim.sections.len();
    let must_leave = is_oncoming && section.is_narrow && !claim.ends_inside();
    if !must_leave && (aside.abs() >= needed || (is_last && along >= needed)) {
        return Some(Turn::Wait);
    }
    let [left, right] = section.room.map(|room| room.min(1.3 * needed));
    let goes_right = if left.min(right) >= needed { aside >= 0.0 } else { right >= left };
    let shift = if goes_right { right } else { -left };
    let beside = |section: &Section| section.point.xz() + section.direction.perp() * shift;
    Some(if has_room(section, needed) && !must_leave {
        // Against the wall, it has done what it can.
        let is_done = (shift - aside).abs() < 0.1 * needed;
        let point = beside(section) + section.direction * (along + 0.25 * (shift - aside).abs());
        if is_done { Turn::Wait } else { Turn::Clear(point) }
    } else if is_last {
        Turn::Clear(beside(section) + section.direction * (1.2 * needed))
    } else {
        Turn::Clear(claim.sections[aim_from(&claim.sections, at, agent)].point.xz())
    })
}

fn nearest_section(agent: &Agent, claim: &Claim) -> Option<usize> {
    let distances =
        claim.sections.iter().map(|section| section.point.distance_squared(agent.point));
    distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

/// Whether two bodies can pass here, if both keep to the walls.
fn has_room(section: &Section, needed: f32) -> bool {
    section.width() >= needed
}

/// The section to walk towards from the one at `at`: as far as it takes to keep up speed, unless the way turns first.
pub(super) fn aim_from(sections: &[Section], at: usize, agent: &Agent) -> usize {
    let crate::AgentSettings { speed, acceleration, .. } = agent.settings;
    let reach = speed * (0.3 + speed / acceleration);
    let mut aim = (at + 1).min(sections.len() - 1);
    while aim + 1 < sections.len()
        && sections[aim].direction.dot(sections[at].direction) > 0.95
        && sections[aim].point.distance(agent.point) < reach
    {
        aim += 1;
    }
    aim
}

/// Whether clearing the way would only drive an agent deeper into a stretch in which the winner means to stay.
fn is_trapped(agent: &Agent, claim: &Claim, winner: &Body) -> bool {
    let needed = CLEARANCE_FACTOR * (agent.settings.radius + winner.radius);
    let Some(at) = nearest_section(agent, claim).filter(|_| claim.ends_inside()) else {
        return false;
    };
    let rest = &claim.sections[at..];
    let last = rest[rest.len() - 1];
    let is_place_beyond = agent.machine.path() == PathState::None
        || last.direction.dot((agent.goal.path_end - last.point).xz()) > 0.0
            && agent.goal.path_end.distance(last.point) < 2.0 * needed;
    !rest.iter().any(|section| has_room(section, needed))
        && (!is_place_beyond || claim.stalled > 2.0)
}
