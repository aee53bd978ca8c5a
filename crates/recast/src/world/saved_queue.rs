//! The work that a saved world has in hand, kept so that each edit shows in the same call as it
//! would have without the save.

use std::collections::BTreeSet;
use std::sync::Weak;

use detour::Tile;
use serde::{Deserialize, Serialize};

use super::cache::CacheUse;
use super::index::Column;
use super::job::{Failure, JobToken, Outcome};
use super::queue::{Batch, ReadyWork};
use super::state::World;
use crate::{Error, Result};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedQueue {
    waiting: BTreeSet<Column>,
    links_to_check: BTreeSet<u64>,
    failed: BTreeSet<Column>,
    batches: Vec<SavedBatch>,
    /// A job that a later edit has overtaken comes with its result, since its input is gone.
    backlog: Vec<(Column, Option<SavedOutcome>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedBatch {
    /// The tiles without a result, and whether each is queued again already.
    out: Vec<(Column, bool)>,
    done: Vec<(Column, SavedOutcome)>,
    links_to_check: BTreeSet<u64>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum SavedOutcome {
    /// The tile is the next of those that come with the queue.
    Tile,
    NoGround,
    Failed(String),
}

impl SavedQueue {
    pub(super) fn of(world: &World) -> (Self, Vec<Tile>) {
        let (queue, mut tiles) = (&world.queue, Vec::new());
        let mut save = |outcome: Outcome| match outcome {
            Ok(Some(tile)) => {
                tiles.push(tile);
                SavedOutcome::Tile
            }
            Ok(None) => SavedOutcome::NoGround,
            Err(failure) => SavedOutcome::Failed(Error::from(failure).to_string()),
        };
        let mut batches = Vec::new();
        for Batch { out, done } in &queue.batches {
            batches.push(SavedBatch {
                out: out.iter().map(|(&column, token)| (column, token.is_none())).collect(),
                done: done
                    .tiles
                    .iter()
                    .map(|(&column, tile)| (column, save(tile.clone())))
                    .collect(),
                links_to_check: done.links_to_check.clone(),
            });
        }
        let backlog = queue.backlog.iter().map(|job| {
            let is_overtaken = queue.waiting.contains(&job.column);
            (job.column, is_overtaken.then(|| save(job.duplicate().run().tile)))
        });
        let saved = Self {
            waiting: queue.waiting.clone(),
            links_to_check: queue.links_to_check.clone(),
            failed: queue.failed.clone(),
            batches,
            backlog: backlog.collect(),
        };
        (saved, tiles)
    }

    /// The generated links that it refers to, by their place.
    pub(super) fn links(&self) -> impl Iterator<Item = u64> {
        let batched = self.batches.iter().flat_map(|batch| &batch.links_to_check);
        batched.chain(&self.links_to_check).copied()
    }

    /// Jobs that the game had taken count as dropped.
    pub(super) fn restore(
        self,
        world: &mut World,
        mut next_tile: impl FnMut() -> Result<Tile>,
    ) -> Result<()> {
        let mut restore = |saved| -> Result<Outcome> {
            Ok(match saved {
                SavedOutcome::Tile => Ok(Some(next_tile()?)),
                SavedOutcome::NoGround => Ok(None),
                SavedOutcome::Failed(problem) => Err(Failure::from(Error::geometry(problem))),
            })
        };
        for SavedBatch { out, done, links_to_check } in self.batches {
            let out =
                out.into_iter().map(|(column, is_queued)| (column, (!is_queued).then(Weak::new)));
            let tiles = done.into_iter().map(|(column, saved)| Ok((column, restore(saved)?)));
            let done = ReadyWork { tiles: tiles.collect::<Result<_>>()?, links_to_check };
            world.queue.batches.push_back(Batch { out: out.collect(), done });
        }
        for (column, saved) in self.backlog {
            let mut job = world.job(column, JobToken::default(), CacheUse::Unwanted);
            job.known = saved.map(&mut restore).transpose()?;
            world.queue.push_backlog(job);
        }
        world.queue.touch(self.waiting);
        world.queue.check_links(self.links_to_check);
        world.queue.failed = self.failed;
        Ok(())
    }
}
