//! Lines from one piece of a mesh to another that it does not join.

use detour::{NavMesh, Polygon, Position, Vec3, Wall};
use glam::Vec3Swizzles;

/// The stretches of a way that lead off the mesh and onto ground that could not be reached before.
/// Each begins and ends on the mesh.
pub(super) fn breaks_along(
    mesh: &NavMesh,
    way: &[Vec3],
    [start, goal]: [Position; 2],
) -> Vec<Vec<Vec3>> {
    // The way is a smaller agent's, so beside a wall it runs up to a radius outside the mesh.
    let agent = mesh.settings();
    let radius = agent.agent_radius.max(agent.cell_size);
    let reach = Vec3::new(radius, 0.5 * agent.agent_height, radius);
    let on_mesh = |point: Vec3| {
        let found = mesh.nearest_within(point, reach, mesh.filter());
        found.filter(|found| found.point.xz().distance(point.xz()) <= radius)
    };
    let mut samples = vec![(start.point, Some(start))];
    for leg in way.windows(2) {
        let count = (2.0 * leg[0].distance(leg[1]) / radius) as usize + 1;
        let points = (0..count).map(|index| leg[0].lerp(leg[1], index as f32 / count as f32));
        samples.extend(points.map(|point| (point, on_mesh(point))));
    }
    samples.push((goal.point, Some(goal)));

    let (mut breaks, mut rest, mut from) = (Vec::new(), &samples[..], start);
    loop {
        let reachable = mesh.reachable_from([from.polygon]);
        let reached = |(index, &(_, found)): (usize, &(Vec3, Option<Position>))| {
            Some((index, found?)).filter(|(_, found)| {
                mesh.polygon(found.polygon).is_some_and(|each| reachable.contains(each))
            })
        };
        let Some((last, exit)) = rest.iter().enumerate().rev().find_map(reached) else {
            return breaks;
        };
        let next = (last + 1..rest.len()).find_map(|index| Some((index, rest[index].1?)));
        let Some((next, entry)) = next else { return breaks };
        let between = rest[last..=next].iter().map(|&(point, _)| point);
        breaks.push([exit.point].into_iter().chain(between).chain([entry.point]).collect());
        (rest, from) = (&rest[next..], entry);
    }
}

/// The shortest segment from the edge of what `start` reaches to the edge of what reaches `goal`.
pub(super) fn shortest_crossing(mesh: &NavMesh, [start, goal]: [Position; 2]) -> [Vec3; 2] {
    let reachable = mesh.reachable_from([start.polygon]);
    let near = walls(mesh, |polygon| reachable.contains(polygon));
    let mut leads_to_goal = vec![None; mesh.islands().count()];
    let mut far = walls(mesh, |polygon| {
        mesh.islands().of(polygon).is_some_and(|island| {
            *leads_to_goal[island.index()]
                .get_or_insert_with(|| mesh.can_reach(polygon.id(), goal.polygon))
        })
    });
    // Sorted along x, only the walls within the best distance so far need be tried.
    let left = |wall: &Wall| wall.start.x.min(wall.end.x);
    far.sort_by(|a, b| left(a).total_cmp(&left(b)));
    let longest =
        near.iter().chain(&far).map(|wall| (wall.end.x - wall.start.x).abs()).fold(0.0, f32::max);
    let (mut best, mut distance) = ([start.point, goal.point], start.point.distance(goal.point));
    for wall in &near {
        let first = far.partition_point(|other| left(other) < left(wall) - longest - distance);
        let limit = left(wall) + longest + distance;
        for other in far[first..].iter().take_while(|other| left(other) <= limit) {
            let outward = [wall.start, wall.end].map(|end| [end, closest_on(other, end)]);
            let inward = [other.start, other.end].map(|end| [closest_on(wall, end), end]);
            for pair in outward.into_iter().chain(inward) {
                if pair[0].distance(pair[1]) < distance {
                    (best, distance) = (pair, pair[0].distance(pair[1]));
                }
            }
        }
    }
    best
}

fn walls(mesh: &NavMesh, mut include: impl FnMut(Polygon<'_>) -> bool) -> Vec<Wall> {
    let mut walls = Vec::new();
    for polygon in mesh.polygons().filter(|&polygon| include(polygon)) {
        // This fails only for a stale polygon.
        mesh.walls_of(polygon.id(), mesh.filter(), |wall| walls.push(wall)).ok();
    }
    walls
}

fn closest_on(wall: &Wall, point: Vec3) -> Vec3 {
    let along = wall.end - wall.start;
    wall.start + along * ((point - wall.start).dot(along) / along.length_squared()).clamp(0.0, 1.0)
}
