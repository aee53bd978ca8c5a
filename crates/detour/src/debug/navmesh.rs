//! Draws a mesh: its ground, walls, portals and links.

use glam::{Vec3, Vec3Swizzles};

use super::{Colour, Drawing, palette};
use crate::mesh::LinkPart;
use crate::{Link, NavMesh, Polygon, Wall};

/// The colour of walls.
pub const WALL: Colour = [12, 32, 56, 255];
/// The colour of portals.
pub const PORTAL: Colour = [12, 32, 56, 90];
/// The colour of closed polygons.
pub const CLOSED: Colour = [120, 120, 120, 255];
/// The colour of links.
pub const LINK: Colour = [240, 228, 66, 255];
/// The colour of links that have an end on no ground.
pub const LOOSE_LINK: Colour = [213, 94, 0, 255];

/// The ground coloured by area (grey where closed), with walls, portals and links as lines.
#[doc(alias = "duDebugDrawNavMesh")]
pub fn mesh(mesh: &NavMesh) -> Drawing {
    mesh_coloured(mesh, |polygon| palette(polygon.area().into()))
}

/// As [`mesh`], with a colour of your own for each open polygon.
pub fn mesh_coloured(mesh: &NavMesh, mut colour_of: impl FnMut(Polygon<'_>) -> Colour) -> Drawing {
    let mut drawing = Drawing::default();
    for polygon in mesh.polygons() {
        let colour = if polygon.is_open() { colour_of(polygon) } else { CLOSED };
        polygon.triangles().for_each(|points| drawing.triangle(points, colour));
        draw_edges(mesh, polygon, &mut drawing);
    }
    for attached in mesh.links.entries.values() {
        match attached.link.edges().zip(attached.parts.as_deref()) {
            Some((edges, parts)) => draw_wide_link(&attached.link, edges, parts, &mut drawing),
            None => {
                let colour = if attached.ends.contains(&None) { LOOSE_LINK } else { LINK };
                draw_link(&attached.link, colour, &mut drawing);
            }
        }
    }
    drawing
}

fn draw_edges(mesh: &NavMesh, polygon: Polygon<'_>, drawing: &mut Drawing) {
    let draw_wall = |wall: Wall| draw_on_detail(polygon, [wall.start, wall.end], WALL, drawing);
    // This fails only for a stale polygon.
    mesh.walls_of(polygon.id(), mesh.filter(), draw_wall).ok();
    for portal in polygon.portals().filter(|portal| portal.neighbour > polygon.id()) {
        draw_on_detail(polygon, [portal.start, portal.end], PORTAL, drawing);
    }
}

/// Draws a stretch of a polygon's outline through the detail vertices that lie on it.
fn draw_on_detail(
    polygon: Polygon<'_>,
    [start, end]: [Vec3; 2],
    colour: Colour,
    drawing: &mut Drawing,
) {
    let along = (end - start).xz();
    let rounding = 1e-3 * along.length() + 4.0 * f32::EPSILON * start.abs().max_element();
    let share_of = |point: Vec3| {
        let offset = (point - start).xz();
        let share = offset.dot(along) / along.length_squared();
        let is_on = share > 1e-3 && share < 1.0 - 1e-3 && offset.distance(along * share) < rounding;
        is_on.then_some((share, point))
    };
    let mut vertices: Vec<_> = polygon.triangles().flatten().filter_map(share_of).collect();
    vertices.sort_by(|a, b| a.0.total_cmp(&b.0));
    vertices.dedup();
    let mut from = start;
    for to in vertices.into_iter().map(|(_, point)| point).chain([end]) {
        drawing.line(std::mem::replace(&mut from, to), to, colour);
    }
}

/// Both edges, with an arc at each side of every stretch that can be crossed. The rest is loose.
fn draw_wide_link(link: &Link, edges: [[Vec3; 2]; 2], parts: &[LinkPart], drawing: &mut Drawing) {
    let mut cuts = vec![0.0];
    for part in parts.iter().filter(|part| part.polygons().is_some()) {
        match cuts[..] {
            [_, .., ref mut last] if part.shares[0] - *last < 1e-3 => *last = part.shares[1],
            _ => cuts.extend(part.shares),
        }
    }
    cuts.push(1.0);
    for (index, pair) in cuts.windows(2).enumerate().filter(|(_, pair)| pair[0] < pair[1]) {
        let colour = if index % 2 == 1 { LINK } else { LOOSE_LINK };
        for [first, last] in edges {
            drawing.line(first.lerp(last, pair[0]), first.lerp(last, pair[1]), colour);
        }
        if colour == LINK || cuts.len() == 2 {
            for [start, end] in pair.iter().map(|&share| link.points_at(share)) {
                draw_link(&Link { start, end, ..*link }, colour, drawing);
            }
        }
    }
}

/// An arc, with an arrowhead wherever the link can be left.
fn draw_link(link: &Link, colour: Colour, drawing: &mut Drawing) {
    const PIECES: u8 = 12;
    let length = link.start.distance(link.end);
    let at = |piece: u8| {
        let share = f32::from(piece) / f32::from(PIECES);
        link.start.lerp(link.end, share) + Vec3::Y * (0.8 * length * share * (1.0 - share))
    };
    (0..PIECES).for_each(|piece| drawing.line(at(piece), at(piece + 1), colour));
    let across = (link.end - link.start).cross(Vec3::Y).normalize_or(Vec3::X) * 0.04 * length;
    let heads = [Some([PIECES, PIECES - 1]), link.two_way.then_some([0, 1])];
    for [tip, base] in heads.into_iter().flatten() {
        drawing.line(at(tip), at(base) + across, colour);
        drawing.line(at(tip), at(base) - across, colour);
    }
}
