//! From points in space to places on the mesh: nearest points, heights and boxes.

mod yard;

fn main() -> Result<(), detour::Error> {
    let mesh = yard::build()?;
    for point in [[5.0, 1.0, 5.0], [11.0, 0.0, 15.0], [15.0, 0.0, 15.0]] {
        let (nearest, height) = (mesh.nearest(point), mesh.height_at(point));
        println!("{point:?}: nearest {:?}, height {height:?}", nearest.map(|place| place.point));
    }
    let from_afar = mesh.nearest_within([90.0, 0.0, 5.0], [f32::INFINITY; 3], mesh.filter());
    println!("from far outside: {:?}", from_afar.map(|place| place.point));

    mesh.polygons_in_box([8.0, -1.0, 8.0], [12.0, 1.0, 12.0], mesh.filter(), |polygon| {
        println!("polygon {} by the shed's corner covers {}", polygon.id(), polygon.plan_area());
    });
    Ok(())
}
