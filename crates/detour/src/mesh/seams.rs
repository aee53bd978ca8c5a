//! Joins tiles across their borders.
//!
//! The edges that face each other along one border, from all layers, are swept for overlaps.
//! An overlap is clipped to where the two sides are within a climb of each other, and where
//! overlaps compete for a stretch of an edge, the one nearest in height wins. Both sides' portals
//! come from the same list, so they always agree.
//!
//! DetourTileCache also cuts the ground within a column into layers. Their edges are joined in the
//! same way, wherever they face each other along one line.

use glam::Vec3;

use super::slot::Seam;
use crate::{NavMesh, PolygonId, Side};

/// The pairs of edges compared along one border, for each edge on it. Only a pile of thousands of
/// edges in one place comes near; the limit keeps a damaged file from taking for ever.
const COMPARISONS_PER_EDGE: usize = 4096;
/// Likewise the overlaps within a climb, of which sound tiles have about one for each edge.
const OVERLAPS_PER_EDGE: usize = 64;
/// Edges are in one line if they are no further apart than Detour allows, and than this share of a
/// tile, which is half a cell of the finest tile cache.
const LINE_GAP: f32 = 0.01;
const LINE_GAP_OF_TILE: f32 = 1.0 / 512.0;

/// A border edge, with its ends in rising order along the border.
#[derive(Clone, Copy, Debug)]
struct Stretch {
    span: [f32; 2],
    ends: [Vec3; 2],
    /// Where its line lies, across the border.
    line: f32,
    /// The lowest and highest that its ground can be.
    heights: [f32; 2],
    /// Whether the edge itself runs the other way.
    reversed: bool,
    polygon: PolygonId,
    border: u32,
    /// The last accepted overlap that uses it.
    last_overlap: Option<u32>,
}

impl Stretch {
    /// The point at a place along the border. Places near an end give exactly that end.
    #[inline]
    fn at(&self, place: f32, side: Side, tolerance: f32) -> Vec3 {
        let ([low, high], [first, last]) = (self.span, self.ends);
        if place - low <= tolerance {
            return first;
        } else if high - place <= tolerance {
            return last;
        }
        let point = first + (last - first) * ((place - low) / (high - low));
        match side {
            Side::PositiveX | Side::NegativeX => point.with_z(place),
            Side::PositiveZ | Side::NegativeZ => point.with_x(place),
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Overlap {
    /// An index into each side's stretches.
    stretches: [u32; 2],
    span: [f32; 2],
    /// The mean difference in height.
    gap: f32,
    /// The accepted overlap before this one on each of its stretches.
    previous: [Option<u32>; 2],
}

/// A seam on its way to its slot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Found {
    pub(super) slot: u32,
    pub(super) border: u32,
    /// Rises along the edge.
    pub(super) order: f32,
    pub(super) seam: Seam,
}

/// Buffers that last from border to border.
#[derive(Debug, Default)]
pub(super) struct Joiner {
    /// The edges that face up the axis, then those that face down it.
    sides: [Vec<Stretch>; 2],
    candidates: Vec<Overlap>,
    accepted: Vec<Overlap>,
    pending: Vec<[f32; 2]>,
    tolerance: f32,
    comparisons_left: usize,
}

impl Joiner {
    /// Matches the edges on one side of a column with those that face them in another, or in itself.
    pub(super) fn join(&mut self, mesh: &NavMesh, [from, to]: [[i32; 2]; 2], side: Side) {
        self.accepted.clear();
        let own = usize::from(side >= Side::NegativeX);
        gather(mesh, from, side, &mut self.sides[own]);
        if self.sides[own].is_empty() {
            return;
        }
        gather(mesh, to, side.opposite(), &mut self.sides[1 - own]);
        self.tolerance = self.tolerance_for(mesh, side);
        self.find_candidates(mesh, side, from == to);
        self.accept_nearest();
    }

    /// The seams of the last join, as the edges that face one way see them.
    pub(super) fn seams_towards(&self, side: Side) -> impl Iterator<Item = Found> {
        let own = usize::from(side >= Side::NegativeX);
        self.accepted.iter().map(move |overlap| {
            let stretch = |side: usize| &self.sides[side][overlap.stretches[side] as usize];
            let (here, there) = (stretch(own), stretch(1 - own));
            let point = |end: usize| here.at(overlap.span[end], side, self.tolerance);
            let (low, high) = (point(0), point(1));
            let (start, end, order) = if here.reversed {
                (high, low, -overlap.span[1])
            } else {
                (low, high, overlap.span[0])
            };
            let seam = Seam { start, end, neighbour: there.polygon };
            Found { slot: here.polygon.slot, border: here.border, order, seam }
        })
    }

    /// Places closer than this are one. Other bakers round the two sides of a border differently.
    fn tolerance_for(&self, mesh: &NavMesh, side: Side) -> f32 {
        let settings = mesh.settings();
        let spans = self.sides.iter().flatten().flat_map(|stretch| stretch.span);
        let furthest =
            spans.fold(side.along(settings.origin).abs(), |most, place| most.max(place.abs()));
        let rounding = 4.0 * f32::EPSILON * furthest;
        if settings.cell_size > 0.0 {
            (rounding + settings.cell_size / 100.0).min(settings.cell_size / 4.0)
        } else {
            rounding + 1e-5 * settings.tile_width.min(settings.tile_depth)
        }
    }

    fn find_candidates(&mut self, mesh: &NavMesh, side: Side, is_within_column: bool) {
        self.candidates.clear();
        let tile_size = mesh.settings().tile_width.min(mesh.settings().tile_depth);
        let line_gap = LINE_GAP.min(LINE_GAP_OF_TILE * tile_size) + self.tolerance;
        let origin = side.across(mesh.settings().origin).abs();
        let is_in_line = |a: &Stretch, b: &Stretch| {
            let most = line_gap + 4.0 * f32::EPSILON * a.line.abs().max(origin);
            match is_within_column {
                true => (b.line - a.line).abs() <= most && a.polygon.slot != b.polygon.slot,
                // A tile may overhang its column.
                false => b.line - a.line <= most,
            }
        };
        let [lower, higher] = &self.sides;
        let (mut passed, edge_count) = (0, lower.len() + higher.len());
        self.comparisons_left = COMPARISONS_PER_EDGE.saturating_mul(edge_count);
        for (a_index, a) in lower.iter().enumerate() {
            passed += higher[passed..].iter().take_while(|b| b.span[1] <= a.span[0]).count();
            let near =
                higher.iter().enumerate().skip(passed).take_while(|(_, b)| b.span[0] < a.span[1]);
            for (b_index, b) in near {
                if self.comparisons_left == 0
                    || self.candidates.len() / OVERLAPS_PER_EDGE > edge_count
                {
                    return;
                }
                self.comparisons_left -= 1;
                let span = [a.span[0].max(b.span[0]), a.span[1].min(b.span[1])];
                if span[1] - span[0] > self.tolerance
                    && is_in_line(a, b)
                    && let Some((span, gap)) = clip_by_height(mesh, [a, b], span, side)
                {
                    let stretches = [a_index as u32, b_index as u32];
                    self.candidates.push(Overlap { stretches, span, gap, previous: [None; 2] });
                }
            }
        }
    }

    /// Takes candidates nearest first, each less what earlier ones took from its two edges.
    fn accept_nearest(&mut self) {
        self.candidates.sort_unstable_by_key(|overlap| (overlap.gap.to_bits(), overlap.stretches));
        for index in 0..self.candidates.len() {
            let candidate = self.candidates[index];
            self.pending.push(candidate.span);
            while let Some(span) = self.pending.pop() {
                if span[1] - span[0] <= self.tolerance || self.comparisons_left == 0 {
                    continue;
                }
                if let Some(taken) = self.taken_from(candidate.stretches, span) {
                    self.pending.extend([[span[0], taken[0]], [taken[1], span[1]]]);
                    continue;
                }
                let number = self.accepted.len() as u32;
                let previous = [0, 1].map(|side| {
                    self.sides[side][candidate.stretches[side] as usize]
                        .last_overlap
                        .replace(number)
                });
                self.accepted.push(Overlap { span, previous, ..candidate });
            }
        }
    }

    /// An accepted span that uses part of `span` on either of two stretches.
    fn taken_from(&mut self, stretches: [u32; 2], span: [f32; 2]) -> Option<[f32; 2]> {
        for (side, stretch) in stretches.into_iter().enumerate() {
            let mut next = self.sides[side][stretch as usize].last_overlap;
            while let Some(other) = next.map(|index| &self.accepted[index as usize]) {
                self.comparisons_left = self.comparisons_left.saturating_sub(1);
                if other.span[0] < span[1] && span[0] < other.span[1] {
                    return Some(other.span);
                }
                next = other.previous[side];
            }
        }
        None
    }
}

fn gather(mesh: &NavMesh, column: [i32; 2], side: Side, stretches: &mut Vec<Stretch>) {
    stretches.clear();
    for slot in mesh.columns.at(column).map(|index| mesh.slots.at(index)) {
        let tile = &*slot.tile.0;
        let first = tile.borders.partition_point(|border| border.side < side);
        for (index, border) in
            (first..).zip(tile.borders[first..].iter().take_while(|border| border.side == side))
        {
            let [start, end] = tile.polygon(border.polygon).edge_ends(border.edge.into());
            let reversed = side.along(end) < side.along(start);
            let ends = if reversed { [end, start] } else { [start, end] };
            let detail = tile.polygon(border.polygon).detail_vertices();
            // Heights are finite, and plain comparisons are quicker than `min` and `max`.
            let widen = |[low, high]: [f32; 2], &Vec3 { y, .. }: &Vec3| {
                [if y < low { y } else { low }, if y > high { y } else { high }]
            };
            let heights = detail.iter().fold(widen([start.y; 2], &end), widen);
            let span = [side.along(ends[0]), side.along(ends[1])];
            let polygon = slot.id(border.polygon);
            stretches.push(Stretch {
                span,
                ends,
                line: side.across(start.midpoint(end)),
                heights,
                reversed,
                polygon,
                border: index as u32,
                last_overlap: None,
            });
        }
    }
    stretches.sort_by(|a, b| a.span[0].total_cmp(&b.span[0]));
}

/// The part of a span where two edges are within a climb of each other, and their mean gap there.
fn clip_by_height(
    mesh: &NavMesh,
    edges: [&Stretch; 2],
    span: [f32; 2],
    side: Side,
) -> Option<([f32; 2], f32)> {
    let [a, b] = edges.map(|edge| edge.heights);
    let climb = mesh.settings().max_climb * 1.001 + 2.0 * f32::EPSILON * (a[1].abs() + b[1].abs());
    if (a[0] - b[1]).max(b[0] - a[1]) > climb {
        return None;
    }
    let gap_at = |place: f32| {
        let (a, b) = (edges[0].at(place, side, 0.0), edges[1].at(place, side, 0.0));
        let straight = a.y - b.y;
        if straight.abs() <= climb {
            return straight;
        }
        // A long straight edge can stray from ground that the detail follows.
        let ground = |edge: &Stretch, point| mesh.known(edge.polygon).shape().on_ground(point).y;
        let detailed = ground(edges[0], a) - ground(edges[1], b);
        if detailed.abs() < straight.abs() { detailed } else { straight }
    };
    let (first, last) = (gap_at(span[0]), gap_at(span[1]));
    if first.min(last) > climb || first.max(last) < -climb {
        return None;
    }
    let kept = [first, last].map(|gap| gap.clamp(-climb, climb));
    let place = |gap: f32| span[0] + (span[1] - span[0]) * ((gap - first) / (last - first));
    let low = if kept[0] == first { span[0] } else { place(kept[0]) };
    let high = if kept[1] == last { span[1] } else { place(kept[1]) };
    Some(([low, high], (kept[0].abs() + kept[1].abs()) / 2.0))
}
