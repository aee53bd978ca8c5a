//! Which of a mesh's sizes an agent walks on: the mesh itself, or one that it keeps for a larger
//! radius.

use std::borrow::Cow;

use detour::NavMesh;

use crate::AgentSettings;

/// The most sizes of one mesh, its own included.
pub(crate) const SIZES: usize = 17;
/// Covers the rounding of a radius that was meant to be equal to another.
pub(crate) const RADIUS_TOLERANCE: f32 = 1.0001;

/// A mesh's own size, and then those of its radii.
pub(crate) fn sizes_of(mesh: &NavMesh) -> impl Iterator<Item = &NavMesh> {
    [mesh].into_iter().chain(mesh.radii().map(|radius| kept_for(mesh, radius)))
}

#[inline]
fn kept_for(mesh: &NavMesh, radius: f32) -> &NavMesh {
    match mesh.for_radius(radius) {
        Ok(Cow::Borrowed(kept)) => kept,
        _ => mesh,
    }
}

impl AgentSettings {
    /// The least size of its mesh that it fits, or else the greatest. The number that comes with it
    /// is its own among the sizes of all the crowd's meshes.
    #[inline]
    pub(crate) fn size_in<'a>(&self, mesh: &'a NavMesh) -> (usize, &'a NavMesh) {
        let first = usize::from(self.mesh) * SIZES;
        if self.keeps_radius { self.least_size(first, mesh) } else { (first, mesh) }
    }

    #[inline(never)] // Every pass asks for every agent's size, and most have the first.
    fn least_size<'a>(&self, first: usize, mesh: &'a NavMesh) -> (usize, &'a NavMesh) {
        let (mut number, mut radius) = (first, mesh.settings().agent_radius);
        for larger in mesh.radii() {
            if self.radius > radius * RADIUS_TOLERANCE {
                (number, radius) = (number + 1, larger);
            }
        }
        (number, kept_for(mesh, radius))
    }

    /// Agents for which this is equal walk on the same size of the same mesh.
    pub(crate) fn size_key(&self) -> (u8, Option<u32>) {
        (self.mesh, self.keeps_radius.then_some(self.radius.to_bits()))
    }
}
