//! An agent's path, and how it stands to its goal.

use detour::Corridor;
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::Agent;
use crate::agent::{
    CornerKinds, Goal, NextCorners, Pack, PathEnd, PathState, Route, SearchState, StateMachine,
    Urgency, level,
};
use crate::error::{Result, is_bounded};
use crate::events::PendingEvents;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPath {
    /// An index into [`PATH_STATES`].
    state: u8,
    /// An index into [`SEARCH_STATES`].
    search: u8,
    /// One bit for each kind of event that the next step reports.
    events: u16,
    route: Option<SavedRoute>,
    remainder: Vec2,
    end: Vec3,
    planned: Vec3,
    drift: f32,
    standoff: f32,
    rest_distance: f32,
    length_left: f32,
    mean_cost: f32,
    retry_in: f32,
    ordered_at: u32,
    /// The pack's radius, the seconds spent looking for a place in it, and the way round it.
    #[serde(rename = "group")]
    pack: Option<(f32, f32, i8)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRoute {
    corridor: Corridor,
    corners: [Vec3; 2],
    /// An index into [`CORNER_KINDS`].
    kinds: u8,
    turns_right: bool,
    triangle: [Vec3; 3],
}

const PATH_STATES: [PathState; 9] = {
    use {PathEnd::*, PathState::*};
    [
        None,
        Following(Goal),
        Following(Nearest),
        Following(Cut),
        Following(EarlierGoal),
        Resting(Goal),
        Resting(Nearest),
        Resting(Cut),
        Resting(EarlierGoal),
    ]
};
/// An answer does not outlive its slice.
const SEARCH_STATES: [SearchState; 5] = {
    use {SearchState::*, Urgency::*};
    [None, Wanted(Background), Wanted(Urgent), Queued(Background), Queued(Urgent)]
};
const CORNER_KINDS: [CornerKinds; 5] = {
    use CornerKinds::*;
    [Unknown, End, Link, TurnAndEnd, Turns]
};

fn index_of<T: PartialEq>(values: &[T], value: T) -> u8 {
    values.iter().position(|known| *known == value).unwrap_or(0) as u8
}

fn value_at<T: Copy>(values: &[T], index: u8) -> Result<T> {
    expect(usize::from(index) < values.len(), "a path has an unknown state")?;
    Ok(values[usize::from(index)])
}

impl SavedPath {
    pub(super) fn of(agent: &Agent) -> Self {
        let Goal {
            path_end,
            standoff,
            rest_distance,
            length_left,
            retry_in,
            pack,
            point: _,
            planned,
            drift,
            mean_cost,
            ordered_at,
        } = agent.goal;
        Self {
            state: index_of(&PATH_STATES, agent.machine.path()),
            search: index_of(&SEARCH_STATES, agent.machine.search()),
            events: agent.machine.events().0,
            route: SavedRoute::of(&agent.route),
            remainder: agent.remainder,
            end: path_end,
            planned,
            drift,
            standoff,
            rest_distance,
            length_left,
            mean_cost,
            retry_in,
            ordered_at,
            pack: pack.map(|Pack { radius, seconds, side }| (radius, seconds, side)),
        }
    }

    pub(super) fn restore(self, agent: &mut Agent) -> Result {
        let Self {
            end,
            planned,
            drift,
            standoff,
            rest_distance,
            length_left,
            mean_cost,
            retry_in,
            ordered_at,
            ..
        } = self;
        let is_in_range = [end, planned, level(self.remainder)].into_iter().all(is_bounded)
            && are_sizes([drift, standoff, rest_distance, length_left, mean_cost])
            && self.pack.is_none_or(|(radius, seconds, _)| are_sizes([radius, seconds]))
            && (0.0..=60.0).contains(&retry_in);
        expect(is_in_range, "a path has a value out of range")?;
        let route = self.route.map_or(Ok(Route::default()), SavedRoute::restore)?;
        expect(
            route.polygon() == agent.route.polygon(),
            "a path does not begin where its agent is",
        )?;

        let (path, search) =
            (value_at(&PATH_STATES, self.state)?, value_at(&SEARCH_STATES, self.search)?);
        agent.machine = StateMachine::restore(
            agent.machine.footing(),
            agent.machine.status(),
            path,
            search,
            PendingEvents(self.events),
        );
        let (point, pack) = (
            agent.goal.point,
            self.pack.map(|(radius, seconds, side)| Pack { radius, seconds, side }),
        );
        agent.goal = Goal {
            path_end: end,
            standoff,
            rest_distance,
            length_left,
            retry_in,
            pack,
            point,
            planned,
            drift,
            mean_cost,
            ordered_at,
        };
        (agent.route, agent.remainder) = (route, self.remainder);
        Ok(())
    }
}

impl SavedRoute {
    fn of(route: &Route) -> Option<Self> {
        let NextCorners { corners, kinds, turns_right, leg: _ } = route.ahead;
        route.is_grounded.then(|| Self {
            corridor: route.corridor.clone(),
            corners,
            kinds: index_of(&CORNER_KINDS, kinds),
            turns_right,
            triangle: route.triangle,
        })
    }

    fn restore(self) -> Result<Route> {
        let Self { corridor, corners, kinds, turns_right, triangle } = self;
        expect(
            corners.into_iter().chain(triangle).all(is_bounded),
            "a path has a value out of range",
        )?;
        let ahead = NextCorners::new(corners, value_at(&CORNER_KINDS, kinds)?, turns_right);
        Ok(Route { is_grounded: true, ahead, triangle, corridor, tiles: None, curve: None })
    }
}
