//! Draws meshes and agents with Bevy's gizmos.

use std::f32::consts::FRAC_PI_2;

use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_math::{Isometry3d, Quat};
use bevy_reflect::Reflect;
use detour::debug::{self, Colour, Drawing};
use detour::{NavMesh, Revision};

use crate::{NavCrowd, NavMeshes, NavSystems, ToBevy};

/// Draws what [`NavGizmos`] asks for. It needs Bevy's `GizmoPlugin`.
#[derive(Clone, Copy, Debug, Default)]
pub struct NavGizmosPlugin;

/// What to draw, as a group in Bevy's `GizmoConfigStore`.
#[derive(Clone, Debug, Reflect, GizmoConfigGroup)]
#[non_exhaustive]
pub struct NavGizmos {
    /// The index of the mesh whose walls, portals, areas and links are drawn. Default 0.
    pub mesh: Option<u8>,
    /// Whether each agent is drawn, in the colour of its state and with its next corners. Default true.
    pub agents: bool,
}

impl Default for NavGizmos {
    fn default() -> Self {
        Self { mesh: Some(0), agents: true }
    }
}

impl Plugin for NavGizmosPlugin {
    fn build(&self, app: &mut App) {
        // The lines lie on the ground, which would hide parts of them.
        let config = GizmoConfig { depth_bias: -0.01, ..GizmoConfig::default() };
        app.insert_gizmo_config(NavGizmos::default(), config)
            .add_systems(PostUpdate, (draw_mesh, draw_agents).after(NavSystems::Bake));
    }
}

fn draw_mesh(
    mut gizmos: Gizmos<NavGizmos>,
    meshes: Res<NavMeshes>,
    crowd: Res<NavCrowd>,
    mut drawn: Local<Option<(Revision, Drawing)>>,
) {
    let Some(index) = gizmos.config_ext.mesh.filter(|_| gizmos.config.enabled) else { return };
    let mesh = meshes.get_or_empty(index);
    drawn.take_if(|(revision, _)| *revision != mesh.revision());
    let (_, drawing) = drawn.get_or_insert_with(|| (mesh.revision(), outline(mesh)));
    let (translation, rotation) = crowd.transform(index).unwrap_or_default();
    for line in &drawing.lines {
        let [from, to] = line.points.map(|point| (translation + rotation * point).to_bevy());
        gizmos.line(from, to, colour(line.colour));
    }
}

/// Gizmos fill nothing, so an area shows as a smaller outline inside each of its polygons.
fn outline(mesh: &NavMesh) -> Drawing {
    let mut drawing = debug::mesh(mesh);
    drawing.triangles = Vec::new();
    for polygon in mesh.polygons().filter(|polygon| polygon.area() != 0 || !polygon.is_open()) {
        let colour =
            if polygon.is_open() { debug::palette(polygon.area().into()) } else { debug::CLOSED };
        let centre = polygon.centre().point;
        let corners = polygon.corners().map(|corner| corner.lerp(centre, 0.1));
        for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
            drawing.line(from, to, colour);
        }
    }
    drawing
}

fn draw_agents(mut gizmos: Gizmos<NavGizmos>, crowd: Res<NavCrowd>) {
    if !(gizmos.config.enabled && gizmos.config_ext.agents) {
        return;
    }
    let flat = Quat::from_rotation_x(FRAC_PI_2);
    for agent in crowd.agents() {
        let feet = agent.point().to_bevy();
        let colour = colour(crowd::debug::state_colour(agent.state()));
        gizmos.circle(Isometry3d::new(feet, flat), agent.settings().radius, colour);
        let corners = agent.corners().iter().map(|corner| corner.to_bevy());
        gizmos.linestrip([feet].into_iter().chain(corners), colour);
        gizmos.ray(feet, 0.5 * agent.velocity().to_bevy(), Color::WHITE);
    }
}

fn colour([red, green, blue, opacity]: Colour) -> Color {
    Color::srgba_u8(red, green, blue, opacity)
}
