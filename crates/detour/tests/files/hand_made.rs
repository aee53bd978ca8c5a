use detour::{Error, MeshBuilder, MeshSettings, NavMesh, ReferenceSize, Vec3};

use crate::scenes::{Random, balcony};

fn build(faces: &[Vec<Vec3>]) -> Result<NavMesh, Error> {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for face in faces {
        let corners: Vec<u32> = face.iter().map(|&corner| builder.add_vertex(corner)).collect();
        builder.add_face(&corners, 0, 1);
    }
    builder.build()
}

fn level(outline: &[[f32; 2]]) -> Vec<Vec3> {
    outline.iter().map(|&[x, z]| Vec3::new(x, 0.0, z)).collect()
}

fn rectangle([x, z]: [f32; 2], [far_x, far_z]: [f32; 2]) -> Vec<Vec3> {
    level(&[[x, z], [far_x, z], [far_x, far_z], [x, far_z]])
}

fn wall_length(mesh: &NavMesh) -> f32 {
    let mut length = 0.0;
    for polygon in mesh.polygons() {
        mesh.walls_of(polygon.id(), mesh.filter(), |wall| length += wall.start.distance(wall.end))
            .unwrap();
    }
    length
}

#[track_caller]
fn assert_sound(mesh: &NavMesh, area: f32, walls: f32) {
    assert!(mesh.validate().is_empty(), "{:?}", mesh.validate());
    assert!((mesh.plan_area() as f32 / area - 1.0).abs() < 1e-3, "area {}", mesh.plan_area());
    assert!((wall_length(mesh) / walls - 1.0).abs() < 1e-3, "walls {}", wall_length(mesh));
    assert_eq!(mesh.to_detour_set(ReferenceSize::Bits32).unwrap().warnings, []);
}

#[test]
fn near_vertices_weld_whichever_way_faces_wind() {
    let mut second = rectangle([2.0004, 0.0], [4.0, 2.0]);
    second.reverse();
    assert_sound(&build(&[rectangle([0.0, 0.0], [2.0, 2.0]), second]).unwrap(), 8.0, 12.0);
    let apart = build(&[rectangle([0.0, 0.0], [2.0, 2.0]), rectangle([2.01, 0.0], [4.0, 2.0])]);
    assert_eq!(apart.unwrap().islands().count(), 2);
}

#[test]
fn edges_join_at_t_junctions_but_not_between_storeys() {
    let bricks = [
        rectangle([0., 0.], [4., 1.]),
        rectangle([2., 1.], [6., 2.]),
        rectangle([3., 2.], [4., 3.]),
    ];
    assert_sound(&build(&bricks).unwrap(), 9.0, 18.0);
    let raised = bricks[1].iter().map(|corner| corner.with_y(3.0)).collect();
    assert_eq!(build(&[bricks[0].clone(), raised]).unwrap().islands().count(), 2);
    assert!(balcony().find_path([5.0, 0.0, 5.0], [8.0, 4.0, 5.0]).length() > 25.0);
}

#[test]
fn a_face_may_go_round_a_hole_by_a_cut() {
    let outer = [[0., 0.], [9., 0.], [9., 9.], [0., 9.], [0., 0.]];
    let inner = [[3., 3.], [3., 6.], [6., 6.], [6., 3.], [3., 3.]];
    assert_sound(&build(&[level(&[outer, inner].concat())]).unwrap(), 72.0, 48.0);
}

#[test]
fn repeats_and_faces_without_area_are_left_out() {
    let square = rectangle([0.0, 0.0], [2.0, 2.0]);
    let back = square.iter().rev().copied().collect();
    let (line, dot) = (level(&[[0., 0.], [1., 0.], [2., 0.]]), level(&[[5., 5.]; 3]));
    assert_sound(&build(&[square, back, line, dot]).unwrap(), 4.0, 8.0);
}

#[test]
fn an_error_names_the_face() {
    let cases = [
        (level(&[[0., 5.], [2., 7.], [2., 5.], [0., 7.]]), "face 1 crosses itself"),
        (vec![Vec3::ZERO, Vec3::X, Vec3::Y], "face 1 is vertical"),
        (vec![Vec3::ZERO, Vec3::X, Vec3::NAN], "face 1 has a corner out of range"),
        (vec![Vec3::ZERO, Vec3::X], "face 1 has 2 corners"),
        (vec![Vec3::ZERO; MeshBuilder::MAX_FACE_CORNERS + 1], "face 1 has 4097 corners"),
        (level(&[[0., 0.], [2., 0.], [1., 1.]]), "faces 0 and 1 overlap"),
    ];
    for (face, words) in cases {
        let error = build(&[rectangle([0.0, 0.0], [2.0, 2.0]), face]).unwrap_err().to_string();
        assert!(error.starts_with(words), "{error}");
    }
    let mut builder = MeshBuilder::new(MeshSettings::default());
    builder.add_face(&[0, 1, 2], 0, 1);
    assert!(matches!(builder.build(), Err(Error::Face { face: 0, .. })));
}

#[test]
fn random_concave_faces_keep_their_area_and_outline() {
    for seed in 0..200 {
        let (mut random, count) = (Random(seed), 4 + seed % 40);
        let spoke = |index| {
            let (sine, cosine) = (index as f32 / count as f32 * std::f32::consts::TAU).sin_cos();
            Vec3::new(cosine, 0.0, sine) * (1.0 + 9.0 * random.unit())
        };
        let star: Vec<Vec3> = (0..count).map(spoke).collect();
        let edges = || star.iter().zip(star.iter().cycle().skip(1));
        let area = edges().map(|(a, b)| b.cross(*a).y / 2.0).sum();
        let walls = edges().map(|(a, b)| a.distance(*b)).sum();
        assert_sound(&build(std::slice::from_ref(&star)).unwrap(), area, walls);
    }
}

#[test]
fn a_turned_floor_of_uneven_planks_has_walls_only_round_it() {
    for seed in 0..100 {
        let mut random = Random(seed);
        let (across, shift) = (random.offset(1.0).normalize(), random.offset(1000.0));
        let place = |corner: Vec3| shift + across * corner.x + across.cross(Vec3::Y) * corner.z;
        let mut planks = Vec::new();
        for row in (0..8).map(|row| row as f32) {
            let mut x = 0.0;
            while x < 20.0 {
                let end = (x + 0.25 * (1 + random.below(1 + 9 * row as usize)) as f32).min(20.0);
                planks.push(rectangle([x, row], [end, row + 1.0]).into_iter().map(place).collect());
                x = end;
            }
        }
        assert_sound(&build(&planks).unwrap(), 160.0, 56.0);
    }
}
