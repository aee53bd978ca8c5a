//! Writes the JavaScript that calls a WebAssembly module, and its types.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        bail!("usage: navmesh-web-bindgen MODULE.wasm FOLDER");
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(true)
        .generate_output()?;

    // The mutable globals are the pointers of Rust's stack and of wasm-bindgen's stack of arguments.
    // A trap leaves them where they were, and `js/call.ts` puts them back.
    let wasm = output.wasm_mut();
    for global in wasm.globals.iter().filter(|global| global.mutable) {
        wasm.exports.add(&format!("stack{}", global.id().index()), global.id());
    }
    output.emit(folder)
}
