//! Grows a chosen proposal sideways into a wide link, over the proposals beside it, for as long as
//! two straight edges stay near them all. Proposals lie a body's width apart, so their arcs cover it.

use std::collections::{BTreeMap, VecDeque};

use detour::{Link, MeshSettings, Vec3};
use glam::Vec3Swizzles;

/// The most arcs of one link, which bounds the work of an edit beside it.
const MOST_ARCS: usize = 256;
/// The edges keep within this share of the link's radius of each arc's ends, and of a climb.
const TOLERANCE: f32 = 0.65;
/// The cosine of the greatest angle between an arc and the first.
const LEAST_ALIGNMENT: f32 = 0.9;

pub(super) struct Widener<'a> {
    proposals: &'a [Link],
    /// The greatest distance between neighbours.
    gap: f32,
    climb: f32,
    by_start: BTreeMap<[i64; 2], Vec<usize>>,
}

impl<'a> Widener<'a> {
    pub(super) fn new(proposals: &'a [Link], step: f32, agent: &MeshSettings) -> Self {
        let (gap, mut by_start) = (1.05 * step, BTreeMap::<_, Vec<_>>::new());
        for (index, link) in proposals.iter().enumerate() {
            by_start.entry(super::cell_of(link.start, gap)).or_default().push(index);
        }
        Self { proposals, gap, climb: agent.max_climb.max(agent.cell_height), by_start }
    }

    /// The start and the end of each arc in the row of a proposal, from side to side.
    pub(super) fn row(&self, first: &Link, is_taken: impl Fn(&Link) -> bool) -> Vec<[Vec3; 2]> {
        let heading = |link: &Link| (link.end - link.start).xz().normalize_or_zero();
        let mut row = VecDeque::from([[first.start, first.end]]);
        for sideways in [heading(first).perp(), -heading(first).perp()] {
            row.make_contiguous().reverse();
            while let Some(&[start, end]) = row.back().filter(|_| row.len() < MOST_ARCS) {
                let advance = |link: &Link| (link.start - start).xz().dot(sideways);
                let [x, z] = super::cell_of(start, self.gap);
                let cells =
                    (x - 1..=x + 1).flat_map(|x| self.by_start.range([x, z - 1]..=[x, z + 1]));
                let near =
                    cells.flat_map(|(_, indices)| indices).map(|&index| &self.proposals[index]);
                let fitting = near.filter(|link| {
                    link.two_way == first.two_way
                        && advance(link) > 0.0
                        && link.start.xz().distance(start.xz()) <= self.gap
                        && link.end.distance(end) <= 2.0 * self.gap
                        && (link.start.y - start.y).abs() <= self.gap + self.climb
                        && heading(link).dot(heading(first)) >= LEAST_ALIGNMENT
                        && !is_taken(link)
                        && self.is_straight(&row, link)
                });
                let Some(next) = fitting.max_by(|a, b| advance(a).total_cmp(&advance(b))) else {
                    break;
                };
                row.push_back([next.start, next.end]);
            }
        }
        row.into()
    }

    /// Whether a link from the first of a row to a further proposal passes near each arc between.
    fn is_straight(&self, row: &VecDeque<[Vec3; 2]>, last: &Link) -> bool {
        let sides = [row[0], [last.start, last.end]];
        row.iter().all(|&arc| {
            between(sides, arc[0]).into_iter().zip(arc).all(|(on_edge, end)| {
                on_edge.xz().distance(end.xz()) <= TOLERANCE * last.radius
                    && (on_edge.y - end.y).abs() <= TOLERANCE * self.climb
            })
        })
    }
}

/// The crossing between two sides of a link that starts nearest a point.
fn between([first, last]: [[Vec3; 2]; 2], start: Vec3) -> [Vec3; 2] {
    let along = (last[0] - first[0]).xz();
    let share = (start - first[0]).xz().dot(along) / along.length_squared();
    [0, 1].map(|end| if share < 1.0 { first[end].lerp(last[end], share) } else { last[end] })
}

/// A link like another over some arcs of a row. With only one, it is not wide.
pub(crate) fn link_over(like: &Link, row: &[[Vec3; 2]], [first, last]: [usize; 2]) -> Link {
    let sides = [row[0], row[row.len() - 1]];
    let [[a, c], [b, d]] = [first, last].map(|index| between(sides, row[index][0]));
    let mut link = if first == last { Link::new(a, c) } else { Link::wide([a, b], [c, d]) };
    (link.radius, link.two_way, link.cost) = (like.radius, like.two_way, like.cost);
    (link.area, link.flags) = (like.area, like.flags);
    (link.user_id, link.max_radius) = (like.user_id, like.max_radius);
    link
}
