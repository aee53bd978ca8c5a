//! The compact heightfield: the walkable floors of a tile, packed, each with its four neighbours.
//!
//! Spans are numbered along runs: stretches of a row that an agent can walk from end to end. The
//! neighbours along x are then the numbers before and after, which makes every later sweep a pass
//! over flat arrays, whatever the number of storeys.

use std::ops::Range;

use detour::Vec3;

use super::exact::WallDistances;
use super::{Floors, Removal, SpanNumbers};
use crate::settings::{TileGrid, Volume};

/// The number of the span that stands for "none". It is no part of the surface.
pub(crate) const NO_SPAN: u32 = 0;
/// Values of `state` that are not an area.
pub(super) const NOWHERE: u16 = 0x100;
pub(super) const BLOCKED: u16 = 0x101;
pub(super) const ERODED: u16 = 0x102;

/// A way to a neighbouring cell. Each is a quarter turn from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u8);

impl Direction {
    pub(crate) const NEGATIVE_X: Self = Self(0);
    pub(crate) const POSITIVE_Z: Self = Self(1);
    pub(crate) const POSITIVE_X: Self = Self(2);
    pub(crate) const NEGATIVE_Z: Self = Self(3);
    pub(crate) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    #[inline]
    pub(crate) fn turned(self, quarters: u8) -> Self {
        Self((self.0 + quarters) & 3)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 3)
    }

    #[inline]
    pub(crate) fn offset(self) -> [i32; 2] {
        [[-1, 0], [0, 1], [1, 0], [0, -1]][self.index()]
    }
}

/// Spans that follow one another along x.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub first: u32,
    pub length: u16,
    pub x: u16,
    pub z: u16,
}

impl Run {
    pub(crate) fn spans(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.length)
    }

    pub(crate) fn columns(&self) -> Range<usize> {
        usize::from(self.x)..usize::from(self.x + self.length)
    }

    /// The part of the run that has these of its spans.
    pub(crate) fn part(&self, spans: Range<usize>) -> Self {
        let x = self.x + (spans.start as u32 - self.first) as u16;
        Self { first: spans.start as u32, length: spans.len() as u16, x, z: self.z }
    }

    /// The part of the run within `columns`, if there is one.
    pub(crate) fn clipped(&self, columns: &Range<usize>) -> Option<Self> {
        let (start, end) =
            (columns.start.max(self.columns().start), columns.end.min(self.columns().end));
        (start < end).then(|| Self {
            first: self.first + (start as u32 - u32::from(self.x)),
            length: (end - start) as u16,
            x: start as u16,
            z: self.z,
        })
    }
}

/// The walkable floors of a tile and of its padding: Recast's compact heightfield.
///
/// Obstacles and erosion remove spans by marking them, so their heights stay known.
#[derive(Clone, Debug)]
#[doc(
    alias = "compact heightfield",
    alias = "rcCompactHeightfield",
    alias = "rcBuildCompactHeightfield"
)]
pub struct Surface {
    pub(crate) grid: TileGrid,
    /// Row by row.
    pub(crate) runs: Vec<Run>,
    /// The neighbours of each span, by [`Direction`].
    pub(crate) neighbours: Vec<[u32; 4]>,
    /// The true height at the centre of each span's cell.
    pub(crate) ground: Vec<f32>,
    /// Each span's area, or the reason why it has none.
    pub(crate) state: Vec<u16>,
    /// For an exact fit: where walls, edges and obstacles truly lie, and the volumes that gave areas.
    pub(crate) walls: WallDistances,
    pub(crate) area_volumes: Vec<Volume>,
    /// The spans under the highest of the settings' low ceilings, each with its headroom.
    pub(super) low_spans: Vec<(u32, f32)>,
}

/// One cell of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcCompactSpan")]
pub struct SurfaceSpan {
    /// The span's number, by which later stages give their values for it.
    pub index: usize,
    /// Its column in the grid, as x and z.
    pub cell: [usize; 2],
    /// The point on the ground at the cell's centre.
    pub centre: Vec3,
    /// Its area, or why it was removed.
    pub area: Result<u8, Removal>,
}

impl Surface {
    /// Packs the walkable ones of `floors`.
    pub fn new(floors: &Floors) -> Self {
        let mut surface = Self::empty(floors.grid);
        surface.rebuild(floors, &mut SpanNumbers::default());
        surface
    }

    pub(crate) fn empty(grid: TileGrid) -> Self {
        Self {
            grid,
            runs: Vec::new(),
            neighbours: Vec::new(),
            ground: Vec::new(),
            state: Vec::new(),
            walls: WallDistances::default(),
            area_volumes: Vec::new(),
            low_spans: Vec::new(),
        }
    }

    /// The grid that the surface lies on.
    pub fn grid(&self) -> &TileGrid {
        &self.grid
    }

    /// Every span, those in the padding and those removed too.
    pub fn spans(&self) -> impl Iterator<Item = SurfaceSpan> {
        self.runs.iter().flat_map(move |run| {
            run.spans().zip(run.columns()).map(move |(index, x)| SurfaceSpan {
                index,
                cell: [x, usize::from(run.z)],
                centre: self.grid.point(x as f64 + 0.5, self.ground[index], f64::from(run.z) + 0.5),
                area: match self.state[index] {
                    BLOCKED => Err(Removal::Obstacle),
                    ERODED => Err(Removal::NearWall),
                    area => Ok(area as u8),
                },
            })
        })
    }

    #[inline]
    pub(crate) fn neighbour(&self, span: u32, direction: Direction) -> u32 {
        self.neighbours[span as usize][direction.index()]
    }

    /// Whether an agent may stand on the span.
    #[inline]
    pub(crate) fn is_open(&self, span: usize) -> bool {
        self.state[span] < NOWHERE
    }

    /// The runs within the tile, without their parts in the padding.
    pub(crate) fn own_runs(&self) -> impl Iterator<Item = Run> {
        let inner = self.grid.inner();
        self.runs.iter().filter_map(move |run| {
            run.clipped(&inner).filter(|_| inner.contains(&usize::from(run.z)))
        })
    }

    /// Tells surfaces apart, so that a stage can refuse the results of another.
    pub(crate) fn fingerprint(&self) -> u32 {
        crc32fast::hash(bytemuck::cast_slice(&self.neighbours))
            ^ crc32fast::hash(bytemuck::cast_slice(&self.state))
    }

    /// The memory that a copy holds, in bytes.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.runs)
            + size_of_val(&*self.neighbours)
            + size_of_val(&*self.ground)
            + size_of_val(&*self.state)
            + size_of_val(&*self.low_spans)
            + self.walls.size()
    }

    pub(crate) fn rebuild(&mut self, floors: &Floors, numbers: &mut SpanNumbers) {
        self.grid = floors.grid;
        numbers.pack(floors, self);
        self.walls.clear();
        self.area_volumes.clear();
        self.low_spans.clear();
        let low_ceiling = self.grid.rules.low_ceilings[0];
        let low = low_ceiling.into_iter().flat_map(|ceiling| floors.lower_than(ceiling.height));
        self.low_spans.extend(low.map(|(floor, headroom)| (numbers.of_floor[floor], headroom)));
        for &(place, boundary) in &floors.boundaries {
            self.walls.add(numbers.of_floor[place.index], place.cell, boundary);
        }
    }
}
