//! Changes at run time: mud that costs more, gates that close, and a zip line over the shed.

mod yard;

use detour::{AreaFilter, Error, Link, NavMesh, Override, Path, Query};

const MUD: u8 = 1;

fn report(what: &str, mesh: &NavMesh, filter: &AreaFilter) {
    let mut path = Path::new();
    let status = Query::new().find_path_between(
        mesh,
        [2.0, 0.0, 14.0],
        [28.0, 0.0, 14.0],
        filter,
        &mut path,
    );
    println!("{what}: {status}, {} links, {:?}", path.links().len(), path.points());
}

fn main() -> Result<(), Error> {
    let (mut mesh, mut filter) = (yard::build()?, AreaFilter::default());
    report("as built", &mesh, &filter);

    let [south, north] = [5.0, 25.0].map(|z| Override::new([14.0, -1.0, z], [16.0, 1.0, z]));
    mesh.add_override(south.with_area(MUD))?;
    filter.set_cost(MUD, 10.0)?;
    report("mud on one side", &mesh, &filter);

    mesh.add_override(south.with_flags(0))?;
    mesh.add_override(north.with_flags(0))?;
    report("both sides closed", &mesh, &filter);
    println!("islands: {}", mesh.islands().count());

    mesh.add_link(Link::new([9.0, 0.0, 15.0], [21.0, 0.0, 15.0]).one_way())?;
    report("with a zip line", &mesh, &filter);
    Ok(())
}
