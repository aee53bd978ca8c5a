//! An agent's path corridor, with the next corners and the triangle underfoot kept at hand.
//!
//! Most moves stay inside one triangle and aim at the same corner, and so touch neither mesh nor corridor. The
//! corridor's own position lags within the right polygon, and catches up when it is needed.

use detour::{Corridor, LinkId, NavMesh, Path, Polygon, PolygonId, Position, WaypointKind};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::triangle::{holds_disc, on_triangle};
use super::{AgentCurve, CornerKinds, Ground, NextCorners, TileSet};

/// A strayed agent looks this many polygons ahead for a way back into its corridor.
const REJOIN_WITHIN: usize = 12;

/// A corridor has room to grow by this many polygons, so that a push does not allocate.
const SPARE_POLYGONS: usize = 6;

#[derive(Clone, Debug)]
pub(crate) struct Route {
    /// Whether the corridor means anything. If not, it is kept for its memory.
    pub is_grounded: bool,
    pub ahead: NextCorners,
    /// The triangle underfoot, or one with no area.
    pub triangle: [Vec3; 3],
    pub corridor: Corridor,
    /// The tiles of the corridor and perhaps more, unless it has gained polygons since they were listed.
    pub tiles: Option<TileSet>,
    /// Made when an agent first follows a curve, and kept for its memory.
    pub curve: Option<Box<AgentCurve>>,
}

impl Default for Route {
    fn default() -> Self {
        let nowhere = Position { point: Vec3::ZERO, polygon: PolygonId::from_bits([u32::MAX; 3]) };
        Self {
            is_grounded: false,
            ahead: NextCorners::default(),
            triangle: NO_TRIANGLE,
            corridor: Corridor::new(nowhere),
            tiles: None,
            curve: None,
        }
    }
}

const NO_TRIANGLE: [Vec3; 3] = [Vec3::ZERO; 3];

impl Route {
    /// Stands at a place, or off the mesh, with nowhere to go.
    pub(crate) fn reset(&mut self, position: Option<Position>) {
        self.corridor.reset(position.unwrap_or(self.corridor.position()));
        (self.is_grounded, self.ahead, self.triangle) =
            (position.is_some(), NextCorners::default(), NO_TRIANGLE);
        self.tiles = None;
        self.forget_curve();
    }

    pub(crate) fn forget_curve(&mut self) {
        self.curve.iter_mut().for_each(|curve| curve.clear());
    }

    /// A set that holds every tile of the corridor.
    pub(crate) fn tiles(&mut self, mesh: &NavMesh) -> TileSet {
        let add = |mut tiles: TileSet, id| {
            tiles.insert(mesh.polygon(id)?.tile_key());
            Some(tiles)
        };
        if self.tiles.is_none() {
            let tiles = self.corridor.polygons().try_fold(TileSet::default(), add);
            self.tiles = tiles;
        }
        self.tiles.unwrap_or(TileSet::ALL)
    }

    #[inline]
    pub(crate) fn polygon(&self) -> Option<PolygonId> {
        self.is_grounded.then(|| self.corridor.position().polygon)
    }

    pub(crate) fn position_at(&self, point: Vec3) -> Option<Position> {
        self.polygon().map(|polygon| Position { point, polygon })
    }

    pub(crate) fn polygons(&self) -> impl Iterator<Item = PolygonId> {
        self.corridor.polygons().filter(|_| self.is_grounded)
    }

    pub(crate) fn corners(&self) -> &[Vec3] {
        let count = usize::from(self.ahead.kinds != CornerKinds::Unknown)
            + usize::from(self.ahead.is_turn());
        &self.ahead.corners[..count]
    }

    pub(crate) fn invalidate_corners(&mut self) {
        self.ahead.kinds = CornerKinds::Unknown;
    }

    /// Brings the corners up to date, if they are unknown or passed, or if `straighten` asks for a shortcut.
    #[inline]
    pub(crate) fn update_corners(
        &mut self,
        ground: &mut Ground<'_>,
        point: Vec3,
        straighten: bool,
    ) {
        if self.ahead.kinds == CornerKinds::Unknown
            || self.ahead.is_passed_by(point)
            || (straighten && self.ahead.is_turn())
        {
            self.recompute_corners(ground, point, straighten);
        }
    }

    fn recompute_corners(&mut self, ground: &mut Ground<'_>, point: Vec3, straighten: bool) {
        let before = self.ahead.corners[0];
        self.sync_corridor(ground, point);
        self.find_corners(point);
        // A new corner may be a mere vertex in the open, which the corridor bends round because the agent has strayed.
        if self.ahead.is_turn() && (straighten || self.ahead.corners[0] != before) {
            let end = self.corridor.goal().point;
            let mut cut_towards = |point| {
                self.corridor
                    .shortcut_towards(ground.mesh, point, &ground.filter, ground.query)
                    .unwrap_or(false)
            };
            // A ray to a vertex may end beside the corridor. One towards the end gives a second chance.
            if cut_towards(self.ahead.corners[1])
                || (straighten && self.ahead.kinds == CornerKinds::Turns && cut_towards(end))
            {
                self.tiles = None;
                self.find_corners(point);
            }
        }
    }

    /// Forgets what was known of the corridor before it was changed from outside.
    pub(crate) fn corridor_changed(&mut self, point: Vec3) {
        self.tiles = None;
        self.forget_curve();
        self.find_corners(point);
    }

    fn find_corners(&mut self, point: Vec3) {
        let mut corners = self.corridor.corners();
        let Some(first) = corners.next() else { return };
        let second = corners.next().unwrap_or(first);
        let kinds = match (first.kind, second.kind) {
            (WaypointKind::Corner, WaypointKind::End) => CornerKinds::TurnAndEnd,
            (WaypointKind::Corner, _) => CornerKinds::Turns,
            (WaypointKind::LinkEntry(_), _) => CornerKinds::Link,
            _ => CornerKinds::End,
        };
        self.ahead = NextCorners::new([first.position.point, second.position.point], kinds, false);
        self.ahead.turns_right = self.ahead.turn_from(point) > 0.0;
    }

    pub(crate) fn sync_corridor(&mut self, ground: &Ground<'_>, point: Vec3) -> Option<Position> {
        let behind = self.corridor.position();
        if behind.point.xz() == point.xz() {
            return Some(behind);
        }
        let reached = self.move_corridor_to(ground, point)?;
        if reached.polygon != behind.polygon {
            self.triangle = NO_TRIANGLE;
        }
        Some(reached)
    }

    fn move_corridor_to(&mut self, ground: &Ground<'_>, point: Vec3) -> Option<Position> {
        let known = [Some(self.corridor.position().polygon), self.corridor.polygons().nth(1)];
        let reached = self.corridor.move_to(ground.mesh, point, &ground.filter).ok()?;
        if !known.contains(&Some(reached.polygon)) {
            self.tiles = None;
        }
        Some(reached)
    }

    /// The point on the ground under `to`, if that is in the triangle underfoot.
    #[inline]
    pub(crate) fn move_in_triangle(&self, to: Vec3) -> Option<Vec3> {
        on_triangle(self.triangle, to.xz())
    }

    /// Moves over the mesh, along any wall in the way, and returns where the move ends. `None` if the ground is gone.
    pub(crate) fn slide(&mut self, ground: &mut Ground<'_>, from: Vec3, to: Vec2) -> Option<Vec3> {
        if let Some(point) =
            self.find_triangle(ground.mesh.polygon(self.corridor.position().polygon)?, to)
        {
            return Some(point);
        }
        self.sync_corridor(ground, from)?;
        let count = self.corridor.polygon_count();
        let reached = self.move_corridor_to(ground, Vec3::new(to.x, from.y, to.y))?;
        self.invalidate_corners();
        let polygon = ground.mesh.polygon(reached.polygon)?;
        self.find_triangle(polygon, reached.point.xz());
        if self.corridor.polygon_count() > count {
            self.rejoin(ground, polygon, reached.point);
        }
        Some(reached.point)
    }

    /// A corridor leads back the way that its agent has strayed. This cuts across instead, if a
    /// polygon further on is next door.
    fn rejoin(&mut self, ground: &mut Ground<'_>, polygon: Polygon<'_>, point: Vec3) {
        let further = || self.corridor.polygons().skip(2).take(REJOIN_WITHIN);
        let portals = polygon
            .portals()
            .filter_map(|portal| Some((further().position(|id| id == portal.neighbour)?, portal)));
        if let Some((_, portal)) = portals.max_by_key(|&(ahead, _)| ahead) {
            self.tiles = None;
            let beyond = point.lerp(portal.start.midpoint(portal.end), 1.05);
            let _ =
                self.corridor.shortcut_towards(ground.mesh, beyond, &ground.filter, ground.query);
        }
    }

    fn find_triangle(&mut self, polygon: Polygon<'_>, point: Vec2) -> Option<Vec3> {
        self.triangle = NO_TRIANGLE;
        if !polygon.contains([point.x, 0.0, point.y]) {
            return None;
        }
        polygon
            .triangles()
            .find_map(|triangle| on_triangle(triangle, point).inspect(|_| self.triangle = triangle))
    }

    /// Stops the corridor of an agent with no goal from growing behind it.
    pub(crate) fn trim_behind(&mut self) {
        self.corridor.reset(self.corridor.position());
    }

    /// Visits the direction and the distance of each wall that faces the point within `reach`.
    pub(crate) fn walls(
        &self,
        ground: &mut Ground<'_>,
        point: Vec3,
        reach: f32,
        mut visit: impl FnMut(Vec2, f32),
    ) {
        let Some(position) = self.position_at(point) else { return };
        let holds = |polygon: Polygon<'_>| holds_disc(polygon.corners(), point.xz(), reach);
        if holds_disc(self.triangle.into_iter(), point.xz(), reach)
            || ground.mesh.polygon(position.polygon).is_some_and(holds)
        {
            return;
        }
        // A stale polygon has no walls to avoid; the move that follows finds it out.
        let _ = ground.query.walls_near(ground.mesh, position, reach, &ground.filter, |wall| {
            let (along, offset, inward) =
                ((wall.end - wall.start).xz(), (point - wall.start).xz(), wall.normal().xz());
            // Beyond its ends, a wall's line would keep the agent from going round the corner.
            if (0.0..along.length_squared()).contains(&offset.dot(along))
                && offset.dot(inward) > -0.05 * reach
            {
                visit(-inward, offset.dot(inward).max(0.0));
            }
        });
    }

    /// Takes up a path that began, or is `joined_at` a place, at or near `point`. If it cannot, it is left standing where
    /// it was.
    pub(crate) fn adopt(
        &mut self,
        ground: &Ground<'_>,
        path: &Path,
        joined_at: Option<Position>,
        point: Vec3,
    ) -> bool {
        let here = self.position_at(point);
        self.reset(here);
        let is_here = |reached: Position| {
            Some(reached.polygon) == here.map(|here| here.polygon)
                || reached.point.distance(point) < 0.01 * ground.mesh.snap_reach().x
        };
        let adopted = self.corridor.set_path(ground.mesh, path).is_ok()
            && joined_at.is_none_or(|at| self.corridor.skip_to(ground.mesh, at, &ground.filter))
            && self.sync_corridor(ground, point).is_some_and(is_here);
        if !adopted {
            self.reset(here);
        }
        self.corridor.reserve(SPARE_POLYGONS);
        adopted
    }

    /// Drags the end towards `end`, and says whether it got there. If not, the end is put back.
    pub(crate) fn move_end_to(&mut self, ground: &Ground<'_>, end: Position) -> bool {
        let before = self.corridor.goal();
        self.tiles = None;
        let reached = self.corridor.move_goal_to(ground.mesh, end.point, &ground.filter);
        self.invalidate_corners();
        let is_there = reached.is_ok_and(|reached| {
            reached.point.distance(end.point) < 0.01 * ground.mesh.snap_reach().x
        });
        if !is_there {
            let _ = self.corridor.move_goal_to(ground.mesh, before.point, &ground.filter);
        }
        is_there
    }

    /// Skips to the far end of the next link, and returns the link and that end.
    pub(crate) fn take_link(&mut self, ground: &Ground<'_>) -> Option<(LinkId, Vec3)> {
        let link = self.corridor.cross_link(ground.mesh).ok()??;
        (self.ahead, self.triangle) = (NextCorners::default(), NO_TRIANGLE);
        self.forget_curve();
        Some((link.link, link.exit.point))
    }

    /// Whether its polygon is open, and is where the route takes it to be. An id from another mesh may name any polygon.
    pub(crate) fn is_on_open_ground(&self, ground: &Ground<'_>) -> bool {
        let Position { point, polygon } = self.corridor.position();
        let polygon =
            ground.mesh.polygon(polygon).filter(|polygon| self.is_grounded && polygon.is_open());
        polygon.is_some_and(|polygon| {
            let offset = (polygon.closest_point(point).point - point).abs();
            offset.cmple(ground.mesh.snap_reach() * 0.25).all()
        })
    }

    /// Cuts off what can no longer be walked, and says whether there was any. The first polygons are `unchanged`.
    pub(crate) fn trim(&mut self, ground: &Ground<'_>, unchanged: usize) -> bool {
        let was_cut =
            self.corridor.trim_beyond(ground.mesh, &ground.filter, unchanged).unwrap_or(true);
        if was_cut {
            self.forget_curve();
            self.invalidate_corners();
        }
        was_cut
    }
}
