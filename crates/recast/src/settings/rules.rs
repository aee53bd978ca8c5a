//! Settings checked and turned into cells, as every stage reads them.

use detour::Vec3;

use super::limits::Limits;
use super::low_ceiling::{LowCeiling, MOST_LOW_CEILINGS};
use super::{Fit, Partition, Settings};
use crate::{Error, Level, Result};

/// How far from the origin geometry may lie, in cells. Past it an `f32` cannot tell cells apart.
pub(crate) const MAX_CELL: i32 = 1 << 22;
/// The widest agent, in cells. Every tile is padded by the radius, so cost grows with its square.
const MAX_RADIUS_CELLS: f32 = 256.0;
/// The same in tiles, which keeps the padding under 100 times the area of the tile.
const MAX_RADIUS_TILES: f32 = 4.0;
/// The widest crack that can be set, in cells. It pads every tile too.
const MAX_CRACK_CELLS: f32 = 128.0;
/// Keeps 0.6 / 0.3 at two cells although the floats do not divide evenly.
const ROUNDING_TOLERANCE: f32 = 1e-4;
/// An exact fit counts heights in 2^6 parts of the cell height that was set.
const EXACT_HEIGHT_BITS: u32 = 6;
/// How far an exact fit's outlines may stray toward a wall and away from it, in radii.
const EXACT_ERRORS: [f32; 2] = [0.1, 0.42];
/// The same in cells, where that is more: walls are placed no better than this.
const LEAST_EXACT_ERRORS: [f32; 2] = [0.2, 0.84];

/// The numeric part of [`Settings`]. Lengths are in cells unless they say otherwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    /// In world units.
    pub cell_size: f32,
    /// The unit of all heights in cells, in world units.
    pub cell_height: f32,
    /// The cell height that was set is `cell_height << height_bits`.
    pub height_bits: u32,
    pub is_exact: bool,
    pub limits: Limits,
    pub fill_closed_shapes: bool,
    pub tile_size: i32,
    /// Cells round a tile that are baked too, so that both sides of a border agree.
    pub padding: i32,
    /// Gaps lower than this count as solid.
    pub headroom: i32,
    pub radius: i32,
    pub climb: i32,
    /// The most by which two floors side by side may differ. In an exact fit a slope or stairs add
    /// to the climb, and subcells decide.
    pub highest_rise: i32,
    /// How far a solid may rise over the walkable ground in it, and still be stood on.
    pub step_over: i32,
    /// The squared cosine of the steepest slope.
    pub flatness: f32,
    pub filter_ledges: bool,
    pub smooth_areas: bool,
    /// From the highest down, in world units.
    pub low_ceilings: [Option<LowCeiling>; MOST_LOW_CEILINGS],
    pub partition: Partition,
    pub min_region: u32,
    pub merge_region: u32,
    pub max_edge_length: f32,
    pub inward_error: f32,
    pub outward_error: f32,
    /// How far an edge on a tile's border may lie from the ground, in world units.
    pub border_error: f32,
    pub max_corners: usize,
    /// Zero for no detail mesh.
    pub detail_spacing: i32,
    /// In world units.
    pub detail_error: f32,
    /// In world units.
    pub bounds: Option<[Vec3; 2]>,
}

impl Rules {
    pub(crate) fn new(settings: &Settings) -> Result<Self> {
        check(settings)?;
        let is_exact = settings.fit == Fit::Exact;
        let height_bits = if is_exact { EXACT_HEIGHT_BITS } else { 0 };
        let cell_size = settings.effective_cell_size();
        let cell_height = settings.effective_cell_height() / (1 << height_bits) as f32;
        let limits = Limits::new(settings, 0.25 * cell_height);
        let round_up = |cells: f32| (cells - ROUNDING_TOLERANCE).ceil().min(MAX_CELL as f32) as i32;
        let round_down =
            |cells: f32| (cells + ROUNDING_TOLERANCE).floor().min(MAX_CELL as f32) as i32;
        let cells_in = |area: f32| (area / (cell_size * cell_size)).round() as u32;

        let radius = round_up(settings.agent_radius / cell_size);
        let climb = round_down(settings.max_climb / cell_height);
        let height = round_up(settings.agent_height / cell_height).max(1);
        let (padding, [most_outward, usual_error]) = if is_exact {
            let [outward, inward] = [0, 1].map(|side| {
                (EXACT_ERRORS[side] * limits.radius).clamp(LEAST_EXACT_ERRORS[side], 1.3)
            });
            (
                (radius + 2).max(round_up(limits.radius + limits.crack) + 1),
                [outward.min(0.2 * limits.radius), inward],
            )
        } else {
            // The chamfer metric erodes less than the radius in some directions.
            (radius + 2, [(radius as f32).min(0.85 * radius as f32 + 0.3), 1.3])
        };
        let edge_error = settings.max_edge_error.map_or(usual_error, |error| error / cell_size);
        // A slope of exactly the limit is too steep, whichever way its normal rounds.
        let cosine = libm::cosf((settings.max_slope - 1e-3).max(0.0).to_radians());
        let detail_error = settings.detail_error.unwrap_or(settings.effective_cell_height());
        let detail_spacing = match settings.detail_spacing {
            None => 6,
            Some(0.0) => 0,
            Some(spacing) => ((spacing / cell_size).round() as i32).clamp(1, 4096),
        };
        let has_fine_detail =
            (1..=6).contains(&detail_spacing) && 4.0 * detail_error <= settings.max_climb;
        Ok(Self {
            cell_size,
            cell_height,
            height_bits,
            is_exact,
            limits,
            fill_closed_shapes: settings.fill_closed_shapes,
            tile_size: settings.tile_size as i32,
            padding: padding + i32::from(settings.smooth_areas),
            headroom: if settings.filter_low_ceilings { height } else { 1 },
            radius,
            climb,
            highest_rise: if is_exact {
                round_down(limits.reach / cell_height).max(2)
            } else {
                climb
            },
            step_over: if settings.filter_low_obstacles { climb } else { 0 },
            flatness: cosine * cosine,
            filter_ledges: settings.filter_ledges,
            smooth_areas: settings.smooth_areas,
            low_ceilings: LowCeiling::sorted(&settings.low_ceilings)?,
            partition: settings.partition,
            min_region: settings.min_region_area.map_or(64, cells_in),
            merge_region: settings
                .merge_region_area
                .map_or(if is_exact { 800 } else { 400 }, cells_in),
            max_edge_length: if settings.max_edge_length > 0.0 {
                settings.max_edge_length / cell_size
            } else {
                f32::INFINITY
            },
            inward_error: edge_error,
            outward_error: edge_error.min(most_outward),
            // Detour joins edges within two climbs. The mesh asks for one, by the detail if need be.
            border_error: settings.max_climb * if has_fine_detail { 0.9 } else { 0.49 },
            max_corners: settings.max_corners as usize,
            detail_spacing,
            detail_error,
            bounds: settings.bounds,
        })
    }

    /// The cell height that was set, in world units.
    pub(crate) fn voxel_height(&self) -> f32 {
        self.cell_height * (1 << self.height_bits) as f32
    }

    /// A span's `walkable_top`, which has room only for whole voxels.
    pub(crate) fn pack_top(&self, top: i32, area: u8) -> i32 {
        (top + (1 << self.height_bits) - 1) >> self.height_bits << 8 | i32::from(area)
    }

    /// Two floors whose ground lies within this range are a step apart, without a look at subcells.
    /// Rounding alone can make two cells of it.
    pub(crate) fn plain_rise(&self) -> i32 {
        self.climb.max(2)
    }

    /// How far from the origin the grid goes, along each axis.
    pub(crate) fn reach(&self) -> Vec3 {
        Vec3::new(self.cell_size, self.voxel_height(), self.cell_size) * MAX_CELL as f32
    }

    /// Refuses a point that the grid cannot resolve.
    pub(crate) fn check_range(&self, point: Vec3) -> Result<()> {
        if point.abs().cmplt(self.reach()).all() {
            return Ok(());
        }
        Err(Error::geometry(format!(
            "the level reaches {point}, more than {MAX_CELL} cells from the origin: \
             move it nearer, leave that part out, or raise cell_size and cell_height"
        )))
    }

    /// Refuses triangles that `level` lacks, or that the grid cannot resolve.
    pub(crate) fn check_triangles(&self, level: &Level, triangles: &[u32]) -> Result<()> {
        for &triangle in triangles {
            if triangle as usize >= level.triangles().len() {
                return Err(Error::geometry(format!("the level has no triangle {triangle}")));
            }
            level
                .corners(triangle as usize)
                .into_iter()
                .try_for_each(|corner| self.check_range(corner))?;
        }
        Ok(())
    }

    /// The side of a tile, in world units.
    pub(crate) fn tile_width(&self) -> f32 {
        self.tile_size as f32 * self.cell_size
    }
}

fn check(settings: &Settings) -> Result<()> {
    let require = |name, value: f32, good: bool, wanted: &str| match good && value.is_finite() {
        true => Ok(()),
        false => Err(Error::setting(name, format!("must be {wanted}, not {value}"))),
    };
    let positive = |name, value| require(name, value, value > 0.0, "more than 0");
    let not_negative = |name, value| require(name, value, value >= 0.0, "0 or more");
    let between = |name, value: f32, low: f32, high: f32| {
        require(name, value, (low..=high).contains(&value), &format!("from {low} to {high}"))
    };

    positive("agent_height", settings.agent_height)?;
    not_negative("agent_radius", settings.agent_radius)?;
    not_negative("max_climb", settings.max_climb)?;
    between("max_slope", settings.max_slope, 0.0, 90.0)?;
    between("cell_size", settings.effective_cell_size(), 1e-6, 1e6)?;
    between("cell_height", settings.effective_cell_height(), 1e-6, 1e6)?;
    between("tile_size", settings.tile_size as f32, 8.0, 1024.0)?;
    between("max_corners", settings.max_corners as f32, 3.0, 6.0)?;
    not_negative("max_edge_length", settings.max_edge_length)?;
    for (name, value) in [
        ("min_region_area", settings.min_region_area),
        ("merge_region_area", settings.merge_region_area),
        ("max_edge_error", settings.max_edge_error),
        ("detail_spacing", settings.detail_spacing),
        ("detail_error", settings.detail_error),
        ("max_crack", settings.max_crack),
        ("min_island_area", Some(settings.min_island_area)),
    ] {
        not_negative(name, value.unwrap_or(0.0))?;
    }
    if settings.agent_radius > MAX_RADIUS_CELLS * settings.effective_cell_size() {
        let problem =
            format!("is too small: agent_radius may span {MAX_RADIUS_CELLS} cells at most");
        return Err(Error::setting("cell_size", problem));
    }
    let tile_width = settings.tile_size as f32 * settings.effective_cell_size();
    let widest_crack = MAX_CRACK_CELLS * settings.effective_cell_size();
    if settings.max_crack.is_some_and(|crack| crack > widest_crack.min(tile_width)) {
        let problem = format!("may span {MAX_CRACK_CELLS} cells or one tile at most");
        return Err(Error::setting("max_crack", problem));
    }
    if settings.agent_radius > MAX_RADIUS_TILES * tile_width {
        let problem =
            format!("is too small: agent_radius may span {MAX_RADIUS_TILES} tiles at most");
        return Err(Error::setting("tile_size", problem));
    }
    match settings.bounds {
        Some([low, high]) if !(low.is_finite() && high.is_finite() && low.cmple(high).all()) => {
            Err(Error::setting(
                "bounds",
                format!("must be finite, lowest corner first, not {low} and {high}"),
            ))
        }
        _ => Ok(()),
    }
}
