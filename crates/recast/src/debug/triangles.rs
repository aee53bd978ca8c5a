//! The stages that colour the level's own triangles.

use detour::debug::palette;

use super::colours::{DARK, INNER_LINE, KEPT, ORANGE, SOLID};
use super::diagram::ring;
use super::{Diagram, Key, Scope};
use crate::level::bounds_of;
use crate::settings::Rules;
use crate::{ChunkTree, Level};

/// A tree for casts has far more leaves than the eye can tell apart, so it is drawn cut short.
const MOST_CHUNKS: usize = 64;

pub(super) fn slopes(level: &Level, rules: &Rules, scope: &Scope) -> Diagram {
    let mut diagram = Diagram::new(vec![
        Key::fill("Walkable slope", KEPT),
        Key::fill("Too steep", ORANGE),
        Key::fill("Wall, or facing down", SOLID),
        Key::fill("Marked unwalkable", DARK),
    ]);
    for part in level.parts() {
        let corners = part.triangles().map(|triangle| level.corners(triangle));
        for [a, b, c] in corners.filter(|&corners| scope.touches(bounds_of(corners))) {
            let normal = (b - a).cross(c - a);
            let colour = match normal.normalize_or_zero().y {
                _ if !part.is_walkable() => DARK,
                _ if rules.is_gentle(normal) => KEPT,
                // Within three degrees of upright it is a wall, which nobody hopes to walk up.
                0.05.. => ORANGE,
                _ => SOLID,
            };
            diagram.drawing.triangle([a, b, c], colour);
        }
    }
    diagram
}

pub(super) fn chunks(level: &Level, scope: &Scope) -> Diagram {
    let size = level.triangles().len().div_ceil(MOST_CHUNKS).max(16);
    let mut diagram = Diagram::new(vec![
        Key::assorted(format!("Chunks of up to {size} triangles")),
        Key::line("Bounds in plan", INNER_LINE),
    ]);
    let tree = ChunkTree::with_chunk_size(level, size);
    for (number, chunk) in (0..).zip(tree.chunks(|bounds| scope.touches(bounds))) {
        let corners = chunk.iter().map(|&triangle| level.corners(triangle as usize));
        corners.clone().for_each(|points| diagram.drawing.triangle(points, palette(number)));
        let [low, high] = bounds_of(corners.flatten());
        let top = [high, high.with_x(low.x), low.with_y(high.y), high.with_z(low.z)];
        ring(&mut diagram.drawing, &top, INNER_LINE);
    }
    diagram
}
