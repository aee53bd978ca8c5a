//! A crowd as plain data. These types are the saved format.
//!
//! A save is a list of sections. A released section never changes: new state gets a new one, which older saves lack.

mod agent;
mod areas;
mod avoidance;
mod curves;
mod ground;
mod groups;
mod headings;
mod links;
mod moving_ground;
mod path;
mod planner;
mod stretches;
mod version_1;
mod versions;

use detour::AreaFilter;
use serde::{Deserialize, Serialize};

use self::agent::SavedAgent;
use self::areas::SavedAreas;
use self::avoidance::SavedAvoidance;
use self::curves::SavedCurve;
use self::ground::SavedGround;
use self::groups::SavedGroup;
use self::headings::SavedHeading;
use self::links::SavedLinkRules;
use self::moving_ground::SavedMovingGround;
use self::path::SavedPath;
use self::planner::SavedPlanner;
use self::stretches::SavedStretches;
use crate::error::{Error, Result};
use crate::filter::StoredFilter;
use crate::ids::IdTable;
use crate::sizes::SIZES;
use crate::{Agent, AgentId, Crowd, CrowdSettings};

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
///
/// A section may refer to those before it. The first five are enough for agents to go on with their orders; the rest
/// make them do so bit for bit, and a release that works otherwise may skip them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Section {
    Settings(CrowdSettings),
    /// With none in place of a custom filter.
    Filters(Vec<Option<AreaFilter>>),
    /// By index, of present and removed agents alike.
    Generations(Vec<u32>),
    Agents(Vec<SavedAgent>),
    LinkRules(SavedLinkRules),
    Counts {
        ticks: u32,
        steps: u32,
        paths_found: u64,
    },
    /// One for each agent.
    Paths(Vec<SavedPath>),
    /// One for each agent.
    Avoidance(Vec<SavedAvoidance>),
    Planner(SavedPlanner),
    Stretches(SavedStretches),
    /// One for each size of each mesh.
    Ground(Vec<Option<SavedGround>>),
    Refiltered(Vec<AgentId>),
    /// Left out if no agent has one.
    Curves(Vec<SavedCurve>),
    /// Left out if no agent has one.
    Headings(Vec<SavedHeading>),
    /// Left out if no area has been given settings.
    Areas(SavedAreas),
    /// Left out if the crowd has none.
    MovingGround(SavedMovingGround),
    /// Left out if there are none. Agents in groups need it to go on with their orders.
    Groups(Vec<Option<SavedGroup>>),
}

fn expect(holds: bool, problem: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Error::Malformed { problem: problem.into() }) }
}

fn are_sizes(values: impl IntoIterator<Item = f32>) -> bool {
    values.into_iter().all(|value| (0.0..=1e12).contains(&value))
}

fn for_each_agent<T>(
    agents: &mut [Agent],
    saved: Vec<T>,
    restore: fn(T, &mut Agent) -> Result,
) -> Result {
    expect(saved.len() == agents.len(), "a section does not have one entry for each agent")?;
    saved.into_iter().zip(agents).try_for_each(|(saved, agent)| restore(saved, agent))
}

impl Crowd {
    /// The crowd's state, without its mesh, its custom filters and the last step's events.
    ///
    /// It holds the tiles round each agent as they were at the last step, since the mesh may have been edited after it.
    pub fn to_saved(&self) -> SavedCrowd {
        let filters = self.filters.iter().map(|filter| filter.area_filter().cloned());
        let seen = self.seen.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let ground = self.seen[..seen].iter().enumerate().map(|(index, seen)| {
            let agents = self
                .agents
                .iter()
                .filter(|agent| usize::from(agent.settings.mesh) == index / SIZES);
            Some(SavedGround::of(seen.as_ref()?, agents))
        });
        let mut sections = vec![
            Section::Settings(self.settings),
            Section::Filters(filters.collect()),
            Section::Generations(self.id_table.generations()),
            Section::Agents(self.agents.iter().map(SavedAgent::of).collect()),
            Section::LinkRules(SavedLinkRules::of(&self.link_rules)),
            Section::Counts {
                ticks: self.ticks,
                steps: self.steps,
                paths_found: self.planner.paths_found,
            },
            Section::Paths(self.agents.iter().map(SavedPath::of).collect()),
            Section::Avoidance(self.agents.iter().map(SavedAvoidance::of).collect()),
            Section::Planner(SavedPlanner::of(&self.planner)),
            Section::Stretches(SavedStretches::of(&self.stretches)),
            Section::Ground(ground.collect()),
            Section::Refiltered(self.refiltered.clone()),
        ];
        let curves: Vec<_> = self.agents.iter().filter_map(SavedCurve::of).collect();
        sections.extend((!curves.is_empty()).then_some(Section::Curves(curves)));
        let headings: Vec<_> = self.agents.iter().filter_map(SavedHeading::of).collect();
        sections.extend((!headings.is_empty()).then_some(Section::Headings(headings)));
        sections.extend(SavedAreas::of(self).map(Section::Areas));
        sections.extend(SavedMovingGround::of(self).map(Section::MovingGround));
        let groups = groups::of(self);
        sections.extend((!groups.is_empty()).then_some(Section::Groups(groups)));
        SavedCrowd { sections }
    }

    /// Brings a saved crowd back. Hand in its custom filters again with [`set_custom_filter`](Self::set_custom_filter).
    ///
    /// On the mesh that it had, or on that of a world that was saved with it, it goes on bit for bit as the original
    /// does. On any other, agents whose polygons are not as they were find their ground and their paths again.
    ///
    /// # Errors
    /// If it holds a value out of range, or is at odds with itself.
    pub fn from_saved(saved: SavedCrowd) -> Result<Self> {
        let mut crowd = Self { has_followers: true, ..Self::default() };
        let (mut generations, mut kinds) = (Vec::new(), Vec::new());
        for section in saved.sections {
            let kind = std::mem::discriminant(&section);
            expect(!kinds.contains(&kind), "a section is repeated")?;
            kinds.push(kind);
            crowd.restore(section, &mut generations)?;
        }
        planner::check(&crowd)?;
        moving_ground::check(&crowd)?;
        groups::check(&crowd)?;
        Ok(crowd)
    }

    fn restore(&mut self, section: Section, generations: &mut Vec<u32>) -> Result {
        match section {
            Section::Settings(settings) => {
                self.settings = settings.validate().map(|()| settings)?
            }
            Section::Filters(filters) => {
                let filter =
                    |saved: Option<_>| saved.map_or(StoredFilter::Missing, StoredFilter::area);
                self.filters = filters.into_iter().map(filter).collect();
            }
            Section::Generations(saved) => *generations = saved,
            Section::Agents(saved) => {
                let agents = saved.into_iter().map(|agent| agent.restore(self.filters.len()));
                self.agents = agents.collect::<Result<_>>()?;
                let ids = IdTable::restore(generations, self.agents.iter().map(|agent| agent.id));
                expect(ids.is_some(), "an agent's id is repeated or stale")?;
                self.id_table = ids.unwrap_or_default();
                self.highest_mesh =
                    self.agents.iter().map(|agent| agent.settings.mesh).max().unwrap_or(0);
            }
            Section::LinkRules(saved) => self.link_rules = saved.restore()?,
            Section::Counts { ticks, steps, paths_found } => {
                (self.ticks, self.steps, self.planner.paths_found) = (ticks, steps, paths_found)
            }
            Section::Paths(saved) => for_each_agent(&mut self.agents, saved, SavedPath::restore)?,
            Section::Avoidance(saved) => {
                for_each_agent(&mut self.agents, saved, SavedAvoidance::restore)?
            }
            Section::Planner(saved) => self.planner = saved.restore(self.planner.paths_found)?,
            Section::Stretches(saved) => self.stretches = saved.restore()?,
            Section::Ground(saved) => {
                let meshes =
                    saved.into_iter().map(|ground| ground.map(SavedGround::restore).transpose());
                self.seen = meshes.collect::<Result<_>>()?;
            }
            Section::Refiltered(agents) => self.refiltered = agents,
            Section::Headings(saved) => saved.into_iter().try_for_each(|it| it.restore(self))?,
            Section::Areas(saved) => saved.restore(self)?,
            Section::MovingGround(saved) => saved.restore(self)?,
            Section::Groups(saved) => groups::restore(self, saved)?,
            Section::Curves(saved) => {
                for curve in saved {
                    let place = self.place(curve.agent)?;
                    curve.restore(&mut self.agents[place])?;
                }
            }
        }
        Ok(())
    }
}
