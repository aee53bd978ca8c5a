//! A world as bytes. `docs/file-formats.md` gives the layout.

use std::path::Path;
use std::sync::Arc;

use detour::{Link, LinkId, MeshSettings, NavMesh, Revision, Tile};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::contents::Placement;
use super::generated_links::{GeneratedLink, GeneratedLinks};
use super::ids::FIRST_ADDED;
use super::index::Column;
use super::queue::Queue;
use super::saved_queue::SavedQueue;
use super::state::World;
use crate::bake::BAKER_VERSION;
use crate::container::{Container, Opened};
use crate::disk::{in_file, read, write};
use crate::link::Selected;
use crate::{Level, Result, Settings, Volume};

const FILE: Container = Container { name: "saved world", mark: b"\x89WORLD\r\n", version: 2 };

/// The first section. The mesh, the level, each added geometry and each tile of the queue follow in
/// sections of their own.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(deserialize_with = "crate::settings::as_baked")]
    settings: Settings,
    next_id: u64,
    volumes: Vec<(u64, Volume)>,
    geometry: Vec<(u64, [f32; 12])>,
    unloaded_tiles: Vec<Column>,
    /// From version 2 on.
    progress: Option<Progress>,
    // Version 1 has these in its place, and a mesh without the links of the settings or generated ones.
    #[serde(default, skip_serializing)]
    links: Vec<Link>,
    #[serde(default, skip_serializing)]
    generated_links: Vec<Link>,
    #[serde(default, skip_serializing)]
    outdated_tiles: Vec<Column>,
}

/// How far the mesh has followed the edits, and which of its links are the world's own.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Progress {
    settings_links: Vec<LinkId>,
    generated_links: Vec<GeneratedLink>,
    masked: Option<Revision>,
    queue: SavedQueue,
}

impl World {
    /// Everything that [`from_bytes`](Self::from_bytes) needs: the level's triangles, the settings,
    /// the mesh with its links and overrides, and all edits, whether or not they show yet.
    pub fn to_bytes(&self) -> Vec<u8> {
        let added_volumes = self.contents.volumes.range(FIRST_ADDED..);
        let placements = &self.contents.placements;
        let (queue, tiles) = SavedQueue::of(self);
        let manifest = Manifest {
            settings: self.settings().clone(),
            next_id: self.contents.next_number,
            volumes: added_volumes
                .map(|(&number, volume)| (number, Volume::clone(volume)))
                .collect(),
            geometry: placements
                .iter()
                .map(|(&number, placed)| (number, placed.transform.to_cols_array()))
                .collect(),
            unloaded_tiles: self.unloaded.iter().copied().collect(),
            progress: Some(Progress {
                settings_links: self.settings_links.to_vec(),
                generated_links: self.generated_links.entries.to_vec(),
                masked: self.masked,
                queue,
            }),
            links: Vec::new(),
            generated_links: Vec::new(),
            outdated_tiles: Vec::new(),
        };
        let added = placements.values().map(|placed| &*placed.geometry);
        let levels = std::iter::once(self.contents.level()).chain(added).map(Level::pack);
        let mesh = std::iter::once(self.mesh.to_snapshot());
        FILE.write(
            BAKER_VERSION,
            &manifest,
            mesh.chain(levels).chain(tiles.iter().map(Tile::to_bytes)),
        )
    }

    /// Loads a saved world, which needs no other file. It has the ids and the search tables of the
    /// world that was saved, and goes on bit for bit as that would.
    ///
    /// If another version of the baker saved it, its tiles are baked again first. Then only the ids
    /// of volumes and geometry are sure to stay valid.
    ///
    /// # Errors
    ///
    /// The bytes are not a saved world, are damaged, or need a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Opened::<Manifest> { baker_version, manifest, mut sections } = FILE.open(bytes)?;
        let mesh = NavMesh::from_bytes(FILE.next_section(&mut sections)?)?;
        let conversion = mesh.settings().conversion;
        let mut next_level = || Level::unpack(FILE.next_section(&mut sections)?, conversion);
        let mut world = Self::unbaked(next_level()?, &manifest.settings)?;
        world.restore_additions(&manifest, next_level)?;

        let expected = std::mem::replace(&mut world.mesh, mesh).settings().clone();
        world.unloaded = Arc::new(manifest.unloaded_tiles.into_iter().collect());
        match manifest.progress {
            Some(progress) => world.restore_progress(progress, sections)?,
            None => {
                world.queue.touch(manifest.outdated_tiles);
                let generated = manifest
                    .generated_links
                    .into_iter()
                    .map(|link| Selected { link, row: Vec::new() });
                world.add_own_links(manifest.links, generated.collect())?;
                world.refresh_mask()?;
            }
        }
        if baker_version != BAKER_VERSION || *world.mesh.settings() != expected {
            world.bake_again(expected)?;
        }
        Ok(world)
    }

    /// Writes what [`to_bytes`](Self::to_bytes) gives. If that fails, an earlier file at the path
    /// stays as it was.
    ///
    /// # Errors
    ///
    /// The file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write(path.as_ref(), &self.to_bytes())
    }

    /// Reads a file that holds what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// As [`from_bytes`](Self::from_bytes), or the file cannot be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::from_bytes(&read(path)?).map_err(in_file(path))
    }

    fn restore_progress(&mut self, progress: Progress, mut sections: &[u8]) -> Result<()> {
        let Progress { settings_links, generated_links, masked, queue } = progress;
        if queue.links().any(|place| place >= generated_links.len() as u64) {
            return Err(FILE.damaged("it refers to a generated link that it lacks"));
        }
        let settings = self.settings().generated_links.unwrap_or_default();
        self.generated_links = GeneratedLinks::of(generated_links, settings, &self.mesh)?;
        (self.settings_links, self.masked) = (settings_links.into(), masked);
        queue.restore(self, || Ok(Tile::from_bytes(FILE.next_section(&mut sections)?)?))
    }

    fn add_own_links(&mut self, from_settings: Vec<Link>, generated: Vec<Selected>) -> Result<()> {
        let ids = from_settings.into_iter().map(|link| self.mesh.add_link(link));
        self.settings_links = ids.collect::<Result<_, _>>()?;
        let settings = self.settings().generated_links.unwrap_or_default();
        self.generated_links =
            GeneratedLinks::new(generated, settings, &self.contents, &mut self.mesh)?;
        Ok(())
    }

    /// Replaces the tiles of another baker, and its mesh too if that has other settings.
    fn bake_again(&mut self, settings: MeshSettings) -> Result<()> {
        if *self.mesh.settings() != settings {
            let own = self.settings_links.iter().filter_map(|&id| self.mesh.link(id).copied());
            let (own, generated) =
                (own.collect(), self.generated_links.links(&self.mesh).collect());
            self.start_mesh(settings)?;
            self.queue = Queue::default();
            self.add_own_links(own, generated)?;
        }
        let baked = self.mesh.tiles().map(|tile| [tile.key().x, tile.key().z]);
        self.queue.touch(self.contents.columns().chain(baked).chain(self.queue.outdated()));
        self.update().map(drop)
    }

    fn restore_additions(
        &mut self,
        manifest: &Manifest,
        mut next_level: impl FnMut() -> Result<Level>,
    ) -> Result<()> {
        let are_sound = |numbers: Vec<u64>| {
            // Half the range leaves room for more edits than can ever be made.
            let bounded = [FIRST_ADDED - 1]
                .into_iter()
                .chain(numbers)
                .chain([manifest.next_id, u64::MAX / 2]);
            bounded.is_sorted_by(|a, b| a < b)
        };
        if !(are_sound(manifest.volumes.iter().map(|entry| entry.0).collect())
            && are_sound(manifest.geometry.iter().map(|entry| entry.0).collect()))
        {
            return Err(FILE.damaged("its ids are out of order"));
        }
        self.contents.next_number = manifest.next_id;
        for (number, volume) in &manifest.volumes {
            volume.validate()?;
            self.contents.insert_volume(*number, Arc::new(volume.clone()));
        }
        for (number, transform) in &manifest.geometry {
            let placement = Placement {
                geometry: Arc::new(next_level()?),
                transform: Affine3A::from_cols_array(transform),
            };
            let piece = self.contents.place(&placement)?;
            self.contents.insert_geometry(*number, placement, piece);
        }
        Ok(())
    }
}
