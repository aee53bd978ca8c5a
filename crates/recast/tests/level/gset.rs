//! RecastDemo's `.gset` files.

use recast::{GeometrySet, Partition, Vec3, Volume, VolumeEffect, VolumeShape};

use crate::assert_refused;

const FILE: &str = "f Meshes\\old town.obj
s 0.5 0.25 1.8 0.4 0.6 40 8 20 10 1.5 12 6 2 1 -9 0 -9 9 3 9 0
c 1 2 3 4 5 6 0.6 0 5 8
v 3 1 -1 5
0 0 0
4 0 0
0 0 4
";

fn read(text: &str) -> recast::Result<GeometrySet> {
    GeometrySet::from_bytes(text.as_bytes())
}

#[test]
fn cells_become_world_units() {
    let GeometrySet { level, settings, .. } = read(FILE).unwrap();
    assert_eq!(level.to_str(), Some("Meshes/old town.obj"));
    assert_eq!(
        (settings.agent_height, settings.agent_radius, settings.max_climb, settings.max_slope),
        (1.8, 0.4, 0.6, 40.0)
    );
    assert_eq!((settings.min_region_area, settings.merge_region_area), (Some(16.0), Some(100.0)));
    assert_eq!(
        (settings.max_edge_error, settings.detail_spacing, settings.detail_error),
        (Some(0.75), Some(3.0), Some(0.5))
    );
    assert_eq!(
        (settings.max_corners, settings.partition, settings.tile_size),
        (6, Partition::Monotone, 64)
    );
    assert_eq!(settings.bounds, Some([Vec3::new(-9.0, -0.25, -9.0), Vec3::new(9.0, 3.25, 9.0)]));
}

#[test]
fn the_0_corners_that_the_demo_saves_mean_6() {
    let corners = |count| read(&FILE.replace(" 12 ", count)).unwrap().settings.max_corners;
    assert_eq!([" 0 ", " 4 "].map(corners), [6, 4]);
}

#[test]
fn links_and_volumes_keep_the_demo_s_meaning() {
    let settings = read(FILE).unwrap().settings;
    let link = settings.links[0];
    assert_eq!(
        (link.end, link.radius, link.two_way, link.area, link.flags),
        (Vec3::new(4.0, 5.0, 6.0), 0.6, false, 5, 8)
    );
    let pond = VolumeShape::prism([Vec3::ZERO, Vec3::X * 4.0, Vec3::Z * 4.0], -1.0, 5.0);
    assert_eq!(settings.volumes, [Volume::area(pond, 1)]);
    assert_eq!((settings.areas[1].name.as_str(), settings.areas[1].cost), ("water", 10.0));
    assert_eq!(
        read(&FILE.replace("v 3 1", "v 3 0")).unwrap().settings.volumes[0].effect,
        VolumeEffect::Obstacle
    );
}

#[test]
fn spacing_and_line_endings_do_not_matter() {
    for ending in ["\r\n", "\r", " \n\n\t"] {
        assert_eq!(
            read(&format!("\u{feff}{}", FILE.replace('\n', ending))).unwrap(),
            read(FILE).unwrap()
        );
    }
}

#[test]
fn errors_give_the_line() {
    assert_refused(
        read(&FILE.replace(" 9 0\n", "\n")),
        "line 2: the settings record needs 21 numbers, but has 19",
    );
    assert_refused(read(&FILE.replace("0 5 8", "0 500 8")), "line 3: an area");
    assert_refused(read(&FILE.replace("v 3", "v 4")), "line 4: the file ends");
    assert_refused(read(&FILE.replace("4 0 0", "4 0")), "line 6");
    assert_refused(read(""), "names a level");
}

#[test]
fn the_level_is_found_beside_the_file() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("gset");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("old town.obj"), "").unwrap();
    std::fs::write(folder.join("town.gset"), FILE).unwrap();
    std::fs::write(folder.join("lost.gset"), "f lost.obj").unwrap();
    assert_eq!(
        GeometrySet::load(folder.join("town.gset")).unwrap().level,
        folder.join("old town.obj")
    );
    assert_refused(GeometrySet::load(folder.join("lost.gset")), "lost.obj");
}
