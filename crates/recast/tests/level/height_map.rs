//! Height maps of three samples by two.

use png::{BitDepth, ColorType};
use recast::{HeightMapSettings, Level, RawSample, Scene, Vec3};

use crate::{areas, assert_refused};

/// In fifths of white.
const SAMPLES: [u8; 6] = [0, 1, 2, 0, 0, 5];

fn read(bytes: &[u8], columns: Option<usize>, sample: Option<RawSample>) -> recast::Result<Level> {
    let mut settings = HeightMapSettings::new([2.0, 3.0], [-10.0, 40.0]);
    (settings.columns, settings.sample) = (columns, sample);
    Scene::from_height_map(bytes, &settings)?.flatten(&Default::default())
}

fn picture(colour: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 3, 2);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn every_form_gives_the_same_terrain() {
    // The low byte differs from the high one, so that their order shows.
    let words = SAMPLES.map(|fifths| (u16::from(fifths) * 13107).saturating_sub(1));
    let (bytes, big) = (SAMPLES.map(|fifths| fifths * 51), words.map(u16::to_be_bytes).concat());
    let floats = SAMPLES.map(|fifths| (f32::from(fifths) / 5.0).to_le_bytes()).concat();
    let grey = bytes.map(|byte| [byte, byte, byte, 9]).concat();
    let expected = [[0, -10, 0], [2, 0, 0], [4, 10, 0], [0, -10, 3], [2, -10, 3], [4, 40, 3]];
    for level in [
        read(&picture(ColorType::Grayscale, BitDepth::Sixteen, &big), None, None),
        read(&picture(ColorType::Rgba, BitDepth::Eight, &grey), None, None),
        read(&words.map(u16::to_le_bytes).concat(), Some(3), None),
        read(&big, Some(3), Some(RawSample::U16Be)),
        read(&bytes, Some(3), Some(RawSample::U8)),
        read(&floats, Some(3), Some(RawSample::F32)),
    ] {
        let level = level.unwrap();
        assert_eq!(areas(&level).iter().map(|area| area.y).collect::<Vec<_>>(), [3.0; 4]);
        for (vertex, expected) in level.vertices().iter().zip(expected) {
            assert!(vertex.abs_diff_eq(Vec3::from(expected.map(|n| n as f32)), 0.002), "{vertex}");
        }
    }
}

#[test]
fn a_wrong_height_map_is_refused_with_its_cause() {
    assert_refused(read(&[0; 12], None, None), "12 bytes do not make a square of samples");
    assert_refused(read(&[0; 12], Some(4), None), "rows of 4");
    assert_refused(read(&[0; 12], Some(0), None), "rows of 0");
    assert_refused(read(&[], None, None), "at least 2 by 2");
    assert_refused(read(&[255; 16], None, Some(RawSample::F32)), "sample 1 of row 1");
    let red = picture(ColorType::Rgb, BitDepth::Eight, &[[255, 0, 0]; 6].concat());
    assert_refused(read(&red, None, None), "in colour");
    assert_refused(read(&red[..40], None, None), "not a valid PNG");
    let mut huge = red.clone();
    huge[16..24].copy_from_slice(&[8000u32.to_be_bytes(); 2].concat());
    let checksum = crc32fast::hash(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert_refused(read(&huge, None, None), "too many samples");
}
