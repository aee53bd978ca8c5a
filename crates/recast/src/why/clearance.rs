//! Measures a way across the level against the agent: steps, slopes, gaps, headroom and width.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::BarrierKind;
use super::section::{Column, Geometry, Source, Span};
use crate::{Fit, Level, Settings};

/// A face this steep, in degrees, is the riser of a step and not a slope.
const RISER_SLOPE: f32 = 75.0;
/// The width of a column along a way, and the most columns in one.
const COLUMNS_PER_AGENT_HEIGHT: f32 = 1000.0;
const MAX_COLUMNS: f32 = 20_000.0;
/// Walls and ledges are found by rays from points along the way.
const RAYS: usize = 32;
const COLUMNS_PER_RAY: usize = 400;
const MAX_RAY_ORIGINS: usize = 100;

/// One thing that was measured.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measurement {
    pub kind: BarrierKind,
    pub at: Vec3,
    pub value: f32,
}

impl Measurement {
    /// The most or the least that the agent can pass.
    pub(super) fn limit(&self, settings: &Settings) -> f32 {
        match self.kind {
            BarrierKind::Width => 2.0 * settings.agent_radius,
            BarrierKind::Headroom => settings.agent_height,
            BarrierKind::Step | BarrierKind::Wall => settings.max_climb,
            BarrierKind::Slope => settings.max_slope,
            BarrierKind::Gap => widest_crack(settings),
            BarrierKind::Obstacle | BarrierKind::Unwalkable | BarrierKind::Closed => 0.0,
        }
    }

    /// How far it is past its limit, on a scale that all kinds share. The agent passes at 0 or less.
    pub(super) fn excess(&self, settings: &Settings) -> f32 {
        let (limit, height) = (self.limit(settings), settings.agent_height);
        match self.kind {
            BarrierKind::Width => 1.0 - self.value / limit,
            // A ceiling that the agent only just touches is too low.
            BarrierKind::Headroom => 1.001 - self.value / limit,
            BarrierKind::Step => (self.value - limit) / limit.max(0.1 * height),
            BarrierKind::Slope => (self.value - limit) / 45.0,
            BarrierKind::Gap => (self.value - limit) / (0.5 * height),
            _ => f32::INFINITY,
        }
    }
}

/// The widest gap in the ground that a bake always closes.
fn widest_crack(settings: &Settings) -> f32 {
    match settings.fit {
        Fit::Exact => settings.effective_max_crack(),
        Fit::Cells => settings.effective_cell_size(),
    }
}

/// How far from a point walls and ledges can matter to it, rounding to cells included.
pub(super) fn ray_length(settings: &Settings) -> f32 {
    2.0 * settings.agent_radius + 4.0 * settings.effective_cell_size()
}

/// What is furthest past its limit along a line on the ground, or else nearest to its limit.
pub(super) fn tightest(level: &Level, settings: &Settings, line: &[Vec3]) -> Measurement {
    // The edge of a higher storey is met from above, and passed under from below.
    if line[line.len() - 1].y > line[0].y + stride(settings) {
        return tightest(level, settings, &line.iter().rev().copied().collect::<Vec<_>>());
    }
    let geometry = Geometry::new(level, settings, line, ray_length(settings));
    let legs = || line.windows(2).map(|leg| (leg[0], leg[1], leg[0].xz().distance(leg[1].xz())));
    let length: f32 = legs().map(|(.., length)| length).sum();
    let width = (settings.agent_height / COLUMNS_PER_AGENT_HEIGHT).max(length / MAX_COLUMNS);
    let section =
        |(from, to, length): (_, _, f32)| geometry.section(from, to, (length / width) as usize + 1);
    let columns: Vec<Column> = legs().flat_map(section).collect();

    let (start, end) = (line[0], line[line.len() - 1]);
    let mut walk = Walk::along(&columns, start, settings);
    let storeys_apart = (end.y - walk.height).abs();
    if storeys_apart > stride(settings) {
        walk.record(BarrierKind::Step, end, storeys_apart);
    }
    let mut worst = Measurement { kind: BarrierKind::Step, at: start.midpoint(end), value: 0.0 };
    for mut found in walk.measurements {
        let is_wall = found.value > settings.agent_height.max(2.0 * (end.y - start.y).abs());
        if found.kind == BarrierKind::Step && is_wall && found.value > settings.max_climb {
            found.kind = BarrierKind::Wall;
        }
        worst = tighter(worst, found, settings);
    }
    // What lies across the way would be found on both sides of it, and make its width 0.
    if worst.excess(settings) > 0.0 || settings.agent_radius == 0.0 {
        return worst;
    }
    let width = narrowest(&geometry, settings, line, &walk.ground);
    width.map_or(worst, |width| tighter(worst, width, settings))
}

pub(super) fn tighter(first: Measurement, second: Measurement, settings: &Settings) -> Measurement {
    if second.excess(settings) > first.excess(settings) { second } else { first }
}

/// The first thing that stops the agent's centre in each direction from a point on the ground.
pub(super) fn boundary_round(
    geometry: &Geometry,
    settings: &Settings,
    centre: Vec3,
) -> Vec<Measurement> {
    let length = ray_length(settings);
    let geometry = geometry.near(centre, length);
    let first_stop = |ray: usize| {
        let (sine, cosine) = libm::sincosf(TAU * ray as f32 / RAYS as f32);
        let end = centre + Vec3::new(cosine, 0.0, sine) * length;
        let columns = geometry.section(centre, end, COLUMNS_PER_RAY);
        let found = Walk::along(&columns, centre, settings).measurements;
        let stops = found.into_iter().filter(|found| found.excess(settings) > 0.0);
        stops.min_by(|a, b| {
            a.at.xz().distance(centre.xz()).total_cmp(&b.at.xz().distance(centre.xz()))
        })
    };
    (0..RAYS).filter_map(first_stop).collect()
}

/// The shortest segment from one wall or ledge to another that crosses the line.
fn narrowest(
    geometry: &Geometry,
    settings: &Settings,
    line: &[Vec3],
    ground: &[Vec3],
) -> Option<Measurement> {
    let origins = ground.iter().step_by(ground.len().div_ceil(MAX_RAY_ORIGINS).max(1));
    let stops = origins.flat_map(|&origin| boundary_round(geometry, settings, origin));
    let points: Vec<Vec3> = stops.map(|stop| stop.at).collect();
    let (mut least, mut middle) = (ray_length(settings), None);
    for (index, a) in points.iter().enumerate() {
        for b in &points[..index] {
            let width = a.xz().distance(b.xz());
            let crosses =
                |leg: &[Vec3]| segments_cross([a.xz(), b.xz()], [leg[0].xz(), leg[1].xz()]);
            if width < least
                && (a.y - b.y).abs() < settings.agent_height
                && line.windows(2).any(crosses)
            {
                (least, middle) = (width, Some(a.midpoint(*b)));
            }
        }
    }
    middle.map(|at| Measurement { kind: BarrierKind::Width, at, value: least })
}

fn segments_cross(first: [Vec2; 2], second: [Vec2; 2]) -> bool {
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| {
        ((b - a).perp_dot(c - a) > 0.0) != ((b - a).perp_dot(d - a) > 0.0)
    };
    parts(first, second) && parts(second, first)
}

/// Whatever begins lower than this over the ground is stepped onto, and what is higher is a ceiling.
fn stride(settings: &Settings) -> f32 {
    settings.max_climb.max(0.5 * settings.agent_height)
}

/// Follows the ground through the columns of a section.
struct Walk<'a> {
    settings: &'a Settings,
    /// Of the last ground that was gentle enough to stand on.
    height: f32,
    /// The points of such ground.
    ground: Vec<Vec3>,
    /// The columns since then that were too steep, with their tops.
    steep: Vec<(&'a Column, Span)>,
    measurements: Vec<Measurement>,
}

impl<'a> Walk<'a> {
    fn along(columns: &'a [Column], start: Vec3, settings: &'a Settings) -> Self {
        let (ground, steep, measurements) = Default::default();
        let mut walk = Self { settings, height: start.y, ground, steep, measurements };
        // The mesh lies only near the ground.
        walk.height =
            columns.first().and_then(|first| walk.top(first)).map_or(start.y, |(top, _)| {
                if (top.high - start.y).abs() <= stride(settings) { top.high } else { start.y }
            });
        let mut rest = columns;
        while !rest.is_empty() {
            rest = &rest[walk.pass_gap(rest).unwrap_or_else(|| walk.enter(&rest[0]))..];
        }
        walk.end_steep_run(None);
        walk
    }

    fn record(&mut self, kind: BarrierKind, at: Vec3, value: f32) {
        self.measurements.push(Measurement { kind, at, value });
    }

    fn feet(&self) -> f32 {
        self.steep.last().map_or(self.height, |(_, top)| top.high)
    }

    /// The section's own line says which storey is meant, where it climbs to a higher one.
    fn top(&self, column: &Column) -> Option<(Span, f32)> {
        let line = column.point.y + 0.1 * self.settings.agent_height;
        column.ground_below(line.max(self.feet() + stride(self.settings)))
    }

    /// If the columns begin with a hole in the ground, measures it and returns how many it takes.
    fn pass_gap(&mut self, columns: &[Column]) -> Option<usize> {
        let lowest = self.feet() - self.settings.max_climb - 4.0 * columns[0].width;
        let is_hole = |column: &&Column| self.top(column).is_none_or(|(top, _)| top.high < lowest);
        let hole = &columns[..columns.iter().take_while(is_hole).count()];
        let first = hole.first()?;
        // The columns at both rims hold ground, and on average half of each is gap.
        let width = hole.iter().map(|column| column.width).sum::<f32>() + first.width;
        let depth = self.top(first).map(|(top, _)| self.feet() - top.high);
        let is_wide = width > 2.0 * self.settings.agent_radius.max(widest_crack(self.settings));
        let is_drop =
            |depth| hole.len() == columns.len() || (is_wide && depth < self.settings.agent_height);
        if depth.is_some_and(is_drop) {
            return None;
        }
        self.record(BarrierKind::Gap, first.point.with_y(self.feet()), width);
        Some(hole.len())
    }

    /// Steps into a column that has ground. Returns 1, the number of columns taken.
    fn enter(&mut self, column: &'a Column) -> usize {
        let Some((top, headroom)) = self.top(column) else { return 1 };
        let at = column.point.with_y(self.height);
        if top.source == Source::Obstacle {
            self.record(BarrierKind::Obstacle, at, 0.0);
        } else if top.slope >= self.settings.max_slope {
            self.steep.push((column, top));
        } else {
            self.end_steep_run(Some((column, top)));
            let at = at.with_y(top.high);
            if top.source == Source::Unwalkable {
                self.record(BarrierKind::Unwalkable, at, 0.0);
            }
            if headroom.is_finite() && self.settings.filter_low_ceilings {
                self.record(BarrierKind::Headroom, at, headroom);
            }
            self.record(BarrierKind::Slope, at, top.slope);
            self.ground.push(at);
            self.height = top.high;
        }
        1
    }

    /// Measures all between the last gentle ground and the next as one step, or as a slope.
    fn end_steep_run(&mut self, landing: Option<(&'a Column, Span)>) {
        let mut run = std::mem::take(&mut self.steep);
        let Some(&(first, _)) = run.first().or(landing.as_ref()) else { return };
        let at = first.point.with_y(self.height);
        let rises = run.iter().chain(&landing).map(|(_, top)| (top.high - self.height).abs());
        let rise = rises.fold(0.0, f32::max);
        let length: f32 = run.iter().map(|(column, _)| column.width).sum();
        let is_long = length > self.settings.agent_radius.max(self.settings.effective_cell_size());
        run.sort_by(|a, b| a.1.slope.total_cmp(&b.1.slope));
        match run.get(run.len() / 2).map(|(_, top)| top.slope) {
            Some(slope) if is_long || (slope < RISER_SLOPE && rise > self.settings.max_climb) => {
                self.record(BarrierKind::Slope, at, slope);
            }
            _ => self.record(BarrierKind::Step, at, rise),
        }
    }
}
