//! The edits of a world. Each is checked first, and shows in the mesh after an update.

use std::sync::Arc;

use detour::{TileKey, Vec3};
use glam::Affine3A;

use super::contents::{BinnedGeometry, Placement};
use super::ids::{FIRST_ADDED, GeometryId, VolumeId};
use super::index::key_of;
use super::state::World;
use crate::{Error, Level, Result, Volume, VolumeShape};

impl World {
    /// Adds an obstacle, which agents keep their radius away from.
    ///
    /// # Errors
    ///
    /// The shape is not finite, not convex, or has a negative size.
    #[doc(alias("addObstacle", "addBoxObstacle", "carve"))]
    pub fn add_obstacle(&mut self, shape: VolumeShape) -> Result<VolumeId> {
        self.add_volume(Volume::obstacle(shape))
    }

    /// Adds an obstacle or an area. Where areas overlap, the one added last wins.
    ///
    /// # Errors
    ///
    /// As [`add_obstacle`](Self::add_obstacle).
    pub fn add_volume(&mut self, volume: Volume) -> Result<VolumeId> {
        volume.validate()?;
        let number = self.contents.take_number();
        self.insert_volume(number, volume);
        Ok(VolumeId(number))
    }

    /// Gives a volume another place or shape. It keeps its effect, its margin and its rank.
    ///
    /// # Errors
    ///
    /// As [`add_obstacle`](Self::add_obstacle), or the id is stale.
    pub fn move_volume(&mut self, id: VolumeId, shape: VolumeShape) -> Result<()> {
        let old = self.volume(id).ok_or(Error::StaleVolume(id))?;
        let volume = Volume { shape, ..*old };
        volume.validate()?;
        if volume != *old {
            self.remove_volume(id);
            self.insert_volume(id.0, volume);
        }
        Ok(())
    }

    /// Removes a volume and returns it, unless the id is stale.
    #[doc(alias = "removeObstacle")]
    pub fn remove_volume(&mut self, id: VolumeId) -> Option<Volume> {
        self.touch_box(self.volume(id)?.bounds());
        self.contents.remove_volume(id.0).map(Arc::unwrap_or_clone)
    }

    /// The volume behind an id, unless the id is stale.
    pub fn volume(&self, id: VolumeId) -> Option<&Volume> {
        self.contents.volumes.get(&id.0).filter(|_| id.0 >= FIRST_ADDED).map(Arc::as_ref)
    }

    /// The volumes that were added, oldest first. Those of the settings are not among them.
    pub fn volumes(&self) -> impl Iterator<Item = (VolumeId, &Volume)> {
        self.contents
            .volumes
            .range(FIRST_ADDED..)
            .map(|(&number, volume)| (VolumeId(number), &**volume))
    }

    /// Adds geometry that counts as part of the level, so unlike an obstacle it can be walked on.
    ///
    /// # Errors
    ///
    /// The transform is not finite, or takes the geometry too far from the origin.
    pub fn add_geometry(&mut self, geometry: Level, transform: Affine3A) -> Result<GeometryId> {
        let placement = Placement { geometry: Arc::new(geometry), transform };
        let piece = self.contents.place(&placement)?;
        let number = self.contents.take_number();
        self.touch_piece(&piece);
        self.contents.insert_geometry(number, placement, piece);
        Ok(GeometryId(number))
    }

    /// Gives added geometry another transform.
    ///
    /// # Errors
    ///
    /// As [`add_geometry`](Self::add_geometry), or the id is stale.
    pub fn move_geometry(&mut self, id: GeometryId, transform: Affine3A) -> Result<()> {
        let old = self.contents.placements.get(&id.0).ok_or(Error::StaleGeometry(id))?;
        if transform != old.transform {
            let placement = Placement { transform, ..old.clone() };
            let piece = self.contents.place(&placement)?;
            self.take_geometry(id);
            self.touch_piece(&piece);
            self.contents.insert_geometry(id.0, placement, piece);
        }
        Ok(())
    }

    /// Removes added geometry and returns it as it was given, unless the id is stale.
    pub fn remove_geometry(&mut self, id: GeometryId) -> Option<Level> {
        self.take_geometry(id).map(Arc::unwrap_or_clone)
    }

    /// The geometry that was added, oldest first, as it was given and with its transform.
    pub fn geometries(&self) -> impl Iterator<Item = (GeometryId, &Level, Affine3A)> {
        let placements = self.contents.placements.iter();
        placements
            .map(|(&number, placed)| (GeometryId(number), &*placed.geometry, placed.transform))
    }

    /// The key of every tile that has geometry, loaded or not.
    pub fn tile_keys(&self) -> impl Iterator<Item = TileKey> {
        self.contents.columns().map(key_of)
    }

    /// Takes a tile out of the mesh. Edits there cost no baking until it is loaded again.
    pub fn unload_tile(&mut self, key: TileKey) {
        let column = [key.x, key.z];
        if self.contents.has_geometry(column) && Arc::make_mut(&mut self.unloaded).insert(column) {
            self.queue.touch([column]);
        }
    }

    /// Brings an unloaded tile into the mesh, with all that has happened there.
    #[doc(alias = "buildNavMeshTile")]
    pub fn load_tile(&mut self, key: TileKey) {
        if Arc::make_mut(&mut self.unloaded).remove(&[key.x, key.z]) {
            self.queue.touch([[key.x, key.z]]);
        }
    }

    fn take_geometry(&mut self, id: GeometryId) -> Option<Arc<Level>> {
        let (placement, piece) = self.contents.remove_geometry(id.0)?;
        self.touch_piece(&piece);
        Some(placement.geometry)
    }

    fn insert_volume(&mut self, number: u64, volume: Volume) {
        self.touch_box(volume.bounds());
        self.contents.insert_volume(number, Arc::new(volume));
    }

    fn touch_box(&mut self, bounds: [Vec3; 2]) {
        self.queue.touch(
            self.contents.columns_near(bounds).filter(|column| !self.unloaded.contains(column)),
        );
        self.queue.check_links(self.generated_links.near(bounds, &self.contents));
    }

    fn touch_piece(&mut self, piece: &BinnedGeometry) {
        self.queue.touch(piece.columns().filter(|column| !self.unloaded.contains(column)));
        self.queue.check_links(
            piece
                .bounds
                .into_iter()
                .flat_map(|bounds| self.generated_links.near(bounds, &self.contents)),
        );
    }
}
