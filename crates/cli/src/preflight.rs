//! What is said about a level before the work on it begins.

use anyhow::{Result, bail};
use recast::{Level, LevelWarning, Settings};

use crate::output;

/// A bake of this many cells, or 12,000 tiles of the usual size, takes seconds on every core.
const ENORMOUS_CELLS: f64 = 5e7;
/// The units are plainly wrong if they would look wrong to an agent this many times as tall.
const PLAIN_MARGIN: f32 = 3.0;

/// Prints the level's warnings, and fails as [`check`] does.
pub(crate) fn run(level: &Level, settings: &Settings, force: bool) -> Result<()> {
    check(level, settings, force, output::warn)
}

/// Hands over the level's warnings, each with the flag to use. Unless `force` is set, fails if the
/// level is plainly in the wrong units and so would take an enormous bake.
pub(crate) fn check(
    level: &Level,
    settings: &Settings,
    force: bool,
    mut warn: impl FnMut(String),
) -> Result<()> {
    let warnings = level.warnings(settings.agent_height);
    warnings.iter().for_each(|&warning| warn(format!("{warning}{}", remedy(warning, level))));
    let Some(&unit) = warnings.iter().find(|warning| warning.scale().is_some()) else {
        return Ok(());
    };
    let cells = cells_to_bake(level, settings);
    let is_plain = || level.warnings(PLAIN_MARGIN * settings.agent_height).contains(&unit);
    if force || cells < ENORMOUS_CELLS || !is_plain() {
        return Ok(());
    }
    let flags: Vec<String> = warnings.iter().filter_map(|&warning| flag(warning)).collect();
    bail!(
        "stopped before a bake of about {:.0} million cells: try {}, or --force to bake the level as it is",
        cells / 1e6,
        flags.join(" ")
    )
}

fn flag(warning: LevelWarning) -> Option<String> {
    match warning {
        LevelWarning::ZUp => Some("--up z".into()),
        LevelWarning::YUp => Some("--up y".into()),
        _ => warning.scale().map(|scale| format!("--scale {scale}")),
    }
}

/// The end of a warning: its flag, and for a unit, the size by which to judge the guess.
fn remedy(warning: LevelWarning, level: &Level) -> String {
    let Some(flag) = flag(warning) else { return String::new() };
    match (warning.scale(), level.bounds()) {
        (Some(scale), Some([low, high])) => {
            let [x, y, z] = ((high - low) * scale / level.conversion().scale).to_array();
            format!(" ({flag}, which makes it {x:.1} by {y:.1} by {z:.1})")
        }
        _ if warning == LevelWarning::YUp => " (leave out --up z)".into(),
        _ => format!(" ({flag})"),
    }
}

/// About how many columns have geometry, within the bounds.
fn cells_to_bake(level: &Level, settings: &Settings) -> f64 {
    let plan_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| level.vertices()[corner as usize].as_dvec3());
        (b - a).cross(c - a).y.abs() / 2.0
    };
    let boxes = level.bounds().into_iter().chain(settings.bounds);
    let box_areas = boxes.map(|[low, high]| f64::from(high.x - low.x) * f64::from(high.z - low.z));
    let area = box_areas.fold(level.triangles().iter().map(plan_area).sum(), f64::min);
    area / f64::from(settings.effective_cell_size()).powi(2)
}
