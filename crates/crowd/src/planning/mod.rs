//! Stage 2: keeps each agent on the mesh, and its corridor in line with its goal, while both change.

mod changes;
mod edits;
mod escape;
mod paths;
mod penalty;
mod planner;
mod queue;
mod sharing;
mod worker;

pub(crate) use changes::{Changes, SeenMesh};
pub(crate) use edits::MUCH_BETTER;
pub(crate) use escape::escape_range;
pub(crate) use planner::{Allowance, Planner};
pub(crate) use queue::{Queue, Request};
pub(crate) use worker::Job;
