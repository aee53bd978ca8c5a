//! Levels made by code, as OBJ text in metres with Y up: the small ones that are kept in
//! `assets`, and seeded ones of any size.

mod citadel;
mod large;
mod model;
mod small;

use std::path::{Path, PathBuf};

pub use large::Generator;

/// The reference levels, each with the text of `assets/NAME.obj`.
pub fn reference() -> [(&'static str, String); 3] {
    [("citadel", citadel::citadel()), ("course", small::course()), ("hills", small::hills())]
}

/// The folder that holds the reference levels.
pub fn assets() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("assets")
}
