//! The stages of a bake, for running or inspecting them one tile at a time.
//!
//! Each stage's result is made from the one before. [`bake`](crate::bake()) does just this for
//! every tile, reusing its memory.
//!
//! | Stage | In Recast's words |
//! | --- | --- |
//! | [`Rasteriser`], [`Heightfield`] | Voxelisation into the solid heightfield, and the low-ceiling filter |
//! | [`Floors`] | The ledge and low-obstacle filters |
//! | [`Surface`] | The compact heightfield, with erosion and area marking |
//! | [`DistanceField`], [`Regions`] | The distance field; watershed, monotone or layer partitioning |
//! | [`Contours`] | The contour set, traced and simplified |
//! | [`Polygons`], [`DetailMesh`] | The poly mesh and its detail mesh |
//!
//! ```
//! use recast::stages::*;
//! use recast::{Level, Settings};
//!
//! let corners = [[1.0, 0.0, 1.0], [1.0, 0.0, 11.0], [11.0, 0.0, 11.0], [11.0, 0.0, 1.0]];
//! let level = Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
//!
//! let mut rasteriser = Rasteriser::new(TileGrid::new(&Settings::default(), 0, 0)?);
//! rasteriser.add(&level, &[0, 1])?;
//! let floors = Floors::new(rasteriser.finish()?);
//! let mut surface = Surface::new(&floors);
//! let distances = DistanceField::new(&surface);
//! surface.erode(&distances);
//! let regions = Regions::new(&surface, &distances);
//! let contours = Contours::new(&surface, &regions);
//! let polygons = Polygons::new(&contours);
//! let tile = DetailMesh::new(&surface, &polygons).to_tile(&polygons, |_area| 1)?;
//!
//! assert_eq!((regions.count(), polygons.count(), tile.polygons().count()), (1, 1, 1));
//! # Ok::<(), recast::Error>(())
//! ```

pub use crate::polygon::{Contour, Contours, DetailMesh, Polygons};
pub use crate::region::Regions;
pub use crate::settings::TileGrid;
pub use crate::voxel::{
    DistanceField, Floor, Floors, Heightfield, Rasteriser, SolidSpan, Surface, SurfaceSpan,
};
