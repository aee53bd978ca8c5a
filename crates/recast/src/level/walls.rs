//! How tall a level's walls typically are: medians over points spread evenly on the upright surface.

use glam::Vec3;

use super::{Level, bounds_of};

const SAMPLES: usize = 63;

pub(super) struct Walls<'a> {
    level: &'a Level,
    /// The axis that heights are measured along.
    axis: usize,
    area: f64,
    /// Upright triangles, each as often as its area deserves.
    samples: Vec<[Vec3; 3]>,
}

impl<'a> Walls<'a> {
    pub(super) fn of(level: &'a Level, up: Vec3) -> Self {
        let axis = up.abs().max_position();
        let area: f64 = upright(level, axis).map(|(_, area)| area).sum();
        let (mut samples, mut passed) = (Vec::new(), 0.0);
        for (corners, own) in upright(level, axis) {
            passed += own;
            samples.resize((passed / area * SAMPLES as f64).round() as usize, corners);
        }
        Self { level, axis, area, samples }
    }

    pub(super) fn area(&self) -> f64 {
        self.area
    }

    /// The height of one triangle, which is less than its wall's if that is finely divided.
    pub(super) fn triangle_height(&self) -> Option<f32> {
        median(
            self.samples.iter().map(|&corners| self.heights(corners)).map(|[low, high]| high - low),
        )
    }

    /// The height of a triangle together with those that continue it upward and downward.
    pub(super) fn whole_height(&self) -> Option<f32> {
        let probe = |&corners: &[Vec3; 3]| {
            let [low, high] = self.heights(corners);
            (corners.iter().sum::<Vec3>() / 3.0, 0.2 * (high - low))
        };
        let probes: Vec<(Vec3, f32)> = self.samples.iter().map(probe).collect();
        let mut stacks = vec![Vec::new(); probes.len()];
        for (corners @ [a, b, c], _) in upright(self.level, self.axis) {
            let ([low, high], normal) =
                (bounds_of(corners), (b - a).cross(c - a).normalize_or_zero());
            for (&(mut point, tolerance), stack) in probes.iter().zip(&mut stacks) {
                point[self.axis] = low[self.axis].midpoint(high[self.axis]);
                if point.clamp(low, high).distance_squared(point) <= tolerance * tolerance
                    && (point - a).dot(normal).abs() <= tolerance
                {
                    stack.push([low[self.axis], high[self.axis]]);
                }
            }
        }
        let whole = |(&(point, tolerance), stack): (&(Vec3, f32), Vec<_>)| {
            unbroken_length(stack, point[self.axis], tolerance)
        };
        median(probes.iter().zip(stacks).map(whole))
    }

    fn heights(&self, corners: [Vec3; 3]) -> [f32; 2] {
        bounds_of(corners).map(|corner| corner[self.axis])
    }
}

/// The triangles within about 12 degrees of upright, with their areas.
fn upright(level: &Level, axis: usize) -> impl Iterator<Item = ([Vec3; 3], f64)> {
    (0..level.triangles.len()).filter_map(move |triangle| {
        let corners = level.corners(triangle);
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);
        let is_upright = normal[axis] * normal[axis] < 0.04 * normal.length_squared();
        is_upright.then(|| (corners, normal.length() / 2.0))
    })
}

/// The length of the run of touching intervals that holds `inside`.
fn unbroken_length(mut intervals: Vec<[f32; 2]>, inside: f32, tolerance: f32) -> f32 {
    intervals.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let [mut bottom, mut top] = intervals.first().copied().unwrap_or_default();
    for [low, high] in intervals {
        if low > top + tolerance {
            if top >= inside {
                break;
            }
            bottom = low;
        }
        top = top.max(high);
    }
    top - bottom
}

fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
