//! A world as bytes. `docs/file-formats.md` gives the layout.

use std::path::Path;
use std::sync::Arc;

use detour::{Link, NavMesh};
use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::contents::Placement;
use super::generated_links::GeneratedLinks;
use super::ids::FIRST_ADDED;
use super::index::Column;
use super::state::World;
use crate::bake::BAKER_VERSION;
use crate::container::{Container, Opened};
use crate::disk::{in_file, read, write};
use crate::{Level, Result, Settings, Volume};

const FILE: Container = Container { name: "saved world", mark: b"\x89WORLD\r\n", version: 1 };

/// The first section. The mesh, the level and each added geometry follow in sections of their own.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    #[serde(deserialize_with = "crate::settings::as_baked")]
    settings: Settings,
    next_id: u64,
    volumes: Vec<(u64, Volume)>,
    geometry: Vec<(u64, [f32; 12])>,
    /// The links of the settings as they are now: the game may have changed or removed some.
    links: Vec<Link>,
    generated_links: Vec<Link>,
    unloaded_tiles: Vec<Column>,
    outdated_tiles: Vec<Column>,
}

impl World {
    /// Everything that [`from_bytes`](Self::from_bytes) needs: the level's triangles, the settings,
    /// the mesh with its links and overrides, and all edits, whether or not they show yet.
    pub fn to_bytes(&self) -> Vec<u8> {
        let added_volumes = self.contents.volumes.range(FIRST_ADDED..);
        let placements = &self.contents.placements;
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
            links: self
                .settings_links
                .iter()
                .filter_map(|&id| self.mesh.link(id).copied())
                .collect(),
            generated_links: self.generated_links.links(&self.mesh).collect(),
            unloaded_tiles: self.unloaded.iter().copied().collect(),
            outdated_tiles: self.queue.outdated().into_iter().collect(),
        };
        let added = placements.values().map(|placed| &*placed.geometry);
        let levels = std::iter::once(self.contents.level()).chain(added).map(Level::pack);
        let mesh = self.mesh_without_own_links().to_bytes();
        FILE.write(BAKER_VERSION, &manifest, std::iter::once(mesh).chain(levels))
    }

    /// Loads a saved world, which needs no other file and can be edited at once. If another version
    /// of the baker saved it, its tiles are baked again first.
    ///
    /// The ids of volumes and geometry stay valid. Those of the mesh do not: know a link again by
    /// its `user_id`.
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
        world.unloaded.extend(manifest.unloaded_tiles);
        world.queue.touch(manifest.outdated_tiles);
        let same_mesh = *world.mesh.settings() == expected;
        if !same_mesh {
            world.start_mesh(expected)?;
        }
        for link in manifest.links {
            world.settings_links.push(world.mesh.add_link(link)?);
        }
        let settings = manifest.settings.generated_links.unwrap_or_default();
        world.generated_links = GeneratedLinks::new(
            manifest.generated_links,
            settings,
            &world.contents,
            &mut world.mesh,
        )?;
        if baker_version != BAKER_VERSION || !same_mesh {
            let baked = world.mesh.tiles().map(|tile| [tile.key().x, tile.key().z]);
            world.queue.touch(world.contents.columns().chain(baked));
            world.update()?;
        }
        world.refresh_mask()?;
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
