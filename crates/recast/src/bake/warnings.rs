//! Warnings about settings that work, but are likely to give a poor mesh.

use crate::Settings;
use crate::settings::Rules;

pub(super) fn setting_warnings(
    settings: &Settings,
    rules: &Rules,
    coarse_polygons: usize,
) -> Vec<String> {
    let Settings { agent_radius, agent_height, max_climb, .. } = *settings;
    let Rules { cell_size, cell_height, climb, .. } = *rules;
    let mut warnings = Vec::new();
    // An exact fit chooses a cell size that serves, and measures heights far finer than a cell.
    let is_chosen = rules.is_exact && settings.cell_size.is_none();
    if !is_chosen && agent_radius > 0.0 && cell_size > agent_radius * 1.001 {
        warnings.push(format!(
            "cell_size {cell_size} is coarse for agent_radius {agent_radius}, \
             so narrow ways will close: use half the radius"
        ));
    }
    if !rules.is_exact && cell_height > agent_height * 0.251 {
        warnings.push(format!(
            "cell_height {cell_height} is coarse for agent_height {agent_height}, \
             so low ways will close: use a tenth of the height"
        ));
    }
    if !rules.is_exact && max_climb > 0.0 && climb < 2 {
        warnings.push(format!(
            "cell_height {cell_height} is coarse for max_climb {max_climb}, \
             so slopes and steps will break up: use a quarter of the climb"
        ));
    }
    if coarse_polygons > 0 {
        warnings.push(format!(
            "{coarse_polygons} polygons are too large to follow the ground within detail_error: \
             lower tile_size"
        ));
    }
    warnings
}
