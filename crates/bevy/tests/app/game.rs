//! A headless game, for the tests and for the snippets of the manual.

use std::time::Duration;

use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_ecs::system::RunSystemOnce;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
pub use {bevy_app::prelude::*, bevy_asset::prelude::*, bevy_ecs::prelude::*};
pub use {bevy_math::prelude::*, bevy_mesh::prelude::*, bevy_shape::prelude::*};
pub use {bevy_time::prelude::*, bevy_transform::prelude::*, navmesh_bevy::*};

pub const FRAME: Duration = Duration::from_micros(31_250);

/// An app, and all that the plugin has told it.
pub struct Game {
    pub app: App,
    /// The folder of its assets.
    pub files: Dir,
    pub events: Vec<NavEvent>,
    pub errors: Vec<NavError>,
    pub updates: Vec<NavMeshUpdated>,
}

/// A slab whose top is at height 0, from 0 to `width` along X and from 0 to 12 along Z.
pub fn floor(width: f32) -> (NavGeometry, Transform) {
    (NavGeometry::shape(Cuboid::new(width, 1.0, 12.0)), Transform::from_xyz(width / 2.0, -0.5, 6.0))
}

pub fn at(x: f32, z: f32) -> Transform {
    Transform::from_xyz(x, 0.0, z)
}

pub fn to(x: f32, z: f32) -> NavTarget {
    NavTarget::Point(Vec3::new(x, 0.0, z))
}

impl Game {
    pub fn new(plugin: NavPlugin) -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin))
            .add_plugins((AssetPlugin::default(), bevy_mesh::MeshPlugin, plugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
        Self { app, files, events: Vec::new(), errors: Vec::new(), updates: Vec::new() }
    }

    /// A game with the default settings and a baked floor, 18 by 12.
    pub fn on_floor() -> Self {
        let mut game = Self::new(NavPlugin::default());
        game.spawn(floor(18.0));
        game.bake();
        game
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component + Copy>(&self, entity: Entity) -> C {
        *self.app.world().get(entity).unwrap()
    }

    pub fn place(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn meshes(&mut self) -> Mut<'_, NavMeshes> {
        self.app.world_mut().resource_mut()
    }

    pub fn crowd(&mut self) -> Mut<'_, NavCrowd> {
        self.app.world_mut().resource_mut()
    }

    pub fn mesh(&self) -> &detour::NavMesh {
        self.app.world().resource::<NavMeshes>().get(0).unwrap()
    }

    pub fn has_ground(&self, x: f32, z: f32) -> bool {
        self.mesh().nearest_within([x, 0.0, z], [0.01, 0.2, 0.01], self.mesh().filter()).is_some()
    }

    pub fn run<Out: 'static, M>(&mut self, system: impl IntoSystem<(), Out, M>) -> Out {
        self.app.world_mut().run_system_once(system).unwrap()
    }

    pub fn frames(&mut self, count: usize) {
        for _ in 0..count {
            self.app.update();
            let world = self.app.world_mut();
            self.events.extend(world.resource_mut::<Messages<NavEvent>>().drain());
            self.errors.extend(world.resource_mut::<Messages<NavError>>().drain());
            self.updates.extend(world.resource_mut::<Messages<NavMeshUpdated>>().drain());
        }
    }

    /// Two frames, with the whole of any bake between them.
    pub fn bake(&mut self) {
        self.frames(1);
        self.meshes().wait();
        self.frames(1);
    }

    /// Runs frames until something that other threads do has happened.
    #[track_caller]
    pub fn until(&mut self, has_happened: impl Fn(&mut Self) -> bool) {
        for _ in 0..20_000 {
            self.frames(1);
            if has_happened(self) {
                return;
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        panic!("it never happened; errors: {:?}", self.errors);
    }

    /// Runs frames until an agent has an event, for at most 20 seconds of the game's time.
    #[track_caller]
    pub fn expect(&mut self, entity: Entity, kind: EventKind) {
        for _ in 0..640 {
            if let Some(found) =
                self.events.iter().position(|it| (it.entity, it.kind) == (entity, kind))
            {
                self.events.remove(found);
                return;
            }
            self.frames(1);
        }
        panic!("no {kind:?} at {}: {:?}, {:?}", self.place(entity), self.events, self.errors);
    }

    #[track_caller]
    pub fn assert_at(&self, entity: Entity, point: [f32; 3]) {
        let place = self.place(entity);
        assert!(place.distance(point.into()) < 0.15, "{place} is not {point:?}");
    }

    /// Takes the one error that there must be, and checks its entity and its text.
    #[track_caller]
    pub fn assert_error(&mut self, entity: impl Into<Option<Entity>>, words: &str) {
        let errors = std::mem::take(&mut self.errors);
        assert_eq!(errors.len(), 1, "{errors:?}");
        assert_eq!(errors[0].entity, entity.into());
        assert!(errors[0].to_string().contains(words), "{}", errors[0]);
    }
}
