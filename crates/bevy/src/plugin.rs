//! The plugin, and the order of its systems.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_transform::{TransformPlugin, TransformSystems};

use crate::error::{Errors, NavErrorKind};
use crate::meshes::{self, Preparation};
use crate::{NavCrowd, NavError, NavEvent, NavMeshUpdated, NavMeshes, NavSource, agents, level};

/// Keeps navigation meshes in step with the level's entities, and walks agents over them.
///
/// Add it after Bevy's own plugins, of which it needs those for time and transforms.
///
/// ```
/// let mut settings = navmesh_bevy::recast::Settings::default();
/// settings.agent_radius = 0.4;
/// let plugin = navmesh_bevy::NavPlugin::new(settings).with_tables().with_radii(&[1.5]);
/// bevy_app::App::new().add_plugins(plugin.in_schedule(bevy_app::FixedUpdate));
/// ```
#[derive(Clone, Debug)]
pub struct NavPlugin {
    source: NavSource,
    preparation: Preparation,
    schedule: InternedScheduleLabel,
}

/// The plugin's systems, to order your own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NavSystems {
    /// In `PreUpdate`: finished bakes replace the meshes.
    Apply,
    /// In `PostUpdate` before transforms propagate, or in [another schedule](NavPlugin::in_schedule):
    /// agents take their orders and move.
    Step,
    /// In `PostUpdate` after transforms propagate: the level's changes start a bake.
    Bake,
}

impl Default for NavPlugin {
    fn default() -> Self {
        Self::new(recast::Settings::default())
    }
}

impl NavPlugin {
    /// Takes mesh 0 from a source, such as the [`Settings`](recast::Settings) to bake with.
    pub fn new(source: impl Into<NavSource>) -> Self {
        let (preparation, schedule) = (Preparation::default(), PostUpdate.intern());
        Self { source: source.into(), preparation, schedule }
    }

    /// Gives every mesh [search tables](detour::NavMesh::build_tables), which speed up long paths.
    #[must_use]
    pub fn with_tables(mut self) -> Self {
        self.preparation.has_tables = true;
        self
    }

    /// Has every mesh serve [wider agents](detour::NavMesh::set_radii) too.
    #[must_use]
    pub fn with_radii(mut self, radii: &[f32]) -> Self {
        self.preparation.radii = radii.to_vec();
        self
    }

    /// Steps the agents in another schedule than `PostUpdate`, such as `FixedUpdate`.
    #[must_use]
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }
}

impl Plugin for NavPlugin {
    fn build(&self, app: &mut App) {
        let mut meshes = NavMeshes::new(self.preparation.clone());
        meshes.set(0, self.source.clone());
        let take_in = (agents::match_entities, agents::place, agents::order);
        // Observers of the events run after the transforms are written.
        let step = (take_in.chain_ignore_deferred(), agents::step, agents::write_back);
        let step = step.chain_ignore_deferred();
        app.insert_resource(meshes)
            .init_resource::<NavCrowd>()
            .add_message::<NavError>()
            .add_message::<NavEvent>()
            .add_message::<NavMeshUpdated>()
            .configure_sets(self.schedule, NavSystems::Step.before(TransformSystems::Propagate))
            .configure_sets(PostUpdate, NavSystems::Bake.after(TransformSystems::Propagate))
            .add_systems(PreUpdate, meshes::apply.in_set(NavSystems::Apply))
            .add_systems(self.schedule, step.in_set(NavSystems::Step))
            .add_systems(PostUpdate, (level::track, start_bakes).chain().in_set(NavSystems::Bake));
        level::observe(app);
        #[cfg(feature = "asset")]
        crate::asset::register(app);
    }

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<TransformPlugin>() {
            app.add_systems(Startup, |mut errors: Errors| {
                errors.report(NavError::new(None, NavErrorKind::NoTransformPlugin));
            });
        }
    }
}

fn start_bakes(mut meshes: ResMut<NavMeshes>, crowd: Res<NavCrowd>) {
    meshes.start_bakes(|index| crowd.transform(index).is_some());
}
