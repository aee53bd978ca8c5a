//! The showpiece: four storeys joined by stairs, ramps, a spiral and bridges.

use std::f32::consts::{FRAC_PI_2, PI};

use detour::Vec3;
use detour::glam::vec3;

use super::model::{Model, around};

/// Turns a stair or a ramp so that it climbs towards -Z.
const NORTH: f32 = -FRAC_PI_2;

pub(super) fn citadel() -> String {
    let mut model = Model::new("A citadel of four storeys behind a canal. Metres, Y up.");
    grounds(&mut model);
    terrace(&mut model);
    keep(&mut model);
    tower(&mut model);
    canal(&mut model);
    gardens(&mut model);
    model.finish()
}

fn grounds(model: &mut Model) {
    model.object("Courtyard", "Paving");
    model.block([0.0, -2.5, 0.0], [64.0, 0.0, 36.0]);
    model.object("Quay", "Paving");
    model.block([0.0, -2.5, 42.0], [64.0, 0.0, 52.0]);
}

/// A wall along x from the origin, pierced by round arches.
fn arcade(model: &mut Model, bays: u32, bay: f32, height: f32) {
    let (radius, length) = (bay / 2.0 - 0.5, bays as f32 * bay);
    let rise = radius.min(height * 0.35);
    let mut outline = vec![[length, 0.0], [length, height], [0.0, height], [0.0, 0.0]];
    for centre in (0..bays).map(|index| (index as f32 + 0.5) * bay) {
        let curve = (0..=6).map(|step| libm::sincosf(PI * step as f32 / 6.0));
        let spring = height - 0.3 - rise;
        outline.push([centre - radius, 0.0]);
        outline.extend(curve.map(|(up, along)| [centre - radius * along, spring + rise * up]));
        outline.push([centre + radius, 0.0]);
    }
    model.profile(&outline, -0.4..0.4);
}

fn terrace(model: &mut Model) {
    model.object("Terrace", "Sandstone");
    model.block([0.0, 3.6, 0.0], [40.0, 4.0, 18.0]);
    model.object("TerraceArcade", "Sandstone");
    model.placed(vec3(0.0, 0.0, 17.5), 0.0, |model| arcade(model, 8, 5.0, 3.6));
    model.placed(vec3(39.5, 0.0, 0.0), FRAC_PI_2, |model| arcade(model, 3, 5.7, 3.6));
    model.block([0.0, 0.0, 0.0], [39.0, 3.6, 0.8]);
    model.object("GrandStairs", "Sandstone");
    model.placed(vec3(27.5, 0.0, 27.0), NORTH, |model| model.stairs(9.0, 4.0, -3.0..3.0));
    model.object("WestRamp", "Sandstone");
    model.placed(vec3(2.5, 0.0, 32.0), NORTH, |model| model.ramp(14.0, 4.0, -2.5..2.5));
}

fn keep(model: &mut Model) {
    model.object("KeepFloors", "Sandstone");
    model.block([0.0, 7.6, 0.0], [20.0, 8.0, 13.0]);
    model.block([0.0, 11.6, 0.0], [10.0, 12.0, 9.0]);
    model.object("KeepRamp", "Sandstone");
    model.placed(vec3(34.0, 4.0, 9.5), PI, |model| model.ramp(14.0, 4.0, -2.0..2.0));
    model.object("KeepStairs", "Sandstone");
    model.placed(vec3(17.5, 8.0, 7.2), PI, |model| model.stairs(7.5, 4.0, -1.8..1.8));
    model.object("KeepPillars", "Marble");
    let lower = [0.8, 5.4, 10.0, 14.6, 19.2].map(|x| vec3(x, 4.0, 12.2));
    let sides = [vec3(0.8, 4.0, 0.8), vec3(19.2, 4.0, 0.8), vec3(19.2, 4.0, 6.5)];
    let upper = [(0.8, 0.8), (0.8, 8.2), (5.0, 8.2), (9.2, 8.2), (9.2, 0.8)];
    for foot in lower.into_iter().chain(sides).chain(upper.map(|(x, z)| vec3(x, 8.0, z))) {
        model.column(foot, [0.5, 0.4], 3.6, 8);
    }
}

fn tower(model: &mut Model) {
    const STEPS: u32 = 36;
    let centre = vec3(54.0, 0.0, 7.5);
    model.object("Tower", "Sandstone");
    model.column(centre, [1.9, 1.9], 16.0, 12);
    model.object("SpiralStairs", "Sandstone");
    for step in 1..=STEPS {
        // One and a half turns, from the courtyard's side to the bridge's.
        let edge = |step: u32| 0.25 - 1.5 * step as f32 / STEPS as f32;
        let underside = centre + Vec3::Y * (12.0 * step as f32 / STEPS as f32 - 0.5);
        let corners = [(1.7, step - 1), (6.8, step - 1), (6.8, step), (1.7, step)];
        model.extrude(&corners.map(|(r, step)| around(underside, r, edge(step))), Vec3::Y * 0.5);
    }
    model.object("HighBridge", "Sandstone");
    model.block([10.0, 11.6, 0.7], [54.0, 12.0, 4.7]);
    for z in [1.1, 4.3] {
        model.placed(vec3(20.0, 4.0, z), 0.0, |model| arcade(model, 3, 6.66, 7.6));
    }
    model.object("TowerRoof", "Terracotta");
    model.column(centre + Vec3::Y * 16.0, [2.7, 0.05], 4.5, 12);
}

fn canal(model: &mut Model) {
    model.object("Canal", "Water");
    model.block([0.0, -2.5, 36.0], [64.0, -1.6, 42.0]);
    for (name, x) in [("WestBridge", 14.0), ("EastBridge", 46.0)] {
        model.object(name, "Wood");
        let hump = |step: u32| libm::sinf(PI * step as f32 / 8.0) * 1.2;
        let deck = (0..=8).map(|step| [1.25 * step as f32, hump(step)]);
        let outline: Vec<_> = deck.clone().chain(deck.rev().map(|[x, y]| [x, y - 0.4])).collect();
        model.placed(vec3(x, 0.0, 44.0), NORTH, |model| model.profile(&outline, -2.4..2.4));
    }
    model.object("Crates", "Wood");
    for (x, z, turn) in [(24.0, 46.0, 0.3), (26.5, 47.2, 1.0), (36.0, 48.5, 0.6), (37.0, 31.0, 0.2)]
    {
        model
            .placed(vec3(x, 0.0, z), turn, |model| model.block([-0.8, 0.0, -0.8], [0.8, 1.6, 0.8]));
    }
}

fn gardens(model: &mut Model) {
    let rotunda = vec3(52.0, 0.0, 25.0);
    model.object("Rotunda", "Marble");
    model.column(rotunda, [6.5, 6.5], 0.3, 16);
    for pillar in 0..8 {
        model.column(around(rotunda, 5.3, pillar as f32 / 8.0), [0.5, 0.4], 4.2, 8);
    }
    model.column(rotunda, [1.1, 0.5], 6.0, 4);

    let trees = [(10.0, 24.0), (15.5, 28.0), (19.5, 23.0), (4.0, 47.0), (58.0, 47.5), (61.0, 33.0)];
    model.object("Trunks", "Wood");
    for (x, z) in trees {
        model.column(vec3(x, 0.0, z), [0.3, 0.25], 1.2, 5);
    }
    model.object("Crowns", "Foliage");
    for (x, z) in trees {
        model.column(vec3(x, 1.2, z), [1.4, 0.05], 4.6, 7);
    }
}
