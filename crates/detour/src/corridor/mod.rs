//! A path that is being walked. Its polygons are kept in a queue with the way out of each, so
//! moving either end touches only that end, and finding corners does not touch the mesh.

mod bends;
#[cfg(feature = "serde")]
mod saved;
mod shortcut;
pub(crate) mod wide_link;

use std::collections::VecDeque;

use glam::Vec3;

use crate::path::funnel::stands_in;
use crate::path::step::{self, Step, Way};
use crate::{Error, Filter, NavMesh, Path, PathLink, Polygon, PolygonId, Position, Waypoint};

/// The polygons between a walker and its goal, kept right as either moves.
///
/// Each frame, steer towards the first of [`corners`](Self::corners) and report the move with
/// [`move_to`](Self::move_to). Being pushed aside needs no new search. A corridor borrows nothing,
/// and once warm it allocates nothing. It keeps the path's bends at changes of cost, so the walker
/// stays on a cheap road.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let outline = [[0., 0.], [9., 0.], [9., 2.], [2., 2.], [2., 9.], [0., 9.]];
/// # let corners = outline.map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mesh = builder.build()?;
/// let path = mesh.find_path([8.0, 0.0, 1.0], [1.0, 0.0, 8.0]);
/// let mut corridor = detour::Corridor::from_path(&mesh, &path)?;
/// while corridor.position().point.distance(corridor.goal().point) > 0.01 {
///     let corner = corridor.next_corner().position.point;
///     let next = corridor.position().point.move_towards(corner, 0.1);
///     corridor.move_to(&mesh, next, mesh.filter())?;
/// }
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "saved::Saved", into = "saved::Saved")
)]
#[doc(alias = "dtPathCorridor")]
pub struct Corridor {
    position: Position,
    goal: Position,
    /// Every polygon but the goal's.
    steps: VecDeque<Step>,
}

impl Corridor {
    /// A corridor that is already at its goal.
    pub fn new(position: Position) -> Self {
        Self { position, goal: position, steps: VecDeque::new() }
    }

    /// A corridor from a path's start to its end.
    ///
    /// # Errors
    /// If the path is empty, or its polygons are stale or no longer joined.
    pub fn from_path(mesh: &NavMesh, path: &Path) -> Result<Self, Error> {
        let mut corridor = Self::new(ends(path)?[0]);
        corridor.set_path(mesh, path)?;
        Ok(corridor)
    }

    /// Puts the walker and the goal at one place, keeping the memory.
    pub fn reset(&mut self, position: Position) {
        (self.position, self.goal) = (position, position);
        self.steps.clear();
    }

    /// Takes up a path, from its start to its end. If the walker has moved since the search, call
    /// [`move_to`](Self::move_to) next.
    ///
    /// # Errors
    /// If the path is empty, or its polygons are stale or no longer joined. The corridor then ends
    /// where the walker was.
    pub fn set_path(&mut self, mesh: &NavMesh, path: &Path) -> Result<(), Error> {
        self.reset(self.position);
        let [start, end] = ends(path)?;
        mesh.require(end.polygon)?;
        step::of_path(mesh, path, &mut self.steps).inspect_err(|_| self.steps.clear())?;
        (self.position, self.goal) = (start, end);
        Ok(())
    }

    /// Puts the walker at a place in one of the corridor's polygons, and drops those before it. Many
    /// walkers with one goal can so share one path. Only the bends at which this walker's costs
    /// change are kept. Returns `false`, with nothing changed, if the polygon is not in the corridor.
    pub fn skip_to(
        &mut self,
        mesh: &NavMesh,
        position: Position,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        let Some(passed) = self.polygons().position(|id| id == position.polygon) else {
            return false;
        };
        self.steps.drain(..passed);
        self.position = position;
        self.adapt_bends(mesh, filter);
        true
    }

    /// Makes room for this many more polygons, so that straying into them allocates nothing.
    pub fn reserve(&mut self, additional: usize) {
        self.steps.reserve(additional);
    }

    /// Where the walker is.
    #[inline]
    pub fn position(&self) -> Position {
        self.position
    }

    /// Where the corridor ends.
    #[inline]
    pub fn goal(&self) -> Position {
        self.goal
    }

    /// Its polygons, from the walker's to the goal's.
    pub fn polygons(&self) -> impl DoubleEndedIterator<Item = PolygonId> + Clone {
        self.steps.iter().map(|step| step.polygon).chain([self.goal.polygon])
    }

    /// How many polygons it has: at least one.
    pub fn polygon_count(&self) -> usize {
        self.steps.len() + 1
    }

    /// The portals up to the next link or the goal, each as its right end and then its left.
    #[inline]
    pub fn portals(&self) -> impl Iterator<Item = [Vec3; 2]> + Clone {
        self.steps.iter().map_while(|step| match step.way {
            Way::Portal(ends, _) => Some(ends),
            Way::Link(..) => None,
        })
    }

    /// The links ahead, in order.
    pub fn links(&self) -> impl Iterator<Item = PathLink> + Clone {
        (0..self.steps.len()).filter_map(|index| self.link_at(index))
    }

    /// The turns ahead, each worked out when it is asked for. The last is the goal, or the entry
    /// of the next link.
    #[inline]
    #[doc(alias = "findCorners")]
    pub fn corners(&self) -> impl Iterator<Item = Waypoint> + Clone {
        step::corners(&self.steps, self.position.point, self.goal)
    }

    /// The first of [`corners`](Self::corners): the point to steer towards.
    #[inline]
    pub fn next_corner(&self) -> Waypoint {
        step::corner_after(&self.steps, 0, self.position.point, self.goal)
    }

    /// Writes the way from the walker to the goal, or to the entry of the next link, over `path`, as
    /// [`Query::find_curve`](crate::Query::find_curve) takes it.
    pub fn path_ahead(&self, path: &mut Path) {
        path.clear();
        path.status = crate::PathStatus::Complete;
        path.portals.extend(self.portals());
        path.polygons.extend(self.polygons().take(path.portals.len() + 1));
        path.begin_string(self.position.point);
        for Waypoint { position, kind, step } in self.corners() {
            match kind {
                crate::WaypointKind::Corner => path.push(position.point, kind, step),
                _ => path.end_string(position.point),
            }
        }
    }

    /// Moves the walker towards a point as [`NavMesh::move_along_surface`] does, and returns where
    /// it ends. The corridor shrinks behind it, or grows to wherever it has strayed.
    ///
    /// # Errors
    /// If the walker's polygon is stale or the point is not finite. Nothing has then changed.
    #[inline]
    #[doc(alias = "movePosition")]
    pub fn move_to(
        &mut self,
        mesh: &NavMesh,
        point: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Position, Error> {
        let (mut last, mut has_strayed) = (self.position.polygon, false);
        self.position = mesh.trace_move(self.position, point, filter, |polygon| {
            if polygon.id() != last {
                has_strayed = self.enter(mesh, polygon, last, filter);
                last = polygon.id();
            }
        })?;
        if has_strayed {
            self.lead_back(mesh, filter);
        }
        self.pass_portals_at_position(mesh, filter);
        Ok(self.position)
    }

    /// A walker who has reached a corner is beyond every portal that ends there. Otherwise a
    /// corridor that goes right round the corner would call it back for ever.
    #[inline]
    fn pass_portals_at_position(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        while let Some(&Step { way: Way::Portal(ends, bend), .. }) = self.steps.front()
            && stands_in(self.position.point, ends)
            && let Some(next) = mesh.polygon(step::polygon_at(&self.steps, 1, self.goal))
            && next.passes(filter)
            && (bend.is_none() || !self.leaves_too_early(mesh, 1, filter))
        {
            self.position = next.closest_point(self.position);
            self.steps.pop_front();
        }
    }

    /// Returns whether the walker has left the corridor.
    fn enter(
        &mut self,
        mesh: &NavMesh,
        polygon: Polygon<'_>,
        from: PolygonId,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        let ahead = self.polygons().position(|id| id == polygon.id());
        let passed = ahead.filter(|&passed| !self.leaves_too_early(mesh, passed, filter));
        match passed {
            Some(passed) => drop(self.steps.drain(..passed)),
            None => self.steps.push_front(Step::towards(polygon, from)),
        }
        passed.is_none()
    }

    /// Moves the goal in the same way, to follow something that walks.
    ///
    /// # Errors
    /// If the goal's polygon is stale or the point is not finite. Nothing has then changed.
    #[doc(alias = "moveTargetPosition")]
    pub fn move_goal_to(
        &mut self,
        mesh: &NavMesh,
        point: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Position, Error> {
        let mut last = None;
        self.goal = mesh.trace_move(self.goal, point, filter, |polygon| {
            if let Some(from) = last.replace(polygon) {
                match self.steps.iter().rposition(|step| step.polygon == polygon.id()) {
                    Some(index) => self.steps.truncate(index),
                    None => self.steps.push_back(Step::towards(from, polygon.id())),
                }
            }
        })?;
        Ok(self.goal)
    }

    /// Puts the walker at the far end of the next link and returns that link, if there is one.
    /// Call it when the walker is near enough to the link's entry.
    ///
    /// # Errors
    /// If the link has been removed, closed or moved. Nothing has then changed.
    pub fn cross_link(&mut self, mesh: &NavMesh) -> Result<Option<PathLink>, Error> {
        let Some(link) = self.links().next() else { return Ok(None) };
        if !link.is_valid(mesh) {
            return Err(Error::StaleLink(link.link));
        }
        self.steps.drain(..=link.step);
        self.position = link.exit;
        Ok(Some(link))
    }

    /// Whether it can still be walked to its goal. That can only change when the filter or
    /// [`NavMesh::revision`] does.
    pub fn is_valid(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> bool {
        self.is_valid_ahead(mesh, filter, usize::MAX)
    }

    /// As [`is_valid`](Self::is_valid), for the walker's polygon and the next `count`.
    pub fn is_valid_ahead(
        &self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        count: usize,
    ) -> bool {
        mesh.polygon(self.position.polygon).is_some()
            && (0..self.steps.len().min(count)).all(|index| self.can_leave(mesh, index, filter))
    }

    /// Cuts off whatever can no longer be walked, so that the walker can go on while a new path is
    /// found. The goal moves to the end of what is left. Returns whether anything was cut.
    ///
    /// If the walker's own polygon is stale, it is put on the nearest ground, with its goal there.
    ///
    /// # Errors
    /// If its polygon is stale and no ground is within [`NavMesh::snap_reach`].
    pub fn trim(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<bool, Error> {
        self.trim_beyond(mesh, filter, 0)
    }

    /// As [`trim`](Self::trim), when the first `count` polygons are known to be unchanged.
    ///
    /// # Errors
    /// As for `trim`.
    pub fn trim_beyond(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        count: usize,
    ) -> Result<bool, Error> {
        if let Err(stale) = mesh.require(self.position.polygon) {
            self.reset(mesh.nearest_within(self.position, mesh.snap_reach(), filter).ok_or(stale)?);
            return Ok(true);
        }
        let Some(last) = (count.saturating_sub(1)..self.steps.len())
            .find(|&index| !self.can_leave(mesh, index, filter))
        else {
            return Ok(false);
        };
        let Step { polygon, way } = self.steps[last];
        self.goal = mesh.require(polygon)?.closest_point(match way {
            Way::Portal([right, left], _) => right.midpoint(left),
            Way::Link(_, [entry, _]) => entry,
        });
        self.steps.truncate(last);
        Ok(true)
    }

    fn link_at(&self, index: usize) -> Option<PathLink> {
        let Step { polygon, way: Way::Link(link, [entry, exit]) } = self.steps[index] else {
            return None;
        };
        let entry = Position { point: entry, polygon };
        let exit =
            Position { point: exit, polygon: step::polygon_at(&self.steps, index + 1, self.goal) };
        Some(PathLink { step: index, link, entry, exit })
    }

    /// Whether the way out of one step is as it was, and leads to ground that the filter allows.
    fn can_leave(&self, mesh: &NavMesh, index: usize, filter: &(impl Filter + ?Sized)) -> bool {
        let (step, next) = (self.steps[index], step::polygon_at(&self.steps, index + 1, self.goal));
        mesh.polygon(next).is_some_and(|next| next.passes(filter))
            && match self.link_at(index) {
                Some(link) => link.is_valid(mesh) && step.link_cost(mesh, filter).is_some(),
                None => {
                    let portal = mesh.polygon(step.polygon).and_then(|from| from.portal_to(next));
                    portal
                        .is_some_and(|it| step.way == Way::Portal([it.start, it.end], step.bend()))
                }
            }
    }
}

fn ends(path: &Path) -> Result<[Position; 2], Error> {
    let empty = Error::InvalidValue { name: "a corridor's path", expected: "on the mesh" };
    path.start().zip(path.end()).map(Into::into).ok_or(empty)
}
