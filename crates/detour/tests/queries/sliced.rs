//! Searches spread over frames, and over threads.

use detour::{Error, NavMesh, Path, PathStatus, Query, Search, TileKey};

use crate::scenes::*;

#[test]
fn sliced_searches_equal_the_one_call_answer() {
    let (mut mesh, mut random) = (pillars(), Random(6));
    let (mut query, mut search, mut whole, mut path) =
        (Query::new(), Search::new(), Path::new(), Path::new());
    for index in 0..1000 {
        if index == 500 {
            mesh.build_tables();
        }
        let (from, to) = (random.position(&mesh), random.position(&mesh));
        query.find_path(&mesh, from, to, mesh.filter(), &mut whole).unwrap();
        assert_walkable(&mesh, &whole, mesh.filter());
        let works = [1, 10, 1000].map(|budget| {
            search.begin(&mesh, from, to).unwrap();
            let mut slices = 1;
            while !search.advance(&mesh, mesh.filter(), budget).unwrap() {
                assert_eq!(search.work(), slices * budget);
                if budget == 10 && slices < 4 {
                    assert_eq!(
                        search.path(&mesh, mesh.filter(), &mut path).unwrap(),
                        PathStatus::BudgetSpent
                    );
                    assert_walkable(&mesh, &path, mesh.filter());
                }
                slices += 1;
            }
            search.path(&mesh, mesh.filter(), &mut path).unwrap();
            assert_eq!(path, whole);
            search.work()
        });
        assert_eq!(works, [works[0]; 3]);
    }
}

fn swap(mesh: &mut NavMesh, key: TileKey) {
    mesh.insert_tile(mesh.tile(key).unwrap().clone()).unwrap();
}

#[test]
fn edits_elsewhere_cost_a_search_nothing() {
    let work = |is_edited: bool| {
        let (mut mesh, mut search) = (pillars(), Search::new());
        search.begin(&mesh, at(&mesh, 1.0, 1.0), at(&mesh, 59.0, 9.0)).unwrap();
        while !search.advance(&mesh, mesh.filter(), 5).unwrap() {
            if is_edited {
                swap(&mut mesh, TileKey::new(3, 5, 0));
            }
        }
        assert_eq!(
            search.path(&mesh, mesh.filter(), &mut Path::new()).unwrap(),
            PathStatus::Complete
        );
        search.work()
    };
    assert_eq!(work(true), work(false));
}

#[test]
fn a_search_follows_edits_under_its_path_and_its_ends() {
    let (mut mesh, mut search, mut path) = (two_rooms(), Search::new(), Path::new());
    search.begin(&mesh, at(&mesh, 1.0, 1.0), at(&mesh, 29.0, 1.0)).unwrap();
    assert!(!search.advance(&mesh, mesh.filter(), 10).unwrap());
    mesh.set_flags(at(&mesh, 15.0, 1.0).polygon, 0).unwrap();
    search.path(&mesh, mesh.filter(), &mut path).unwrap();
    assert_eq!(path.length(), 0.0, "the way so far has been cut");
    swap(&mut mesh, TileKey::new(0, 0, 0));
    while !search.advance(&mesh, mesh.filter(), 10).unwrap() {}
    search.path(&mesh, mesh.filter(), &mut path).unwrap();
    assert_eq!(path, mesh.find_path([1.0, 0.0, 1.0], [29.0, 0.0, 1.0]));

    search.begin(&mesh, at(&mesh, 1.0, 1.0), at(&mesh, 29.0, 1.0)).unwrap();
    mesh.remove_tile(TileKey::new(2, 0, 0));
    assert!(matches!(
        search.advance(&mesh, mesh.filter(), usize::MAX),
        Err(Error::StalePolygon(_))
    ));
}

#[test]
fn many_threads_search_one_mesh_while_another_edits_its_clone() {
    fn can_be_shared<T: Send + Sync + 'static>() {}
    can_be_shared::<(NavMesh, Query, Search, Path)>();

    let answers = |mesh: &NavMesh| {
        let mut random = Random(7);
        (0..100)
            .map(|_| mesh.find_path(random.position(mesh), random.position(mesh)))
            .collect::<Vec<_>>()
    };
    let (mesh, expected) = (pillars(), answers(&pillars()));
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert!(answers(&mesh) == expected));
        }
        let mut edited = mesh.clone();
        mesh.tiles().for_each(|tile| drop(edited.remove_tile(tile.key())));
    });
}
