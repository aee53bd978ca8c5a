//! Searches against a visibility graph that knows nothing of the mesh.

use detour::glam::{DVec2, Vec3Swizzles};
use detour::{AreaFilter, Link, NavMesh, Path, PathStatus, Position, Query, TileKey};

use crate::scenes::{Random, lattice, searches, settings};

const TILE: usize = 6;
const TILES: usize = 3;
/// Obstacles grow by this much, so that nothing passes between two that touch.
const GROWTH: f64 = 1e-6;

/// Rectangles on a lattice that differs from tile to tile, so borders are full of T-junctions.
struct Scene {
    mesh: NavMesh,
    holes: Vec<[DVec2; 2]>,
    /// The rectangles of area 1.
    ponds: Vec<[DVec2; 2]>,
}

impl Scene {
    fn new(random: &mut Random, unit: f32) -> Self {
        let (mut tiles, mut holes, mut ponds) = (Vec::new(), Vec::new(), Vec::new());
        let rarity = 4 + random.below(8);
        for key in (0..TILES * TILES)
            .map(|tile| TileKey::new((tile % TILES) as i32, (tile / TILES) as i32, 0))
        {
            let [xs, zs] = [key.x, key.z].map(|column| {
                let steps = (0..=TILE).filter(|step| step % TILE == 0 || random.below(3) > 0);
                steps.map(|step| (column as usize * TILE + step) as f32 * unit).collect::<Vec<_>>()
            });
            for (x, z) in xs.windows(2).flat_map(|x| zs.windows(2).map(move |z| (x, z))) {
                let rectangle = [0, 1].map(|end| DVec2::new(x[end].into(), z[end].into()));
                match random.below(2 * rarity) {
                    0 | 1 => holes.push(rectangle),
                    2 => ponds.push(rectangle),
                    _ => {}
                }
            }
            tiles.push(lattice(key, &xs, &zs, 0.0, |x, z| {
                let point = DVec2::new(x.into(), z.into());
                (!covers(&holes, point)).then(|| u8::from(covers(&ponds, point)))
            }));
        }
        let (size, far) = (f64::from((TILE * TILES) as f32 * unit), 1000.0);
        for [low, high] in [[-far, 0.0], [size, far]] {
            holes.push([DVec2::new(low, -far), DVec2::new(high, far)]);
            holes.push([DVec2::new(-far, low), DVec2::new(far, high)]);
        }
        Self {
            mesh: NavMesh::from_tiles(settings(TILE as f32 * unit), tiles).unwrap(),
            holes,
            ponds,
        }
    }
}

pub(crate) fn covers(rectangles: &[[DVec2; 2]], point: DVec2) -> bool {
    rectangles
        .iter()
        .any(|&[low, high]| point.cmpgt(low - GROWTH).all() && point.cmplt(high + GROWTH).all())
}

fn is_clear(obstacles: &[[DVec2; 2]], from: DVec2, to: DVec2) -> bool {
    obstacles.iter().all(|&[low, high]| {
        let [a, b] = [low - GROWTH, high + GROWTH].map(|corner| (corner - from) / (to - from));
        a.min(b).max_element().max(0.0) > a.max(b).min_element().min(1.0)
    })
}

/// Moves a place that is on an edge just inside its polygon.
fn inside(mesh: &NavMesh, position: Position) -> DVec2 {
    let centre = mesh.polygon(position.polygon).unwrap().centre().point;
    position.point.xz().as_dvec2().lerp(centre.xz().as_dvec2(), 5e-5)
}

/// The shortest distances between all pairs of `points`, given by index, with one-way jumps.
pub(crate) fn all_distances(
    obstacles: &[[DVec2; 2]],
    points: &[DVec2],
    jumps: &[(usize, usize, f64)],
) -> Vec<Vec<f64>> {
    let corners = obstacles.iter().flat_map(|&[low, high]| {
        let (low, high) = (low - 2.0 * GROWTH, high + 2.0 * GROWTH);
        [low, high, low.with_x(high.x), high.with_x(low.x)]
    });
    let nodes: Vec<DVec2> = points
        .iter()
        .copied()
        .chain(corners.filter(|&corner| !covers(obstacles, corner)))
        .collect();
    let step = |a: DVec2, b: DVec2| {
        if a == b || is_clear(obstacles, a, b) { a.distance(b) } else { f64::INFINITY }
    };
    let mut table: Vec<Vec<f64>> =
        nodes.iter().map(|&a| nodes.iter().map(|&b| step(a, b)).collect()).collect();
    for &(from, to, cost) in jumps {
        table[from][to] = table[from][to].min(cost);
    }
    for via in 0..nodes.len() {
        let onward = table[via].clone();
        for row in &mut table {
            let first = row[via];
            row.iter_mut().zip(&onward).for_each(|(known, rest)| *known = known.min(first + rest));
        }
    }
    table
}

/// Runs every search between all pairs of some places, and returns the mean excess of the ordinary
/// one without tables and with them.
fn compare(seed: u64, has_links: bool, avoids_ponds: bool) -> [f64; 2] {
    let mut random = Random(seed);
    let Scene { mut mesh, mut holes, ponds } =
        Scene::new(&mut random, [1.0, 0.3, 1.7][seed as usize % 3]);
    let filter = AreaFilter::default();
    let mut with_tables = mesh.clone();
    if avoids_ponds {
        // These tables are older than the change of flags.
        with_tables.build_shortest_tables();
        for pond in mesh
            .polygons()
            .filter(|polygon| polygon.area() == 1)
            .map(|polygon| polygon.id())
            .collect::<Vec<_>>()
        {
            mesh.set_flags(pond, 0).unwrap();
            with_tables.set_flags(pond, 0).unwrap();
        }
        holes.extend(ponds);
    }
    let mut places: Vec<Position> = (0..12).map(|_| random.position(&mesh)).collect();
    let mut jumps = Vec::new();
    for _ in 0..if has_links { 3 } else { 0 } {
        let mut link = Link::new(random.position(&mesh), random.position(&mesh));
        link.two_way = random.below(2) == 0;
        link.cost = (random.below(2) == 0).then(|| random.between(0.0, 8.0));
        let id = mesh.add_link(link).unwrap();
        with_tables.add_link(link).unwrap();
        let (ends, first) = (mesh.link_ends(id).unwrap().map(Option::unwrap), places.len());
        let cost = f64::from(link.cost.unwrap_or(ends[0].point.distance(ends[1].point)));
        places.extend(ends);
        jumps.push((first, first + 1, cost));
        jumps.extend(link.two_way.then_some((first + 1, first, cost)));
    }
    if !with_tables.has_tables() {
        with_tables.build_shortest_tables();
    }
    assert!(with_tables.has_shortest_tables());

    let table = all_distances(
        &holes,
        &places.iter().map(|&place| inside(&mesh, place)).collect::<Vec<_>>(),
        &jumps,
    );
    let (mut query, mut totals) = (Query::new(), [0.0; 3]);
    for (a, b) in (0..12 * 12).map(|pair| (pair / 12, pair % 12)) {
        let (ends, shortest) = ([places[a], places[b]], table[a][b]);
        let paths = searches([&mesh, &with_tables], &mut query, ends, &filter);
        let costs = paths.each_ref().map(|path| f64::from(path.cost(&mesh, &filter).unwrap()));
        let status =
            if shortest.is_finite() { PathStatus::Complete } else { PathStatus::Unreachable };
        assert_eq!(paths.each_ref().map(Path::status), [status; 4], "seed {seed}, {ends:?}");
        assert_eq!(mesh.can_reach(ends[0].polygon, ends[1].polygon), shortest.is_finite());
        if shortest.is_finite() {
            let is_right = costs[2..].iter().all(|cost| (cost - shortest).abs() < 3e-3)
                && costs.iter().all(|&cost| cost > shortest - 3e-3);
            assert!(is_right, "seed {seed}, {ends:?}: {costs:?} for {shortest}");
            totals = [totals[0] + costs[0], totals[1] + costs[1], totals[2] + shortest];
        }
    }
    [totals[0] / totals[2] - 1.0, totals[1] / totals[2] - 1.0]
}

fn compare_many(has_links: bool, avoids_ponds: bool) {
    let count = std::env::var("NAVMESH_SEEDS").map_or(24, |count| count.parse().unwrap());
    let excesses: Vec<_> = (0..count).map(|seed| compare(seed, has_links, avoids_ponds)).collect();
    let means =
        [0, 1].map(|mode| excesses.iter().map(|excess| excess[mode]).sum::<f64>() / count as f64);
    assert!(means[0] < 0.008 && means[1] < 0.008, "{means:?}");
}

#[test]
fn searches_match_a_visibility_graph() {
    compare_many(false, false);
}

#[test]
fn searches_match_a_visibility_graph_with_links() {
    compare_many(true, false);
}

#[test]
fn searches_match_a_visibility_graph_with_links_that_came_after_the_tables() {
    compare_many(true, true);
}

#[test]
fn searches_match_a_visibility_graph_after_ground_is_closed() {
    compare_many(false, true);
}
