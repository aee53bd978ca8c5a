//! A mesh with its ids and its history, for saved games. `docs/file-formats.md` gives the layout.

use glam::Vec3;

use super::head::{
    LinkRecord, OverrideRecord, link_edges, read_settings, set_link_edges, set_link_radii,
    write_link_radii, write_settings,
};
use super::{changes, read_sections, tile, write_section};
use crate::file::Result;
use crate::file::bytes::{Put, Reader, cut_short, malformed, record};
use crate::mesh::{Layout, OverrideEntry, Snapshot, TileEntry, in_range};
use crate::query::Coverage;
use crate::{NavMesh, PolygonId, Position, Revision, TileKey};

const MAGIC: [u8; 4] = *b"\x89SNP";
const VERSION: u32 = 1;
const SUBJECT: &str = "the snapshot";
const LINK_EDGES: [u8; 4] = *b"LWID";
const UNGUIDED_GRAPH: [u8; 4] = *b"ungd";

const STREAMED: u8 = 1;
const TABLES: u8 = 2;
const LANDMARKS: u8 = 4;
const CORNER_GRAPH: u8 = 8;
const MANUAL_REPAIR: u8 = 16;
const AWAITS_REPAIR: u8 = 32;
const RADII: u8 = 64;
const KNOWN_BITS: u8 = 127;

record! {
    struct Summary {
        revision: [u64; 2],
        overhang: f32,
        link_radius: f32,
        bits: u8,
    }
}

record! {
    struct AddedOverride {
        change: OverrideRecord,
        added: u64,
        is_from_file: u8,
    }
}

record! {
    struct LogRecord {
        before: [u64; 2],
        has_tile: u8,
        tile: TileKey,
    }
}

record! {
    /// A link as the exact search's landmarks know it.
    struct CoveredLink {
        points: [Vec3; 2],
        polygons: [[u32; 3]; 2],
        cost: f32,
    }
}

impl NavMesh {
    /// The mesh as bytes for a saved game. [`from_bytes`](Self::from_bytes) makes a mesh of them
    /// that cannot be told from this one, now or after equal edits: it has the same ids,
    /// [`revision`](Self::revision), record of change, search tables and radii.
    ///
    /// To ship or stream a mesh, use [`to_bytes`](Self::to_bytes), which keeps only its contents.
    ///
    /// ```
    /// # let mut mesh = detour::NavMesh::new(detour::MeshSettings::default())?;
    /// let ladder = mesh.add_link(detour::Link::new([0.0, 0.0, 0.0], [0.0, 3.0, 1.0]))?;
    /// let restored = detour::NavMesh::from_bytes(&mesh.to_snapshot())?;
    /// assert_eq!(restored.link(ladder), mesh.link(ladder));
    /// assert_eq!(restored.revision(), mesh.revision());
    /// # Ok::<(), detour::Error>(())
    /// ```
    pub fn to_snapshot(&self) -> Vec<u8> {
        let (snapshot, coverage) = (Snapshot::of(self), self.landmark_coverage());
        let bit = |bit: u8, is_set: bool| bit * u8::from(is_set);
        let radii: Vec<f32> = self.radii().collect();
        let has_radii =
            !radii.is_empty() || snapshot.links.iter().any(|link| link.max_radius.is_some());
        let mut out = MAGIC.to_vec();
        out.put(VERSION);
        out.put(Summary {
            revision: snapshot.revision.to_bits(),
            overhang: snapshot.overhang,
            link_radius: snapshot.link_radius,
            bits: bit(STREAMED, snapshot.is_streamed)
                | bit(TABLES, self.has_tables())
                | bit(LANDMARKS, coverage.is_some())
                | bit(CORNER_GRAPH, self.has_shortest_tables())
                | bit(MANUAL_REPAIR, self.has_manual_repair())
                | bit(AWAITS_REPAIR, self.awaits_repair())
                | bit(RADII, has_radii),
        });
        write_contents(&snapshot, &mut out);
        if has_radii {
            write_link_radii(&snapshot.links, &mut out);
            out.put_list(&radii);
        }
        coverage.into_iter().for_each(|coverage| write_coverage(coverage, &mut out));
        if let Some(edges) = link_edges(&snapshot.links) {
            write_section(LINK_EDGES, &edges, &mut out);
        }
        if self.has_shortest_tables() && !self.has_guided_graph() {
            write_section(UNGUIDED_GRAPH, &[], &mut out);
        }
        out.put(crc32fast::hash(&out));
        out
    }
}

pub(in crate::file) fn read(bytes: &[u8]) -> Result<NavMesh> {
    let (body, checksum) = bytes.split_last_chunk().ok_or_else(|| cut_short(SUBJECT))?;
    let mut reader = Reader::new(body, SUBJECT);
    let (_, version): ([u8; 4], u32) = (reader.get()?, reader.get()?);
    if version != VERSION {
        let reason = format!("{SUBJECT} has version {version}, and this release reads {VERSION}");
        return Err(malformed(reason));
    } else if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
        return Err(malformed(format!("{SUBJECT} is damaged or cut short: its checksum is wrong")));
    }
    let summary: Summary = reader.get()?;
    if summary.bits & !KNOWN_BITS != 0 {
        return Err(malformed(format!("{SUBJECT} needs a later release")));
    }
    let has = |bit: u8| summary.bits & bit != 0;
    let (mut snapshot, mut radii) = (read_contents(summary, &mut reader)?, Vec::new());
    if has(RADII) {
        set_link_radii(&mut snapshot.links, reader.list()?)?;
        radii = reader.list()?;
    }
    let coverage = has(LANDMARKS).then(|| read_coverage(&mut reader)).transpose()?;
    let mut is_guided = true;
    read_sections(reader, |tag, content| match tag {
        LINK_EDGES => set_link_edges(&mut snapshot.links, content.list()?).map(|()| true),
        UNGUIDED_GRAPH => Ok(std::mem::replace(&mut is_guided, false)),
        _ => Ok(false),
    })?;
    let mut mesh = snapshot.restore()?;
    if coverage.as_ref().is_some_and(|coverage| !is_of(&mesh, coverage)) {
        return Err(malformed(format!("{SUBJECT} has tables that are not of its mesh")));
    }
    if has(TABLES) {
        mesh.build_tables();
        mesh.set_manual_repair(has(MANUAL_REPAIR));
    }
    if has(AWAITS_REPAIR) {
        mesh.tables = mesh.tables.take().map(|tables| tables.after_edit());
    }
    mesh.restore_exact_tables(coverage, has(CORNER_GRAPH), is_guided);
    mesh.set_radii(&radii)?;
    Ok(mesh)
}

fn write_contents(snapshot: &Snapshot, out: &mut Vec<u8>) {
    write_settings(&snapshot.settings, out);
    for layout in &snapshot.layouts {
        out.put_list(&layout.generations);
        out.put_list(&layout.free);
    }
    out.put(snapshot.tiles.len() as u32);
    for entry in &snapshot.tiles {
        out.put(entry.tile.key());
        out.put(entry.last_edit);
        tile::write(&entry.tile, out);
        changes::write(&entry.changes, out);
    }
    out.put_list(&snapshot.links.iter().map(LinkRecord::from).collect::<Vec<_>>());
    let overrides = snapshot.overrides.iter().map(|entry| AddedOverride {
        change: (&entry.change).into(),
        added: entry.added,
        is_from_file: entry.is_from_file.into(),
    });
    out.put_list(&overrides.collect::<Vec<_>>());
    let log = snapshot.log.iter().map(|(before, tile)| LogRecord {
        before: before.to_bits(),
        has_tile: tile.is_some().into(),
        tile: tile.unwrap_or_default(),
    });
    out.put_list(&log.collect::<Vec<_>>());
}

fn read_contents(summary: Summary, reader: &mut Reader) -> Result<Snapshot> {
    let settings = read_settings(reader)?;
    let mut layout =
        || Ok::<_, crate::Error>(Layout { generations: reader.list()?, free: reader.list()? });
    let layouts = [layout()?, layout()?, layout()?];
    let mut tiles = Vec::new();
    for _ in 0..reader.get::<u32>()? {
        let (key, last_edit) = (reader.get()?, reader.get()?);
        let tile = tile::TileReader::default().read(key, reader)?;
        tiles.push(TileEntry { changes: changes::read(&tile, reader)?, tile, last_edit });
    }
    let links = reader.list::<LinkRecord>()?.into_iter().map(Into::into).collect();
    let overrides = reader.list::<AddedOverride>()?.into_iter().map(|record| OverrideEntry {
        change: record.change.into(),
        added: record.added,
        is_from_file: record.is_from_file != 0,
    });
    let log = reader.list::<LogRecord>()?.into_iter().map(|record| {
        (Revision::from_bits(record.before), (record.has_tile != 0).then_some(record.tile))
    });
    Ok(Snapshot {
        settings,
        layouts,
        tiles,
        links,
        overrides: overrides.collect(),
        revision: Revision::from_bits(summary.revision),
        log: log.collect(),
        overhang: summary.overhang,
        link_radius: summary.link_radius,
        is_streamed: summary.bits & STREAMED != 0,
    })
}

fn write_coverage(coverage: &Coverage, out: &mut Vec<u8>) {
    out.put_list(&coverage.hidden.iter().map(|id| id.to_bits()).collect::<Vec<_>>());
    let links = coverage.links.iter().map(|&(ends, cost)| CoveredLink {
        points: ends.map(|end| end.point),
        polygons: ends.map(|end| end.polygon.to_bits()),
        cost,
    });
    out.put_list(&links.collect::<Vec<_>>());
}

fn read_coverage(reader: &mut Reader) -> Result<Coverage> {
    let hidden: Vec<_> = reader.list()?.into_iter().map(PolygonId::from_bits).collect();
    let link = |CoveredLink { points, polygons, cost }| {
        let end = |end: usize| Position {
            point: points[end],
            polygon: PolygonId::from_bits(polygons[end]),
        };
        ([end(0), end(1)], cost)
    };
    Ok(Coverage { hidden, links: reader.list()?.into_iter().map(link).collect() })
}

fn is_of(mesh: &NavMesh, Coverage { hidden, links }: &Coverage) -> bool {
    let exists = |id: PolygonId| mesh.polygon(id).is_some();
    hidden.iter().all(|&id| exists(id))
        && links.iter().all(|(ends, cost)| {
            (0.0..=f32::MAX).contains(cost)
                && ends.iter().all(|end| exists(end.polygon) && in_range(end.point))
        })
}
