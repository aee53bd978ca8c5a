//! Where does a noise carry, which first-aid kit is nearest on foot, and where is cover?

mod yard;

use detour::{Exploration, Path, Place, Query};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = yard::build()?;
    let place = |x, z| mesh.nearest([x, 0.0, z]).ok_or("a point is off the mesh");
    let (player, mut path) = (place(9.0, 15.0)?, Path::new());

    let mut earshot = Exploration::new();
    earshot.within_circle(&mesh, player, 8.0, mesh.filter())?;
    for reached in earshot.reached() {
        println!("the noise gets to {} after {:.1}", reached.entry.point, reached.cost);
    }
    if earshot.path_to(&mesh, place(14.0, 22.0)?, &mut path)? {
        println!("a guard hears it round the corner, {:.1} away", path.length());
    }

    let kits = [place(21.0, 15.0)?, place(2.0, 1.0)?];
    let nearest =
        Query::new().find_path_to_nearest(&mesh, player, &kits, mesh.filter(), &mut path)?;
    if let Some(index) = nearest {
        println!("the nearest kit is at {}, {:.1} away", kits[index].point, path.length());
    }

    let sniper = place(2.0, 2.0)?;
    let hidden = |place: Place| {
        let is_seen = mesh.can_walk_straight(sniper, place.position, mesh.filter()).ok()?;
        (!is_seen).then_some(0.0)
    };
    if let Some(cover) = Query::new().best_place(&mesh, player, 15.0, 1.0, mesh.filter(), hidden)? {
        println!("there is cover at {}, {:.1} away", cover.position.point, cover.distance);
    }
    Ok(())
}
