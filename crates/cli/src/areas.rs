//! The names of a mesh's areas.

use anyhow::Result;
use detour::NavMesh;

use crate::arguments::usage;

/// An area's name, or a name made from its number.
pub(crate) fn name(mesh: &NavMesh, area: u8) -> String {
    match mesh.settings().areas.iter().find(|kind| kind.id == area) {
        Some(kind) => kind.name.clone(),
        None if area == 0 => "ground".into(),
        None => format!("area_{area}"),
    }
}

/// The area that a name or a number stands for.
pub(crate) fn find(mesh: &NavMesh, text: &str) -> Result<u8> {
    let named = (0..=u8::MAX).find(|&area| name(mesh, area) == text);
    named.or(text.parse().ok()).ok_or_else(|| {
        let others = mesh.settings().areas.iter().filter(|kind| kind.id != 0);
        let known: String = others.map(|kind| format!(", {}", kind.name)).collect();
        usage(format!("the mesh has no area `{text}`; it has {}{known}", name(mesh, 0)))
    })
}
