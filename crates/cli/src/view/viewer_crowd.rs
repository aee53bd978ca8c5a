//! The one crowd that all tabs show. It keeps its own time, but steps only while a page asks about it.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use crowd::{Agent, AgentId, AgentSettings, Crowd, Target, debug};
use detour::debug::{Colour, Drawing};
use detour::{NavMesh, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};

use super::binary_response::BinaryResponse;
use super::displayed_mesh::DisplayedMesh;
use super::formation::{FormationName, draw_places};
use super::queries::drawing::{MAIN, draw_moves, draw_path};
use super::queries::snap;
use super::spawning::{SPACING, spawn_points};
use crate::STEP_SECONDS;
use crate::output::milliseconds;
use crate::snapping::Moved;

/// The most agents in the viewer's crowd.
const MAX_AGENTS: usize = 10_000;
/// The most steps for one request. A page that falls further behind runs slow instead.
const MAX_STEPS: u32 = 8;

#[derive(Default)]
pub(super) struct ViewerCrowd {
    crowd: Crowd,
    /// The mesh that the agents last stood on.
    ground: Weak<DisplayedMesh>,
    /// As it was given, which may be off the mesh.
    goal: Option<Vec3>,
    /// Without one, each agent goes by itself.
    formation: Option<FormationName>,
    /// How many agents the last drop had room for, and how many were wanted.
    last_drop: [usize; 2],
    is_paused: bool,
    /// The moment that the steps have reached, while the crowd runs.
    clock: Option<Instant>,
    selected: Option<AgentId>,
    steps: u64,
    step_ms: f64,
}

#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "lowercase")]
pub(super) enum CrowdCommand {
    Add {
        point: Vec3,
        count: usize,
        speed: f32,
    },
    Go {
        point: Vec3,
    },
    Select {
        point: Vec3,
    },
    Step {
        steps: u32,
    },
    /// Takes the steps that are due by the clock.
    Watch,
    Pause {
        is_paused: bool,
    },
    Form {
        formation: Option<FormationName>,
    },
    Clear,
}

impl ViewerCrowd {
    /// Carries out a command, and returns the crowd's state.
    pub(super) fn apply(
        &mut self,
        displayed: &Arc<DisplayedMesh>,
        command: CrowdCommand,
    ) -> Result<BinaryResponse> {
        let mesh = &displayed.mesh;
        if !self.ground.ptr_eq(&Arc::downgrade(displayed)) {
            self.ground = Arc::downgrade(displayed);
            self.move_to(mesh)?;
        }
        match command {
            CrowdCommand::Add { point, count, speed } => self.add(mesh, point, count, speed)?,
            CrowdCommand::Go { point } => {
                snap(mesh, point, "the goal")?;
                self.goal = Some(point);
                self.send(mesh, &self.ids())?;
            }
            CrowdCommand::Form { formation } => {
                self.formation = formation;
                self.send(mesh, &self.ids())?;
            }
            CrowdCommand::Select { point } => {
                let gap = |agent: &&Agent| agent.point().distance_squared(point);
                let nearest = self.crowd.agents().min_by(|a, b| gap(a).total_cmp(&gap(b)));
                self.selected = nearest.map(Agent::id);
            }
            CrowdCommand::Step { steps } => self.step(mesh, steps)?,
            CrowdCommand::Watch => {
                let due = self.steps_due();
                self.step(mesh, due)?;
            }
            CrowdCommand::Pause { is_paused } => (self.is_paused, self.clock) = (is_paused, None),
            CrowdCommand::Clear => {
                let Self { is_paused, formation, .. } = *self;
                *self = Self { is_paused, formation, ..Self::default() };
            }
        }
        self.report(mesh)
    }

    /// Moves the clock on, so that the speed is the same however many pages ask.
    fn steps_due(&mut self) -> u32 {
        if self.is_paused || self.crowd.is_empty() {
            return 0;
        }
        let clock = self.clock.get_or_insert_with(Instant::now);
        let due = (clock.elapsed().as_secs_f32() / STEP_SECONDS) as u32;
        *clock += Duration::from_secs_f32(STEP_SECONDS) * due;
        due
    }

    fn step(&mut self, mesh: &NavMesh, steps: u32) -> Result<()> {
        for _ in 0..steps.min(MAX_STEPS) {
            let start = Instant::now();
            self.crowd.step(mesh, STEP_SECONDS)?;
            (self.steps, self.step_ms) = (self.steps + 1, milliseconds(start.elapsed()));
        }
        Ok(())
    }

    /// The place on the mesh that stands for the goal.
    fn destination(&self, mesh: &NavMesh) -> Option<Vec3> {
        self.goal.map(|goal| mesh.nearest(goal).map_or(goal, |place| place.point))
    }

    /// Sends these agents to the goal. A formation is laid out anew, for the whole crowd.
    fn send(&mut self, mesh: &NavMesh, ids: &[AgentId]) -> Result<()> {
        let Some(goal) = self.destination(mesh) else { return Ok(()) };
        match self.formation.filter(|_| !ids.is_empty()) {
            Some(name) => self.crowd.go_together(&self.ids(), goal, &name.into())?,
            None => ids.iter().try_for_each(|&id| self.crowd.go_to(id, goal))?,
        }
        Ok(())
    }

    fn ids(&self) -> Vec<AgentId> {
        self.crowd.agents().map(Agent::id).collect()
    }

    /// The agents take on the size that the new mesh was baked for.
    fn move_to(&mut self, mesh: &NavMesh) -> Result<()> {
        self.crowd.mesh_replaced();
        let speeds: Vec<_> =
            self.crowd.agents().map(|agent| (agent.id(), agent.settings().speed)).collect();
        for (id, speed) in speeds {
            self.crowd.retune(mesh, id, agent_for(mesh, speed))?;
        }
        self.send(mesh, &self.ids())
    }

    fn add(&mut self, mesh: &NavMesh, point: Vec3, count: usize, speed: f32) -> Result<()> {
        let room = MAX_AGENTS - self.crowd.len();
        ensure!(count <= room, "the viewer's crowd holds {MAX_AGENTS} agents at most");
        let ((centre, _), settings) = (snap(mesh, point, "the point")?, agent_for(mesh, speed));
        let places = spawn_points(mesh, &self.crowd, centre, count, settings.radius);
        let added = places.into_iter().map(|place| self.crowd.add(mesh, place, settings));
        let ids = added.collect::<Result<Vec<_>, _>>()?;
        self.last_drop = [ids.len(), count];
        self.send(mesh, &ids)
    }

    fn report(&self, mesh: &NavMesh) -> Result<BinaryResponse> {
        let mut states: BTreeMap<String, (usize, Colour)> = BTreeMap::new();
        for state in self.crowd.agents().map(Agent::state) {
            states.entry(format!("{state:?}")).or_insert((0, debug::state_colour(state))).0 += 1;
        }
        let mut drawing = Drawing::default();
        let selected = self.selected.map(|id| self.describe(mesh, id, &mut drawing)).transpose()?;
        let size = agent_for(mesh, 1.0);
        let goal = self.destination(mesh);
        let moved = self.goal.zip(goal).and_then(|(given, goal)| Moved::between(mesh, given, goal));
        draw_places(&self.crowd, &mut drawing);
        draw_moves(mesh, &[moved], &mut drawing);
        let value = json!({
            "steps": self.steps, "step_ms": self.step_ms, "states": states, "goal": goal,
            "goal_moved": moved, "is_paused": self.is_paused, "last_drop": self.last_drop,
            "spacing": SPACING * size.radius, "formation": self.formation,
            "since_step": self.clock.map_or(0.0, |clock| clock.elapsed().as_secs_f32()),
            "selected": selected, "radius": size.radius, "height": size.height,
        });
        let agents = || self.crowd.agents();
        Ok(BinaryResponse::new(&value)?
            .with_points("positions", agents().map(Agent::point))
            .with_points("velocities", agents().map(Agent::velocity))
            .with_words("colours", agents().map(|agent| debug::state_colour(agent.state())))
            .with_drawing(&drawing))
    }

    /// Draws one agent's whole path and its velocities.
    fn describe(&self, mesh: &NavMesh, id: AgentId, drawing: &mut Drawing) -> Result<Value> {
        let agent = self.crowd.agent(id).ok_or(crowd::Error::StaleAgent(id))?;
        *drawing = debug::intentions(&self.crowd, mesh, id)?;
        let (corridor, mut path) = (agent.corridor().collect::<Vec<_>>(), detour::Path::new());
        // Just after a bake its corridor is stale, and there is no path to draw.
        if let Some(Target::Point(goal)) = agent.target()
            && path.pull_through(mesh, &corridor, agent.point(), goal).is_ok()
        {
            draw_path(mesh, &path, MAIN, drawing)?;
        }
        Ok(json!({
            "index": id.index(), "state": format!("{:?}", agent.state()),
            "position": agent.point(), "velocity": agent.velocity(),
            "remaining": path.length(),
        }))
    }
}

/// An agent of the mesh's own size. A mesh made by hand may not say, and then it is a human.
fn agent_for(mesh: &NavMesh, speed: f32) -> AgentSettings {
    let (human, given) = (AgentSettings::default(), mesh.settings());
    let height = if given.agent_height > 0.0 { given.agent_height } else { human.height };
    let radius = if given.agent_radius > 0.0 { given.agent_radius } else { 0.2 * height };
    let mut agent = human.with_size(radius, height).with_speed(speed);
    agent.acceleration = speed * human.acceleration / human.speed;
    agent.arrival_distance = radius * human.arrival_distance / human.radius;
    agent
}
