//! Arguments from plain JavaScript values, checked.

use detour::glam::{Affine3A, Mat4};
use detour::{PolygonId, TileKey, Vec3};
use wasm_bindgen::JsValue;

use super::{Error, Result, ToJs, host};

pub(crate) trait FromJs: Sized {
    fn from_js(value: &JsValue) -> Result<Self>;
}

#[inline(never)]
pub(crate) fn argument<T: FromJs>(name: &str, value: &JsValue) -> Result<T> {
    T::from_js(value).map_err(|error| error.within(name))
}

#[inline(never)]
pub(super) fn must_be(what: &str) -> Error {
    Error::invalid(format!("must be {what}"))
}

/// The length of an array or a typed array.
pub(super) fn length(value: &JsValue) -> Option<usize> {
    let length = value.is_object().then(|| host::get(value, &host::name("length")))?;
    Some(length.as_f64()? as usize)
}

impl FromJs for JsValue {
    fn from_js(value: &JsValue) -> Result<Self> {
        Ok(value.clone())
    }
}

impl FromJs for bool {
    fn from_js(value: &JsValue) -> Result<Self> {
        value.as_bool().ok_or_else(|| must_be("true or false"))
    }
}

impl FromJs for String {
    fn from_js(value: &JsValue) -> Result<Self> {
        value.as_string().ok_or_else(|| must_be("a string"))
    }
}

impl FromJs for f32 {
    fn from_js(value: &JsValue) -> Result<Self> {
        Ok(value.as_f64().ok_or_else(|| must_be("a number"))? as f32)
    }
}

#[inline(never)]
fn whole(number: Option<f64>, least: i64, most: i64) -> Result<i64> {
    let whole = number.filter(|&number| number as i64 as f64 == number).map(|number| number as i64);
    whole
        .filter(|whole| (least..=most).contains(whole))
        .ok_or_else(|| must_be(&format!("a whole number from {least} to {most}")))
}

const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

macro_rules! integers {
    ($($type:ty: $most:expr),*) => {$(
        impl FromJs for $type {
            fn from_js(value: &JsValue) -> Result<Self> {
                Ok(whole(value.as_f64(), Self::MIN as i64, $most as i64)? as Self)
            }
        }
    )*};
}

integers!(u8: u8::MAX, u32: u32::MAX, usize: u32::MAX, i32: i32::MAX, u64: MAX_SAFE_INTEGER);

/// 32 flags. JavaScript's bitwise operators give the highest as a sign.
pub(crate) struct Bits(pub(crate) u32);

impl FromJs for Bits {
    fn from_js(value: &JsValue) -> Result<Self> {
        Ok(Self(whole(value.as_f64(), i32::MIN.into(), u32::MAX.into())? as u32))
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: &JsValue) -> Result<Self> {
        (!value.is_null_or_undefined()).then(|| T::from_js(value)).transpose()
    }
}

#[inline(never)]
pub(crate) fn for_each(array: &JsValue, visit: &mut dyn FnMut(&JsValue) -> Result) -> Result {
    (0..length(array).ok_or_else(|| must_be("an array"))?).try_for_each(|index| {
        visit(&host::element(array, index)).map_err(|error| error.within(&format!("[{index}]")))
    })
}

impl<T: FromJs, const N: usize> FromJs for [T; N] {
    fn from_js(value: &JsValue) -> Result<Self> {
        let mut items = Vec::new();
        for_each(value, &mut |item| T::from_js(item).map(|item| items.push(item)))?;
        items.try_into().map_err(|_| must_be(&format!("an array of {N}")))
    }
}

impl FromJs for Vec3 {
    fn from_js(value: &JsValue) -> Result<Self> {
        let wrong = || must_be("a point, as [x, y, z] or { x, y, z }");
        let count = length(value);
        if !value.is_object() || count.is_some_and(|count| count != 3) {
            return Err(wrong());
        }
        let mut point = Self::ZERO;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let number = match count {
                Some(_) => host::element(value, axis),
                None => host::get(value, &host::name(name)),
            };
            point[axis] = number.as_f64().ok_or_else(wrong)? as f32;
        }
        Ok(point)
    }
}

/// Three numbers for each point, or an array of points, or one point.
pub(crate) struct Points(pub(crate) Vec<Vec3>);

impl FromJs for Points {
    fn from_js(value: &JsValue) -> Result<Self> {
        let mut points = Vec::new();
        match length(value) {
            None => points.push(Vec3::from_js(value)?),
            Some(_) if host::element(value, 0).is_object() => {
                for_each(value, &mut |item| Vec3::from_js(item).map(|point| points.push(point)))?;
            }
            Some(count) if count % 3 == 0 => {
                points.extend(
                    host::floats(value).as_chunks().0.iter().copied().map(Vec3::from_array),
                );
            }
            Some(_) => return Err(must_be("three numbers for each point")),
        }
        Ok(Self(points))
    }
}

impl Points {
    /// As many as `count`: one point stands for all.
    pub(crate) fn spread(mut self, name: &str, count: usize) -> Result<Vec<Vec3>> {
        match self.0[..] {
            [point] => self.0.resize(count, point),
            _ if self.0.len() == count => {}
            _ => return Err(must_be(&format!("one point, or {count}")).within(name)),
        }
        Ok(self.0)
    }
}

fn whole_numbers(value: &JsValue, most: i64) -> Result<impl Iterator<Item = Result<i64>>> {
    let numbers = match value.as_f64() {
        Some(number) => vec![number],
        None => length(value).map(|_| host::doubles(value)).ok_or_else(|| must_be("numbers"))?,
    };
    Ok(numbers.into_iter().enumerate().map(move |(index, number)| {
        whole(Some(number), 0, most).map_err(|error| error.within(&format!("[{index}]")))
    }))
}

/// Ids, or one id.
impl FromJs for Vec<u64> {
    fn from_js(value: &JsValue) -> Result<Self> {
        whole_numbers(value, MAX_SAFE_INTEGER)?.map(|id| Ok(id? as u64)).collect()
    }
}

impl FromJs for Vec<u32> {
    fn from_js(value: &JsValue) -> Result<Self> {
        whole_numbers(value, u32::MAX.into())?.map(|index| Ok(index? as u32)).collect()
    }
}

impl FromJs for Vec<f32> {
    fn from_js(value: &JsValue) -> Result<Self> {
        length(value).map(|_| host::floats(value)).ok_or_else(|| must_be("an array of numbers"))
    }
}

impl FromJs for Vec<u8> {
    fn from_js(value: &JsValue) -> Result<Self> {
        length(value).map(|_| host::bytes(value)).ok_or_else(|| must_be("bytes"))
    }
}

/// A matrix by columns, as three.js and WebGL have it, or an offset.
impl FromJs for Affine3A {
    fn from_js(value: &JsValue) -> Result<Self> {
        if length(value) == Some(16) {
            return Ok(Self::from_mat4(Mat4::from_cols_slice(&host::floats(value))));
        }
        let offset = Vec3::from_js(value).map_err(|_| must_be("16 numbers, or an offset"))?;
        Ok(Self::from_translation(offset))
    }
}

impl FromJs for TileKey {
    fn from_js(value: &JsValue) -> Result<Self> {
        let [x, z, layer] = <[i32; 3]>::from_js(value)?;
        Ok(Self::new(x, z, layer as u32))
    }
}

impl ToJs for PolygonId {
    fn to_js(&self) -> JsValue {
        self.to_bits().into_iter().fold(0, |number, word| number << 32 | u128::from(word)).into()
    }
}

impl FromJs for PolygonId {
    fn from_js(value: &JsValue) -> Result<Self> {
        let number = u128::try_from(value.clone()).map_err(|_| must_be("a polygon's id"))?;
        Ok(Self::from_bits([64, 32, 0].map(|shift| (number >> shift) as u32)))
    }
}

/// An enum that JavaScript knows by names.
pub(crate) trait Choice: Copy + PartialEq + 'static {
    const NAMES: &[&str];
    const VALUES: &[Self];

    fn name(self) -> &'static str {
        let place = Self::VALUES.iter().position(|&value| value == self);
        place.map_or("unknown", |place| Self::NAMES[place])
    }
}

#[inline(never)]
fn choose(value: &JsValue, names: &[&str]) -> Result<usize> {
    let place = value.as_string().and_then(|text| names.iter().position(|&name| name == text));
    place.ok_or_else(|| must_be(&format!("one of: {}", names.join(", "))))
}

impl<T: Choice> FromJs for T {
    fn from_js(value: &JsValue) -> Result<Self> {
        Ok(T::VALUES[choose(value, T::NAMES)?])
    }
}

impl<T: Choice> ToJs for T {
    fn to_js(&self) -> JsValue {
        self.name().to_js()
    }
}
