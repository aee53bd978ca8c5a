//! A RecastDemo `.gset` file.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(set) = recast::GeometrySet::from_bytes(bytes) {
        set.settings.validate().expect("settings that are read are valid");
    }
});
