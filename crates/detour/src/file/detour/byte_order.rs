//! Reads numbers in either byte order. Detour's files have that of the machine that wrote them,
//! and recast4j's whichever its caller chose.

use smallvec::SmallVec;

use crate::file::Result;
use crate::file::bytes::{Field, Reader};

#[derive(Debug)]
pub(super) struct OrderedReader<'a> {
    pub(super) bytes: Reader<'a>,
    is_big_endian: bool,
}

impl<'a> OrderedReader<'a> {
    /// Takes the order from the mark with which the bytes begin.
    pub(super) fn new(bytes: &'a [u8], magic: u32, subject: &'static str) -> Self {
        let is_big_endian = bytes.starts_with(&magic.to_be_bytes());
        Self { bytes: Reader::new(bytes, subject), is_big_endian }
    }

    /// Reads from exactly `T::SIZE` bytes.
    #[inline]
    pub(super) fn decode<T: Field>(&self, bytes: &[u8]) -> T {
        if !self.is_big_endian {
            return T::decode(bytes);
        }
        let mut swapped = SmallVec::<[u8; 128]>::from_slice(bytes);
        T::swap(&mut swapped);
        T::decode(&swapped)
    }

    #[inline]
    pub(super) fn get<T: Field>(&mut self) -> Result<T> {
        self.bytes.take(T::SIZE).map(|bytes| self.decode(bytes))
    }

    /// Items that each have `padding` bytes after them.
    pub(super) fn items<T: Field>(&mut self, count: u32, padding: usize) -> Result<Vec<T>> {
        let stride = T::SIZE + padding;
        let bytes = self.bytes.take((count as usize).saturating_mul(stride))?;
        Ok(bytes.chunks_exact(stride).map(|item| self.decode(&item[..T::SIZE])).collect())
    }
}
