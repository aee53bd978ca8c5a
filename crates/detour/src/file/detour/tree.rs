//! The bounding-volume tree of a Detour tile: boxes in 16-bit steps from the tile's low corner,
//! split at the median of the longest axis and stored depth first.

use glam::Vec3;

use super::records::{Header, Node};

/// Leaves room for the steps by which Detour widens a query's box.
const MOST_STEPS: f32 = 65_000.0;

/// The finest quantisation that spans `bounds`, but no finer than the cells of a baked mesh.
pub(super) fn steps_per_unit([low, high]: [Vec3; 2], cell_size: f32) -> f32 {
    1.0 / ((high - low).max_element() / MOST_STEPS).max(cell_size).max(f32::MIN_POSITIVE)
}

/// The tree over one box for each polygon.
pub(super) fn build(header: &Header, boxes: &[[Vec3; 2]]) -> Vec<Node> {
    let steps = |point: Vec3| (point - header.bounds[0]) * header.steps_per_unit;
    let leaf = |(index, &[low, high]): (i32, &[Vec3; 2])| Node {
        low: steps(low).floor().to_array().map(|step| step as u16),
        high: steps(high).ceil().to_array().map(|step| step as u16),
        index,
    };
    let mut leaves: Vec<Node> = (0..).zip(boxes).map(leaf).collect();
    let mut nodes = Vec::with_capacity(2 * leaves.len());
    add_subtree(&mut leaves, &mut nodes);
    nodes
}

fn add_subtree(leaves: &mut [Node], nodes: &mut Vec<Node>) {
    if leaves.len() <= 1 {
        return nodes.extend_from_slice(leaves);
    }
    let mut parent = Node { index: 1 - 2 * leaves.len() as i32, ..leaves[0] };
    for leaf in &*leaves {
        parent.low = std::array::from_fn(|axis| parent.low[axis].min(leaf.low[axis]));
        parent.high = std::array::from_fn(|axis| parent.high[axis].max(leaf.high[axis]));
    }
    nodes.push(parent);
    let axis = (0..3).max_by_key(|&axis| parent.high[axis] - parent.low[axis]).unwrap_or(0);
    leaves.sort_by_key(|leaf| u32::from(leaf.low[axis]) + u32::from(leaf.high[axis]));
    let (first, second) = leaves.split_at_mut(leaves.len() / 2);
    add_subtree(first, nodes);
    add_subtree(second, nodes);
}
