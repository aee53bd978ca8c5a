//! The settings file: TOML that names things where the library counts them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use detour::{AreaKind, Link, Up, Vec3};
use recast::{LevelSettings, Settings, Volume, VolumeShape};
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::{Marking, Profile, Project, Role, mistakes, profiles};
use crate::files;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    output: Option<PathBuf>,
    level: LevelTable,
    /// Read here only so that a mistake in it has a line; likewise the profiles.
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
    start: Vec3,
    end: Vec3,
    radius: Option<f32>,
    two_way: Option<bool>,
    cost: Option<f32>,
    area: Option<String>,
    flags: Option<u32>,
    #[serde(default)]
    user_id: u64,
}

pub(super) fn read(path: &Path) -> Result<Project> {
    parse(&files::read_text(path)?, path).with_context(|| path.display().to_string())
}

fn parse(text: &str, path: &Path) -> Result<Project> {
    let explain = |error| mistakes::explain(&error, text);
    let mut tables = DeTable::parse(text).map_err(explain)?;
    profiles::take_out_area_names(tables.get_mut());
    let file = File::deserialize(Deserializer::from(tables)).map_err(explain)?;
    let areas = numbered(&file.area)?;
    let mut profiles = profiles::read(text, &areas)?;
    for Profile { name, settings } in &mut profiles {
        file.complete(settings, &areas)?;
        let table = name.as_ref().map_or("[bake]".into(), |name| format!("[profile.{name}]"));
        settings.validate().context(table)?;
    }

    let by_area = file.area.into_iter().zip(&areas).map(|(table, kind)| {
        (Role::Area(kind.id), PartsTable { materials: table.materials, nodes: table.nodes })
    });
    let roles = by_area.chain([(Role::Unwalkable, file.unwalkable), (Role::Solid, file.solid)]);
    let marking = |(role, PartsTable { materials, nodes })| Marking { role, materials, nodes };
    let folder = path.parent().unwrap_or(path);
    Ok(Project {
        settings_file: Some(path.to_owned()),
        levels: file.level.files.iter().map(|level| folder.join(level)).collect(),
        level_settings: file.level.settings().context("[level]")?,
        markings: roles.map(marking).collect(),
        profiles,
        output: file.output.map(|output| folder.join(output)),
    })
}

/// Gives each area without an `id` the lowest free one, and 0 if it is called "ground".
fn numbered(tables: &[AreaTable]) -> Result<Vec<AreaKind>> {
    let mut free = (1..=u8::MAX).filter(|&id| tables.iter().all(|table| table.id != Some(id)));
    let mut kinds: Vec<AreaKind> = Vec::new();
    for AreaTable { name, id, cost, flags, .. } in tables {
        let id = id.or((name == "ground").then_some(0)).or_else(|| free.next());
        let mut kind = AreaKind::new(id.context("there can be at most 256 areas")?, name);
        kind.cost = cost.unwrap_or(kind.cost);
        kind.flags = flags.unwrap_or(kind.flags);
        ensure!(
            kind.cost > 0.0 && kind.cost.is_finite(),
            "the cost of the area `{name}` must be finite and above 0"
        );
        if let Some(twin) = kinds.iter().find(|other| other.id == kind.id || other.name == *name) {
            bail!("the areas `{}` and `{name}` have the same name or id", twin.name);
        }
        kinds.push(kind);
    }
    Ok(kinds)
}

pub(super) fn find_area(areas: &[AreaKind], name: &str) -> Result<AreaKind> {
    let mut known = areas.to_vec();
    known.push(AreaKind::default());
    let found = known.iter().find(|kind| kind.name == name).cloned();
    found.ok_or_else(|| {
        let names: Vec<_> = known.iter().map(|kind| kind.name.as_str()).collect();
        anyhow!("no [[area]] is called `{name}`{}", mistakes::suggestion(name, &names))
    })
}

impl File {
    /// Adds the areas, volumes and links, which every profile shares.
    fn complete(&self, settings: &mut Settings, areas: &[AreaKind]) -> Result<()> {
        settings.areas.extend_from_slice(areas);
        for (number, table) in (1..).zip(&self.volume) {
            settings
                .volumes
                .push(table.volume(areas).with_context(|| format!("[[volume]] {number}"))?);
        }
        for (number, table) in (1..).zip(&self.link) {
            settings.links.push(table.link(areas).with_context(|| format!("[[link]] {number}"))?);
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
            _ => bail!("give exactly one of `box`, `cylinder` and `prism`"),
        };
        let volume = match (&self.area, self.obstacle) {
            (Some(name), false) => Volume::area(shape, find_area(areas, name)?.id),
            (None, true) => Volume::obstacle(shape),
            _ => bail!("give either an `area` or `obstacle = true`"),
        };
        let volume = volume.grown(self.margin);
        volume.validate()?;
        Ok(volume)
    }
}

impl LinkTable {
    fn link(&self, areas: &[AreaKind]) -> Result<Link> {
        let area = find_area(areas, self.area.as_deref().unwrap_or("ground"))?;
        let mut link = Link::new(self.start, self.end);
        link.radius = self.radius.unwrap_or(link.radius);
        link.two_way = self.two_way.unwrap_or(link.two_way);
        (link.area, link.flags) = (area.id, self.flags.unwrap_or(area.flags));
        (link.cost, link.user_id) = (self.cost, self.user_id);
        link.validate()?;
        Ok(link)
    }
}
