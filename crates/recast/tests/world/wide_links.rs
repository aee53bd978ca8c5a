//! Generated links that are as wide as their ledges.

use recast::detour::{Link, NavMesh};
use recast::{Baker, GeneratedLinkSettings, Settings, Volume, VolumeShape, World};

use crate::links::{decks, links};
use crate::*;

fn wide() -> Settings {
    settings(|settings| settings.generated_links.get_or_insert_default().wide = true)
}

/// The least and the greatest z of each link's start.
fn spans(mesh: &NavMesh) -> Vec<[f32; 2]> {
    let span = |link: &Link| {
        let [a, b] = link.edges().map_or([link.start; 2], |edges| edges[0]);
        [a.z.min(b.z), a.z.max(b.z)]
    };
    links(mesh).iter().map(span).collect()
}

#[test]
fn a_gap_a_drop_and_a_low_ledge_need_one_link_each() {
    for (gap, height, two_way) in [(1.5, 0.0, true), (0.0, -3.5, false), (0.0, -1.2, true)] {
        let mesh = recast::bake(&decks(gap, height, &[]), &wide()).unwrap();
        assert!(matches!(spans(&mesh)[..], [[..1.2, 28.8..30.0]]), "{:?}", links(&mesh));
        assert_eq!(links(&mesh)[0].two_way, two_way);
        for z in [2.0, 9.3, 19.2, 28.0] {
            let path = mesh.find_path([5.0, 0.0, z], [20.0, height, z]);
            assert!((path.plan_length() - 15.0).abs() < 0.01, "{path:?}");
        }
    }
}

#[test]
fn a_thin_pole_anywhere_divides_the_link() {
    for z in [14.0, 14.2, 14.4, 14.6, 14.8] {
        let pole = [[10.7, -5.0, z], [10.71, 9.0, z + 0.01]];
        let spans = spans(&recast::bake(&decks(1.5, 0.0, &[pole]), &wide()).unwrap());
        let [[_, before], [after, _]] = spans[..] else { panic!("{spans:?}") };
        assert!(
            (0.4..1.5).contains(&(z - before)) && (0.4..1.5).contains(&(after - z)),
            "{spans:?}"
        );
    }
}

#[test]
fn an_edit_leaves_the_clear_stretches_and_saves_keep_them() {
    let level = decks(1.5, 0.0, &[]);
    let mut world = World::new(level.clone(), &wide()).unwrap();
    assert_eq!(links(world.mesh()), links(&recast::bake(&level, &wide()).unwrap()));
    let (id, &link) = world.mesh().links().next().unwrap();
    world.mesh_mut().set_link(id, link.with_flags(5)).unwrap();

    let wall = VolumeShape::cuboid([10.7, 0.0, 10.0], [10.8, 2.0, 20.0]);
    let wall = world.add_volume(Volume::obstacle(wall)).unwrap();
    world.update().unwrap();
    let parted = spans(world.mesh());
    assert!(matches!(parted[..], [[..1.2, 8.0..9.6], [20.4..22.0, 28.8..30.0]]), "{parted:?}");

    let mut restored = World::from_bytes(&world.to_bytes()).unwrap();
    for world in [&mut world, &mut restored] {
        assert_eq!(spans(world.mesh()), parted);
        world.remove_volume(wall).unwrap();
        world.update().unwrap();
        assert_eq!(links(world.mesh()), [link.with_flags(5)]);
    }
    assert_eq!(restored.mesh().revision(), world.mesh().revision());
}

#[test]
fn shards_merge_to_the_same_links() {
    let (level, mut settings) = (decks(1.5, 0.0, &[]), wide());
    settings
        .links
        .push(Link::wide([[1.0, 0.0, 1.0], [1.0, 0.0, 9.0]], [[3.0, 0.0, 1.0], [3.0, 0.0, 9.0]]));
    let baker = Baker::new(&settings).unwrap();
    let shards = [1, 2].map(|number| baker.bake_shard(&level, number, 2).unwrap());
    let shards = shards.map(|shard| recast::Shard::from_bytes(&shard.to_bytes()).unwrap());
    let merged = recast::Shard::merge(shards).unwrap().mesh;
    assert_eq!(merged.link_count(), 2);
    assert_eq!(merged.to_bytes(), recast::bake(&level, &settings).unwrap().to_bytes());
}

#[test]
fn the_setting_is_stored_only_where_it_is_set() {
    let released = (4f32, 1.25f32, 4f32, 0.5f32, 4f32, 5f32, 0u8, 1u32);
    assert_eq!(
        bincode::serialize(&GeneratedLinkSettings::default()).unwrap(),
        bincode::serialize(&released).unwrap()
    );
    let both = [wide().generated_links.unwrap(), GeneratedLinkSettings::default()];
    assert_eq!(
        bincode::deserialize::<[GeneratedLinkSettings; 2]>(&bincode::serialize(&both).unwrap())
            .unwrap(),
        both
    );
}
