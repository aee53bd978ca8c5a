//! Marks the ground under low ceilings, and within the agent's radius of them.

use glam::IVec2;

use super::blocks::FAR;
use super::{Direction, Floors, NO_SPAN, Surface};

impl Floors {
    /// The indices of the walkable floors with less than some headroom, each with its own.
    pub(super) fn lower_than(&self, height: f32) -> impl Iterator<Item = (usize, f32)> {
        let covered = (0..self.grid.width()).flat_map(|row| self.lines(row).rev().skip(1));
        let cells =
            covered.flat_map(|line| line * self.stride..line * self.stride + self.grid.width());
        cells
            .filter(|&cell| self.state[cell] >= 0 && self.bottom[cell + self.stride] < FAR)
            .filter_map(move |cell| {
                let cells = self.bottom[cell + self.stride] - self.floor[cell];
                let headroom = cells as f32 * self.grid.rules.cell_height;
                (headroom < height).then_some((cell, headroom))
            })
    }
}

impl Surface {
    /// Applies [`Settings::low_ceilings`](crate::Settings::low_ceilings). It belongs after all other
    /// areas, which must not let a tall agent in.
    pub fn mark_low_ceilings(&mut self) {
        if self.low_spans.is_empty() {
            return;
        }
        // The ceiling may end anywhere in its last cell.
        let reach = self.grid.rules.limits.radius + 0.5;
        for ceiling in self.grid.rules.low_ceilings.into_iter().flatten() {
            let low = self.low_spans.iter().filter(|&&(_, headroom)| headroom < ceiling.height);
            // Each span comes with its offset from the low one that it was reached from.
            let mut queue: Vec<_> = low.map(|&(span, _)| (span, IVec2::ZERO)).collect();
            let mut nearest = vec![(reach * reach) as i32 + 1; self.state.len()];
            queue.iter().for_each(|&(span, _)| nearest[span as usize] = 0);
            let mut next = 0;
            while let Some(&(span, offset)) = queue.get(next) {
                next += 1;
                if self.is_open(span as usize) {
                    self.state[span as usize] = ceiling.area.into();
                }
                for direction in Direction::ALL {
                    let (other, offset) =
                        (self.neighbour(span, direction), offset + IVec2::from(direction.offset()));
                    if other != NO_SPAN && offset.length_squared() < nearest[other as usize] {
                        nearest[other as usize] = offset.length_squared();
                        queue.push((other, offset));
                    }
                }
            }
        }
    }
}
