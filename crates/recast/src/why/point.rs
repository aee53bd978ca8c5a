//! Says why the ground at a point is or is not in the mesh, by baking its tile again.
//!
//! The tile's polygons decide whether it is. If not, the level's triangles are asked first, since a
//! cell stands for more than one point, and then the stages.

use detour::{NavMesh, Vec3};
use glam::Vec3Swizzles;

use super::clearance::{boundary_round, ray_length};
use super::section::{Column, Geometry, Source, Span};
use super::{BarrierKind, Explanation};
use crate::bake::{TileBaker, bin_triangles};
use crate::settings::TileGrid;
use crate::{Baker, Error, Level, Removal, Result, Settings};

/// Explains the ground that is nearest in height to `point`, straight above or below it.
///
/// It bakes one tile, or the whole level if the settings prune and nothing else removed the ground.
///
/// ```
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
/// # let level = recast::Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let answer = recast::why(&level, &recast::Settings::default(), [0.4, 0.0, 9.0])?;
/// assert_eq!(answer.removal(), Some(recast::Removal::NearWall));
/// # Ok::<(), recast::Error>(())
/// ```
///
/// # Errors
///
/// As a bake, or the point is not finite.
pub fn why(level: &Level, settings: &Settings, point: impl Into<Vec3>) -> Result<Explanation> {
    let (point, baker) = (point.into(), Baker::new(settings)?);
    let grid = TileGrid::at(settings, point)?;
    if settings.bounds.is_some_and(|[low, high]| point.clamp(low, high).xz() != point.xz()) {
        return Ok(removed(point, Removal::OutOfBounds));
    }
    let mut only_here = grid.rules;
    only_here.bounds = Some(grid.bounds());
    let bins = bin_triangles(level, &only_here, &settings.volumes)?;
    let Some(bin) = bins.iter().find(|bin| bin.column == [grid.key().x, grid.key().z]) else {
        return Ok(Explanation::NoGround);
    };
    let mut stages = TileBaker::new(grid);
    let tile = baker.bake_bin(&mut stages, level, bin)?;
    let mesh = NavMesh::from_tiles(settings.for_mesh(level.conversion()), tile)?;

    let Some(site) = Site::find(level, settings, point) else { return Ok(Explanation::NoGround) };
    let cell = grid.cell_at(point).map(|along| along as usize);
    let has_stages = !level.is_from_outlines();
    let by_stages = has_stages.then(|| cell_outcome(&stages, cell, site.ground.y)).flatten();
    let Some(area) = site.area_in(&mesh) else {
        return Ok(if has_stages {
            site.explain_absence(by_stages)
        } else {
            site.explain_in_outlines()
        });
    };
    Ok(match pruning_at(level, &site)? {
        Some(reason) => removed(site.ground, reason),
        None => Explanation::Walkable {
            ground: site.ground,
            area,
            despite: by_stages.and_then(Result::err),
        },
    })
}

fn removed(ground: Vec3, reason: Removal) -> Explanation {
    Explanation::Removed { ground, reason, measured: None }
}

/// The ground that a point stands for, on the level's own triangles.
struct Site<'a> {
    settings: &'a Settings,
    geometry: Geometry<'a>,
    column: Column,
    ground: Vec3,
    surface: Span,
}

impl<'a> Site<'a> {
    fn find(level: &'a Level, settings: &'a Settings, point: Vec3) -> Option<Self> {
        let geometry = Geometry::new(level, settings, &[point], ray_length(settings));
        let nearest = |half_width: f32| {
            let column = column_at(&geometry, point, half_width);
            let distance = |span: &Span| {
                // A floor is more likely meant than the wall on it, or the underside of its slab.
                let bias = if span.slope < 89.0 { 0.0 } else { 0.25 * settings.agent_height };
                let bias = bias + if span.slope < settings.max_slope { 0.0 } else { half_width };
                (point.y.clamp(span.low, span.high) - point.y).abs() + bias
            };
            let surfaces = column.spans.iter().filter(|span| span.source != Source::Obstacle);
            let surface = *surfaces.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
            Some((distance(&surface), surface, column))
        };
        // The mesh runs over cracks and out to the sides of cells, where nothing is straight below.
        let cell = settings.effective_cell_size();
        let exact = nearest(1e-3 * cell + 2.0 * f32::EPSILON * point.xz().abs().max_element());
        let is_beside = |wide: &(f32, Span, Column)| {
            exact.as_ref().is_none_or(|exact| wide.0 + settings.max_climb.max(cell) < exact.0)
        };
        let (_, surface, column) = nearest(cell).filter(is_beside).or(exact)?;
        let ground = point.with_y(point.y.clamp(surface.low, surface.high));
        Some(Self { settings, geometry, column, ground, surface })
    }

    /// The area of the polygon on this ground. A polygon that is nearer to other ground is not on it.
    fn area_in(&self, mesh: &NavMesh) -> Option<u8> {
        let is_on_ground = |height: f32| {
            let gap = (height - self.ground.y).abs();
            let mut floors = self.column.spans.iter().filter(|span| span.slope < 89.0);
            let is_another = |span: &Span| {
                (span.high - self.ground.y).abs() > self.settings.max_climb
                    && (span.high - height).abs() < gap
            };
            gap < self.settings.agent_height.max(self.settings.max_climb) && !floors.any(is_another)
        };
        let [x, z] = mesh.settings().column_at(self.ground);
        let mut polygons = mesh.tiles_at(x, z).flat_map(|tile| mesh.polygons_of(tile.key()));
        polygons
            .find(|each| each.height_at(self.ground).is_some_and(is_on_ground))
            .map(|each| each.area())
    }

    fn is_under_obstacle(&self) -> bool {
        self.column.spans.iter().any(|span| {
            span.source == Source::Obstacle
                && span.high >= self.ground.y
                && span.low < self.ground.y + self.settings.agent_height
        })
    }

    fn explain_in_outlines(&self) -> Explanation {
        let reason = match self.surface.source {
            Source::Unwalkable => Removal::Unwalkable,
            _ if self.is_under_obstacle() => Removal::Obstacle,
            _ => Removal::NearWall,
        };
        removed(self.ground, reason)
    }

    fn explain_absence(&self, by_stages: Option<Result<(), Removal>>) -> Explanation {
        let Self { settings, ground, surface, .. } = *self;
        let measured =
            |reason, value| Explanation::Removed { ground, reason, measured: Some(value) };
        let step = ground.y + settings.max_climb;
        let (top, room) = self.column.ground_below(step).unwrap_or((surface, f32::INFINITY));
        let headroom =
            if top.high > step { settings.max_climb.min(self.lowest_above()) } else { room };
        let is_low =
            |spare: f32| settings.filter_low_ceilings && headroom < settings.agent_height + spare;
        match by_stages {
            _ if surface.source == Source::Unwalkable => removed(ground, Removal::Unwalkable),
            Some(Ok(())) => removed(ground, Removal::OutlineError),
            _ if surface.slope >= settings.max_slope => measured(Removal::TooSteep, surface.slope),
            _ if self.is_under_obstacle() => removed(ground, Removal::Obstacle),
            _ if is_low(0.0) => measured(Removal::LowCeiling, headroom),
            Some(Err(reason @ (Removal::Ledge | Removal::NearWall))) => self
                .nearest_crack()
                .map_or(removed(ground, reason), |width| measured(Removal::Crack, width)),
            Some(Err(reason)) => removed(ground, reason),
            // The cell has no floor: rounding took the headroom, it holds a wall, or a solid fills it.
            None if is_low(2.0 * settings.effective_cell_height()) => {
                measured(Removal::LowCeiling, headroom)
            }
            None if self.is_beside_wall() => removed(ground, Removal::NearWall),
            None => removed(ground, Removal::LowCeiling),
        }
    }

    /// How far over the ground the next thing begins.
    fn lowest_above(&self) -> f32 {
        let above = self.column.spans.iter().filter(|span| span.high > self.surface.high);
        above.map(|span| (span.low - self.ground.y).max(0.0)).fold(f32::INFINITY, f32::min)
    }

    /// The width of the nearest break in the ground, if that is a gap of no more than a radius.
    fn nearest_crack(&self) -> Option<f32> {
        let distance = |at: Vec3| at.xz().distance(self.ground.xz());
        let stops = boundary_round(&self.geometry, self.settings, self.ground);
        // Far from square to a crack, a ray sees it wider than it is.
        let rank = |at, kind, value: f32| {
            distance(at) + if kind == BarrierKind::Gap { 0.01 * value } else { 0.0 }
        };
        let nearest = stops
            .iter()
            .min_by(|a, b| rank(a.at, a.kind, a.value).total_cmp(&rank(b.at, b.kind, b.value)))?;
        (nearest.kind == BarrierKind::Gap && nearest.value <= self.settings.agent_radius)
            .then_some(nearest.value)
    }

    fn is_beside_wall(&self) -> bool {
        let reach = self.settings.agent_radius.max(1.5 * self.settings.effective_cell_size());
        let stops = boundary_round(&self.geometry, self.settings, self.ground);
        stops.iter().any(|stop| stop.at.xz().distance(self.ground.xz()) <= reach)
    }
}

/// All that a small cross at a point passes through, seen from above.
fn column_at(geometry: &Geometry, point: Vec3, half_width: f32) -> Column {
    let arms = [Vec3::X, Vec3::Z].map(|axis| axis * half_width);
    let sections = arms.into_iter().flat_map(|arm| geometry.section(point - arm, point + arm, 1));
    let mut spans: Vec<Span> = sections.flat_map(|column| column.spans).collect();
    spans.sort_by(|a, b| a.low.total_cmp(&b.low));
    Column { point, width: 2.0 * half_width, spans }
}

/// Whether the stages kept the floor within a climb of `height`, if it was walkable at first.
fn cell_outcome(tile: &TileBaker, cell: [usize; 2], height: f32) -> Option<Result<(), Removal>> {
    let rules = &tile.surface.grid.rules;
    let is_here =
        |other: f32| (other - height).abs() <= (rules.climb + 1) as f32 * rules.cell_height;
    if let Some(span) =
        tile.surface.spans().find(|span| span.cell == cell && is_here(span.centre.y))
    {
        return Some(
            span.area.and_then(|_| tile.regions.get(span.index).map(drop).ok_or(Removal::TooSmall)),
        );
    }
    let removals = tile.floors.column(cell[0], cell[1]).filter(|floor| is_here(floor.height));
    removals.filter_map(|floor| floor.removal).find(|&reason| reason > Removal::LowCeiling).map(Err)
}

fn pruning_at(level: &Level, site: &Site) -> Result<Option<Removal>> {
    if !site.settings.prunes() {
        return Ok(None);
    }
    let is_gone = match crate::bake(level, site.settings) {
        Err(Error::NothingWalkable(_)) => true,
        mesh => site.area_in(&mesh?).is_none(),
    };
    Ok(is_gone.then(|| site.settings.pruning_reason()))
}
