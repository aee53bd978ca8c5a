//! Gives the tiles of some columns their seams, and joins each changed border only once.

use std::collections::VecDeque;

use super::seams::{Found, Joiner};
use super::slot::Slot;
use crate::{NavMesh, Side};

/// Takes columns in rising order, each once.
#[derive(Default)]
pub(super) struct Rejoiner {
    joiner: Joiner,
    found: Vec<Found>,
    slots: Vec<u32>,
    /// By axis, the seams that earlier columns have found for later ones, with those columns.
    waiting: [VecDeque<([i32; 2], Found)>; 2],
}

impl Rejoiner {
    /// Brings the seams of a column's tiles up to date. Every column with tiles that `is_changed`, or
    /// lies beside one that is, must be taken.
    pub(super) fn rejoin(
        &mut self,
        mesh: &mut NavMesh,
        column: [i32; 2],
        is_changed: impl Fn([i32; 2]) -> bool,
    ) {
        let Self { joiner, found, slots, waiting } = self;
        found.clear();
        slots.extend(mesh.columns.at(column));
        for side in Side::ALL {
            let (other, waiting) = (side.beyond(column), &mut waiting[side as usize % 2]);
            let is_new = is_changed(column) || is_changed(other);
            if let (false, &[only]) = (is_new, &slots[..]) {
                keep_seams(mesh.slots.at(only), side, found);
            } else if is_new && side >= Side::NegativeX && other < column {
                let count = waiting.iter().take_while(|(owner, _)| *owner == column).count();
                found.extend(waiting.drain(..count).map(|(_, seam)| seam));
            } else {
                joiner.join(mesh, [column, other], side);
                found.extend(joiner.seams_towards(side));
                if is_new && side < Side::NegativeX && column < other {
                    waiting.extend(joiner.seams_towards(side.opposite()).map(|seam| (other, seam)));
                }
            }
        }
        for side in [Side::PositiveX, Side::PositiveZ].into_iter().filter(|_| slots.len() > 1) {
            joiner.join(mesh, [column; 2], side);
            found.extend(joiner.seams_towards(side).chain(joiner.seams_towards(side.opposite())));
        }
        found.sort_unstable_by(|a, b| {
            (a.slot, a.border).cmp(&(b.slot, b.border)).then(a.order.total_cmp(&b.order))
        });
        for index in slots.drain(..) {
            let own = &found[found.partition_point(|found| found.slot < index)..];
            mesh.set_seams(index, &own[..own.partition_point(|found| found.slot == index)]);
        }
    }
}

/// Lists the seams that a tile has on one side.
fn keep_seams(slot: &Slot, side: Side, found: &mut Vec<Found>) {
    for (border, _) in (0..).zip(&slot.tile.0.borders).filter(|(_, border)| border.side == side) {
        for (place, &seam) in slot.seams[slot.seam_range(border as usize)].iter().enumerate() {
            found.push(Found { slot: slot.key.index, border, order: place as f32, seam });
        }
    }
}

impl NavMesh {
    /// Finds the seams on every border of some columns afresh.
    pub(super) fn rejoin(&mut self, mut changed: Vec<[i32; 2]>) {
        changed.sort_unstable();
        let beside = changed.iter().flat_map(|&column| Side::ALL.map(|side| side.beyond(column)));
        let mut columns: Vec<_> = beside.chain(changed.iter().copied()).collect();
        columns.sort_unstable();
        columns.dedup();
        let mut rejoiner = Rejoiner::default();
        for column in columns {
            rejoiner.rejoin(self, column, |other| changed.binary_search(&other).is_ok());
        }
    }

    fn set_seams(&mut self, index: u32, found: &[Found]) {
        let slot = self.edit_slot(index);
        let mut passed = 0;
        let first_seam = |border: u32| {
            passed += found[passed..].iter().take_while(|found| found.border < border).count();
            passed as u32
        };
        slot.first_seams = (0..slot.tile.0.borders.len() as u32 + 1).map(first_seam).collect();
        slot.seams = found.iter().map(|found| found.seam).collect();
    }
}
