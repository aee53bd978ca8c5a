//! The common queries, in Bevy's vectors.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use detour::{NavMesh, Path, Ray};

use crate::{NavMeshes, ToBevy};

/// A system parameter that asks mesh 0, with the mesh's own filter. Systems that have one run in
/// parallel, and never wait for a bake.
///
/// ```
/// # use bevy_math::Vec3;
/// fn measure(mut nav: navmesh_bevy::NavQuery) {
///     let path = nav.find_path(Vec3::ZERO, Vec3::new(8.0, 0.0, 3.0));
///     println!("{}: {} m", path.status(), path.length());
/// }
/// # let mut app = bevy_app::App::new();
/// # app.add_plugins((bevy_time::TimePlugin, navmesh_bevy::NavPlugin::default()));
/// # app.add_systems(bevy_app::Update, measure).update();
/// ```
#[derive(SystemParam)]
pub struct NavQuery<'w, 's> {
    meshes: Res<'w, NavMeshes>,
    scratch: Local<'s, detour::Query>,
}

impl NavQuery<'_, '_> {
    /// The mesh, for all other queries. It is empty until the first bake or load has finished.
    pub fn mesh(&self) -> &NavMesh {
        self.meshes.get_or_empty(0)
    }

    /// A path between the ground nearest to two points. Its status says how far it leads.
    pub fn find_path(&mut self, from: Vec3, to: Vec3) -> Path {
        let (mesh, mut path) = (self.meshes.get_or_empty(0), Path::new());
        let (from, to) = (from.to_array(), to.to_array());
        self.scratch.find_path_between(mesh, from, to, mesh.filter(), &mut path);
        path
    }

    /// The nearest point on the ground, within the mesh's [reach](NavMesh::snap_reach).
    pub fn nearest(&self, point: Vec3) -> Option<Vec3> {
        Some(self.mesh().nearest(point.to_array())?.point.to_bevy())
    }

    /// Follows the ground in a straight line until a wall. `None` if there is no ground near `from`,
    /// or `to` is not finite.
    pub fn cast_ray(&self, from: Vec3, to: Vec3) -> Option<Ray<'_>> {
        let mesh = self.mesh();
        mesh.cast_ray(mesh.nearest(from.to_array())?, to.to_array(), mesh.filter()).ok()
    }

    /// Where a short move ends that slides along walls. `None` as for [`cast_ray`](Self::cast_ray).
    pub fn move_along_surface(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let mesh = self.mesh();
        let from = mesh.nearest(from.to_array())?;
        Some(mesh.move_along_surface(from, to.to_array(), mesh.filter()).ok()?.point.to_bevy())
    }
}
