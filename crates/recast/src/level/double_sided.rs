//! Turns flipped floors of double-sided materials to face up.
//!
//! Such a floor looks the same with its normals flipped, so artists ship them, also among sound
//! ones. Each patch of triangles that are wound alike is judged by itself: a flipped one has a
//! negative volume between it and a plane just below it.

use glam::Vec3;

use super::Level;

/// The patches of a mesh, which are found only if some instance of it needs them.
#[derive(Clone, Default)]
pub(super) struct Patches(Option<(Vec<u32>, u32)>);

impl Patches {
    /// `triangles` are those of `mesh`, as one instance of it has them among `vertices`.
    pub(super) fn face_up(&mut self, mesh: &Level, triangles: &mut [[u32; 3]], vertices: &[Vec3]) {
        let corners = |triangle: [u32; 3]| triangle.map(|index| vertices[index as usize]);
        let plan_area = |[a, b, c]: [Vec3; 3]| f64::from((b - a).cross(c - a).y);
        let double_sided =
            || mesh.parts.iter().filter(|part| part.double_sided).flat_map(|part| part.triangles());
        if double_sided().all(|triangle| plan_area(corners(triangles[triangle])) >= 0.0) {
            return;
        }
        let (patches, count) = self.0.get_or_insert_with(|| mesh.patches());
        let mut bounds = vec![[Vec3::MAX, Vec3::MIN]; *count as usize];
        for triangle in double_sided() {
            let ([low, high], [a, b, c]) =
                (&mut bounds[patches[triangle] as usize], corners(triangles[triangle]));
            (*low, *high) = (low.min(a).min(b).min(c), high.max(a).max(b).max(c));
        }
        let mut volumes = vec![0.0; bounds.len()];
        for triangle in double_sided() {
            let (patch, corners) = (patches[triangle] as usize, corners(triangles[triangle]));
            let [low, high] = bounds[patch];
            let base = f64::from(low.y) - 1e-3 * f64::from((high - low).max_element());
            let heights: f64 = corners.iter().map(|corner| f64::from(corner.y) - base).sum();
            volumes[patch] += plan_area(corners) * heights;
        }
        for triangle in double_sided().filter(|&triangle| volumes[patches[triangle] as usize] < 0.0)
        {
            if plan_area(corners(triangles[triangle])) < 0.0 {
                triangles[triangle].swap(1, 2);
            }
        }
    }
}
