//! The settings in the saved format. A field that the public types gain fails to compile here, so
//! the format cannot change by accident.

use serde::{Deserialize, Serialize};

use crate::{AgentSettings, Control, CrowdSettings, FilterId};

#[derive(Serialize, Deserialize)]
#[serde(remote = "AgentSettings")]
pub(super) struct SavedAgentSettings {
    radius: f32,
    height: f32,
    speed: f32,
    acceleration: f32,
    arrival_distance: f32,
    priority: u8,
    pushable: bool,
    layers: u32,
    avoids: u32,
    filter: Option<FilterId>,
    control: Control,
    manual_links: bool,
    mesh: u8,
    oversized: bool,
    user_id: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "CrowdSettings")]
pub(super) struct SavedCrowdSettings {
    planning_budget: u32,
    searches: u8,
}
