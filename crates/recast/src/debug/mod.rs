//! Pictures of a bake, as plain coloured lines and triangles with a legend.
//!
//! ```
//! use recast::debug::{self, View};
//!
//! # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
//! # let level = recast::Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
//! let diagram = debug::stage(&level, &recast::Settings::default(), View::Erosion)?;
//! for triangle in &diagram.drawing.triangles {
//!     // Hand `triangle.points` and `triangle.colour` to your renderer.
//! }
//! assert!(diagram.legend.iter().any(|key| key.label == "Too near a wall or an edge"));
//! # Ok::<(), recast::Error>(())
//! ```

mod cells;
mod colours;
mod diagram;
mod finished;
mod outlines;
mod rectangles;
mod triangles;
mod view;

use detour::Vec3;
use glam::Vec3Swizzles;

use crate::bake::{TileBaker, bin_triangles};
use crate::settings::TileGrid;
use crate::{Baker, Level, Result, Settings};

pub use diagram::{Diagram, Key};
pub use finished::{Colouring, mesh};
pub use view::View;

/// How much of a level a stage is drawn for. The default is all of it, within a budget.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scope {
    /// Only the tiles, or triangles of the level, that touch this box are drawn. Heights are ignored.
    pub bounds: Option<[Vec3; 2]>,
    /// The tiles nearest to this point are drawn first. Default: the middle of the level.
    pub centre: Option<Vec3>,
    /// No further tile is drawn once there are this many triangles. Default: four million.
    pub max_triangles: usize,
}

impl Default for Scope {
    fn default() -> Self {
        Self { bounds: None, centre: None, max_triangles: 4_000_000 }
    }
}

impl Scope {
    fn touches(&self, [low, high]: [Vec3; 2]) -> bool {
        self.bounds.is_none_or(|[a, b]| {
            low.xz().cmple(a.max(b).xz()).all() && high.xz().cmpge(a.min(b).xz()).all()
        })
    }
}

/// Draws one stage of the bake of `level`. [`Baker::draw`] can draw a part, and be cancelled.
///
/// # Errors
///
/// As a bake, except that a level with nothing walkable can be drawn.
pub fn stage(level: &Level, settings: &Settings, view: View) -> Result<Diagram> {
    Baker::new(settings)?.draw(level, view, &Scope::default())
}

impl Baker<'_> {
    /// Draws one stage of the bake of `level`, by baking the tiles in `scope` on this thread.
    ///
    /// # Errors
    ///
    /// As [`bake`](Self::bake), except that a level with nothing walkable can be drawn.
    pub fn draw(&self, level: &Level, view: View, scope: &Scope) -> Result<Diagram> {
        match view {
            View::Slopes => Ok(triangles::slopes(level, &self.rules, scope)),
            View::Chunks => Ok(triangles::chunks(level, scope)),
            _ if level.is_from_outlines() => Err(crate::Error::geometry(
                "a level of outlines is baked without voxels, and has no such stage".into(),
            )),
            _ => self.draw_tiles(level, view, scope),
        }
    }

    fn draw_tiles(&self, level: &Level, view: View, scope: &Scope) -> Result<Diagram> {
        let middle = || level.bounds().map_or(Vec3::ZERO, |[low, high]| low.midpoint(high));
        let centre = scope.centre.unwrap_or_else(middle).xz();
        let mut bins = Vec::new();
        for bin in bin_triangles(level, &self.rules, &self.settings.volumes)? {
            let grid = TileGrid::with_rules(self.rules, bin.column[0], bin.column[1])?;
            let [low, high] = [grid.inner().start, grid.inner().end]
                .map(|cell| grid.point(cell as f64, 0.0, cell as f64));
            if scope.touches([low, high]) {
                bins.push((low.midpoint(high).xz().distance_squared(centre), bin));
            }
        }
        bins.sort_by(|a, b| a.0.total_cmp(&b.0));

        let mut diagram = Diagram::new(colours::legend(view, &self.rules));
        let mut tile = TileBaker::new(TileGrid::with_rules(self.rules, 0, 0)?);
        for (_, bin) in &bins {
            if diagram.drawing.triangles.len() >= scope.max_triangles {
                diagram.is_complete = false;
                break;
            }
            self.bake_bin(&mut tile, level, bin)?;
            draw_tile(&mut tile, view, &mut diagram)?;
        }
        Ok(diagram)
    }
}

fn draw_tile(tile: &mut TileBaker, view: View, diagram: &mut Diagram) -> Result<()> {
    let drawing = &mut diagram.drawing;
    match view {
        View::Slopes | View::Chunks => {}
        View::Spans => cells::spans(tile.rasteriser.finish()?, drawing),
        View::Filters => cells::filters(tile.rasteriser.finish()?, &tile.floors, drawing),
        View::Erosion => cells::erosion(tile, drawing),
        View::Distances => cells::distances(tile, drawing),
        View::Regions => cells::regions(tile, drawing),
        View::Contours => outlines::contours(tile, drawing),
        View::Polygons => outlines::polygons(tile, drawing),
        View::Detail => outlines::detail(tile, drawing),
    }
    Ok(())
}
