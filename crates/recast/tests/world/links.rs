//! Generated drops and jumps.

use recast::detour::{Link, NavMesh};
use recast::{GeneratedLinkSettings, Level, Settings, Vec3, Volume, VolumeShape, World};

use crate::*;

fn with_generated_links() -> Settings {
    settings(|settings| settings.generated_links = Some(GeneratedLinkSettings::default()))
}

pub(crate) fn links(mesh: &NavMesh) -> Vec<Link> {
    let mut links: Vec<Link> = mesh.links().map(|(_, link)| *link).collect();
    links.sort_by(|a, b| (a.start.z, a.start.x).partial_cmp(&(b.start.z, b.start.x)).unwrap());
    links
}

fn bake(level: &Level, settings: &Settings) -> Vec<Link> {
    let mesh = recast::bake(level, settings).unwrap();
    assert_eq!(mesh.loose_links().count(), 0);
    links(&mesh)
}

/// Two decks 30 deep. The first ends at x = 10 and height 0; the second starts a gap further on.
pub(crate) fn decks(gap: f32, height: f32, extra: &[[[f32; 3]; 2]]) -> Level {
    let decks =
        [[[0.0, -20.0, 0.0], [10.0, 0.0, 30.0]], [[10.0 + gap, -20.0, 0.0], [25.0, height, 30.0]]];
    blocks(&[&decks, extra].concat())
}

#[test]
fn a_gap_is_jumped_both_ways_at_even_spacing() {
    let links = bake(&decks(1.5, 0.0, &[]), &with_generated_links());
    assert!(
        links
            .iter()
            .all(|link| link.two_way && (link.start.x - 10.75) * (link.end.x - 10.75) < 0.0)
    );
    assert!((6..=8).contains(&links.len()), "{links:?}");
    assert!(
        links.windows(2).all(|pair| (3.9..8.0).contains(&(pair[1].start.z - pair[0].start.z))),
        "{links:?}"
    );
}

#[test]
fn a_drop_goes_one_way_and_a_low_ledge_both() {
    for (height, two_way) in [(-3.5, false), (-1.2, true)] {
        let mesh = recast::bake(&decks(0.0, height, &[]), &with_generated_links()).unwrap();
        let (top, bottom) = ([5.0, 0.0, 15.0], [20.0, height, 15.0]);
        assert_eq!((connects(&mesh, top, bottom), connects(&mesh, bottom, top)), (true, two_way));
    }
}

#[test]
fn leaps_stay_within_the_height_and_the_distance() {
    assert_eq!(bake(&decks(3.5, 0.0, &[]), &with_generated_links()), []);
    assert_eq!(bake(&decks(0.0, -4.5, &[]), &with_generated_links()), []);
    let mut bold = GeneratedLinkSettings::default();
    (bold.max_distance, bold.max_drop, bold.area, bold.flags) = (7.0, 5.0, 5, 8);
    let links =
        bake(&decks(3.5, -4.5, &[]), &settings(|settings| settings.generated_links = Some(bold)));
    assert!(!links.is_empty() && links.iter().all(|link| (link.area, link.flags) == (5, 8)));
    bold.spacing = -1.0;
    let error = settings(|settings| settings.generated_links = Some(bold)).validate().unwrap_err();
    assert!(error.to_string().starts_with("generated_links.spacing"));
}

#[test]
fn a_thin_rail_a_row_of_bars_a_low_beam_or_an_obstacle_blocks_the_arc() {
    let rail = vec![[[10.7, 1.0, -1.0], [10.71, 1.01, 31.0]]];
    let beam = vec![[[10.6, 2.3, -1.0], [10.9, 9.0, 31.0]]];
    let bars = (0..45)
        .map(|bar| [[10.7, -5.0, bar as f32 * 0.7], [10.71, 9.0, bar as f32 * 0.7 + 0.01]])
        .collect();
    for extra in [rail, beam, bars] {
        assert_eq!(bake(&decks(1.5, 0.0, &extra), &with_generated_links()), []);
    }
    assert_ne!(
        bake(&decks(1.5, 0.0, &[[[10.6, 2.7, -1.0], [10.9, 9.0, 31.0]]]), &with_generated_links()),
        []
    );
    let mut recipe = with_generated_links();
    recipe.volumes.push(Volume::obstacle(VolumeShape::cuboid([10.7, 0.0, 0.0], [10.8, 2.0, 30.0])));
    assert_eq!(bake(&decks(1.5, 0.0, &[]), &recipe), []);
}

#[test]
fn no_link_lies_beside_a_bridge_or_round_a_pillar() {
    let extra = [
        [[9.0, -1.0, 0.0], [13.0, 0.0, 4.0]],
        [[4.0, 0.0, 14.0], [5.0, 0.3, 15.0]],
        [[4.0, 0.0, 20.0], [5.0, 3.0, 21.0]],
    ];
    let links = bake(&decks(1.5, 0.0, &extra), &with_generated_links());
    assert!(
        !links.is_empty() && links.iter().all(|link| link.start.z > 5.5 && link.start.x > 8.0),
        "{links:?}"
    );
}

#[test]
fn ground_that_only_a_drop_reaches_is_not_pruned() {
    for (seed, expected) in [([5.0, 0.0, 15.0], [true, true]), ([20.0, -3.0, 15.0], [false, true])]
    {
        let mut recipe = with_generated_links();
        recipe.seeds.push(Vec3::from(seed));
        let level = decks(0.0, -3.0, &[]);
        for mesh in
            [&recast::bake(&level, &recipe).unwrap(), World::new(level, &recipe).unwrap().mesh()]
        {
            assert_eq!([5.0, 20.0].map(|x| is_ground(mesh, x, 15.0)), expected);
        }
    }
}

#[test]
fn a_world_checks_its_links_again_and_regenerates_them_on_request() {
    let level = decks(1.5, 0.0, &[]);
    let mut world = World::new(level.clone(), &with_generated_links()).unwrap();
    let original = links(world.mesh());
    assert_eq!(original, bake(&level, &with_generated_links()));

    // It hangs in the gap, so no tile changes.
    let curtain = VolumeShape::cuboid([10.7, 0.0, 0.0], [10.8, 2.0, 14.0]);
    let id = world.add_obstacle(curtain.clone()).unwrap();
    assert_eq!(world.update().unwrap().tiles(), []);
    let beyond: Vec<Link> = original.iter().copied().filter(|link| link.start.z > 14.45).collect();
    assert_eq!(links(world.mesh()), beyond);
    let mut world = World::from_bytes(&world.to_bytes()).unwrap();
    world.remove_volume(id).unwrap();
    world.update().unwrap();
    assert_eq!(links(world.mesh()), original);

    world.add_obstacle(curtain.clone()).unwrap();
    world.regenerate_links().unwrap();
    let mut recipe = with_generated_links();
    recipe.volumes.push(Volume::obstacle(curtain));
    assert_eq!(links(world.mesh()), bake(&level, &recipe));
}

#[test]
fn a_generated_link_that_the_game_removed_stays_removed() {
    let mut world = World::new(decks(1.5, 0.0, &[]), &with_generated_links()).unwrap();
    let (count, first) = (world.mesh().link_count(), world.mesh().links().next().unwrap().0);
    world.mesh_mut().remove_link(first).unwrap();
    let wall =
        world.add_obstacle(VolumeShape::cuboid([10.5, 0.0, 0.0], [11.0, 5.0, 30.0])).unwrap();
    world.update().unwrap();
    assert_eq!(world.mesh().link_count(), 0);
    world.remove_volume(wall);
    world.update().unwrap();
    let loaded = World::from_bytes(&world.to_bytes()).unwrap();
    assert_eq!([world, loaded].map(|world| world.mesh().link_count()), [count - 1; 2]);
}

#[test]
fn a_bake_that_is_cancelled_at_its_last_tile_generates_no_links() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let (settings, cancel) = (with_generated_links(), AtomicBool::new(false));
    let baker = recast::Baker::new(&settings).unwrap().threads(1).cancel_flag(&cancel);
    let baker = baker.on_progress(|tiles| cancel.store(tiles.done == tiles.total, Relaxed));
    assert!(matches!(baker.bake(&decks(1.5, 0.0, &[])), Err(recast::Error::Cancelled)));
}
