//! The serialised form of a corridor, in plain numbers. Its ids mean something only to the mesh
//! that gave them, or one built by the same edits; in any other they are stale.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mesh::check_point;
use crate::path::step::{Step, Way};
use crate::{Corridor, Error, LinkId, PolygonId, Position};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    version: u32,
    /// In the first step's polygon, or the goal's if there is no step.
    position: [f32; 3],
    goal: [f32; 3],
    goal_polygon: [u32; 3],
    steps: Vec<SavedStep>,
}

/// A polygon, the link out of it if any, and the ends of that link or portal.
#[derive(Serialize, Deserialize)]
struct SavedStep {
    polygon: [u32; 3],
    link: Option<[u32; 2]>,
    ends: [[f32; 3]; 2],
}

impl From<Corridor> for Saved {
    fn from(Corridor { position, goal, steps }: Corridor) -> Self {
        let steps = steps.into_iter().map(|Step { polygon, way }| {
            let (link, ends) = match way {
                Way::Portal(ends) => (None, ends),
                Way::Link(link, ends) => (Some(link.to_bits()), ends),
            };
            SavedStep { polygon: polygon.to_bits(), link, ends: ends.map(Into::into) }
        });
        Self {
            version: VERSION,
            position: position.point.into(),
            goal: goal.point.into(),
            goal_polygon: goal.polygon.to_bits(),
            steps: steps.collect(),
        }
    }
}

impl TryFrom<Saved> for Corridor {
    type Error = Error;

    fn try_from(saved: Saved) -> Result<Self, Error> {
        let Saved { version, position, goal, goal_polygon, steps } = saved;
        Error::require(version == VERSION, "the version of a saved corridor", "1")?;
        let points = steps.iter().flat_map(|step| step.ends).chain([position, goal]);
        points.map(Vec3::from).try_for_each(check_point)?;
        let first = steps.first().map_or(goal_polygon, |step| step.polygon);
        let [position, goal] = [(position, first), (goal, goal_polygon)].map(|(point, polygon)| {
            Position { point: point.into(), polygon: PolygonId::from_bits(polygon) }
        });
        let steps = steps.into_iter().map(|SavedStep { polygon, link, ends }| {
            let ends = ends.map(Vec3::from);
            let way =
                link.map_or(Way::Portal(ends), |link| Way::Link(LinkId::from_bits(link), ends));
            Step { polygon: PolygonId::from_bits(polygon), way }
        });
        Ok(Self { position, goal, steps: steps.collect() })
    }
}
