//! Improving the front of a corridor. A ray or a short search proposes other polygons, and they
//! are taken only if the string through them to the same corner costs no more.

use glam::Vec3;

use crate::path::step::{self, Shortcuts, Step, Way};
use crate::{Corridor, Error, Filter, NavMesh, Polygon, Position, Query, Waypoint};

/// A ray is matched against this many polygons of the corridor, and four more for each of its own.
const LOOK_AHEAD: usize = 32;
/// Two strings along one line may differ in cost by this share, from rounding alone.
const ROUNDING: f32 = 1e-5;

impl Corridor {
    /// Looks straight towards a point, and cuts across to the furthest polygon of the corridor in
    /// that line if doing so costs no more. Returns whether the corridor changed.
    ///
    /// Aimed at the second of the [`corners`](Self::corners) now and then, this takes out the
    /// needless turns that being pushed about leaves.
    ///
    /// # Errors
    /// If the walker's polygon is stale or the point is not finite.
    #[doc(alias = "optimizePathVisibility")]
    pub fn shortcut_towards(
        &mut self,
        mesh: &NavMesh,
        point: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
        query: &mut Query,
    ) -> Result<bool, Error> {
        let new = &mut query.shortcuts.new;
        new.clear();
        let mut last = None;
        mesh.trace_ray(self.position, point, filter, |polygon| {
            new.extend(last.replace(polygon).map(|from| Step::towards(from, polygon.id())));
        })?;

        let on_foot = self.steps.iter().take(LOOK_AHEAD + 4 * new.len());
        let reach = on_foot.take_while(|step| matches!(step.way, Way::Portal(..))).count() + 1;
        let on_ray = || new.iter().map(|step| step.polygon).chain(last.map(Polygon::id));
        let shared = (0..reach).rev().find_map(|index| {
            let polygon = step::polygon_at(&self.steps, index, self.goal);
            Some((index, on_ray().position(|other| other == polygon)?))
        });
        let (rejoins, ray_steps) = shared.unwrap_or_default();
        new.truncate(ray_steps);
        if new.iter().eq(self.steps.range(..rejoins)) {
            return Ok(false);
        }
        let anchor = self.corner_beyond(rejoins);
        new.extend(self.steps.range(rejoins..anchor.step));
        Ok(self.adopt(&mut query.shortcuts, mesh, anchor, filter))
    }

    /// Searches afresh for the way to the first corner that is at least `count` polygons ahead, or
    /// to the next link, and takes it if it costs no more. Returns whether the corridor changed.
    ///
    /// This finds the better side of an obstacle after the walker has strayed, which no ray can.
    ///
    /// # Errors
    /// If the walker's polygon or that corner's is stale.
    #[doc(alias = "optimizePathTopology")]
    pub fn replan_ahead(
        &mut self,
        mesh: &NavMesh,
        count: usize,
        filter: &(impl Filter + ?Sized),
        query: &mut Query,
    ) -> Result<bool, Error> {
        let anchor = self.corner_beyond(count);
        let mut path = std::mem::take(&mut query.shortcuts.path);
        let found = query.find_path(mesh, self.position, anchor.position, filter, &mut path);
        let Shortcuts { new, path: kept, .. } = &mut query.shortcuts;
        *kept = path;
        found?;
        new.clear();
        step::of_path(mesh, kept, new)?;
        let is_other_way = kept.is_complete() && !new.iter().eq(self.steps.range(..anchor.step));
        Ok(is_other_way && self.adopt(&mut query.shortcuts, mesh, anchor, filter))
    }

    /// The first corner at or after a step, or else the last. A bend will not do, since another way
    /// to it would not keep it.
    fn corner_beyond(&self, step: usize) -> Waypoint {
        let is_bend = |corner: &Waypoint| {
            let before = corner.step.checked_sub(1);
            before.is_some_and(|before| self.steps[before].bend() == Some(corner.position.point))
        };
        let mut last = None;
        let found = self
            .corners()
            .inspect(|&corner| last = Some(corner))
            .find(|corner| corner.step >= step && !is_bend(corner));
        found.or(last).unwrap_or_else(|| self.next_corner())
    }

    /// Puts the new steps in place of those before `anchor`, unless they are dearer.
    fn adopt(
        &mut self,
        Shortcuts { old, new, .. }: &mut Shortcuts,
        mesh: &NavMesh,
        anchor: Waypoint,
        filter: &(impl Filter + ?Sized),
    ) -> bool {
        old.clear();
        old.extend(self.steps.range(..anchor.step));
        let ends: (Vec3, Position) = (self.position.point, anchor.position);
        let old_cost = step::cost(mesh, old, ends, filter).unwrap_or(f32::INFINITY);
        let is_no_dearer = step::cost(mesh, new, ends, filter)
            .is_some_and(|cost| cost <= old_cost * (1.0 + ROUNDING));
        if is_no_dearer {
            self.steps.drain(..anchor.step);
            new.iter().rev().for_each(|&step| self.prepend(step));
        }
        is_no_dearer
    }

    /// Adds a step at the front, unless the step after it comes straight back.
    pub(super) fn prepend(&mut self, step: Step) {
        let returns = step::polygon_at(&self.steps, 1, self.goal) == step.polygon;
        if returns && step.is_plain() && self.steps.front().is_some_and(Step::is_plain) {
            self.steps.pop_front();
        } else {
            self.steps.push_front(step);
        }
    }
}
