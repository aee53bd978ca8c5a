//! Proposes links straight out from the walls of one tile.

use detour::{Link, NavMesh, Polygon, TileKey, Vec3};
use glam::{Vec2, Vec3Swizzles};

use super::{ArcTester, Colliders, GeneratedLinkSettings};

/// How many distances are tried for a landing. A long drop needs room to clear its own ledge.
const DISTANCES: f32 = 12.0;

pub(crate) fn from_tile(
    mesh: &NavMesh,
    key: TileKey,
    colliders: &dyn Colliders,
    settings: &GeneratedLinkSettings,
) -> Vec<Link> {
    let Some(tile) = mesh.tile(key) else { return Vec::new() };
    let agent = mesh.settings();
    let arcs = ArcTester::new(colliders, settings.landing_bounds(tile.bounds()), agent, settings);
    let proposer = Proposer { mesh, settings, arcs };
    let step = settings.step(agent);
    let mut links = Vec::new();
    for polygon in mesh.polygons_of(key).filter(|polygon| polygon.is_open()) {
        for [from, to] in walls(polygon) {
            let Some(outwards) = (to - from).xz().perp().try_normalize() else { continue };
            let count = (from.distance(to) / step).ceil();
            for index in 0..count as usize {
                let start =
                    polygon.closest_point(from.lerp(to, (index as f32 + 0.5) / count)).point;
                proposer.links_from(start, outwards, &mut links);
            }
        }
    }
    links
}

/// The parts of a polygon's outline that have no portal.
fn walls(polygon: Polygon<'_>) -> impl Iterator<Item = [Vec3; 2]> {
    let edges = polygon.corners().zip(polygon.corners().cycle().skip(1)).enumerate();
    edges.flat_map(move |(edge, (first, last))| {
        let starts =
            std::iter::once(first).chain(polygon.portals_on(edge).map(|portal| portal.end));
        let ends = polygon.portals_on(edge).map(|portal| portal.start).chain([last]);
        starts.zip(ends).map(Into::into)
    })
}

struct Proposer<'a> {
    mesh: &'a NavMesh,
    settings: &'a GeneratedLinkSettings,
    arcs: ArcTester<'a>,
}

impl Proposer<'_> {
    /// Adds the nearest clear landing on each storey.
    fn links_from(&self, start: Vec3, direction: Vec2, links: &mut Vec<Link>) {
        let (agent, settings, first) = (self.mesh.settings(), self.settings, links.len());
        for end in self.landings(start, direction) {
            let same_storey = |link: &Link| (link.end.y - end.y).abs() <= agent.max_climb;
            if !links[first..].iter().any(same_storey) && self.arcs.is_clear(start, end) {
                let mut link = Link::new(start, end);
                link.two_way = (end.y - start.y).abs() <= settings.max_rise.min(settings.max_drop);
                link.radius = agent.agent_radius.max(agent.cell_size);
                (link.area, link.flags) = (settings.area, settings.flags);
                links.push(link);
            }
        }
    }

    /// Points on the ground along a ray and within the agent's reach, nearest first.
    fn landings(&self, start: Vec3, direction: Vec2) -> Vec<Vec3> {
        let (agent, settings) = (self.mesh.settings(), self.settings);
        let heights = start.y - settings.max_drop..=start.y + settings.max_rise;
        let at = |distance: f32| start + Vec3::new(direction.x, 0.0, direction.y) * distance;
        let furthest = at(settings.max_distance);
        let (low, high) = (
            start.min(furthest).with_y(*heights.start()),
            start.max(furthest).with_y(*heights.end()),
        );
        let nearest = agent.agent_radius.max(agent.cell_size).max(agent.agent_height / 20.0);
        let stride = (settings.max_distance / DISTANCES).max(nearest / 2.0);
        let mut landings = Vec::new();
        self.mesh.polygons_in_box(low, high, self.mesh.filter(), |polygon| {
            let [enter, leave] = crossing(polygon, start.xz(), direction);
            let distances =
                (0..=DISTANCES as u8).map(|step| enter.max(nearest) + f32::from(step) * stride);
            for distance in
                distances.take_while(|&distance| distance <= leave.min(settings.max_distance))
            {
                let end = polygon.closest_point(at(distance)).point;
                if heights.contains(&end.y) {
                    landings.push((distance, end));
                }
            }
        });
        landings.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.y.total_cmp(&a.1.y)));
        landings.into_iter().map(|(_, end)| end).collect()
    }
}

/// The distances at which a line enters and leaves a polygon in plan; reversed if it misses.
fn crossing(polygon: Polygon<'_>, origin: Vec2, direction: Vec2) -> [f32; 2] {
    let (mut enter, mut leave) = (f32::NEG_INFINITY, f32::INFINITY);
    for (from, to) in polygon.corners().zip(polygon.corners().cycle().skip(1)) {
        let outwards = (to - from).xz().perp();
        let (room, speed) = (outwards.dot(from.xz() - origin), outwards.dot(direction));
        if speed > 0.0 {
            leave = leave.min(room / speed);
        } else if speed < 0.0 {
            enter = enter.max(room / speed);
        } else if room < 0.0 {
            leave = f32::NEG_INFINITY;
        }
    }
    [enter, leave]
}
