//! What both the bake and a finished mesh take: areas by name, links, overrides and filters.

use detour::{AreaFilter, AreaKind, Link, MeshSettings, NavMesh, Override, Vec3};
use wasm_bindgen::JsValue;

use crate::boundary::{Bits, Error, Fields, FromJs, Points, Result, ToJs, list};

pub(crate) fn area_id(mesh: &MeshSettings, name: &JsValue) -> Result<u8> {
    let name = String::from_js(name)?;
    let listed = mesh.area_named(&name).map(|kind| kind.id);
    listed.or_else(|| mesh.area_id(&name)).ok_or_else(|| {
        let mut names: Vec<_> = mesh.areas.iter().map(|kind| &kind.name[..]).collect();
        names.extend(mesh.areas.iter().all(|kind| kind.id != 0).then_some("ground"));
        Error::invalid(format!("no area is called `{name}`; there are: {}", names.join(", ")))
    })
}

pub(crate) fn area(
    fields: &mut Fields,
    name: &'static str,
    mesh: &MeshSettings,
) -> Result<Option<u8>> {
    let mut area = None;
    fields.with(name, &mut |name| area_id(mesh, name).map(|id| area = Some(id)))?;
    Ok(area)
}

/// A link's end: a point, or an edge of two.
fn link_end(fields: &mut Fields, name: &'static str) -> Result<[Vec3; 2]> {
    match fields.need::<Points>(name)?.0[..] {
        [point] => Ok([point; 2]),
        [from, to] => Ok([from, to]),
        _ => Err(Error::invalid("must be a point, or an edge of two").within(name)),
    }
}

pub(crate) fn link(value: &JsValue, mesh: &MeshSettings) -> Result<Link> {
    Fields::read(value, |fields| {
        let (start, end) = (link_end(fields, "start")?, link_end(fields, "end")?);
        let is_wide = start[0] != start[1] || end[0] != end[1];
        let mut link = if is_wide { Link::wide(start, end) } else { Link::new(start[0], end[0]) };
        update!(fields, link {
            "radius": radius, "twoWay": two_way, "cost": cost, "userId": user_id,
            "maxRadius": max_radius,
        });
        link.area = area(fields, "area", mesh)?.unwrap_or(0);
        let kind = mesh.areas.iter().find(|kind| kind.id == link.area);
        link.flags = fields.bits("flags", kind.unwrap_or(&AreaKind::default()).flags)?;
        Ok(link)
    })
}

pub(crate) fn link_record(link: &Link, mesh: &MeshSettings) -> JsValue {
    let points = || [link.start, link.end].map(|point| point.to_js());
    let [start, end] = link.edges().map_or_else(points, |edges| edges.map(list));
    record! {
        "start": start, "end": end, "radius": link.radius, "twoWay": link.two_way,
        "cost": link.cost, "area": mesh.area_name(link.area), "flags": link.flags,
        "userId": link.user_id, "maxRadius": link.max_radius,
    }
}

pub(crate) fn change(value: &JsValue, mesh: &MeshSettings) -> Result<Override> {
    Fields::read(value, |fields| {
        let mut change = Override::new(fields.need::<Vec3>("low")?, fields.need::<Vec3>("high")?);
        change.only_area = area(fields, "onlyArea", mesh)?;
        change.area = area(fields, "area", mesh)?;
        change.flags = fields.get("flags")?.map(|Bits(flags)| flags);
        change.clear_flags = fields.bits("clearFlags", 0)?;
        change.set_flags = fields.bits("setFlags", 0)?;
        fields.update("userId", &mut change.user_id).map(|()| change)
    })
}

pub(crate) fn change_record(change: &Override, mesh: &MeshSettings) -> JsValue {
    let [only_area, area] = [change.only_area, change.area].map(|it| Some(mesh.area_name(it?)));
    record! {
        "low": change.low, "high": change.high, "onlyArea": only_area, "area": area,
        "flags": change.flags, "clearFlags": change.clear_flags, "setFlags": change.set_flags,
        "userId": change.user_id,
    }
}

/// The property `filter`. Its costs replace those that the mesh was baked with.
pub(crate) fn filter(options: &mut Fields, mesh: &NavMesh) -> Result<Option<AreaFilter>> {
    let mut found = None;
    options.with("filter", &mut |value| {
        let filter = found.insert(mesh.filter().clone());
        Fields::read(value, |fields| {
            filter.include = fields.bits("include", filter.include)?;
            filter.exclude = fields.bits("exclude", filter.exclude)?;
            fields.entries("costs", &mut |name, cost| {
                Ok(filter.set_cost(area_id(mesh.settings(), name)?, f32::from_js(cost)?)?)
            })
        })
    })?;
    Ok(found)
}
