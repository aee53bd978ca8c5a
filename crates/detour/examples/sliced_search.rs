//! A search that takes a few steps in each frame, with the best path so far on request.

mod yard;

use detour::{Error, Path, Search};

fn main() -> Result<(), Error> {
    let mesh = yard::build()?;
    let (Some(from), Some(to)) = (mesh.nearest([2.0, 0.0, 14.0]), mesh.nearest([28.0, 0.0, 16.0]))
    else {
        return Ok(());
    };
    let (mut search, mut path) = (Search::new(), Path::new());
    search.begin(&mesh, from, to)?;
    for frame in 1.. {
        let is_over = search.advance(&mesh, mesh.filter(), 2)?;
        let status = search.path(&mesh, mesh.filter(), &mut path)?;
        println!("frame {frame}: {status}, {:?}", path.points());
        if is_over {
            break;
        }
    }
    Ok(())
}
