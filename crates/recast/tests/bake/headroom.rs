//! Areas under low ceilings.

use recast::detour::{AreaKind, NavMesh};
use recast::{Fit, LowCeiling, Settings, Volume, VolumeShape};

use crate::scenes::{Soup, settings};

const CROUCH: u8 = 1;
const CRAWL: u8 = 2;

fn postures(fit: Fit) -> Settings {
    settings(|settings| {
        (settings.agent_height, settings.agent_radius, settings.max_climb) = (0.5, 0.4, 0.2);
        settings.low_ceilings = vec![LowCeiling::new(1.0, CRAWL), LowCeiling::new(1.8, CROUCH)];
        settings.areas = vec![AreaKind::new(CROUCH, "crouch"), AreaKind::new(CRAWL, "crawl")];
        settings.fit = fit;
    })
}

/// Beams 3 wide across a floor, from x = 4, 11, 18 and 25. The second lies over a tile's border.
fn beams(heights: [f32; 4]) -> Soup {
    let floor = Soup::default().floor([0.0, 0.0], [32.0, 6.0], 0.0);
    heights.into_iter().zip([4.0, 11.0, 18.0, 25.0]).fold(floor, |soup, (height, x)| {
        soup.cuboid([x, height, -1.0], [x + 3.0, height + 0.3, 7.0])
    })
}

fn area_at(mesh: &NavMesh, x: f32) -> u8 {
    let place = mesh.nearest_within([x, 0.0, 3.0], [0.01, 0.2, 0.01], mesh.filter()).unwrap();
    mesh.polygon(place.polygon).unwrap().area()
}

#[test]
fn the_lowest_ceiling_that_applies_gives_the_area_out_to_a_radius() {
    for (fit, heights) in
        [(Fit::Exact, [1.83, 1.77, 1.02, 0.98]), (Fit::Cells, [1.95, 1.7, 1.15, 0.9])]
    {
        let mesh = beams(heights).bake(&postures(fit));
        assert_eq!([5.5, 12.5, 19.5, 26.5].map(|x| area_at(&mesh, x)), [0, CROUCH, CROUCH, CRAWL]);
        assert_eq!([10.2, 10.7, 14.3, 14.8].map(|x| area_at(&mesh, x)), [0, CROUCH, CROUCH, 0]);
        assert_eq!(mesh.validate(), []);
    }
}

#[test]
fn a_low_ceiling_wins_over_a_volume() {
    let mut settings = postures(Fit::Exact);
    settings.volumes.push(Volume::area(VolumeShape::cuboid([0.0, -1.0, 0.0], [32.0, 0.1, 6.0]), 9));
    let mesh = beams([1.5; 4]).bake(&settings);
    assert_eq!([2.0, 5.5].map(|x| area_at(&mesh, x)), [9, CROUCH]);
}

#[test]
fn heights_that_cannot_work_are_refused_by_name() {
    for heights in [&[f32::NAN][..], &[0.0], &[1.0; 5]] {
        let low_ceilings = heights.iter().map(|&height| LowCeiling::new(height, 1)).collect();
        let error =
            settings(|settings| settings.low_ceilings = low_ceilings).validate().unwrap_err();
        assert!(error.to_string().starts_with("low_ceilings"), "{error}");
    }
}

#[cfg(feature = "toml")]
#[test]
fn the_settings_file_gives_them_with_their_areas() {
    let text = "[[area]]\nname = 'crouch'\nheadroom_under = 1.8\n\
                [[link]]\nstart = [0, 0, 0]\nend = [1, 0, 0]\nmax_radius = 0.5";
    let file = recast::SettingsFile::from_toml(text).unwrap();
    assert_eq!(file.profiles[0].settings.low_ceilings, [LowCeiling::new(1.8, 1)]);
    assert_eq!(file.profiles[0].settings.links[0].max_radius, Some(0.5));
    let written = file.to_toml().unwrap();
    assert!(written.contains("headroom_under = 1.8"), "{written}");
    assert_eq!(recast::SettingsFile::from_toml(&written).unwrap(), file);
}
