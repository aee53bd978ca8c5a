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

struct Found {
    status: PathStatus,
    length: f32,
    points: Vec<Vec3>,
    links: Links,
    remainder: Option<Vec<Vec3>>,
}

/// Statuses, lengths, the offset of each path's points and of their end, all points, and the links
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

impl FromIterator<Found> for Columns {
    fn from_iter<I: IntoIterator<Item = Found>>(paths: I) -> Self {
        let mut all = Self::default();
        let Self(statuses, lengths, offsets, points, links, remainders) = &mut all;
        offsets.0.push(0);
        for (number, path) in paths.into_iter().enumerate() {
            statuses.0.push(path.status as u8);
            lengths.0.push(path.length);
            points.0.extend(path.points.iter().flat_map(Vec3::to_array));
            offsets.0.push(points.count() as i64);
            links.extend((!path.links.is_empty()).then_some((number, path.links)));
            remainders.extend(path.remainder.map(|rest| (number, Points::of(rest))));
        }
        all
    }
}

impl Found {
    fn new(path: &Path) -> Self {
        let entries = path.waypoints().enumerate().filter_map(|(index, point)| match point.kind {
            WaypointKind::LinkEntry(link) => Some((join(link.to_bits()), index)),
            _ => None,
        });
        Self {
            status: path.status(),
            length: path.length(),
            points: path.points().to_vec(),
            links: entries.take(path.links().len()).collect(),
            remainder: path.remainder().map(|(points, _)| points.to_vec()),
        }
    }

    /// Adds the points that lay the path on the ground. Its own stay among them, in order.
    fn follow_ground(&mut self, mesh: &detour::NavMesh, path: &Path) -> Result {
        path.follow_ground(mesh, &mut self.points)?;
        let mut from = 0;
        for (_, index) in &mut self.links {
            let entry = path.points()[*index];
            from += self.points[from..].iter().position(|&point| point == entry).unwrap_or(0);
            *index = from;
        }
        self.length = self.points.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        Ok(())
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
        scratch.query.find_path_between(&ground.mesh, from, to, ground.filter(), &mut scratch.path);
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
        let found = each(py, starts.count(), GRAIN, |scratch, index| {
            self.search_between(scratch, starts.at(index), goals.at(index))?;
            let mut found = Found::new(&scratch.path);
            if follow_ground {
                found.follow_ground(&self.ground.mesh, &scratch.path)?;
            }
            Ok(found)
        })?;
        Ok(py.detach(|| found.collect()))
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
            Ok(goal.map(|goal| (numbers[goal], [Found::new(path)].into_iter().collect())))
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
