//! Answers queries in two timed passes: snapping their ends, then searching.
//!
//! The passes only call the library and keep what it returns. Text, lengths and the
//! heights of rays' ends are made later.

use std::time::Instant;

use anyhow::Result;
use detour::{
    AreaFilter, Curve, CurveSettings, CurveStatus, NavMesh, Path, PathStatus, Position, Query, Ray,
    Vec3,
};

use super::result::{BatchResults, PathResult};
use crate::files::queries::TestCase;
use crate::output;
use crate::snapping::Moved;

/// Queries, and room for one round of their answers.
pub(super) struct Batch {
    cases: Vec<(TestCase, AreaFilter)>,
    reach: Vec3,
    shortest: bool,
    on_ground: bool,
    curve: Option<(CurveSettings, Curve)>,
    query: Query,
    path: Path,
    ends: Vec<[Option<Position>; 2]>,
    raw_results: Vec<RawResult>,
    /// The points of all results, one after another.
    points: Vec<Vec3>,
}

enum RawResult {
    Path {
        status: PathStatus,
        point_count: usize,
    },
    /// A curve that stops short of its path's end.
    ShortCurve {
        status: CurveStatus,
        point_count: usize,
    },
    /// The next of the rays, which starts here.
    Ray(Vec3),
    /// The next of the rays, with its line on the ground.
    RayOnGround {
        point_count: usize,
    },
}

impl Batch {
    /// Each case takes its costs from `costs`, and has its own flags.
    pub(super) fn new(cases: &[TestCase], costs: &AreaFilter, reach: Vec3, shortest: bool) -> Self {
        let with_filter = |&case: &TestCase| {
            let mut filter = costs.clone();
            (filter.include, filter.exclude) = (case.include, case.exclude);
            (case, filter)
        };
        Self {
            cases: cases.iter().map(with_filter).collect(),
            reach,
            shortest,
            on_ground: false,
            curve: None,
            query: Query::default(),
            path: Path::default(),
            ends: Vec::with_capacity(cases.len()),
            raw_results: Vec::with_capacity(cases.len()),
            points: Vec::new(),
        }
    }

    /// Whether results have every point where the ground bends, and not only the corners.
    pub(super) fn on_ground(self, on_ground: bool) -> Self {
        Self { on_ground, ..self }
    }

    /// Has paths shaped into curves, if there are settings.
    pub(super) fn curved(self, settings: Option<CurveSettings>) -> Self {
        Self { curve: settings.map(|settings| (settings, Curve::new())), ..self }
    }

    /// The answer to a batch of one. It warns of an end that is off the mesh.
    pub(super) fn only_result(mut self, mesh: &NavMesh) -> Result<PathResult> {
        self.snap(mesh);
        let (case, _) = self.cases[0];
        for (point, end) in [case.from, case.to].into_iter().zip(self.ends[0]) {
            if end.is_none() {
                let [point, reach] = [point, self.reach].map(output::point_text);
                output::warn(format_args!("{point} has no open ground within {reach}"));
            }
        }
        let mut rays = Vec::new();
        self.search(mesh, &mut rays)?;
        Ok(self.results(mesh, &rays).swap_remove(0))
    }

    pub(super) fn timed(
        mut self,
        mesh: &mut NavMesh,
        tables: bool,
        rounds: u32,
    ) -> Result<BatchResults> {
        let mut prepare_ms = 0.0;
        if tables && self.cases.iter().any(|(case, _)| !case.is_ray) {
            let start = Instant::now();
            if self.shortest {
                mesh.build_shortest_tables();
            } else {
                mesh.build_tables();
            }
            prepare_ms = output::milliseconds(start.elapsed());
        }
        let (mut nearest_ms, mut search_ms) = (f64::INFINITY, f64::INFINITY);
        let mut rays = Vec::with_capacity(self.cases.len());
        for _ in 0..rounds {
            let start = Instant::now();
            self.snap(mesh);
            let snapped = Instant::now();
            self.search(mesh, &mut rays)?;
            search_ms = search_ms.min(output::milliseconds(snapped.elapsed()));
            nearest_ms = nearest_ms.min(output::milliseconds(snapped - start));
        }
        Ok(BatchResults { prepare_ms, nearest_ms, search_ms, results: self.results(mesh, &rays) })
    }

    fn snap(&mut self, mesh: &NavMesh) {
        self.ends.clear();
        self.ends.extend(self.cases.iter().map(|(case, filter)| {
            let nearest = |point| mesh.nearest_within(point, self.reach, filter);
            [nearest(case.from), if case.is_ray { None } else { nearest(case.to) }]
        }));
    }

    fn search<'a>(&mut self, mesh: &'a NavMesh, rays: &mut Vec<Ray<'a>>) -> Result<()> {
        let Self { query, path, points, .. } = self;
        self.raw_results.clear();
        points.clear();
        rays.clear();
        let mut ground = Vec::new();
        for ((case, filter), ends) in self.cases.iter().zip(&self.ends) {
            let raw = match *ends {
                [Some(from), _] if case.is_ray && self.on_ground => {
                    let mut crossed = Vec::new();
                    let ray =
                        mesh.trace_ray(from, case.to, filter, |each| crossed.push(each.id()))?;
                    path.pull_through(mesh, &crossed, from.point, ray.position().point)?;
                    path.follow_ground(mesh, &mut ground)?;
                    rays.push(ray);
                    points.extend_from_slice(&ground);
                    RawResult::RayOnGround { point_count: ground.len() }
                }
                [Some(from), _] if case.is_ray => {
                    rays.push(mesh.cast_ray(from, case.to, filter)?);
                    RawResult::Ray(from.point)
                }
                [Some(from), Some(to)] => {
                    let status = if self.shortest {
                        query.find_shortest_path(mesh, from, to, filter, path)?
                    } else {
                        query.find_path(mesh, from, to, filter, path)?
                    };
                    if let Some((settings, curve)) = &mut self.curve {
                        query.find_curve(mesh, path, filter, settings, curve)?;
                        curve.follow_ground(mesh, &mut ground)?;
                        points.extend_from_slice(&ground);
                        let point_count = ground.len();
                        self.raw_results.push(match curve.status() {
                            CurveStatus::Complete => RawResult::Path { status, point_count },
                            status => RawResult::ShortCurve { status, point_count },
                        });
                        continue;
                    }
                    let line = match self.on_ground {
                        true => path.follow_ground(mesh, &mut ground).map(|()| &ground[..])?,
                        false => path.points(),
                    };
                    points.extend_from_slice(line);
                    RawResult::Path { status, point_count: line.len() }
                }
                _ => RawResult::Path { status: PathStatus::OffMesh, point_count: 0 },
            };
            self.raw_results.push(raw);
        }
        Ok(())
    }

    fn results(&self, mesh: &NavMesh, rays: &[Ray]) -> Vec<PathResult> {
        let (mut rest, mut rays) = (&self.points[..], rays.iter());
        let result = |raw: &RawResult| match *raw {
            RawResult::Path { status, point_count } => {
                let points = rest.split_off(..point_count)?;
                Some(PathResult::new(
                    status == PathStatus::Complete,
                    [crate::output::json_name(status), status.to_string()],
                    points,
                ))
            }
            RawResult::ShortCurve { status, point_count } => {
                let names = [crate::output::json_name(status), status.to_string()];
                Some(PathResult::new(false, names, rest.split_off(..point_count)?))
            }
            RawResult::Ray(start) => {
                rays.next().map(|ray| ray_result(ray, &[start, ray.position().point]))
            }
            RawResult::RayOnGround { point_count } => {
                Some(ray_result(rays.next()?, rest.split_off(..point_count)?))
            }
        };
        let moves = self.cases.iter().zip(&self.ends).map(|((case, _), [start, goal])| {
            [(case.from, start), (case.to, goal)]
                .map(|(given, end)| Moved::between(mesh, given, end.as_ref()?.point))
        });
        let results = self.raw_results.iter().filter_map(result);
        results.zip(moves).map(|(result, moves)| result.with_moves(moves)).collect()
    }
}

fn ray_result(ray: &Ray, points: &[Vec3]) -> PathResult {
    let status = if ray.is_blocked() { "hit" } else { "complete" };
    PathResult::new(!ray.is_blocked(), [status; 2].map(String::from), points)
}
