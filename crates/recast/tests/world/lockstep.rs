//! Worlds that are saved or rolled back go on bit for bit like those that are not.

use std::fmt::Write;

use proptest::prelude::*;
use recast::detour::{Link, Override, Path, Query, Revision};
use recast::{GeneratedLinkSettings, World};

use crate::*;

/// A kind of edit, a place, and a choice among the things that are there.
type Edit = (u8, f32, f32, usize);

/// Nine tiles, with a deck that only links reach and a tower that nothing does.
fn town(has_links: bool) -> World {
    let mut level = floor(28.0);
    let decks = [[[12.0, 0.0, 12.0], [18.0, 1.2, 18.0]], [[22.0, 0.0, 2.0], [27.0, 9.0, 7.0]]];
    level.append(&blocks(&decks)).unwrap();
    let settings = settings(|settings| {
        settings.tile_size = 32;
        settings.seeds.push(Vec3::new(2.0, 0.0, 26.0));
        settings.generated_links = has_links.then(GeneratedLinkSettings::default);
    });
    World::new(level, &settings).unwrap()
}

fn pick<T>(things: impl Iterator<Item = T>, choice: usize) -> Option<T> {
    let things: Vec<T> = things.collect();
    let place = choice.checked_rem(things.len())?;
    things.into_iter().nth(place)
}

fn apply(world: &mut World, (kind, x, z, choice): Edit) -> Option<()> {
    let here = Vec3::new(x, 0.0, z);
    let volume = pick(world.volumes().map(|(id, _)| id), choice);
    let link = pick(world.mesh().links().map(|(id, &link)| (id, link)), choice);
    let change = pick(world.mesh().overrides().map(|(id, _)| id), choice);
    let polygon = world.mesh().nearest(here).map(|place| place.polygon);
    let tile = pick(world.tile_keys(), choice)?;
    match kind {
        0..3 => _ = world.add_obstacle(VolumeShape::cylinder(here, 2.0, 3.0)).unwrap(),
        3 => world.move_volume(volume?, crate_at(x, z)).unwrap(),
        4 => _ = world.remove_volume(volume?),
        5 => {
            _ = world
                .add_geometry(floor(5.0), Affine3A::from_translation(here.with_y(0.5)))
                .unwrap()
        }
        6 => world.unload_tile(tile),
        7 => world.tile_keys().collect::<Vec<_>>().into_iter().for_each(|key| world.load_tile(key)),
        8 => _ = world.mesh_mut().add_link(Link::new(here, [z, 0.0, x]).with_cost(3.0)).unwrap(),
        9 => _ = world.mesh_mut().remove_link(link?.0),
        10 => world.mesh_mut().set_link(link?.0, link?.1.with_flags(choice as u32 % 3)).unwrap(),
        11 => {
            let lock = Override::new(here - 1.0, here + 1.0).with_flags(choice as u32 % 3);
            world.mesh_mut().add_override(lock).unwrap();
        }
        12 => _ = world.mesh_mut().remove_override(change?),
        13 => world.mesh_mut().set_area(polygon?, 5).unwrap(),
        14 => world.mesh_mut().set_hidden([polygon?], true).unwrap(),
        15 => world.mesh_mut().build_tables(),
        16 => world.mesh_mut().build_shortest_tables(),
        17 => drop(world.take_jobs()),
        18 => world.mesh_mut().set_manual_repair(choice % 2 == 0),
        19..23 => _ = world.update_some(1 + choice % 2).unwrap(),
        _ => _ = world.update().unwrap(),
    }
    Some(())
}

/// All that a game can see, with every float written in full.
fn observe(world: &World, earlier: Revision) -> String {
    let (mesh, mut text) = (world.mesh(), String::new());
    let mut note = |seen: &dyn std::fmt::Debug| writeln!(text, "{seen:?}").unwrap();
    note(&(world.pending_tiles(), mesh.revision(), mesh.is_streamed()));
    note(&(mesh.has_tables(), mesh.has_shortest_tables(), mesh.has_manual_repair()));
    note(&mesh.tiles_changed_since(earlier).map(Vec::from_iter));
    note(&mesh.overrides().collect::<Vec<_>>());
    note(&mesh.hidden_polygons().collect::<Vec<_>>());
    mesh.links().for_each(|(id, link)| note(&(id, link, mesh.link_ends(id))));
    mesh.polygons_in_box([-999.0; 3], [999.0; 3], mesh.filter(), |polygon| {
        note(&(polygon.id(), polygon.area(), polygon.flags(), mesh.islands().of(polygon)));
        note(&(mesh.changed_since(polygon.id(), earlier), polygon.portals().collect::<Vec<_>>()));
    });
    let ends = [[1.0, 1.0], [26.0, 26.0], [3.0, 25.0], [15.0, 15.0], [20.0, 2.0]];
    let ends: Vec<_> = ends.iter().filter_map(|&[x, z]| mesh.nearest([x, 0.0, z])).collect();
    let (mut query, mut path) = (Query::new(), Path::new());
    for (&from, &to) in ends.iter().flat_map(|from| ends.iter().map(move |to| (from, to))) {
        query.find_path(mesh, from, to, mesh.filter(), &mut path).unwrap();
        note(&path);
        query.find_shortest_path(mesh, from, to, mesh.filter(), &mut path).unwrap();
        note(&path);
    }
    text
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn saving_or_rolling_back_before_every_edit_changes_nothing(
        has_links: bool,
        edits in prop::collection::vec((0..25_u8, 1.0..27_f32, 1.0..27_f32, 0..99_usize), 40),
    ) {
        let mut plain = town(has_links);
        let (mut saved, mut rolled_back) = (plain.clone(), plain.clone());
        let mut revisions = vec![plain.mesh().revision()];
        for (step, &edit) in edits.iter().enumerate() {
            saved = World::from_bytes(&saved.to_bytes()).unwrap();
            let checkpoint = rolled_back.clone();
            apply(&mut rolled_back, edits[edits.len() - 1 - step]);
            rolled_back.update().unwrap();
            rolled_back = checkpoint;
            let [plain_sees, saved_sees, rolled_back_sees] =
                [&mut plain, &mut saved, &mut rolled_back].map(|world| {
                    apply(world, edit);
                    observe(world, revisions[step.saturating_sub(3)])
                });
            for other in [saved_sees, rolled_back_sees] {
                for (expected, found) in plain_sees.lines().zip(other.lines()) {
                    prop_assert_eq!(expected, found, "step {}", step);
                }
            }
            revisions.push(plain.mesh().revision());
        }
    }
}

#[test]
fn a_reader_notices_that_a_rolled_back_world_has_gone_another_way() {
    let mut world = World::new(floor(60.0), &Settings::default()).unwrap();
    let checkpoint = world.clone();
    world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    world.update().unwrap();
    let seen = world.mesh().revision();

    world = checkpoint;
    for x in [45.0, 50.0] {
        world.add_obstacle(crate_at(x, 50.0)).unwrap();
        world.update().unwrap();
        let (mesh, unblocked) = (world.mesh(), world.mesh().nearest([5.0, 0.0, 5.0]).unwrap());
        assert!(mesh.tiles_changed_since(seen).is_none());
        assert!(mesh.changed_since(unblocked.polygon, seen));
    }
}

#[test]
fn a_job_that_was_out_when_a_world_was_cloned_is_not_lost_to_either() {
    let mut world = World::new(floor(15.0), &Settings::default()).unwrap();
    world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    let jobs = world.take_jobs();
    let mut clone = world.clone();
    world.apply(jobs.into_iter().map(|job| job.run())).unwrap();
    clone.update_some(9).unwrap();
    assert!(!is_ground(world.mesh(), 5.0, 5.0) && !is_ground(clone.mesh(), 5.0, 5.0));
}
