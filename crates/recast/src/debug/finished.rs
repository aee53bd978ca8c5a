//! A finished mesh, coloured by area, island or tile.

use detour::debug::{Colour, Drawing, palette};
use detour::{Link, NavMesh, Polygon, Vec3, Wall};
use glam::Vec3Swizzles;

use super::colours::{INNER_LINE, OUTLINE, VERMILION, YELLOW, tile_number};
use super::{Diagram, Key};

const CLOSED: Colour = [120, 120, 120, 255];
/// How many islands the legend names: as many as the palette has hues.
const NAMED_ISLANDS: usize = 7;

/// What the colour of a polygon tells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Colouring {
    /// Its area.
    #[default]
    Area,
    /// Its island. The largest is blue.
    Island,
    /// Its tile.
    Tile,
}

/// Draws a mesh with its walls, portals and links. Closed polygons are grey.
pub fn mesh(mesh: &NavMesh, colouring: Colouring) -> Diagram {
    let (ranks, legend) = match colouring {
        Colouring::Area => (Vec::new(), area_legend(mesh)),
        Colouring::Island => rank_islands(mesh),
        Colouring::Tile => (Vec::new(), vec![Key::assorted("Tiles")]),
    };
    let number = |polygon: Polygon<'_>| match colouring {
        Colouring::Area => Some(polygon.area().into()),
        Colouring::Island => mesh.islands().of(polygon).map(|island| ranks[island.index()]),
        Colouring::Tile => Some(tile_number(polygon.tile_key())),
    };
    let mut diagram = Diagram::new(legend);
    for polygon in mesh.polygons() {
        let colour = number(polygon).filter(|_| polygon.is_open()).map_or(CLOSED, palette);
        polygon.triangles().for_each(|points| diagram.drawing.triangle(points, colour));
        draw_edges(mesh, polygon, &mut diagram.drawing);
    }
    for (id, link) in mesh.links() {
        let is_attached = matches!(mesh.link_ends(id), Some([Some(_), Some(_)]));
        draw_link(link, if is_attached { YELLOW } else { VERMILION }, &mut diagram.drawing);
    }

    let Diagram { drawing, legend, .. } = &mut diagram;
    if drawing.triangles.iter().any(|triangle| triangle.colour == CLOSED) {
        legend.push(Key::fill("Closed", CLOSED));
    }
    let lines = [
        ("Wall", OUTLINE),
        ("Portal", INNER_LINE),
        ("Link", YELLOW),
        ("Link with a loose end", VERMILION),
    ];
    let is_used = |colour| drawing.lines.iter().any(|line| line.colour == colour);
    let used = lines.into_iter().filter(|&(_, colour)| is_used(colour));
    legend.extend(used.map(|(label, colour)| Key::line(label, colour)));
    diagram
}

fn area_legend(mesh: &NavMesh) -> Vec<Key> {
    let mut is_used = [false; 256];
    mesh.polygons().for_each(|polygon| is_used[usize::from(polygon.area())] = true);
    let key = |area: u8| {
        let label = match mesh.settings().areas.iter().find(|kind| kind.id == area) {
            Some(kind) => kind.name.clone(),
            None if area == 0 => "Ground".into(),
            None => format!("Area {area}"),
        };
        Key::fill(label, palette(area.into()))
    };
    (0..=u8::MAX).filter(|&area| is_used[usize::from(area)]).map(key).collect()
}

/// Each island's place by size, so that the large ones keep their colours from bake to bake.
fn rank_islands(mesh: &NavMesh) -> (Vec<u32>, Vec<Key>) {
    let islands = mesh.islands();
    let mut sizes: Vec<(usize, f64)> = (0..islands.count()).map(|island| (island, 0.0)).collect();
    for polygon in mesh.polygons() {
        if let Some(island) = islands.of(polygon) {
            sizes[island.index()].1 += f64::from(polygon.plan_area());
        }
    }
    sizes.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut ranks, mut legend) = (vec![0; sizes.len()], Vec::new());
    for (rank, &(island, size)) in (0..).zip(&sizes) {
        ranks[island] = rank;
        if legend.len() < NAMED_ISLANDS {
            let label = format!("Island {island}: {size:.1} square units");
            legend.push(Key::fill(label, palette(rank)));
        }
    }
    if let Some(rest @ 1..) = sizes.len().checked_sub(NAMED_ISLANDS) {
        legend.push(Key::assorted(format!("{rest} smaller")));
    }
    (ranks, legend)
}

fn draw_edges(mesh: &NavMesh, polygon: Polygon<'_>, drawing: &mut Drawing) {
    let draw_wall = |wall: Wall| drape(polygon, [wall.start, wall.end], OUTLINE, drawing);
    // This fails only for a stale polygon.
    mesh.walls_of(polygon.id(), mesh.filter(), draw_wall).ok();
    for portal in polygon.portals().filter(|portal| portal.neighbour > polygon.id()) {
        drape(polygon, [portal.start, portal.end], INNER_LINE, drawing);
    }
}

/// Draws a stretch of a polygon's outline through the detail vertices that lie on it.
fn drape(polygon: Polygon<'_>, [start, end]: [Vec3; 2], colour: Colour, drawing: &mut Drawing) {
    let along = (end - start).xz();
    let rounding = 1e-3 * along.length() + 4.0 * f32::EPSILON * start.abs().max_element();
    let share_of = |point: Vec3| {
        let offset = (point - start).xz();
        let share = offset.dot(along) / along.length_squared();
        let is_on = share > 1e-3 && share < 1.0 - 1e-3 && offset.distance(along * share) < rounding;
        is_on.then_some((share, point))
    };
    let mut stops: Vec<_> = polygon.triangles().flatten().filter_map(share_of).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops.dedup();
    let mut from = start;
    for to in stops.into_iter().map(|(_, point)| point).chain([end]) {
        drawing.line(std::mem::replace(&mut from, to), to, colour);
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
