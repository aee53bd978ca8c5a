//! What the game reads of its agents.

use crowd::{Agent, DockId, EventKind, State, Target};
use detour::Vec3;
use wasm_bindgen::prelude::*;

use super::{Crowd, agent_id, settings};
use crate::boundary::{Error, Result, ToJs, join, list};

choices!(State {
    "idle": Idle, "planning": Planning, "walking": Walking, "onLink": OnLink, "arrived": Arrived,
    "blocked": Blocked, "unreachable": Unreachable, "offMesh": OffMesh, "paused": Paused,
    "unloaded": Unloaded,
});
choices!(EventKind {
    "offMesh": OffMesh, "targetLost": TargetLost, "unreachable": Unreachable,
    "linkStarted": LinkStarted, "linkFinished": LinkFinished, "blocked": Blocked,
    "arrived": Arrived, "unloaded": Unloaded, "displaced": Displaced,
    "linkCancelled": LinkCancelled, "areaAhead": AreaAhead, "areaEntered": AreaEntered,
    "areaLeft": AreaLeft, "areaCancelled": AreaCancelled, "dockCrossed": DockCrossed,
});

impl Crowd {
    fn vectors(&self, of: fn(&Agent) -> Vec3) -> Result<JsValue> {
        Ok(self.crowd()?.agents().map(of).collect::<Vec<_>>().to_js())
    }
}

#[wasm_bindgen]
impl Crowd {
    pub fn size(&self) -> Result<usize> {
        Ok(self.crowd()?.len())
    }

    pub fn has(&self, id: &JsValue) -> Result<bool> {
        let crowd = self.crowd()?;
        Ok(agent_id(id).is_ok_and(|id| crowd.agent(id).is_some()))
    }

    pub fn ids(&self) -> Result<Vec<f64>> {
        Ok(self.crowd()?.agents().map(|agent| join(agent.id().to_bits())).collect())
    }

    pub fn states(&self) -> Result<JsValue> {
        Ok(list(self.crowd()?.agents().map(Agent::state)))
    }

    pub fn points(&self) -> Result<JsValue> {
        self.vectors(Agent::point)
    }

    pub fn velocities(&self) -> Result<JsValue> {
        self.vectors(Agent::velocity)
    }

    pub fn headings(&self) -> Result<JsValue> {
        self.vectors(|agent| agent.heading().unwrap_or(Vec3::ZERO))
    }

    /// Each agent's radius and height, to draw it by.
    pub fn sizes(&self) -> Result<Vec<f32>> {
        let crowd = self.crowd()?;
        Ok(crowd.agents().flat_map(|it| [it.settings().radius, it.settings().height]).collect())
    }

    pub fn agent(&self, id: &JsValue) -> Result<JsValue> {
        let (id, crowd) = (agent_id(id)?, self.crowd()?);
        let agent = crowd.agent(id).ok_or_else(|| Error::stale("agent"))?;
        let (goal, leader) = match agent.target() {
            Some(Target::Point(goal) | Target::PointOn(_, goal) | Target::Formation(goal)) => {
                (Some(goal), None)
            }
            Some(Target::Agent(leader) | Target::Surround(leader)) => (None, Some(leader)),
            _ => (None, None),
        };
        let link = agent.link().map(|way| {
            record! { "link": join(way.link.to_bits()), "entry": way.entry, "exit": way.exit }
        });
        Ok(record! {
            "state": agent.state(), "point": agent.point(), "velocity": agent.velocity(),
            "heading": agent.heading(), "corners": agent.corners().to_js(), "goal": goal,
            "leader": leader.map(|id| join(id.to_bits())), "place": agent.place(), "link": link,
            "dock": agent.dock().map(DockId::to_bits),
            "settings": settings::agent_record(agent.settings()),
        })
    }

    /// All agents, or what one of them has in mind.
    pub fn drawing(&self, id: &JsValue) -> Result<JsValue> {
        let crowd = self.crowd()?;
        if id.is_undefined() {
            return Ok(crowd::debug::agents(&crowd).to_js());
        }
        let agent = crowd.agent(agent_id(id)?).ok_or_else(|| Error::stale("agent"))?;
        let mesh = self.mesh(agent.settings().mesh)?;
        Ok(crowd::debug::intentions(&crowd, &mesh, agent.id())?.to_js())
    }
}
