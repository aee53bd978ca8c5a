//! The `.nav` format: a preamble, a head of tagged sections, and then the tiles in order of key.
//! The head and each tile have a checksum of their own, so a tile can be read without the rest.

mod changes;
mod coarse;
mod head;
pub(super) mod snapshot;
mod tile;

pub(super) use self::coarse::read_coarse_graph;
pub(super) use self::head::{Entry, Head, Preamble};
use self::tile::TileReader;
use super::Result;
use super::bytes::{Put, Reader, malformed};
use crate::mesh::{CoarseGraph, PolygonChange};
use crate::{NavMesh, Tile};

pub(super) const SUBJECT: &str = "the .nav file";

pub(super) fn write(mesh: &NavMesh, coarse_graph: Option<&CoarseGraph>) -> Vec<u8> {
    let mut tiles: Vec<&Tile> = mesh.tiles().collect();
    tiles.sort_unstable_by_key(|tile| tile.key());
    let (mut blocks, mut index) = (Vec::new(), Vec::new());
    for tile in tiles {
        let start = blocks.len();
        tile::write(tile, &mut blocks);
        changes::write(&mesh.polygon_changes(tile.key()), &mut blocks);
        index.push(Entry {
            key: tile.key(),
            // A tile without ground is still loaded with its neighbours, to show that it has none.
            bounds: match tile.polygon_count() {
                0 => mesh.settings().column_bounds(tile.key()),
                _ => tile.bounds(),
            },
            length: (blocks.len() - start) as u64,
            checksum: crc32fast::hash(&blocks[start..]),
        });
    }
    let mut bytes = Head::of(mesh, index).to_bytes(coarse_graph);
    bytes.extend_from_slice(&blocks);
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh> {
    let mut reader = Reader::new(bytes, SUBJECT);
    let preamble = reader.get::<Preamble>()?.checked()?;
    let head = Head::from_bytes(preamble, reader.take(in_memory(preamble.head_length))?)?;
    let (mut tile_reader, mut changes, mut outcome) = (TileReader::default(), Vec::new(), Ok(()));
    let tiles = head.index.iter().map_while(|entry| {
        let bytes = reader.take(in_memory(entry.length));
        let block = bytes.and_then(|bytes| read_block(entry, bytes, &mut tile_reader));
        let (tile, changed) = block.map_err(|error| outcome = Err(error)).ok()?;
        changes.push(changed);
        Some(tile)
    });
    let mut mesh = NavMesh::from_tiles(head.settings.clone(), tiles)?;
    outcome?;
    reader.finish()?;

    head.add_overrides(&mut mesh)?;
    for (entry, changes) in head.index.iter().zip(changes) {
        mesh.apply_changes(entry.key, &changes);
    }
    // Links come last, so that each is attached once.
    head.add_links(&mut mesh)?;
    mesh.forget_changes();
    Ok(mesh)
}

/// A length that is too large for this machine becomes one that no input has.
fn in_memory(length: u64) -> usize {
    usize::try_from(length).unwrap_or(usize::MAX)
}

fn write_section(tag: [u8; 4], content: &[u8], out: &mut Vec<u8>) {
    out.put(tag);
    out.put(content.len() as u64);
    out.extend_from_slice(content);
}

/// Reads tagged sections to the end of the bytes. `read` says whether it knows a section. One that
/// it does not is skipped if the tag begins with a small letter, and is otherwise refused.
fn read_sections(
    mut sections: Reader,
    mut read: impl FnMut([u8; 4], &mut Reader) -> Result<bool>,
) -> Result<()> {
    while !sections.rest().is_empty() {
        let (tag, length): ([u8; 4], u64) = (sections.get()?, sections.get()?);
        let mut content = Reader::new(sections.take(in_memory(length))?, "a section");
        if read(tag, &mut content)? {
            content.finish()?;
        } else if !tag[0].is_ascii_lowercase() {
            let tag = tag.escape_ascii();
            return Err(malformed(format!("section {tag} is repeated or needs a later release")));
        }
    }
    Ok(())
}

pub(super) fn read_block(
    entry: &Entry,
    bytes: &[u8],
    tile_reader: &mut TileReader,
) -> Result<(Tile, Vec<PolygonChange>)> {
    if crc32fast::hash(bytes) != entry.checksum {
        return Err(malformed(format!("tile {} is damaged: its checksum is wrong", entry.key)));
    }
    let mut reader = Reader::new(bytes, "a tile");
    let tile = tile_reader.read(entry.key, &mut reader)?;
    let changes = changes::read(&tile, &mut reader)?;
    read_sections(reader, |_, _| Ok(false))?;
    Ok((tile, changes))
}
