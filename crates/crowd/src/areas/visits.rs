//! Begins and ends an agent's visits, each with its event.
//!
//! An agent enters with its centre and leaves with its whole body, so one that wavers on a border makes one visit.

use detour::Position;
use glam::{Vec3, Vec3Swizzles};

use super::AreaRules;
use super::ahead::Entry;
use crate::agent::{Agent, Expected, Ground, Visit, Visits};
use crate::{AgentId, Event, EventKind};

/// An expected visit is cancelled when the agent's way has not led there for this many seconds.
const GRACE_SECONDS: f32 = 1.0;
/// Two entries are the same if they are within two radii, and what the agent walks in this many seconds.
const DRIFT_SECONDS: f32 = 0.2;

/// One agent's visits, with what it takes to change them.
pub(super) struct VisitLog<'a> {
    visits: &'a mut Visits,
    events: &'a mut Vec<Event>,
    rules: &'a AreaRules,
    agent: AgentId,
    point: Vec3,
    radius: f32,
    speed: f32,
}

impl Agent {
    pub(super) fn visit_log<'a>(
        &'a mut self,
        rules: &'a AreaRules,
        events: &'a mut Vec<Event>,
    ) -> VisitLog<'a> {
        VisitLog {
            speed: self.settings.speed.max(self.velocity.length()),
            visits: self.visits.get_or_insert_default(),
            events,
            rules,
            agent: self.id,
            point: self.point,
            radius: self.settings.radius,
        }
    }
}

impl VisitLog<'_> {
    /// It has come to `here` in the last `seconds`.
    pub(super) fn stand(
        &mut self,
        ground: &mut Ground<'_>,
        here: Position,
        area: u8,
        seconds: f32,
    ) {
        let stride = self.radius + self.speed * seconds;
        let from = self.visits.last.replace(here).filter(|from| {
            from.polygon != here.polygon && from.point.xz().distance(here.point.xz()) <= stride
        });
        if let Some(from) = from {
            // One stride can clear a thin door. A stale polygon leaves nothing to trace.
            let _ = ground.mesh.trace_ray(from, here.point, &ground.filter, |polygon| {
                if polygon.id() != from.polygon && self.rules.of(polygon.area()).events {
                    self.enter(polygon.area(), polygon.closest_point(from.point).point);
                }
            });
        }
        let (Ground { mesh, filter, query }, radius) = (ground, self.radius);
        self.leave_unless(|visited| {
            let is_visited = |&id: &_| mesh.polygon(id).is_some_and(|it| it.area() == visited);
            visited == area
                || (query.neighbourhood(mesh, here, radius, filter))
                    .is_ok_and(|near| near.iter().any(is_visited))
        });
        self.enter(area, self.point);
    }

    /// Ground that is unloaded under an agent may come back, so its visits last until it moves.
    pub(super) fn stand_off_ground(&mut self) {
        if self
            .visits
            .last
            .is_some_and(|last| last.point.xz().distance(self.point.xz()) > self.radius)
        {
            self.visits.last = None;
            self.leave_unless(|_| false);
        }
    }

    pub(super) fn cross_link(&mut self, area: u8) {
        self.visits.last = None;
        self.leave_unless(|visited| visited == area);
        self.enter(area, self.point);
    }

    /// Squares the expected visits with the entries on its way, `seconds` after the last time. It stands in `area`.
    pub(super) fn expect(&mut self, entries: &mut Vec<Entry>, area: Option<u8>, seconds: f32) {
        let drift = self.drift();
        for visit in &mut self.visits.open {
            let Some(expected) = &mut visit.expected else { continue };
            let points = entries.iter().map(|it| (it.area == visit.area).then_some(it.point));
            *expected = match nearest(points, expected.entry, drift) {
                Some(index) => Expected { entry: entries.remove(index).point, missed: 0.0 },
                None => Expected { missed: expected.missed + seconds, ..*expected },
            };
        }
        for entry in entries.iter().filter(|entry| entry.is_due) {
            // One that has stepped out and still touches the area may well be back before the visit ends.
            if area == Some(entry.area) || !self.is_in(entry.area) {
                self.announce(entry.area, entry.point);
            }
        }
        self.end(EventKind::AreaCancelled, |visit| {
            visit.expected.is_some_and(|expected| expected.missed > GRACE_SECONDS)
        });
    }

    fn drift(&self) -> f32 {
        2.0 * self.radius + DRIFT_SECONDS * self.speed
    }

    fn is_in(&self, area: u8) -> bool {
        self.visits.open.iter().any(|visit| visit.area == area && visit.expected.is_none())
    }

    /// Adds an expected visit, and returns its index.
    fn announce(&mut self, area: u8, point: Vec3) -> usize {
        let visit = Visit { area, point, expected: Some(Expected { entry: point, missed: 0.0 }) };
        if self.rules.of(area).notice > 0.0 {
            self.events.push(event(self.agent, EventKind::AreaAhead, &visit));
        }
        self.visits.open.push(visit);
        self.visits.open.len() - 1
    }

    fn enter(&mut self, area: u8, point: Vec3) {
        if !self.rules.of(area).events || self.is_in(area) {
            return;
        }
        let entries = self.visits.open.iter().map(|visit| {
            visit.expected.filter(|_| visit.area == area).map(|expected| expected.entry)
        });
        let index = nearest(entries, point, self.drift());
        let index = index.unwrap_or_else(|| self.announce(area, point));
        let visit = &mut self.visits.open[index];
        visit.expected = None;
        self.events.push(event(self.agent, EventKind::AreaEntered, visit));
    }

    fn leave_unless(&mut self, mut touches: impl FnMut(u8) -> bool) {
        let rules = self.rules;
        self.end(EventKind::AreaLeft, |visit| {
            visit.expected.is_none() && !(rules.of(visit.area).events && touches(visit.area))
        });
    }

    fn end(&mut self, kind: EventKind, mut is_over: impl FnMut(&Visit) -> bool) {
        let ended = self.visits.open.extract_if(.., |visit| is_over(visit));
        self.events.extend(ended.map(|visit| event(self.agent, kind, &visit)));
    }
}

fn event(agent: AgentId, kind: EventKind, visit: &Visit) -> Event {
    Event { agent, kind, area: Some(visit.area), point: Some(visit.point) }
}

/// The index of the point that is nearest to `to`, if any is within `reach`.
fn nearest(points: impl Iterator<Item = Option<Vec3>>, to: Vec3, reach: f32) -> Option<usize> {
    let distances = points.enumerate().filter_map(|(index, it)| Some((index, it?.distance(to))));
    let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= reach).then_some(index)
}
