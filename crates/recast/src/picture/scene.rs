//! What a picture shows.

use std::collections::HashMap;

use crate::Level;
use detour::debug::{self, Colour, Drawing};
use detour::glam::Vec4;
use detour::{NavMesh, Vec3};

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

const PATH: Colour = [255, 92, 56, 255];
const PATH_OUTLINE: Colour = [60, 16, 8, 255];

/// A level with drawings over it.
#[derive(Debug, Default)]
pub struct Scene {
    pub(super) level: Vec<Face>,
    pub(super) surfaces: Vec<Face>,
    pub(super) strokes: Vec<Stroke>,
    /// How far under the level's surface a drawing may lie and still be seen.
    pub tolerance: f32,
}

impl Scene {
    pub fn add_level(&mut self, level: &Level) {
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

    /// Adds a mesh, through which the level's own colours show.
    pub fn add_mesh(&mut self, mesh: &NavMesh) {
        // Polygons cut through the steps of a stair, and C++ Recast's may lie well off the ground.
        self.tolerance = self.tolerance.max(mesh.settings().max_climb / 2.0);
        self.add_drawing(&debug::mesh(mesh), 0.72);
    }

    /// Adds a drawing, with the opacity of its triangles scaled.
    pub fn add_drawing(&mut self, drawing: &Drawing, opacity: f32) {
        self.surfaces.extend(drawing.triangles.iter().map(|triangle| Face {
            corners: triangle.points,
            colour: colour(triangle.colour) * Vec4::new(1.0, 1.0, 1.0, opacity),
        }));
        // Thousands of lines at full width would hide what they outline.
        let width = if drawing.lines.len() > 20_000 { 0.6 } else { 1.2 };
        self.strokes.extend(drawing.lines.iter().map(|line| Stroke {
            ends: line.points,
            colour: colour(line.colour),
            width,
            hidden_opacity: 0.0,
        }));
    }

    /// Adds a bold line with a mark at each end. It shows faintly through what hides it.
    pub fn add_path(&mut self, points: &[Vec3]) {
        let Some((&start, &end)) = points.first().zip(points.last()) else { return };
        let legs = || points.windows(2).map(|leg| [leg[0], leg[1]]);
        let mut add = |ends, bytes, width, hidden_opacity| {
            self.strokes.push(Stroke { ends, colour: colour(bytes), width, hidden_opacity });
        };
        legs().for_each(|leg| add(leg, PATH_OUTLINE, 7.0, 0.0));
        legs().for_each(|leg| add(leg, PATH, 4.0, 0.35));
        for (point, fill) in [(start, [255; 4]), (end, PATH)] {
            add([point; 2], PATH_OUTLINE, 17.0, 0.6);
            add([point; 2], fill, 13.0, 0.6);
        }
    }

    /// Takes away everything above a height, to show the storeys under it.
    pub fn cut_at(&mut self, height: f32) {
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

fn colour(bytes: Colour) -> Vec4 {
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
