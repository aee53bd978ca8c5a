//! Writes simple solids as OBJ text.
//!
//! Faces count their vertices backwards, so a change to one solid is a local change in a diff.

use std::f32::consts::TAU;
use std::ops::Range;

use detour::Vec3;

/// A level being written.
pub(super) struct Model {
    text: String,
    /// Where the origin of the following solids is.
    origin: Vec3,
    /// How far they are turned about it, in radians.
    turn: f32,
}

/// The point at `radius` from `centre`, `turns` of a full turn from +X towards +Z.
pub(super) fn around(centre: Vec3, radius: f32, turns: f32) -> Vec3 {
    centre + radius * Vec3::new(libm::cosf(turns * TAU), 0.0, libm::sinf(turns * TAU))
}

impl Model {
    pub(super) fn new(title: &str) -> Self {
        Self { text: format!("# {title}\n"), origin: Vec3::ZERO, turn: 0.0 }
    }

    pub(super) fn finish(self) -> String {
        self.text
    }

    /// Starts a named object.
    pub(super) fn object(&mut self, name: &str, material: &str) {
        self.text += &format!("\no {name}\nusemtl {material}\n");
    }

    /// Draws solids round another origin, turned by `turn` radians from +X towards +Z.
    pub(super) fn placed(&mut self, origin: Vec3, turn: f32, draw: impl FnOnce(&mut Self)) {
        (self.origin, self.turn) = (origin, turn);
        draw(self);
        (self.origin, self.turn) = (Vec3::ZERO, 0.0);
    }

    /// A box between two corners.
    pub(super) fn block(&mut self, low: [f32; 3], high: [f32; 3]) {
        let plan = [(low[0], low[2]), (low[0], high[2]), (high[0], high[2]), (high[0], low[2])];
        self.extrude(&plan.map(|(x, z)| Vec3::new(x, low[1], z)), Vec3::Y * (high[1] - low[1]));
    }

    /// A column that stands on `foot` and tapers from the first radius to the second.
    pub(super) fn column(&mut self, foot: Vec3, radii: [f32; 2], height: f32, sides: usize) {
        let ring = |centre, radius| -> Vec<Vec3> {
            let turns = (0..sides).map(|side| (side as f32 + 0.5) / sides as f32);
            turns.map(|turns| around(centre, radius, turns)).collect()
        };
        self.loft(&ring(foot, radii[0]), &ring(foot + Vec3::Y * height, radii[1]));
    }

    /// An outline in x and y, which may be concave, drawn out along z.
    pub(super) fn profile(&mut self, outline: &[[f32; 2]], z: Range<f32>) {
        let ring: Vec<_> = outline.iter().map(|&[x, y]| Vec3::new(x, y, z.start)).collect();
        self.extrude(&ring, Vec3::Z * (z.end - z.start));
    }

    /// A slab whose top runs from the origin to `run` along x and `rise` up.
    pub(super) fn ramp(&mut self, run: f32, rise: f32, z: Range<f32>) {
        self.profile(&[[0.0, 0.0], [run, rise], [run, rise - 0.4], [0.0, -0.4]], z);
    }

    /// Steps of about a quarter of a metre, placed as a ramp is.
    pub(super) fn stairs(&mut self, run: f32, rise: f32, z: Range<f32>) {
        let steps = (rise * 4.0).round();
        let tread = |step: u32| {
            let (step, height) = (step as f32, rise * (step + 1) as f32 / steps);
            [[run * step / steps, height], [run * (step + 1.0) / steps, height]]
        };
        let mut outline: Vec<_> = (0..steps as u32).flat_map(tread).collect();
        outline.extend([[run, rise - 0.5], [0.0, -0.5]]);
        self.profile(&outline, z);
    }

    /// A square of ground from the origin, with a vertex every `step`.
    pub(super) fn ground(&mut self, size: u32, step: u32, height: impl Fn(f32, f32) -> f32) {
        let side = (size / step + 1) as usize;
        let count = side * side;
        for index in 0..count {
            let [x, z] = [index % side, index / side].map(|line| line as f32 * step as f32);
            self.vertex(Vec3::new(x, height(x, z), z));
        }
        for first in (0..count - side).filter(|first| first % side != side - 1) {
            self.face(count, [first, first + side, first + side + 1]);
            self.face(count, [first, first + side + 1, first + 1]);
        }
    }

    /// The solid that a flat ring sweeps.
    pub(super) fn extrude(&mut self, ring: &[Vec3], offset: Vec3) {
        self.loft(ring, &ring.iter().map(|&point| point + offset).collect::<Vec<_>>());
    }

    /// The solid between two rings of equal length, with its faces outwards.
    fn loft(&mut self, start: &[Vec3], end: &[Vec3]) {
        let count = start.len();
        let spoke = |index: usize| start[index % count] - start[0];
        let normal: Vec3 = (1..count).map(|index| spoke(index).cross(spoke(index + 1))).sum();
        let rings = if normal.dot(end[0] - start[0]) > 0.0 { [start, end] } else { [end, start] };
        for point in rings.concat() {
            self.vertex(point);
        }
        self.face(2 * count, (0..count).rev());
        self.face(2 * count, count..2 * count);
        for side in 0..count {
            let next = (side + 1) % count;
            self.face(2 * count, [side, next, count + next, count + side]);
        }
    }

    /// Where a point of the current solids lies in the level.
    pub(super) fn place(&self, point: Vec3) -> Vec3 {
        let (sine, cosine) = libm::sincosf(self.turn);
        let (x, z) = (cosine * point.x - sine * point.z, sine * point.x + cosine * point.z);
        self.origin + Vec3::new(x, point.y, z)
    }

    fn vertex(&mut self, point: Vec3) {
        // Adding zero turns a negative zero into a plain one.
        let rounded = (self.place(point) * 1000.0).round() / 1000.0 + 0.0;
        self.text += &format!("v {} {} {}\n", rounded.x, rounded.y, rounded.z);
    }

    /// A face whose corners are counted from the first of the last `recent` vertices.
    fn face(&mut self, recent: usize, corners: impl IntoIterator<Item = usize>) {
        self.text.push('f');
        self.text.extend(corners.into_iter().map(|corner| format!(" -{}", recent - corner)));
        self.text.push('\n');
    }
}
