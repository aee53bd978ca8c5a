//! Reads typed arrays: packed, interleaved, sparse, quantised, or all of these at once.

use super::buffer::Buffers;
use super::document::{Accessor, Integer, SparseList};
use super::malformed;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Component {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    F32,
    F64,
}

impl Component {
    pub(super) fn new(code: Integer) -> Result<Self> {
        Ok(match code.0 {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5124 => Self::I32,
            5125 => Self::U32,
            5126 => Self::F32,
            5130 => Self::F64,
            code => return Err(malformed(format!("{code} is not a component type"))),
        })
    }

    /// Maps an integer type's range to -1..1 or 0..1.
    pub(super) fn normalise(self, value: f64) -> f64 {
        let greatest = match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::I32 => i32::MAX.into(),
            Self::U32 => f64::from(u32::MAX),
            Self::F32 | Self::F64 => return value,
        };
        (value / greatest).max(-1.0)
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    fn read(self, bytes: &[u8]) -> f64 {
        fn take<const N: usize>(bytes: &[u8]) -> [u8; N] {
            std::array::from_fn(|index| bytes[index])
        }
        match self {
            Self::I8 => i8::from_le_bytes(take(bytes)).into(),
            Self::U8 => bytes[0].into(),
            Self::I16 => i16::from_le_bytes(take(bytes)).into(),
            Self::U16 => u16::from_le_bytes(take(bytes)).into(),
            Self::I32 => i32::from_le_bytes(take(bytes)).into(),
            Self::U32 => u32::from_le_bytes(take(bytes)).into(),
            Self::F32 => f32::from_le_bytes(take(bytes)).into(),
            Self::F64 => f64::from_le_bytes(take(bytes)),
        }
    }
}

/// Where a run of elements lies.
struct Run {
    view: Integer,
    offset: Integer,
    count: Integer,
    component: Component,
}

impl Buffers<'_> {
    pub(super) fn accessor(&self, index: Integer) -> Result<&Accessor> {
        index.of(&self.document.accessors, "accessor")
    }

    /// The elements of an accessor that must have `N` components.
    pub(super) fn read<const N: usize>(&self, index: Integer) -> Result<Vec<[f64; N]>> {
        self.read_elements(self.accessor(index)?).map_err(|error| match error {
            Error::Malformed { problem } => malformed(format!("accessor {}: {problem}", index.0)),
            other => other,
        })
    }

    fn read_elements<const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let expected =
            if N == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][(N - 1) % 4] };
        if accessor.shape != expected {
            return Err(malformed(format!(
                "its type is {}, where {expected} is needed",
                accessor.shape
            )));
        }
        let (count, component) = (accessor.count, Component::new(accessor.component_type)?);
        let mut elements = match accessor.buffer_view {
            Some(view) => {
                self.run(Run { view, offset: accessor.byte_offset, count, component })?.collect()
            }
            None => vec![[0.0; N]; count.0],
        };
        if let Some(sparse) = &accessor.sparse {
            let run = |list: &SparseList, component| Run {
                view: list.buffer_view,
                offset: list.byte_offset,
                count: sparse.count,
                component,
            };
            let indices =
                self.run(run(&sparse.indices, Component::new(sparse.indices.component_type)?))?;
            for ([index], value) in indices.zip(self.run(run(&sparse.values, component))?) {
                let element = elements.get_mut(index as usize);
                *element
                    .ok_or_else(|| malformed(format!("sparse index {index} is past its end")))? =
                    value;
            }
        }
        if accessor.normalized {
            elements
                .as_flattened_mut()
                .iter_mut()
                .for_each(|value| *value = component.normalise(*value));
        }
        Ok(elements)
    }

    fn run<const N: usize>(&self, run: Run) -> Result<impl Iterator<Item = [f64; N]>> {
        let (bytes, stride) = self.view(run.view)?;
        let size = run.component.size();
        let stride = if stride == 0 { size * N } else { stride };
        if stride < size * N {
            return Err(malformed(format!("a stride of {stride} bytes is less than an element")));
        }
        let length = run
            .count
            .0
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(size * N));
        let bytes = bytes.get(run.offset.0..).and_then(|rest| rest.get(..length));
        let bytes = bytes.ok_or_else(|| {
            malformed(format!("it runs past the end of buffer view {}", run.view.0))
        })?;
        let read = move |element: &[u8]| {
            std::array::from_fn(|index| run.component.read(&element[index * size..]))
        };
        Ok(bytes.chunks(stride).map(read))
    }
}
