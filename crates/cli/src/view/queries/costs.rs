//! Colours all ground by what the way from there to a goal costs.
//!
//! The mesh's triangles are halved until they are small, the cost is read at their corners, and each
//! is cut along the lines where one band of cost meets the next.

use std::collections::HashMap;

use anyhow::Result;
use detour::debug::{self, Colour, Drawing};
use detour::{CostField, NavMesh, Position, Vec3};
use serde_json::json;

use super::drawing::{SECOND, draw_moves};
use super::{PickedPoint, snap};
use crate::view::binary_response::BinaryResponse;

/// The side of a triangle is at most that of the mesh's area, as a square, divided by this.
const DIVISIONS: f32 = 24.0;
/// From near to far. They darken steadily, so that they can be read without telling hues apart.
const BANDS: [Colour; 8] = [
    [255, 244, 170, 255],
    [254, 214, 110, 255],
    [250, 172, 80, 255],
    [238, 126, 76, 255],
    [210, 84, 92, 255],
    [166, 56, 116, 255],
    [114, 44, 124, 255],
    [62, 36, 104, 255],
];
const UNREACHABLE: Colour = [150, 155, 165, 255];

/// A point, and the cost from there.
type Sample = (Vec3, f32);

pub(crate) fn costs(
    mesh: &NavMesh,
    PickedPoint { point, .. }: PickedPoint,
) -> Result<BinaryResponse> {
    let ((goal, moved), mut field) = (snap(mesh, point, "the goal")?, CostField::new());
    field.set_goals(mesh, &[goal])?;
    let longest_side = (mesh.plan_area() as f32).sqrt() / DIVISIONS;
    let (mut sampled, mut drawing) = (Vec::<[Sample; 3]>::new(), Drawing::default());
    for polygon in mesh.polygons().filter(|polygon| polygon.is_open()) {
        if field.cost_from(mesh, polygon.centre(), mesh.filter())?.is_none() {
            polygon.triangles().for_each(|points| drawing.triangle(points, UNREACHABLE));
            continue;
        }
        let mut known = HashMap::new();
        let mut sample = |point: Vec3| -> Sample {
            let cost = known.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
                let from = Position { polygon: polygon.id(), point };
                field.cost_from(mesh, from, mesh.filter()).ok().flatten().unwrap_or_default()
            });
            (point, *cost)
        };
        for points in polygon.triangles() {
            subdivide(points, longest_side, &mut |piece| sampled.push(piece.map(&mut sample)));
        }
    }

    let highest = sampled.iter().flatten().map(|&(_, cost)| cost).fold(0.0, f32::max);
    let width = round_up(highest / BANDS.len() as f32);
    let unreachable = (!drawing.triangles.is_empty()).then_some(UNREACHABLE);
    sampled.iter().for_each(|triangle| draw_bands(triangle, width, &mut drawing));
    // The bands cover the mesh's own drawing, and make little sense without the links.
    for line in debug::mesh(mesh).lines.iter().filter(|line| line.colour == debug::LINK) {
        drawing.line(line.points[0], line.points[1], SECOND);
    }
    draw_moves(mesh, &[moved], &mut drawing);
    let value = json!({
        "highest": highest, "band_width": width, "unreachable": unreachable, "goal_moved": moved,
        "bands": BANDS[..=band_of(highest, width)],
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

fn subdivide(mut corners: [Vec3; 3], longest_side: f32, visit: &mut impl FnMut([Vec3; 3])) {
    let side = |first: usize| corners[first].distance(corners[(first + 1) % 3]);
    let longest = (0..3).max_by(|&a, &b| side(a).total_cmp(&side(b))).unwrap_or_default();
    // Far from the origin, rounding can keep a side from getting any shorter.
    if side(longest) <= longest_side.max(1e-5 * corners[0].abs().max_element()) {
        return visit(corners);
    }
    corners.rotate_left(longest);
    let [a, b, c] = corners;
    subdivide([a, a.midpoint(b), c], longest_side, visit);
    subdivide([a.midpoint(b), b, c], longest_side, visit);
}

/// The next number that reads well in a legend.
fn round_up(value: f32) -> f32 {
    let decade = 10_f32.powf(value.max(1e-6).log10().floor());
    let steps = [1.0, 1.5, 2.0, 2.5, 3.0, 4.0, 5.0, 6.0, 8.0].map(|step| step * decade);
    steps.into_iter().find(|&step| step >= value).unwrap_or(10.0 * decade)
}

fn band_of(cost: f32, width: f32) -> usize {
    ((cost / width) as usize).min(BANDS.len() - 1)
}

fn draw_bands(triangle: &[Sample; 3], width: f32, drawing: &mut Drawing) {
    let mut bands = triangle.map(|(_, cost)| band_of(cost, width));
    bands.sort_unstable();
    let mut fill = |corners: &[Sample], colour| {
        for pair in corners.windows(2).skip(1) {
            drawing.triangle([corners[0].0, pair[0].0, pair[1].0], colour);
        }
    };
    let mut rest = triangle.to_vec();
    for (band, &colour) in BANDS.iter().enumerate().take(bands[2]).skip(bands[0]) {
        let [under, over] = split(&rest, (band + 1) as f32 * width);
        fill(&under, colour);
        rest = over;
    }
    fill(&rest, BANDS[bands[2]]);
}

/// The parts of a convex outline in which the cost is under `limit`, and over it.
fn split(corners: &[Sample], limit: f32) -> [Vec<Sample>; 2] {
    let mut parts = [Vec::new(), Vec::new()];
    for (&(from, before), &(to, after)) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        parts[usize::from(before >= limit)].push((from, before));
        if (before >= limit) != (after >= limit) {
            let crossing = from.lerp(to, (limit - before) / (after - before));
            parts.iter_mut().for_each(|part| part.push((crossing, limit)));
        }
    }
    parts
}
