//! A level as little-endian words, with all that a bake reads and none of its names.
//!
//! Three counts come first. Then each vertex has three floats, each triangle three indices, and each
//! part the end of its triangles and a word with its area and role.

use detour::Conversion;

use super::{Level, Part};
use crate::{Error, Result};

const WALKABLE: u32 = 1 << 8;
const SOLID: u32 = 1 << 9;
const FROM_OUTLINES: u32 = 1 << 10;

impl Level {
    pub(crate) fn pack(&self) -> Vec<u8> {
        self.words().flat_map(u32::to_le_bytes).collect()
    }

    /// The CRC-32 of the packed level, which is never held whole.
    pub(crate) fn checksum(&self) -> u32 {
        let (mut hasher, mut chunk) = (crc32fast::Hasher::new(), Vec::new());
        self.words().for_each(|word| {
            chunk.extend(word.to_le_bytes());
            if chunk.len() >= 1 << 16 {
                hasher.update(&chunk);
                chunk.clear();
            }
        });
        hasher.update(&chunk);
        hasher.finalize()
    }

    fn words(&self) -> impl Iterator<Item = u32> {
        let counts =
            [self.vertices.len(), self.triangles.len(), self.parts.len()].map(|count| count as u32);
        let vertices = self.vertices.iter().flat_map(|vertex| vertex.to_array().map(f32::to_bits));
        let parts = self.parts.iter().flat_map(|part| {
            let role = (u32::from(part.walkable) * WALKABLE)
                | (u32::from(part.solid) * SOLID)
                | (u32::from(part.from_outlines) * FROM_OUTLINES);
            [part.triangles.end as u32, u32::from(part.area) | role]
        });
        counts
            .into_iter()
            .chain(vertices)
            .chain(self.triangles.iter().flatten().copied())
            .chain(parts)
    }

    pub(crate) fn unpack(bytes: &[u8], conversion: Conversion) -> Result<Self> {
        let damaged = || Error::malformed("the saved level is damaged".into());
        let mut words = bytes.as_chunks().0;
        let mut take = |count: u32, width: usize| {
            words.split_off(..(count as usize).saturating_mul(width)).ok_or_else(damaged)
        };
        let counts: Vec<u32> = take(3, 1)?.iter().copied().map(u32::from_le_bytes).collect();
        let vertices = take(counts[0], 3)?
            .as_chunks::<3>()
            .0
            .iter()
            .map(|vertex| vertex.map(f32::from_le_bytes));
        let triangles = take(counts[1], 3)?
            .as_chunks()
            .0
            .iter()
            .map(|triangle| triangle.map(u32::from_le_bytes));
        let mut level = Self { parts: Vec::new(), conversion, ..Self::new(vertices, triangles)? };
        let mut start = 0;
        for [end, role] in
            take(counts[2], 2)?.as_chunks().0.iter().map(|part| part.map(u32::from_le_bytes))
        {
            let (area, walkable, solid) = (role as u8, role & WALKABLE != 0, role & SOLID != 0);
            let from_outlines = role & FROM_OUTLINES != 0;
            if from_outlines && cfg!(not(feature = "outlines")) {
                return Err(Error::malformed(
                    "the saved level needs the feature `outlines`".into(),
                ));
            }
            level.parts.push(Part {
                area,
                walkable,
                solid,
                from_outlines,
                ..Part::plain(start..end as usize)
            });
            start = end as usize;
        }
        let parts_cover_all = start == level.triangles.len()
            && level.parts.iter().all(|part| !part.triangles.is_empty());
        parts_cover_all.then_some(level).ok_or_else(damaged)
    }
}
