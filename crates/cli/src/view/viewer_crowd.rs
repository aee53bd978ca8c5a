//! The viewer's crowd. The page asks for each step, so it pauses when no page is open.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::Instant;

use anyhow::{Result, ensure};
use crowd::{Agent, AgentId, AgentSettings, Crowd, Target, debug};
use detour::debug::{Colour, Drawing};
use detour::{NavMesh, Position, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};

use super::binary_response::BinaryResponse;
use super::displayed_mesh::DisplayedMesh;
use super::queries::{draw_path, snap};
use crate::STEP_SECONDS;
use crate::output::milliseconds;

/// The most agents in the viewer's crowd.
const MAX_AGENTS: usize = 10_000;
/// The most steps for one request. A page that falls further behind runs slow instead.
const MAX_STEPS: u32 = 8;
const PATH_COLOUR: Colour = [213, 94, 0, 255];

#[derive(Default)]
pub(super) struct ViewerCrowd {
    crowd: Crowd,
    /// The mesh that the agents last stood on.
    ground: Weak<DisplayedMesh>,
    goal: Option<Vec3>,
    selected: Option<AgentId>,
    steps: u64,
    step_ms: f64,
}

#[derive(Deserialize)]
#[serde(tag = "order", rename_all = "lowercase")]
pub(super) enum CrowdCommand {
    Add { point: Vec3, count: usize, speed: f32 },
    Go { point: Vec3 },
    Select { point: Vec3 },
    Step { steps: u32 },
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
                let goal = snap(mesh, point, "the goal")?.point;
                self.goal = Some(goal);
                self.ids().into_iter().try_for_each(|id| self.crowd.go_to(id, goal))?;
            }
            CrowdCommand::Select { point } => {
                let gap = |agent: &&Agent| agent.point().distance_squared(point);
                let nearest = self.crowd.agents().min_by(|a, b| gap(a).total_cmp(&gap(b)));
                self.selected = nearest.map(Agent::id);
            }
            CrowdCommand::Step { steps } => {
                for _ in 0..steps.min(MAX_STEPS) {
                    let start = Instant::now();
                    self.crowd.step(mesh, STEP_SECONDS)?;
                    (self.steps, self.step_ms) = (self.steps + 1, milliseconds(start.elapsed()));
                }
            }
            CrowdCommand::Clear => *self = Self::default(),
        }
        self.report(mesh)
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
        Ok(())
    }

    fn add(&mut self, mesh: &NavMesh, point: Vec3, count: usize, speed: f32) -> Result<()> {
        let room = MAX_AGENTS - self.crowd.len();
        ensure!(count <= room, "the viewer's crowd holds {MAX_AGENTS} agents at most");
        let (centre, settings) = (snap(mesh, point, "the point")?, agent_for(mesh, speed));
        for place in self.spawn_points(mesh, centre, count, &settings) {
            let id = self.crowd.add(mesh, place, settings)?;
            self.goal.map_or(Ok(()), |goal| self.crowd.go_to(id, goal))?;
        }
        Ok(())
    }

    /// Up to `count` points of a lattice that are nearest to `centre`, on its island and not taken.
    fn spawn_points(
        &self,
        mesh: &NavMesh,
        centre: Position,
        count: usize,
        agent: &AgentSettings,
    ) -> Vec<Vec3> {
        let spacing = 2.4 * agent.radius;
        let island = mesh.polygon(centre.polygon).and_then(|polygon| mesh.islands().of(polygon));
        let is_free = |place: &Vec3| {
            self.crowd.agents().all(|other| other.point().distance(*place) >= 2.0 * agent.radius)
        };
        // Wide enough for the whole crowd where a sixteenth of the ground is walkable.
        let reach = 2.0 * ((self.crowd.len() + count) as f32).sqrt() + 4.0;
        let mut places = Vec::new();
        for polygon in mesh.polygons().filter(|&each| mesh.islands().of(each) == island) {
            let corners = polygon.corners().map(|corner| (corner - centre.point) / spacing);
            let low = corners.clone().fold(Vec3::MAX, Vec3::min).max(Vec3::splat(-reach)).ceil();
            let high = corners.fold(Vec3::MIN, Vec3::max).min(Vec3::splat(reach)).floor();
            for x in low.x as i32..=high.x as i32 {
                for z in low.z as i32..=high.z as i32 {
                    let place = centre.point + Vec3::new(x as f32, 0.0, z as f32) * spacing;
                    places.extend(polygon.height_at(place).map(|height| place.with_y(height)));
                }
            }
        }
        // Height counts for more, so that a storey fills before those above and below it.
        let gap = |place: &Vec3| ((*place - centre.point) * Vec3::new(1.0, 4.0, 1.0)).length();
        places.sort_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.x.total_cmp(&b.x)));
        places.dedup_by(|a, b| a.distance(*b) < agent.radius);
        places.into_iter().filter(is_free).take(count).collect()
    }

    fn report(&self, mesh: &NavMesh) -> Result<BinaryResponse> {
        let mut states: BTreeMap<String, (usize, Colour)> = BTreeMap::new();
        for state in self.crowd.agents().map(Agent::state) {
            states.entry(format!("{state:?}")).or_insert((0, debug::state_colour(state))).0 += 1;
        }
        let mut drawing = Drawing::default();
        let selected = self.selected.map(|id| self.describe(mesh, id, &mut drawing)).transpose()?;
        let size = agent_for(mesh, 1.0);
        let value = json!({
            "steps": self.steps, "step_ms": self.step_ms, "states": states, "goal": self.goal,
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
            draw_path(mesh, &path, PATH_COLOUR, drawing)?;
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
