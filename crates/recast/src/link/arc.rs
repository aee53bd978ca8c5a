//! Tests whether an agent's body passes freely along a parabola.
//!
//! The parabola is cut into straight pieces. Along each, the body's upright cross-section sweeps a
//! sheared box, and a triangle is clipped to that box (Sutherland and Hodgman 1974). Unlike a bundle
//! of rays, this misses no railing or pole, however thin.

use std::cell::Cell;

use detour::internal::{self, Outline};
use detour::{MeshSettings, Vec3};
use glam::{Vec2, Vec3Swizzles};

use super::{Colliders, GeneratedLinkSettings, boxes_meet};
use crate::{Volume, VolumeEffect};

const PIECES: usize = 8;

/// An upright rectangle across the way, measured from the agent's feet.
#[derive(Clone, Copy)]
struct CrossSection {
    half_width: f32,
    bottom: f32,
    top: f32,
}

/// Tests arcs within one part of the world.
pub(crate) struct ArcTester<'a> {
    colliders: &'a dyn Colliders,
    obstacles: Vec<&'a Volume>,
    arc_height: f32,
    /// The body is full width only above the knees, or sloping ground beside an end would touch it.
    body: CrossSection,
    legs: CrossSection,
    /// Tried first, since one wall stops many arcs in a row.
    last_blocker: Cell<Option<[Vec3; 3]>>,
}

impl<'a> ArcTester<'a> {
    /// Prepares for arcs whose ends lie within `bounds`.
    pub(crate) fn new(
        colliders: &'a dyn Colliders,
        bounds: [Vec3; 2],
        agent: &MeshSettings,
        settings: &GeneratedLinkSettings,
    ) -> Self {
        // A simplified outline may come a little closer to a wall than the radius.
        let half_width = (0.75 * agent.agent_radius).max(0.25 * agent.cell_size);
        let knees = agent.max_climb.min(0.5 * agent.agent_height);
        let body = CrossSection { half_width, bottom: knees, top: agent.agent_height };
        let legs = CrossSection {
            half_width: 0.1 * half_width,
            bottom: agent.cell_height.min(knees),
            top: knees,
        };
        let mut arcs = Self {
            colliders,
            obstacles: Vec::new(),
            arc_height: settings.arc_height,
            body,
            legs,
            last_blocker: Cell::new(None),
        };
        arcs.obstacles = colliders.volumes_in(arcs.swept_bounds(bounds));
        arcs.obstacles.retain(|volume| volume.effect == VolumeEffect::Obstacle);
        arcs
    }

    pub(crate) fn is_clear(&self, start: Vec3, end: Vec3) -> bool {
        let arc = Arc::new(start, end, self.arc_height);
        let bounds = self.swept_bounds([start.min(end), start.max(end)]);
        let blocks = |triangle: [Vec3; 3]| {
            let [a, b, c] = triangle;
            boxes_meet([a.min(b).min(c), a.max(b).max(c)], bounds) && {
                let local = [arc.to_local(a), arc.to_local(b), arc.to_local(c)];
                arc.meets_triangle(local, self.body) || arc.meets_triangle(local, self.legs)
            }
        };
        if self.last_blocker.get().is_some_and(blocks) {
            return false;
        }
        if let Some(blocker) = self.colliders.find_triangle(bounds, &blocks) {
            self.last_blocker.set(Some(blocker));
            return false;
        }
        let mut near = self.obstacles.iter().filter(|volume| boxes_meet(volume.bounds(), bounds));
        !near.any(|volume| arc.meets_volume(volume, self.body))
    }

    fn swept_bounds(&self, [low, high]: [Vec3; 2]) -> [Vec3; 2] {
        let sides = Vec3::splat(self.body.half_width);
        [low - sides.with_y(0.0), high + sides.with_y(self.arc_height + self.body.top)]
    }
}

/// A parabola in its own frame: x runs along it in plan, y is up and z is across.
struct Arc {
    start: Vec3,
    direction: Vec2,
    /// The ends of the pieces, as x and y.
    feet: [Vec2; PIECES + 1],
}

impl Arc {
    fn new(start: Vec3, end: Vec3, arc_height: f32) -> Self {
        let offset = end - start;
        let apex = offset.y.max(0.0) + arc_height;
        // In free fall, time goes as the square root of the height.
        let (rise, fall) = (apex.sqrt(), (apex - offset.y).sqrt());
        let feet = std::array::from_fn(|index| {
            let share = index as f32 / PIECES as f32;
            let time = (rise + fall) * share - rise;
            Vec2::new(offset.xz().length() * share, apex - time * time)
        });
        Self { start, direction: offset.xz().normalize_or(Vec2::X), feet }
    }

    fn to_local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.start;
        Vec3::new(self.direction.dot(offset.xz()), offset.y, self.direction.perp_dot(offset.xz()))
    }

    fn meets_triangle(&self, triangle: [Vec3; 3], section: CrossSection) -> bool {
        let [a, b, c] = triangle;
        let bounds = [a.min(b).min(c), a.max(b).max(c)];
        self.feet.windows(2).any(|piece| {
            let (from, to) = (piece[0], piece[1]);
            let low = Vec3::new(from.x, from.y.min(to.y) + section.bottom, -section.half_width);
            let high = Vec3::new(to.x, from.y.max(to.y) + section.top, section.half_width);
            boxes_meet(bounds, [low, high]) && {
                let slope = (to.y - from.y) / (to.x - from.x);
                let over_feet = |point: Vec3| point.y - from.y - (point.x - from.x) * slope;
                let strip = clip(&triangle, |point| point.z, low.z, high.z);
                let slice = clip(&strip, |point| point.x, low.x, high.x);
                !clip(&slice, over_feet, section.bottom, section.top).is_empty()
            }
        })
    }

    /// Steps along the arc by less than the body's width, so that no volume fits between two steps.
    fn meets_volume(&self, volume: &Volume, body: CrossSection) -> bool {
        let [low, high] = volume.bounds().map(|corner| corner.y - self.start.y);
        let steps = (self.feet[1].x / body.half_width).ceil().max(4.0) as usize;
        self.feet.windows(2).any(|piece| {
            (0..=steps).map(|step| piece[0].lerp(piece[1], step as f32 / steps as f32)).any(
                |feet| {
                    let plan = self.start.xz() + self.direction * feet.x;
                    feet.y < high
                        && feet.y + body.top > low
                        && volume.shape.reaches(plan, volume.margin + body.half_width)
                },
            )
        })
    }
}

/// The part of a convex outline where a linear measure lies between two values.
fn clip(outline: &[Vec3], measure: impl Fn(Vec3) -> f32, low: f32, high: f32) -> Outline {
    internal::clip(&internal::clip(outline, |point| measure(point) - low), |point| {
        high - measure(point)
    })
}
