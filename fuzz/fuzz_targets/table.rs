//! The command's lists of agents and traces. The command is no library, so its reader is compiled in here.

#![no_main]

use std::path::Path;

#[path = "../../crates/cli/src/commands/crowd/table.rs"]
mod table;

mod files {
    pub(crate) use navmesh_fuzz::text_of_path as read_text;
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = table::read(Path::new(text), ["x", "target_y", "mass"], &[1.0], |_, values| {
        assert!(values.iter().all(|value| value.is_finite()));
        Ok(())
    });
});
