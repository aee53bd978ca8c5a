//! Bakes that are split into shards and merged.

use recast::detour::Link;
use recast::{
    Baker, GeneratedLinkSettings, Level, Removal, Selector, Settings, Shard, Vec3, Volume,
};

use crate::*;

/// Roofs of several heights with gaps between them, and one too high to reach.
fn roofs() -> Level {
    let roof = |index: u8| {
        let (x, z) = (f32::from(index % 5) * 9.5, f32::from(index / 5) * 9.5);
        [
            [x, -9.0, z],
            [x + 8.2, if index == 7 { 20.0 } else { f32::from(index * 7 % 4) * -0.9 }, z + 8.2],
        ]
    };
    blocks(&(0..20).map(roof).collect::<Vec<_>>())
}

fn shard(level: &Level, settings: &Settings, number: u32, count: u32) -> Shard {
    Shard::from_bytes(
        &Baker::new(settings).unwrap().bake_shard(level, number, count).unwrap().to_bytes(),
    )
    .unwrap()
}

#[test]
fn merged_shards_equal_the_single_bake_with_its_links_and_pruning() {
    let level = roofs();
    let settings = settings(|settings| {
        (settings.tile_size, settings.generated_links) =
            (32, Some(GeneratedLinkSettings::default()));
        settings.seeds.push(Vec3::new(4.0, 0.0, 4.0));
        settings.links.push(Link::new([4.0, 0.0, 4.0], [42.0, 0.0, 4.0]));
        settings.volumes.push(Volume::obstacle(crate_at(13.0, 4.0)));
    });
    let single = Baker::new(&settings).unwrap().bake(&level).unwrap();
    assert!(single.mesh.link_count() > 20 && single.report.removed(Removal::Pruned) > 30.0);
    for count in [1, 3, 50] {
        let merged =
            Shard::merge((1..=count).rev().map(|number| shard(&level, &settings, number, count)))
                .unwrap();
        assert!(merged.mesh.to_bytes() == single.mesh.to_bytes(), "{count} shards");
        assert!(
            Removal::ALL
                .iter()
                .all(|&reason| merged.report.removed(reason) == single.report.removed(reason))
        );
    }
}

#[test]
fn shares_are_about_equal() {
    let tiles = [1, 2, 3, 4]
        .map(|number| shard(&floor(190.0), &Settings::default(), number, 4).mesh().tile_count());
    assert!(tiles.iter().all(|tiles| (18..=30).contains(tiles)), "{tiles:?}");
}

#[test]
fn a_missing_repeated_or_mismatched_shard_is_refused_by_name() {
    let (level, plain) = (floor(30.0), Settings::default());
    let own = |number| shard(&level, &plain, number, 3);
    let refusal = |second: Vec<Shard>| {
        Shard::merge([own(1), own(3)].into_iter().chain(second)).unwrap_err().to_string()
    };
    assert_eq!(refusal(vec![]), "shard 2/3 is missing");
    assert_eq!(refusal(vec![own(2), own(2)]), "shard 2/3 repeats shard 2/3");
    assert_eq!(
        refusal(vec![shard(&level, &plain, 2, 4)]),
        "shard 2/4 splits the bake differently than shard 1/3"
    );
    let steep = settings(|settings| settings.max_slope = 50.0);
    assert_eq!(
        refusal(vec![shard(&level, &steep, 2, 3)]),
        "shard 2/3 was baked with a different `max_slope` than shard 1/3"
    );
    let mut flooded = level.clone();
    flooded.set_area(Selector::All, 1);
    assert_eq!(
        refusal(vec![shard(&flooded, &plain, 2, 3)]),
        "shard 2/3 was baked from a different level than shard 1/3"
    );

    let mut bytes = own(2).to_bytes();
    bytes[12..16].fill(0);
    assert!(Shard::from_bytes(&bytes).is_err());
    mend_checksum(&mut bytes);
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("old.shard");
    std::fs::write(&path, bytes).unwrap();
    assert!(
        refusal(vec![Shard::load(path).unwrap()])
            .contains("old.shard) comes from version 0 of the baker")
    );

    assert!(
        Shard::merge([shard(&level, &plain, 1, u32::MAX)])
            .unwrap_err()
            .to_string()
            .contains("more are missing")
    );
    assert!(
        Shard::merge([]).is_err() && Baker::new(&plain).unwrap().bake_shard(&level, 0, 3).is_err()
    );
}

/// No field is at its default, so a field that a later release renames or drops shows.
fn every_setting() -> Settings {
    let text = r#"{
        "fit": "cells", "agent_height": 1.8, "agent_radius": 0.5, "max_climb": 0.6, "max_slope": 50, "cell_size": 0.25,
        "cell_height": 0.125, "tile_size": 32, "filter_low_obstacles": false, "filter_ledges": false,
        "filter_low_ceilings": false, "smooth_areas": true, "partition": "layers", "min_region_area": 1,
        "merge_region_area": 2, "max_edge_length": 8, "max_edge_error": 0.4, "max_corners": 5,
        "detail_spacing": 2, "detail_error": 0.1, "bounds": [[0, -1, 0], [11, 1, 11]], "seeds": [[2, 0, 2]],
        "areas": [{"id": 1, "name": "water", "cost": 2, "flags": 3}],
        "volumes": [
            {"shape": {"cylinder": {"base": [5, 0, 5], "radius": 1, "height": 2}}, "effect": "obstacle", "margin": 0.5},
            {"shape": {"prism": {"outline": [[0, 0], [0, 3], [3, 0]], "low": -1, "high": 1}}, "effect": {"area": 1}}
        ],
        "links": [{"start": [1, 0, 1], "end": [9, 0, 9], "radius": 0.7, "two_way": false, "cost": 3, "area": 1, "flags": 2, "user_id": 9}],
        "generated_links": {"max_drop": 3, "max_rise": 1, "max_distance": 2, "arc_height": 1, "spacing": 3, "min_saving": 4, "area": 1, "flags": 2}
    }"#;
    serde_json::from_str(text).unwrap()
}

/// Share 1 of 2 of a floor of side 12 under [`every_setting`]. Every later release must read it.
#[test]
fn a_shard_saved_in_version_1_still_loads() {
    let kept = Shard::from_bytes(include_bytes!("version-1.shard")).unwrap();
    assert_eq!((kept.number(), kept.count()), (1, 2));
    assert!(is_ground(kept.mesh(), 2.0, 2.0) && !is_ground(kept.mesh(), 5.0, 5.0));
    let merged = Shard::merge([kept, shard(&floor(12.0), &every_setting(), 2, 2)]).unwrap().mesh;
    assert!(merged.to_bytes() == recast::bake(&floor(12.0), &every_setting()).unwrap().to_bytes());
}

/// Both shares, as release 0.1.0 wrote them.
#[test]
fn a_whole_set_from_the_first_release_merges() {
    let files = [&include_bytes!("version-1.shard")[..], include_bytes!("version-1-second.shard")];
    let merged = Shard::merge(files.map(|bytes| Shard::from_bytes(bytes).unwrap())).unwrap().mesh;
    assert!(merged.to_bytes() == recast::bake(&floor(12.0), &every_setting()).unwrap().to_bytes());
}
