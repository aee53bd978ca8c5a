//! The head of a `.nav` file: everything but the tiles, in tagged sections. A reader skips a
//! section that it does not know if the tag begins with a small letter, and otherwise refuses.

use glam::Vec3;

use super::coarse;
use crate::file::Result;
use crate::file::bytes::{Field, Put, Reader, malformed, record};
use crate::mesh::CoarseGraph;
use crate::{AreaKind, Conversion, Link, MeshSettings, NavMesh, Override, TileKey, Up};

/// As in PNG, the line endings show up a transfer that took the file for text.
const MAGIC: [u8; 8] = *b"\x89NAV\r\n\x1a\n";
const VERSION: u32 = 1;

const SETTINGS: [u8; 4] = *b"SETT";
const INDEX: [u8; 4] = *b"INDX";
const LINKS: [u8; 4] = *b"LINK";
const OVERRIDES: [u8; 4] = *b"OVER";
const LINK_RADII: [u8; 4] = *b"lrad";
const LINK_EDGES: [u8; 4] = *b"lwid";

record! {
    struct Preamble {
        magic: [u8; 8],
        version: u32,
        head_checksum: u32,
        head_length: u64,
    }
}

record! {
    /// A tile in the index. Each tile begins where the one before it ends.
    struct Entry {
        key: TileKey,
        bounds: [Vec3; 2],
        length: u64,
        checksum: u32,
    }
}

record! {
    struct LinkRecord {
        ends: [Vec3; 2],
        radius: f32,
        two_way: u8,
        has_cost: u8,
        cost: f32,
        area: u8,
        flags: u32,
        user_id: u64,
    }
}

record! {
    /// A wide link's place in the list of links, and its edges.
    struct EdgesRecord {
        link: u32,
        edges: [[Vec3; 2]; 2],
    }
}

record! {
    /// Each optional value follows a byte that says whether it is there.
    struct OverrideRecord {
        bounds: [Vec3; 2],
        only_area: [u8; 2],
        area: [u8; 2],
        has_flags: u8,
        flags: u32,
        clear_flags: u32,
        set_flags: u32,
        user_id: u64,
    }
}

#[derive(Debug)]
pub(crate) struct Head {
    pub(crate) settings: MeshSettings,
    /// In rising order of key.
    pub(crate) index: Vec<Entry>,
    links: Vec<Link>,
    overrides: Vec<OverrideRecord>,
}

impl Preamble {
    pub(crate) fn checked(self) -> Result<Self> {
        if self.magic[..4] != MAGIC[..4] {
            Err(malformed("this is not a .nav file"))
        } else if self.magic != MAGIC {
            Err(malformed("the .nav file is damaged, as if its line endings had been converted"))
        } else if self.version != VERSION {
            Err(malformed(format!(
                "the .nav file has version {}, and this release reads {VERSION}",
                self.version
            )))
        } else {
            Ok(self)
        }
    }
}

impl Head {
    pub(super) fn of(mesh: &NavMesh, index: Vec<Entry>) -> Self {
        let mut links: Vec<Link> = mesh.links().map(|(_, &link)| link).collect();
        links.sort_by_cached_key(|link| {
            let edges = link.edges.map(|edges| section(|out| out.put(edges)));
            (
                section(|out| LinkRecord::from(link).encode(out)),
                link.max_radius.map(f32::to_bits),
                edges,
            )
        });
        let overrides = mesh.overrides().map(|(_, change)| change.into()).collect();
        Self { settings: mesh.settings().clone(), index, links, overrides }
    }

    /// The preamble and the head.
    pub(super) fn to_bytes(&self, coarse_graph: Option<&CoarseGraph>) -> Vec<u8> {
        let mut head = Vec::new();
        let coarse =
            coarse_graph.map(|graph| (coarse::TAG, section(|out| coarse::write(graph, out))));
        let links: Vec<LinkRecord> = self.links.iter().map(Into::into).collect();
        let has_radii = self.links.iter().any(|link| link.max_radius.is_some());
        let radii =
            has_radii.then(|| (LINK_RADII, section(|out| write_link_radii(&self.links, out))));
        for (tag, content) in [
            (SETTINGS, section(|out| write_settings(&self.settings, out))),
            (INDEX, section(|out| out.put_list(&self.index))),
            (LINKS, section(|out| out.put_list(&links))),
            (OVERRIDES, section(|out| out.put_list(&self.overrides))),
        ]
        .into_iter()
        .chain(radii)
        .chain(link_edges(&self.links).map(|edges| (LINK_EDGES, edges)))
        .chain(coarse)
        {
            super::write_section(tag, &content, &mut head);
        }
        let (head_checksum, head_length) = (crc32fast::hash(&head), head.len() as u64);
        let preamble = Preamble { magic: MAGIC, version: VERSION, head_checksum, head_length };
        [section(|out| out.put(preamble)), head].concat()
    }

    pub(crate) fn from_bytes(preamble: Preamble, bytes: &[u8]) -> Result<Self> {
        if crc32fast::hash(bytes) != preamble.head_checksum {
            return Err(malformed("the .nav file is damaged: its head's checksum is wrong"));
        }
        let (mut settings, mut index, mut links, mut overrides) = (None, None, None, None);
        let (mut radii, mut edges) = (None, None);
        super::read_sections(Reader::new(bytes, "the head of the .nav file"), |tag, content| {
            match tag {
                SETTINGS if settings.is_none() => settings = Some(read_settings(content)?),
                INDEX if index.is_none() => index = Some(content.list::<Entry>()?),
                LINKS if links.is_none() => links = Some(content.list::<LinkRecord>()?),
                OVERRIDES if overrides.is_none() => {
                    overrides = Some(content.list::<OverrideRecord>()?)
                }
                LINK_RADII if radii.is_none() => radii = Some(content.list::<f32>()?),
                LINK_EDGES if edges.is_none() => edges = Some(content.list::<EdgesRecord>()?),
                _ => return Ok(false),
            }
            Ok(true)
        })?;
        let (Some(settings), Some(index)) = (settings, index) else {
            return Err(malformed("the .nav file lacks its settings or its index"));
        };
        if !index.is_sorted_by(|a, b| a.key < b.key) {
            return Err(malformed("the index of the .nav file is out of order"));
        }
        let (links, overrides) = (links.unwrap_or_default(), overrides.unwrap_or_default());
        let of_links = links.iter().flat_map(|link| [link.two_way, link.has_cost]);
        let of_overrides = overrides
            .iter()
            .flat_map(|change| [change.only_area[0], change.area[0], change.has_flags]);
        if of_links.chain(of_overrides).any(|yes_or_no| yes_or_no > 1) {
            return Err(malformed("a link or an override has a yes-or-no byte that is not 0 or 1"));
        }
        let mut links: Vec<Link> = links.into_iter().map(Into::into).collect();
        radii.into_iter().try_for_each(|radii| set_link_radii(&mut links, radii))?;
        set_link_edges(&mut links, edges.unwrap_or_default())?;
        Ok(Self { settings, index, links, overrides })
    }

    pub(crate) fn add_overrides(&self, mesh: &mut NavMesh) -> Result<()> {
        self.overrides
            .iter()
            .try_for_each(|&change| mesh.insert_override(change.into(), true).map(drop))
    }

    pub(crate) fn add_links(&self, mesh: &mut NavMesh) -> Result<()> {
        self.links.iter().try_for_each(|&link| mesh.add_link(link).map(drop))
    }
}

fn section(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = Vec::new();
    write(&mut out);
    out
}

/// Each link's greatest radius, or infinity.
pub(super) fn write_link_radii(links: &[Link], out: &mut Vec<u8>) {
    let radii = links.iter().map(|link| link.max_radius.unwrap_or(f32::INFINITY));
    out.put_list(&radii.collect::<Vec<_>>());
}

pub(super) fn set_link_radii(links: &mut [Link], radii: Vec<f32>) -> Result<()> {
    if radii.len() != links.len() {
        return Err(malformed("the links and their greatest radii differ in number"));
    }
    for (link, radius) in links.iter_mut().zip(radii) {
        link.max_radius = (radius != f32::INFINITY).then_some(radius);
    }
    Ok(())
}

/// The edges of the wide links, if there are any.
pub(super) fn link_edges(links: &[Link]) -> Option<Vec<u8>> {
    let wide =
        (0..).zip(links).filter_map(|(link, it)| Some(EdgesRecord { link, edges: it.edges? }));
    let wide: Vec<_> = wide.collect();
    (!wide.is_empty()).then(|| section(|out| out.put_list(&wide)))
}

pub(super) fn set_link_edges(links: &mut [Link], records: Vec<EdgesRecord>) -> Result<()> {
    for EdgesRecord { link, edges } in records {
        let link = links.get_mut(link as usize);
        link.ok_or_else(|| malformed("there are edges for a link that is missing"))?.edges =
            Some(edges);
    }
    Ok(())
}

pub(super) fn write_settings(settings: &MeshSettings, out: &mut Vec<u8>) {
    out.put(settings.origin);
    out.put([settings.tile_width, settings.tile_depth]);
    out.put([settings.agent_radius, settings.agent_height, settings.max_climb]);
    out.put([settings.cell_size, settings.cell_height]);
    out.put(match settings.conversion.up {
        Up::Y => b'y',
        Up::Z => b'z',
    });
    out.put(settings.conversion.scale);
    out.put(settings.areas.len() as u32);
    for kind in &settings.areas {
        out.put(kind.id);
        out.put(kind.cost);
        out.put(kind.flags);
        out.put_list(kind.name.as_bytes());
    }
}

pub(super) fn read_settings(reader: &mut Reader) -> Result<MeshSettings> {
    let origin = reader.get()?;
    let [tile_width, tile_depth] = reader.get()?;
    let [agent_radius, agent_height, max_climb] = reader.get()?;
    let [cell_size, cell_height] = reader.get()?;
    let up = match reader.get()? {
        b'y' => Up::Y,
        b'z' => Up::Z,
        _ => return Err(malformed("the up axis is neither y nor z")),
    };
    let conversion = Conversion::new(up, reader.get()?);
    let mut areas = Vec::new();
    for _ in 0..reader.get::<u32>()? {
        let (id, cost, flags) = (reader.get()?, reader.get()?, reader.get()?);
        let name = String::from_utf8(reader.list()?)
            .map_err(|_| malformed(format!("the name of area {id} is not UTF-8")))?;
        areas.push(AreaKind { id, name, cost, flags });
    }
    Ok(MeshSettings {
        origin,
        tile_width,
        tile_depth,
        agent_radius,
        agent_height,
        max_climb,
        cell_size,
        cell_height,
        conversion,
        areas,
    })
}

impl From<&Link> for LinkRecord {
    fn from(&Link { start, end, radius, two_way, cost, area, flags, user_id, .. }: &Link) -> Self {
        let (two_way, has_cost, cost) =
            (two_way.into(), cost.is_some().into(), cost.unwrap_or(0.0));
        Self { ends: [start, end], radius, two_way, has_cost, cost, area, flags, user_id }
    }
}

impl From<LinkRecord> for Link {
    fn from(record: LinkRecord) -> Self {
        let LinkRecord { ends: [start, end], radius, area, flags, user_id, .. } = record;
        let (two_way, cost) = (record.two_way != 0, (record.has_cost != 0).then_some(record.cost));
        Self { start, end, radius, two_way, cost, area, flags, user_id, ..Self::default() }
    }
}

impl From<&Override> for OverrideRecord {
    fn from(change: &Override) -> Self {
        let Override { low, high, only_area, flags, clear_flags, set_flags, area, user_id } =
            *change;
        let [only_area, area] = [only_area, area].map(|area| area.map_or([0, 0], |area| [1, area]));
        let (has_flags, flags) = (flags.is_some().into(), flags.unwrap_or(0));
        Self {
            bounds: [low, high],
            only_area,
            area,
            has_flags,
            flags,
            clear_flags,
            set_flags,
            user_id,
        }
    }
}

impl From<OverrideRecord> for Override {
    fn from(record: OverrideRecord) -> Self {
        let [only_area, area] =
            [record.only_area, record.area].map(|[is_set, area]| (is_set != 0).then_some(area));
        let ([low, high], flags) = (record.bounds, (record.has_flags != 0).then_some(record.flags));
        let OverrideRecord { clear_flags, set_flags, user_id, .. } = record;
        Self { low, high, only_area, flags, clear_flags, set_flags, area, user_id }
    }
}
