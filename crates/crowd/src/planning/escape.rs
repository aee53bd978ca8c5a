//! Finds the way out for an agent whose ground an edit has taken.
//!
//! The nearest ground may lie beyond a wall or on another storey. So this is Dijkstra's search over the mesh as it was
//! before the edit, for the nearest place that is ground both then and now.

use detour::{Filter, NavMesh, Polygon, PolygonId, Position};
use glam::{Vec3, Vec3Swizzles};

use crate::AgentSettings;
use crate::agent::Ground;

/// How far an agent is moved at most.
pub(crate) fn escape_range(mesh: &NavMesh, settings: &AgentSettings) -> f32 {
    (40.0 * settings.radius).max(10.0 * mesh.snap_reach().x)
}

/// A polygon of the old mesh, where it is entered, and the length of the walk there.
#[derive(Clone, Copy)]
struct Node {
    polygon: PolygonId,
    entry: Vec3,
    length: f32,
}

pub(super) struct Escape<'a, F> {
    pub old: &'a NavMesh,
    pub old_filter: &'a F,
    /// On the old mesh.
    pub start: Position,
    pub range: f32,
    pub radius: f32,
}

impl<F: Filter> Escape<'_, F> {
    pub(super) fn find(&self, ground: &Ground<'_>) -> Option<Position> {
        let mut node = Node { polygon: self.start.polygon, entry: self.start.point, length: 0.0 };
        let (mut open, mut closed): (Vec<Node>, Vec<PolygonId>) = Default::default();
        let mut best: (f32, Option<Position>) = (self.range, None);
        loop {
            let polygon = self.old.polygon(node.polygon)?;
            self.offer_overlaps(ground, polygon, node, &mut best);
            if best.0 < 0.01 * self.radius {
                return best.1;
            }
            closed.push(node.polygon);
            for portal in polygon.portals().filter(|portal| !closed.contains(&portal.neighbour)) {
                let beyond = self.old.polygon(portal.neighbour);
                if beyond.is_some_and(|beyond| beyond.passes(self.old_filter)) {
                    let on_portal = |from| Some(closest_on_segment(portal.start, portal.end, from));
                    open.extend(self.walk_to(node, on_portal).map(|(entry, length)| Node {
                        polygon: portal.neighbour,
                        entry,
                        length,
                    }));
                }
            }
            open.retain(|next| next.length < best.0 && !closed.contains(&next.polygon));
            match open.iter().min_by(|a, b| a.length.total_cmp(&b.length)) {
                Some(&next) => node = next,
                None => return best.1,
            }
        }
    }

    /// Offers the new polygons that share ground with an old one.
    fn offer_overlaps(
        &self,
        ground: &Ground<'_>,
        old: Polygon<'_>,
        node: Node,
        best: &mut (f32, Option<Position>),
    ) {
        let [low, high] = old.shape().bounds();
        let climb = Vec3::Y * self.climb();
        ground.mesh.polygons_in_box(low - climb, high + climb, &ground.filter, |new| {
            if let Some((point, length)) = self.walk_to(node, |from| self.shared(old, new, from))
                && length < best.0
            {
                *best = (length, Some(Position { point, polygon: new.id() }));
            }
        });
    }

    /// The point of `new` near `from` that is also in `old`. Polygons that only touch, as at a thin wall, share none.
    fn shared(&self, old: Polygon<'_>, new: Polygon<'_>, from: Vec3) -> Option<Vec3> {
        let depth = 0.02 * self.radius + 4.0 * f32::EPSILON * from.xz().abs().max_element();
        let inward =
            |polygon: Polygon<'_>, point: Vec3| point.move_towards(polygon.centre().point, depth);
        let in_new = new.closest_point(from).point;
        let in_old = old.closest_point(in_new).point;
        let point = if old.contains(inward(new, in_new)) {
            in_new
        } else if new.contains(inward(old, in_old)) {
            new.closest_point(in_old).point
        } else {
            Some(new.centre().point).filter(|&centre| old.contains(centre))?
        };
        ((old.closest_point(point).point.y - point.y).abs() <= self.climb()).then_some(point)
    }

    /// The point that `pick` gives and the length of the walk there: straight from the start if that way is clear, and
    /// otherwise through the node's entry.
    fn walk_to(&self, node: Node, pick: impl Fn(Vec3) -> Option<Vec3>) -> Option<(Vec3, f32)> {
        let origin = self.start.point;
        let is_in_sight = |&point: &Vec3| {
            node.polygon == self.start.polygon
                || origin.distance(point) < self.range
                    && self.old.cast_ray(self.start, point, self.old_filter).is_ok_and(|ray| {
                        !ray.is_blocked()
                            && (ray.position().point.y - point.y).abs() <= self.climb()
                    })
        };
        match pick(origin).filter(is_in_sight) {
            Some(point) => Some((point, origin.distance(point))),
            None => pick(node.entry).map(|point| (point, node.length + node.entry.distance(point))),
        }
    }

    fn climb(&self) -> f32 {
        self.old.settings().max_climb.max(0.5 * self.radius)
    }
}

fn closest_on_segment(start: Vec3, end: Vec3, point: Vec3) -> Vec3 {
    let along = (end - start).xz();
    let share = (point - start).xz().dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
    start.lerp(end, share.clamp(0.0, 1.0))
}
