//! The portals of an atlas, laid out for A*: all that a step needs is in one record.
//!
//! A door that is the only way into some ground (a bridge, found as in Tarjan 1974) records which
//! cells lie behind it, so that a search never enters a dead end that does not hold its goal.

use std::ops::Range;

use glam::Vec2;

use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE};

/// A portal, seen from the cell that it leads out of.
#[derive(Clone, Copy, Debug)]
pub(super) struct Door {
    /// Its right end, and the offset to its left end.
    pub(super) start: Vec2,
    pub(super) along: Vec2,
    pub(super) vertices: [u32; 2],
    /// A number shared with the door that leads back.
    pub(super) portal: u32,
    pub(super) beyond: u32,
    /// The first rank of the goals that it can be of use for, and how many there are.
    serves: [u32; 2],
}

impl Door {
    /// Whether a path to a cell of this rank might use it.
    #[inline]
    pub(super) fn may_lead_to(&self, rank: u32) -> bool {
        rank.wrapping_sub(self.serves[0]) < self.serves[1]
    }
}

#[derive(Debug)]
pub(super) struct Doors {
    pub(super) doors: Vec<Door>,
    /// By door, its edge in the atlas.
    pub(super) edges: Vec<u32>,
    /// By cell.
    first_doors: Vec<u32>,
    /// By cell, its place in a depth-first walk.
    pub(super) ranks: Vec<u32>,
}

impl Doors {
    pub(super) fn new(atlas: &HalfEdgeMesh) -> Self {
        let is_portal = |&edge: &u32| atlas.edge(edge).twin != NONE;
        let mut edges: Vec<u32> = (0..atlas.edges.len() as u32).filter(is_portal).collect();
        edges.shrink_to_fit();
        let mut first_doors = vec![0; atlas.polygons.len() + 1];
        for cell in 0..atlas.polygons.len() {
            first_doors[cell + 1] =
                first_doors[cell] + atlas.outline(cell as u32).filter(is_portal).count() as u32;
        }
        let (mut portals, mut portal_count) = (vec![0; atlas.edges.len()], 0);
        let door = |&index: &u32| {
            let (edge, twin) = (atlas.edge(index), atlas.edge(atlas.edge(index).twin));
            if index < edge.twin {
                (portals[index as usize], portals[edge.twin as usize]) =
                    (portal_count, portal_count);
                portal_count += 1;
            }
            Door {
                start: edge.point,
                along: twin.point - edge.point,
                vertices: [edge.vertex, twin.vertex],
                portal: portals[index as usize],
                beyond: twin.cell,
                serves: [0, NONE],
            }
        };
        let doors = edges.iter().map(door).collect();
        let mut doors = Self { doors, edges, first_doors, ranks: vec![NONE; atlas.polygons.len()] };
        doors.find_dead_ends(atlas);
        doors
    }

    /// The indices of a cell's doors.
    #[inline]
    pub(super) fn of(&self, cell: u32) -> Range<usize> {
        self.first_doors[cell as usize] as usize..self.first_doors[cell as usize + 1] as usize
    }

    /// Starts loading a cell's doors, so that they are in the cache when its turn comes.
    #[inline(always)]
    pub(super) fn prefetch(&self, cell: u32) {
        if let [first, .., last] = &self.doors[self.of(cell)] {
            std::hint::black_box(first.start.x.to_bits() ^ last.beyond);
        }
    }

    pub(super) fn portal_count(&self) -> usize {
        self.doors.len() / 2
    }

    fn find_dead_ends(&mut self, atlas: &HalfEdgeMesh) {
        struct Visit {
            cell: u32,
            /// The door that it was entered by.
            entry: Option<usize>,
            untried: Range<usize>,
            /// The lowest rank that it or the cells after it lead to by another way.
            lowest: u32,
        }
        let (mut stack, mut count) = (Vec::<Visit>::new(), 0);
        for root in 0..self.ranks.len() as u32 {
            let mut entering = (self.ranks[root as usize] == NONE).then_some((root, None));
            loop {
                if let Some((cell, entry)) = entering.take() {
                    self.ranks[cell as usize] = count;
                    // Ground with a link is no dead end.
                    let lowest = if atlas.links_from(cell).is_empty() { count } else { 0 };
                    stack.push(Visit { cell, entry, untried: self.of(cell), lowest });
                    count += 1;
                }
                let Some(visit) = stack.last_mut() else { break };
                if let Some(index) = visit.untried.next() {
                    let door = self.doors[index];
                    match self.ranks[door.beyond as usize] {
                        NONE => entering = Some((door.beyond, Some(index))),
                        _ if visit
                            .entry
                            .is_some_and(|entry| self.doors[entry].portal == door.portal) => {}
                        rank => visit.lowest = visit.lowest.min(rank),
                    }
                    continue;
                }
                let (rank, entry, lowest) =
                    (self.ranks[visit.cell as usize], visit.entry, visit.lowest);
                stack.pop();
                if let (Some(entry), Some(parent)) = (entry, stack.last_mut()) {
                    parent.lowest = parent.lowest.min(lowest);
                    if lowest == rank {
                        self.doors[entry].serves = [rank, count - rank];
                    }
                }
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.doors[..])
            + size_of::<u32>() * (self.edges.len() + self.first_doors.len() + self.ranks.len())
    }
}
