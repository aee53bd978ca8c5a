//! Reads terrain from a grey PNG or from raw samples.

use std::io::Cursor;

use serde::{Deserialize, Serialize};

use super::shape::terrain_surface;
use super::{Level, Scene};
use crate::{Error, Result};

/// Each sample makes two triangles.
const MAX_SAMPLES: usize = Level::MAX_TRIANGLES / 2;

/// The scales of a height map, which its file does not hold. Needs the feature `height-map`.
///
/// The first sample lies over the origin. A row runs along X, and rows follow one another along Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "heightmap", alias = "terrain")]
pub struct HeightMapSettings {
    /// The distance between samples, along X and along Z.
    pub spacing: [f32; 2],
    /// The heights of black and of white: of 0 and the largest whole number that a sample can hold,
    /// or for floats, of 0 and 1.
    pub heights: [f32; 2],
    /// How many samples a row of a raw file has, unless the map is square.
    pub columns: Option<usize>,
    /// What a sample of a raw file is. Default: `U16`, or `F32` in a file named `.r32`.
    pub sample: Option<RawSample>,
}

/// How a raw height map stores a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RawSample {
    /// One byte.
    U8,
    /// Two bytes, the low one first, which terrain tools call Windows byte order.
    U16,
    /// Two bytes, the high one first, which they call Mac byte order.
    U16Be,
    /// A little-endian float.
    F32,
}

impl HeightMapSettings {
    /// Scales for a PNG, or for a square raw file.
    pub fn new(spacing: [f32; 2], heights: [f32; 2]) -> Self {
        Self { spacing, heights, columns: None, sample: None }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { spacing, heights, .. } = self;
        if !spacing.iter().all(|&step| step > 0.0 && step.is_finite()) {
            return Err(Error::setting("spacing", format!("must be above 0, but is {spacing:?}")));
        } else if !(heights[1] - heights[0]).is_finite() {
            return Err(Error::setting("heights", format!("must be finite, but are {heights:?}")));
        }
        Ok(())
    }
}

impl Scene {
    /// Reads the contents of a height map: a grey PNG of 8 or 16 bits, or else raw samples.
    ///
    /// ```
    /// let samples = [0u16, 0, 65535, 65535].map(u16::to_le_bytes).concat();
    /// let scales = recast::HeightMapSettings::new([10.0, 10.0], [0.0, 3.0]);
    /// let ramp = recast::Scene::from_height_map(&samples, &scales)?.flatten(&Default::default())?;
    /// assert_eq!(ramp.bounds().unwrap()[1].to_array(), [10.0, 3.0, 10.0]);
    /// # Ok::<(), recast::Error>(())
    /// ```
    pub fn from_height_map(bytes: &[u8], settings: &HeightMapSettings) -> Result<Self> {
        settings.validate()?;
        let (mut samples, columns) = if bytes.starts_with(b"\x89PNG") {
            read_png(bytes)?
        } else {
            read_raw(bytes, settings)?
        };
        let [black, white] = settings.heights;
        if let Some(index) = samples.iter().position(|sample| !sample.is_finite()) {
            let (row, column) = (index / columns + 1, index % columns + 1);
            return Err(Error::geometry(format!("sample {column} of row {row} is not finite")));
        }
        samples.iter_mut().for_each(|sample| *sample = black + *sample * (white - black));
        let (vertices, triangles) = terrain_surface(&samples, columns, settings.spacing)?;
        Level::new(vertices, triangles).map(Self::of_mesh)
    }
}

impl RawSample {
    fn size(self) -> usize {
        match self {
            Self::U8 => 1,
            Self::U16 | Self::U16Be => 2,
            Self::F32 => 4,
        }
    }

    /// The sample that `bytes` begin with, where black is 0 and white 1.
    fn read(self, bytes: &[u8]) -> f32 {
        match self {
            Self::U8 => f32::from(bytes[0]) / 255.0,
            Self::U16 => f32::from(u16::from_le_bytes([bytes[0], bytes[1]])) / 65535.0,
            Self::U16Be => f32::from(u16::from_be_bytes([bytes[0], bytes[1]])) / 65535.0,
            Self::F32 => f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
        }
    }
}

fn read_raw(bytes: &[u8], settings: &HeightMapSettings) -> Result<(Vec<f32>, usize)> {
    let sample = settings.sample.unwrap_or(RawSample::U16);
    let (length, size) = (bytes.len(), sample.size());
    Error::check_limit("samples in a height map", length / size, MAX_SAMPLES)?;
    let columns = settings.columns.unwrap_or((length / size).isqrt());
    let is_whole = length.is_multiple_of(columns.saturating_mul(size));
    if !is_whole || (settings.columns.is_none() && columns * columns * size != length) {
        let shape =
            settings.columns.map_or("a square of".into(), |count| format!("rows of {count}"));
        return Err(Error::malformed(format!(
            "{length} bytes do not make {shape} samples of {size} bytes: set `columns` or `sample`"
        )));
    }
    Ok((bytes.chunks_exact(size).map(|bytes| sample.read(bytes)).collect(), columns))
}

fn read_png(bytes: &[u8]) -> Result<(Vec<f32>, usize)> {
    let damaged = |error: png::DecodingError| Error::malformed(format!("not a valid PNG: {error}"));
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (columns, rows) = (reader.info().width as usize, reader.info().height as usize);
    Error::check_limit("samples in a height map", columns.saturating_mul(rows), MAX_SAMPLES)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(damaged)?;
    let sample =
        if frame.bit_depth == png::BitDepth::Sixteen { RawSample::U16Be } else { RawSample::U8 };
    let (size, channels) = (sample.size(), frame.color_type.samples());
    let pixels = pixels[..frame.buffer_size()].chunks_exact(size * channels);
    // Painting programs save grey pictures with three equal channels.
    if channels >= 3 && pixels.clone().any(|pixel| pixel[..2 * size] != pixel[size..3 * size]) {
        return Err(Error::malformed("the picture is in colour; a height map must be grey".into()));
    }
    Ok((pixels.map(|pixel| sample.read(pixel)).collect(), frame.width as usize))
}
