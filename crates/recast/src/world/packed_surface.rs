//! A surface in a fraction of its memory, by run-length encoding.
//!
//! A span's neighbours along x follow from its run. Those along z count up with it for long
//! stretches, in which the area is the same too, and on a level floor the height.

use crate::voxel::{Direction, NO_SPAN, Surface};

/// Spans in a row that have one state, and whose neighbours along z are in a row or all missing.
#[derive(Clone, Copy)]
struct Stretch {
    length: u16,
    state: u16,
    /// Of its first span, toward +z and -z.
    beside: [u32; 2],
    /// Whether its spans share one height, which is then stored once.
    is_level: bool,
}

pub(super) struct PackedSurface {
    /// Without its spans' neighbours, heights and states.
    rest: Surface,
    /// They cover every span, the two that stand for none included.
    stretches: Box<[Stretch]>,
    heights: Box<[f32]>,
}

/// The neighbour that is `steps` spans after another.
#[inline]
fn onward(neighbour: u32, steps: u32) -> u32 {
    if neighbour == NO_SPAN { NO_SPAN } else { neighbour + steps }
}

impl PackedSurface {
    /// Packs a surface, which is left as it was.
    pub(super) fn new(surface: &mut Surface) -> Self {
        let neighbours = std::mem::take(&mut surface.neighbours);
        let (ground, state) =
            (std::mem::take(&mut surface.ground), std::mem::take(&mut surface.state));
        let (mut stretches, mut heights, mut first) = (Vec::new(), Vec::new(), 0);
        while first < state.len() {
            let [_, ahead, _, behind] = neighbours[first];
            let spans = neighbours[first..].iter().zip(&state[first..]).take(u16::MAX.into());
            let alike = (0..).zip(spans).take_while(|&(steps, (around, &own))| {
                (own, around[1], around[3])
                    == (state[first], onward(ahead, steps), onward(behind, steps))
            });
            let own = &ground[first..][..alike.count()];
            let is_level = own.iter().all(|height| height.to_bits() == own[0].to_bits());
            heights.extend_from_slice(if is_level { &own[..1] } else { own });
            let (length, beside) = (own.len() as u16, [ahead, behind]);
            stretches.push(Stretch { length, state: state[first], beside, is_level });
            first += own.len();
        }
        let rest = surface.clone();
        (surface.neighbours, surface.ground, surface.state) = (neighbours, ground, state);
        Self { rest, stretches: stretches.into(), heights: heights.into() }
    }

    /// Makes `surface` the one that was packed, in the memory that its spans have.
    pub(super) fn unpack(&self, surface: &mut Surface) {
        let Surface { mut neighbours, mut ground, mut state, .. } =
            std::mem::replace(surface, self.rest.clone());
        neighbours.clear();
        ground.clear();
        state.clear();
        let mut heights = &self.heights[..];
        for &Stretch { length, state: own, beside: [ahead, behind], is_level } in &self.stretches {
            let (first, end) = (state.len() as u32, state.len() + usize::from(length));
            let start = [first.wrapping_sub(1), ahead, first + 1, behind];
            let step = [1, u32::from(ahead != NO_SPAN), 1, u32::from(behind != NO_SPAN)];
            let mut next = start;
            neighbours.resize_with(end, || {
                let after = std::array::from_fn(|way| next[way].wrapping_add(step[way]));
                std::mem::replace(&mut next, after)
            });
            state.resize(end, own);
            let (stored, later) = heights.split_at(if is_level { 1 } else { length.into() });
            ground.extend_from_slice(stored);
            ground.resize(end, stored[0]);
            heights = later;
        }
        for spans in surface.runs.iter().map(|run| run.spans()) {
            neighbours[spans.start][Direction::NEGATIVE_X.index()] = NO_SPAN;
            neighbours[spans.end - 1][Direction::POSITIVE_X.index()] = NO_SPAN;
        }
        (neighbours[0], neighbours[state.len() - 1]) = ([NO_SPAN; 4], [NO_SPAN; 4]);
        (surface.neighbours, surface.ground, surface.state) = (neighbours, ground, state);
    }

    /// The memory that it holds, in bytes.
    pub(super) fn size(&self) -> usize {
        size_of::<Self>()
            + self.rest.size()
            + size_of_val(&*self.stretches)
            + size_of_val(&*self.heights)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bake::TileBaker;
    use crate::settings::TileGrid;
    use crate::{Level, Settings};

    #[test]
    fn a_floor_under_a_ramp_comes_back_whole_from_a_quarter_of_the_memory() {
        let floor = [[0.0, 0.0, 0.0], [0.0, 0.0, 15.0], [30.0, 0.0, 15.0], [30.0, 0.0, 0.0]];
        let ramp = [[2.0, 0.0, 3.0], [4.0, 0.0, 9.0], [18.0, 7.0, 8.0]];
        let corners = [&floor[..], &ramp].concat();
        let level = Level::new(corners, [[0, 1, 2], [0, 2, 3], [4, 5, 6]]).unwrap();
        let grid = TileGrid::new(&Settings::default(), 0, 0).unwrap();
        let (mut baker, mut copy) = (TileBaker::new(grid), Surface::empty(grid));
        baker.voxelise(grid, [(&level, &[0, 1, 2][..])]).unwrap();
        let original = format!("{:?}", baker.surface);

        let packed = PackedSurface::new(&mut baker.surface);
        packed.unpack(&mut copy);
        assert!(format!("{copy:?}") == original && format!("{:?}", baker.surface) == original);
        assert!(packed.size() - packed.rest.size() < (copy.size() - packed.rest.size()) / 4);
    }
}
