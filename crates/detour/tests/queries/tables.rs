//! Tables under edits, costs and filters: equal to a fresh build, and close to the least cost.

use std::io::Cursor;

use detour::{
    AreaFilter, AreaKind, CostField, Filter, Link, NavMesh, Override, Path, PathStatus, Polygon,
    Position, PreparedFilter, Query, Search, Streamer, TileKey, Vec3,
};

use crate::oracle::least_cost;
use crate::scenes::{
    Random, assert_near, assert_walkable, at, floor, floor_tiles, lattice, settings,
};

const ROAD: u8 = 1;
const SWAMP: u8 = 2;
const GATE: u32 = 2;

fn with_costs(tile_size: f32, tiles: Vec<detour::Tile>, road: f32) -> NavMesh {
    let mut settings = settings(tile_size);
    settings.areas = [(ROAD, road), (SWAMP, 6.0)]
        .map(|(id, cost)| {
            let mut kind = AreaKind::new(id, format!("area {id}"));
            kind.cost = cost;
            kind
        })
        .into();
    NavMesh::from_tiles(settings, tiles).unwrap()
}

/// 40 by 40, with pillars, swamps and two roads.
fn countryside(seed: u64, tile_size: f32) -> NavMesh {
    let area = |x: f32, z: f32| match Random(seed + (x * 1000.0 + z) as u64).below(12) {
        _ if x == 13.0 || z == 27.0 => Some(ROAD),
        0 | 1 => None,
        2 => Some(SWAMP),
        _ => Some(0),
    };
    with_costs(tile_size, floor_tiles([40.0; 2], tile_size, 2.0, area), 0.5)
}

fn find(mesh: &NavMesh, [from, to]: [Position; 2], filter: &impl Filter) -> Path {
    let mut path = Path::new();
    Query::new().find_path(mesh, from, to, filter, &mut path).unwrap();
    assert_walkable(mesh, &path, filter);
    path
}

/// The steps that a search counts, and its path.
fn work(mesh: &NavMesh, [from, to]: [Position; 2], filter: &impl Filter) -> (usize, Path) {
    let (mut search, mut path) = (Search::new(), Path::new());
    search.begin(mesh, from, to).unwrap();
    while !search.advance(mesh, filter, 7).unwrap() {}
    search.path(mesh, filter, &mut path).unwrap();
    assert_eq!(path, find(mesh, [from, to], filter));
    (search.work(), path)
}

/// The same mesh with no history, and tables built in one go.
fn fresh(mesh: &NavMesh) -> NavMesh {
    let mut fresh = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    fresh.build_tables();
    fresh
}

fn twin(mesh: &NavMesh, other: &NavMesh, place: Position) -> Position {
    let key = mesh.polygon(place.polygon).unwrap().tile_key();
    let polygon = other.polygons_of(key).nth(place.polygon.index() as usize).unwrap().id();
    Position { polygon, ..place }
}

fn edit(mesh: &mut NavMesh, streamer: &mut Streamer<Cursor<Vec<u8>>>, random: &mut Random) {
    let [here, there] = [(); 2].map(|()| random.position(mesh));
    let key = streamer.tiles().nth(random.below(streamer.tiles().len())).unwrap().0;
    match random.below(12) {
        0 if mesh.tile_count() > 1 => _ = mesh.remove_tile(key),
        1 | 2 => streamer.load_tiles(mesh, &[key]).unwrap(),
        3 => _ = mesh.add_link(Link::new(here, there).with_cost(random.between(0.0, 9.0))).unwrap(),
        4 => _ = mesh.add_link(Link::new(here, there).one_way().with_area(ROAD)).unwrap(),
        5 => _ = mesh.add_link(Link::new(here, here.point + 3.0 * Vec3::X).with_flags(3)).unwrap(),
        6 => {
            let first = mesh.links().map(|(id, _)| id).next();
            _ = first.map(|id| mesh.remove_link(id));
        }
        7 => {
            _ = mesh
                .add_override(Override::new(here.point - 2.0, here.point + 2.0).setting_flags(GATE))
                .unwrap()
        }
        8 => mesh.set_hidden([here.polygon], true).unwrap(),
        9 => mesh.set_hidden(mesh.hidden_polygons().collect::<Vec<_>>(), false).unwrap(),
        10 => mesh.set_area(here.polygon, random.below(3) as u8).unwrap(),
        _ => mesh.set_flags(here.polygon, random.below(4) as u32).unwrap(),
    }
}

#[test]
fn after_any_history_tables_equal_a_fresh_build_and_come_close_to_dijkstra() {
    let mut excesses = Vec::new();
    // Tiles of 20 have 100 polygons, and so several clusters each.
    for (seed, tile_size) in [(1, 10.0), (2, 20.0), (3, 8.0), (4, 20.0)] {
        let (mut mesh, mut random) = (countryside(seed, tile_size), Random(seed));
        let mut streamer = Streamer::new(Cursor::new(mesh.to_bytes())).unwrap();
        mesh.build_tables();
        let outsider = mesh.filter().clone().excluding(GATE);
        let prepared = PreparedFilter::new(outsider.clone());
        for _ in 0..20 {
            (0..=random.below(4)).for_each(|_| edit(&mut mesh, &mut streamer, &mut random));
            mesh.set_streamed(false);
            let other = fresh(&mesh);
            for round in 0..4 {
                let ends = [(); 2].map(|()| random.position(&mesh));
                let twins = ends.map(|end| twin(&mesh, &other, end));
                let paths = [
                    find(&mesh, ends, mesh.filter()),
                    find(&mesh, ends, &prepared),
                    find(&mesh, ends, &outsider),
                ];
                let new = PreparedFilter::new(outsider.clone());
                let others = [
                    find(&other, twins, other.filter()),
                    find(&other, twins, &new),
                    find(&other, twins, &outsider),
                ];
                for (path, other) in paths.iter().zip(&others) {
                    assert_eq!((path.status(), path.points()), (other.status(), other.points()));
                }
                for (path, filter) in
                    paths.iter().zip([mesh.filter(), &outsider, &outsider]).filter(|_| round == 0)
                {
                    let least = least_cost(&mesh, ends, filter, 0.5);
                    assert_eq!(path.is_complete(), least.is_some());
                    if let Some(least) = least {
                        // At each end the oracle may walk a quarter of a unit too far in a swamp.
                        let cost = path.cost(&mesh, filter).unwrap();
                        assert!(
                            cost > 0.98 * least - 3.0 && cost < 1.2 * least + 2.0,
                            "{cost} for {least}"
                        );
                        excesses.push((cost + 1.0) / (least + 1.0));
                    }
                }
            }
            assert_eq!(mesh.table_bytes(), other.table_bytes());
        }
    }
    let mean = excesses.iter().sum::<f32>() / excesses.len() as f32;
    assert!(excesses.len() > 150 && mean < 1.02, "{mean} over {}", excesses.len());
}

/// 100 by 100 in tiles of 20, with a road on z 48..51.
fn road(cost: f32) -> NavMesh {
    let tile = |index: i32| {
        let (x, z) = (20.0 * (index % 5) as f32, 20.0 * (index / 5) as f32);
        let zs = if z == 40.0 { vec![40.0, 48.0, 51.0, 60.0] } else { vec![z, z + 20.0] };
        let area = |_, z| Some(if z == 49.5 { ROAD } else { 0 });
        lattice(TileKey::new(index % 5, index / 5, 0), &[x, x + 20.0], &zs, 0.0, area)
    };
    with_costs(20.0, (0..25).map(tile).collect(), cost)
}

#[test]
fn a_path_joins_and_leaves_a_road_at_the_angle_of_least_cost() {
    let plain = road(0.2);
    for mesh in [&plain, &fresh(&plain)] {
        let path = find(mesh, [at(mesh, 10.0, 42.0), at(mesh, 90.0, 42.0)], mesh.filter());
        // Snell's law: 80 along at 0.2, and twice 6 across at the cosine of the critical angle.
        assert_near(path.cost(mesh, mesh.filter()).unwrap(), 16.0 + 12.0 * 0.96_f32.sqrt());
        assert_eq!(path.points().len(), 4);
    }
}

#[test]
fn tables_ride_a_road_beside_one_polygon_and_a_corridor_can_follow() {
    let mesh = fresh(&road(0.2));
    let path = find(&mesh, [at(&mesh, 21.0, 47.0), at(&mesh, 39.0, 47.0)], mesh.filter());
    assert_near(path.cost(&mesh, mesh.filter()).unwrap(), 3.6 + 2.0 * 0.96_f32.sqrt());
    let corridor = detour::Corridor::from_path(&mesh, &path).unwrap();
    assert!(corridor.is_valid(&mesh, mesh.filter()));
    // It joins the road at the critical angle too.
    assert!(
        (corridor.next_corner().position.point.x - (21.0 + 0.2 / 0.96_f32.sqrt())).abs() < 0.01
    );
}

#[test]
fn costs_that_are_the_same_all_over_this_mesh_leave_paths_straight_and_as_quick() {
    let (plain, mut random) = (floor([100.0; 2], 10.0, 5.0, |_, _| Some(0)), Random(5));
    let [mut absent, mut dear] = [(); 2].map(|()| AreaFilter::default());
    absent.set_cost(7, 0.5).unwrap();
    dear.set_cost(0, 2.0).unwrap();
    for mesh in [&plain, &fresh(&plain)] {
        for _ in 0..50 {
            let ends =
                [(); 2].map(|()| at(mesh, random.between(1.0, 99.0), random.between(1.0, 99.0)));
            let usual = work(mesh, ends, mesh.filter());
            assert_eq!(usual.1.points().len(), 2);
            assert_eq!(
                [work(mesh, ends, &absent), work(mesh, ends, &dear)],
                [usual.clone(), usual]
            );
        }
    }
}

/// A filter that the library knows nothing about.
struct Opaque(AreaFilter);

impl Filter for Opaque {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.0.allows(polygon)
    }
}

/// 200 by 200 in 10,000 polygons, with a yard on 150..160 whose one gate is on its far side.
fn yard() -> NavMesh {
    let is_wall = |x: f32, z: f32| (x - 155.0).abs().max((z - 155.0).abs()) == 6.0;
    let mut mesh = floor([200.0; 2], 10.0, 2.0, |x, z| {
        (!is_wall(x, z) || (x, z) == (161.0, 155.0)).then_some(0)
    });
    mesh.set_flags(at(&mesh, 161.0, 155.0).polygon, GATE).unwrap();
    mesh
}

#[test]
fn a_goal_that_the_filter_cuts_off_costs_no_flood() {
    let (plain, outsider) = (yard(), AreaFilter::default().excluding(GATE));
    for mesh in [&plain, &fresh(&plain)] {
        let ends = [at(mesh, 120.0, 140.0), at(mesh, 152.0, 155.0)];
        let prepared = PreparedFilter::new(outsider.clone());
        for (steps, path) in [
            work(mesh, ends, &outsider),
            work(mesh, ends, &prepared),
            work(mesh, ends, &Opaque(outsider.clone())),
        ] {
            assert_eq!(
                (path.status(), path.end().unwrap().point),
                (PathStatus::Unreachable, Vec3::new(148.0, 0.0, 155.0))
            );
            assert!(steps < 1000, "{steps}");
        }
    }
}

#[test]
fn a_near_goal_costs_no_more_with_tables_unless_the_way_to_it_is_long() {
    let plain = floor([100.0; 2], 10.0, 2.0, |x, z| (x != 51.0 || z > 90.0).then_some(0));
    let mesh = fresh(&plain);
    let steps = |z: f32| {
        [&mesh, &plain].map(|mesh| {
            let (steps, path) = work(mesh, [at(mesh, 49.0, z), at(mesh, 53.0, z)], mesh.filter());
            assert_near(path.length(), 2.0 + 2.0 * 1_f32.hypot(90.0 - z));
            steps
        })
    };
    let ([near, near_plain], [far, far_plain]) = (steps(87.0), steps(9.0));
    assert!(near == near_plain && 5 * far < far_plain, "{near} {near_plain} {far} {far_plain}");
}

#[test]
fn a_filter_of_any_type_is_helped_whatever_the_meshes_own_costs() {
    let wall =
        |x: f32, z: f32| (x != 101.0 || z > 190.0).then_some(if x < 20.0 { SWAMP } else { 0 });
    let plain = with_costs(10.0, floor_tiles([200.0; 2], 10.0, 2.0, wall), 0.5);
    let mut mesh = fresh(&plain);
    for z in [191.0, 193.0] {
        mesh.set_flags(at(&mesh, 101.0, z).polygon, GATE).unwrap();
    }
    let mut without = mesh.clone();
    without.drop_tables();
    let ends = [at(&mesh, 90.0, 10.0), at(&mesh, 110.0, 10.0)];
    for filter in [AreaFilter::default(), AreaFilter::default().excluding(GATE)].map(Opaque) {
        let [(quick, path), (slow, reference)] =
            [&mesh, &without].map(|mesh| work(mesh, ends, &filter));
        assert!(8 * quick < slow && path.length() < 1.01 * reference.length(), "{quick} {slow}");
    }
}

/// A filter of the game's own type that multiplies the mesh's costs, by a factor that depends on z.
struct Scaled<'a>(&'a AreaFilter, fn(f32) -> f32);

impl Filter for Scaled<'_> {
    fn allows(&self, _: Polygon<'_>) -> bool {
        true
    }

    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        self.0.cost(polygon) * self.1(polygon.centre().point.z)
    }

    fn least_cost(&self) -> f32 {
        0.5
    }
}

#[test]
fn a_filter_that_adds_to_the_meshes_costs_is_guided_by_them_and_one_that_lowers_them_is_not() {
    let area = |x: f32, z: f32| Some(if (x - 100.0).abs() < 20.0 && z < 160.0 { SWAMP } else { 0 });
    let plain = with_costs(10.0, floor_tiles([200.0; 2], 10.0, 2.0, area), 0.5);
    let (mesh, ends) = (fresh(&plain), [at(&plain, 40.0, 100.0), at(&plain, 160.0, 100.0)]);
    let compare = |factor: fn(f32) -> f32| {
        let filter = Scaled(plain.filter(), factor);
        let [(quick, path), (slow, reference)] = [&mesh, &plain].map(|mesh| {
            let (steps, path) = work(mesh, ends.map(|end| twin(&plain, mesh, end)), &filter);
            (steps, path.cost(mesh, &filter).unwrap())
        });
        assert!(path < 1.02 * reference, "{path} {reference}");
        (slow / quick, path)
    };
    // The way round the swamp has two sides of 40 by 60, and 40 along its end.
    let round = 2.0 * 40_f32.hypot(60.0) + 40.0;
    let (gain, cost) = compare(|_| 2.0);
    assert!(gain >= 8 && (cost - 2.0 * round).abs() < 1.0, "{gain} {cost}");
    let (gain, _) = compare(|z| if (140.0..150.0).contains(&z) { 3.0 } else { 2.0 });
    assert!(gain >= 4, "{gain}");
    // A ford that the tables know nothing of.
    let (_, cost) = compare(|z| if (70.0..80.0).contains(&z) { 0.5 } else { 2.0 });
    assert!(cost < 1.6 * round, "{cost}");
}

#[test]
fn after_any_history_the_graph_of_corners_gives_the_shortest_paths_of_a_fresh_one() {
    let shortest = |mesh: &NavMesh, [from, to]: [Position; 2]| {
        let mut path = Path::new();
        Query::new().find_shortest_path(mesh, from, to, mesh.filter(), &mut path).unwrap();
        assert_walkable(mesh, &path, mesh.filter());
        let by_links = path.links().iter().map(|taken| {
            let length = taken.entry.point.distance(taken.exit.point);
            mesh.link(taken.link).unwrap().cost.map_or(0.0, |cost| cost - length)
        });
        (path.plan_length() + by_links.sum::<f32>(), path)
    };
    for seed in 0..std::env::var("NAVMESH_SEEDS").map_or(6, |count| count.parse().unwrap()) {
        let tile_size = [4.0, 4.0, 8.0][seed as usize % 3];
        let (mut mesh, mut random) = (countryside(seed, tile_size), Random(seed));
        // Its tiles have other pillars.
        let other = countryside(seed + 7777, tile_size);
        let mut streamer = Streamer::new(Cursor::new(mesh.to_bytes())).unwrap();
        mesh.build_shortest_tables();
        for round in 0..16 {
            let earlier = (round % 4 == 0).then(|| mesh.clone());
            let tile = other.tiles().nth(random.below(other.tile_count())).unwrap();
            mesh.insert_tile(tile.clone()).unwrap();
            (0..random.below(3)).for_each(|_| edit(&mut mesh, &mut streamer, &mut random));
            mesh.set_streamed(false);
            for mesh in [&mesh].into_iter().chain(&earlier) {
                let restored = NavMesh::from_bytes(&mesh.to_snapshot()).unwrap();
                let mut plain = mesh.clone();
                plain.drop_tables();
                assert!(mesh.has_shortest_tables() && restored.has_shortest_tables());
                for _ in 0..8 {
                    let ends = [(); 2].map(|()| random.position(mesh));
                    let [(length, path), (_, fresh), (least, _)] =
                        [mesh, &restored, &plain].map(|mesh| shortest(mesh, ends));
                    assert_eq!(path, fresh, "seed {seed}");
                    let is_shortest = !path.is_complete() || (length - least).abs() < 1e-3;
                    assert!(is_shortest, "seed {seed}: {length} for {least}, {ends:?}");
                }
            }
        }
    }
}

#[test]
fn a_filter_that_differs_by_a_gate_shares_most_of_the_tables() {
    let mesh = fresh(&yard());
    let prepared = PreparedFilter::new(AreaFilter::default().excluding(GATE));
    find(&mesh, [at(&mesh, 1.0, 1.0), at(&mesh, 155.0, 155.0)], &prepared);
    assert!((1..mesh.table_bytes() / 5).contains(&prepared.table_bytes(&mesh)));
}

#[test]
fn a_manual_repair_takes_counted_steps_and_paths_are_right_meanwhile() {
    let mut mesh = yard();
    mesh.set_manual_repair(true);
    let (snapshot, ends) = (mesh.clone(), [at(&mesh, 120.0, 140.0), at(&mesh, 152.0, 155.0)]);
    let before = find(&snapshot, ends, snapshot.filter());
    mesh.add_link(Link::new([146.0, 0.0, 155.0], [151.0, 0.0, 155.0])).unwrap();
    let (mut twin, mut frames) = (mesh.clone(), 0);
    while !mesh.repair_tables(300) {
        assert_eq!(find(&mesh, ends, mesh.filter()).links().len(), 1);
        assert!(!twin.repair_tables(300));
        frames += 1;
    }
    assert!(twin.repair_tables(300) && (3..40).contains(&frames), "{frames}");
    let other = fresh(&mesh);
    assert_eq!(mesh.table_bytes(), other.table_bytes());
    assert_eq!(
        find(&mesh, ends, mesh.filter()).points(),
        other.find_path(ends[0], ends[1]).points()
    );
    assert_eq!(find(&snapshot, ends, snapshot.filter()), before);
}

#[test]
fn an_edit_repairs_far_less_than_a_build() {
    let mut mesh = yard();
    mesh.set_manual_repair(true);
    let count = |mesh: &mut NavMesh| (1..).find(|_| mesh.repair_tables(100)).unwrap();
    mesh.set_flags(at(&mesh, 55.0, 55.0).polygon, 0).unwrap();
    let one = count(&mut mesh);
    mesh.add_override(Override::new([0.0, -1.0, 0.0], [200.0, 1.0, 200.0]).with_flags(0)).unwrap();
    count(&mut mesh);
    mesh.remove_override(mesh.overrides().map(|(id, _)| id).last().unwrap());
    assert!(20 * one < count(&mut mesh));
}

#[test]
fn very_many_links_still_give_right_paths() {
    let (mut mesh, mut random) =
        (floor([40.0, 10.0], 10.0, 10.0, |x, _| (x != 25.0).then_some(0)), Random(8));
    let mut point = |x: f32| [x + random.between(0.0, 9.0), 0.0, random.between(0.0, 9.0)];
    for _ in 0..3000 {
        mesh.add_link(Link::new(point(0.0), point(10.0)).with_cost(50.0)).unwrap();
    }
    mesh.add_link(Link::new([19.0, 0.0, 5.0], [31.0, 0.0, 5.0])).unwrap();
    for mesh in [&mesh, &fresh(&mesh)] {
        let path = find(mesh, [at(mesh, 1.0, 5.0), at(mesh, 39.0, 5.0)], mesh.filter());
        assert_near(path.cost(mesh, mesh.filter()).unwrap(), 38.0);
    }
}

#[test]
fn a_field_agrees_with_a_search_to_each_goal_as_the_mesh_changes() {
    let (mut mesh, mut random, mut path) = (countryside(9, 10.0), Random(9), Path::new());
    let mut streamer = Streamer::new(Cursor::new(mesh.to_bytes())).unwrap();
    let (outsider, mut reached) = (mesh.filter().clone().excluding(GATE), 0);
    let mut fields = [CostField::new(), CostField::new()];
    for round in 0..30 {
        if round == 5 {
            mesh.build_tables();
        }
        let goals = [(); 3].map(|()| random.position(&mesh));
        fields.iter_mut().for_each(|field| field.set_goals(&mesh, &goals).unwrap());
        fields[1].cost_from(&mesh, goals[0], &outsider).unwrap();
        edit(&mut mesh, &mut streamer, &mut random);
        mesh.set_streamed(false);
        if goals.iter().any(|goal| mesh.polygon(goal.polygon).is_none()) {
            continue;
        }
        for (field, filter) in fields.iter_mut().zip([mesh.filter(), &outsider]) {
            let from = random.position(&mesh);
            let paths = goals.map(|goal| find(&mesh, [from, goal], filter));
            let costs = paths
                .iter()
                .filter(|path| path.is_complete())
                .map(|path| path.cost(&mesh, filter).unwrap());
            let (goal, cost) = (
                field.find_path(&mesh, from, filter, &mut path).unwrap(),
                field.cost_from(&mesh, from, filter).unwrap(),
            );
            let Some(least) = costs.reduce(f32::min) else {
                assert_eq!((goal, cost, path.points().len()), (None, None, 0));
                continue;
            };
            assert_walkable(&mesh, &path, filter);
            assert_eq!(path.end(), Some(goals[goal.unwrap()]));
            // The field cannot slip between two swamps that meet at a corner, as the path can.
            let own = path.cost(&mesh, filter).unwrap();
            assert!(
                own < 1.15 * least + 1.5 && (own - 0.01..1.25 * own + 8.0).contains(&cost.unwrap()),
                "{own} {cost:?} {least}"
            );
            reached += 1;
        }
    }
    assert!(reached > 35);
}

#[test]
fn a_search_towards_a_point_in_a_building_ends_at_its_nearest_wall() {
    let mesh = floor([40.0; 2], 10.0, 2.0, |x, z| {
        ((x - 20.0).abs().max((z - 20.0).abs()) > 8.0).then_some(0)
    });
    let (mut search, mut path) = (Search::new(), Path::new());
    search.begin_towards(&mesh, at(&mesh, 1.0, 1.0), [22.0, 0.0, 21.0], mesh.filter()).unwrap();
    while !search.advance(&mesh, mesh.filter(), 10).unwrap() {}
    assert_eq!(search.path(&mesh, mesh.filter(), &mut path).unwrap(), PathStatus::Unreachable);
    assert_eq!(path.end().unwrap().point, Vec3::new(28.0, 0.0, 21.0));
}
