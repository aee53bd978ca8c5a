//! Steers crowds of agents over navigation meshes.
//!
//! Agents plan their paths, keep clear of each other and of walls, and never leave the mesh. The same calls give the
//! same bits on any number of threads.
//!
//! ```
//! use crowd::{AgentSettings, Crowd, State};
//! # let mut builder = detour::MeshBuilder::new(detour::MeshSettings::default());
//! # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 20.0], [20.0, 0.0, 20.0], [20.0, 0.0, 0.0]];
//! # let corners = corners.map(|corner| builder.add_vertex(corner));
//! # builder.add_face(&corners, 0, 1);
//! # let mesh = builder.build()?;
//!
//! let mut crowd = Crowd::default();
//! let guard = crowd.add(&mesh, [2.0, 0.0, 2.0], AgentSettings::default())?;
//! crowd.go_to(guard, [15.0, 0.0, 9.0])?;
//! for _ in 0..300 {
//!     crowd.step(&mesh, 1.0 / 30.0)?;
//! }
//! assert_eq!(crowd.agent(guard).map(|agent| agent.state()), Some(State::Arrived));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

// Shared data.
mod agent;
mod dock;
mod error;
mod events;
mod filter;
mod ids;
mod settings;
mod sizes;
mod threads;
mod transform;

// The stages of a step. Each uses only the shared data and the stages before it.
mod orders;

mod planning;

mod following;

mod avoiding;

mod groups;

mod moving;

mod moving_ground;

mod areas;

// What runs them, and what reads the result.
mod crowd;
pub mod debug;
mod saved;

pub use agent::{Agent, AgentLink, State, Target};
pub use crowd::Crowd;
pub use detour::{self, Vec3, glam};
pub use dock::{Dock, DockId, DockStatus};
pub use error::{Error, Result};
pub use events::{Event, EventKind};
pub use groups::Formation;
pub use ids::AgentId;
pub use saved::SavedCrowd;
pub use settings::{AgentSettings, AreaSettings, Control, CrowdSettings, FilterId, LinkSettings};
