//! Debug geometry as arrays, and pictures of it.

use detour::Vec3;
use detour::debug::Drawing;
use pyo3::prelude::*;
use recast::picture::{MAX_SIDE, Picture, Scene, ViewDirection};

use crate::convert::{Array, Points};
use crate::error::{Error, Result};
use crate::level::Level;
use crate::threads::released;

/// The lines' ends and colours, and the triangles' corners and colours.
pub(crate) type Arrays = (Points, Array<u8>, Points, Array<u8>);

pub(crate) fn arrays(drawing: &Drawing) -> Arrays {
    (
        Points::of(drawing.lines.iter().flat_map(|line| line.points)),
        drawing.lines.iter().flat_map(|line| line.colour).collect(),
        Points::of(drawing.triangles.iter().flat_map(|triangle| triangle.points)),
        drawing.triangles.iter().flat_map(|triangle| triangle.colour).collect(),
    )
}

fn from_arrays((ends, line_colours, corners, colours): &Arrays) -> Drawing {
    let mut drawing = Drawing::default();
    for (ends, &colour) in ends.rows::<6>().iter().zip(line_colours.rows()) {
        drawing.line(Vec3::from_slice(ends), Vec3::from_slice(&ends[3..]), colour);
    }
    for (corners, &colour) in corners.rows::<9>().iter().zip(colours.rows()) {
        drawing.triangle([0, 3, 6].map(|first| Vec3::from_slice(&corners[first..])), colour);
    }
    drawing
}

/// A PNG. `view` holds the azimuth, the elevation, and the height to cut at.
#[pyfunction]
pub(crate) fn picture(
    py: Python,
    drawings: Vec<Arrays>,
    levels: Vec<Py<Level>>,
    paths: Vec<Points>,
    view: (f32, f32, Option<f32>),
    size: [usize; 2],
    tolerance: f32,
) -> Result<Vec<u8>> {
    let (azimuth, elevation, cut) = view;
    if !size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Err(Error::invalid(format!("each side of size must be from 1 to {MAX_SIDE}")));
    }
    if !(azimuth.is_finite() && (0.0..=90.0).contains(&elevation)) {
        return Err(Error::invalid("azimuth must be finite, and elevation from 0 to 90"));
    }
    released(py, || {
        let mut scene = Scene::default();
        scene.tolerance = tolerance;
        levels.iter().for_each(|level| scene.add_level(&level.get().0));
        drawings.iter().for_each(|drawing| scene.add_drawing(&from_arrays(drawing), 0.8));
        paths.iter().for_each(|path| scene.add_path(&path.iter().collect::<Vec<_>>()));
        cut.into_iter().for_each(|height| scene.cut_at(height));
        let mut png = Vec::new();
        Picture::of(&scene, ViewDirection { azimuth, elevation }, size).write_png(&mut png)?;
        Ok(png)
    })
}
