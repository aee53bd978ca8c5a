//! Cuts the vertices that some triangles use out of a larger array.

use glam::Vec3;

/// Scratch that makes the cost of a cut follow the triangles and not the array.
#[derive(Default)]
pub(crate) struct Renumbering {
    /// For each source vertex, its place in `used`, which is only believed if `used` agrees.
    places: Vec<u32>,
    used: Vec<u32>,
}

impl Renumbering {
    /// Returns the used vertices in order of first use, and points the triangles at them.
    pub(crate) fn extract(&mut self, vertices: &[Vec3], triangles: &mut [[u32; 3]]) -> Vec<Vec3> {
        self.places.resize(vertices.len().max(self.places.len()), 0);
        self.used.clear();
        for corner in triangles.as_flattened_mut() {
            let place = &mut self.places[*corner as usize];
            if self.used.get(*place as usize) != Some(corner) {
                *place = self.used.len() as u32;
                self.used.push(*corner);
            }
            *corner = *place;
        }
        self.used.iter().map(|&index| vertices[index as usize]).collect()
    }
}
