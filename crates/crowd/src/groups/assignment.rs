//! Decides who gets which place.
//!
//! The aim is the least sum of squared distances. Then no two members have to pass each other, so that those who set
//! out together in straight lines do not meet (Turpin, Michael and Kumar 2014). It also does not depend on how far away
//! the places are. Splitting both sets at their medians comes close, and trades between pairs do the rest.

use glam::Vec2;

use super::formation::bounds;
use super::group::Member;

/// In one round, each member is compared with this many others.
const PARTNERS: usize = 64;
/// The most comparisons for a first assignment. Trades on the way finish that of a very large group.
const COMPARISONS: usize = 2_000_000;
/// On the way, a trade must save this many squared radii, so that two do not trade back and forth.
const LEAST_GAIN: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Effort {
    /// From nothing.
    Full,
    /// One round of trades. Successive numbers compare different pairs.
    Round(u32),
}

/// A point, and the index of the member that it belongs to.
type Entry = (Vec2, usize);

/// Working memory.
#[derive(Debug, Default)]
pub(super) struct Assignment {
    from: Vec<Entry>,
    to: Vec<Entry>,
    before: Vec<Member>,
}

impl Assignment {
    /// Deals out again what the members of each size hold. `ends` says where one is and where what it holds is, or
    /// leaves it out. `take` hands a member what another held.
    pub(super) fn deal(
        &mut self,
        members: &mut [Member],
        effort: Effort,
        ends: impl Fn(&Member) -> Option<[Vec2; 2]>,
        take: impl Fn(&mut Member, &Member),
    ) {
        let Self { from, to, before } = self;
        for alike in members.chunk_by_mut(Member::is_alike) {
            from.clear();
            to.clear();
            for (index, member) in alike.iter().enumerate() {
                if let Some([start, end]) = ends(member) {
                    from.push((start, index));
                    to.push((end, index));
                }
            }
            let area = alike[0].size * alike[0].size;
            match effort {
                Effort::Full => assign(from, to, 1e-3 * area),
                Effort::Round(round) => _ = trade(from, to, round as usize, LEAST_GAIN * area),
            }
            if from.iter().zip(&*to).any(|(from, to)| from.1 != to.1) {
                before.clear();
                before.extend_from_slice(alike);
                from.iter()
                    .zip(&*to)
                    .for_each(|(from, to)| take(&mut alike[from.1], &before[to.1]));
            }
        }
    }
}

/// Reorders both lists so that they pair off.
fn assign(from: &mut [Entry], to: &mut [Entry], least_gain: f32) {
    split_at_medians(from, to);
    let rounds_for_all = (from.len() / 2).div_ceil(PARTNERS);
    let mut quiet = 0;
    for round in 0..COMPARISONS / (PARTNERS * from.len().max(1)) {
        quiet = if trade(from, to, round, least_gain) { 0 } else { quiet + 1 };
        if quiet >= rounds_for_all {
            break;
        }
    }
}

fn split_at_medians(from: &mut [Entry], to: &mut [Entry]) {
    if from.len() < 2 {
        return;
    }
    let [low, high] = bounds(to.iter().map(|entry| entry.0));
    let axis = (high - low).max_position();
    for entries in [&mut *from, &mut *to] {
        entries.sort_unstable_by(|a, b| {
            let across = a.0[1 - axis].total_cmp(&b.0[1 - axis]);
            a.0[axis].total_cmp(&b.0[axis]).then(across).then(a.1.cmp(&b.1))
        });
    }
    let half = from.len() / 2;
    split_at_medians(&mut from[..half], &mut to[..half]);
    split_at_medians(&mut from[half..], &mut to[half..]);
}

/// Swaps the ends of pairs that would have to pass each other, and says whether there were any.
fn trade(from: &[Entry], to: &mut [Entry], round: usize, least_gain: f32) -> bool {
    let (count, mut has_traded) = (from.len(), false);
    let skipped = PARTNERS * (round % (count / 2).div_ceil(PARTNERS).max(1));
    for apart in (1..=count / 2).skip(skipped).take(PARTNERS) {
        for a in 0..count {
            let b = if a + apart < count { a + apart } else { a + apart - count };
            if 2.0 * (from[a].0 - from[b].0).dot(to[b].0 - to[a].0) > least_gain {
                to.swap(a, b);
                has_traded = true;
            }
        }
    }
    has_traded
}
