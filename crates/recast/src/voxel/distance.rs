//! How far each span lies from the nearest wall.
//!
//! A two-pass chamfer transform (Borgefors 1986) in which a step costs 2 and a diagonal step 3. One
//! field serves both the erosion and the watershed.

use std::ops::Range;

use fearless_simd::{Level as InstructionSet, Simd, dispatch, prelude::*, u16x16};

use super::blocks::LANES;
use super::surface::{BLOCKED, Direction, NO_SPAN, Run, Surface};

/// What a span at the edge of the surface holds. Blocked spans, one step further out, hold 0.
pub(super) const AT_EDGE: u16 = 2;
/// Further than any span is from an edge, with room to add to.
const UNKNOWN: u16 = u16::MAX / 2;
/// The cost of walking to each lane from the span before the first.
const WALKS: [u16; LANES] = [2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32];

/// The distance from every span of a [`Surface`] to its edge or to an obstacle.
///
/// The rim of the tile's padding counts as an edge, so distances beyond the padding's width are
/// too low near a border. Erosion needs none of those.
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcBuildDistanceField")]
pub struct DistanceField {
    /// In half cells, from [`AT_EDGE`] up.
    pub(crate) values: Vec<u16>,
    cell_size: f32,
    /// The values of the current row, and from the second place on, those
    /// beside them in the finished row.
    row: Vec<u16>,
    beside: Vec<u16>,
}

impl DistanceField {
    /// Measures `surface`, which should have its obstacles already.
    pub fn new(surface: &Surface) -> Self {
        let mut field = Self::default();
        field.rebuild(surface, InstructionSet::new());
        field
    }

    /// The distance in world units from the span with this index to the nearest span at an edge.
    pub fn get(&self, span: usize) -> Option<f32> {
        self.values
            .get(span)
            .map(|&value| f32::from(value.saturating_sub(AT_EDGE)) * 0.5 * self.cell_size)
    }

    pub(crate) fn rebuild(&mut self, surface: &Surface, instructions: InstructionSet) {
        self.cell_size = surface.grid.rules.cell_size;
        self.values.resize(surface.state.len(), 0);
        dispatch!(instructions, simd => self.measure(simd, surface));
    }

    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, surface: &Surface) {
        let spans = surface.neighbours.iter().zip(&surface.state);
        for (value, (&[a, b, c, d], &state)) in self.values.iter_mut().zip(spans) {
            let start = if a.min(b).min(c.min(d)) == NO_SPAN { AT_EDGE } else { UNKNOWN };
            *value = if state == BLOCKED { 0 } else { start };
        }
        let spans_of = |row: &[Run]| row[0].spans().start..row[row.len() - 1].spans().end;
        let rows = || surface.runs.chunk_by(|a, b| a.z == b.z).map(spans_of);
        for spans in rows() {
            self.sweep_row::<S, false>(simd, &surface.neighbours, spans);
        }
        for spans in rows().rev() {
            self.sweep_row::<S, true>(simd, &surface.neighbours, spans);
        }
    }

    /// Lowers the spans of one row by those that come before them in a pass.
    ///
    /// Where a run ends, the values before and after are not its neighbours'. That does no harm,
    /// because a span there is at an edge and nothing can lower it further.
    #[inline(always)]
    fn sweep_row<S: Simd, const BACKWARD: bool>(
        &mut self,
        simd: S,
        neighbours: &[[u32; 4]],
        spans: Range<usize>,
    ) {
        let room = self.row.len().max(spans.len() + LANES + 2);
        self.row.resize(room, 0);
        self.beside.resize(room, 0);
        let (values, row, beside) = (&mut self.values[..], &mut self.row[..], &mut self.beside[..]);
        let finished = if BACKWARD { Direction::POSITIVE_Z } else { Direction::NEGATIVE_Z };
        for (beside, around) in beside[1..].iter_mut().zip(&neighbours[spans.clone()]) {
            *beside = values[around[finished.index()] as usize];
        }
        row[..spans.len()].copy_from_slice(&values[spans.clone()]);

        let (mut before, count) = (UNKNOWN, spans.len().div_ceil(LANES));
        for chunk in 0..count {
            let at = LANES * if BACKWARD { count - 1 - chunk } else { chunk };
            let diagonal = load(simd, beside, at).min(load(simd, beside, at + 2));
            let own = load(simd, row, at).min(load(simd, beside, at + 1) + 2).min(diagonal + 3);
            let own = lowered_along_lanes(if BACKWARD { own.reverse() } else { own })
                .min(u16x16::from_slice(simd, &WALKS) + before);
            before = own[LANES - 1];
            (if BACKWARD { own.reverse() } else { own }).store_slice(&mut row[at..at + LANES]);
        }
        values[spans.clone()].copy_from_slice(&row[..spans.len()]);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[u16], at: usize) -> u16x16<S> {
    u16x16::from_slice(simd, &values[at..at + LANES])
}

/// Lowers each lane by the steps to it from every earlier one, in strides that double.
#[inline(always)]
fn lowered_along_lanes<S: Simd>(values: u16x16<S>) -> u16x16<S> {
    let values = values.min(values.shift_elements_right::<1>(UNKNOWN) + 2);
    let values = values.min(values.shift_elements_right::<2>(UNKNOWN) + 4);
    let values = values.min(values.shift_elements_right::<4>(UNKNOWN) + 8);
    values.min(values.shift_elements_right::<8>(UNKNOWN) + 16)
}
