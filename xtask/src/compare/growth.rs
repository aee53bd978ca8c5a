//! The table on ten times the usual size. It has no rival: each row holds us against ourselves.

use anyhow::Result;
use benches::driver::Recipe;
use benches::levels::Generator;
use benches::{Random, Sampler};
use detour::Vec3;
use detour::glam::Affine3A;
use recast::{Level, Shape};

use super::case::Case;
use super::drivers::Library::Ours;
use super::drivers::{Answers, Drivers};
use super::page::{Page, figure, megabytes, times};

/// One thing that grows.
struct Row {
    what: &'static str,
    usual: u32,
    level: fn(u32) -> Result<Level>,
    pairs: fn(&mut Sampler, u32) -> Vec<[Vec3; 2]>,
    task: &'static str,
    milliseconds: fn(&Answers) -> f64,
}

const BAKE: Row = Row {
    what: "",
    usual: 0,
    level: |_| Ok(Generator::Terrain.level(500, 1)),
    pairs: |_, _| Vec::new(),
    task: "bake",
    milliseconds: |answers| answers.least("bake_ms"),
};

const AGENTS: Row = Row {
    what: "Agents at one density: a step",
    usual: 1000,
    level: |agents| Ok(terrain(25 * agents)),
    pairs: |sampler, agents| sampler.errands(agents as usize, 1.8, 60.0),
    task: "crowd",
    milliseconds: |answers| answers.mean("step_ms"),
};

const LINKS: Row = Row {
    what: "Links on terrain 500: adding all",
    usual: 10_000,
    pairs: hops,
    task: "links",
    milliseconds: |answers| answers.least("add_ms"),
    ..BAKE
};

const LINKED_PATHS: Row = Row {
    what: "Links: 200 paths among them",
    usual: 1000,
    milliseconds: |answers| answers.least("search_ms"),
    ..LINKS
};

const OBSTACLES: Row = Row {
    what: "Obstacles on terrain 500: adding all",
    usual: 1000,
    task: "many-obstacles",
    ..LINKS
};

const ROWS: [Row; 10] = [
    Row { what: "Triangles on one area: a bake", usual: 320_000, level: hills, ..BAKE },
    Row { what: "Square metres: a bake", usual: 250_000, level: |area| Ok(terrain(area)), ..BAKE },
    Row { what: "Storeys: a bake", usual: 20, level: tower, ..BAKE },
    LINKS,
    LINKED_PATHS,
    Row { usual: 10_000, ..LINKED_PATHS },
    OBSTACLES,
    Row {
        what: "Obstacles: moving 100, one by one",
        milliseconds: |answers| answers.least("move_ms"),
        ..OBSTACLES
    },
    AGENTS,
    Row { usual: 10_000, ..AGENTS },
];

pub(super) fn table(drivers: &Drivers, recipe: Recipe, page: &mut Page) -> Result<()> {
    let mut rows = Vec::new();
    for row in ROWS {
        let measure = |size: u32| -> Result<[f64; 2]> {
            let case = Case::baked_by_us((row.level)(size)?, Recipe { steps: 100, ..recipe })?;
            case.set_pairs(&(row.pairs)(&mut Sampler::new(&case.mesh, 1), size))?;
            let [answers] = drivers.race(&case, [(Ours, row.task)])?;
            Ok([
                (row.milliseconds)(&answers),
                answers.least("peak_bytes") - answers.least("idle_bytes"),
            ])
        };
        let ([time, memory], [long_time, much_memory]) =
            (measure(row.usual)?, measure(10 * row.usual)?);
        rows.push([
            row.what.into(),
            row.usual.to_string(),
            figure(time),
            figure(long_time),
            times(long_time / time),
            megabytes(memory),
            megabytes(much_memory),
            times(much_memory / memory),
        ]);
    }
    let head =
        ["What grows", "Usual", "ms", "At ten times", "Growth", "MB", "At ten times", "Growth"];
    page.table("growth", head, rows);
    Ok(())
}

fn terrain(square_metres: u32) -> Level {
    Generator::Terrain.level(square_metres.isqrt(), 1)
}

/// The same hills, 400 m wide, cut into about this many triangles.
fn hills(triangles: u32) -> Result<Level> {
    let columns = (triangles / 2).isqrt() as usize + 1;
    let spacing = 400.0 / (columns - 1) as f32;
    let wave = |line: usize| 3.0 * (line as f32 * spacing / 11.0).sin();
    let heights = (0..columns * columns).map(|index| wave(index % columns) + wave(index / columns));
    let shape = Shape::HeightMap { heights: heights.collect(), columns, spacing: [spacing; 2] };
    Ok(Level::solid(&shape, Affine3A::IDENTITY)?)
}

/// Floors 100 m wide, each with 40 pillars of its own.
fn tower(storeys: u32) -> Result<Level> {
    let (mut level, mut random) = (Level::default(), Random::new(1));
    let mut add = |centre: Vec3, half_extents: Vec3| {
        level.append(&Level::solid(
            &Shape::Cuboid { half_extents },
            Affine3A::from_translation(centre),
        )?)
    };
    for height in (0..storeys).map(|storey| 4.0 * storey as f32) {
        add(Vec3::new(50.0, height, 50.0), Vec3::new(50.0, 0.2, 50.0))?;
        for _ in 0..40 {
            let [x, z] = [(); 2].map(|()| random.within(2.0..98.0));
            add(Vec3::new(x, height + 2.0, z), Vec3::new(0.5, 2.0, 0.5))?;
        }
    }
    Ok(level)
}

/// Places anywhere, each with another up to 6 m away along x and z.
fn hops(sampler: &mut Sampler, count: u32) -> Vec<[Vec3; 2]> {
    let mut random = Random::new(2);
    let hop = |[from, _]: [Vec3; 2]| {
        [from, from + Vec3::new(random.within(-6.0..6.0), 0.0, random.within(-6.0..6.0))]
    };
    sampler.any_pairs(count as usize).into_iter().map(hop).collect()
}
