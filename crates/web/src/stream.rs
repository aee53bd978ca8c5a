//! Tiles that load from a `.nav` file as points move. JavaScript fetches the bytes beforehand.

use std::cell::RefCell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

use detour::{StreamSettings, Vec3};
use wasm_bindgen::prelude::*;

use crate::boundary::{Fields, Points, Result, argument, exclusive, list};
use crate::mesh::Mesh;

/// The parts of the file that have been fetched, each with its offset.
type Parts = Rc<RefCell<Vec<(u64, Vec<u8>)>>>;

struct PartialFile {
    parts: Parts,
    position: u64,
}

impl Read for PartialFile {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let parts = self.parts.borrow();
        let rest = parts.iter().find_map(|(offset, bytes)| {
            let skipped = usize::try_from(self.position.checked_sub(*offset)?).ok()?;
            bytes.get(skipped..).filter(|rest| !rest.is_empty())
        });
        let count = rest.unwrap_or_default().read(buffer)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for PartialFile {
    /// The file's length is not known, so one that is cut short shows only when a tile is read.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = match to {
            SeekFrom::Start(position) => position,
            SeekFrom::Current(step) => self.position.saturating_add_signed(step),
            SeekFrom::End(_) => u64::MAX,
        };
        Ok(self.position)
    }
}

#[wasm_bindgen]
pub struct Streamer {
    streamer: RefCell<detour::Streamer<PartialFile>>,
    parts: Parts,
    mesh: Mesh,
}

fn request(points: &JsValue, options: &JsValue) -> Result<(Vec<Vec3>, StreamSettings)> {
    Fields::read(options, |fields| {
        let mut settings = StreamSettings::new(fields.need("radius")?);
        fields.update("margin", &mut settings.margin)?;
        Ok((argument::<Points>("points", points)?.0, settings))
    })
}

#[wasm_bindgen]
impl Streamer {
    #[wasm_bindgen(js_name = headSize)]
    pub fn head_size(start: &[u8]) -> Result<f64> {
        Ok(detour::Streamer::<PartialFile>::head_size(start)? as f64)
    }

    #[wasm_bindgen(constructor)]
    pub fn new(head: Vec<u8>) -> Result<Self> {
        let parts = Rc::new(RefCell::new(vec![(0, head)]));
        let streamer = detour::Streamer::new(PartialFile { parts: parts.clone(), position: 0 })?;
        parts.take();
        Ok(Self { mesh: streamer.empty_mesh()?.into(), streamer: streamer.into(), parts })
    }

    pub fn mesh(&self) -> Mesh {
        Mesh::of(self.mesh.owner.clone())
    }

    /// The start and the end of each stretch of the file that `update` will read, maybe repeated.
    pub fn missing(&self, points: &JsValue, options: &JsValue) -> Result<JsValue> {
        let ((points, settings), mesh) = (request(points, options)?, self.mesh.snapshot()?);
        let (streamer, mut ranges) = (exclusive(&self.streamer)?, Vec::new());
        for point in points {
            streamer.for_each_missing(&mesh, point, settings.radius, |offset, length| {
                ranges.push([offset, offset.saturating_add(length)]);
            });
        }
        Ok(list(ranges.into_iter().map(list)))
    }

    pub fn supply(&self, offset: f64, bytes: Vec<u8>) {
        self.parts.borrow_mut().push((offset as u64, bytes));
    }

    pub fn update(&self, points: &JsValue, options: &JsValue) -> Result<JsValue> {
        let (points, settings) = request(points, options)?;
        let mut streamer = exclusive(&self.streamer)?;
        let done = self.mesh.edit(|mesh| streamer.update(mesh, points, &settings));
        self.parts.take();
        done.map(|done| record! { "loaded": list(done.loaded), "unloaded": list(done.unloaded) })
    }
}
