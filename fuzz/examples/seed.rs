//! Writes a sound input for each target into its corpus.

use std::error::Error;
use std::fs;
use std::path::Path;

use detour::{Override, ReferenceSize, TileKey};

const GLTF: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"children":[1],"scale":[1,2,-1]},{"mesh":0,"rotation":[0,0,0,1]}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"mode":5}]}],
"accessors":[{"bufferView":0,"componentType":5122,"normalized":true,"count":3,"type":"VEC3"},
{"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":24,"byteStride":8},{"buffer":0,"byteOffset":24,"byteLength":3}],
"buffers":[{"uri":"data.bin","byteLength":27}]}"#;
const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 3\nproperty uchar x\nproperty uchar y\n\
                   property uchar z\nelement face 1\nproperty list uchar uchar vertex_indices\nend_header\n";
const STL: &str = "solid a\nfacet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 9\n\
                   vertex 9 0 0\nendloop\nendfacet\nendsolid\n";
const OUTLINES: &str = r#"{"boundaries":[[[-9,-9],[9,-8],[8,9],[-9,7]]],
"holes":[[[0,0],[3,1.5],[0,3],[4,-2]],[[-5,-5],[1,1],[-4,2.25]]]}"#;
const GSET: &str = "f Meshes/level.obj\n\
                    s 0.3 0.2 2 0.6 0.9 45 8 20 12 1.3 6 6 1 0 -9 -9 -9 9 9 9 32\n\
                    c 0 0 0 1 0 1 0.6 1 5 8\nv 3 1 -1 4\n0 0 0\n0 0 2\n2 0 0\n";

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn mmtile(tile: &[u8]) -> Vec<u8> {
    [b"PAMM", &*words(&[7, 15, tile.len() as u32, 0]), tile].concat()
}

/// Two level layers of 8 by 8 cells, side by side.
fn tile_cache() -> Vec<u8> {
    let one = 1.0_f32.to_bits();
    let parameters = words(&[0, 0, 0, one, one, 8, 8, one, one, one, one, 4, 4]);
    let mut bytes = [b"TEST", &*words(&[1, 2]), &[0; 28], &parameters].concat();
    for x in 0..2 {
        let planes = [0, 63, 0xff].map(|value| [0, value, 0xe0, 54, 0]).concat();
        let header =
            [b"RLTD", &*words(&[1, x, 0, 0]), &[0; 28], &[8, 8, 0, 7, 0, 7, 0, 0]].concat();
        bytes.extend([words(&[1, (header.len() + planes.len()) as u32]), header, planes].concat());
    }
    bytes
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut mesh = navmesh_fuzz::mesh();
    let mut crowd = crowd::Crowd::default();
    for x in [-3.0, 3.0] {
        let agent = crowd.add(&mesh, [x, 0.0, -3.0], Default::default())?;
        crowd.go_to(agent, [-x, 0.0, -2.0])?;
        crowd.step(&mesh, 0.1)?;
    }
    let mut grouped = crowd.clone();
    let agents: Vec<_> = grouped.agents().map(crowd::Agent::id).collect();
    grouped.go_together(&agents[..1], [3.0, 0.0, 3.0], &crowd::Formation::line())?;
    grouped.surround(&agents[1..], agents[0])?;
    grouped.step(&mesh, 0.1)?;
    mesh.add_override(Override::new([2.0; 3], [3.0; 3]).with_flags(2))?;
    mesh.set_hidden(mesh.polygons().last().map(|polygon| polygon.id()), true)?;
    let mut world = recast::World::new(navmesh_fuzz::level(), &navmesh_fuzz::settings())?;
    world.add_obstacle(recast::VolumeShape::cuboid([1.0; 3], [2.0; 3]))?;
    let mut edited = mesh.clone();
    let edge = |z: f32| [[-3.0, 0.0, z], [-1.0, 0.0, z]];
    edited.add_link(detour::Link::wide(edge(-3.0), edge(3.0)))?;
    edited.set_radii(&[0.9])?;
    edited.build_tables();
    edited.build_shortest_tables();
    edited.remove_tile(TileKey::new(0, 0, 0));
    let key = TileKey::new(-1, -1, 0);

    let seeds = [
        ("nav", mesh.to_bytes()),
        ("nav", include_bytes!("../../crates/detour/tests/files/kept/coarse-graph.nav").into()),
        ("nav", edited.to_bytes()),
        ("snapshot", edited.to_snapshot()),
        ("snapshot", mesh.to_snapshot()),
        ("tile", mesh.tile(key).ok_or("no such tile")?.to_bytes()),
        ("detour_file", mesh.to_detour_set(ReferenceSize::Bits32)?.bytes),
        ("detour_file", mesh.to_detour_tile(key, ReferenceSize::Bits64)?.bytes),
        ("detour_file", mmtile(&mesh.to_detour_tile(key, ReferenceSize::Bits64)?.bytes)),
        ("tile_cache", tile_cache()),
        ("hand_made", vec![0o11, 0o15, 0o35, 0o33, 0o53, 0o51, 0, 0o25, 0o27, 0o147, 0o45]),
        ("obj", navmesh_fuzz::OBJ.into()),
        ("gltf", [GLTF.as_bytes(), &[0], b"a vertex, and two others", &[0, 1, 2]].concat()),
        ("ply", format!("{PLY}0 0 0\n0 0 9\n9 0 0\n3 0 1 2\n").into()),
        ("ply", (PLY.replace("ascii", "binary_big_endian") + "000009900\x03\0\x01\x02").into()),
        ("stl", STL.into()),
        ("stl", [&[0; 80][..], &[1, 0, 0, 0], &[64; 50]].concat()),
        ("height_map", (1..=19).collect()),
        ("outlines", OUTLINES.into()),
        ("outlines", r##"{"grid":["..#.","#...","..#."],"cell_size":[2,3]}"##.into()),
        ("gset", GSET.into()),
        ("world", world.to_bytes()),
        (
            "shard",
            recast::Baker::new(&navmesh_fuzz::settings())?
                .bake_shard(&navmesh_fuzz::level(), 1, 1)?
                .to_bytes(),
        ),
        ("crowd", serde_json::to_vec(&crowd.to_saved())?),
        ("crowd", serde_json::to_vec(&grouped.to_saved())?),
        (
            "crowd",
            include_bytes!("../../crates/crowd/tests/crowd/kept/version-2-sections.json").into(),
        ),
        ("settings_file", include_bytes!("../../assets/citadel.toml").into()),
        ("table", "A title\nx;Target Y;mass\n1,5;\"2\";\n\n3;4;5\n".into()),
        ("queries", "pf 0 0 0  1 0 1  0xffff 0x0 # far\nrc 0 0 0  1 0 1\n".into()),
    ];
    for (index, (target, bytes)) in seeds.into_iter().enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(format!("seed-{index}")), bytes)?;
    }
    Ok(())
}
