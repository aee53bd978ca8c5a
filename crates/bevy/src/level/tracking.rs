//! Turns the changes of entities into changes of the level's items.

use bevy_app::App;
use bevy_ecs::entity::EntityIndexSet;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;

#[cfg(feature = "mesh")]
use super::bevy_meshes::{self, BevyMeshes};
use crate::convert::affine;
use crate::meshes::{Content, Item, Role};
use crate::{NavArea, NavGeometry, NavLink, NavMeshes, NavObstacle};

/// Entities that have gained or lost a component that matters, which a query for changes misses.
#[derive(Resource, Default)]
pub(crate) struct Restructured(Vec<Entity>);

pub(crate) fn observe(app: &mut App) {
    app.init_resource::<Restructured>();
    observe_components::<(NavGeometry, NavObstacle, NavArea, NavLink, Disabled)>(app);
    #[cfg(feature = "mesh")]
    observe_components::<bevy_meshes::Structure>(app);
}

fn observe_components<B: Bundle>(app: &mut App) {
    app.add_observer(|on: On<Insert<B>>, mut list: ResMut<Restructured>| list.0.push(on.entity));
    app.add_observer(|on: On<Remove<B>>, mut list: ResMut<Restructured>| list.0.push(on.entity));
}

type Parts =
    AnyOf<(&'static NavGeometry, &'static NavObstacle, &'static NavArea, &'static NavLink)>;
type HasPart = Or<(With<NavGeometry>, With<NavObstacle>, With<NavArea>, With<NavLink>)>;
type HasChange = Or<(
    Changed<GlobalTransform>,
    Changed<NavGeometry>,
    Changed<NavObstacle>,
    Changed<NavArea>,
    Changed<NavLink>,
)>;

pub(crate) fn track(
    mut restructured: ResMut<Restructured>,
    changed: Query<Entity, (HasPart, HasChange)>,
    parts: Query<Parts>,
    transforms: Query<&GlobalTransform>,
    #[cfg(feature = "mesh")] mut bevy_meshes: BevyMeshes,
    mut meshes: ResMut<NavMeshes>,
) {
    let mut entities: EntityIndexSet = restructured.0.drain(..).collect();
    #[cfg(feature = "mesh")]
    bevy_meshes.add_changed(&mut entities, &meshes.items);
    entities.extend(&changed);

    for entity in entities {
        let (geometry, obstacle, area, link) = parts.get(entity).unwrap_or_default();
        let geometry =
            geometry.and_then(|it| Some(Content::Geometry(it.triangles.clone()?, it.marks)));
        #[cfg(feature = "mesh")]
        let geometry = geometry.or_else(|| bevy_meshes.content_of(entity));
        let transform = transforms.get(entity).ok().map(affine);
        for (role, content) in [
            (Role::Geometry, geometry),
            (Role::Obstacle, obstacle.map(|it| Content::Obstacle(it.shape.clone()))),
            (Role::Area, area.map(|it| Content::Area(it.shape.clone(), it.area))),
            (Role::Link, link.map(|it| Content::Link(it.0))),
        ] {
            let item = |(content, transform)| Item { entity, content, transform };
            meshes.items.set(entity, role, content.zip(transform).map(item));
        }
    }
    #[cfg(feature = "mesh")]
    {
        meshes.items.is_loading = bevy_meshes.is_loading();
    }
}
