//! What happens when bodies touch.
//!
//! Velocities are relaxed together, a few Jacobi rounds of position-based dynamics (Weiss et al. 2017), so that a push
//! travels through a pack. That removes most overlap but guarantees nothing. The separation constraint comes last: each body stays on
//! its own side of the line halfway to every neighbour (buffered Voronoi cells, Zhou et al. 2017). Standing still
//! always satisfies that, and it holds whatever the neighbours do. A second, wider bound moves with the
//! neighbour, so that a tight pack can still walk.

use glam::Vec2;

use super::body::Body;

/// Bodies never come closer than this fraction of both radii, unless they are put there.
const CLOSEST: f32 = 0.82;
/// Nor closer than this, unless the one in front stops dead.
const CLOSE: f32 = 0.935;
/// Overlap is undone over this time. Faster makes bodies bounce.
const RECOVERY_SECONDS: f32 = 0.12;
/// Pushes from several sides are averaged by this much, or the rounds would oscillate.
const DAMPING: f32 = 0.7;
/// Equal discs have six neighbours at most.
const CONTACTS: usize = 8;
const WALLS: usize = 4;

/// A bound on the speed in one direction.
#[derive(Clone, Copy, Debug, Default)]
struct Limit {
    direction: Vec2,
    speed: f32,
}

impl Limit {
    fn excess(&self, velocity: Vec2) -> f32 {
        velocity.dot(self.direction) - self.speed
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Contact {
    other: u32,
    share: f32,
    /// The closing speed at which the two just touch after this step; negative while they overlap.
    closing: f32,
    limit: Limit,
}

/// The bodies and walls that one agent could touch during a step.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Contacts {
    count: u8,
    wall_count: u8,
    max_speed: f32,
    contacts: [Contact; CONTACTS],
    walls: [Limit; WALLS],
}

impl Contacts {
    pub(crate) fn clear(&mut self, max_speed: f32) {
        (self.count, self.wall_count, self.max_speed) = (0, 0, max_speed);
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub(crate) fn add(&mut self, own: &Body, other: &Body, index: u32, seconds: f32) {
        let (direction, distance) = own.bearing(other);
        let touching = own.radius + other.radius;
        let gap = distance - touching;
        let closing = if gap > 0.0 { gap / seconds } else { gap / seconds.max(RECOVERY_SECONDS) };
        let room = distance - CLOSEST * touching;
        // Bodies that were put inside each other have to slip past each other to get out.
        let speed = if room < -0.05 * touching {
            f32::MAX
        } else {
            let following = 0.5 * (distance - CLOSE * touching) / seconds
                + other.velocity.dot(direction).max(0.0);
            following.min(0.5 * room / seconds).max(0.0)
        };
        let mut new = Contact {
            other: index,
            share: own.share(other),
            closing,
            limit: Limit { direction, speed },
        };
        if let Some(free) = self.contacts.get_mut(usize::from(self.count)) {
            *free = new;
            self.count += 1;
            return;
        }
        for kept in &mut self.contacts {
            if new.closing < kept.closing {
                std::mem::swap(kept, &mut new);
            }
        }
        // The separation constraint holds for the one left out too, if the agent is that slow in every direction. In a pile there
        // is no separation to keep.
        if self.contacts.iter().all(|kept| kept.limit.speed < f32::MAX) {
            self.max_speed = self.max_speed.min(new.limit.speed);
        }
    }

    /// Adds a wall that lies in `direction`, and may be approached at `speed`.
    pub(crate) fn add_wall(&mut self, direction: Vec2, speed: f32) {
        let mut new = Limit { direction, speed };
        if let Some(free) = self.walls.get_mut(usize::from(self.wall_count)) {
            *free = new;
            self.wall_count += 1;
            return;
        }
        for kept in &mut self.walls {
            if new.speed < kept.speed {
                std::mem::swap(kept, &mut new);
            }
        }
    }

    fn bodies(&self) -> &[Contact] {
        &self.contacts[..usize::from(self.count)]
    }

    fn walls(&self) -> &[Limit] {
        &self.walls[..usize::from(self.wall_count)]
    }

    /// One round of relaxation: this agent's velocity, given everybody's from the round before.
    pub(crate) fn relax(&self, velocity: Vec2, velocities: &[Vec2]) -> Vec2 {
        let (mut push, mut load) = (Vec2::ZERO, 0.0);
        for contact in self.bodies() {
            let direction = contact.limit.direction;
            let excess =
                (velocity - velocities[contact.other as usize]).dot(direction) - contact.closing;
            push -= direction * (excess.max(0.0) * contact.share);
            load += if excess > 0.0 { contact.share } else { 0.0 };
        }
        let mut relaxed = velocity + push / (load * DAMPING).max(1.0);
        for wall in self.walls() {
            relaxed -= wall.direction * wall.excess(relaxed).max(0.0);
        }
        relaxed.clamp_length_max(self.max_speed)
    }

    /// The velocity nearest to `wanted` that keeps the separation constraint and stays off the walls.
    ///
    /// This is Seidel's incremental linear programme: when the best velocity so far breaks a limit, the new best lies on
    /// that limit's line.
    pub(crate) fn confine(&self, wanted: Vec2) -> Vec2 {
        let limits =
            || self.walls().iter().chain(self.bodies().iter().map(|contact| &contact.limit));
        let wanted = wanted.clamp_length_max(self.max_speed);
        let mut best = wanted;
        for (done, limit) in limits().enumerate() {
            if limit.excess(best) <= 0.0 {
                continue;
            }
            let (foot, along) = (limit.direction * limit.speed, limit.direction.perp());
            let (mut low, mut high) = (f32::MIN, f32::MAX);
            for earlier in limits().take(done) {
                let slope = earlier.direction.dot(along);
                if slope > 1e-5 {
                    high = high.min(-earlier.excess(foot) / slope);
                } else if slope < -1e-5 {
                    low = low.max(-earlier.excess(foot) / slope);
                }
            }
            best = foot + along * wanted.dot(along).max(low).min(high);
        }
        best = best.clamp_length_max(self.max_speed);
        if self.allows(best) { best } else { Vec2::ZERO }
    }

    /// The part of `velocity`, from 0 to 1, that keeps the separation constraint.
    pub(crate) fn allowed_part(&self, velocity: Vec2) -> f32 {
        if self.allows(velocity) {
            return 1.0;
        }
        let limits = self.bodies().iter().map(|contact| contact.limit);
        let broken = limits.filter(|limit| limit.excess(velocity) > 0.0);
        broken.map(|limit| limit.speed / velocity.dot(limit.direction)).fold(1.0, f32::min)
    }

    /// Whether `velocity` keeps the separation constraint, but for rounding.
    pub(crate) fn allows(&self, velocity: Vec2) -> bool {
        self.bodies().iter().all(|contact| contact.limit.excess(velocity) <= 2e-3 * self.max_speed)
    }
}
