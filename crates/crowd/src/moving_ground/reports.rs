//! Notices that the game has moved a body from one mesh onto another, as when the player jumps aboard.

use super::MovingGround;
use super::journeys::fits;
use crate::Control;
use crate::agent::{Agent, Footing, StepInputs};

impl MovingGround {
    pub(super) fn find_mesh_underfoot(&self, inputs: StepInputs<'_>, agent: &mut Agent) {
        let (settings, own) = (agent.settings, agent.settings.mesh);
        let is_free = match (settings.control, agent.machine.footing()) {
            (Control::Crowd, _) | (_, Footing::OnLink | Footing::OnDock) => false,
            (_, Footing::Unknown | Footing::OffMesh) => true,
            _ => agent.point != agent.last_point,
        };
        if !is_free {
            return;
        }
        // A steered body may be pushed a little over the edge, and has not left for that.
        let is_near = |ground: glam::Vec3| ground.distance(agent.point) <= settings.radius;
        let mesh = inputs.meshes[usize::from(own)];
        if settings.control == Control::Physics
            && (agent.route.move_in_triangle(agent.point).is_some_and(is_near)
                || mesh.nearest(agent.point).is_some_and(|ground| is_near(ground.point)))
        {
            return;
        }
        let all = [agent.home()].into_iter().chain(0..=u8::MAX);
        let others = all.take(inputs.meshes.len() + 1).filter(|&mesh| {
            usize::from(mesh) < inputs.meshes.len()
                && self.frames.space_of(mesh) != self.frames.space_of(own)
                && fits(inputs, &settings, mesh)
        });
        let point = self.frames.of(own).point_to_world(agent.point);
        let found = self.nearest_mesh(inputs, [own].into_iter().chain(others), point, &settings);
        if let Some(mesh) = found.filter(|&mesh| mesh != own) {
            agent.settings.mesh = mesh;
            self.move_from(own, agent);
            // Where it last was says nothing of its velocity on ground that moves otherwise.
            agent.put_at(agent.point);
            agent.forget_ground();
        }
    }
}
