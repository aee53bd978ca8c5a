//! Random triangles and settings through the whole bake.

use recast::detour::FaultKind;
use recast::{Error, Fit, Vec3, Volume, VolumeShape};

use crate::outlines::check_stages;
use crate::scenes::{PARTITIONS, Random, Soup, settings};

fn clutter(random: &mut Random) -> Soup {
    let mut soup = Soup::default().floor([-2.0, -2.0], [14.0, 14.0], 0.0);
    let snap = random.pick(&[1e-3, 0.25, 1.0]);
    for _ in 0..random.pick(&[5, 30, 150]) {
        let (at, size) =
            (random.point([-2.0, -1.0, -2.0], [14.0, 6.0, 14.0]), random.pick(&[0.3, 2.0, 8.0]));
        let rise = size * random.pick(&[0.0, 0.2, 1.0]);
        let corners = [(); 3].map(|()| {
            ((at + random.point([-size, -rise, -size], [size, rise, size])) / snap).round() * snap
        });
        soup.0.push(corners);
        if random.pick(&[false, false, true]) {
            soup = soup
                .cuboid(at.with_y(0.0).into(), (at + Vec3::splat(random.between(0.1, 2.0))).into());
        }
    }
    if random.pick(&[false, true]) {
        soup.helix([6.0, 6.0], [random.pick(&[0.0, 1.5]), 4.0], 2.5, random.between(1.0, 4.0))
    } else {
        soup
    }
}

#[test]
fn any_soup_with_any_settings_bakes_soundly() {
    let seeds = std::env::var("BAKE_SEEDS").map_or(150, |count| count.parse().unwrap());
    for (seed, fit) in (0..seeds).flat_map(|seed| [(seed, Fit::Exact), (seed, Fit::Cells)]) {
        println!("seed {seed}, {fit:?}");
        let mut random = Random(seed);
        let level = clutter(&mut random).level();
        let settings = settings(|settings| {
            (settings.fit, settings.fill_closed_shapes) = (fit, seed % 4 == 0);
            settings.cell_size = Some(0.25);
            settings.agent_radius = random.pick(&[0.0, 0.0, 0.25, 0.5]);
            settings.agent_height = random.pick(&[0.5, 2.0]);
            settings.max_climb = random.pick(&[0.0, 0.4, 0.9, 3.0]);
            settings.max_slope = random.pick(&[30.0, 45.0, 90.0]);
            settings.tile_size = random.pick(&[8, 21, 64]);
            settings.filter_ledges = random.pick(&[true, false]);
            settings.filter_low_ceilings = random.pick(&[true, true, false]);
            settings.smooth_areas = random.pick(&[true, false]);
            settings.partition = random.pick(&PARTITIONS);
            settings.min_region_area = random.pick(&[None, Some(0.0)]);
            settings.merge_region_area = random.pick(&[None, Some(0.0), Some(1e6)]);
            settings.max_edge_error = random.pick(&[None, Some(0.0), Some(5.0)]);
            settings.max_corners = random.pick(&[3, 4, 6]);
            settings.detail_spacing = random.pick(&[None, Some(0.0), Some(0.25)]);
            for area in 0..random.pick(&[0, 6]) {
                let shape = VolumeShape::turned_cuboid(
                    random.point([0.0; 3], [12.0, 2.0, 12.0]),
                    random.point([0.1; 3], [3.0; 3]),
                    random.between(0.0, 3.0),
                );
                settings.volumes.push(Volume::area(shape, area));
            }
        });
        check_stages(&level, &settings);
        match recast::bake(&level, &settings) {
            Ok(mesh) => {
                // Storeys within two climbs of each other may truly meet, over the edge of a step.
                let apart = settings.filter_low_ceilings
                    && settings.agent_height > 2.0 * settings.max_climb;
                let mut faults = mesh.validate();
                faults.retain(|fault| apart || !matches!(fault.kind, FaultKind::Overlap(..)));
                assert_eq!(faults.first().map(ToString::to_string), None, "{settings:?}");
            }
            Err(error) => assert!(matches!(error, Error::NothingWalkable(_)), "{error}"),
        }
    }
}
