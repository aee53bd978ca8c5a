//! The settings of agents, links, areas, docks and formations.

use crowd::{AgentSettings, AreaSettings, Control, Dock, Formation, LinkSettings};
use detour::Vec3;
use wasm_bindgen::JsValue;

use super::Crowd;
use crate::boundary::{Fields, FromJs, Result, for_each};

choices!(Control { "crowd": Crowd, "physics": Physics, "game": Game });

/// Reads and writes an agent's settings from one list of their names.
macro_rules! agent_fields {
    ($($name:literal: $field:ident),* $(,)?) => {
        fn update_agent(fields: &mut Fields, agent: &mut AgentSettings) -> Result {
            update!(fields, agent { $($name: $field),* });
            agent.layers = fields.bits("layers", agent.layers)?;
            agent.avoids = fields.bits("avoids", agent.avoids)?;
            Ok(())
        }

        pub(super) fn agent_record(agent: &AgentSettings) -> JsValue {
            record! { $($name: agent.$field,)* "layers": agent.layers, "avoids": agent.avoids }
        }
    };
}

agent_fields! {
    "radius": radius, "height": height, "speed": speed, "acceleration": acceleration,
    "arrivalDistance": arrival_distance, "priority": priority, "pushable": pushable,
    "control": control, "manualLinks": manual_links, "mesh": mesh, "oversized": oversized,
    "userId": user_id, "leeway": leeway, "keepsRadius": keeps_radius,
    "wallDistance": wall_distance, "cornerRadius": corner_radius, "turningRadius": turning_radius,
    "mayReverse": may_reverse, "turnRate": turn_rate, "mass": mass,
}

impl Crowd {
    /// An agent's settings after some changes. A new agent starts with the size of its mesh's.
    pub(super) fn agent_settings(
        &self,
        earlier: Option<AgentSettings>,
        changes: &JsValue,
    ) -> Result<AgentSettings> {
        Fields::read(changes, |fields| {
            let mut agent = earlier.unwrap_or_default();
            let sizes = [fields.peek("radius"), fields.peek("height")];
            update_agent(fields, &mut agent)?;
            let mesh = self.mesh(agent.mesh)?;
            let baked = [mesh.settings().agent_radius, mesh.settings().agent_height];
            for (index, size) in [&mut agent.radius, &mut agent.height].into_iter().enumerate() {
                if earlier.is_none() && sizes[index].is_undefined() && baked[index] > 0.0 {
                    *size = baked[index];
                }
            }
            if let Some(filter) = crate::settings::filter(fields, &mesh)? {
                let (mut crowd, mut known) = (self.crowd()?, self.filters.borrow_mut());
                let place = known.iter().position(|it| it.0 == filter).unwrap_or_else(|| {
                    known.push((filter.clone(), crowd.add_filter(filter)));
                    known.len() - 1
                });
                agent.filter = Some(known[place].1);
            }
            Ok(agent)
        })
    }
}

/// The settings, and the index of the link's mesh.
pub(super) fn link(given: &JsValue) -> Result<(LinkSettings, u8)> {
    Fields::read(given, |fields| {
        let mut link = LinkSettings::default();
        update!(fields, link { "capacity": capacity, "speed": speed, "duration": duration });
        Ok((link, fields.get("mesh")?.unwrap_or(0)))
    })
}

pub(super) fn area(given: &JsValue) -> Result<AreaSettings> {
    Fields::read(given, |fields| {
        let mut area = AreaSettings::default();
        update!(fields, area { "speedFactor": speed_factor, "notice": notice });
        area.events = fields.get("events")?.unwrap_or(area.notice > 0.0);
        Ok(area)
    })
}

pub(super) fn dock(given: &JsValue) -> Result<Dock> {
    Fields::read(given, |fields| {
        let mut dock = Dock::new(
            fields.need("shore")?,
            fields.need::<Vec3>("shorePoint")?,
            fields.need("carrier")?,
            fields.need::<Vec3>("carrierPoint")?,
        );
        update!(fields, dock { "reach": reach, "cost": cost, "capacity": capacity });
        Ok(dock)
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Line,
    Column,
    Block,
    Wedge,
    Current,
}

choices!(Shape { "line": Line, "column": Column, "block": Block, "wedge": Wedge, "current": Current });

pub(super) fn formation(options: &JsValue) -> Result<Formation> {
    Fields::read(options, |fields| {
        let (files, mut formation) = (fields.get("files")?.unwrap_or(2), Formation::block());
        fields.with("formation", &mut |given| {
            formation = match given.is_object() {
                true => {
                    let mut places = Vec::new();
                    for_each(given, &mut |it| <[f32; 2]>::from_js(it).map(|it| places.push(it)))?;
                    Formation::custom(places)
                }
                false => match Shape::from_js(given)? {
                    Shape::Line => Formation::line(),
                    Shape::Column => Formation::column(files),
                    Shape::Block => Formation::block(),
                    Shape::Wedge => Formation::wedge(),
                    Shape::Current => Formation::current(),
                },
            };
            Ok(())
        })?;
        let formation =
            fields.get::<Vec3>("facing")?.into_iter().fold(formation, Formation::with_facing);
        Ok(fields.get("gap")?.into_iter().fold(formation, Formation::with_gap))
    })
}
