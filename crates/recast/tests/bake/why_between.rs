//! What parts two points, on scenes whose sizes are known, wherever they lie on the grid.

use recast::detour::{AreaKind, Link};
use recast::glam::{Affine3A, Quat};
use recast::{
    Barrier, BarrierKind, Connection, Fit, Removal, Selector, Settings, Vec3, Volume, VolumeShape,
};

use crate::scenes::{Random, Soup, settings};

const FITS: [Fit; 2] = [Fit::Exact, Fit::Cells];
const START: [f32; 3] = [-3.0, 0.0, 2.0];

fn person(fit: Fit) -> Settings {
    settings(|person| {
        (person.agent_height, person.agent_radius, person.max_climb) = (1.8, 0.3, 0.3);
        person.fit = fit;
    })
}

/// A floor before x = 0, and another from x = `length` on that is `rise` higher.
fn landings(length: f32, rise: f32) -> Soup {
    Soup::default().floor([-6.0, -4.0], [0.0, 4.0], 0.0).floor(
        [length, -4.0],
        [length + 6.0, 4.0],
        rise,
    )
}

fn wall(soup: Soup, length: f32, [near, far]: [f32; 2]) -> Soup {
    soup.cuboid([0.0, 0.0, near], [length, 4.0, far])
}

fn passage(length: f32, width: f32) -> Soup {
    wall(wall(landings(0.0, 0.0), length, [-5.0, 0.0]), length, [width, 5.0])
}

#[track_caller]
fn barrier(
    soup: &Soup,
    settings: &Settings,
    from: impl Into<Vec3>,
    to: impl Into<Vec3>,
) -> Barrier {
    match recast::why_between(&soup.level(), settings, from, to).unwrap() {
        Connection::Apart(barrier) => barrier,
        other => panic!("{other}"),
    }
}

#[test]
fn each_barrier_is_found_and_measured_however_it_is_placed() {
    use BarrierKind::{Gap, Headroom, Slope, Step, Wall, Width};
    let flat = || landings(0.0, 0.0);
    let sheet = |soup: Soup, [y0, y1]: [f32; 2], [z0, z1]: [f32; 2]| {
        soup.quad([[0.0, y0, z0], [0.0, y0, z1], [0.0, y1, z1], [0.0, y1, z0]])
    };
    let thin_door = sheet(sheet(flat(), [0.0, 4.0], [-5.0, 0.0]), [0.0, 4.0], [0.5, 5.0]);
    let ramp =
        landings(2.0, 2.5).quad([[0., 0., -2.], [0., 0., 2.], [2., 2.5, 2.], [2., 2.5, -2.]]);
    let open_stair = (0..4).fold(landings(1.2, 1.8), |soup, tread| {
        let (x, y) = (0.3 * tread as f32, 0.45 * (tread + 1) as f32);
        soup.cuboid([x, y - 0.05, -1.0], [x + 0.3, y, 1.0])
    });
    let scenes = [
        ("door", passage(0.15, 0.52), 0.0, Width, 0.52),
        ("corridor", passage(3.0, 0.4), 0.0, Width, 0.4),
        ("door in a sheet", thin_door, 0.0, Width, 0.5),
        ("catwalk", landings(3.0, 0.0).floor([0.0, 0.0], [3.0, 0.45], 0.0), 0.0, Width, 0.45),
        ("lintel", flat().cuboid([0.0, 1.7, -5.0], [0.3, 4.0, 5.0]), 0.0, Headroom, 1.7),
        (
            "lintel that it touches",
            flat().cuboid([0.0, 1.8, -5.0], [0.3, 4.0, 5.0]),
            0.0,
            Headroom,
            1.8,
        ),
        ("hanging sheet", sheet(flat(), [1.2, 4.0], [-5.0, 5.0]), 0.0, Headroom, 1.2),
        ("step", landings(0.0, 0.55), 0.55, Step, 0.55),
        ("drop", landings(0.0, -5.0), -5.0, Step, 5.0),
        ("fence", sheet(flat(), [0.0, 0.7], [-5.0, 5.0]), 0.0, Step, 0.7),
        ("open stair", open_stair, 1.8, Step, 0.45),
        ("ramp", ramp, 2.5, Slope, 51.34),
        ("gap", landings(0.8, 0.0), 0.0, Gap, 0.8),
        ("wall", wall(flat(), 0.2, [-5.0, 5.0]), 0.0, Wall, 4.0),
    ];
    let mut random = Random(5);
    for (name, soup, rise, kind, size) in &scenes {
        for (fit, turn) in FITS.into_iter().flat_map(|fit| [(fit, 0.0), (fit, 1.0), (fit, 1.0)]) {
            let rotation = Quat::from_rotation_y(turn * random.between(0.0, 6.3));
            let place =
                Affine3A::from_rotation_translation(rotation, random.point([-30.0; 3], [30.0; 3]));
            let placed = soup.map(|point| place.transform_point3(point));
            let [from, to] =
                [START, [5.0, *rise, -2.0]].map(|end| place.transform_point3(end.into()));
            for (from, to) in [(from, to), (to, from)] {
                let found = barrier(&placed, &person(fit), from, to);
                let x = place.inverse().transform_point3(found.at).x;
                let is_right =
                    found.kind == *kind && (found.measured - size).abs() < 0.005 + 0.015 * size;
                assert!(
                    is_right && !found.fits && (-0.1..3.1).contains(&x),
                    "{name}, {fit:?}: {found}"
                );
            }
        }
    }
}

#[test]
fn a_narrow_corridor_counts_before_a_thin_wall_that_is_nearer() {
    let soup = passage(0.1, 0.5)
        .cuboid([0.0, 0.0, -0.1], [3.0, 4.0, 0.0])
        .cuboid([0.0, 0.0, 0.5], [3.0, 4.0, 0.6]);
    let found = barrier(&soup, &person(Fit::Exact), START, [2.0, 0.0, 2.0]);
    assert!(found.to_string().contains("the way is 0.5 wide, and the agent 0.6"), "{found}");
    assert_eq!(found.setting(), Some("agent_radius"));
    assert!(found.ends[0].x < 0.0 && found.ends[1].x > 3.0, "{:?}", found.ends);
}

#[test]
fn the_worst_of_several_breaks_is_given() {
    let soup = landings(0.0, 0.5).floor([6.0, -4.0], [12.0, 4.0], 1.3);
    let found = barrier(&soup, &person(Fit::Exact), START, [9.0, 1.3, 0.0]);
    assert_eq!((found.breaks, found.kind), (2, BarrierKind::Step));
    assert!((found.measured - 0.8).abs() < 1e-3 && (found.at.x - 6.0).abs() < 0.02, "{found}");
}

#[test]
fn a_closet_too_small_to_be_kept_is_explained_by_its_door() {
    let closet = [([1.2, -0.3], [1.3, 0.9]), ([0.0, -0.4], [1.3, -0.3]), ([0.0, 0.9], [1.3, 1.0])]
        .into_iter()
        .fold(passage(0.1, 0.5), |soup, ([x0, z0], [x1, z1])| {
            soup.cuboid([x0, 0.0, z0], [x1, 4.0, z1])
        });
    let (person, inside) = (person(Fit::Exact), [0.65, 0.0, 0.3]);
    let at_point = recast::why(&closet.level(), &person, inside).unwrap();
    assert_eq!(at_point.removal(), Some(Removal::TooSmall));
    let found = barrier(&closet, &person, START, inside);
    assert!(found.kind == BarrierKind::Width && (found.measured - 0.5).abs() < 0.01, "{found}");
}

#[test]
fn a_way_that_only_the_cells_close_is_said_to_fit() {
    let (soup, goal) = (passage(0.15, 0.7), [5.0, 0.0, -2.0]);
    let found = barrier(&soup, &person(Fit::Cells), START, goal);
    assert!(
        found.fits && found.kind == BarrierKind::Width && (found.measured - 0.7).abs() < 0.01,
        "{found}"
    );
}

#[test]
fn obstacles_marks_and_closed_areas_are_named() {
    let (door, goal) = (passage(0.2, 1.5), [5.0, 0.0, -2.0]);
    let post = |radius| VolumeShape::cylinder([0.1, -0.1, 0.0], radius, 1.0);
    for fit in FITS {
        let with = |volume| {
            let mut settings = person(fit);
            settings.volumes.push(volume);
            settings.areas.push(AreaKind::new(1, "locked"));
            settings.areas[0].flags = 0;
            barrier(&door, &settings, START, goal)
        };
        assert_eq!(with(Volume::obstacle(post(1.6))).kind, BarrierKind::Obstacle);
        assert_eq!(with(Volume::area(post(1.6), 1)).kind, BarrierKind::Closed);
        let squeezed = with(Volume::obstacle(post(1.0)));
        assert!(
            squeezed.kind == BarrierKind::Width && (squeezed.measured - 0.5).abs() < 0.01,
            "{squeezed}"
        );

        let mut level = Soup::default().floor([0.0, -4.0], [2.0, 4.0], 0.0).level();
        level.set_walkable(Selector::All, false);
        level.append(&landings(2.0, 0.0).level()).unwrap();
        let answer = recast::why_between(&level, &person(fit), START, goal).unwrap();
        assert!(answer.to_string().contains("marked unwalkable"), "{answer}");
    }
}

#[test]
fn links_pruning_and_missing_ends_are_taken_into_account() {
    let (soup, upper) = (landings(0.0, 3.0), [3.0, 3.0, 0.0]);
    let mut settings = person(Fit::Exact);
    settings.links.push(Link::new(upper, START).one_way());
    let ask = |settings: &Settings, from, to| {
        recast::why_between(&soup.level(), settings, from, to).unwrap()
    };
    assert_eq!(ask(&settings, upper, START), Connection::Joined);
    assert_eq!(ask(&settings, [3.0, 9.0, 0.0], [-5.95, 0.0, 0.0]), Connection::Joined);
    assert!(barrier(&soup, &settings, START, upper).is_one_way);
    assert!(ask(&settings, START, [50.0, 0.0, 0.0]).to_string().contains("no triangle"));

    settings.seeds.push(START.into());
    assert_eq!(barrier(&soup, &settings, START, upper).kind, BarrierKind::Step);
    let Connection::OffMesh { explanation, .. } = ask(&settings, upper, START) else { panic!() };
    assert_eq!(explanation.removal(), Some(Removal::Pruned));
    assert!(recast::why_between(&soup.level(), &settings, START, Vec3::NAN).is_err());
}
