//! `.nav` files as assets.

use bevy_app::prelude::*;
use bevy_asset::io::Reader;
use bevy_asset::prelude::*;
use bevy_asset::{AssetEventSystems, AssetLoader, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use detour::NavMesh;

use crate::{NavMeshes, NavSystems, level};

/// A mesh from a `.nav` file. Give its handle to [`NavMeshes::set`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct NavMeshAsset(pub NavMesh);

#[derive(TypePath)]
struct Loader;

impl AssetLoader for Loader {
    type Asset = NavMeshAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavMeshAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavMeshAsset(NavMesh::from_bytes(&bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}

pub(crate) fn register(app: &mut App) {
    app.configure_sets(PostUpdate, NavSystems::Bake.after(AssetEventSystems));
    // A server may have no `AssetPlugin`.
    if app.world().contains_resource::<AssetServer>() {
        app.init_asset::<NavMeshAsset>()
            .register_asset_loader(Loader)
            .add_systems(PostUpdate, take_assets.in_set(NavSystems::Bake).before(level::track));
    }
}

fn take_assets(
    mut events: MessageReader<AssetEvent<NavMeshAsset>>,
    assets: Res<Assets<NavMeshAsset>>,
    mut meshes: ResMut<NavMeshes>,
) {
    let events: Vec<_> = events.read().collect();
    meshes.take_assets(|id, is_loading| {
        let is_wanted = is_loading || events.iter().any(|event| event.is_modified(id));
        assets.get(id).filter(|_| is_wanted).map(|asset| asset.0.clone())
    });
}
