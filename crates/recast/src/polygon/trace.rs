//! Contour tracing: follows the boundary of every region, cell by cell.
//!
//! A boundary is cut into chains wherever what lies across it changes. A chain between two regions
//! is stored once and used by both, so whatever simplifies it moves both outlines alike.

use std::ops::Range;

use glam::{DVec2, IVec2, Vec2};

use super::ground::CellSide;
use crate::region::{NO_REGION, Regions};
use crate::voxel::{Direction, Surface};

/// What lies on the other side of a boundary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Across {
    Wall,
    /// Ground in the next tile.
    Border(Direction),
    Region(u32),
}

/// A corner on a boundary, with the side that starts there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub at: IVec2,
    pub side: CellSide,
    /// How far an exact fit has moved it from `at`.
    pub offset: Vec2,
}

impl Point {
    pub(super) fn plan(&self) -> DVec2 {
        (self.at.as_vec2() + self.offset).as_dvec2()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chain {
    /// Its first and last point.
    pub ends: [usize; 2],
    /// The region that it was traced for, and runs forward in.
    pub region: u32,
    pub across: Across,
    /// The side at which the region across starts the same chain.
    twin_start: CellSide,
}

/// One closed boundary of a region: its outside, or one of its holes.
#[derive(Clone, Debug)]
pub(super) struct Ring {
    pub region: u32,
    pub area: u8,
    /// Its part of [`Boundaries::ring_chains`].
    pub chains: Range<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Boundaries {
    pub points: Vec<Point>,
    pub chains: Vec<Chain>,
    pub ring_chains: Vec<usize>,
    /// By region.
    pub rings: Vec<Ring>,
    /// Whether each span's side toward -x has been traced. Every ring has such a side.
    traced: Vec<bool>,
    /// The current ring, and the places at which its chains start.
    path: Vec<(Point, Across)>,
    breaks: Vec<usize>,
    /// A chain for each side's key. It is never cleared: an entry counts if its chain agrees.
    chain_at: Vec<u32>,
}

/// A surface with its regions.
#[derive(Clone, Copy)]
struct RegionMap<'a> {
    surface: &'a Surface,
    of_span: &'a [u32],
}

impl RegionMap<'_> {
    #[inline]
    fn across(self, side: CellSide) -> Across {
        let other = self.surface.neighbour(side.span, side.facing) as usize;
        match self.of_span[other] {
            NO_REGION if self.surface.is_open(other) => Across::Border(side.facing),
            NO_REGION => Across::Wall,
            region => Across::Region(region),
        }
    }

    /// The side that follows `side` on its region's boundary.
    #[inline]
    fn next(self, side: CellSide) -> CellSide {
        let region = self.of_span[side.span as usize];
        let mut next = CellSide { facing: side.facing.turned(1), ..side };
        while self.of_span[self.surface.neighbour(next.span, next.facing) as usize] == region {
            next = next.pivot(self.surface);
        }
        next
    }

    /// Whether a chain goes on from one side to the next. The region across must see it so too.
    #[inline]
    fn continues(
        self,
        (before, across): (Point, Across),
        (after, next_across): (Point, Across),
    ) -> bool {
        across == next_across
            && (!matches!(across, Across::Region(_))
                || self.next(after.side.twin(self.surface)) == before.side.twin(self.surface))
    }
}

impl Boundaries {
    pub(super) fn trace(&mut self, surface: &Surface, regions: &Regions) {
        let map = RegionMap { surface, of_span: &regions.of_span };
        self.points.clear();
        self.chains.clear();
        self.ring_chains.clear();
        self.rings.clear();
        self.traced.clear();
        self.traced.resize(surface.state.len(), false);
        self.chain_at.resize(self.chain_at.len().max(4 * surface.state.len()), 0);
        for piece in &regions.pieces {
            let side = CellSide { span: piece.run.first, facing: Direction::NEGATIVE_X };
            if !self.traced[side.span as usize] && map.across(side) != Across::Region(piece.region)
            {
                self.follow(
                    map,
                    Point {
                        at: IVec2::new(piece.run.x.into(), piece.run.z.into()),
                        side,
                        offset: Vec2::ZERO,
                    },
                );
                let first = self.ring_chains.len();
                self.cut_into_chains(map, piece.region);
                let area = surface.state[side.span as usize] as u8;
                self.rings.push(Ring {
                    region: piece.region,
                    area,
                    chains: first..self.ring_chains.len(),
                });
            }
        }
        self.rings.sort_unstable_by_key(|ring| (ring.region, ring.chains.start));
    }

    fn follow(&mut self, map: RegionMap, start: Point) {
        self.path.clear();
        let mut point = start;
        loop {
            self.traced[point.side.span as usize] |= point.side.facing == Direction::NEGATIVE_X;
            self.path.push((point, map.across(point.side)));
            point = Point {
                at: point.at + IVec2::from(point.side.facing.turned(1).offset()),
                side: map.next(point.side),
                ..point
            };
            if point.side == start.side {
                return;
            }
        }
    }

    fn cut_into_chains(&mut self, map: RegionMap, region: u32) {
        let count = self.path.len();
        self.breaks.clear();
        let mut before = self.path[count - 1];
        for (index, &after) in self.path.iter().enumerate() {
            if !map.continues(before, after) {
                self.breaks.push(index);
            }
            before = after;
        }
        if self.breaks.is_empty() {
            // The lowest corner, which the region across picks too.
            self.breaks.extend((0..count).min_by_key(|&index| self.path[index].0.at.to_array()));
        }
        let first = self.breaks[0];
        self.path.extend_from_within(..=first);
        self.breaks.push(first + count);
        for index in 1..self.breaks.len() {
            let chain = self.chain(map, region, self.breaks[index - 1], self.breaks[index]);
            self.ring_chains.push(chain);
        }
    }

    /// The chain between two places on the path: the one that the region across made, or a new one.
    fn chain(&mut self, map: RegionMap, region: u32, start: usize, end: usize) -> usize {
        let (first, across) = self.path[start];
        let twin_start = self.path[end - 1].0.side.twin(map.surface);
        if matches!(across, Across::Region(_)) {
            let known = self.chain_at[first.side.key()] as usize;
            if self.chains.get(known).is_some_and(|chain| chain.twin_start == first.side) {
                return known;
            }
            self.chain_at[twin_start.key()] = self.chains.len() as u32;
        }
        let ends = [self.points.len(), self.points.len() + end - start];
        self.points.extend(self.path[start..=end].iter().map(|&(point, _)| point));
        self.chains.push(Chain { ends, region, across, twin_start });
        self.chains.len() - 1
    }
}
