//! What a picture shows.

use std::collections::HashMap;

use detour::Vec3;
use detour::glam::Vec4;
use recast::Level;

use super::{Face, Stroke};

/// Quiet colours for a level's materials, in order of appearance, so that the mesh stands out.
const MATERIAL_COLOURS: [[u8; 3]; 7] = [
    [206, 203, 196],
    [232, 208, 168],
    [250, 247, 240],
    [205, 110, 80],
    [70, 120, 150],
    [172, 128, 88],
    [104, 156, 96],
];

/// A level with drawings over it.
#[derive(Debug, Default)]
pub(crate) struct Scene {
    pub(super) level: Vec<Face>,
    pub(super) surfaces: Vec<Face>,
    pub(super) strokes: Vec<Stroke>,
    /// How far under the level's surface a drawing may lie and still be seen.
    pub(crate) tolerance: f32,
}

impl Scene {
    pub(crate) fn add_level(&mut self, level: &Level) {
        let mut materials = HashMap::new();
        for part in level.parts() {
            let next = materials.len() % MATERIAL_COLOURS.len();
            let [red, green, blue] =
                MATERIAL_COLOURS[*materials.entry(part.material()).or_insert(next)];
            self.level.extend(level.triangles()[part.triangles()].iter().map(|triangle| Face {
                corners: triangle.map(|corner| level.vertices()[corner as usize]),
                colour: colour([red, green, blue, 255]),
            }));
        }
    }

    /// Takes away everything above a height, to show the storeys under it.
    pub(crate) fn cut_at(&mut self, height: f32) {
        for faces in [&mut self.level, &mut self.surfaces] {
            *faces = faces.iter().flat_map(|face| part_below(face, height)).collect();
        }
        self.strokes.retain_mut(|stroke| {
            let [from, to] = stroke.ends;
            stroke.ends = stroke
                .ends
                .map(|end| if end.y > height { crossing(from, to, height) } else { end });
            from.y.min(to.y) <= height
        });
    }

    /// Every point that the picture must hold.
    pub(super) fn points(&self) -> Vec<Vec3> {
        let corners = self.level.iter().chain(&self.surfaces).flat_map(|face| face.corners);
        corners.chain(self.strokes.iter().flat_map(|stroke| stroke.ends)).collect()
    }
}

fn colour(bytes: [u8; 4]) -> Vec4 {
    Vec4::from_array(bytes.map(f32::from)) / 255.0
}

fn crossing(from: Vec3, to: Vec3, height: f32) -> Vec3 {
    from.lerp(to, (height - from.y) / (to.y - from.y))
}

fn part_below(face: &Face, height: f32) -> impl Iterator<Item = Face> {
    let mut kept = Vec::new();
    for (index, &corner) in face.corners.iter().enumerate() {
        let next = face.corners[(index + 1) % 3];
        if corner.y <= height {
            kept.push(corner);
        }
        if (corner.y <= height) != (next.y <= height) {
            kept.push(crossing(corner, next, height));
        }
    }
    (2..kept.len())
        .map(move |last| Face { corners: [kept[0], kept[last - 1], kept[last]], ..*face })
}
