//! `navmesh crowd`

mod table;
mod trace;

use std::fmt;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Result, ensure};
use crowd::{AgentSettings, AreaSettings, Crowd, State};
use detour::NavMesh;
use rayon::ThreadPool;
use serde::Serialize;

pub(crate) use trace::read_trails;

use crate::output::{self, Output, counted};
use crate::{STEP_SECONDS, arguments, files};

/// Those after `speed` may be left out.
const COLUMNS: [&str; 15] = [
    "x",
    "y",
    "z",
    "target_x",
    "target_y",
    "target_z",
    "radius",
    "speed",
    "acceleration",
    "mass",
    "turn_rate",
    "turning_radius",
    "may_reverse",
    "heading_x",
    "heading_z",
];

/// With more distinct radii than this, agents share those of somewhat wider ones.
const MOST_SIZES: usize = 8;

const EXAMPLES: &str = "\
The agent list has the header x,y,z,target_x,target_y,target_z,radius,speed, and may have the
columns acceleration, mass, turn_rate (radians a second), turning_radius, may_reverse (0 or 1),
heading_x and heading_z. Agents are 2 metres tall, or as tall as the mesh was baked for if that is
less. A metre is the power of ten that makes the mesh's agent nearest to 2 metres tall, and at
least 1 unit. Agents that are wider than the mesh was baked for go only where they fit.

Examples:
  navmesh crowd level.nav agents.csv --steps 900 --trace trace.csv --trace-radius
  navmesh render level.nav --trace trace.csv -o trails.png";

/// Walk a list of agents to their targets
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The mesh to walk on
    mesh: PathBuf,
    /// The agents, one to a row
    #[arg(value_name = "AGENTS.csv")]
    agents: PathBuf,
    /// How many steps of 1/30 s to run
    #[arg(long, value_name = "N", default_value_t = 900)]
    steps: u32,
    /// The acceleration of agents whose row gives none, in units a second squared [default: 8 metres]
    #[arg(long, value_name = "A")]
    acceleration: Option<f32>,
    /// Multiply the speed of agents in an area; may be repeated
    #[arg(long = "area-speed", value_name = "AREA=FACTOR", value_parser = area_speed)]
    area_speeds: Vec<(String, f32)>,
    /// Write every agent's position after every step, as step,agent,x,y,z
    #[arg(long, value_name = "OUT.csv")]
    trace: Option<PathBuf>,
    /// Add a column of radii to the trace, so that `navmesh render` draws agents at their own size
    #[arg(long, requires = "trace")]
    trace_radius: bool,
    /// How many threads to use; the result is the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn area_speed(text: &str) -> Result<(String, f32), String> {
    let (area, factor) = text.rsplit_once('=').ok_or("an area's speed looks like mud=0.4")?;
    Ok((area.into(), arguments::positive(factor)?))
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let mut mesh = files::load_mesh(&arguments.mesh)?;
    let usual = usual_agent(&mesh, arguments.acceleration)?;
    keep_radii(&arguments.agents, &mut mesh)?;
    let mut crowd = read_agents(&arguments.agents, &mesh, usual)?;
    for (area, factor) in &arguments.area_speeds {
        let settings = AreaSettings::default().with_speed_factor(*factor);
        crowd.set_area_settings(arguments::find_area(&mesh, area)?, settings)?;
    }
    let pool = arguments::thread_pool(arguments.threads)?;
    let Some(path) = &arguments.trace else {
        return output.print(&walk(&mut crowd, &mesh, &pool, arguments, None)?);
    };
    files::keep_inputs([&arguments.mesh, &arguments.agents], path)?;
    // A pipe that closes ends the walk early, with no summary.
    let mut summary = None;
    files::write(path, |out| {
        summary = Some(walk(&mut crowd, &mesh, &pool, arguments, Some(out))?);
        Ok(())
    })?;
    summary.map_or(Ok(()), |summary| output.print(&summary))
}

/// The library's default agent, in the mesh's units.
fn usual_agent(mesh: &NavMesh, acceleration: Option<f32>) -> Result<AgentSettings> {
    let (mut agent, baked) = (AgentSettings::default(), mesh.settings().agent_height);
    let metre = [1000.0, 100.0, 10.0]
        .into_iter()
        .find(|metre| 3.0 * baked > agent.height * metre)
        .unwrap_or(1.0);
    agent.height = (agent.height * metre).min(if baked > 0.0 { baked } else { f32::MAX });
    agent.acceleration = acceleration.unwrap_or(agent.acceleration * metre);
    (agent.arrival_distance, agent.leeway) = (agent.arrival_distance * metre, agent.leeway * metre);
    ensure!(
        (1e-4..=1e6).contains(&agent.acceleration),
        "--acceleration must be from 0.0001 to 1,000,000"
    );
    Ok(agent)
}

/// Has the mesh keep the radii of the agents that are wider than it was baked for. One that gives no
/// radius has no opinion on theirs.
fn keep_radii(path: &Path, mesh: &mut NavMesh) -> Result<()> {
    let (mut radii, baked) = (Vec::new(), mesh.settings().agent_radius);
    table::read(
        path,
        COLUMNS,
        &defaults(AgentSettings::default()),
        |_, [_, _, _, _, _, _, radius, ..]| {
            radii.extend(Some(radius).filter(|&radius| baked > 0.0 && radius > 1.0001 * baked));
            Ok(())
        },
    )?;
    radii.sort_by(|a, b| b.total_cmp(a));
    radii.dedup();
    let step = radii.len().div_ceil(MOST_SIZES).max(1);
    // Where a radius is out of range, its agent is refused or warned of by its line.
    _ = mesh.set_radii(&radii.into_iter().step_by(step).collect::<Vec<_>>());
    Ok(())
}

/// The values of the columns that may be left out.
fn defaults(usual: AgentSettings) -> [f32; 7] {
    [usual.acceleration, usual.mass, usual.turn_rate, usual.turning_radius, 0.0, 0.0, 0.0]
}

fn read_agents(path: &Path, mesh: &NavMesh, usual: AgentSettings) -> Result<Crowd> {
    let (mut crowd, mut first_oversized) = (Crowd::default(), None);
    table::read(path, COLUMNS, &defaults(usual), |line, row| {
        let [x, y, z, target_x, target_y, target_z, radius, speed, optional @ ..] = row;
        let [acceleration, mass, turn_rate, turning_radius, may_reverse, heading_x, heading_z] =
            optional;
        ensure!([0.0, 1.0].contains(&may_reverse), "may_reverse must be 0 or 1");
        let mut settings = usual.with_size(radius, usual.height).with_speed(speed);
        (settings.acceleration, settings.keeps_radius) = (acceleration, mesh.radii().len() > 0);
        (settings.mass, settings.turn_rate) = (mass, turn_rate);
        (settings.turning_radius, settings.may_reverse) = (turning_radius, may_reverse == 1.0);
        let mut added = crowd.add(mesh, [x, y, z], settings);
        if settings.keeps_radius && added.is_err() {
            settings.keeps_radius = false;
            added = crowd.add(mesh, [x, y, z], settings);
        }
        let id = match added {
            Err(error @ crowd::Error::TooLarge { .. }) => {
                first_oversized.get_or_insert((line, error));
                settings.oversized = true;
                crowd.add(mesh, [x, y, z], settings)?
            }
            added => added?,
        };
        if [heading_x, heading_z] != [0.0; 2] {
            crowd.set_heading(id, [heading_x, 0.0, heading_z])?;
        }
        Ok(crowd.go_to(id, [target_x, target_y, target_z])?)
    })?;
    if let Some((line, error)) = first_oversized {
        output::warn(format_args!(
            "{}: line {line}: {error}; it has no room where it starts, and such agents poke through walls",
            path.display()
        ));
    }
    Ok(crowd)
}

fn walk(
    crowd: &mut Crowd,
    mesh: &NavMesh,
    pool: &ThreadPool,
    &Arguments { steps, trace_radius, .. }: &Arguments,
    mut trace: Option<&mut dyn Write>,
) -> Result<Summary> {
    let (mut total, mut longest) = (0.0, 0.0_f64);
    let mut timed_step = |crowd: &mut Crowd| {
        let start = Instant::now();
        crowd.step(mesh, STEP_SECONDS)?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        (total, longest) = (total + milliseconds, longest.max(milliseconds));
        anyhow::Ok(())
    };
    match &mut trace {
        None => pool.install(|| (0..steps).try_for_each(|_| timed_step(crowd)))?,
        Some(out) => {
            trace::write_header(*out, trace_radius)?;
            for step in 0..steps {
                pool.install(|| timed_step(crowd))?;
                trace::write_step(*out, step, crowd, trace_radius)?;
            }
        }
    }
    let count = |state| crowd.agents().filter(|agent| agent.state() == state).count();
    Ok(Summary {
        agents: crowd.len(),
        steps,
        arrived: count(State::Arrived),
        blocked: count(State::Blocked),
        unreachable: count(State::Unreachable),
        step_ms_mean: total / f64::from(steps.max(1)),
        step_ms_max: longest,
    })
}

#[derive(Serialize)]
struct Summary {
    agents: usize,
    steps: u32,
    arrived: usize,
    blocked: usize,
    unreachable: usize,
    step_ms_mean: f64,
    step_ms_max: f64,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.steps as f32 * STEP_SECONDS;
        write!(
            out,
            "{} of {} arrived in {seconds:.1} s",
            self.arrived,
            counted(self.agents, "agent")
        )?;
        let under_way = self.agents - self.arrived - self.blocked - self.unreachable;
        for (count, fate) in [
            (under_way, "under way"),
            (self.blocked, "blocked"),
            (self.unreachable, "with no path"),
        ] {
            if count > 0 {
                write!(out, ", {count} {fate}")?;
            }
        }
        write!(
            out,
            "\na step took {:.3} ms on average, and {:.3} ms at most",
            self.step_ms_mean, self.step_ms_max
        )
    }
}
