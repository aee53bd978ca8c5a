//! Reads the `.gset` files that RecastDemo saves: a level's name, settings, links and volumes.

use std::path::{Path, PathBuf};

use detour::{AreaKind, Link, Vec3};

use crate::disk::{in_file, read};
use crate::level::text::{self, quoted};
use crate::{Error, Fit, Partition, Result, Settings, Volume, VolumeEffect, VolumeShape};

/// RecastDemo's areas in the order of their numbers, with the costs and flags that it gives them.
const DEMO_AREAS: [(&str, f32, u32); 6] = [
    ("ground", 1.0, 1),
    ("water", 10.0, 2),
    ("road", 1.0, 1),
    ("door", 1.0, 5),
    ("grass", 2.0, 1),
    ("jump", 1.5, 8),
];

/// What a RecastDemo `.gset` file holds.
///
/// ```no_run
/// let set = recast::GeometrySet::load("Meshes/dungeon.gset")?;
/// let level = recast::Level::load(&set.level)?;
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "gset", alias = "loadGeomSet", alias = "BuildSettings")]
pub struct GeometrySet {
    /// The level's file.
    pub level: PathBuf,
    /// The bake's settings, links and volumes.
    pub settings: Settings,
}

impl GeometrySet {
    /// Reads a file and finds its level. The level's path starts at RecastDemo's own folder, so it
    /// is tried from the file's folder and from the one above, and then by its last part alone.
    ///
    /// # Errors
    ///
    /// The file cannot be read, a line is wrong, or the level is in none of those places.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut set = Self::from_bytes(&read(path)?).map_err(in_file(path))?;
        let beside = path.with_file_name(set.level.file_name().unwrap_or_default());
        let folder = path.with_file_name("");
        let places = [folder.join(&set.level), folder.join("..").join(&set.level), beside];
        let missing = || {
            Error::malformed(format!(
                "cannot find its level, {}; put it beside this file",
                set.level.display()
            ))
        };
        set.level = places
            .into_iter()
            .find(|place| place.is_file())
            .ok_or_else(missing)
            .map_err(in_file(path))?;
        Ok(set)
    }

    /// Reads a file's contents, and leaves the level's path as it is written.
    ///
    /// # Errors
    ///
    /// A line is wrong, or none names a level.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        text::check_is_text(&text)?;
        let mut lines =
            text::lines(&text).filter(|(_, line)| !text::without_comment(line).is_empty());
        let (mut level, mut settings) = (None, Settings { fit: Fit::Cells, ..Settings::default() });
        while let Some((line, record)) = lines.next() {
            let (keyword, rest) = text::split_keyword(record);
            match keyword {
                "f" => level = Some(PathBuf::from(rest.replace('\\', "/"))),
                "s" => read_settings(&mut settings, line, rest)?,
                "c" => settings.links.push(read_link(line, rest)?),
                "v" => settings.volumes.push(read_volume(line, rest, &mut lines)?),
                _ => {
                    return Err(at(line)(format!(
                        "a record starts with f, s, c or v, not {}",
                        quoted(keyword)
                    )));
                }
            }
        }
        convert_demo_areas(&mut settings);
        settings.validate()?;
        let level = level
            .ok_or_else(|| Error::malformed("no line that starts with f names a level".into()))?;
        Ok(Self { level, settings })
    }
}

fn at(line: usize) -> impl Fn(String) -> Error {
    move |problem| Error::Syntax { line, problem }
}

fn numbers<const N: usize>(line: usize, text: &str, what: &str) -> Result<[f32; N]> {
    let words = text::without_comment(text).split_whitespace();
    let values: Vec<f32> = words.map(text::number).collect::<Result<_, _>>().map_err(at(line))?;
    let count = values.len();
    values.try_into().map_err(|_| at(line)(format!("{what} needs {N} numbers, but has {count}")))
}

fn integer(line: usize, value: f32, what: &str, greatest: u16) -> Result<u16> {
    let fits = value.fract() == 0.0 && (0.0..=greatest.into()).contains(&value);
    fits.then_some(value as u16).ok_or_else(|| {
        at(line)(format!("{what} must be a whole number up to {greatest}, not {value}"))
    })
}

fn read_settings(settings: &mut Settings, line: usize, text: &str) -> Result<()> {
    let values: [f32; 21] = numbers(line, text, "the settings record")?;
    let [cell_size, cell_height, height, radius, climb, slope, min_region, merge_region, rest @ ..] =
        values;
    let [
        edge_length,
        edge_error,
        corners,
        spacing,
        detail_error,
        partition,
        bounds @ ..,
        tile_size,
    ] = rest;
    (settings.cell_size, settings.cell_height) = (Some(cell_size), Some(cell_height));
    (settings.agent_height, settings.agent_radius) = (height, radius);
    (settings.max_climb, settings.max_slope) = (climb, slope);
    let square = |side: f32| Some((side * cell_size) * (side * cell_size));
    (settings.min_region_area, settings.merge_region_area) =
        (square(min_region), square(merge_region));
    (settings.max_edge_length, settings.max_edge_error) =
        (edge_length, Some(edge_error * cell_size));
    // RecastDemo saves 0 whatever its slider says, and the slider goes further than Detour does.
    settings.max_corners = if corners == 0.0 { 6 } else { (corners as u32).min(6) };
    settings.detail_spacing = Some(if spacing < 0.9 { 0.0 } else { spacing * cell_size });
    settings.detail_error = Some(detail_error * cell_height);
    let partitions = [Partition::Watershed, Partition::Monotone, Partition::Layers];
    settings.partition = partitions[usize::from(integer(line, partition, "the partitioning", 2)?)];
    // The bounds are usually the level's own, rounded, and must not shave off its top or bottom.
    let (low, high) = (Vec3::from_slice(&bounds), Vec3::from_slice(&bounds[3..]));
    settings.bounds =
        (low != high).then_some([low - Vec3::Y * cell_height, high + Vec3::Y * cell_height]);
    if tile_size != 0.0 {
        settings.tile_size = integer(line, tile_size, "the tile size", u16::MAX)?.into();
    }
    Ok(())
}

fn read_link(line: usize, text: &str) -> Result<Link> {
    let [ends @ .., radius, two_way, area, flags] = numbers::<10>(line, text, "a link")?;
    let mut link = Link::new(Vec3::from_slice(&ends), Vec3::from_slice(&ends[3..]));
    (link.radius, link.two_way) = (radius, two_way != 0.0);
    link.area = integer(line, area, "an area", 255)? as u8;
    link.flags = integer(line, flags, "the flags", u16::MAX)?.into();
    Ok(link)
}

fn read_volume<'a>(
    line: usize,
    text: &str,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<Volume> {
    let [count, area, low, high] = numbers(line, text, "a volume")?;
    let corner = |_| match lines.next() {
        Some((line, text)) => numbers::<3>(line, text, "a volume's corner"),
        None => Err(at(line)(format!("the file ends before the volume has its {count} corners"))),
    };
    let corners: Vec<_> = (0..integer(line, count, "the corner count", u16::MAX)?)
        .map(corner)
        .collect::<Result<_>>()?;
    let volume = Volume::area(
        VolumeShape::prism(corners, low, high),
        integer(line, area, "an area", 255)? as u8,
    );
    volume.validate().map_err(|error| at(line)(error.to_string()))?;
    Ok(volume)
}

/// In Recast, area 0 is no ground at all, and 63 is plain ground.
fn convert_demo_areas(settings: &mut Settings) {
    for volume in &mut settings.volumes {
        match (volume.effect, &mut volume.shape) {
            (VolumeEffect::Area(0), VolumeShape::Prism { low, high, .. }) => {
                // An obstacle also removes the ground that it leaves no headroom over.
                *low = high.min(*low + settings.agent_height);
                volume.effect = VolumeEffect::Obstacle;
            }
            (VolumeEffect::Area(63), _) => volume.effect = VolumeEffect::Area(0),
            _ => {}
        }
    }
    if !(settings.volumes.is_empty() && settings.links.is_empty()) {
        settings.areas.extend((0..).zip(DEMO_AREAS).map(|(id, (name, cost, flags))| {
            let mut kind = AreaKind::new(id, name);
            (kind.cost, kind.flags) = (cost, flags);
            kind
        }));
    }
}
