//! The serialised form of a corridor. Its ids mean something only to the mesh that gave them, or
//! one built by the same edits.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::step::{Step, Way};
use crate::surface::check_point;
use crate::{Corridor, Error, LinkId, PolygonId, Position};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    position: Position,
    goal: Position,
    /// Each polygon but the last, the link out of it if any, and the ends of that link or portal.
    steps: Vec<(PolygonId, Option<LinkId>, [Vec3; 2])>,
}

impl From<Corridor> for Saved {
    fn from(Corridor { position, goal, steps }: Corridor) -> Self {
        let steps = steps.into_iter().map(|Step { polygon, way }| match way {
            Way::Portal(ends) => (polygon, None, ends),
            Way::Link(link, ends) => (polygon, Some(link), ends),
        });
        Self { version: VERSION, position, goal, steps: steps.collect() }
    }
}

impl TryFrom<Saved> for Corridor {
    type Error = Error;

    fn try_from(Saved { version, position, goal, steps }: Saved) -> Result<Self, Error> {
        Error::require(version == VERSION, "the version of a saved corridor", "1")?;
        let first = steps.first().map_or(goal.polygon, |step| step.0);
        Error::require(first == position.polygon, "a corridor's position", "in its first polygon")?;
        let points = steps.iter().flat_map(|step| step.2).chain([position.point, goal.point]);
        points.into_iter().try_for_each(check_point)?;
        let steps = steps.into_iter().map(|(polygon, link, ends)| Step {
            polygon,
            way: link.map_or(Way::Portal(ends), |link| Way::Link(link, ends)),
        });
        Ok(Self { position, goal, steps: steps.collect() })
    }
}
