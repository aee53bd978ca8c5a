//! A string of circles and the tangents between them, and its way over the ground.

use std::ops::RangeInclusive;

use super::Piece;
use super::arc::{Arc, Circle, Pose, angle_near};
use super::clearance::{Clearance, Disc, DiscKind};
use super::leg::Leg;
use super::trace::Ground;

/// An arc may turn the wrong way by this angle, which is rounding.
const ANGLE_SLACK: f64 = 1e-9;

/// A circle that the string goes round, in place of one disc or of several in a row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub circle: Circle,
    /// The indices of its first disc and its last.
    pub discs: [usize; 2],
    /// The tangent that arrives at it.
    pub line: Arc,
    /// That tangent's angle, counting whole turns.
    pub heading: f64,
}

impl Turn {
    pub(super) fn new(circle: Circle, discs: [usize; 2]) -> Self {
        Self { circle, discs, line: Arc::default(), heading: 0.0 }
    }
}

/// Turns from a leg's start to its end, which are circles without a radius.
#[derive(Clone, Debug, Default)]
pub(super) struct Tangents {
    pub turns: Vec<Turn>,
    /// Ranges of discs between which something is wrong.
    pub faults: Vec<RangeInclusive<usize>>,
}

impl Tangents {
    pub(super) fn clear(&mut self) {
        self.turns.clear();
        self.faults.clear();
    }

    /// Adds a turn, and drops those before it that the string no longer touches.
    pub(super) fn push(&mut self, discs: &[Disc], mut turn: Turn) {
        let disc = &discs[turn.discs[0]];
        while let Some(&last) = self.turns.last() {
            let before = &discs[last.discs[1]];
            let Some(line) = last.circle.tangent_to(turn.circle) else {
                // Of two circles on one side, one is inside the other.
                if before.side != disc.side || before.kind == DiscKind::End {
                    self.faults.push(last.discs[0]..=turn.discs[1]);
                    (turn.line, turn.heading) = (Arc::default(), disc.headings[0]);
                    break;
                } else if last.circle.radius.abs() >= turn.circle.radius.abs() {
                    return;
                }
                self.turns.pop();
                continue;
            };
            let expected = 0.5 * (before.headings[1] + disc.headings[0]);
            (turn.line, turn.heading) = (line, angle_near(line.start.direction, expected));
            if before.side * (turn.heading - last.heading) >= -ANGLE_SLACK {
                break;
            }
            self.turns.pop();
        }
        self.turns.push(turn);
    }

    /// The arc round a turn that is neither the first nor the last.
    pub(super) fn arc(&self, index: usize) -> Arc {
        let (turn, next) = (&self.turns[index], &self.turns[index + 1]);
        let travel = ((next.heading - turn.heading) * turn.circle.radius).max(0.0);
        let curvature = if travel > 0.0 { 1.0 / turn.circle.radius } else { 0.0 };
        Arc { start: turn.line.end(), curvature, travel }
    }

    /// The disc that reaches furthest over the tangent which arrives at a turn, if any does.
    pub(super) fn deepest_disc(&self, discs: &[Disc], index: usize, slack: f64) -> Option<usize> {
        let Turn { line, discs: [last, _], .. } = self.turns[index];
        let Pose { point, direction } = line.start;
        let mut deepest = (2.0 * slack, None);
        let first = self.turns[index - 1].discs[1] + 1;
        for (between, disc) in (first..last).zip(&discs[first..]) {
            let along = direction.dot(disc.centre - point);
            let gap = match (0.0..=line.travel).contains(&along) {
                true => disc.side * direction.perp_dot(disc.centre - point),
                false => disc.centre.distance(point + direction * along.clamp(0.0, line.travel)),
            };
            if disc.radius - gap > deepest.0 {
                deepest = (disc.radius - gap, Some(between));
            }
        }
        deepest.1
    }

    /// Writes the string over `pieces`, and notes a fault wherever it leaves the mesh or enters
    /// ground that is dearer than the leg's.
    pub(super) fn lay(
        &mut self,
        ground: &Ground<'_>,
        leg: &Leg,
        clearance: &Clearance,
        pieces: &mut Vec<Piece>,
    ) {
        pieces.clear();
        let distance = |disc: usize| clearance.discs[disc].distance;
        let mut polygon = Some(ground.mesh.known(leg.polygons[0]));
        for index in 1..self.turns.len() {
            let (before, turn) = (self.turns[index - 1], self.turns[index]);
            let line = (turn.line, [before.discs[1], turn.discs[0]], clearance.wanted);
            let arc = (index + 1 < self.turns.len()).then(|| self.arc(index));
            let arc = arc.map(|arc| (arc, turn.discs, clearance.wanted + arc.travel));
            for (arc, [first, last], margin) in std::iter::once(line).chain(arc) {
                polygon = polygon.or_else(|| leg.locate(ground, distance(first), arc.start.point));
                let Some(from) = polygon.filter(|_| arc.travel > 0.0) else { continue };
                let highest_cost =
                    leg.highest_cost(distance(first) - margin, distance(last) + margin);
                polygon = Piece::lay(&Ground { highest_cost, ..*ground }, from, arc, pieces);
                if polygon.is_none() {
                    self.faults.push(first..=last);
                }
            }
        }
        if polygon.is_some_and(|polygon| !ground.joins(polygon, leg.last_polygon(), leg.end)) {
            self.faults.push(0..=clearance.discs.len() - 1);
        }
    }
}
