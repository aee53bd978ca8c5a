//! Finds room for agents that are dropped on one spot.

use crowd::Crowd;
use detour::{NavMesh, Polygon, Position, Vec3};

/// The distance between dropped agents, in radii.
pub(super) const SPACING: f32 = 2.4;

/// The `count` free points of a lattice that are nearest to `centre`, or all that its island has.
pub(super) fn spawn_points(
    mesh: &NavMesh,
    crowd: &Crowd,
    centre: Position,
    count: usize,
    radius: f32,
) -> Vec<Vec3> {
    let island = mesh.polygon(centre.polygon).and_then(|polygon| mesh.islands().of(polygon));
    let ground: Vec<_> =
        mesh.polygons().filter(|&each| mesh.islands().of(each) == island).collect();
    let offsets = ground.iter().flat_map(|each| each.corners()).map(|at| at - centre.point);
    let extent = offsets.map(Vec3::length).fold(0.0, f32::max);
    let is_free =
        |place: &Vec3| crowd.agents().all(|other| other.point().distance(*place) >= 2.0 * radius);
    // Height counts for more, so that a storey fills before those above and below it.
    let gap = |place: &Vec3| ((*place - centre.point) * Vec3::new(1.0, 4.0, 1.0)).length();

    // Wide enough for the whole crowd where a sixteenth of the ground is walkable.
    let mut reach = 2.0 * ((crowd.len() + count) as f32).sqrt() + 4.0;
    loop {
        let mut places = lattice(&ground, centre.point, SPACING * radius, reach);
        places.sort_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.x.total_cmp(&b.x)));
        places.dedup_by(|a, b| a.distance(*b) < radius);
        let free: Vec<_> = places.into_iter().filter(is_free).take(count).collect();
        if free.len() == count || reach * SPACING * radius >= extent {
            return free;
        }
        reach *= 2.0;
    }
}

/// The points on the ground that are at most `reach` rows and columns from `centre`.
fn lattice(ground: &[Polygon<'_>], centre: Vec3, spacing: f32, reach: f32) -> Vec<Vec3> {
    let mut places = Vec::new();
    for polygon in ground {
        let corners = polygon.corners().map(|corner| (corner - centre) / spacing);
        let low = corners.clone().fold(Vec3::MAX, Vec3::min).max(Vec3::splat(-reach)).ceil();
        let high = corners.fold(Vec3::MIN, Vec3::max).min(Vec3::splat(reach)).floor();
        for x in low.x as i32..=high.x as i32 {
            for z in low.z as i32..=high.z as i32 {
                let place = centre + Vec3::new(x as f32, 0.0, z as f32) * spacing;
                places.extend(polygon.height_at(place).map(|height| place.with_y(height)));
            }
        }
    }
    places
}
