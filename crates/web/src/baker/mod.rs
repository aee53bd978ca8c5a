//! Bakes, which the entry `recast-nav/query` leaves out.

mod level;
mod settings;
mod world;

use recast::Baker;
use wasm_bindgen::prelude::*;

use crate::boundary::{Result, camel_case, list};
use crate::mesh::Mesh;

#[wasm_bindgen]
extern "C" {
    /// A function that takes the tiles that are done, and their total.
    #[wasm_bindgen(typescript_type = "(done: number, total: number) => void")]
    pub type OnProgress;

    #[wasm_bindgen(method)]
    fn call(this: &OnProgress, receiver: JsValue, done: usize, total: usize);
}

/// The mesh, and what looks wrong about the level or the settings.
#[wasm_bindgen]
pub fn bake(level: &JsValue, settings: &JsValue, progress: Option<OnProgress>) -> Result<JsValue> {
    let (settings, names) = settings::settings(settings)?;
    let level = level::level(level, &names)?;
    let report = |tiles: recast::Progress| {
        progress.iter().for_each(|to| to.call(JsValue::UNDEFINED, tiles.done, tiles.total));
    };
    let baked = Baker::new(&settings)?.on_progress(report).bake(&level)?;
    let warnings = list(baked.report.warnings().map(camel_case));
    Ok(record! { "mesh": JsValue::from(Mesh::from(baked.mesh)), "warnings": warnings })
}
