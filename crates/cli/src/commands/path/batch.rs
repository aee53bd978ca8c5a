//! Answers queries in two timed passes: snapping their ends, then searching.
//!
//! The passes only call the library and keep what it returns. Text and lengths are made later.

use std::time::Instant;

use anyhow::Result;
use detour::{AreaFilter, NavMesh, Path, PathStatus, Position, Query, Vec3};

use super::answer::{Answer, Answers};
use crate::files::queries::Case;
use crate::output;

/// Queries, and room for one round of their answers.
pub(super) struct Batch {
    cases: Vec<(Case, AreaFilter)>,
    reach: Vec3,
    shortest: bool,
    query: Query,
    path: Path,
    ends: Vec<[Option<Position>; 2]>,
    outcomes: Vec<Outcome>,
    /// The points of all outcomes, one after another.
    points: Vec<Vec3>,
}

struct Outcome {
    /// `None` for a ray that hit a wall.
    status: Option<PathStatus>,
    point_count: usize,
}

impl Batch {
    /// Each case takes its costs from `costs`, and has its own flags.
    pub(super) fn new(cases: &[Case], costs: &AreaFilter, reach: Vec3, shortest: bool) -> Self {
        let with_filter = |&case: &Case| {
            let mut filter = costs.clone();
            (filter.include, filter.exclude) = (case.include, case.exclude);
            (case, filter)
        };
        Self {
            cases: cases.iter().map(with_filter).collect(),
            reach,
            shortest,
            query: Query::default(),
            path: Path::default(),
            ends: Vec::with_capacity(cases.len()),
            outcomes: Vec::with_capacity(cases.len()),
            points: Vec::new(),
        }
    }

    /// The answer to a batch of one. It warns of an end that is off the mesh.
    pub(super) fn only_answer(mut self, mesh: &NavMesh) -> Result<Answer> {
        self.snap(mesh);
        let (case, _) = self.cases[0];
        for (point, end) in [case.from, case.to].into_iter().zip(self.ends[0]) {
            if end.is_none() {
                let [point, reach] = [point, self.reach].map(output::point_text);
                output::warn(format_args!("{point} has no open ground within {reach}"));
            }
        }
        self.search(mesh)?;
        Ok(self.answers().swap_remove(0))
    }

    pub(super) fn timed(
        mut self,
        mesh: &mut NavMesh,
        tables: bool,
        rounds: u32,
    ) -> Result<Answers> {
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
        for _ in 0..rounds {
            let start = Instant::now();
            self.snap(mesh);
            let snapped = Instant::now();
            self.search(mesh)?;
            search_ms = search_ms.min(output::milliseconds(snapped.elapsed()));
            nearest_ms = nearest_ms.min(output::milliseconds(snapped - start));
        }
        Ok(Answers { prepare_ms, nearest_ms, search_ms, results: self.answers() })
    }

    fn snap(&mut self, mesh: &NavMesh) {
        self.ends.clear();
        self.ends.extend(self.cases.iter().map(|(case, filter)| {
            let nearest = |point| mesh.nearest_within(point, self.reach, filter);
            [nearest(case.from), if case.is_ray { None } else { nearest(case.to) }]
        }));
    }

    fn search(&mut self, mesh: &NavMesh) -> Result<()> {
        let Self { query, path, points, .. } = self;
        self.outcomes.clear();
        points.clear();
        for ((case, filter), ends) in self.cases.iter().zip(&self.ends) {
            let first_point = points.len();
            let status = match *ends {
                [Some(from), _] if case.is_ray => {
                    let ray = mesh.cast_ray(from, case.to, filter)?;
                    points.extend([from.point, ray.position().point]);
                    (!ray.is_blocked()).then_some(PathStatus::Complete)
                }
                [Some(from), Some(to)] => {
                    let status = if self.shortest {
                        query.find_shortest_path(mesh, from, to, filter, path)?
                    } else {
                        query.find_path(mesh, from, to, filter, path)?
                    };
                    points.extend_from_slice(path.points());
                    Some(status)
                }
                _ => Some(PathStatus::OffMesh),
            };
            self.outcomes.push(Outcome { status, point_count: points.len() - first_point });
        }
        Ok(())
    }

    fn answers(&self) -> Vec<Answer> {
        let mut rest = &self.points[..];
        let answer = |outcome: &Outcome| {
            let points = rest.split_off(..outcome.point_count).unwrap_or_default();
            let status = outcome.status.map_or("hit".into(), |status| status.to_string());
            Answer::new(outcome.status == Some(PathStatus::Complete), status, points)
        };
        self.outcomes.iter().map(answer).collect()
    }
}
