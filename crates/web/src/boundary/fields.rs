//! Reads an object of settings or options, and refuses a property that nothing asks for.

use wasm_bindgen::JsValue;

use super::read::{Bits, length, must_be};
use super::{Error, FromJs, Result, host};

/// Gives an enum's variants their names.
macro_rules! choices {
    ($type:ty { $($name:literal: $variant:ident),* $(,)? }) => {
        impl $crate::boundary::Choice for $type {
            const NAMES: &[&str] = &[$($name),*];
            const VALUES: &[Self] = &[$(Self::$variant),*];
        }
    };
}

/// Replaces each field of a struct for which the object has a property.
macro_rules! update {
    ($fields:expr, $target:ident { $($name:literal: $field:ident),* $(,)? }) => {
        $($fields.update($name, &mut $target.$field)?;)*
    };
}

pub(crate) struct Fields<'a> {
    object: &'a JsValue,
    asked: Vec<&'static str>,
    found: usize,
}

impl<'a> Fields<'a> {
    /// An object that is left out counts as empty.
    pub(crate) fn read<T>(
        object: &'a JsValue,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut fields = Self::new(object)?;
        let result = read(&mut fields)?;
        fields.finish().map(|()| result)
    }

    #[inline(never)]
    fn new(object: &'a JsValue) -> Result<Self> {
        if !object.is_undefined() && (!object.is_object() || length(object).is_some()) {
            return Err(Error::invalid("expected an object with named properties"));
        }
        Ok(Self { object, asked: Vec::new(), found: 0 })
    }

    #[inline(never)]
    fn finish(self) -> Result {
        if self.object.is_undefined() {
            return Ok(());
        }
        let keys = host::keys(self.object);
        let count = length(&keys).filter(|&count| count != self.found).unwrap_or(0);
        let mut keys = (0..count).filter_map(|index| host::element(&keys, index).as_string());
        keys.find(|key| !self.asked.contains(&&key[..])).map_or(Ok(()), |key| {
            let known = self.asked.join(", ");
            Err(Error::invalid(format!("`{key}` is unknown here; expected one of: {known}")))
        })
    }

    /// A property, without counting as a question for it.
    pub(crate) fn peek(&self, name: &'static str) -> JsValue {
        let is_given = !self.object.is_undefined();
        if is_given { host::get(self.object, &host::name(name)) } else { JsValue::UNDEFINED }
    }

    /// Hands a property to `read`, unless it is undefined.
    #[inline(never)]
    pub(crate) fn with(
        &mut self,
        name: &'static str,
        read: &mut dyn FnMut(&JsValue) -> Result,
    ) -> Result {
        if self.object.is_undefined() {
            return Ok(());
        }
        self.asked.push(name);
        let value = self.peek(name);
        if value.is_undefined() {
            return Ok(());
        }
        self.found += 1;
        read(&value).map_err(|error| error.within(name))
    }

    /// Hands each item of a property that is an array to `read`.
    #[cfg(feature = "full")]
    pub(crate) fn each(
        &mut self,
        name: &'static str,
        read: &mut dyn FnMut(&JsValue) -> Result,
    ) -> Result {
        self.with(name, &mut |array| super::for_each(array, read))
    }

    /// Hands each key and value of a property that is an object to `read`.
    pub(crate) fn entries(
        &mut self,
        name: &'static str,
        read: &mut dyn FnMut(&JsValue, &JsValue) -> Result,
    ) -> Result {
        self.with(name, &mut |object| {
            let keys = object.is_object().then(|| host::keys(object));
            let keys = keys.ok_or_else(|| must_be("an object"))?;
            (0..length(&keys).unwrap_or(0)).try_for_each(|index| {
                let key = host::element(&keys, index);
                read(&key, &host::get(object, &key))
            })
        })
    }

    #[inline(never)]
    pub(crate) fn update<T: FromJs>(&mut self, name: &'static str, target: &mut T) -> Result {
        self.with(name, &mut |value| T::from_js(value).map(|value| *target = value))
    }

    pub(crate) fn get<T: FromJs>(&mut self, name: &'static str) -> Result<Option<T>> {
        let mut value = None;
        self.update(name, &mut value).map(|()| value)
    }

    pub(crate) fn need<T: FromJs>(&mut self, name: &'static str) -> Result<T> {
        self.get(name)?.ok_or_else(|| must_be("given").within(name))
    }

    /// A set of 32 flags, or else `usual`.
    #[inline(never)]
    pub(crate) fn bits(&mut self, name: &'static str, usual: u32) -> Result<u32> {
        Ok(self.get(name)?.map_or(usual, |Bits(bits)| bits))
    }
}
