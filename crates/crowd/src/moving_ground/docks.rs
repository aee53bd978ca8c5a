//! A crowd's docks: which are open, which meshes they join, and where an agent steps on and off.

use detour::{NavMesh, Position};
use glam::Vec3;

use super::Frames;
use crate::agent::StepInputs;
use crate::dock::{MeshPoint, Side};
use crate::error::{Error, Result, require};
use crate::{AgentSettings, Dock, DockId, DockStatus};

/// A dock opens when its ends have rested together for this long. A game whose physics runs at another rate than its
/// crowd leaves a passing train where it is for a step now and then.
const OPENING_SECONDS: f32 = 0.1;
/// The ground at a dock is looked for within its reach and this many radii.
const LANDING_RADII: f32 = 1.5;

#[derive(Clone, Debug)]
pub(crate) struct DockState {
    pub id: DockId,
    pub dock: Dock,
    pub status: DockStatus,
    pub is_locked: bool,
    /// From the shore's point to the carrier's, at the last step.
    pub gap: Option<Vec3>,
    /// The seconds for which the ends have rested together, up to [`OPENING_SECONDS`].
    pub rested: f32,
    /// The side whose turn it is to cross.
    pub turn: Side,
    /// The seconds for which the other side has waited for that.
    pub waited: f32,
    /// The seconds since somebody crossed, or the turn began.
    pub idle: f32,
}

impl DockState {
    pub(crate) fn new(id: DockId, dock: Dock) -> Self {
        Self {
            id,
            dock,
            status: DockStatus::default(),
            is_locked: false,
            gap: None,
            rested: 0.0,
            turn: Side::Carrier,
            waited: 0.0,
            idle: 0.0,
        }
    }

    /// Opens or closes it, and says whether it has just opened.
    pub(super) fn update(&mut self, frames: &Frames, seconds: f32) -> bool {
        let Dock { shore, shore_point, reach, .. } = self.dock;
        let gap = frames.point_on(shore, self.dock.end(Side::Carrier)) - shore_point;
        let drift = self.gap.replace(gap).map_or(0.0, |before| before.distance(gap));
        let is_resting = gap.length() <= reach && drift <= reach * seconds;
        self.rested = if is_resting { (self.rested + seconds).min(OPENING_SECONDS) } else { 0.0 };
        let is_open = self.rested >= OPENING_SECONDS && !self.is_locked;
        let has_opened = !std::mem::replace(&mut self.status.is_open, is_open) && is_open;
        if has_opened {
            self.give_turn(Side::Carrier);
        }
        has_opened
    }

    pub(super) fn give_turn(&mut self, side: Side) {
        (self.turn, self.waited, self.idle) = (side, 0.0, 0.0);
    }

    /// Where an agent stands at one end, unless that has no ground for it.
    pub(super) fn landing(
        &self,
        side: Side,
        inputs: StepInputs<'_>,
        settings: &AgentSettings,
    ) -> Option<Position> {
        let MeshPoint { mesh, point } = self.dock.end(side);
        let settings = AgentSettings { mesh, ..*settings };
        settings.check_fit(inputs.meshes[usize::from(mesh)]).ok()?;
        let (mesh, filter) = inputs.of(&settings);
        let radius = mesh.settings().agent_radius.max(settings.radius);
        let reach = Vec3::splat(self.dock.reach + LANDING_RADII * radius)
            .with_y(self.dock.reach.max(mesh.settings().max_climb));
        mesh.nearest_within(point, reach, &filter)
    }
}

/// Whether a point is over a column of a streamed mesh that is not loaded.
pub(super) fn is_unloaded(mesh: &NavMesh, point: Vec3) -> bool {
    let [x, z] = mesh.settings().column_at(point);
    mesh.is_streamed() && mesh.tiles_at(x, z).next().is_none()
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Docks {
    /// In order of their ids.
    pub all: Vec<DockState>,
    pub next_id: u32,
    /// By mesh, the lowest that docks join it to.
    networks: Vec<u8>,
    /// By mesh, how many agents are on it in this step.
    loads: Vec<u32>,
}

impl Docks {
    pub(crate) fn add(&mut self, dock: Dock) -> Result<DockId> {
        dock.validate()?;
        require(self.next_id < u32::MAX, "the docks ever added", "fewer than 4,294,967,295")?;
        let id = DockId(self.next_id);
        self.next_id += 1;
        self.push(DockState::new(id, dock));
        Ok(id)
    }

    pub(crate) fn push(&mut self, state: DockState) {
        self.join(&state.dock);
        self.all.push(state);
    }

    pub(crate) fn remove(&mut self, id: DockId) -> Option<Dock> {
        let removed = self.all.remove(self.index_of(id).ok()?);
        self.networks.clear();
        std::mem::take(&mut self.all).into_iter().for_each(|state| self.push(state));
        Some(removed.dock)
    }

    pub(crate) fn index_of(&self, id: DockId) -> Result<usize> {
        self.all.binary_search_by_key(&id, |state| state.id).map_err(|_| Error::StaleDock(id))
    }

    pub(crate) fn get(&self, id: DockId) -> Option<&DockState> {
        Some(&self.all[self.index_of(id).ok()?])
    }

    /// The highest index of a mesh that has a dock.
    pub(crate) fn highest_mesh(&self) -> Option<u8> {
        self.networks.len().checked_sub(1).map(|highest| highest as u8)
    }

    fn join(&mut self, dock: &Dock) {
        let count = usize::from(dock.shore.max(dock.carrier)) + 1;
        self.networks.extend((self.networks.len()..count).map(|mesh| mesh as u8));
        let [a, b] = [dock.shore, dock.carrier].map(|mesh| self.network_of(mesh));
        self.networks.iter_mut().filter(|it| **it == a.max(b)).for_each(|it| *it = a.min(b));
    }

    fn network_of(&self, mesh: u8) -> u8 {
        self.networks.get(usize::from(mesh)).copied().unwrap_or(mesh)
    }

    pub(super) fn are_joined(&self, a: u8, b: u8) -> bool {
        self.network_of(a) == self.network_of(b)
    }

    /// The other meshes that docks lead to from one, open or not.
    pub(super) fn joined_to(&self, mesh: u8) -> impl Iterator<Item = u8> + Clone {
        let all = (0..=u8::MAX).take(self.networks.len());
        all.filter(move |&other| other != mesh && self.are_joined(mesh, other))
    }

    /// Takes the mesh of every agent.
    pub(super) fn count_loads(&mut self, meshes: impl Iterator<Item = u8>) {
        self.loads.clear();
        self.loads.resize(self.networks.len(), 0);
        meshes.for_each(|mesh| self.add_load(mesh));
    }

    pub(super) fn add_load(&mut self, mesh: u8) {
        self.loads.get_mut(usize::from(mesh)).into_iter().for_each(|load| *load += 1);
    }

    /// Whether a dock is open, and the capacity allows one more from this side.
    pub(super) fn admits(&self, state: &DockState, from: Side) -> bool {
        let load = self.loads.get(usize::from(state.dock.carrier)).copied().unwrap_or(0);
        state.status.is_open && (from == Side::Carrier || load < state.dock.capacity)
    }
}
