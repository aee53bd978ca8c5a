//! Turns stretches within leaves into a corridor of polygons and links.

use std::hint::{black_box, select_unpredictable};

use super::Direction;
use super::graph::{Graph, NONE};
use super::leaf::Leaf;
use super::sweep::{Source, Sweep};
use crate::mesh::Slot;
use crate::path::{Crossing, Draft};
use crate::{NavMesh, PathLink, TileKey};

/// Every method gives `None` if the nodes do not make a corridor, as on a faulty mesh.
pub(super) struct CorridorWriter<'a> {
    mesh: &'a NavMesh,
    draft: &'a mut Draft,
    nodes: &'a mut Vec<u16>,
    /// The way out of the draft's last polygon by the last node.
    crossing: Option<Crossing>,
    slot: Option<(TileKey, &'a Slot)>,
    /// Whether the tables are so large that loading ahead pays.
    pub(super) is_large: bool,
}

impl<'a> CorridorWriter<'a> {
    pub(super) fn new(
        mesh: &'a NavMesh,
        draft: &'a mut Draft,
        nodes: &'a mut Vec<u16>,
        is_large: bool,
    ) -> Self {
        Self { mesh, draft, nodes, crossing: None, slot: None, is_large }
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

    /// Adds the way between a sweep's source and a shared node of its leaf, which has some visit.
    /// Returns the source's index.
    pub(super) fn add_end(
        &mut self,
        sweep: &Sweep,
        (leaf, visit, shared): (&Leaf, usize, usize),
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

    /// Adds the ways between shared nodes of some leaves.
    pub(super) fn add_stretches<'b>(
        &mut self,
        stretches: impl Iterator<Item = (&'b Leaf, [u16; 2])> + Clone,
    ) -> Option<()> {
        if self.is_large {
            black_box(self.touch(stretches.clone()));
        }
        for (leaf, [from, to]) in stretches {
            let chain = leaf.chain(Direction::Forward, from, to.into()).skip(1);
            (self.follow(&leaf.graph, from, chain)? == to).then_some(())?;
        }
        Some(())
    }

    /// Starts to load what some stretches need, for all the leaves at once. The result means nothing.
    fn touch<'b>(&self, stretches: impl Iterator<Item = (&'b Leaf, [u16; 2])> + Clone) -> u32 {
        let mut bits = 0;
        for (leaf, [from, to]) in stretches.clone() {
            let graph = &leaf.graph;
            bits ^= leaf.chain(Direction::Forward, from, to.into()).nth(1).map_or(0, u32::from);
            bits ^= graph.polygons.first().unwrap_or(&0)
                ^ graph.rates.first().map_or(0, |rate| rate.to_bits());
            bits ^= self.mesh.slot_of(graph.tile).map_or(0, |slot| slot.key.generation);
        }
        for (leaf, [from, to]) in stretches {
            for node in leaf.chain(Direction::Forward, from, to.into()) {
                let portal = leaf.graph.portals.get(usize::from(leaf.graph.node(node).portal));
                bits ^= portal.map_or(0, |portal| portal.ends[1].x.to_bits());
            }
        }
        bits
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
            let is_shared = |polygon: u16| {
                (polygon != NONE) & ((polygon == b.polygons[0]) | (polygon == b.polygons[1]))
            };
            let [first, second] = a.polygons;
            let mut polygon = select_unpredictable(is_shared(first), first, second);
            if is_shared(first) & is_shared(second) {
                let rate = |polygon: u16| graph.rates[usize::from(polygon)];
                polygon = if rate(second) < rate(first) { second } else { first };
            }
            let polygon = is_shared(polygon).then_some(polygon);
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
            let right = usize::from(node.polygons[0] != polygon);
            Crossing {
                portal: [portal.ends[right], portal.ends[1 - right]],
                on_wall: [portal.on_wall[right], portal.on_wall[1 - right]],
                point: node.point,
            }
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
        let exits = self.mesh.slot_of(graph.tile)?.exits_from(polygon);
        let mut links = exits.iter().map(|exit| self.mesh.links.by_exit(exit));
        let taken =
            PathLink::new(links.find(|it| it.fingerprint() == link.fingerprint)?, end as u8)?;
        (taken.entry.polygon == self.draft.last_polygon()).then_some(())?;
        self.crossing = None;
        // The next edge sets the rate.
        self.draft.push_link(taken, 0.0);
        Some(())
    }
}
