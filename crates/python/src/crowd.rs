//! A crowd, whose orders and state cross in bulk.

use std::sync::Mutex;

use crowd::{
    Agent, AgentId, AgentSettings, AreaSettings, CrowdSettings, Dock, DockId, Event, Formation,
    LinkSettings, Target,
};
use detour::glam::{Mat3A, Quat};
use detour::{LinkId, NavMesh, Vec3};
use pyo3::prelude::*;

use crate::convert::{Array, Data, Matrix, Points, affine, join, split};
use crate::drawing::{Arrays, arrays};
use crate::error::{Error, Result};
use crate::mesh::{Filter, Mesh};
use crate::threads::{Pool, lock, released};

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct Crowd(Box<Mutex<crowd::Crowd>>);

impl From<crowd::Crowd> for Crowd {
    fn from(crowd: crowd::Crowd) -> Self {
        Self(Box::new(crowd.into()))
    }
}

type Ids = Array<u64>;

fn number(id: AgentId) -> u64 {
    join(id.to_bits())
}

fn agent(crowd: &crowd::Crowd, id: u64) -> Result<&Agent> {
    crowd.agent(AgentId::from_bits(split(id))).ok_or_else(|| Error::stale("agent", id))
}

/// Refuses a whole batch for one stale id, before any of it is carried out.
fn checked(crowd: &crowd::Crowd, ids: &Ids) -> Result<Vec<AgentId>> {
    ids.0.iter().map(|&id| Ok(agent(crowd, id)?.id())).collect()
}

fn snapshots(py: Python, meshes: &[Py<Mesh>]) -> Vec<NavMesh> {
    meshes.iter().map(|mesh| mesh.get().snapshot(py)).collect()
}

fn mesh_for<'a>(meshes: &'a [NavMesh], settings: &AgentSettings) -> crowd::Result<&'a NavMesh> {
    meshes.get(usize::from(settings.mesh)).ok_or(crowd::Error::MissingMesh(settings.mesh))
}

/// Names a point without ground by its row, since its coordinates are not in the caller's axes.
fn at_row(row: usize) -> impl Fn(crowd::Error) -> Error {
    move |error| match error {
        crowd::Error::NoGround(_) => {
            Error::Coded(error.code(), format!("there is no walkable ground near point {row}"))
        }
        _ => error.into(),
    }
}

impl Crowd {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut crowd::Crowd) -> Result<T> + Send,
    ) -> Result<T> {
        released(py, || work(&mut lock(&self.0)))
    }

    /// Gives each agent an order, with its row.
    fn order(
        &self,
        py: Python,
        ids: &Ids,
        order: &(dyn Fn(&mut crowd::Crowd, AgentId, usize) -> crowd::Result + Sync),
    ) -> Result {
        self.with(py, |crowd| {
            let mut ids = checked(crowd, ids)?.into_iter().enumerate();
            ids.try_for_each(|(row, id)| order(crowd, id, row).map_err(at_row(row)))
        })
    }

    fn vectors(&self, py: Python, of: fn(&Agent) -> Vec3) -> Result<Points> {
        self.with(py, |crowd| Ok(Points::of(crowd.agents().map(of))))
    }
}

/// Its agent, kind, area and point.
type EventRow = (u64, u8, Option<u8>, Option<[f32; 3]>);

/// One agent, under the names that `navmesh.Agent` has.
#[derive(IntoPyObject)]
struct AgentFields {
    state: u8,
    point: Points,
    velocity: Points,
    corners: Points,
    goal: Option<Points>,
    leader: Option<u64>,
    place: Option<Points>,
    link: Option<(u64, Points)>,
    dock: Option<u32>,
    settings: Data<AgentSettings>,
}

impl From<&Agent> for AgentFields {
    fn from(agent: &Agent) -> Self {
        let (goal, leader) = match agent.target() {
            Some(Target::Point(goal) | Target::PointOn(_, goal) | Target::Formation(goal)) => {
                (Some(goal), None)
            }
            Some(Target::Agent(leader) | Target::Surround(leader)) => (None, Some(leader)),
            _ => (None, None),
        };
        let one = |point| Points::of([point]);
        Self {
            state: agent.state() as u8,
            point: one(agent.point()),
            velocity: one(agent.velocity()),
            corners: Points::of(agent.corners().iter().copied()),
            goal: goal.map(one),
            leader: leader.map(number),
            place: agent.place().map(one),
            link: agent
                .link()
                .map(|way| (join(way.link.to_bits()), Points::of([way.entry, way.exit]))),
            dock: agent.dock().map(DockId::to_bits),
            settings: Data(*agent.settings()),
        }
    }
}

/// A formation's name, the files of a column, or places of the caller's own.
#[derive(FromPyObject)]
enum Shape {
    Named(String),
    Column(u32),
    Custom(Array<f32>),
}

impl Shape {
    fn formation(&self) -> Result<Formation> {
        Ok(match self {
            Self::Named(name) => match name.as_str() {
                "line" => Formation::line(),
                "block" => Formation::block(),
                "wedge" => Formation::wedge(),
                "current" => Formation::current(),
                _ => {
                    return Err(Error::invalid(
                        "formation must be one of: line, column, block, wedge, current",
                    ));
                }
            },
            Self::Column(files) => Formation::column(*files),
            Self::Custom(places) => Formation::custom(places.rows::<2>().iter().copied()),
        })
    }
}

#[pymethods]
impl Crowd {
    #[new]
    fn new(settings: Data<CrowdSettings>) -> Result<Self> {
        Ok(crowd::Crowd::new(settings.0)?.into())
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        released(py, || {
            let damaged =
                |error| Error::Coded("malformed", format!("the saved crowd is damaged: {error}"));
            Ok(crowd::Crowd::from_saved(bincode::deserialize(bytes).map_err(damaged)?)?.into())
        })
    }

    fn to_bytes(&self, py: Python) -> Result<Vec<u8>> {
        self.with(py, |crowd| bincode::serialize(&crowd.to_saved()).map_err(Error::invalid))
    }

    fn copy(&self, py: Python) -> Result<Self> {
        self.with(py, |crowd| Ok(crowd.clone().into()))
    }

    fn add_filter(&self, py: Python, filter: &Filter) -> Result<u32> {
        self.with(py, |crowd| Ok(crowd.add_filter(filter.0.filter().clone()).to_bits()))
    }

    /// Adds all, or none. There are settings for each agent, or one for all.
    fn add(
        &self,
        py: Python,
        meshes: Vec<Py<Mesh>>,
        points: Points,
        settings: Vec<Data<AgentSettings>>,
    ) -> Result<Ids> {
        let meshes = snapshots(py, &meshes);
        self.with(py, |crowd| {
            let mut ids = Vec::new();
            let mut rows = points.iter().zip(settings.iter().cycle()).enumerate();
            let added = rows.try_for_each(|(row, (point, Data(settings)))| {
                let id =
                    mesh_for(&meshes, settings).and_then(|mesh| crowd.add(mesh, point, *settings));
                id.map(|id| ids.push(id)).map_err(at_row(row))
            });
            added.inspect_err(|_| ids.iter().for_each(|&id| drop(crowd.remove(id))))?;
            Ok(ids.into_iter().map(number).collect())
        })
    }

    fn settings(&self, py: Python, ids: Ids) -> Result<Vec<Data<AgentSettings>>> {
        self.with(py, |crowd| {
            ids.0.iter().map(|&id| Ok(Data(*agent(crowd, id)?.settings()))).collect()
        })
    }

    fn retune(
        &self,
        py: Python,
        meshes: Vec<Py<Mesh>>,
        ids: Ids,
        settings: Vec<Data<AgentSettings>>,
    ) -> Result {
        let meshes = snapshots(py, &meshes);
        self.order(py, &ids, &|crowd, id, row| {
            crowd.retune(mesh_for(&meshes, &settings[row].0)?, id, settings[row].0)
        })
    }

    fn teleport(&self, py: Python, meshes: Vec<Py<Mesh>>, ids: Ids, points: Points) -> Result {
        let meshes = snapshots(py, &meshes);
        self.order(py, &ids, &|crowd, id, row| {
            let settings = crowd.agent(id).ok_or(crowd::Error::StaleAgent(id))?.settings();
            crowd.teleport(mesh_for(&meshes, settings)?, id, points.at(row))
        })
    }

    fn remove(&self, py: Python, ids: Ids) -> Result {
        self.order(py, &ids, &|crowd, id, _| {
            crowd.remove(id);
            Ok(())
        })
    }

    fn go_to(&self, py: Python, ids: Ids, points: Points, mesh: Option<u8>) -> Result {
        self.order(py, &ids, &|crowd, id, row| match mesh {
            Some(mesh) => crowd.go_to_on(id, mesh, points.at(row)),
            None => crowd.go_to(id, points.at(row)),
        })
    }

    fn move_at(&self, py: Python, ids: Ids, velocities: Points) -> Result {
        self.order(py, &ids, &|crowd, id, row| crowd.move_at(id, velocities.at(row)))
    }

    fn set_point(&self, py: Python, ids: Ids, points: Points) -> Result {
        self.order(py, &ids, &|crowd, id, row| crowd.set_point(id, points.at(row)))
    }

    fn set_heading(&self, py: Python, ids: Ids, directions: Points) -> Result {
        self.order(py, &ids, &|crowd, id, row| crowd.set_heading(id, directions.at(row)))
    }

    fn face(&self, py: Python, ids: Ids, directions: Points) -> Result {
        self.order(py, &ids, &|crowd, id, row| crowd.face(id, directions.at(row)))
    }

    fn follow(&self, py: Python, ids: Ids, leaders: Ids) -> Result {
        let leaders = self.with(py, |crowd| checked(crowd, &leaders))?;
        self.order(py, &ids, &|crowd, id, row| crowd.follow(id, leaders[row]))
    }

    fn go_together(
        &self,
        py: Python,
        ids: Ids,
        point: [f32; 3],
        shape: Shape,
        facing: Option<[f32; 3]>,
        gap: Option<f32>,
    ) -> Result {
        let formation = facing.into_iter().fold(shape.formation()?, Formation::with_facing);
        let formation = gap.into_iter().fold(formation, Formation::with_gap);
        self.with(py, |crowd| Ok(crowd.go_together(&checked(crowd, &ids)?, point, &formation)?))
    }

    fn surround(&self, py: Python, ids: Ids, body: u64) -> Result {
        self.with(py, |crowd| Ok(crowd.surround(&checked(crowd, &ids)?, agent(crowd, body)?.id())?))
    }

    fn stop(&self, py: Python, ids: Ids) -> Result {
        self.order(py, &ids, &|crowd, id, _| crowd.stop(id))
    }

    fn set_paused(&self, py: Python, ids: Ids, paused: bool) -> Result {
        self.order(py, &ids, &|crowd, id, _| crowd.set_paused(id, paused))
    }

    fn finish_link(&self, py: Python, ids: Ids) -> Result {
        self.order(py, &ids, &|crowd, id, _| crowd.finish_link(id))
    }

    fn set_link_settings(
        &self,
        py: Python,
        mesh: &Mesh,
        link: u64,
        settings: Data<LinkSettings>,
    ) -> Result {
        let (mesh, link) = (mesh.snapshot(py), LinkId::from_bits(split(link)));
        self.with(py, |crowd| Ok(crowd.set_link_settings(&mesh, link, settings.0)?))
    }

    fn set_area_link_settings(&self, py: Python, area: u8, settings: Data<LinkSettings>) -> Result {
        self.with(py, |crowd| Ok(crowd.set_area_link_settings(area, settings.0)?))
    }

    fn set_area_settings(&self, py: Python, area: u8, settings: Data<AreaSettings>) -> Result {
        self.with(py, |crowd| Ok(crowd.set_area_settings(area, settings.0)?))
    }

    fn set_transform(&self, py: Python, mesh: u8, transform: Matrix) -> Result {
        let transform = affine(transform);
        let turn = transform.matrix3;
        if !((turn * turn.transpose()).abs_diff_eq(Mat3A::IDENTITY, 1e-3)
            && turn.determinant() > 0.0)
        {
            return Err(Error::invalid("transform may only turn and move a mesh"));
        }
        let rotation = Quat::from_mat3a(&turn).normalize();
        self.with(py, |crowd| Ok(crowd.set_transform(mesh, transform.translation, rotation)?))
    }

    fn add_dock(
        &self,
        py: Python,
        shore: (u8, [f32; 3]),
        carrier: (u8, [f32; 3]),
        reach: f32,
        cost: f32,
        capacity: Option<u32>,
    ) -> Result<u32> {
        let mut dock = Dock::new(shore.0, shore.1, carrier.0, carrier.1);
        (dock.reach, dock.cost, dock.capacity) = (reach, cost, capacity.unwrap_or(dock.capacity));
        self.with(py, |crowd| Ok(crowd.add_dock(dock)?.to_bits()))
    }

    fn remove_dock(&self, py: Python, id: u32) -> Result {
        let removed = self.with(py, |crowd| Ok(crowd.remove_dock(DockId::from_bits(id))))?;
        removed.map(drop).ok_or_else(|| Error::stale("dock", id))
    }

    fn set_dock_locked(&self, py: Python, id: u32, locked: bool) -> Result {
        self.with(py, |crowd| Ok(crowd.set_dock_locked(DockId::from_bits(id), locked)?))
    }

    fn dock_status(&self, py: Python, id: u32) -> Result<(bool, bool, u32, u32)> {
        let status = self.with(py, |crowd| Ok(crowd.dock_status(DockId::from_bits(id))))?;
        let status = status.ok_or_else(|| Error::stale("dock", id))?;
        Ok((status.is_open, status.is_in_use, status.boarding, status.leaving))
    }

    fn mesh_replaced(&self, py: Python) -> Result {
        self.with(py, |crowd| {
            crowd.mesh_replaced();
            Ok(())
        })
    }

    fn step(&self, py: Python, meshes: Vec<Py<Mesh>>, seconds: f32) -> Result<Vec<EventRow>> {
        let (meshes, pool) = (snapshots(py, &meshes), Pool::shared(py)?);
        let row = |it: &Event| (number(it.agent), it.kind as u8, it.area, it.point.map(Into::into));
        self.with(py, |crowd| {
            pool.install(|| crowd.step_on(&meshes.iter().collect::<Vec<_>>(), seconds))?;
            Ok(crowd.events().iter().map(row).collect())
        })
    }

    fn count(&self, py: Python) -> Result<usize> {
        self.with(py, |crowd| Ok(crowd.len()))
    }

    fn has(&self, py: Python, id: u64) -> Result<bool> {
        self.with(py, |crowd| Ok(agent(crowd, id).is_ok()))
    }

    fn ids(&self, py: Python) -> Result<Ids> {
        self.with(py, |crowd| Ok(crowd.agents().map(|agent| number(agent.id())).collect()))
    }

    /// Where agents are among all.
    fn rows(&self, py: Python, ids: Ids) -> Result<Array<i64>> {
        self.with(py, |crowd| {
            let all: Vec<_> = crowd.agents().map(|agent| agent.id().index()).collect();
            let row = |id: AgentId| all.partition_point(|&index| index < id.index()) as i64;
            Ok(checked(crowd, &ids)?.into_iter().map(row).collect())
        })
    }

    fn states(&self, py: Python) -> Result<Array<u8>> {
        self.with(py, |crowd| Ok(crowd.agents().map(|agent| agent.state() as u8).collect()))
    }

    fn points(&self, py: Python) -> Result<Points> {
        self.vectors(py, Agent::point)
    }

    fn velocities(&self, py: Python) -> Result<Points> {
        self.vectors(py, Agent::velocity)
    }

    fn headings(&self, py: Python) -> Result<Points> {
        self.vectors(py, |agent| agent.heading().unwrap_or(Vec3::NAN))
    }

    fn agent(&self, py: Python, id: u64) -> Result<AgentFields> {
        self.with(py, |crowd| Ok(agent(crowd, id)?.into()))
    }

    /// All agents, or what one of them has in mind.
    fn drawing(&self, py: Python, meshes: Vec<Py<Mesh>>, id: Option<u64>) -> Result<Arrays> {
        let meshes = snapshots(py, &meshes);
        self.with(py, |crowd| {
            let Some(id) = id else { return Ok(arrays(&crowd::debug::agents(crowd))) };
            let agent = agent(crowd, id)?;
            Ok(arrays(&crowd::debug::intentions(
                crowd,
                mesh_for(&meshes, agent.settings())?,
                agent.id(),
            )?))
        })
    }
}
