//! Sends 100 agents on random errands over the largest island of each of some meshes, and says how many arrive and
//! when. A small island gets as many as fit.
//!
//! `cargo run --release -p navmesh-benches --example errands -- SEED MESH.nav...` writes a trace beside each mesh, for
//! `navmesh render --trace`.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use benches::Sampler;
use crowd::{AgentSettings, Crowd, State};
use detour::NavMesh;

const AGENTS: usize = 100;
const STEP: f32 = 1.0 / 30.0;
const LONGEST_SECONDS: f32 = 900.0;
/// Starts keep this many radii apart, and so do goals.
const SPACING: f32 = 4.0;

fn run(path: &Path, seed: u64) -> Result<bool, Box<dyn Error>> {
    let mesh = NavMesh::load(path)?;
    let (radius, height) = (mesh.settings().agent_radius, mesh.settings().agent_height);
    let mut settings = AgentSettings::default().with_size(radius, height).with_speed(1.75 * height);
    settings.acceleration = 4.0 * height;
    (settings.arrival_distance, settings.leeway) = (0.05 * height, 0.05 * height);
    let mut crowd = Crowd::default();
    for [from, to] in
        Sampler::on_largest_island(&mesh, seed).errands(AGENTS, SPACING * radius, f32::MAX)
    {
        let id = crowd.add(&mesh, from, settings)?;
        crowd.go_to(id, to)?;
    }
    let late = |crowd: &Crowd| crowd.agents().filter(|it| it.state() != State::Arrived).count();
    let (mut steps, mut trace) = (0, String::from("step,agent,x,y,z\n"));
    while late(&crowd) > 0 && steps as f32 * STEP < LONGEST_SECONDS {
        crowd.step(&mesh, STEP)?;
        for (number, agent) in crowd.agents().enumerate().filter(|_| steps % 6 == 0) {
            let [x, y, z] = agent.point().to_array();
            writeln!(trace, "{steps},{number},{x:.3},{y:.3},{z:.3}")?;
        }
        steps += 1;
    }
    std::fs::write(path.with_extension("csv"), trace)?;
    let (count, seconds) = (crowd.len(), steps as f32 * STEP);
    println!("{}: {} of {count} in {seconds:.0} s", path.display(), count - late(&crowd));
    Ok(late(&crowd) == 0)
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut words = std::env::args().skip(1);
    let seed: u64 = words.next().ok_or("give a seed, and then meshes")?.parse()?;
    let mut all_arrived = true;
    for path in words {
        all_arrived &= run(path.as_ref(), seed)?;
    }
    all_arrived.then_some(()).ok_or("some agents did not arrive".into())
}
