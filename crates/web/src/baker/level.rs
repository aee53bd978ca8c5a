//! Geometry to bake.

use detour::{MeshSettings, Vec3};
use recast::{Level, LevelSettings, Scene, Selector};
use wasm_bindgen::prelude::*;

use crate::boundary::{Error, Fields, Points, Result, for_each, list};
use crate::settings::area;

fn geometry(given: &JsValue, names: &MeshSettings) -> Result<Level> {
    Fields::read(given, |fields| {
        let Points(vertices) = fields.need("positions")?;
        let indices =
            fields.get("indices")?.unwrap_or_else(|| Vec::from_iter(0..vertices.len() as u32));
        let (triangles, []) = indices.as_chunks() else {
            return Err(Error::invalid(
                "a triangle takes three indices, or three points without them",
            ));
        };
        let mut level = Level::new(vertices, triangles.iter().copied())?;
        if let Some(transform) = fields.get("transform")? {
            level = level.transformed(transform)?;
        }
        level.set_area(Selector::All, area(fields, "area", names)?.unwrap_or(0));
        level.set_walkable(Selector::All, fields.get("walkable")?.unwrap_or(true));
        level.set_solid(Selector::All, fields.get("solid")?.unwrap_or(false));
        // These are for the caller to pick parts by.
        fields.get::<JsValue>("name")?;
        fields.get::<JsValue>("material")?;
        Ok(level)
    })
}

/// One piece of geometry, or an array of them.
pub(super) fn level(given: &JsValue, names: &MeshSettings) -> Result<Level> {
    let mut level = Level::default();
    let read = match given.is_array() {
        true => for_each(given, &mut |part| Ok(level.append(&geometry(part, names)?)?)),
        false => geometry(given, names).map(|whole| level = whole),
    };
    read.map(|()| level).map_err(|error| error.within("level"))
}

#[wasm_bindgen(js_name = readObj)]
pub fn read_obj(bytes: &[u8]) -> Result<JsValue> {
    let level = Scene::from_obj(bytes)?.flatten(&LevelSettings::default())?;
    Ok(list(level.parts().iter().map(|part| {
        let indices = level.triangles()[part.triangles()].as_flattened();
        let corners: Vec<Vec3> = indices.iter().map(|&it| level.vertices()[it as usize]).collect();
        record! {
            "positions": corners, "name": part.name().map(String::from),
            "material": part.material().map(String::from),
        }
    })))
}
