//! Monotone partitioning: a region goes on from row to row while it neither forks nor meets another.

use super::RegionRun;
use super::adjacencies::Adjacency;
use super::groups::Groups;

/// Joins strips, each still a region of its own, that touch only each other across their rows.
pub(super) fn join_rows(
    groups: &mut Groups,
    adjacencies: &[Adjacency],
    pieces: &[RegionRun],
    counts: &mut Vec<[u32; 2]>,
) {
    counts.clear();
    counts.resize(pieces.len() + 1, [0; 2]);
    // Strips of one area never touch within a row, so these all lie between rows.
    let within_area = |groups: &Groups, [a, b]: [u32; 2]| groups.get(a).area == groups.get(b).area;
    for &Adjacency { regions: [later, earlier], .. } in
        adjacencies.iter().filter(|adjacency| within_area(groups, adjacency.regions))
    {
        counts[later as usize][0] += 1;
        counts[earlier as usize][1] += 1;
    }
    for &Adjacency { regions: [later, earlier], .. } in adjacencies {
        if counts[later as usize][0] == 1
            && counts[earlier as usize][1] == 1
            && within_area(groups, [later, earlier])
        {
            let [a, b] = [earlier, later].map(|region| groups.find(region));
            groups.join(a, b);
        }
    }
}
