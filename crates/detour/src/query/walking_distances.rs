//! How far the ground round a place is on foot: Theta* (Nash, Daniel, Koenig and Felner 2007) with no goal.
//!
//! Each portal has a node at either end, where a shortest way may bend, and one at its nearest point, since a long
//! portal may be in range when its ends are not. A node's parent is the last bend before it, however far back.

use glam::Vec3;

use crate::scratch::{Marks, OpenList};
use crate::{Filter, NavMesh, Polygon, PolygonId, Position, plan};

/// A node is expanded again for a way that is shorter than this share of its own. Parents lie far back, so ways are not
/// found in the order of their lengths.
const IMPROVEMENT: f32 = 0.9999;

/// Which of the ways into a polygon a node stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Entrance {
    /// The start, or the end of a link.
    Landing(Vec3),
    /// The portal that starts at a point, and one of its three nodes.
    Portal(Vec3, u8),
}

/// The last leg of a way.
#[derive(Clone, Copy, Debug)]
struct Way {
    /// The node that it starts at.
    parent: u32,
    /// Of the whole way.
    distance: f32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    position: Position,
    entrance: Entrance,
    way: Way,
    /// Another node of the same polygon.
    next: Option<u32>,
    is_expanded: bool,
}

/// The ways from one place to all that is within a distance. Each is a real one, and nearly the shortest.
#[derive(Clone, Debug, Default)]
pub(super) struct WalkingDistances {
    nodes: Vec<Node>,
    /// The newest node of each polygon.
    newest: Marks<Option<u32>>,
    polygons: Vec<PolygonId>,
    open: OpenList,
    limit: f32,
    /// The bends near the selected polygon, and how far each is.
    bends: Vec<(Position, f32)>,
}

impl WalkingDistances {
    pub(super) fn measure(
        &mut self,
        mesh: &NavMesh,
        start: Position,
        limit: f32,
        filter: &(impl Filter + ?Sized),
    ) {
        self.nodes.clear();
        self.newest.clear();
        self.polygons.clear();
        self.open.clear();
        self.limit = limit;
        self.land(mesh, start, 0.0);
        while let Some((_, index)) = self.open.pop() {
            if !std::mem::replace(&mut self.nodes[index as usize].is_expanded, true) {
                self.expand(mesh, index, filter);
            }
        }
    }

    /// Those that are at least partly in range.
    pub(super) fn polygons(&self) -> &[PolygonId] {
        &self.polygons
    }

    /// Makes [`to`](Self::to) answer for a polygon, and gives a box round the part of it that is in range.
    ///
    /// The last bend before a place may be the parent of none of its polygon's nodes, so the neighbours' count too.
    pub(super) fn select(&mut self, mesh: &NavMesh, polygon: Polygon<'_>) -> [Vec3; 2] {
        let mut bends = std::mem::take(&mut self.bends);
        bends.clear();
        let neighbours = polygon.portals().map(|portal| mesh.beside(polygon, portal.neighbour));
        for near in neighbours.chain([polygon]) {
            let newest = *self.newest.of(near);
            for index in self.chain(newest).flat_map(|(index, _)| self.ancestors(index)) {
                let Node { position, way, .. } = self.nodes[index as usize];
                match bends.iter_mut().find(|(bend, _)| bend.point == position.point) {
                    Some(bend) if way.distance < bend.1 => *bend = (position, way.distance),
                    Some(_) => {}
                    None => bends.push((position, way.distance)),
                }
            }
        }
        // The nearer to the start, the likelier a bend is to be the best, which spares the others their rays.
        bends.sort_unstable_by_key(|(bend, distance)| {
            (distance.to_bits(), bend.point.to_array().map(f32::to_bits))
        });
        self.bends = bends;
        let corners = self.bends.iter().flat_map(|(bend, distance)| {
            [-1.0, 1.0].map(|side| bend.point + side * (self.limit - distance))
        });
        let ([low, high], [own_low, own_high]) =
            (plan::bounds_of(corners), plan::bounds_of(polygon.corners()));
        [low.max(own_low), high.min(own_high)]
    }

    /// How far a place on the selected polygon is, if it is in range.
    pub(super) fn to(
        &self,
        mesh: &NavMesh,
        place: Position,
        filter: &(impl Filter + ?Sized),
    ) -> Option<f32> {
        let mut least = None;
        for &(bend, before) in &self.bends {
            let distance = before + plan::distance(bend.point, place.point);
            let is_shorter = least.map_or(distance <= self.limit, |least| distance < least);
            if is_shorter && sees(mesh, bend, place, filter) {
                least = Some(distance);
            }
        }
        least
    }

    fn chain(&self, first: Option<u32>) -> impl Iterator<Item = (u32, &Node)> {
        std::iter::successors(first, |&index| self.nodes[index as usize].next)
            .map(|index| (index, &self.nodes[index as usize]))
    }

    /// The way to a place on a node's polygon, from the earliest of the node's ancestors that sees it, if it is
    /// shorter than `bound`.
    fn way(
        &self,
        mesh: &NavMesh,
        index: u32,
        place: Position,
        bound: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Option<Way> {
        for parent in self.ancestors(index) {
            let node = &self.nodes[parent as usize];
            let distance = node.way.distance + plan::distance(node.position.point, place.point);
            if distance >= bound {
                continue;
            }
            if sees(mesh, node.position, place, filter) {
                return Some(Way { parent, distance });
            }
        }
        None
    }

    /// A node's grandparent, its parent and itself. A bend that it needs may be needless for the ground beside it.
    fn ancestors(&self, index: u32) -> impl Iterator<Item = u32> {
        let parent_of = |index: u32| self.nodes[index as usize].way.parent;
        let (grandparent, parent) = (parent_of(parent_of(index)), parent_of(index));
        (grandparent != parent).then_some(grandparent).into_iter().chain([parent, index])
    }

    fn expand(&mut self, mesh: &NavMesh, index: u32, filter: &(impl Filter + ?Sized)) {
        let Node { position, way, .. } = self.nodes[index as usize];
        let (polygon, bend) =
            (mesh.known(position.polygon), self.nodes[way.parent as usize].position);
        polygon.for_each_portal(|_, portal| {
            let beyond = mesh.beside(polygon, portal.neighbour);
            if !beyond.passes(filter) {
                return;
            }
            let nearest = plan::closest_on_segment(portal.start, portal.end, bend.point);
            for (number, point) in (0..).zip([portal.start, portal.end, nearest]) {
                let entrance = Entrance::Portal(portal.start, number);
                let (slot, bound) = self.find(beyond, entrance);
                if let Some(way) =
                    self.way(mesh, index, Position { point, ..position }, bound, filter)
                {
                    self.offer(beyond, slot, point, entrance, way);
                }
            }
        });
        for (_, [entry, exit], _) in mesh.allowed_links(polygon, filter) {
            if let Some(way) = self.way(mesh, index, entry, self.limit, filter) {
                self.land(mesh, exit, way.distance + entry.point.distance(exit.point));
            }
        }
    }

    /// Offers a node that is its own parent, since no straight walk leads to it.
    fn land(&mut self, mesh: &NavMesh, at: Position, distance: f32) {
        let (polygon, entrance) = (mesh.known(at.polygon), Entrance::Landing(at.point));
        let (parent, bound) = self.find(polygon, entrance);
        if distance < bound {
            self.offer(polygon, parent, at.point, entrance, Way { parent, distance });
        }
    }

    /// The index that an entrance's node has or will get, and the distance that a new way to it must be under.
    fn find(&mut self, polygon: Polygon<'_>, entrance: Entrance) -> (u32, f32) {
        let newest = *self.newest.of(polygon);
        match self.chain(newest).find(|(_, node)| node.entrance == entrance) {
            Some((index, node)) => (index, node.way.distance * IMPROVEMENT),
            None => (self.nodes.len() as u32, self.limit.next_up()),
        }
    }

    fn offer(
        &mut self,
        polygon: Polygon<'_>,
        index: u32,
        point: Vec3,
        entrance: Entrance,
        way: Way,
    ) {
        let position = Position { point, polygon: polygon.id() };
        if let Some(node) = self.nodes.get_mut(index as usize) {
            (node.position, node.way, node.is_expanded) = (position, way, false);
        } else {
            let next = self.newest.of(polygon).replace(index);
            self.polygons.extend(next.is_none().then_some(polygon.id()));
            self.nodes.push(Node { position, entrance, way, next, is_expanded: false });
        }
        self.open.push(way.distance, index);
    }
}

fn sees(mesh: &NavMesh, from: Position, to: Position, filter: &(impl Filter + ?Sized)) -> bool {
    from.polygon == to.polygon || mesh.can_walk_straight(from, to, filter).unwrap_or(false)
}
