//! Stage 1: takes in what the game has said and done since the last step.

mod reports;
mod targets;

pub(crate) use targets::{NEW_GOAL_RADII, REPEAT_STEPS};
