//! Generational storage whose clones share memory, which is what an ordinary slot map lacks.
//!
//! A generation follows from the entry's last one and from what is put there, so a key from an
//! arena with another history is stale here, not taken for something else.

use super::fingerprint::Fingerprint;
use super::paged::Paged;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Key {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

/// A congruential step of full period: the same content, put in again and again, meets no old
/// generation for 2^32 turns.
fn next_generation(last: u32, content: Fingerprint) -> u32 {
    last.wrapping_mul(0x915F_77F5).wrapping_add(content.0 as u32 | 1)
}

#[derive(Clone, Debug)]
enum Entry<T> {
    Full {
        generation: u32,
        value: T,
    },
    Free {
        generation: u32,
        next: Option<u32>,
    },
    /// Free, but the next value gets this very generation.
    Reserved {
        generation: u32,
        next: Option<u32>,
    },
}

/// What decides the keys of an arena, present and future.
pub(crate) struct Layout {
    /// By index.
    pub(crate) generations: Vec<u32>,
    /// The indices that are not in use, in the order in which they will be.
    pub(crate) free: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(crate) struct Arena<T> {
    entries: Paged<Entry<T>>,
    first_free: Option<u32>,
    len: usize,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { entries: Paged::default(), first_free: None, len: 0 }
    }
}

impl<T: Clone> Arena<T> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Every index in use is below this.
    pub(crate) fn index_limit(&self) -> usize {
        self.entries.len()
    }

    /// Stores a value, which may want to know its own key.
    pub(crate) fn insert(&mut self, content: Fingerprint, make: impl FnOnce(Key) -> T) -> Key {
        self.len += 1;
        if let Some(index) = self.first_free {
            let (generation, next) = match self.entries[index as usize] {
                Entry::Free { generation, next } => (next_generation(generation, content), next),
                Entry::Reserved { generation, next } => (generation, next),
                Entry::Full { .. } => unreachable!("the free list holds no entry in use"),
            };
            let key = Key { index, generation };
            self.entries[index as usize] = Entry::Full { generation, value: make(key) };
            self.first_free = next;
            return key;
        }
        let key = Key { index: self.entries.len() as u32, generation: next_generation(0, content) };
        self.entries.push(Entry::Full { generation: key.generation, value: make(key) });
        key
    }

    /// Makes a key whose index is not in use the next to be given.
    pub(crate) fn reserve(&mut self, Key { index, generation }: Key) {
        while self.entries.len() <= index as usize {
            let next = self.first_free.replace(self.entries.len() as u32);
            self.entries.push(Entry::Free { generation: 0, next });
        }
        let (mut before, mut free) = (None, self.first_free);
        while let Some(other) = free.filter(|&other| other != index) {
            (before, free) = (free, self.next_free(other));
        }
        let after = self.next_free(index);
        match before.map(|before| &mut self.entries[before as usize]) {
            Some(Entry::Free { next, .. } | Entry::Reserved { next, .. }) => *next = after,
            _ => self.first_free = after,
        }
        let next = self.first_free.replace(index);
        self.entries[index as usize] = Entry::Reserved { generation, next };
    }

    fn next_free(&self, index: u32) -> Option<u32> {
        match self.entries[index as usize] {
            Entry::Free { next, .. } | Entry::Reserved { next, .. } => next,
            Entry::Full { .. } => None,
        }
    }

    /// The indices at which it may differ from an arena that it was cloned from.
    pub(crate) fn unshared_indices(&self, other: &Self) -> Vec<u32> {
        self.entries.unshared_indices(&other.entries).map(|index| index as u32).collect()
    }

    pub(crate) fn layout(&self) -> Layout {
        let generations = self.entries.iter().map(|entry| match *entry {
            Entry::Full { generation, .. }
            | Entry::Free { generation, .. }
            | Entry::Reserved { generation, .. } => generation,
        });
        let free = std::iter::successors(self.first_free, |&index| self.next_free(index)).collect();
        Layout { generations: generations.collect(), free }
    }

    /// An empty arena that has a layout once `len` values are inserted, in order of index. `None`
    /// if no arena of that length has this layout.
    pub(crate) fn reserved(Layout { generations, free }: &Layout, len: usize) -> Option<Self> {
        (generations.len() == len + free.len()).then_some(())?;
        let (mut entries, mut next) = (vec![None; generations.len()], None);
        for &index in free.iter().rev() {
            let entry = Entry::Free { generation: *generations.get(index as usize)?, next };
            entries[index as usize].replace(entry).is_none().then_some(())?;
            next = Some(index);
        }
        for (index, entry) in entries.iter_mut().enumerate().rev() {
            if entry.is_none() {
                *entry = Some(Entry::Reserved { generation: generations[index], next });
                next = Some(index as u32);
            }
        }
        let entries: Vec<_> = entries.into_iter().flatten().collect();
        Some(Self { entries: entries.into(), first_free: next, len: 0 })
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
    }

    pub(crate) fn remove(&mut self, key: Key) -> Option<T> {
        let value = self.get(key)?.clone();
        let generation = key.generation;
        self.entries[key.index as usize] = Entry::Free { generation, next: self.first_free };
        self.first_free = Some(key.index);
        self.len -= 1;
        Some(value)
    }

    #[inline]
    pub(crate) fn get(&self, key: Key) -> Option<&T> {
        match self.entries.get(key.index as usize)? {
            Entry::Full { generation, value } if *generation == key.generation => Some(value),
            _ => None,
        }
    }

    /// The value at an index, of whatever generation.
    pub(crate) fn get_at(&self, index: u32) -> Option<&T> {
        match self.entries.get(index as usize)? {
            Entry::Full { value, .. } => Some(value),
            _ => None,
        }
    }

    /// The value at an index that the mesh itself keeps up to date.
    #[inline]
    pub(crate) fn at(&self, index: u32) -> &T {
        match &self.entries[index as usize] {
            Entry::Full { value, .. } => value,
            _ => unreachable!("the mesh refers only to entries in use"),
        }
    }

    pub(crate) fn at_mut(&mut self, index: u32) -> &mut T {
        match &mut self.entries[index as usize] {
            Entry::Full { value, .. } => value,
            _ => unreachable!("the mesh refers only to entries in use"),
        }
    }

    pub(crate) fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Full { value, .. } => Some(value),
            _ => None,
        })
    }
}
