//! What a bake took and what it removed.

use std::fmt;
use std::time::{Duration, Instant};

use crate::Removal;

/// A step of the bake that is timed by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Handing triangles to tiles.
    Bin,
    /// Triangles to solid spans, with the slope test and the low-ceiling filter.
    Rasterise,
    /// The low-obstacle and ledge filters.
    Filter,
    /// Packing the walkable floors.
    Compact,
    /// Obstacles, the distance field and the erosion.
    Erode,
    /// Smoothing and marking areas.
    Areas,
    /// Partitioning, dropping and merging regions.
    Regions,
    /// Tracing and simplifying outlines.
    Contours,
    /// Outlines to convex polygons.
    Polygons,
    /// Laying polygons on the ground.
    Detail,
    /// Building tiles.
    Assemble,
    /// Off-mesh links and pruning.
    Finish,
    /// Merging what the threads have binned, and joining the finished tiles. One thread does this.
    Join,
}

impl Stage {
    /// Every stage, in order.
    pub const ALL: &[Self] = &[
        Self::Bin,
        Self::Rasterise,
        Self::Filter,
        Self::Compact,
        Self::Erode,
        Self::Areas,
        Self::Regions,
        Self::Contours,
        Self::Polygons,
        Self::Detail,
        Self::Assemble,
        Self::Finish,
        Self::Join,
    ];
}

impl fmt::Display for Stage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Times and counts as they are gathered, by one thread or for one tile.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally {
    times: [Duration; Stage::ALL.len()],
    cells: [f64; Removal::ALL.len()],
    pub coarse_polygons: usize,
    last: Option<Instant>,
}

/// Asking the time panics on plain WebAssembly.
const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

impl Tally {
    pub(crate) fn start(&mut self) {
        self.last = HAS_CLOCK.then(Instant::now);
    }

    /// Books the time since the last lap to `stage`.
    pub(crate) fn lap(&mut self, stage: Stage) {
        let before = self.last;
        self.start();
        if let (Some(before), Some(now)) = (before, self.last) {
            self.times[stage as usize] += now - before;
        }
    }

    pub(crate) fn remove(&mut self, reason: Removal, cells: impl Into<f64>) {
        self.cells[reason as usize] += cells.into();
    }

    pub(crate) fn removed(&self, reason: Removal) -> f64 {
        self.cells[reason as usize]
    }

    pub(crate) fn add(&mut self, other: &Self) {
        self.times.iter_mut().zip(other.times).for_each(|(sum, time)| *sum += time);
        self.cells.iter_mut().zip(other.cells).for_each(|(sum, cells)| *sum += cells);
        self.coarse_polygons += other.coarse_polygons;
    }
}

/// The time of each stage of a bake, the surface that each removed, and what looked wrong.
///
/// `Display` gives the times and the removed surface as a table.
#[derive(Clone, Debug)]
pub struct Report {
    pub(super) tally: Tally,
    pub(super) cell_area: f64,
    pub(super) warnings: Vec<String>,
    pub(super) diagnosis: String,
}

impl Report {
    pub(super) fn new(mut tally: Tally, cell_size: f32) -> Self {
        // To the stages, a part that only blocks is as a slope that is too steep.
        let marked = tally.removed(Removal::Unwalkable).min(tally.removed(Removal::TooSteep));
        tally.remove(Removal::TooSteep, -marked);
        let cell_area = f64::from(cell_size) * f64::from(cell_size);
        Self { tally, cell_area, warnings: Vec::new(), diagnosis: String::new() }
    }

    /// The time spent in `stage`, added up over all threads. `None` where there is no clock.
    pub fn time(&self, stage: Stage) -> Option<Duration> {
        HAS_CLOCK.then_some(self.tally.times[stage as usize])
    }

    /// The area, seen from above, that was removed for `reason`.
    ///
    /// Walls count as too steep where nothing walkable lies in the same cells. Several floors
    /// without headroom in one solid span count once. What is marked unwalkable is measured on its
    /// triangles, so pieces that overlap count twice.
    pub fn removed(&self, reason: Removal) -> f32 {
        (self.tally.cells[reason as usize] * self.cell_area) as f32
    }

    /// Things that did not stop the bake but may be mistakes, each a sentence for people.
    ///
    /// [`Level::warnings`](crate::Level::warnings) has those about the level itself.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }

    /// Why an empty bake is empty.
    pub(crate) fn diagnosis(&self) -> &str {
        &self.diagnosis
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (stage, time) in Stage::ALL.iter().filter_map(|&stage| Some((stage, self.time(stage)?)))
        {
            writeln!(formatter, "{stage:<10} {:>10.2} ms", time.as_secs_f64() * 1e3)?;
        }
        for &reason in Removal::ALL.iter().filter(|&&reason| self.removed(reason) > 0.0) {
            writeln!(
                formatter,
                "{:>12.1} square units removed because {reason}",
                self.removed(reason)
            )?;
        }
        Ok(())
    }
}
