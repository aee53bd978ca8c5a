//! Closed shapes that face outward are solid, on request.

use recast::Fit;

use crate::scenes::{Soup, heights, settings};

fn inside_out(soup: &Soup) -> impl Iterator<Item = [recast::Vec3; 3]> {
    soup.0.iter().map(|&[a, b, c]| [a, c, b])
}

/// Holds the storeys at some points, with the setting and without.
#[track_caller]
fn hold(soup: &Soup, points: &[([f32; 2], &[f32], &[f32])]) {
    for (fit, fill) in [(Fit::Exact, true), (Fit::Cells, true), (Fit::Exact, false)] {
        let mesh = soup
            .bake(&settings(|settings| (settings.fit, settings.fill_closed_shapes) = (fit, fill)));
        for &([x, z], filled, hollow) in points {
            let storeys: Vec<f32> = heights(&mesh, x, z).into_iter().map(f32::round).collect();
            assert_eq!(storeys, if fill { filled } else { hollow }, "at {x}, {z} with {fit:?}");
        }
    }
}

#[test]
fn crates_fill_and_bridges_and_open_sheets_do_not() {
    let soup = Soup::default()
        .floor([0.0, 0.0], [50.0, 12.0], 0.0)
        .cuboid([16.05, 0.0, 3.15], [22.05, 4.0, 9.15])
        .cuboid([18.0, -1.0, 4.0], [27.0, 3.0, 9.0])
        .cuboid([30.0, 3.0, 2.0], [36.0, 4.0, 10.0])
        .floor([36.0, 2.0], [45.0, 10.0], 4.0);
    hold(
        &soup,
        &[
            ([19.7, 6.6], &[4.0], &[0.0, 4.0]),
            ([24.5, 6.6], &[3.0], &[0.0, 3.0]),
            ([33.0, 6.6], &[0.0, 4.0], &[0.0, 4.0]),
            ([41.0, 6.6], &[0.0, 4.0], &[0.0, 4.0]),
        ],
    );
}

#[test]
fn a_room_within_its_shell_stays_hollow_and_a_crate_in_it_fills() {
    let mut house = Soup::default()
        .cuboid([0.0, -1.0, 0.0], [18.0, 9.0, 12.0])
        .cuboid([10.0, 0.0, 3.0], [16.0, 3.0, 9.0]);
    house.0.extend(inside_out(&Soup::default().cuboid([0.5, 0.0, 0.5], [17.5, 8.0, 11.5])));
    hold(
        &house,
        &[([5.0, 6.6], &[0.0, 9.0], &[0.0, 9.0]), ([13.0, 6.6], &[3.0, 9.0], &[0.0, 3.0, 9.0])],
    );
}
