//! The inset of one tile: its polygons are cut into pieces, and the pieces joined again.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::bands::Bands;
use super::pieces::{Piece, subtract};
use crate::handmade::{directed_edges, join_outlines};
use crate::{Edge, NavMesh, Tile, TileBuilder, TilePolygon, plan};

/// The least size of a piece, as a share of the inset's depth.
const GRAIN: f32 = 0.01;

/// The tile without its bands, and the number of the polygon that each of its own came from.
pub(super) fn inset_tile(
    mesh: &NavMesh,
    tile: &Tile,
    bands: &Bands,
    depth: f32,
) -> (Tile, Vec<u32>) {
    let [low, high] = tile.bounds();
    let rounding = plan::rounding(low.abs().max(high.abs()));
    // Tiles do not join along an edge that is under a hundredth of a cell long.
    let grain = (GRAIN * depth).max(24.0 * rounding).max(mesh.settings().cell_size / 40.0);
    let (mut cut, mut pieces) = (Vec::new(), Vec::<Piece>::new());
    let mut covers = bands.covers.iter().peekable();
    for polygon in tile.polygons() {
        pieces.push(polygon.corners().map(|corner| corner.as_dvec3()).collect());
        while let Some(&[_, band]) = covers.next_if(|cover| cover[0] == polygon.index) {
            subtract(&mut pieces, &bands.bands[band as usize], grain.into());
        }
        cut.extend(pieces.drain(..).map(|piece| (polygon, piece)));
    }

    // Welding keeps the first of the vertices in one place, and those on a border must stay on it.
    let mut vertices = Vec::new();
    for (source, piece) in &cut {
        let is_on_border =
            |at: &&DVec3| borders_near(*source, at.as_vec3(), 2.0 * rounding).next().is_some();
        vertices.extend(piece.iter().filter(is_on_border));
    }
    let outline = |(source, piece): (TilePolygon<'_>, Piece)| {
        let first = vertices.len() as u32;
        vertices.extend(piece);
        (source.index, (first..vertices.len() as u32).collect())
    };
    let outlines = cut.into_iter().map(outline).collect();
    let mut outlines = join_outlines(&vertices, outlines, [grain / 8.0, rounding].map(f64::from));
    outlines.retain(|(_, corners)| is_polygon(&vertices, corners));
    let error = (0.25 * mesh.settings().cell_height).max(grain);
    let sources = outlines.iter().map(|&(source, _)| source).collect();
    match assemble(tile, &vertices, &outlines, [grain, error]).build() {
        Ok(tile) => (tile, sources),
        // Only a tile at the limit of size can pass it by being cut. It is left empty.
        Err(_) => (TileBuilder::empty(tile.key()), Vec::new()),
    }
}

fn is_polygon(vertices: &[DVec3], corners: &[u32]) -> bool {
    let point = |corner: u32| vertices[corner as usize].as_vec3();
    let areas =
        directed_edges(corners).map(|[a, b]| plan::side(point(corners[0]), point(a), point(b)));
    corners.len() <= Tile::MAX_CORNERS && areas.sum::<f32>() > 0.0
}

fn assemble(
    tile: &Tile,
    vertices: &[DVec3],
    outlines: &[(u32, Vec<u32>)],
    [grain, error]: [f32; 2],
) -> TileBuilder {
    let mut owners = HashMap::with_capacity(vertices.len());
    for (number, (_, corners)) in (0..).zip(outlines) {
        owners.extend(directed_edges(corners).map(|edge| (edge, number)));
    }
    let (mut builder, mut added) = (TileBuilder::new(tile.key()), vec![None; vertices.len()]);
    let (mut numbers, mut points, mut edges) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (source, corners)) in (0..).zip(outlines) {
        let source = tile.0.polygon(*source);
        let add_corner = |&corner: &u32| {
            *added[corner as usize].get_or_insert_with(|| {
                let point = source.on_ground(vertices[corner as usize].as_vec3());
                (builder.add_vertex(point), point)
            })
        };
        numbers.clear();
        points.clear();
        for (vertex, point) in corners.iter().map(add_corner) {
            numbers.push(vertex);
            points.push(point);
        }
        let across = |edge @ [from, to]: [u32; 2]| match owners.get(&[to, from]) {
            Some(&twin) if twin != number && owners[&edge] == number => Edge::Polygon(twin),
            _ => {
                border_under(source, edge.map(|end| vertices[end as usize].as_vec3()), grain / 8.0)
            }
        };
        edges.clear();
        edges.extend(directed_edges(corners).map(across));
        builder.add_polygon(&numbers, &edges, source.area(), source.flags());
        add_detail(&mut builder, source, &points, [grain, error]);
    }
    builder
}

/// The border of a polygon that a segment runs along, or else a wall.
fn border_under(source: TilePolygon<'_>, [start, end]: [Vec3; 2], slack: f32) -> Edge {
    let is_under = |&(border, way): &(Edge, Vec3)| {
        plan::dot(way, end - start) > 0.0
            && borders_near(source, end, slack).any(|(other, _)| other == border)
    };
    borders_near(source, start, slack).find(is_under).map_or(Edge::Wall, |(border, _)| border)
}

/// The border edges of a polygon that pass within `slack` of a point, and the ways that they run.
fn borders_near(
    source: TilePolygon<'_>,
    point: Vec3,
    slack: f32,
) -> impl Iterator<Item = (Edge, Vec3)> {
    let borders = source.edges().enumerate().filter(|(_, edge)| matches!(edge, Edge::Border(_)));
    borders.filter_map(move |(index, border)| {
        let [start, end] = source.edge_ends(index);
        (plan::distance_squared_to_segment(start, end, point) <= slack * slack)
            .then_some((border, end - start))
    })
}

/// Gives a piece its share of its source's triangles, unless it is as good as planar.
fn add_detail(
    builder: &mut TileBuilder,
    source: TilePolygon<'_>,
    corners: &[Vec3],
    [grain, error]: [f32; 2],
) {
    let edges = || corners.iter().copied().zip(corners.iter().copied().cycle().skip(1));
    let normal: Vec3 = edges().map(|(a, b)| (a - corners[0]).cross(b - corners[0])).sum();
    let is_on_plane = |point: Vec3| (point - corners[0]).dot(normal).abs() <= error * normal.y;
    if source.corners().chain(source.detail_vertices().iter().copied()).all(is_on_plane) {
        return;
    }
    let (mut points, mut triangles) = (corners.to_vec(), Vec::new());
    for triangle in source.triangles() {
        let turn = plan::side(triangle[0], triangle[1], triangle[2]);
        let mut part: plan::Outline = corners.into();
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            part = plan::clip(&part, |at| turn * plan::side(triangle[from], triangle[to], at));
        }
        let number = |&point: &Vec3| {
            let known =
                points.iter().position(|&known| plan::distance(known, point) <= grain / 8.0);
            known.unwrap_or_else(|| {
                points.push(source.on_ground(point));
                points.len() - 1
            })
        };
        let mut fan: Vec<usize> = part.iter().filter(|_| turn != 0.0).map(number).collect();
        fan.dedup();
        triangles.extend(fan.windows(2).skip(1).map(|pair| [fan[0], pair[0], pair[1]]));
    }
    triangles.retain(|&[a, b, c]| plan::side(points[a], points[b], points[c]) > 0.0);
    if points.len() <= 256 && !points.iter().copied().all(is_on_plane) {
        let triangles: Vec<_> =
            triangles.iter().map(|corners| corners.map(|at| at as u8)).collect();
        builder.add_detail(&points[corners.len()..], &triangles);
    }
}
