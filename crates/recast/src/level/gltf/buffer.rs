//! Finds the bytes behind a buffer view: in a GLB, a data URI or another file, compressed or not.
//!
//! Buffers are fetched when first needed, so one that holds only textures may be missing.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use meshoptimizer_rs::codec::{self, Filter, Mode};
use meshoptimizer_rs::{Limits, Workspace};
use percent_encoding::percent_decode_str;

use super::document::{Document, Integer, Meshopt};
use super::malformed;
use crate::Result;

/// Splits a GLB into its JSON and its binary chunk. Anything else is all JSON.
pub(super) fn split_container(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let cut_short = || malformed("the GLB file is cut short");
    let ([version, length], mut rest) = split_header(rest).ok_or_else(cut_short)?;
    if version != 2 {
        return Err(malformed(format!("this is GLB version {version}; export it as glTF 2.0")));
    }
    let (mut json, mut binary) = (None, None);
    while binary.is_none() && bytes.len() - rest.len() < length as usize {
        let ([size, kind], body) = split_header(rest).ok_or_else(cut_short)?;
        let (chunk, after) = body.split_at_checked(size as usize).ok_or_else(cut_short)?;
        match &kind.to_le_bytes() {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| malformed("the GLB file has no JSON chunk"))?, binary))
}

fn split_header(bytes: &[u8]) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = bytes.split_first_chunk()?;
    let (second, rest) = rest.split_first_chunk()?;
    Some(([*first, *second].map(u32::from_le_bytes), rest))
}

/// The media type and the contents of a data URI.
pub(super) fn embedded(uri: &str) -> Option<(&str, &str)> {
    uri.strip_prefix("data:")?.split_once(',')
}

pub(super) fn file_name(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

type Fetch<'a> = &'a mut dyn FnMut(&str) -> std::io::Result<Vec<u8>>;

pub(super) struct Buffers<'a> {
    pub document: &'a Document,
    binary: Option<&'a [u8]>,
    fetch: RefCell<Fetch<'a>>,
    buffers: Vec<OnceCell<Cow<'a, [u8]>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(document: &'a Document, binary: Option<&'a [u8]>, fetch: Fetch<'a>) -> Self {
        let buffers = vec![OnceCell::new(); document.buffers.len()];
        let decompressed = vec![OnceCell::new(); document.buffer_views.len()];
        Self { document, binary, fetch: RefCell::new(fetch), buffers, decompressed }
    }

    /// A view's bytes and its stride, which is 0 if the elements are packed.
    pub(super) fn view(&self, index: Integer) -> Result<(&[u8], usize)> {
        let view = index.of(&self.document.buffer_views, "buffer view")?;
        let bytes = match &view.extensions.meshopt {
            Some(meshopt) => cached(&self.decompressed[index.0], || self.decompress(meshopt))?,
            None => self.slice(view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride.0))
    }

    fn slice(&self, buffer: Integer, offset: Integer, length: Integer) -> Result<&[u8]> {
        let bytes = cached(buffer.of(&self.buffers, "buffer")?, || self.load(buffer.0))?;
        bytes.get(offset.0..).and_then(|rest| rest.get(..length.0)).ok_or_else(|| {
            let (has, needs) = (bytes.len(), offset.0.saturating_add(length.0));
            malformed(format!(
                "buffer {} is cut short: it has {has} bytes, and a view needs {needs}",
                buffer.0
            ))
        })
    }

    fn load(&self, buffer: usize) -> Result<Cow<'a, [u8]>> {
        let Some(uri) = &self.document.buffers[buffer].uri else {
            let binary = self.binary.filter(|_| buffer == 0);
            return binary
                .map(Cow::Borrowed)
                .ok_or_else(|| malformed(format!("buffer {buffer} has no data")));
        };
        let bytes = match embedded(uri) {
            Some((kind, data)) if kind.ends_with(";base64") => {
                STANDARD_PAD_INDIFFERENT.decode(data).map_err(|error| {
                    malformed(format!("buffer {buffer} is not valid base64: {error}"))
                })?
            }
            Some((_, data)) => percent_decode_str(data).collect(),
            None => {
                let name = file_name(uri);
                self.fetch.borrow_mut()(&name).map_err(|error| {
                    malformed(format!("cannot read its buffer \"{name}\": {error}"))
                })?
            }
        };
        Ok(Cow::Owned(bytes))
    }

    fn decompress(&self, view: &Meshopt) -> Result<Vec<u8>> {
        let source = self.slice(view.buffer, view.byte_offset, view.byte_length)?;
        decode_meshopt(view, source)
            .map_err(|error| malformed(format!("cannot decode meshopt data: {error}")))
    }
}

/// The decoder's one-call form knows only the `EXT` extension, whose vertex streams are an older
/// version than those of the `KHR` one.
fn decode_meshopt(view: &Meshopt, source: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
    let (count, stride) = (view.count.0, view.byte_stride.0);
    let mode = Mode::parse(&view.mode)?;
    let filter = Filter::parse(view.filter.as_deref().unwrap_or("NONE"))?;
    let workspace = &mut Workspace::new(Limits::default());
    if mode != Mode::Attributes {
        return codec::decode_buffer_view(mode, filter, count, stride, source, workspace);
    }
    let mut bytes = codec::decode_vertex_buffer(count, stride, source, workspace)?;
    match filter {
        Filter::None => {}
        Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
        Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
        Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
    }
    Ok(bytes)
}

fn cached<T>(cell: &OnceCell<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(value) = cell.get() {
        return Ok(value);
    }
    let value = make()?;
    Ok(cell.get_or_init(|| value))
}
