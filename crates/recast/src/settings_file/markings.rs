//! Areas and roles for the parts of a level, picked by the names of materials and nodes.

use crate::{Level, Selector};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Marking {
    pub role: Role,
    pub materials: Vec<String>,
    pub nodes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Area(u8),
    Unwalkable,
    Solid,
}

impl Marking {
    /// Returns a warning for each pattern that matches nothing.
    pub(super) fn apply(&self, level: &mut Level) -> Vec<String> {
        let materials =
            self.materials.iter().map(|name| ("material", name, Selector::Material(name)));
        let nodes = self.nodes.iter().map(|name| ("node", name, Selector::Node(name)));
        let mut warnings = Vec::new();
        for (what, name, parts) in materials.chain(nodes) {
            let matched = match self.role {
                Role::Area(area) => level.set_area(parts, area),
                Role::Unwalkable => level.set_walkable(parts, false),
                Role::Solid => level.set_solid(parts, true),
            };
            if matched == 0 {
                warnings.push(format!("no {what} in the level matches `{name}`"));
            }
        }
        warnings
    }
}
