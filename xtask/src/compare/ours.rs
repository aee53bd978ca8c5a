//! This toolkit's driver. It runs in a process of its own, as the others do.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use benches::driver::{self, Job, Recipe, memory, repeated, report, report_points, timed};
use crowd::{AgentSettings, Crowd};
use detour::{Link, NavMesh, Path, Position, Query, Vec3};
use recast::{Baker, Fit, Level, Settings, VolumeShape, World};

pub(super) const REACH: Vec3 = Vec3::new(2.0, 4.0, 2.0);

pub(crate) fn run(job: &Job) -> Result<()> {
    report("idle_bytes", memory("VmRSS"));
    match job.task.as_str() {
        "bake" => bake(job, Fit::Exact, 1),
        "cells-bake" => bake(job, Fit::Cells, 1),
        "parallel-bake" => bake(job, Fit::Exact, std::thread::available_parallelism()?.get()),
        "load" => load(job),
        "rays" => rays(job),
        "crowd" => crowd(job),
        "obstacles" => obstacles(job),
        "many-obstacles" => many_obstacles(job),
        "links" => links(job),
        "changing" | "changing-costs" => super::changing::drive(job),
        task if task.ends_with("paths") => {
            paths(job, task.contains("shortest"), !task.contains("plain"))
        }
        task => bail!("no task {task}"),
    }
}

pub(super) fn settings(recipe: Recipe) -> Settings {
    let mut settings = Settings::default();
    (settings.agent_height, settings.agent_radius) = (recipe.agent_height, recipe.agent_radius);
    (settings.cell_size, settings.cell_height) = (Some(recipe.cell_size), Some(recipe.cell_height));
    (settings.max_climb, settings.tile_size) = (recipe.max_climb, recipe.tile_size as u32);
    settings
}

pub(super) fn level_and_settings(job: &Job) -> Result<(Level, Settings)> {
    Ok((Level::new(job.points("vertices"), job.triangles())?, settings(job.recipe())))
}

fn their_mesh(job: &Job) -> Result<NavMesh> {
    Ok(NavMesh::load(job.folder.join("mesh.bin"))?)
}

fn bake(job: &Job, fit: Fit, threads: usize) -> Result<()> {
    let (level, mut settings) = level_and_settings(job)?;
    settings.fit = fit;
    let mesh = repeated("bake_ms", || Baker::new(&settings)?.threads(threads).bake(&level))?.mesh;
    report("peak_bytes", memory("VmHWM"));
    report("polygons", mesh.polygon_count() as f64);
    report_points(
        "ground",
        mesh.polygons().flat_map(|polygon| polygon.triangles()).flatten().map(Vec3::into),
    );
    Ok(())
}

/// Several copies are kept, so that pages and passing buffers count for little.
fn load(job: &Job) -> Result<()> {
    let (file, before) = (job.folder.join("mesh.nav"), memory("RssAnon"));
    let copies = (0..16)
        .map(|_| timed("load_ms", || NavMesh::load(&file)))
        .collect::<Result<Vec<_>, _>>()?;
    report("mesh_bytes", (memory("RssAnon") - before) / copies.len() as f64);
    report("file_bytes", fs::metadata(file)?.len() as f64);
    Ok(())
}

fn paths(job: &Job, exact: bool, tables: bool) -> Result<()> {
    let mut mesh = their_mesh(job)?;
    if tables {
        let build = if exact { NavMesh::build_shortest_tables } else { NavMesh::build_tables };
        mesh = repeated("prepare_ms", || {
            let mut copy = mesh.clone();
            build(&mut copy);
            copy
        });
        report("table_bytes", mesh.table_bytes() as f64);
    }
    let filter = mesh.filter();
    let snap = |point| mesh.nearest_within(point, REACH, filter);
    let ends: Vec<_> = job.pairs().into_iter().map(|[from, to]| snap(from).zip(snap(to))).collect();
    let (mut query, mut path) = (Query::default(), Path::default());
    let mut found = vec![Vec::new(); ends.len()];
    repeated("search_ms", || -> Result<()> {
        for (ends, points) in ends.iter().zip(&mut found) {
            let Some((from, to)) = *ends else { continue };
            if exact {
                query.find_shortest_path(&mesh, from, to, filter, &mut path)?;
            } else {
                query.find_path(&mesh, from, to, filter, &mut path)?;
            }
            path.points().clone_into(points);
        }
        Ok(())
    })?;
    found.into_iter().for_each(|points| report_points("path", points.into_iter().map(Vec3::into)));
    Ok(())
}

fn rays(job: &Job) -> Result<()> {
    let (mesh, pairs) = (their_mesh(job)?, job.pairs());
    let filter = mesh.filter();
    let starts: Vec<Option<Position>> = repeated("nearest_ms", || {
        pairs.iter().map(|&[from, _]| mesh.nearest_within(from, REACH, filter)).collect()
    });
    // Detour gives only how far a ray gets, so the ground's height there is not asked for.
    let reach = |(start, &[_, to]): (&Option<Position>, &[[f32; 3]; 2])| {
        start
            .and_then(|start| mesh.cast_ray(start, to, filter).ok())
            .map_or(0.0, |ray| ray.distance())
    };
    let distances: Vec<f32> = repeated("ray_ms", || starts.iter().zip(&pairs).map(reach).collect());
    let stop = |(&[from, to], distance): (&[[f32; 3]; 2], f32)| {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        (from + (to - from).with_y(0.0).normalize_or_zero() * distance).into()
    };
    report_points("stops", pairs.iter().zip(distances).map(stop));
    Ok(())
}

fn crowd(job: &Job) -> Result<()> {
    let (mut mesh, recipe) = (their_mesh(job)?, job.recipe());
    mesh.build_tables();
    let mut settings = AgentSettings::default().with_size(recipe.agent_radius, recipe.agent_height);
    (settings.speed, settings.acceleration) = (driver::SPEED, driver::ACCELERATION);
    let (mut crowd, mut agents) = (Crowd::default(), Vec::new());
    for [from, to] in job.pairs() {
        let agent = crowd.add(&mesh, from, settings)?;
        crowd.go_to(agent, to)?;
        agents.push(agent);
    }
    for step in 1..=recipe.steps {
        timed("step_ms", || crowd.step(&mesh, driver::STEP))?;
        if step % driver::STEPS_BETWEEN_REPORTS == 0 {
            let known = agents.iter().flat_map(|&agent| crowd.agent(agent));
            report_points("agents", known.map(|agent| agent.point().into()));
        }
    }
    report("peak_bytes", memory("VmHWM"));
    Ok(())
}

fn obstacles(job: &Job) -> Result<()> {
    let (level, settings) = level_and_settings(job)?;
    let (mut world, pairs) = (World::new(level, &settings)?, job.pairs());
    let mut edits = || {
        let mut adding = Duration::ZERO;
        for &[[x, y, z], _] in &pairs {
            let start = Instant::now();
            let obstacle = world.add_obstacle(VolumeShape::cylinder([x, y - 0.5, z], 1.0, 2.0))?;
            world.update()?;
            adding += start.elapsed();
            world.remove_volume(obstacle);
            world.update()?;
        }
        report("adding_ms", adding.as_secs_f64() * 1000.0);
        Ok(())
    };
    timed("first_edits_ms", &mut edits)?;
    repeated("edits_ms", edits)
}

fn many_obstacles(job: &Job) -> Result<()> {
    let (level, settings) = level_and_settings(job)?;
    let (mut world, pairs) = (World::new(level, &settings)?, job.pairs());
    let barrel = |[x, y, z]: [f32; 3]| VolumeShape::cylinder([x, y - 0.5, z], 0.5, 2.0);
    let ids = timed("add_ms", || -> Result<Vec<_>> {
        let ids = pairs.iter().map(|&[from, _]| world.add_obstacle(barrel(from)));
        let ids = ids.collect::<Result<_, _>>()?;
        world.update_some(usize::MAX)?;
        Ok(ids)
    })?;
    timed("move_ms", || {
        ids.iter().zip(&pairs).take(100).try_for_each(|(&id, &[_, to])| {
            world.move_volume(id, barrel(to))?;
            world.update().map(drop)
        })
    })?;
    report("peak_bytes", memory("VmHWM"));
    Ok(())
}

/// The paths run between the starts of the first links, which are the same for any number of links.
fn links(job: &Job) -> Result<()> {
    let (mut mesh, pairs) = (their_mesh(job)?, job.pairs());
    timed("add_ms", || {
        pairs.iter().try_for_each(|&[from, to]| mesh.add_link(Link::new(from, to)).map(drop))
    })?;
    let (mut query, mut path) = (Query::default(), Path::default());
    repeated("search_ms", || {
        for &[[from, _], [to, _]] in pairs.as_chunks().0.iter().take(200) {
            query.find_path_between(&mesh, from, to, mesh.filter(), &mut path);
        }
    });
    report("peak_bytes", memory("VmHWM"));
    Ok(())
}
