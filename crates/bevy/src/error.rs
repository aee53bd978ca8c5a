//! How bad values are reported.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;

/// A message that something was refused. It is logged as a warning too.
///
/// A fault that lasts is reported once, and the entity takes part again when it is mended.
#[derive(Message, Debug, thiserror::Error)]
#[error("{}{kind}", entity.map(|entity| format!("entity {entity}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct NavError {
    /// The entity at fault, if it is one.
    pub entity: Option<Entity>,
    /// What is wrong.
    pub kind: NavErrorKind,
}

/// The kinds of [`NavError`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum NavErrorKind {
    /// The baker refused settings, geometry or a volume.
    #[error(transparent)]
    Recast(#[from] recast::Error),
    /// A mesh refused a link or a radius.
    #[error(transparent)]
    Detour(#[from] detour::Error),
    /// The crowd refused an agent, an order or a step.
    #[error(transparent)]
    Crowd(#[from] crowd::Error),
    /// The triangles of a Bevy mesh cannot be read, for this reason.
    #[error("its mesh cannot be level geometry: {0}")]
    UnreadableMesh(&'static str),
    /// An obstacle or an area cannot change the mesh with this index, which has no level to bake.
    #[error("obstacles and areas cannot change mesh {0}, which came without its level")]
    NoLevel(u8),
    /// The app lacks `TransformPlugin`, which `MinimalPlugins` does not include.
    #[error("without TransformPlugin, the level's entities all count as standing at the origin")]
    NoTransformPlugin,
}

impl NavError {
    pub(crate) fn new(entity: impl Into<Option<Entity>>, kind: impl Into<NavErrorKind>) -> Self {
        Self { entity: entity.into(), kind: kind.into() }
    }
}

#[derive(SystemParam)]
pub(crate) struct Errors<'w>(MessageWriter<'w, NavError>);

impl Errors<'_> {
    pub(crate) fn report(&mut self, error: NavError) {
        log::warn!("{error}");
        self.0.write(error);
    }
}
