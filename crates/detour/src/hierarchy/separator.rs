//! One step of nested dissection: two halves are merged, and the nodes that only they share, the
//! separator, are eliminated.

use std::hint::select_unpredictable;
use std::sync::Arc;

use super::graph::level_of;
use super::min_plus::Matrix;
use super::{Direction, TwoWays};

/// The nodes that a cell shares with the rest of the mesh, and the cheapest ways between them
/// that stay within the cell.
#[derive(Debug, PartialEq)]
pub(super) struct Boundary {
    /// Sorted, so that the separator of the branch above comes first.
    pub(super) ids: Box<[u64]>,
    /// A row for each start. The diagonal is infinite, so that no way stands still.
    pub(super) costs: Matrix,
    is_symmetric: bool,
}

impl Boundary {
    pub(super) fn new(ids: Vec<u64>, mut costs: Matrix, is_symmetric: bool) -> Self {
        if is_symmetric {
            costs.mirror(ids.len());
        }
        (0..ids.len()).for_each(|node| costs.row_mut(node)[node] = f32::INFINITY);
        Self { ids: ids.into(), costs, is_symmetric }
    }

    /// How many of the nodes a branch of some level eliminates.
    fn eliminated_at(&self, level: u32) -> usize {
        self.ids.partition_point(|&id| level_of(id) <= level)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.ids) + self.costs.bytes()
    }
}

/// A branch's matrices. Its front is the separator's nodes followed by the boundary's.
#[derive(Debug, PartialEq)]
pub(super) struct Separator {
    pub(super) size: usize,
    /// A row for each node of the front, with the cost to it from each node of the separator or,
    /// backwards, from it to each.
    pub(super) costs: TwoWays<Matrix>,
    /// For each node of the boundary, its half and its place on that half's boundary.
    pub(super) origins: Box<[(u8, u16)]>,
    /// For each half, the places on the boundary of its nodes that are not eliminated.
    pub(super) places: [Box<[u16]>; 2],
    pub(super) boundary: Arc<Boundary>,
}

/// Where a node of a front is one level down.
#[derive(Clone, Copy)]
pub(super) struct InHalves {
    /// Both for a node of the separator, and otherwise its own twice.
    pub(super) halves: [usize; 2],
    /// Its place on their boundaries.
    pub(super) node: usize,
}

impl Separator {
    /// About how many sums merging takes.
    pub(super) fn work(halves: [&Boundary; 2], level: u32) -> u64 {
        let size = halves[0].eliminated_at(level);
        let front = (halves[0].ids.len() + halves[1].ids.len() - size) as u64;
        (size as u64 + 4) * front * front
    }

    /// `None` if the halves disagree about what they share, as only those of a faulty mesh do.
    pub(super) fn new(halves: [&Boundary; 2], level: u32) -> Option<Self> {
        let [first, second] = halves.map(|half| &half.ids[..half.eliminated_at(level)]);
        let size = (first == second).then_some(first.len())?;
        let (ids, origins, places) = merge_ids(halves, size)?;
        let is_symmetric = halves.iter().all(|half| half.is_symmetric);

        let mut within = Matrix::infinite(size, size);
        for node in 0..size {
            let [first, second] = halves.map(|half| &half.costs.row(node)[..size]);
            for ((out, first), second) in within.row_mut(node).iter_mut().zip(first).zip(second) {
                *out = first.min(*second);
            }
        }
        within.close(size);
        if is_symmetric {
            within.mirror(size);
        }

        let mut rows = Vec::new();
        let costs = TwoWays::new(is_symmetric, |direction| {
            let is_transposed = direction == Direction::Forward && !is_symmetric;
            let transposed = is_transposed.then(|| within.transposed(0..size, size));
            let within = transposed.as_ref().unwrap_or(&within);
            let mut costs = Matrix::infinite(size + ids.len(), size);
            (0..size).for_each(|node| costs.row_mut(node).copy_from_slice(within.row(node)));
            for (place, &(half, node)) in origins.iter().enumerate() {
                let (half, node) = (&halves[usize::from(half)].costs, usize::from(node));
                let direct = |other: usize| match is_transposed {
                    true => (other, half.row(other)[node]),
                    false => (other, half.row(node)[other]),
                };
                rows.clear();
                rows.extend((0..size).map(direct).filter(|(_, cost)| cost.is_finite()));
                within.relax_by_rows(costs.row_mut(size + place), 0, &rows);
            }
            costs
        });

        let onward = costs.get(Direction::Forward).transposed(size..size + ids.len(), size);
        let mut across = Matrix::infinite(ids.len(), ids.len());
        for (place, &(half, node)) in origins.iter().enumerate() {
            let (direct, out) =
                (halves[usize::from(half)].costs.row(node.into()), across.row_mut(place));
            for (&to, &cost) in places[usize::from(half)].iter().zip(&direct[size..]) {
                out[usize::from(to)] = cost;
            }
            // A node of the separator that is reached more cheaply by another is never the first.
            let least = &costs.get(Direction::Backward).row(size + place)[..size];
            let firsts = (0..).zip(direct.iter().zip(least));
            rows.clear();
            rows.extend(firsts.filter_map(|(first, (&cost, &least))| {
                (cost.is_finite() && cost <= least).then_some((first, cost))
            }));
            onward.relax_by_rows(out, if is_symmetric { place } else { 0 }, &rows);
        }
        let boundary = Arc::new(Boundary::new(ids, across, is_symmetric));
        Some(Self {
            size,
            costs,
            origins: origins.into(),
            places: places.map(Into::into),
            boundary,
        })
    }

    /// A node of the front as a node of the halves that it is on, found with no branch.
    #[inline(always)]
    pub(super) fn in_halves(&self, node: usize) -> InHalves {
        let (half, own) = *self.origins.get(node.saturating_sub(self.size)).unwrap_or(&(0, 0));
        let is_shared = node < self.size;
        let choose = |shared: usize, own: usize| select_unpredictable(is_shared, shared, own);
        InHalves {
            halves: [choose(0, half.into()), choose(1, half.into())],
            node: choose(node, own.into()),
        }
    }

    /// A node of the front as a node of a half's boundary, if it is one.
    #[inline]
    pub(super) fn in_half(&self, node: usize, half: usize) -> Option<usize> {
        let Some(place) = node.checked_sub(self.size) else { return Some(node) };
        let (own, node) = self.origins[place];
        (usize::from(own) == half).then_some(node.into())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.costs.iter().map(Matrix::bytes).sum::<usize>()
            + self.origins.len() * 3 * size_of::<u16>()
            + self.boundary.bytes()
    }
}

type MergedIds = (Vec<u64>, Vec<(u8, u16)>, [Vec<u16>; 2]);

/// The ids after the first `size` of each half, in order, with their origins and places.
fn merge_ids(halves: [&Boundary; 2], size: usize) -> Option<MergedIds> {
    let count = u16::try_from(halves[0].ids.len() + halves[1].ids.len()).ok()? - 2 * size as u16;
    let (mut ids, mut origins) =
        (Vec::with_capacity(count.into()), Vec::with_capacity(count.into()));
    let mut places = halves.map(|half| Vec::with_capacity(half.ids.len() - size));
    for place in 0..count {
        let next = [0, 1].map(|half| size + places[half].len());
        let [first, second] =
            [0, 1].map(|half| *halves[half].ids.get(next[half]).unwrap_or(&u64::MAX));
        let half = usize::from(second < first);
        ids.push(first.min(second));
        origins.push((half as u8, next[half] as u16));
        places[half].push(place);
    }
    Some((ids, origins, places))
}
