//! Reads the tables of a settings file, and turns the names of areas into their numbers.

use std::collections::BTreeMap;
use std::path::PathBuf;

use detour::{AreaKind, Link, Up, Vec3};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::area_names::find_area;
use super::diagnostics::{explain, refuse, within};
use super::markings::{Marking, Role};
use super::{Profile, SettingsFile, profiles};
use crate::{LevelSettings, LowCeiling, Result, Settings, Volume, VolumeShape};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    output: Option<PathBuf>,
    level: LevelTable,
    /// Read here only so that an error in it has a line; likewise the profiles.
    #[serde(rename = "bake")]
    _bake: Settings,
    #[serde(rename = "profile")]
    _profile: BTreeMap<String, Settings>,
    area: Vec<AreaTable>,
    unwalkable: PartsTable,
    solid: PartsTable,
    volume: Vec<VolumeTable>,
    link: Vec<LinkTable>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LevelTable {
    files: Vec<PathBuf>,
    up: Up,
    scale: Option<f32>,
    only: Vec<String>,
    exclude: Vec<String>,
    root: Option<String>,
    scene: Option<String>,
    #[cfg(feature = "height-map")]
    height_map: Option<crate::HeightMapSettings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PartsTable {
    materials: Vec<String>,
    nodes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AreaTable {
    name: String,
    id: Option<u8>,
    cost: Option<f32>,
    flags: Option<u32>,
    headroom_under: Option<f32>,
    #[serde(default)]
    materials: Vec<String>,
    #[serde(default)]
    nodes: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeTable {
    area: Option<String>,
    #[serde(default)]
    obstacle: bool,
    #[serde(default)]
    margin: f32,
    #[serde(rename = "box")]
    cuboid: Option<[Vec3; 2]>,
    cylinder: Option<CylinderTable>,
    prism: Option<PrismTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CylinderTable {
    base: Vec3,
    radius: f32,
    height: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PrismTable {
    outline: Vec<[f32; 2]>,
    low: f32,
    high: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LinkTable {
    start: LinkEnd,
    end: LinkEnd,
    radius: Option<f32>,
    two_way: Option<bool>,
    cost: Option<f32>,
    area: Option<String>,
    flags: Option<u32>,
    #[serde(default)]
    user_id: u64,
    max_radius: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    expecting = "expected a point as [x, y, z], or an edge as [[x, y, z], [x, y, z]]"
)]
enum LinkEnd {
    Point(Vec3),
    Edge([Vec3; 2]),
}

pub(super) fn parse(text: &str) -> Result<SettingsFile> {
    let explain = |error| explain(&error, text);
    let mut tables = DeTable::parse(text).map_err(explain)?;
    profiles::take_out_area_names(tables.get_mut());
    let file = File::deserialize(Deserializer::from(tables)).map_err(explain)?;
    let areas = numbered(&file.area)?;
    let mut profiles = profiles::read(text, &areas)?;
    for Profile { name, settings } in &mut profiles {
        file.complete(settings, &areas)?;
        let table = name.as_ref().map_or("[bake]".into(), |name| format!("[profile.{name}]"));
        settings.validate().map_err(within(table))?;
    }

    let by_area = file.area.into_iter().zip(&areas).map(|(table, kind)| {
        (Role::Area(kind.id), PartsTable { materials: table.materials, nodes: table.nodes })
    });
    let roles = by_area.chain([(Role::Unwalkable, file.unwalkable), (Role::Solid, file.solid)]);
    let marking = |(role, PartsTable { materials, nodes })| Marking { role, materials, nodes };
    let is_used = |marking: &Marking| !(marking.materials.is_empty() && marking.nodes.is_empty());
    Ok(SettingsFile {
        levels: file.level.files.clone(),
        #[cfg(feature = "height-map")]
        height_map: file.level.height_map.clone(),
        level_settings: file.level.settings().map_err(within("[level]"))?,
        markings: roles.map(marking).filter(is_used).collect(),
        profiles,
        output: file.output,
    })
}

/// Gives each area without an `id` the lowest free one, and 0 if it is called "ground".
fn numbered(tables: &[AreaTable]) -> Result<Vec<AreaKind>> {
    let mut free = (1..=u8::MAX).filter(|&id| tables.iter().all(|table| table.id != Some(id)));
    let mut kinds: Vec<AreaKind> = Vec::new();
    for AreaTable { name, id, cost, flags, .. } in tables {
        let Some(id) = id.or((name == "ground").then_some(0)).or_else(|| free.next()) else {
            return refuse("there can be at most 256 areas");
        };
        let mut kind = AreaKind::new(id, name);
        kind.cost = cost.unwrap_or(kind.cost);
        kind.flags = flags.unwrap_or(kind.flags);
        if !(kind.cost > 0.0 && kind.cost.is_finite()) {
            return refuse(format!("the cost of the area `{name}` must be finite and above 0"));
        }
        if let Some(other) = kinds.iter().find(|other| other.id == id || other.name == *name) {
            return refuse(format!(
                "the areas `{}` and `{name}` have the same name or id",
                other.name
            ));
        }
        kinds.push(kind);
    }
    Ok(kinds)
}

impl File {
    /// Adds the areas, volumes and links, which every profile shares.
    fn complete(&self, settings: &mut Settings, areas: &[AreaKind]) -> Result<()> {
        settings.areas.extend_from_slice(areas);
        for (table, kind) in self.area.iter().zip(areas) {
            settings
                .low_ceilings
                .extend(table.headroom_under.map(|height| LowCeiling::new(height, kind.id)));
        }
        for (number, table) in (1..).zip(&self.volume) {
            settings
                .volumes
                .push(table.volume(areas).map_err(within(format!("[[volume]] {number}")))?);
        }
        for (number, table) in (1..).zip(&self.link) {
            settings.links.push(table.link(areas).map_err(within(format!("[[link]] {number}")))?);
        }
        Ok(())
    }
}

impl LevelTable {
    fn settings(self) -> Result<LevelSettings> {
        let mut settings = LevelSettings::default();
        (settings.up, settings.scale) = (self.up, self.scale.unwrap_or(settings.scale));
        (settings.only, settings.exclude) = (self.only, self.exclude);
        (settings.root, settings.scene) = (self.root, self.scene);
        settings.validate()?;
        #[cfg(feature = "height-map")]
        self.height_map.iter().try_for_each(crate::HeightMapSettings::validate)?;
        Ok(settings)
    }
}

impl VolumeTable {
    fn volume(&self, areas: &[AreaKind]) -> Result<Volume> {
        let shape = match (self.cuboid, &self.cylinder, &self.prism) {
            (Some([a, b]), None, None) => VolumeShape::cuboid(a.min(b), a.max(b)),
            (None, Some(round), None) => {
                VolumeShape::cylinder(round.base, round.radius, round.height)
            }
            (None, None, Some(PrismTable { outline, low, high })) => {
                VolumeShape::prism(outline.iter().map(|&[x, z]| [x, *low, z]), *low, *high)
            }
            _ => return refuse("give exactly one of `box`, `cylinder` and `prism`"),
        };
        let volume = match (&self.area, self.obstacle) {
            (Some(name), false) => Volume::area(shape, find_area(areas, name)?.id),
            (None, true) => Volume::obstacle(shape),
            _ => return refuse("give either an `area` or `obstacle = true`"),
        };
        let volume = volume.grown(self.margin);
        volume.validate()?;
        Ok(volume)
    }
}

impl LinkTable {
    fn link(&self, areas: &[AreaKind]) -> Result<Link> {
        let area = find_area(areas, self.area.as_deref().unwrap_or("ground"))?;
        let mut link = match (self.start, self.end) {
            (LinkEnd::Point(start), LinkEnd::Point(end)) => Link::new(start, end),
            (LinkEnd::Point(start), LinkEnd::Edge(end)) => Link::wide([start; 2], end),
            (LinkEnd::Edge(start), LinkEnd::Point(end)) => Link::wide(start, [end; 2]),
            (LinkEnd::Edge(start), LinkEnd::Edge(end)) => Link::wide(start, end),
        };
        link.radius = self.radius.unwrap_or(link.radius);
        link.two_way = self.two_way.unwrap_or(link.two_way);
        (link.area, link.flags) = (area.id, self.flags.unwrap_or(area.flags));
        (link.cost, link.user_id, link.max_radius) = (self.cost, self.user_id, self.max_radius);
        link.validate()?;
        Ok(link)
    }
}
