//! Routes over ground that is not loaded, by the coarse graph of a streamed file.

use std::io::Cursor;

use detour::{
    Link, NavMesh, Override, Path, PathStatus, Query, Search, StreamSettings, Streamer, Vec3,
};

use crate::scenes::{Random, assert_walkable, at, floor};

type FileStreamer = Streamer<Cursor<Vec<u8>>>;

/// 200 by 200 in 400 tiles. A wall on x 104..106 leaves a gap only at z 180..200.
fn walled() -> NavMesh {
    floor([200.0; 2], 10.0, 2.0, |x, z| (x != 105.0 || z > 180.0).then_some(0))
}

fn stream(bytes: Vec<u8>, point: Vec3) -> (FileStreamer, NavMesh) {
    let mut streamer = Streamer::new(Cursor::new(bytes)).unwrap();
    let mut mesh = streamer.empty_mesh().unwrap();
    streamer.update(&mut mesh, [point], &StreamSettings::new(25.0)).unwrap();
    (streamer, mesh)
}

/// How far one walks who asks for a path every five units, unless that takes too long.
fn walk(
    streamer: &mut FileStreamer,
    mesh: &mut NavMesh,
    [mut here, goal]: [Vec3; 2],
) -> Option<f32> {
    let mut walked = 0.0;
    for _ in 0..300 {
        streamer.update(mesh, [here], &StreamSettings::new(25.0)).unwrap();
        let path = mesh.find_path(here, goal);
        assert_walkable(mesh, &path, mesh.filter());
        if path.is_complete() {
            return Some(walked + path.length());
        }
        let next = here.move_towards(path.points()[1], 5.0);
        (walked, here) = (walked + here.distance(next), next);
    }
    None
}

const START: Vec3 = Vec3::new(90.0, 0.0, 20.0);

#[test]
fn a_walker_goes_round_a_wall_that_is_longer_than_it_can_see() {
    let whole = walled();
    // The second goal shares its tile with ground on the near side of the wall.
    for (goal, has_tables) in [([170.0, 0.0, 20.0], false), ([106.5, 0.0, 25.0], true)] {
        let (mut streamer, mut mesh) = stream(whole.to_bytes(), START);
        if has_tables {
            mesh.build_tables();
        }
        let walked = walk(&mut streamer, &mut mesh, [START, goal.into()]).unwrap();
        assert!(walked < 1.05 * whole.find_path(START, goal).length(), "{walked}");
    }
}

#[test]
fn a_file_without_a_graph_streams_as_before() {
    let (mut streamer, mut mesh) = stream(walled().to_bytes_without_coarse_graph(), START);
    let path = mesh.find_path(START, [170.0, 0.0, 20.0]);
    assert_eq!((path.status(), path.remainder()), (PathStatus::Unloaded, None));
    assert_eq!(walk(&mut streamer, &mut mesh, [START, Vec3::new(170.0, 0.0, 20.0)]), None);
}

#[test]
fn the_remainder_leads_from_the_end_of_the_points_to_the_goal_at_about_its_true_cost() {
    let (whole, goal) = (walled(), Vec3::new(170.0, 0.0, 20.0));
    let (_, mesh) = stream(whole.to_bytes(), START);
    let path = mesh.find_path(START, goal);
    let (points, cost) = path.remainder().unwrap();
    assert_eq!(
        (path.status(), points[0], points[points.len() - 1]),
        (PathStatus::Unloaded, path.end().unwrap().point, goal)
    );
    assert!(path.end().unwrap().point.z >= 40.0 && points.iter().any(|point| point.z >= 180.0));
    let ratio = (path.length() + cost) / whole.find_path(START, goal).length();
    assert!((0.98..1.06).contains(&ratio), "{ratio}");

    let (mut search, mut sliced) = (Search::new(), Path::new());
    search.begin_towards(&mesh, at(&mesh, START.x, START.z), goal, mesh.filter()).unwrap();
    while !search.advance(&mesh, mesh.filter(), 9).unwrap() {}
    search.path(&mesh, mesh.filter(), &mut sliced).unwrap();
    assert_eq!(sliced, path);
}

#[test]
fn a_loaded_goal_behind_the_wall_gets_a_route_from_either_search() {
    let (_, mesh) = stream(walled().to_bytes(), START);
    let ([from, to], mut path) = ([at(&mesh, 90.0, 20.0), at(&mesh, 110.0, 20.0)], Path::new());
    for find in [Query::find_path, Query::find_shortest_path] {
        assert_eq!(
            find(&mut Query::new(), &mesh, from, to, mesh.filter(), &mut path).unwrap(),
            PathStatus::Unloaded
        );
        assert!((280.0..320.0).contains(&path.remainder().unwrap().1));
    }
}

#[test]
fn links_of_the_file_count_in_their_own_direction() {
    let (mut whole, goal) = (walled(), Vec3::new(170.0, 0.0, 20.0));
    whole
        .add_link(Link::new([15.0, 0.0, 15.0], [185.0, 0.0, 15.0]).with_cost(2.0).one_way())
        .unwrap();
    let cost = |[from, to]: [Vec3; 2]| {
        let path = stream(whole.to_bytes(), from).1.find_path(from, to);
        (path.length() + path.remainder().unwrap().1)
            / whole.find_path(from, to).cost(&whole, whole.filter()).unwrap()
    };
    for ratio in
        [cost([START, goal]), cost([goal, START]), cost([Vec3::new(12.0, 0.0, 12.0), goal])]
    {
        assert!((0.97..1.1).contains(&ratio), "{ratio}");
    }
}

#[test]
fn a_wide_link_of_the_file_counts_where_it_is_not_loaded() {
    let (mut whole, goal) =
        (floor([200.0; 2], 10.0, 5.0, |x, _| (x != 102.5).then_some(0)), [170.0, 0.0, 20.0]);
    let edge = |x| [[x, 0.0, 0.0], [x, 0.0, 200.0]];
    whole.add_link(Link::wide(edge(100.0), edge(105.0))).unwrap();
    let path = stream(whole.to_bytes(), START).1.find_path(START, goal);
    let ratio = (path.length() + path.remainder().unwrap().1) / START.distance(goal.into());
    assert!((0.97..1.1).contains(&ratio), "{ratio}");
}

#[test]
fn what_the_game_has_closed_on_loaded_ground_counts() {
    let open = floor([200.0; 2], 10.0, 5.0, |_, _| Some(0));
    let (_, mut mesh) = stream(open.to_bytes(), START);
    mesh.add_override(Override::new([101.0, -1.0, 0.0], [104.0, 1.0, 49.0]).with_flags(0)).unwrap();
    let path = mesh.find_path(START, [170.0, 0.0, 20.0]);
    assert_eq!(path.end().unwrap().point.z, 50.0);
}

#[test]
fn a_small_file_has_no_graph_and_a_large_one_loads_the_same_with_it() {
    let small = floor([80.0; 2], 10.0, 5.0, |_, _| Some(0));
    assert_eq!(small.to_bytes(), small.to_bytes_without_coarse_graph());
    let (with, without) = (walled().to_bytes(), walled().to_bytes_without_coarse_graph());
    assert!((1..3000 * 400).contains(&(with.len() - without.len())));
    assert_eq!(NavMesh::from_bytes(&without).unwrap().to_bytes(), with);
    assert_eq!(NavMesh::from_bytes(&with).unwrap().to_bytes(), with);
}

/// 90 by 80 in 72 tiles, with a one-way link. A wall at about x 45 leaves a gap at z 70..80, and
/// splits one tile in two. Never rewrite it.
const KEPT: &[u8] = include_bytes!("../files/kept/coarse-graph.nav");
const KEPT_ENDS: [Vec3; 2] = [Vec3::new(12.0, 0.0, 12.0), Vec3::new(48.0, 0.0, 42.0)];

#[test]
fn the_first_file_with_a_coarse_graph_still_routes_round_its_wall() {
    let [from, to] = KEPT_ENDS;
    let path = stream(KEPT.to_vec(), from).1.find_path(from, to);
    let (points, cost) = path.remainder().unwrap();
    assert!(points.iter().any(|point| point.z >= 70.0));
    // To the wall's end at (45, 70), across it, and back down by (50, 45).
    let shortest = 33_f32.hypot(58.0) + 5.0 + 25.0 + 2_f32.hypot(3.0);
    assert!((1.0..1.15).contains(&((path.length() + cost) / shortest)), "{cost}");
    assert_eq!(NavMesh::from_bytes(KEPT).unwrap().tile_count(), 72);
}

#[test]
fn a_damaged_graph_with_a_right_checksum_is_refused_or_gives_a_walkable_path() {
    let head = 24..24 + u32::from_le_bytes(*KEPT[16..].first_chunk().unwrap()) as usize;
    let graph = KEPT.windows(4).position(|tag| tag == b"crse").unwrap() + 12..head.end;
    let (mut random, mut refused) = (Random(1), 0);
    for _ in 0..400 {
        let mut bytes = KEPT.to_vec();
        for _ in 0..=random.below(6) {
            bytes[graph.start + random.below(graph.len())] = random.below(256) as u8;
        }
        let checksum = crc32fast::hash(&bytes[head.clone()]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        if Streamer::new(Cursor::new(&bytes)).is_err() {
            refused += 1;
            continue;
        }
        let (_, mesh) = stream(bytes, KEPT_ENDS[0]);
        assert_walkable(&mesh, &mesh.find_path(KEPT_ENDS[0], KEPT_ENDS[1]), mesh.filter());
    }
    assert!((1..400).contains(&refused));
}
