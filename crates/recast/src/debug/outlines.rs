//! The stages that come after the cells: contours, polygons and detail.

use detour::debug::Drawing;

use super::cells;
use super::colours::{INNER_LINE, KEPT, OUTLINE, VERMILION, of_region, paler};
use super::diagram::{fill, ring};
use crate::bake::TileBaker;

/// The outlines over the cells that they simplify.
pub(super) fn contours(tile: &TileBaker, drawing: &mut Drawing) {
    let key = tile.surface.grid().key();
    let colour = |span| Some(paler(of_region(key, tile.regions.get(span)?)));
    cells::surface(tile, drawing, |span| colour(span.index));
    for contour in tile.contours.outlines() {
        ring(drawing, &contour.points, if contour.is_hole { VERMILION } else { OUTLINE });
    }
}

pub(super) fn polygons(tile: &TileBaker, drawing: &mut Drawing) {
    let key = tile.surface.grid().key();
    for (number, corners) in (0..).zip(tile.polygons.outlines()) {
        fill(drawing, &corners, paler(of_region(key, number)));
        ring(drawing, &corners, OUTLINE);
    }
}

pub(super) fn detail(tile: &TileBaker, drawing: &mut Drawing) {
    for corners in tile.detail.triangles() {
        drawing.triangle(corners, KEPT);
        ring(drawing, &corners, INNER_LINE);
    }
}
