//! Changes to a surface's spans: obstacles, erosion and areas.

use glam::{IVec2, Vec2, Vec3Swizzles, Vec4};

use super::distance::AT_EDGE;
use super::exact::Boundary;
use super::surface::{BLOCKED, ERODED, NOWHERE};
use super::{Direction, DistanceField, Surface};
use crate::settings::{TileGrid, Volume, VolumeEffect};

impl Surface {
    /// Applies a volume. Obstacles belong before the [`DistanceField`], so that they are eroded too.
    #[doc(alias = "rcMarkConvexPolyArea", alias = "rcMarkBoxArea", alias = "rcMarkCylinderArea")]
    pub fn mark(&mut self, volume: &Volume) {
        let (grid, rules) = (self.grid, &self.grid.rules);
        let [low, high] = volume.bounds();
        let is_traced = rules.is_exact && volume.effect == VolumeEffect::Obstacle;
        let mut has_marked = false;
        let (state, margin, heights) = match volume.effect {
            // Ground that lies on a volume's bottom or top, but for rounding, is inside it.
            VolumeEffect::Area(area) => (
                u16::from(area),
                0.0,
                low.y - 0.5 * rules.voxel_height()..=high.y + 0.5 * rules.voxel_height(),
            ),
            // Half a cell more leaves no way through an obstacle however thin.
            VolumeEffect::Obstacle => {
                let body = rules.headroom as f32 * rules.cell_height;
                (BLOCKED, 0.5 * rules.cell_size, low.y - body..=high.y + 0.5 * rules.voxel_height())
            }
        };
        let ([first_x, first_z], [last_x, last_z]) =
            (grid.cell_at(low - 2.0 * margin), grid.cell_at(high + 2.0 * margin));
        let columns = first_x.max(0) as usize..(last_x + 1).max(0) as usize;
        let runs = &self.runs[self.runs.partition_point(|run| i32::from(run.z) < first_z)..];
        for run in runs
            .iter()
            .take_while(|run| i32::from(run.z) <= last_z)
            .filter_map(|run| run.clipped(&columns))
        {
            for (span, x) in run.spans().zip(run.columns()) {
                let centre = grid.point(x as f64 + 0.5, self.ground[span], f64::from(run.z) + 0.5);
                if !heights.contains(&centre.y) {
                    continue;
                }
                if self.state[span] < NOWHERE
                    && volume.shape.reaches(centre.xz(), volume.margin + margin)
                {
                    self.state[span] = state;
                    has_marked = true;
                }
                let cell = IVec2::new(x as i32, run.z.into());
                if let Some(boundary) = is_traced.then(|| outline_in(&grid, volume, cell)).flatten()
                {
                    self.walls.add(span as u32, cell, boundary);
                }
            }
        }
        if rules.is_exact && has_marked && !is_traced {
            self.area_volumes.push(volume.clone());
        }
    }

    /// Removes the spans that lie within the agent's radius of an edge.
    #[doc(alias = "rcErodeWalkableArea")]
    pub fn erode(&mut self, distances: &DistanceField) {
        if self.grid.rules.is_exact {
            return self.erode_exactly();
        }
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

/// The points of a volume's outline that are nearest to the corners of a cell, if it passes there.
fn outline_in(grid: &TileGrid, volume: &Volume, cell: IVec2) -> Option<Boundary> {
    let offset = |at: Vec2| {
        let world = grid.point(at.x.into(), 0.0, at.y.into()).xz();
        (volume.offset_to_outline(world) * (64.0 / grid.rules.cell_size)).round() / 64.0
    };
    (offset(cell.as_vec2() + 0.5).length_squared() <= 0.55).then(|| {
        let corners =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|corner| cell.as_vec2() + corner);
        let points = corners.map(|corner| corner + offset(corner));
        Boundary {
            x: Vec4::from(points.map(|point| point.x)),
            z: Vec4::from(points.map(|point| point.y)),
        }
    })
}
