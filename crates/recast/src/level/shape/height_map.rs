//! A grid of heights, closed by a skirt and a flat base.

use glam::Vec3;

use super::split_quad;
use crate::{Error, Level, Result};

/// The vertices and triangles of the top alone.
pub(in crate::level) fn terrain_surface(
    heights: &[f32],
    columns: usize,
    spacing: [f32; 2],
) -> Result<(Vec<Vec3>, Vec<[u32; 3]>)> {
    if columns < 2 || heights.len() / columns < 2 || !heights.len().is_multiple_of(columns) {
        let problem = format!(
            "{} samples in rows of {columns} are not a full grid of at least 2 by 2",
            heights.len()
        );
        return Err(Error::setting("heights", problem));
    }
    Level::check_size(heights.len(), 2 * heights.len(), 1)?;
    let place = |(index, &height): (usize, &f32)| {
        Vec3::new(
            (index % columns) as f32 * spacing[0],
            height,
            (index / columns) as f32 * spacing[1],
        )
    };
    let vertices: Vec<Vec3> = heights.iter().enumerate().map(place).collect();
    let (width, depth) = (columns as u32 - 1, (heights.len() / columns) as u32 - 1);
    let at = |x: u32, z: u32| z * (width + 1) + x;
    let cells = (0..depth).flat_map(|z| (0..width).map(move |x| (x, z)));
    let top = cells
        .flat_map(|(x, z)| split_quad([at(x, z), at(x, z + 1), at(x + 1, z + 1), at(x + 1, z)]));
    Ok((vertices, top.collect()))
}

pub(super) fn terrain(heights: &[f32], columns: usize, spacing: [f32; 2]) -> Result<Level> {
    let (mut vertices, mut triangles) = terrain_surface(heights, columns, spacing)?;
    let (width, depth) = (columns as u32 - 1, (heights.len() / columns) as u32 - 1);
    let at = |x: u32, z: u32| z * (width + 1) + x;
    let rim: Vec<u32> = (0..width)
        .map(|x| at(x, 0))
        .chain((0..depth).map(|z| at(width, z)))
        .chain((1..=width).rev().map(|x| at(x, depth)))
        .chain((1..=depth).rev().map(|z| at(0, z)))
        .collect();
    let base = heights.iter().copied().fold(0.0, f32::min);
    let below = |step: usize| (heights.len() + step % rim.len()) as u32;
    for (step, &corner) in rim.iter().enumerate() {
        vertices.push(vertices[corner as usize].with_y(base));
        triangles.extend(split_quad([
            corner,
            rim[(step + 1) % rim.len()],
            below(step + 1),
            below(step),
        ]));
    }
    triangles.extend(split_quad(
        [0, width, width + depth, 2 * width + depth].map(|step| below(step as usize)),
    ));
    Level::new(vertices, triangles)
}
