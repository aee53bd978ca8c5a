//! One agent's claim to a narrow stretch.

use std::cmp::Reverse;

use glam::Vec3Swizzles;

use super::clearing;
use crate::AgentId;
use crate::agent::{Agent, Ground, Narrowness, Status, Turn};
use crate::following::Section;

/// Once an agent has waited this many seconds for oncoming traffic, no more of that is let in.
const PATIENCE: f32 = 8.0;
/// A claim whose agent has not advanced for this many seconds goes to the back.
const STALL_SECONDS: f32 = 6.0;
/// One inside a stretch that has not advanced for this long suspects that the place beyond is full.
const GRIDLOCK_SECONDS: f32 = 5.0;
/// An agent that is this many radii from its sections has them scanned again.
const STRAYED: f32 = 2.5;
/// It looks for itself among this many of them.
const LOOK_AHEAD: usize = 8;
/// An agent that has left a dead end for another waits at most this many seconds for it to go in.
const LONGEST_EXIT_WAIT: f32 = 12.0;

#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub agent: AgentId,
    /// From the agent on.
    pub sections: Vec<Section>,
    pub narrowness: Narrowness,
    pub ticket: u64,
    pub is_granted: bool,
    /// The seconds for which oncoming traffic has kept it waiting.
    pub waited: f32,
    /// The seconds since the agent last advanced while it had the way.
    pub stalled: f32,
    /// The end of the path that the sections were taken from.
    pub path_end: glam::Vec3,
    /// If set, the sections are not the agent's path but a way out of a dead end, to let this other agent in first.
    pub exit_for: Option<AgentId>,
    /// The agent's place, during an update.
    pub place: usize,
}

impl Claim {
    pub(crate) fn new(
        agent: AgentId,
        place: usize,
        narrowness: Narrowness,
        sections: Vec<Section>,
    ) -> Self {
        Self {
            agent,
            sections,
            narrowness,
            ticket: 0,
            is_granted: false,
            waited: 0.0,
            stalled: 0.0,
            path_end: glam::Vec3::ZERO,
            exit_for: None,
            place,
        }
    }

    /// Takes the sections from the agent's path, and says whether any is narrow. A jam too short to take turns at may
    /// still be single file.
    pub(super) fn scan_any(&mut self, ground: &Ground<'_>, agent: &mut Agent) -> bool {
        self.scan(ground, agent)
            || std::mem::replace(&mut self.narrowness, Narrowness::SingleFile)
                != Narrowness::SingleFile
                && self.scan(ground, agent)
    }

    fn scan(&mut self, ground: &Ground<'_>, agent: &mut Agent) -> bool {
        let is_walking = agent.is_steered() && agent.machine.is_following();
        let Some(start) = agent.position().filter(|_| is_walking) else { return false };
        agent.route.sync_corridor(ground, agent.point);
        (self.path_end, agent.avoidance.has_new_path) = (agent.goal.path_end, false);
        let corners = agent.route.corridor.corners();
        let is_found = agent.scan(self.narrowness).run(ground, start, corners, &mut self.sections);
        agent.avoidance.scan = is_found.then_some(self.narrowness);
        is_found
    }

    /// Drops the sections that the agent has passed, and says whether the claim is still needed.
    pub(super) fn advance(&mut self, ground: &Ground<'_>, agent: &mut Agent, seconds: f32) -> bool {
        let is_gridlocked = self.stalled > GRIDLOCK_SECONDS && self.is_inside();
        let asked = agent.avoidance.scan.take().max(is_gridlocked.then_some(Narrowness::Gridlock));
        let distances = self.sections.iter().map(|section| section.point.distance(agent.point));
        let nearest = distances.take(LOOK_AHEAD).enumerate().min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((passed, distance)) = nearest.filter(|_| agent.is_steered()) else { return false };
        self.sections.drain(..passed);
        self.stalled = if passed > 0 || !self.is_granted { 0.0 } else { self.stalled + seconds };
        if self.exit_for.is_some() {
            self.waited += if self.is_out() { seconds } else { 0.0 };
            let is_on_course = self.is_out() || distance < 2.0 * STRAYED * agent.settings.radius;
            return is_on_course
                && !self.has_stalled()
                && self.waited < LONGEST_EXIT_WAIT
                && self.path_end == agent.goal.path_end;
        }
        if !agent.machine.is_following() {
            return false;
        }
        let is_stale = distance > STRAYED * agent.settings.radius
            || self.path_end != agent.goal.path_end
            || agent.avoidance.has_new_path
            || asked > Some(self.narrowness)
            || (self.sections.len() == 2 && passed > 0 && self.ends_inside());
        if is_stale {
            self.narrowness = asked.unwrap_or(self.narrowness).max(self.narrowness);
            return self.scan_any(ground, agent);
        }
        let is_needed = self.sections.iter().any(|section| section.is_narrow);
        agent.avoidance.scan = is_needed.then_some(self.narrowness);
        if !is_needed {
            agent.avoidance.open_distance = 0.0;
        }
        is_needed
    }

    pub(super) fn is_inside(&self) -> bool {
        self.sections.first().is_some_and(|section| section.is_narrow)
    }

    /// Whether the agent's path ends before the stretch does.
    pub(super) fn ends_inside(&self) -> bool {
        self.exit_for.is_none() && self.sections.last().is_some_and(|section| section.is_narrow)
    }

    /// Whether it is a way out of a dead end that has been walked.
    pub(super) fn is_out(&self) -> bool {
        self.exit_for.is_some() && self.sections.len() <= 1
    }

    pub(super) fn is_overdue(&self) -> bool {
        self.exit_for.is_none() && self.waited > PATIENCE
    }

    pub(super) fn has_stalled(&self) -> bool {
        // Agents that stall together must not all give up together.
        self.stalled > STALL_SECONDS + (self.ticket % 4) as f32 * 0.5
    }

    pub(super) fn go_to_back(&mut self, next_ticket: &mut u64) {
        (self.ticket, self.is_granted, self.stalled) = (*next_ticket, false, 0.0);
        *next_ticket = next_ticket.wrapping_add(1);
    }

    /// The lowest is served first: those inside before those outside, and of those inside, whoever leads to a wide
    /// place, where others can step aside for it.
    pub(super) fn precedence(&self, agent: &Agent) -> impl Ord + use<> {
        let is_inside = self.is_inside();
        (
            (!is_inside, is_inside && agent.settings.pushable, is_inside && self.ends_inside()),
            (!self.is_granted, !self.is_overdue(), agent.machine.status() == Status::Arrived),
            // The bits of positive floats are in their order.
            (
                Reverse((agent.settings.priority, agent.settings.mass.to_bits())),
                self.ticket,
                self.agent,
            ),
        )
    }

    /// What its agent does once it is granted.
    pub(super) fn own_turn(&self, agent: &Agent) -> Turn {
        match self.exit_for {
            Some(_) => {
                Turn::Clear(self.sections[clearing::aim_from(&self.sections, 0, agent)].point.xz())
            }
            None => Turn::Go,
        }
    }
}
