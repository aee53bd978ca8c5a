//! The coarse graph of a streamed mesh: what it costs to cross each tile of the file, loaded or not.
//!
//! A tile has a node at each way out. Those that are joined within the tile form a group, with a
//! matrix of costs. Each node has a partner in another tile, across the border or a link.

use std::ops::Range;

use glam::Vec3;

use crate::{TileKey, plan};

/// The code of no way. The others each stand for 4% more than the one before.
const NO_WAY: u8 = u8::MAX;
pub(crate) const COST_OF_CODE: [f32; 256] = {
    let (mut costs, mut code) = ([f32::INFINITY; 256], NO_WAY as usize - 1);
    costs[code] = 1.0;
    while code > 0 {
        costs[code - 1] = costs[code] / 1.04;
        code -= 1;
    }
    costs
};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CoarseTile {
    pub(crate) key: TileKey,
    pub(crate) bounds: [Vec3; 2],
    pub(crate) groups: Range<usize>,
    /// Empty unless it has several groups.
    pub(crate) outlines: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Group {
    pub(crate) tile: u32,
    pub(crate) nodes: Range<u32>,
    /// Where its matrix begins, with a row for each start.
    pub(crate) first_code: usize,
    /// The cost that the highest code stands for.
    pub(crate) greatest_cost: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct CoarseNode {
    pub(crate) point: Vec3,
    pub(crate) group: u32,
    pub(crate) partner: u32,
    /// Of going to the partner: 0 across a border, and infinite against a one-way link.
    pub(crate) cost: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct CoarseGraph {
    /// Sorted by key.
    pub(crate) tiles: Vec<CoarseTile>,
    pub(crate) groups: Vec<Group>,
    pub(crate) nodes: Vec<CoarseNode>,
    pub(crate) codes: Vec<u8>,
    /// For each polygon: its group within the tile, its height, its number of corners, and their x
    /// and z. Coordinates are in 255ths of the tile's bounds.
    pub(crate) outlines: Vec<u8>,
}

impl CoarseGraph {
    /// Adds a group to the tile that will be added next. Each node comes as its point, partner and cost.
    pub(crate) fn push_group(
        &mut self,
        nodes: impl Iterator<Item = (Vec3, u32, f32)>,
        greatest_cost: f32,
        codes: &[u8],
    ) {
        let (first, group) = (self.nodes.len() as u32, self.groups.len() as u32);
        self.nodes.extend(nodes.map(|(point, partner, cost)| CoarseNode {
            point,
            group,
            partner,
            cost,
        }));
        let (tile, nodes) = (self.tiles.len() as u32, first..self.nodes.len() as u32);
        self.groups.push(Group { tile, nodes, first_code: self.codes.len(), greatest_cost });
        self.codes.extend_from_slice(codes);
    }

    pub(crate) fn push_tile(&mut self, key: TileKey, bounds: [Vec3; 2], outlines: &[u8]) {
        let groups = self.tiles.last().map_or(0, |last| last.groups.end)..self.groups.len();
        let first = self.outlines.len();
        self.outlines.extend_from_slice(outlines);
        self.tiles.push(CoarseTile { key, bounds, groups, outlines: first..self.outlines.len() });
    }

    #[inline]
    pub(crate) fn group_of(&self, node: u32) -> &Group {
        &self.groups[self.nodes[node as usize].group as usize]
    }

    #[inline]
    pub(crate) fn tile_of(&self, node: u32) -> TileKey {
        self.tiles[self.group_of(node).tile as usize].key
    }

    pub(crate) fn nodes_of(&self, key: TileKey) -> impl Iterator<Item = u32> {
        let tile = self.tiles.binary_search_by_key(&key, |tile| tile.key);
        let groups = &self.groups[tile.map_or(0..0, |tile| self.tiles[tile].groups.clone())];
        groups.iter().flat_map(|group| group.nodes.clone())
    }

    /// The other nodes of a node's group, with what it costs to go to each.
    #[inline]
    pub(crate) fn ways_from(&self, node: u32) -> impl Iterator<Item = (u32, f32)> {
        let Group { nodes, first_code, greatest_cost, .. } = self.group_of(node);
        let row = &self.codes[first_code + (node - nodes.start) as usize * nodes.len()..];
        let ways = nodes.clone().zip(row).filter(|&(_, &code)| code != NO_WAY);
        ways.map(move |(other, &code)| (other, greatest_cost * COST_OF_CODE[usize::from(code)]))
    }

    /// The group whose ground is nearest to a point, among those of its column.
    pub(crate) fn group_at(&self, point: Vec3, column: [i32; 2]) -> Option<u32> {
        let rest = &self.tiles[self.tiles.partition_point(|tile| tile.key.column() < column)..];
        let mut best = (f32::INFINITY, None);
        let mut offer = |distance: f32, group: usize| {
            if distance < best.0 {
                best = (distance, Some(group as u32));
            }
        };
        for tile in rest.iter().take_while(|tile| tile.key.column() == column) {
            let ([low, high], mut bytes) = (tile.bounds, &self.outlines[tile.outlines.clone()]);
            if bytes.is_empty() && !tile.groups.is_empty() {
                offer(point.distance_squared(point.max(low).min(high)), tile.groups.start);
            }
            while let [group, y, count, rest @ ..] = bytes
                && let Some((corners, rest)) = rest.split_at_checked(2 * usize::from(*count))
                && let Some(group) = tile.groups.clone().nth(usize::from(*group))
            {
                let at = |&[x, z]: &[u8; 2]| {
                    low + (high - low) * Vec3::from([x, *y, z].map(f32::from)) / 255.0
                };
                offer(distance_squared(corners.as_chunks().0.iter().map(at), point), group);
                bytes = rest;
            }
        }
        best.1
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.tiles.shrink_to_fit();
        self.groups.shrink_to_fit();
        self.nodes.shrink_to_fit();
        self.codes.shrink_to_fit();
        self.outlines.shrink_to_fit();
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&self.tiles[..])
            + size_of_val(&self.groups[..])
            + size_of_val(&self.nodes[..])
            + self.codes.len()
            + self.outlines.len()
    }
}

/// From a point to a level, convex polygon.
fn distance_squared(corners: impl Iterator<Item = Vec3> + Clone, point: Vec3) -> f32 {
    let edges = corners.clone().zip(corners.clone().cycle().skip(1));
    let sides = edges.clone().map(|(a, b)| plan::side(a, b, point));
    let aside = match sides.clone().all(|side| side >= 0.0) && sides.sum::<f32>() > 0.0 {
        true => 0.0,
        false => edges
            .map(|(a, b)| plan::distance_squared_to_segment(a, b, point))
            .fold(f32::INFINITY, f32::min),
    };
    aside + corners.take(1).map(|corner| (corner.y - point.y) * (corner.y - point.y)).sum::<f32>()
}
