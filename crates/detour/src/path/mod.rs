//! The answer to a path search: a corridor of polygons, and the string pulled through it.

mod crossings;
mod draft;
pub(crate) mod funnel;
mod link_crossing;
mod refraction;
pub(crate) mod step;

use std::fmt;

use glam::Vec3;

pub use self::crossings::CrossingKind;
pub(crate) use self::crossings::drape;
pub(crate) use self::draft::{Crossing, Draft};
use self::funnel::{lies_on, next_corner, slack};
pub(crate) use self::link_crossing::WideCrossing;
pub(crate) use self::refraction::refract;
use crate::mesh::{PointLink, check_point};
use crate::{Error, Filter, LinkId, NavMesh, PolygonId, Position, plan};

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
#[doc(alias = "dtStatus")]
pub enum PathStatus {
    /// The path ends at the goal.
    Complete,
    /// There is no way to the goal. The path ends as close to it as can be reached.
    Unreachable,
    /// There is no way over the loaded part of a [streamed](NavMesh::set_streamed) mesh, but there
    /// may be one over the rest. The path ends where its [remainder](Path::remainder) leaves the
    /// loaded ground or, without one, as close to the goal as can be reached.
    Unloaded,
    /// The search is not over. The path ends as close to the goal as it has come.
    BudgetSpent,
    /// An end is not on the mesh, and the path is empty.
    #[default]
    OffMesh,
}

impl fmt::Display for PathStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Complete => "complete",
            Self::Unreachable => "unreachable",
            Self::Unloaded => "unloaded",
            Self::BudgetSpent => "budget spent",
            Self::OffMesh => "off the mesh",
        })
    }
}

/// A link that a path takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PathLink {
    /// It leads from the polygon at this index of the corridor to the next.
    pub step: usize,
    /// Which link it is.
    pub link: LinkId,
    /// Where the path enters it.
    pub entry: Position,
    /// Where the path leaves it.
    pub exit: Position,
}

impl PathLink {
    pub(crate) fn new(link: PointLink<'_>, end: u8) -> Option<Self> {
        link.way_from(end).map(|[entry, exit]| Self { step: 0, link: link.id, entry, exit })
    }

    /// The way by one of the exits of a polygon's tile.
    pub(crate) fn by_exit(mesh: &NavMesh, polygon: PolygonId, place: usize) -> Option<Self> {
        let exit = mesh.known(polygon).slot.exits.as_ref()?.get(place)?;
        Self::new(mesh.links.by_exit(exit), exit.end)
    }

    pub(crate) fn length(&self) -> f32 {
        self.entry.point.distance(self.exit.point)
    }

    /// Whether the link is still open, and still leads between the same places.
    pub fn is_valid(&self, mesh: &NavMesh) -> bool {
        let attached = mesh.links.entries.get(self.link.0);
        let is_own = |link: PointLink<'_>| {
            (0..2).any(|end| link.way_from(end) == Some([self.entry, self.exit]))
        };
        attached.is_some_and(|attached| attached.point_links().any(is_own))
            || WideCrossing::of(mesh, *self).is_some()
    }
}

/// Why a path has a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WaypointKind {
    /// It begins here.
    Start,
    /// It turns here.
    Corner,
    /// It passes straight on into another polygon.
    Crossing,
    /// It enters a link, which leads to the next point.
    LinkEntry(LinkId),
    /// It leaves a link.
    LinkExit(LinkId),
    /// It ends here.
    End,
}

/// A point of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// The point, with the polygon in which the path goes on from it.
    pub position: Position,
    /// Why it is there.
    pub kind: WaypointKind,
    /// The index of that polygon in the corridor.
    pub step: usize,
}

/// A way across the mesh. Pass the same one to search after search to reuse its memory.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Path {
    pub(crate) status: PathStatus,
    pub(crate) polygons: Vec<PolygonId>,
    pub(crate) links: Vec<PathLink>,
    points: Vec<Vec3>,
    /// For each point, its kind and step.
    roles: Vec<(WaypointKind, u32)>,
    /// The portal between each polygon and the next. Where a link joins them, its entry.
    pub(crate) portals: Vec<[Vec3; 2]>,
    pub(crate) remainder: Vec<Vec3>,
    pub(crate) remainder_cost: f32,
}

impl Path {
    /// An empty path.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the search ended.
    pub fn status(&self) -> PathStatus {
        self.status
    }

    /// Whether it ends at the goal.
    pub fn is_complete(&self) -> bool {
        self.status == PathStatus::Complete
    }

    /// The start, each corner, the two ends of each link, and the end.
    #[doc(alias = "findStraightPath", alias = "funnel", alias = "string pulling")]
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The same points, each with its polygon and its reason.
    pub fn waypoints(
        &self,
    ) -> impl ExactSizeIterator<Item = Waypoint> + DoubleEndedIterator + Clone {
        self.points.iter().zip(&self.roles).map(|(&point, &(kind, step))| Waypoint {
            position: Position { point, polygon: self.polygons[step as usize] },
            kind,
            step: step as usize,
        })
    }

    /// The corridor: each polygon is joined to the next by a portal or by one of the links.
    pub fn polygons(&self) -> &[PolygonId] {
        &self.polygons
    }

    /// The links that it takes, in order.
    pub fn links(&self) -> &[PathLink] {
        &self.links
    }

    /// The rest of an [`Unloaded`](PathStatus::Unloaded) path, if the streamed file has a coarse
    /// graph with a way: points from the path's end to the goal, about one for each tile, and about
    /// what walking them costs. The lines between them may cross walls.
    pub fn remainder(&self) -> Option<(&[Vec3], f32)> {
        (!self.remainder.is_empty()).then_some((&self.remainder, self.remainder_cost))
    }

    /// Where it begins, unless it is empty.
    pub fn start(&self) -> Option<Position> {
        self.waypoints().next().map(|waypoint| waypoint.position)
    }

    /// Where it ends, unless it is empty.
    pub fn end(&self) -> Option<Position> {
        self.waypoints().next_back().map(|waypoint| waypoint.position)
    }

    /// The length of the straight lines between its points.
    pub fn length(&self) -> f32 {
        self.points.windows(2).fold(0.0, |sum, pair| sum + f64::from(pair[0].distance(pair[1])))
            as f32
    }

    /// The same, seen from above.
    pub fn plan_length(&self) -> f32 {
        self.points
            .windows(2)
            .fold(0.0, |sum, pair| sum + f64::from(plan::distance(pair[0], pair[1]))) as f32
    }

    /// Whether it can still be walked: its polygons are joined, its links are valid, and the
    /// filter allows those links and all polygons after the first.
    pub fn is_valid(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> bool {
        let mut links = self.links.iter().peekable();
        self.polygons.iter().enumerate().all(|(step, &id)| {
            let Some(polygon) =
                mesh.polygon(id).filter(|polygon| step == 0 || polygon.passes(filter))
            else {
                return false;
            };
            match links.next_if(|link| link.step == step) {
                Some(taken) => {
                    let link_cost = |link| filter.link_cost(link, taken.length());
                    taken.is_valid(mesh) && mesh.link(taken.link).and_then(link_cost).is_some()
                }
                None => self
                    .polygons
                    .get(step + 1)
                    .is_none_or(|&next| polygon.portal_to(next).is_some()),
            }
        })
    }

    /// Becomes the shortest way through a corridor of your own, from `start` in its first polygon
    /// to `end` in its last. Points outside those polygons are moved into them. Where no portal
    /// joins two polygons, a link is taken. A stretch that comes straight back is left out.
    ///
    /// The status is [`Unreachable`](PathStatus::Unreachable) if the polygons stop short of `end`.
    ///
    /// # Errors
    /// If a polygon is stale or is not joined to the next, or a point is not finite. The path is
    /// then empty.
    pub fn pull_through(
        &mut self,
        mesh: &NavMesh,
        polygons: &[PolygonId],
        start: impl Into<Vec3>,
        end: impl Into<Vec3>,
    ) -> Result<PathStatus, Error> {
        self.clear();
        let result = self.take_corridor(mesh, polygons, [start.into(), end.into()]);
        result.inspect_err(|_| self.clear()).map(|()| self.status)
    }

    fn take_corridor(
        &mut self,
        mesh: &NavMesh,
        polygons: &[PolygonId],
        [start, goal]: [Vec3; 2],
    ) -> Result<(), Error> {
        [start, goal].into_iter().try_for_each(check_point)?;
        Error::require(!polygons.is_empty(), "a corridor", "at least one polygon")?;
        let start = mesh.require(polygons[0])?.closest_point(start);
        let end = mesh.require(polygons[polygons.len() - 1])?.closest_point(goal);
        self.polygons.push(start.polygon);
        for pair in polygons.windows(2) {
            let (polygon, next) = (mesh.require(pair[0])?, mesh.require(pair[1])?.id());
            let step = self.polygons.len() - 1;
            if polygon.portal_to(next).is_none() {
                let way = mesh.links_from(polygon).find(|(_, [_, exit])| exit.polygon == next);
                Error::require(way.is_some(), "each polygon of a corridor", "joined to the next")?;
                self.links.extend(way.map(|(link, [entry, exit])| PathLink {
                    step,
                    link,
                    entry,
                    exit,
                }));
            } else if self.walked_in_from() == Some(next) {
                self.polygons.pop();
                continue;
            }
            self.polygons.push(next);
        }
        self.find_portals(mesh);
        self.pull_string(start.point, end.point);
        self.slide_links(mesh);
        self.status = if stands_for(mesh, end, goal) {
            PathStatus::Complete
        } else {
            PathStatus::Unreachable
        };
        Ok(())
    }

    /// The last polygon but one, if a portal and not a link leads on from it.
    fn walked_in_from(&self) -> Option<PolygonId> {
        let step = self.polygons.len().checked_sub(2)?;
        self.links.last().is_none_or(|link| link.step != step).then(|| self.polygons[step])
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        (self.status, self.remainder_cost) = (PathStatus::OffMesh, 0.0);
        self.remainder.clear();
        self.clear_line();
    }

    /// Leaves the status and the remainder.
    #[inline]
    pub(crate) fn clear_line(&mut self) {
        self.polygons.clear();
        self.links.clear();
        self.points.clear();
        self.roles.clear();
        self.portals.clear();
    }

    /// A derived `clone_from` would allocate.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.status = other.status;
        self.polygons.clone_from(&other.polygons);
        self.links.clone_from(&other.links);
        self.points.clone_from(&other.points);
        self.roles.clone_from(&other.roles);
        self.portals.clone_from(&other.portals);
        self.remainder.clone_from(&other.remainder);
        self.remainder_cost = other.remainder_cost;
    }

    /// Finishes a corridor that was written goal first, with each link's step counting the
    /// polygons after it.
    pub(crate) fn turn_corridor_round(&mut self) {
        self.polygons.reverse();
        self.links.reverse();
        for link in &mut self.links {
            link.step = self.polygons.len() - 1 - link.step;
        }
    }

    /// Extends the corridor by a link.
    pub(crate) fn extend_by_link(&mut self, link: PathLink) {
        self.links.push(PathLink { step: self.portals.len(), ..link });
        self.portals.push([link.entry.point; 2]);
        self.polygons.push(link.exit.polygon);
    }

    /// Fills in the portals of a corridor of this very mesh.
    pub(crate) fn find_portals(&mut self, mesh: &NavMesh) {
        self.portals.clear();
        let mut links = self.links.iter().peekable();
        for (step, pair) in self.polygons.windows(2).enumerate() {
            self.portals.push(match links.next_if(|link| link.step == step) {
                Some(link) => [link.entry.point; 2],
                None => match mesh.known(pair[0]).portal_to(pair[1]) {
                    Some(portal) => [portal.start, portal.end],
                    // Only a faulty mesh has portals that lead one way.
                    None => [mesh.known(pair[1]).centre().point; 2],
                },
            });
        }
    }

    /// Finds the points from the portals.
    pub(crate) fn pull_string(&mut self, start: Vec3, end: Vec3) {
        self.begin_string(start);
        let mut step = 0;
        for index in 0..self.links.len() {
            let link = self.links[index];
            self.pull_leg(step..link.step, link.entry.point);
            self.string_link(link);
            step = link.step + 1;
        }
        self.pull_leg(step..self.portals.len(), end);
        self.end_string(end);
    }

    fn pull_leg(&mut self, mut portals: std::ops::Range<usize>, end: Vec3) {
        let mut apex = self.points[self.points.len() - 1];
        while let Some((index, corner)) =
            next_corner(apex, self.portals[portals.clone()].iter().copied(), end)
        {
            (apex, portals.start) = (corner, portals.start + index + 1);
            self.push(corner, WaypointKind::Corner, portals.start);
        }
    }

    #[inline]
    pub(crate) fn begin_string(&mut self, start: Vec3) {
        self.points.push(start);
        self.roles.push((WaypointKind::Start, 0));
    }

    pub(crate) fn string_link(&mut self, link: PathLink) {
        self.push(link.entry.point, WaypointKind::LinkEntry(link.link), link.step);
        self.push(link.exit.point, WaypointKind::LinkExit(link.link), link.step + 1);
    }

    #[inline]
    pub(crate) fn end_string(&mut self, end: Vec3) {
        self.push(end, WaypointKind::End, self.portals.len());
    }

    /// Adds a point, in place of a corner that turns out to be no turn.
    #[inline]
    pub(crate) fn push(&mut self, point: Vec3, kind: WaypointKind, step: usize) {
        if let ([.., before, corner], [.., (WaypointKind::Corner, _)]) =
            (&self.points[..], &self.roles[..])
            && lies_on(*before, point, *corner)
        {
            self.points.pop();
            self.roles.pop();
        }
        self.points.push(point);
        self.roles.push((kind, step as u32));
    }
}

/// Whether a place is at a point, or is the ground to which a search would snap that point.
fn stands_for(mesh: &NavMesh, place: Position, point: Vec3) -> bool {
    let is_at = |point: Vec3| {
        plan::distance(place.point, point) <= slack(place.point, mesh.settings().tile_width)
            && (place.point.y - point.y).abs() <= mesh.settings().max_climb
    };
    is_at(point)
        || mesh
            .nearest(point)
            .is_some_and(|near| near.polygon == place.polygon || is_at(near.point))
}
