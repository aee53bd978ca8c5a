//! Building scenes, and asking their meshes simple questions.

use recast::detour::NavMesh;
use recast::{Fit, Level, Partition, Settings, Vec3};

pub(crate) const PARTITIONS: [Partition; 3] =
    [Partition::Watershed, Partition::Monotone, Partition::Layers];

/// Triangles, added shape by shape.
#[derive(Clone, Default)]
pub(crate) struct Soup(pub Vec<[Vec3; 3]>);

impl Soup {
    pub(crate) fn quad(mut self, corners: [[f32; 3]; 4]) -> Self {
        let [a, b, c, d] = corners.map(Vec3::from);
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    pub(crate) fn floor(self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        self.quad([[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
    }

    pub(crate) fn cuboid(self, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> Self {
        self.floor([x0, z0], [x1, z1], y1)
            .floor([x1, z0], [x0, z1], y0)
            .quad([[x0, y0, z0], [x0, y1, z0], [x1, y1, z0], [x1, y0, z0]])
            .quad([[x1, y0, z1], [x1, y1, z1], [x0, y1, z1], [x0, y0, z1]])
            .quad([[x0, y0, z1], [x0, y1, z1], [x0, y1, z0], [x0, y0, z0]])
            .quad([[x1, y0, z0], [x1, y1, z0], [x1, y1, z1], [x1, y0, z1]])
    }

    pub(crate) fn terrain(mut self, side: usize, height: impl Fn(f32, f32) -> f32) -> Self {
        for (x, z) in (0..side * side).map(|cell| ((cell % side) as f32, (cell / side) as f32)) {
            self = self.quad(
                [[x, z], [x, z + 1.0], [x + 1.0, z + 1.0], [x + 1.0, z]]
                    .map(|[x, z]| [x, height(x, z), z]),
            );
        }
        self
    }

    /// A ramp that winds round `centre`, between two radii.
    pub(crate) fn helix(
        mut self,
        centre: [f32; 2],
        [inner, outer]: [f32; 2],
        turns: f32,
        rise: f32,
    ) -> Self {
        let point = |step: usize, radius: f32| {
            let angle = step as f32 / 48.0 * std::f32::consts::TAU;
            [
                centre[0] + radius * angle.cos(),
                rise * step as f32 / 48.0,
                centre[1] + radius * angle.sin(),
            ]
        };
        for step in 0..(turns * 48.0) as usize {
            self = self.quad([
                point(step, inner),
                point(step + 1, inner),
                point(step + 1, outer),
                point(step, outer),
            ]);
        }
        self
    }

    pub(crate) fn map(&self, change: impl Fn(Vec3) -> Vec3) -> Self {
        Self(self.0.iter().map(|corners| corners.map(&change)).collect())
    }

    pub(crate) fn level(&self) -> Level {
        let triangles =
            (0..self.0.len() as u32).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
        Level::new(self.0.as_flattened().to_vec(), triangles.collect::<Vec<_>>()).unwrap()
    }

    /// The mesh, which must pass the validator.
    pub(crate) fn bake(&self, settings: &Settings) -> NavMesh {
        let mesh = recast::bake(&self.level(), settings).unwrap();
        let faults = mesh.validate();
        assert!(faults.is_empty(), "{}", faults[0]);
        mesh
    }
}

pub(crate) fn settings(change: impl FnOnce(&mut Settings)) -> Settings {
    let mut settings = Settings::default();
    change(&mut settings);
    settings
}

/// The defaults with Recast's rounding, for scenes that are worked out in whole cells.
pub(crate) fn in_cells() -> Settings {
    settings(|settings| settings.fit = Fit::Cells)
}

/// The heights of the mesh straight above and below a point, from the bottom up.
pub(crate) fn heights(mesh: &NavMesh, x: f32, z: f32) -> Vec<f32> {
    let mut heights: Vec<f32> =
        mesh.polygons().filter_map(|polygon| polygon.height_at([x, 0.0, z])).collect();
    heights.sort_by(f32::total_cmp);
    heights
}

pub(crate) fn covers(mesh: &NavMesh, [x, y, z]: [f32; 3]) -> bool {
    heights(mesh, x, z).iter().any(|height| (height - y).abs() < 0.3)
}

pub(crate) fn joins(mesh: &NavMesh, from: [f32; 3], to: [f32; 3]) -> bool {
    assert!(covers(mesh, from) && covers(mesh, to), "{from:?} or {to:?} is off the mesh");
    mesh.find_path(from, to).is_complete()
}

/// SplitMix64.
pub(crate) struct Random(pub u64);

impl Random {
    pub(crate) fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        low + (high - low) * (mixed >> 40) as f32 / (1 << 24) as f32
    }

    pub(crate) fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.between(0.0, choices.len() as f32) as usize % choices.len()]
    }

    pub(crate) fn point(&mut self, low: [f32; 3], high: [f32; 3]) -> Vec3 {
        [0, 1, 2].map(|axis| self.between(low[axis], high[axis])).into()
    }
}
