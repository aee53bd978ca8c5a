//! The reference levels in `assets`.

use std::fs;

use anyhow::Result;
use benches::levels;
use detour::NavMesh;
use recast::{Baked, Baker, Level, Settings};

/// Writes every reference level from its model.
pub(crate) fn write() -> Result<()> {
    for (name, text) in levels::reference() {
        fs::write(levels::assets().join(format!("{name}.obj")), text)?;
    }
    Ok(())
}

/// Bakes every reference level into `target/assets`.
pub(crate) fn bake() -> Result<()> {
    let folder = crate::root().join("target/assets");
    fs::create_dir_all(&folder)?;
    for (name, _) in levels::reference() {
        let mesh = baked(name)?.mesh;
        mesh.save(folder.join(format!("{name}.nav")))?;
        println!("target/assets/{name}.nav: {}", figures(&mesh));
    }
    Ok(())
}

/// A reference level baked at the default settings.
pub(crate) fn baked(name: &str) -> Result<Baked> {
    let level = Level::load(levels::assets().join(format!("{name}.obj")))?;
    Ok(Baker::new(&Settings::default())?.bake(&level)?)
}

pub(crate) fn figures(mesh: &NavMesh) -> String {
    let (tiles, polygons, islands) =
        (mesh.tile_count(), mesh.polygon_count(), mesh.islands().count());
    format!(
        "tiles {tiles}, polygons {polygons}, islands {islands}, area {:.0} m2",
        mesh.plan_area()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_what_the_models_give() {
        for (name, text) in levels::reference() {
            let kept = fs::read_to_string(levels::assets().join(format!("{name}.obj"))).unwrap();
            assert!(kept.lines().eq(text.lines()), "{name}.obj differs: run `cargo xtask assets`");
        }
    }
}
