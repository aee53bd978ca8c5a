//! The colours of the stages, from Okabe and Ito's set for colour-blind readers, and their legends.

use detour::TileKey;
use detour::debug::{Colour, palette};

use super::{Key, View};
use crate::Removal;
use crate::settings::Rules;

pub(super) const KEPT: Colour = [86, 180, 233, 255];
pub(super) const SOLID: Colour = [176, 178, 184, 255];
pub(super) const DARK: Colour = [70, 74, 84, 255];
pub(super) const ORANGE: Colour = [230, 159, 0, 255];
pub(super) const VERMILION: Colour = [213, 94, 0, 255];
pub(super) const YELLOW: Colour = [240, 228, 66, 255];
const PURPLE: Colour = [150, 60, 125, 255];

pub(super) const OUTLINE: Colour = [12, 32, 56, 255];
pub(super) const INNER_LINE: Colour = [12, 32, 56, 90];

/// The least distance of each band in cells, and its colour, which grows lighter with distance.
const BANDS: [(u8, Colour); 7] = [
    (0, [68, 1, 84, 255]),
    (2, [68, 57, 131, 255]),
    (4, [49, 104, 142, 255]),
    (6, [33, 145, 140, 255]),
    (9, [53, 183, 121, 255]),
    (13, [144, 215, 67, 255]),
    (20, [253, 231, 37, 255]),
];

pub(super) fn of_distance(cells: f32) -> Colour {
    // The tolerance keeps a whole number of cells in its band after a division.
    let band = BANDS.iter().rfind(|(least, _)| cells + 0.01 >= f32::from(*least));
    band.unwrap_or(&BANDS[0]).1
}

pub(super) fn of_removal(reason: Removal) -> Colour {
    match reason {
        Removal::TooSteep | Removal::Unwalkable => YELLOW,
        Removal::LowCeiling | Removal::Obstacle => PURPLE,
        Removal::Ledge | Removal::Crack => VERMILION,
        Removal::NearWall | Removal::OutlineError => ORANGE,
        Removal::OutOfBounds | Removal::TooSmall | Removal::Pruned | Removal::SmallIsland => DARK,
    }
}

/// A number that picks another hue for each of the eight tiles round any tile.
pub(super) fn tile_number(key: TileKey) -> u32 {
    (i64::from(key.x) + 3 * i64::from(key.z) + 7 * i64::from(key.layer)).rem_euclid(21) as u32
}

pub(super) fn of_region(tile: TileKey, region: u32) -> Colour {
    palette(tile_number(tile) * 5 + region)
}

pub(super) fn paler([red, green, blue, opacity]: Colour) -> Colour {
    [red / 2 + 120, green / 2 + 120, blue / 2 + 120, opacity]
}

pub(super) fn legend(view: View, rules: &Rules) -> Vec<Key> {
    let removed = |label, reason| Key::fill(label, of_removal(reason));
    match view {
        View::Slopes | View::Chunks => Vec::new(),
        View::Spans => vec![Key::fill("Walkable top", KEPT), Key::fill("Solid", SOLID)],
        View::Filters => vec![
            Key::fill("Kept", KEPT),
            removed("Too little headroom", Removal::LowCeiling),
            removed("At a ledge", Removal::Ledge),
            removed("Outside the bounds", Removal::OutOfBounds),
        ],
        View::Erosion => vec![
            Key::fill("Kept", KEPT),
            removed("Too near a wall or an edge", Removal::NearWall),
            removed("Under an obstacle", Removal::Obstacle),
        ],
        View::Distances => {
            let key = |(cells, colour)| {
                // Multiplying in decimal would be exact; rounding hides that binary is not.
                let least = (f64::from(cells) * f64::from(rules.cell_size) * 1e4).round() / 1e4;
                Key::fill(format!("From {least}"), colour)
            };
            BANDS.map(key).into()
        }
        View::Regions => {
            vec![Key::assorted("Regions"), removed("Too small to keep", Removal::TooSmall)]
        }
        View::Contours => vec![
            Key::assorted("Regions"),
            Key::line("Outline", OUTLINE),
            Key::line("Outline of a hole", VERMILION),
        ],
        View::Polygons => vec![Key::assorted("Polygons"), Key::line("Edge", OUTLINE)],
        View::Detail => vec![Key::fill("Detail triangle", KEPT), Key::line("Edge", INNER_LINE)],
    }
}
