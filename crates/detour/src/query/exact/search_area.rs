//! The ground that a path shorter than a known one could use, as a half-edge mesh.
//!
//! A flood from the known path stays within the ellipse that its length allows, or within the
//! closer bound of the landmarks. Dead ends are then left out: the branches of the flood's tree that
//! no other portal or link touches.

use glam::Vec3;

use super::half_edge_mesh::{HalfEdgeMesh, NONE, flatten};
use super::polyanya::Place;
use super::tables::{ExactTables, SearchBound};
use crate::mesh::clamp_cost;
use crate::scratch::Marks;
use crate::{Filter, NavMesh, Polygon, PolygonId, Position, plan};

#[derive(Clone, Copy, Debug)]
struct Reached {
    polygon: PolygonId,
    /// The one that it was reached from.
    parent: u32,
    /// Whether a path can pass through it.
    is_passage: bool,
    face: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct SearchArea {
    pub(super) half_edges: HalfEdgeMesh,
    reached: Vec<Reached>,
    /// Each polygon's place among those, plus one.
    numbers: Marks<u32>,
}

impl SearchArea {
    /// `has_shortcuts` says whether a link may beat the straight line.
    pub(super) fn fill(
        &mut self,
        mesh: &NavMesh,
        (ends, corridor): ([Position; 2], &[PolygonId]),
        (length, has_shortcuts): (f32, bool),
        filter: &impl Filter,
    ) {
        self.numbers.clear();
        self.reached.clear();
        for &id in corridor {
            let index = self.add(mesh.known(id), NONE);
            self.reached[index].is_passage = true;
        }
        self.flood(mesh, ends, (length, has_shortcuts), filter);
        self.drop_dead_ends();

        let Self { half_edges, reached, numbers } = self;
        let mut face_of = |polygon: Polygon<'_>| {
            let index = numbers.of(polygon).wrapping_sub(1);
            reached.get(index as usize).map_or(NONE, |reached| reached.face)
        };
        half_edges.fill(mesh, &mut face_of);
        half_edges.add_links(mesh, face_of, |link, length| {
            filter.link_cost(link, length).map(clamp_cost)
        });
    }

    /// One end of the known path.
    pub(super) fn place_of(&mut self, mesh: &NavMesh, end: Position) -> Place {
        let face = self.reached[*self.numbers.of(mesh.known(end.polygon)) as usize - 1].face;
        (face, self.half_edges.interior_point(face, flatten(end.point)))
    }

    fn flood(
        &mut self,
        mesh: &NavMesh,
        ends: [Position; 2],
        (length, has_shortcuts): (f32, bool),
        filter: &impl Filter,
    ) {
        let tables = ExactTables::of(mesh).map(|tables| tables.landmarks(mesh));
        let by_landmarks =
            tables.and_then(|tables| SearchBound::new(tables, ends, length, has_shortcuts));
        let [start, goal] = ends.map(|end| end.point);
        let is_within = |a: Vec3, b: Vec3| {
            let distance_to = |end| plan::distance(plan::closest_on_segment(a, b, end), end);
            // Most portals are well inside, which one of their ends shows.
            has_shortcuts
                || plan::distance(a, start) + plan::distance(a, goal) <= length
                || distance_to(start) + distance_to(goal) <= length + 4.0 * plan::rounding(a)
        };
        let mut next = 0;
        while let Some(&Reached { polygon, parent, .. }) = self.reached.get(next) {
            let came_from = self.reached.get(parent as usize).map(|parent| parent.polygon);
            let polygon = mesh.known(polygon);
            let mut enter = |neighbour: PolygonId, by_link: bool| {
                let (neighbour, count) = (mesh.beside(polygon, neighbour), self.reached.len());
                if neighbour.passes(filter) {
                    let index = self.add(neighbour, next as u32);
                    let is_passage = by_link | (index < count);
                    self.reached[index].is_passage |= is_passage;
                    self.reached[next].is_passage |= is_passage;
                }
            };
            match &by_landmarks {
                Some(by_landmarks) => by_landmarks.for_each_neighbour(polygon.id(), |neighbour| {
                    if Some(neighbour) != came_from {
                        enter(neighbour, false);
                    }
                }),
                None => polygon.for_each_portal(|_, portal| {
                    if Some(portal.neighbour) != came_from && is_within(portal.start, portal.end) {
                        enter(portal.neighbour, false);
                    }
                }),
            }
            let exits = polygon.slot.exits_from(polygon.index).iter();
            for [_, exit] in exits.flat_map(|it| mesh.links.by_exit(it).samples_from(it.end)) {
                if by_landmarks.as_ref().map_or_else(
                    || is_within(exit.point, exit.point),
                    |by_landmarks| by_landmarks.may_hold(exit),
                ) {
                    enter(exit.polygon, true);
                }
            }
            next += 1;
        }
    }

    /// Adds a polygon unless it has been reached, and returns its place.
    #[inline]
    fn add(&mut self, polygon: Polygon<'_>, parent: u32) -> usize {
        let number = self.numbers.of(polygon);
        if *number == 0 {
            let polygon = polygon.id();
            self.reached.push(Reached { polygon, parent, is_passage: false, face: NONE });
            *number = self.reached.len() as u32;
        }
        *number as usize - 1
    }

    /// Gives a face to each passage, and to all that it was reached by.
    fn drop_dead_ends(&mut self) {
        for index in (0..self.reached.len()).rev() {
            let Reached { parent, is_passage, .. } = self.reached[index];
            if let Some(parent) = self.reached.get_mut(parent as usize) {
                parent.is_passage |= is_passage;
            }
        }
        self.half_edges.polygons.clear();
        for reached in self.reached.iter_mut().filter(|reached| reached.is_passage) {
            reached.face = self.half_edges.polygons.len() as u32;
            self.half_edges.polygons.push(reached.polygon);
        }
    }
}
