//! Puts the layers of a column together again as one surface, padded from the columns round it.

use std::ops::Range;

use super::file::TileCacheSet;
use crate::settings::TileGrid;
use crate::voxel::{Direction, LinkedSpan, Surface};

/// Recast's areas for no ground and for plain ground.
const NO_AREA: u8 = 0;
const PLAIN_AREA: u8 = 63;

/// What a layer says of a span's neighbours.
#[derive(Clone, Copy)]
struct Ways {
    column: [i32; 2],
    layer: usize,
    /// A bit for each [`Direction`] that leads on in this layer, then one for each that leads to another.
    bits: u8,
}

impl Ways {
    fn connects(self, direction: Direction) -> bool {
        self.bits >> direction.index() & 1 != 0
    }

    fn has_portal(self, direction: Direction) -> bool {
        self.bits >> (4 + direction.index()) & 1 != 0
    }
}

#[derive(Default)]
struct Stack {
    spans: Vec<LinkedSpan>,
    ways: Vec<Ways>,
    /// The spans of each cell, row by row.
    cells: Vec<Range<usize>>,
}

pub(super) fn surface(set: &TileCacheSet, grid: TileGrid) -> Surface {
    let (mut stack, width) = (Stack::gather(set, &grid), grid.width());
    // A layer raises a cell at a portal to its highest neighbour, which can add a climb to the step.
    let most_rise = 2.0 * set.max_climb + set.cell_height;
    for cell in 0..width * width {
        if (cell + 1) % width != 0 {
            stack.connect([cell, cell + 1], Direction::POSITIVE_X, most_rise);
        }
        if cell + width < width * width {
            stack.connect([cell, cell + width], Direction::POSITIVE_Z, most_rise);
        }
    }
    Surface::from_linked_spans(grid, &stack.spans)
}

impl Stack {
    fn gather(set: &TileCacheSet, grid: &TileGrid) -> Self {
        let (mut stack, size, [first_x, first_z]) =
            (Self::default(), set.tile_size as i32, grid.first_cell());
        for z in 0..grid.width() as u16 {
            for x in 0..grid.width() as u16 {
                let world = [first_x + i32::from(x), first_z + i32::from(z)];
                let column = world.map(|cell| cell.div_euclid(size));
                let at = (world[1].rem_euclid(size) * size + world[0].rem_euclid(size)) as usize;
                let first = stack.spans.len();
                for (number, layer) in set.columns.get(&column).into_iter().flatten().enumerate() {
                    let [height, area, bits] =
                        [0, 1, 2].map(|plane| layer.planes[plane * (size * size) as usize + at]);
                    if area != NO_AREA {
                        stack.spans.push(LinkedSpan {
                            cell: [x, z],
                            ground: layer.base + f32::from(height) * set.cell_height,
                            area: if area == PLAIN_AREA { 0 } else { area },
                            neighbours: [None; 4],
                        });
                        stack.ways.push(Ways { column, layer: number, bits });
                    }
                }
                stack.cells.push(first..stack.spans.len());
            }
        }
        stack
    }

    /// Pairs the spans of two cells. Portals do not say where they lead, so the nearest in height wins.
    fn connect(&mut self, [here, there]: [usize; 2], ahead: Direction, most_rise: f32) {
        let back = ahead.turned(2);
        for a in self.cells[here].clone() {
            let rise = |b: usize| (self.spans[a].ground - self.spans[b].ground).abs();
            let leads_to = |&b: &usize| {
                let [from, to] = [self.ways[a], self.ways[b]];
                let is_joined = match (from.column, from.layer) == (to.column, to.layer) {
                    true => from.connects(ahead) && to.connects(back),
                    false => from.has_portal(ahead) && to.has_portal(back) && rise(b) <= most_rise,
                };
                is_joined && self.spans[b].neighbours[back.index()].is_none()
            };
            let candidates = self.cells[there].clone().filter(leads_to);
            if let Some(b) = candidates.min_by(|&b, &c| rise(b).total_cmp(&rise(c))) {
                self.spans[a].neighbours[ahead.index()] = Some(b as u32);
                self.spans[b].neighbours[back.index()] = Some(a as u32);
            }
        }
    }
}
