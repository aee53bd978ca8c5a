//! A response of the API: a JSON value, and named buffers that go to the graphics card as they are.
//!
//! The bytes are the length of a JSON head as a `u32`, the head, and the buffers. The head has the
//! `value`, and in `buffers` each one's start and end, counted from the end of the head. Numbers are
//! little-endian, and everything starts on a multiple of four.

use std::collections::BTreeMap;

use anyhow::Result;
use detour::Vec3;
use detour::debug::Drawing;
use serde::Serialize;

pub(super) struct BinaryResponse {
    value: String,
    buffers: BTreeMap<&'static str, [usize; 2]>,
    bytes: Vec<u8>,
}

impl BinaryResponse {
    pub(super) fn new(value: &impl Serialize) -> Result<Self> {
        Ok(Self {
            value: serde_json::to_string(value)?,
            buffers: BTreeMap::new(),
            bytes: Vec::new(),
        })
    }

    pub(super) fn with_bytes(mut self, name: &'static str, bytes: &[u8]) -> Self {
        self.buffers.insert(name, [self.bytes.len(), self.bytes.len() + bytes.len()]);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self
    }

    /// Adds a buffer of colours, or of numbers as bytes.
    pub(super) fn with_words(
        self,
        name: &'static str,
        words: impl Iterator<Item = [u8; 4]>,
    ) -> Self {
        self.with_bytes(name, words.collect::<Vec<_>>().as_flattened())
    }

    pub(super) fn with_points(
        self,
        name: &'static str,
        points: impl Iterator<Item = Vec3>,
    ) -> Self {
        self.with_words(name, points.flat_map(|point| point.to_array().map(f32::to_le_bytes)))
    }

    /// Adds the four buffers of a drawing, with one colour for each line and triangle.
    pub(super) fn with_drawing(self, Drawing { lines, triangles, .. }: &Drawing) -> Self {
        self.with_points("triangles", triangles.iter().flat_map(|triangle| triangle.points))
            .with_words("triangle_colours", triangles.iter().map(|triangle| triangle.colour))
            .with_points("lines", lines.iter().flat_map(|line| line.points))
            .with_words("line_colours", lines.iter().map(|line| line.colour))
    }

    pub(super) fn into_bytes(self) -> Vec<u8> {
        let buffers = serde_json::json!(self.buffers);
        let mut head = format!(r#"{{"value":{},"buffers":{buffers}}}"#, self.value).into_bytes();
        head.resize(head.len().next_multiple_of(4), b' ');
        [&(head.len() as u32).to_le_bytes()[..], &head, &self.bytes].concat()
    }
}
