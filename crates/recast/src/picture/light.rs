//! How bright a point of the level is: a sun with a shadow map (Williams 1978), a sky, and
//! screen-space ambient occlusion (Mittring 2007).

use detour::Vec3;
use detour::glam::Vec2;

use super::Face;
use super::camera::{Camera, ViewDirection};
use super::raster::{self, Grid};

const SUN_COLOUR: Vec3 = Vec3::new(0.42, 0.38, 0.31);
const SKY_COLOUR: Vec3 = Vec3::new(0.62, 0.65, 0.72);

/// The sun, and how far it sees in each direction.
pub(super) struct Sun {
    direction: Vec3,
    camera: Camera,
    depths: Grid<f32>,
}

impl Sun {
    /// Places the sun over the viewer's left shoulder, so that the two visible walls of a box
    /// differ in brightness.
    pub(super) fn over(
        faces: &[Face],
        points: &[Vec3],
        viewer: ViewDirection,
        side: usize,
    ) -> Self {
        let view = ViewDirection { azimuth: viewer.azimuth - 62.0, elevation: 52.0 };
        let (direction, size) = (view.direction(), [side, side]);
        let camera = Camera::framing(points, view, size);
        let mut depths = Grid::filled(size, f32::INFINITY);
        // A ceiling that faces down is invisible from above, so it casts no shadow either.
        for face in faces.iter().filter(|face| face.normal().dot(direction) > 0.0) {
            raster::fill(size, face.corners.map(|corner| camera.project(corner)), |pixel, z| {
                depths.values[pixel] = depths.values[pixel].min(z);
            });
        }
        Self { direction, camera, depths }
    }

    /// The light that falls on a surface.
    pub(super) fn light(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let facing = normal.dot(self.direction);
        let sun = if facing > 0.0 { facing * self.visibility(point, normal) } else { 0.0 };
        SKY_COLOUR * (0.86 + 0.14 * normal.y) + SUN_COLOUR * sun
    }

    /// The share of nine nearby rays that reach the point.
    fn visibility(&self, point: Vec3, normal: Vec3) -> f32 {
        // Stepping off the surface by the reach of the samples keeps it from shading itself.
        let seen = self.camera.project(point + normal * 3.0 / self.camera.scale);
        let lit = (0..9).filter(|sample| {
            let (x, y) = ((sample % 3 - 1) as f32, (sample / 3 - 1) as f32);
            self.depths.at(seen.x + x, seen.y + y).is_none_or(|depth| seen.z < depth + 1.0)
        });
        lit.count() as f32 / 9.0
    }
}

/// How much of the sky a pixel sees, from about 0.5 in a corner to 1 in the open.
///
/// Samples come in opposite pairs, whose mean depth on a plane is the pixel's own. They lie on a
/// spiral that turns from pixel to pixel, which trades bands for a fine grain.
pub(super) fn ambient_light(depths: &Grid<f32>, pixel: Vec3) -> f32 {
    const PAIRS: usize = 10;
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let reach = depths.size[0].max(depths.size[1]) as f32 / 140.0;
    let turn = Vec2::from_angle(GOLDEN_ANGLE);
    let mut direction = Vec2::from_angle((pixel.x % 4.0 + pixel.y % 4.0 * 4.0) * GOLDEN_ANGLE);
    let enclosed = (1..=PAIRS).map(|pair| {
        direction = turn.rotate(direction);
        let distance = 1.0 + reach * pair as f32 / PAIRS as f32;
        let offset = (direction * distance).round();
        let depth = |sign: f32| depths.at(pixel.x + sign * offset.x, pixel.y + sign * offset.y);
        let mean = depth(1.0).zip(depth(-1.0)).map_or(pixel.z, |(a, b)| a.midpoint(b));
        let steepness = (pixel.z - mean) / distance;
        // Something far in front is another object, and does not shade this one.
        steepness.min(3.0 - steepness).clamp(0.0, 1.0)
    });
    1.0 - 0.5 * enclosed.sum::<f32>() / PAIRS as f32
}
