//! How far an agent can drop or jump, and when that is worth a link.

use detour::{MeshSettings, Vec3};

use crate::{Error, Result};

/// Every link is tested against all that lies within its reach.
const MAX_DISTANCE_CELLS: f32 = 4096.0;

/// Which drops and jumps become links. Lengths are in world units; the defaults suit a human in
/// metres.
///
/// ```
/// let mut links = recast::GeneratedLinkSettings::default();
/// links.max_drop = 6.0;
/// let mut settings = recast::Settings::default();
/// settings.generated_links = Some(links);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias("JumpLink", "OffMeshLinkGeneration"))]
pub struct GeneratedLinkSettings {
    /// How far below its start a link may end. Default 4.
    pub max_drop: f32,
    /// How far above its start a link may end. Ends that differ by no more than this, nor by more
    /// than `max_drop`, are linked both ways. Default 1.25.
    pub max_rise: f32,
    /// The longest link, seen from above. Its ends lie on the mesh, so it is longer than the gap
    /// that it crosses by a little over two agent radii. Default 4.
    pub max_distance: f32,
    /// How far the agent's feet rise over the higher end. Default 0.5.
    pub arc_height: f32,
    /// The least distance between links that join the same two places. Default 4.
    pub spacing: f32,
    /// How much shorter than the walk between its ends a link must be. A link that may have a way
    /// round is judged by a search up to this wide. Default 5.
    pub min_saving: f32,
    /// The links' area, which sets their cost. Default 0.
    pub area: u8,
    /// The links' flags. Default 1.
    pub flags: u32,
    /// Whether each link is [as wide](detour::Link::wide) as its ledge is straight and clear, in
    /// place of a row of links between points. Default false.
    pub wide: bool,
}

impl Default for GeneratedLinkSettings {
    fn default() -> Self {
        Self {
            max_drop: 4.0,
            max_rise: 1.25,
            max_distance: 4.0,
            arc_height: 0.5,
            spacing: 4.0,
            min_saving: 5.0,
            area: 0,
            flags: 1,
            wide: false,
        }
    }
}

impl GeneratedLinkSettings {
    pub(crate) fn validate(&self, cell_size: f32) -> Result<()> {
        if self.max_distance > MAX_DISTANCE_CELLS * cell_size {
            let problem = format!("may span {MAX_DISTANCE_CELLS} cells at most");
            return Err(Error::setting("generated_links.max_distance", problem));
        }
        let lengths = [
            ("generated_links.max_drop", self.max_drop),
            ("generated_links.max_rise", self.max_rise),
            ("generated_links.max_distance", self.max_distance),
            ("generated_links.arc_height", self.arc_height),
            ("generated_links.spacing", self.spacing),
            ("generated_links.min_saving", self.min_saving),
        ];
        match lengths.into_iter().find(|(_, value)| !(value.is_finite() && *value >= 0.0)) {
            Some((name, value)) => {
                Err(Error::setting(name, format!("must be 0 or more, not {value}")))
            }
            None => Ok(()),
        }
    }

    /// The greatest distance between proposals along a wall. For wide links it is a body's width.
    pub(super) fn step(&self, agent: &MeshSettings) -> f32 {
        if self.wide {
            (1.5 * agent.agent_radius).max(agent.cell_size)
        } else {
            (self.spacing / 4.0).max(agent.agent_height / 4.0).max(agent.cell_size)
        }
    }

    /// The box in which links from within `bounds` can land.
    pub(super) fn landing_bounds(&self, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
        let reach = Vec3::splat(self.max_distance);
        [low - reach.with_y(self.max_drop), high + reach.with_y(self.max_rise)]
    }
}
