//! Traces: every agent's position after every step.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use crowd::Crowd;
use crowd::debug::Trails;

use super::table;

const COLUMNS: [&str; 5] = ["step", "agent", "x", "y", "z"];

pub(super) fn write_header(out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{}", COLUMNS.join(","))
}

pub(super) fn write_step(out: &mut dyn Write, step: u32, crowd: &Crowd) -> io::Result<()> {
    crowd.agents().try_for_each(|agent| {
        let [x, y, z] = agent.point().to_array();
        writeln!(out, "{step},{},{x},{y},{z}", agent.id().index())
    })
}

/// Reads a trace for drawing, as far as a step.
pub(crate) fn read_trails(path: &Path, last_step: Option<u32>) -> Result<Trails> {
    let mut trails = Trails::default();
    table::read(path, COLUMNS, &[], |_, [step, agent, x, y, z]| {
        ensure!(
            agent >= 0.0 && agent.fract() == 0.0,
            "agent is {agent}, and must be a whole number from 0"
        );
        if last_step.is_none_or(|last| step <= last as f32) {
            trails.add(agent as usize, [x, y, z]);
        }
        Ok(())
    })?;
    Ok(trails)
}
