//! The open list of a best-first search: nodes by rising priority, ties by number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const NONE: u64 = u64::MAX;

#[derive(Clone, Debug)]
pub(crate) struct OpenList {
    /// The best entry since the last pop. A good estimate makes it the next, so it skips the heap.
    front: u64,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Default for OpenList {
    fn default() -> Self {
        Self { front: NONE, heap: BinaryHeap::new() }
    }
}

impl OpenList {
    pub(crate) fn clear(&mut self) {
        self.front = NONE;
        self.heap.clear();
    }

    /// The priority must not be negative: the bits of such floats sort as the floats do.
    #[inline]
    pub(crate) fn push(&mut self, priority: f32, node: u32) {
        let entry = u64::from(priority.to_bits()) << 32 | u64::from(node);
        let other = entry.max(self.front);
        self.front = entry.min(self.front);
        if other != NONE {
            self.heap.push(Reverse(other));
        }
    }

    /// The priority of the next node; infinite if there is none.
    pub(crate) fn least_priority(&self) -> f32 {
        let entry = self.heap.peek().map_or(self.front, |top| top.0.min(self.front));
        if entry == NONE { f32::INFINITY } else { f32::from_bits((entry >> 32) as u32) }
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(f32, u32)> {
        let mut entry = std::mem::replace(&mut self.front, NONE);
        if entry == NONE {
            entry = self.heap.pop()?.0;
        } else if let Some(mut top) = self.heap.peek_mut().filter(|top| top.0 < entry) {
            entry = std::mem::replace(&mut top.0, entry);
        }
        Some((f32::from_bits((entry >> 32) as u32), entry as u32))
    }
}
