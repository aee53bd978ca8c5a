//! How agents cross one off-mesh link.

use serde::{Deserialize, Serialize};

use crate::error::{Result, require};

/// How many agents a link takes, and how fast. See [`Crowd::set_link_settings`](crate::Crowd::set_link_settings).
///
/// ```
/// let ladder = crowd::LinkSettings::default().with_capacity(1).with_speed(0.8);
/// let teleporter = crowd::LinkSettings::default().with_duration(0.0);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct LinkSettings {
    /// The most agents on it at once. By default, as many as fit in a row.
    pub capacity: u32,
    /// The speed along it. Without one, each agent keeps its own.
    pub speed: Option<f32>,
    /// The seconds that a crossing takes, in place of a speed.
    pub duration: Option<f32>,
}

impl Default for LinkSettings {
    fn default() -> Self {
        Self { capacity: u32::MAX, speed: None, duration: None }
    }
}

impl LinkSettings {
    /// The same with another capacity.
    #[must_use]
    pub fn with_capacity(self, capacity: u32) -> Self {
        Self { capacity, ..self }
    }

    /// The same at a speed of its own.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed: Some(speed), duration: None, ..self }
    }

    /// The same, crossed in a fixed time.
    #[must_use]
    pub fn with_duration(self, seconds: f32) -> Self {
        Self { speed: None, duration: Some(seconds), ..self }
    }

    pub(crate) fn validate(&self) -> Result {
        let Self { capacity, speed, duration } = *self;
        require(capacity > 0, "a link's capacity", "above 0")?;
        require(
            speed.is_none_or(|it| (1e-4..=1e6).contains(&it)),
            "a link's speed",
            "from 0.0001 to 1,000,000",
        )?;
        require(
            duration.is_none_or(|it| (0.0..=1e6).contains(&it)),
            "a link's duration",
            "from 0 to 1,000,000",
        )?;
        require(
            speed.is_none() || duration.is_none(),
            "a link's speed",
            "left out if it has a duration",
        )
    }

    pub(crate) fn speed_over(&self, length: f32) -> Option<f32> {
        self.speed.or(self.duration.map(|seconds| (length / seconds.max(1e-6)).clamp(1e-9, 1e12)))
    }
}
