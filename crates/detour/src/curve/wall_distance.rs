//! Pulls a string taut between the discs on the walls.
//!
//! It starts from the path's own corners, takes in the disc that reaches furthest over each tangent,
//! and lets go of those that it no longer touches. Where the result does not fit on the ground, the
//! discs shrink. With no radius left they give the path itself.

use super::Piece;
use super::clearance::{Clearance, Disc, DiscKind};
use super::leg::Leg;
use super::tangents::{Tangents, Turn};
use super::trace::Ground;

const MOST_PASSES: usize = 32;
/// Each round about halves the discs between two turns.
const MOST_ROUNDS: usize = 24;
const SHRINK: f64 = 0.7;
/// A disc that shrinks below this share of the preferred distance loses its radius.
const LEAST_SHARE: f64 = 0.05;

#[derive(Clone, Debug, Default)]
pub(super) struct TautString {
    pub tangents: Tangents,
    touched: Vec<usize>,
}

impl TautString {
    /// Writes the string over `pieces`, and says whether it found one that fits.
    pub(super) fn find(
        &mut self,
        ground: &Ground<'_>,
        leg: &Leg,
        clearance: &mut Clearance,
        pieces: &mut Vec<Piece>,
    ) -> bool {
        for _ in 0..MOST_PASSES {
            self.pull(&clearance.discs, ground.slack);
            if self.tangents.faults.is_empty() {
                self.tangents.lay(ground, leg, clearance, pieces);
            }
            if self.tangents.faults.is_empty() {
                return true;
            }
            if !self.shrink(clearance) {
                break;
            }
        }
        false
    }

    fn pull(&mut self, discs: &[Disc], slack: f64) {
        let Self { tangents, touched } = self;
        let is_corner = |&at: &usize| matches!(discs[at].kind, DiscKind::End | DiscKind::Corner);
        touched.clear();
        touched.extend((0..discs.len()).filter(is_corner));
        for _ in 0..MOST_ROUNDS {
            tangents.clear();
            for index in touched.drain(..) {
                tangents.push(discs, Turn::new(discs[index].circle(), [index; 2]));
            }
            touched.push(0);
            for index in 1..tangents.turns.len() {
                touched.extend(tangents.deepest_disc(discs, index, slack));
                touched.push(tangents.turns[index].discs[0]);
            }
            if touched.len() == tangents.turns.len() {
                break;
            }
        }
    }

    /// Shrinks the discs at each fault, and says whether there was anything left to shrink.
    fn shrink(&self, clearance: &mut Clearance) -> bool {
        let (wanted, mut done, mut has_changed) = (clearance.wanted, 0, false);
        for fault in &self.tangents.faults {
            let [from, to] = [fault.start(), fault.end()].map(|&at| clearance.discs[at].distance);
            let near = clearance.between(from - wanted, to + wanted);
            for disc in clearance.discs.iter_mut().take(near.end).skip(near.start.max(done)) {
                has_changed |= disc.shrink(SHRINK, LEAST_SHARE * wanted);
            }
            done = done.max(near.end);
        }
        has_changed
    }
}
