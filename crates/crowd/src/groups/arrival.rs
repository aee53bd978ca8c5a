//! Takes members from their lanes to their places.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::group::{Group, Member, Way};
use super::search::facing_to;
use crate::agent::{Agent, Ground, Outcome, Phase, level};

/// When members leave their lanes for their places.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    /// Not while the lanes lead to where an earlier order did.
    is_open: bool,
    way: Way,
    /// The point of the order, or the surrounded body.
    point: Vec3,
    direction: Vec2,
    /// The band's length.
    distance: f32,
    is_in_rings: bool,
}

impl Arrival {
    pub(super) fn of(group: &Group, way: Way, is_in_rings: bool) -> Self {
        let last = group.lanes.section(group.lanes.last_station());
        Self {
            is_open: way.goal == group.point || group.surrounds.is_some(),
            way,
            point: group.point,
            direction: last.forward,
            distance: last.distance,
            is_in_rings,
        }
    }

    /// Whether a member turns off at a distance along the band. The further its place is from where its lane would
    /// leave it, the sooner it does.
    pub(super) fn turns_off(self, member: &Member, distance: f32) -> bool {
        let offset = if self.is_in_rings { member.offset.with_y(0.0) } else { member.offset };
        let aside = (self.way.end.xz() + facing_to(self.direction, offset))
            .distance(member.place.point.xz());
        let round = if self.is_in_rings { member.place.wanted.length() } else { 0.0 };
        self.is_open && distance >= self.distance + offset.y.min(0.0) - aside - round
    }
}

impl Agent {
    /// Sends it on towards its place if it has left its lane, and notes what it must know until the next update.
    pub(super) fn head_for_place(
        &mut self,
        ground: &Ground<'_>,
        member: &Member,
        arrival: Arrival,
        mut speed_limit: f32,
    ) {
        let Arrival { is_open, way, point, is_in_rings, .. } = arrival;
        let mut place = member.place.point;
        match self.phase() {
            Some(Phase::Placed | Phase::Nearing) if is_in_rings => {
                self.circle(ground, point, place)
            }
            Some(Phase::Placed | Phase::Nearing) if is_open => self.take_place(ground, place),
            Some(phase @ (Phase::Separated | Phase::Alone)) => {
                // It may well get further than the group can.
                if way.outcome != Outcome::Complete {
                    place = point + level(member.place.wanted);
                }
                if phase == Phase::Separated || self.goal.point != place {
                    self.set_phase(Phase::Alone);
                    self.search_for(place);
                }
                speed_limit = f32::MAX;
            }
            _ => {}
        }
        let Some(membership) = &mut self.rare.membership else { return };
        (membership.place, membership.speed_limit) = (Some(place), speed_limit);
        membership.facing = match membership.phase {
            Phase::Placed | Phase::Alone if is_in_rings => (point - place).xz().normalize_or_zero(),
            Phase::Placed | Phase::Alone => way.facing,
            _ => Vec2::ZERO,
        };
    }

    /// Whether it has been sent to a place. A rebake may shift one by a hair.
    pub(super) fn holds(&self, place: Vec3) -> bool {
        self.phase() == Some(Phase::Placed)
            && self.goal.point.distance(place) < 0.1 * self.settings.radius
    }

    pub(super) fn take_place(&mut self, ground: &Ground<'_>, place: Vec3) {
        if !self.holds(place) {
            self.set_phase(Phase::Placed);
            self.avoidance.open_distance = 0.0;
            self.send_to(ground, place);
        }
    }
}
