//! Picks the proposals that are worth a link.
//!
//! Shorter links go first, and each is judged against the mesh with the links chosen so far, as in
//! a greedy spanner (Althöfer and others 1993, "On sparse spanners of weighted graphs").

use std::collections::BTreeMap;

use detour::{Link, NavMesh, Vec3};

use super::bounded_search::BoundedSearch;
use super::widen::{Widener, link_over};
use super::{GeneratedLinkSettings, cell_of};

/// A link that is worth having.
pub(crate) struct Selected {
    pub link: Link,
    /// If it is wide, the start and the end of each clear arc that it stands for, from side to side.
    pub row: Vec<[Vec3; 2]>,
}

/// The result does not depend on the order of the proposals.
pub(crate) fn select(
    mesh: &NavMesh,
    mut proposals: Vec<Link>,
    settings: &GeneratedLinkSettings,
    is_cancelled: impl Fn() -> bool,
) -> Vec<Selected> {
    // Lengths are rounded so that links along one ledge tie, and are then taken evenly in a sweep.
    let length_step = mesh.settings().agent_height / 4.0;
    let rank = |link: &Link| {
        let (start, end) = (link.start, link.end);
        [
            (start.distance(end) / length_step).round(),
            start.x,
            start.z,
            start.y,
            end.x,
            end.z,
            end.y,
        ]
    };
    proposals.sort_by(|a, b| {
        let orders = rank(a).into_iter().zip(rank(b)).map(|(a, b)| a.total_cmp(&b));
        orders.fold(std::cmp::Ordering::Equal, std::cmp::Ordering::then)
    });

    let step = settings.step(mesh.settings());
    let mut search = BoundedSearch::new(mesh);
    let mut selected = SelectedLinks {
        spacing: settings.spacing.max(length_step).max(if settings.wide { step } else { 0.0 }),
        climb: mesh.settings().max_climb,
        ways: BTreeMap::new(),
    };
    let widener = settings.wide.then(|| Widener::new(&proposals, step, mesh.settings()));
    let ways = |[start, end]: [Vec3; 2], two_way: bool| {
        let (start, end) = (mesh.nearest(start)?, mesh.nearest(end)?);
        Some([[start, end], [end, start]].into_iter().take(1 + usize::from(two_way)))
    };
    let mut chosen = Vec::new();
    for link in &proposals {
        if is_cancelled() || selected.has_one_like(link, selected.spacing) {
            continue;
        }
        let (ends, limit) =
            ([link.start, link.end], link.start.distance(link.end) + settings.min_saving);
        if ways(ends, link.two_way)
            .into_iter()
            .flatten()
            .all(|[from, to]| search.arrives_within(from, to, limit))
        {
            continue;
        }
        let is_taken = |other: &Link| selected.has_one_like(other, 0.9 * step);
        let row = widener.as_ref().map_or(vec![ends], |widener| widener.row(link, is_taken));
        for [from, to] in row.iter().filter_map(|&ends| ways(ends, link.two_way)).flatten() {
            search.add_link(from, to);
            selected.add(from.point, to.point);
        }
        chosen.push(match row.len() {
            1 => Selected { link: *link, row: Vec::new() },
            count => Selected { link: link_over(link, &row, [0, count - 1]), row },
        });
    }
    chosen
}

/// The chosen links, in a grid by where they start.
struct SelectedLinks {
    spacing: f32,
    climb: f32,
    ways: BTreeMap<[i64; 2], Vec<[Vec3; 2]>>,
}

impl SelectedLinks {
    fn add(&mut self, from: Vec3, to: Vec3) {
        self.ways.entry(cell_of(from, self.spacing)).or_default().push([from, to]);
    }

    /// Whether a chosen link runs much the same way, between the same storeys, within a distance
    /// that is at most the spacing.
    fn has_one_like(&self, &Link { start: from, end: to, .. }: &Link, distance: f32) -> bool {
        let [x, z] = cell_of(from, self.spacing);
        let is_near =
            |a: Vec3, b: Vec3| a.distance(b) < distance && (a.y - b.y).abs() <= self.climb;
        let heading = |from: Vec3, to: Vec3| (to - from).with_y(0.0).normalize_or_zero();
        let cells = (x - 1..=x + 1).flat_map(|x| self.ways.range([x, z - 1]..=[x, z + 1]));
        cells.flat_map(|(_, ways)| ways).any(|&[start, end]| {
            is_near(start, from)
                && is_near(end, to)
                && heading(start, end).dot(heading(from, to)) > 0.5
        })
    }
}
