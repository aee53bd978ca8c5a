//! AgentLink off-mesh links.
//!
//! The route skips to the far end as soon as a crossing starts, so landing needs no mesh.

use detour::LinkId;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Agent;
use crate::route::Ground;
use crate::{Control, EventKind};

/// An agent's way across an off-mesh link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtCrowdAgentAnimation")]
pub struct AgentLink {
    /// The link.
    pub link: LinkId,
    /// Where the agent left the ground, within half its radius of the link's end.
    pub entry: Vec3,
    /// Where it lands.
    pub exit: Vec3,
}

impl Agent {
    /// Whether the game is moving it across a link.
    pub(crate) fn is_carried(&self) -> bool {
        self.crossing.is_some()
            && (self.settings.manual_links || self.settings.control != Control::Crowd)
    }

    pub(super) fn enter_link(&mut self, ground: &mut Ground<'_>) {
        match self.route.take_link(ground) {
            Some((link, exit)) => {
                self.crossing = Some(AgentLink { link, entry: self.point, exit });
                self.velocity = Vec2::ZERO;
                self.signals.raise(EventKind::LinkStarted);
            }
            None => self.detach(),
        }
    }

    /// Moves on along a link, in a straight line.
    pub(super) fn cross(&mut self, crossing: AgentLink, seconds: f32) {
        let (left, stride) = (crossing.exit - self.point, self.settings.speed * seconds);
        let next = self.point + left.clamp_length_max(stride);
        self.velocity = (next - self.point).xz() / seconds;
        if left.length() <= stride || next == self.point {
            self.land(crossing);
            self.signals.raise(EventKind::LinkFinished);
        } else {
            self.point = next;
        }
    }

    pub(crate) fn land(&mut self, crossing: AgentLink) {
        self.velocity = self.velocity.clamp_length_max(self.settings.speed);
        (self.point, self.last_point, self.crossing) = (crossing.exit, crossing.exit, None);
    }
}
