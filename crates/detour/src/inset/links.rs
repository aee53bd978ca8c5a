//! The links of an inset: those of its source, under the same ids, attached further from the walls.

use std::sync::Arc;

use glam::Vec3;

use super::Inset;
use crate::mesh::LinkPart;
use crate::{NavMesh, Polygon, Position, plan};

/// How far an end may move, in depths. That takes it out of any corner of 60 degrees or more.
pub(super) const MOST_MOVE: f32 = 2.05;
/// How far the edge of a wide link may move, in depths. That follows a wall at 45 degrees to it.
const MOST_EDGE_MOVE: f32 = 1.45;

impl Inset {
    /// Copies the links that have changed, and attaches those and the ones near some boxes.
    pub(super) fn follow_links(&mut self, source: &NavMesh, boxes: Vec<[Vec3; 2]>) {
        let (new, old) = (&source.links.entries, &self.seen_links);
        let mut changed = new.unshared_indices(old);
        changed.retain(|&index| new.get_at(index) != old.get_at(index));
        self.seen_links = new.clone();
        // From the last to the first, which leaves the free indices in the order that is wanted.
        for &index in changed.iter().rev() {
            let own = self.mesh.links.entries.get_at(index).map(|own| own.id);
            if let Some(id) = own.filter(|&id| source.link(id) != self.mesh.link(id)) {
                self.mesh.remove_link(id);
            }
        }
        for attached in changed.iter().filter_map(|&index| new.get_at(index)) {
            if self.mesh.link(attached.id).is_none() {
                self.mesh.links.entries.reserve(attached.id.0);
                self.mesh.insert_link(attached.link);
            }
        }
        changed.extend(self.mesh.links_near(boxes, MOST_MOVE * self.depth));
        for attached in changed.into_iter().filter_map(|index| new.get_at(index)) {
            let fits = attached.link.max_radius.is_none_or(|most| self.radius() <= most);
            if let Some((edges, parts)) = attached.link.edges.zip(attached.parts.as_deref()) {
                let parts = self.parts_near(source, edges, if fits { parts } else { &[] });
                self.mesh.attach_wide_link_to(attached.id, parts);
                continue;
            }
            let ends = attached.ends.map(|end| self.place_near(source, end.filter(|_| fits)?));
            self.mesh.attach_link_to(attached.id, ends);
        }
    }

    /// The parts of a wide link, from those that it has in the source.
    fn parts_near(
        &self,
        source: &NavMesh,
        edges: [[Vec3; 2]; 2],
        parts: &[LinkPart],
    ) -> Arc<[LinkPart]> {
        let attachments = [0, 1].map(|end| {
            let mut found = Vec::new();
            for (part, place) in parts.iter().filter_map(|part| Some((part, part.ends[end]?))) {
                let (edge, reach) = (part.edges[end], MOST_EDGE_MOVE * self.depth);
                let is_near =
                    self.ground_near(source, place, reach + 0.5 * plan::distance(edge[0], edge[1]));
                let reach = Vec3::splat(reach).with_y(2.0 * reach + source.settings().max_climb);
                let nearest = |_| self.place_near(source, place);
                self.mesh.attach_edge((edge, part.shares), reach, is_near, nearest, &mut found);
            }
            found
        });
        self.mesh.parts_between(edges, &attachments)
    }

    /// The nearest open ground to a place of the source that is not behind a wall.
    fn place_near(&self, source: &NavMesh, place: Position) -> Option<Position> {
        let reach = MOST_MOVE * self.depth + 4.0 * plan::rounding(place.point);
        let height = 2.0 * reach + source.settings().max_climb;
        let is_near = self.ground_near(source, place, reach);
        self.mesh.nearest_where(place.point, Vec3::splat(reach).with_y(height), is_near)
    }

    /// Tells the open polygons whose source can be walked to from a place, within a reach of it.
    fn ground_near(
        &self,
        source: &NavMesh,
        place: Position,
        reach: f32,
    ) -> impl Fn(Polygon<'_>) -> bool {
        let (mut near, mut next) = (vec![place.polygon], 0);
        while let Some(&id) = near.get(next) {
            next += 1;
            source.known(id).for_each_portal(|_, portal| {
                let closest = plan::closest_on_segment(portal.start, portal.end, place.point);
                if plan::distance(closest, place.point) <= reach
                    && source.known(portal.neighbour).is_open()
                    && !near.contains(&portal.neighbour)
                {
                    near.push(portal.neighbour);
                }
            });
        }
        move |polygon| {
            let slot = polygon.slot.key.index;
            let number = self.origins[slot as usize].polygons[polygon.index as usize];
            polygon.is_open() && near.iter().any(|id| (id.slot, id.index) == (slot, number))
        }
    }
}
