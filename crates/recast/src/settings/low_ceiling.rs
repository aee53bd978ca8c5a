//! Areas for ground that a tall agent cannot stand on.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// The most heights that one bake tells apart.
pub(crate) const MOST_LOW_CEILINGS: usize = 4;

/// Gives an area to the ground that has less than some headroom, and to all within the agent's
/// radius of that. Bake for the lowest posture, and let each agent's filter refuse or price the areas.
///
/// ```
/// const CROUCH: u8 = 1;
/// let mut settings = recast::Settings::default();
/// settings.agent_height = 1.0;
/// settings.low_ceilings.push(recast::LowCeiling::new(1.8, CROUCH));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias("headroom", "crouch"))]
pub struct LowCeiling {
    /// Ground with less headroom than this is marked.
    pub height: f32,
    /// The area that it gets.
    pub area: u8,
}

impl LowCeiling {
    /// Marks the ground with less headroom than `height` with `area`.
    pub fn new(height: f32, area: u8) -> Self {
        Self { height, area }
    }

    /// Checks some, and orders them from the highest down.
    pub(super) fn sorted(given: &[Self]) -> Result<[Option<Self>; MOST_LOW_CEILINGS]> {
        let refuse = |problem: String| Err(Error::setting("low_ceilings", problem));
        if given.len() > MOST_LOW_CEILINGS {
            return refuse(format!("may have {MOST_LOW_CEILINGS} heights at most"));
        } else if let Some(wrong) =
            given.iter().find(|each| !(each.height > 0.0 && each.height.is_finite()))
        {
            return refuse(format!("must have heights of more than 0, not {}", wrong.height));
        }
        let mut given = given.to_vec();
        given.sort_by(|a, b| b.height.total_cmp(&a.height));
        Ok(std::array::from_fn(|index| given.get(index).copied()))
    }
}
