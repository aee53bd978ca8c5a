//! Random points, even by area. The ground is cut into triangles with a running total of their
//! areas. For a circle they are clipped to the square round it, and draws that miss are repeated.

use glam::Vec3;

use crate::{Error, Exploration, Filter, NavMesh, Polygon, PolygonId, Position, plan};

/// Most draws in a square hit its circle. This many misses mean that the circle has no area.
const MAX_DRAWS: usize = 256;

/// Draws random places from some ground, evenly by area seen from above.
///
/// Choose the ground once, then draw any number of places, each in logarithmic time.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mesh = builder.build()?;
/// # let random = || 0.3;
/// let home = mesh.nearest([4.0, 0.0, 4.0]).unwrap();
/// let mut sampler = detour::PointSampler::new();
/// sampler.cover_circle(&mesh, home, 3.0, mesh.filter())?;
/// let place = sampler.sample(&mesh, random).unwrap();
/// assert!(place.point.distance(home.point) <= 3.0);
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "findRandomPoint", alias = "findRandomPointAroundCircle")]
pub struct PointSampler {
    pieces: Pieces,
    circle: Option<(Position, f32)>,
    exploration: Exploration,
}

#[derive(Clone, Debug, Default)]
struct Pieces {
    triangles: Vec<(PolygonId, [Vec3; 3])>,
    /// For each triangle, its area and that of all before it.
    totals: Vec<f64>,
}

impl PointSampler {
    /// A sampler that covers nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Covers all the ground that a filter allows.
    pub fn cover_mesh(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) {
        self.cover_polygons(mesh.polygons().filter(|polygon| polygon.passes(filter)));
    }

    /// Covers polygons of your choice, such as those of one island.
    pub fn cover_polygons<'a>(&mut self, polygons: impl IntoIterator<Item = Polygon<'a>>) {
        self.clear();
        polygons.into_iter().for_each(|polygon| self.pieces.add(polygon.id(), polygon.corners()));
    }

    /// Covers the ground inside a circle that can be reached from its centre without leaving it.
    ///
    /// # Errors
    /// If the centre's polygon is stale, its point is not finite or the radius is negative. The
    /// sampler then covers nothing.
    pub fn cover_circle(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<(), Error> {
        self.clear();
        self.exploration.within_circle(mesh, centre, radius, filter)?;
        let found = self.exploration.reached().map(|reached| mesh.known(reached.entry.polygon));
        for polygon in found.filter(|polygon| polygon.passes(filter)) {
            self.circle = Some((centre, radius));
            for triangle in fan(polygon.corners()) {
                let mut outline = plan::Outline::from_slice(&triangle);
                for outward in [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z] {
                    outline =
                        plan::clip(&outline, |point| radius - outward.dot(point - centre.point));
                }
                self.pieces.add(polygon.id(), outline.into_iter());
            }
        }
        Ok(())
    }

    /// Draws a place. `random` gives numbers that are even from 0 to 1, and the same numbers give
    /// the same place.
    ///
    /// Returns `None` if nothing is covered, or the polygon that was drawn has since gone stale
    /// or been closed.
    pub fn sample(&self, mesh: &NavMesh, mut random: impl FnMut() -> f32) -> Option<Position> {
        let Some((centre, radius)) = self.circle else {
            return self.pieces.draw(mesh, &mut random);
        };
        let centre_itself = || open(mesh, centre.polygon).map(|_| centre);
        if self.pieces.totals.is_empty() {
            return centre_itself();
        }
        for _ in 0..MAX_DRAWS {
            let place = self.pieces.draw(mesh, &mut random)?;
            if plan::distance(place.point, centre.point) <= radius {
                return Some(place);
            }
        }
        centre_itself()
    }

    fn clear(&mut self) {
        self.pieces.triangles.clear();
        self.pieces.totals.clear();
        self.circle = None;
    }
}

impl Pieces {
    fn add(&mut self, polygon: PolygonId, corners: impl Iterator<Item = Vec3>) {
        for [a, b, c] in fan(corners).filter(|&[a, b, c]| plan::side(a, b, c) > 0.0) {
            let before = self.totals.last().unwrap_or(&0.0);
            self.totals.push(before + f64::from(plan::side(a, b, c)));
            self.triangles.push((polygon, [a, b, c]));
        }
    }

    fn draw(&self, mesh: &NavMesh, random: &mut impl FnMut() -> f32) -> Option<Position> {
        let mut unit =
            || Some(random()).filter(|value| *value > 0.0).map_or(0.0, |value| value.min(1.0));
        // One float has too few values to choose fairly among millions of triangles.
        let share = f64::from(unit()) + f64::from(unit()) * f64::from(f32::EPSILON / 2.0);
        let chosen = share * self.totals.last()?;
        let index = self.totals.partition_point(|&total| total <= chosen);
        let (polygon, [a, b, c]) = self.triangles[index.min(self.totals.len() - 1)];
        let (u, v) = (unit(), unit());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        Some(open(mesh, polygon)?.closest_point(a + (b - a) * u + (c - a) * v))
    }
}

fn open(mesh: &NavMesh, polygon: PolygonId) -> Option<Polygon<'_>> {
    mesh.polygon(polygon).filter(|polygon| polygon.is_open())
}

fn fan(mut corners: impl Iterator<Item = Vec3>) -> impl Iterator<Item = [Vec3; 3]> {
    let [first, mut previous] = [corners.next(), corners.next()].map(Option::unwrap_or_default);
    corners.map(move |corner| [first, std::mem::replace(&mut previous, corner), corner])
}
