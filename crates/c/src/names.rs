//! Constants as words, for logs. Each list is in the order of its enum.

use std::ffi::{CStr, c_char};

fn name(number: u32, names: &[&'static CStr]) -> *const c_char {
    names.get(number as usize).unwrap_or(&c"unknown").as_ptr()
}

/// A `navmesh_path_status` as a word that lasts, such as "off_mesh".
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_status_name(status: u32) -> *const c_char {
    name(status, &[c"complete", c"unreachable", c"unloaded", c"budget_spent", c"off_mesh"])
}

/// The same for a `navmesh_state`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_state_name(state: u32) -> *const c_char {
    name(
        state,
        &[
            c"idle",
            c"planning",
            c"walking",
            c"on_link",
            c"arrived",
            c"blocked",
            c"unreachable",
            c"off_mesh",
            c"paused",
            c"unloaded",
        ],
    )
}

/// The same for a `navmesh_event_kind`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_event_kind_name(kind: u32) -> *const c_char {
    name(
        kind,
        &[
            c"arrived",
            c"unreachable",
            c"unloaded",
            c"blocked",
            c"target_lost",
            c"off_mesh",
            c"displaced",
            c"link_started",
            c"link_finished",
            c"link_cancelled",
            c"area_ahead",
            c"area_entered",
            c"area_left",
            c"area_cancelled",
            c"dock_crossed",
        ],
    )
}
