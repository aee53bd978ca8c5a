use std::io::{Cursor, Seek, SeekFrom};

use detour::{NavMesh, Override, PathStatus, StreamSettings, Streamer, TileKey, Vec3};

use crate::sample::{self, assert_same};

fn open(mesh: &NavMesh) -> (Streamer<Cursor<Vec<u8>>>, NavMesh) {
    let streamer = Streamer::new(Cursor::new(mesh.to_bytes())).unwrap();
    let empty = streamer.empty_mesh().unwrap();
    (streamer, empty)
}

fn road() -> NavMesh {
    sample::tiled((-10..10).map(|x| (x, 0)))
}

fn on_road(x: f32) -> [f32; 3] {
    [x, 0.0, 5.0]
}

fn columns(mesh: &NavMesh) -> Vec<i32> {
    let mut columns: Vec<i32> = mesh.tiles().map(|tile| tile.key().x).collect();
    columns.sort_unstable();
    columns
}

#[test]
fn tiles_follow_the_points_and_linger_within_the_margin() {
    let (mut streamer, mut mesh) = open(&road());
    let mut settings = StreamSettings::new(6.0);
    settings.margin = 10.0;
    let mut update = |points: &[f32]| {
        streamer.update(&mut mesh, points.iter().map(|&x| on_road(x)), &settings).unwrap();
        columns(&mesh)
    };
    assert_eq!(update(&[5.0]), [-1, 0, 1]);
    assert_eq!(update(&[15.0]), [-1, 0, 1, 2]);
    assert_eq!(update(&[25.0, -99.0]), [-10, 0, 1, 2, 3]);
    assert_eq!(update(&[]), [0; 0]);
}

#[test]
fn a_tile_without_ground_loads_with_its_column() {
    let mut world = road();
    world.insert_tile(detour::TileBuilder::new(TileKey::new(8, 0, 0)).build().unwrap()).unwrap();
    let (mut streamer, mut mesh) = open(&world);
    for (x, column) in [(5.0, 0), (85.0, 8)] {
        streamer.update(&mut mesh, [on_road(x)], &StreamSettings::new(1.0)).unwrap();
        assert_eq!(columns(&mesh), [column]);
    }
}

#[test]
fn a_budget_loads_the_nearest_first() {
    let (mut streamer, mut mesh) = open(&road());
    let mut settings = StreamSettings::new(20.0);
    settings.max_loads = 2;
    let update = streamer.update(&mut mesh, [on_road(8.0)], &settings).unwrap();
    assert_eq!(
        (update.loaded, update.waiting),
        (vec![TileKey::new(0, 0, 0), TileKey::new(1, 0, 0)], 3)
    );
}

#[test]
fn a_path_that_stops_at_unloaded_ground_says_so() {
    let (mut streamer, mut mesh) = open(&road());
    streamer.update(&mut mesh, [on_road(5.0), on_road(85.0)], &StreamSettings::new(6.0)).unwrap();
    for goal in [55.0, 85.0] {
        assert_eq!(mesh.find_path(on_road(5.0), on_road(goal)).status(), PathStatus::Unloaded);
    }
    streamer.update(&mut mesh, [on_road(45.0)], &StreamSettings::new(50.0)).unwrap();
    assert!(mesh.find_path(on_road(5.0), on_road(85.0)).is_complete());
}

#[test]
fn streaming_everything_from_inside_an_archive_equals_loading() {
    let whole = sample::rich();
    let mut archive = Cursor::new([b"before", &whole.to_bytes()[..], b"after"].concat());
    archive.seek(SeekFrom::Start(6)).unwrap();
    let mut streamer = Streamer::new(archive).unwrap();
    let mut mesh = streamer.empty_mesh().unwrap();
    streamer.update(&mut mesh, [Vec3::ZERO], &StreamSettings::new(f32::INFINITY)).unwrap();
    assert_same(&mesh, &whole);
    assert_eq!(mesh.loose_links().count(), 1);
}

#[test]
fn overrides_as_they_now_are_apply_to_tiles_that_load_later() {
    let (mut streamer, mut mesh) = open(&sample::rich());
    let saved = mesh.overrides().next().unwrap().0;
    mesh.remove_override(saved);
    mesh.add_override(Override::new([-2.0, -1.0, 1.0], [-1.0, 1.0, 2.0]).with_flags(0)).unwrap();
    let key = TileKey::new(-1, 0, 0);
    streamer.load_tiles(&mut mesh, &[key]).unwrap();
    assert_eq!(mesh.polygons_of(key).map(|polygon| polygon.flags()).collect::<Vec<_>>(), [1, 0]);
}

#[test]
fn a_damaged_tile_fails_when_it_is_needed_and_changes_nothing() {
    let mut bytes = road().to_bytes();
    assert!(Streamer::new(Cursor::new(&bytes[..bytes.len() - 1])).is_err());
    *bytes.last_mut().unwrap() ^= 1;
    let mut streamer = Streamer::new(Cursor::new(bytes)).unwrap();
    let (mut mesh, settings) = (streamer.empty_mesh().unwrap(), StreamSettings::new(6.0));
    streamer.update(&mut mesh, [on_road(5.0)], &settings).unwrap();
    let error = streamer.update(&mut mesh, [on_road(95.0)], &settings).unwrap_err();
    assert!(error.to_string().contains("(9, 0, layer 0)"), "{error}");
    assert!(streamer.update(&mut mesh, [on_road(f32::NAN)], &settings).is_err());
    assert_eq!(columns(&mesh), [-1, 0, 1]);
}

#[test]
fn a_door_that_the_game_shut_stays_shut_when_its_tile_comes_back() {
    let mut world = road();
    world.set_flags(world.nearest([8.0, 0.0, 2.0]).unwrap().polygon, 4).unwrap();
    let (mut streamer, mut mesh) = open(&world);
    mesh.add_override(Override::new([7.0, -1.0, 1.0], [8.0, 1.0, 2.0]).with_flags(0)).unwrap();
    streamer.load_tiles(&mut mesh, &[TileKey::new(0, 0, 0)]).unwrap();
    let flags: Vec<u32> = mesh.polygons().map(|polygon| polygon.flags()).collect();
    assert_eq!(flags, [1, 0]);
}

#[test]
fn a_streamer_refuses_a_mesh_of_another_grid_and_marks_its_own_as_streamed() {
    let (mut streamer, _) = open(&road());
    let key = TileKey::new(0, 0, 0);
    assert!(streamer.load_tiles(&mut NavMesh::new(Default::default()).unwrap(), &[key]).is_err());
    let mut whole = road();
    streamer.update(&mut whole, [on_road(5.0)], &StreamSettings::new(1.0)).unwrap();
    assert!(whole.is_streamed());
    assert_eq!(streamer.read_tile(key).unwrap(), sample::tile(0, 0));
}
