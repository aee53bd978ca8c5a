//! Small scenes that an agent only just can or cannot cross, all in one level.

use std::f32::consts::{FRAC_PI_2, TAU};

use detour::Vec3;
use recast::Level;

use super::model::Model;
use crate::driver::Recipe;
use crate::random::Random;

/// How often each scene is laid out, at another place on the grid, altitude and turn.
const PLACEMENTS: usize = 4;
/// From one scene to the next, in metres.
const SPACING: f32 = 24.0;
const LANDING: f32 = 4.0;

/// The two sides of one scene.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    /// What is to be crossed.
    pub kind: &'static str,
    /// A point on the landing before it, and one on the landing after it.
    pub ends: [Vec3; 2],
    /// Whether the agent can cross.
    pub fits: bool,
}

/// Draws from x = 0 on, and gives the place at which the far landing starts, as x and y.
type Draw = fn(&mut Model, &Recipe, bool) -> [f32; 2];

const SCENES: [(&str, Draw); 8] = [
    ("doors", door),
    ("catwalks", catwalk),
    ("lintels", lintel),
    ("steps", step),
    ("fences", fence),
    ("stairs", stairs),
    ("ramps", ramp),
    ("planks", planks),
];

/// The scenes for an agent of about a person's size whose slope limit is 45 degrees.
pub fn crossings(agent: &Recipe) -> (Level, Vec<Crossing>) {
    let (mut model, mut random, mut all) = (Model::new("Crossings"), Random::new(1), Vec::new());
    for (row, (kind, scene)) in SCENES.into_iter().enumerate() {
        for column in 0..2 * PLACEMENTS {
            let fits = column < PLACEMENTS;
            let shift = Vec3::from([(); 3].map(|()| random.unit()));
            let origin = Vec3::new(column as f32, 0.0, row as f32) * SPACING + shift;
            let turn = [0.0, FRAC_PI_2].get(column % PLACEMENTS).copied();
            model.placed(origin, turn.unwrap_or_else(|| random.within(0.0..TAU)), |model| {
                let [x, y] = scene(model, agent, fits);
                slab(model, [-LANDING, 0.0], 2.5, 0.0);
                slab(model, [x, x + LANDING], 2.5, y);
                let ends = [[-0.5 * LANDING, 0.0, 0.0], [x + 0.5 * LANDING, y, 0.0]];
                all.push(Crossing { kind, ends: ends.map(|end| model.place(end.into())), fits });
            });
        }
    }
    let level = recast::Scene::from_obj(model.finish().as_bytes())
        .and_then(|scene| scene.flatten(&Default::default()));
    (level.expect("a generated level is valid"), all)
}

fn slab(model: &mut Model, [from, to]: [f32; 2], half_width: f32, top: f32) {
    model.block([from, top - 0.1, -half_width], [to, top, half_width]);
}

fn half_width(agent: &Recipe, fits: bool) -> f32 {
    agent.agent_radius * if fits { 1.15 } else { 0.9 }
}

fn riser(agent: &Recipe, fits: bool) -> f32 {
    agent.max_climb * if fits { 0.97 } else { 1.03 }
}

fn door(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    let half = half_width(agent, fits);
    slab(model, [0.0, 0.2], 2.5, 0.0);
    model.block([0.0, 0.0, -3.0], [0.2, 4.0, -half]);
    model.block([0.0, 0.0, half], [0.2, 4.0, 3.0]);
    [0.2, 0.0]
}

fn catwalk(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    slab(model, [0.0, 4.0], half_width(agent, fits), 0.0);
    [4.0, 0.0]
}

fn lintel(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    let height = agent.agent_height * if fits { 1.02 } else { 0.98 };
    model.block([0.0, height, -3.0], [0.3, height + 1.0, 3.0]);
    [0.0, 0.0]
}

fn step(_: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    [0.0, riser(agent, fits)]
}

fn fence(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    model.block([-0.05, 0.0, -3.0], [0.05, riser(agent, fits), 3.0]);
    [0.0, 0.0]
}

fn stairs(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    let rise = if fits { riser(agent, true).min(0.18) } else { riser(agent, false) };
    for tread in (0..8u8).map(f32::from) {
        model.block([0.28 * tread, 0.0, -1.5], [0.28 * (tread + 1.0), rise * (tread + 1.0), 1.5]);
    }
    [8.0 * 0.28, 8.0 * rise]
}

fn ramp(model: &mut Model, _: &Recipe, fits: bool) -> [f32; 2] {
    let run = 3.0 / libm::tanf(if fits { 43f32 } else { 47.0 }.to_radians());
    model.ramp(run, 3.0, -2.0..2.0);
    [run, 3.0]
}

fn planks(model: &mut Model, agent: &Recipe, fits: bool) -> [f32; 2] {
    let gap = agent.agent_radius * if fits { 0.2 } else { 2.2 };
    let pitch = gap + 0.25;
    for plank in (0..3u8).map(f32::from) {
        slab(model, [pitch * plank + gap, pitch * (plank + 1.0)], 1.5, 0.0);
    }
    [3.0 * pitch + gap, 0.0]
}
