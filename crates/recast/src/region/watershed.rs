//! Basins of the distance field, found by ascent (Bieniek and Moga 2000).
//!
//! Every span climbs along its row as far as it can, which cuts the rows into hills. Only the top of
//! each hill then looks across the rows for higher ground, and hills that lead to the same summit
//! form a basin. Nothing is queued or sorted. The ridges of a chamfer field have many false
//! summits; merging basins with no real narrows between them takes the place of a blur.

use super::contacts::Contact;
use super::groups::Groups;
use super::{NO_REGION, Piece};
use crate::voxel::{Direction, DistanceField, Run, Surface};

/// Narrows count if they are more than this many half cells nearer a wall than both summits.
const LEAST_NARROWING: u16 = 2;

/// A stretch of a row over which the distance rises and then falls.
#[derive(Clone, Copy, Debug)]
struct Hill {
    run: Run,
    /// Its highest span.
    top: u32,
    /// The hill that it leads to, or itself at a summit.
    uphill: u32,
    basin: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Watershed {
    hills: Vec<Hill>,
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
        self.hills.clear();
        for strip in strips {
            self.find_hills(strip, &distances.values, of_span);
        }
        for hill in &mut self.hills {
            hill.uphill =
                higher_hill(surface, &distances.values, of_span, hill.top).unwrap_or(hill.uphill);
        }
        let mut basins = 0;
        for index in 0..self.hills.len() {
            let summit = self.summit(index);
            if self.hills[summit].basin == NO_REGION {
                basins += 1;
                self.hills[summit].basin = basins;
            }
            let (Hill { run, top, .. }, region) = (self.hills[index], self.hills[summit].basin);
            let height = distances.values[top as usize];
            match pieces.last_mut() {
                Some(last)
                    if last.region == region
                        && surface.neighbour(run.first, Direction::NEGATIVE_X) + 1 == run.first
                        && last.run.spans().end == run.spans().start =>
                {
                    last.run.length += run.length;
                    last.summit = last.summit.max(height);
                }
                _ => pieces.push(Piece { run, region, summit: height }),
            }
        }
        pieces.iter().for_each(|piece| of_span[piece.run.spans()].fill(piece.region));
        basins
    }

    /// Adds the hills of a strip, and marks their spans with their numbers from 1.
    fn find_hills(&mut self, strip: &Run, distances: &[u16], of_span: &mut [u32]) {
        let (mut start, end) = (strip.spans().start, strip.spans().end);
        while start < end {
            let rising =
                distances[start..end].windows(2).take_while(|pair| pair[1] >= pair[0]).count();
            let top = start + rising;
            let falling =
                distances[top..end].windows(2).take_while(|pair| pair[1] <= pair[0]).count();
            let (spans, index) = (start..top + falling + 1, self.hills.len() as u32);
            of_span[spans.clone()].fill(index + 1);
            start = spans.end;
            self.hills.push(Hill {
                run: strip.part(spans),
                top: top as u32,
                uphill: index,
                basin: NO_REGION,
            });
        }
    }

    fn summit(&mut self, hill: usize) -> usize {
        let mut summit = hill;
        while self.hills[summit].uphill as usize != summit {
            summit = self.hills[summit].uphill as usize;
        }
        let mut on_the_way = hill;
        while on_the_way != summit {
            on_the_way =
                std::mem::replace(&mut self.hills[on_the_way].uphill, summit as u32) as usize;
        }
        summit
    }
}

/// The hill of the same area that lies higher than `top` in the next row or the one before.
fn higher_hill(surface: &Surface, distances: &[u16], hill_of: &[u32], top: u32) -> Option<u32> {
    let height = |span: u32| {
        let is_open = hill_of[span as usize] != NO_REGION
            && surface.state[span as usize] == surface.state[top as usize];
        is_open.then_some(distances[span as usize])
    };
    let [behind, ahead] =
        [Direction::NEGATIVE_Z, Direction::POSITIVE_Z].map(|way| surface.neighbour(top, way));
    // Ties go ahead, so level ground drains one way and never in a circle.
    let best = [behind, top, ahead].into_iter().max_by_key(|&span| height(span))?;
    (best != top).then(|| hill_of[best as usize] - 1)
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
