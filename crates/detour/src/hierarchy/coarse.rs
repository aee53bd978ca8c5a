//! Makes the coarse graph of a mesh from the same nodes and edges as the hierarchy's leaves, with
//! each tile as one cluster.

use glam::Vec3;

use super::costs_from::CostsFrom;
use super::graph::{Graph, NONE, Source, Spacing};
use crate::NavMesh;
use crate::mesh::{COST_OF_CODE, CoarseGraph, DisjointSets, Slot};

/// The most memory that the graph may take for each tile, on average.
const BYTES_PER_TILE: usize = 3000;

/// The graph for the mesh's own filter and links; `None` if it would be too large even with one
/// node on each portal.
pub(crate) fn coarse_graph(mesh: &NavMesh) -> Option<CoarseGraph> {
    let usual = Spacing::of(mesh.settings());
    [usual, Spacing { border: f32::INFINITY, ..usual }].into_iter().find_map(|spacing| {
        let (source, mut builder) =
            (Source { mesh, filter: mesh.filter(), spacing }, Builder::default());
        let mut slots: Vec<&Slot> = mesh.slots.values().collect();
        slots.sort_unstable_by_key(|slot| slot.tile.key());
        for slot in slots {
            builder.add_tile(&source, slot)?;
            (builder.coarse.bytes() <= BYTES_PER_TILE * mesh.tile_count()).then_some(())?;
        }
        Some(builder.finish())
    })
}

/// A way out of a tile.
#[derive(Clone, Copy)]
struct Exit {
    id: u64,
    /// Its node in the tile's graph, and that node's place on the ground.
    node: u16,
    point: Vec3,
    /// If a link ends here, what it costs to arrive and to leave by it.
    link_costs: Option<[f32; 2]>,
}

#[derive(Default)]
struct Builder {
    coarse: CoarseGraph,
    /// By node of `coarse`.
    exits: Vec<Exit>,
    costs: CostsFrom,
}

impl Builder {
    fn add_tile(&mut self, source: &Source<'_>, slot: &Slot) -> Option<()> {
        let polygons: Vec<u32> = (0..slot.tile.polygon_count() as u32).collect();
        let graph = if polygons.is_empty() {
            Graph::default()
        } else {
            Graph::new(source, slot, None, &polygons)
        };
        (!graph.is_too_large).then_some(())?;
        let exits: Vec<Exit> = (0..)
            .zip(&graph.ids)
            .filter_map(|(node, &id)| exit_at(&graph, slot, node, id))
            .collect();

        let sources: Vec<u16> = exits.iter().map(|exit| exit.node).collect();
        self.costs.search(&graph, &sources);
        let mut sets = DisjointSets::new(exits.len() as u32);
        for (to, &node) in (0..).zip(&sources) {
            let leads_here = |&from: &usize| self.costs.get(from, node).is_finite();
            (0..exits.len()).filter(leads_here).for_each(|from| sets.join(from as u32, to));
        }

        let (groups, group_count) = sets.into_labels();
        for group in 0..group_count {
            let members: Vec<usize> =
                (0..exits.len()).filter(|&exit| groups[exit] == group).collect();
            let mut matrix = Vec::with_capacity(members.len().pow(2));
            for &from in &members {
                matrix.extend(members.iter().map(|&to| self.costs.get(from, sources[to])));
            }
            let greatest = matrix.iter().fold(f32::MIN_POSITIVE, |most, &cost| {
                if cost > most && cost < f32::INFINITY { cost } else { most }
            });
            let codes: Vec<u8> = matrix.iter().map(|cost| code_of(cost / greatest)).collect();
            let first = self.exits.len();
            self.exits.extend(members.iter().map(|&exit| exits[exit]));
            let nodes = (first as u32..)
                .zip(&self.exits[first..])
                .map(|(own, exit)| (exit.point, own, f32::INFINITY));
            self.coarse.push_group(nodes, greatest, &codes);
        }
        let mut outlines = Vec::new();
        for (local, &polygon) in (0..).zip(&graph.polygons).filter(|_| group_count > 1) {
            let from = (0..exits.len()).find(|&from| {
                graph.members(local).iter().any(|&node| self.costs.get(from, node).is_finite())
            });
            if let Some(group) = from.and_then(|from| u8::try_from(groups[from]).ok()) {
                write_outline(slot, polygon, group, &mut outlines);
            }
        }
        self.coarse.push_tile(slot.tile.key(), slot.tile.bounds(), &outlines);
        Some(())
    }

    /// Pairs the nodes that have one id.
    fn finish(mut self) -> CoarseGraph {
        let mut order: Vec<usize> = (0..self.exits.len()).collect();
        order.sort_by_key(|&node| self.exits[node].id);
        for same in order.chunk_by(|&a, &b| self.exits[a].id == self.exits[b].id) {
            // Equal links have equal ids, and all of one tile's come first.
            for (&a, &b) in same.iter().zip(&same[same.len().div_ceil(2)..]) {
                for (own, partner) in [(a, b), (b, a)] {
                    let [leaving, arriving] =
                        [own, partner].map(|node| self.exits[node].link_costs);
                    let cost = leaving.map(|costs| costs[1]).or(arriving.map(|costs| costs[0]));
                    let node = &mut self.coarse.nodes[own];
                    (node.partner, node.cost) = (partner as u32, cost.unwrap_or(0.0));
                }
            }
        }
        self.coarse
    }
}

/// The way out by a shared node. For a link's start in another tile, it is at the link's end.
fn exit_at(graph: &Graph, slot: &Slot, shared: u16, id: u64) -> Option<Exit> {
    let link = graph.links.get(usize::from(graph.node(shared).link));
    let node = link.map_or(shared, |link| link.nodes[1]);
    let (at, polygon) = (graph.node(node).point, graph.node(node).polygons[0]);
    let polygon = slot.polygon((polygon != NONE).then(|| graph.polygons[usize::from(polygon)])?);
    let point = polygon.shape().on_ground(Vec3::new(at.x, 0.0, at.y));
    Some(Exit { id, node, point, link_costs: link.map(|link| link.costs) })
}

/// A float's bits from this one up tell numbers apart that differ by less than two codes do.
const BIN_SHIFT: u32 = 18;
/// The bins reach from below the least cost of a code up to 1.
const BINS: usize = 512;
const FIRST_BIN: u32 = (1f32.to_bits() >> BIN_SHIFT) + 1 - BINS as u32;
/// The code of the lowest share in each bin.
const CODE_OF_BIN: [u8; BINS] = {
    let (mut codes, mut bin, mut code) = ([0; BINS], 0, 0);
    while bin < BINS {
        code += is_above(f32::from_bits((FIRST_BIN + bin as u32) << BIN_SHIFT), code) as u8;
        codes[bin] = code;
        bin += 1;
    }
    codes
};

const fn is_above(share: f32, code: u8) -> bool {
    1.02 * COST_OF_CODE[code as usize] < share
}

/// The code that is nearest to a share of the greatest cost, which is at most 1 or else infinite.
fn code_of(share: f32) -> u8 {
    let bin = (share.to_bits() >> BIN_SHIFT).saturating_sub(FIRST_BIN) as usize;
    let code = CODE_OF_BIN[bin.min(BINS - 1)];
    code + u8::from(is_above(share, code))
}

fn write_outline(slot: &Slot, polygon: u32, group: u8, out: &mut Vec<u8>) {
    let ([low, high], polygon) = (slot.tile.bounds(), slot.polygon(polygon));
    let bytes = |point: Vec3| {
        ((point - low) / (high - low) * 255.0 + 0.5).to_array().map(|value| value as u8)
    };
    out.extend([group, bytes(polygon.centre().point)[1], polygon.corners().len() as u8]);
    out.extend(polygon.corners().map(bytes).flat_map(|[x, _, z]| [x, z]));
}

#[test]
fn a_code_is_the_first_that_its_share_is_not_above() {
    let limits = COST_OF_CODE[..254].iter().map(|cost| 1.02 * cost);
    let near_limits = limits.flat_map(|limit| [limit.next_down(), limit, limit.next_up()]);
    for share in near_limits.chain([0.0, 1e-20, 1.0, f32::INFINITY]) {
        assert_eq!(Some(code_of(share)), (0..=u8::MAX).find(|&code| !is_above(share, code)));
    }
}
