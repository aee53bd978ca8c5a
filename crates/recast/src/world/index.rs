//! Numbers listed under the columns of the tile grid. Only columns with a number take up room.

use std::collections::BTreeMap;
use std::sync::Arc;

use detour::TileKey;
use smallvec::SmallVec;

/// The x and z of a tile. A baked mesh has one layer.
pub(super) type Column = [i32; 2];

pub(super) fn key_of([x, z]: Column) -> TileKey {
    TileKey { x, z, layer: 0 }
}

/// A rectangle of columns, both ends included.
#[derive(Clone, Copy)]
pub(super) struct ColumnRange {
    pub first: Column,
    pub last: Column,
}

impl ColumnRange {
    pub(super) fn meets(self, other: Self) -> bool {
        (0..2).all(|axis| {
            self.first[axis] <= other.last[axis] && other.first[axis] <= self.last[axis]
        })
    }

    /// Its columns, unless there are more than `most`.
    pub(super) fn columns(self, most: u64) -> Option<impl Iterator<Item = Column>> {
        let Self { first, last } = self;
        let [width, depth] = [0, 1].map(|axis| u64::from(first[axis].abs_diff(last[axis])) + 1);
        let columns =
            (first[0]..=last[0]).flat_map(move |x| (first[1]..=last[1]).map(move |z| [x, z]));
        (width.saturating_mul(depth) <= most).then_some(columns)
    }
}

#[derive(Clone, Default)]
pub(super) struct Index(Arc<BTreeMap<Column, SmallVec<[u64; 2]>>>);

impl Index {
    pub(super) fn insert(&mut self, column: Column, number: u64) {
        Arc::make_mut(&mut self.0).entry(column).or_default().push(number);
    }

    pub(super) fn remove(&mut self, column: Column, number: u64) {
        let lists = Arc::make_mut(&mut self.0);
        let Some(numbers) = lists.get_mut(&column) else { return };
        numbers.retain(|other| *other != number);
        if numbers.is_empty() {
            lists.remove(&column);
        }
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        self.0.keys().copied()
    }

    pub(super) fn contains(&self, column: Column) -> bool {
        self.0.contains_key(&column)
    }

    /// The listed columns of a range. Empty rows are skipped, so the range may be of any size.
    pub(super) fn within(&self, range: ColumnRange) -> impl Iterator<Item = (Column, &[u64])> {
        let ColumnRange { first, last } = range;
        let next_x = move |from: i32| {
            Some(self.0.range([from, i32::MIN]..).next()?.0[0]).filter(|&x| x <= last[0])
        };
        std::iter::successors(next_x(first[0]), move |x| next_x(x.checked_add(1)?))
            .flat_map(move |x| self.0.range([x, first[1]]..=[x, last[1]]))
            .map(|(&column, numbers)| (column, numbers.as_slice()))
    }

    /// The numbers listed in a range, each once and in order.
    pub(super) fn numbers_within(&self, range: ColumnRange) -> Vec<u64> {
        let mut numbers: Vec<u64> =
            self.within(range).flat_map(|(_, numbers)| numbers).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}
