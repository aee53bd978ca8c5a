//! One tile through every stage, in memory that is kept from tile to tile.

use detour::{AreaKind, Tile};
use fearless_simd::Level as InstructionSet;

use super::report::{Stage, Tally};
use crate::polygon::{Contours, DetailMesh, Polygons};
use crate::region::Regions;
use crate::settings::{TileGrid, Volume, VolumeEffect};
use crate::voxel::{DistanceField, Floors, Rasteriser, Removal, SpanNumbers, Surface};
use crate::{Level, Result};

/// The pipeline. After a tile, every stage's result for it can be read.
#[derive(Clone, Debug)]
pub(crate) struct TileBaker {
    pub rasteriser: Rasteriser,
    pub floors: Floors,
    /// After [`voxelise`](Self::voxelise), a copy of this can stand in for the triangles.
    pub surface: Surface,
    pub distances: DistanceField,
    pub regions: Regions,
    pub contours: Contours,
    pub polygons: Polygons,
    pub detail: DetailMesh,
    pub tally: Tally,
    numbers: SpanNumbers,
    instructions: InstructionSet,
}

impl TileBaker {
    /// Any grid will do: each tile brings its own.
    pub(crate) fn new(grid: TileGrid) -> Self {
        Self::on(grid, InstructionSet::new())
    }

    pub(crate) fn on(grid: TileGrid, instructions: InstructionSet) -> Self {
        Self {
            rasteriser: Rasteriser::on(grid, instructions),
            floors: Floors::empty(grid),
            surface: Surface::empty(grid),
            distances: DistanceField::default(),
            regions: Regions::default(),
            contours: Contours::empty(grid),
            polygons: Polygons::empty(grid),
            detail: DetailMesh::default(),
            tally: Tally::default(),
            numbers: SpanNumbers::default(),
            instructions,
        }
    }

    /// The first half: from triangles, which must be within the grid's range, to the surface.
    ///
    /// Neither the order of the sources nor triangles outside the grid change the result.
    pub(crate) fn voxelise<'a>(
        &mut self,
        grid: TileGrid,
        sources: impl IntoIterator<Item = (&'a Level, &'a [u32])>,
    ) -> Result<()> {
        self.tally.start();
        self.rasteriser.restart(grid);
        for (level, triangles) in sources {
            self.rasteriser.add_checked(level, triangles);
        }
        let field = self.rasteriser.finish()?;
        self.tally.lap(Stage::Rasterise);
        self.floors.rebuild(field);
        let reasons =
            [Removal::TooSteep, Removal::LowCeiling, Removal::OutOfBounds, Removal::Ledge];
        reasons
            .into_iter()
            .zip(self.floors.removed)
            .for_each(|(reason, cells)| self.tally.remove(reason, cells));
        self.tally.lap(Stage::Filter);
        self.surface.rebuild(&self.floors, &mut self.numbers);
        self.tally.lap(Stage::Compact);
        Ok(())
    }

    /// The second half, which changes the surface. A tile without polygons is `None`.
    pub(crate) fn finish<'a>(
        &mut self,
        volumes: impl Iterator<Item = &'a Volume> + Clone,
        areas: &[AreaKind],
    ) -> Result<Option<Tile>> {
        self.tally.start();
        let surface = &mut self.surface;
        let is_obstacle = |volume: &&Volume| volume.effect == VolumeEffect::Obstacle;
        volumes.clone().filter(is_obstacle).for_each(|volume| surface.mark(volume));
        self.distances.rebuild(surface, self.instructions);
        surface.erode(&self.distances);
        let [blocked, eroded] = surface.removed();
        self.tally.remove(Removal::Obstacle, blocked);
        self.tally.remove(Removal::NearWall, eroded);
        self.tally.lap(Stage::Erode);
        if surface.grid.rules.smooth_areas {
            surface.smooth_areas();
        }
        volumes.filter(|volume| !is_obstacle(volume)).for_each(|volume| surface.mark(volume));
        surface.mark_low_ceilings();
        self.tally.lap(Stage::Areas);

        self.regions.rebuild(surface, &self.distances);
        self.tally.remove(Removal::TooSmall, self.regions.dropped);
        self.tally.lap(Stage::Regions);
        self.contours.rebuild(surface, &self.regions);
        self.tally.lap(Stage::Contours);
        self.polygons.rebuild(&self.contours);
        self.tally.lap(Stage::Polygons);
        self.detail.rebuild(surface, &self.polygons);
        self.tally.coarse_polygons += self.detail.coarse as usize;
        self.tally.lap(Stage::Detail);

        let flags = |area| areas.iter().find(|kind| kind.id == area).map_or(1, |kind| kind.flags);
        let tile = (self.polygons.count() > 0)
            .then(|| self.detail.to_tile(&self.polygons, flags))
            .transpose();
        self.tally.lap(Stage::Assemble);
        tile
    }
}
