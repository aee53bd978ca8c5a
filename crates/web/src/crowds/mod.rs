//! A crowd, whose orders and state cross in bulk.

mod orders;
mod settings;
mod state;

use std::cell::{RefCell, RefMut};

use crowd::{AgentId, CrowdSettings, DockId, FilterId};
use detour::glam::{Affine3A, Mat3A, Quat};
use detour::{AreaFilter, NavMesh};
use wasm_bindgen::prelude::*;

use crate::boundary::{Error, Fields, Result, argument, exclusive, join, list, split};
use crate::mesh::{Mesh, Shared, link_id, snapshot};
use crate::settings::area_id;

#[wasm_bindgen]
pub struct Crowd {
    crowd: RefCell<crowd::Crowd>,
    meshes: RefCell<Vec<Shared>>,
    /// Agents with equal filters share one, and its search tables.
    filters: RefCell<Vec<(AreaFilter, FilterId)>>,
}

impl From<crowd::Crowd> for Crowd {
    fn from(crowd: crowd::Crowd) -> Self {
        Self { crowd: crowd.into(), meshes: RefCell::default(), filters: RefCell::default() }
    }
}

impl Crowd {
    /// Reading an argument can run the caller's getters, so all are read before this.
    fn crowd(&self) -> Result<RefMut<'_, crowd::Crowd>> {
        exclusive(&self.crowd)
    }

    fn mesh(&self, index: u8) -> Result<NavMesh> {
        let meshes = self.meshes.borrow();
        snapshot(meshes.get(usize::from(index)).ok_or(crowd::Error::MissingMesh(index))?)
    }

    /// Refuses a whole batch for one stale id, before any of it is carried out.
    fn agents(&self, name: &str, ids: &JsValue) -> Result<Vec<AgentId>> {
        let (ids, crowd) = (argument::<Vec<u64>>(name, ids)?, self.crowd()?);
        let known = |id| Some(crowd.agent(AgentId::from_bits(split(id)))?.id());
        ids.into_iter().map(|id| known(id).ok_or_else(|| Error::stale("agent"))).collect()
    }

    fn area(&self, name: &JsValue) -> Result<u8> {
        area_id(self.mesh(0)?.settings(), name).map_err(|error| error.within("area"))
    }
}

fn agent_id(id: &JsValue) -> Result<AgentId> {
    Ok(AgentId::from_bits(split(argument("agent", id)?)))
}

fn dock_id(id: &JsValue) -> Result<DockId> {
    argument("dock", id).map(DockId::from_bits)
}

#[wasm_bindgen]
impl Crowd {
    #[wasm_bindgen(constructor)]
    pub fn new(given: &JsValue) -> Result<Self> {
        let mut settings = CrowdSettings::default();
        Fields::read(given, |fields| {
            update!(fields, settings { "planningBudget": planning_budget, "searches": searches });
            Ok(())
        })?;
        Ok(crowd::Crowd::new(settings)?.into())
    }

    /// Takes the place of all agents, and keeps the meshes.
    pub fn restore(&self, bytes: &[u8]) -> Result {
        let damaged =
            |error| Error::new("malformed", format!("the saved crowd is damaged: {error}"));
        *self.crowd()? = crowd::Crowd::from_saved(bincode::deserialize(bytes).map_err(damaged)?)?;
        self.filters.take();
        Ok(())
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (saved, mut bytes) = (self.crowd()?.to_saved(), Vec::new());
        // `bincode::serialize` would measure first, with a second copy of all the code.
        bincode::serialize_into(&mut bytes, &saved).map_err(|it| Error::invalid(it.to_string()))?;
        Ok(bytes)
    }

    #[wasm_bindgen(js_name = addMesh)]
    pub fn add_mesh(&self, mesh: &Mesh) {
        self.meshes.borrow_mut().push(mesh.owner.clone());
    }

    #[wasm_bindgen(js_name = clearMeshes)]
    pub fn clear_meshes(&self) -> Result {
        self.crowd()?.mesh_replaced();
        self.meshes.take();
        Ok(())
    }

    pub fn step(&self, seconds: f32) -> Result<JsValue> {
        let meshes = self.meshes.borrow().iter().map(snapshot).collect::<Result<Vec<_>>>()?;
        let mut crowd = self.crowd()?;
        crowd.step_on(&meshes.iter().collect::<Vec<_>>(), seconds)?;
        Ok(list(crowd.events().iter().map(|event| {
            record! {
                "agent": join(event.agent.to_bits()), "kind": event.kind, "point": event.point,
                "area": event.area.map(|area| meshes[0].settings().area_name(area)),
            }
        })))
    }

    #[wasm_bindgen(js_name = setLinkSettings)]
    pub fn set_link_settings(&self, link: &JsValue, given: &JsValue) -> Result {
        let (settings, mesh) = settings::link(given)?;
        if link.is_string() {
            let area = self.area(link)?;
            return Ok(self.crowd()?.set_area_link_settings(area, settings)?);
        }
        Ok(self.crowd()?.set_link_settings(&self.mesh(mesh)?, link_id(link)?, settings)?)
    }

    #[wasm_bindgen(js_name = setAreaSettings)]
    pub fn set_area_settings(&self, area: &JsValue, given: &JsValue) -> Result {
        let (area, settings) = (self.area(area)?, settings::area(given)?);
        Ok(self.crowd()?.set_area_settings(area, settings)?)
    }

    #[wasm_bindgen(js_name = setTransform)]
    pub fn set_transform(&self, mesh: &JsValue, transform: &JsValue) -> Result {
        let (mesh, transform): (u8, Affine3A) =
            (argument("mesh", mesh)?, argument("transform", transform)?);
        let turn = transform.matrix3;
        let is_rigid = (turn * turn.transpose()).abs_diff_eq(Mat3A::IDENTITY, 1e-3);
        if !(is_rigid && turn.determinant() > 0.0) {
            return Err(Error::invalid("transform may only turn and move a mesh"));
        }
        self.mesh(mesh)?;
        let rotation = Quat::from_mat3a(&turn).normalize();
        Ok(self.crowd()?.set_transform(mesh, transform.translation, rotation)?)
    }

    #[wasm_bindgen(js_name = addDock)]
    pub fn add_dock(&self, dock: &JsValue) -> Result<u32> {
        let dock = settings::dock(dock)?;
        self.mesh(dock.shore.max(dock.carrier))?;
        Ok(self.crowd()?.add_dock(dock)?.to_bits())
    }

    #[wasm_bindgen(js_name = removeDock)]
    pub fn remove_dock(&self, id: &JsValue) -> Result {
        self.crowd()?.remove_dock(dock_id(id)?).map(drop).ok_or_else(|| Error::stale("dock"))
    }

    #[wasm_bindgen(js_name = setDockLocked)]
    pub fn set_dock_locked(&self, id: &JsValue, locked: bool) -> Result {
        Ok(self.crowd()?.set_dock_locked(dock_id(id)?, locked)?)
    }

    #[wasm_bindgen(js_name = dockStatus)]
    pub fn dock_status(&self, id: &JsValue) -> Result<JsValue> {
        let status = self.crowd()?.dock_status(dock_id(id)?).ok_or_else(|| Error::stale("dock"))?;
        Ok(record! {
            "isOpen": status.is_open, "isInUse": status.is_in_use,
            "boarding": status.boarding, "leaving": status.leaving,
        })
    }
}
