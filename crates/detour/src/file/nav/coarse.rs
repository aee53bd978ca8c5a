//! The coarse graph as a section of the head: the groups and outlines of each tile of the index.

use glam::Vec3;

use super::Entry;
use crate::file::Result;
use crate::file::bytes::{Put, Reader, malformed, record};
use crate::mesh::{CoarseGraph, CoarseNode, in_range};

/// Its small first letter lets the first release skip it.
pub(super) const TAG: [u8; 4] = *b"crse";

record! {
    struct NodeRecord {
        point: Vec3,
        partner: u32,
        cost: f32,
    }
}

pub(super) fn write(graph: &CoarseGraph, out: &mut Vec<u8>) {
    for tile in &graph.tiles {
        out.put_small(tile.groups.len() as u32);
        for group in &graph.groups[tile.groups.clone()] {
            let count = group.nodes.len();
            out.put_small(count as u32);
            for &CoarseNode { point, partner, cost, .. } in
                &graph.nodes[group.nodes.start as usize..][..count]
            {
                out.put(NodeRecord { point, partner, cost });
            }
            out.put(group.greatest_cost);
            out.extend_from_slice(&graph.codes[group.first_code..][..count * count]);
        }
        out.put_small(tile.outlines.len() as u32);
        out.extend_from_slice(&graph.outlines[tile.outlines.clone()]);
    }
}

/// The graph in the bytes of a head, if there is one. Only a streamer needs it.
pub(crate) fn read_coarse_graph(index: &[Entry], head: &[u8]) -> Result<Option<CoarseGraph>> {
    let mut graph = None;
    super::read_sections(Reader::new(head, "the head of the .nav file"), |tag, content| {
        match tag {
            TAG => graph = Some(read(index, content)?),
            _ => _ = content.take(content.rest().len())?,
        }
        Ok(true)
    })?;
    Ok(graph)
}

fn read(index: &[Entry], reader: &mut Reader) -> Result<CoarseGraph> {
    let mut graph = CoarseGraph::default();
    for entry in index {
        for _ in 0..reader.small()? {
            let count = reader.small()? as usize;
            let nodes = reader
                .items(count)?
                .map(|NodeRecord { point, partner, cost }| (point, partner, cost));
            let greatest_cost = reader.get()?;
            graph.push_group(nodes, greatest_cost, reader.take(count.saturating_mul(count))?);
        }
        let length = reader.small()? as usize;
        graph.push_tile(entry.key, entry.bounds, reader.take(length)?);
    }
    let is_sound = |node: &CoarseNode| {
        in_range(node.point) && node.cost >= 0.0 && (node.partner as usize) < graph.nodes.len()
    };
    if !graph.nodes.iter().all(is_sound)
        || !graph.groups.iter().all(|group| group.greatest_cost > 0.0)
    {
        return Err(malformed("the coarse graph of the .nav file is out of range"));
    }
    graph.shrink_to_fit();
    Ok(graph)
}
