//! Watershed partitioning: the basins of the distance field, found by ascent (Bieniek and Moga 2000).
//!
//! Every span climbs along its row as far as it can, which cuts the rows into segments with one
//! maximum each. Only that span then looks across the rows for a greater distance, and segments that
//! lead to the same peak form a basin. Nothing is queued or sorted. The ridges of a chamfer field have
//! many false peaks; merging basins with no real narrows between them takes the place of a
//! blur.

use super::adjacencies::Adjacency;
use super::groups::Groups;
use super::{NO_REGION, RegionRun};
use crate::scan::count_while;
use crate::voxel::{Direction, DistanceField, Run, Surface};

/// Narrows count if they are more than this many half cells nearer a wall than both peaks.
const LEAST_NARROWING: u16 = 2;

/// A stretch of a row over which the distance rises and then falls.
#[derive(Clone, Copy, Debug)]
struct Segment {
    run: Run,
    /// Its highest span.
    top: u32,
    /// The segment that it leads to, or itself at a peak.
    uphill: u32,
    basin: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Watershed {
    segments: Vec<Segment>,
}

impl Watershed {
    /// Cuts `strips` into pieces by basin, and gives the number of basins.
    pub(super) fn flood(
        &mut self,
        surface: &Surface,
        distances: &DistanceField,
        strips: &[Run],
        of_span: &mut [u32],
        pieces: &mut Vec<RegionRun>,
    ) -> u32 {
        self.segments.clear();
        for strip in strips {
            self.find_segments(strip, &distances.values, of_span);
        }
        for segment in &mut self.segments {
            segment.uphill = higher_segment(surface, &distances.values, of_span, segment.top)
                .unwrap_or(segment.uphill);
        }
        let mut basins = 0;
        for index in 0..self.segments.len() {
            let peak = self.peak(index);
            if self.segments[peak].basin == NO_REGION {
                basins += 1;
                self.segments[peak].basin = basins;
            }
            let (Segment { run, top, .. }, region) =
                (self.segments[index], self.segments[peak].basin);
            let height = distances.values[top as usize];
            match pieces.last_mut() {
                Some(last)
                    if last.region == region
                        && surface.neighbour(run.first, Direction::NEGATIVE_X) + 1 == run.first
                        && last.run.spans().end == run.spans().start =>
                {
                    last.run.length += run.length;
                    last.peak = last.peak.max(height);
                }
                _ => pieces.push(RegionRun { run, region, peak: height }),
            }
        }
        pieces.iter().for_each(|piece| of_span[piece.run.spans()].fill(piece.region));
        basins
    }

    /// Adds the segments of a strip, and marks their spans with their numbers from 1.
    fn find_segments(&mut self, strip: &Run, distances: &[u16], of_span: &mut [u32]) {
        let (mut start, end) = (strip.spans().start, strip.spans().end);
        while start < end {
            let (rest, most) = (&distances[start..], end - start - 1);
            let top = start + count_while(rest, &rest[1..], most, |before, after| after >= before);
            let (rest, most) = (&distances[top..], end - top - 1);
            let falling = count_while(rest, &rest[1..], most, |before, after| after <= before);
            let (spans, index) = (start..top + falling + 1, self.segments.len() as u32);
            of_span[spans.clone()].fill(index + 1);
            start = spans.end;
            self.segments.push(Segment {
                run: strip.part(spans),
                top: top as u32,
                uphill: index,
                basin: NO_REGION,
            });
        }
    }

    fn peak(&mut self, segment: usize) -> usize {
        let mut peak = segment;
        while self.segments[peak].uphill as usize != peak {
            peak = self.segments[peak].uphill as usize;
        }
        let mut on_the_way = segment;
        while on_the_way != peak {
            on_the_way =
                std::mem::replace(&mut self.segments[on_the_way].uphill, peak as u32) as usize;
        }
        peak
    }
}

/// The segment of the same area that lies higher than `top` in the next row or the one before.
fn higher_segment(
    surface: &Surface,
    distances: &[u16],
    segment_of: &[u32],
    top: u32,
) -> Option<u32> {
    let height = |span: u32| {
        let is_open = segment_of[span as usize] != NO_REGION
            && surface.state[span as usize] == surface.state[top as usize];
        is_open.then_some(distances[span as usize])
    };
    let [behind, ahead] =
        [Direction::NEGATIVE_Z, Direction::POSITIVE_Z].map(|way| surface.neighbour(top, way));
    // Ties go ahead, so a plateau leads one way and never in a circle.
    let best = [behind, top, ahead].into_iter().max_by_key(|&span| height(span))?;
    (best != top).then(|| segment_of[best as usize] - 1)
}

/// Joins basins that have no narrows between them.
pub(super) fn join_false_peaks(
    groups: &mut Groups,
    adjacencies: &[Adjacency],
    pieces: &[RegionRun],
) {
    for adjacency in adjacencies {
        let [a, b] = adjacency.regions.map(|region| groups.find(region));
        if groups.get(a).peak.min(groups.get(b).peak) <= adjacency.widest + LEAST_NARROWING {
            groups.try_join(a, b, pieces);
        }
    }
}
