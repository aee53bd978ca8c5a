//! What agents know of each other during a step, and who gives way to whom.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::agent::{Agent, Footing, Narrowness, PathState, RightOfWay, Turn};

/// A walking agent looks as far as it walks in this time, within limits set by its size.
const RANGE_SECONDS: f32 = 0.9;

/// How a body takes part in avoidance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// On its way somewhere.
    Walking,
    /// Standing, and ready to make way.
    Resting,
    /// Takes no notice of others, who must do all of the avoiding.
    Fixed,
    /// Not on the ground, and so in nobody's way.
    #[default]
    Absent,
}

/// An agent as an upright cylinder, at the start of a step. Vectors are in plan.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))] // What is read of every neighbour fills the first cache line.
pub(crate) struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The same a little further on. This tells streams apart where their headings fan out, as at a door.
    pub trend: Vec2,
    pub radius: f32,
    pub floor: f32,
    pub top: f32,
    /// How far it bears right, as the tangent of an angle.
    pub lean: f32,
    pub layers: u32,
    pub avoids: u32,
    pub mass: f32,
    /// Which coordinates it is in. Bodies of two spaces never meet.
    pub space: u16,
    pub priority: u8,
    pub role: Role,
    pub pushable: bool,
    pub is_vehicle: bool,
    /// Whether it has come to rest at or round its goal.
    pub settled: bool,
    /// Whether a narrow stretch decides what it does.
    pub takes_turns: bool,
    /// The kind of narrow stretch at which it waits for its turn.
    pub waits_at: Option<Narrowness>,
    /// The velocity that it would have if it were alone.
    pub wanted: Vec2,
    /// The direction of that, or zero.
    pub heading: Vec2,
    /// Where it is going, or the place that it holds.
    pub goal: Vec3,
    /// How far from its own edge it looks.
    pub range: f32,
    pub right_of_way: RightOfWay,
    /// Tells apart bodies that are alike in all else.
    pub number: u32,
}

impl Agent {
    /// What others see of it.
    #[inline(always)]
    pub(crate) fn body(&self) -> Body {
        let crate::AgentSettings { radius, mass, .. } = self.settings;
        let (steered, heading) = (self.is_steered(), self.wanted.normalize_or_zero());
        let role = match steered {
            true if heading == Vec2::ZERO => Role::Resting,
            true => Role::Walking,
            false if self.machine.footing() == Footing::OffMesh => Role::Absent,
            false => Role::Fixed,
        };
        let pushable = steered && self.settings.pushable;
        let holds_its_place = !pushable && role != Role::Walking;
        let has_path = self.machine.path() != PathState::None;
        let turn = self.avoidance.turn;
        Body {
            position: self.point.xz(),
            velocity: self.velocity,
            wanted: if steered { self.wanted } else { self.velocity },
            heading,
            trend: if matches!(turn, Turn::Clear(_)) { heading } else { self.trend(heading) },
            goal: if has_path && !holds_its_place { self.goal.path_end } else { self.point },
            radius,
            mass,
            floor: self.point.y,
            top: self.point.y + self.settings.height,
            range: if role == Role::Walking {
                (RANGE_SECONDS * self.top_speed()).clamp(3.0 * radius, 12.0 * radius)
            } else {
                4.0 * radius
            },
            lean: self.avoidance.lean,
            right_of_way: self.avoidance.right_of_way,
            layers: self.settings.layers,
            avoids: self.settings.avoids,
            number: self.id.index,
            space: 0,
            priority: self.settings.priority,
            role,
            pushable,
            is_vehicle: self.is_vehicle(),
            settled: self.machine.is_resting() || (holds_its_place && self.velocity == Vec2::ZERO),
            takes_turns: turn != Turn::Free,
            waits_at: self.avoidance.scan.filter(|_| matches!(turn, Turn::Wait | Turn::Clear(_))),
        }
    }
}

/// The part of the avoiding that falls to whoever gives way.
const GIVING_WAY: f32 = 0.9;
/// A body with this many times the mass of another is not moved by it at all.
const OVERWHELMING: f32 = 5.0;

impl Body {
    pub(crate) fn feet(&self) -> Vec3 {
        Vec3::new(self.position.x, self.floor, self.position.y)
    }

    /// Whether this body keeps clear of `other`: on its storey, and in a layer that it avoids.
    pub(crate) fn avoids_body(&self, other: &Body) -> bool {
        (self.avoids & other.layers != 0) & (self.floor <= other.top) & (other.floor <= self.top)
    }

    /// Whether `other` is near enough to be avoided.
    pub(crate) fn sees(&self, other: &Body) -> bool {
        let range = self.radius + self.range + other.radius;
        other.role != Role::Absent
            && self.avoids_body(other)
            && self.position.distance(other.position) <= range
    }

    /// Whether `other` already stands at the goal of this body, or in the pack round it.
    pub(crate) fn joins(&self, other: &Body) -> bool {
        let is_firm = other.stands_firm_against(self);
        let reach =
            if other.pushable && !is_firm { other.radius } else { self.radius + other.radius };
        (other.settled || is_firm) && self.goal.distance_squared(other.goal) < reach * reach
    }

    /// Whether it stands still and will not make way.
    pub(crate) fn is_obstacle(&self) -> bool {
        !self.pushable && self.is_still()
    }

    pub(crate) fn is_still(&self) -> bool {
        self.velocity.length_squared() < 0.01 * self.radius * self.radius
    }

    /// Whether it is at rest, and too heavy or unable to step aside for `other`.
    pub(crate) fn stands_firm_against(&self, other: &Body) -> bool {
        self.role == Role::Resting && (self.is_vehicle || self.outweighs(other))
    }

    /// Whether it leaves all of the avoiding to `other`, by its mass or as a vehicle.
    pub(crate) fn prevails_over(&self, other: &Body) -> bool {
        let is_stronger =
            self.outweighs(other) || self.is_vehicle && !other.is_vehicle && !other.outweighs(self);
        let can_yield =
            other.pushable && other.avoids & self.layers != 0 && !other.stands_firm_against(self);
        self.stands_firm_against(other) || self.role == Role::Walking && is_stronger && can_yield
    }

    /// A light vehicle keeps its course among walkers, but pushes them no harder than a walker would.
    fn is_unmoved_by(&self, other: &Body) -> bool {
        self.stands_firm_against(other) || self.outweighs(other) && self.prevails_over(other)
    }

    fn outweighs(&self, other: &Body) -> bool {
        self.mass >= OVERWHELMING * other.mass
    }

    /// This body's part, from 0 to 1, in keeping clear of `other`. The two parts add up to 1.
    #[inline]
    pub(crate) fn share(&self, other: &Body) -> f32 {
        let share = self.share_among_equals(other);
        if (self.mass == other.mass) & !self.is_vehicle & !other.is_vehicle {
            return share;
        }
        match (self.is_unmoved_by(other), other.is_unmoved_by(self)) {
            (true, false) => 0.0,
            (false, true) if self.pushable || self.role == Role::Walking => 1.0,
            _ => share * other.mass / (share * other.mass + (1.0 - share) * self.mass),
        }
    }

    fn share_among_equals(&self, other: &Body) -> f32 {
        let gives_way = if !other.pushable || other.avoids & self.layers == 0 {
            return if self.pushable || !other.pushable { 1.0 } else { 0.0 };
        } else if !self.pushable {
            return 0.0;
        } else if self.role != other.role {
            // A latecomer must not plough through the pack that it has come to join.
            let (walking, resting) =
                if self.role == Role::Walking { (self, other) } else { (other, self) };
            (self.role == Role::Walking)
                == (walking.joins(resting) || walking.priority < resting.priority)
        } else if self.priority != other.priority {
            self.priority < other.priority
        } else if self.right_of_way.gives_way != other.right_of_way.gives_way {
            self.right_of_way.gives_way
        } else {
            return 0.5;
        };
        if gives_way { GIVING_WAY } else { 1.0 - GIVING_WAY }
    }

    /// The direction to `other` and the distance between the centres.
    ///
    /// Bodies at one point get opposite directions, as if each stood at a point of its own in a square.
    pub(crate) fn bearing(&self, other: &Body) -> (Vec2, f32) {
        let offset = other.position - self.position;
        let distance = offset.length();
        if distance > 1e-4 * self.radius.min(other.radius) {
            (offset / distance, distance)
        } else {
            ((other.tie_break() - self.tie_break()).normalize_or_zero(), 0.0)
        }
    }

    /// A point of Roberts's R2 sequence, which covers the unit square evenly however few are taken.
    pub(crate) fn tie_break(&self) -> Vec2 {
        let fraction = |step: u32| self.number.wrapping_mul(step) as f32 / u32::MAX as f32;
        Vec2::new(fraction(0xc13f_a9a9), fraction(0x91e1_0da5))
    }
}
