//! The settings of a bake, under the names of the settings file.

use detour::{AreaKind, MeshSettings, Vec3};
use recast::{Fit, GeneratedLinkSettings, LowCeiling, Partition, Settings, Volume, VolumeShape};
use wasm_bindgen::JsValue;

use crate::boundary::{Error, Fields, FromJs, Points, Result, for_each};
use crate::settings::{area, link};

choices!(Fit { "exact": Exact, "cells": Cells });
choices!(Partition { "watershed": Watershed, "monotone": Monotone, "layers": Layers });

/// The settings, and what knows their areas by name.
pub(super) fn settings(given: &JsValue) -> Result<(Settings, MeshSettings)> {
    let (mut settings, mut names) = (Settings::default(), MeshSettings::default());
    Fields::read(given, |fields| {
        update!(fields, settings {
            "agentHeight": agent_height, "agentRadius": agent_radius, "maxClimb": max_climb,
            "maxSlope": max_slope, "cellSize": cell_size, "cellHeight": cell_height,
            "tileSize": tile_size, "filterLowObstacles": filter_low_obstacles,
            "filterLedges": filter_ledges, "filterLowCeilings": filter_low_ceilings,
            "smoothAreas": smooth_areas, "partition": partition, "minRegionArea": min_region_area,
            "mergeRegionArea": merge_region_area, "maxEdgeLength": max_edge_length,
            "maxEdgeError": max_edge_error, "maxCorners": max_corners,
            "detailSpacing": detail_spacing, "detailError": detail_error, "bounds": bounds,
            "fit": fit, "maxCrack": max_crack, "fillClosedShapes": fill_closed_shapes,
            "minIslandArea": min_island_area,
        });
        settings.seeds = fields.get("seeds")?.map_or(Vec::new(), |Points(seeds)| seeds);
        fields.with("areas", &mut |given| add_areas(given, &mut settings))?;
        names.areas.clone_from(&settings.areas);
        fields.each("volumes", &mut |it| volume(it, &names).map(|it| settings.volumes.push(it)))?;
        fields.each("links", &mut |it| link(it, &names).map(|it| settings.links.push(it)))?;
        fields.with("generatedLinks", &mut |given| {
            generated_links(given, &names).map(|links| settings.generated_links = Some(links))
        })
    })?;
    Ok((settings, names))
}

/// Gives each area without an `id` the lowest free one, and 0 if it is called "ground".
fn add_areas(given: &JsValue, settings: &mut Settings) -> Result {
    let mut listed = Vec::new();
    for_each(given, &mut |given| {
        Fields::read(given, |fields| {
            let mut kind = AreaKind::new(0, fields.need::<String>("name")?);
            fields.update("cost", &mut kind.cost)?;
            kind.flags = fields.bits("flags", kind.flags)?;
            let id = fields.get::<u8>("id")?.or((kind.name == "ground").then_some(0));
            listed.push((id, fields.get::<f32>("headroomUnder")?, kind));
            Ok(())
        })
    })?;
    let mut free = (1..=u8::MAX).filter(|&id| listed.iter().all(|it| it.0 != Some(id)));
    for (id, headroom, kind) in &listed {
        let mut kind = kind.clone();
        kind.id =
            id.or_else(|| free.next()).ok_or_else(|| Error::invalid("must be at most 256"))?;
        if settings.areas.iter().any(|other| other.id == kind.id || other.name == kind.name) {
            return Err(Error::invalid(format!("`{}` has the name or id of another", kind.name)));
        }
        settings.low_ceilings.extend(headroom.map(|height| LowCeiling::new(height, kind.id)));
        settings.areas.push(kind);
    }
    Ok(())
}

fn generated_links(given: &JsValue, names: &MeshSettings) -> Result<GeneratedLinkSettings> {
    Fields::read(given, |fields| {
        let mut links = GeneratedLinkSettings::default();
        update!(fields, links {
            "maxDrop": max_drop, "maxRise": max_rise, "maxDistance": max_distance,
            "arcHeight": arc_height, "spacing": spacing, "minSaving": min_saving, "wide": wide,
        });
        links.area = area(fields, "area", names)?.unwrap_or(links.area);
        links.flags = fields.bits("flags", links.flags)?;
        Ok(links)
    })
}

/// The one among the properties `box`, `cylinder` and `prism`.
pub(super) fn shape(fields: &mut Fields) -> Result<VolumeShape> {
    let mut shapes = Vec::new();
    if let Some([a, b]) = fields.get::<[Vec3; 2]>("box")? {
        let (low, high) = (a.min(b), a.max(b));
        if !(a.is_finite() && b.is_finite()) {
            return Err(Error::invalid("must be finite").within("box"));
        }
        shapes.push(match fields.get("angle")? {
            Some(angle) => {
                VolumeShape::turned_cuboid(low.midpoint(high), (high - low) / 2.0, angle)
            }
            None => VolumeShape::cuboid(low, high),
        });
    }
    fields.with("cylinder", &mut |given| {
        Fields::read(given, |fields| {
            let base: Vec3 = fields.need("base")?;
            shapes.push(VolumeShape::cylinder(
                base,
                fields.need("radius")?,
                fields.need("height")?,
            ));
            Ok(())
        })
    })?;
    fields.with("prism", &mut |given| {
        Fields::read(given, |fields| {
            let mut corners = Vec::new();
            fields.each("outline", &mut |corner| {
                <[f32; 2]>::from_js(corner).map(|[x, z]| corners.push([x, 0.0, z]))
            })?;
            shapes.push(VolumeShape::prism(corners, fields.need("low")?, fields.need("high")?));
            Ok(())
        })
    })?;
    let only = shapes.pop().filter(|_| shapes.is_empty());
    only.ok_or_else(|| Error::invalid("give exactly one of box, cylinder and prism"))
}

pub(super) fn volume(given: &JsValue, names: &MeshSettings) -> Result<Volume> {
    Fields::read(given, |fields| {
        let shape = shape(fields)?;
        let volume = match (area(fields, "area", names)?, fields.get("obstacle")?) {
            (Some(area), None | Some(false)) => Volume::area(shape, area),
            (None, Some(true)) => Volume::obstacle(shape),
            _ => return Err(Error::invalid("give either an area or obstacle: true")),
        };
        Ok(volume.grown(fields.get("margin")?.unwrap_or(0.0)))
    })
}
