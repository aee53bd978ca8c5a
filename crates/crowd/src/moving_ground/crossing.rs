//! Walks an agent over the gap at a dock.
//!
//! It belongs to the mesh that it comes from up to the threshold, and to the other from there on. So whenever the two
//! part, it is carried by the one that it stands over, and walks onto that: back if it had not reached the threshold.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{DockState, Frames, MovingGround};
use crate::agent::{Agent, DockCrossing, Leg, StepInputs, Transition};
use crate::avoiding::{Body, Neighbourhood};
use crate::dock::{MeshPoint, Side};
use crate::{Control, Event, EventKind};

/// A body that the game moves has landed when it is within this many radii.
const LANDED: f32 = 0.3;
/// It is given up for when it has taken this many seconds longer than it should.
const OVERDUE: f32 = 5.0;

impl MovingGround {
    /// Moves those who are crossing a dock, and holds back what the game is not to hear of the others' legs.
    pub(crate) fn end_slice(
        &self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        around: Neighbourhood<'_>,
        events: &mut Vec<Event>,
    ) {
        for (place, agent) in agents.iter_mut().enumerate() {
            agent.withhold_outcomes();
            let Some(mut crossing) = agent.dock_crossing().filter(|_| !agent.paused) else {
                continue;
            };
            let mesh = agent.settings.mesh;
            let landing = self.aim(inputs, agent, &mut crossing);
            if crossing.threshold.is_none() || !crossing.is_past_threshold(agent.point) {
                agent.stride_over_gap(&crossing, &around.bodies[place], around.of(place));
            }
            if let Some(landing) = landing.filter(|_| crossing.is_past_threshold(agent.point)) {
                agent.settings.mesh = landing.mesh;
                self.move_from(mesh, agent);
                (crossing.start, crossing.end) = (agent.point, landing.point);
                crossing.threshold = None;
                events.push(Event::new(agent.id, EventKind::DockCrossed));
            }
            crossing.seconds += around.seconds;
            agent.set_dock_crossing(Some(crossing));
            agent.land_if_across(inputs, &crossing);
        }
    }

    /// Keeps a crossing pointed at the far landing, which it returns, or turns it back if that is no longer to be had.
    fn aim(
        &self,
        inputs: StepInputs<'_>,
        agent: &Agent,
        crossing: &mut DockCrossing,
    ) -> Option<MeshPoint> {
        crossing.threshold?;
        let (own, to) = (agent.settings.mesh, crossing.from.opposite());
        let is_wanted =
            agent.journey().is_some_and(|it| it.leg == Leg::ToDock(crossing.dock, crossing.from));
        let landing = self.docks.get(crossing.dock).and_then(|state| {
            let point = state.landing(to, inputs, &agent.settings)?.point;
            let landing = MeshPoint { point, ..state.dock.end(to) };
            let end = self.frames.point_on(own, landing);
            // The game's physics may have put it over the threshold just as the dock closed.
            let is_over = crossing.is_past_threshold(agent.point)
                && end.distance(crossing.end) <= state.dock.reach + agent.settings.radius;
            (is_over || state.status.is_open && is_wanted).then_some((landing, end))
        });
        match landing {
            Some((_, end)) => crossing.end = end,
            None => {
                (crossing.start, crossing.end) = (agent.point, crossing.start);
                crossing.threshold = None;
            }
        }
        landing.map(|(landing, _)| landing)
    }

    /// Takes in that the game has given an agent another mesh in place of the `old` one.
    pub(crate) fn change_mesh(&self, old: u8, agent: &mut Agent) {
        if self.frames.of(old) != self.frames.of(agent.settings.mesh) {
            agent.cancel_crossing();
            self.move_from(old, agent);
        }
        if let Some(journey) = agent.journey_mut() {
            journey.is_fresh = true;
            journey.restart();
        }
    }

    /// Takes an agent, whose settings name its new mesh, out of the coordinates of the `old` one.
    pub(super) fn move_from(&self, old: u8, agent: &mut Agent) {
        let (from, to) = (self.frames.of(old), self.frames.of(agent.settings.mesh));
        for point in [&mut agent.point, &mut agent.last_point] {
            *point = to.point_from(from, *point);
        }
        for vector in
            [&mut agent.velocity, &mut agent.wanted, &mut agent.heading, &mut agent.facing]
        {
            *vector = to.plan_vector_from(from, *vector);
        }
        (agent.stuck, agent.avoidance, agent.remainder, agent.manoeuvre) = Default::default();
        agent.visits.iter_mut().for_each(|visits| visits.last = None);
        if let Some(passenger) = &mut agent.passenger {
            let fixed = [(agent.settings.mesh, to), (old, from)].into_iter();
            let mut fixed = fixed.filter(|(_, frame)| frame.is_fixed());
            passenger.home = fixed.next().map_or(passenger.home, |(mesh, _)| mesh);
        }
        if let Some(mut journey) = agent.journey().copied() {
            journey.restart();
            agent.begin_leg(&mut journey, Leg::Undecided, None);
        } else {
            // Such a target was in the old coordinates.
            agent.set_target(None, agent.goal.ordered_at);
        }
        self.carry(agent);
    }
}

impl DockCrossing {
    /// How far along the way a point is, seen from above: 0 at the start, and 1 at the end.
    fn part_at(&self, point: Vec3) -> f32 {
        let way = (self.end - self.start).xz();
        let part = (point - self.start).xz().dot(way) / way.length_squared();
        if part.is_finite() { part } else { 1.0 }
    }

    fn is_past_threshold(&self, point: Vec3) -> bool {
        self.threshold.is_some_and(|threshold| self.part_at(point) >= threshold.min(1.0 - LANDED))
    }
}

impl Agent {
    /// Sets out from where it stands towards the `landing` beyond a dock.
    pub(super) fn begin_crossing(
        &mut self,
        frames: &Frames,
        state: &DockState,
        from: Side,
        landing: Vec3,
    ) {
        let (near, far) = (state.dock.end(from), state.dock.end(from.opposite()));
        let end = frames.point_on(near.mesh, MeshPoint { point: landing, ..far });
        let middle = near.point.midpoint(frames.point_on(near.mesh, far));
        let mut crossing = DockCrossing {
            dock: state.id,
            from,
            start: self.point,
            end,
            threshold: None,
            seconds: 0.0,
        };
        crossing.threshold = Some(crossing.part_at(middle).clamp(0.0, 1.0));
        if let Some(mut journey) = self.journey().copied() {
            let leg = journey.leg;
            self.begin_leg(&mut journey, leg, None);
        }
        self.route.reset(None);
        self.avoidance = Default::default();
        self.set_dock_crossing(Some(crossing));
        self.machine.apply(Transition::DockEntered);
    }

    fn stride_over_gap(&mut self, crossing: &DockCrossing, own: &Body, around: Neighbourhood<'_>) {
        let (seconds, offset) = (around.seconds, crossing.end - self.point);
        let (direction, left) = (offset.xz().normalize_or_zero(), offset.xz().length());
        let speed = self.velocity.dot(direction).max(0.0) + self.settings.acceleration * seconds;
        let longest = self.settings.speed * seconds;
        let room = around.room_ahead(own, direction, longest, |other| other.number != own.number);
        let stride = (speed * seconds).min(longest).min(room);
        self.velocity = direction * (stride / seconds);
        self.wanted = direction * self.settings.speed;
        if self.is_vehicle() && direction != Vec2::ZERO {
            self.heading = direction;
        }
        if self.settings.control == Control::Crowd {
            let next = self.point + offset * (stride / left);
            // Far from the origin, a short stride may be lost to rounding.
            self.put_at(if stride < left && next != self.point { next } else { crossing.end });
        }
    }

    fn land_if_across(&mut self, inputs: StepInputs<'_>, crossing: &DockCrossing) {
        let is_across = crossing.threshold.is_none()
            && match self.settings.control {
                Control::Crowd => self.point == crossing.end,
                _ => {
                    self.point.xz().distance(crossing.end.xz()) <= LANDED * self.settings.radius
                        || crossing.part_at(self.point) >= 1.0
                }
            };
        let is_overdue = self.settings.control != Control::Crowd
            && crossing.seconds
                > OVERDUE + crossing.start.distance(crossing.end) / self.settings.speed;
        if !is_across && !is_overdue {
            return;
        }
        let (mesh, filter) = inputs.of(&self.settings);
        let reach = Vec3::splat(LANDED * self.settings.radius);
        match mesh.nearest_within(crossing.end, reach, &filter).filter(|_| is_across) {
            Some(ground) => {
                self.route.reset(Some(ground));
                self.machine.apply(Transition::GroundFound);
            }
            None => self.forget_ground(),
        }
        self.set_dock_crossing(None);
        self.journey_mut().into_iter().for_each(|journey| journey.restart());
    }
}
