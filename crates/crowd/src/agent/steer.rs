//! The second pass of a slice: from the velocity that an agent wants to one that minds its neighbours.

use glam::{Vec2, Vec3Swizzles};

use super::Agent;
use crate::avoid::{Body, Claim, Contacts, Grid, Hearing, Role, Sidestep, Skirt, Traffic};
use crate::route::{CornerKinds, Ground};

/// Claims are heard within this multiple of both radii.
const EARSHOT: f32 = 1.6;
/// The seconds of delay after which an agent takes itself to be wedged.
const WEDGED_DELAY: f32 = 1.5;
/// An agent stops looking at further neighbours once it is inside this many, so that a pile costs no more than a crowd.
const PILE: usize = 64;

/// Everybody, as they were at the start of the slice.
#[derive(Clone, Copy)]
pub(crate) struct Neighbourhood<'a> {
    pub grid: &'a Grid,
    pub bodies: &'a [Body],
    /// The slice's length.
    pub seconds: f32,
}

/// The choices that an agent keeps to from one slice to the next.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manner {
    /// How far it bears right because of oncoming agents, as the tangent of an angle.
    pub lean: f32,
    /// The side on which it is going round obstacles: 1 for right, -1 for left, or 0.
    pub side: i8,
    pub claim: Claim,
}

/// What an agent makes of its neighbours.
struct Survey {
    sidestep: Sidestep,
    traffic: Traffic,
    hearing: Hearing,
    skirt: Option<Skirt>,
    /// Whether it has come up to the group round its goal.
    has_joined: bool,
    /// Whether somebody is walking close by.
    is_jostled: bool,
}

impl Agent {
    /// Returns the velocity to try, and leaves in `contacts` what may stop it.
    #[inline]
    pub(crate) fn steer(
        &mut self,
        ground: &mut Ground<'_>,
        around: Neighbourhood<'_>,
        index: usize,
        contacts: &mut Contacts,
    ) -> Vec2 {
        let seconds = around.seconds;
        contacts.clear(self.settings.speed);
        if !self.is_steered() {
            return if self.paused { Vec2::ZERO } else { self.velocity };
        }
        let own = &around.bodies[index];
        let survey = self.survey(around, index, contacts);
        self.manner.lean = survey.traffic.lean(self.manner.lean, seconds);
        self.manner.claim = survey.hearing.verdict(own, self.patience.delay, seconds);
        let chosen = self.choose(own, &survey);
        self.rest_or_return(&survey);
        if !contacts.is_empty() {
            self.route.walls(
                ground,
                self.point,
                self.settings.speed * seconds,
                |direction, distance| {
                    contacts.add_wall(direction, distance / seconds);
                },
            );
        }
        self.velocity
            + (chosen - self.velocity).clamp_length_max(self.settings.acceleration * seconds)
    }

    #[inline]
    fn survey(&self, around: Neighbourhood<'_>, index: usize, contacts: &mut Contacts) -> Survey {
        let seconds = around.seconds;
        let own = &around.bodies[index];
        let remaining = self.distance_in_sight(CornerKinds::End);
        let lean = self.manner.lean * self.room_to_lean(own);
        let leaning = if lean > 0.0 {
            Vec2::new(1.0, lean).normalize().rotate(self.wanted)
        } else {
            self.wanted
        };
        let mut survey = Survey {
            sidestep: Sidestep::new(own, leaning, remaining),
            traffic: Traffic::default(),
            hearing: Hearing::new(own),
            skirt: None,
            has_joined: false,
            is_jostled: false,
        };
        let reach = 2.0 * self.settings.speed * seconds;
        let mut inside = 0;
        around.grid.near(own.position, own.radius + own.sight.max(reach), |found| {
            for &other_index in found {
                let other = &around.bodies[other_index as usize];
                if other_index as usize == index || !own.minds(other) {
                    continue;
                }
                if other.is_obstacle() {
                    survey.skirt.get_or_insert_default().add(own, other);
                } else {
                    survey.sidestep.consider(own, other);
                    survey.traffic.count(own, other);
                }
                let (squared, touching) =
                    (own.position.distance_squared(other.position), own.radius + other.radius);
                if squared < (touching + reach) * (touching + reach) {
                    contacts.add(own, other, other_index, seconds);
                    inside += usize::from(squared < 0.25 * touching * touching);
                }
                if squared < (EARSHOT * touching) * (EARSHOT * touching) {
                    survey.hearing.listen(own, other);
                    survey.has_joined |= own.joins(other) && squared < 1.7 * touching * touching;
                    survey.is_jostled |= other.role == Role::Walking;
                }
            }
            inside < PILE
        });
        survey
    }

    /// From 0 to 1. Bearing right near the goal would circle it, and near a right turn would miss the opening.
    fn room_to_lean(&self, own: &Body) -> f32 {
        let Some(corner) = self.corners().first().filter(|_| self.manner.lean > 0.0) else {
            return 1.0;
        };
        let sights = own.position.distance(corner.xz()) / own.sight;
        match self.route.ahead.sight {
            CornerKinds::Turns | CornerKinds::TurnAndEnd if !self.route.ahead.turns_right => 0.9,
            _ => ((sights - 1.2) / 2.0).clamp(0.0, 1.0),
        }
    }

    /// The distance to the next corner if that is of the given kind, or else a very long one.
    fn distance_in_sight(&self, sight: CornerKinds) -> f32 {
        let ahead = &self.route.ahead;
        if ahead.sight == sight && self.is_under_way() {
            self.point.xz().distance(ahead.corners[0].xz())
        } else {
            f32::MAX
        }
    }

    #[inline]
    fn choose(&mut self, own: &Body, survey: &Survey) -> Vec2 {
        let speed = self.settings.speed;
        if !own.pushable && own.role == Role::Resting {
            return Vec2::ZERO;
        }
        let mut velocity = survey.sidestep.velocity(speed);
        if self.manner.claim.gives_way {
            velocity = survey.hearing.give_way(speed);
        } else if survey.is_jostled && self.should_back_off(own) {
            velocity = -0.3 * self.wanted;
        }
        match &survey.skirt {
            Some(skirt) => {
                let to_corner = self
                    .corners()
                    .first()
                    .map_or(f32::MAX, |corner| own.position.distance(corner.xz()));
                skirt.steer(velocity, to_corner.min(own.sight), &mut self.manner.side)
            }
            None => {
                self.manner.side = 0;
                velocity
            }
        }
    }

    /// Agents that press into a gap together wedge like grain in a hopper. So one that is stuck steps back now and
    /// then, each at a time of its own.
    fn should_back_off(&self, own: &Body) -> bool {
        let delay = self.patience.delay;
        delay > WEDGED_DELAY
            && self.manner.side == 0
            && self.velocity.length() < 0.2 * self.settings.speed
            && (0.5 * delay + own.spot().y).fract() < 0.25
    }

    /// Settles for a place near the goal when others keep it from the goal itself, and sets out again if they have
    /// since carried it far away.
    fn rest_or_return(&mut self, survey: &Survey) {
        let (radius, delay) = (self.settings.radius, self.patience.delay);
        match self.course.rest {
            None if delay > 0.2 => {
                let is_all_but_there =
                    delay > 1.0 && self.distance_in_sight(CornerKinds::End) < 1.8 * radius;
                if self.is_under_way() && (survey.has_joined || is_all_but_there) {
                    self.settle();
                }
            }
            Some(rest)
                if !survey.is_jostled
                    && self.point.xz().distance(self.course.end.xz()) > rest + 3.0 * radius =>
            {
                self.course.rest = None;
                self.route.invalidate_corners();
            }
            _ => {}
        }
    }
}
