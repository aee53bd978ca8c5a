//! The best place within a walking distance, by the caller's score. Places are tried on a lattice and along the walls.

use glam::Vec3;

use super::walking_distances::WalkingDistances;
use crate::mesh::start_of;
use crate::{Error, Filter, NavMesh, Polygon, Position, Query, Wall, plan};

/// The most that a distance may be in spacings. That is some 800,000 places on each storey.
const MOST_SPACINGS: f32 = 500.0;

/// A place that [`Query::best_place`] tries, or chooses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// Where it is.
    pub position: Position,
    /// How far the walk there is, seen from above. A link counts its own length.
    pub distance: f32,
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Places {
    distances: WalkingDistances,
    found: Vec<Place>,
}

impl Places {
    fn add_polygon(
        &mut self,
        mesh: &NavMesh,
        polygon: Polygon<'_>,
        spacing: f32,
        filter: &(impl Filter + ?Sized),
    ) {
        let bounds = self.distances.select(mesh, polygon);
        let mut add = |point| {
            let position = polygon.closest_point(point);
            let distance = self.distances.to(mesh, position, filter);
            self.found.extend(distance.map(|distance| Place { position, distance }));
        };
        lattice(bounds, spacing).filter(|&point| polygon.contains(point)).for_each(&mut add);
        mesh.for_each_wall_of(polygon, filter, |_, wall| {
            along(wall, bounds, spacing).for_each(&mut add);
        });
    }
}

/// The points in a box of a lattice that is fixed to the world, so that an answer stays as the asker moves.
fn lattice([low, high]: [Vec3; 2], spacing: f32) -> impl Iterator<Item = Vec3> {
    let spacing = f64::from(spacing);
    let line = move |low: f32, high: f32| {
        let [first, last] = [low, high].map(|end| f64::from(end) / spacing);
        (first.ceil() as i64..=last.floor() as i64).map(move |step| (step as f64 * spacing) as f32)
    };
    line(low.z, high.z).flat_map(move |z| line(low.x, high.x).map(move |x| Vec3::new(x, low.y, z)))
}

/// A wall's ends and even steps between them, but for those that are plainly outside a box.
fn along(wall: Wall, [low, high]: [Vec3; 2], spacing: f32) -> impl Iterator<Item = Vec3> {
    let length = plan::distance(wall.start, wall.end);
    let steps = (length / spacing).ceil().max(1.0);
    let middle = plan::closest_on_segment(wall.start, wall.end, low.midpoint(high));
    let [first, last] = [-0.5, 0.5].map(|side| {
        let distance = plan::distance(wall.start, middle) + side * plan::distance(low, high);
        (steps * distance / length).clamp(0.0, steps)
    });
    (first.floor() as u64..=last.ceil() as u64)
        .map(move |step| wall.start.lerp(wall.end, step as f32 / steps))
}

impl Query {
    /// The place with the highest score among those that are at most `distance` away on foot.
    ///
    /// `score` is asked once about each place, nearest first: the start, the points of a square lattice `spacing` wide,
    /// and points at most that far apart along the walls, corners included. It rules a place out with `None`. Of equal
    /// scores the nearest wins. The filter says which ground and links may be used; its costs do not count.
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let mesh = builder.build()?;
    /// let (sheep, wolf) = (mesh.nearest([4.0, 0.0, 4.0]).unwrap(), detour::Vec3::new(1.0, 0.0, 4.0));
    /// let away = |place: detour::Place| Some(place.position.point.distance(wolf));
    /// let best = detour::Query::new().best_place(&mesh, sheep, 3.0, 1.0, mesh.filter(), away)?;
    /// assert_eq!(best.unwrap().position.point, detour::Vec3::new(7.0, 0.0, 4.0));
    /// # Ok::<(), detour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start's polygon is stale, its point is not finite, the distance is negative or not finite, or the spacing
    /// is under 1/500 of it.
    pub fn best_place(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        distance: f32,
        spacing: f32,
        filter: &(impl Filter + ?Sized),
        mut score: impl FnMut(Place) -> Option<f32>,
    ) -> Result<Option<Place>, Error> {
        let position = start_of(mesh, from)?.closest_point(from);
        Error::require((0.0..=1e9).contains(&distance), "a distance", "from 0 to 1e9")?;
        let is_spacing =
            spacing.is_finite() && spacing > 0.0 && spacing * MOST_SPACINGS >= distance;
        Error::require(
            is_spacing,
            "a spacing",
            "finite, above 0, and at least 1/500 of the distance",
        )?;

        let places = &mut self.places;
        places.distances.measure(mesh, position, distance, filter);
        places.found.clear();
        for index in 0..places.distances.polygons().len() {
            let polygon = mesh.known(places.distances.polygons()[index]);
            if polygon.passes(filter) {
                places.found.extend((index == 0).then_some(Place { position, distance: 0.0 }));
                places.add_polygon(mesh, polygon, spacing, filter);
            }
        }
        // A point on an edge is found from both sides. Adding 0 makes one number of 0 and -0.
        let point = |place: &Place| (place.position.point + 0.0).to_array().map(f32::to_bits);
        places.found.sort_unstable_by_key(|place| {
            (point(place), place.distance.to_bits(), place.position.polygon)
        });
        places.found.dedup_by_key(|place| point(place));
        places.found.sort_unstable_by_key(|place| (place.distance.to_bits(), point(place)));

        let scored = places
            .found
            .iter()
            .filter_map(|&place| Some((score(place).filter(|score| !score.is_nan())?, place)));
        Ok(scored
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
            .map(|(_, place)| place))
    }
}
