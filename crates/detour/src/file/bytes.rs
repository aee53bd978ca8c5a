//! Little-endian numbers in and out of byte strings. A reader checks every length against
//! the bytes that are left, so a count from a file never causes an allocation larger than it.

use glam::Vec3;

use super::Result;
use crate::{Error, TileKey};

/// The error for bytes that are not what they claim to be.
pub(crate) fn malformed(problem: impl Into<String>) -> Error {
    Error::Malformed { problem: problem.into() }
}

/// A value with a fixed little-endian form.
pub(crate) trait Field: Sized {
    const SIZE: usize;
    /// Reads from exactly `SIZE` bytes.
    fn decode(bytes: &[u8]) -> Self;
    fn encode(&self, out: &mut Vec<u8>);
    /// Turns `SIZE` bytes from one byte order to the other.
    fn swap(bytes: &mut [u8]);
}

macro_rules! number_fields {
    ($($number:ty),*) => {$(
        impl Field for $number {
            const SIZE: usize = size_of::<Self>();

            #[inline]
            fn decode(bytes: &[u8]) -> Self {
                Self::from_le_bytes(std::array::from_fn(|index| bytes[index]))
            }

            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                out.extend_from_slice(&self.to_le_bytes());
            }

            fn swap(bytes: &mut [u8]) {
                bytes.reverse();
            }
        }
    )*};
}
number_fields!(u8, u16, u32, u64, i32, f32);

impl<T: Field, const N: usize> Field for [T; N] {
    const SIZE: usize = N * T::SIZE;

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        std::array::from_fn(|index| T::decode(&bytes[index * T::SIZE..][..T::SIZE]))
    }

    fn encode(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(out));
    }

    fn swap(bytes: &mut [u8]) {
        bytes.chunks_exact_mut(T::SIZE).for_each(T::swap);
    }
}

impl Field for Vec3 {
    const SIZE: usize = 12;

    #[inline]
    fn decode(bytes: &[u8]) -> Self {
        Self::from_array(Field::decode(bytes))
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        let bytes = [self.x.to_le_bytes(), self.y.to_le_bytes(), self.z.to_le_bytes()];
        out.extend_from_slice(bytes.as_flattened());
    }

    fn swap(bytes: &mut [u8]) {
        <[f32; 3]>::swap(bytes);
    }
}

impl Field for TileKey {
    const SIZE: usize = 12;

    fn decode(mut bytes: &[u8]) -> Self {
        Self::new(decode_next(&mut bytes), decode_next(&mut bytes), decode_next(&mut bytes))
    }

    fn encode(&self, out: &mut Vec<u8>) {
        out.put([self.x, self.z]);
        out.put(self.layer);
    }

    fn swap(bytes: &mut [u8]) {
        <[u32; 3]>::swap(bytes);
    }
}

/// Declares a struct whose fields are stored in order, without padding.
macro_rules! record {
    ($(#[$note:meta])* struct $name:ident { $($(#[$field_note:meta])* $field:ident: $kind:ty,)* }) => {
        $(#[$note])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct $name {
            $($(#[$field_note])* pub(crate) $field: $kind,)*
        }

        impl $crate::file::bytes::Field for $name {
            const SIZE: usize = 0 $(+ <$kind as $crate::file::bytes::Field>::SIZE)*;

            #[inline]
            fn decode(mut bytes: &[u8]) -> Self {
                Self { $($field: $crate::file::bytes::decode_next(&mut bytes),)* }
            }

            fn encode(&self, out: &mut Vec<u8>) {
                $($crate::file::bytes::Field::encode(&self.$field, out);)*
            }

            fn swap(mut bytes: &mut [u8]) {
                $($crate::file::bytes::swap_next::<$kind>(&mut bytes);)*
            }
        }
    };
}
pub(crate) use record;

#[inline]
pub(crate) fn decode_next<T: Field>(bytes: &mut &[u8]) -> T {
    let (front, rest) = bytes.split_at(T::SIZE);
    *bytes = rest;
    T::decode(front)
}

pub(crate) fn swap_next<T: Field>(bytes: &mut &mut [u8]) {
    let (front, rest) = std::mem::take(bytes).split_at_mut(T::SIZE);
    *bytes = rest;
    T::swap(front);
}

#[derive(Debug)]
pub(crate) struct Reader<'a> {
    rest: &'a [u8],
    /// What the bytes are, for messages.
    subject: &'static str,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(bytes: &'a [u8], subject: &'static str) -> Self {
        Self { rest: bytes, subject }
    }

    pub(crate) fn rest(&self) -> &'a [u8] {
        self.rest
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..length).ok_or_else(|| cut_short(self.subject))
    }

    #[inline]
    pub(crate) fn get<T: Field>(&mut self) -> Result<T> {
        self.take(T::SIZE).map(T::decode)
    }

    #[inline]
    pub(crate) fn items<T: Field>(
        &mut self,
        count: usize,
    ) -> Result<impl ExactSizeIterator<Item = T> + use<'a, T>> {
        Ok(self.take(count.saturating_mul(T::SIZE))?.chunks_exact(T::SIZE).map(T::decode))
    }

    /// Items after their count.
    pub(crate) fn list<T: Field>(&mut self) -> Result<Vec<T>> {
        let count = self.get::<u32>()?;
        Ok(self.items(count as usize)?.collect())
    }

    /// A number in seven-bit groups, lowest first, with the top bit set on all but the last.
    #[inline]
    pub(crate) fn small(&mut self) -> Result<u32> {
        if let [byte @ ..0x80, rest @ ..] = self.rest {
            self.rest = rest;
            return Ok((*byte).into());
        }
        self.small_of_any_length()
    }

    #[inline(never)]
    fn small_of_any_length(&mut self) -> Result<u32> {
        let mut value = 0;
        for shift in (0..32).step_by(7) {
            let byte = *self.rest.split_off_first().ok_or_else(|| cut_short(self.subject))?;
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 && value <= u64::from(u32::MAX) {
                return Ok(value as u32);
            }
        }
        Err(malformed(format!("{} holds a number over 32 bits", self.subject)))
    }

    /// Fails unless every byte was read.
    pub(crate) fn finish(self) -> Result<()> {
        match self.rest.len() {
            0 => Ok(()),
            extra => Err(malformed(format!("{} has {extra} bytes after its end", self.subject))),
        }
    }
}

#[cold]
pub(crate) fn cut_short(subject: &str) -> Error {
    malformed(format!("{subject} is cut short"))
}

/// The writing counterpart of [`Reader`].
pub(crate) trait Put {
    fn put<T: Field>(&mut self, value: T);
    fn put_items<T: Field>(&mut self, items: &[T]);
    fn put_list<T: Field>(&mut self, items: &[T]);
    fn put_small(&mut self, value: u32);
}

impl Put for Vec<u8> {
    fn put<T: Field>(&mut self, value: T) {
        value.encode(self);
    }

    fn put_items<T: Field>(&mut self, items: &[T]) {
        self.reserve(items.len() * T::SIZE);
        items.iter().for_each(|item| item.encode(self));
    }

    fn put_list<T: Field>(&mut self, items: &[T]) {
        self.put(items.len() as u32);
        self.put_items(items);
    }

    #[inline]
    fn put_small(&mut self, mut value: u32) {
        while value >= 0x80 {
            self.push(value as u8 | 0x80);
            value >>= 7;
        }
        self.push(value as u8);
    }
}
