//! Changes to a surface's spans: obstacles, erosion and areas.

use glam::Vec3Swizzles;

use super::distance::AT_EDGE;
use super::surface::{BLOCKED, ERODED, NOWHERE};
use super::{Direction, DistanceField, Surface};
use crate::settings::{Volume, VolumeEffect};

impl Surface {
    /// Applies a volume. Obstacles belong before the [`DistanceField`], so that they are eroded too.
    #[doc(alias = "rcMarkConvexPolyArea", alias = "rcMarkBoxArea", alias = "rcMarkCylinderArea")]
    pub fn mark(&mut self, volume: &Volume) {
        let (grid, rules) = (self.grid, &self.grid.rules);
        let [low, high] = volume.bounds();
        let (state, margin, heights) = match volume.effect {
            // Ground that lies on a volume's bottom or top, but for rounding, is inside it.
            VolumeEffect::Area(area) => (
                u16::from(area),
                0.0,
                low.y - 0.5 * rules.cell_height..=high.y + 0.5 * rules.cell_height,
            ),
            // Half a cell more leaves no way through an obstacle however thin.
            VolumeEffect::Obstacle => {
                let body = rules.headroom as f32 * rules.cell_height;
                (BLOCKED, 0.5 * rules.cell_size, low.y - body..=high.y + 0.5 * rules.cell_height)
            }
        };
        let ([first_x, first_z], [last_x, last_z]) =
            (grid.cell_at(low - margin), grid.cell_at(high + margin));
        let columns = first_x.max(0) as usize..(last_x + 1).max(0) as usize;
        let runs = &self.runs[self.runs.partition_point(|run| i32::from(run.z) < first_z)..];
        for run in runs
            .iter()
            .take_while(|run| i32::from(run.z) <= last_z)
            .filter_map(|run| run.clipped(&columns))
        {
            for (span, x) in run.spans().zip(run.columns()) {
                let centre = grid.point(x as f64 + 0.5, self.ground[span], f64::from(run.z) + 0.5);
                if self.state[span] < NOWHERE
                    && heights.contains(&centre.y)
                    && volume.shape.reaches(centre.xz(), volume.margin + margin)
                {
                    self.state[span] = state;
                }
            }
        }
    }

    /// Removes the spans that lie within the agent's radius of an edge.
    #[doc(alias = "rcErodeWalkableArea")]
    pub fn erode(&mut self, distances: &DistanceField) {
        let least = AT_EDGE + 2 * self.grid.rules.radius as u16;
        for (state, &distance) in self.state.iter_mut().zip(&distances.values) {
            *state = if distance < least && *state < NOWHERE { ERODED } else { *state };
        }
    }

    /// Gives each span the median area of itself and the eight round it.
    #[doc(alias = "rcMedianFilterWalkableArea")]
    pub fn smooth_areas(&mut self) {
        let before = self.state.clone();
        for span in (0..before.len()).filter(|&span| before[span] < NOWHERE) {
            let area_of = |other: u32| {
                Some(before[other as usize]).filter(|&area| area < NOWHERE).unwrap_or(before[span])
            };
            let mut areas = [before[span]; 9];
            for quarter in 0..4 {
                let direction = Direction::NEGATIVE_X.turned(quarter);
                let beside = self.neighbour(span as u32, direction);
                areas[2 * direction.index()] = area_of(beside);
                areas[2 * direction.index() + 1] =
                    area_of(self.neighbour(beside, direction.turned(1)));
            }
            self.state[span] = *areas.select_nth_unstable(4).1;
        }
    }

    /// How many of the tile's own spans obstacles removed, and how many the erosion did.
    pub(crate) fn removed(&self) -> [u32; 2] {
        self.own_runs().fold([0; 2], |[blocked, eroded], run| {
            let count = |wanted| {
                self.state[run.spans()].iter().map(|&state| u16::from(state == wanted)).sum::<u16>()
            };
            [blocked + u32::from(count(BLOCKED)), eroded + u32::from(count(ERODED))]
        })
    }
}
