//! Where an agent is going, and how its path relates to that.

use glam::{Vec3, Vec3Swizzles};

use super::Agent;

/// Walls may leave a pack no room within its radius. So one who has walked half round it accepts this many of its own
/// radii more with each second.
const RADII_PER_SECOND: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goal {
    /// Where the path ends.
    pub path_end: Vec3,
    /// The radius of the agent that it follows, with that of its own.
    pub standoff: f32,
    /// How far from the path's end it counts as being in its place, once it has come to rest.
    pub rest_distance: f32,
    /// Roughly how much of the path is left.
    pub length_left: f32,
    /// The seconds before it may look for ground or for a path again.
    pub retry_in: f32,
    pub pack: Option<Pack>,
    /// The point that it is to go to.
    pub point: Vec3,
    /// What that point was when the path was made.
    pub planned: Vec3,
    /// How far the path's end has been dragged since then.
    pub drift: f32,
    /// What a unit of the path costs on average.
    pub mean_cost: f32,
    /// The crowd's count of steps when the order was last given.
    pub ordered_at: u32,
}

/// An agent's part in a pack that shares its goal.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pack {
    /// How far from the goal those at rest would reach if they were well packed.
    pub radius: f32,
    /// How long it has been looking for a place.
    pub seconds: f32,
    /// The way that it walks round the pack: 1 for right, -1 for left, or 0 until the pack is measured.
    pub side: i8,
}

impl Agent {
    pub(crate) fn distance_from_place(&self) -> f32 {
        self.point.xz().distance(self.goal.path_end.xz())
    }

    /// Whether it has met its pack, too far out to stay there.
    #[inline]
    pub(crate) fn is_outside_pack(&self) -> bool {
        self.goal.pack.is_some_and(|pack| {
            let late = (pack.seconds - 3.0 * pack.radius / self.settings.speed).max(0.0);
            self.distance_from_place()
                > pack.radius + late * RADII_PER_SECOND * self.settings.radius
        })
    }
}
