//! Answers a request from the work done for others with the same goal.
//!
//! An agent that stands on another's path takes the rest of it. Otherwise, if there are tables, it reads its way from
//! a field of costs to the goal.

use detour::{CostField, Filter, NavMesh, Position};

use super::queue::GoalKey;
use super::worker::Answer;
use crate::agent::Outcome;

/// How many of the step's latest answers are looked through.
const LOOK_BACK: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Sharing {
    field: CostField,
    /// What the field is set to.
    goal: Option<(GoalKey, Position)>,
}

impl Sharing {
    pub(super) fn forget(&mut self) {
        self.goal = None;
    }

    /// Writes `answer` if the `earlier` ones of this step allow that, and returns the work that it took.
    pub(super) fn answer(
        &mut self,
        (mesh, filter, has_tables): (&NavMesh, &dyn Filter, bool),
        start: Position,
        earlier: &[Answer],
        answer: &mut Answer,
    ) -> Option<usize> {
        let key = answer.shared_by?;
        let latest = earlier.iter().enumerate().rev().take(LOOK_BACK);
        let alike =
            latest.filter(|(_, other)| other.shared_by == Some(key) && other.outcome.is_some());
        let mut sources =
            alike.map(|(index, other)| other.joins.map_or(index, |(source, _)| source));
        // A path that passes a polygon twice, to use a road beside it, may be no good from there.
        let joined = sources.clone().find(|&index| {
            earlier[index].path.polygons().iter().filter(|&&id| id == start.polygon).count() == 1
        });
        let (source, work) = match joined {
            Some(index) => (&earlier[index], earlier[index].path.polygons().len() / 2),
            None => {
                let is_complete =
                    |&index: &usize| earlier[index].outcome == Some(Outcome::Complete);
                let source = &earlier[sources.find(is_complete).filter(|_| has_tables)?];
                let goal = source.path.end()?;
                if self.goal.replace((key, goal)) != self.goal {
                    self.field.set_goals(mesh, &[goal]).ok()?;
                }
                self.field.find_path(mesh, start, filter, &mut answer.path).ok()??;
                (source, answer.path.polygons().len())
            }
        };
        answer.joins = joined.map(|index| (index, start));
        (answer.outcome, answer.mean_cost) = (source.outcome, source.mean_cost);
        Some(work)
    }
}
