//! Questions about places, many at a time. The answer for a point without ground is NaN.

use detour::{Exploration, IslandId, PointSampler, Polygon, Position, Vec3};
use pyo3::prelude::*;

use crate::convert::{Array, Points};
use crate::error::{Error, Result};
use crate::mesh::{Filter, Ground, Mesh, PolygonRow, polygon_row};
use crate::threads::{Scratch, each, released, with_scratch};

/// The points that a thread takes at a time.
const GRAIN: usize = 256;

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Surface(Ground);

fn point_of(place: Option<Position>) -> Vec3 {
    place.map_or(Vec3::NAN, |place| place.point)
}

impl Surface {
    /// `N` numbers for each point, from the place nearest to it.
    fn rows<const N: usize>(
        &self,
        py: Python,
        points: &Points,
        row: impl Fn(&mut Scratch, Position, usize) -> Result<Option<[f32; N]>> + Sync,
    ) -> Result<Array<f32>> {
        let rows = each(py, points.count(), GRAIN, |scratch, index| {
            let found = self.0.snap(points.at(index)).map(|place| row(scratch, place, index));
            Ok(found.transpose()?.flatten().unwrap_or([f32::NAN; N]))
        });
        Ok(rows?.flatten().collect())
    }

    fn place(&self, point: [f32; 3]) -> Result<Position> {
        self.0
            .snap(point)
            .ok_or_else(|| Error::Coded("no_ground", "the centre is off the mesh".into()))
    }

    fn is_on(&self, island: IslandId, polygon: Polygon) -> bool {
        self.0.mesh.islands().of(polygon) == Some(island)
    }

    fn checked(&self, island: Option<u32>) -> Result<Option<IslandId>> {
        let count = || self.0.mesh.islands().count();
        match island {
            Some(island) if island as usize >= count() => {
                Err(Error::invalid(format!("island must be below {}", count())))
            }
            _ => Ok(island.map(IslandId::from_bits)),
        }
    }
}

/// A filter, on one island only.
struct OnIsland<'a>(&'a Surface, IslandId);

impl detour::Filter for OnIsland<'_> {
    fn allows(&self, polygon: Polygon) -> bool {
        self.0.is_on(self.1, polygon) && self.0.0.filter().allows(polygon)
    }
}

#[pymethods]
impl Surface {
    #[new]
    fn new(py: Python, mesh: &Mesh, filter: Option<Py<Filter>>) -> Self {
        Self(Ground::new(py, mesh, filter))
    }

    fn nearest(
        &self,
        py: Python,
        points: Points,
        reach: Option<[f32; 3]>,
        island: Option<u32>,
    ) -> Result<Points> {
        let (mesh, island) = (&self.0.mesh, self.checked(island)?);
        let reach = reach.map_or(mesh.snap_reach(), Vec3::from);
        let places = each(py, points.count(), GRAIN, |_, index| {
            let on_island = island.map(|island| OnIsland(self, island));
            let filter = on_island.as_ref().map_or(self.0.filter(), |filter| filter);
            Ok(point_of(mesh.nearest_within(points.at(index), reach, filter)))
        });
        Ok(Points::of(places?))
    }

    /// The island and the area of the nearest ground, or -1 for both.
    fn labels(&self, py: Python, points: Points) -> Result<Array<i64>> {
        let mesh = &self.0.mesh;
        let labels = each(py, points.count(), GRAIN, |_, index| {
            let polygon =
                self.0.snap(points.at(index)).and_then(|place| mesh.polygon(place.polygon));
            Ok(polygon.map_or([-1; 2], |polygon| {
                let island = mesh.islands().of(polygon).map_or(-1, |id| id.to_bits().into());
                [island, polygon.area().into()]
            }))
        });
        Ok(labels?.flatten().collect())
    }

    fn heights(&self, py: Python, points: Points) -> Result<Array<f32>> {
        let height = |index| self.0.mesh.height_at(points.at(index)).unwrap_or(f32::NAN);
        Ok(each(py, points.count(), GRAIN, |_, index| Ok(height(index)))?.collect())
    }

    fn moves(&self, py: Python, starts: Points, targets: Points) -> Result<Points> {
        self.rows(py, &starts, |_, start, index| {
            let target = Some(targets.at(index)).filter(|target| target.is_finite());
            let end = target.map(|to| self.0.mesh.move_along_surface(start, to, self.0.filter()));
            Ok(end.transpose()?.map(|end| end.point.into()))
        })
    }

    /// For each ray: its end, the wall's normal, its distance, its fraction, and 1 if it was blocked.
    fn rays(&self, py: Python, starts: Points, targets: Points) -> Result<Array<f32>> {
        self.rows(py, &starts, |_, start, index| {
            let target = Some(targets.at(index)).filter(|target| target.is_finite());
            let ray = target.map(|to| self.0.mesh.cast_ray(start, to, self.0.filter()));
            Ok(ray.transpose()?.map(|ray| {
                let (end, normal) =
                    (ray.position().point, ray.wall().map_or(Vec3::NAN, |it| it.normal()));
                let blocked = f32::from(ray.is_blocked());
                [
                    end.x,
                    end.y,
                    end.z,
                    normal.x,
                    normal.y,
                    normal.z,
                    ray.distance(),
                    ray.fraction(),
                    blocked,
                ]
            }))
        })
    }

    fn can_walk_straight(&self, py: Python, starts: Points, goals: Points) -> Result<Array<bool>> {
        let answers = each(py, starts.count(), GRAIN, |_, index| {
            let ends = self.0.snap(starts.at(index)).zip(self.0.snap(goals.at(index)));
            let Some((from, to)) = ends else { return Ok(false) };
            Ok(self.0.mesh.can_walk_straight(from, to, self.0.filter())?)
        });
        Ok(answers?.collect())
    }

    /// For each point: the wall's closest point, its normal and its distance, which is infinite if no
    /// wall is in the radius.
    fn nearest_walls(&self, py: Python, points: Points, radius: f32) -> Result<Array<f32>> {
        self.rows(py, &points, |scratch, place, _| {
            let found = scratch.query.nearest_wall(&self.0.mesh, place, radius, self.0.filter())?;
            let (at, normal, distance) = found
                .map_or((Vec3::NAN, Vec3::NAN, f32::INFINITY), |it| {
                    (it.position.point, it.wall.normal(), it.distance)
                });
            Ok(Some([at.x, at.y, at.z, normal.x, normal.y, normal.z, distance]))
        })
    }

    fn walls_near(&self, py: Python, centre: [f32; 3], radius: f32) -> Result<Points> {
        let (centre, mut ends) = (self.place(centre)?, Vec::new());
        released(py, || {
            let visit = |wall: detour::Wall| ends.extend([wall.start, wall.end]);
            Ok(with_scratch(|own| {
                own.query.walls_near(&self.0.mesh, centre, radius, self.0.filter(), visit)
            })?)
        })?;
        Ok(Points::of(ends))
    }

    fn polygon_at(&self, point: [f32; 3]) -> Option<PolygonRow> {
        Some(polygon_row(&self.0.mesh, self.0.mesh.polygon(self.0.snap(point)?.polygon)?))
    }

    fn explore(&self, py: Python, centre: [f32; 3], radius: f32) -> Result<Vec<(PolygonRow, f32)>> {
        let (mesh, mut exploration) = (&self.0.mesh, Exploration::new());
        released(py, || {
            exploration.within_circle(mesh, self.place(centre)?, radius, self.0.filter())?;
            let rows = exploration.reached().filter_map(|reached| {
                Some((polygon_row(mesh, mesh.polygon(reached.entry.polygon)?), reached.cost))
            });
            Ok(rows.collect())
        })
    }

    /// The places that `best_place` would score, nearest first, and how far the walk to each is.
    fn places(
        &self,
        py: Python,
        centre: [f32; 3],
        distance: f32,
        spacing: f32,
    ) -> Result<(Points, Array<f32>)> {
        let (centre, mut places) = (self.place(centre)?, Vec::new());
        let (mesh, ground) = (&self.0.mesh, &self.0);
        let collect = |own: &mut Scratch| {
            own.query.best_place(mesh, centre, distance, spacing, ground.filter(), |place| {
                places.push(place);
                None
            })
        };
        released(py, || Ok(with_scratch(collect)?))?;
        let distances = places.iter().map(|place| place.distance).collect();
        Ok((Points::of(places.iter().map(|place| place.position.point)), distances))
    }

    /// A point for each of `seeds`.
    fn random_points(
        &self,
        py: Python,
        seeds: Array<u64>,
        circle: Option<([f32; 3], f32)>,
        island: Option<u32>,
    ) -> Result<Points> {
        let (mesh, mut sampler) = (&self.0.mesh, PointSampler::new());
        released(py, || {
            match (circle, self.checked(island)?) {
                (Some((centre, radius)), _) => {
                    sampler.cover_circle(mesh, self.place(centre)?, radius, self.0.filter())?;
                }
                (None, Some(island)) => sampler.cover_mesh(mesh, &OnIsland(self, island)),
                (None, None) => sampler.cover_mesh(mesh, self.0.filter()),
            }
            Ok(())
        })?;
        let places = each(py, seeds.0.len(), GRAIN, |_, index| {
            // A draw in a circle takes any amount of numbers, so each point has a generator of its own.
            let mut generator = fastrand::Rng::with_seed(seeds.0[index]);
            Ok(point_of(sampler.sample(mesh, || generator.f32())))
        });
        Ok(Points::of(places?))
    }
}
