//! The generated links of a world. One whose arc an edit blocks leaves the mesh, and returns when
//! the arc is clear again. The mesh itself sees to ends that lose their ground.

use detour::{Link, LinkId, NavMesh, Tile, TileKey, Vec3};

use super::contents::Contents;
use super::index::Index;
use super::{World, WorldUpdate};
use crate::level::bounds_of;
use crate::link::Clearance;
use crate::{Baker, GeneratedLinkSettings, Result};

#[derive(Default)]
pub(super) struct Leaps {
    settings: GeneratedLinkSettings,
    /// Each link, and its id unless it is blocked. The id is stale if the game has removed the link.
    entries: Vec<(Link, Option<LinkId>)>,
    /// Each entry's place, under the column of its start.
    starts: Index,
    /// The longest link, and the agent's radius beyond it.
    reach: f32,
}

impl Leaps {
    /// Takes links over, and puts those that are clear into the mesh.
    pub(super) fn new(
        links: Vec<Link>,
        settings: GeneratedLinkSettings,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<Self> {
        let mut leaps = Self { settings, ..Self::default() };
        for (place, link) in (0..).zip(links) {
            leaps.starts.insert(mesh.settings().column_at(link.start), place);
            leaps.reach =
                leaps.reach.max(link.start.distance(link.end) + mesh.settings().agent_radius);
            leaps.entries.push((link, None));
        }
        leaps.check(0..leaps.entries.len() as u64, contents, mesh)?;
        Ok(leaps)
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
        self.starts.numbers_within(contents.block([low - self.reach, high + self.reach]))
    }

    pub(super) fn check(
        &mut self,
        places: impl IntoIterator<Item = u64>,
        contents: &Contents,
        mesh: &mut NavMesh,
    ) -> Result<()> {
        for place in places {
            let (link, id) = &mut self.entries[place as usize];
            let clearance = Clearance::new(
                contents,
                bounds_of([link.start, link.end]),
                mesh.settings(),
                &self.settings,
            );
            match (clearance.is_clear(link.start, link.end), *id) {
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

impl World {
    /// Updates the world, and then finds all generated links afresh, as a bake of its loaded tiles
    /// would. This takes time that follows the whole world. If
    /// [`generated_links`](crate::Settings::generated_links) is `None`, there are none.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn regenerate_links(&mut self) -> Result<WorldUpdate> {
        let changes = self.update()?;
        self.replace_leaps()?;
        self.refresh_mask()?;
        Ok(changes)
    }

    /// No edit may be waiting, since the queue knows links by their place.
    pub(super) fn replace_leaps(&mut self) -> Result<()> {
        for id in std::mem::take(&mut self.leaps).ids() {
            self.mesh.remove_link(id);
        }
        let Some(settings) = self.settings().generated_links else { return Ok(()) };
        // As in a bake: tiles row by row, with no mask and no overrides.
        let mut tiles: Vec<Tile> = self.mesh.tiles().cloned().collect();
        tiles.sort_unstable_by_key(|tile| (tile.key().z, tile.key().x));
        let keys: Vec<TileKey> = tiles.iter().map(Tile::key).collect();
        let mut plain = NavMesh::from_tiles(self.mesh.settings().clone(), tiles)?;
        for (_, &link) in self.mesh.links() {
            plain.add_link(link)?;
        }
        let baker = Baker::new(self.settings())?;
        let links =
            baker.select_links(&plain, baker.propose_among(&plain, &keys, &self.contents)?)?;
        drop(baker);
        self.leaps = Leaps::new(links, settings, &self.contents, &mut self.mesh)?;
        Ok(())
    }
}
