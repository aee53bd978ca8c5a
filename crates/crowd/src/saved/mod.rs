//! A crowd as plain data. These types are the saved format.
//!
//! A save is a list of sections. A released section never changes: new state gets a new one, which older saves lack.

mod agent;
mod settings;
mod version_1;
mod versions;

use detour::{AreaFilter, Position, Revision, Vec3};
use serde::{Deserialize, Serialize};

use self::agent::SavedAgent;
use crate::agent::Request;
use crate::error::{Error, Result, is_bounded};
use crate::ids::IdTable;
use crate::planner::{Job, Planner};
use crate::{AgentId, Crowd, CrowdSettings};

/// Everything that decides how a crowd goes on, for any serde format that keeps floats exactly.
///
/// ```
/// # let crowd = crowd::Crowd::default();
/// let text = serde_json::to_string(&crowd.to_saved())?;
/// let restored = crowd::Crowd::from_saved(serde_json::from_str(&text)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Saves of every earlier release load. One of a later version fails to deserialise, with an error that says so.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedCrowd {
    sections: Vec<Section>,
}

/// One part of a save. Formats without names store the variant's number, so new variants go last.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Section {
    Settings(#[serde(with = "settings::SavedCrowdSettings")] CrowdSettings),
    Filters(Vec<AreaFilter>),
    /// By index, of present and removed agents alike.
    Generations(Vec<u32>),
    Agents(Vec<SavedAgent>),
    Planner(SavedPlanner),
    MeshRevisions(Vec<[u64; 2]>),
    Ticks(u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct SavedPlanner {
    queue: [Vec<AgentId>; 2],
    searches: Vec<Option<SavedSearch>>,
    paths_found: u64,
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
        let sections = vec![
            Section::Settings(self.settings),
            Section::Filters(self.filters.clone()),
            Section::Generations(self.id_table.generations()),
            Section::Agents(self.agents.iter().map(SavedAgent::of).collect()),
            Section::Planner(SavedPlanner {
                queue: self.planner.queue(),
                searches: self.planner.jobs().map(|job| job.map(search)).collect(),
                paths_found: self.planner.paths_found,
            }),
            Section::MeshRevisions(self.revisions.iter().map(|it| it.to_bits()).collect()),
            Section::Ticks(self.ticks),
        ];
        SavedCrowd { sections }
    }

    /// Brings a saved crowd back.
    ///
    /// On the mesh that it had, or one loaded and edited in the same way, it goes on bit for bit as the original does.
    /// On any other, agents whose polygons are not as they were find their ground and their paths again.
    ///
    /// # Errors
    /// If it holds a value out of range, or is at odds with itself.
    pub fn from_saved(saved: SavedCrowd) -> Result<Self> {
        let mut crowd = Self { has_followers: true, ..Self::default() };
        let (mut generations, mut agents, mut saved_planner) = Default::default();
        for section in saved.sections {
            match section {
                Section::Settings(settings) => crowd.settings = settings,
                Section::Filters(filters) => crowd.filters = filters,
                Section::Generations(saved) => generations = saved,
                Section::Agents(saved) => agents = saved,
                Section::Planner(saved) => saved_planner = saved,
                Section::MeshRevisions(saved) => {
                    crowd.revisions = saved.into_iter().map(Revision::from_bits).collect()
                }
                Section::Ticks(ticks) => crowd.ticks = ticks,
            }
        }
        let saved: SavedPlanner = saved_planner;
        crowd.settings.validate()?;
        expect(
            saved.searches.len() <= crowd.settings.searches.into(),
            "it has more searches than its settings allow",
        )?;
        let agents = agents.into_iter().map(|agent| agent.restore(crowd.filters.len()));
        let mut agents = agents.collect::<Result<Vec<_>>>()?;
        let id_table = IdTable::restore(&generations, agents.iter().map(|agent| agent.id));
        let id_table = id_table.ok_or_else(|| Error::Malformed {
            problem: "an agent's id is repeated or stale".into(),
        })?;

        let searches = saved.searches.iter().flatten();
        let is_sound =
            |search: &SavedSearch| is_bounded(search.start.point) && is_bounded(search.goal);
        expect(searches.clone().all(is_sound), "a search's end is out of range")?;
        let waiting =
            searches.map(|search| search.agent).chain(saved.queue.iter().flatten().copied());
        for place in waiting.filter_map(|id| id_table.place(id)) {
            let before = std::mem::replace(&mut agents[place].course.request, Request::Queued);
            expect(before == Request::None, "an agent waits for two paths")?;
        }
        let job = |SavedSearch { agent, start, goal, work }| Job { agent, start, goal, work };
        let mut planner =
            Planner::restore(saved.queue, saved.searches.into_iter().map(|search| search.map(job)));
        planner.paths_found = saved.paths_found;

        Ok(Self {
            highest_mesh: agents.iter().map(|agent| agent.settings.mesh).max().unwrap_or(0),
            id_table,
            agents,
            planner,
            ..crowd
        })
    }
}
