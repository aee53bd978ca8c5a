//! `why` and an empty bake's error agree with the mesh, and with each other.

use recast::{Baker, Explanation, Fit, Removal, Selector, Shard, Vec3};

use crate::scenes::{Random, Soup, covers, settings};

const FITS: [Fit; 2] = [Fit::Exact, Fit::Cells];

fn yard() -> Soup {
    Soup::default().floor([0.0, 0.0], [24.0, 24.0], 0.0)
}

#[test]
fn why_agrees_with_the_mesh_and_names_the_outlines_error() {
    let tower = Soup::default().cuboid([-4.0, 0.0, -4.0], [4.0, 3.0, 4.0]);
    let turn = recast::glam::Quat::from_rotation_y(0.3);
    let soup =
        Soup([yard().0, tower.map(|point| turn * point + Vec3::new(15.0, 0.0, 15.0)).0].concat());
    for fit in FITS {
        let settings = settings(|settings| settings.fit = fit);
        let (level, mesh, mut random) = (soup.level(), soup.bake(&settings), Random(3));
        let (mut taken_in, mut left_out) = (0, 0);
        for _ in 0..600 {
            // Round the tower's foot and its top, where the outlines are simplified.
            let (y, off_centre) = random.pick(&[(0.0, 4.8), (3.0, 3.2)]);
            let offset =
                Vec3::new(random.between(-4.0, 4.0), y, off_centre + random.between(-0.4, 0.4));
            let point = turn * offset + Vec3::new(15.0, 0.0, 15.0);
            let answer = recast::why(&level, &settings, point).unwrap();
            assert_eq!(
                answer.removal().is_none(),
                covers(&mesh, point.into()),
                "{point}: {answer}"
            );
            let is_taken_in = matches!(answer, Explanation::Walkable { despite: Some(_), .. });
            let is_left_out = answer.removal() == Some(Removal::OutlineError);
            assert_eq!(answer.to_string().contains("max_edge_error"), is_taken_in || is_left_out);
            taken_in += usize::from(is_taken_in);
            left_out += usize::from(is_left_out);
        }
        assert!(fit == Fit::Exact || (taken_in > 0 && left_out > 0), "{taken_in}, {left_out}");
    }
}

#[test]
fn marked_parts_are_unwalkable_and_not_too_steep() {
    let deck = Soup::default().floor([3.0, 3.0], [9.0, 9.0], 5.0);
    let mut level = deck.cuboid([12.0, 0.0, 12.0], [15.0, 1.6, 15.0]).level();
    level.set_walkable(Selector::All, false);
    level.append(&yard().level()).unwrap();
    for fit in FITS {
        let settings = settings(|settings| settings.fit = fit);
        for point in [[6.0, 5.0, 6.0], [13.0, 1.6, 13.0]] {
            assert_eq!(
                recast::why(&level, &settings, point).unwrap().removal(),
                Some(Removal::Unwalkable)
            );
        }
        let baker = Baker::new(&settings).unwrap();
        let merged =
            Shard::merge([1, 2].map(|number| baker.bake_shard(&level, number, 2).unwrap()));
        for report in [baker.bake(&level).unwrap().report, merged.unwrap().report] {
            assert!((report.removed(Removal::Unwalkable) - 45.0).abs() < 1e-3, "{report}");
            assert_eq!(report.removed(Removal::TooSteep), 0.0);
        }
    }
    level.set_walkable(Selector::All, false);
    let error = recast::bake(&level, &Default::default()).unwrap_err().to_string();
    assert!(error.contains("marked unwalkable"), "{error}");
}

#[test]
fn rooms_that_are_too_low_are_blamed_before_the_scraps_that_erosion_took() {
    let soup = yard().floor([24.0, 0.0], [0.0, 24.0], 1.9).floor([3.0, 3.0], [4.1, 9.0], 5.0);
    for fit in FITS {
        let settings = settings(|settings| settings.fit = fit);
        let error = recast::bake(&soup.level(), &settings).unwrap_err().to_string();
        let answer = recast::why(&soup.level(), &settings, [12.0, 0.0, 12.0]).unwrap().to_string();
        for text in [&error, &answer] {
            assert!(text.contains("too little headroom") && !text.contains("erosion"), "{text}");
        }
        assert!(answer.ends_with("The headroom is 1.90."), "{answer}");
    }
}

#[test]
fn any_radius_that_is_too_large_is_named() {
    let level = yard().cuboid([11.0, 0.0, -1.0], [12.0, 3.0, 25.0]).level();
    for (fit, radius) in
        FITS.into_iter().flat_map(|fit| [7.0, 20.0, 1000.0].map(|radius| (fit, radius)))
    {
        let settings = settings(|settings| (settings.fit, settings.agent_radius) = (fit, radius));
        let advice = match Baker::new(&settings).unwrap().bake(&level) {
            Ok(baked) => baked.report.warnings().collect(),
            Err(error) => error.to_string(),
        };
        assert!(advice.contains("agent_radius"), "{radius}: {advice}");
    }
    let scarce = settings(|settings| {
        (settings.agent_radius, settings.cell_size, settings.min_region_area) =
            (5.2, Some(0.2), Some(0.0));
    });
    let report = Baker::new(&scarce).unwrap().bake(&level).unwrap().report;
    assert!(report.warnings().any(|warning| warning.contains("room for agent_radius 5.2")));
}

#[test]
fn ground_beside_a_crack_is_not_sent_to_smaller_cells() {
    let planks = (0..20).fold(Soup::default(), |soup, plank| {
        soup.cuboid([0.5 * plank as f32, -0.05, 0.0], [0.5 * plank as f32 + 0.3, 0.0, 4.0])
    });
    for fit in FITS {
        let settings = settings(|settings| {
            (settings.fit, settings.agent_radius, settings.cell_size) = (fit, 0.3, Some(0.05));
        });
        let answer = recast::why(&planks.level(), &settings, [5.12, 0.0, 2.0]).unwrap();
        let text = answer.to_string();
        assert_eq!(answer.removal(), Some(Removal::Crack), "{text}");
        assert!(text.ends_with("0.20 wide.") && !text.contains("cell_size"), "{text}");
    }
}
