//! The `[bake]` table of a settings file, and the profiles that are laid over it.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use detour::AreaKind;
use recast::Settings;
use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::Profile;
use super::file::find_area;

/// Fields of the library's settings that the file gives as tables of their own.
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
    let given: GivenKeys = toml::from_str(text)?;
    let common = settings(given.bake.clone(), areas).context("[bake]")?;
    if given.profile.is_empty() {
        return Ok(vec![Profile { name: None, settings: common }]);
    }
    let laid_over = |(name, own): (String, Table)| {
        let is_plain = |letter: char| letter.is_alphanumeric() || "-_".contains(letter);
        ensure!(
            !name.is_empty() && name.chars().all(is_plain),
            "the profile `{name}` becomes part of a file name: use letters, digits, - and _"
        );
        let mut keys = given.bake.clone();
        keys.extend(own);
        let settings = settings(keys, areas).with_context(|| format!("[profile.{name}]"))?;
        Ok(Profile { name: Some(name), settings })
    };
    given.profile.into_iter().map(laid_over).collect()
}

fn settings(mut keys: Table, areas: &[AreaKind]) -> Result<Settings> {
    if let Some((key, table)) = GIVEN_ELSEWHERE.iter().find(|(key, _)| keys.contains_key(*key)) {
        bail!("`{key}` does not belong here: write each as a [[{table}]]");
    }
    if let Some(Value::Table(leaps)) = keys.get_mut("generated_links")
        && let Some(Value::String(name)) = leaps.get("area")
    {
        let area = find_area(areas, name).context("generated_links.area")?;
        leaps.insert("area".into(), area.id.into());
        leaps.entry("flags").or_insert(area.flags.into());
    }
    Ok(Value::Table(keys).try_into()?)
}

/// Removes each `generated_links.area` that is a name, where the library's settings want a number.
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
