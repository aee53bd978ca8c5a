//! Runs the baker for a person at a terminal: with a progress bar, a clock and warnings.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use recast::{Baked, Baker, Level, Settings};

use crate::arguments::BakeArguments;
use crate::{output, preflight};

/// A bake that is over sooner than this shows no bar.
const PROGRESS_BAR_DELAY: Duration = Duration::from_millis(250);

/// Bakes a whole level, and says how long the baker took.
pub(crate) fn bake(
    level: &Level,
    settings: &Settings,
    flags: &BakeArguments,
) -> Result<(Baked, Duration)> {
    let (baked, time) = run(level, settings, flags, |baker| baker.bake(level))?;
    baked.report.warnings().for_each(output::warn);
    Ok((baked, time))
}

/// Times `work` on a level, and shows its baker's progress if standard error is a terminal.
pub(crate) fn run<T>(
    level: &Level,
    settings: &Settings,
    flags: &BakeArguments,
    work: impl FnOnce(&Baker) -> recast::Result<T>,
) -> Result<(T, Duration)> {
    // Its warnings come first, since they often explain why a bake yields nothing.
    preflight::run(level, settings, flags.force)?;
    let style = ProgressStyle::with_template("baking {wide_bar} {pos}/{len} tiles, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let start = Instant::now();
    let baker =
        Baker::new(settings)?.threads(flags.threads.map_or(0, usize::from)).on_progress(|tiles| {
            if start.elapsed() > PROGRESS_BAR_DELAY {
                bar.set_length(tiles.total as u64);
                bar.set_position(tiles.done as u64);
            }
        });
    let result = work(&baker);
    let time = start.elapsed();
    bar.finish_and_clear();
    Ok((result?, time))
}
