//! Searches, many at a time.

use detour::{CostField, Curve, CurveSettings, Path, PathStatus, Position, Vec3, WaypointKind};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::convert::{Array, Points, join};
use crate::error::{Error, Result};
use crate::mesh::{Filter, Ground, Mesh};
use crate::threads::{Scratch, each, released, with_scratch};

/// The searches that a thread takes at a time.
const GRAIN: usize = 16;
/// The entries of a matrix that are worked out at a time.
const MATRIX_PART: usize = 1 << 20;
/// The most samples of one curve.
const MAX_SAMPLES: f32 = 1e7;

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Paths {
    ground: Ground,
    /// Whether to use the exact search.
    shortest: bool,
}

/// Each link's id, and the index of the point at which it is entered.
type Links = Vec<(u64, usize)>;

/// Statuses, lengths, where each path's points end, all points, and the links
/// and remainders of the few paths that have any, by the path's number.
#[derive(Default, IntoPyObject)]
struct Columns(
    Array<u8>,
    Array<f32>,
    Array<i64>,
    Points,
    Vec<(usize, Links)>,
    Vec<(usize, Points)>,
);

impl Columns {
    fn with_room_for(paths: usize) -> Self {
        let mut columns = Self::default();
        let Self(statuses, lengths, ends, points, ..) = &mut columns;
        statuses.0.reserve(paths);
        lengths.0.reserve(paths);
        ends.0.reserve(paths);
        points.0.reserve(paths * 32);
        columns
    }

    /// Adds a path as a line that has the path's own points in order, and maybe more between them.
    fn push(&mut self, path: &Path, line: &[Vec3], length: f32) {
        let Self(statuses, lengths, ends, points, links, remainders) = self;
        let number = statuses.0.len();
        statuses.0.push(path.status() as u8);
        lengths.0.push(length);
        line.iter().for_each(|point| points.0.extend_from_slice(&point.to_array()));
        ends.0.push(points.count() as i64);
        if !path.links().is_empty() {
            let mut at = 0;
            let entries = path.waypoints().filter_map(|waypoint| {
                let WaypointKind::LinkEntry(link) = waypoint.kind else { return None };
                at += line[at..].iter().position(|&point| point == waypoint.position.point)?;
                Some((join(link.to_bits()), at))
            });
            links.push((number, entries.collect()));
        }
        if let Some((rest, _)) = path.remainder() {
            remainders.push((number, Points::of(rest.iter().copied())));
        }
    }

    fn append(mut self, other: Self) -> Self {
        let Self(statuses, lengths, ends, points, links, remainders) = &mut self;
        let (paths, start) = (statuses.0.len(), points.count() as i64);
        statuses.0.extend(other.0.0);
        lengths.0.extend(other.1.0);
        ends.0.extend(other.2.0.iter().map(|end| start + end));
        points.0.extend(other.3.0);
        links.extend(other.4.into_iter().map(|(number, its)| (paths + number, its)));
        remainders.extend(other.5.into_iter().map(|(number, rest)| (paths + number, rest)));
        self
    }
}

impl Paths {
    fn search(&self, scratch: &mut Scratch, from: Position, to: Position) -> Result<PathStatus> {
        let (Scratch { query, path }, Ground { mesh, .. }) = (scratch, &self.ground);
        Ok(if self.shortest {
            query.find_shortest_path(mesh, from, to, self.ground.filter(), path)?
        } else {
            query.find_path(mesh, from, to, self.ground.filter(), path)?
        })
    }

    fn search_between(&self, scratch: &mut Scratch, from: Vec3, to: Vec3) -> Result {
        let ground = &self.ground;
        if self.shortest
            && let Some((from, to)) = ground.snap(from).zip(ground.snap(to))
        {
            return self.search(scratch, from, to).map(drop);
        }
        let (Scratch { query, path }, mesh) = (scratch, &ground.mesh);
        // Knowing the filter's type makes the usual search several percent faster.
        match &ground.filter {
            None => query.find_path_between(mesh, from, to, mesh.filter(), path),
            Some(_) => query.find_path_between(mesh, from, to, ground.filter(), path),
        };
        Ok(())
    }

    /// A path's length or cost, or infinity if there is none.
    fn measure(
        &self,
        scratch: &mut Scratch,
        ends: [Option<Position>; 2],
        cost: bool,
    ) -> Result<f32> {
        let ([Some(from), Some(to)], mesh) = (ends, &self.ground.mesh) else {
            return Ok(f32::INFINITY);
        };
        // A search would go on to find the closest place that can be reached.
        if !mesh.can_reach(from.polygon, to.polygon)
            || self.search(scratch, from, to)? != PathStatus::Complete
        {
            return Ok(f32::INFINITY);
        }
        Ok(if cost {
            scratch.path.cost(mesh, self.ground.filter())?
        } else {
            scratch.path.length()
        })
    }

    fn snap_all(&self, py: Python, points: &Points) -> Result<Vec<Option<Position>>> {
        Ok(each(py, points.count(), 256, |_, index| Ok(self.ground.snap(points.at(index))))?
            .collect())
    }
}

/// The curve's status and the path's, its length, and for each sample its distance, point,
/// direction, curvature and gear; and its links.
type Samples = (u8, u8, f32, Array<f32>, Points, Points, Array<f32>, Array<bool>, Links);

#[pymethods]
impl Paths {
    #[new]
    fn new(py: Python, mesh: &Mesh, filter: Option<Py<Filter>>, shortest: bool) -> Self {
        Self { ground: Ground::new(py, mesh, filter), shortest }
    }

    fn find(
        &self,
        py: Python,
        starts: Points,
        goals: Points,
        follow_ground: bool,
    ) -> Result<Columns> {
        let (count, mesh) = (starts.count(), &self.ground.mesh);
        let grain = (count / 128).clamp(GRAIN, 8 * GRAIN);
        let parts = each(py, count.div_ceil(grain), 1, |scratch, part| {
            let numbers = part * grain..count.min((part + 1) * grain);
            let (mut columns, mut line) = (Columns::with_room_for(numbers.len()), Vec::new());
            for number in numbers {
                self.search_between(scratch, starts.at(number), goals.at(number))?;
                let path = &scratch.path;
                if follow_ground {
                    path.follow_ground(mesh, &mut line)?;
                    let legs = line.windows(2).map(|leg| leg[0].distance(leg[1]));
                    columns.push(path, &line, legs.sum());
                } else {
                    columns.push(path, path.points(), path.length());
                }
            }
            Ok(columns)
        })?;
        Ok(parts.reduce(Columns::append).unwrap_or_default())
    }

    fn measures(
        &self,
        py: Python,
        starts: Points,
        goals: Points,
        cost: bool,
    ) -> Result<Array<f32>> {
        let answers = each(py, starts.count(), GRAIN, |scratch, index| {
            self.measure(
                scratch,
                [&starts, &goals].map(|end| self.ground.snap(end.at(index))),
                cost,
            )
        });
        Ok(answers?.collect())
    }

    /// Python allocates `out`, so that a matrix too large for memory is an exception and no abort.
    fn matrix(&self, starts: Points, goals: Points, out: &Bound<PyArray1<f32>>) -> Result {
        let py = out.py();
        let (starts, goals) = (self.snap_all(py, &starts)?, self.snap_all(py, &goals)?);
        let mut out = out.readwrite();
        let out = out.as_slice_mut().map_err(PyErr::from)?;
        for (first, part) in (0..).step_by(MATRIX_PART).zip(out.chunks_mut(MATRIX_PART)) {
            let answers = each(py, part.len(), 4 * GRAIN, |scratch, index| {
                let (row, column) = ((first + index) / goals.len(), (first + index) % goals.len());
                self.measure(scratch, [starts[row], goals[column]], false)
            })?;
            part.iter_mut().zip(answers).for_each(|(cell, answer)| *cell = answer);
        }
        Ok(())
    }

    fn can_reach(
        &self,
        py: Python,
        starts: Points,
        goals: Points,
        search: bool,
    ) -> Result<Array<bool>> {
        let (ground, mesh) = (&self.ground, &self.ground.mesh);
        let answers = each(py, starts.count(), 4 * GRAIN, |scratch, index| {
            Ok(match ground.snap(starts.at(index)).zip(ground.snap(goals.at(index))) {
                Some((from, to)) if search => {
                    scratch.query.can_reach(mesh, from, to, ground.filter())?
                }
                Some((from, to)) => mesh.can_reach(from.polygon, to.polygon),
                None => false,
            })
        });
        Ok(answers?.collect())
    }

    fn to_nearest(
        &self,
        py: Python,
        start: [f32; 3],
        goals: Points,
    ) -> Result<Option<(usize, Columns)>> {
        let goals = self.snap_all(py, &goals)?.into_iter().enumerate();
        let (numbers, goals): (Vec<_>, Vec<_>) =
            goals.filter_map(|(number, goal)| Some((number, goal?))).unzip();
        let (mesh, ground) = (&self.ground.mesh, &self.ground);
        let search = |Scratch { query, path }: &mut Scratch| {
            let Some(start) = ground.snap(start) else { return Ok(None) };
            let goal = query.find_path_to_nearest(mesh, start, &goals, ground.filter(), path)?;
            let mut columns = Columns::default();
            columns.push(path, path.points(), path.length());
            Ok(goal.map(|goal| (numbers[goal], columns)))
        };
        released(py, || with_scratch(search))
    }

    fn cost_to_nearest(&self, py: Python, starts: Points, goals: Points) -> Result<Array<f32>> {
        let goals: Vec<_> = self.snap_all(py, &goals)?.into_iter().flatten().collect();
        let (starts, mesh) = (self.snap_all(py, &starts)?, &self.ground.mesh);
        let (mut field, mut costs) = (CostField::new(), Vec::with_capacity(starts.len()));
        released(py, || Ok(field.set_goals(mesh, &goals)?))?;
        // One field serves all starts, and keeps what it has worked out for the earlier ones.
        for some in starts.chunks(1 << 14) {
            released(py, || {
                for start in some {
                    let cost =
                        start.map(|start| field.cost_from(mesh, start, self.ground.filter()));
                    costs.push(cost.transpose()?.flatten().unwrap_or(f32::INFINITY));
                }
                Ok(())
            })?;
            py.check_signals()?;
        }
        Ok(Array(costs))
    }

    /// `ends` holds the start, the goal and the heading; `shape` the distance from walls, the corner
    /// radius and the turning radius.
    fn curve(
        &self,
        py: Python,
        ends: Points,
        shape: [f32; 3],
        may_reverse: bool,
        spacing: f32,
    ) -> Result<Samples> {
        let mut settings = CurveSettings::default();
        [settings.wall_distance, settings.corner_radius, settings.turning_radius] = shape;
        (settings.heading, settings.may_reverse) = (ends.at(2), may_reverse);
        let (mesh, ground) = (&self.ground.mesh, &self.ground);
        let sample = |scratch: &mut Scratch| {
            self.search_between(scratch, ends.at(0), ends.at(1))?;
            let (Scratch { query, path }, mut curve) = (scratch, Curve::new());
            let status = query.find_curve(mesh, path, ground.filter(), &settings, &mut curve)?;
            if !(spacing > 0.0 && curve.length() / spacing < MAX_SAMPLES) {
                return Err(Error::invalid(
                    "spacing must be above 0, and give under ten million points",
                ));
            }
            let even =
                (0..).map(|step| step as f32 * spacing).take_while(|&at| at < curve.length());
            // A link is one leg, as in a path.
            let even = even.filter(|&at| curve.sample(mesh, at).is_ok_and(|it| it.link.is_none()));
            let mut distances: Vec<f32> = even.chain(curve.joints()).collect();
            distances.retain(|_| !path.points().is_empty());
            distances.sort_by(f32::total_cmp);
            distances.dedup();
            let samples = distances.iter().map(|&distance| curve.sample(mesh, distance));
            let samples = samples.collect::<detour::Result<Vec<_>>>()?;
            let links = samples.iter().enumerate().take(samples.len().saturating_sub(1));
            let links = links.filter_map(|(index, it)| Some((join(it.link?.to_bits()), index)));
            Ok((
                status as u8,
                path.status() as u8,
                curve.length(),
                Array(distances),
                Points::of(samples.iter().map(|sample| sample.position.point)),
                Points::of(samples.iter().map(|sample| sample.direction)),
                samples.iter().map(|sample| sample.curvature).collect(),
                samples.iter().map(|sample| sample.is_reversing).collect(),
                links.collect(),
            ))
        };
        released(py, || with_scratch(sample))
    }
}
