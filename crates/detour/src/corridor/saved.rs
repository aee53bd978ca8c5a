//! The serialised form of a corridor, in plain numbers. Its ids mean something only to the mesh
//! that gave them, or one built by the same edits; in any other they are stale.

use std::collections::VecDeque;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::mesh::check_point;
use crate::path::step::{Step, Way};
use crate::{Corridor, Error, LinkId, PolygonId, Position};

/// Version 2 adds bends. A corridor that has none is written as version 1.
const VERSIONS: [u32; 2] = [1, 2];
/// In place of a link, this marks an entry whose ends are the bend of the step before it. A field
/// of its own would keep formats without names from reading version 1.
const BEND: [u32; 2] = [u32::MAX; 2];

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
        let has_bends = steps.iter().any(|step| step.bend().is_some());
        let steps = steps.into_iter().flat_map(|step| {
            let (link, ends) = match step.way {
                Way::Portal(ends, _) => (None, ends),
                Way::Link(link, ends) => (Some(link.to_bits()), ends),
            };
            let bend = step.bend().map(|bend| (Some(BEND), [bend; 2]));
            [(link, ends)].into_iter().chain(bend).map(move |(link, ends)| SavedStep {
                polygon: step.polygon.to_bits(),
                link,
                ends: ends.map(Into::into),
            })
        });
        Self {
            version: VERSIONS[usize::from(has_bends)],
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
        Error::require(VERSIONS.contains(&version), "the version of a saved corridor", "1 or 2")?;
        let points = steps.iter().flat_map(|step| step.ends).chain([position, goal]);
        points.map(Vec3::from).try_for_each(check_point)?;
        let first = steps.first().map_or(goal_polygon, |step| step.polygon);
        let [position, goal] = [(position, first), (goal, goal_polygon)].map(|(point, polygon)| {
            Position { point: point.into(), polygon: PolygonId::from_bits(polygon) }
        });
        let mut restored: VecDeque<Step> = VecDeque::with_capacity(steps.len());
        for SavedStep { polygon, link, ends } in steps {
            let ends = ends.map(Vec3::from);
            let way = match (link, restored.back_mut().map(|step| &mut step.way)) {
                (Some(BEND), Some(Way::Portal(_, bend))) => {
                    *bend = Some(ends[0]);
                    continue;
                }
                (Some(link), _) => Way::Link(LinkId::from_bits(link), ends),
                (None, _) => Way::Portal(ends, None),
            };
            restored.push_back(Step { polygon: PolygonId::from_bits(polygon), way });
        }
        Ok(Self { position, goal, steps: restored })
    }
}
