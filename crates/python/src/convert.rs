//! Arguments and results: flat arrays, ids as integers, and settings as dictionaries.

use detour::glam::{Affine3A, Mat4};
use detour::{PolygonId, TileKey, Vec3};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Error;

/// A NumPy array of one dimension. It is copied in, since other threads may write to the original.
#[derive(Default)]
pub(crate) struct Array<T>(pub(crate) Vec<T>);

impl<T: Element + Copy> FromPyObject<'_, '_> for Array<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Self(object.cast::<PyArray1<T>>()?.to_vec()?))
    }
}

impl<'py, T: Element> IntoPyObject<'py> for Array<T> {
    type Target = PyArray1<T>;
    type Output = Bound<'py, PyArray1<T>>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(PyArray1::from_vec(py, self.0))
    }
}

impl<T> FromIterator<T> for Array<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Self(values.into_iter().collect())
    }
}

impl<T: Copy> Array<T> {
    pub(crate) fn rows<const N: usize>(&self) -> &[[T; N]] {
        self.0.as_chunks().0
    }
}

/// Three numbers for each point.
pub(crate) type Points = Array<f32>;

impl Points {
    pub(crate) fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().flat_map(|point| point.to_array()).collect()
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len() / 3
    }

    pub(crate) fn at(&self, index: usize) -> Vec3 {
        self.rows()[index].into()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Vec3> {
        self.rows().iter().map(|&row| row.into())
    }
}

/// A value in its serde form, as dictionaries and lists.
pub(crate) struct Data<T>(pub(crate) T);

impl<T: DeserializeOwned> FromPyObject<'_, '_> for Data<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let mut reader = pythonize::Depythonizer::from_object(&object);
        Ok(Self(serde_path_to_error::deserialize(&mut reader).map_err(Error::invalid)?))
    }
}

impl<'py, T: Serialize> IntoPyObject<'py> for Data<T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(pythonize::pythonize(py, &self.0)?)
    }
}

/// The rows of a 4 by 4 matrix, one after another.
pub(crate) type Matrix = [f32; 16];

pub(crate) fn affine(matrix: Matrix) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(&matrix).transpose())
}

/// An id's index and generation as one number, with the index in the low half.
pub(crate) fn join([index, generation]: [u32; 2]) -> u64 {
    u64::from(index) | u64::from(generation) << 32
}

pub(crate) fn split(id: u64) -> [u32; 2] {
    [id as u32, (id >> 32) as u32]
}

pub(crate) fn polygon_number(id: PolygonId) -> u128 {
    id.to_bits().into_iter().fold(0, |number, word| number << 32 | u128::from(word))
}

pub(crate) fn polygon_id(number: u128) -> PolygonId {
    PolygonId::from_bits([64, 32, 0].map(|shift| (number >> shift) as u32))
}

/// A tile's x, z and layer.
pub(crate) type Key = (i32, i32, u32);

pub(crate) fn keys(keys: impl IntoIterator<Item = TileKey>) -> Vec<Key> {
    keys.into_iter().map(|key| (key.x, key.z, key.layer)).collect()
}
