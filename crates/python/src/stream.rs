//! Tiles that load from a `.nav` file as points move.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;

use detour::StreamSettings;
use pyo3::prelude::*;

use crate::convert::{Key, Points, keys};
use crate::error::{Error, Result};
use crate::mesh::Mesh;
use crate::threads::{lock, released};

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Streamer(Mutex<detour::Streamer<File>>);

#[pymethods]
impl Streamer {
    #[new]
    fn new(py: Python, path: PathBuf) -> Result<Self> {
        let streamer = released(py, || Ok(detour::Streamer::new(File::open(&path)?)?));
        Ok(Self(streamer.map_err(|error: Error| error.in_file(path))?.into()))
    }

    fn empty_mesh(&self, py: Python) -> Result<Mesh> {
        released(py, || Ok(lock(&self.0).empty_mesh()?.into()))
    }

    /// The tiles that it loaded and unloaded, and how many more wait.
    fn update(
        &self,
        py: Python,
        mesh: &Mesh,
        points: Points,
        radius: f32,
        margin: Option<f32>,
        max_loads: Option<usize>,
    ) -> Result<(Vec<Key>, Vec<Key>, usize)> {
        let mut settings = StreamSettings::new(radius);
        settings.margin = margin.unwrap_or(settings.margin);
        settings.max_loads = max_loads.unwrap_or(settings.max_loads);
        let done =
            mesh.edit(py, |mesh| Ok(lock(&self.0).update(mesh, points.iter(), &settings)?))?;
        Ok((keys(done.loaded), keys(done.unloaded), done.waiting))
    }
}
