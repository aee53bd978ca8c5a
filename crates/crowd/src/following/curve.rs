//! Steers along a curve that is made from the agent's corridor, in place of from corner to corner.

use detour::{CurveSettings, Error};
use glam::{Vec2, Vec3Swizzles};

use crate::agent::{Agent, AgentCurve, Chord, CornerKinds, Ground, NextCorners, Transition, level};

/// A chord turns by at most this angle.
const CHORD_ANGLE: f32 = 0.15;
/// The curve keeps at least this many radii from walls, since no agent follows it exactly.
const LEAST_WALL_DISTANCE: f32 = 0.25;
/// A vehicle plans with this multiple of its turning radius, and keeps the rest for corrections.
const TURNING_RESERVE: f32 = 1.1;
/// The most poses that one search for a vehicle expands.
const BUDGET: usize = 4000;
/// The parts of its acceleration that an agent plans to turn with, and to brake with.
const TURNING: f32 = 0.6;
const BRAKING: f32 = 0.6;
/// The least seconds between two curves for one path, and after a search that failed.
const REMAKE_SECONDS: f32 = 0.5;
const RETRY_SECONDS: f32 = 4.0;
/// An agent gives up a curve from which it is this many radii away.
const STRAY_RADII: f32 = 2.0;
/// It looks for a wall between itself and its curve once in this many slices.
const LOOKING_PERIOD: u32 = 8;
/// After this delay, in seconds, one without a turning radius heads for its corners again.
const HELD_UP_DELAY: f32 = 0.5;

/// Where an agent is beside its chord.
struct Place {
    chord: Chord,
    direction: Vec2,
    length: f32,
    along: f32,
    aside: f32,
}

impl AgentCurve {
    /// Moves on to the chord that a point is beside. There is none beyond the last.
    fn advance(&mut self, point: Vec2, tolerance: f32) -> Option<Place> {
        loop {
            let &[Chord { end: start, .. }, chord, ..] = self.chords.get(self.current..)? else {
                return None;
            };
            let (direction, length) = (chord.end - start).normalize_and_length();
            let (along, aside) = (direction.dot(point - start), direction.perp_dot(point - start));
            if along < length - tolerance {
                return Some(Place { chord, direction, length, along, aside });
            }
            self.current += 1;
        }
    }
}

impl Agent {
    /// As `follow_route`, for an agent whose settings ask for a curve.
    #[inline(never)]
    pub(super) fn follow_curve(
        &mut self,
        ground: &mut Ground<'_>,
        seconds: f32,
        tick: u32,
    ) -> Vec2 {
        // This also brings it to rest at its goal, and onto a link.
        let direct = self.follow_route(ground, seconds);
        let is_held_up = self.stuck.delay > HELD_UP_DELAY || self.is_outside_pack();
        if direct == Vec2::ZERO || !self.is_vehicle() && is_held_up {
            return direct;
        }
        let mut curve = self.route.curve.take().unwrap_or_default();
        let is_looking = tick.wrapping_add(self.id.index).is_multiple_of(LOOKING_PERIOD);
        let wanted = match self.find_place(ground, &mut curve, seconds, is_looking) {
            Some(place) if self.is_vehicle() || curve.current + 2 < curve.chords.len() => {
                self.limit_by(direct, self.track_chord(&place, seconds))
            }
            None if self.is_vehicle() => self.halt(&curve),
            _ => direct,
        };
        self.route.curve = Some(curve);
        wanted
    }

    /// Its place on a curve that is still good, which is made anew if need be.
    fn find_place(
        &mut self,
        ground: &mut Ground<'_>,
        curve: &mut AgentCurve,
        seconds: f32,
        is_looking: bool,
    ) -> Option<Place> {
        let (point, radius) = (self.point.xz(), self.settings.radius);
        let tolerance = 0.25 * self.arrival_tolerance().min(0.1 * radius);
        curve.wait = (curve.wait - seconds).max(0.0);
        let place = curve.advance(point, tolerance);
        if place.is_none() && self.is_at_end_of(curve) {
            return None;
        }
        let place = place.filter(|place| {
            place.aside.abs().max(-place.along) <= STRAY_RADII * radius
                && !(is_looking && self.is_cut_off(ground, place))
        });
        let goal = self.route.corridor.goal().point.xz();
        if curve.wait > 0.0 || place.is_some() && curve.goal == goal {
            return place;
        }
        if self.make_curve(ground, curve).is_err() {
            curve.clear();
        }
        curve.goal = goal;
        let has_failed = !curve.is_complete && !curve.chords.is_empty();
        curve.wait = if has_failed { RETRY_SECONDS } else { REMAKE_SECONDS };
        curve.advance(point, tolerance)
    }

    fn is_at_end_of(&self, curve: &AgentCurve) -> bool {
        let near = (0.5 * self.settings.radius).max(self.arrival_tolerance());
        curve.is_complete
            && !curve.chords.is_empty()
            && self.distance_to_corner(CornerKinds::End) <= near
    }

    /// Whether a wall is between it and its chord a little further on, after a push or an edit.
    fn is_cut_off(&self, ground: &Ground<'_>, place: &Place) -> bool {
        let reach = self.settings.radius + self.velocity.length();
        let target =
            place.chord.end - place.direction * (place.length - place.along - reach).max(0.0);
        let from = self.route.position_at(self.point);
        let ray = from.map(|from| ground.mesh.cast_ray(from, level(target), &ground.filter));
        ray.is_none_or(|ray| ray.is_ok_and(|ray| ray.is_blocked() && ray.fraction() < 0.99))
    }

    /// A vehicle with no curve left stops. One that has just missed its goal does not circle it.
    fn halt(&mut self, curve: &AgentCurve) -> Vec2 {
        if self.is_at_end_of(curve) {
            self.come_to_rest();
        } else if !curve.is_complete && !curve.chords.is_empty() {
            self.machine.apply(Transition::GotStuck);
        }
        Vec2::ZERO
    }

    fn make_curve(&mut self, ground: &mut Ground<'_>, own: &mut AgentCurve) -> Result<(), Error> {
        let (mesh, settings) = (ground.mesh, self.settings);
        let mut wanted = CurveSettings::default()
            .with_wall_distance(settings.wall_distance.max(LEAST_WALL_DISTANCE * settings.radius))
            .with_corner_radius(settings.corner_radius)
            .with_turning_radius(
                (TURNING_RESERVE * settings.turning_radius).min(1e6),
                level(if self.is_vehicle() { self.heading } else { Vec2::ZERO }),
            );
        (wanted.may_reverse, wanted.budget) = (settings.may_reverse, BUDGET);
        own.clear();
        self.route.sync_corridor(ground, self.point);
        self.route.corridor.path_ahead(&mut own.path);
        let AgentCurve { chords, path, curve, .. } = own;
        ground.query.find_curve(mesh, path, &ground.filter, &wanted, curve)?;
        chords.push(Chord { end: self.point.xz(), ..Chord::default() });
        for (from, to) in curve.joints().zip(curve.joints().skip(1)) {
            let middle = curve.sample(mesh, from.midpoint(to))?;
            let is_reversing = middle.is_reversing;
            // A left turn is a negative one in the plane of X and Z.
            let curvature = if is_reversing { middle.curvature } else { -middle.curvature };
            let count = ((to - from) * curvature.abs() / CHORD_ANGLE).ceil().max(1.0);
            for index in 1..=count as u32 {
                let distance = from + (to - from) * (index as f32 / count);
                let end = curve.sample(mesh, distance)?.position.point.xz();
                if end != chords[chords.len() - 1].end {
                    chords.push(Chord { end, curvature, is_reversing, end_speed_squared: 0.0 });
                }
            }
        }
        own.is_complete = own.curve.is_complete();
        let ends_at_link = own.is_complete && self.route.corridor.links().next().is_some();
        self.plan_speeds(
            &mut own.chords,
            if ends_at_link { self.turning_speed_squared(0.0) } else { 0.0 },
        );
        Ok(())
    }

    /// Works back from the end, so that the agent brakes in time for each turn and change of gear.
    fn plan_speeds(&self, chords: &mut [Chord], mut speed_squared: f32) {
        for index in (1..chords.len()).rev() {
            chords[index].end_speed_squared = speed_squared;
            let (before, chord) = (chords[index - 1], chords[index]);
            let (direction, length) = (chord.end - before.end).normalize_and_length();
            let earlier = (before.end - chords[index.saturating_sub(2)].end).normalize_or_zero();
            speed_squared = match before.is_reversing == chord.is_reversing {
                true => self.speed_squared_on(&chord, length),
                false => 0.0,
            }
            .min(self.turning_speed_squared(earlier.dot(direction)));
        }
    }

    /// The square of the highest speed that a chord allows, at a distance from its end.
    fn speed_squared_on(&self, chord: &Chord, left: f32) -> f32 {
        let crate::AgentSettings { acceleration, turn_rate, .. } = self.settings;
        let turnable =
            if turn_rate > 0.0 { turn_rate / TURNING_RESERVE / chord.curvature } else { 1e6 };
        (chord.end_speed_squared + 2.0 * BRAKING * acceleration * left)
            .min(TURNING * acceleration / chord.curvature.abs())
            .min((turnable * turnable).min(1e12))
    }

    /// The velocity along the arc that a chord stands for, turned towards it if the agent is beside it.
    fn track_chord(&self, place: &Place, seconds: f32) -> Vec2 {
        let Place { chord, direction, length, along, aside } = *place;
        let stride = self.velocity.length() * seconds;
        let on_chord = along.clamp(0.0, length);
        let tangent = chord.curvature * (on_chord + 0.5 * stride - 0.5 * length);
        let aside = aside + 0.5 * chord.curvature * on_chord * (length - on_chord);
        let reach = (2.0 * self.settings.radius).max(0.5 * self.settings.turning_radius);
        let slope = (tangent - aside / reach.max(2.0 * stride)).clamp(-1.0, 1.0);
        let left = (length - along - 0.5 * stride).max(0.5 * (length - along));
        Vec2::new(1.0, slope).normalize().rotate(direction)
            * self.speed_squared_on(&chord, left).sqrt().min(self.top_speed())
    }

    /// Keeps to the speed of the direct way where that allows for a goal's standoff or a link's queue.
    fn limit_by(&self, direct: Vec2, velocity: Vec2) -> Vec2 {
        let NextCorners { kinds, corners: [corner, _], .. } = self.route.ahead;
        match kinds {
            CornerKinds::Link if direct.dot((corner - self.point).xz()) < 0.0 => direct,
            CornerKinds::End | CornerKinds::Link => velocity.clamp_length_max(direct.length()),
            _ => velocity,
        }
    }
}
