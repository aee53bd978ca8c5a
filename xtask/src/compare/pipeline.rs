//! The table on what surrounds the baking of tiles: the stages that take one thread, and the files.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use benches::driver::Recipe;
use benches::levels::Generator;
use recast::{Baker, Level, Report, Stage};

use super::page::{Page, figure, percent, times};
use super::sizes::fastest;

/// The stages that more threads do not shorten.
const SERIAL: [Stage; 2] = [Stage::Join, Stage::Finish];

pub(super) fn table(recipe: Recipe, page: &mut Page) -> Result<()> {
    let (folder, settings) = (tempfile::tempdir()?, super::ours::settings(recipe));
    let (input, output) = (folder.path().join("level.obj"), folder.path().join("level.nav"));
    let mut rows = Vec::new();
    for (kind, size) in [(Generator::Terrain, 500), (Generator::City, 400), (Generator::Maze, 400)]
    {
        fs::write(&input, kind.obj(size, 1))?;
        let mut level = Level::default();
        let read = fastest(|| Ok(Level::load(&input).map(|loaded| level = loaded)?))?;
        let one_thread = Baker::new(&settings)?.threads(1);
        let bake = fastest(|| Ok(one_thread.bake(&level).map(drop)?))?;
        // Only a bake on several threads has their results to merge.
        let bakes =
            (0..3).map(|_| Baker::new(&settings)?.bake(&level)).collect::<Result<Vec<_>, _>>()?;
        let serial =
            bakes.iter().map(|baked| serial_milliseconds(&baked.report)).fold(f64::NAN, f64::min);
        let write = fastest(|| Ok(bakes[0].mesh.save(&output)?))?;
        rows.push([
            format!("{} {size}", kind.name()),
            figure(bake),
            percent(serial / bake, 1),
            figure(read),
            figure(write),
            times((read + write) / bake),
        ]);
    }
    let head = ["Level", "Bake, ms", "Serial part", "Reading, ms", "Writing, ms", "Both / bake"];
    page.table("pipeline", head, rows);
    Ok(())
}

fn serial_milliseconds(report: &Report) -> f64 {
    SERIAL.iter().flat_map(|&stage| report.time(stage)).sum::<Duration>().as_secs_f64() * 1000.0
}
