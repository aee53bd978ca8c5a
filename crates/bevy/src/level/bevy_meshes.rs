//! Level geometry from `Mesh3d`: which entities count, and the triangles of their assets.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use bevy_asset::prelude::*;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_mesh::{Mesh, Mesh3d, PrimitiveTopology};
use bevy_transform::components::GlobalTransform;
use recast::Level;

use crate::error::Errors;
use crate::meshes::{Content, Items, Marks, Role, Triangles};
use crate::{
    NavAgent, NavArea, NavError, NavErrorKind, NavGeometry, NavIgnore, NavLink, NavObstacle,
};

/// What decides whether a mesh counts, beside the level's own components.
pub(super) type Structure = (Mesh3d, ChildOf, NavIgnore, NavAgent);

type IsLeftOut =
    Or<(With<NavIgnore>, With<NavAgent>, With<NavObstacle>, With<NavArea>, With<NavLink>)>;

#[derive(SystemParam)]
pub(crate) struct BevyMeshes<'w, 's> {
    assets: Option<Res<'w, Assets<Mesh>>>,
    server: Option<Res<'w, AssetServer>>,
    events: Option<MessageReader<'w, 's, AssetEvent<Mesh>>>,
    handles: Query<'w, 's, (Entity, &'static Mesh3d)>,
    swapped: Query<'w, 's, Entity, Changed<Mesh3d>>,
    moved: Query<'w, 's, Entity, (With<Mesh3d>, Changed<GlobalTransform>)>,
    remarked: Query<'w, 's, Entity, Changed<NavGeometry>>,
    geometry: Query<'w, 's, &'static NavGeometry>,
    left_out: Query<'w, 's, (), IsLeftOut>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    /// Each asset that was asked for, with its triangles unless it is missing or unreadable.
    levels: Local<'s, HashMap<AssetId<Mesh>, Option<Arc<Level>>>>,
    loading: Local<'s, HashSet<AssetId<Mesh>>>,
    errors: Errors<'w>,
}

impl BevyMeshes<'_, '_> {
    /// Adds the descendants of restructured entities, and all whose mesh or place has changed.
    pub(super) fn add_changed(&mut self, entities: &mut EntityIndexSet, items: &Items) {
        entities.extend(&self.remarked);
        let mut next = 0;
        while let Some(&entity) = entities.get_index(next) {
            entities.extend(self.children.get(entity).into_iter().flatten().copied());
            next += 1;
        }
        entities.extend(&self.swapped);
        entities.extend(self.moved.iter().filter(|&entity| items.has(entity, Role::Geometry)));

        let mut outdated = HashSet::new();
        for event in self.events.iter_mut().flat_map(|events| events.read()) {
            use AssetEvent::{Added, Modified, Removed, Unused};
            if let Added { id } | Modified { id } | Removed { id } | Unused { id } = *event
                && self.levels.remove(&id).is_some()
            {
                outdated.insert(id);
            }
        }
        if !outdated.is_empty() {
            let users = self.handles.iter().filter(|(_, mesh)| outdated.contains(&mesh.id()));
            entities.extend(users.map(|(entity, _)| entity));
        }
    }

    pub(super) fn content_of(&mut self, entity: Entity) -> Option<Content> {
        let id = self.handles.get(entity).ok()?.1.id();
        let marks = self.marks_of(entity)?;
        let level = self.levels.entry(id).or_insert_with(|| {
            let Some(mesh) = self.assets.as_ref()?.get(id) else {
                self.loading.insert(id);
                return None;
            };
            let report = |kind| self.errors.report(NavError::new(entity, kind));
            level_of(mesh).map(Arc::new).map_err(report).ok()
        });
        Some(Content::Geometry(Triangles::Level(level.clone()?), marks))
    }

    /// Whether the asset server is still loading a mesh of the level.
    pub(super) fn is_loading(&mut self) -> bool {
        let server = self.server.as_ref();
        self.loading.retain(|&id| server.is_some_and(|server| server.load_state(id).is_loading()));
        !self.loading.is_empty()
    }

    /// The marks of the nearest `NavGeometry` at or above an entity, if that takes in its mesh.
    fn marks_of(&self, entity: Entity) -> Option<Marks> {
        let mut line = [entity].into_iter().chain(self.parents.iter_ancestors(entity));
        let decider = line.find(|&it| self.geometry.contains(it) || self.left_out.contains(it))?;
        let geometry = self.geometry.get(decider).ok()?;
        geometry.triangles.is_none().then_some(geometry.marks)
    }
}

fn level_of(mesh: &Mesh) -> Result<Level, NavErrorKind> {
    use NavErrorKind::UnreadableMesh;
    let extracted = |_| UnreadableMesh("its asset_usage lacks MAIN_WORLD");
    let positions = mesh.try_attribute_option(Mesh::ATTRIBUTE_POSITION).map_err(extracted)?;
    let positions = positions.and_then(|positions| positions.as_float3());
    let positions = positions.ok_or(UnreadableMesh("it has no positions as Float32x3"))?;
    let indices: Vec<u32> = match mesh.try_indices_option().map_err(extracted)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    let triangles = match mesh.primitive_topology() {
        PrimitiveTopology::TriangleList => indices.as_chunks().0.to_vec(),
        PrimitiveTopology::TriangleStrip => {
            // The greatest index of its type restarts a strip.
            let is_restart = |&index: &u32| {
                index as usize >= positions.len() && [u16::MAX.into(), u32::MAX].contains(&index)
            };
            let strips = indices.split(is_restart);
            let windows = strips.flat_map(|strip| strip.array_windows().enumerate());
            windows.map(|(n, &[a, b, c])| if n % 2 == 0 { [a, b, c] } else { [b, a, c] }).collect()
        }
        // Lines and points are in nobody's way.
        _ => Vec::new(),
    };
    Ok(Level::new(positions.iter().copied(), triangles)?)
}
