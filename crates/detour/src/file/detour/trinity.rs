//! The files of TrinityCore, MaNGOS and their forks: an `.mmap` with the parameters of a map's
//! mesh, and an `.mmtile` for each tile.

use std::ffi::OsStr;

use super::import::Assembler;
use super::records::Records;
use super::set::Parameters;
use crate::file::Result;
use crate::file::bytes::{Field, Reader, malformed, record};

/// `MMAP`, as a little-endian number.
pub(super) const MAGIC: &[u8] = b"PAMM";
/// A tile's header has Detour's version where a map's header has its own.
const TILE_START: &[u8] = b"PAMM\x07\0\0\0";
/// Each fork counts its own versions, mostly for changes to its baker.
const LAST_TILE_VERSION: u32 = 20;
/// AzerothCore's bake settings, which follow the header in its later versions.
const SETTINGS_BYTES: usize = 36;
/// The only version whose `.mmap` has a header.
const MAP_VERSION: u32 = 16;
/// More than any map has, and less than any four letters read as a number.
const MOST_TILES: u32 = 1 << 24;

record! {
    struct TileHeader {
        magic: u32,
        detour_version: u32,
        version: u32,
        length: u32,
        uses_liquids: u32,
    }
}

pub(crate) fn is_tile(bytes: &[u8]) -> bool {
    bytes.starts_with(TILE_START)
}

/// Whether the bytes could be an `.mmap`. Before version 16 one has no mark.
pub(crate) fn is_map(bytes: &[u8]) -> bool {
    let is_bare = bytes.len() == Parameters::SIZE && {
        let parameters = Parameters::decode(bytes);
        parameters.max_tiles <= MOST_TILES && parameters.grid().validate().is_ok()
    };
    is_bare || bytes.starts_with(MAGIC) && !is_tile(bytes)
}

/// The Detour tile in an `.mmtile`.
pub(super) fn unwrap_tile(bytes: &[u8]) -> Result<&[u8]> {
    let mut reader = Reader::new(bytes, "the .mmtile");
    let TileHeader { detour_version, version, length, .. } = reader.get()?;
    if !is_tile(bytes) {
        let reason = format!("the .mmtile has Detour version {detour_version}, and only 7 is read");
        return Err(malformed(reason));
    }
    if !(1..=LAST_TILE_VERSION).contains(&version) {
        return Err(malformed(format!(
            "the .mmtile has version {version}, and only 1 to {LAST_TILE_VERSION} are read"
        )));
    }
    if reader.rest().len().checked_sub(SETTINGS_BYTES) == Some(length as usize) {
        reader.take(SETTINGS_BYTES)?;
    }
    let tile = reader.take(length as usize)?;
    reader.finish().map(|()| tile)
}

/// Reads an `.mmap`, and gives a mesh that waits for its tiles.
pub(crate) fn read_map(bytes: &[u8]) -> Result<Assembler> {
    let mut reader = Reader::new(bytes, "the .mmap");
    if bytes.starts_with(MAGIC) {
        let [_, version] = reader.get::<[u32; 2]>()?;
        if version != MAP_VERSION {
            return Err(malformed(format!(
                "the .mmap has version {version}, and only {MAP_VERSION} and those without a \
                 header are read"
            )));
        }
    }
    // A list of links may follow, which the tiles hold too.
    Ok(Assembler::new(reader.get::<Parameters>()?.grid()))
}

/// Adds an `.mmtile` to its map.
pub(crate) fn add_tile(map: &mut Assembler, bytes: &[u8]) -> Result<()> {
    map.add(&Records::from_bytes(bytes)?)
}

/// Whether a file is one of a map's tiles. Those of `530.mmap` are named as `5303248.mmtile` or
/// `530_32_48.mmtile`; a lone one may be `530.mmtile`.
pub(crate) fn is_tile_of(map_stem: &OsStr, name: &OsStr) -> bool {
    let rest = name.as_encoded_bytes().strip_prefix(map_stem.as_encoded_bytes());
    match rest.and_then(|rest| rest.strip_suffix(b".mmtile")) {
        Some(&[a, b, c, d] | &[b'_', a, b, b'_', c, d]) => {
            [a, b, c, d].iter().all(u8::is_ascii_digit)
        }
        place => place.is_some_and(<[u8]>::is_empty),
    }
}
