//! What is asked of a curve.

use glam::Vec3;

use crate::Error;

/// How [`Query::find_curve`](crate::Query::find_curve) shapes a path, in world units. The options
/// combine, and with none of them the curve is the path itself.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default, deny_unknown_fields)
)]
#[non_exhaustive]
pub struct CurveSettings {
    /// The distance to keep from the mesh's walls. In a passage narrower than twice this, the curve
    /// takes the middle. Default 0.
    #[doc(alias = "clearance")]
    pub wall_distance: f32,
    /// The radius to round corners with. Where there is no room for it, a smaller one is used.
    /// Default 0.
    pub corner_radius: f32,
    /// A radius that no turn is ever tighter than, or 0 for none. Default 0.
    pub turning_radius: f32,
    /// The way that a body with a turning radius faces at the start, seen from above. Zero, the
    /// default, leaves it free.
    pub heading: Vec3,
    /// Whether a body with a turning radius may drive backwards. Default false.
    pub may_reverse: bool,
    /// The most poses that the search for a turning radius expands. Default 20,000.
    pub budget: usize,
}

impl Default for CurveSettings {
    fn default() -> Self {
        Self {
            wall_distance: 0.0,
            corner_radius: 0.0,
            turning_radius: 0.0,
            heading: Vec3::ZERO,
            may_reverse: false,
            budget: 20_000,
        }
    }
}

impl CurveSettings {
    /// The same with another [`wall_distance`](Self::wall_distance).
    #[must_use]
    pub fn with_wall_distance(self, wall_distance: f32) -> Self {
        Self { wall_distance, ..self }
    }

    /// The same with another [`corner_radius`](Self::corner_radius).
    #[must_use]
    pub fn with_corner_radius(self, corner_radius: f32) -> Self {
        Self { corner_radius, ..self }
    }

    /// The same with another [`turning_radius`](Self::turning_radius) and [`heading`](Self::heading).
    #[must_use]
    pub fn with_turning_radius(self, turning_radius: f32, heading: impl Into<Vec3>) -> Self {
        Self { turning_radius, heading: heading.into(), ..self }
    }

    /// The same for a body that [may reverse](Self::may_reverse).
    #[must_use]
    pub fn reversing(self) -> Self {
        Self { may_reverse: true, ..self }
    }

    pub(super) fn validate(&self) -> Result<(), Error> {
        for (value, name) in [
            (self.wall_distance, "wall_distance"),
            (self.corner_radius, "corner_radius"),
            (self.turning_radius, "turning_radius"),
        ] {
            Error::require((0.0..=1e6).contains(&value), name, "from 0 to 1e6")?;
        }
        Error::require(self.heading.is_finite(), "heading", "finite")
    }
}
