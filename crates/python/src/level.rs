//! Geometry to bake.

use detour::Vec3;
use detour::glam::Affine3A;
use pyo3::prelude::*;
use recast::{LevelSettings, Scene, Shape};

use crate::convert::{Array, Data, Matrix, Points, affine};
use crate::error::Result;
use crate::threads::released;

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Level(pub(crate) recast::Level);

#[pymethods]
impl Level {
    #[new]
    fn new(py: Python, vertices: Points, triangles: Array<u32>) -> Result<Self> {
        let triangles = triangles.rows().iter().copied();
        released(py, || Ok(Self(recast::Level::new(vertices.iter(), triangles)?)))
    }

    #[staticmethod]
    fn from_outlines(
        py: Python,
        boundaries: Vec<Array<f32>>,
        holes: Vec<Array<f32>>,
    ) -> Result<Self> {
        let [boundaries, holes] =
            [&boundaries, &holes].map(|all| all.iter().map(Array::rows).collect::<Vec<_>>());
        released(py, || Ok(Self(recast::Level::from_outlines(&boundaries, &holes)?)))
    }

    #[staticmethod]
    fn from_grid(py: Python, blocked: Array<bool>, columns: usize, cell: [f32; 2]) -> Result<Self> {
        released(py, || Ok(Self(recast::Level::from_grid(&blocked.0, columns, cell)?)))
    }

    #[staticmethod]
    fn from_heights(
        py: Python,
        heights: Array<f32>,
        columns: usize,
        spacing: [f32; 2],
    ) -> Result<Self> {
        let shape = Shape::HeightMap { heights: heights.0, columns, spacing };
        released(py, || Ok(Self(recast::Level::solid(&shape, Affine3A::IDENTITY)?)))
    }

    /// A scene's nodes, each with its name, the index of its parent, its transform and its geometry.
    #[staticmethod]
    #[expect(clippy::type_complexity)]
    fn from_nodes(
        py: Python,
        nodes: Vec<(String, Option<usize>, Matrix, Option<Py<Self>>)>,
        settings: Data<LevelSettings>,
    ) -> Result<Self> {
        released(py, || {
            let (mut scene, mut ids) = (Scene::new(), Vec::new());
            for (name, parent, matrix, geometry) in &nodes {
                let node = scene.add_node(parent.map(|index| ids[index]), name, affine(*matrix))?;
                ids.push(node);
                if let Some(geometry) = geometry {
                    let mesh = scene.add_mesh(geometry.get().0.clone());
                    scene.attach(node, mesh)?;
                }
            }
            Ok(Self(scene.flatten(&settings.0)?))
        })
    }

    #[staticmethod]
    fn joined(py: Python, levels: Vec<Py<Self>>) -> Result<Self> {
        released(py, || {
            let mut all = recast::Level::default();
            levels.iter().try_for_each(|level| all.append(&level.get().0))?;
            Ok(Self(all))
        })
    }

    fn geometry(&self) -> (Points, Array<u32>) {
        let vertices: &[Vec3] = self.0.vertices();
        (Points::of(vertices.iter().copied()), Array(self.0.triangles().as_flattened().to_vec()))
    }
}
