//! The upright volume round a solid that may be turned any way. Its outline is the convex hull of
//! the corners seen from above, by Andrew's monotone chain.

use recast::glam::{Affine3A, Vec3, Vec3Swizzles};
use recast::{Level, Shape, VolumeShape};

pub(super) fn volume_round(shape: &Shape, transform: Affine3A) -> recast::Result<VolumeShape> {
    let solid = Level::solid(shape, transform)?;
    let [low, high] = solid.bounds().unwrap_or_default().map(|corner| corner.y);
    if let Shape::Sphere { radius } | Shape::Cylinder { radius, .. } | Shape::Capsule { radius, .. } =
        *shape
        && let Some(scale) = upright_scale(transform)
    {
        let base = Vec3::from(transform.translation).with_y(low);
        return Ok(VolumeShape::cylinder(base, radius * scale, high - low));
    }
    Ok(VolumeShape::prism(hull(solid.vertices().to_vec()), low, high))
}

/// The scale seen from above, if upright cylinders stay upright and round.
fn upright_scale(transform: Affine3A) -> Option<f32> {
    let axes = transform.matrix3;
    let (x, z) = (axes.x_axis.xz(), axes.z_axis.xz());
    let faults = [axes.y_axis.xz().length(), x.perp().distance(z).min(x.perp().distance(-z))];
    faults.iter().all(|&fault| fault <= 1e-4 * x.length()).then_some(x.length())
}

fn hull(mut points: Vec<Vec3>) -> Vec<Vec3> {
    // Adding zero makes -0 and 0 sort alike.
    points.iter_mut().for_each(|point| *point += 0.0);
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
    let mut hull = chain(points.iter());
    hull.extend(chain(points.iter().rev()));
    hull
}

/// One side of the hull of sorted points, without its last corner.
fn chain<'a>(points: impl Iterator<Item = &'a Vec3>) -> Vec<Vec3> {
    let plan = |point: Vec3| point.xz().as_dvec2();
    let mut chain: Vec<Vec3> = Vec::new();
    for &point in points {
        while let [.., a, b] = chain[..]
            && (plan(b) - plan(a)).perp_dot(plan(point) - plan(b)) <= 0.0
        {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}
