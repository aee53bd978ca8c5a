//! Draws a level, and drawings over it, into a PNG without a graphics card.
//!
//! A depth buffer decides what is seen, so that a storey hides the one below it. The picture is
//! drawn at twice its size and averaged down, which smooths every edge.

mod camera;
mod light;
mod raster;
mod scene;

use std::io::{self, Write};

use crate::debug::View;
use detour::Vec3;
use detour::glam::Vec4;

use camera::Camera;
pub use camera::ViewDirection;
use light::Sun;
use raster::Grid;
pub use scene::Scene;

/// The longest side of a picture, in pixels.
pub const MAX_SIDE: usize = 4096;
/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
const BACKGROUND_TOP: Vec3 = Vec3::new(0.15, 0.18, 0.23);
const BACKGROUND_BOTTOM: Vec3 = Vec3::new(0.08, 0.09, 0.12);

/// Whether a view is the level in another form, so that the level should not be drawn too.
pub fn replaces_level(view: View) -> bool {
    matches!(view, View::Slopes | View::Chunks | View::Spans)
}

/// A triangle, with red, green, blue and opacity from 0 to 1.
#[derive(Clone, Copy, Debug)]
struct Face {
    corners: [Vec3; 3],
    colour: Vec4,
}

impl Face {
    fn normal(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a).normalize_or(Vec3::Y)
    }
}

/// A line with round ends, and a width in pixels.
#[derive(Clone, Copy, Debug)]
struct Stroke {
    ends: [Vec3; 2],
    colour: Vec4,
    width: f32,
    /// Its opacity where something stands in front of it.
    hidden_opacity: f32,
}

/// Finished pixels.
#[derive(Debug)]
pub struct Picture(Grid<[u8; 3]>);

impl Picture {
    /// Draws a scene as seen from `view`.
    pub fn of(scene: &Scene, view: ViewDirection, size: [usize; 2]) -> Self {
        let points = scene.points();
        let samples = size.map(|side| side * SAMPLES);
        let camera = Camera::framing(&points, view, samples);
        let sun = Sun::over(&scene.level, &points, view, samples[0].max(samples[1]));
        // Raising the mesh towards the viewer, and not upwards, leaves it in its true place.
        let lift = scene.tolerance / view.direction().y.max(0.3) * camera.scale + 3.0;
        let mut canvas = Canvas::new(camera, samples);
        canvas.draw_level(&scene.level, view.direction(), &sun);
        canvas.draw_surfaces(&scene.surfaces, lift, &sun);
        for stroke in &scene.strokes {
            canvas.draw_stroke(stroke, lift);
        }
        Self(canvas.averaged(size))
    }

    pub fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.0.size[0] as u32, self.0.size[1] as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.0.values.as_flattened())?;
        Ok(writer.finish()?)
    }
}

/// A picture being drawn.
struct Canvas {
    camera: Camera,
    colours: Grid<Vec3>,
    depths: Grid<f32>,
}

impl Canvas {
    fn new(camera: Camera, size: [usize; 2]) -> Self {
        let mut colours = Grid::filled(size, Vec3::ZERO);
        for (index, row) in colours.values.chunks_mut(size[0]).enumerate() {
            row.fill(BACKGROUND_TOP.lerp(BACKGROUND_BOTTOM, index as f32 / size[1] as f32));
        }
        Self { camera, colours, depths: Grid::filled(size, f32::INFINITY) }
    }

    /// For each pixel, the nearest of the faces that is no more than `lift` behind what is there.
    fn nearest<'a>(
        &mut self,
        faces: impl Iterator<Item = &'a Face>,
        lift: f32,
    ) -> Vec<Option<&'a Face>> {
        let mut nearest = vec![None; self.depths.values.len()];
        for face in faces {
            let corners = face.corners.map(|corner| self.camera.project(corner));
            raster::fill(self.depths.size, corners, |pixel, depth| {
                let allowance = if nearest[pixel].is_none() { lift } else { 0.0 };
                if depth < self.depths.values[pixel] + allowance {
                    self.depths.values[pixel] = depth;
                    nearest[pixel] = Some(face);
                }
            });
        }
        nearest
    }

    /// Back faces are culled, which opens rooms that have a ceiling.
    fn draw_level(&mut self, faces: &[Face], viewer: Vec3, sun: &Sun) {
        let visible = faces.iter().filter(|face| face.normal().dot(viewer) > 0.0);
        for (pixel, face) in self.nearest(visible, 0.0).into_iter().enumerate() {
            let Some(face) = face else { continue };
            let centre = raster::pixel_centre(self.depths.size, pixel, self.depths.values[pixel]);
            let light = sun.light(self.camera.unproject(centre), face.normal());
            self.colours.values[pixel] =
                face.colour.truncate() * light * light::ambient_light(&self.depths, centre);
        }
    }

    fn draw_surfaces(&mut self, faces: &[Face], lift: f32, sun: &Sun) {
        let level_depths = self.depths.values.clone();
        for (pixel, face) in self.nearest(faces.iter(), lift).into_iter().enumerate() {
            let Some(face) = face else { continue };
            // Where the surface dips into the level, it takes the light that falls on the level.
            let depth = self.depths.values[pixel].min(level_depths[pixel]);
            let centre = raster::pixel_centre(self.depths.size, pixel, depth);
            let normal = face.normal() * face.normal().y.signum();
            let light = sun.light(self.camera.unproject(centre), normal) * 1.05;
            let over_nothing = level_depths[pixel] > depth + 2.0 * lift;
            let opacity = if over_nothing { face.colour.w.max(0.85) } else { face.colour.w };
            self.blend(pixel, face.colour.truncate() * light, opacity);
        }
    }

    fn draw_stroke(&mut self, stroke: &Stroke, lift: f32) {
        let ends = stroke.ends.map(|end| self.camera.project(end));
        let radius = stroke.width * SAMPLES as f32 / 2.0;
        raster::stroke(self.depths.size, ends, radius, |pixel, depth| {
            // The ground under a wide line comes nearer across its width.
            let seen = depth < self.depths.values[pixel] + lift + 2.0 * radius;
            let opacity = stroke.colour.w * if seen { 1.0 } else { stroke.hidden_opacity };
            self.blend(pixel, stroke.colour.truncate(), opacity);
        });
    }

    fn blend(&mut self, pixel: usize, colour: Vec3, opacity: f32) {
        self.colours.values[pixel] = self.colours.values[pixel].lerp(colour, opacity);
    }

    fn averaged(&self, size: [usize; 2]) -> Grid<[u8; 3]> {
        let average = |pixel: usize| {
            let (left, top) = (pixel % size[0] * SAMPLES, pixel / size[0] * SAMPLES);
            let row = |y: usize| &self.colours.values[y * self.colours.size[0] + left..][..SAMPLES];
            let sum: Vec3 = (top..top + SAMPLES).flat_map(row).sum();
            (sum * 255.0 / (SAMPLES * SAMPLES) as f32).round().to_array().map(|value| value as u8)
        };
        Grid { size, values: (0..size[0] * size[1]).map(average).collect() }
    }
}
