//! Paths across a yard: in one call, with reused memory and tables, the shortest, and in detail.

mod yard;

use detour::{CrossingKind, Error, Path, Query};

fn main() -> Result<(), Error> {
    let mut mesh = yard::build()?;
    let path = mesh.find_path([2.0, 0.0, 14.0], [28.0, 0.0, 16.0]);
    println!("{}, {:.2} long: {:?}", path.status(), path.length(), path.points());

    mesh.build_shortest_tables();
    let (mut query, mut path) = (Query::new(), Path::new());
    let (Some(from), Some(to)) = (mesh.nearest([2.0, 0.0, 2.0]), mesh.nearest([28.0, 0.0, 24.0]))
    else {
        return Ok(());
    };
    query.find_shortest_path(&mesh, from, to, mesh.filter(), &mut path)?;
    println!("the shortest way to the far corner is {:.2} long", path.plan_length());

    let mut waypoints = Vec::new();
    path.crossings(&mesh, CrossingKind::All, &mut waypoints)?;
    for waypoint in waypoints {
        println!("  {:?} at {:.2}", waypoint.kind, waypoint.position.point);
    }
    Ok(())
}
