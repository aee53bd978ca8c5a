//! Agents and their trails as plain lines and triangles.

use std::collections::BTreeMap;
use std::f32::consts::FRAC_1_SQRT_2;

use detour::debug::{Colour, Drawing};
use glam::{Vec2, Vec3};

use crate::{Agent, AgentId, Crowd, Error, State};

const OUTLINE: Colour = [16, 42, 66, 255];
const VELOCITY: Colour = [255, 255, 255, 255];
const WANTED: Colour = [240, 228, 66, 255];
const NEIGHBOUR: Colour = [204, 121, 167, 255];
/// None is near the blue of plain ground.
const TRAILS: [Colour; 5] = [VELOCITY, WANTED, [230, 159, 0, 255], [160, 50, 0, 255], OUTLINE];
const CORRIDOR: Colour = [240, 228, 66, 70];

/// The colour of agents in a state, from Okabe and Ito's set, which colour-blind readers can tell apart.
pub fn state_colour(state: State) -> Colour {
    match state {
        State::Idle | State::Paused => [170, 170, 170, 255],
        State::Planning | State::Unloaded => [240, 228, 66, 255],
        State::Walking => [230, 159, 0, 255],
        State::OnLink => [204, 121, 167, 255],
        State::Arrived => [0, 158, 115, 255],
        State::Blocked | State::Unreachable => [213, 94, 0, 255],
        State::OffMesh => [0, 0, 0, 255],
    }
}

/// Every agent as a disc in the colour of its state, with a line to where it will be in half a second.
pub fn agents(crowd: &Crowd) -> Drawing {
    let mut drawing = Drawing::default();
    for agent in crowd.agents() {
        let centre = agent.point();
        disc(&mut drawing, centre, agent.settings().radius, state_colour(agent.state()));
        drawing.line(centre, centre + 0.5 * agent.velocity(), VELOCITY);
    }
    drawing
}

/// One agent's corridor, its next corners, its wanted velocity and the neighbours that it sees.
///
/// # Errors
/// If it is not in the crowd.
#[doc(alias = "dtCrowdAgentDebugInfo")]
pub fn intentions(crowd: &Crowd, mesh: &detour::NavMesh, id: AgentId) -> Result<Drawing, Error> {
    let (agent, mut drawing) = (crowd.agent(id).ok_or(Error::StaleAgent(id))?, Drawing::default());
    let (_, mesh) = agent.settings.size_in(mesh);
    for polygon in agent.corridor().filter_map(|id| mesh.polygon(id)) {
        polygon.triangles().for_each(|points| {
            drawing.triangle(points.map(|at| agent.frame().point_to_world(at)), CORRIDOR)
        });
    }
    let mut from = agent.point();
    for &corner in agent.corners() {
        drawing.line(std::mem::replace(&mut from, corner), corner, OUTLINE);
    }
    drawing.line(agent.point(), agent.point() + 0.5 * agent.wanted_velocity(), WANTED);
    for neighbour in crowd.neighbours(id)?.map(Agent::point) {
        drawing.line(agent.point(), neighbour, NEIGHBOUR);
    }
    Ok(drawing)
}

/// The ways that agents have gone, in colours that take turns.
#[derive(Clone, Debug, Default)]
pub struct Trails {
    points: BTreeMap<usize, Vec<Vec3>>,
    radii: BTreeMap<usize, f32>,
}

impl Trails {
    /// Adds every agent's present position.
    pub fn record(&mut self, crowd: &Crowd) {
        crowd.agents().for_each(|agent| self.add(agent.id().index(), agent.point()));
    }

    /// Adds a point to the trail with this number.
    pub fn add(&mut self, number: usize, point: impl Into<Vec3>) {
        let (trail, point) = (self.points.entry(number).or_default(), point.into());
        if trail.last() != Some(&point) {
            trail.push(point);
        }
    }

    /// Gives the disc at the end of the trail with this number a radius of its own.
    pub fn set_radius(&mut self, number: usize, radius: f32) {
        self.radii.insert(number, radius);
    }

    /// The trails as lines, each ending in a disc of this radius unless it has its own.
    pub fn drawing(&self, radius: f32) -> Drawing {
        let mut drawing = Drawing::default();
        for (&number, trail) in &self.points {
            let colour = TRAILS[number % TRAILS.len()];
            let radius = self.radii.get(&number).copied().unwrap_or(radius);
            trail.windows(2).for_each(|pair| drawing.line(pair[0], pair[1], colour));
            trail.last().into_iter().for_each(|&end| disc(&mut drawing, end, radius, colour));
        }
        drawing
    }
}

/// A disc of sixteen sides, a little above the ground.
fn disc(drawing: &mut Drawing, centre: Vec3, radius: f32, colour: Colour) {
    let sixteenth = (Vec2::X + Vec2::splat(FRAC_1_SQRT_2)).normalize();
    let centre = centre + Vec3::Y * (0.2 * radius);
    let mut spoke = Vec2::X * radius;
    for _ in 0..16 {
        let next = sixteenth.rotate(spoke);
        let [from, to] = [spoke, next].map(|spoke| centre + Vec3::new(spoke.x, 0.0, spoke.y));
        drawing.triangle([centre, to, from], colour);
        drawing.line(from, to, OUTLINE);
        spoke = next;
    }
}
