//! Paths and crowds from `landmass`, which has Z up and leaves moving the agents to its user.

#[allow(dead_code)]
#[path = "../../src/driver.rs"]
mod driver;

use std::collections::HashMap;
use std::sync::Arc;

use driver::Job;
use landmass::{
    Agent, Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, PathStep,
    PermittedAnimationLinks, Transform, Vec3, XYZ,
};

fn z_up([x, y, z]: [f32; 3]) -> Vec3 {
    Vec3::new(x, -z, y)
}

fn y_up(point: Vec3) -> [f32; 3] {
    [point.x, point.z, -point.y]
}

fn main() {
    let job = Job::from_arguments();
    let world = driver::timed("prepare_ms", || archipelago(&job));
    match job.task.as_str() {
        "paths" => paths(&job, &world),
        "crowd" => crowd(&job, world),
        other => panic!("no task {other}"),
    }
}

fn archipelago(job: &Job) -> Archipelago<XYZ> {
    let recipe = job.recipe();
    let mut options = ArchipelagoOptions::<XYZ>::from_agent_radius(recipe.agent_radius);
    // The polygons have no detail heights, so the ground may be some way above or below them.
    options.point_sample_distance.horizontal_distance = recipe.agent_radius;
    options.point_sample_distance.distance_above = recipe.agent_height;
    options.point_sample_distance.distance_below = recipe.agent_height;
    let polygons: Vec<Vec<usize>> =
        job.polygons().iter().map(|ring| ring.iter().map(|&i| i as usize).collect()).collect();
    let mesh = NavigationMesh {
        vertices: job.points("corners").into_iter().map(z_up).collect(),
        polygon_type_indices: vec![0; polygons.len()],
        polygons,
        height_mesh: None,
    };
    let mut world = Archipelago::new(options);
    world.add_island(Island::new(Transform::default(), Arc::new(mesh.validate().unwrap())));
    world.update(driver::STEP);
    world
}

fn paths(job: &Job, world: &Archipelago<XYZ>) {
    let reach = &world.archipelago_options.point_sample_distance;
    let snap = |point| world.sample_point(z_up(point), reach).ok();
    let ends: Vec<_> = job.pairs().into_iter().map(|[a, b]| snap(a).zip(snap(b))).collect();
    let costs = HashMap::new();
    let paths = driver::repeated("search_ms", || {
        let found = ends.iter().map(|ends| {
            let (from, to) = ends.as_ref()?;
            world.find_path(from, to, &costs, PermittedAnimationLinks::All).ok()
        });
        found.collect::<Vec<_>>()
    });
    for path in paths {
        let points = path.into_iter().flatten().filter_map(|step| match step {
            PathStep::Waypoint(point) => Some(y_up(point)),
            PathStep::AnimationLink { .. } => None,
        });
        driver::report_points("path", points);
    }
}

fn crowd(job: &Job, mut world: Archipelago<XYZ>) {
    let recipe = job.recipe();
    let add = |[from, to]: [[f32; 3]; 2]| {
        let (radius, speed) = (recipe.agent_radius, driver::SPEED);
        let mut agent = Agent::create(z_up(from), Vec3::ZERO, radius, speed, speed);
        agent.current_target = Some(z_up(to));
        world.add_agent(agent)
    };
    let agents: Vec<_> = job.pairs().into_iter().map(add).collect();
    let reach = world.archipelago_options.point_sample_distance.clone();
    for step in 1..=recipe.steps {
        driver::timed("step_ms", || world.update(driver::STEP));
        // A game's physics would do this, so it is not timed.
        for &id in &agents {
            let agent = world.get_agent(id).unwrap();
            let velocity = *agent.get_desired_velocity();
            let moved = agent.position + velocity * driver::STEP;
            let position = world.sample_point(moved, &reach).map_or(moved, |ground| ground.point());
            let agent = world.get_agent_mut(id).unwrap();
            (agent.position, agent.velocity) = (position, velocity);
        }
        if step % driver::STEPS_BETWEEN_REPORTS == 0 {
            let position = |&id| y_up(world.get_agent(id).unwrap().position);
            driver::report_points("agents", agents.iter().map(position));
        }
    }
}
