//! A hash table from columns of the tile grid to the things in them, whose clones share memory.
//! Nothing that it returns depends on the order of insertion.

use smallvec::SmallVec;

use super::paged::Paged;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    column: [i32; 2],
    rank: u32,
    value: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Columns {
    /// A power of two of sorted buckets.
    buckets: Paged<SmallVec<[Entry; 1]>>,
    len: usize,
}

impl Default for Columns {
    fn default() -> Self {
        Self { buckets: vec![SmallVec::new()].into(), len: 0 }
    }
}

#[inline]
fn bucket_of([x, z]: [i32; 2], bucket_count: usize) -> usize {
    // The R2 sequence spreads a block of columns almost evenly.
    let hash =
        (x as u32).wrapping_mul(0xC13F_A9A9).wrapping_add((z as u32).wrapping_mul(0x91E1_0DA5));
    ((u64::from(hash) * bucket_count as u64) >> 32) as usize
}

impl Columns {
    /// Adds a value. Those of one column come back in order of `rank`.
    pub(crate) fn insert(&mut self, column: [i32; 2], rank: u32, value: u32) {
        if self.len == self.buckets.len() {
            self.grow();
        }
        let entry = Entry { column, rank, value };
        let index = bucket_of(column, self.buckets.len());
        let bucket = &mut self.buckets[index];
        bucket.insert(bucket.partition_point(|other| *other < entry), entry);
        self.len += 1;
    }

    pub(crate) fn remove(&mut self, column: [i32; 2], rank: u32, value: u32) {
        let index = bucket_of(column, self.buckets.len());
        let bucket = &mut self.buckets[index];
        if let Ok(place) = bucket.binary_search(&Entry { column, rank, value }) {
            bucket.remove(place);
            self.len -= 1;
        }
    }

    /// Gives the table the size that it has after holding this many values at once.
    pub(crate) fn reserve(&mut self, len: usize) {
        while self.buckets.len() < len {
            self.grow();
        }
    }

    fn grow(&mut self) {
        // Each bucket splits in two, so the new ones are sorted as well.
        let count = 2 * self.buckets.len();
        let mut buckets = vec![SmallVec::new(); count];
        for entry in self.buckets.iter().flatten() {
            buckets[bucket_of(entry.column, count)].push(*entry);
        }
        self.buckets = buckets.into();
    }

    #[inline]
    pub(crate) fn find(&self, column: [i32; 2], rank: u32) -> Option<u32> {
        let bucket = &self.buckets[bucket_of(column, self.buckets.len())];
        if let [entry] = bucket[..] {
            return ((entry.column, entry.rank) == (column, rank)).then_some(entry.value);
        }
        let place =
            bucket.binary_search_by_key(&(column, rank), |entry| (entry.column, entry.rank));
        Some(bucket[place.ok()?].value)
    }

    #[inline]
    pub(crate) fn at(&self, column: [i32; 2]) -> impl Iterator<Item = u32> {
        let bucket = &self.buckets[bucket_of(column, self.buckets.len())];
        bucket.iter().filter(move |entry| entry.column == column).map(|entry| entry.value)
    }

    /// Visits a rectangle of columns, ends included, in time bounded by the table's size.
    #[inline]
    pub(crate) fn for_each_within(
        &self,
        low: [i32; 2],
        high: [i32; 2],
        mut visit: impl FnMut(u32),
    ) {
        let [xs, zs] = [low[0]..=high[0], low[1]..=high[1]];
        let span = |axis: usize| (i64::from(high[axis]) - i64::from(low[axis]) + 1).max(0) as u64;
        match span(0).saturating_mul(span(1)) {
            0 => {}
            1 => self.at(low).for_each(visit),
            count if count > 4 + self.buckets.len() as u64 => {
                for entry in self.buckets.iter().flatten() {
                    if xs.contains(&entry.column[0]) && zs.contains(&entry.column[1]) {
                        visit(entry.value);
                    }
                }
            }
            _ => {
                for x in xs {
                    for z in zs.clone() {
                        self.at([x, z]).for_each(&mut visit);
                    }
                }
            }
        }
    }
}
