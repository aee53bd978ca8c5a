//! The calls on a mesh that the entry `recast-nav/query` leaves out, for the code that they take.

use detour::{Curve, CurveSettings, CurveStatus, MeshBuilder, MeshSettings};
use wasm_bindgen::prelude::*;

use crate::boundary::{Error, Fields, FromJs, Points, Result, ToJs, argument, for_each};
use crate::mesh::{Ground, Mesh};

/// The most samples of one curve.
const MAX_SAMPLES: f32 = 1e6;

choices!(CurveStatus {
    "complete": Complete, "noRoom": NoRoom, "budgetSpent": BudgetSpent, "offMesh": Empty,
});

#[wasm_bindgen]
impl Mesh {
    #[wasm_bindgen(js_name = fromPolygons)]
    pub fn from_polygons(positions: &JsValue, faces: &JsValue, agent: &JsValue) -> Result<Self> {
        let mut settings = MeshSettings::default();
        Fields::read(agent, |fields| {
            update!(fields, settings {
                "agentRadius": agent_radius, "agentHeight": agent_height, "maxClimb": max_climb,
            });
            Ok(())
        })?;
        let mut builder = MeshBuilder::new(settings);
        for vertex in argument::<Points>("positions", positions)?.0 {
            builder.add_vertex(vertex);
        }
        let mut add = |face: &JsValue| {
            builder.add_face(&Vec::<u32>::from_js(face)?, 0, 1);
            Ok(())
        };
        for_each(faces, &mut add).map_err(|error| error.within("faces"))?;
        Ok(builder.build()?.into())
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.snapshot()?.to_bytes())
    }

    #[wasm_bindgen(js_name = toSnapshot)]
    pub fn to_snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.snapshot()?.to_snapshot())
    }

    #[wasm_bindgen(js_name = forRadius)]
    pub fn for_radius(&self, radius: f32) -> Result<Self> {
        Ok(self.snapshot()?.for_radius(radius)?.into_owned().into())
    }

    #[wasm_bindgen(js_name = setRadii)]
    pub fn set_radii(&self, radii: &JsValue) -> Result {
        let radii: Vec<f32> = argument("radii", radii)?;
        self.edit(|mesh| mesh.set_radii(&radii))
    }

    #[wasm_bindgen(js_name = findCurve)]
    pub fn find_curve(
        &self,
        start: &JsValue,
        goal: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        self.ask(options, &mut |ground, options| {
            let mut settings = CurveSettings::default();
            update!(options, settings {
                "wallDistance": wall_distance, "cornerRadius": corner_radius,
                "turningRadius": turning_radius, "heading": heading, "mayReverse": may_reverse,
            });
            let spacing: f32 = options.get("spacing")?.unwrap_or(0.25);
            ground.search(argument("start", start)?, argument("goal", goal)?, false)?;
            let (Ground { mesh, filter, query, path }, mut curve) = (ground, Curve::new());
            let status = match query.find_curve(mesh, path, *filter, &settings, &mut curve)? {
                CurveStatus::Complete => path.status().to_js(),
                other => other.to_js(),
            };
            let steps = (curve.length() / spacing).ceil();
            if !(spacing > 0.0 && steps < MAX_SAMPLES) {
                return Err(Error::invalid(
                    "spacing must be above 0, and give under a million points",
                ));
            }
            let (mut points, mut directions, mut reversing) = (Vec::new(), Vec::new(), Vec::new());
            for step in (0..=steps as u32).filter(|_| !path.points().is_empty()) {
                let sample = curve.sample(mesh, curve.length().min(step as f32 * spacing))?;
                points.push(sample.position.point);
                directions.push(sample.direction);
                reversing.push(u8::from(sample.is_reversing));
            }
            Ok(record! {
                "status": status, "length": curve.length(), "points": points,
                "directions": directions, "reversing": reversing,
            })
        })
    }
}
