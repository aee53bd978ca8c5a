//! Counts what a scene would expand to, in time that follows the size of its JSON.
//!
//! Nodes are visited parents first (Kahn 1962), each passing on to its children the number of times
//! that it appears. Nodes that are never reached this way lie on a cycle, or below one.

use std::collections::BTreeSet;

use super::buffer::Buffers;
use super::document::{Document, InstanceAttributes, Integer, Node};
use super::{malformed, primitive};
use crate::{Error, Level, Result};

/// The most nodes in a scene, where one with two parents counts twice, as does all that is below it.
const MAX_NODES: usize = 4_000_000;

/// An accessor without data is zeros, which cost memory but no space in the file.
const MAX_ELEMENTS_WITHOUT_DATA: usize = 1 << 22;

/// Each occurrence of a node has a copy of its name, and each primitive one of its material's.
const MAX_NAME_BYTES: usize = 1 << 28;

/// As much as a GLB file can hold uncompressed.
const MAX_DECODED_BYTES: usize = u32::MAX as usize;
/// The decoder's own limit, which its error does not state.
const MAX_VIEW_BYTES: usize = 1 << 30;

pub(super) fn check(buffers: &Buffers, roots: &[Integer]) -> Result<()> {
    let document = buffers.document;
    let occurrences = occurrences(&document.nodes, roots)?;
    Error::check_limit("nodes in a scene", total(occurrences.iter().copied()), MAX_NODES)?;

    check_names(document, &occurrences)?;
    let views = document.buffer_views.iter().filter_map(|view| view.extensions.meshopt.as_ref());
    let decoded = views.map(|view| view.count.0.saturating_mul(view.byte_stride.0));
    let largest = decoded.clone().max().unwrap_or(0);
    Error::check_limit("bytes in meshopt buffer views", total(decoded), MAX_DECODED_BYTES)?;
    Error::check_limit("bytes in one meshopt buffer view", largest, MAX_VIEW_BYTES)?;

    let (mut uses, mut zeros) = (vec![0usize; document.meshes.len()], 0usize);
    for (node, &times) in document.nodes.iter().zip(&occurrences).filter(|&(_, &times)| times > 0) {
        let Some(mesh) = node.mesh else { continue };
        mesh.of(&document.meshes, "mesh")?;
        let instances = match &node.extensions.instancing {
            Some(instancing) => {
                let accessors = instancing.attributes.accessors().map(|accessor| accessor.0);
                zeros = zeros.saturating_add(times.saturating_mul(zeros_in(document, accessors)));
                instance_count(buffers, &instancing.attributes)?.unwrap_or(1)
            }
            None => 1,
        };
        // A mesh is read even for no instances.
        uses[mesh.0] = uses[mesh.0].saturating_add(times.saturating_mul(instances.max(1)));
    }
    Error::check_limit("instances in a scene", total(uses.iter().copied()), Level::MAX_PARTS)?;

    let zeros = zeros.saturating_add(check_meshes(buffers, &uses)?);
    Error::check_limit("elements in accessors without data", zeros, MAX_ELEMENTS_WITHOUT_DATA)
}

fn check_names(document: &Document, occurrences: &[usize]) -> Result<()> {
    let length = |name: &Option<String>| name.as_deref().map_or(0, str::len);
    let nodes = document.nodes.iter().zip(occurrences);
    let primitives = document.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let materials =
        primitives.filter_map(|primitive| document.materials.get(primitive.material?.0));
    let lengths = nodes
        .map(|(node, &times)| length(&node.name).saturating_mul(times))
        .chain(materials.map(|material| length(&material.name)));
    Error::check_limit("bytes in the names of a scene", total(lengths), MAX_NAME_BYTES)
}

/// The elements of those of some accessors that have no data.
fn zeros_in(document: &Document, accessors: impl Iterator<Item = usize>) -> usize {
    let known = accessors.filter_map(|index| document.accessors.get(index));
    total(known.filter(|accessor| accessor.buffer_view.is_none()).map(|accessor| accessor.count.0))
}

/// Checks the sizes that the meshes declare, given how often each is shown, and counts their zeros.
fn check_meshes(buffers: &Buffers, uses: &[usize]) -> Result<usize> {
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
    Ok(zeros_in(document, positions.into_iter().chain(indices)))
}

/// The common length of the instance attributes, if there are any.
pub(super) fn instance_count(
    buffers: &Buffers,
    attributes: &InstanceAttributes,
) -> Result<Option<usize>> {
    let mut common = None;
    for accessor in attributes.accessors() {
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

fn occurrences(nodes: &[Node], roots: &[Integer]) -> Result<Vec<usize>> {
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
        for &Integer(child) in &nodes[node].children {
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
