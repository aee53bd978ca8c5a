//! A player holds the stick one way, slides along the shed and comes off its corner.

mod yard;

use detour::{Query, Vec3};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = yard::build()?;
    let mut query = Query::new();
    let mut player = mesh.nearest([7.0, 0.0, 11.0]).ok_or("the player is off the mesh")?;
    for _ in 0..9 {
        player = mesh.move_along_surface(player, player.point + Vec3::splat(1.5), mesh.filter())?;
        match query.nearest_wall(&mesh, player, 2.0, mesh.filter())? {
            Some(nearest) => println!("{}: {:.1} from a wall", player.point, nearest.distance),
            None => println!("{}: in the open", player.point),
        }
    }
    query.walls_near(&mesh, player, 8.0, mesh.filter(), |wall| {
        println!("a wall within 8: {} to {}", wall.start, wall.end);
    })?;
    Ok(())
}
