//! Dense matrices of costs, and the (min, +) products that build, repair and search them.
//!
//! Rows are padded with infinity to whole vectors. Sums and minima are exact operations, so every
//! instruction set gives the same bits.

use glam::Vec4;

const LANES: usize = 4;

/// A length rounded up to whole vectors.
pub(super) fn padded(len: usize) -> usize {
    len.next_multiple_of(LANES)
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Matrix {
    stride: usize,
    values: Box<[f32]>,
}

impl Matrix {
    pub(super) fn infinite(rows: usize, columns: usize) -> Self {
        let stride = padded(columns);
        Self { stride, values: vec![f32::INFINITY; rows * stride].into() }
    }

    #[inline]
    pub(super) fn row(&self, row: usize) -> &[f32] {
        &self.values[row * self.stride..][..self.stride]
    }

    #[inline]
    pub(super) fn row_mut(&mut self, row: usize) -> &mut [f32] {
        &mut self.values[row * self.stride..][..self.stride]
    }

    /// The transpose of some rows' first columns.
    pub(super) fn transposed(&self, rows: std::ops::Range<usize>, columns: usize) -> Self {
        let mut result = Self::infinite(columns, rows.len());
        for (place, row) in rows.enumerate() {
            for (column, &value) in self.row(row)[..columns].iter().enumerate() {
                result.values[column * result.stride + place] = value;
            }
        }
        result
    }

    /// Copies the part of a square matrix that is above the diagonal to below it.
    pub(super) fn mirror(&mut self, size: usize) {
        const BLOCK: usize = 16;
        for first in (0..size).step_by(BLOCK) {
            for row in first..size {
                for column in first..row.min(first + BLOCK) {
                    self.values[row * self.stride + column] =
                        self.values[column * self.stride + row];
                }
            }
        }
    }

    /// Turns the costs of edges into those of paths (Floyd and Warshall).
    pub(super) fn close(&mut self, size: usize) {
        (0..size).for_each(|node| self.row_mut(node)[node] = 0.0);
        let mut onward = Vec::new();
        for middle in 0..size {
            self.row(middle).clone_into(&mut onward);
            for row in self.values.chunks_exact_mut(self.stride) {
                relax(row, &onward, row[middle]);
            }
        }
    }

    /// Lowers `out`, from about the column `first` on, by some rows with a cost added to each.
    pub(super) fn relax_by_rows(&self, out: &mut [f32], first: usize, rows: &[(usize, f32)]) {
        let mut column = first / LANES * LANES;
        column = self.relax_blocks::<8>(out, column, rows);
        column = self.relax_blocks::<2>(out, column, rows);
        self.relax_blocks::<1>(out, column, rows);
    }

    /// Takes `N` vectors of columns at a time, which stay in registers. Returns where it stopped.
    #[inline(always)]
    fn relax_blocks<const N: usize>(
        &self,
        out: &mut [f32],
        mut column: usize,
        rows: &[(usize, f32)],
    ) -> usize {
        while let Some(block) = out.get_mut(column..column + N * LANES) {
            let mut least: [Vec4; N] =
                std::array::from_fn(|at| Vec4::from_slice(&block[at * LANES..]));
            for &(row, cost) in rows {
                let values = &self.values[row * self.stride + column..][..N * LANES];
                for (least, values) in least.iter_mut().zip(vectors(values)) {
                    *least = least.min(values + cost);
                }
            }
            for (out, least) in block.as_chunks_mut().0.iter_mut().zip(least) {
                *out = least.to_array();
            }
            column += N * LANES;
        }
        column
    }

    /// [Touches](touch) the start of some rows, as far as the processor would not guess.
    #[inline]
    pub(super) fn touch_rows_from(&self, row: usize) -> u32 {
        let rest = &self.values[row * self.stride..];
        rest[..rest.len().min(256)].chunks(16).fold(0, |bits, line| bits ^ line[0].to_bits())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.values)
    }
}

#[inline(always)]
fn vectors(values: &[f32]) -> impl Iterator<Item = Vec4> {
    values.as_chunks().0.iter().map(|&values| Vec4::from_array(values))
}

/// Reads a row's ends and middle, to start loading it. The result means nothing.
#[inline(always)]
pub(super) fn touch(values: &[f32]) -> u32 {
    let Some(last) = values.len().checked_sub(1) else { return 0 };
    values[0].to_bits() ^ values[last / 2].to_bits() ^ values[last].to_bits()
}

/// Lowers each of `out` to the value of `row` plus a cost.
#[inline(always)]
pub(super) fn relax(out: &mut [f32], row: &[f32], cost: f32) {
    if cost < f32::INFINITY {
        for (out, values) in out.as_chunks_mut().0.iter_mut().zip(vectors(row)) {
            *out = Vec4::from_array(*out).min(values + cost).to_array();
        }
    }
}

/// The same, setting `parents` wherever it lowers `out`. Says whether it did anywhere.
#[inline(always)]
pub(super) fn relax_with_parent(
    [out, parents]: [&mut [f32]; 2],
    row: &[f32],
    cost: f32,
    parent: f32,
) -> bool {
    let mut lowered = 0;
    let targets = out.as_chunks_mut().0.iter_mut().zip(parents.as_chunks_mut().0);
    for ((out, parents), values) in targets.zip(vectors(row)) {
        let (old, new) = (Vec4::from_array(*out), values + cost);
        *parents = Vec4::select(new.cmplt(old), Vec4::splat(parent), Vec4::from_array(*parents))
            .to_array();
        *out = old.min(new).to_array();
        lowered |= new.cmplt(old).bitmask();
    }
    lowered != 0
}

#[inline(always)]
pub(super) fn least(values: &[f32]) -> f32 {
    vectors(values).fold(Vec4::INFINITY, Vec4::min).min_element()
}

/// The least of the sums of two rows, as far as the shorter goes.
#[inline(always)]
pub(super) fn least_sum(a: &[f32], b: &[f32]) -> f32 {
    vectors(a).zip(vectors(b)).fold(Vec4::INFINITY, |least, (a, b)| least.min(a + b)).min_element()
}

/// The first place at which two rows sum to a value that [`least_sum`] gave for them.
#[inline(always)]
pub(super) fn place_of_sum(a: &[f32], b: &[f32], sum: f32) -> Option<usize> {
    let matches =
        vectors(a).zip(vectors(b)).map(|(a, b)| (a + b).cmpeq(Vec4::splat(sum)).bitmask());
    let (vector, lanes) = matches.enumerate().find(|&(_, lanes)| lanes != 0)?;
    Some(vector * LANES + lanes.trailing_zeros() as usize)
}

/// The least of the sums of two rows and a place at which it is, in one pass.
#[inline(always)]
pub(super) fn least_sum_and_place(a: &[f32], b: &[f32]) -> (f32, usize) {
    // From 2^23 on, the low bits of a float count in ones.
    let (mut least, mut places) = (Vec4::INFINITY, Vec4::ZERO);
    let mut here = Vec4::new(0.0, 1.0, 2.0, 3.0) + 8_388_608.0;
    for (a, b) in vectors(a).zip(vectors(b)) {
        // Places only rise, so the later of two is the greater.
        places = places.max(Vec4::select((a + b).cmplt(least), here, Vec4::ZERO));
        (least, here) = (least.min(a + b), here + LANES as f32);
    }
    let sum = least.min_element();
    let place = Vec4::select(least.cmpeq(Vec4::splat(sum)), places, Vec4::MAX).min_element();
    (sum, place.to_bits() as usize & 0x7F_FFFF)
}

/// [`least_sum`] for a whole array of rows: `out[i]` is lowered to the least sum of row `first + i` and
/// `costs`. Four rows share each load and one horizontal minimum.
#[inline]
pub(super) fn least_sums(out: &mut [f32], matrix: &Matrix, first: usize, costs: &[f32]) {
    match matrix.stride / LANES {
        0 => {}
        1 => least_sums_of_width(out, &matrix.values[first * LANES..], LANES, costs),
        2 => least_sums_of_width(out, &matrix.values[first * 2 * LANES..], 2 * LANES, costs),
        _ => {
            least_sums_of_width(out, &matrix.values[first * matrix.stride..], matrix.stride, costs)
        }
    }
}

/// Most rows are narrow, and a constant width unrolls their loop.
#[inline(always)]
fn least_sums_of_width(out: &mut [f32], mut rows: &[f32], width: usize, costs: &[f32]) {
    let (costs, (blocks, rest)) = (&costs[..width], out.as_chunks_mut::<LANES>());
    let mut next_row = || {
        let row;
        (row, rows) = rows.split_at(width);
        row
    };
    for block in blocks {
        let (a, b, c, d) = (next_row(), next_row(), next_row(), next_row());
        let (a, b, c, d) = (vectors(a), vectors(b), vectors(c), vectors(d));
        let mut least = [Vec4::INFINITY; LANES];
        for ((((costs, a), b), c), d) in vectors(costs).zip(a).zip(b).zip(c).zip(d) {
            least = [
                least[0].min(costs + a),
                least[1].min(costs + b),
                least[2].min(costs + c),
                least[3].min(costs + d),
            ];
        }
        let lanes = glam::Mat4::from_cols(least[0], least[1], least[2], least[3]).transpose();
        let least = lanes.x_axis.min(lanes.y_axis).min(lanes.z_axis.min(lanes.w_axis));
        *block = Vec4::from_array(*block).min(least).to_array();
    }
    for out in rest {
        let least = least_sum(costs, next_row());
        *out = if least < *out { least } else { *out };
    }
}
