//! A height map. Its first byte gives the layout that a raw one has.

#![no_main]

use recast::{HeightMapSettings, RawSample, Scene};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&layout, bytes)) = bytes.split_first() else { return };
    let samples = [RawSample::U8, RawSample::U16, RawSample::U16Be, RawSample::F32];
    let mut settings = HeightMapSettings::new([1.0; 2], [0.0, 9.0]);
    settings.sample = Some(samples[usize::from(layout % 4)]);
    settings.columns = usize::from(layout / 4).checked_sub(1);
    let _ = Scene::from_height_map(bytes, &settings);
});
