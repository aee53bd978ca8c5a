//! Counts what a scene would expand to, in time that follows the size of its JSON.
//!
//! Nodes are visited parents first (Kahn 1962), each passing on to its children the number of times
//! that it appears. Nodes that are never reached this way lie on a cycle, or below one.

use std::collections::BTreeSet;

use super::buffer::Buffers;
use super::document::{InstanceAttributes, Node, Whole};
use super::{malformed, primitive};
use crate::{Error, Level, Result};

/// The most nodes in a scene, where one with two parents counts twice, as does all that is below it.
const MAX_NODES: usize = 4_000_000;

/// An accessor without data is zeros, which cost memory but no space in the file.
const MAX_ELEMENTS_WITHOUT_DATA: usize = 1 << 24;

pub(super) fn check(buffers: &Buffers, roots: &[Whole]) -> Result<()> {
    let document = buffers.document;
    let appearances = appearances(&document.nodes, roots)?;
    Error::check_limit("nodes in a scene", total(appearances.iter().copied()), MAX_NODES)?;

    let mut uses = vec![0usize; document.meshes.len()];
    for (node, &times) in document.nodes.iter().zip(&appearances).filter(|&(_, &times)| times > 0) {
        let Some(mesh) = node.mesh else { continue };
        mesh.of(&document.meshes, "mesh")?;
        let instances = match &node.extensions.instancing {
            Some(instancing) => instance_count(buffers, &instancing.attributes)?.unwrap_or(1),
            None => 1,
        };
        // A mesh is read even for no instances.
        uses[mesh.0] = uses[mesh.0].saturating_add(times.saturating_mul(instances.max(1)));
    }
    Error::check_limit("instances in a scene", total(uses.iter().copied()), Level::MAX_PARTS)?;

    check_meshes(buffers, &uses)
}

/// Checks the sizes that the meshes declare, given how often each is shown.
fn check_meshes(buffers: &Buffers, uses: &[usize]) -> Result<()> {
    let document = buffers.document;
    let (mut triangles, mut positions, mut indices) = (0usize, BTreeSet::new(), Vec::new());
    for (mesh, &times) in document.meshes.iter().zip(uses).filter(|&(_, &times)| times > 0) {
        for primitive in &mesh.primitives {
            let declared = primitive::declared_triangles(buffers, primitive)?;
            triangles = triangles.saturating_add(declared.saturating_mul(times));
            // The accessors of a Draco primitive never have data, and are never read.
            if primitive.extensions.draco.is_none() {
                positions.extend(primitive.attributes.position.map(|accessor| accessor.0));
                indices.extend(primitive.indices.map(|accessor| accessor.0));
            }
        }
    }
    let accessor = |&index: &usize| document.accessors.get(index);
    let vertices = total(positions.iter().filter_map(accessor).map(|accessor| accessor.count.0));
    Level::check_size(vertices, triangles, 0)?;
    let all = positions.iter().chain(&indices).filter_map(accessor);
    let zeros =
        all.filter(|accessor| accessor.buffer_view.is_none()).map(|accessor| accessor.count.0);
    Error::check_limit(
        "elements in accessors without data",
        total(zeros),
        MAX_ELEMENTS_WITHOUT_DATA,
    )
}

/// The common length of the instance attributes, if there are any.
pub(super) fn instance_count(
    buffers: &Buffers,
    attributes: &InstanceAttributes,
) -> Result<Option<usize>> {
    let mut common = None;
    for accessor in
        [attributes.translation, attributes.rotation, attributes.scale].into_iter().flatten()
    {
        let count = buffers.accessor(accessor)?.count.0;
        if *common.get_or_insert(count) != count {
            return Err(malformed(format!(
                "accessor {} differs in length from its fellow instance attributes",
                accessor.0
            )));
        }
    }
    Ok(common)
}

fn total(counts: impl Iterator<Item = usize>) -> usize {
    counts.fold(0, usize::saturating_add)
}

fn appearances(nodes: &[Node], roots: &[Whole]) -> Result<Vec<usize>> {
    let mut times = vec![0usize; nodes.len()];
    let mut parents_left = vec![0usize; nodes.len()];
    for root in roots {
        root.of(nodes, "node")?;
        times[root.0] += 1;
    }
    for child in nodes.iter().flat_map(|node| &node.children) {
        child.of(nodes, "node")?;
        parents_left[child.0] += 1;
    }
    let mut ready: Vec<usize> = (0..nodes.len()).filter(|&node| parents_left[node] == 0).collect();
    while let Some(node) = ready.pop() {
        for &Whole(child) in &nodes[node].children {
            times[child] = times[child].saturating_add(times[node]);
            parents_left[child] -= 1;
            if parents_left[child] == 0 {
                ready.push(child);
            }
        }
    }
    match parents_left.iter().position(|&left| left > 0) {
        Some(node) => Err(malformed(format!("the nodes form a cycle, at or above node {node}"))),
        None => Ok(times),
    }
}
