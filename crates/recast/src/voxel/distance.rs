//! How far each span lies from the nearest wall.
//!
//! A two-pass chamfer transform (Borgefors 1986) in which a step costs 2 and a diagonal step 3. One
//! field serves both the erosion and the watershed.

use super::surface::{BLOCKED, NO_SPAN, Surface};

/// What a span at the edge of the surface holds. Blocked spans, one step further out, hold 0.
pub(super) const AT_EDGE: u16 = 2;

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
}

impl DistanceField {
    /// Measures `surface`, which should have its obstacles already.
    pub fn new(surface: &Surface) -> Self {
        let mut field = Self::default();
        field.rebuild(surface);
        field
    }

    /// The distance in world units from the span with this index to the nearest span at an edge.
    pub fn get(&self, span: usize) -> Option<f32> {
        self.values
            .get(span)
            .map(|&value| f32::from(value.saturating_sub(AT_EDGE)) * 0.5 * self.cell_size)
    }

    pub(crate) fn rebuild(&mut self, surface: &Surface) {
        self.cell_size = surface.grid.rules.cell_size;
        let neighbours = &surface.neighbours[..];
        self.values.clear();
        self.values.extend(neighbours.iter().zip(&surface.state).map(|(around, &state)| {
            let at_edge = (around[0] == NO_SPAN)
                | (around[1] == NO_SPAN)
                | (around[2] == NO_SPAN)
                | (around[3] == NO_SPAN);
            let start = if at_edge { AT_EDGE } else { u16::MAX / 2 };
            if state == BLOCKED { 0 } else { start }
        }));
        let (values, last) = (&mut self.values[..], neighbours.len() - 1);
        sweep(values, (1..last).map(|span| (span, neighbours[span + 1][3])), neighbours[1][3]);
        sweep(
            values,
            (1..last).rev().map(|span| (span, neighbours[span - 1][1])),
            neighbours[last - 1][1],
        );
    }
}

/// One pass. Each step gives a span, and the neighbour in the finished row of the span after it.
///
/// Where a run ends, the spans before and after are not its neighbours. That does no harm, because a span
/// there is at an edge and nothing can lower it further.
#[inline]
fn sweep(values: &mut [u16], steps: impl Iterator<Item = (usize, u32)>, first_beside: u32) {
    let (mut before, mut beside_before) = (0, 0);
    let mut beside = u32::from(values[first_beside as usize]);
    for (span, next_beside) in steps {
        let beside_after = u32::from(values[next_beside as usize]);
        let across =
            (beside + 2).min(beside_before.min(beside_after) + 3).min(u32::from(values[span]));
        before = across.min(before + 2);
        values[span] = before as u16;
        (beside_before, beside) = (beside, beside_after);
    }
}
