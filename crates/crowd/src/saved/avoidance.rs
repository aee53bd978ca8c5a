//! What an agent remembers of its dealings with others.

use detour::PolygonId;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::Agent;
use crate::agent::{
    AvoidanceState, LinkTurn, Narrowness, PENALISED, RightOfWay, StuckDetector, Turn,
};
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedAvoidance {
    delay: f32,
    streak: f32,
    tried_at: f32,
    penalty_seconds: f32,
    penalised: Vec<PolygonId>,
    lean: f32,
    side: i8,
    right_of_way: [f32; 2],
    gives_way: bool,
    retreats: bool,
    #[serde(with = "SavedTurn")]
    turn: Turn,
    scan: Option<SavedNarrowness>,
    open_distance: f32,
    has_new_path: bool,
    #[serde(with = "SavedLinkTurn")]
    link_turn: LinkTurn,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Turn")]
enum SavedTurn {
    Free,
    Go,
    Wait,
    Clear(Vec2),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "LinkTurn")]
enum SavedLinkTurn {
    Free,
    Go { speed: f32 },
    Wait { distance: f32, seconds: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedNarrowness(#[serde(with = "NarrownessNames")] pub Narrowness);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Narrowness")]
enum NarrownessNames {
    SingleFile,
    Congested,
    Gridlock,
}

impl SavedAvoidance {
    pub(super) fn of(agent: &Agent) -> Self {
        let StuckDetector { delay, streak, tried_at, penalty_seconds } = agent.stuck;
        let AvoidanceState {
            lean,
            side,
            right_of_way,
            turn,
            scan,
            open_distance,
            has_new_path,
            link_turn,
        } = agent.avoidance;
        let RightOfWay { strength, life, gives_way, retreats } = right_of_way;
        Self {
            delay,
            streak,
            tried_at,
            penalty_seconds,
            penalised: agent.rare.penalised.into_iter().flatten().collect(),
            lean,
            side,
            right_of_way: [strength, life],
            gives_way,
            retreats,
            turn,
            scan: scan.map(SavedNarrowness),
            open_distance,
            has_new_path,
            link_turn,
        }
    }

    pub(super) fn restore(self, agent: &mut Agent) -> Result {
        expect(self.is_in_range(), "an agent's avoidance has a value out of range")?;
        let Self {
            delay,
            streak,
            tried_at,
            penalty_seconds,
            lean,
            side,
            right_of_way: [strength, life],
            gives_way,
            retreats,
            turn,
            open_distance,
            has_new_path,
            link_turn,
            ..
        } = self;
        let (right_of_way, scan) =
            (RightOfWay { strength, life, gives_way, retreats }, self.scan.map(|saved| saved.0));
        agent.stuck = StuckDetector { delay, streak, tried_at, penalty_seconds };
        agent.avoidance = AvoidanceState {
            lean,
            side,
            right_of_way,
            turn,
            scan,
            open_distance,
            has_new_path,
            link_turn,
        };
        agent.rare.penalised = std::array::from_fn(|index| self.penalised.get(index).copied());
        Ok(())
    }

    fn is_in_range(&self) -> bool {
        let link = match self.link_turn {
            LinkTurn::Free => [0.0; 2],
            LinkTurn::Go { speed } => [speed, 0.0],
            LinkTurn::Wait { distance, seconds } => [distance, seconds],
        };
        let aim =
            if let Turn::Clear(point) = self.turn { point.abs().to_array() } else { [0.0; 2] };
        are_sizes([
            self.delay,
            self.streak,
            self.tried_at,
            self.penalty_seconds,
            self.lean,
            self.open_distance,
        ]) && are_sizes([self.right_of_way, link, aim].into_iter().flatten())
            && (-1..=1).contains(&self.side)
            && self.penalised.len() <= PENALISED
    }
}
