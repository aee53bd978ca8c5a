//! Least costs by a slow and plain Dijkstra search over points close together on every portal.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use detour::{Filter, NavMesh, PolygonId, Position, Vec3};

/// An upper bound on the least cost, within about `spacing` for each turn; `None` if there is no way.
pub(crate) fn least_cost(
    mesh: &NavMesh,
    [from, to]: [Position; 2],
    filter: &impl Filter,
    spacing: f32,
) -> Option<f32> {
    let key = |polygon: PolygonId, point: Vec3| (polygon, point.to_array().map(f32::to_bits));
    let mut costs = HashMap::from([(key(from.polygon, from.point), 0.0_f32)]);
    let mut open = BinaryHeap::from([Reverse((0, key(from.polygon, from.point)))]);
    while let Some(Reverse((cost, here))) = open.pop() {
        let (cost, point) = (f32::from_bits(cost), Vec3::from(here.1.map(f32::from_bits)));
        if here == key(to.polygon, to.point) {
            return Some(cost);
        } else if cost > costs[&here] {
            continue;
        }
        let polygon = mesh.polygon(here.0).unwrap();
        let walk =
            |target: Vec3| cost + filter.cost(polygon) * (target - point).with_y(0.0).length();
        let mut ways = Vec::new();
        ways.extend((here.0 == to.polygon).then(|| (to.polygon, to.point, walk(to.point))));
        for portal in polygon.portals() {
            let count = (portal.start.distance(portal.end) / spacing).ceil().max(1.0);
            let points =
                (0..=count as u32).map(|step| portal.start.lerp(portal.end, step as f32 / count));
            ways.extend(points.map(|target| (portal.neighbour, target, walk(target))));
        }
        for (id, [entry, exit]) in mesh.links_from(polygon) {
            let link_cost =
                filter.link_cost(mesh.link(id).unwrap(), entry.point.distance(exit.point));
            ways.extend(
                link_cost
                    .map(|link_cost| (exit.polygon, exit.point, walk(entry.point) + link_cost)),
            );
        }
        for (next, target, cost) in ways {
            let known = costs.entry(key(next, target)).or_insert(f32::INFINITY);
            if cost < *known && mesh.polygon(next).unwrap().passes(filter) {
                *known = cost;
                open.push(Reverse((cost.to_bits(), key(next, target))));
            }
        }
    }
    None
}
