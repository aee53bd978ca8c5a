//! Links from edge to edge.

use detour::{
    AreaFilter, Corridor, CostField, ExportLoss, Link, LinkId, NavMesh, Override, Path, PathStatus,
    Query, ReferenceSize, Search, TileKey, Vec3,
};

use crate::scenes::*;

fn edge([first, last]: [f32; 2], z: f32) -> [[f32; 3]; 2] {
    [[first, 0.0, z], [last, 0.0, z]]
}

/// 40 by 30 in tiles of 10, with a ditch at z 18..22 and a link over all of it.
fn ditch(area: impl Fn(f32, f32) -> Option<u8>) -> (NavMesh, LinkId) {
    let area = |x, z| area(x, z).filter(|_| !(18.0..22.0).contains(&z));
    let mut mesh = floor([40.0, 30.0], 10.0, 2.0, area);
    let link = mesh.add_link(Link::wide(edge([0.0, 40.0], 18.0), edge([0.0, 40.0], 22.0)));
    (mesh, link.unwrap())
}

#[track_caller]
fn assert_crosses_at(path: &Path, x: f32) {
    let [link] = path.links() else { panic!("{path:?}") };
    for end in [link.entry, link.exit] {
        assert!((end.point.x - x).abs() < 0.01, "{link:?} is not at {x}");
    }
}

#[track_caller]
fn assert_all_cross_at(mesh: &NavMesh, [from, to]: [[f32; 2]; 2], x: f32) {
    let [from, to] = [from, to].map(|[x, z]| at(mesh, x, z));
    every_search(mesh, from, to, mesh.filter()).iter().for_each(|path| assert_crosses_at(path, x));
}

#[test]
fn every_search_crosses_where_that_is_shortest() {
    let (mut mesh, link) = ditch(|_, _| Some(0));
    // With the ditch taken out, the way is straight: 12 before it and 4 after.
    assert_all_cross_at(&mesh, [[3.0, 6.0], [32.0, 26.0]], 24.75);
    assert_all_cross_at(&mesh, [[32.0, 26.0], [3.0, 6.0]], 24.75);
    assert_eq!(mesh.link_count(), 1);

    let (from, to, mut path) = (at(&mesh, 3.0, 6.0), at(&mesh, 32.0, 26.0), Path::new());
    mesh.build_tables();
    let mut search = Search::new();
    search.begin(&mesh, from, to).unwrap();
    while !search.advance(&mesh, mesh.filter(), 3).unwrap() {}
    search.path(&mesh, mesh.filter(), &mut path).unwrap();
    assert_crosses_at(&path, 24.75);

    let mut pulled = Path::new();
    pulled.pull_through(&mesh, path.polygons(), from, to).unwrap();
    assert_crosses_at(&pulled, 24.75);

    let mut field = CostField::new();
    field.set_goals(&mesh, &[to]).unwrap();
    field.find_path(&mesh, from, mesh.filter(), &mut path).unwrap();
    assert_crosses_at(&path, 24.75);

    let mut curve = detour::Curve::new();
    Query::new().find_curve(&mesh, &path, mesh.filter(), &Default::default(), &mut curve).unwrap();
    assert_near(curve.length(), 4.0 + 29.0_f32.hypot(16.0));

    let mut corridor = Corridor::from_path(&mesh, &path).unwrap();
    assert!(corridor.is_valid(&mesh, mesh.filter()));
    assert_eq!(corridor.cross_link(&mesh).unwrap().unwrap().link, link);
    assert_eq!(corridor.position(), path.links()[0].exit);
}

#[test]
fn costs_refract_the_crossing_and_filters_refuse_parts_of_it() {
    let (mesh, _) = ditch(|_, z| Some(u8::from(z > 20.0)));
    let mut filter = AreaFilter::default();
    filter.set_cost(1, 4.0 / 3.0).unwrap();
    // The sines are 4/5 before the ditch and 3/5 after.
    let paths = every_search(&mesh, at(&mesh, 3.0, 6.0), at(&mesh, 22.0, 26.0), &filter);
    paths[..2].iter().for_each(|path| assert_crosses_at(path, 19.0));

    let (mut mesh, _) = ditch(|_, _| Some(0));
    mesh.add_override(Override::new([10.5, -1.0, 22.5], [19.5, 1.0, 23.5]).with_flags(2)).unwrap();
    let filter = AreaFilter::default().excluding(2);
    for path in every_search(&mesh, at(&mesh, 18.0, 6.0), at(&mesh, 18.0, 28.0), &filter) {
        assert_crosses_at(&path, 20.0);
    }
}

#[test]
fn what_covers_part_of_an_edge_leaves_the_rest() {
    let (mut mesh, link) = ditch(|_, _| Some(0));
    mesh.build_tables();
    let ends = [[18.0, 6.0], [18.0, 28.0]];
    let [near, far] = [18.0, 35.0].map(|x| mesh.find_path([x, 0.0, 12.0], [x, 0.0, 28.0]));
    let cover = Override::new([10.5, -1.0, 22.5], [19.5, 1.0, 23.5]).with_flags(0);
    let cover = mesh.add_override(cover).unwrap();
    assert_all_cross_at(&mesh, ends, 20.0);
    assert!(!near.links()[0].is_valid(&mesh) && far.is_valid(&mesh, mesh.filter()));
    mesh.remove_override(cover);
    assert_all_cross_at(&mesh, ends, 18.0);

    let cover = Override::new([-1.0, -1.0, 22.5], [41.0, 1.0, 23.5]).with_flags(0);
    mesh.add_override(cover).unwrap();
    assert_eq!(mesh.loose_links().collect::<Vec<_>>(), [link]);
    assert!(!mesh.can_reach(at(&mesh, 18.0, 6.0).polygon, at(&mesh, 18.0, 28.0).polygon));
}

#[test]
fn it_joins_every_island_along_it_one_way_or_both() {
    // Walls cut the far side into four yards.
    let (mut mesh, link) = ditch(|x, z| (z < 20.0 || x % 10.0 < 8.0).then_some(0));
    let reaches = |mesh: &NavMesh, from: [f32; 2], to: [f32; 2]| {
        mesh.can_reach(at(mesh, from[0], from[1]).polygon, at(mesh, to[0], to[1]).polygon)
    };
    let path = mesh.find_path([3.0, 0.0, 26.0], [33.0, 0.0, 26.0]);
    assert!(reaches(&mesh, [3.0, 26.0], [33.0, 26.0]));
    assert_eq!(
        path.links().iter().map(|it| it.entry.point.x.round()).collect::<Vec<_>>(),
        [8.0, 30.0]
    );
    mesh.set_link(link, mesh.link(link).unwrap().one_way()).unwrap();
    for x in [3.0, 13.0, 23.0, 33.0] {
        assert!(reaches(&mesh, [5.0, 5.0], [x, 26.0]) && !reaches(&mesh, [x, 26.0], [5.0, 5.0]));
    }
}

#[test]
fn it_is_crossed_wherever_both_sides_are_loaded() {
    let (mut mesh, _) = ditch(|_, _| Some(0));
    mesh.set_streamed(true);
    let far: Vec<_> = (0..4).map(|x| mesh.remove_tile(TileKey::new(x, 2, 0)).unwrap()).collect();
    assert_eq!(mesh.validate(), []);
    assert_eq!(mesh.find_path([5.0, 0.0, 5.0], [35.0, 0.0, 28.0]).status(), PathStatus::Unloaded);
    mesh.insert_tile(far[3].clone()).unwrap();
    assert_all_cross_at(&mesh, [[5.0, 5.0], [35.0, 28.0]], 30.0);
    mesh.insert_tile(far[2].clone()).unwrap();
    assert_all_cross_at(&mesh, [[5.0, 5.0], [35.0, 28.0]], 5.0 + 30.0 * 13.0 / 19.0);
}

#[test]
fn a_wider_agent_crosses_further_from_the_walls() {
    let (mut mesh, link) = ditch(|x, z| (z < 20.0 || x > 20.0).then_some(0));
    let radius = mesh.settings().agent_radius + 1.0;
    mesh.set_radii(&[radius]).unwrap();
    let wider = mesh.for_radius(radius).unwrap();
    assert_all_cross_at(&wider, [[5.0, 5.0], [22.0, 28.0]], 21.0);
    let taken = wider.find_path([30.0, 0.0, 5.0], [30.0, 0.0, 28.0]).links()[0];
    assert_eq!(taken.link, link);
    assert_near(taken.entry.point.distance(taken.exit.point), 6.0);

    mesh.set_link(link, mesh.link(link).unwrap().with_max_radius(radius - 0.5)).unwrap();
    assert_eq!(mesh.for_radius(radius).unwrap().loose_links().count(), 1);
}

#[test]
fn it_is_as_short_as_a_dense_row_of_links() {
    let mut random = Random(7);
    for seed in 0..6 {
        let is_bank = |z: f32| [17.0, 23.0, 37.0, 43.0].contains(&z);
        let mut wide = floor([30.0, 50.0], 10.0, 2.0, |x, z| {
            let is_pillar = Random(seed + (x * 1000.0 + z) as u64).below(6) == 0 && !is_bank(z);
            (!is_pillar && ![19.0, 21.0, 39.0, 41.0].contains(&z)).then_some(0)
        });
        let mut row = wide.clone();
        for z in [18.0, 38.0] {
            // Slanted, tapered, and in one case drawn to a point.
            let mut span = || [random.between(0.0, 12.0), random.between(18.0, 30.0)];
            let (start, end) = (span(), if seed == 0 { [9.0; 2] } else { span() });
            let link = Link::wide(edge(start, z), edge(end, z + 4.0));
            wide.add_link(link).unwrap();
            for share in (0..=100).map(|step| step as f32 / 100.0) {
                let [start, end] =
                    link.edges().unwrap().map(|[first, last]| first.lerp(last, share));
                row.add_link(Link::new(start, end)).unwrap();
            }
        }
        let (mut with_tables, mut query, mut best) = (wide.clone(), Query::new(), Path::new());
        with_tables.build_shortest_tables();
        for _ in 0..25 {
            let [from, to] = [(); 2].map(|()| random.position(&wide));
            query.find_shortest_path(&row, from, to, row.filter(), &mut best).unwrap();
            let paths = searches([&wide, &with_tables], &mut query, [from, to], wide.filter());
            for (path, most) in paths.iter().zip([1.12, 1.12, 1.002, 1.002]) {
                assert_eq!(path.status(), best.status());
                let (length, least) = (path.length(), best.length());
                assert!(
                    !path.is_complete() || (least - 0.3..=least * most + 1e-3).contains(&length),
                    "{length} against {least} for seed {seed}: {path:?}"
                );
            }
        }
    }
}

#[test]
fn edges_find_ground_within_the_radius_and_may_run_either_way() {
    let (mut mesh, link) = ditch(|_, _| Some(0));
    let inside = Link::wide(edge([-5.0, 45.0], 18.7), edge([45.0, -5.0], 21.5));
    mesh.set_link(link, inside).unwrap();
    assert_all_cross_at(&mesh, [[3.0, 6.0], [32.0, 26.0]], 24.75);
    mesh.set_link(link, inside.with_radius(0.6)).unwrap();
    assert_eq!(mesh.link_ends(link).unwrap().map(|end| end.is_some()), [false, true]);
}

#[test]
fn bad_edges_are_refused() {
    let (mut mesh, link) = ditch(|_, _| Some(0));
    let mut moved = *mesh.link(link).unwrap();
    moved.start += Vec3::X;
    let wide = |last| Link::wide(edge([0.0, last], 0.0), edge([0.0, 1.0], 2.0));
    for (link, expected) in
        [(moved, "middles"), (wide(f32::NAN), "finite"), (wide(2e4), "1,024 tiles")]
    {
        let error = mesh.add_link(link).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn files_keep_it_and_detour_gets_a_row() {
    let (mut mesh, link) = ditch(|_, _| Some(0));
    mesh.add_link(Link::new([1.0, 0.0, 1.0], [2.0, 0.0, 2.0])).unwrap();
    mesh.build_shortest_tables();
    let find = |mesh: &NavMesh| mesh.find_path([3.0, 0.0, 6.0], [32.0, 0.0, 26.0]);
    let loaded = NavMesh::from_bytes(&mesh.to_bytes()).unwrap();
    assert!(loaded.links().any(|(_, other)| Some(other) == mesh.link(link)));
    assert_eq!(loaded.to_bytes(), mesh.to_bytes());
    assert_eq!(find(&NavMesh::from_bytes(&mesh.to_snapshot()).unwrap()), find(&mesh));

    let export = mesh.to_detour_set(ReferenceSize::default()).unwrap();
    let losses: Vec<_> = export.warnings.iter().map(|it| (it.loss, it.count)).collect();
    assert_eq!(losses, [(ExportLoss::LinkWidth, 1)]);
    let row = NavMesh::from_bytes(&export.bytes).unwrap();
    assert!(row.link_count() > 20 && row.loose_links().count() == 0);
    assert!((find(&row).length() - find(&mesh).length()).abs() < 0.5);
}

#[cfg(feature = "serde")]
#[test]
fn serde_keeps_it_with_field_names_and_without() {
    let wide = Link::wide(edge([0.1, 7.3], 0.0), edge([0.2, 9.0], 2.0));
    let links =
        [wide, Link::default(), wide.with_max_radius(2.0), Link::default().with_max_radius(1.0)];
    let text = serde_json::to_string(&links).unwrap();
    assert_eq!(serde_json::from_str::<[Link; 4]>(&text).unwrap(), links);
    assert_eq!(
        bincode::deserialize::<[Link; 4]>(&bincode::serialize(&links).unwrap()).unwrap(),
        links
    );
}
