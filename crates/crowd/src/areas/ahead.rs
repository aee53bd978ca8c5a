//! Finds where an agent is about to enter areas that want notice.
//!
//! Times are those at full speed, and links take none, so that notice may come early and does not come late.

use detour::{Polygon, Position};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::AreaRules;
use crate::agent::{Agent, Ground, level};

/// An agent looks ahead once in this many slices.
pub(super) const PERIOD: u32 = 4;
/// An entry that has been announced is kept up to this multiple of the notice.
const KEEPING: f32 = 1.5;

/// A place where an agent is due to enter an area.
#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub area: u8,
    pub point: Vec3,
    /// Whether it is time to say so.
    pub is_due: bool,
}

/// A walk in advance.
struct Preview<'a> {
    rules: &'a AreaRules,
    entries: &'a mut Vec<Entry>,
    point: Vec3,
    area: u8,
    /// The last area with notice that it has left, and where.
    left: Option<(u8, Vec3)>,
    seconds: f32,
    /// The seconds until the next look.
    interval: f32,
    /// Where no area changes it.
    speed: f32,
    /// Whether areas do.
    is_steered: bool,
    radius: f32,
}

impl Agent {
    /// Lists the entries on its path, or straight ahead if it has none. `here` is its ground and the area of that.
    pub(super) fn look_ahead(
        &self,
        ground: &Ground<'_>,
        here: Option<(Position, u8)>,
        (rules, entries): (&AreaRules, &mut Vec<Entry>),
        interval: f32,
    ) {
        entries.clear();
        let area = here.map(|(_, area)| area).or_else(|| self.link_area(ground));
        let Some(area) = area.filter(|_| rules.longest_notice > 0.0) else { return };
        let mut preview = Preview {
            rules,
            entries,
            point: self.point,
            area,
            left: None,
            seconds: 0.0,
            interval,
            speed: self.settings.speed,
            is_steered: true,
            radius: self.settings.radius,
        };
        if self.machine.is_following() {
            self.preview_corridor(ground, &mut preview);
        } else if let Some((here, _)) = here {
            let velocity = if self.is_steered() { self.wanted } else { self.velocity };
            (preview.speed, preview.is_steered) = (velocity.length(), false);
            preview.go_straight(ground, here, velocity);
        }
    }

    /// Ends, with `None`, at the horizon or at ground that is gone.
    fn preview_corridor(&self, ground: &Ground<'_>, preview: &mut Preview<'_>) -> Option<()> {
        let corridor = &self.route.corridor;
        let mut polygons = corridor.polygons().map_while(|id| ground.mesh.polygon(id));
        let mut before = polygons.next()?;
        if let Some(crossing) = self.rare.crossing {
            preview.land(crossing.way.exit, before.area());
        }
        let (mut portals, mut links) = (corridor.portals().fuse(), corridor.links().peekable());
        let mut corners = self.route.corners();
        for (step, polygon) in polygons.enumerate() {
            let portal = portals.next();
            // The search for the next link reads the whole corridor, so it waits until the portals end at one.
            let link = portal.is_none().then(|| links.next_if(|link| link.step == step)).flatten();
            if let Some(link) = link {
                preview.walk(link.entry.point, ground.mesh.link(link.link)?.area)?;
                preview.land(link.exit.point, polygon.area());
                corners = &[];
            } else {
                let ends = portal.unwrap_or_else(|| portal_between(before, polygon, preview.point));
                if corners.first().is_some_and(|corner| preview.is_at(*corner)) {
                    corners = &corners[1..];
                }
                preview.walk(crossing(ends, preview.point, corners.first()), polygon.area())?;
            }
            before = polygon;
        }
        Some(())
    }
}

impl Preview<'_> {
    fn horizon(&self, notice: f32) -> f32 {
        KEEPING * notice + 2.0 * self.interval
    }

    fn is_at(&self, point: Vec3) -> bool {
        self.point.xz().distance(point.xz()) < 0.05 * self.radius
    }

    fn go_straight(&mut self, ground: &Ground<'_>, from: Position, velocity: Vec2) {
        if velocity == Vec2::ZERO {
            return;
        }
        let to = from.point + level(velocity) * self.horizon(self.rules.longest_notice);
        let mut last = None;
        // A stale polygon has nothing ahead of it.
        let _ = ground.mesh.trace_ray(from, to, &ground.filter, |polygon| {
            if let Some(before) = last.replace(polygon) {
                let ends = portal_between(before, polygon, self.point);
                self.walk(crossing(ends, self.point, Some(&to)), polygon.area());
            }
        });
    }

    /// Walks to a point at which `area` begins, unless that is beyond the horizon.
    fn walk(&mut self, to: Vec3, area: u8) -> Option<()> {
        let factor = if self.is_steered { self.rules.of(self.area).speed_factor } else { 1.0 };
        self.seconds += self.point.xz().distance(to.xz()) / (self.speed * factor);
        (self.seconds <= self.horizon(self.rules.longest_notice)).then(|| self.land(to, area))
    }

    /// Goes in no time to a point at which `area` begins.
    fn land(&mut self, point: Vec3, area: u8) {
        self.point = point;
        let before = std::mem::replace(&mut self.area, area);
        if before == area {
            return;
        }
        // A body that spans the gap between two pieces of an area makes one visit of both.
        let is_same_visit = (self.left)
            .is_some_and(|(left, at)| left == area && at.distance(point) <= 2.0 * self.radius);
        let notice = self.rules.of(area).notice;
        if notice > 0.0 && self.seconds <= self.horizon(notice) && !is_same_visit {
            let is_due = self.seconds <= notice + self.interval;
            self.entries.push(Entry { area, point, is_due });
        }
        if self.rules.of(before).notice > 0.0 {
            self.left = Some((before, point));
        }
    }
}

/// Polygons that only share a corner have a portal of no width.
fn portal_between(from: Polygon<'_>, to: Polygon<'_>, near: Vec3) -> [Vec3; 2] {
    let portal = from.portal_to(to.id()).map(|portal| [portal.start, portal.end]);
    portal.unwrap_or_else(|| [to.closest_point(near).point; 2])
}

/// The point of a portal that is nearest to the line from `from` through `aim`, or with no aim to `from`.
fn crossing([start, end]: [Vec3; 2], from: Vec3, aim: Option<&Vec3>) -> Vec3 {
    let (along, offset) = ((end - start).xz(), (from - start).xz());
    let normal = aim.map(|aim| (*aim - from).xz().perp()).filter(|it| it.dot(along) != 0.0);
    let normal = normal.unwrap_or(along);
    let fraction = normal.dot(offset) / normal.dot(along);
    if fraction > 0.0 { start.lerp(end, fraction.min(1.0)) } else { start }
}
