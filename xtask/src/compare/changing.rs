//! The tables on paths in a world that changes: the scene, our side of it, and the report.
//!
//! Our search tables are built before the links and the obstacles come, and follow them. Detour is
//! given the mesh that results. The exact search ignores costs, so it is held against Detour without
//! them.

use std::time::Instant;

use anyhow::{Context, Result};
use benches::driver::{Job, Recipe, report};
use benches::{Random, Sampler};
use detour::{AreaFilter, AreaKind, Filter, Link, Path, Polygon, Query, ReferenceSize, Vec3};
use recast::{Level, Volume, VolumeShape, World};

use super::case::Case;
use super::drivers::Library::{Cpp, Ours};
use super::drivers::{Answers, Drivers};
use super::ours::{self, REACH};
use super::page::{Page, figure, percent, times};

const PATHS: usize = 300;
const PATHS_BETWEEN_EDITS: usize = 10;
const HOUSES: usize = 20;
const LINKS: usize = 300;
/// By area. Detour's heuristic needs all costs to be at least 1.
const AREAS: [(&str, f32); 3] = [("grass", 2.0), ("road", 1.0), ("marsh", 8.0)];

/// An area filter as a type of the game's own, of which the tables know nothing.
struct OwnFilter<'a>(&'a AreaFilter);

impl Filter for OwnFilter<'_> {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.0.allows(polygon)
    }

    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.0.cost(polygon)
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.0.link_cost(link, length)
    }
}

#[derive(Clone, Copy)]
enum Search {
    Default,
    OwnFilter,
    Exact,
}

/// The world before any edit. With costs, it has a marsh on each hectare and a road on every other.
fn world(level: Level, recipe: Recipe, has_costs: bool) -> Result<World> {
    let (mut settings, mut random) = (ours::settings(recipe), Random::new(3));
    let [low, high] = level.bounds().context("the level is empty")?;
    let size = high - low + 2.0 * Vec3::Y;
    if has_costs {
        for (id, (name, cost)) in (0..).zip(AREAS) {
            let mut area = AreaKind::new(id, name);
            area.cost = cost;
            settings.areas.push(area);
        }
        let hectares = (size.x * size.z / 10_000.0).ceil() as usize;
        for number in 0..hectares + hectares.div_ceil(2) {
            let [x, z] = [low.x..high.x, low.z..high.z].map(|range| random.within(range));
            let base = Vec3::new(x, low.y - 1.0, z);
            settings.volumes.push(if number < hectares {
                Volume::area(VolumeShape::cylinder(base, random.within(10.0..25.0), size.y), 2)
            } else {
                let turn = random.within(0.0..std::f32::consts::PI);
                Volume::area(VolumeShape::turned_cuboid(base, [125.0, size.y, 2.5], turn), 1)
            });
        }
    }
    Ok(World::new(level, &settings)?)
}

fn house(site: Vec3) -> VolumeShape {
    VolumeShape::cuboid(site - Vec3::new(4.0, 1.0, 4.0), site + Vec3::splat(4.0))
}

/// Makes the edits that stay: houses and, with costs, links that Detour can hold too.
fn develop(world: &mut World, has_costs: bool) -> Result<()> {
    let sites = Sampler::new(world.mesh(), 4).any_pairs(HOUSES + LINKS);
    for &[site, _] in &sites[..HOUSES] {
        world.add_obstacle(house(site))?;
        world.update()?;
    }
    for &[start, towards] in sites[HOUSES..].iter().filter(|_| has_costs) {
        let ends = [start, start.move_towards(towards, 8.0)].map(|end| world.mesh().nearest(end));
        if let [Some(start), Some(end)] = ends {
            world.mesh_mut().add_link(Link::new(start.point, end.point))?;
        }
    }
    Ok(world.update().map(drop)?)
}

/// Our driver. Between batches of paths, a house is built and taken away again.
pub(super) fn drive(job: &Job) -> Result<()> {
    let has_costs = job.task.contains("costs");
    let (level, _) = ours::level_and_settings(job)?;
    let mut plain = world(level, job.recipe(), has_costs)?;
    let (mut with_tables, mut exact) = (plain.clone(), plain.clone());
    with_tables.mesh_mut().build_tables();
    exact.mesh_mut().build_shortest_tables();
    for world in [&mut plain, &mut with_tables, &mut exact] {
        develop(world, has_costs)?;
    }
    let mesh = with_tables.mesh();
    report("table_bytes", mesh.table_bytes() as f64);

    let pairs = job.pairs();
    // The first round fills the voxel caches and the searches' memory.
    for _ in 0..2 {
        let (times, costs) = play(&mut with_tables, &pairs, Search::Default)?;
        report("search_ms", times[0]);
        report("update_ms", times[1]);
        costs.into_iter().for_each(|cost| report("cost", cost));
        let (times, _) = play(&mut exact, &pairs, Search::Exact)?;
        report("exact_search_ms", times[0]);
        report("exact_update_ms", times[1]);
        report("own_search_ms", play(&mut with_tables, &pairs, Search::OwnFilter)?.0[0]);
    }
    report("plain_search_ms", play(&mut plain, &pairs, Search::Default)?.0[0]);
    let sites = pairs.chunks(PATHS_BETWEEN_EDITS).map(|batch| edit(&mut plain, batch[0][0].into()));
    report("plain_update_ms", sites.sum::<Result<f64>>()?);
    Ok(())
}

/// The milliseconds of two updates that leave the ground as it was, with the tables' repairs.
pub(super) fn edit(world: &mut World, site: Vec3) -> Result<f64> {
    let start = Instant::now();
    let id = world.add_obstacle(house(site))?;
    world.update()?;
    world.remove_volume(id);
    world.update()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

/// The milliseconds of the searches and of the updates, and each path's cost.
fn play(
    world: &mut World,
    pairs: &[[[f32; 3]; 2]],
    search: Search,
) -> Result<([f64; 2], Vec<f64>)> {
    let (mut query, mut path) = (Query::new(), Path::new());
    let (mut searching, mut updating, mut costs) = (0.0, 0.0, Vec::new());
    for batch in pairs.chunks(PATHS_BETWEEN_EDITS) {
        updating += edit(world, batch[0][0].into())?;
        let (mesh, filter) = (world.mesh(), world.mesh().filter());
        for ends in batch {
            let [from, to] = ends.map(|end| mesh.nearest_within(end, REACH, filter));
            let (from, to) = from.zip(to).context("an end is off the mesh")?;
            let start = Instant::now();
            match search {
                Search::Default => query.find_path(mesh, from, to, filter, &mut path)?,
                Search::OwnFilter => {
                    query.find_path(mesh, from, to, &OwnFilter(filter), &mut path)?
                }
                Search::Exact => query.find_shortest_path(mesh, from, to, filter, &mut path)?,
            };
            searching += start.elapsed().as_secs_f64() * 1000.0;
            costs.push(if path.is_complete() { path.cost(mesh, filter)?.into() } else { f64::NAN });
        }
    }
    Ok(([searching, updating], costs))
}

/// The share of complete paths of each, and how much more Detour's cost where both are complete.
fn judge(detour: &Answers, ours: &Answers) -> ([f64; 2], f64) {
    let costs = [detour, ours].map(|all| all.figures("cost").take(PATHS).collect::<Vec<f64>>());
    let ratios = costs[0].iter().zip(&costs[1]).map(|(theirs, mine)| theirs / mine);
    let ratios: Vec<f64> = ratios.filter(|ratio| ratio.is_finite()).collect();
    let complete = costs.map(|costs| costs.iter().filter(|cost| cost.is_finite()).count());
    let excess = ratios.iter().sum::<f64>() / ratios.len() as f64 - 1.0;
    (complete.map(|count| count as f64 / PATHS as f64), excess)
}

pub(super) fn tables(
    drivers: &Drivers,
    levels: Vec<(String, Level)>,
    recipe: Recipe,
    page: &mut Page,
) -> Result<()> {
    let (mut path_rows, mut upkeep_rows) = (Vec::new(), Vec::new());
    for (name, level) in levels {
        let mut case = Case::unbaked(name, level, recipe)?;
        for (what, work, task, has_costs) in [
            ("edits", "Path, with edits", "changing", false),
            ("and costs, links", "Path, edits and costs", "changing-costs", true),
        ] {
            let mut world = world(case.level.clone(), recipe, has_costs)?;
            develop(&mut world, has_costs)?;
            case.mesh = world.mesh().clone();
            drop(world);
            let export = case.mesh.to_detour_set(ReferenceSize::Bits32)?;
            std::fs::write(case.folder().join("mesh.bin"), export.bytes)?;
            case.set_costs(&[0, 1, 2].map(|area| case.mesh.filter().area_cost(area)))?;
            case.set_pairs(&Sampler::new(&case.mesh, 1).joined_pairs(PATHS))?;

            let [detour, ours] = drivers.race(&case, [(Cpp, "paths"), (Ours, task)])?;
            let time = |answers: &Answers, key| answers.least(key) * 1000.0 / PATHS as f64;
            let speed = |key| time(&detour, "search_ms") / time(&ours, key);
            case.set_costs(&[1.0; 3])?;
            let [by_length] = drivers.race(&case, [(Cpp, "paths")])?;
            let exact_speed = time(&by_length, "search_ms") / time(&ours, "exact_search_ms");
            let (complete, excess) = judge(&detour, &ours);
            let title = if has_costs { String::new() } else { case.name.clone() };
            path_rows.push([
                title.clone(),
                what.into(),
                figure(time(&detour, "search_ms")),
                figure(time(&ours, "search_ms")),
                times(speed("search_ms")),
                times(speed("own_search_ms")),
                times(speed("plain_search_ms")),
                times(exact_speed),
                percent(excess, 1),
                complete.map(|share| percent(share, 0)).join(" / "),
            ]);
            let updates = (2 * PATHS.div_ceil(PATHS_BETWEEN_EDITS)) as f64;
            let [with, without] = ["update_ms", "plain_update_ms"].map(|key| ours.least(key));
            upkeep_rows.push([
                title,
                what.into(),
                format!("{:.0}", ours.least("table_bytes") / case.mesh.polygon_count() as f64),
                figure(with / updates),
                figure(without / updates),
                times(with / without),
                figure(ours.least("exact_update_ms") / updates),
            ]);
            page.bar(work, &case.name, speed("search_ms"));
            for (how, key) in [
                ("", "search_ms"),
                (", own filter", "own_search_ms"),
                (", no tables", "plain_search_ms"),
            ] {
                page.contest(&format!("{work}{how}"), "Detour", &case.name, 1.0 / speed(key));
            }
            page.contest(&format!("{work}, exact"), "Detour", &case.name, 1.0 / exact_speed);
        }
    }
    let head = [
        "Level",
        "World",
        "Detour, µs",
        "Ours, µs",
        "Speed",
        "Own filter",
        "No tables",
        "Exact",
        "Detour's excess cost",
        "Complete: Detour / ours",
    ];
    page.table("changing", head, path_rows);
    let head = [
        "Level",
        "World",
        "Bytes a polygon",
        "Update, ms",
        "Without tables",
        "Ratio",
        "With exact tables",
    ];
    page.table("upkeep", head, upkeep_rows);
    Ok(())
}
