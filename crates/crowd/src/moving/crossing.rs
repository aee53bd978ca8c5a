//! Moves an agent along an off-mesh link, in a straight line.

use glam::Vec3Swizzles;

use crate::EventKind;
use crate::agent::Agent;

impl Agent {
    pub(super) fn cross_link(&mut self, seconds: f32) {
        let Some(crossing) = &mut self.rare.crossing else { return };
        let way = crossing.way.exit - crossing.way.entry;
        let (before, length) = (crossing.progress, way.length());
        crossing.progress = (before + crossing.speed * seconds).min(crossing.limit).max(before);
        self.velocity = way.normalize_or_zero().xz() * ((crossing.progress - before) / seconds);
        if crossing.progress >= length {
            self.land(Some(EventKind::LinkFinished));
        } else {
            self.point = crossing.way.entry + way * (crossing.progress / length);
        }
    }
}
