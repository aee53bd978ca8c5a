//! The generated links of a world. One whose arc an edit blocks leaves the mesh, and returns when
//! the arc is clear again. The mesh itself sees to ends that lose their ground.

use detour::{Link, LinkId, NavMesh, Vec3};

use super::contents::Contents;
use super::index::Index;
use crate::level::bounds_of;
use crate::link::ArcTester;
use crate::{GeneratedLinkSettings, Result};

#[derive(Default)]
pub(super) struct GeneratedLinks {
    settings: GeneratedLinkSettings,
    /// Each link, and its id unless it is blocked. The id is stale if the game has removed the link.
    entries: Vec<(Link, Option<LinkId>)>,
    /// Each entry's place, under the column of its start.
    starts: Index,
    /// The longest link, and the agent's radius beyond it.
    reach: f32,
}

impl GeneratedLinks {
    /// Takes links over, and puts those that are clear into the mesh.
    pub(super) fn new(
        links: Vec<Link>,
        settings: GeneratedLinkSettings,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<Self> {
        let mut generated = Self { settings, ..Self::default() };
        for (place, link) in (0..).zip(links) {
            generated.starts.insert(mesh.settings().column_at(link.start), place);
            generated.reach =
                generated.reach.max(link.start.distance(link.end) + mesh.settings().agent_radius);
            generated.entries.push((link, None));
        }
        generated.check(0..generated.entries.len() as u64, contents, mesh)?;
        Ok(generated)
    }

    /// Every link that the game has not removed, as the mesh has it if it is there.
    pub(super) fn links<'a>(&'a self, mesh: &'a NavMesh) -> impl Iterator<Item = Link> {
        self.entries
            .iter()
            .filter_map(|(link, id)| id.map_or(Some(link), |id| mesh.link(id)))
            .copied()
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = LinkId> {
        self.entries.iter().filter_map(|&(_, id)| id)
    }

    /// The places of the links that may pass through a box.
    pub(super) fn near(&self, [low, high]: [Vec3; 2], contents: &Contents) -> Vec<u64> {
        self.starts.numbers_within(contents.column_range([low - self.reach, high + self.reach]))
    }

    pub(super) fn check(
        &mut self,
        places: impl IntoIterator<Item = u64>,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<()> {
        for place in places {
            let (link, id) = &mut self.entries[place as usize];
            let arcs = ArcTester::new(
                contents,
                bounds_of([link.start, link.end]),
                mesh.settings(),
                &self.settings,
            );
            match (arcs.is_clear(link.start, link.end), *id) {
                (true, None) => *id = Some(mesh.add_link(*link)?),
                (false, Some(blocked)) => {
                    // The game may have changed its flags or cost, and they should come back with it.
                    if let Some(removed) = mesh.remove_link(blocked) {
                        (*link, *id) = (removed, None);
                    }
                }
                _ => {}
            }
        }
        Ok(())
    }
}
