//! The tables on making and keeping meshes.

use anyhow::Result;
use benches::Sampler;
use benches::driver::Recipe;
use recast::ChunkTree;

use super::case::Case;
use super::drivers::Drivers;
use super::drivers::Library::{Cpp, Ours, Peer};
use super::judge;
use super::page::{Page, figure, megabytes, times};

pub(super) fn bake(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    let mut rows = Vec::new();
    for case in cases {
        let entries = [
            (Cpp, "bake"),
            (Peer("rerecast"), "bake"),
            (Ours, "bake"),
            (Ours, "parallel-bake"),
            (Ours, "cells-bake"),
        ];
        let [cpp, tiled, ours, parallel, cells] = drivers.race(case, entries)?;
        case.set_recipe(Recipe { tile_size: 0, ..case.recipe })?;
        let whole = drivers.run(Peer("rerecast"), "bake", case).unwrap_or_default();
        case.set_recipe(case.recipe)?;
        let whole_is_best =
            whole.least("failed_tiles") == 0.0 && whole.least("bake_ms") < tiled.least("bake_ms");
        let (label, rerecast) = match tiled.least("failed_tiles") {
            _ if whole_is_best => ("rerecast, untiled".into(), &whole),
            0.0 => ("rerecast".into(), &tiled),
            failed => (format!("rerecast (fails on {failed} of the tiles)"), &tiled),
        };
        for (rival, theirs) in [("C++ Recast", &cpp), ("rerecast", rerecast)] {
            for (what, key) in [("Bake time", "bake_ms"), ("Peak memory of a bake", "peak_bytes")] {
                page.contest(what, rival, &case.name, ours.least(key) / theirs.least(key));
            }
        }

        let tree = ChunkTree::new(&case.level);
        let ratio = |ms: f64| cpp.least("bake_ms") / ms;
        let mut title = format!("{} ({} triangles)", case.name, case.level.triangles().len());
        for (name, answers) in [
            ("C++ Recast", &cpp),
            (&label, rerecast),
            ("**ours**", &ours),
            ("ours, all cores", &parallel),
            ("ours, `fit = \"cells\"`", &cells),
        ] {
            let ground = judge::ground(case, &tree, answers);
            rows.push([
                std::mem::take(&mut title),
                name.into(),
                figure(answers.least("bake_ms")),
                times(ratio(answers.least("bake_ms"))),
                megabytes(answers.least("peak_bytes")),
                figure(answers.least("polygons")),
                figure(ground.area),
                figure(ground.height_error),
            ]);
        }
        page.bar("Bake", &case.name, ratio(ours.least("bake_ms")));
    }
    let head = ["Level", "Baker", "ms", "Speed", "Peak MB", "Polygons", "Area", "Height error"];
    page.table("bake", head, rows);
    Ok(())
}

pub(super) fn memory(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    let mut rows = Vec::new();
    for case in cases {
        let [cpp, ours] = drivers.race(case, [(Cpp, "load"), (Ours, "load")])?;
        for (what, key) in [
            ("Memory of a mesh", "mesh_bytes"),
            ("File size", "file_bytes"),
            ("Load time", "load_ms"),
        ] {
            page.contest(what, "Detour", &case.name, ours.least(key) / cpp.least(key));
        }
        let kilobytes = |bytes: f64| figure(bytes / 1000.0);
        rows.push([
            case.name.clone(),
            case.mesh.polygon_count().to_string(),
            kilobytes(cpp.least("mesh_bytes")),
            kilobytes(ours.least("mesh_bytes")),
            kilobytes(cpp.least("file_bytes")),
            kilobytes(ours.least("file_bytes")),
            figure(cpp.least("load_ms")),
            figure(ours.least("load_ms")),
        ]);
    }
    let head = [
        "Level",
        "Polygons",
        "Detour, kB",
        "Ours, kB",
        "`.bin`, kB",
        "`.nav`, kB",
        "Detour loads, ms",
        "We load, ms",
    ];
    page.table("memory", head, rows);
    Ok(())
}

pub(super) fn obstacles(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    const OBSTACLES: usize = 100;
    let mut rows = Vec::new();
    for case in cases {
        case.set_pairs(&Sampler::new(&case.mesh, 1).any_pairs(OBSTACLES))?;
        let [cpp, ours] = drivers.race(case, [(Cpp, "obstacles"), (Ours, "obstacles")])?;
        let edits = 2.0 * OBSTACLES as f64;
        let [theirs, mine] = [&cpp, &ours].map(|answers| answers.least("edits_ms") / edits);
        let first_visit = ours.least("first_edits_ms") / edits;
        let adding = ours.least("adding_ms") / OBSTACLES as f64;
        rows.push([
            case.name.clone(),
            figure(theirs),
            figure(mine),
            figure(first_visit),
            times(theirs / mine),
            figure(adding),
            times(theirs / adding),
        ]);
        page.contest("Time of an obstacle update", "DetourTileCache", &case.name, mine / theirs);
        page.contest("Time to add an obstacle", "DetourTileCache", &case.name, adding / theirs);
        page.bar("Obstacle update", &case.name, theirs / mine);
    }
    page.table(
        "obstacles",
        [
            "Level",
            "DetourTileCache, ms",
            "Ours, ms",
            "Ours, first round",
            "Speed",
            "Ours, adding alone",
            "Speed",
        ],
        rows,
    );
    Ok(())
}
