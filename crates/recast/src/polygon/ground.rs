//! The true height of the ground at corners of cells, and at points between them.
//!
//! Both follow the surface's own neighbours and never search a column, so a height cannot come
//! from another storey.

use std::hint::select_unpredictable;

use glam::{DVec2, IVec2};

use crate::voxel::{Direction, NO_SPAN, Surface};

/// One side of a span's cell. It stands also for the corner at which that side starts, going round
/// the cell so that the ground faces up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct CellSide {
    pub span: u32,
    pub facing: Direction,
}

impl CellSide {
    /// A number below four times the number of spans.
    pub(super) fn key(self) -> usize {
        self.span as usize * 4 + self.facing.index()
    }

    /// The corner's place within its cell.
    pub(super) fn corner(self) -> IVec2 {
        [[0, 0], [0, 1], [1, 1], [1, 0]][self.facing.index()].into()
    }

    /// The same side, as the neighbour across it sees it.
    pub(super) fn twin(self, surface: &Surface) -> Self {
        Self { span: surface.neighbour(self.span, self.facing), facing: self.facing.turned(2) }
    }

    /// The same corner, in the next cell round it.
    #[inline]
    pub(super) fn pivot(self, surface: &Surface) -> Self {
        Self { span: surface.neighbour(self.span, self.facing), facing: self.facing.turned(3) }
    }

    fn pivot_back(self, surface: &Surface) -> Self {
        Self {
            span: surface.neighbour(self.span, self.facing.turned(3)),
            facing: self.facing.turned(1),
        }
    }

    /// The same corner in every cell that is joined round it, how many those are, and whether
    /// they go all the way round.
    #[inline]
    pub(super) fn fan(self, surface: &Surface) -> ([Self; 4], usize, bool) {
        let (mut fan, mut count) = ([self; 4], 1);
        let mut next = self.pivot(surface);
        while count < 4 && next.span != NO_SPAN {
            (fan[count], next) = (next, next.pivot(surface));
            count += 1;
        }
        let is_closed = next == self;
        next = self.pivot_back(surface);
        while count < 4 && next.span != NO_SPAN {
            (fan[count], next) = (next, next.pivot_back(surface));
            count += 1;
        }
        (fan, count, is_closed)
    }

    /// A key and a height for the corner, both the same from every cell that is joined round it.
    #[inline]
    pub(super) fn identify(self, surface: &Surface) -> (usize, f32) {
        let height = |side: Self| surface.ground[side.span as usize];
        let second = self.pivot(surface);
        let third = second.pivot(surface);
        let fourth = third.pivot(surface);
        if fourth.pivot(surface) == self {
            // The mean of the middle two is exact on a slope, and ignores one cell on a step.
            let (a, b, c, d) = (height(self), height(second), height(third), height(fourth));
            let middle = 0.5 * (a.min(b).max(c.min(d)) + a.max(b).min(c.max(d)));
            return (self.key().min(second.key()).min(third.key()).min(fourth.key()), middle);
        }
        let onward = std::iter::successors(Some(self), |side| {
            Some(side.pivot(surface)).filter(|next| next.span != NO_SPAN && *next != self)
        });
        let last = onward.last().unwrap_or(self);
        let fan = std::iter::successors(Some(last), |side| {
            Some(side.pivot_back(surface)).filter(|next| next.span != NO_SPAN && *next != last)
        });
        let (key, sum, count) = fan.fold((usize::MAX, 0.0, 0.0), |(key, sum, count), side| {
            (key.min(side.key()), sum + f64::from(height(side)), count + 1.0)
        });
        (key, (sum / count) as f32)
    }
}

/// A position on the surface that moves from span to neighbouring span.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpanCursor {
    pub span: u32,
    pub cell: IVec2,
}

impl SpanCursor {
    /// Walks to `point`, and gives the height there unless walls keep it over a cell away.
    #[inline]
    pub(super) fn height_at(&mut self, surface: &Surface, point: DVec2) -> Option<f32> {
        self.walk(surface, point.as_ivec2());
        let offset = (point - self.cell.as_dvec2() - 0.5).as_vec2();
        if offset.abs().max_element() > 1.5 {
            return None;
        }
        let centre = surface.ground[self.span as usize];
        let rise = |ahead: Direction| {
            let toward = |direction| match surface.neighbour(self.span, direction) {
                NO_SPAN => None,
                other => Some(surface.ground[other as usize] - centre),
            };
            match (toward(ahead), toward(ahead.turned(2)).map(|fall| -fall)) {
                // The gentler of the two, or none at a ridge, so that steps stay level.
                (Some(a), Some(b)) => a.min(b).max(a.max(b).min(0.0)),
                _ => 0.0,
            }
        };
        Some(
            centre
                + offset.x * rise(Direction::POSITIVE_X)
                + offset.y * rise(Direction::POSITIVE_Z),
        )
    }

    /// Follows the straight line to `target` as far as walls allow.
    #[inline]
    fn walk(&mut self, surface: &Surface, target: IVec2) {
        let way = target - self.cell;
        let along_x = if way.x > 0 { Direction::POSITIVE_X } else { Direction::NEGATIVE_X };
        let along_z = if way.y > 0 { Direction::POSITIVE_Z } else { Direction::NEGATIVE_Z };
        // No step leads away from `NO_SPAN`, so one look at the end finds any wall on the way.
        let (whole, mut span, mut lead) = (way.abs(), self.span, 0);
        for _ in 0..whole.x + whole.y {
            let is_along_x = (lead > 0) | (whole.y == 0);
            span = surface.neighbour(span, select_unpredictable(is_along_x, along_x, along_z));
            lead += select_unpredictable(is_along_x, -whole.y, whole.x);
        }
        match span {
            NO_SPAN => self.walk_past_walls(surface, target),
            _ => *self = Self { span, cell: target },
        }
    }

    #[inline(never)]
    fn walk_past_walls(&mut self, surface: &Surface, target: IVec2) {
        let whole = (target - self.cell).abs();
        for _ in 0..whole.x + whole.y {
            let left = target - self.cell;
            let along_x = if left.x > 0 { Direction::POSITIVE_X } else { Direction::NEGATIVE_X };
            let along_z = if left.y > 0 { Direction::POSITIVE_Z } else { Direction::NEGATIVE_Z };
            let x_first = left.y == 0 || left.x.abs() * whole.y > left.y.abs() * whole.x;
            let (first, second) = if x_first { (along_x, along_z) } else { (along_z, along_x) };
            let moved = left != IVec2::ZERO
                && (self.step(surface, first)
                    || (left.x != 0 && left.y != 0 && self.step(surface, second))
                    || self.sidestep(surface, first));
            if !moved {
                return;
            }
        }
    }

    #[inline]
    fn step(&mut self, surface: &Surface, direction: Direction) -> bool {
        let span = surface.neighbour(self.span, direction);
        if span != NO_SPAN {
            *self = Self { span, cell: self.cell + IVec2::from(direction.offset()) };
        }
        span != NO_SPAN
    }

    /// Gets past the corner of a wall that the line runs exactly along.
    #[cold]
    fn sidestep(&mut self, surface: &Surface, direction: Direction) -> bool {
        [1, 3].into_iter().any(|quarters| {
            let mut trial = *self;
            let passed =
                trial.step(surface, direction.turned(quarters)) && trial.step(surface, direction);
            *self = if passed { trial } else { *self };
            passed
        })
    }
}
