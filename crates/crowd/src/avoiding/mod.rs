//! Stage 4, obstacle avoidance: keeps agents apart, and has them take turns where there is no room to pass.
//!
//! Plan vectors are (x, z). With Y up, `perp` turns one to the right.

mod body;
mod contact;
mod grid;
mod landing;
mod lane;
mod link_files;
mod link_queues;
mod merge;
mod obstacles;
mod packs;
mod right_of_way;
mod sidestep;
mod stretches;
mod sweep;
mod swerve;
mod vehicles;
mod velocity;

pub(crate) use body::{Body, Role};
pub(crate) use contact::Contacts;
pub(crate) use grid::Grid;
pub(crate) use link_queues::{LinkQueues, LinkRules};
pub(crate) use packs::Packs;
pub(crate) use stretches::{Claim, Stretches};
pub(crate) use vehicles::Vehicles;
pub(crate) use velocity::Neighbourhood;
