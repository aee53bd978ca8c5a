//! Stage 1: takes in what the game has said and done since the last step.

mod reports;
mod targets;
