//! Results as plain JavaScript values.

use detour::debug::Drawing;
use detour::{TileKey, Vec3};
use wasm_bindgen::JsValue;

use super::host;

/// An object with these properties.
macro_rules! record {
    ($($name:literal: $value:expr),* $(,)?) => {
        $crate::boundary::object(&mut [$(($name, $crate::boundary::ToJs::to_js(&$value))),*])
    };
}

pub(crate) trait ToJs {
    fn to_js(&self) -> JsValue;
}

#[inline(never)]
pub(crate) fn object(properties: &mut [(&'static str, JsValue)]) -> JsValue {
    let object = host::new_object();
    for (name, value) in properties {
        host::set(&object, &host::name(name), std::mem::take(value));
    }
    object
}

pub(crate) fn list(items: impl IntoIterator<Item = impl ToJs>) -> JsValue {
    let array = host::new_array();
    for (index, item) in items.into_iter().enumerate() {
        host::set_element(&array, index, item.to_js());
    }
    array
}

macro_rules! primitives {
    ($($type:ty),*) => {$(
        impl ToJs for $type {
            fn to_js(&self) -> JsValue {
                JsValue::from(self.clone())
            }
        }
    )*};
}

primitives!(JsValue, bool, u8, u32, usize, i32, f32, f64, String);
primitives!(Vec<u8>, Vec<u32>, Vec<f32>, Vec<f64>);

impl ToJs for u64 {
    fn to_js(&self) -> JsValue {
        (*self as f64).into()
    }
}

impl ToJs for &'static str {
    fn to_js(&self) -> JsValue {
        host::name(self)
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(&self) -> JsValue {
        self.as_ref().map_or(JsValue::UNDEFINED, T::to_js)
    }
}

impl ToJs for Vec3 {
    #[inline(never)]
    fn to_js(&self) -> JsValue {
        list(self.to_array())
    }
}

/// Many points are one `Float32Array`.
impl ToJs for [Vec3] {
    #[inline(never)]
    fn to_js(&self) -> JsValue {
        let mut numbers = Vec::with_capacity(3 * self.len());
        self.iter().for_each(|point| numbers.extend_from_slice(&point.to_array()));
        numbers.into()
    }
}

impl ToJs for Vec<Vec3> {
    fn to_js(&self) -> JsValue {
        self[..].to_js()
    }
}

impl ToJs for TileKey {
    fn to_js(&self) -> JsValue {
        list([self.x.into(), self.z.into(), f64::from(self.layer)])
    }
}

impl ToJs for Drawing {
    fn to_js(&self) -> JsValue {
        let shapes = |shapes: &mut dyn Iterator<Item = (&[Vec3], [u8; 4])>| {
            let (mut points, mut colours) = (Vec::new(), Vec::new());
            for (corners, colour) in shapes {
                points.extend_from_slice(corners);
                corners.iter().for_each(|_| colours.extend_from_slice(&colour));
            }
            record! { "positions": points, "colours": colours }
        };
        record! {
            "lines": shapes(&mut self.lines.iter().map(|it| (&it.points[..], it.colour))),
            "triangles": shapes(&mut self.triangles.iter().map(|it| (&it.points[..], it.colour))),
        }
    }
}
