//! The crowd: who is in it, and with what settings.

mod filters;
mod groups;
mod moving_ground;
mod orders;
mod passes;
mod step;

use detour::{LinkId, NavMesh, Position, Vec3};

use self::passes::Passes;
use crate::agent::Review;
use crate::areas::AreaRules;
use crate::avoiding::{LinkRules, Stretches};
use crate::error::{Error, Result, checked};
use crate::filter::{AgentFilter, StoredFilter};
use crate::groups::Groups;
use crate::ids::IdTable;
use crate::moving_ground::MovingGround;
use crate::planning::{Planner, SeenMesh};
use crate::sizes::{SIZES, sizes_of};
use crate::{
    Agent, AgentId, AgentSettings, AreaSettings, Control, CrowdSettings, Event, LinkSettings,
};

/// Agents that walk on navigation meshes and keep clear of each other.
///
/// A crowd borrows nothing. It is handed the mesh at each step, and notices edits by itself. A clone goes on exactly as
/// the original does.
#[derive(Clone, Debug, Default)]
#[doc(alias = "dtCrowd")]
pub struct Crowd {
    pub(crate) settings: CrowdSettings,
    pub(crate) filters: Vec<StoredFilter>,
    pub(crate) id_table: IdTable,
    /// Roughly in order of place, so that neighbours in the world are neighbours in memory.
    pub(crate) agents: Vec<Agent>,
    pub(crate) planner: Planner,
    pub(crate) groups: Groups,
    pub(crate) stretches: Stretches,
    pub(crate) link_rules: LinkRules,
    pub(crate) area_rules: AreaRules,
    pub(crate) moving_ground: MovingGround,
    /// Each size of each mesh as it was at the last step, or when its first agent was added.
    pub(crate) seen: Vec<Option<SeenMesh>>,
    /// Agents whose filter has changed since the last step.
    pub(crate) refiltered: Vec<AgentId>,
    /// False only if nobody follows another agent.
    pub(crate) has_followers: bool,
    pub(crate) highest_mesh: u8,
    /// Counts the slices of time that have been simulated.
    pub(crate) ticks: u32,
    pub(crate) steps: u32,
    pub(crate) events: Vec<Event>,
    pub(crate) passes: Passes,
}

impl Crowd {
    /// An empty crowd. [`Crowd::default`] gives one with the default settings.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn new(settings: CrowdSettings) -> Result<Self> {
        settings.validate()?;
        Ok(Self { settings, ..Self::default() })
    }

    /// The planning budget.
    pub fn settings(&self) -> &CrowdSettings {
        &self.settings
    }

    /// Adds an idle agent on the ground nearest to `point`. `mesh` is the one that it will walk on.
    ///
    /// A body under [`Control::Game`] is put at the point itself, ground or not.
    ///
    /// # Errors
    /// If a setting is out of range, the agent is too large for the mesh, or there is no ground near the point.
    #[doc(alias = "addAgent")]
    pub fn add(
        &mut self,
        mesh: &NavMesh,
        point: impl Into<Vec3>,
        settings: AgentSettings,
    ) -> Result<AgentId> {
        settings.validate(self.filters.len())?;
        settings.check_fit(mesh)?;
        let (point, ground) = self.place_for(mesh, point.into(), &settings)?;
        let id = self.id_table.insert(self.agents.len());
        self.agents.push(Agent::new(id, settings, point, ground));
        self.make_passenger(self.agents.len() - 1);
        self.note_mesh(mesh, settings.mesh);
        Ok(id)
    }

    /// Removes an agent, and gives it as it last was, unless it is not in the crowd.
    #[doc(alias = "removeAgent")]
    pub fn remove(&mut self, id: AgentId) -> Option<Agent> {
        let place = self.id_table.place(id)?;
        let agent = self.agents.swap_remove(place);
        self.id_table.remove(id);
        if let Some(moved) = self.agents.get(place) {
            self.id_table.set_place(moved.id, place);
        }
        Some(agent)
    }

    /// Changes an agent's settings. `mesh` is the one that it walks on from now on.
    ///
    /// # Errors
    /// If it is not in the crowd, a setting is out of range, or it would be too large for the mesh.
    #[doc(alias = "updateAgentParameters")]
    pub fn retune(&mut self, mesh: &NavMesh, id: AgentId, settings: AgentSettings) -> Result {
        let place = self.place(id)?;
        settings.validate(self.filters.len())?;
        settings.check_fit(mesh)?;
        let exit = self.agents[place].link().map(|way| way.exit);
        let landing = exit.and_then(|exit| self.place_for(mesh, exit, &settings).ok()?.1);
        let agent = &mut self.agents[place];
        let old = std::mem::replace(&mut agent.settings, settings);
        if old.mesh != settings.mesh {
            self.moving_ground.change_mesh(old.mesh, agent);
        }
        if old.curve_inputs() != settings.curve_inputs() {
            agent.route.forget_curve();
        }
        if (old.size_in(mesh).0, old.control) != (settings.size_in(mesh).0, settings.control) {
            agent.forget_ground();
            agent.change_landing(landing);
            self.planner.forget_progress();
        } else if old.filter != settings.filter {
            self.refilter(place);
        }
        if let Some(journey) = self.agents[place].journey_mut() {
            journey.ask_for(Review::Soon);
        }
        self.note_mesh(mesh, settings.mesh);
        Ok(())
    }

    /// Gives a link a capacity, and a speed or duration. It holds for any link with the same start and end, in each of
    /// the crowd's meshes.
    ///
    /// # Errors
    /// If the link is not in the mesh, or a setting is out of range.
    pub fn set_link_settings(
        &mut self,
        mesh: &NavMesh,
        link: LinkId,
        settings: LinkSettings,
    ) -> Result {
        settings.validate()?;
        let link = mesh.link(link).ok_or(Error::StaleLink(link))?;
        self.link_rules.set([link.start, link.end], settings);
        Ok(())
    }

    /// Gives settings to all links of an area that have none of their own, such as to every ladder.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn set_area_link_settings(&mut self, area: u8, settings: LinkSettings) -> Result {
        settings.validate()?;
        self.link_rules.by_area.insert(area, settings);
        Ok(())
    }

    /// Gives an area a speed and events, on all of the crowd's meshes.
    ///
    /// # Errors
    /// Names a setting that is out of range.
    pub fn set_area_settings(&mut self, area: u8, settings: AreaSettings) -> Result {
        settings.validate()?;
        self.area_rules.set(area, settings);
        Ok(())
    }

    /// An area's speed and events.
    pub fn area_settings(&self, area: u8) -> AreaSettings {
        self.area_rules.of(area)
    }

    /// Says that the next step brings a different mesh, such as a new bake, and not an edit of the last one. Every
    /// agent then finds its ground and its path again.
    pub fn mesh_replaced(&mut self) {
        self.seen.iter_mut().flatten().for_each(|seen| seen.is_replaced = true);
    }

    /// One agent, if it is in the crowd.
    #[doc(alias = "getAgent")]
    pub fn agent(&self, id: AgentId) -> Option<&Agent> {
        Some(&self.agents[self.id_table.place(id)?])
    }

    /// Every agent, in order of [`AgentId::index`].
    #[doc(alias = "getActiveAgents")]
    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.id_table.places().map(|place| &self.agents[place])
    }

    /// How many agents there are.
    #[doc(alias = "getAgentCount")]
    pub fn len(&self) -> usize {
        self.agents.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.agents.is_empty()
    }

    /// What happened during the last step.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many requests for a path have been answered so far. If it rises fast, something keeps changing targets.
    pub fn paths_found(&self) -> u64 {
        self.planner.paths_found
    }

    /// The agents that one is close enough to see and avoid. This looks at every agent: it is meant for debugging.
    ///
    /// # Errors
    /// If it is not in the crowd.
    #[doc(alias = "dtCrowdNeighbour", alias = "neighbors")]
    pub fn neighbours(&self, id: AgentId) -> Result<impl Iterator<Item = &Agent>> {
        let agent = &self.agents[self.place(id)?];
        let (own, frame) = (agent.body(), agent.frame());
        let others = self.agents().filter(move |other| other.id != id && other.frame() == frame);
        Ok(others.filter(move |other| own.sees(&other.body())))
    }

    pub(crate) fn place(&self, id: AgentId) -> Result<usize> {
        self.id_table.place(id).ok_or(Error::StaleAgent(id))
    }

    fn note_mesh(&mut self, mesh: &NavMesh, index: u8) {
        self.highest_mesh = self.highest_mesh.max(index);
        let first = usize::from(index) * SIZES;
        self.seen.resize(self.seen.len().max(first + SIZES), None);
        if self.seen[first].is_none() {
            for (seen, size) in self.seen[first..].iter_mut().zip(sizes_of(mesh)) {
                *seen = Some(SeenMesh::of(mesh, size));
            }
        }
    }

    /// Where an agent that is put at a `point` of the world stands on its mesh, and on what.
    pub(crate) fn place_for(
        &self,
        mesh: &NavMesh,
        point: Vec3,
        settings: &AgentSettings,
    ) -> Result<(Vec3, Option<Position>)> {
        let point = checked(point, "an agent's position")?;
        let local = self.moving_ground.frames.of(settings.mesh).point_from_world(point);
        if settings.control == Control::Game {
            return Ok((local, None));
        }
        let (_, mesh) = settings.size_in(mesh);
        let filter = match settings.filter {
            Some(id) => self.filters[id.0 as usize].get().ok_or(Error::MissingFilter(id))?,
            None => AgentFilter::Area(mesh.filter()),
        };
        let ground =
            mesh.nearest_within(local, mesh.snap_reach(), &filter).ok_or(Error::NoGround(point))?;
        Ok((ground.point, Some(ground)))
    }
}
