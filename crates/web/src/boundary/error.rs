//! The libraries' errors and panics, on their way to `NavMeshError`.

use std::cell::{Cell, RefCell, RefMut};

use wasm_bindgen::prelude::*;

pub(crate) type Result<T = ()> = std::result::Result<T, Error>;

pub struct Error(Box<(&'static str, String)>);

impl Error {
    #[inline(never)]
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self(Box::new((code, message.into())))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new("invalidValue", message)
    }

    /// For an id that names nothing.
    pub(crate) fn stale(what: &str) -> Self {
        Self::new("stale", format!("there is no such {what}: it was removed, or is not from here"))
    }

    /// Says which argument or setting the error is about.
    #[inline(never)]
    pub(crate) fn within(mut self, place: &str) -> Self {
        let (_, message) = &mut *self.0;
        let gap = match message.as_bytes() {
            [b'[', ..] => "",
            _ if message.starts_with("must ") => " ",
            _ => ": ",
        };
        *message = format!("{place}{gap}{message}");
        self
    }

    fn of_library(code: &'static str, message: &dyn std::fmt::Display) -> Self {
        match code.strip_prefix("stale_") {
            Some(what) => Self::stale(what),
            None => Self::new(code, camel_case(&message.to_string())),
        }
    }
}

/// The libraries name settings as Rust does.
pub(crate) fn camel_case(text: &str) -> String {
    let mut words = text.split('_');
    let mut joined = String::from(words.next().unwrap_or_default());
    for word in words {
        let mut letters = word.chars();
        match letters.next().filter(char::is_ascii_lowercase) {
            Some(first) => joined.extend([first.to_ascii_uppercase()].into_iter().chain(letters)),
            None => joined.extend(["_", word]),
        }
    }
    joined
}

impl From<detour::Error> for Error {
    fn from(error: detour::Error) -> Self {
        Self::of_library(error.code(), &error)
    }
}

#[cfg(feature = "full")]
impl From<crowd::Error> for Error {
    fn from(error: crowd::Error) -> Self {
        match error {
            // JavaScript knows an id as one number.
            crowd::Error::NotOnLink(id) | crowd::Error::MovedByCrowd(id) => {
                let number = (super::join(id.to_bits()) as u64).to_string();
                let message = error.to_string().replacen(&id.to_string(), &number, 1);
                Self::of_library(error.code(), &message)
            }
            _ => Self::of_library(error.code(), &error),
        }
    }
}

#[cfg(feature = "full")]
impl From<recast::Error> for Error {
    fn from(error: recast::Error) -> Self {
        Self::of_library(error.code(), &error)
    }
}

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        let (code, message) = *error.0;
        record! { "code": camel_case(code), "message": message }
    }
}

/// A panic does not unwind, so what it interrupts stays borrowed, and is never used half changed.
pub(crate) fn exclusive<T: ?Sized>(cell: &RefCell<T>) -> Result<RefMut<'_, T>> {
    let message = "this object was being changed when an internal error occurred: make a new one";
    cell.try_borrow_mut().map_err(|_| Error::new("internal", message))
}

thread_local! {
    static PANIC: Cell<Option<String>> = const { Cell::new(None) };
}

#[wasm_bindgen(start)]
fn keep_panic_messages() {
    std::panic::set_hook(Box::new(|panic| PANIC.set(Some(panic.to_string()))));
}

/// The message of the panic that has just trapped, if it was one.
#[wasm_bindgen(js_name = takePanic)]
pub fn take_panic() -> Option<String> {
    PANIC.take()
}
