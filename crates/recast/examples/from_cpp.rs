//! A move from C++: keeps RecastDemo's baked tile set, bakes its `.gset` afresh, compares the two,
//! and writes a tile set for the programs that still run Detour.
//!
//! Pass a `.gset`, its tile set and the file to write. Without them it makes up a small project.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use recast::detour::{NavMesh, ReferenceSize};
use recast::{GeometrySet, Level, Vec3};

fn main() -> Result<(), Box<dyn Error>> {
    match &std::env::args_os().skip(1).map(PathBuf::from).collect::<Vec<_>>()[..] {
        [gset, old, new] => migrate(gset, old, new),
        [] => demonstrate(),
        _ => Err("give a .gset, its tile set and the file to write, or nothing".into()),
    }
}

fn migrate(gset: &Path, old_tiles: &Path, new_tiles: &Path) -> Result<(), Box<dyn Error>> {
    // In C++: dtNavMesh::init, and addTile for each tile.
    let old = NavMesh::load(old_tiles)?;
    // In C++: the sample's whole build, from rcCreateHeightfield to dtCreateNavMeshData.
    let new = bake(gset)?;

    for (name, mesh) in [("old", &old), ("new", &new)] {
        let (polygons, area, links) = (mesh.polygon_count(), mesh.plan_area(), mesh.link_count());
        println!("{name}: {polygons} polygons, area {area:.1}, {links} links");
    }
    let places: Vec<_> = old.polygons().map(|polygon| polygon.centre().point).collect();
    let pairs = places.iter().zip(places.iter().rev()).step_by(1 + places.len() / 1000);
    // In C++: findNearestPoly twice, findPath and findStraightPath.
    let joins =
        |mesh: &NavMesh, (&from, &to): (&Vec3, &Vec3)| mesh.find_path(from, to).is_complete();
    let agreed = pairs.clone().filter(|&pair| joins(&old, pair) == joins(&new, pair)).count();
    println!("{agreed} of {} pairs of places are joined alike", pairs.count());

    let export = new.to_detour_set(ReferenceSize::Bits32)?;
    export.warnings.iter().for_each(|warning| println!("not exported: {warning}"));
    Ok(fs::write(new_tiles, export.bytes)?)
}

fn bake(gset: &Path) -> Result<NavMesh, recast::Error> {
    let set = GeometrySet::load(gset)?;
    recast::bake(&Level::load(&set.level)?, &set.settings)
}

fn demonstrate() -> Result<(), Box<dyn Error>> {
    let folder = std::env::temp_dir().join(format!("from-cpp-{}", std::process::id()));
    fs::create_dir_all(&folder)?;
    let [level, gset, old, new] =
        ["yard.obj", "yard.gset", "old.bin", "new.bin"].map(|name| folder.join(name));
    fs::write(level, "v 0 0 0\nv 0 0 30\nv 30 0 30\nv 30 0 0\nf 1 2 3 4\n")?;
    fs::write(&gset, "f Meshes/yard.obj\nc 5 0 5 15 0 5 0.6 1 5 8\n")?;
    fs::write(&old, bake(&gset)?.to_detour_set(ReferenceSize::Bits64)?.bytes)?;
    migrate(&gset, &old, &new)?;
    Ok(fs::remove_dir_all(folder)?)
}
