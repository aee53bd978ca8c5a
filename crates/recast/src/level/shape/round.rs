//! Spheres, capsules and cylinders: a profile turned about the Y axis.

use std::f32::consts::TAU;

use glam::Vec3;

use super::split_quad;
use crate::{Level, Result};

/// Sides in a full turn. The facets then lie within 0.5% of the radius from the true surface.
const SIDES: u32 = 48;

pub(super) fn cylinder(radius: f32, half_height: f32) -> Result<Level> {
    revolve(&[(radius, half_height), (radius, -half_height)], half_height)
}

pub(super) fn capsule(radius: f32, half_height: f32) -> Result<Level> {
    let dome = (1..=SIDES / 4)
        .map(sine_and_cosine)
        .map(|(sine, cosine)| (radius * sine, half_height + radius * cosine));
    let mut rings: Vec<_> = dome.clone().collect();
    // The two halves of a sphere share their equator.
    rings.extend(dome.rev().skip(usize::from(half_height == 0.0)).map(|(radius, y)| (radius, -y)));
    revolve(&rings, half_height + radius)
}

fn sine_and_cosine(step: u32) -> (f32, f32) {
    libm::sincosf(TAU * step as f32 / SIDES as f32)
}

/// Joins rings, given as radius and height from the top down, to each other and to two poles.
fn revolve(rings: &[(f32, f32)], pole_height: f32) -> Result<Level> {
    let circle = (0..SIDES).map(sine_and_cosine);
    let ring = |&(radius, y): &(f32, f32)| {
        circle.clone().map(move |(x, z)| Vec3::new(radius * x, y, radius * z))
    };
    let vertices =
        rings.iter().flat_map(ring).chain([Vec3::Y * pole_height, Vec3::Y * -pole_height]);
    let last = rings.len() as u32 - 1;
    let at = |ring: u32, side: u32| ring * SIDES + side % SIDES;
    let (top, bottom) = (at(last + 1, 0), at(last + 1, 1));
    let mut triangles = Vec::new();
    for side in 0..SIDES {
        triangles.push([top, at(0, side), at(0, side + 1)]);
        for ring in 0..last {
            triangles.extend(split_quad([
                at(ring, side),
                at(ring + 1, side),
                at(ring + 1, side + 1),
                at(ring, side + 1),
            ]));
        }
        triangles.push([bottom, at(last, side + 1), at(last, side)]);
    }
    Level::new(vertices, triangles)
}
