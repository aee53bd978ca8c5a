//! The agent's numbers without rounding, as [`Fit::Exact`](super::Fit::Exact) reads them.

use super::Settings;

/// The least distance from walls at which ground is kept, in radii. Walls are placed to within a
/// sixteenth of a radius, and this keeps that error from opening a way that is too narrow.
const CLEARANCE: f32 = 1.02;
/// Where the corners of outlines lie, in radii from walls. Edges between them may cut a little nearer.
const OUTLINE_CLEARANCE: f32 = 1.035;
/// The steepest that stairs are taken to be, as rise over run, where the slope limit is less.
const STAIR_SLOPE: f32 = 1.0;
/// The steepest slope that is allowed for within a cell.
const MAX_SLOPE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limits {
    /// These four are in cells.
    pub radius: f32,
    pub clearance: f32,
    pub outline_clearance: f32,
    pub crack: f32,
    /// The rest are in world units.
    pub climb: f32,
    pub step_over: f32,
    pub headroom: f32,
    /// How far above a floor the ground beside it may lie. What starts higher is a ceiling.
    pub reach: f32,
    /// How far below a floor the ground beside it may lie.
    pub depth: f32,
}

impl Limits {
    /// `rounding` is the least difference of heights that counts.
    pub(super) fn new(settings: &Settings, rounding: f32) -> Self {
        let Settings { agent_height, agent_radius, max_climb, .. } = *settings;
        let cell_size = settings.effective_cell_size();
        let slope = libm::tanf(settings.max_slope.min(89.0).to_radians());
        let rise = cell_size * slope.clamp(STAIR_SLOPE, MAX_SLOPE);
        let radius = agent_radius / cell_size;
        Self {
            radius,
            clearance: CLEARANCE * radius,
            outline_clearance: OUTLINE_CLEARANCE * radius,
            crack: settings.effective_max_crack() / cell_size,
            climb: max_climb + rounding,
            step_over: if settings.filter_low_obstacles { max_climb } else { 0.0 } + rounding,
            // As with a gap or a slope, what the agent only just touches is too little.
            headroom: if settings.filter_low_ceilings { agent_height + rounding } else { 0.0 },
            reach: (max_climb + 2.0 * rise).min(0.95 * agent_height).max(max_climb + rounding),
            depth: max_climb + 3.0 * rise,
        }
    }
}
