//! The stages that give each cell a colour.

use detour::debug::{Colour, Drawing};

use super::colours::{KEPT, SOLID, of_distance, of_region, of_removal};
use super::rectangles::Cells;
use crate::Removal;
use crate::bake::TileBaker;
use crate::settings::TileGrid;
use crate::voxel::{Floors, Heightfield, SurfaceSpan};

fn every_cell(grid: &TileGrid) -> impl Iterator<Item = [usize; 2]> {
    let width = grid.width();
    (0..width).flat_map(move |z| (0..width).map(move |x| [x, z]))
}

pub(super) fn spans(field: &Heightfield, drawing: &mut Drawing) {
    let rules = &field.grid().rules;
    let step_over = (rules.step_over + 1) as f32 * rules.cell_height;
    let mut cells = Cells::new(field.grid());
    for [x, z] in every_cell(field.grid()) {
        for span in field.column(x, z) {
            let is_walkable = span.ground.is_some_and(|ground| span.high - ground <= step_over);
            cells.add_box([x, z], span.low..span.high, if is_walkable { KEPT } else { SOLID });
        }
    }
    cells.draw(drawing);
}

pub(super) fn filters(field: &Heightfield, floors: &Floors, drawing: &mut Drawing) {
    let mut cells = Cells::new(field.grid());
    for [x, z] in every_cell(field.grid()) {
        for floor in floors.column(x, z) {
            // A top that never was ground, as that of a ceiling, would only hide what lies under it.
            let colour = match floor.removal {
                Some(Removal::TooSteep | Removal::LowCeiling) => None,
                removal => Some(removal.map_or(KEPT, of_removal)),
            };
            cells.add_ground([x, z], floor.height, colour);
        }
        for buried in field.column(x, z).filter_map(|span| span.buried) {
            // Its height is rounded down, which would hide it under the level.
            let height = buried + field.grid().rules.cell_height;
            cells.add_ground([x, z], height, Some(of_removal(Removal::LowCeiling)));
        }
    }
    cells.draw(drawing);
}

/// Draws the spans of the surface that `colour` gives a colour.
pub(super) fn surface(
    tile: &TileBaker,
    drawing: &mut Drawing,
    colour: impl Fn(&SurfaceSpan) -> Option<Colour>,
) {
    let mut cells = Cells::new(tile.surface.grid());
    for span in tile.surface.spans() {
        cells.add_ground(span.cell, span.centre.y, colour(&span));
    }
    cells.draw(drawing);
}

pub(super) fn erosion(tile: &TileBaker, drawing: &mut Drawing) {
    surface(tile, drawing, |span| Some(span.area.map_or_else(of_removal, |_| KEPT)));
}

pub(super) fn distances(tile: &TileBaker, drawing: &mut Drawing) {
    let cell_size = tile.surface.grid().rules.cell_size;
    surface(tile, drawing, |span| Some(of_distance(tile.distances.get(span.index)? / cell_size)));
}

pub(super) fn regions(tile: &TileBaker, drawing: &mut Drawing) {
    let key = tile.surface.grid().key();
    surface(tile, drawing, |span| match tile.regions.get(span.index) {
        Some(region) => Some(of_region(key, region)),
        None => span.area.is_ok().then(|| of_removal(Removal::TooSmall)),
    });
}
