//! Writes a settings file that gives the same meshes again.

use detour::{AreaKind, Link};
use serde_json::{Value, json};

use super::SettingsFile;
use super::area_names::area_name;
use super::diagnostics::{refuse, within};
use super::markings::{Marking, Role};
use crate::{LowCeiling, Result, Settings, Volume, VolumeEffect};

impl SettingsFile {
    /// The text of a file that holds the same. Paths are written as they stand, and each profile
    /// with all its keys.
    ///
    /// # Errors
    ///
    /// If the format cannot hold it: a path is not Unicode, the area of a volume or a link has no
    /// name, or several profiles lack names of their own or differ in areas, volumes or links.
    pub fn to_toml(&self) -> Result<String> {
        let (files, output) = (&self.levels, &self.output);
        let paths = serde_json::to_value((files, output)).map_err(within("a path"))?;
        let level = &self.level_settings;
        #[cfg(feature = "height-map")]
        let height_map = json!(self.height_map);
        #[cfg(not(feature = "height-map"))]
        let height_map = Value::Null;
        let level = json!({
            "files": paths[0], "up": level.up, "scale": level.scale, "only": level.only,
            "exclude": level.exclude, "root": level.root, "scene": level.scene,
            "height_map": height_map,
        });
        let Some(first) = self.profiles.first() else { return refuse("there is no profile") };
        let Settings { areas, volumes, links, .. } = &first.settings;
        let shared = self
            .profiles
            .iter()
            .all(|profile| has_one_height_for_each_area(&profile.settings, &first.settings));
        let low_ceilings = if shared { &first.settings.low_ceilings[..] } else { &[] };
        let sections = [
            ("output", paths[1].clone()),
            ("level", level),
            match (&first.name, self.profiles.len()) {
                (None, 1) => ("bake", bake_table(&first.settings, low_ceilings)),
                _ => ("profile", self.profile_tables(&first.settings, low_ceilings)?),
            },
            ("area", areas.iter().map(|kind| self.area_table(kind, low_ceilings)).collect()),
            ("unwalkable", self.parts(Role::Unwalkable)),
            ("solid", self.parts(Role::Solid)),
            (
                "volume",
                volumes.iter().map(|each| volume_table(each, areas)).collect::<Result<_>>()?,
            ),
            ("link", links.iter().map(|each| link_table(each, areas)).collect::<Result<_>>()?),
        ];
        let given = sections.into_iter().filter_map(|(key, value)| tidy(json!({ key: value })));
        let texts = given.map(|section| toml::to_string(&section).map_err(within("TOML")));
        Ok(texts.collect::<Result<Vec<_>>>()?.join("\n"))
    }

    fn profile_tables(&self, common: &Settings, written: &[LowCeiling]) -> Result<Value> {
        let mut tables = serde_json::Map::new();
        for profile in &self.profiles {
            let Settings { areas, volumes, links, .. } = &profile.settings;
            if (areas, volumes, links) != (&common.areas, &common.volumes, &common.links) {
                return refuse("the profiles of one file must share areas, volumes and links");
            }
            let Some(name) = profile.name.clone().filter(|name| !tables.contains_key(name)) else {
                return refuse("each of several profiles needs a name of its own");
            };
            tables.insert(name, bake_table(&profile.settings, written));
        }
        Ok(tables.into())
    }

    fn parts(&self, role: Role) -> Value {
        match self.markings.iter().find(|marking| marking.role == role) {
            Some(Marking { materials, nodes, .. }) => {
                json!({ "materials": materials, "nodes": nodes })
            }
            None => json!({}),
        }
    }

    fn area_table(&self, kind: &AreaKind, low_ceilings: &[LowCeiling]) -> Value {
        let low = low_ceilings.iter().find(|low| low.area == kind.id).map(|low| low.height);
        let parts = self.parts(Role::Area(kind.id));
        json!({
            "name": kind.name, "id": kind.id, "cost": kind.cost, "flags": kind.flags,
            "materials": parts["materials"], "nodes": parts["nodes"], "headroom_under": low,
        })
    }
}

/// Whether the low ceilings are those of `common`, and the tables of their areas can hold them.
fn has_one_height_for_each_area(settings: &Settings, common: &Settings) -> bool {
    let places = settings
        .low_ceilings
        .iter()
        .map(|low| settings.areas.iter().position(|kind| kind.id == low.area));
    settings.low_ceilings == common.low_ceilings
        && [None].into_iter().chain(places).is_sorted_by(|a, b| a < b)
}

/// Leaves out the low ceilings that are `written` with their areas.
fn bake_table(settings: &Settings, written: &[LowCeiling]) -> Value {
    let mut bake = settings.clone();
    bake.low_ceilings.drain(..written.len());
    (bake.areas, bake.volumes, bake.links) = Default::default();
    json!(bake)
}

fn volume_table(volume: &Volume, areas: &[AreaKind]) -> Result<Value> {
    // A shape serialises in the file's own form: `cylinder` or `prism` and its fields.
    let mut table = json!(volume.shape);
    match volume.effect {
        VolumeEffect::Area(area) => table["area"] = json!(area_name(areas, area)?),
        VolumeEffect::Obstacle => table["obstacle"] = json!(true),
    }
    table["margin"] = json!((volume.margin != 0.0).then_some(volume.margin));
    Ok(table)
}

fn link_table(link: &Link, areas: &[AreaKind]) -> Result<Value> {
    let mut table = json!(link);
    if let Some([start, end]) = link.edges() {
        (table["start"], table["end"], table["edges"]) = (json!(start), json!(end), Value::Null);
    }
    table["area"] = json!(area_name(areas, link.area)?);
    Ok(table)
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
