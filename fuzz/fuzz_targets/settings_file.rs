//! A settings file.

#![no_main]

use recast::SettingsFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(file) = SettingsFile::from_toml(text) {
        file.mark(&mut navmesh_fuzz::level());
        if let Ok(written) = file.to_toml() {
            SettingsFile::from_toml(&written).expect("what is written is read");
        }
    }
});
