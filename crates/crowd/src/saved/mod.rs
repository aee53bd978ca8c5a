//! A crowd as plain data. These types are the saved format: a change to them needs a new version.

mod agent;
mod settings;

use detour::{AreaFilter, Position, Revision, Vec3};
use serde::{Deserialize, Serialize};

use self::agent::SavedAgent;
use crate::agent::Request;
use crate::error::{Error, Result, is_bounded};
use crate::planner::{Job, Planner};
use crate::roster::Roster;
use crate::{AgentId, Crowd, CrowdSettings};

const VERSION: u32 = 1;

/// Everything that decides how a crowd goes on, for any serde format that keeps floats exactly.
///
/// ```
/// # let crowd = crowd::Crowd::default();
/// let text = serde_json::to_string(&crowd.to_saved())?;
/// let restored = crowd::Crowd::from_saved(serde_json::from_str(&text)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedCrowd {
    version: u32,
    #[serde(with = "settings::SavedCrowdSettings")]
    settings: CrowdSettings,
    filters: Vec<AreaFilter>,
    /// By index, of present and removed agents alike.
    generations: Vec<u32>,
    agents: Vec<SavedAgent>,
    queue: [Vec<AgentId>; 2],
    searches: Vec<Option<SavedSearch>>,
    paths_found: u64,
    mesh_revisions: Vec<[u64; 2]>,
    ticks: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSearch {
    agent: AgentId,
    start: Position,
    goal: Vec3,
    work: u32,
}

fn expect(holds: bool, problem: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Error::Malformed { problem: problem.into() }) }
}

impl Crowd {
    /// The crowd's state, without its mesh and without the last step's events.
    pub fn to_saved(&self) -> SavedCrowd {
        let search = |Job { agent, start, goal, work }| SavedSearch { agent, start, goal, work };
        SavedCrowd {
            version: VERSION,
            settings: self.settings,
            filters: self.filters.clone(),
            generations: self.roster.generations(),
            agents: self.agents.iter().map(SavedAgent::of).collect(),
            queue: self.planner.queue(),
            searches: self.planner.jobs().map(|job| job.map(search)).collect(),
            paths_found: self.planner.paths_found,
            mesh_revisions: self.revisions.iter().map(|revision| revision.to_bits()).collect(),
            ticks: self.ticks,
        }
    }

    /// Brings a saved crowd back.
    ///
    /// On the mesh that it had, or one loaded and edited in the same way, it goes on bit for bit as the original does.
    /// On any other, agents whose polygons are not as they were find their ground and their paths again.
    ///
    /// # Errors
    /// If it is of a later version, holds a value out of range, or is at odds with itself.
    pub fn from_saved(saved: SavedCrowd) -> Result<Self> {
        expect(saved.version == VERSION, "its version is not 1")?;
        saved.settings.validate()?;
        expect(
            saved.searches.len() <= saved.settings.searches.into(),
            "it has more searches than its settings allow",
        )?;
        let agents = saved.agents.into_iter().map(|agent| agent.restore(saved.filters.len()));
        let mut agents = agents.collect::<Result<Vec<_>>>()?;
        let roster = Roster::restore(&saved.generations, agents.iter().map(|agent| agent.id));
        let roster = roster.ok_or_else(|| Error::Malformed {
            problem: "an agent's id is repeated or stale".into(),
        })?;

        let searches = saved.searches.iter().flatten();
        let is_sound =
            |search: &SavedSearch| is_bounded(search.start.point) && is_bounded(search.goal);
        expect(searches.clone().all(is_sound), "a search's end is out of range")?;
        let waiting =
            searches.map(|search| search.agent).chain(saved.queue.iter().flatten().copied());
        for place in waiting.filter_map(|id| roster.place(id)) {
            let before = std::mem::replace(&mut agents[place].course.request, Request::Queued);
            expect(before == Request::None, "an agent waits for two paths")?;
        }
        let job = |SavedSearch { agent, start, goal, work }| Job { agent, start, goal, work };
        let mut planner =
            Planner::restore(saved.queue, saved.searches.into_iter().map(|search| search.map(job)));
        planner.paths_found = saved.paths_found;

        Ok(Self {
            settings: saved.settings,
            filters: saved.filters,
            highest_mesh: agents.iter().map(|agent| agent.settings.mesh).max().unwrap_or(0),
            roster,
            agents,
            planner,
            revisions: saved.mesh_revisions.into_iter().map(Revision::from_bits).collect(),
            has_followers: true,
            ticks: saved.ticks,
            ..Self::default()
        })
    }
}
