//! Basins of the distance field, found by steepest ascent (Bieniek and Moga 2000).
//!
//! Every span points at its neighbour furthest from a wall, and spans that lead to the same summit
//! form a basin. Nothing is queued or sorted. The ridges of a chamfer field have many false
//! summits; merging basins with no real narrows between them takes the place of a blur.

use super::contacts::Contact;
use super::groups::Groups;
use super::{NO_REGION, Piece};
use crate::voxel::{DistanceField, Run, Surface};

/// Narrows count if they are more than this many half cells nearer a wall than both summits.
const LEAST_NARROWING: u16 = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct Watershed {
    /// Area in the high half and distance in the low, so that one subtraction compares both.
    rank: Vec<u32>,
    uphill: Vec<u32>,
}

impl Watershed {
    /// Cuts `strips` into pieces by basin, and gives the number of basins.
    pub(super) fn flood(
        &mut self,
        surface: &Surface,
        distances: &DistanceField,
        strips: &[Run],
        of_span: &mut [u32],
        pieces: &mut Vec<Piece>,
    ) -> u32 {
        self.point_uphill(surface, distances, strips);
        let uphill = &mut self.uphill[..];
        // Chains that lead to higher numbers collapse here, and the others as they are labelled.
        for span in strips.iter().rev().flat_map(|strip| strip.spans().rev()) {
            uphill[span] = uphill[uphill[span] as usize];
        }
        let mut basins = 0;
        for strip in strips {
            let (mut start, mut current) =
                (strip.spans().start, summit(uphill, strip.spans().start));
            for span in strip.spans().start + 1..=strip.spans().end {
                let next = if span < strip.spans().end { summit(uphill, span) } else { usize::MAX };
                if next == current {
                    continue;
                }
                if of_span[current] == NO_REGION {
                    basins += 1;
                    of_span[current] = basins;
                }
                let region = of_span[current];
                of_span[start..span].fill(region);
                pieces.push(Piece { run: strip.part(start..span), region });
                (start, current) = (span, next);
            }
        }
        basins
    }

    fn point_uphill(&mut self, surface: &Surface, distances: &DistanceField, strips: &[Run]) {
        self.rank.clear();
        self.rank.resize(surface.state.len(), 0);
        self.uphill.resize(surface.state.len(), 0);
        for strip in strips {
            let area = u32::from(surface.state[strip.first as usize] + 1) << 16;
            for (rank, &distance) in
                self.rank[strip.spans()].iter_mut().zip(&distances.values[strip.spans()])
            {
                *rank = area | u32::from(distance);
            }
        }
        let rank = &self.rank[..];
        for strip in strips {
            let spans =
                (strip.first..).zip(&rank[strip.spans()]).zip(&surface.neighbours[strip.spans()]);
            for (uphill, ((span, &own), around)) in self.uphill[strip.spans()].iter_mut().zip(spans)
            {
                // Ties go to the higher number, so level ground drains one way and never in a circle.
                let score = |other: u32| {
                    let gain = rank[other as usize].wrapping_sub(own);
                    std::hint::select_unpredictable(
                        gain < 0x8000,
                        u64::from(gain) << 32 | u64::from(other),
                        0,
                    )
                };
                let best = score(around[0])
                    .max(score(around[1]))
                    .max(score(around[2]).max(score(around[3])));
                *uphill = best.max(u64::from(span)) as u32;
            }
        }
    }
}

#[inline]
fn summit(uphill: &mut [u32], span: usize) -> usize {
    let mut top = uphill[uphill[span] as usize];
    while uphill[top as usize] != top {
        top = uphill[top as usize];
    }
    uphill[span] = top;
    top as usize
}

/// Joins basins that have no narrows between them.
pub(super) fn join_false_summits(groups: &mut Groups, contacts: &[Contact], pieces: &[Piece]) {
    for contact in contacts {
        let [a, b] = contact.regions.map(|region| groups.find(region));
        if groups.get(a).summit.min(groups.get(b).summit) <= contact.widest + LEAST_NARROWING {
            groups.try_join(a, b, pieces);
        }
    }
}
