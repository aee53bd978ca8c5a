//! Draws a tile's cells with few triangles, by merging those of one colour that lie in one plane.
//!
//! Cells first join into runs along x, and a run then joins the rectangle of the same width in the row
//! before. Ground is tilted to its neighbours' slope, so that a ramp is one rectangle and not a stair.

use std::ops::Range;

use detour::debug::{Colour, Drawing};
use glam::Vec2;

use super::colours::SOLID;
use super::diagram::fill;
use crate::settings::TileGrid;

/// The top of a cell, and its bottom if it is a box.
#[derive(Clone, Copy)]
struct Cell {
    height: f32,
    bottom: Option<f32>,
    /// `None` is not drawn, but still tells its neighbours their slope.
    colour: Option<Colour>,
}

/// A rectangle of cells in the plane of its first.
struct Rectangle {
    x: Range<usize>,
    z: Range<usize>,
    first: Cell,
    /// The rise for each cell along x and z.
    slope: Vec2,
}

/// The cells of one tile, padding included.
pub(super) struct Cells {
    grid: TileGrid,
    columns: Vec<smallvec::SmallVec<[Cell; 2]>>,
}

impl Rectangle {
    /// The height at a place counted in cells from the grid's corner.
    fn height_at(&self, x: f32, z: f32) -> f32 {
        let offset = Vec2::new(x - self.x.start as f32, z - self.z.start as f32) - 0.5;
        self.first.height + self.slope.dot(offset)
    }

    fn corners(&self) -> [[f32; 2]; 4] {
        let [x, z] = [&self.x, &self.z].map(|range| [range.start as f32, range.end as f32]);
        [[x[0], z[0]], [x[0], z[1]], [x[1], z[1]], [x[1], z[0]]]
    }

    fn can_cover(&self, other: &Self, tolerance: f32) -> bool {
        let is_near =
            |[x, z]: [f32; 2]| (self.height_at(x, z) - other.height_at(x, z)).abs() <= tolerance;
        (self.first.colour, self.first.bottom) == (other.first.colour, other.first.bottom)
            && other.corners().into_iter().all(is_near)
    }
}

impl Cells {
    pub(super) fn new(grid: &TileGrid) -> Self {
        Self { grid: *grid, columns: vec![Default::default(); grid.width() * grid.width()] }
    }

    pub(super) fn add_ground(&mut self, [x, z]: [usize; 2], height: f32, colour: Option<Colour>) {
        self.columns[z * self.grid.width() + x].push(Cell { height, bottom: None, colour });
    }

    pub(super) fn add_box(&mut self, [x, z]: [usize; 2], heights: Range<f32>, top: Colour) {
        let cell = Cell { height: heights.end, bottom: Some(heights.start), colour: Some(top) };
        self.columns[z * self.grid.width() + x].push(cell);
    }

    /// Draws the tile's own cells.
    pub(super) fn draw(&self, drawing: &mut Drawing) {
        let tolerance = 0.1 * self.grid.rules.voxel_height();
        let mut open: Vec<Rectangle> = Vec::new();
        for z in self.grid.inner() {
            let mut row = self.runs(z, tolerance);
            for rectangle in open {
                let same_start = row.partition_point(|run| run.x.start < rectangle.x.start);
                let next = row[same_start..]
                    .iter_mut()
                    .take_while(|run| run.x.start == rectangle.x.start)
                    .find(|run| {
                        run.z.start == z
                            && run.x == rectangle.x
                            && rectangle.can_cover(run, tolerance)
                    });
                match next {
                    Some(run) => *run = Rectangle { z: rectangle.z.start..z + 1, ..rectangle },
                    None => self.draw_rectangle(&rectangle, drawing),
                }
            }
            open = row;
        }
        open.iter().for_each(|rectangle| self.draw_rectangle(rectangle, drawing));
    }

    /// The runs of one row, in the order of their starts.
    fn runs(&self, z: usize, tolerance: f32) -> Vec<Rectangle> {
        let mut runs: Vec<Rectangle> = Vec::new();
        let (mut reaching, mut reached) = (Vec::new(), Vec::new());
        for x in self.grid.inner() {
            let column = &self.columns[z * self.grid.width() + x];
            for &first in column.iter().filter(|cell| cell.colour.is_some()) {
                let cell =
                    Rectangle { x: x..x + 1, z: z..z + 1, first, slope: self.slope(x, z, first) };
                let fits = |&run: &usize| runs[run].can_cover(&cell, tolerance);
                let run = match reaching.iter().position(fits) {
                    Some(place) => reaching.swap_remove(place),
                    None => {
                        runs.push(cell);
                        runs.len() - 1
                    }
                };
                runs[run].x.end = x + 1;
                reached.push(run);
            }
            std::mem::swap(&mut reaching, &mut reached);
            reached.clear();
        }
        runs
    }

    /// The gentler of the slopes to either side, which keeps the tread of a stair level.
    fn slope(&self, x: usize, z: usize, cell: Cell) -> Vec2 {
        if cell.bottom.is_some() {
            return Vec2::ZERO;
        }
        let (width, rules) = (self.grid.width(), &self.grid.rules);
        let step = (rules.climb + 1) as f32 * rules.cell_height;
        let rise_to = |column: usize| {
            let rises = self.columns[column].iter().map(|other| other.height - cell.height);
            rises.min_by(|a, b| a.abs().total_cmp(&b.abs())).filter(|rise| rise.abs() <= step)
        };
        // The padding is at least two cells wide, so every neighbour exists.
        let here = z * width + x;
        let along = |stride| match (rise_to(here - stride), rise_to(here + stride)) {
            (Some(back), Some(on)) if back * on >= 0.0 => 0.0,
            (Some(back), Some(on)) => {
                if back.abs() < on.abs() {
                    -back
                } else {
                    on
                }
            }
            _ => 0.0,
        };
        Vec2::new(along(1), along(width))
    }

    fn draw_rectangle(&self, rectangle: &Rectangle, drawing: &mut Drawing) {
        let point =
            |[x, z]: [f32; 2]| self.grid.point(x.into(), rectangle.height_at(x, z), z.into());
        let top = rectangle.corners().map(point);
        fill(drawing, &top, rectangle.first.colour.unwrap_or(SOLID));
        if let Some(bottom) = rectangle.first.bottom {
            for side in 0..4 {
                let (start, end) = (top[side], top[(side + 1) % 4]);
                fill(drawing, &[start, start.with_y(bottom), end.with_y(bottom), end], SOLID);
            }
        }
    }
}
