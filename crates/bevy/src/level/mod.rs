//! The entities that meshes are made from.

#[cfg(feature = "mesh")]
mod bevy_meshes;
mod components;
mod tracking;

pub use components::{NavArea, NavGeometry, NavIgnore, NavLink, NavObstacle};
pub(crate) use tracking::{observe, track};
