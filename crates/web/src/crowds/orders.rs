//! Adding agents, and telling them what to do.

use crowd::{AgentId, AgentSettings};
use detour::Vec3;
use wasm_bindgen::prelude::*;

use super::{Crowd, agent_id, settings};
use crate::boundary::{Error, Fields, Points, Result, argument, join};

type Order<'a, T> = &'a dyn Fn(&mut crowd::Crowd, AgentId, T) -> crowd::Result;

impl Crowd {
    fn order(&self, ids: &JsValue, order: Order<()>) -> Result {
        let (ids, mut crowd) = (self.agents("agents", ids)?, self.crowd()?);
        Ok(ids.into_iter().try_for_each(|id| order(&mut crowd, id, ()))?)
    }

    /// Gives each agent an order with its vector.
    fn order_each(
        &self,
        ids: &JsValue,
        name: &str,
        vectors: &JsValue,
        order: Order<Vec3>,
    ) -> Result {
        let ids = self.agents("agents", ids)?;
        let vectors = argument::<Points>(name, vectors)?.spread(name, ids.len())?;
        let mut crowd = self.crowd()?;
        Ok(ids.into_iter().zip(vectors).try_for_each(|(id, it)| order(&mut crowd, id, it))?)
    }

    fn settings_of(&self, id: AgentId) -> Result<AgentSettings> {
        Ok(*self.crowd()?.agent(id).ok_or_else(|| Error::stale("agent"))?.settings())
    }
}

#[wasm_bindgen]
impl Crowd {
    pub fn add(&self, point: &JsValue, settings: &JsValue) -> Result<f64> {
        let (point, settings) =
            (argument::<Vec3>("point", point)?, self.agent_settings(None, settings)?);
        Ok(join(self.crowd()?.add(&self.mesh(settings.mesh)?, point, settings)?.to_bits()))
    }

    /// Adds all, or none.
    #[wasm_bindgen(js_name = addMany)]
    pub fn add_many(&self, points: &JsValue, settings: &JsValue) -> Result<Vec<f64>> {
        let (Points(points), settings) =
            (argument("points", points)?, self.agent_settings(None, settings)?);
        let (mesh, mut crowd, mut ids) = (self.mesh(settings.mesh)?, self.crowd()?, Vec::new());
        let added = points
            .into_iter()
            .try_for_each(|point| crowd.add(&mesh, point, settings).map(|id| ids.push(id)));
        added.inspect_err(|_| ids.iter().for_each(|&id| drop(crowd.remove(id))))?;
        Ok(ids.into_iter().map(|id| join(id.to_bits())).collect())
    }

    pub fn retune(&self, ids: &JsValue, changes: &JsValue) -> Result {
        self.agents("agents", ids)?.into_iter().try_for_each(|id| {
            let settings = self.agent_settings(Some(self.settings_of(id)?), changes)?;
            Ok(self.crowd()?.retune(&self.mesh(settings.mesh)?, id, settings)?)
        })
    }

    pub fn teleport(&self, ids: &JsValue, points: &JsValue) -> Result {
        let ids = self.agents("agents", ids)?;
        let points = argument::<Points>("points", points)?.spread("points", ids.len())?;
        ids.into_iter().zip(points).try_for_each(|(id, point)| {
            let mesh = self.mesh(self.settings_of(id)?.mesh)?;
            Ok(self.crowd()?.teleport(&mesh, id, point)?)
        })
    }

    pub fn remove(&self, ids: &JsValue) -> Result {
        self.order(ids, &|crowd, id, ()| {
            crowd.remove(id);
            Ok(())
        })
    }

    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&self, ids: &JsValue, points: &JsValue, options: &JsValue) -> Result {
        let mesh = Fields::read(options, |fields| fields.get("mesh"))?;
        self.mesh(mesh.unwrap_or(0))?;
        self.order_each(ids, "points", points, &|crowd, id, point| match mesh {
            Some(mesh) => crowd.go_to_on(id, mesh, point),
            None => crowd.go_to(id, point),
        })
    }

    #[wasm_bindgen(js_name = moveAt)]
    pub fn move_at(&self, ids: &JsValue, velocities: &JsValue) -> Result {
        self.order_each(ids, "velocities", velocities, &crowd::Crowd::move_at)
    }

    #[wasm_bindgen(js_name = setPoint)]
    pub fn set_point(&self, ids: &JsValue, points: &JsValue) -> Result {
        self.order_each(ids, "points", points, &crowd::Crowd::set_point)
    }

    #[wasm_bindgen(js_name = setHeading)]
    pub fn set_heading(&self, ids: &JsValue, directions: &JsValue) -> Result {
        self.order_each(ids, "directions", directions, &crowd::Crowd::set_heading)
    }

    pub fn face(&self, ids: &JsValue, directions: &JsValue) -> Result {
        self.order_each(ids, "directions", directions, &crowd::Crowd::face)
    }

    pub fn follow(&self, ids: &JsValue, leader: &JsValue) -> Result {
        let leader = agent_id(leader)?;
        self.order(ids, &|crowd, id, ()| crowd.follow(id, leader))
    }

    #[wasm_bindgen(js_name = goTogether)]
    pub fn go_together(&self, ids: &JsValue, point: &JsValue, options: &JsValue) -> Result {
        let (ids, point) = (self.agents("agents", ids)?, argument::<Vec3>("point", point)?);
        let formation = settings::formation(options)?;
        Ok(self.crowd()?.go_together(&ids, point, &formation)?)
    }

    pub fn surround(&self, ids: &JsValue, body: &JsValue) -> Result {
        let (ids, body) = (self.agents("agents", ids)?, agent_id(body)?);
        Ok(self.crowd()?.surround(&ids, body)?)
    }

    pub fn stop(&self, ids: &JsValue) -> Result {
        self.order(ids, &|crowd, id, ()| crowd.stop(id))
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&self, ids: &JsValue, paused: bool) -> Result {
        self.order(ids, &|crowd, id, ()| crowd.set_paused(id, paused))
    }

    #[wasm_bindgen(js_name = finishLink)]
    pub fn finish_link(&self, ids: &JsValue) -> Result {
        self.order(ids, &|crowd, id, ()| crowd.finish_link(id))
    }
}
