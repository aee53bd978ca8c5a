//! Ids as plain bits, and the codes of errors.

use detour::{IslandId, Link, LinkId, NavMesh, Override, OverrideId, PolygonId};

use crate::scenes::*;

fn furnished() -> (NavMesh, (PolygonId, LinkId, OverrideId, IslandId)) {
    let mut mesh = two_rooms();
    let link = mesh.add_link(Link::new([3.0, 0.0, 5.0], [20.0, 0.0, 5.0])).unwrap();
    let change = mesh.add_override(Override::new([0.0; 3], [1.0; 3]).with_flags(2)).unwrap();
    let polygon = at(&mesh, 5.0, 5.0).polygon;
    let island = mesh.islands().of(mesh.polygon(polygon).unwrap()).unwrap();
    (mesh, (polygon, link, change, island))
}

#[test]
fn ids_come_back_from_their_bits() {
    let (_, (polygon, link, change, island)) = furnished();
    assert_eq!(PolygonId::from_bits(polygon.to_bits()), polygon);
    assert_eq!(LinkId::from_bits(link.to_bits()), link);
    assert_eq!(OverrideId::from_bits(change.to_bits()), change);
    assert_eq!(IslandId::from_bits(island.to_bits()), island);
}

#[cfg(feature = "serde")]
#[test]
fn ids_come_back_from_json() {
    let (mesh, ids) = furnished();
    let json = serde_json::to_string(&(ids, mesh.revision())).unwrap();
    assert_eq!((ids, mesh.revision()), serde_json::from_str(&json).unwrap());
}

#[test]
fn made_up_ids_name_nothing_and_change_nothing() {
    let (mut mesh, (polygon, ..)) = furnished();
    let ([slot, generation, _], revision) = (polygon.to_bits(), mesh.revision());
    for bits in [[0; 3], [u32::MAX; 3], [slot, generation, u32::MAX], [slot, !generation, 0]] {
        let id = PolygonId::from_bits(bits);
        assert!(mesh.polygon(id).is_none() && mesh.changed_since(id, revision));
        assert_eq!(mesh.set_flags(id, 4).unwrap_err().code(), "stale_polygon");
    }
    for bits in [[0; 2], [u32::MAX; 2], [1, 1]] {
        let link = LinkId::from_bits(bits);
        assert_eq!(mesh.set_link(link, Link::default()).unwrap_err().code(), "stale_link");
        assert!(mesh.remove_link(link).is_none());
        assert!(mesh.remove_override(OverrideId::from_bits(bits)).is_none());
    }
    assert_eq!(mesh.nearest_on_island([5.0; 3], [9.0; 3], IslandId::from_bits(u32::MAX)), None);
    assert_eq!(mesh.revision(), revision);
}

#[test]
fn an_error_about_a_file_has_the_code_of_its_cause() {
    assert_eq!(NavMesh::load("absent.nav").unwrap_err().code(), "io");
    assert_eq!(NavMesh::load("Cargo.toml").unwrap_err().code(), "malformed");
}
