//! The `[bake]` table of a settings file, and the profiles that are laid over it.

use std::collections::BTreeMap;

use detour::AreaKind;
use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::Profile;
use super::area_names::find_area;
use super::diagnostics::{explain, refuse, within};
use crate::{Error, Result, Settings};

/// Fields of `Settings` that the file gives as tables of their own.
const GIVEN_ELSEWHERE: [(&str, &str); 3] =
    [("areas", "area"), ("volumes", "volume"), ("links", "link")];

/// The tables untyped, which tells a key that a profile sets from a default.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GivenKeys {
    bake: Table,
    profile: BTreeMap<String, Table>,
}

/// Each profile laid over `[bake]`, or `[bake]` alone.
pub(super) fn read(text: &str, areas: &[AreaKind]) -> Result<Vec<Profile>> {
    let given: GivenKeys = toml::from_str(text).map_err(|error| explain(&error, text))?;
    let common = settings(given.bake.clone(), areas).map_err(within("[bake]"))?;
    if given.profile.is_empty() {
        return Ok(vec![Profile { name: None, settings: common }]);
    }
    let laid_over = |(name, own): (String, Table)| {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        if name.is_empty() || !name.chars().all(is_plain) {
            let advice = "use letters, digits, - and _";
            return refuse(format!("the profile `{name}` becomes part of a file name: {advice}"));
        }
        let mut keys = given.bake.clone();
        keys.extend(own);
        let settings = settings(keys, areas).map_err(within(format!("[profile.{name}]")))?;
        Ok(Profile { name: Some(name), settings })
    };
    given.profile.into_iter().map(laid_over).collect()
}

fn settings(mut keys: Table, areas: &[AreaKind]) -> Result<Settings> {
    if let Some((key, table)) = GIVEN_ELSEWHERE.iter().find(|(key, _)| keys.contains_key(*key)) {
        return refuse(format!("`{key}` does not belong here: write each as a [[{table}]]"));
    }
    if let Some(Value::Table(links)) = keys.get_mut("generated_links")
        && let Some(Value::String(name)) = links.get("area")
    {
        let area = find_area(areas, name).map_err(within("generated_links.area"))?;
        links.insert("area".into(), area.id.into());
        links.entry("flags").or_insert(area.flags.into());
    }
    Settings::deserialize(Value::Table(keys)).map_err(|error| Error::malformed(error.to_string()))
}

/// Removes each `generated_links.area` that is a name, where `Settings` wants a number.
pub(super) fn take_out_area_names(table: &mut DeTable<'_>) {
    for (key, value) in table.iter_mut() {
        let DeValue::Table(inner) = value.get_mut() else { continue };
        if key.get_ref() != "generated_links" {
            take_out_area_names(inner);
        } else if inner.get("area").is_some_and(|area| area.get_ref().is_str()) {
            inner.remove("area");
        }
    }
}
