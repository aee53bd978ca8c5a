//! Part of a mesh, flattened into one half-edge structure seen from above.
//!
//! Tiles disappear: a partial portal becomes an edge of its own, and polygons that were left out
//! become walls. Vertices are identified by walking round them, never by their coordinates, so
//! storeys stay apart and the two sides of a border are welded.

use std::ops::Range;

use glam::{DVec2, Vec2, Vec3};

use crate::{NavMesh, Path, PathLink, Polygon, PolygonId, Position, plan};

pub(in crate::query) const NONE: u32 = u32::MAX;
/// How far inside its cell an end is put, as a share of the cell's size.
const MARGIN: f64 = 1e-7;

/// A point seen from above, with its axes in the order that makes `perp_dot` positive to the left.
#[inline]
pub(in crate::query) fn flatten(point: Vec3) -> Vec2 {
    Vec2::new(point.z, point.x)
}

/// The reverse of [`flatten`].
#[inline]
pub(in crate::query) fn lift(point: Vec2, height: f32) -> Vec3 {
    Vec3::new(point.y, height, point.x)
}

/// An edge of a cell, which is on its left.
#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct HalfEdge {
    /// Where it begins.
    pub(in crate::query) point: Vec2,
    pub(in crate::query) vertex: u32,
    pub(in crate::query) cell: u32,
    pub(in crate::query) next: u32,
    /// The same edge in the cell beyond, or `NONE` for a wall.
    pub(in crate::query) twin: u32,
    /// The height at which it begins.
    height: f32,
}

/// The ground round a vertex.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::query) enum Bend {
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
pub(in crate::query) struct Vertex {
    /// The first edge of its fan, going clockwise.
    pub(in crate::query) edge: u32,
    pub(in crate::query) bend: Bend,
    /// The vertices at the far ends of the wall that arrives and the wall that leaves, as edges.
    pub(in crate::query) walls: [u32; 2],
}

/// A way by a link.
#[derive(Clone, Copy, Debug)]
pub(in crate::query) struct LinkEdge {
    /// The cells that it is entered from and lands in.
    pub(in crate::query) cells: [u32; 2],
    pub(in crate::query) points: [Vec2; 2],
    pub(in crate::query) cost: f32,
    /// The link's index, and the end at which it is entered.
    pub(in crate::query) link: (u32, u8),
}

#[derive(Clone, Debug, Default)]
pub(in crate::query) struct HalfEdgeMesh {
    /// By cell.
    pub(in crate::query) polygons: Vec<PolygonId>,
    first_edges: Vec<u32>,
    pub(in crate::query) edges: Vec<HalfEdge>,

    pub(in crate::query) vertices: Vec<Vertex>,
    /// By edge, the cell beyond it, while edges are being paired.
    neighbours: Vec<u32>,
    /// Sorted by the cell that they are entered from.
    pub(in crate::query) links: Vec<LinkEdge>,
}

impl HalfEdgeMesh {
    /// Flattens `self.polygons`. `cell_of` gives a polygon's index among them, or `NONE`.
    pub(in crate::query) fn fill(
        &mut self,
        mesh: &NavMesh,
        mut cell_of: impl FnMut(Polygon<'_>) -> u32,
    ) {
        self.first_edges.clear();
        self.edges.clear();
        self.neighbours.clear();
        self.links.clear();
        for cell in 0..self.polygons.len() {
            self.add_outline(mesh, cell as u32, &mut cell_of);
        }
        self.first_edges.push(self.edges.len() as u32);
        self.pair_edges();

        self.find_vertices();
    }

    /// Adds the ways by links between cells. `cost` says what one costs from an end, if it counts.
    pub(in crate::query) fn add_links(
        &mut self,
        mesh: &NavMesh,
        mut cell_of: impl FnMut(Polygon<'_>) -> u32,
        cost: impl Fn(&crate::mesh::Attached, u8) -> Option<f32>,
    ) {
        for (cell, polygon) in (0..).zip(self.polygons.iter().map(|&id| mesh.known(id))) {
            for exit in polygon.slot.exits_from(polygon.index) {
                let (attached, end) = (mesh.links.entries.at(exit.link), usize::from(exit.end));
                if let (Some(entry), Some(landing)) = (attached.ends[end], attached.ends[1 - end])
                    && let Some(cost) = cost(attached, exit.end)
                    && let cells = [cell, cell_of(mesh.known(landing.polygon))]
                    && cells[1] != NONE
                {
                    let points = [entry.point, landing.point].map(flatten);
                    self.links.push(LinkEdge { cells, points, cost, link: (exit.link, exit.end) });
                }
            }
        }
    }

    /// Adds links that count in both directions. They serve distances only, and cannot be written
    /// to a path.
    pub(in crate::query) fn add_two_way_links(
        &mut self,
        links: &[([Position; 2], f32)],
        cell_of: impl Fn(PolygonId) -> u32,
    ) {
        for &([start, end], cost) in links {
            for ends in [[start, end], [end, start]] {
                let cells = ends.map(|end| cell_of(end.polygon));
                let points = ends.map(|end| flatten(end.point));
                if !cells.contains(&NONE) {
                    self.links.push(LinkEdge { cells, points, cost, link: (NONE, 0) });
                }
            }
        }
        self.links.sort_by_key(|link| link.cells[0]);
    }

    /// Adds a cell's edges.
    fn add_outline(
        &mut self,
        mesh: &NavMesh,
        cell: u32,
        cell_of: &mut impl FnMut(Polygon<'_>) -> u32,
    ) {
        let (polygon, first) = (mesh.known(self.polygons[cell as usize]), self.edges.len() as u32);
        self.first_edges.push(first);
        polygon.for_each_segment(
            |_| true,
            |_, [start, _], neighbour| {
                let (point, next) = (flatten(start), self.edges.len() as u32 + 1);
                let (vertex, twin, height) = (NONE, NONE, start.y);
                self.edges.push(HalfEdge { point, vertex, cell, next, twin, height });
                self.neighbours
                    .push(neighbour.map_or(NONE, |id| cell_of(mesh.beside(polygon, id))));
            },
        );
        let last = self.edges.len() - 1;
        self.edges[last].next = first;
    }

    /// Pairs each portal with the nearest one that leads back. One that has none becomes a wall.
    fn pair_edges(&mut self) {
        for index in 0..self.edges.len() as u32 {
            let (edge, neighbour) = (*self.edge(index), self.neighbours[index as usize]);
            if neighbour == NONE || neighbour <= edge.cell {
                continue;
            }
            let end = self.edge(edge.next).point;
            let leads_back = |&other: &u32| {
                self.neighbours[other as usize] == edge.cell && self.edge(other).twin == NONE
            };
            let nearness = |&other: &u32| self.edge(other).point.distance_squared(end).to_bits();
            if let Some(twin) = self.outline(neighbour).filter(leads_back).min_by_key(nearness) {
                self.edges[index as usize].twin = twin;
                self.edges[twin as usize].twin = index;
            }
        }
    }

    fn find_vertices(&mut self) {
        self.vertices.clear();
        for wall in 0..self.edges.len() as u32 {
            if self.edge(wall).twin == NONE {
                self.add_vertex(self.edge(wall).next, wall);
            }
        }
        for edge in 0..self.edges.len() as u32 {
            if self.edge(edge).vertex == NONE {
                self.add_vertex(edge, NONE);
            }
        }
        for index in 0..self.vertices.len() {
            self.vertices[index].bend = self.bend_of(&self.vertices[index]);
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
    pub(in crate::query) fn edge(&self, index: u32) -> &HalfEdge {
        &self.edges[index as usize]
    }

    /// Where an edge begins, in a form whose differences and their products are as good as exact.
    #[inline]
    pub(in crate::query) fn point(&self, edge: u32) -> DVec2 {
        self.edge(edge).point.as_dvec2()
    }

    /// The vertex at which an edge begins.
    #[inline]
    pub(in crate::query) fn vertex_of(&self, edge: u32) -> &Vertex {
        &self.vertices[self.edge(edge).vertex as usize]
    }

    /// A cell's edges.
    #[inline]
    pub(in crate::query) fn outline(&self, cell: u32) -> Range<u32> {
        self.first_edges[cell as usize]..self.first_edges[cell as usize + 1]
    }

    /// The indices of the links from a cell.
    #[inline]
    pub(in crate::query) fn links_from(&self, cell: u32) -> Range<usize> {
        let first = self.links.partition_point(|link| link.cells[0] < cell);
        first..first + self.links[first..].iter().take_while(|link| link.cells[0] == cell).count()
    }

    /// The edge that leaves the same vertex in the cell across this one.
    #[inline]
    pub(in crate::query) fn clockwise(&self, edge: u32) -> Option<u32> {
        let twin = self.edge(edge).twin;
        (twin != NONE).then(|| self.edge(twin).next)
    }

    /// The edge before this one in its cell.
    #[inline]
    pub(in crate::query) fn previous(&self, edge: u32) -> u32 {
        let outline = self.outline(self.edge(edge).cell);
        if edge == outline.start { outline.end - 1 } else { edge - 1 }
    }

    /// The edges that leave a vertex, clockwise from one of them until a wall or a full turn.
    #[inline]
    pub(in crate::query) fn fan(&self, first: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(first), move |&edge| {
            self.clockwise(edge).filter(|&next| next != first)
        })
    }

    /// Adds the edges crossed in going round the vertex at the start of an edge to another cell.
    pub(in crate::query) fn turn(&self, from: u32, cell: u32, crossed: &mut Vec<u32>) {
        if let Some(steps) = self.fan(from).position(|edge| self.edge(edge).cell == cell) {
            return crossed.extend(self.fan(from).take(steps));
        }
        let mut edge = from;
        while edge != NONE && self.edge(edge).cell != cell {
            let behind = self.previous(edge);
            edge = self.edge(behind).twin;
            crossed.extend((edge != NONE).then_some(behind));
        }
    }

    /// A point of a cell, moved strictly inside it by as little as it takes.
    ///
    /// An end on an edge or a corner may be a rounding error outside. From there a wall would hide
    /// what lies along it, and a portal would be seen edge on or from behind.
    #[inline]
    pub(in crate::query) fn interior_point(&self, cell: u32, point: Vec2) -> DVec2 {
        let point = point.as_dvec2();
        let is_well_inside = self.outline(cell).all(|edge| {
            let [start, end] = self.ends(edge);
            (end - start).perp_dot(point - start) > MARGIN * start.distance_squared(end)
        });
        if is_well_inside { point } else { self.move_inside(cell, point) }
    }

    #[cold]
    fn move_inside(&self, cell: u32, mut point: DVec2) -> DVec2 {
        let outline = self.outline(cell);
        let centre =
            outline.clone().map(|edge| self.point(edge)).sum::<DVec2>() / outline.len() as f64;
        let margin = MARGIN * centre.distance(point);
        // An edge a few rounding errors long may point anywhere, so it bounds only what is near it.
        let near = 4.0 * f64::from(plan::rounding(lift(point.as_vec2(), 0.0))) + 100.0 * margin;
        let given = point;
        let sides = outline.filter_map(|edge| {
            let [start, end] = self.ends(edge);
            let inward = (end - start).perp().try_normalize()?;
            let is_near = start.midpoint(end).distance(given) <= start.distance(end) + near;
            (is_near && inward.dot(centre - start) > margin).then_some((start, inward))
        });
        for (start, inward) in sides.clone() {
            point += inward * (2.0 * margin - inward.dot(point - start)).max(0.0);
        }
        // In a sharp corner, the step from one side crosses the other.
        let share = sides.map(|(start, inward)| {
            let lack = margin - inward.dot(point - start);
            if lack > 0.0 { lack / inward.dot(centre - point) } else { 0.0 }
        });
        point.lerp(centre, share.fold(0.0, f64::max))
    }

    /// Where an edge begins and ends.
    #[inline]
    pub(in crate::query) fn ends(&self, edge: u32) -> [DVec2; 2] {
        [self.point(edge), self.point(self.edge(edge).next)]
    }

    #[inline]
    fn corner(&self, edge: u32) -> Vec3 {
        lift(self.edge(edge).point, self.edge(edge).height)
    }

    /// The right and left ends of a portal, for one who leaves its cell by it.
    #[inline]
    pub(in crate::query) fn portal(&self, edge: u32) -> [Vec3; 2] {
        [self.corner(edge), self.corner(self.edge(edge).next)]
    }

    /// Extends a path's corridor across some edges. A step straight back undoes the one before.
    #[inline]
    pub(in crate::query) fn write_crossings(&self, crossed: &[u32], path: &mut Path) {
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
    pub(in crate::query) fn write_link(
        &self,
        mesh: &NavMesh,
        link: &LinkEdge,
        path: &mut Path,
    ) -> Option<PathLink> {
        let link = PathLink::new(mesh, link.link.0, link.link.1, path.portals.len())?;
        path.portals.push([link.entry.point; 2]);
        path.polygons.push(link.exit.polygon);
        path.links.push(link);
        Some(link)
    }

    pub(in crate::query) fn shrink_to_fit(&mut self) {
        self.polygons.shrink_to_fit();
        self.first_edges.shrink_to_fit();
        self.edges.shrink_to_fit();
        self.neighbours = Vec::new();
        self.vertices.shrink_to_fit();
        self.links.shrink_to_fit();
    }

    pub(in crate::query) fn bytes(&self) -> usize {
        size_of_val(&self.polygons[..])
            + size_of_val(&self.first_edges[..])
            + size_of_val(&self.edges[..])
            + size_of_val(&self.vertices[..])
            + size_of_val(&self.links[..])
    }
}
