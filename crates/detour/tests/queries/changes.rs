//! Run-time flags and areas, the mask, and what they do to tables.

use detour::{Link, NavMesh, Override, Path, Query, TileKey};

use crate::scenes::*;

const MIDDLE: TileKey = TileKey::new(1, 0, 0);

/// Whether the path between the two rooms goes straight through the door.
fn uses_door(mesh: &NavMesh) -> bool {
    let (from, to, mut shortest) = (at(mesh, 1.0, 1.0), at(mesh, 29.0, 1.0), Path::new());
    Query::new().find_shortest_path(mesh, from, to, mesh.filter(), &mut shortest).unwrap();
    let path = mesh.find_path(from, to);
    assert!(path.is_complete() && (path.length() == 28.0) == (shortest.length() == 28.0));
    assert_walkable(mesh, &path, mesh.filter());
    path.length() == 28.0
}

fn lock() -> Override {
    let mut lock = Override::new([13.0, -1.0, 0.0], [17.0, 1.0, 3.0]).with_flags(0);
    lock.only_area = Some(1);
    lock
}

#[test]
fn a_polygons_flags_last_as_long_as_its_tile() {
    let mut mesh = two_rooms();
    mesh.set_flags(at(&mesh, 15.0, 1.0).polygon, 0).unwrap();
    assert!(!uses_door(&mesh));
    let gap = at(&mesh, 15.0, 9.0).polygon;
    mesh.set_flags(gap, 0).unwrap();
    assert_eq!(mesh.islands().count(), 2);
    mesh.insert_tile(mesh.tile(MIDDLE).unwrap().clone()).unwrap();
    assert!(uses_door(&mesh) && mesh.set_flags(gap, 1).is_err());
}

#[test]
fn an_override_outlives_a_reload_and_a_rebake() {
    let mut mesh = two_rooms();
    let id = mesh.add_override(lock()).unwrap();
    assert_eq!(mesh.polygons().filter(|polygon| !polygon.is_open()).count(), 1);
    mesh.remove_tile(MIDDLE);
    let area = |x: f32, z: f32| if x != 15.0 || z > 8.0 { Some(0) } else { (z < 2.0).then_some(1) };
    mesh.insert_tile(lattice(
        MIDDLE,
        &[10.0, 14.0, 16.0, 20.0],
        &[0.0, 1.0, 2.0, 8.0, 10.0],
        0.0,
        area,
    ))
    .unwrap();
    assert!(!uses_door(&mesh));
    assert_eq!((mesh.remove_override(id), mesh.remove_override(id)), (Some(lock()), None));
    assert!(uses_door(&mesh));
}

#[test]
fn the_later_of_two_overrides_wins() {
    let mut mesh = two_rooms();
    let polygon = at(&mesh, 25.0, 5.0).polygon;
    let wide =
        mesh.add_override(Override::new([-99.0; 3], [99.0; 3]).with_area(7).with_flags(4)).unwrap();
    let small =
        mesh.add_override(Override::new([24.5, 0.0, 4.5], [25.5, 0.0, 5.5]).with_area(9)).unwrap();
    let state = |mesh: &NavMesh| {
        mesh.polygon(polygon).map(|polygon| (polygon.area(), polygon.flags())).unwrap()
    };
    assert_eq!(state(&mesh), (9, 4));
    let mut other = mesh.clone();
    mesh.remove_override(small);
    other.remove_override(wide);
    assert_eq!((state(&mesh), state(&other)), ((7, 4), (9, 1)));
}

#[test]
fn removing_overrides_of_any_size_leaves_what_the_others_give() {
    let (blank, mut random) = (pillars(), Random(9));
    let (mut mesh, mut ids) = (blank.clone(), Vec::new());
    for _ in 0..80 {
        let (centre, half) =
            (random.position(&blank).point, 0.3 * 2f32.powi(random.below(9) as i32));
        let (place, bits) =
            (Override::new(centre - half, centre + half), 1 + random.below(15) as u32);
        let change = [
            place.with_flags(bits),
            place.setting_flags(bits),
            place.clearing_flags(bits).with_area(bits as u8),
            place.with_area(bits as u8),
        ];
        ids.push(mesh.add_override(change[random.below(4)]).unwrap());
    }
    let states =
        |mesh: &NavMesh| mesh.polygons().map(|it| (it.flags(), it.area())).collect::<Vec<_>>();
    while !ids.is_empty() {
        mesh.remove_override(ids.swap_remove(random.below(ids.len()))).unwrap();
        let mut fresh = blank.clone();
        mesh.overrides().for_each(|(_, &change)| _ = fresh.add_override(change).unwrap());
        assert!(states(&mesh) == states(&fresh), "with {} left", ids.len());
        // A tile that comes back finds them through the index.
        let tile = blank.tiles().nth(random.below(blank.tile_count())).unwrap();
        mesh.insert_tile(tile.clone()).unwrap();
        assert!(states(&mesh) == states(&fresh), "with {} left", ids.len());
    }
}

#[test]
fn changes_are_saved_and_restored() {
    let mut mesh = two_rooms();
    mesh.add_override(lock()).unwrap();
    mesh.set_area(at(&mesh, 1.0, 9.0).polygon, 5).unwrap();
    let saved = mesh.save_changes();
    #[cfg(feature = "serde")]
    let saved = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();

    let mut other = two_rooms();
    other.set_flags(at(&other, 25.0, 5.0).polygon, 8).unwrap();
    assert_eq!(other.restore_changes(&saved).unwrap(), []);
    let state = |mesh: &NavMesh| {
        mesh.polygons().map(|polygon| (polygon.area(), polygon.flags())).collect::<Vec<_>>()
    };
    assert_eq!(state(&other), state(&mesh));

    other.insert_tile(slab(TileKey::default(), [0.0, 10.0], [0.0, 10.0], [0.0; 4])).unwrap();
    assert_eq!(other.restore_changes(&saved).unwrap(), [TileKey::default()]);
    assert!(!uses_door(&other));
}

#[test]
fn hidden_ground_is_gone_until_it_is_shown() {
    let mut mesh = two_rooms();
    let (door, count) = (at(&mesh, 15.0, 1.0), mesh.polygon_count());
    mesh.set_hidden([door.polygon], true).unwrap();
    assert_eq!((mesh.polygon_count(), mesh.height_at(door)), (count - 1, None));
    mesh.build_shortest_tables();
    assert!(!uses_door(&mesh));
    mesh.set_hidden(mesh.hidden_polygons().collect::<Vec<_>>(), false).unwrap();
    assert!(uses_door(&mesh) && mesh.has_tables());
}

#[test]
fn tables_outlive_flags_and_new_ground() {
    let mut mesh = two_rooms();
    let door = at(&mesh, 15.0, 1.0).polygon;
    mesh.set_flags(door, 0).unwrap();
    mesh.build_tables();
    assert!(!uses_door(&mesh));
    mesh.set_flags(door, 1).unwrap();
    assert!(uses_door(&mesh) && mesh.has_tables());
    mesh.build_tables();
    let ordinary = mesh.table_bytes();
    mesh.build_shortest_tables();
    assert!(
        mesh.has_shortest_tables() && mesh.table_bytes() - ordinary <= 512 * mesh.polygon_count()
    );
    mesh.set_flags(door, 0).unwrap();
    assert!(!uses_door(&mesh) && mesh.has_tables() && mesh.has_shortest_tables());
    mesh.insert_tile(mesh.tile(MIDDLE).unwrap().clone()).unwrap();
    assert!(uses_door(&mesh) && mesh.has_tables());
}

#[test]
fn tables_follow_links_that_close_or_go() {
    let mut mesh = two_rooms();
    mesh.build_tables();
    let mut link = Link::new([13.0, 0.0, 5.0], [17.0, 0.0, 5.0]);
    let id = mesh.add_link(link).unwrap();
    let links_taken =
        |mesh: &NavMesh| mesh.find_path([11.0, 0.0, 5.0], [19.0, 0.0, 5.0]).links().len();
    for flags in [0, 1] {
        link.flags = flags;
        mesh.set_link(id, link).unwrap();
        assert_eq!((links_taken(&mesh), mesh.has_tables()), (flags as usize, true));
    }
    mesh.remove_link(id);
    assert_eq!((links_taken(&mesh), mesh.has_tables()), (0, true));
}
