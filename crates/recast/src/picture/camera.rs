//! An orthographic view that frames a set of points.

use detour::Vec3;
use detour::glam::{Mat3, Vec2};

/// A direction to look from, in degrees.
#[derive(Clone, Copy, Debug)]
pub struct ViewDirection {
    /// Round the up axis: 0 looks from +Z, 90 from +X.
    pub azimuth: f32,
    /// Above the horizon: 90 looks straight down.
    pub elevation: f32,
}

impl ViewDirection {
    /// The unit vector from the scene towards the viewer.
    pub(super) fn direction(self) -> Vec3 {
        let (azimuth, elevation) = (self.azimuth.to_radians(), self.elevation.to_radians());
        Vec3::new(azimuth.sin() * elevation.cos(), elevation.sin(), azimuth.cos() * elevation.cos())
    }

    /// Turns world directions into right, down and away.
    fn rotation(self) -> Mat3 {
        let azimuth = self.azimuth.to_radians();
        let right = Vec3::new(azimuth.cos(), 0.0, -azimuth.sin());
        let away = -self.direction();
        Mat3::from_cols(right, away.cross(right), away).transpose()
    }
}

/// Maps the world to pixels: x to the right, y down and z away, all three in pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    rotation: Mat3,
    /// The world point at the centre. Subtracting it first keeps precision far from the origin.
    anchor: Vec3,
    centre: Vec3,
    /// Pixels for each world unit.
    pub(super) scale: f32,
}

impl Camera {
    /// The share of the picture that the subject may fill.
    const FILL: f32 = 0.94;

    pub(super) fn framing(points: &[Vec3], view: ViewDirection, size: [usize; 2]) -> Self {
        let rotation = view.rotation();
        let first = points.first().copied().unwrap_or_default();
        let turned = points.iter().map(|&point| rotation * (point - first));
        let (low, high) = turned.fold((Vec3::ZERO, Vec3::ZERO), |(a, b), p| (a.min(p), b.max(p)));
        let size = Vec2::new(size[0] as f32, size[1] as f32);
        let extent = (high - low).truncate().max(Vec2::splat(1e-6));
        Self {
            rotation,
            anchor: first + rotation.transpose() * low.midpoint(high),
            centre: (size / 2.0).extend(0.0),
            scale: (size / extent).min_element() * Self::FILL,
        }
    }

    pub(super) fn project(&self, point: Vec3) -> Vec3 {
        self.rotation * (point - self.anchor) * self.scale + self.centre
    }

    pub(super) fn unproject(&self, pixel: Vec3) -> Vec3 {
        self.rotation.transpose() * (pixel - self.centre) / self.scale + self.anchor
    }
}
