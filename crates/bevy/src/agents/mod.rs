//! Entities as the agents of a crowd. A step matches the two, takes in where the game has put them
//! and what it has told them, and writes the result back.

mod components;
mod membership;
mod orders;
mod placing;
mod step;

pub use components::{NavAgent, NavEvent, NavPaused, NavStatus, NavTarget};
pub use membership::NavCrowd;
pub(crate) use membership::match_entities;
pub(crate) use orders::order;
pub(crate) use placing::place;
pub(crate) use step::{step, write_back};
