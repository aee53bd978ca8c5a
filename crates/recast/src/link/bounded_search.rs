//! Answers whether two places are within a short walk of each other.
//!
//! This is A* that gives up at a length, so its cost follows that length and not the mesh. It
//! measures distance alone, and takes links that the mesh does not hold yet. Where no way at all
//! leads to the goal, the islands say so without a search.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use detour::{IslandId, NavMesh, PolygonId, Portal, Position, Vec3};
use glam::Vec3Swizzles;

/// If more islands than this lead to a goal, the search is left to find out whether the start does.
const MAX_ISLANDS: usize = 64;

pub(super) struct BoundedSearch<'a> {
    mesh: &'a NavMesh,
    links: BTreeMap<PolygonId, Vec<[Position; 2]>>,
    /// For each island, those from which a link leads to it.
    entered_from: BTreeMap<IslandId, BTreeSet<IslandId>>,
}

struct Step {
    from: PolygonId,
    into: PolygonId,
    point: Vec3,
    walked: f32,
}

impl<'a> BoundedSearch<'a> {
    pub(super) fn new(mesh: &'a NavMesh) -> Self {
        let mut search = Self { mesh, links: BTreeMap::new(), entered_from: BTreeMap::new() };
        for (_, [from, to]) in mesh.polygons().flat_map(|polygon| mesh.links_from(polygon)) {
            search.join_islands(from, to);
        }
        search
    }

    pub(super) fn add_link(&mut self, from: Position, to: Position) {
        self.links.entry(from.polygon).or_default().push([from, to]);
        self.join_islands(from, to);
    }

    fn island(&self, position: Position) -> Option<IslandId> {
        self.mesh.islands().of(self.mesh.polygon(position.polygon)?)
    }

    fn join_islands(&mut self, from: Position, to: Position) {
        if let (Some(from), Some(to)) = (self.island(from), self.island(to)) {
            self.entered_from.entry(to).or_default().insert(from);
        }
    }

    /// Whether it is certain that no way of any length leads from one place to another.
    fn is_cut_off(&self, start: Position, goal: Position) -> bool {
        let (Some(start), Some(goal)) = (self.island(start), self.island(goal)) else {
            return false;
        };
        let (mut leading_there, mut next) = (vec![goal], 0);
        while let Some(&island) = leading_there.get(next) {
            let sources = self.entered_from.get(&island).into_iter().flatten();
            for &source in [&island].into_iter().chain(sources) {
                if source == start || leading_there.len() > MAX_ISLANDS {
                    return false;
                } else if !leading_there.contains(&source) {
                    leading_there.push(source);
                }
            }
            next += 1;
        }
        true
    }

    pub(super) fn arrives_within(&self, start: Position, goal: Position, limit: f32) -> bool {
        !self.is_cut_off(start, goal) && self.search(start, goal, limit)
    }

    fn search(&self, start: Position, goal: Position, limit: f32) -> bool {
        let mut steps = vec![Step {
            from: start.polygon,
            into: start.polygon,
            point: start.point,
            walked: 0.0,
        }];
        // Floats that are not negative sort as their bits do.
        let mut open = BinaryHeap::from([Reverse((0u32, 0))]);
        let mut crossed = BTreeSet::new();
        while let Some(Reverse((_, index))) = open.pop() {
            let Step { from, into, point, walked } = steps[index];
            if into == goal.polygon {
                return true;
            }
            let polygon = self.mesh.polygon(into).filter(|polygon| polygon.is_open());
            let Some(polygon) = polygon.filter(|_| crossed.insert((from, into))) else { continue };
            let portals = polygon.portals().map(|portal| {
                let crossing = best_crossing(&portal, point, goal.point);
                (portal.neighbour, crossing, point.distance(crossing))
            });
            let links = self.mesh.links_from(polygon).map(|(_, ends)| ends);
            let links = links.chain(self.links.get(&into).into_iter().flatten().copied()).map(
                |[entry, exit]| {
                    (
                        exit.polygon,
                        exit.point,
                        point.distance(entry.point) + entry.point.distance(exit.point),
                    )
                },
            );
            for (next, point, length) in portals.chain(links) {
                let total = walked + length + point.distance(goal.point);
                if total <= limit {
                    open.push(Reverse((total.to_bits(), steps.len())));
                    steps.push(Step { from: into, into: next, point, walked: walked + length });
                }
            }
        }
        false
    }
}

/// The point of a portal through which the way between two points is shortest in plan.
fn best_crossing(portal: &Portal, from: Vec3, to: Vec3) -> Vec3 {
    let along = (portal.end - portal.start).xz();
    let [from, to] = [from, to].map(|point| (point - portal.start).xz());
    let (before, after) = (along.perp_dot(from).abs(), along.perp_dot(to).abs());
    let share = (along.dot(from) * after + along.dot(to) * before)
        / ((before + after) * along.length_squared());
    portal.start.lerp(portal.end, if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) })
}

#[cfg(test)]
mod tests {
    use detour::{Link, MeshBuilder};

    use super::*;

    #[test]
    fn the_islands_cut_off_just_what_an_unbounded_search_cannot_reach() {
        let mut builder = MeshBuilder::new(Default::default());
        let centres = [0.0, 6.0, 12.0, 18.0, 24.0, 30.0].map(|x| Vec3::new(x + 2.0, 0.0, 2.0));
        for centre in centres {
            let corners = [[-2.0, -2.0], [-2.0, 2.0], [2.0, 2.0], [2.0, -2.0]]
                .map(|[x, z]| builder.add_vertex(centre + Vec3::new(x, 0.0, z)));
            builder.add_face(&corners, 0, 1);
        }
        let mut mesh = builder.build().unwrap();
        mesh.add_link(Link::new(centres[0], centres[1])).unwrap();
        mesh.add_link(Link::new(centres[2], centres[3]).one_way()).unwrap();
        let places = centres.map(|centre| mesh.nearest(centre).unwrap());
        let mut search = BoundedSearch::new(&mesh);
        for [from, to] in [[1, 2], [4, 3], [3, 5], [5, 0], [0, 4]] {
            for (start, goal) in places.iter().flat_map(|&start| places.map(|goal| (start, goal))) {
                assert_eq!(search.is_cut_off(start, goal), !search.search(start, goal, 1e9));
            }
            search.add_link(places[from], places[to]);
        }
    }
}
