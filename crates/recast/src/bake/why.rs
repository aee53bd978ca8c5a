//! Says why the ground at a point is or is not in the mesh, by baking its tile again.

use std::fmt;

use detour::Vec3;

use super::binning::bin_triangles;
use super::tile::TileBaker;
use crate::settings::TileGrid;
use crate::{Baker, Level, Removal, Result, Settings};

/// What became of the ground at a point. `Display` gives a sentence with the setting to change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Explanation {
    /// The ground is in the mesh, give or take the edge error.
    #[non_exhaustive]
    Walkable {
        /// The point on the ground.
        ground: Vec3,
        /// Its area.
        area: u8,
    },
    /// A stage removed the ground.
    #[non_exhaustive]
    Removed {
        /// The point on the ground.
        ground: Vec3,
        /// Why.
        reason: Removal,
    },
    /// The level has nothing above or below the point.
    NoGround,
}

impl Explanation {
    /// Why the ground was removed, if it was.
    pub fn removal(&self) -> Option<Removal> {
        match *self {
            Self::Removed { reason, .. } => Some(reason),
            _ => None,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Walkable { ground, area } => write!(
                formatter,
                "The ground at height {:.2} is walkable, with area {area}.",
                ground.y
            ),
            Self::Removed { ground, reason } => write!(
                formatter,
                "The ground at height {:.2} is not walkable because {reason}: {}.",
                ground.y,
                reason.advice()
            ),
            Self::NoGround => {
                formatter.write_str("The level has no triangle above or below this point.")
            }
        }
    }
}

/// Explains the ground that is nearest in height to `point`, straight above or below it.
///
/// It bakes one tile, or the whole level if there are seeds and nothing else removed the ground.
///
/// ```
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
/// # let level = recast::Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let answer = recast::why(&level, &recast::Settings::default(), [0.5, 0.0, 9.0])?;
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
    if settings
        .bounds
        .is_some_and(|[low, high]| point.clamp(low, high).with_y(0.0) != point.with_y(0.0))
    {
        return Ok(Explanation::Removed { ground: point, reason: Removal::OutOfBounds });
    }
    let mut only_here = grid.rules;
    only_here.bounds = Some(grid.bounds());
    let bins = bin_triangles(level, &only_here, &settings.volumes)?;
    let Some(bin) = bins.iter().find(|bin| bin.column == [grid.key().x, grid.key().z]) else {
        return Ok(Explanation::NoGround);
    };
    let mut tile = TileBaker::new(grid);
    let cell = grid.cell_at(point).map(|along| along as usize);

    // Without the low-ceiling filter every surface of the column stays apart, buried ones too.
    let mut unmerged = grid;
    (unmerged.rules.headroom, unmerged.rules.step_over) = (1, 0);
    tile.voxelise(unmerged, [(level, &bin.triangles[..])])?;
    let surfaces = tile.rasteriser.finish()?.column(cell[0], cell[1]).flat_map(|span| {
        let steep = span
            .ground
            .is_none_or(|ground| span.high - ground > settings.max_climb + grid.rules.cell_height);
        let steep = steep.then(|| (point.y.clamp(span.low, span.high), Removal::TooSteep));
        [span.ground, span.buried]
            .into_iter()
            .flatten()
            .map(|height| (height, Removal::LowCeiling))
            .chain(steep)
    });
    let Some((height, fallback)) =
        surfaces.min_by(|a, b| (a.0 - point.y).abs().total_cmp(&(b.0 - point.y).abs()))
    else {
        return Ok(Explanation::NoGround);
    };

    baker.bake_bin(&mut tile, level, bin)?;
    let ground = point.with_y(height);
    match outcome(&tile, cell, height).unwrap_or(Err(fallback)) {
        Err(reason) => Ok(Explanation::Removed { ground, reason }),
        Ok(_) if is_pruned(&baker, level, ground)? => {
            Ok(Explanation::Removed { ground, reason: Removal::Pruned })
        }
        Ok(area) => Ok(Explanation::Walkable { ground, area }),
    }
}

/// The area or the removal of the floor within a climb of `height`, if it was walkable at first.
fn outcome(tile: &TileBaker, cell: [usize; 2], height: f32) -> Option<Result<u8, Removal>> {
    let rules = &tile.surface.grid.rules;
    let is_here =
        |other: f32| (other - height).abs() <= (rules.climb + 1) as f32 * rules.cell_height;
    if let Some(span) =
        tile.surface.spans().find(|span| span.cell == cell && is_here(span.centre.y))
    {
        return Some(
            span.area.and_then(|area| {
                tile.regions.get(span.index).map(|_| area).ok_or(Removal::TooSmall)
            }),
        );
    }
    let removals = tile.floors.column(cell[0], cell[1]).filter(|floor| is_here(floor.height));
    removals.filter_map(|floor| floor.removal).find(|&reason| reason > Removal::LowCeiling).map(Err)
}

fn is_pruned(baker: &Baker, level: &Level, ground: Vec3) -> Result<bool> {
    if baker.settings.seeds.is_empty() {
        return Ok(false);
    }
    let (mesh, rules) = (baker.bake(level)?.mesh, &baker.rules);
    let sideways = (rules.inward_error + 1.0) * rules.cell_size;
    let reach = Vec3::new(sideways, 0.5 * baker.settings.agent_height, sideways);
    let near = mesh.nearest_within(ground, reach, mesh.filter());
    Ok(near.is_none_or(|position| (position.point - ground).abs().cmpgt(reach).any()))
}
