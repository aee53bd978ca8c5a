//! Finds the bodies near a point.
//!
//! Bodies are counting-sorted into square cells, row by row, so that a query reads a few runs of one array. The
//! grid wraps round in both directions: its size follows the number of bodies, however far apart they are.

use std::ops::Range;

use glam::{Vec2, Vec4};

use super::body::{Body, Role};

/// Entries are tested this many at a time. Few runs are longer, so the loop over a run is well predicted.
const LANES: usize = 4;

/// A body before it is sorted.
#[derive(Clone, Copy, Debug)]
struct Unsorted {
    position: Vec2,
    radius: f32,
    cell: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Grid {
    cells_per_unit: f32,
    columns: u32,
    rows: u32,
    /// The largest radius in any cell. Giants are kept apart, or each would widen every query.
    widest: f32,
    /// Where each cell's entries start. After the cells come the giants, and then the absent.
    starts: Vec<u32>,
    /// Each entry's x, z and radius. These and `indices` end in [`LANES`] spare places.
    discs: [Vec<f32>; 3],
    indices: Vec<u32>,
    unsorted: Vec<Unsorted>,
    /// Whether any body is a vehicle or has a mass of its own. If not, none prevails over another.
    pub is_mixed: bool,
}

/// Bodies are gathered this many at a time.
const BATCH: usize = 64;

impl Grid {
    pub(crate) fn rebuild(&mut self, bodies: &[Body]) {
        let cell_size = typical_range(bodies);
        let bits = (2 * bodies.len()).next_power_of_two().trailing_zeros();
        (self.cells_per_unit, self.columns, self.rows) =
            (1.0 / cell_size, 1 << bits.div_ceil(2), 1 << (bits / 2));
        let giants = self.columns * self.rows;

        (self.widest, self.is_mixed) = (0.0, false);
        self.unsorted.clear();
        self.starts.clear();
        self.starts.resize(giants as usize + 2, 0);
        for body in bodies {
            let cell = if body.role == Role::Absent {
                giants + 1
            } else if body.radius > cell_size {
                giants
            } else {
                self.widest = self.widest.max(body.radius);
                self.row_start(self.line(body.position.y))
                    + (self.line(body.position.x) & (self.columns - 1))
            };
            self.is_mixed |= body.is_vehicle | (body.mass != 1.0);
            self.unsorted.push(Unsorted { position: body.position, radius: body.radius, cell });
            self.starts[cell as usize] += 1;
        }
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.discs.iter_mut().for_each(|list| list.resize(bodies.len() + LANES, 0.0));
        self.indices.resize(bodies.len() + LANES, 0);
        let [xs, zs, radii] = &mut self.discs;
        for (index, body) in self.unsorted.iter().enumerate().rev() {
            let start = &mut self.starts[body.cell as usize];
            *start -= 1;
            let at = *start as usize;
            (xs[at], zs[at], radii[at]) = (body.position.x, body.position.y, body.radius);
            self.indices[at] = index as u32;
        }
    }

    /// As [`rebuild`](Self::rebuild), for the bodies with these indices alone.
    pub(crate) fn rebuild_among(
        &mut self,
        bodies: &[Body],
        members: &[u32],
        scratch: &mut Vec<Body>,
    ) {
        scratch.clear();
        scratch.extend(members.iter().map(|&index| bodies[index as usize]));
        self.rebuild(scratch);
        let sorted = &mut self.indices[..members.len()];
        sorted.iter_mut().for_each(|index| *index = members[*index as usize]);
    }

    /// Hands `visit` the indices of the bodies whose edge is within `range` of `centre`, in batches, for as long as
    /// it returns true.
    #[inline]
    pub(crate) fn near(&self, centre: Vec2, range: f32, mut visit: impl FnMut(&[u32]) -> bool) {
        let mut found = [0; BATCH + LANES];
        let mut count = 0;
        let is_going = self.runs(
            centre,
            range + self.widest,
            #[inline(always)]
            |Range { mut start, end }| {
                loop {
                    let hits =
                        self.hits(start, centre, range) & ((1 << (end - start).min(LANES)) - 1);
                    // Written always and kept sometimes: a branch here could not be predicted.
                    for (lane, &index) in self.indices[start..start + LANES].iter().enumerate() {
                        found[count] = index;
                        count += (hits >> lane & 1) as usize;
                    }
                    if count >= BATCH {
                        if !visit(&found[..BATCH]) {
                            return false;
                        }
                        found.copy_within(BATCH.., 0);
                        count -= BATCH;
                    }
                    start += LANES;
                    if start >= end {
                        return true;
                    }
                }
            },
        );
        if is_going {
            visit(&found[..count]);
        }
    }

    /// A bit for each of the [`LANES`] entries from `start` whose edge is within `range` of `centre`.
    #[inline(always)]
    fn hits(&self, start: usize, centre: Vec2, range: f32) -> u32 {
        let lanes = |list: usize| Vec4::from_slice(&self.discs[list][start..start + LANES]);
        let (x, z, reach) = (lanes(0) - centre.x, lanes(1) - centre.y, lanes(2) + range);
        (x * x + z * z).cmple(reach * reach).bitmask()
    }

    /// Visits the entries of the cells within `reach` of `centre`, until `visit` returns false.
    #[inline(always)]
    fn runs(&self, centre: Vec2, reach: f32, mut visit: impl FnMut(Range<usize>) -> bool) -> bool {
        let span = |middle: f32, size: u32| {
            let first = self.line(middle - reach);
            (first, self.line(middle + reach).wrapping_sub(first).min(size - 1) + 1)
        };
        let cells = |from: u32, to: u32| {
            self.starts[from as usize] as usize..self.starts[to as usize] as usize
        };
        let ((column, width), (row, depth)) =
            (span(centre.x, self.columns), span(centre.y, self.rows));
        let first = column & (self.columns - 1);
        for step in 0..depth {
            let start = self.row_start(row.wrapping_add(step));
            if !visit(cells(start + first, start + (first + width).min(self.columns)))
                || first + width > self.columns
                    && !visit(cells(start, start + first + width - self.columns))
            {
                return false;
            }
        }
        let giants = cells(self.columns * self.rows, self.columns * self.rows + 1);
        giants.is_empty() || visit(giants)
    }

    /// The row or column that holds a coordinate, before wrapping.
    fn line(&self, coordinate: f32) -> u32 {
        let scaled = coordinate * self.cells_per_unit;
        (scaled as i32).saturating_sub(i32::from(scaled < 0.0)) as u32
    }

    fn row_start(&self, row: u32) -> u32 {
        (row & (self.rows - 1)) * self.columns
    }
}

/// The median range of a sample, which a few odd bodies do not move.
fn typical_range(bodies: &[Body]) -> f32 {
    let mut sample: [f32; 15] = std::array::from_fn(|place| {
        bodies.get(place * bodies.len() / 15).map_or(1.0, |body| body.radius + body.range)
    });
    *sample.select_nth_unstable_by(7, f32::total_cmp).1
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn finds_what_a_search_of_all_bodies_finds(
            places in prop::collection::vec((-1.0f32..1.0, -1.0f32..1.0, 0..40u8), 0..200),
            spread in prop::sample::select(vec![3.0f32, 40.0, 5000.0]),
            range in 0.0f32..30.0,
        ) {
            let bodies: Vec<Body> = places.iter().map(|&(x, z, kind)| Body {
                position: Vec2::new(x, z) * spread,
                radius: if kind == 0 { 25.0 } else { 0.05 * f32::from(kind) },
                role: if kind == 1 { Role::Absent } else { Role::Walking },
                range: 3.0,
                ..Body::default()
            }).collect();
            let mut grid = Grid::default();
            grid.rebuild(&bodies);
            for centre in bodies.iter().take(10).map(|body| body.position) {
                let mut found = Vec::new();
                grid.near(centre, range, |batch| { found.extend_from_slice(batch); true });
                found.sort_unstable();
                let expected: Vec<u32> = (0..).zip(&bodies)
                    .filter(|(_, body)| body.role != Role::Absent)
                    .filter(|(_, body)| body.position.distance_squared(centre) <= (range + body.radius).powi(2))
                    .map(|(index, _)| index)
                    .collect();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
