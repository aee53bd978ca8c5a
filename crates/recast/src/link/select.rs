//! Picks the proposals that are worth a link.
//!
//! Shorter links go first, and each is judged against the mesh with the links chosen so far, as in
//! a greedy spanner (Althöfer and others 1993, "On sparse spanners of weighted graphs").

use std::collections::BTreeMap;

use detour::{Link, NavMesh, Vec3};

use super::GeneratedLinkSettings;
use super::bounded_search::BoundedSearch;

/// The result does not depend on the order of the proposals.
pub(crate) fn select(
    mesh: &NavMesh,
    mut proposals: Vec<Link>,
    settings: &GeneratedLinkSettings,
    is_cancelled: impl Fn() -> bool,
) -> Vec<Link> {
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

    let mut search = BoundedSearch::new(mesh);
    let mut selected = SelectedLinks {
        spacing: settings.spacing.max(length_step),
        climb: mesh.settings().max_climb,
        ways: BTreeMap::new(),
    };
    proposals.retain(|link| {
        if is_cancelled() || selected.has_one_like(link.start, link.end) {
            return false;
        }
        let (Some(start), Some(end)) = (mesh.nearest(link.start), mesh.nearest(link.end)) else {
            return false;
        };
        let ways = &[[start, end], [end, start]][..1 + usize::from(link.two_way)];
        let limit = link.start.distance(link.end) + settings.min_saving;
        if ways.iter().all(|&[from, to]| search.arrives_within(from, to, limit)) {
            return false;
        }
        for &[from, to] in ways {
            search.add_link(from, to);
            selected.add(from.point, to.point);
        }
        true
    });
    proposals
}

/// The chosen links, in a grid by where they start.
struct SelectedLinks {
    spacing: f32,
    climb: f32,
    ways: BTreeMap<[i64; 2], Vec<[Vec3; 2]>>,
}

impl SelectedLinks {
    fn cell(&self, point: Vec3) -> [i64; 2] {
        [point.x, point.z].map(|along| i64::from((along / self.spacing).floor() as i32))
    }

    fn add(&mut self, from: Vec3, to: Vec3) {
        self.ways.entry(self.cell(from)).or_default().push([from, to]);
    }

    /// Whether a chosen link runs much the same way, between the same storeys, within the spacing.
    fn has_one_like(&self, from: Vec3, to: Vec3) -> bool {
        let [x, z] = self.cell(from);
        let is_near =
            |a: Vec3, b: Vec3| a.distance(b) < self.spacing && (a.y - b.y).abs() <= self.climb;
        let heading = |from: Vec3, to: Vec3| (to - from).with_y(0.0).normalize_or_zero();
        let cells = (x - 1..=x + 1).flat_map(|x| self.ways.range([x, z - 1]..=[x, z + 1]));
        cells.flat_map(|(_, ways)| ways).any(|&[start, end]| {
            is_near(start, from)
                && is_near(end, to)
                && heading(start, end).dot(heading(from, to)) > 0.5
        })
    }
}
