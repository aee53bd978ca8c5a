//! What an edit of the mesh means to one agent: for its ground, and for its path.

use detour::{AreaFilter, Filter, Position};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::changes::{Changes, SeenMesh};
use super::escape::{Escape, escape_range};
use crate::Control;
use crate::agent::{Agent, Footing, Ground, PathState, Transition, Urgency};

/// After a failure, an agent waits this many seconds before it looks for ground or for a path again.
pub(super) const RETRY_SECONDS: f32 = 0.5;
/// An agent looks for a new way if an edit could cut its cost to this part.
pub(crate) const MUCH_BETTER: f32 = 0.8;
/// A move of more than this many radii is reported. A new bake shifts outlines by less.
const NOTICEABLE: f32 = 0.25;

impl Agent {
    pub(crate) fn notice_edits(
        &mut self,
        ground: &mut Ground<'_>,
        changes: &Changes,
        seen: Option<&SeenMesh>,
    ) {
        match self.machine.footing() {
            Footing::OnMesh | Footing::OnLink => {}
            Footing::OffMesh if changes.is_total => return self.find_ground(ground, true),
            Footing::OffMesh => return self.goal.retry_in = 0.0,
            Footing::Unknown | Footing::Unbound | Footing::OnDock => return,
        }
        if self.awaits_carrying() && !self.link_is_open(ground) {
            self.cancel_crossing();
        }
        if let Some(crossing) = self.rare.crossing.filter(|_| self.route.polygon().is_none()) {
            return self.change_landing(self.ground_at(ground, crossing.way.exit));
        }
        let first_touched = self.first_touched(ground, changes);
        let is_touched = first_touched.is_some();
        if first_touched == Some(0) && !self.route.is_on_open_ground(ground) {
            self.replace_ground(ground, seen);
        } else if first_touched.is_some_and(|first| self.route.trim(ground, first)) {
            self.cut_path();
        }
        if changes.is_total && self.machine.is_following() {
            self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        }
        let may_improve =
            self.machine.is_following() && (is_touched || self.may_gain(ground, changes));
        if may_improve || self.machine.is_cut_off() {
            self.machine.apply(Transition::SearchWanted(Urgency::Background));
        }
    }

    /// The index in its corridor of the first polygon in a changed tile.
    fn first_touched(&mut self, ground: &Ground<'_>, changes: &Changes) -> Option<usize> {
        self.route.tiles(ground.mesh).meets(&changes.columns).then_some(())?;
        self.route.polygons().position(|polygon| changes.touch(ground.mesh, polygon))
    }

    /// Has it leave ground that its new filter refuses, and plan again.
    pub(crate) fn notice_filter(&mut self, ground: &Ground<'_>) {
        let Some(start) = self.foothold() else { return };
        if ground.mesh.polygon(start.polygon).is_some_and(|own| !own.passes(&ground.filter)) {
            let (range, radius) = (escape_range(ground.mesh, &self.settings), self.settings.radius);
            let old_filter = &AreaFilter::default();
            let exit = Escape { old: ground.mesh, old_filter, start, range, radius }.find(ground);
            self.move_to_ground(exit.or(Some(start)));
        } else {
            if self.route.trim(ground, 0) {
                self.cut_path();
            }
            self.machine.apply(Transition::SearchWanted(Urgency::Urgent));
        }
    }

    /// Looks for ground: the nearest if it `may_snap`, and otherwise only under its feet.
    pub(super) fn find_ground(&mut self, ground: &Ground<'_>, may_snap: bool) {
        let found =
            if may_snap { ground.nearest(self.point) } else { self.ground_at(ground, self.point) };
        self.move_to_ground(found);
    }

    fn ground_at(&self, ground: &Ground<'_>, point: Vec3) -> Option<Position> {
        let radius = self.settings.radius;
        let reach =
            Vec3::splat(NOTICEABLE * radius).with_y(ground.mesh.settings().max_climb.max(radius));
        let found = ground.mesh.nearest_within(point, reach, &ground.filter)?;
        (found.point - point).abs().cmple(reach).all().then_some(found)
    }

    fn link_is_open(&self, ground: &Ground<'_>) -> bool {
        let link = self.rare.crossing.and_then(|crossing| ground.mesh.link(crossing.way.link));
        link.is_some_and(|link| link.flags != 0 && ground.filter.link_cost(link, 0.0).is_some())
    }

    fn may_gain(&self, ground: &Ground<'_>, changes: &Changes) -> bool {
        let (from, to) = (self.point, self.goal.path_end);
        let worth = MUCH_BETTER * self.goal.length_left * self.goal.mean_cost;
        changes.shortest_way_through(from, to) * ground.filter.least_cost() < worth
    }

    fn cut_path(&mut self) {
        if self.machine.is_following() {
            self.goal.path_end = self.route.corridor.goal().point;
        }
        self.machine.apply(Transition::PathCut);
    }

    /// Where it stands, or will land.
    pub(crate) fn foothold(&self) -> Option<Position> {
        self.route.position_at(self.rare.crossing.map_or(self.point, |crossing| crossing.way.exit))
    }

    fn replace_ground(&mut self, ground: &Ground<'_>, seen: Option<&SeenMesh>) {
        let Some(own) = self.foothold() else { return };
        let (range, radius) = (escape_range(ground.mesh, &self.settings), self.settings.radius);
        let exit = match seen.and_then(|seen| Some((&seen.mesh, seen.locate(own)?))) {
            Some((old, start)) => {
                Escape { old, old_filter: &ground.filter, start, range, radius }.find(ground)
            }
            None => self.ground_at(ground, own.point),
        };
        // Ground that is intact right up to an empty column has not been built on. The tile is away, and may return.
        let exit = exit.filter(|exit| {
            let before = exit.point.move_towards(own.point, 0.1 * radius);
            let [x, z] = ground.mesh.settings().column_at(before);
            exit.point.xz().distance(own.point.xz()) < NOTICEABLE * radius
                || ground.mesh.tiles_at(x, z).next().is_some()
        });
        let may_snap = seen.is_none_or(|seen| seen.is_replaced);
        self.move_to_ground(exit.or_else(|| ground.nearest(own.point).filter(|_| may_snap)));
    }

    fn move_to_ground(&mut self, found: Option<Position>) {
        if self.rare.crossing.is_some() {
            return self.change_landing(found);
        }
        self.route.reset(found);
        let Some(position) = found else {
            (self.velocity, self.goal.retry_in) = (Vec2::ZERO, RETRY_SECONDS);
            return self.machine.apply(Transition::GroundGone);
        };
        let is_moved = position.point.xz().distance(self.point.xz())
            > NOTICEABLE * self.settings.radius
            || (position.point.y - self.point.y).abs() > 0.5 * self.settings.height;
        let keeps_resting = matches!(self.machine.path(), PathState::Resting(_)) && !is_moved;
        self.machine.apply(if keeps_resting {
            Transition::PathCut
        } else {
            Transition::GroundFound
        });
        if self.settings.control == Control::Crowd {
            self.put_at(position.point);
            if is_moved {
                self.machine.apply(Transition::Displaced);
            }
        }
    }
}
