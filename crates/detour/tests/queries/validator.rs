//! The validator finds faults, and queries survive them.

use detour::{Edge, FaultKind, Link, NavMesh, Path, Query, Side, TileBuilder, TileKey, Vec3};

use crate::scenes::*;

const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [0.0, 4.0], [4.0, 4.0], [4.0, 0.0]];

fn add(builder: &mut TileBuilder, outline: &[[f32; 2]], first_edge: Edge) {
    let corners: Vec<u32> = outline.iter().map(|&[x, z]| builder.add_vertex([x, 0.0, z])).collect();
    let mut edges = vec![Edge::Wall; outline.len()];
    edges[0] = first_edge;
    builder.add_polygon(&corners, &edges, 0, 1);
}

/// The faults of a sound square and one more polygon.
fn faults(outline: &[[f32; 2]], first_edge: Edge, detail: &[[u8; 3]]) -> Vec<FaultKind> {
    let mut builder = TileBuilder::new(TileKey::default());
    add(&mut builder, &SQUARE, Edge::Wall);
    add(&mut builder, outline, first_edge);
    builder.add_detail(&[Vec3::ZERO; 0], detail);
    let mesh = NavMesh::from_tiles(settings(10.0), [builder.build().unwrap()]).unwrap();
    mesh.validate().iter().map(|fault| fault.kind).collect()
}

#[test]
fn each_kind_of_fault_is_found() {
    let beside = SQUARE.map(|[x, z]| [x + 4.0, z]);
    assert_eq!(faults(&beside, Edge::Wall, &[]), []);
    assert_eq!(pillars().validate(), []);
    assert_eq!(faults(&[[5.0, 0.0], [6.0, 0.0], [7.0, 0.0]], Edge::Wall, &[]), [FaultKind::NoArea]);
    assert_eq!(
        faults(&[[5.0, 0.0], [9.0, 0.0], [5.0, 4.0]], Edge::Wall, &[]),
        [FaultKind::UpsideDown]
    );
    assert_eq!(
        faults(&[[5.0, 0.0], [5.0, 4.0], [6.0, 1.0], [9.0, 0.0]], Edge::Wall, &[]),
        [FaultKind::Concave]
    );
    assert_eq!(faults(&beside, Edge::Polygon(0), &[]), [FaultKind::OneSidedPortal(0)]);
    assert_eq!(
        faults(&beside, Edge::Border(Side::NegativeX), &[]),
        [FaultKind::MisplacedBorder(Side::NegativeX)]
    );
    assert_eq!(faults(&beside, Edge::Wall, &[[0, 1, 2]]), [FaultKind::BadDetail]);
    assert_eq!(
        faults(&SQUARE.map(|[x, z]| [x + 3.0, z]), Edge::Wall, &[]),
        [FaultKind::Overlap(TileKey::default(), 1)]
    );
}

#[test]
fn queries_end_on_meshes_that_make_no_sense() {
    let (mut query, mut path) = (Query::new(), Path::new());
    for mut random in (0..300).map(Random) {
        let tiles = [0, 1].map(|x| {
            let mut builder = TileBuilder::new(TileKey::new(x, 0, 0));
            for _ in 0..8 {
                builder.add_vertex([(); 3].map(|()| random.below(4) as f32));
            }
            for _ in 0..6 {
                let corners: Vec<u32> =
                    (0..3 + random.below(4)).map(|_| random.below(8) as u32).collect();
                let edge = |_| match random.below(9) {
                    number @ 0..6 => Edge::Polygon(number as u32),
                    6 => Edge::Wall,
                    _ => Edge::Border(Side::ALL[random.below(4)]),
                };
                builder.add_polygon(
                    &corners,
                    &corners.iter().map(edge).collect::<Vec<_>>(),
                    0,
                    random.below(8) as u32,
                );
            }
            builder.build().unwrap()
        });
        let mut mesh = NavMesh::from_tiles(settings(2.0), tiles).unwrap();
        if random.below(2) == 0 {
            mesh.add_link(Link::new(random.position(&mesh), Vec3::ONE)).unwrap();
        }
        assert!(!mesh.validate().is_empty());
        for round in 0..12 {
            if round == 6 {
                mesh.build_shortest_tables();
            }
            let (from, to) = (random.position(&mesh), random.position(&mesh));
            for search in [Query::find_path, Query::find_shortest_path] {
                search(&mut query, &mesh, from, to, mesh.filter(), &mut path).unwrap();
                path.follow_ground(&mesh, &mut Vec::new()).unwrap();
                assert!(path.length().is_finite());
            }
        }
    }
}
