//! The passes that depend on more than one tile: links from the settings, generated links, and the
//! pruning mask.

use std::sync::Arc;

use detour::{NavMesh, Tile, TileKey};

use super::generated_links::GeneratedLinks;
use super::mask::{Mask, without_overrides};
use super::state::World;
use crate::bake::{prune, set_mask};
use crate::{Baker, Result};

impl World {
    /// A copy of the mesh as a bake gives it: pruned ground is gone, not hidden.
    /// Overrides stay, and prune nothing. Nor is anything pruned while tiles are unloaded.
    ///
    /// # Errors
    ///
    /// A seed has no ground near it.
    pub fn pruned_mesh(&self) -> Result<NavMesh> {
        if !self.settings().prunes() || self.mesh.is_streamed() {
            return Ok(self.mesh.clone());
        }
        let mut pruned = prune(&without_overrides(&self.mesh), self.settings())?;
        self.mesh.overrides().try_for_each(|(_, &change)| pruned.add_override(change).map(drop))?;
        Ok(pruned)
    }

    /// Runs all that follows the tiles in a bake.
    pub(super) fn restart_passes(&mut self) -> Result<()> {
        let wanted = &self.context.settings.links;
        if !self.settings_links.iter().map(|&id| self.mesh.link(id)).eq(wanted.iter().map(Some)) {
            for &id in self.settings_links.iter() {
                self.mesh.remove_link(id);
            }
            self.settings_links =
                wanted.iter().map(|&link| self.mesh.add_link(link)).collect::<Result<_, _>>()?;
        }
        self.replace_generated_links()?;
        self.mask = None;
        if self.masked.take().is_some() && !self.settings().prunes() {
            set_mask(&mut self.mesh, &[])?;
        }
        self.refresh_mask()
    }

    /// No edit may be waiting, since the queue knows links by their place.
    pub(super) fn replace_generated_links(&mut self) -> Result<()> {
        for id in std::mem::take(&mut self.generated_links).ids() {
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
        self.generated_links =
            GeneratedLinks::new(links, settings, &self.contents, &mut self.mesh)?;
        Ok(())
    }

    /// Hides what a bake would prune. While that cannot be known, because tiles are missing or an
    /// obstacle stands on a seed, all ground is shown.
    pub(super) fn refresh_mask(&mut self) -> Result<()> {
        let is_partial = self.unloaded.iter().any(|&column| self.contents.has_geometry(column))
            || (self.mesh.is_streamed() && self.queue.pending() > 0);
        if is_partial != self.mesh.is_streamed() {
            self.mesh.set_streamed(is_partial);
            self.masked = None;
        }
        let settings = &self.context.settings;
        if !settings.prunes() || self.masked == Some(self.mesh.revision()) {
            return Ok(());
        }
        let earlier = self.mask.take().map(Arc::unwrap_or_clone);
        if is_partial {
            set_mask(&mut self.mesh, &[])?;
        } else {
            self.mask = Some(Arc::new(Mask::apply(earlier, &mut self.mesh, settings)?));
        }
        self.masked = Some(self.mesh.revision());
        Ok(())
    }
}
