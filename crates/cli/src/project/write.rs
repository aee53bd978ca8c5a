//! Writes a project as a settings file that gives the same mesh again.

use anyhow::{Context, Result};
use detour::{AreaKind, Conversion, Link};
use recast::{Settings, Volume, VolumeEffect, VolumeShape};
use serde_json::{Value, json};

use super::{Marking, Project, Role};

/// Gives a name to each area that a volume or a link has, since the file knows areas by name.
pub(crate) fn name_areas(settings: &mut Settings) {
    let of_volumes = settings.volumes.iter().filter_map(|volume| match volume.effect {
        VolumeEffect::Area(area) => Some(area),
        _ => None,
    });
    for area in of_volumes.chain(settings.links.iter().map(|link| link.area)) {
        let is_plain = area == 0 && settings.areas.iter().all(|kind| kind.name != "ground");
        if !is_plain && settings.areas.iter().all(|kind| kind.id != area) {
            settings.areas.push(AreaKind::new(area, format!("area_{area}")));
        }
    }
}

impl Project {
    /// How the level's coordinates are converted as it is read.
    pub(crate) fn conversion(&self) -> Conversion {
        Conversion::new(self.level_settings.up, self.level_settings.scale)
    }

    pub(crate) fn set_conversion(&mut self, conversion: Conversion) {
        (self.level_settings.up, self.level_settings.scale) = (conversion.up, conversion.scale);
    }

    /// The settings file for these levels and `settings`, whose areas must have names.
    ///
    /// Levels get absolute paths, so that the file works wherever it is saved.
    pub(crate) fn to_toml(&self, settings: &Settings, output: &str) -> Result<String> {
        let files = self.levels.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;
        let files = serde_json::to_value(files).context("a level's path is not Unicode")?;
        let level = &self.level_settings;
        let level = json!({
            "files": files, "up": level.up, "scale": level.scale, "only": level.only,
            "exclude": level.exclude, "root": level.root, "scene": level.scene,
        });
        let mut bake = settings.clone();
        (bake.areas, bake.volumes, bake.links) = Default::default();
        let areas = &settings.areas;
        let volumes = settings.volumes.iter().map(|volume| volume_table(volume, areas));
        let sections = [
            ("output", json!(output)),
            ("level", level),
            ("bake", json!(bake)),
            ("area", areas.iter().map(|kind| self.area_table(kind)).collect()),
            ("unwalkable", self.parts(Role::Unwalkable)),
            ("solid", self.parts(Role::Solid)),
            ("volume", volumes.collect::<Result<_>>()?),
            ("link", settings.links.iter().map(|link| link_table(link, areas)).collect()),
        ];
        let given = sections.into_iter().filter_map(|(key, value)| tidy(json!({ key: value })));
        let texts = given.map(|section| toml::to_string(&section));
        Ok(texts.collect::<Result<Vec<_>, _>>()?.join("\n"))
    }

    fn parts(&self, role: Role) -> Value {
        match self.markings.iter().find(|marking| marking.role == role) {
            Some(Marking { materials, nodes, .. }) => {
                json!({ "materials": materials, "nodes": nodes })
            }
            None => json!({}),
        }
    }

    fn area_table(&self, kind: &AreaKind) -> Value {
        let parts = self.parts(Role::Area(kind.id));
        json!({
            "name": kind.name, "id": kind.id, "cost": kind.cost, "flags": kind.flags,
            "materials": parts["materials"], "nodes": parts["nodes"],
        })
    }
}

fn area_name(areas: &[AreaKind], area: u8) -> &str {
    areas.iter().find(|kind| kind.id == area).map_or("ground", |kind| &kind.name)
}

fn volume_table(volume: &Volume, areas: &[AreaKind]) -> Result<Value> {
    // The library's own form of a shape is the file's: `cylinder` or `prism` and its fields.
    let mut table = serde_json::to_value::<&VolumeShape>(&volume.shape)?;
    match volume.effect {
        VolumeEffect::Area(area) => table["area"] = json!(area_name(areas, area)),
        _ => table["obstacle"] = json!(true),
    }
    table["margin"] = json!((volume.margin != 0.0).then_some(volume.margin));
    Ok(table)
}

fn link_table(link: &Link, areas: &[AreaKind]) -> Value {
    let mut table = json!(link);
    table["area"] = json!(area_name(areas, link.area));
    table
}

/// Drops what is absent or empty, and gives each `f32` its shortest digits again.
fn tidy(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::Number(number) if number.is_f64() => {
            (number.as_f64()? as f32).to_string().parse::<f64>().ok().map(Value::from)
        }
        Value::Array(items) => {
            (!items.is_empty()).then(|| items.into_iter().filter_map(tidy).collect())
        }
        Value::Object(table) => {
            let kept = table.into_iter().filter_map(|(key, value)| Some((key, tidy(value)?)));
            Some(kept.collect())
                .filter(|table: &serde_json::Map<_, _>| !table.is_empty())
                .map(Value::Object)
        }
        other => Some(other),
    }
}
