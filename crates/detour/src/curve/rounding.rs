//! Widens the turns of a taut string.
//!
//! A corner touches a wall on its inside, so it cannot be cut. Each turn becomes a larger circle
//! that touches its disc at the apex, and the curve swings out before and after. Turns that follow
//! closely share one circle. Where a circle does not fit, it shrinks towards its disc.

use std::f64::consts::PI;

use glam::DVec2;

use super::Piece;
use super::arc::{Circle, unit};
use super::clearance::{Clearance, Disc};
use super::leg::Leg;
use super::tangents::{Tangents, Turn};
use super::trace::Ground;

const MOST_PASSES: usize = 96;
const SHRINK: f64 = 0.75;
/// A circle that shrinks below this share of the wanted radius becomes its disc.
const LEAST_SHARE: f64 = 1.0 / 512.0;

/// A disc that the curve touches.
#[derive(Clone, Copy, Debug)]
struct Apex {
    disc: usize,
    /// The headings on which the taut string arrives and leaves.
    headings: [f64; 2],
    radius: f64,
}

/// Apexes in a row, by their first and last index, and the circle round them.
#[derive(Clone, Copy, Debug)]
struct Group {
    apexes: [usize; 2],
    circle: Circle,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rounding {
    apexes: Vec<Apex>,
    groups: Vec<Group>,
    tangents: Tangents,
}

impl Rounding {
    /// Writes the rounded string over `pieces`, and says whether it found one that fits.
    pub(super) fn find(
        &mut self,
        (ground, leg, clearance): (&Ground<'_>, &Leg, &Clearance),
        taut: &[Turn],
        radius: f64,
        pieces: &mut Vec<Piece>,
    ) -> bool {
        self.apexes.clear();
        self.apexes.extend(taut.windows(2).skip(1).map(|pair| Apex {
            disc: pair[0].discs[0],
            headings: [pair[0].heading, pair[1].heading],
            radius,
        }));
        for _ in 0..MOST_PASSES {
            self.string(&clearance.discs);
            if self.tangents.faults.is_empty() && self.check_discs(clearance, radius, ground.slack)
            {
                continue;
            }
            if self.tangents.faults.is_empty() {
                self.tangents.lay(ground, leg, clearance, pieces);
            }
            if self.tangents.faults.is_empty() {
                return true;
            }
            if !self.shrink(&clearance.discs, LEAST_SHARE * radius) {
                break;
            }
        }
        false
    }

    fn string(&mut self, discs: &[Disc]) {
        self.groups.clear();
        for index in 0..self.apexes.len() {
            let Apex { disc, radius, .. } = self.apexes[index];
            let own = Group { apexes: [index; 2], circle: discs[disc].circle() };
            let mut group = self.enclose(discs, [index; 2], radius).unwrap_or(own);
            while let Some(both) =
                self.groups.last().and_then(|&last| self.merge(discs, last, group))
            {
                self.groups.pop();
                group = both;
            }
            self.groups.push(group);
        }
        let end = |index: usize| Turn::new(discs[index].circle(), [index; 2]);
        let turns = self.groups.iter().map(|group| {
            Turn::new(group.circle, group.apexes.map(|index| self.apexes[index].disc))
        });
        self.tangents.clear();
        for turn in [end(0)].into_iter().chain(turns).chain([end(discs.len() - 1)]) {
            self.tangents.push(discs, turn);
        }
    }

    /// One circle for two groups on the same side, if the second's is not ahead of the first's.
    fn merge(&self, discs: &[Disc], first: Group, second: Group) -> Option<Group> {
        let [before, after] = [first.apexes[1], second.apexes[0]].map(|index| self.apexes[index]);
        let onward = unit(0.5 * (before.headings[1] + after.headings[0]));
        let [a, b] = [first.circle, second.circle];
        if discs[before.disc].side != discs[after.disc].side
            || onward.dot(b.centre - a.centre) > (a.radius - b.radius).abs()
        {
            return None;
        }
        let apexes = [first.apexes[0], second.apexes[1]];
        let radii = self.apexes[apexes[0]..=apexes[1]].iter().map(|apex| apex.radius);
        self.enclose(discs, apexes, radii.fold(f64::INFINITY, f64::min))
    }

    /// The circle of a radius that holds some apexes' discs, and lies as far inwards as it can.
    fn enclose(&self, discs: &[Disc], range: [usize; 2], radius: f64) -> Option<Group> {
        let [first, last] = range.map(|index| self.apexes[index]);
        let side = discs[first.disc].side;
        let onward = unit(0.5 * (first.headings[0] + last.headings[1]));
        let (inwards, middle) =
            (side * onward.perp(), discs[first.disc].centre.midpoint(discs[last.disc].centre));
        let mut depth = f64::INFINITY;
        for disc in self.apexes[range[0]..=range[1]].iter().map(|apex| &discs[apex.disc]) {
            let (offset, room) = (disc.centre - middle, radius - disc.radius);
            let along = onward.dot(offset);
            if room <= along.abs() {
                return None;
            }
            depth = depth.min(inwards.dot(offset) + (room * room - along * along).sqrt());
        }
        let circle = Circle { centre: middle + inwards * depth, radius: side * radius };
        Some(Group { apexes: range, circle })
    }

    /// Notes a fault at each arc that runs into a disc. A disc in the way of a tangent becomes an
    /// apex; the result says whether any did.
    fn check_discs(&mut self, clearance: &Clearance, radius: f64, slack: f64) -> bool {
        let (discs, count) = (&clearance.discs, self.apexes.len());
        for index in 1..self.tangents.turns.len() {
            let (before, turn) = (self.tangents.turns[index - 1], self.tangents.turns[index]);
            if let Some(disc) = self.tangents.deepest_disc(discs, index, slack) {
                match self.apexes.binary_search_by_key(&disc, |apex| apex.disc) {
                    Ok(_) => self.tangents.faults.push(before.discs[1]..=turn.discs[0]),
                    Err(at) => {
                        self.apexes.insert(at, Apex { disc, headings: [turn.heading; 2], radius })
                    }
                }
            }
            if index + 1 < self.tangents.turns.len() && self.arc_is_blocked(clearance, index, slack)
            {
                self.tangents.faults.push(turn.discs[0]..=turn.discs[1]);
            }
        }
        self.apexes.len() > count
    }

    fn arc_is_blocked(&self, clearance: &Clearance, index: usize, slack: f64) -> bool {
        let [before, turn, next] = [index - 1, index, index + 1].map(|at| self.tangents.turns[at]);
        let Circle { centre, radius } = turn.circle;
        let own = &clearance.discs[turn.discs[0]];
        if radius.abs() <= own.radius {
            return false;
        }
        let half_sweep = 0.5 * (next.heading - turn.heading).abs();
        let outwards = -own.side * unit(0.5 * (turn.heading + next.heading)).perp();
        let least_cosine = libm::cos(half_sweep.min(PI));
        let margin = clearance.reach + 2.0 * half_sweep * radius.abs();
        let near = clearance
            .between(own.distance - margin, clearance.discs[turn.discs[1]].distance + margin);
        let near = near.start.max(before.discs[1] + 1)..near.end.min(next.discs[0]);
        clearance.discs[near].iter().filter(|disc| disc.radius > 0.0).any(|disc| {
            let offset: DVec2 = disc.centre - centre;
            let gap = offset.length();
            outwards.dot(offset) >= least_cosine * gap
                && (gap - radius.abs()).abs() < disc.radius - 2.0 * slack
        })
    }

    /// Shrinks the largest circles at each fault, and says whether there was anything to shrink.
    fn shrink(&mut self, discs: &[Disc], least: f64) -> bool {
        let (mut done, mut has_changed) = (0, false);
        for fault in &self.tangents.faults {
            let first = self.apexes.partition_point(|apex| apex.disc < *fault.start());
            let end = self.apexes.partition_point(|apex| apex.disc <= *fault.end());
            let spare = |apex: &Apex| apex.radius > discs[apex.disc].radius;
            // An arc that is as small as can be may still be led astray by its neighbours.
            let near = match self.apexes[first..end].iter().any(spare) {
                true => first..end,
                false => first.saturating_sub(1)..self.apexes.len().min(end + 1),
            };
            let radii = self.apexes[near.clone()].iter().filter(|it| spare(it)).map(|it| it.radius);
            let largest = radii.fold(0.0, f64::max);
            let limit = if largest > least { SHRINK * largest } else { 0.0 };
            for apex in self.apexes.iter_mut().take(near.end).skip(near.start.max(done)) {
                has_changed |= spare(apex) && apex.radius > limit;
                apex.radius = apex.radius.min(limit);
            }
            done = done.max(near.end);
        }
        has_changed
    }
}
