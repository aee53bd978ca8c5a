//! Can a guard charge straight at an intruder, and if not, what is in the way?

mod yard;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = yard::build()?;
    let guard = mesh.nearest([5.0, 0.0, 15.0]).ok_or("the guard is off the mesh")?;
    for point in [[8.0, 0.0, 28.0], [25.0, 0.0, 18.0]] {
        let intruder = mesh.nearest(point).ok_or("the intruder is off the mesh")?;
        if mesh.can_walk_straight(guard, intruder, mesh.filter())? {
            println!("{}: charge", intruder.point);
            continue;
        }
        let ray = mesh.cast_ray(guard, intruder, mesh.filter())?;
        if let Some(wall) = ray.wall() {
            let (distance, normal) = (ray.distance(), wall.normal());
            println!("{}: after {distance:.1}, a wall that faces {normal}", intruder.point);
        }
    }
    Ok(())
}
