//! The ground that lies too near a wall, as convex bands: one along each wall, and wedges between
//! them where the walls turn away from the ground.
//!
//! Points here are (z, x), so that a positive `perp_dot` is a turn to the left.

use glam::{DVec2, Vec3};
use smallvec::SmallVec;

use crate::mesh::Fingerprint;
use crate::scratch::Marks;
use crate::{NavMesh, Polygon, Tile, plan};

/// The cosine of the greatest turn that one mitre makes, which is 50 degrees.
const WIDEST_MITRE: f64 = 0.64;
/// How far a band reaches from its wall, in depths.
pub(super) const REACH: f32 = 1.11;

#[inline]
pub(super) fn flat(point: Vec3) -> DVec2 {
    DVec2::new(point.z.into(), point.x.into())
}

/// The side of a line that a band lies on.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    normal: DVec2,
    origin: DVec2,
}

impl HalfPlane {
    fn left_of(origin: DVec2, direction: DVec2) -> Self {
        Self { normal: direction.normalize_or_zero().perp(), origin }
    }

    #[inline]
    pub(super) fn depth(&self, point: DVec2) -> f64 {
        self.normal.dot(point - self.origin)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    /// At its wall's start and end.
    pub(super) sides: [HalfPlane; 2],
    pub(super) front: HalfPlane,
    pub(super) back: HalfPlane,
    /// The ends of its front, where the next band turns away from the ground.
    pub(super) mitres: [Option<DVec2>; 2],
    bounds: [DVec2; 2],
    fingerprint: Fingerprint,
}

impl Band {
    /// From a wall's ends, which are one point for a wedge, and the ways from those to its front.
    fn new([start, end]: [DVec2; 2], offsets: [DVec2; 2], is_mitred: [bool; 2]) -> Self {
        let fronts = [start + offsets[0], end + offsets[1]];
        let along = if start == end { offsets[1] - offsets[0] } else { end - start };
        let corners = [start, end, fronts[0], fronts[1]].into_iter();
        let print = Fingerprint::default().with_pair(is_mitred.map(u32::from));
        Self {
            sides: [HalfPlane::left_of(start, -offsets[0]), HalfPlane::left_of(end, offsets[1])],
            front: HalfPlane::left_of(fronts[0], -along),
            back: HalfPlane::left_of(start, along),
            mitres: [0, 1].map(|end| is_mitred[end].then_some(fronts[end])),
            fingerprint: corners
                .clone()
                .flat_map(|at| at.to_array())
                .map(f64::to_bits)
                .fold(print, Fingerprint::with),
            bounds: corners.fold([start; 2], |[low, high], at| [low.min(at), high.max(at)]),
        }
    }

    /// Whether it comes within `slack` of a segment.
    fn meets(&self, ends: [DVec2; 2], slack: f64) -> bool {
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for plane in [self.front, self.back, self.sides[0], self.sides[1]] {
            let [from, to] = ends.map(|end| plane.depth(end) + slack);
            match [from < 0.0, to < 0.0] {
                [true, true] => return false,
                [true, false] => first = first.max(from / (from - to)),
                [false, true] => last = last.min(from / (from - to)),
                [false, false] => {}
            }
        }
        first <= last
    }
}

struct Wall<'a> {
    polygon: Polygon<'a>,
    ends: [Vec3; 2],
    direction: DVec2,
    length: f64,
}

/// The bands over one tile.
#[derive(Debug, Default)]
pub(super) struct Bands {
    pub(super) bands: Vec<Band>,
    /// Pairs of a polygon's number and a band that may cover some of it, sorted.
    pub(super) covers: Vec<[u32; 2]>,
    /// Of both, which tells whether an edit nearby has changed anything here.
    pub(super) fingerprint: Fingerprint,
}

impl Bands {
    pub(super) fn over<'a>(mesh: &'a NavMesh, tile: &Tile, depth: f32) -> Self {
        let [low, high] = tile.bounds();
        // Each side of a border rounds its own vertices.
        let slack = mesh.settings().cell_size / 50.0
            + depth / 1000.0
            + 8.0 * plan::rounding(low.abs().max(high.abs()));
        let margin = Vec3::splat(REACH * depth + 4.0 * slack).with_y(Tile::MAX_COORDINATE);
        let walls = walls_in(mesh, [low - margin, high + margin], slack);
        let followers = followers(&walls, 2.0 * slack, mesh.settings().max_climb);

        let (mut found, mut seen) = (Self::default(), Default::default());
        let mut add = |wall: &Wall<'a>, band: Band| {
            if band.bounds[0].cmple(flat(high)).all() && band.bounds[1].cmpge(flat(low)).all() {
                found.spread(mesh, tile, (band, wall.polygon), slack.into(), &mut seen);
            }
        };
        let (depth, radius) = (f64::from(depth), f64::from(mesh.settings().agent_radius));
        let mut offsets = vec![[None; 2]; walls.len()];
        let mut is_followed = vec![false; walls.len()];
        let mut turn = |wall: &Wall<'a>, end: usize, directions: [DVec2; 2], length: f64| {
            let (mitres, corner) =
                (mitres(directions, depth, [radius, length]), flat(wall.ends[end]));
            for pair in mitres.windows(2) {
                add(wall, Band::new([corner; 2], [pair[0], pair[1]], [true; 2]));
            }
            [mitres.first().copied(), mitres.last().copied()]
        };
        // A wall that meets no other, as at the edge of what is loaded, turns right round.
        for (index, (wall, &next)) in walls.iter().zip(&followers).enumerate() {
            let onward = next.map_or(-wall.direction, |next| walls[next].direction);
            let length = next.map_or(0.0, |next| walls[next].length.min(wall.length));
            let [own, other] = turn(wall, 1, [wall.direction, onward], length);
            offsets[index][1] = own;
            if let Some(next) = next {
                (offsets[next][0], is_followed[next]) = (other, true);
            }
        }
        for (index, wall) in walls.iter().enumerate().filter(|&(index, _)| !is_followed[index]) {
            offsets[index][0] = turn(wall, 0, [-wall.direction, wall.direction], 0.0)[1];
        }
        for (wall, mitres) in walls.iter().zip(offsets) {
            let offsets = mitres.map(|mitre| mitre.unwrap_or(wall.direction.perp() * depth));
            add(wall, Band::new(wall.ends.map(flat), offsets, mitres.map(|mitre| mitre.is_some())));
        }
        // Last in, first cut: the long bands leave fewer pieces if they come before the wedges.
        found.covers.sort_unstable_by_key(|&[polygon, band]| (polygon, !band));
        for &[polygon, band] in &found.covers {
            found.fingerprint = found
                .fingerprint
                .with(found.bands[band as usize].fingerprint.0)
                .with(polygon.into());
        }
        found
    }

    /// Follows a band from its wall through the portals that it meets, and so keeps to its storey.
    fn spread<'a>(
        &mut self,
        mesh: &'a NavMesh,
        tile: &Tile,
        (band, first): (Band, Polygon<'a>),
        slack: f64,
        (seen, pending): &mut (Marks<bool>, Vec<Polygon<'a>>),
    ) {
        seen.clear();
        *seen.of(first) = true;
        pending.push(first);
        while let Some(polygon) = pending.pop() {
            if polygon.tile_key() == tile.key() {
                self.covers.push([polygon.index, self.bands.len() as u32]);
            }
            polygon.for_each_portal(|_, portal| {
                if band.meets([flat(portal.start), flat(portal.end)], slack)
                    && let beyond = mesh.beside(polygon, portal.neighbour)
                    && !std::mem::replace(seen.of(beyond), true)
                {
                    pending.push(beyond);
                }
            });
        }
        self.bands.push(band);
    }
}

/// The walls of the polygons in a box. Closed ground is no wall, just as in a bake.
fn walls_in(mesh: &NavMesh, [low, high]: [Vec3; 2], shortest: f32) -> Vec<Wall<'_>> {
    let (mut polygons, mut walls) = (Vec::new(), Vec::new());
    mesh.for_each_near(low, high, |polygon| polygons.push(polygon));
    polygons.sort_unstable_by_key(|polygon| (polygon.tile_key(), polygon.index));
    for polygon in polygons {
        let visit = |edge, ends @ [start, end]: [Vec3; 2], neighbour: Option<_>| {
            if neighbour.is_none()
                && plan::distance(start, end) > shortest
                && !(mesh.is_streamed() && mesh.faces_empty_column(polygon, edge))
            {
                let direction = (flat(end) - flat(start)).normalize();
                let length = flat(end).distance(flat(start));
                walls.push(Wall { polygon, ends, direction, length });
            }
        };
        polygon.for_each_segment(|_| true, visit);
    }
    walls
}

/// For each wall, the one that begins where it ends. Of several, it is the one furthest to the left.
fn followers(walls: &[Wall<'_>], slack: f32, climb: f32) -> Vec<Option<usize>> {
    let mut by_x: Vec<usize> = (0..walls.len()).collect();
    by_x.sort_by(|&a, &b| walls[a].ends[0].x.total_cmp(&walls[b].ends[0].x));
    let follower = |(index, wall): (usize, &Wall<'_>)| {
        let end = wall.ends[1];
        let first = by_x.partition_point(|&other| walls[other].ends[0].x < end.x - slack);
        let near =
            by_x[first..].iter().take_while(|&&other| walls[other].ends[0].x <= end.x + slack);
        let meeting = near.copied().filter(|&other| {
            let start = walls[other].ends[0];
            other != index
                && (start.z - end.z).abs() <= slack
                && (start.y - end.y).abs() <= 2.0 * climb + slack
        });
        // It rises with the angle, from a turn right round to the right to one to the left.
        let leftness = |&other: &usize| {
            let onward = walls[other].direction;
            let size = 1.0 - wall.direction.dot(onward);
            if wall.direction.perp_dot(onward) > 0.0 { size } else { -size }
        };
        meeting.max_by(|a, b| leftness(a).total_cmp(&leftness(b)))
    };
    walls.iter().enumerate().map(follower).collect()
}

/// The ways from a corner to the mitres round it. A turn to the left has none.
///
/// Both walls keep the mesh's own `radius` from the obstacle, for `length` at least. The obstacle
/// then lies behind a mitre of that radius, and the arc goes round that and not round the corner.
fn mitres(
    [before, after]: [DVec2; 2],
    depth: f64,
    [radius, length]: [f64; 2],
) -> SmallVec<[DVec2; 4]> {
    let is_reversal = before.dot(after) < -0.9999;
    if before.perp_dot(after) >= 0.0 && !is_reversal {
        return Default::default();
    }
    let mut normals = SmallVec::<[DVec2; 5]>::from_slice(&[before.perp(), after.perp()]);
    if before.dot(after) < WIDEST_MITRE {
        normals.insert(1, (before - after).normalize());
        if normals[0].dot(normals[1]) < WIDEST_MITRE {
            normals.insert(2, (normals[1] + normals[2]).normalize());
            normals.insert(1, (normals[0] + normals[1]).normalize());
        }
    }
    let mitre = |pair: &[DVec2]| (pair[0] + pair[1]) / (1.0 + pair[0].dot(pair[1]));
    let (mut centre, mut reach) = (DVec2::ZERO, depth);
    if normals.len() > 2 && !is_reversal {
        let whole = mitre(&[before.perp(), after.perp()]);
        let [ahead, all_ahead] = [mitre(&normals), whole].map(|mitre| mitre.dot(before));
        // The first mitre must stay past the end of its wall.
        let back = radius.min(length / all_ahead).min(depth * ahead / (all_ahead - ahead));
        (centre, reach) = (-whole * back, depth + back);
    }
    normals.windows(2).map(|pair| centre + mitre(pair) * reach).collect()
}
