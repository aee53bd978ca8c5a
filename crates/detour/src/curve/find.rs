//! Makes a curve of a path, leg by leg: away from the walls, then rounded, then drivable.

use glam::{DVec2, Vec3};

use super::arc::{Arc, Pose, flat};
use super::clearance::Clearance;
use super::hybrid_astar::HybridAStar;
use super::leg::Leg;
use super::rounding::Rounding;
use super::trace::Ground;
use super::wall_distance::TautString;
use super::{Curve, CurveSettings, CurveStatus, Piece};
use crate::mesh::Borrowed;
use crate::surface::fan;
use crate::{Error, Filter, NavMesh, Path, Query, Waypoint, WaypointKind};

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct CurveFinder {
    waypoints: Vec<Waypoint>,
    leg: Leg,
    clearance: Clearance,
    taut: TautString,
    rounding: Rounding,
    search: HybridAStar,
    /// The curve of the present leg.
    pieces: Vec<Piece>,
    trial: Vec<Piece>,
}

impl Query {
    /// Shapes a path into a curve of lines and arcs, and writes it over `curve`. Pass the filter that
    /// the path was found with.
    ///
    /// The curve has the path's ends and links, and never leaves the ground that the filter allows.
    /// Only a turning radius can take it onto dearer ground than the path's, or round the other side
    /// of an obstacle.
    ///
    /// # Errors
    /// If a setting is out of range or a polygon of the path is stale. The curve is then empty.
    #[doc(alias = "smooth", alias = "spline", alias = "Dubins", alias = "Reeds-Shepp")]
    pub fn find_curve(
        &mut self,
        mesh: &NavMesh,
        path: &Path,
        filter: &(impl Filter + ?Sized),
        settings: &CurveSettings,
        curve: &mut Curve,
    ) -> Result<CurveStatus, Error> {
        curve.clear();
        settings.validate()?;
        let mut finder = self.curves.take().unwrap_or_default();
        let found = finder.find((mesh, &Borrowed(filter), self), path, settings, curve);
        self.curves = Some(finder);
        found.map(|()| curve.status)
    }
}

impl CurveFinder {
    fn find(
        &mut self,
        (mesh, filter, query): (&NavMesh, &dyn Filter, &mut Query),
        path: &Path,
        settings: &CurveSettings,
        curve: &mut Curve,
    ) -> Result<(), Error> {
        self.waypoints.clear();
        path.walk(mesh, |waypoint, _| self.waypoints.push(waypoint))?;
        let Some(start) = path.start() else { return Ok(()) };
        let size = path.points().iter().fold(Vec3::ZERO, |size, point| size.max(point.abs()));
        let slack = fan::slack(mesh, size).into();
        let ground = Ground { mesh, filter, first: start.polygon, highest_cost: f32::MAX, slack };
        let (mut heading, mut budget) = (flat(settings.heading).try_normalize(), settings.budget);
        let waypoints = std::mem::take(&mut self.waypoints);
        let legs = waypoints.split_inclusive(|it| matches!(it.kind, WaypointKind::LinkEntry(_)));
        curve.status = CurveStatus::Complete;
        for (index, waypoints) in legs.enumerate() {
            self.leg.set(&ground, waypoints);
            self.shape(&ground, waypoints, settings);
            let before = self.pieces.last().or(curve.pieces.last());
            let direction = before.map_or(heading.unwrap_or(DVec2::Y), |it| it.arc.end().direction);
            let start = Pose { point: self.leg.end, direction };
            self.pieces.push(Piece::new(Arc { start, ..Arc::default() }, self.leg.last_polygon()));
            if settings.turning_radius > 0.0 && !self.leg.segments.is_empty() {
                let limits = (heading, &mut budget);
                curve.status =
                    self.search.find((&ground, query), settings, limits, &mut self.pieces);
            }
            self.pieces.iter().for_each(|&piece| curve.push(piece));
            match path.links().get(index) {
                Some(link) if curve.is_complete() => curve.push_link(*link),
                _ => break,
            }
            heading = None;
        }
        self.waypoints = waypoints;
        Ok(())
    }

    /// Writes the leg over `pieces`, with as much of the wall distance and the rounding as fits.
    fn shape(&mut self, ground: &Ground<'_>, waypoints: &[Waypoint], settings: &CurveSettings) {
        let Self { leg, clearance, taut, rounding, pieces, trial, .. } = self;
        let distance = f64::from(settings.wall_distance);
        let radius = f64::from(settings.corner_radius.max(settings.turning_radius));
        if distance + radius > 0.0 && !leg.segments.is_empty() {
            clearance.find(ground, leg, distance, radius);
            if taut.find(ground, leg, clearance, pieces) {
                let turns = &taut.tangents.turns;
                if radius > 0.0 && rounding.find((ground, leg, clearance), turns, radius, trial) {
                    pieces.clone_from(trial);
                }
                return;
            }
        }
        pieces.clear();
        for segment in &leg.segments {
            let Pose { point, direction } = segment.line.start;
            for pair in waypoints[segment.steps.clone()].windows(2) {
                let [from, to] =
                    [pair[0], pair[1]].map(|it| direction.dot(flat(it.position.point) - point));
                if to > from {
                    pieces
                        .push(Piece::new(segment.line.between(from, to), pair[0].position.polygon));
                }
            }
        }
    }
}
