//! The table on wider agents. The C++ library has nothing like it, so each figure stands beside
//! what a second world, baked for that radius, would cost.

use std::time::Instant;

use anyhow::Result;
use benches::Sampler;
use benches::driver::Recipe;
use detour::{NavMesh, Path, Query};
use recast::{Level, World};

use super::changing::edit;
use super::ours;
use super::page::{Page, figure, times};

const PATHS: usize = 300;
const EDITS: usize = 20;

/// The least milliseconds of three rounds.
pub(super) fn fastest(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    (0..3).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        work().map(|()| least.min(start.elapsed().as_secs_f64() * 1000.0))
    })
}

fn path_microseconds(mesh: &NavMesh, pairs: &[[detour::Vec3; 2]]) -> Result<f64> {
    let ends: Vec<_> =
        pairs.iter().filter_map(|&[from, to]| mesh.nearest(from).zip(mesh.nearest(to))).collect();
    let (mut query, mut path) = (Query::new(), Path::new());
    let mut search =
        |&(from, to): &_| query.find_path(mesh, from, to, mesh.filter(), &mut path).map(drop);
    Ok(fastest(|| Ok(ends.iter().try_for_each(&mut search)?))? * 1000.0 / ends.len() as f64)
}

fn update_milliseconds(world: &mut World, pairs: &[[detour::Vec3; 2]]) -> Result<f64> {
    let edits = || pairs.iter().take(EDITS).try_for_each(|&[site, _]| edit(world, site).map(drop));
    Ok(fastest(edits)? / (2 * EDITS) as f64)
}

pub(super) fn table(levels: Vec<(String, Level)>, recipe: Recipe, page: &mut Page) -> Result<()> {
    let (mut rows, radius) = (Vec::new(), 2.0 * recipe.agent_radius);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    for (name, level) in levels {
        let row = || -> Result<_> {
            let mut world = World::new(level.clone(), &ours::settings(recipe))?;
            let cutting = fastest(|| Ok(world.mesh().for_radius(radius).map(drop)?))?;
            let wide_settings = ours::settings(Recipe { agent_radius: radius, ..recipe });
            let baking = fastest(|| Ok(recast::bake(&level, &wide_settings).map(drop)?))?;
            let mut second = World::new(level.clone(), &wide_settings)?;
            [&mut world, &mut second].into_iter().for_each(|world| world.mesh_mut().build_tables());
            let pairs = Sampler::new(second.mesh(), 1).joined_pairs(PATHS);
            let alone = update_milliseconds(&mut world, &pairs)?;
            world.mesh_mut().set_radii(&[radius])?;
            let added = update_milliseconds(&mut world, &pairs)? - alone;
            let wide = world.mesh().for_radius(radius)?;
            Ok([
                name,
                times(wide.polygon_count() as f64 / world.mesh().polygon_count() as f64),
                times(path_microseconds(&wide, &pairs)? / path_microseconds(world.mesh(), &pairs)?),
                format!("{} / {}", figure(cutting), figure(baking)),
                format!(
                    "{} / {}",
                    figure(added),
                    figure(update_milliseconds(&mut second, &pairs)?)
                ),
            ])
        };
        rows.push(one_thread.install(row)?);
    }
    let head = [
        "Level",
        "Polygons",
        "Time of a path",
        "Making it / a bake, ms",
        "An update / a second world's, ms",
    ];
    page.table("sizes", head, rows);
    Ok(())
}
