//! Seed points, and the least area of an island.

use recast::detour::Link;
use recast::{Baker, Removal, Settings, Shard, Vec3, VolumeShape, World};

use crate::scenes::{Soup, heights, settings};

fn closed_box_across_a_border() -> Soup {
    Soup::default().floor([0.0, 0.0], [36.0, 18.0], 0.0).cuboid([16.0, 0.0, 6.0], [22.0, 6.0, 12.0])
}

#[test]
fn a_seed_outside_a_closed_box_removes_its_floor_and_its_roof() {
    let soup = closed_box_across_a_border();
    let whole = soup.bake(&Settings::default());
    assert_eq!(heights(&whole, 18.0, 9.1), [0.0, 6.0]);

    let seeded = settings(|settings| settings.seeds.push(Vec3::new(3.0, 0.0, 3.0)));
    let pruned = soup.bake(&seeded);
    assert_eq!((heights(&pruned, 18.0, 9.1), heights(&pruned, 20.0, 9.1)), (vec![], vec![]));
    assert_eq!(pruned.islands().count(), 1);
    let report = Baker::new(&seeded).unwrap().bake(&soup.level()).unwrap().report;
    assert!(
        (f64::from(report.removed(Removal::Pruned)) - (whole.plan_area() - pruned.plan_area()))
            .abs()
            < 1e-3
    );
}

#[test]
fn only_a_link_that_leads_there_keeps_the_roof() {
    let (ground, roof) = ([14.0, 0.0, 9.0], [18.0, 6.0, 9.0]);
    for (link, kept) in [
        (Link::new(ground, roof).one_way(), vec![6.0]),
        (Link::new(roof, ground).one_way(), vec![]),
    ] {
        let mesh = closed_box_across_a_border().bake(&settings(|settings| {
            (settings.seeds, settings.links) = (vec![Vec3::new(3.0, 0.0, 3.0)], vec![link]);
        }));
        assert_eq!(mesh.link_count(), kept.len());
        assert_eq!(heights(&mesh, 18.0, 9.1), kept);
    }
}

fn without_islands_under(area: f32) -> Settings {
    settings(|settings| settings.min_island_area = area)
}

#[test]
fn small_islands_go_across_tile_borders_in_bakes_and_merges() {
    // The box's floor and roof are about 20 square units each, half in each of two tiles.
    let soup = closed_box_across_a_border();
    assert_eq!(soup.bake(&without_islands_under(14.0)).islands().count(), 3);
    let (level, settings) = (soup.level(), without_islands_under(30.0));
    let baker = Baker::new(&settings).unwrap();
    let baked = baker.bake(&level).unwrap();
    assert_eq!(baked.mesh.islands().count(), 1);
    assert!((30.0..50.0).contains(&baked.report.removed(Removal::SmallIsland)));
    let merged = Shard::merge([1, 2].map(|number| baker.bake_shard(&level, number, 2).unwrap()));
    assert_eq!(merged.unwrap().mesh.to_bytes(), baked.mesh.to_bytes());
    let answer = recast::why(&level, &settings, [18.0, 6.0, 9.0]).unwrap();
    assert_eq!(answer.removal(), Some(Removal::SmallIsland));

    let mut linked = settings.clone();
    linked.links.push(Link::new([14.0, 0.0, 9.0], [18.0, 6.0, 9.0]).one_way());
    assert_eq!(heights(&soup.bake(&linked), 18.0, 9.1), [6.0]);
    let error = recast::bake(&level, &without_islands_under(1e4)).unwrap_err().to_string();
    assert!(error.contains("min_island_area"), "{error}");
}

#[test]
fn a_live_world_hides_an_island_while_it_is_small() {
    let level = Soup::default().floor([0.0, 0.0], [24.0, 5.0], 0.0).level();
    let mut settings = without_islands_under(30.0);
    let mut world = World::new(level.clone(), &settings).unwrap();
    let (wall, far_end) =
        (VolumeShape::cuboid([15.0, -1.0, -1.0], [16.0, 2.0, 6.0]), [20.0, 0.0, 2.5]);
    let id = world.add_obstacle(wall.clone()).unwrap();
    world.update().unwrap();
    assert_eq!(world.mesh().height_at(far_end), None);
    settings.volumes.push(recast::Volume::obstacle(wall));
    let fresh = recast::bake(&level, &settings).unwrap();
    assert_eq!(world.pruned_mesh().unwrap().to_bytes(), fresh.to_bytes());

    world.remove_volume(id);
    world.update().unwrap();
    assert_eq!(world.mesh().height_at(far_end), Some(0.0));
}
