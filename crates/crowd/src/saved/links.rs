//! The settings that the game has given to links.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::LinkSettings;
use crate::avoiding::LinkRules;
use crate::error::Result;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedLinkRules {
    by_ends: Vec<([Vec3; 2], LinkSettings)>,
    by_area: Vec<(u8, LinkSettings)>,
}

impl SavedLinkRules {
    pub(super) fn of(rules: &LinkRules) -> Self {
        let ends = |key: &[[u32; 3]; 2]| key.map(|end| Vec3::from(end.map(f32::from_bits)));
        Self {
            by_ends: rules.by_ends.iter().map(|(key, &settings)| (ends(key), settings)).collect(),
            by_area: rules.by_area.iter().map(|(&area, &settings)| (area, settings)).collect(),
        }
    }

    pub(super) fn restore(self) -> Result<LinkRules> {
        let mut rules =
            LinkRules { by_area: self.by_area.into_iter().collect(), ..Default::default() };
        self.by_ends.into_iter().for_each(|(ends, settings)| rules.set(ends, settings));
        rules
            .by_ends
            .values()
            .chain(rules.by_area.values())
            .try_for_each(LinkSettings::validate)?;
        Ok(rules)
    }
}
