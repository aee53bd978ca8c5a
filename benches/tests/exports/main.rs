//! Holds C++ Detour's answers on our exports against ours on the meshes themselves.

use std::fs;
use std::path::Path;
use std::process::Command;

use benches::levels::assets;
use benches::{Random, Sampler};
use detour::glam::{Quat, Vec3Swizzles};
use detour::{MeshBuilder, NavMesh, ReferenceSize, Vec3};

const PAIRS: usize = 4000;

/// Detour's nearest points to both ends of a pair, and where its ray and its slide end.
struct Answer {
    points: [Vec3; 4],
    is_joined: bool,
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn ask(folder: &Path, mesh: &NavMesh, pairs: &[[Vec3; 2]]) -> Vec<Answer> {
    let numbers = pairs.as_flattened().iter().flat_map(Vec3::to_array);
    fs::write(folder.join("pairs"), numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>())
        .unwrap();
    let export = mesh.to_detour_set(ReferenceSize::Bits32).unwrap();
    fs::write(folder.join("mesh.bin"), export.bytes).unwrap();
    let parse = |line: &str| {
        let numbers: Vec<f32> = line.split(' ').skip(1).map(|it| it.parse().unwrap()).collect();
        let points = std::array::from_fn(|index| Vec3::from_slice(&numbers[3 * index..]));
        Answer { points, is_joined: line.starts_with("joined") }
    };
    run(Command::new(folder.join("answers")).arg(folder)).lines().map(parse).collect()
}

/// A sloping pavement with gaps, whose bricks meet in T-junctions.
fn bricks(turn: f32, shift: Vec3) -> NavMesh {
    let (mut builder, mut random) = (MeshBuilder::new(Default::default()), Random::new(1));
    for row in 0..16 {
        let (mut x, z) = (0.0, 3.0 * row as f32);
        while x < 45.0 {
            let end = x + (2 + random.index(7)) as f32;
            let corners = [[x, z], [x, z + 3.0], [end, z + 3.0], [end, z]].map(|[x, z]| {
                builder.add_vertex(Quat::from_rotation_y(turn) * Vec3::new(x, x / 9.0, z) + shift)
            });
            if random.unit() > 0.2 {
                builder.add_face(&corners, 0, 1);
            }
            x = end;
        }
    }
    builder.build().unwrap()
}

/// The share of pairs on which both agree, for each query. Goals lie within `range` of their starts.
fn agreement(folder: &Path, mesh: &NavMesh, range: f32) -> [f32; 5] {
    let (mut random, mut agreed) = (Random::new(2), [0; 5]);
    let mut pairs = Sampler::new(mesh, 3).any_pairs(PAIRS);
    for [from, to] in &mut pairs {
        *from = mesh.nearest(*from).unwrap().point;
        *to = *from + Vec3::new(random.within(-range..range), 0.0, random.within(-range..range));
    }
    for (&[from, to], answer) in pairs.iter().zip(ask(folder, mesh, &pairs)) {
        let (start, [ground, nearest, stop, slid]) = (mesh.nearest(from).unwrap(), answer.points);
        let is_near = |a: Vec3, b: Vec3| a.xz().distance(b.xz()) < 0.05;
        let our_slide = mesh.move_along_surface(start, to, mesh.filter()).unwrap().point;
        // We keep to the wall that we hit. Detour may go round its corner to a nearer one.
        let went_round = slid.xz().distance(to.xz()) < our_slide.xz().distance(to.xz())
            && mesh.nearest(slid).is_some_and(|ours| is_near(ours.point, slid))
            && mesh.find_path(from, slid).is_complete();
        let checks = [
            ground.distance(from) < 0.01,
            mesh.nearest(to).is_some_and(|ours| is_near(ours.point, nearest)),
            is_near(mesh.cast_ray(start, to, mesh.filter()).unwrap().position().point, stop),
            is_near(our_slide, slid) || went_round,
            nearest == Vec3::ZERO
                || mesh.find_path(from, nearest).is_complete() == answer.is_joined,
        ];
        agreed.iter_mut().zip(checks).for_each(|(count, holds)| *count += u16::from(holds));
    }
    agreed.map(|count| f32::from(count) / PAIRS as f32)
}

#[test]
#[ignore = "needs g++ and librecast-dev"]
fn detour_answers_on_an_export_as_we_do_on_its_mesh() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("exports");
    fs::create_dir_all(&folder).unwrap();
    run(Command::new("g++")
        .current_dir(env!("CARGO_MANIFEST_DIR"))
        .args(["-std=c++17", "-I/usr/include/recastnavigation", "tests/exports/answers.cpp"])
        .args(["cpp/tile_set.cpp", "-lDetour", "-o"])
        .arg(folder.join("answers")));

    let baked = |name| {
        let level = recast::Level::load(assets().join(name)).unwrap();
        recast::bake(&level, &Default::default()).unwrap()
    };
    let meshes = [
        ("bricks", bricks(0.0, Vec3::ONE)),
        ("turned bricks", bricks(0.6, Vec3::new(-900.0, 40.0, 700.0))),
        ("citadel", baked("citadel.obj")),
        ("hills", baked("hills.obj")),
    ];
    let mut faults = Vec::new();
    for (name, mesh) in meshes {
        let [height, nearest, _, slides, _] = agreement(&folder, &mesh, 1.0);
        let [_, _, rays, _, paths] = agreement(&folder, &mesh, 25.0);
        let shares = [height, nearest, rays, slides, paths];
        println!("{name}: heights, nearest points, rays, slides and paths agree in {shares:?}");
        // Detour rounds a partial portal to 255ths of its edge, and breaks ties in its own way.
        if shares.iter().any(|&share| share < 0.999) {
            faults.push(name);
        }
    }
    assert!(faults.is_empty(), "{faults:?}");
}
