//! Questions about places. The answer for a point without ground is `undefined`.

use detour::{PointSampler, Position, Vec3};
use wasm_bindgen::prelude::*;

use crate::boundary::{Error, Result, ToJs, argument};
use crate::mesh::{Ground, Mesh};

/// The most random points of one call.
const MAX_POINTS: u32 = 10_000_000;

impl Mesh {
    /// Asks about the ground nearest to an argument, with no options but the filter.
    fn ask_at(
        &self,
        (name, point): (&str, &JsValue),
        options: &JsValue,
        query: &mut dyn FnMut(&mut Ground, Position) -> Result<JsValue>,
    ) -> Result<JsValue> {
        self.ask(options, &mut |ground, _| {
            ground.place(name, point)?.map_or(Ok(JsValue::UNDEFINED), |at| query(ground, at))
        })
    }
}

#[wasm_bindgen]
impl Mesh {
    pub fn nearest(&self, point: &JsValue, options: &JsValue) -> Result<JsValue> {
        self.ask(options, &mut |Ground { mesh, filter, .. }, options| {
            let reach = options.get("reach")?.unwrap_or(mesh.snap_reach());
            let place = mesh.nearest_within(argument::<Vec3>("point", point)?, reach, *filter);
            Ok(place.map(|place| place.point).to_js())
        })
    }

    #[wasm_bindgen(js_name = heightAt)]
    pub fn height_at(&self, point: &JsValue) -> Result<Option<f32>> {
        Ok(self.snapshot()?.height_at(argument::<Vec3>("point", point)?))
    }

    #[wasm_bindgen(js_name = polygonAt)]
    pub fn polygon_at(&self, point: &JsValue, options: &JsValue) -> Result<JsValue> {
        self.ask_at(("point", point), options, &mut |Ground { mesh, .. }, place| {
            let record = mesh.polygon(place.polygon).map(|polygon| {
                record! {
                    "id": polygon.id(), "area": mesh.settings().area_name(polygon.area()),
                    "flags": polygon.flags(), "corners": polygon.corners().collect::<Vec<_>>(),
                    "island": mesh.islands().of(polygon).map(|island| island.to_bits()),
                }
            });
            Ok(record.to_js())
        })
    }

    #[wasm_bindgen(js_name = moveAlongSurface)]
    pub fn move_along_surface(
        &self,
        start: &JsValue,
        end: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        let end: Vec3 = argument("end", end)?;
        self.ask_at(("start", start), options, &mut |ground, start| {
            Ok(ground.mesh.move_along_surface(start, end, ground.filter)?.point.to_js())
        })
    }

    #[wasm_bindgen(js_name = castRay)]
    pub fn cast_ray(&self, start: &JsValue, end: &JsValue, options: &JsValue) -> Result<JsValue> {
        let end: Vec3 = argument("end", end)?;
        self.ask_at(("start", start), options, &mut |ground, start| {
            let ray = ground.mesh.cast_ray(start, end, ground.filter)?;
            Ok(record! {
                "blocked": ray.is_blocked(), "point": ray.position().point,
                "normal": ray.wall().map(|wall| wall.normal()), "distance": ray.distance(),
            })
        })
    }

    #[wasm_bindgen(js_name = canWalkStraight)]
    pub fn can_walk_straight(
        &self,
        start: &JsValue,
        goal: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        self.ask(options, &mut |ground, _| {
            let ends = ground.place("start", start)?.zip(ground.place("goal", goal)?);
            let Some((from, to)) = ends else { return Ok(JsValue::FALSE) };
            Ok(ground.mesh.can_walk_straight(from, to, ground.filter)?.into())
        })
    }

    #[wasm_bindgen(js_name = nearestWall)]
    pub fn nearest_wall(&self, point: &JsValue, radius: f32, options: &JsValue) -> Result<JsValue> {
        self.ask_at(("point", point), options, &mut |ground, place| {
            let found = ground.query.nearest_wall(ground.mesh, place, radius, ground.filter)?;
            let record = found.map(|it| {
                record! {
                    "point": it.position.point, "normal": it.wall.normal(), "distance": it.distance,
                }
            });
            Ok(record.to_js())
        })
    }

    #[wasm_bindgen(js_name = wallsNear)]
    pub fn walls_near(&self, point: &JsValue, radius: f32, options: &JsValue) -> Result<JsValue> {
        self.ask_at(("point", point), options, &mut |ground, place| {
            let mut ends = Vec::new();
            let visit = |wall: detour::Wall| ends.extend([wall.start, wall.end]);
            ground.query.walls_near(ground.mesh, place, radius, ground.filter, visit)?;
            Ok(ends.to_js())
        })
    }

    /// The places for `bestPlace` to score, and how far the walk to each is.
    pub fn places(&self, centre: &JsValue, distance: f32, options: &JsValue) -> Result<JsValue> {
        self.ask(options, &mut |ground, options| {
            let spacing = options.get("spacing")?.unwrap_or(1.0);
            let (mut points, mut distances) = (Vec::new(), Vec::new());
            if let Some(centre) = ground.place("centre", centre)? {
                let Ground { mesh, filter, query, .. } = ground;
                query.best_place(mesh, centre, distance, spacing, *filter, |place| {
                    points.push(place.position.point);
                    distances.push(place.distance);
                    None
                })?;
            }
            Ok(record! { "points": points, "distances": distances })
        })
    }

    #[wasm_bindgen(js_name = randomPoints)]
    pub fn random_points(&self, count: &JsValue, options: &JsValue) -> Result<JsValue> {
        let count: u32 = argument("count", count)?;
        if count > MAX_POINTS {
            return Err(Error::invalid("count must be at most ten million"));
        }
        self.ask(options, &mut |ground, options| {
            let mut generator = fastrand::Rng::with_seed(options.need("seed")?);
            let (mesh, mut sampler) = (ground.mesh, PointSampler::new());
            match (options.get("centre")?, options.get("radius")?) {
                (None, None) => sampler.cover_mesh(mesh, ground.filter),
                (Some(centre), Some(radius)) => {
                    if let Some(centre) = ground.snap(centre) {
                        sampler.cover_circle(mesh, centre, radius, ground.filter)?;
                    }
                }
                _ => return Err(Error::invalid("give both centre and radius, or neither")),
            }
            let points = (0..count).map(|_| Some(sampler.sample(mesh, || generator.f32())?.point));
            let points: Option<Vec<_>> = points.collect();
            Ok(points
                .ok_or_else(|| Error::new("noGround", "there is no ground to draw from"))?
                .to_js())
        })
    }
}
