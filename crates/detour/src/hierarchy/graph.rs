//! The graph of one cluster. Nodes are spaced along its portals and lie at the ends of its links,
//! and any two on one polygon are joined by a straight edge.
//!
//! A node that two clusters share has the same id in both. Ids come from the geometry, and polygons
//! go by their number in the tile, so a graph never depends on the mesh's history.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Direction;
use super::cluster::{Key, key_of, level_between};
use crate::mesh::{Fingerprint, Slot, clamp_cost};
use crate::{Filter, MeshSettings, NavMesh, Polygon, Portal, TileKey, plan};

pub(super) const NONE: u16 = u16::MAX;
/// A cluster with more nodes than this, which takes thousands of links, is too large for tables.
const MOST_NODES: usize = 2048;
const MOST_NODES_ON_PORTAL: usize = 8;

/// The distances between nodes along a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spacing {
    pub(super) inner: f32,
    /// Wider, because the cost of the hierarchy grows with the cube of the nodes on its cuts.
    pub(super) border: f32,
}

impl Spacing {
    pub(super) fn of(settings: &MeshSettings) -> Self {
        let inner = settings.node_spacing();
        Self { inner, border: 3.0 * inner }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Node {
    pub(super) point: Vec2,
    /// The cluster's polygons that it lies on, or `NONE`.
    pub(super) polygons: [u16; 2],
    /// The portal that it lies on, or `NONE`.
    pub(super) portal: u16,
    /// The link that it is an end of, or `NONE`.
    pub(super) link: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GraphPortal {
    /// Its right and left ends, for one who leaves the first polygon of its nodes.
    pub(super) ends: [Vec3; 2],
    /// Whether each is known to touch a wall.
    pub(super) on_wall: [bool; 2],
}

/// A link belongs to the cluster of its end, which shares the node at its start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct GraphLink {
    /// At its start and at its end.
    pub(super) nodes: [u16; 2],
    /// From each of those to the other.
    pub(super) costs: [f32; 2],
    pub(super) fingerprint: Fingerprint,
}

#[derive(Debug, Default, PartialEq)]
pub(super) struct Graph {
    pub(super) key: Key,
    pub(super) tile: TileKey,
    /// Each of the tile's polygons' cluster, if there are several.
    pub(super) clusters: Option<Arc<[u32]>>,
    /// The numbers of the polygons that the filter allows, sorted, and their costs for a unit.
    pub(super) polygons: Vec<u32>,
    pub(super) rates: Vec<f32>,
    /// The shared ones first, in the order of `ids`.
    pub(super) nodes: Vec<Node>,
    /// Sorted. The top byte is the level at which a node stops being shared.
    pub(super) ids: Vec<u64>,
    pub(super) portals: Vec<GraphPortal>,
    pub(super) links: Vec<GraphLink>,
    first_members: Vec<u16>,
    members: Vec<u16>,
    /// Added to the length of each edge, so that no cycle is free.
    pub(super) least_length: f32,
    pub(super) is_too_large: bool,
}

/// The level of a node's id.
pub(super) fn level_of(id: u64) -> u32 {
    (id >> 56) as u32
}

impl Graph {
    /// The graph of the cluster of some polygons of a tile.
    pub(super) fn new(
        source: &Source<'_>,
        slot: &Slot,
        clusters: Option<Arc<[u32]>>,
        polygons: &[u32],
    ) -> Self {
        let (tile, least_length) = (slot.tile.key(), source.spacing.inner / 400.0);
        let mut graph = Self { tile, clusters, least_length, ..Self::default() };
        graph.key = graph.key_of(slot.polygon(polygons[0]));
        for polygon in polygons.iter().map(|&index| slot.polygon(index)) {
            if polygon.passes(source.filter) {
                graph.polygons.push(polygon.index);
                graph.rates.push(clamp_cost(source.filter.cost(polygon)));
            }
        }
        let mut builder = Builder { source, slot, graph, nodes: Vec::new(), walls: Vec::new() };
        for local in 0..builder.graph.polygons.len().min(MOST_NODES) {
            builder.add_portals_of(local as u16);
        }
        builder.add_links(polygons);
        builder.finish()
    }

    /// The nodes on a polygon.
    #[inline]
    pub(super) fn members(&self, polygon: u16) -> &[u16] {
        let firsts = &self.first_members[usize::from(polygon)..];
        &self.members[firsts[0].into()..firsts[1].into()]
    }

    #[inline]
    pub(super) fn node(&self, node: u16) -> &Node {
        &self.nodes[usize::from(node)]
    }

    /// The cost of a straight edge across a polygon.
    #[inline]
    pub(super) fn cost(&self, polygon: u16, from: Vec2, to: Vec2) -> f32 {
        self.rates[usize::from(polygon)] * (from.distance(to) + self.least_length)
    }

    /// Visits the edges from a node, or backwards those to it, but for those across one polygon.
    /// Each comes as its other node, its cost, and its polygon or `NONE`.
    #[inline(always)]
    pub(super) fn for_each_edge(
        &self,
        index: u16,
        direction: Direction,
        skipped: u16,
        mut visit: impl FnMut(u16, f32, u16),
    ) {
        let node = self.node(index);
        for polygon in node.polygons.into_iter().filter(|&of| of != NONE && of != skipped) {
            for &other in self.members(polygon) {
                visit(other, self.cost(polygon, node.point, self.node(other).point), polygon);
            }
        }
        if let Some(link) = self.links.get(usize::from(node.link)) {
            let end = usize::from(link.nodes[1] == index);
            visit(
                link.nodes[1 - end],
                link.costs[if direction == Direction::Forward { end } else { 1 - end }],
                NONE,
            );
        }
    }

    /// The place of a polygon of the tile among `polygons`.
    #[inline]
    pub(super) fn local(&self, polygon: u32) -> Option<u16> {
        self.polygons.binary_search(&polygon).ok().map(|local| local as u16)
    }

    /// The key of a polygon's cluster; for one in another tile, only as far as the tile.
    #[inline]
    pub(super) fn key_of(&self, polygon: Polygon<'_>) -> Key {
        let clusters = self.clusters.as_ref().filter(|_| polygon.tile_key() == self.tile);
        key_of(polygon.tile_key())
            | clusters.map_or(0, |clusters| clusters[polygon.index as usize].into())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.nodes[..])
            + size_of_val(&self.ids[..])
            + size_of_val(&self.portals[..])
            + size_of_val(&self.links[..])
            + size_of_val(&self.members[..])
            + self.polygons.len() * (3 * size_of::<u32>() + size_of::<u16>())
    }
}

/// What graphs are made from.
pub(super) struct Source<'a> {
    pub(super) mesh: &'a NavMesh,
    pub(super) filter: &'a dyn Filter,
    pub(super) spacing: Spacing,
}

struct Builder<'a> {
    source: &'a Source<'a>,
    slot: &'a Slot,
    graph: Graph,
    /// Each with its id, which is `u64::MAX` unless it is shared.
    nodes: Vec<(u64, Node)>,
    /// The bits of the ends of the walls.
    walls: Vec<[u32; 3]>,
}

impl Builder<'_> {
    fn add_portals_of(&mut self, local: u16) {
        let Source { mesh, filter, .. } = *self.source;
        let polygon = self.slot.polygon(self.graph.polygons[usize::from(local)]);
        polygon.for_each_segment(
            |neighbour| mesh.beside(polygon, neighbour).passes(filter),
            |edge, [start, end], neighbour| match neighbour {
                Some(neighbour) => {
                    self.add_portal(polygon, local, Portal { start, end, neighbour, edge })
                }
                None => self.walls.extend([start, end].map(bits_of)),
            },
        );
    }

    fn add_portal(&mut self, polygon: Polygon<'_>, local: u16, portal: Portal) {
        let beyond = self.source.mesh.beside(polygon, portal.neighbour);
        let level = level_between(self.graph.key, self.graph.key_of(beyond));
        let is_lower = (polygon.tile_key(), polygon.index) < (beyond.tile_key(), beyond.index);
        if level.is_none() && !is_lower || self.nodes.len() > MOST_NODES {
            return;
        }
        let Some(back) = portal_back(polygon, portal, beyond) else { return };
        // Both sides space the nodes on the lower side's portal, so that they agree to the bit.
        let [lower, upper] = if is_lower { [portal, back] } else { [back, portal] };
        let spacing = match beyond.tile_key() == self.graph.tile {
            true => self.source.spacing.inner,
            false => self.source.spacing.border,
        };
        let length = plan::distance(lower.start, lower.end);
        let count =
            ((length / spacing - 0.01) as usize).saturating_add(1).min(MOST_NODES_ON_PORTAL);
        let other = level.is_none().then(|| self.graph.local(beyond.index)).flatten();
        let print = [lower.start, lower.end, upper.start]
            .into_iter()
            .fold(Fingerprint::default(), |print, point| print.with_point(point, 0));
        for number in 0..count {
            let share = (number as f32 + 0.5) / count as f32;
            let point = (lower.start + (lower.end - lower.start) * share).xz();
            let (polygons, portal) =
                ([local, other.unwrap_or(NONE)], self.graph.portals.len() as u16);
            self.push(
                level,
                print.with(number as u64),
                Node { point, polygons, portal, link: NONE },
            );
        }
        self.graph
            .portals
            .push(GraphPortal { ends: [portal.start, portal.end], on_wall: [false; 2] });
    }

    fn add_links(&mut self, polygons: &[u32]) {
        let Source { mesh, filter, .. } = *self.source;
        let exits = polygons.iter().flat_map(|&polygon| self.slot.exits_from(polygon));
        let mut ends: Vec<_> = exits.map(|exit| (mesh.links.by_exit(exit), exit.end)).collect();
        ends.sort_by_cached_key(|(attached, end)| (attached.fingerprint().0, *end));
        for (attached, end) in ends {
            let Some(places) = attached.way_from(0).filter(|_| self.nodes.len() <= MOST_NODES)
            else {
                continue;
            };
            let length = places[0].point.distance(places[1].point);
            let Some(cost) = filter.link_cost(attached.link, length) else { continue };
            let keys = places.map(|place| self.graph.key_of(mesh.known(place.polygon)));
            let (level, fingerprint) = (level_between(keys[0], keys[1]), attached.fingerprint());
            let link = if end == 1 { self.graph.links.len() as u16 } else { NONE };
            let [start_node, end_node] = [0, 1].map(|end| {
                let is_here = keys[end] == self.graph.key;
                let local = is_here.then(|| self.graph.local(places[end].polygon.index)).flatten();
                let (point, polygons) = (places[end].point.xz(), [local.unwrap_or(NONE), NONE]);
                Node { point, polygons, portal: NONE, link }
            });
            if end == 1 {
                let nodes = [
                    self.push(level, fingerprint, start_node),
                    self.push(None, fingerprint, end_node),
                ];
                let cost =
                    clamp_cost(cost) + self.graph.least_length * self.graph.rate_at(&end_node);
                let costs = [cost, if attached.link.two_way { cost } else { f32::INFINITY }];
                self.graph.links.push(GraphLink { nodes, costs, fingerprint });
            } else if level.is_some() {
                self.push(level, fingerprint, start_node);
            }
        }
    }

    fn push(&mut self, level: Option<u32>, print: Fingerprint, node: Node) -> u16 {
        let id = level.map_or(u64::MAX, |level| u64::from(level) << 56 | print.0 >> 8);
        self.nodes.push((id, node));
        self.nodes.len() as u16 - 1
    }

    fn finish(self) -> Graph {
        let Self { mut graph, nodes, mut walls, .. } = self;
        if nodes.len() > MOST_NODES || graph.polygons.len() > MOST_NODES {
            return Graph {
                key: graph.key,
                tile: graph.tile,
                is_too_large: true,
                ..Graph::default()
            };
        }
        walls.sort_unstable();
        for portal in &mut graph.portals {
            portal.on_wall = portal.ends.map(|end| walls.binary_search(&bits_of(end)).is_ok());
        }

        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.sort_by_key(|&old| nodes[old].0);
        let (mut places, mut members) = (vec![0; nodes.len()], Vec::new());
        for (place, &old) in (0..).zip(&order) {
            places[old] = place;
            let polygons = nodes[old].1.polygons.into_iter().filter(|&polygon| polygon != NONE);
            members.extend(polygons.map(|polygon| (polygon, place)));
        }
        graph.nodes = order.iter().map(|&old| nodes[old].1).collect();
        graph.ids =
            order.iter().map(|&old| nodes[old].0).take_while(|&id| id != u64::MAX).collect();
        for link in &mut graph.links {
            link.nodes = link.nodes.map(|old| places[usize::from(old)]);
        }
        members.sort_unstable();
        let first = |polygon| members.partition_point(|&(of, _)| usize::from(of) < polygon) as u16;
        graph.first_members = (0..=graph.polygons.len()).map(first).collect();
        graph.members = members.into_iter().map(|(_, node)| node).collect();
        graph.polygons.shrink_to_fit();
        graph.rates.shrink_to_fit();
        graph.ids.shrink_to_fit();
        graph.portals.shrink_to_fit();
        graph.links.shrink_to_fit();
        graph
    }
}

impl Graph {
    fn rate_at(&self, node: &Node) -> f32 {
        self.rates.get(usize::from(node.polygons[0])).copied().unwrap_or(1.0)
    }
}

/// The portal of `beyond` that faces one of `polygon`'s. Only a faulty mesh has none.
pub(super) fn portal_back(
    polygon: Polygon<'_>,
    portal: Portal,
    beyond: Polygon<'_>,
) -> Option<Portal> {
    let mut best = (f32::INFINITY, None);
    beyond.for_each_portal(|_, back| {
        let distance = plan::distance_squared(back.start, portal.end);
        if back.neighbour == polygon.id() && distance < best.0 {
            best = (distance, Some(back));
        }
    });
    best.1
}

fn bits_of(point: Vec3) -> [u32; 3] {
    point.to_array().map(f32::to_bits)
}
