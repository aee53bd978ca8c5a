//! A dog chases a cat round a shed with one search: a corridor follows them both.

mod yard;

use detour::{Corridor, Query, Vec3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = yard::build()?;
    let (filter, mut query) = (mesh.filter(), Query::new());
    let path = mesh.find_path([3.0, 0.0, 18.0], [25.0, 0.0, 28.0]);
    let mut corridor = Corridor::from_path(&mesh, &path)?;

    for frame in 0..1000 {
        let cat =
            corridor.move_goal_to(&mesh, corridor.goal().point + 0.1 * Vec3::NEG_Z, filter)?;
        if frame % 15 == 0 {
            corridor.replan_ahead(&mesh, 16, filter, &mut query)?;
            println!("dog {:.1}, cat {:.1}", corridor.position().point, cat.point);
        }
        let corner = corridor.next_corner().position.point;
        let dog = corridor.move_to(
            &mesh,
            corridor.position().point.move_towards(corner, 0.25),
            filter,
        )?;
        if dog.point.distance(cat.point) < 0.5 {
            println!("caught in frame {frame}");
            return Ok(());
        }
    }
    Err("the cat got away".into())
}
