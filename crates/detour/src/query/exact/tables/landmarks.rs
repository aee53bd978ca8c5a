//! True distances from a few landmarks to every vertex, which bound the distance between any two
//! places by the triangle inequality (Goldberg and Harrelson 2005).
//!
//! Each joined part of the half-edge mesh has landmarks of its own.
//! Distances are 15-bit, so a few vector instructions compare them all.

use glam::Vec2;

use crate::mesh::DisjointSets;
use crate::query::exact::half_edge_mesh::{HalfEdge, HalfEdgeMesh, NONE};
use crate::query::exact::polyanya::Polyanya;

const COUNT: usize = 16;
/// This many are spaced round the rim, which suits open ground. Each of the rest is as far as can be
/// from those before, which finds towers and tunnels.
const ON_RIM: usize = 12;
const STEPS: f64 = 32_000.0;

/// A distance from each landmark, in units, rounded down.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Distances([i16; COUNT]);

#[derive(Debug)]
pub(in crate::query::exact) struct Landmarks {
    /// By vertex.
    distances: Vec<Distances>,
    /// By face, the part that it is in.
    parts: Vec<u32>,
    /// By part, the length of a unit; 0 where the distances cannot be trusted.
    units: Vec<f32>,
}

/// What is known of a goal's distances from the landmarks.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    low: Distances,
    high: Distances,
    unit: f32,
}

impl Landmarks {
    pub(super) fn new(half_edges: &HalfEdgeMesh) -> Self {
        let (parts, part_count) = find_parts(half_edges);
        let part_of = |vertex: usize| {
            parts[half_edges.edge(half_edges.vertices[vertex].edge).face as usize] as usize
        };
        let mut distances = vec![Distances::default(); half_edges.vertices.len()];
        let mut units = vec![0.0; part_count as usize];
        let (mut search, mut nearest) =
            (Polyanya::default(), vec![f64::INFINITY; half_edges.vertices.len()]);
        let point_of = |vertex: usize| half_edges.edge(half_edges.vertices[vertex].edge).point;
        let mut boxes = vec![[Vec2::MAX, Vec2::MIN]; part_count as usize];
        for vertex in 0..half_edges.vertices.len() {
            let [low, high] = &mut boxes[part_of(vertex)];
            (*low, *high) = (low.min(point_of(vertex)), high.max(point_of(vertex)));
        }
        let best = |score: &dyn Fn(usize) -> f64| {
            best_of_each_part(half_edges.vertices.len(), part_count, part_of, score)
        };
        for round in 0..COUNT {
            let landmarks = match round < ON_RIM {
                true => best(&|vertex| {
                    -f64::from(point_of(vertex).distance(on_rim(boxes[part_of(vertex)], round)))
                }),
                false => best(&|vertex| nearest[vertex]),
            };
            search.reset(half_edges, None);
            for edge in landmarks.into_iter().map(|vertex| half_edges.vertices[vertex].edge) {
                let HalfEdge { face, point, .. } = *half_edges.edge(edge);
                search.run(half_edges, (face, half_edges.interior_point(face, point)));
            }
            if round == 0 {
                // No two places are further apart than twice the furthest from any one.
                for (part, vertex) in
                    best(&|vertex| search.distances[vertex]).into_iter().enumerate()
                {
                    units[part] = (2.0 * search.distances[vertex] / STEPS) as f32;
                }
            }
            for (vertex, &distance) in search.distances.iter().enumerate() {
                let unit = &mut units[part_of(vertex)];
                if distance.is_finite() {
                    distances[vertex].0[round] = (distance / f64::from(*unit)).min(STEPS) as i16;
                } else {
                    *unit = 0.0;
                }
                nearest[vertex] = nearest[vertex].min(distance);
            }
        }
        Self { distances, parts, units }
    }

    /// Whether ground and links, taken either way, join two faces.
    #[inline]
    pub(super) fn are_joined(&self, a: u32, b: u32) -> bool {
        self.parts[a as usize] == self.parts[b as usize]
    }

    #[inline]
    pub(super) fn of(&self, vertex: u32) -> &Distances {
        &self.distances[vertex as usize]
    }

    /// The bounds that the corners of its face put on a goal.
    pub(super) fn bounds(&self, half_edges: &HalfEdgeMesh, face: u32, goal: Vec2) -> Bounds {
        let unit = self.units[self.parts[face as usize] as usize];
        let mut bounds =
            Bounds { low: Distances([0; COUNT]), high: Distances([i16::MAX; COUNT]), unit };
        for edge in half_edges.outline(face).map(|edge| half_edges.edge(edge)) {
            bounds.narrow(self.of(edge.vertex), edge.point.distance(goal));
        }
        bounds
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.distances[..])
            + size_of_val(&self.parts[..])
            + size_of_val(&self.units[..])
    }
}

impl Bounds {
    /// Takes in a vertex that is no further than `distance` from the goal.
    #[inline]
    pub(super) fn narrow(&mut self, vertex: &Distances, distance: f32) {
        // One unit for this rounding, and one for that of the table.
        let reach = ((distance / self.unit) as i16).saturating_add(2);
        for lane in 0..COUNT {
            self.low.0[lane] = self.low.0[lane].max(vertex.0[lane].saturating_sub(reach));
            self.high.0[lane] = self.high.0[lane].min(vertex.0[lane].saturating_add(reach));
        }
    }

    /// A lower bound on the distance from a vertex to the goal.
    #[inline(always)]
    pub(super) fn heuristic(&self, vertex: &Distances) -> f32 {
        // Written so that the compiler keeps to eight 16-bit lanes.
        let gap = |lane: usize| {
            let distance = vertex.0[lane];
            distance
                .saturating_sub(self.high.0[lane])
                .max(self.low.0[lane].saturating_sub(distance))
        };
        let gaps: [i16; COUNT / 2] =
            std::array::from_fn(|lane| gap(lane).max(gap(lane + COUNT / 2)));
        f32::from(gaps.into_iter().fold(0, i16::max)) * self.unit
    }
}

fn find_parts(half_edges: &HalfEdgeMesh) -> (Vec<u32>, u32) {
    let mut sets = DisjointSets::new(half_edges.polygons.len() as u32);
    for edge in half_edges.edges.iter().filter(|edge| edge.twin != NONE) {
        sets.join(edge.face, half_edges.edge(edge.twin).face);
    }
    half_edges.links.iter().for_each(|link| sets.join(link.faces[0], link.faces[1]));
    sets.into_labels()
}

/// One of the points spaced evenly round a box.
fn on_rim([low, high]: [Vec2; 2], index: usize) -> Vec2 {
    let share = (index / 4) as f32 / (ON_RIM / 4) as f32;
    let shares = [[share, 0.0], [1.0, share], [1.0 - share, 1.0], [0.0, 1.0 - share]][index % 4];
    low + (high - low) * Vec2::from(shares)
}

/// For each part, its vertex with the highest score.
fn best_of_each_part(
    vertex_count: usize,
    part_count: u32,
    part_of: impl Fn(usize) -> usize,
    score: impl Fn(usize) -> f64,
) -> Vec<usize> {
    let mut best = vec![(f64::NEG_INFINITY, 0); part_count as usize];
    for vertex in 0..vertex_count {
        let (best, score) = (&mut best[part_of(vertex)], score(vertex));
        if score > best.0 {
            *best = (score, vertex);
        }
    }
    best.into_iter().map(|(_, vertex)| vertex).collect()
}
