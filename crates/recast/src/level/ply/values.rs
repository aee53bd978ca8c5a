//! The numbers of a PLY file's records, from text or from binary data.

use std::str::SplitWhitespace;

use super::header::Scalar;
use crate::Error;
use crate::level::text::{self, quoted};

const CUT_SHORT: &str = "the file is cut short";

pub(super) trait Values {
    /// Moves on to the next record.
    fn begin(&mut self) -> Result<(), String> {
        Ok(())
    }

    fn next(&mut self, kind: Scalar) -> Result<f64, String>;

    /// Checks that the record holds no more.
    fn end(&mut self) -> Result<(), String> {
        Ok(())
    }

    /// The error for a problem in the present record.
    fn error(&self, problem: String) -> Error {
        Error::malformed(problem)
    }
}

/// A record on each line.
pub(super) struct TextValues<'a, Lines> {
    /// Numbered, and none of them empty.
    pub lines: Lines,
    pub line: usize,
    pub words: SplitWhitespace<'a>,
}

impl<'a, Lines: Iterator<Item = (usize, &'a str)>> Values for TextValues<'a, Lines> {
    fn begin(&mut self) -> Result<(), String> {
        let (number, line) = self.lines.next().ok_or(CUT_SHORT)?;
        (self.line, self.words) = (number, line.split_whitespace());
        Ok(())
    }

    fn next(&mut self, _: Scalar) -> Result<f64, String> {
        let word = self.words.next().ok_or("it has fewer numbers than the header says")?;
        word.parse().or_else(|_| text::number(word).map(f64::from))
    }

    fn end(&mut self) -> Result<(), String> {
        let Some(word) = self.words.next() else { return Ok(()) };
        Err(format!("it has more than the header says, from {}", quoted(word)))
    }

    fn error(&self, problem: String) -> Error {
        Error::Syntax { line: self.line, problem }
    }
}

pub(super) struct BinaryValues<'a> {
    pub bytes: &'a [u8],
    pub is_big_endian: bool,
}

impl Values for BinaryValues<'_> {
    fn next(&mut self, kind: Scalar) -> Result<f64, String> {
        let size = match kind {
            Scalar::Signed { bytes } | Scalar::Unsigned { bytes } => bytes,
            Scalar::Float => 4,
            Scalar::Double => 8,
        };
        let bytes = self.bytes.split_off(..size).ok_or(CUT_SHORT)?.iter();
        let push = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        let bits = if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) };
        let unused = 64 - 8 * size;
        Ok(match kind {
            Scalar::Signed { .. } => ((bits << unused).cast_signed() >> unused) as f64,
            Scalar::Unsigned { .. } => bits as f64,
            Scalar::Float => f32::from_bits(bits as u32).into(),
            Scalar::Double => f64::from_bits(bits),
        })
    }
}
