//! The last moves of an exact fit's corners, each made only if the outlines stay untangled.
//!
//! In a tight passage a corner's place may lie beyond its square, so it moves there now. And the arc
//! round the corner of a wall, which simplifies to several edges, becomes one mitred corner: a right
//! angle's lies 1.41 radii from the wall.

use std::ops::Range;

use glam::{DVec2, Vec2};

use super::box_grid::{BoxGrid, bounds_of};
use super::outline::{Outline, OutlineEdge, Vertex};
use super::placement::{Target, to_grain};
use super::trace::Across;
use super::{GRAIN, cross, turn};
use crate::voxel::Surface;

/// The furthest that a mitred corner lies from the wall, in radii, which leaves room below 1.5 for
/// the error in the wall's place.
const MITRE_LIMIT: f32 = 1.41;
/// A corner up to this many times as far is drawn in.
const MITRE_SLACK: f32 = 1.06;
/// The least room that a mitred corner leaves to any other edge, in cells.
const LEAST_ROOM: f64 = 0.3;
/// How far a vertex may lie from its cell's corner along each axis before mitring, in cells.
const MAX_MOVE: f32 = 1.5;
const UNUSED: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Mitrer {
    /// For each vertex, the nearest point of a wall.
    walls: Vec<Option<Vec2>>,
    /// For each vertex, how many edges start there; at the end, its new number.
    counts: Vec<u32>,
    /// The edges of the current outline that are left.
    ring: Vec<usize>,
    places: Vec<EdgePlace>,
    /// The least and greatest height of each region's vertices.
    heights: Vec<[f32; 2]>,
    /// Each edge, by a box that holds it wherever its ends move.
    grid: BoxGrid,
}

/// Where an edge lies among the outlines.
#[derive(Clone, Copy, Debug)]
struct EdgePlace {
    previous: usize,
    next: usize,
    region: u32,
}

/// The outlines of the tile.
#[derive(Clone, Copy)]
struct Shape<'a> {
    vertices: &'a [Vertex],
    edges: &'a [OutlineEdge],
    mitrer: &'a Mitrer,
}

impl Mitrer {
    pub(super) fn run(
        &mut self,
        surface: &Surface,
        vertices: &mut Vec<Vertex>,
        edges: &mut Vec<OutlineEdge>,
        outlines: &mut [Outline],
    ) {
        self.index(vertices, edges, outlines);
        self.walls.clear();
        for vertex in 0..vertices.len() {
            let (Vertex { at, side, .. }, corner) = (vertices[vertex], vertices[vertex].corner());
            let target = Target::of(surface, corner, side).behind_tangents(surface, corner, side);
            let (place, wall) = (
                corner.as_vec2() + target.within(MAX_MOVE),
                target.wall.map(|wall| corner.as_vec2() + wall),
            );
            self.walls.push(wall);
            // The next tile has a corner on the border too, and could not follow.
            let is_shared = target.range[0].cmpeq(target.range[1]).any();
            if wall.is_some() && !is_shared && at.distance(place) > 2.0 * GRAIN {
                // If the whole way is barred, as by the other side of the passage, part may not be.
                let mut places =
                    [1.0, 0.6].map(|share| to_grain(at.lerp(place, share))).into_iter();
                let (shape, reach) =
                    (Shape { vertices, edges, mitrer: self }, surface.grid.rules.limits.reach);
                if let Some(free) =
                    places.find(|place| shape.can_move(vertex as u32, place.as_dvec2(), reach))
                {
                    vertices[vertex].at = free;
                }
            }
        }

        self.counts.clear();
        self.counts.resize(vertices.len(), 0);
        edges.iter().for_each(|edge| self.counts[edge.vertex as usize] += 1);
        let limit = MITRE_LIMIT * surface.grid.rules.limits.radius;
        let longest = surface.grid.rules.max_edge_length;
        for outline in &*outlines {
            self.mitre(vertices, edges, outline, [limit, longest]);
        }
        self.drop_unused(vertices, edges, outlines);

        for vertex in vertices {
            if vertex.at != vertex.corner().as_vec2() {
                let mut cursor = vertex.cursor;
                vertex.height = cursor.height_at(surface, vertex.plan()).unwrap_or(vertex.height);
            }
        }
    }

    fn index(&mut self, vertices: &[Vertex], edges: &[OutlineEdge], outlines: &[Outline]) {
        self.places.clear();
        self.heights.clear();
        let regions = outlines.last().map_or(0, |outline| outline.region as usize + 1);
        self.heights.resize(regions, [f32::MAX, f32::MIN]);
        for &Outline { region, edges: Range { start, end }, .. } in outlines {
            for edge in start..end {
                let previous = if edge == start { end - 1 } else { edge - 1 };
                let next = if edge + 1 == end { start } else { edge + 1 };
                self.places.push(EdgePlace { previous, next, region });
                let height = vertices[edges[edge].vertex as usize].height;
                let [low, high] = &mut self.heights[region as usize];
                (*low, *high) = (low.min(height), high.max(height));
            }
        }
        let corner = |edge: &OutlineEdge| vertices[edge.vertex as usize].corner().as_dvec2();
        self.grid.rebuild(edges.iter().zip(&self.places).map(|(edge, place)| {
            let [low, high] = bounds_of([corner(edge), corner(&edges[place.next])]);
            [low - f64::from(MAX_MOVE), high + f64::from(MAX_MOVE)]
        }));
    }

    /// Replaces edges along walls by the point where their neighbours meet. An edge that goes is
    /// left without length.
    fn mitre(
        &mut self,
        vertices: &mut [Vertex],
        edges: &mut [OutlineEdge],
        outline: &Outline,
        [limit, longest]: [f32; 2],
    ) {
        self.ring.clear();
        self.ring.extend(outline.edges.clone());
        let mut place = 0;
        while place < self.ring.len() && self.ring.len() > 3 {
            let count = self.ring.len();
            let around = [count - 1, 0, 1, 2].map(|step| edges[self.ring[(place + step) % count]]);
            let path = around.map(|edge| edge.vertex);
            let [_, kept, gone, _] = path.map(|vertex| vertex as usize);
            let corners = path.map(|vertex| vertices[vertex as usize].at);
            let meeting = (around[..3].iter().all(|edge| edge.across == Across::Wall)
                && self.counts[kept] + self.counts[gone] == 2)
                .then(|| meeting_point(corners))
                .flatten()
                .and_then(|point| {
                    let walls = [kept, gone].into_iter().filter_map(|vertex| self.walls[vertex]);
                    let wall = walls.min_by(|a, b| {
                        a.distance_squared(point).total_cmp(&b.distance_squared(point))
                    })?;
                    let excess = (point.distance(wall) / limit).max(1.0);
                    (excess <= MITRE_SLACK)
                        .then(|| (to_grain(wall + (point - wall) / excess), wall))
                })
                .filter(|(point, _)| {
                    point.distance(corners[0]).max(point.distance(corners[3])) <= longest
                        && Shape { vertices, edges, mitrer: self }.is_clear(
                            &path,
                            point.as_dvec2(),
                            LEAST_ROOM,
                            |region| region == outline.region,
                        )
                });
            let Some((point, wall)) = meeting else {
                place += 1;
                continue;
            };
            self.walls[kept] = Some(wall);
            vertices[kept].at = point;
            let mut edge = self.ring[(place + count - 1) % count];
            while edge != self.ring[(place + 2) % count] {
                let next = self.places[edge].next;
                if edges[next].vertex == path[2] {
                    edges[next].vertex = path[1];
                }
                let ends = [edge, next].map(|edge| vertices[edges[edge].vertex as usize].plan());
                self.grid.insert(edge, bounds_of(ends));
                edge = next;
            }
            self.ring.remove((place + 1) % count);
            place = place.saturating_sub(1);
        }
    }

    fn drop_unused(
        &mut self,
        vertices: &mut Vec<Vertex>,
        edges: &mut Vec<OutlineEdge>,
        outlines: &mut [Outline],
    ) {
        let numbers = &mut self.counts;
        numbers.fill(UNUSED);
        let mut written = 0;
        for outline in outlines {
            let (first, first_vertex) = (written, edges[outline.edges.start].vertex);
            for edge in outline.edges.clone() {
                let end = if edge + 1 < outline.edges.end {
                    edges[edge + 1].vertex
                } else {
                    first_vertex
                };
                if edges[edge].vertex != end {
                    numbers[end as usize] = 0;
                    edges[written] = edges[edge];
                    written += 1;
                }
            }
            outline.edges = first..written;
        }
        edges.truncate(written);
        let mut count = 0;
        for (vertex, number) in
            numbers.iter_mut().enumerate().filter(|(_, number)| **number != UNUSED)
        {
            (vertices[count], *number) = (vertices[vertex], count as u32);
            count += 1;
        }
        vertices.truncate(count);
        edges.iter_mut().for_each(|edge| edge.vertex = numbers[edge.vertex as usize]);
    }
}

/// Where the first and the last edge of a path meet, if it bends round a wall at both corners.
fn meeting_point([a, b, c, d]: [Vec2; 4]) -> Option<Vec2> {
    let (arriving, between, leaving) = (b - a, c - b, d - c);
    let bends = arriving.perp_dot(between) > 0.0 && between.perp_dot(leaving) > 0.0;
    let share = between.perp_dot(leaving) / arriving.perp_dot(leaving);
    (bends && share > 0.0 && share < 1e3).then(|| b + to_grain(arriving * share))
}

impl Shape<'_> {
    /// Whether a vertex can move to `place` in every outline that has it, clear of all regions that
    /// come within `reach` of its height.
    fn can_move(self, vertex: u32, place: DVec2, reach: f32) -> bool {
        let (Mitrer { places, heights, grid, .. }, own) =
            (self.mitrer, &self.vertices[vertex as usize]);
        let is_near = |region: u32| {
            let [low, high] = heights[region as usize];
            low - own.height <= reach && high - own.height >= -reach
        };
        let is_barred = |edge: usize| {
            let EdgePlace { previous, next, .. } = places[edge];
            let path = [previous, edge, next].map(|edge| self.edges[edge].vertex);
            let [a, b, c] = path.map(|vertex| self.vertices[vertex as usize].plan());
            // No edge lies in the way of a triangle that turns over.
            let is_triangle = places[next].next == previous || next == previous;
            (is_triangle && turn(a, b, c) * turn(a, place, c) <= 0.0)
                || !self.is_clear(&path, place, GRAIN.into(), is_near)
        };
        !grid.any([own.plan(); 2], |edge| self.edges[edge].vertex == vertex && is_barred(edge))
    }

    /// Whether the inner vertices of `path` can all move to `place`, sweeping over no other vertex,
    /// and leaving `room` to every other edge of the regions that count.
    fn is_clear(self, path: &[u32], place: DVec2, room: f64, counts: impl Fn(u32) -> bool) -> bool {
        let plan = |vertex: u32| self.vertices[vertex as usize].plan();
        let (first, last, moved) =
            (plan(path[0]), plan(path[path.len() - 1]), &path[1..path.len() - 1]);
        let (low, high) = path.iter().fold((place - room, place + room), |(low, high), &vertex| {
            (low.min(plan(vertex)), high.max(plan(vertex)))
        });
        let is_in_the_way = |[from, to]: [u32; 2]| {
            let ends @ [a, b] = [plan(from), plan(to)];
            if (a.max(b).cmplt(low) | a.min(b).cmpgt(high)).any()
                || moved.contains(&from)
                || moved.contains(&to)
            {
                return false;
            }
            let share = (place - a).dot(b - a) / a.distance_squared(b).max(1e-9);
            let is_swept = |(vertex, point): (u32, DVec2)| {
                path.windows(2).any(|edge| {
                    !edge.contains(&vertex) && holds([plan(edge[0]), plan(edge[1]), place], point)
                })
            };
            place.distance_squared(a + (b - a) * share.clamp(0.0, 1.0)) < room * room
                || cross(ends, [first, place])
                || cross(ends, [place, last])
                || [(from, a), (to, b)].into_iter().any(is_swept)
        };
        !self.mitrer.grid.any([low, high], |edge| {
            let EdgePlace { next, region, .. } = self.mitrer.places[edge];
            counts(region) && is_in_the_way([self.edges[edge].vertex, self.edges[next].vertex])
        })
    }
}

/// Whether a triangle of either winding holds a point, its edges included.
#[inline]
fn holds([a, b, c]: [DVec2; 3], point: DVec2) -> bool {
    (point.cmpge(a.min(b).min(c)) & point.cmple(a.max(b).max(c))).all() && {
        let sides = [turn(a, b, point), turn(b, c, point), turn(c, a, point)];
        sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0)
    }
}
