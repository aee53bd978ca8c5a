//! Navigation meshes, paths and crowds for Bevy. The manual's page is `docs/bevy.md`.
//!
//! Add [`NavPlugin`], mark the level with [`NavGeometry`], and give a [`NavAgent`] a [`NavTarget`].
//! [`NavQuery`] finds paths. All else that the libraries do is reached through [`NavMeshes`] and
//! [`NavCrowd`].
//!
//! ```
//! # use {bevy_app::prelude::*, bevy_math::prelude::*, bevy_shape::prelude::*, bevy_transform::prelude::*};
//! use navmesh_bevy::*;
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, TransformPlugin, NavPlugin::default()));
//! app.world_mut().spawn(NavGeometry::shape(Cuboid::new(10.0, 1.0, 10.0)));
//! let walker = (NavAgent::default(), NavTarget::Point(Vec3::new(3.0, 0.5, 3.0)));
//! let walker = app.world_mut().spawn(walker).id();
//!
//! while app.world().get::<Transform>(walker).unwrap().translation.x < 0.1 {
//!     app.update();
//! }
//! ```

mod agents;
#[cfg(feature = "asset")]
mod asset;
mod convert;
mod error;
#[cfg(feature = "gizmos")]
mod gizmos;
mod level;
mod meshes;
mod plugin;
mod query;

pub use agents::{NavAgent, NavCrowd, NavEvent, NavPaused, NavStatus, NavTarget};
#[cfg(feature = "asset")]
pub use asset::NavMeshAsset;
pub use convert::{IntoShape, ToBevy};
pub use crowd::{self, AgentSettings, Control, EventKind};
pub use detour;
pub use error::{NavError, NavErrorKind};
#[cfg(feature = "gizmos")]
pub use gizmos::{NavGizmos, NavGizmosPlugin};
pub use level::{NavArea, NavGeometry, NavIgnore, NavLink, NavObstacle};
pub use meshes::{NavMeshUpdated, NavMeshes, NavSource};
pub use plugin::{NavPlugin, NavSystems};
pub use query::NavQuery;
pub use recast;
