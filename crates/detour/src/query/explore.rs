//! Dijkstra's search outwards from one place, with a node for each polygon. A polygon is entered
//! at the point of its portal that is nearest to where the last one was entered.

use glam::Vec3;

use crate::mesh::clamp_cost;
use crate::mesh::{check_point, check_radius, start_of};
use crate::scratch::Marks;
use crate::scratch::OpenList;
use crate::{
    Error, Filter, NavMesh, Path, PathLink, PathStatus, Polygon, PolygonId, Position, plan,
};

/// A polygon that an [`Exploration`] reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reached {
    /// The polygon, and where it was entered.
    pub entry: Position,
    /// What the way there costs, from entry to entry. A pulled path may cost less.
    pub cost: f32,
    /// The polygon before it, unless it is the start's.
    pub parent: Option<PolygonId>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    entry: Position,
    cost: f32,
    parent: Option<u32>,
    link: Option<PathLink>,
    settled: bool,
}

/// The polygons that can be reached from a place within a circle or a convex shape, cheapest
/// first, and the way to each. Reuse one to reuse its memory.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mesh = builder.build()?;
/// let guard = mesh.nearest([4.0, 0.0, 4.0]).unwrap();
/// let mut nearby = detour::Exploration::new();
/// nearby.within_circle(&mesh, guard, 12.0, mesh.filter())?;
/// for reached in nearby.reached() {
///     println!("{} at cost {}", reached.entry.polygon, reached.cost);
/// }
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "Dijkstra")]
pub struct Exploration {
    nodes: Vec<Node>,
    /// The settled nodes, by rising cost.
    order: Vec<u32>,
    marks: Marks<Option<u32>>,
    open: OpenList,
}

impl Exploration {
    /// One that has reached nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Explores through the portals that meet a circle, seen from above, and the links that have
    /// both ends in it. The radius may be infinite.
    ///
    /// # Errors
    /// If the centre's polygon is stale, its point is not finite or the radius is negative.
    /// Nothing is then reached.
    #[doc(alias = "findPolysAroundCircle")]
    pub fn within_circle(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<(), Error> {
        self.order.clear();
        check_radius(radius)?;
        let meets = |start, end| {
            plan::distance_squared_to_segment(start, end, centre.point) <= radius * radius
        };
        self.begin(mesh, centre)?;
        while self.step(mesh, filter, meets).is_some() {}
        Ok(())
    }

    /// As [`within_circle`](Self::within_circle), for a convex outline wound either way.
    ///
    /// # Errors
    /// If the start's polygon is stale, a point is not finite, or the outline is not convex or has
    /// no area. Nothing is then reached.
    #[doc(alias = "findPolysAroundShape")]
    pub fn within_shape(
        &mut self,
        mesh: &NavMesh,
        start: Position,
        outline: &[impl Into<Vec3> + Copy],
        filter: &(impl Filter + ?Sized),
    ) -> Result<(), Error> {
        self.order.clear();
        let corners = outline.iter().map(|&corner| corner.into());
        corners.clone().try_for_each(check_point)?;
        let edges = || corners.clone().zip(corners.clone().cycle().skip(1));
        let first = corners.clone().next().unwrap_or_default();
        let area: f32 = edges().map(|(a, b)| plan::side(first, a, b)).sum();
        let depth = |(a, b), point| plan::side(a, b, point) * area.signum();
        let is_inside = |(a, b): (Vec3, Vec3), point: Vec3| {
            depth((a, b), point) >= -2.0 * plan::rounding(b) * plan::distance(a, point)
        };
        // A star also turns the same way at every corner, but an outermost corner is outside an edge.
        let outermost =
            corners.clone().fold(first, |a, b| if (b.x, b.z) < (a.x, a.z) { b } else { a });
        let is_convex = edges().zip(edges().cycle().skip(1)).all(|((a, b), (_, c))| {
            is_inside((a, b), c) && (is_inside((a, b), outermost) || is_inside((b, outermost), a))
        });
        Error::require(area != 0.0 && is_convex, "a shape", "convex and have an area")?;

        let meets = |start, end| {
            let (mut enters, mut leaves) = (0.0_f32, 1.0_f32);
            for edge in edges() {
                match [depth(edge, start), depth(edge, end)] {
                    [from, to] if from < 0.0 && to < 0.0 => return false,
                    [from, to] if from < 0.0 => enters = enters.max(from / (from - to)),
                    [from, to] if to < 0.0 => leaves = leaves.min(from / (from - to)),
                    _ => {}
                }
            }
            enters <= leaves
        };
        self.begin(mesh, start)?;
        while self.step(mesh, filter, meets).is_some() {}
        Ok(())
    }

    /// What was reached, by rising cost, beginning with the start's polygon.
    pub fn reached(&self) -> impl ExactSizeIterator<Item = Reached> + DoubleEndedIterator + Clone {
        self.order.iter().map(|&index| {
            let Node { entry, cost, parent, .. } = self.nodes[index as usize];
            let parent = parent.map(|parent| self.nodes[parent as usize].entry.polygon);
            Reached { entry, cost, parent }
        })
    }

    /// Writes the way from the start to a place over `path`, without another search. If the
    /// place's polygon was not reached, or ground on the way has since been closed, the path is
    /// empty and the answer is `false`.
    ///
    /// # Errors
    /// If a polygon or link on the way has gone stale, or the point is not finite. The path is
    /// then empty.
    #[doc(alias = "getPathFromDijkstraSearch")]
    pub fn path_to(&self, mesh: &NavMesh, to: Position, path: &mut Path) -> Result<bool, Error> {
        path.clear();
        let end = start_of(mesh, to)?.closest_point(to);
        let node = |index: u32| &self.nodes[index as usize];
        let last = self
            .order
            .iter()
            .map(|&index| node(index))
            .find(|node| node.entry.polygon == to.polygon);
        let way_back = std::iter::successors(last, |later| later.parent.map(node));
        for node in way_back.clone() {
            if !mesh.require(node.entry.polygon)?.is_open() && node.parent.is_some() {
                return Ok(false);
            }
            if let Some(link) = node.link.filter(|link| !link.is_valid(mesh)) {
                return Err(Error::StaleLink(link.link));
            }
        }
        for node in way_back {
            path.polygons.push(node.entry.polygon);
            path.links.extend(node.link.map(|link| PathLink { step: path.polygons.len(), ..link }));
        }
        if last.is_some() {
            path.turn_corridor_round();
            path.find_portals(mesh);
            path.pull_string(node(0).entry.point, end.point);
            path.slide_links(mesh);
            path.status = PathStatus::Complete;
        }
        Ok(last.is_some())
    }

    pub(super) fn begin(&mut self, mesh: &NavMesh, start: Position) -> Result<(), Error> {
        let polygon = start_of(mesh, start)?;
        self.nodes.clear();
        self.order.clear();
        self.marks.clear();
        self.open.clear();
        let entry = polygon.closest_point(start);
        self.offer(polygon, Node { entry, cost: 0.0, parent: None, link: None, settled: false });
        Ok(())
    }

    /// Settles the cheapest polygon that is left, and returns its entry and cost. `meets` says
    /// whether a segment is at least partly within bounds.
    pub(super) fn step(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        meets: impl Fn(Vec3, Vec3) -> bool,
    ) -> Option<(Position, f32)> {
        let mut popped = std::iter::from_fn(|| self.open.pop());
        let (_, index) = popped.find(|&(_, index)| !self.nodes[index as usize].settled)?;
        let node = &mut self.nodes[index as usize];
        node.settled = true;
        node.entry = mesh.known(node.entry.polygon).closest_point(node.entry);
        let Node { entry: here, cost, .. } = *node;
        self.order.push(index);

        let polygon = mesh.known(here.polygon);
        let rate = clamp_cost(filter.cost(polygon));
        let cost_to = |point| cost + rate * plan::distance(here.point, point);
        let child =
            |entry, cost, link| Node { entry, cost, link, parent: Some(index), settled: false };
        polygon.for_each_portal(|_, portal| {
            let beyond = mesh.beside(polygon, portal.neighbour);
            if meets(portal.start, portal.end) && beyond.passes(filter) {
                let point = plan::closest_on_segment(portal.start, portal.end, here.point);
                let entry = Position { point, polygon: portal.neighbour };
                self.offer(beyond, child(entry, cost_to(point), None));
            }
        });
        for (place, [entry, exit], link_cost) in mesh.allowed_links(polygon, filter) {
            if [entry, exit].iter().all(|end| meets(end.point, end.point)) {
                let link = PathLink::by_exit(mesh, here.polygon, place);
                self.offer(
                    mesh.known(exit.polygon),
                    child(exit, cost_to(entry.point) + link_cost, link),
                );
            }
        }
        Some((here, cost))
    }

    fn offer(&mut self, polygon: Polygon<'_>, node: Node) {
        let index = *self.marks.of(polygon).get_or_insert(self.nodes.len() as u32);
        match self.nodes.get_mut(index as usize) {
            None => self.nodes.push(node),
            Some(old) if !old.settled && node.cost < old.cost => *old = node,
            Some(_) => return,
        }
        self.open.push(node.cost, index);
    }
}
