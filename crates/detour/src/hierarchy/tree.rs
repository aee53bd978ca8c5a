//! The tree of cells: a binary trie of clusters in which a change copies only the branches above it.

use std::sync::Arc;

use super::Direction;
use super::cluster::{CLUSTER_BITS, Key, level_between};
use super::leaf::Leaf;
use super::separator::{Boundary, Separator};

/// The sums of a merge that count as one step of a budget.
const SUMS_PER_STEP: u64 = 1024;
const NODES_IN_CACHE: usize = 4096;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cell {
    Leaf(Arc<Leaf>),
    Branch(Arc<Branch>),
}

#[derive(Clone, Debug)]
pub(super) struct Branch {
    /// The key of any cluster that is or was below it.
    key: Key,
    /// The bit of the keys that tells its halves apart.
    pub(super) level: u32,
    pub(super) halves: [Cell; 2],
    /// That of the separator, kept here to save a load.
    pub(super) size: usize,
    /// `None` if the cell is too large for tables.
    pub(super) separator: Option<Arc<Separator>>,
    /// The boundaries that the separator was made from.
    pub(super) inputs: [Option<Arc<Boundary>>; 2],
    node_count: usize,
    /// Whether something below has changed since then.
    is_stale: bool,
}

impl PartialEq for Branch {
    fn eq(&self, other: &Self) -> bool {
        (self.level, &self.halves, &self.separator)
            == (other.level, &other.halves, &other.separator)
    }
}

impl Branch {
    #[inline]
    pub(super) fn half_of(&self, key: Key) -> usize {
        (key >> self.level) as usize & 1
    }

    fn covers(&self, key: Key) -> bool {
        level_between(self.key, key).is_none_or(|level| level <= self.level)
    }
}

impl Cell {
    #[inline]
    pub(super) fn boundary(&self) -> Option<&Arc<Boundary>> {
        match self {
            Self::Leaf(leaf) => leaf.boundary.as_ref(),
            Self::Branch(branch) => branch.separator.as_ref().map(|separator| &separator.boundary),
        }
    }

    /// Starts to load the cell. The result means nothing.
    #[inline]
    pub(super) fn touch(&self) -> u32 {
        match self {
            Self::Leaf(leaf) => (leaf.graph.nodes.len() ^ leaf.graph.portals.len()) as u32,
            Self::Branch(branch) => branch.level ^ branch.size as u32,
        }
    }

    /// Starts to load what a sweep from a key will read on its way up.
    #[inline]
    pub(super) fn touch_way_up(&self, key: Key, direction: Direction) -> u32 {
        let (mut cell, mut bits) = (self, 0);
        while let Self::Branch(branch) = cell {
            let half = branch.half_of(key);
            if let Some(separator) = &branch.separator {
                bits ^= separator.costs.get(direction).touch_rows_from(separator.size);
                bits ^= separator.places[half].first().map_or(0, |&place| u32::from(place));
                bits ^= separator.origins.first().map_or(0, |origin| u32::from(origin.1));
            }
            cell = &branch.halves[half];
        }
        bits
    }

    fn key(&self) -> Key {
        match self {
            Self::Leaf(leaf) => leaf.graph.key,
            Self::Branch(branch) => branch.key,
        }
    }

    fn node_count(&self) -> usize {
        match self {
            Self::Leaf(leaf) => leaf.graph.nodes.len(),
            Self::Branch(branch) => branch.node_count,
        }
    }

    /// Whether it is too large to stay in a core's own cache, so that loading ahead pays.
    #[inline]
    pub(super) fn is_large(&self) -> bool {
        self.node_count() > NODES_IN_CACHE
    }

    pub(super) fn is_stale(&self) -> bool {
        matches!(self, Self::Branch(branch) if branch.is_stale)
    }

    /// The leaf with a key or, if there is none, one whose key begins as much like it as any.
    #[inline]
    pub(super) fn leaf_near(&self, key: Key) -> &Arc<Leaf> {
        let mut cell = self;
        loop {
            match cell {
                Self::Leaf(leaf) => return leaf,
                Self::Branch(branch) => cell = &branch.halves[branch.half_of(key)],
            }
        }
    }

    /// Adds the keys of the leaves of the tile that a key is in.
    pub(super) fn keys_in_tile(&self, key: Key, keys: &mut Vec<Key>) {
        match self {
            Self::Leaf(leaf) if (leaf.graph.key ^ key) >> CLUSTER_BITS == 0 => {
                keys.push(leaf.graph.key)
            }
            Self::Leaf(_) => {}
            Self::Branch(branch) if branch.level >= CLUSTER_BITS => {
                branch.halves[branch.half_of(key)].keys_in_tile(key, keys)
            }
            Self::Branch(branch) => {
                branch.halves.iter().for_each(|half| half.keys_in_tile(key, keys))
            }
        }
    }

    /// Adds a leaf, or replaces the one with its key.
    pub(super) fn insert(&mut self, leaf: Arc<Leaf>) {
        let key = leaf.graph.key;
        match (level_between(self.key(), key), &mut *self) {
            (_, Self::Branch(branch)) if branch.covers(key) => {
                let branch = Arc::make_mut(branch);
                branch.is_stale = true;
                branch.halves[branch.half_of(key)].insert(leaf);
            }
            (None, _) => *self = Self::Leaf(leaf),
            (Some(level), _) => {
                let mut halves = [self.clone(), Self::Leaf(leaf)];
                halves.rotate_left(usize::from(key < self.key()));
                let (size, separator, inputs, node_count) = Default::default();
                let branch = Branch {
                    key,
                    level,
                    halves,
                    size,
                    separator,
                    inputs,
                    node_count,
                    is_stale: true,
                };
                *self = Self::Branch(branch.into());
            }
        }
    }

    /// Removes a leaf that is there, and says whether anything is left.
    pub(super) fn remove(&mut self, key: Key) -> bool {
        let Self::Branch(branch) = self else { return false };
        let (half, branch) = (branch.half_of(key), Arc::make_mut(branch));
        branch.is_stale = true;
        if !branch.halves[half].remove(key) {
            *self = branch.halves[1 - half].clone();
        }
        true
    }

    /// Merges stale branches from the bottom up while the budget lasts, and says whether all are
    /// done. A branch whose halves come out as before keeps its matrices, and one whose halves are
    /// as in `other` shares that tree's.
    pub(super) fn merge(&mut self, other: Option<&Self>, budget: &mut usize) -> bool {
        let branch = match self {
            Self::Branch(branch) if branch.is_stale => Arc::make_mut(branch),
            _ => return true,
        };
        let other = other.map(|other| other.descend_to(branch.key, branch.level));
        if !branch.halves.iter_mut().all(|half| half.merge(other, budget)) || *budget == 0 {
            return false;
        }
        let inputs = branch.halves.each_ref().map(|half| half.boundary().cloned());
        let node_count = branch.halves.iter().map(Self::node_count).sum();
        let twin = match other {
            Some(Self::Branch(other)) => Some(&**other),
            _ => None,
        };
        branch.separator = match &inputs {
            [Some(first), Some(second)] => {
                let work = Separator::work([first, second], branch.level);
                let is_same =
                    |old: &&Branch| old.level == branch.level && are_equal(&old.inputs, &inputs);
                let mut earlier = twin.into_iter().chain([&*branch]).filter(is_same);
                let kept = earlier.find_map(|old| old.separator.clone());
                is_affordable(work, node_count).then_some(()).and_then(|()| {
                    kept.or_else(|| {
                        *budget = budget.saturating_sub((work / SUMS_PER_STEP) as usize + 1);
                        Separator::new([first, second], branch.level).map(Arc::new)
                    })
                })
            }
            _ => None,
        };
        branch.size = branch.separator.as_ref().map_or(0, |separator| separator.size);
        (branch.inputs, branch.node_count, branch.is_stale) = (inputs, node_count, false);
        true
    }

    /// The highest cell towards a key that is not above a level.
    #[inline]
    pub(super) fn descend_to(&self, key: Key, level: u32) -> &Self {
        let mut cell = self;
        while let Self::Branch(branch) = cell
            && branch.level > level
        {
            cell = &branch.halves[branch.half_of(key)];
        }
        cell
    }

    /// The memory of all that it does not share with `other`.
    pub(super) fn bytes(&self, other: Option<&Self>) -> usize {
        match self {
            Self::Leaf(leaf) => {
                let twin = other.map(|other| other.leaf_near(leaf.graph.key));
                if twin.is_some_and(|twin| Arc::ptr_eq(twin, leaf)) { 0 } else { leaf.bytes() }
            }
            Self::Branch(branch) => {
                let other = other.map(|other| other.descend_to(branch.key, branch.level));
                let is_shared = other.and_then(Self::boundary).zip(self.boundary());
                let own = match is_shared.is_some_and(|(a, b)| Arc::ptr_eq(a, b)) {
                    true => 0,
                    false => {
                        size_of::<Branch>()
                            + branch.separator.as_deref().map_or(0, Separator::bytes)
                    }
                };
                own + branch.halves.iter().map(|half| half.bytes(other)).sum::<usize>()
            }
        }
    }
}

fn are_equal(a: &[Option<Arc<Boundary>>; 2], b: &[Option<Arc<Boundary>>; 2]) -> bool {
    a.iter().zip(b).all(|pair| matches!(pair, (Some(a), Some(b)) if Arc::ptr_eq(a, b) || a == b))
}

/// Flat ground takes under one sum for each of its nodes to the power of 1.5, and a city a few.
/// Thousands of long links, or hundreds of storeys, take so many that searching is cheaper.
fn is_affordable(work: u64, node_count: usize) -> bool {
    let count = node_count as u64;
    work <= (1 << 25) + 24 * count * count.isqrt()
}
