//! Warm queries allocate nothing.

use detour::{CrossingKind, Link, Path, Query, Search};

use crate::scenes::*;

#[test]
fn warm_queries_allocate_nothing() {
    for (has_tables, has_link) in [(false, true), (true, true), (true, false)] {
        let (mut mesh, mut random) = (pillars(), Random(8));
        if has_link {
            mesh.add_link(
                Link::new(random.position(&mesh), random.position(&mesh)).one_way().with_cost(1.0),
            )
            .unwrap();
            let edge = |z| [[5.0, 0.0, z], [55.0, 0.0, z]];
            mesh.add_link(Link::wide(edge(25.0), edge(35.0)).with_cost(5.0)).unwrap();
        }
        // A cell that is cut off, so that some goals are unreachable.
        let cut_off = mesh.polygons().nth(300).unwrap().centre();
        let round: Vec<_> = mesh
            .polygon(cut_off.polygon)
            .unwrap()
            .portals()
            .map(|portal| portal.neighbour)
            .collect();
        mesh.set_hidden(round, true).unwrap();
        if has_tables {
            mesh.build_shortest_tables();
        }
        if has_tables && has_link {
            // The graph of corners goes on without its landmarks.
            mesh.set_flags(random.position(&mesh).polygon, 0).unwrap();
        }
        let places: Vec<_> = (0..40).map(|_| random.position(&mesh)).chain([cut_off]).collect();
        let (mut query, mut search, mut path) = (Query::new(), Search::new(), Path::new());
        let (mut waypoints, mut line, filter) = (Vec::new(), Vec::new(), mesh.filter());
        let mut work = || {
            for (from, to) in places.windows(2).map(|pair| (pair[0], pair[1])) {
                assert!(mesh.nearest(from.point + 1.0).is_some() && mesh.height_at(from).is_some());
                query.find_shortest_path(&mesh, from, to, filter, &mut path).unwrap();
                query.find_path(&mesh, from, to, filter, &mut path).unwrap();
                assert_eq!(query.can_reach(&mesh, from, to, filter).unwrap(), path.is_complete());
                search.begin(&mesh, from, to).unwrap();
                while !search.advance(&mesh, filter, 50).unwrap() {}
                search.path(&mesh, filter, &mut path).unwrap();
                path.crossings(&mesh, CrossingKind::All, &mut waypoints).unwrap();
                path.follow_ground(&mesh, &mut line).unwrap();
            }
        };
        assert!(allocation_counter::measure(&mut work).count_total > 0);
        assert_eq!(allocation_counter::measure(&mut work).count_total, 0);
    }
}
