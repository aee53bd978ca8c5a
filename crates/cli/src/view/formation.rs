//! The formations that the page offers, and the drawing of their places.

use crowd::{Crowd, Formation};
use detour::Vec3;
use detour::debug::Drawing;
use serde::{Deserialize, Serialize};

use super::queries::drawing::{SECOND, polyline};

/// The places are sent with every step, which for a larger crowd would slow the page.
const MAX_DRAWN_PLACES: usize = 1000;
const COLUMN_FILES: u32 = 3;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FormationName {
    Line,
    Column,
    Block,
    Wedge,
}

impl From<FormationName> for Formation {
    fn from(name: FormationName) -> Self {
        match name {
            FormationName::Line => Self::line(),
            FormationName::Column => Self::column(COLUMN_FILES),
            FormationName::Block => Self::block(),
            FormationName::Wedge => Self::wedge(),
        }
    }
}

/// A diamond where each member is to stand.
pub(super) fn draw_places(crowd: &Crowd, drawing: &mut Drawing) {
    for agent in crowd.agents().filter(|_| crowd.len() <= MAX_DRAWN_PLACES) {
        let Some(place) = agent.place() else { continue };
        let corners = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z, Vec3::X];
        polyline(&corners.map(|corner| place + corner * agent.settings().radius), SECOND, drawing);
    }
}
