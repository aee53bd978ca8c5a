//! Lists the README and every page of the manual for `src/manual.rs`, so that a new page is
//! tested without being named anywhere.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    println!("cargo::rerun-if-changed={}", root.join("docs").display());

    let mut pages = vec![root.join("README.md")];
    for entry in fs::read_dir(root.join("docs"))? {
        pages.push(entry?.path());
    }
    pages.retain(|page| page.is_file() && page.extension().is_some_and(|end| end == "md"));
    // It needs Bevy, so `cargo xtask test bevy` runs it.
    pages.retain(|page| !page.ends_with("bevy.md"));
    pages.sort();

    let module = |page: &PathBuf| {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        format!("#[doc = include_str!({page:?})]\nmod {}_page {{}}\n", name.replace('-', "_"))
    };
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("pages.rs"), pages.iter().map(module).collect::<String>())
}
