//! The command's query files. The command is no library, so its reader is compiled in here.

#![no_main]

use std::path::Path;

use navmesh_fuzz::text_of_path as read_text;

#[path = "../../crates/cli/src/files/queries.rs"]
#[allow(dead_code)]
mod queries;

mod arguments {
    pub(crate) fn number(text: &str) -> Result<f32, String> {
        text.parse().map_err(|_| text.to_owned())
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = queries::read(Path::new(text));
});
