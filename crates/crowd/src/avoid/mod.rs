//! Obstacle avoidance: keeping agents apart. It works in plan, on bodies, and knows no meshes.
//!
//! Plan vectors are (x, z). With Y up, `perp` turns one to the right.

mod body;
mod claim;
mod contact;
mod grid;
mod lane;
mod sidestep;
mod skirt;

pub(crate) use body::{Body, Role};
pub(crate) use claim::{Claim, Hearing};
pub(crate) use contact::Contacts;
pub(crate) use grid::Grid;
pub(crate) use lane::Traffic;
pub(crate) use sidestep::Sidestep;
pub(crate) use skirt::Skirt;
