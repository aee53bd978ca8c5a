//! From the velocity that an agent wants to one that keeps clear of its neighbours.

use glam::{Vec2, Vec3Swizzles};

use super::body::{Body, Role};
use super::contact::Contacts;
use super::grid::Grid;
use super::lane::Traffic;
use super::merge::Merge;
use super::obstacles::Obstacles;
use super::packs::Company;
use super::right_of_way::RightOfWayVote;
use super::sidestep::Sidestep;
use super::vehicles::Vehicles;
use crate::agent::{Agent, CornerKinds, Ground, Narrowness, RightOfWay, Turn};

/// The seconds of delay after which an agent that faces oncoming ones looks for a narrow stretch that has jammed.
const JAM_DELAY: f32 = 2.0;
/// A right of way spreads within this multiple of both radii.
const RIGHT_OF_WAY_RANGE: f32 = 1.6;
/// The seconds of delay after which an agent takes itself to be wedged.
pub(super) const WEDGED_DELAY: f32 = 1.5;
/// An agent stops looking at further neighbours once it is inside this many, so that a pile costs no more than a crowd.
const PILE: usize = 64;

/// Everybody, as they were at the start of the slice.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood<'a> {
    /// That of the space in question.
    pub grid: &'a Grid,
    /// One for each space.
    grids: &'a [Grid],
    /// One for each agent, and then copies of those who are seen from another space.
    pub bodies: &'a [Body],
    /// The slice's length.
    pub seconds: f32,
}

impl<'a> Neighbourhood<'a> {
    pub(crate) fn new(grids: &'a [Grid], bodies: &'a [Body], seconds: f32) -> Self {
        Self { grid: &grids[0], grids, bodies, seconds }
    }

    /// The same, as the agent at a place sees it.
    #[inline]
    pub(crate) fn of(self, place: usize) -> Self {
        Self { grid: &self.grids[usize::from(self.bodies[place].space)], ..self }
    }
}

/// What an agent makes of its neighbours.
struct Neighbours {
    sidestep: Sidestep,
    traffic: Traffic,
    vote: RightOfWayVote,
    obstacles: Option<Obstacles>,
    merge: Option<Merge>,
    company: Company,
    /// The kind of narrow stretch at which somebody close by waits.
    queue: Option<Narrowness>,
    /// Whether somebody is walking close by.
    is_near_walker: bool,
}

impl Agent {
    /// Returns the velocity to try, and leaves in `contacts` what may stop it.
    #[inline]
    pub(crate) fn steer(
        &mut self,
        ground: &mut Ground<'_>,
        (around, vehicles): (Neighbourhood<'_>, &Vehicles),
        index: usize,
        contacts: &mut Contacts,
    ) -> Vec2 {
        let seconds = around.seconds;
        contacts.clear(self.top_speed());
        if !self.is_steered() {
            self.slow_for_landing(around, index);
            return if self.paused { Vec2::ZERO } else { self.velocity };
        }
        let own = &around.bodies[index];
        let near = if around.grid.is_mixed {
            self.find_neighbours::<true>(around, index, contacts)
        } else {
            self.find_neighbours::<false>(around, index, contacts)
        };
        if self.avoidance.turn == Turn::Free {
            self.avoidance.lean = near.traffic.lean(self.avoidance.lean, seconds);
            self.avoidance.right_of_way = near.vote.resolve(own, self.stuck.delay, seconds);
        } else {
            let gives_way = self.avoidance.turn != Turn::Go;
            self.avoidance.lean = 0.0;
            self.avoidance.right_of_way = RightOfWay { gives_way, ..RightOfWay::default() };
        }
        let is_jammed =
            self.stuck.delay > if near.vote.is_opposed { JAM_DELAY } else { 3.0 * JAM_DELAY };
        let asked = if is_jammed { Some(Narrowness::Congested) } else { near.queue };
        if asked.is_some() && self.machine.is_following() {
            self.avoidance.scan = self.avoidance.scan.max(asked);
        }
        let chosen =
            if own.is_vehicle && own.role == Role::Walking && self.avoidance.turn == Turn::Free {
                self.swerve(ground, (around, vehicles), index)
            } else {
                let chosen = self.choose(own, &near);
                if own.is_vehicle {
                    self.manoeuvre = Default::default();
                    chosen
                } else if self.settings.turn_rate > 0.0 {
                    self.turn_for(chosen, own.role == Role::Walking, seconds)
                } else {
                    chosen
                }
            };
        self.rest_or_return(near.company, near.is_near_walker, seconds);
        if !contacts.is_empty() {
            self.route.walls(
                ground,
                self.point,
                self.top_speed() * seconds,
                |direction, distance| {
                    contacts.add_wall(direction, distance / seconds);
                },
            );
        }
        self.velocity
            + (chosen - self.velocity).clamp_length_max(self.settings.acceleration * seconds)
    }

    /// Unless bodies are `MIXED`, none prevails over another, and the loop is compiled without those tests.
    #[inline(always)]
    fn find_neighbours<const MIXED: bool>(
        &self,
        around: Neighbourhood<'_>,
        index: usize,
        contacts: &mut Contacts,
    ) -> Neighbours {
        let seconds = around.seconds;
        let own = &around.bodies[index];
        let remaining = self.distance_to_corner(CornerKinds::End);
        let lean = self.avoidance.lean * self.room_to_lean(own);
        let leaning = if lean > 0.0 {
            Vec2::new(1.0, lean).normalize().rotate(self.wanted)
        } else {
            self.wanted
        };
        let mut near = Neighbours {
            sidestep: Sidestep::new(own, leaning, remaining),
            traffic: Traffic::default(),
            vote: RightOfWayVote::new(own),
            obstacles: None,
            merge: (self.avoidance.turn != Turn::Free && own.role == Role::Walking)
                .then(Merge::default),
            company: Company::default(),
            queue: None,
            is_near_walker: false,
        };
        let reach = 2.0 * self.top_speed() * seconds;
        let mut inside = 0;
        around.grid.near(own.position, own.radius + own.range.max(reach), |found| {
            for &other_index in found {
                let other = &around.bodies[other_index as usize];
                if other_index as usize == index || !own.avoids_body(other) {
                    continue;
                }
                if other.is_obstacle()
                    || MIXED && other.stands_firm_against(own) && other.is_still()
                {
                    near.obstacles.get_or_insert_default().add(own, other);
                } else if !(MIXED && self.need_not_dodge(own, other)) {
                    near.sidestep.consider(own, other);
                    near.traffic.count(own, other);
                }
                let (squared, touching) =
                    (own.position.distance_squared(other.position), own.radius + other.radius);
                if squared < (touching + reach) * (touching + reach) {
                    contacts.add(own, other, other_index, seconds);
                    inside += usize::from(squared < 0.25 * touching * touching);
                }
                if squared < (RIGHT_OF_WAY_RANGE * touching) * (RIGHT_OF_WAY_RANGE * touching) {
                    if !(MIXED && (own.prevails_over(other) || other.prevails_over(own))) {
                        near.vote.count(own, other);
                    }
                    if let Some(merge) = near.merge.as_mut().filter(|_| other.takes_turns) {
                        merge.consider(own, other);
                    }
                    let is_settled = other.settled || MIXED && other.stands_firm_against(own);
                    near.company.count(own, (other, is_settled), squared);
                    near.queue = near.queue.max(other.waits_at);
                    near.is_near_walker |= other.role == Role::Walking;
                }
            }
            inside < PILE
        });
        near
    }

    fn need_not_dodge(&self, own: &Body, other: &Body) -> bool {
        // One that is held up all the same, as by somebody against a wall, tries to go round.
        let keeps_its_line = own.role == Role::Walking
            && own.prevails_over(other)
            && self.stuck.delay < WEDGED_DELAY;
        // A dodge takes a vehicle to go straight on, and could lead back onto its arc.
        let keeps_out_of_sweep = other.is_vehicle && self.wanted != own.wanted;
        keeps_its_line || keeps_out_of_sweep
    }

    /// From 0 to 1. Bearing right near the goal would circle it, and near a right turn would miss the opening.
    fn room_to_lean(&self, own: &Body) -> f32 {
        let Some(corner) = self.own_corners().first().filter(|_| self.avoidance.lean > 0.0) else {
            return 1.0;
        };
        let ranges = own.position.distance(corner.xz()) / own.range;
        match self.route.ahead.kinds {
            CornerKinds::Turns | CornerKinds::TurnAndEnd if !self.route.ahead.turns_right => 0.9,
            _ => ((ranges - 1.2) / 2.0).clamp(0.0, 1.0),
        }
    }

    /// The distance to the next corner if that is of the given kind, or else a very long one.
    pub(crate) fn distance_to_corner(&self, kinds: CornerKinds) -> f32 {
        let ahead = &self.route.ahead;
        if ahead.kinds == kinds && self.machine.is_following() {
            self.point.xz().distance(ahead.corners[0].xz())
        } else {
            f32::MAX
        }
    }

    #[inline(always)]
    fn choose(&mut self, own: &Body, near: &Neighbours) -> Vec2 {
        let speed = self.top_speed();
        if !own.pushable && own.role == Role::Resting {
            return Vec2::ZERO;
        }
        let mut velocity = near.sidestep.velocity(speed);
        if self.avoidance.right_of_way.gives_way && self.avoidance.turn == Turn::Free {
            velocity = near.vote.give_way(speed);
        } else if near.is_near_walker && near.merge.is_none() && self.should_back_off(own) {
            velocity = -0.3 * self.wanted;
        }
        if let Some(merge) = &near.merge {
            velocity = merge.limit(velocity).clamp_length_max(speed);
        }
        match &near.obstacles {
            Some(obstacles) => {
                let to_corner = self
                    .own_corners()
                    .first()
                    .map_or(f32::MAX, |corner| own.position.distance(corner.xz()));
                obstacles.steer(velocity, to_corner.min(own.range), &mut self.avoidance.side)
            }
            None => {
                self.avoidance.side = 0;
                velocity
            }
        }
    }

    /// Agents that press into a gap together form an arch. So one that is stuck steps back now and
    /// then, each at a time of its own.
    fn should_back_off(&self, own: &Body) -> bool {
        let delay = self.stuck.delay;
        delay > WEDGED_DELAY
            && self.avoidance.side == 0
            && self.velocity.length() < 0.2 * self.top_speed()
            && (0.5 * delay + own.tie_break().y).fract() < 0.25
    }
}
