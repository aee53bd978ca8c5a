//! 2,000 units of three sizes march on one mesh, in 20 companies: through a gate, into formation beyond it, and then
//! round their targets. Walls go up in their way all the while.
//!
//! `cargo run --release -p navmesh-benches --example army` checks the outcome. With `-- FOLDER`, it also writes
//! `army.nav` and `army.csv` there, for `navmesh render --trace`.

mod battle;

use std::fmt::Write;
use std::path::PathBuf;

use battle::{Battle, RAMPART, Result, STEP};
use crowd::{Agent, AgentId, EventKind, Vec3};

/// The most seconds that an order may take, and how long all must stand for it to be over.
const LONGEST_SECONDS: f32 = 200.0;
const QUIET_SECONDS: f32 = 2.0;

struct Run {
    battle: Battle,
    steps: u32,
    trace: String,
    folder: Option<PathBuf>,
}

impl Run {
    fn step(&mut self) -> Result {
        self.battle.build()?;
        self.battle.step()?;
        for event in self.battle.crowd.events() {
            let is_lost = matches!(event.kind, EventKind::Unreachable | EventKind::OffMesh);
            assert!(!is_lost, "{event:?}");
        }
        for agent in self.battle.crowd.agents().filter(|_| self.steps.is_multiple_of(30)) {
            let ([x, y, z], radius) = (agent.point().to_array(), agent.settings().radius);
            writeln!(
                self.trace,
                "{},{},{x:.2},{y:.2},{z:.2},{radius}",
                self.steps,
                agent.id().index()
            )?;
        }
        self.steps += 1;
        Ok(())
    }

    /// Runs until the order is carried out, and checks that the units stand in their places.
    fn finish(&mut self, order: &str) -> Result {
        let first = self.steps;
        let seconds = |run: &Self| (run.steps - first) as f32 * STEP;
        let mut quiet = 0.0;
        while quiet < QUIET_SECONDS && seconds(self) < LONGEST_SECONDS {
            self.step()?;
            // Those who have made way for a latecomer still have to walk back.
            let stands = |agent: &Agent| agent.wanted_velocity() == Vec3::ZERO;
            let is_quiet = self.battle.has_arrived() && self.battle.crowd.agents().all(stands);
            quiet = if is_quiet { quiet + STEP } else { 0.0 };
        }
        let (seconds, has_ended) = (seconds(self), quiet >= QUIET_SECONDS);
        let is_in_place = |unit: &&Agent| {
            unit.place()
                .is_some_and(|place| place.distance(unit.point()) <= 0.5 * unit.settings().radius)
        };
        let in_place = self.battle.crowd.agents().filter(is_in_place).count();
        println!(
            "{order}: {seconds:.0} s, and {in_place} of 2,000 within half a radius of their places"
        );
        if let Some(folder) = &self.folder {
            self.battle.world.mesh().save(folder.join("army.nav"))?;
            std::fs::write(folder.join("army.csv"), &self.trace)?;
        }
        assert!(has_ended, "not all have come to rest");
        assert!(in_place >= 1960);
        Ok(())
    }

    fn agent(&self, id: AgentId) -> &Agent {
        self.battle.crowd.agent(id).expect("nobody is removed")
    }

    /// The widest opening in the ring that touches a target, in degrees.
    fn widest_opening(&self, units: &[AgentId], target: &Agent) -> f32 {
        let mut arcs = Vec::new();
        for unit in units.iter().map(|&id| self.agent(id)) {
            let (offset, radius) = (unit.point() - target.point(), unit.settings().radius);
            if offset.length() < target.settings().radius + 1.5 * radius {
                let half = libm::asinf(radius / offset.length()).to_degrees();
                arcs.push((libm::atan2f(offset.z, offset.x).to_degrees(), half));
            }
        }
        arcs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let next = arcs.iter().cycle().skip(1);
        let openings =
            arcs.iter().zip(next).map(|(a, b)| 360.0 - (a.0 - b.0).rem_euclid(360.0) - a.1 - b.1);
        openings.reduce(f32::max).unwrap_or(360.0)
    }
}

fn main() -> Result {
    play(std::env::args_os().nth(1).map(PathBuf::from))
}

#[test]
fn the_army_carries_out_its_orders() -> Result {
    play(None)
}

fn play(folder: Option<PathBuf>) -> Result {
    let mut run =
        Run { battle: Battle::new()?, steps: 0, trace: "step,agent,x,y,z,radius\n".into(), folder };

    run.battle.march(true)?;
    run.finish("Through the gate")?;
    assert!(run.battle.crowd.agents().all(|agent| agent.point().x > RAMPART));

    run.battle.attack(true)?;
    run.finish("Round the targets")?;
    let openings =
        run.battle.companies.iter().map(|it| run.widest_opening(&it.units, run.agent(it.target)));
    let widest = openings.fold(0.0, f32::max);
    println!("The widest opening round a target is {widest:.0} degrees");
    // One of the smallest units takes up 17.
    assert!(widest < 25.0);

    Ok(())
}
