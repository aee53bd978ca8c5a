//! The `.nav` format: a preamble, a head of tagged sections, and then the tiles in order of key.
//! The head and each tile have a checksum of their own, so a tile can be read without the rest.

mod changes;
mod head;
mod tile;

pub(super) use self::changes::Changes;
pub(super) use self::head::{Entry, Head, Preamble};
use super::Result;
use super::bytes::{Reader, malformed};
use crate::{NavMesh, Tile};

pub(super) const SUBJECT: &str = "the .nav file";

pub(super) fn write(mesh: &NavMesh) -> Vec<u8> {
    let mut tiles: Vec<&Tile> = mesh.tiles().collect();
    tiles.sort_unstable_by_key(|tile| tile.key());
    let unchanged = changes::without_changes(mesh);
    let (mut blocks, mut index) = (Vec::new(), Vec::new());
    for tile in tiles {
        let start = blocks.len();
        tile::write(tile, &mut blocks);
        Changes::between(unchanged.as_ref(), mesh, tile.key()).write(&mut blocks);
        index.push(Entry {
            key: tile.key(),
            // A tile without ground is still loaded with its neighbours, to show that it has none.
            bounds: match tile.polygon_count() {
                0 => super::column_bounds(mesh.settings(), tile.key()),
                _ => tile.bounds(),
            },
            length: (blocks.len() - start) as u64,
            checksum: crc32fast::hash(&blocks[start..]),
        });
    }
    let mut bytes = Head::of(mesh, index).to_bytes();
    bytes.extend_from_slice(&blocks);
    bytes
}

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh> {
    let mut reader = Reader::new(bytes, SUBJECT);
    let preamble = reader.get::<Preamble>()?.checked()?;
    let head = Head::from_bytes(preamble, reader.take(in_memory(preamble.head_length))?)?;
    let (mut tiles, mut changes) = (Vec::new(), Vec::new());
    for entry in &head.index {
        let block = read_block(entry, reader.take(in_memory(entry.length))?)?;
        tiles.push(block.0);
        changes.push(block.1);
    }
    reader.finish()?;

    let mut mesh = NavMesh::from_tiles(head.settings.clone(), tiles)?;
    head.add_overrides(&mut mesh)?;
    for (entry, changes) in head.index.iter().zip(changes) {
        changes.apply(&mut mesh, entry.key);
    }
    // Links come last, so that each is attached once.
    head.add_links(&mut mesh)?;
    Ok(mesh)
}

/// A length that is too large for this machine becomes one that no input has.
fn in_memory(length: u64) -> usize {
    usize::try_from(length).unwrap_or(usize::MAX)
}

pub(super) fn read_block(entry: &Entry, bytes: &[u8]) -> Result<(Tile, Changes)> {
    if crc32fast::hash(bytes) != entry.checksum {
        return Err(malformed(format!("tile {} is damaged: its checksum is wrong", entry.key)));
    }
    let mut reader = Reader::new(bytes, "a tile");
    let tile = tile::read(entry.key, &mut reader)?;
    let changes = Changes::read(&tile, &mut reader)?;
    reader.finish()?;
    Ok((tile, changes))
}
