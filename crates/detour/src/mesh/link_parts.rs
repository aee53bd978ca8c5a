//! How a wide link lies on the ground.
//!
//! Each edge looks for ground at right angles to itself, and is cut wherever the polygon that it
//! finds changes or bends. The cuts of both edges divide the link into parts, each of which joins
//! two polygons along straight lines. A search takes a part for a point link at its middle, and
//! the crossing is slid along the link when the path is written.

use std::sync::Arc;

use glam::{Vec2, Vec3};

use crate::{Link, NavMesh, Polygon, PolygonId, Position, plan};

/// An edge looks for ground in at most this many pieces.
const MOST_PIECES: f32 = 1024.0;
/// Between two cuts, a link has at most this many parts.
const MOST_PARTS: f32 = 8.0;

/// A straight stretch of one edge that has found one polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Attachment {
    /// Where it begins and ends, as shares of the edge.
    pub(crate) shares: [f32; 2],
    pub(crate) polygon: PolygonId,
    /// The same, in the polygon.
    pub(crate) points: [Vec3; 2],
}

/// A stretch of a wide link, with ground at one end or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LinkPart {
    /// Where it begins and ends, as shares of the link's width.
    pub(crate) shares: [f32; 2],
    /// The ground at the middle of its start and of its end.
    pub(crate) ends: [Option<Position>; 2],
    /// Its start and its end, on the ground if they have any.
    pub(crate) edges: [[Vec3; 2]; 2],
}

impl LinkPart {
    /// The polygons of its start and its end, if it has both.
    pub(crate) fn polygons(&self) -> Option<[PolygonId; 2]> {
        Some([self.ends[0]?.polygon, self.ends[1]?.polygon])
    }

    /// The start and the end at a share of the link's width, but for the detail of the ground.
    pub(crate) fn points_at(&self, share: f32) -> [Vec3; 2] {
        self.edges.map(|edge| point_at(edge, self.shares, share))
    }

    /// The same on the ground, if both have any.
    pub(crate) fn ends_at(&self, mesh: &NavMesh, share: f32) -> Option<[Position; 2]> {
        let (polygons, points) = (self.polygons()?, self.points_at(share));
        Some([0, 1].map(|end| mesh.known(polygons[end]).closest_point(points[end])))
    }

    /// The share at which it runs between a start and an end, if it does.
    pub(crate) fn share_of(&self, ends: [Position; 2], slack: f32) -> Option<f32> {
        (self.polygons()? == ends.map(|end| end.polygon)).then_some(())?;
        let widths = self.edges.map(|[first, last]| plan::distance_squared(first, last));
        let wider = usize::from(widths[1] > widths[0]);
        let ([first, last], [low, high]) = (self.edges[wider], self.shares);
        let along = plan::dot(ends[wider].point - first, last - first);
        let share =
            low + (high - low) * (along / widths[wider].max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
        let points = self.points_at(share);
        (0..2).all(|end| plan::distance(points[end], ends[end].point) <= slack).then_some(share)
    }
}

/// The point at a share, on a line whose ends are at two others.
fn point_at([first, last]: [Vec3; 2], [low, high]: [f32; 2], share: f32) -> Vec3 {
    if share < high { first + (last - first) * ((share - low) / (high - low)) } else { last }
}

impl NavMesh {
    /// Points of a wide link that are no further apart than this count as one.
    pub(crate) fn link_slack(&self, point: Vec3) -> f32 {
        8.0 * plan::rounding(point) + 2e-4 * self.settings().node_spacing()
    }

    /// The parts of a wide link on the open ground within its radius.
    pub(super) fn find_parts(&self, link: &Link, edges: [[Vec3; 2]; 2]) -> Arc<[LinkPart]> {
        let reach = Vec3::splat(link.radius).with_y(link.radius.max(self.settings().max_climb));
        let attachments = edges.map(|edge| {
            let mut found = Vec::new();
            let nearest = |point| self.ground_for_link(point, link.radius);
            self.attach_edge(
                (edge, [0.0, 1.0]),
                reach,
                |polygon| polygon.is_open(),
                nearest,
                &mut found,
            );
            found
        });
        self.parts_between(edges, &attachments)
    }

    /// Adds the attachments of a stretch of an edge, which lies between two shares. One that has no
    /// length, and so no right angle, is attached to the `nearest` ground.
    pub(crate) fn attach_edge(
        &self,
        (edge @ [first, last], shares @ [low, high]): ([Vec3; 2], [f32; 2]),
        reach: Vec3,
        accept: impl Fn(Polygon<'_>) -> bool,
        nearest: impl Fn(Vec3) -> Option<Position>,
        found: &mut Vec<Attachment>,
    ) {
        let (length, slack) =
            (plan::distance(first, last), self.link_slack(first.abs().max(last.abs())));
        if length <= slack {
            if let Some(Position { point, polygon }) = nearest(first.midpoint(last)) {
                extend(found, Attachment { shares, polygon, points: [point; 2] }, slack);
            }
            return;
        }
        let frame = Frame { origin: first, along: (last - first) / length };
        let (reach, count) =
            (reach + slack, (length / self.settings().node_spacing()).ceil().min(MOST_PIECES));
        let share_at = |u: f32| if u < length { low + (high - low) * (u / length) } else { high };
        let (mut near, mut cuts) = (Vec::new(), Vec::new());
        for piece in 0..count as u32 {
            let [from, to] = [piece, piece + 1].map(|number| number as f32 / count * length);
            let ends = [from, to].map(|u| point_at(edge, [0.0, length], u));
            near.clear();
            self.for_each_near(
                ends[0].min(ends[1]) - reach,
                ends[0].max(ends[1]) + reach,
                |polygon| {
                    near.extend(accept(polygon).then_some(polygon));
                },
            );
            near.sort_unstable_by_key(|polygon| (polygon.tile_key(), polygon.index));
            cuts.clear();
            near.iter().for_each(|&polygon| frame.cuts(polygon, reach.x, &mut cuts));
            cuts.retain(|&u| u > from + slack && u < to - slack);
            cuts.extend([from, to]);
            cuts.sort_unstable_by(f32::total_cmp);
            cuts.dedup_by(|later, earlier| *later < to && *later - *earlier <= slack);
            for range in cuts.windows(2).map(|pair| [pair[0], pair[1]]) {
                let shares = range.map(share_at);
                if let Some((polygon, points)) =
                    frame.ground(&near, range, reach, self.settings().max_climb)
                    && shares[0] < shares[1]
                {
                    extend(found, Attachment { shares, polygon, points }, slack);
                }
            }
        }
    }

    /// Lays the attachments of a link's start over those of its end.
    pub(crate) fn parts_between(
        &self,
        edges: [[Vec3; 2]; 2],
        attachments: &[Vec<Attachment>; 2],
    ) -> Arc<[LinkPart]> {
        let mut cuts: Vec<f32> = attachments.iter().flatten().flat_map(|it| it.shares).collect();
        cuts.sort_unstable_by(f32::total_cmp);
        let width = edges.map(|[first, last]| plan::distance(first, last));
        let (width, mut parts) = (width[0].max(width[1]), Vec::new());
        let slack = self.link_slack(edges[0][0].abs().max(edges[1][1].abs()));
        for (low, high) in cuts.windows(2).map(|pair| (pair[0], pair[1])) {
            let own = attachments.each_ref().map(|all| {
                all.get(all.partition_point(|it| it.shares[1] <= low))
                    .filter(|it| it.shares[0] <= low)
            });
            // Two edges that are cut at one border disagree about its share by a rounding error.
            let is_sliver = (high - low) * width <= slack && high - low < 0.01;
            if is_sliver || own.iter().all(Option::is_none) {
                continue;
            }
            let count = ((high - low) * width / self.settings().node_spacing())
                .ceil()
                .clamp(1.0, MOST_PARTS);
            let share_at = |number: f32| {
                if number < count { low + (high - low) * (number / count) } else { high }
            };
            for number in 0..count as u8 {
                let shares = [number, number + 1].map(|number| share_at(number.into()));
                let place = |end: usize, share| {
                    own[end].map(|it| {
                        self.known(it.polygon).closest_point(point_at(it.points, it.shares, share))
                    })
                };
                let point = |end: usize, share| {
                    place(end, share).map_or(point_at(edges[end], [0.0, 1.0], share), Vec3::from)
                };
                parts.push(LinkPart {
                    shares,
                    ends: [0, 1].map(|end| place(end, shares[0].midpoint(shares[1]))),
                    edges: [0, 1].map(|end| shares.map(|share| point(end, share))),
                });
            }
        }
        parts.into()
    }
}

/// Adds an attachment, or lengthens the last one if it goes straight on.
fn extend(found: &mut Vec<Attachment>, next: Attachment, slack: f32) {
    if let Some(last) = found.last_mut()
        && (last.polygon, last.shares[1]) == (next.polygon, next.shares[0])
        && let (shares, points) =
            ([last.shares[0], next.shares[1]], [last.points[0], next.points[1]])
        && let joint = point_at(points, shares, next.shares[0])
        && [last.points[1], next.points[0]].iter().all(|&end| plan::distance(end, joint) <= slack)
    {
        (last.shares, last.points) = (shares, points);
    } else {
        found.push(next);
    }
}

/// Coordinates seen from above: x runs along an edge, and y to its left.
struct Frame {
    origin: Vec3,
    /// One unit long, seen from above.
    along: Vec3,
}

impl Frame {
    fn outline(&self, polygon: Polygon<'_>) -> impl Iterator<Item = [Vec2; 2]> {
        let local = |point: Vec3| {
            Vec2::new(
                plan::dot(self.along, point - self.origin),
                plan::cross(self.along, point - self.origin),
            )
        };
        (0..polygon.ring().len()).map(move |edge| polygon.shape().edge_ends(edge).map(local))
    }

    fn point(&self, x: f32, y: f32) -> Vec3 {
        self.origin + self.along * x + Vec3::new(self.along.z, 0.0, -self.along.x) * y
    }

    /// Adds each x at which a polygon's outline bends within reach, meets the edge, or leaves the reach.
    fn cuts(&self, polygon: Polygon<'_>, reach: f32, cuts: &mut Vec<f32>) {
        for [a, b] in self.outline(polygon) {
            cuts.extend((a.y.abs() <= reach).then_some(a.x));
            let crossed = [-reach, 0.0, reach].into_iter().filter(|&y| (a.y < y) != (b.y < y));
            cuts.extend(crossed.map(|y| a.x + (b.x - a.x) * ((y - a.y) / (b.y - a.y))));
        }
    }

    /// The nearest of some polygons between two neighbouring cuts, and its nearest points at both.
    fn ground(
        &self,
        near: &[Polygon<'_>],
        range: [f32; 2],
        reach: Vec3,
        climb: f32,
    ) -> Option<(PolygonId, [Vec3; 2])> {
        let middle = range[0].midpoint(range[1]);
        let y_at = |[a, b]: [Vec2; 2], x: f32| {
            a.y + (b.y - a.y) * ((x - a.x) / (b.x - a.x)).clamp(0.0, 1.0)
        };
        let offers = near.iter().filter_map(|&polygon| {
            let mut sides =
                self.outline(polygon).filter(|[a, b]| (a.x <= middle) != (b.x <= middle));
            let sides = [sides.next()?, sides.next()?];
            let point = |x: f32| {
                let [one, other] = sides.map(|side| y_at(side, x));
                self.point(x, 0.0_f32.max(one.min(other)).min(one.max(other)))
            };
            let wanted = self.point(middle, 0.0);
            let ground = polygon.closest_point(point(middle)).point;
            let (aside, rise) = (plan::distance(ground, wanted), (ground.y - wanted.y).abs());
            // As for a point, ground straight under or over it, within a climb, comes first.
            let rank = (aside > 0.0 || rise > climb, ground.distance_squared(wanted).to_bits());
            (aside <= reach.x && rise <= reach.y).then(|| (rank, polygon.id(), range.map(point)))
        });
        offers.min_by_key(|offer| offer.0).map(|(_, polygon, points)| (polygon, points))
    }
}
