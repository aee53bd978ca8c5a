//! Bakes all tiles of a level, on as many threads as there are, and makes a mesh of them.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use detour::{Conversion, Link, NavMesh, Tile};
use fearless_simd::Level as InstructionSet;

use super::binning::{Bin, Bins};
use super::diagnosis::unwalkable_cells;
use super::links::keys_of;
use super::prune::prune;
use super::report::{Report, Stage, Tally};
use super::tile::TileBaker;
use super::warnings::setting_warnings;
use crate::settings::{Rules, Settings, TileGrid};
use crate::{ChunkTree, Error, Level, Removal, Result};

/// The fewest triangles that are worth a thread of their own to bin.
const TRIANGLES_PER_THREAD: usize = 4096;

/// Bakes `level` into a mesh, on all cores. [`Baker`] gives more control, and a report.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
/// let level = recast::Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let mesh = recast::bake(&level, &recast::Settings::default())?;
/// assert!(mesh.find_path([2.0, 0.0, 2.0], [28.0, 0.0, 25.0]).is_complete());
/// # Ok::<(), recast::Error>(())
/// ```
///
/// # Errors
///
/// As [`Baker::new`] and [`Baker::bake`].
pub fn bake(level: &Level, settings: &Settings) -> Result<NavMesh> {
    Ok(Baker::new(settings)?.bake(level)?.mesh)
}

/// A finished bake.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Baked {
    /// The mesh.
    pub mesh: NavMesh,
    /// What the bake took and what it removed.
    pub report: Report,
}

/// How far a bake has come, for [`Baker::on_progress`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The tiles that are finished.
    pub done: usize,
    /// The tiles in all.
    pub total: usize,
}

/// What the last passes need of the level, which a merge of shards does not have.
pub(crate) struct Source<'a> {
    pub conversion: Conversion,
    pub triangles: usize,
    pub propose_links: &'a dyn Fn(&NavMesh) -> Result<Vec<Link>>,
}

/// A bake with a choice of threads, with progress, and that can be cancelled.
///
/// The mesh is the same, byte for byte, on any number of threads and any processor.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use recast::{Baker, Level, Removal, Settings};
///
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
/// # let level = Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let (settings, cancel) = (Settings::default(), AtomicBool::new(false));
/// let baked = Baker::new(&settings)?
///     .threads(2)
///     .on_progress(|tiles| println!("{} of {} tiles", tiles.done, tiles.total))
///     .cancel_flag(&cancel)
///     .bake(&level)?;
/// assert!(baked.report.removed(Removal::NearWall) > 0.0);
/// # Ok::<(), recast::Error>(())
/// ```
#[doc(alias = "rcContext")]
pub struct Baker<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) rules: Rules,
    threads: usize,
    progress: Option<Box<dyn Fn(Progress) + Send + Sync + 'a>>,
    cancel: Option<&'a AtomicBool>,
    pub(crate) instructions: InstructionSet,
}

impl std::fmt::Debug for Baker<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Baker")
            .field("settings", self.settings)
            .field("threads", &self.threads)
            .finish_non_exhaustive()
    }
}

impl<'a> Baker<'a> {
    /// Prepares to bake with `settings`.
    ///
    /// # Errors
    ///
    /// A setting cannot work.
    pub fn new(settings: &'a Settings) -> Result<Self> {
        settings.validate()?;
        let rules = Rules::new(settings)?;
        Ok(Self {
            settings,
            rules,
            threads: 0,
            progress: None,
            cancel: None,
            instructions: InstructionSet::new(),
        })
    }

    /// Uses at most this many threads of rayon's current pool, or all of them for 0, the default.
    ///
    /// With 1, or without the `parallel` feature, the calling thread does all the work.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Calls `report` after each tile, from any thread.
    #[must_use]
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { progress: Some(Box::new(report)), ..self }
    }

    /// Stops between tiles, or between generated links, once `flag` is set.
    #[must_use]
    pub fn cancel_flag(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Bakes `level`.
    ///
    /// # Errors
    ///
    /// [`Error::NothingWalkable`] says which stage removed the surface, and [`Error::Cancelled`]
    /// that the flag was set. The others name a link, a seed or a limit.
    pub fn bake(&self, level: &Level) -> Result<Baked> {
        let mut tally = Tally::default();
        let bins = self.bin(level, &mut tally)?;
        let tiles = self.bake_tiles(level, &bins, &mut tally)?;
        drop(bins);
        let propose_links = &|mesh: &NavMesh| self.propose_in(mesh, &keys_of(mesh), level);
        let source = Source {
            conversion: level.conversion(),
            triangles: level.triangles().len(),
            propose_links,
        };
        self.finish(source, tiles, tally)
    }

    /// Bakes the one tile in column `x`, `z`, or gives `None` if nothing there is walkable.
    ///
    /// `tree` must be that of `level`. The tile equals that of a whole bake without pruning, and can
    /// be put into its mesh with [`NavMesh::insert_tile`].
    ///
    /// # Errors
    ///
    /// The tree is another level's, the bake was cancelled, or the tile is past a limit.
    pub fn bake_tile(
        &self,
        level: &Level,
        tree: &ChunkTree,
        x: i32,
        z: i32,
    ) -> Result<Option<Tile>> {
        let grid = TileGrid::with_rules(self.rules, x, z)?;
        let bin = Bin::of_tile(level, tree, &grid, &self.settings.volumes)?;
        self.bake_bin(&mut TileBaker::on(grid, self.instructions), level, &bin)
    }

    /// Each thread bins one stretch of the triangles.
    fn bin(&self, level: &Level, tally: &mut Tally) -> Result<Vec<Bin>> {
        let triangles = level.triangles().len();
        let count = self.threads_for(triangles / TRIANGLES_PER_THREAD);
        let start = |stretch: usize| triangles.min(stretch * triangles.div_ceil(count));
        let (next, shared) = (AtomicUsize::new(0), Mutex::new((tally, Vec::new())));
        self.on_threads(count, || {
            let (stretch, mut own) = (next.fetch_add(1, Relaxed), Tally::default());
            own.start();
            let bins = Bins::new(level, &self.rules, start(stretch)..start(stretch + 1));
            if stretch == 0 {
                own.remove(Removal::Unwalkable, unwalkable_cells(level, &self.rules));
            }
            own.lap(Stage::Bin);
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.0.add(&own);
            shared.1.push((stretch, bins));
        });
        let (tally, mut stretches) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        tally.start();
        stretches.sort_unstable_by_key(|&(stretch, _)| stretch);
        let all =
            stretches.into_iter().map(|(_, bins)| bins).reduce(|all, later| all?.merged(later?));
        let bins = all.transpose()?.map(|all| all.finish(&self.rules, &self.settings.volumes));
        tally.lap(Stage::Join);
        Ok(bins.unwrap_or_default())
    }

    /// The tiles of `bins` that have polygons, in the same order.
    pub(crate) fn bake_tiles(
        &self,
        level: &Level,
        bins: &[Bin],
        tally: &mut Tally,
    ) -> Result<Vec<Tile>> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let any_grid = TileGrid::with_rules(self.rules, 0, 0)?;
        let shared = Mutex::new((tally, Vec::new()));
        self.on_threads(bins.len(), || {
            let (mut baker, mut results) = (TileBaker::on(any_grid, self.instructions), Vec::new());
            while let Some((index, bin)) =
                Some(next.fetch_add(1, Relaxed)).and_then(|index| Some((index, bins.get(index)?)))
            {
                let result = self.bake_bin(&mut baker, level, bin);
                if result.is_err() {
                    next.store(bins.len(), Relaxed);
                } else if let Some(report) = &self.progress {
                    report(Progress { done: done.fetch_add(1, Relaxed) + 1, total: bins.len() });
                }
                results.extend(result.transpose().map(|result| (index, result)));
            }
            let mut shared = shared.lock().unwrap_or_else(PoisonError::into_inner);
            shared.0.add(&baker.tally);
            shared.1.append(&mut results);
        });
        let (_, mut results) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_unstable_by_key(|&(index, _)| index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    pub(crate) fn bake_bin(
        &self,
        baker: &mut TileBaker,
        level: &Level,
        bin: &Bin,
    ) -> Result<Option<Tile>> {
        self.check_cancelled()?;
        let grid = TileGrid::with_rules(self.rules, bin.column[0], bin.column[1])?;
        let sources = [(level, &bin.triangles[..])];
        let volumes = bin.volumes.iter().map(|&volume| &self.settings.volumes[volume as usize]);
        #[cfg(feature = "outlines")]
        if level.is_from_outlines() {
            return crate::outline::build_tile(
                grid,
                self.settings,
                sources,
                volumes,
                &mut baker.tally,
            );
        }
        baker.voxelise(grid, sources)?;
        baker.finish(volumes, &self.settings.areas)
    }

    pub(crate) fn check_cancelled(&self) -> Result<()> {
        if self.cancel.is_some_and(|flag| flag.load(Relaxed)) {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }

    /// How many threads `jobs` can keep busy, which is at least one.
    fn threads_for(&self, jobs: usize) -> usize {
        let wanted = if self.threads == 0 { jobs } else { self.threads.min(jobs) };
        if wanted > 1 {
            #[cfg(feature = "parallel")]
            return wanted.min(rayon::current_num_threads());
        }
        1
    }

    /// Runs `work` once on each thread that `jobs` can keep busy.
    pub(crate) fn on_threads(&self, jobs: usize, work: impl Fn() + Sync) {
        let count = self.threads_for(jobs);
        if count > 1 {
            #[cfg(feature = "parallel")]
            return rayon::in_place_scope(|scope| {
                (1..count).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        }
        work();
    }

    /// Joins finished tiles, and runs the passes that depend on the whole world.
    pub(crate) fn finish(
        &self,
        source: Source<'_>,
        tiles: Vec<Tile>,
        mut tally: Tally,
    ) -> Result<Baked> {
        tally.start();
        let mut mesh = NavMesh::from_tiles(self.settings.for_mesh(source.conversion), tiles)?;
        tally.lap(Stage::Join);
        let mut report = Report::new(tally, self.rules.cell_size);
        for &link in &self.settings.links {
            mesh.add_link(link)?;
        }
        let loose = mesh.loose_links().filter_map(|link| mesh.link(link));
        report.warnings.extend(loose.map(|link| {
            format!(
                "the link from {} to {} has an end with no ground near it",
                link.start, link.end
            )
        }));
        if self.settings.generated_links.is_some() {
            for selected in self.select_links(&mesh, (source.propose_links)(&mesh)?)? {
                mesh.add_link(selected.link)?;
            }
        }
        let unpruned_area = mesh.plan_area();
        report.warnings.extend(report.scarcity(unpruned_area, self.settings));
        if self.settings.prunes() && mesh.polygon_count() > 0 {
            mesh = prune(&mesh, self.settings)?;
            let cells = (unpruned_area - mesh.plan_area()) / report.cell_area;
            report.tally.remove(self.settings.pruning_reason(), cells);
        }
        if mesh.polygon_count() == 0 {
            return Err(report.into_error(self.settings, source.triangles));
        }
        report.tally.lap(Stage::Finish);
        report.warnings.extend(setting_warnings(
            self.settings,
            &self.rules,
            report.tally.coarse_polygons,
        ));
        Ok(Baked { mesh, report })
    }
}
