//! One bake, as a task. It works on a clone of the ground, which shares its memory, so that even
//! sorting triangles into tiles and repairing the search tables stay out of the frame.

use bevy_tasks::{AsyncComputeTaskPool, Task, TaskPool};
use detour::NavMesh;
use recast::World;

use super::ground::{Ground, Placements};
use super::items::{Item, Number};
use crate::NavError;

/// What every new mesh is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Preparation {
    pub has_tables: bool,
    pub radii: Vec<f32>,
}

#[derive(Debug)]
pub(super) struct Bake {
    pub index: u8,
    pub ground: Ground,
    pub placements: Placements,
    /// `None` removes an item.
    pub edits: Vec<(Number, Option<Item>)>,
    /// Only for a mesh's first bake.
    pub preparation: Option<Preparation>,
    pub errors: Vec<NavError>,
}

impl Bake {
    pub(super) fn spawn(self) -> Task<Self> {
        pool().spawn(self.run())
    }

    async fn run(mut self) -> Self {
        if self.preparation.is_some() {
            self.placements = Placements::of(&self.ground);
        }
        for (number, item) in std::mem::take(&mut self.edits) {
            self.errors.extend(self.placements.set((self.index, &mut self.ground), number, item));
        }
        let has_other_geometry = std::mem::take(&mut self.placements.has_other_geometry);
        if let Some(world) = self.ground.world_mut() {
            self.errors.extend(bake_tiles(world).await.err().map(|it| NavError::new(None, it)));
            if has_other_geometry && world.settings().generated_links.is_some() {
                self.errors
                    .extend(world.regenerate_links().err().map(|it| NavError::new(None, it)));
            }
        }
        let mesh = self.ground.mesh_mut();
        if let Some(preparation) = &self.preparation {
            self.errors.extend(preparation.apply(mesh).err().map(|it| NavError::new(None, it)));
        }
        if !mesh.has_manual_repair() {
            mesh.repair_tables(usize::MAX);
        }
        self
    }
}

impl Preparation {
    fn apply(&self, mesh: &mut NavMesh) -> detour::Result<()> {
        if self.has_tables {
            mesh.build_tables();
        }
        if self.radii.is_empty() { Ok(()) } else { mesh.set_radii(&self.radii) }
    }
}

async fn bake_tiles(world: &mut World) -> recast::Result<()> {
    let jobs = world.take_jobs().into_iter();
    let tasks: Vec<_> = jobs.map(|job| pool().spawn(async { job.run() })).collect();
    let mut finished = Vec::with_capacity(tasks.len());
    for task in tasks {
        finished.push(task.await);
    }
    world.apply(finished).map(drop)
}

fn pool() -> &'static TaskPool {
    AsyncComputeTaskPool::get_or_init(TaskPool::default)
}
