//! Which tiles wait for a bake, and when their results may show.
//!
//! The tiles that are waiting at one moment leave together as a batch. The world as it stood at that
//! moment can be shown once each tile of that batch and of earlier ones has the result of its latest
//! job among them. So results may come in any order, and the mesh never holds half an edit.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Weak};

use super::index::Column;
use super::job::{JobToken, Outcome, TileJob};

#[derive(Default)]
pub(super) struct Queue {
    pub waiting: BTreeSet<Column>,
    /// The generated links that edits since the last batch have come near.
    pub links_to_check: BTreeSet<u64>,
    pub batches: VecDeque<Batch>,
    /// The tiles whose last result was an error.
    pub failed: BTreeSet<Column>,
    /// Jobs of the last batch that the world runs itself, a few at a time.
    pub backlog: Vec<TileJob>,
}

#[derive(Clone)]
pub(super) struct Batch {
    /// The jobs that have not come back. One that was dropped, and is queued again, has no token.
    pub out: BTreeMap<Column, Option<Weak<()>>>,
    pub done: ReadyWork,
}

/// Work that is ready for the mesh.
#[derive(Clone, Default)]
pub(super) struct ReadyWork {
    pub tiles: BTreeMap<Column, Outcome>,
    pub links_to_check: BTreeSet<u64>,
}

/// Both copies expect the jobs that the game has taken, and each has a backlog of its own.
impl Clone for Queue {
    fn clone(&self) -> Self {
        let mut copy = Self {
            waiting: self.waiting.clone(),
            links_to_check: self.links_to_check.clone(),
            batches: self.batches.clone(),
            failed: self.failed.clone(),
            backlog: Vec::new(),
        };
        self.backlog.iter().for_each(|job| copy.push_backlog(job.duplicate()));
        copy
    }
}

impl Queue {
    /// Adds a job in place of the one that the last batch expects for its tile.
    pub(super) fn push_backlog(&mut self, job: TileJob) {
        if let Some(batch) = self.batches.back_mut() {
            batch.out.insert(job.column, Some(Arc::downgrade(&job.token)));
            self.backlog.push(job);
        }
    }

    pub(super) fn touch(&mut self, columns: impl IntoIterator<Item = Column>) {
        self.waiting.extend(columns);
    }

    pub(super) fn check_links(&mut self, links: impl IntoIterator<Item = u64>) {
        self.links_to_check.extend(links);
    }

    /// Queues again the tiles of the jobs that were dropped, or of all that are out.
    pub(super) fn requeue(&mut self, all: bool) {
        if all {
            self.backlog.clear();
        }
        for (&column, token) in self.batches.iter_mut().flat_map(|batch| &mut batch.out) {
            if token.take_if(|token| all || token.strong_count() == 0).is_some() {
                self.waiting.insert(column);
            }
        }
    }

    /// Makes a batch of all that is waiting.
    pub(super) fn start_batch(&mut self) -> Vec<(Column, JobToken)> {
        let waiting = std::mem::take(&mut self.waiting);
        let tokens: Vec<_> =
            waiting.into_iter().map(|column| (column, JobToken::default())).collect();
        if !(tokens.is_empty() && self.links_to_check.is_empty()) {
            let out = tokens
                .iter()
                .map(|(column, token)| (*column, Some(Arc::downgrade(token))))
                .collect();
            let done = ReadyWork {
                links_to_check: std::mem::take(&mut self.links_to_check),
                ..ReadyWork::default()
            };
            self.batches.push_back(Batch { out, done });
        }
        tokens
    }

    /// Takes in a result, and says whether it was expected.
    pub(super) fn deliver(&mut self, column: Column, token: &JobToken, tile: Outcome) -> bool {
        let is_own = |own: &Weak<()>| own.as_ptr() == Arc::as_ptr(token);
        let expects = |batch: &&mut Batch| {
            batch.out.get(&column).is_some_and(|own| own.as_ref().is_some_and(is_own))
        };
        let Some(batch) = self.batches.iter_mut().find(expects) else { return false };
        batch.out.remove(&column);
        batch.done.tiles.insert(column, tile);
        true
    }

    /// The results that bring the mesh to the latest moment that can be shown whole.
    pub(super) fn take_ready(&mut self) -> ReadyWork {
        let candidates =
            self.batches.iter().rposition(|batch| batch.out.is_empty()).map_or(0, |last| last + 1);
        let (mut missing, mut ready) = (BTreeSet::new(), 0);
        for (count, batch) in (1..=candidates).zip(&self.batches) {
            batch.account(&mut missing);
            ready = if missing.is_empty() { count } else { ready };
        }
        let mut done = ReadyWork::default();
        for batch in self.batches.drain(..ready) {
            done.tiles.extend(batch.done.tiles);
            done.links_to_check.extend(batch.done.links_to_check);
        }
        for (&column, tile) in &done.tiles {
            self.failed.remove(&column);
            self.failed.extend(tile.is_err().then_some(column));
        }
        done
    }

    pub(super) fn failed(&self) -> impl Iterator<Item = Column> {
        self.failed.iter().copied()
    }

    /// How many tiles still need a result.
    pub(super) fn pending(&self) -> usize {
        // A game that asks each frame is mostly working through one batch.
        if self.batches.len() == 1 && self.waiting.is_empty() {
            return self.batches[0].out.len();
        }
        let mut missing = BTreeSet::new();
        self.batches.iter().for_each(|batch| batch.account(&mut missing));
        self.waiting.union(&missing).count()
    }

    /// The tiles of the mesh that may be behind the edits.
    pub(super) fn outdated(&self) -> BTreeSet<Column> {
        let batched =
            self.batches.iter().flat_map(|batch| batch.out.keys().chain(batch.done.tiles.keys()));
        batched.chain(&self.waiting).chain(&self.failed).copied().collect()
    }
}

impl Batch {
    /// Brings a set of tiles without a result up to this batch.
    fn account(&self, missing: &mut BTreeSet<Column>) {
        missing.retain(|column| !self.done.tiles.contains_key(column));
        missing.extend(self.out.keys());
    }
}
