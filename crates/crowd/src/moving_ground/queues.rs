//! Queues at docks.
//!
//! A dock is crossed in single file, one way at a time, and those who leave the carrier go first. The nearest of the
//! side whose turn it is walks up to the edge, and crosses when the far landing is clear. The rest keep back.

use glam::Vec2;

use super::landings::{Landing, ROOM, Slice, distance_for};
use super::{DockState, Docks, MovingGround};
use crate::agent::{
    Agent, CornerKinds, DockCrossing, Leg, Review, StepInputs, Target, Transition, Turn,
};
use crate::avoiding::{Body, Grid};
use crate::dock::Side;

/// An agent joins the queue this many radii from the landing.
pub(super) const QUEUE_RANGE: f32 = 40.0;
/// It is ready to cross within this many,
const READY_RANGE: f32 = 16.0;
/// and may set out within this many. A vehicle cannot shuffle to the spot, and has more.
const DEPARTURE: f32 = 0.75;
const VEHICLE_DEPARTURE: f32 = 2.0;
/// The seconds for which the shore and the carrier keep their turn while the other side is ready.
const LONGEST_TURNS: [f32; 2] = [5.0, 30.0];
/// A side also loses it when it has let this many pass without a crossing.
const STALLED: f32 = 5.0;
/// One who has lost this many seconds on its way off the carrier is let out by whoever is within [`DOORWAY`] radii of
/// the landing.
const SHUT_IN: f32 = 0.5;
const DOORWAY: f32 = 3.0;

/// An agent that is bound for a dock, and near it.
#[derive(Clone, Copy, Debug)]
struct Member {
    dock: usize,
    side: Side,
    distance: f32,
    place: usize,
}

/// How much one side of a dock has to offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Demand {
    Nobody,
    Coming,
    Ready,
}

/// Working memory.
#[derive(Debug, Default)]
pub(crate) struct DockQueues {
    members: Vec<Member>,
    /// By dock, the crossing that began last of those under way.
    crossings: Vec<Option<DockCrossing>>,
    /// Those to keep clear, each with whether somebody is coming to it now.
    landings: Vec<(Landing, bool)>,
    /// The places of the agents who cross next.
    heads: Vec<usize>,
    bystanders: Vec<(u32, usize)>,
}

impl DockQueues {
    /// Changes what the agents at docks want in this slice, and starts the crossings that are due.
    pub(crate) fn update(
        &mut self,
        MovingGround { docks, frames, .. }: &mut MovingGround,
        (inputs, agents): (StepInputs<'_>, &mut [Agent]),
        (bodies, grids): (&mut [Body], &[Grid]),
        seconds: f32,
    ) {
        self.gather(docks, agents);
        let slice = &mut Slice { inputs, frames, agents, bodies, grids };
        self.landings.clear();
        self.heads.clear();
        let members = std::mem::take(&mut self.members);
        let mut rest = &members[..];
        for dock in 0..docks.all.len() {
            let queues = Side::BOTH.map(|side| {
                let count = rest.partition_point(|it| (it.dock, it.side) == (dock, side));
                rest.split_off(..count).unwrap_or_default()
            });
            if let Some((head, landing)) = self.serve(docks, slice, dock, queues, seconds) {
                self.lead(docks, slice, head, &landing);
            }
        }
        self.members = members;
        for (landing, is_due) in &self.landings {
            slice.make_room(landing, *is_due, &self.heads, &mut self.bystanders);
        }
    }

    fn gather(&mut self, docks: &mut Docks, agents: &mut [Agent]) {
        self.members.clear();
        self.crossings.clear();
        self.crossings.resize(docks.all.len(), None);
        docks.count_loads(agents.iter().map(|agent| agent.settings.mesh));
        for (place, agent) in agents.iter_mut().enumerate() {
            if let Some(crossing) = agent.dock_crossing() {
                let Ok(dock) = docks.index_of(crossing.dock) else { continue };
                if self.crossings[dock].is_none_or(|other| crossing.seconds < other.seconds) {
                    self.crossings[dock] = Some(crossing);
                }
                if crossing.threshold.is_some() {
                    docks.add_load(docks.all[dock].dock.end(crossing.from.opposite()).mesh);
                }
            } else if let Some(Leg::ToDock(id, side)) = agent.journey().map(|it| it.leg) {
                let found = docks.index_of(id).ok().zip(agent.distance_to_landing());
                self.members.extend(found.map(|(dock, distance)| Member {
                    dock,
                    side,
                    distance,
                    place,
                }));
                let Some(journey) = agent.journey_mut() else { continue };
                if !std::mem::replace(&mut journey.is_queued, found.is_some()) && found.is_some() {
                    // Much may have changed since it set out.
                    journey.ask_for(Review::Soon);
                }
            }
        }
        self.members.sort_unstable_by_key(|it| (it.dock, it.side, it.distance.to_bits(), it.place));
    }

    /// Returns who crosses next and where it lands, and has the others wait. `queues` are those of the shore and the
    /// carrier, each with the nearest first.
    fn serve(
        &mut self,
        docks: &mut Docks,
        slice: &mut Slice<'_>,
        dock: usize,
        queues: [&[Member]; 2],
        seconds: f32,
    ) -> Option<(Member, Landing)> {
        let state = &docks.all[dock];
        let heads = Side::BOTH.map(|side| {
            let mut queue = queues[side as usize].iter().take_while(|_| docks.admits(state, side));
            queue.find_map(|&it| Some((it, slice.landing(state, side.opposite(), it.place)?)))
        });
        let demands = heads.map(|head| match head {
            Some((it, landing)) if it.distance < READY_RANGE * landing.settings.radius => {
                Demand::Ready
            }
            Some(_) => Demand::Coming,
            None => Demand::Nobody,
        });
        let state = &mut docks.all[dock];
        [state.status.boarding, state.status.leaving] = queues.map(|queue| queue.len() as u32);
        state.status.is_in_use = self.crossings[dock].is_some();
        state.take_turns(demands, seconds);

        let head = heads[state.turn as usize];
        for (side, queue) in Side::BOTH.into_iter().zip(queues) {
            let head = head.map(|(head, _)| head.place).filter(|_| side == state.turn);
            let others = queue.iter().filter(|member| Some(member.place) != head);
            for (rank, member) in (1..).zip(others) {
                let rank = rank as f32 + if head.is_some() { 0.0 } else { ROOM };
                slice.agents[member.place].keep_back(member.distance, rank, head.is_none());
                slice.show(member.place);
            }
        }
        self.landings.extend(match head {
            Some((_, landing)) if demands[state.turn as usize] == Demand::Ready => {
                Some((landing, true))
            }
            Some((head, _)) if head.side == Side::Shore => None,
            // The carrier may bring some who want to get off.
            _ => queues[0]
                .first()
                .and_then(|it| Some((slice.landing(state, Side::Shore, it.place)?, false))),
        });
        head
    }

    /// Brings the head of a queue to the edge, and sends it over when it can land.
    fn lead(&mut self, docks: &mut Docks, slice: &mut Slice<'_>, head: Member, landing: &Landing) {
        self.heads.push(head.place);
        let (state, ahead) = (&mut docks.all[head.dock], self.crossings[head.dock]);
        let agent = &slice.agents[head.place];
        let is_there = head.distance <= agent.departure_distance();
        let is_free =
            ahead.is_none_or(|ahead| ahead.from == head.side && ahead.threshold.is_none());
        if is_there && is_free && slice.is_clear(landing, head.place, ahead.is_some()) {
            slice.agents[head.place].begin_crossing(slice.frames, state, head.side, landing.point);
            state.status.is_in_use = true;
            docks.add_load(landing.settings.mesh);
        } else if is_there {
            slice.agents[head.place].keep_back(0.0, 0.0, false);
        } else if agent.machine.is_resting() {
            let agent = &mut slice.agents[head.place];
            agent.goal.pack = None;
            agent.route.invalidate_corners();
            agent.machine.apply(Transition::SetOutAgain);
        } else if head.side == Side::Carrier && agent.stuck.delay > SHUT_IN {
            let_out(slice, state, head);
        }
        slice.show(head.place);
    }
}

/// In a packed lift, nobody gets past the one in the doorway. So that one steps off too, and then boards again.
fn let_out(slice: &mut Slice<'_>, state: &DockState, head: Member) -> Option<()> {
    let landing = slice.landing(state, Side::Carrier, head.place)?;
    let mut nearest = (head.distance.min(DOORWAY * landing.settings.radius), None);
    slice.near(&landing, nearest.0, |place| {
        let agent = &slice.agents[place];
        let distance = agent.point.distance(landing.point);
        let is_able = slice.bodies[place].pushable
            && agent.settings.mesh == state.dock.carrier
            && agent.dock() != Some(state.id)
            && agent.machine.has_goal();
        if is_able && distance < nearest.0 {
            nearest = (distance, Some(place));
        }
    });
    let place = nearest.1?;
    slice.landing(state, Side::Shore, place)?;
    let target = Target::Point(slice.landing(state, Side::Carrier, place)?.point);
    let agent = &mut slice.agents[place];
    let mut journey = *agent.journey()?;
    agent.begin_leg(&mut journey, Leg::ToDock(state.id, Side::Carrier), Some(target));
    // A review would send it back to its own leg. The next dock that opens brings one.
    (journey.is_queued, journey.review) = (true, Review::Never);
    agent.set_journey(Some(journey));
    Some(())
}

impl DockState {
    fn take_turns(&mut self, demands: [Demand; 2], seconds: f32) {
        let (turn, is_in_use) = (self.turn, self.status.is_in_use);
        let [own, other] = [turn, turn.opposite()].map(|side| demands[side as usize]);
        if other > own && !is_in_use {
            self.give_turn(turn.opposite());
        } else if other == Demand::Ready {
            self.waited += seconds;
            self.idle = if is_in_use { 0.0 } else { self.idle + seconds };
            if self.waited > LONGEST_TURNS[turn as usize] || self.idle > STALLED {
                self.give_turn(turn.opposite());
            }
        } else {
            self.give_turn(turn);
        }
    }
}

impl Agent {
    /// At least how far it has to walk to its dock, if that is near enough to queue.
    fn distance_to_landing(&self) -> Option<f32> {
        let is_coming = self.is_steered()
            && !self.machine.is_cut_off()
            && self.route.ahead.kinds != CornerKinds::Link;
        let corners = self.own_corners().iter().chain([&self.goal.point]);
        let (distance, _) =
            corners.fold((0.0, self.point), |(sum, from), &to| (sum + from.distance(to), to));
        (is_coming && distance < QUEUE_RANGE * self.settings.radius).then_some(distance)
    }

    fn departure_distance(&self) -> f32 {
        let radii = if self.is_vehicle() { VEHICLE_DEPARTURE } else { DEPARTURE };
        (radii * self.settings.radius).max(self.arrival_tolerance())
    }

    /// Has it stop where one of this rank in a queue should. One that `is_held` also stays out of narrow stretches,
    /// which those who land will need.
    fn keep_back(&mut self, distance: f32, rank: f32, is_held: bool) {
        // Waiting is neither being stuck nor looking for a place at a shared goal.
        self.stuck.reset_delay();
        self.machine.apply(Transition::GotFree);
        self.goal.pack = None;
        // A vehicle needs room to turn in from where it has waited.
        let kept = distance_for(rank) * self.settings.radius + 2.0 * self.settings.turning_radius;
        let left = distance - kept;
        match self.avoidance.turn {
            Turn::Clear(_) => {}
            Turn::Go if is_held => self.wanted = Vec2::ZERO,
            _ if left < 0.2 * self.settings.radius => self.wanted = Vec2::ZERO,
            _ => self.wanted = self.wanted.clamp_length_max(self.speed_to_reach(0.0, left)),
        }
    }
}
