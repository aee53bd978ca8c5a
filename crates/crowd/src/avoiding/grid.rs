//! Finds the bodies near a point.
//!
//! Bodies are counting-sorted into square cells, row by row, so that a query reads a few runs of one array. The
//! grid wraps round in both directions: its size follows the number of bodies, however far apart they are.

use glam::Vec2;

use super::body::{Body, Role};

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    position: Vec2,
    radius: f32,
    index: u32,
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
    entries: Vec<Entry>,
    cell_of: Vec<u32>,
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
        self.cell_of.clear();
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
            self.cell_of.push(cell);
            self.starts[cell as usize] += 1;
        }
        let mut total = 0;
        for end in &mut self.starts {
            total += *end;
            *end = total;
        }
        self.entries.resize(bodies.len(), Entry::default());
        for (index, (body, &cell)) in bodies.iter().zip(&self.cell_of).enumerate().rev() {
            let start = &mut self.starts[cell as usize];
            *start -= 1;
            self.entries[*start as usize] =
                Entry { position: body.position, radius: body.radius, index: index as u32 };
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
        self.entries.iter_mut().for_each(|entry| entry.index = members[entry.index as usize]);
    }

    /// Hands `visit` the indices of the bodies whose edge is within `range` of `centre`, in batches, for as long as
    /// it returns true.
    pub(crate) fn near(&self, centre: Vec2, range: f32, mut visit: impl FnMut(&[u32]) -> bool) {
        let mut found = [0; BATCH];
        let mut count = 0;
        let mut going = true;
        self.runs(centre, range + self.widest, |run| {
            for entry in run.iter().take(if going { usize::MAX } else { 0 }) {
                // Written always and kept sometimes: a branch here could not be predicted.
                let reach = range + entry.radius;
                found[count % BATCH] = entry.index;
                count += usize::from(entry.position.distance_squared(centre) <= reach * reach);
                if count == BATCH {
                    (going, count) = (visit(&found), 0);
                    if !going {
                        break;
                    }
                }
            }
        });
        visit(&found[..count]);
    }

    #[inline(always)]
    fn runs(&self, centre: Vec2, reach: f32, mut visit: impl FnMut(&[Entry])) {
        let span = |middle: f32, size: u32| {
            let first = self.line(middle - reach);
            (first, self.line(middle + reach).wrapping_sub(first).min(size - 1) + 1)
        };
        let cells = |from: u32, to: u32| {
            &self.entries[self.starts[from as usize] as usize..self.starts[to as usize] as usize]
        };
        let ((column, width), (row, depth)) =
            (span(centre.x, self.columns), span(centre.y, self.rows));
        let first = column & (self.columns - 1);
        for step in 0..depth {
            let start = self.row_start(row.wrapping_add(step));
            visit(cells(start + first, start + (first + width).min(self.columns)));
            if first + width > self.columns {
                visit(cells(start, start + first + width - self.columns));
            }
        }
        visit(cells(self.columns * self.rows, self.columns * self.rows + 1));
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
