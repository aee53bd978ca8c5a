//! Answers whether two places are within a short walk of each other.
//!
//! This is A* that gives up at a length, so its cost follows that length and not the mesh. It
//! measures distance alone, and takes links that the mesh does not hold yet.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use detour::{NavMesh, PolygonId, Portal, Position, Vec3};
use glam::Vec3Swizzles;

pub(super) struct BoundedSearch<'a> {
    mesh: &'a NavMesh,
    links: BTreeMap<PolygonId, Vec<[Position; 2]>>,
}

struct Step {
    from: PolygonId,
    into: PolygonId,
    point: Vec3,
    walked: f32,
}

impl<'a> BoundedSearch<'a> {
    pub(super) fn new(mesh: &'a NavMesh) -> Self {
        Self { mesh, links: BTreeMap::new() }
    }

    pub(super) fn add_link(&mut self, from: Position, to: Position) {
        self.links.entry(from.polygon).or_default().push([from, to]);
    }

    pub(super) fn arrives_within(&self, start: Position, goal: Position, limit: f32) -> bool {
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
