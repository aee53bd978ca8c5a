//! Flat levels and their exact meshes, held against distances measured to every wall.

use proptest::prelude::*;
use recast::detour::NavMesh;
use recast::glam::{Affine3A, DVec2, Vec2, Vec3Swizzles};
use recast::{
    Baker, Level, Removal, Scene, Selector, Settings, Shape, Vec3, Volume, VolumeShape, World, bake,
};

use crate::{assert_refused, seeded};

type Outline = Vec<[f32; 2]>;

fn rectangle([x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Outline {
    vec![[x0, z0], [x1, z0], [x1, z1], [x0, z1]]
}

fn room(holes: &[Outline]) -> Level {
    Level::from_outlines(&[rectangle([-20.0, -10.0], [30.0, 30.0])], holes).unwrap()
}

fn with_radius(radius: f32) -> Settings {
    let mut settings = Settings::default();
    settings.agent_radius = radius;
    settings
}

fn tiles(mesh: &NavMesh) -> Vec<Vec<u8>> {
    let mut tiles: Vec<_> = mesh.tiles().map(|tile| tile.to_bytes()).collect();
    tiles.sort();
    tiles
}

fn area_at(mesh: &NavMesh, point: Vec2) -> Option<u8> {
    let point = Vec3::new(point.x, 0.0, point.y);
    let position = mesh.nearest(point).filter(|found| found.point.xz() == point.xz())?;
    Some(mesh.polygon(position.polygon)?.area())
}

#[track_caller]
fn assert_area(mesh: &NavMesh, expected: f64) {
    assert_eq!(mesh.validate(), []);
    assert!((mesh.plan_area() - expected).abs() < 0.06, "{} for {expected}", mesh.plan_area());
}

/// A rectangle grown by 1, with three tangents at each corner.
fn grown(width: f64, depth: f64) -> f64 {
    width * depth + 2.0 * (width + depth) + 12.0 * 15f64.to_radians().tan()
}

#[test]
fn the_mesh_keeps_exactly_a_radius_from_walls() {
    let level = room(&[rectangle([-3.0, -3.0], [4.0, 2.0])]);
    let mesh = bake(&level, &with_radius(1.0)).unwrap();
    assert_area(&mesh, 48.0 * 38.0 - grown(7.0, 5.0));
    assert_eq!((mesh.tile_count(), mesh.islands().count()), (4, 1));
    assert_area(&bake(&level, &with_radius(0.0)).unwrap(), 2000.0 - 35.0);
    let why = |x| recast::why(&level, &with_radius(1.0), [x, 0.0, 0.0]).unwrap().removal();
    assert_eq!([why(4.99), why(5.01)], [Some(Removal::NearWall), None]);
    assert_refused(bake(&level, &with_radius(21.0)), "agent_radius");
}

#[test]
fn a_door_is_open_if_it_is_a_hair_wider_than_the_agent() {
    for (width, islands) in [(1.199, 2), (1.201, 1)] {
        let walls =
            [rectangle([5.0, -11.0], [5.01, 7.0]), rectangle([5.0, 7.0 + width], [5.01, 31.0])];
        assert_eq!(bake(&room(&walls), &Settings::default()).unwrap().islands().count(), islands);
    }
}

#[test]
fn a_grid_equals_its_outlines_and_has_no_way_through_a_corner() {
    let json =
        |text: &str| Scene::from_outlines_json(text.as_bytes())?.flatten(&Default::default());
    let grid = json("\u{feff}{\"grid\": [\"..#\", \"110\"], \"cell_size\": [4, 5]}").unwrap();
    let outlines = r#"{"boundaries": [[[0,0],[0,10],[12,10],[12,0],[0,0]]],
        "holes": [[[8,0],[12,0],[12,5],[8,5]]], "obstacles": [[[-1,5],[8,5],[8,11],[-1,11]]]}"#;
    let [a, b] =
        [grid, json(outlines).unwrap()].map(|level| bake(&level, &with_radius(0.0)).unwrap());
    assert_area(&a, 60.0);
    assert_eq!((tiles(&a), a.islands().count()), (tiles(&b), 2));

    assert_refused(json(r#"{"grid": ["..", "."]}"#), "row 2 of the grid has 1 cells");
    assert_refused(json(r#"{"grid": [".x"]}"#), "has 'x'");
    assert_refused(json(r#"{"grid": ["."], "cell_size": [0, 1]}"#), "cell_size");
    assert_refused(json(r#"{"boundary": []}"#), "unknown field `boundary`");
    assert_refused(json("{}"), "give either");
    assert_refused(json(&outlines.replace(",[8,11],[-1,11]", "")), "obstacle 1 encloses nothing");
    assert_refused(Level::from_outlines(&[[[f32::NAN; 2]; 3]], &[]), "boundary 1 has a corner");
    assert_refused(Level::from_grid(&[false; 5], 2, [1.0; 2]), "rows of 2");
}

#[test]
fn parts_give_areas_and_storeys_and_bounds_cut_them() {
    let mut level = room(&[]);
    let mut pond = Level::from_outlines(&[rectangle([0.0, 0.0], [40.0, 10.0])], &[]).unwrap();
    pond.set_area(Selector::All, 3);
    level.append(&pond).unwrap();
    level
        .append(&room(&[]).transformed(Affine3A::from_translation(Vec3::Y * 5.0)).unwrap())
        .unwrap();
    let mut settings = with_radius(1.0);
    let mesh = bake(&level, &settings).unwrap();
    assert_eq!((mesh.validate(), mesh.islands().count()), (vec![], 2));
    let areas = [[-1.0, 5.0], [30.0, 5.0], [35.0, 15.0]].map(|at| area_at(&mesh, at.into()));
    assert_eq!(areas, [Some(0), Some(3), None]);
    settings.bounds = Some([Vec3::new(-5.0, 4.0, -5.0), Vec3::new(5.0, 6.0, 50.0)]);
    assert_area(&bake(&level, &settings).unwrap(), 8.0 * 33.0);
}

#[test]
fn added_geometry_blocks_and_a_saved_world_and_shards_stay_exact() {
    let (level, settings) = (room(&[]), with_radius(1.0));
    let mut world = World::new(level.clone(), &settings).unwrap();
    let tower = Shape::Cuboid { half_extents: Vec3::new(4.0, 9.0, 3.0) };
    let tower = world
        .add_geometry(Level::solid(&tower, Affine3A::IDENTITY).unwrap(), Affine3A::IDENTITY)
        .unwrap();
    world.add_obstacle(VolumeShape::cuboid([9.0, 2.1, 9.0], [12.0, 3.0, 12.0])).unwrap();
    world.update().unwrap();
    assert_eq!(
        [4.99, 5.01, 0.0].map(|x| area_at(world.mesh(), Vec2::new(x, 1.0))),
        [None, Some(0), None]
    );
    world.remove_geometry(tower).unwrap();

    let mut world = World::from_bytes(&world.to_bytes()).unwrap();
    let hole = [rectangle([-3.0, -3.0], [4.0, 2.0])];
    let mut block = Level::from_outlines(&hole, &[]).unwrap();
    block.set_walkable(Selector::All, false);
    world.add_geometry(block, Affine3A::IDENTITY).unwrap();
    world.update().unwrap();
    assert_eq!(tiles(world.mesh()), tiles(&bake(&room(&hole), &settings).unwrap()));

    let baker = Baker::new(&settings).unwrap();
    let shards = [1, 2].map(|number| baker.bake_shard(&level, number, 2).unwrap());
    let mut of_shards = shards.each_ref().map(|shard| tiles(shard.mesh())).concat();
    of_shards.sort();
    assert_eq!(of_shards, tiles(&bake(&level, &settings).unwrap()));
}

/// The distance to an outline, which is negative inside it.
fn signed_distance(outline: &Outline, point: Vec2) -> f64 {
    let corners = outline.iter().map(|&corner| Vec2::from(corner).as_dvec2() - point.as_dvec2());
    let (mut least, mut winding) = (f64::MAX, 0.0);
    for (a, b) in corners.clone().zip(corners.cycle().skip(1)).filter(|(a, b)| a != b) {
        let share = (-a.dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
        least = least.min(DVec2::length(a.lerp(b, share)));
        winding += a.perp_dot(b).atan2(a.dot(b));
    }
    if winding.abs() > 1.0 { -least } else { least }
}

/// Outlines that cross themselves. Half of the numbers are whole, so that many edges coincide.
fn outlines(most: usize) -> impl Strategy<Value = Vec<Outline>> {
    let number =
        |far: i8| prop_oneof![(-far..far).prop_map(f32::from), -f32::from(far)..f32::from(far)];
    let outline = ([number(22), number(22)], prop::collection::vec([number(7), number(7)], 3..7));
    let moved = |([x, z], corners): ([f32; 2], Outline)| {
        corners.iter().map(|at| [at[0] + x, at[1] + z]).collect()
    };
    // Where an outline runs back along itself it encloses nothing, but `signed_distance` sees a wall.
    let has_no_spike = |outline: &Outline| {
        let at = |index: usize| Vec2::from(outline[index % outline.len()]);
        let turn = |from, other| (at(from + 1) - at(from)).perp_dot(at(from + other) - at(from));
        (0..outline.len()).all(|from| (2..outline.len()).all(|other| turn(from, other).abs() > 0.2))
    };
    prop::collection::vec(outline.prop_map(moved).prop_filter("a spike", has_no_spike), 1..most)
}

fn triangle(outline: &Outline) -> VolumeShape {
    VolumeShape::prism(outline[..3].iter().map(|&[x, z]| [x, 0.0, z]), -1.0, 1.0)
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn ground_is_where_every_wall_is_a_radius_away(
        holes in outlines(14),
        marks in outlines(6),
        radius in prop::sample::select(vec![0.0, 0.25, 0.5, 0.6, 1.7]),
        far in prop::sample::select(vec![0.0, 0.0, 1000.0, -20_000.0]),
    ) {
        let moved = |outlines: &[Outline]| -> Vec<Outline> {
            outlines.iter().map(|each| each.iter().map(|&[x, z]| [x + far, z]).collect()).collect()
        };
        let boundary = moved(&[vec![[-25.0, -22.0], [24.0, -25.0], [26.0, 25.0], [-23.0, 25.0]]]);
        let (holes, marks) = (moved(&holes), moved(&marks));
        let level = Level::from_outlines(&boundary, &holes).unwrap();
        let mut settings = with_radius(radius);
        let plain = bake(&level, &settings).unwrap();
        settings.volumes.extend((1..).zip(&marks).map(|(area, mark)| Volume::area(triangle(mark), area)));
        let mesh = bake(&level, &settings).unwrap();
        prop_assert_eq!((plain.validate(), mesh.validate()), (vec![], vec![]));
        let slack = 0.002 + 3e-7 * f64::from(far.abs());
        prop_assert!((plain.plan_area() - mesh.plan_area()).abs() < 50.0 * slack);

        let room_at = |point| {
            let to_holes = holes.iter().map(|hole| signed_distance(hole, point));
            to_holes.fold(-signed_distance(&boundary[0], point), f64::min)
        };
        let radius = f64::from(radius);
        for corner in mesh.polygons().flat_map(|polygon| polygon.shape().corners()) {
            prop_assert!(room_at(corner.xz()) > radius - slack, "{corner}");
        }
        for index in 0..1600 {
            let point = Vec2::new((index % 40) as f32, (index / 40) as f32) * 1.31 + Vec2::new(far - 26.0, -26.0);
            let (room, found) = (room_at(point), area_at(&mesh, point));
            prop_assert!(found.is_none() || room > radius - slack, "{point}");
            let to_marks = marks.iter().map(|mark| signed_distance(&mark[..3].to_vec(), point));
            if room > 1.036 * radius + slack && to_marks.clone().all(|gap| gap.abs() > slack) {
                let area = (1..).zip(to_marks).filter(|&(_, gap)| gap < 0.0).last().map_or(0, |last| last.0);
                prop_assert_eq!(found, Some(area), "{}", point);
                // No seam between tiles or areas may stand in the open.
                let step = Vec3::new(0.6, 0.0, 0.8) * (room - 1.036 * radius - slack) as f32;
                let from = mesh.nearest([point.x, 0.0, point.y]).unwrap();
                let to = mesh.nearest(from.point + step).unwrap();
                prop_assert!(mesh.can_walk_straight(from, to, mesh.filter()).unwrap(), "{point}");
            }
        }
    }

    #[test]
    fn obstacles_added_and_removed_give_a_fresh_build(holes in outlines(6), obstacles in outlines(8)) {
        let (level, mut settings) = (room(&holes), Settings::default());
        let mut world = World::new(level.clone(), &settings).unwrap();
        let shape = |(index, outline): (usize, &Outline)| match index % 3 {
            0 => VolumeShape::cylinder([outline[0][0], 0.0, outline[0][1]], 0.3 + index as f32, 1.0),
            _ => triangle(outline),
        };
        let mut added = Vec::new();
        for shape in obstacles.iter().enumerate().map(shape) {
            added.push((world.add_obstacle(shape.clone()).unwrap(), shape));
            world.update().unwrap();
        }
        for (index, (id, shape)) in added.into_iter().enumerate().rev() {
            match index % 2 {
                0 => settings.volumes.push(Volume::obstacle(shape)),
                _ => drop(world.remove_volume(id)),
            }
        }
        world.update().unwrap();
        prop_assert_eq!(world.mesh().validate(), []);
        prop_assert_eq!(tiles(world.mesh()), tiles(&bake(&level, &settings).unwrap()));
    }
}
