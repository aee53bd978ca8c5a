//! Vertical sections through a level: heightfields one column deep, with true heights.

use glam::{Vec3, Vec3Swizzles};

use crate::level::bounds_of;
use crate::{Level, Settings, Volume, VolumeEffect};

/// The triangles and obstacles round a place.
pub(super) struct Geometry<'a> {
    level: &'a Level,
    triangles: Vec<usize>,
    obstacles: Vec<&'a Volume>,
}

/// One narrow column of a section.
pub(super) struct Column {
    /// Its middle, on the line that the section follows.
    pub point: Vec3,
    pub width: f32,
    /// By their bottoms. They may overlap.
    pub spans: Vec<Span>,
}

/// The heights over which one triangle or obstacle passes through a column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub low: f32,
    pub high: f32,
    /// In degrees: 0 for a floor, 90 for a wall and 180 for a ceiling.
    pub slope: f32,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    Walkable,
    Unwalkable,
    Obstacle,
}

impl<'a> Geometry<'a> {
    /// All that comes within `margin` of the box round some points, seen from above.
    pub(super) fn new(
        level: &'a Level,
        settings: &'a Settings,
        points: &[Vec3],
        margin: f32,
    ) -> Self {
        let obstacles =
            settings.volumes.iter().filter(|each| each.effect == VolumeEffect::Obstacle);
        Self::select(level, 0..level.triangles().len(), obstacles, points, margin)
    }

    /// The part of this that is within `margin` of a point.
    pub(super) fn near(&self, point: Vec3, margin: f32) -> Self {
        let (triangles, obstacles) =
            (self.triangles.iter().copied(), self.obstacles.iter().copied());
        Self::select(self.level, triangles, obstacles, &[point], margin)
    }

    fn select(
        level: &'a Level,
        triangles: impl Iterator<Item = usize>,
        obstacles: impl Iterator<Item = &'a Volume>,
        points: &[Vec3],
        margin: f32,
    ) -> Self {
        let [least, most] = bounds_of(points.iter().copied()).map(|corner| corner.xz());
        let is_near = |[low, high]: [Vec3; 2]| {
            low.xz().cmple(most + margin).all() && high.xz().cmpge(least - margin).all()
        };
        Self {
            level,
            triangles: triangles.filter(|&each| is_near(bounds_of(level.corners(each)))).collect(),
            obstacles: obstacles.filter(|each| is_near(each.bounds())).collect(),
        }
    }

    /// The section under and over a segment, in `count` columns. A vertical segment has none.
    pub(super) fn section(&self, from: Vec3, to: Vec3, count: usize) -> Vec<Column> {
        let Some(direction) = (to - from).xz().try_normalize() else { return Vec::new() };
        let width = from.xz().distance(to.xz()) / count as f32;
        let column = |index: usize| {
            let point = from.lerp(to, (index as f32 + 0.5) / count as f32);
            Column { point, width, spans: self.obstacles_at(point).collect() }
        };
        let mut columns: Vec<Column> = (0..count).map(column).collect();
        for &triangle in &self.triangles {
            let corners = self.level.corners(triangle);
            // Now x counts columns along the section, and z is the distance from its plane.
            let local = corners.map(|corner| {
                let offset = corner.xz() - from.xz();
                Vec3::new(offset.dot(direction) / width, corner.y, direction.perp_dot(offset))
            });
            let Some([start, end]) = cut(local) else { continue };
            if end.x < 0.0 || start.x >= count as f32 {
                continue;
            }
            let (slope, source) = (slope_of(corners), self.source_of(triangle));
            let last = (end.x as usize).min(count - 1);
            for (index, column) in
                columns.iter_mut().enumerate().take(last + 1).skip(start.x as usize)
            {
                let between = |x: f32| start.lerp(end, (x - start.x) / (end.x - start.x)).y;
                let (left, right) = (index as f32, index as f32 + 1.0);
                let first = if left <= start.x { start.y } else { between(left) };
                let second = if right >= end.x { end.y } else { between(right) };
                column.spans.push(Span {
                    low: first.min(second),
                    high: first.max(second),
                    slope,
                    source,
                });
            }
        }
        for column in &mut columns {
            column.spans.sort_by(|a, b| a.low.total_cmp(&b.low));
        }
        columns
    }

    fn obstacles_at(&self, point: Vec3) -> impl Iterator<Item = Span> {
        let here =
            self.obstacles.iter().filter(move |each| each.shape.reaches(point.xz(), each.margin));
        here.map(|obstacle| {
            let [low, high] = obstacle.bounds().map(|corner| corner.y);
            Span { low, high, slope: 0.0, source: Source::Obstacle }
        })
    }

    fn source_of(&self, triangle: usize) -> Source {
        let is_walkable = self.level.part_of(triangle).is_some_and(|part| part.is_walkable());
        if is_walkable { Source::Walkable } else { Source::Unwalkable }
    }
}

/// Where a triangle passes through the plane z = 0, from lower x to higher.
fn cut(corners: [Vec3; 3]) -> Option<[Vec3; 2]> {
    let edges = (0..3).map(|edge| (corners[edge], corners[(edge + 1) % 3]));
    let mut ends = edges
        .filter(|(a, b)| (a.z > 0.0) != (b.z > 0.0))
        .map(|(a, b)| a + (b - a) * (a.z / (a.z - b.z)));
    let (a, b) = (ends.next()?, ends.next()?);
    Some(if a.x <= b.x { [a, b] } else { [b, a] })
}

fn slope_of([a, b, c]: [Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a).normalize_or(Vec3::X);
    libm::atan2f(normal.xz().length(), normal.y).to_degrees()
}

impl Column {
    /// The highest solid that begins below `height`, with all that stands on it: its top span, and
    /// the clear height over that.
    pub(super) fn ground_below(&self, height: f32) -> Option<(Span, f32)> {
        let tolerance = 0.05 * self.width + 4.0 * f32::EPSILON * height.abs();
        let mut top: Option<Span> = None;
        for &span in &self.spans {
            if span.low > top.map_or(height, |top| height.max(top.high + tolerance)) {
                return top.map(|top| (top, span.low - top.high));
            }
            // Where a tread meets its riser, or a sheet has two sides, the gentler one is the top.
            let margin = |top: Span| if span.slope < top.slope { -tolerance } else { tolerance };
            if top.is_none_or(|top| span.high > top.high + margin(top)) {
                top = Some(span);
            }
        }
        top.map(|top| (top, f32::INFINITY))
    }
}
