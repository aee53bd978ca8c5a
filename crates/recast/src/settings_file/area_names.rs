//! The file knows areas by name, and the settings by number. Area 0 is `ground` unless it is named.

use detour::AreaKind;

use super::diagnostics::{refuse, suggestion};
use crate::Result;

pub(super) fn find_area(areas: &[AreaKind], name: &str) -> Result<AreaKind> {
    let ground = AreaKind::default();
    let known = || areas.iter().chain([&ground]);
    if let Some(kind) = known().find(|kind| kind.name == name) {
        return Ok(kind.clone());
    }
    let names: Vec<_> = known().map(|kind| kind.name.as_str()).collect();
    refuse(format!("no [[area]] is called `{name}`{}", suggestion(name, &names)))
}

/// The name by which [`find_area`] finds an area again.
pub(super) fn area_name(areas: &[AreaKind], area: u8) -> Result<&str> {
    let name = areas.iter().find(|kind| kind.id == area).map_or("ground", |kind| &kind.name);
    if find_area(areas, name)?.id != area {
        return refuse(format!("area {area} needs a name of its own in `areas` to be written"));
    }
    Ok(name)
}
