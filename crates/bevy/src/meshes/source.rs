//! Where a mesh comes from.

use detour::NavMesh;
use recast::{Settings, World};

use super::ground::Ground;

/// Where a mesh comes from. Each of these converts into it:
///
/// | From | The mesh | Entities that change it |
/// | --- | --- | --- |
/// | [`Settings`] | Is baked from entities | All |
/// | [`World`] | Starts as that of a world, such as a saved one | All |
/// | [`NavMesh`] | Is finished, made by hand or streamed | Links |
/// | `Handle<NavMeshAsset>` | Is that of a `.nav` file, whenever it loads or changes | Links |
#[derive(Clone, Debug)]
pub struct NavSource(pub(super) Source);

#[derive(Clone, Debug)]
pub(super) enum Source {
    Settings(Box<Settings>),
    Ground(Ground),
    #[cfg(feature = "asset")]
    Asset(bevy_asset::Handle<crate::NavMeshAsset>),
}

impl From<Settings> for NavSource {
    fn from(settings: Settings) -> Self {
        Self(Source::Settings(settings.into()))
    }
}

impl From<World> for NavSource {
    fn from(world: World) -> Self {
        Self(Source::Ground(Ground::World(world.into())))
    }
}

impl From<NavMesh> for NavSource {
    fn from(mesh: NavMesh) -> Self {
        Self(Source::Ground(Ground::Mesh(mesh.into())))
    }
}

#[cfg(feature = "asset")]
impl From<bevy_asset::Handle<crate::NavMeshAsset>> for NavSource {
    fn from(handle: bevy_asset::Handle<crate::NavMeshAsset>) -> Self {
        Self(Source::Asset(handle))
    }
}
