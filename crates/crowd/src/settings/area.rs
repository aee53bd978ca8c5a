//! What an area does to the agents in it, and what the game hears of them.

use serde::{Deserialize, Serialize};

use crate::error::{Result, require};

/// The speed in an area, and its events. See [`Crowd::set_area_settings`](crate::Crowd::set_area_settings).
///
/// ```
/// let mud = crowd::AreaSettings::default().with_speed_factor(0.4);
/// let door = crowd::AreaSettings::default().with_events(1.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct AreaSettings {
    /// Multiplies the top speed of agents on its ground. From 0.01 to 100. Default 1.
    pub speed_factor: f32,
    /// Whether agents report [entering](crate::EventKind::AreaEntered) and leaving its ground and its links.
    /// Default false.
    pub events: bool,
    /// If above 0, they also [report](crate::EventKind::AreaAhead) when they could be there in this many seconds.
    /// At most 60. Default 0.
    pub notice: f32,
}

impl Default for AreaSettings {
    fn default() -> Self {
        Self { speed_factor: 1.0, events: false, notice: 0.0 }
    }
}

impl AreaSettings {
    /// The same with another speed factor.
    #[must_use]
    pub fn with_speed_factor(self, speed_factor: f32) -> Self {
        Self { speed_factor, ..self }
    }

    /// The same with events, and this many seconds of notice, or 0 for none.
    #[must_use]
    pub fn with_events(self, notice: f32) -> Self {
        Self { events: true, notice, ..self }
    }

    pub(crate) fn validate(&self) -> Result {
        let Self { speed_factor, events, notice } = *self;
        require(is_speed_factor(speed_factor), "an area's speed_factor", "from 0.01 to 100")?;
        require((0.0..=60.0).contains(&notice), "an area's notice", "from 0 to 60")?;
        require(events || notice == 0.0, "an area's notice", "0 unless it has events")
    }
}

pub(crate) fn is_speed_factor(value: f32) -> bool {
    (0.01..=100.0).contains(&value)
}
