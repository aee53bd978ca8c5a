//! The reference levels in `assets`.

use std::fs;

use anyhow::Result;
use benches::levels;

/// Writes every reference level from its model.
pub(crate) fn write() -> Result<()> {
    for (name, text) in levels::reference() {
        fs::write(levels::assets().join(format!("{name}.obj")), text)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_files_are_what_the_models_give() {
        for (name, text) in levels::reference() {
            let kept = fs::read_to_string(levels::assets().join(format!("{name}.obj"))).unwrap();
            assert!(kept.lines().eq(text.lines()), "{name}.obj differs: run `cargo xtask assets`");
        }
    }
}
