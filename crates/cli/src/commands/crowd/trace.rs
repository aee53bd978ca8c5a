//! Traces: every agent's position after every step.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use crowd::Crowd;
use crowd::debug::Trails;

use super::table;

/// The last is written only on request, since programs read the others by position.
const COLUMNS: [&str; 6] = ["step", "agent", "x", "y", "z", "radius"];

pub(super) fn write_header(out: &mut dyn Write, has_radius: bool) -> io::Result<()> {
    writeln!(out, "{}", COLUMNS[..5 + usize::from(has_radius)].join(","))
}

pub(super) fn write_step(
    out: &mut dyn Write,
    step: u32,
    crowd: &Crowd,
    has_radius: bool,
) -> io::Result<()> {
    crowd.agents().try_for_each(|agent| {
        let [x, y, z] = agent.point().to_array();
        write!(out, "{step},{},{x},{y},{z}", agent.id().index())?;
        if has_radius { writeln!(out, ",{}", agent.settings().radius) } else { writeln!(out) }
    })
}

/// Reads a trace for drawing, as far as a step.
pub(crate) fn read_trails(path: &Path, last_step: Option<u32>) -> Result<Trails> {
    let mut trails = Trails::default();
    table::read(path, COLUMNS, &[0.0], |_, [step, agent, x, y, z, radius]| {
        ensure!(
            agent >= 0.0 && agent.fract() == 0.0,
            "agent is {agent}, and must be a whole number from 0"
        );
        ensure!(radius >= 0.0, "radius is {radius}, and must not be negative");
        if last_step.is_none_or(|last| step <= last as f32) {
            trails.add(agent as usize, [x, y, z]);
            if radius > 0.0 {
                trails.set_radius(agent as usize, radius);
            }
        }
        Ok(())
    })?;
    Ok(trails)
}
