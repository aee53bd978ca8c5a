//! Generational ids over a dense array.
//!
//! The next id depends only on which ids are in use and on their generations, never on the order of past removals, so
//! a restored crowd hands out the same ids as the one that was saved.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Names an agent of one crowd. The id of a removed agent stays invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AgentId {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small number that no other present agent has, for indexing your own arrays. A new agent takes the lowest
    /// that is free.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as plain numbers, to store or to pass through another language.
    pub fn to_bits(self) -> [u32; 2] {
        [self.index, self.generation]
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no agent count as stale.
    pub const fn from_bits([index, generation]: [u32; 2]) -> Self {
        Self { index, generation }
    }
}

impl fmt::Display for AgentId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.index, self.generation)
    }
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    generation: u32,
    place: Option<u32>,
}

/// Maps ids to places in the array of agents.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdTable {
    slots: Vec<Slot>,
    free: BinaryHeap<Reverse<u32>>,
}

impl IdTable {
    /// The table in which `ids` hold the places from 0 on. `None` if an id repeats or is at odds with `generations`.
    pub(crate) fn restore(generations: &[u32], ids: impl Iterator<Item = AgentId>) -> Option<Self> {
        let mut slots: Vec<Slot> =
            generations.iter().map(|&generation| Slot { generation, place: None }).collect();
        for (place, id) in (0..).zip(ids) {
            let slot = slots.get_mut(id.index())?;
            if slot.generation != id.generation || slot.place.replace(place).is_some() {
                return None;
            }
        }
        let free = (0..)
            .zip(&slots)
            .filter(|(_, slot)| slot.place.is_none())
            .map(|(index, _)| Reverse(index))
            .collect();
        Some(Self { slots, free })
    }

    pub(crate) fn generations(&self) -> Vec<u32> {
        self.slots.iter().map(|slot| slot.generation).collect()
    }

    pub(crate) fn insert(&mut self, place: usize) -> AgentId {
        let Reverse(index) = self.free.pop().unwrap_or_else(|| {
            self.slots.push(Slot { generation: 0, place: None });
            Reverse(self.slots.len() as u32 - 1)
        });
        let id = AgentId { index, generation: self.slots[index as usize].generation };
        self.set_place(id, place);
        id
    }

    /// Frees a present id.
    pub(crate) fn remove(&mut self, id: AgentId) {
        self.slots[id.index()] = Slot { generation: id.generation.wrapping_add(1), place: None };
        self.free.push(Reverse(id.index));
    }

    pub(crate) fn set_place(&mut self, id: AgentId, place: usize) {
        self.slots[id.index()].place = Some(place as u32);
    }

    pub(crate) fn place(&self, id: AgentId) -> Option<usize> {
        let slot = self.slots.get(id.index()).filter(|slot| slot.generation == id.generation)?;
        Some(slot.place? as usize)
    }

    /// The places of all agents, in the order of their ids.
    pub(crate) fn places(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().filter_map(|slot| Some(slot.place? as usize))
    }
}
