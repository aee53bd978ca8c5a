//! Walks a player across a world of 10,000 tiles, with only those near the player in memory.

use std::fs::File;

use detour::{
    Edge, Error, MeshSettings, NavMesh, Side, StreamSettings, Streamer, Tile, TileBuilder, TileKey,
    Vec3,
};

const TILE_SIZE: f32 = 20.0;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let file = std::env::temp_dir().join(format!("streaming-{}.nav", std::process::id()));
    world()?.save(&file)?;

    let mut streamer = Streamer::new(File::open(&file)?)?;
    let mut mesh = streamer.empty_mesh()?;
    let settings = StreamSettings::new(60.0);
    let (mut player, goal) = (Vec3::new(10.0, 0.0, 10.0), Vec3::new(1890.0, 0.0, 1490.0));
    for frame in 0..1000 {
        streamer.update(&mut mesh, [player], &settings)?;
        // Until the goal's tile is loaded, the path leads as near to it as the loaded ground does.
        let path = mesh.find_path(player, goal);
        if frame % 50 == 0 || player == goal {
            let (loaded, all) = (mesh.tile_count(), streamer.tiles().len());
            println!("at {player:.0}: {loaded} of {all} tiles loaded, path {}", path.status());
        }
        match path.points().get(1) {
            Some(&next) if player != goal => player = player.move_towards(next, 5.0),
            _ => break,
        }
    }
    drop(streamer);
    Ok(std::fs::remove_file(file)?)
}

/// Stands in for a baked world: a plain, with a lake in every seventh tile or so.
fn world() -> Result<NavMesh, Error> {
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth) = (TILE_SIZE, TILE_SIZE);
    let columns = (0..100).flat_map(|x| (0..100).map(move |z| (x, z)));
    NavMesh::from_tiles(settings, columns.map(tile).collect::<Result<Vec<_>, _>>()?)
}

fn tile((x, z): (i32, i32)) -> Result<Tile, Error> {
    let mut builder = TileBuilder::new(TileKey::new(x, z, 0));
    if (x + 3 * z) % 7 != 5 {
        let corners = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)]
            .map(|(x, z)| builder.add_vertex(Vec3::new(x as f32, 0.0, z as f32) * TILE_SIZE));
        let sides = [Side::NegativeX, Side::PositiveZ, Side::PositiveX, Side::NegativeZ];
        builder.add_polygon(&corners, &sides.map(Edge::Border), 0, 1);
    }
    builder.build()
}
