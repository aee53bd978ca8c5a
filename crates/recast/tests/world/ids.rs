//! Ids as plain bits, and the codes of errors.

use recast::glam::Affine3A;
use recast::{GeometryId, NodeId, Scene, SceneMeshId, Settings, Volume, VolumeId, World};

use crate::*;

#[test]
fn ids_come_back_from_their_bits_and_from_json() {
    let (mut world, mut scene) =
        (World::new(floor(10.0), &Settings::default()).unwrap(), Scene::new());
    let volume = world.add_obstacle(crate_at(5.0, 5.0)).unwrap();
    let geometry = world.add_geometry(floor(2.0), Affine3A::IDENTITY).unwrap();
    scene.add_node(None, "first", Affine3A::IDENTITY).unwrap();
    let node = scene.add_node(None, "second", Affine3A::IDENTITY).unwrap();
    let mesh = scene.add_mesh(floor(1.0));
    assert_eq!(VolumeId::from_bits(volume.to_bits()), volume);
    assert_eq!(GeometryId::from_bits(geometry.to_bits()), geometry);
    assert_eq!(NodeId::from_bits(node.to_bits()), node);
    assert_eq!(SceneMeshId::from_bits(mesh.to_bits()), mesh);
    let ids = (volume, geometry, node, mesh);
    assert_eq!(ids, serde_json::from_str(&serde_json::to_string(&ids).unwrap()).unwrap());
}

#[test]
fn made_up_ids_reach_neither_the_level_nor_the_volumes_of_the_settings() {
    let settings = settings(|settings| settings.volumes.push(Volume::obstacle(crate_at(5.0, 5.0))));
    let (mut world, mut scene) = (World::new(floor(10.0), &settings).unwrap(), Scene::new());
    for bits in [0, 1, 1 << 32, u64::MAX] {
        let (volume, geometry) = (VolumeId::from_bits(bits), GeometryId::from_bits(bits));
        assert!(world.remove_volume(volume).is_none() && world.remove_geometry(geometry).is_none());
        let moved = world.move_volume(volume, crate_at(1.0, 1.0));
        assert_eq!(moved.unwrap_err().code(), "stale_volume");
        let moved = world.move_geometry(geometry, Affine3A::IDENTITY);
        assert_eq!(moved.unwrap_err().code(), "stale_geometry");
        let node = NodeId::from_bits(bits);
        assert!(scene.world_transform(node).is_none());
        assert!(scene.attach(node, SceneMeshId::from_bits(bits)).is_err());
    }
    assert_eq!(world.pending_tiles(), 0);
}

#[test]
fn a_wrapped_error_has_the_code_of_its_cause() {
    assert_eq!(World::load("absent.world").unwrap_err().code(), "io");
    assert_eq!(World::load("Cargo.toml").unwrap_err().code(), "malformed");
    let refused = NavMesh::from_bytes(&[]).unwrap_err();
    assert_eq!(recast::Error::from(refused).code(), "malformed");
}
