//! Turns a way through the hierarchy back into polygons. Branches store no parents: the next node
//! is found again as the one with the least sum.

use super::Direction;
use super::graph::{Graph, GraphPortal, NONE};
use super::leaf::Leaf;
use super::min_plus::{least_sum, place_of_sum};
use super::separator::Separator;
use super::sweep::{Source, Sweep};
use super::tree::{Branch, Cell};
use crate::mesh::Slot;
use crate::path::{Crossing, Draft};
use crate::{NavMesh, PathLink, TileKey};

/// Every method gives `None` if the way cannot be found again, which takes costs so unequal that
/// rounding hides whole edges.
pub(super) struct Unpacker<'a> {
    mesh: &'a NavMesh,
    draft: &'a mut Draft,
    nodes: &'a mut Vec<u16>,
    /// The way out of the draft's last polygon by the last node.
    crossing: Option<Crossing>,
    slot: Option<(TileKey, &'a Slot)>,
}

impl<'a> Unpacker<'a> {
    pub(super) fn new(mesh: &'a NavMesh, draft: &'a mut Draft, nodes: &'a mut Vec<u16>) -> Self {
        Self { mesh, draft, nodes, crossing: None, slot: None }
    }

    /// Adds a way that stays in a leaf, and returns the index of its goal.
    pub(super) fn within_leaf(
        &mut self,
        leaf: &Leaf,
        start: Source,
        mut nodes: impl Iterator<Item = u16>,
        goals: &[Source],
    ) -> Option<usize> {
        let (graph, first) = (&leaf.graph, nodes.next()?);
        self.cross(graph, start.polygon, first)?;
        let last = self.follow(graph, first, nodes)?;
        let goals = goals.iter().filter(|goal| graph.node(last).polygons.contains(&goal.polygon));
        let goal = goals.min_by_key(|goal| {
            graph.cost(goal.polygon, goal.point, graph.node(last).point).to_bits()
        })?;
        self.enter(graph, goal.polygon).map(|()| goal.index)
    }

    /// Adds a way whose last node on a branch's separator is known, and returns the index of its goal.
    pub(super) fn through_separator(
        &mut self,
        branch: &Branch,
        last: usize,
        [(forward, start_visit), (backward, goal_visit)]: [(&mut Sweep, usize); 2],
    ) -> Option<usize> {
        let separator = branch.separator.as_deref()?;
        let from_start = forward.separator(branch, separator, start_visit);
        let (from_start, row) =
            (&forward.values[from_start], separator.costs.get(Direction::Forward).row(last));
        let first = place_of_sum(from_start, row, least_sum(from_start, row))?;
        self.to_separator(forward, branch, start_visit, first)?;
        self.within_branch(branch, first, last)?;
        self.to_separator(backward, branch, goal_visit, last)
    }

    /// Adds the way between a sweep's source and a node of a separator, and returns the source's index.
    fn to_separator(
        &mut self,
        sweep: &mut Sweep,
        branch: &Branch,
        visit: usize,
        node: usize,
    ) -> Option<usize> {
        let mut best = (f32::INFINITY, 0, 0);
        for half in 0..2 {
            if let Some(inner) = sweep.half_with_sources(branch, visit, half) {
                let costs = sweep.boundary(&branch.halves[half], inner);
                if sweep.values[costs.start + node] < best.0 {
                    best = (sweep.values[costs.start + node], half, inner);
                }
            }
        }
        best.0.is_finite().then_some(())?;
        self.to_boundary(sweep, &branch.halves[best.1], best.2, node)
    }

    /// The same for a node of a cell's boundary.
    fn to_boundary(
        &mut self,
        sweep: &mut Sweep,
        cell: &Cell,
        visit: usize,
        node: usize,
    ) -> Option<usize> {
        let branch = match cell {
            Cell::Leaf(leaf) => return self.to_shared_node(sweep, leaf, visit, node),
            Cell::Branch(branch) => branch,
        };
        let separator = branch.separator.as_deref()?;
        let (costs, (half, own)) = (sweep.boundary(cell, visit), separator.origins[node]);
        let (cost, half, own) =
            (sweep.values[costs.start + node], usize::from(half), usize::from(own));
        if let Some(inner) = sweep.half_with_sources(branch, visit, half)
            && let within = sweep.boundary(&branch.halves[half], inner)
            && sweep.values[within.start + own] == cost
        {
            return self.to_boundary(sweep, &branch.halves[half], inner, own);
        }
        let (at_separator, node) =
            (sweep.separator(branch, separator, visit), separator.size + node);
        let row = separator.costs.get(sweep.direction).row(node);
        let middle = place_of_sum(&sweep.values[at_separator], row, cost)?;
        if sweep.direction == Direction::Backward {
            self.within_branch(branch, node, middle)?;
        }
        let source = self.to_separator(sweep, branch, visit, middle)?;
        if sweep.direction == Direction::Forward {
            self.within_branch(branch, middle, node)?;
        }
        Some(source)
    }

    fn to_shared_node(
        &mut self,
        sweep: &Sweep,
        leaf: &Leaf,
        visit: usize,
        shared: usize,
    ) -> Option<usize> {
        let (graph, costs, mut best) =
            (&leaf.graph, &leaf.ways.get(sweep.direction).costs, (f32::INFINITY, None));
        for source in sweep.sources_of(visit) {
            for &member in graph.members(source.polygon) {
                let cost = graph.cost(source.polygon, source.point, graph.node(member).point)
                    + costs.row(member.into())[shared];
                if cost < best.0 {
                    best = (cost, Some((source, member)));
                }
            }
        }
        let (source, member) = best.1?;
        let chain = leaf.chain(sweep.direction, member, shared);
        if sweep.direction == Direction::Forward {
            self.cross(graph, source.polygon, member)?;
            self.follow(graph, member, chain.skip(1))?;
        } else {
            let mut nodes = std::mem::take(self.nodes);
            nodes.clear();
            nodes.extend(chain);
            let followed = self.follow(graph, shared as u16, nodes.iter().rev().skip(1).copied());
            *self.nodes = nodes;
            followed.and_then(|_| self.enter(graph, source.polygon))?;
        }
        Some(source.index)
    }

    /// Adds the way between two nodes of a cell's boundary.
    fn within(&mut self, cell: &Cell, from: usize, to: usize) -> Option<()> {
        match cell {
            Cell::Leaf(leaf) => {
                let chain = leaf.chain(Direction::Forward, from as u16, to).skip(1);
                self.follow(&leaf.graph, from as u16, chain)
                    .filter(|&last| usize::from(last) == to)
                    .map(drop)
            }
            Cell::Branch(branch) => {
                let size = branch.separator.as_ref()?.size;
                self.within_branch(branch, size + from, size + to)
            }
        }
    }

    /// Adds the way between two nodes of a branch's front, one stretch within a half at a time.
    fn within_branch(&mut self, branch: &Branch, mut from: usize, to: usize) -> Option<()> {
        let separator = branch.separator.as_deref()?;
        for _ in 0..=separator.size + 1 {
            if from == to {
                return Some(());
            }
            let (half, next) = next_stretch(branch, separator, from, to)?;
            let [start, end] = [from, next].map(|node| separator.in_half(node, half));
            self.within(&branch.halves[half], start?, end?)?;
            from = next;
        }
        None
    }

    /// Adds the edges from a node of a leaf along some others, and returns the last.
    #[inline]
    fn follow(
        &mut self,
        graph: &Graph,
        mut from: u16,
        nodes: impl Iterator<Item = u16>,
    ) -> Option<u16> {
        for to in nodes {
            let [a, b] = [graph.node(from), graph.node(to)];
            let is_shared = |polygon: u16| polygon != NONE && b.polygons.contains(&polygon);
            let rate = |polygon: u16| graph.rates[usize::from(polygon)];
            let polygon = match a.polygons.map(is_shared) {
                [true, true] => {
                    Some(a.polygons[usize::from(rate(a.polygons[1]) < rate(a.polygons[0]))])
                }
                [true, false] => Some(a.polygons[0]),
                [false, true] => Some(a.polygons[1]),
                [false, false] => None,
            };
            match polygon {
                Some(polygon) if a.link == NONE || a.link != b.link => {
                    self.cross(graph, polygon, to)?
                }
                _ => self.take_link_or_cross(graph, [from, to], polygon)?,
            }
            from = to;
        }
        Some(from)
    }

    /// Crosses a polygon to a node.
    #[inline(always)]
    fn cross(&mut self, graph: &Graph, polygon: u16, node: u16) -> Option<()> {
        self.enter(graph, polygon)?;
        let node = graph.node(node);
        self.crossing = graph.portals.get(usize::from(node.portal)).map(|portal| {
            let GraphPortal { mut ends, mut on_wall } = *portal;
            if node.polygons[0] != polygon {
                ends.reverse();
                on_wall.reverse();
            }
            Crossing { portal: ends, on_wall, point: node.point }
        });
        Some(())
    }

    #[inline(always)]
    fn enter(&mut self, graph: &Graph, polygon: u16) -> Option<()> {
        let id = self.slot_of(graph)?.id(graph.polygons[usize::from(polygon)]);
        let rate = graph.rates[usize::from(polygon)];
        match self.draft.last_polygon() == id {
            true => self.draft.set_last_rate(rate),
            false => self.draft.push(id, rate, self.crossing?),
        }
        Some(())
    }

    #[inline(always)]
    fn slot_of(&mut self, graph: &Graph) -> Option<&'a Slot> {
        if self.slot.is_none_or(|(tile, _)| tile != graph.tile) {
            self.slot = self.mesh.slot_of(graph.tile).map(|slot| (graph.tile, slot));
        }
        self.slot.map(|(_, slot)| slot)
    }

    /// Goes from one end of a link to the other, on foot if they share a polygon and that is cheaper.
    #[cold]
    fn take_link_or_cross(
        &mut self,
        graph: &Graph,
        [from, to]: [u16; 2],
        polygon: Option<u16>,
    ) -> Option<()> {
        let link = graph.links.get(usize::from(graph.node(from).link))?;
        let end = usize::from(link.nodes[1] == from);
        let on_foot = |polygon| graph.cost(polygon, graph.node(from).point, graph.node(to).point);
        if let Some(polygon) = polygon.filter(|&polygon| on_foot(polygon) <= link.costs[end]) {
            return self.cross(graph, polygon, to);
        }
        let polygon = *graph.polygons.get(usize::from(graph.node(link.nodes[1]).polygons[0]))?;
        let is_it =
            |index| self.mesh.links.entries.at(index).link.fingerprint() == link.fingerprint;
        let exits = self.mesh.slot_of(graph.tile)?.exits_from(polygon);
        let taken = PathLink::new(
            self.mesh,
            exits.iter().find(|exit| is_it(exit.link))?.link,
            end as u8,
            0,
        )?;
        (taken.entry.polygon == self.draft.last_polygon()).then_some(())?;
        self.crossing = None;
        // The next edge sets the rate.
        self.draft.push_link(taken, 0.0);
        Some(())
    }
}

/// The half in which the way between two nodes of a front begins, and the node at which it leaves
/// that half or ends.
#[inline]
fn next_stretch(
    branch: &Branch,
    separator: &Separator,
    from: usize,
    to: usize,
) -> Option<(usize, usize)> {
    let onward = separator.costs.get(Direction::Forward).row(to);
    let mut best = (f32::INFINITY, None);
    for half in 0..2 {
        let Some(start) = separator.in_half(from, half) else { continue };
        let row = branch.inputs[half].as_ref()?.costs.row(start);
        if let Some(end) = separator.in_half(to, half).filter(|&end| row[end] <= best.0) {
            best = (row[end], Some((half, to)));
        }
        let cost = least_sum(row, onward);
        if cost < best.0 {
            best = (cost, place_of_sum(row, onward, cost).map(|next| (half, next)));
        }
    }
    best.1.filter(|_| best.0.is_finite())
}
