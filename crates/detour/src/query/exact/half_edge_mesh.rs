//! Part of a mesh, flattened into one half-edge structure seen from above.
//!
//! Tiles disappear: a partial portal becomes an edge of its own, and polygons that were left out
//! become walls. Vertices are identified by walking round them, never by their coordinates, so
//! storeys stay apart and the two sides of a border are welded.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec3};

use crate::{Link, NavMesh, Path, PathLink, Polygon, PolygonId, Position};

pub(super) const NONE: u32 = u32::MAX;

/// A point seen from above, with its axes in the order that makes `perp_dot` positive to the left.
#[inline]
pub(super) fn flatten(point: Vec3) -> Vec2 {
    Vec2::new(point.z, point.x)
}

/// The reverse of [`flatten`].
#[inline]
pub(super) fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.y, height, point.x)
}

/// An edge of a face, which is on its left.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfEdge {
    /// Where it begins.
    pub(super) point: Vec2,
    pub(super) vertex: u32,
    pub(super) face: u32,
    pub(super) next: u32,
    /// The same edge in the face beyond, or `NONE` for a wall.
    pub(super) twin: u32,
    /// The height at which it begins.
    height: f32,
}

/// The ground round a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Bend {
    /// No wall touches it.
    Free,
    /// Half a turn or less: no shortest path bends here.
    Convex,
    /// More than half a turn, round a wedge of wall.
    Corner,
    /// About a full turn or more, as at the end of a thin wall or the axis of a spiral stair.
    Tip,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    /// The first edge of its fan, going clockwise.
    pub(super) edge: u32,
    pub(super) bend: Bend,
    /// The vertices at the far ends of the wall that arrives and the wall that leaves, as edges.
    pub(super) walls: [u32; 2],
}

/// A way by a link.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEdge {
    /// The faces that it is entered from and lands in.
    pub(super) faces: [u32; 2],
    pub(super) points: [Vec2; 2],
    pub(super) cost: f32,
    /// Its place among the exits of the first face, and among that exit's samples.
    pub(super) exit: (u32, u8),
}

/// The edges that began at the vertices of some detached faces, each with the polygon among those
/// that it led to.
pub(super) type Rim = Vec<(u32, Option<PolygonId>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct HalfEdgeMesh {
    /// By face.
    pub(super) polygons: Vec<PolygonId>,
    first_edges: Vec<u32>,
    pub(super) edges: Vec<HalfEdge>,

    pub(super) vertices: Vec<Vertex>,
    /// By edge, the face beyond it, while edges are being paired.
    neighbours: Vec<u32>,
    /// Sorted by the face that they are entered from.
    pub(super) links: Vec<LinkEdge>,
}

impl HalfEdgeMesh {
    /// Flattens `self.polygons`. `face_of` gives a polygon's index among them, or `NONE`.
    pub(super) fn fill(&mut self, mesh: &NavMesh, face_of: impl FnMut(Polygon<'_>) -> u32) {
        self.first_edges.clear();
        self.edges.clear();
        self.vertices.clear();
        self.neighbours.clear();
        self.links.clear();
        self.extend(mesh, &Rim::new(), face_of);
    }

    /// Flattens the polygons that have been added since, and joins them to a rim.
    pub(super) fn extend(
        &mut self,
        mesh: &NavMesh,
        rim: &Rim,
        mut face_of: impl FnMut(Polygon<'_>) -> u32,
    ) {
        self.first_edges.pop();
        let (first_face, first_edge) = (self.first_edges.len() as u32, self.edges.len() as u32);
        self.neighbours.resize(self.edges.len(), NONE);
        for &(edge, beyond) in rim {
            let beyond = beyond.and_then(|id| mesh.polygon(id));
            self.neighbours[edge as usize] = beyond.map_or(NONE, &mut face_of);
        }
        for face in first_face..self.polygons.len() as u32 {
            self.add_outline(mesh, face, &mut face_of);
        }
        self.first_edges.push(self.edges.len() as u32);
        self.pair_edges(first_face);
        self.find_vertices(mesh, rim, first_edge..self.edges.len() as u32);
    }

    /// Cuts some sorted faces off from the rest, which is whole again once it has been extended.
    pub(super) fn detach(&mut self, faces: &[u32]) -> Rim {
        let is_detached = |edge: u32| faces.binary_search(&self.edge(edge).face).is_ok();
        let vertices = self.vertices_of(faces).into_iter();
        let edges = vertices.flat_map(|vertex| self.fan(self.vertices[vertex as usize].edge));
        let polygon_beyond = |edge: u32| {
            let twin = Some(self.edge(edge).twin).filter(|&twin| twin != NONE && is_detached(twin));
            twin.map(|_| self.polygons[self.beyond(edge) as usize])
        };
        let kept = edges.filter(|&edge| !is_detached(edge));
        let rim: Rim = kept.map(|edge| (edge, polygon_beyond(edge))).collect();
        for &(edge, beyond) in &rim {
            let edge = &mut self.edges[edge as usize];
            (edge.vertex, edge.twin) = (NONE, beyond.map_or(edge.twin, |_| NONE));
        }
        rim
    }

    /// The vertices of some faces, each once.
    pub(super) fn vertices_of(&self, faces: &[u32]) -> Vec<u32> {
        let edges = faces.iter().flat_map(|&face| self.outline(face));
        let mut vertices: Vec<u32> = edges.map(|edge| self.edge(edge).vertex).collect();
        vertices.sort_unstable();
        vertices.dedup();
        vertices
    }

    /// Adds the ways by links between faces. `cost` says what one of some length costs, if it counts.
    pub(super) fn add_links(
        &mut self,
        mesh: &NavMesh,
        mut face_of: impl FnMut(Polygon<'_>) -> u32,
        cost: impl Fn(&Link, f32) -> Option<f32>,
    ) {
        for (face, polygon) in (0..).zip(self.polygons.iter().map(|&id| mesh.known(id))) {
            for (place, exit) in (0..).zip(polygon.slot.exits_from(polygon.index)) {
                let attached = mesh.links.by_exit(exit);
                for (sample, [entry, landing]) in (0..).zip(attached.samples_from(exit.end)) {
                    if let Some(cost) = cost(attached.link, entry.point.distance(landing.point))
                        && let faces = [face, face_of(mesh.known(landing.polygon))]
                        && faces[1] != NONE
                    {
                        let points = [entry.point, landing.point].map(flatten);
                        self.links.push(LinkEdge { faces, points, cost, exit: (place, sample) });
                    }
                }
            }
        }
    }

    /// Adds links that count in both directions. They serve distances only, and cannot be written
    /// to a path.
    pub(super) fn add_two_way_links(&mut self, links: &[([Position; 2], [u32; 2], f32)]) {
        for &(ends, faces, cost) in links {
            for [from, to] in [[0, 1], [1, 0]] {
                let points = [ends[from], ends[to]].map(|end| flatten(end.point));
                let faces = [faces[from], faces[to]];
                self.links.push(LinkEdge { faces, points, cost, exit: (NONE, 0) });
            }
        }
        self.links.sort_by_key(|link| link.faces[0]);
    }

    /// Adds a face's edges.
    fn add_outline(
        &mut self,
        mesh: &NavMesh,
        face: u32,
        face_of: &mut impl FnMut(Polygon<'_>) -> u32,
    ) {
        let (polygon, first) = (mesh.known(self.polygons[face as usize]), self.edges.len() as u32);
        self.first_edges.push(first);
        polygon.for_each_segment(
            |_| true,
            |_, [start, _], neighbour| {
                let (point, next) = (flatten(start), self.edges.len() as u32 + 1);
                let (vertex, twin, height) = (NONE, NONE, start.y);
                self.edges.push(HalfEdge { point, vertex, face, next, twin, height });
                self.neighbours
                    .push(neighbour.map_or(NONE, |id| face_of(mesh.beside(polygon, id))));
            },
        );
        let last = self.edges.len() - 1;
        self.edges[last].next = first;
    }

    /// Pairs each portal with the nearest one that leads back. One that has none becomes a wall.
    fn pair_edges(&mut self, first_face: u32) {
        for index in self.first_edges[first_face as usize]..self.edges.len() as u32 {
            let (edge, neighbour) = (*self.edge(index), self.neighbours[index as usize]);
            if neighbour == NONE || (first_face..=edge.face).contains(&neighbour) {
                continue;
            }
            let end = self.edge(edge.next).point;
            let leads_back = |&other: &u32| {
                self.neighbours[other as usize] == edge.face && self.edge(other).twin == NONE
            };
            let nearness = |&other: &u32| self.edge(other).point.distance_squared(end).to_bits();
            if let Some(twin) = self.outline(neighbour).filter(leads_back).min_by_key(nearness) {
                self.edges[index as usize].twin = twin;
                self.edges[twin as usize].twin = index;
            }
        }
    }

    fn find_vertices(&mut self, mesh: &NavMesh, rim: &Rim, edges: Range<u32>) {
        let (first_vertex, rim) = (self.vertices.len(), rim.iter().map(|&(edge, _)| edge));
        for edge in rim.clone() {
            self.add_vertex_after_wall(self.previous(edge));
        }
        edges.clone().for_each(|edge| self.add_vertex_after_wall(edge));
        for edge in rim.chain(edges) {
            if self.edge(edge).vertex == NONE {
                self.add_vertex(self.edge_to_weld_to(mesh, edge), NONE);
            }
        }
        for index in first_vertex..self.vertices.len() {
            self.vertices[index].bend = self.bend_of(&self.vertices[index]);
        }
    }

    /// The edge that gives its point to a vertex with no wall. Where tiles differ by rounding, the
    /// lowest key wins, which keeps a border straight and does not depend on the order of faces.
    fn edge_to_weld_to(&self, mesh: &NavMesh, first: u32) -> u32 {
        if self.fan(first).all(|edge| self.edge(edge).point == self.edge(first).point) {
            return first;
        }
        let rank = |&edge: &u32| {
            let polygon = mesh.known(self.polygons[self.edge(edge).face as usize]);
            (polygon.tile_key(), polygon.index)
        };
        self.fan(first).min_by_key(rank).unwrap_or(first)
    }

    #[inline]
    fn add_vertex_after_wall(&mut self, edge: u32) {
        if self.edge(edge).twin == NONE {
            self.add_vertex(self.edge(edge).next, edge);
        }
    }

    fn add_vertex(&mut self, first: u32, arriving_wall: u32) {
        let (vertex, point) = (self.vertices.len() as u32, self.edge(first).point);
        let mut edge = first;
        loop {
            (self.edges[edge as usize].vertex, self.edges[edge as usize].point) = (vertex, point);
            match self.clockwise(edge) {
                Some(next) if next != first => edge = next,
                _ => break,
            }
        }
        self.vertices.push(Vertex {
            edge: first,
            bend: Bend::Free,
            walls: [arriving_wall, self.edge(edge).next],
        });
    }

    /// Follows the fan's edges clockwise from the arriving wall, to see how far they turn.
    fn bend_of(&self, vertex: &Vertex) -> Bend {
        if vertex.walls[0] == NONE {
            return Bend::Free;
        }
        let centre = self.point(vertex.edge);
        let [wall, last] = vertex.walls.map(|edge| self.point(edge) - centre);
        let (mut past_quarter, mut past_half) = (false, false);
        for edge in self.fan(vertex.edge) {
            let ray = self.point(self.edge(edge).next) - centre;
            let (turned, along) = (ray.perp_dot(wall), ray.dot(wall));
            if past_half && turned > 0.0 || past_quarter && along > 0.0 && turned > -0.01 * along {
                return Bend::Tip;
            }
            past_quarter |= along < 0.0;
            past_half |= turned < 0.0;
        }
        match past_half {
            _ if wall == DVec2::ZERO || last == DVec2::ZERO => Bend::Tip,
            true => Bend::Corner,
            false => Bend::Convex,
        }
    }

    #[inline]
    pub(super) fn edge(&self, index: u32) -> &HalfEdge {
        &self.edges[index as usize]
    }

    /// Where an edge begins, in a form whose differences and their products are as good as exact.
    #[inline]
    pub(super) fn point(&self, edge: u32) -> DVec2 {
        self.edge(edge).point.as_dvec2()
    }

    /// The vertex at which an edge begins.
    #[inline]
    pub(super) fn vertex_of(&self, edge: u32) -> &Vertex {
        &self.vertices[self.edge(edge).vertex as usize]
    }

    /// A face's edges.
    #[inline]
    pub(super) fn outline(&self, face: u32) -> Range<u32> {
        self.first_edges[face as usize]..self.first_edges[face as usize + 1]
    }

    /// The indices of the links from a face.
    #[inline]
    pub(super) fn links_from(&self, face: u32) -> Range<usize> {
        let first = self.links.partition_point(|link| link.faces[0] < face);
        first..first + self.links[first..].iter().take_while(|link| link.faces[0] == face).count()
    }

    /// The edge that leaves the same vertex in the face across this one.
    #[inline]
    pub(super) fn clockwise(&self, edge: u32) -> Option<u32> {
        let twin = self.edge(edge).twin;
        (twin != NONE).then(|| self.edge(twin).next)
    }

    /// The edge before this one in its face.
    #[inline]
    pub(super) fn previous(&self, edge: u32) -> u32 {
        let outline = self.outline(self.edge(edge).face);
        if edge == outline.start { outline.end - 1 } else { edge - 1 }
    }

    /// The edges that leave a vertex, clockwise from one of them until a wall or a full turn.
    #[inline]
    pub(super) fn fan(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), move |&edge| {
            self.clockwise(edge).filter(|&next| next != first)
        })
    }

    /// Adds the edges crossed in going round the vertex at the start of an edge to another face.
    pub(super) fn turn(&self, from: u32, face: u32, crossed: &mut Vec<u32>) {
        if let Some(steps) = self.fan(from).position(|edge| self.edge(edge).face == face) {
            return crossed.extend(self.fan(from).take(steps));
        }
        let mut edge = from;
        while edge != NONE && self.edge(edge).face != face {
            let behind = self.previous(edge);
            edge = self.edge(behind).twin;
            crossed.extend((edge != NONE).then_some(behind));
        }
    }

    /// Where an edge begins and ends.
    #[inline]
    pub(super) fn ends(&self, edge: u32) -> [DVec2; 2] {
        [self.point(edge), self.point(self.edge(edge).next)]
    }

    /// Where an edge begins, in space.
    #[inline]
    pub(super) fn corner(&self, edge: u32) -> Vec3 {
        lift(self.edge(edge).point, self.edge(edge).height)
    }

    /// The right and left ends of a portal, for one who leaves its face by it.
    #[inline]
    pub(super) fn portal(&self, edge: u32) -> [Vec3; 2] {
        [self.corner(edge), self.corner(self.edge(edge).next)]
    }

    /// Extends a path's corridor across some edges. A step straight back undoes the one before.
    #[inline]
    pub(super) fn write_crossings(&self, crossed: &[u32], path: &mut Path) {
        let leg = path.links.last().map_or(0, |link| link.step + 1);
        for &edge in crossed {
            let polygon = self.polygons[self.beyond(edge) as usize];
            if path.portals.len() > leg && path.polygons[path.portals.len() - 1] == polygon {
                path.portals.pop();
                path.polygons.pop();
            } else {
                path.portals.push(self.portal(edge));
                path.polygons.push(polygon);
            }
        }
    }

    /// Extends a path's corridor by a link.
    pub(super) fn write_link(
        &self,
        mesh: &NavMesh,
        link: &LinkEdge,
        path: &mut Path,
    ) -> Option<()> {
        let polygon = mesh.known(self.polygons[link.faces[0] as usize]);
        let way_out = polygon.slot.exits_from(polygon.index).get(link.exit.0 as usize)?;
        let attached = mesh.links.by_exit(way_out);
        let [entry, exit] = attached.samples_from(way_out.end).nth(link.exit.1.into())?;
        path.extend_by_link(PathLink { step: 0, link: attached.id, entry, exit });
        Some(())
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.polygons.shrink_to_fit();
        self.first_edges.shrink_to_fit();
        self.edges.shrink_to_fit();
        self.neighbours = Vec::new();
        self.vertices.shrink_to_fit();
        self.links.shrink_to_fit();
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.polygons[..])
            + size_of_val(&self.first_edges[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.links[..])
    }
}
