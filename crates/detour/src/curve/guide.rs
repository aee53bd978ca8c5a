//! The rounded curve of a leg, as the line that a search for a drivable one follows where it can.

use glam::DVec2;

use super::Piece;
use super::arc::{Arc, Pose};
use super::trace::Ground;
use crate::{Filter, PolygonId};

/// A long curve is cut into no more parts than this, however small the turning radius.
const MOST_PARTS: f64 = 16_384.0;

/// A place on the guide, and the arc from there to the next.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub arc: Arc,
    pub polygon: PolygonId,
    pub distance: f64,
    /// What a unit costs here.
    pub rate: f64,
    /// What the rest of the guide costs.
    pub cost_left: f64,
    /// How far the guide goes on before a turn that is too tight; infinite if there is none.
    pub drivable: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Guide {
    /// The last is the leg's end, and has no length.
    pub stations: Vec<Station>,
}

impl Guide {
    pub(super) fn set(&mut self, ground: &Ground<'_>, pieces: &[Piece], radius: f64) {
        self.stations.clear();
        let length: f64 = pieces.iter().map(|piece| piece.arc.length()).sum();
        let mut distance = 0.0;
        for &Piece { arc, polygon, .. } in pieces {
            let rate = ground.cost(ground.mesh.known(polygon)).into();
            for arc in arc.split((0.5 * radius).max(length / MOST_PARTS)) {
                let (cost_left, drivable) = (0.0, f64::INFINITY);
                self.stations.push(Station { arc, polygon, distance, rate, cost_left, drivable });
                distance += arc.length();
            }
        }
        for index in (1..self.stations.len()).rev() {
            let (next, station) = (self.stations[index], &mut self.stations[index - 1]);
            let is_smooth = station.arc.curvature.abs() * radius <= 1.0 + 1e-9
                && station.arc.end().direction.distance(next.arc.start.direction) < 1e-6;
            station.cost_left = next.cost_left + station.rate * station.arc.length();
            station.drivable = if is_smooth { next.drivable + station.arc.length() } else { 0.0 };
        }
    }

    pub(super) fn last(&self) -> usize {
        self.stations.len() - 1
    }

    pub(super) fn pose(&self, station: usize) -> Pose {
        self.stations[station].arc.start
    }

    /// The first station that is at least `distance` further on, or the last.
    pub(super) fn ahead(&self, station: usize, distance: f64) -> usize {
        let wanted = self.stations[station].distance + distance;
        self.stations.partition_point(|it| it.distance < wanted).min(self.last())
    }

    /// The station nearest to a point, of those that are reached from one without moving away. So it
    /// does not jump to where the guide comes back behind a wall, or on another storey.
    pub(super) fn nearest(&self, mut station: usize, point: DVec2) -> usize {
        let gap = |station: usize| self.pose(station).point.distance_squared(point);
        while station > 0 && gap(station - 1) <= gap(station) {
            station -= 1;
        }
        while station < self.last() && gap(station + 1) <= gap(station) {
            station += 1;
        }
        station
    }
}
