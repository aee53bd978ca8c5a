//! DetourTileCache sets, written here from functions that give each cell's ground.

use proptest::prelude::*;
use recast::{Vec3, bake_tile_cache};

const SIZE: i32 = 8;
const ORIGIN: Vec3 = Vec3::new(100.0, -5.0, -30.0);
const STEPS: [[i32; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// A layer's height in voxels and its area, at a cell of the world.
type Ground<'a> = &'a dyn Fn(i32, i32) -> Option<[u8; 2]>;

fn planes(layers: &[Ground<'_>], layer: usize, column: i32) -> Vec<u8> {
    let mut planes = [Vec::new(), Vec::new(), Vec::new()];
    for (x, z) in (0..SIZE * SIZE).map(|cell| (column * SIZE + cell % SIZE, cell / SIZE)) {
        let ([height, area], mut ways) = (layers[layer](x, z).unwrap_or([0xff, 0]), 0);
        for (direction, [to_x, to_z]) in
            STEPS.map(|step| [x + step[0], z + step[1]]).into_iter().enumerate()
        {
            for (other, ground) in layers.iter().enumerate() {
                if ground(to_x, to_z).is_some_and(|[there, _]| there.abs_diff(height) <= 1) {
                    let is_same = other == layer && to_x.div_euclid(SIZE) == column;
                    ways |= if is_same { 1 } else { 0x10 } << direction;
                }
            }
        }
        planes.iter_mut().zip([height, area, ways]).for_each(|(plane, byte)| plane.push(byte));
    }
    planes.concat()
}

/// Two columns of cells that are 1 wide and 0.5 high, for an agent that climbs 0.5.
fn set(layers: &[Ground<'_>], order: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let ints = |numbers: &[u32]| numbers.iter().flat_map(|&it| order(it)).collect::<Vec<_>>();
    let floats = |numbers: &[f32]| numbers.iter().flat_map(|it| order(it.to_bits())).collect();
    let mut parts: Vec<Vec<u8>> = vec![
        ints(&[0x5453_4554, 1, 2 * layers.len() as u32]),
        [floats(&ORIGIN.to_array()), floats(&[8.0, 8.0]), ints(&[16, 256])].concat(),
        [floats(&ORIGIN.to_array()), floats(&[1.0, 0.5]), ints(&[8, 8])].concat(),
        [floats(&[2.0, 0.5, 0.5, 0.0]), ints(&[16, 128])].concat(),
    ];
    for (column, layer) in (0..2).flat_map(|x| (0..layers.len()).map(move |layer| (x, layer))) {
        let low = ORIGIN + Vec3::X * (column * SIZE) as f32;
        let mut bytes = ints(&[0x4454_4c52, 1, column as u32, 0, layer as u32]);
        bytes.extend([low, low + 8.0].map(|corner| floats(&corner.to_array())).concat());
        bytes.extend([0, 0, 0, 0, 8, 8, 0, 7, 0, 7, 0, 0]);
        for run in planes(layers, layer, column).chunks(32) {
            bytes.push(run.len() as u8 - 1);
            bytes.extend(run);
        }
        parts.extend([ints(&[1, bytes.len() as u32]), bytes]);
    }
    parts.concat()
}

/// A floor of 16 by 8 with a pond. Its last two rows rise along x to a deck 3 high, which is a layer
/// of its own from x = 10 on and covers the floor there.
fn house(order: fn(u32) -> [u8; 4]) -> Vec<u8> {
    let within = |x, z| (0..16).contains(&x) && (0..8).contains(&z);
    let floor = |x: i32, z: i32| match z {
        _ if !within(x, z) => None,
        6.. => (x < 10).then_some([(x - 3).max(0) as u8, 63]),
        5 if x > 2 => None,
        _ => Some([0, if x < 2 && z < 2 { 1 } else { 63 }]),
    };
    set(&[&floor, &|x, z| (within(x, z) && x >= 10).then_some([6, 63])], order)
}

#[test]
fn layers_become_one_mesh_on_the_set_s_grid() {
    for order in [u32::to_le_bytes, u32::to_be_bytes] {
        let mesh = bake_tile_cache(&house(order)).unwrap();
        assert_eq!((mesh.tile_count(), mesh.validate()), (2, vec![]));
        assert_eq!((mesh.settings().origin, mesh.settings().agent_radius), (ORIGIN, 0.5));
        assert_eq!(mesh.plan_area(), 80.0 + 3.0 + 20.0 + 48.0);
        let area = |x, z| {
            let place = mesh.nearest(ORIGIN + Vec3::new(x, 0.0, z)).unwrap();
            mesh.polygon(place.polygon).unwrap().area()
        };
        assert_eq!([area(1.0, 1.0), area(4.0, 1.0)], [1, 0]);

        let [below, above] = [0.0, 3.0].map(|y| ORIGIN + Vec3::new(14.0, y, 1.0));
        let path = mesh.find_path(below, above);
        assert!(path.is_complete() && path.points().last() == Some(&above));
        // By the corners (3, 5), (3, 6) and (10, 6).
        let length = 137_f32.sqrt() + 1.0 + 7.0 + 41_f32.sqrt();
        assert!((path.plan_length() - length).abs() < 0.01, "{:?}", path.points());
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let sound = house(u32::to_le_bytes);
    assert!((0..sound.len()).all(|length| bake_tile_cache(&sound[..length]).is_err()));
    for (at, number, words) in [
        (4, 2, "set of version 2,"),
        (4, 0x8801, "without C compatibility"),
        (8, u32::MAX, "too many cells"),
        (52, 0, "cell_size"),
        (60, 9, "9 by 8 cells"),
        (104, 3, "layer 1 of 4: this is a tile cache layer of version 3"),
        (156, u32::MAX, "not compressed with FastLZ"),
    ] {
        let mut bytes = sound.clone();
        bytes[at..at + 4].copy_from_slice(&u32::to_le_bytes(number));
        let error = bake_tile_cache(&bytes).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    let nothing: Ground<'_> = &|_, _| None;
    let error = bake_tile_cache(&set(&[nothing; 65], u32::to_le_bytes)).unwrap_err();
    assert!(error.to_string().contains("too many layers"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_ground_keeps_its_area(cells in prop::collection::vec(0..8_u8, 256)) {
        let ground = |layer: i32, x, z| {
            let is_within = (0..16).contains(&x) && (0..8).contains(&z);
            let cell = is_within.then(|| cells[(128 * layer + 16 * z + x) as usize]);
            cell.filter(|&cell| cell > 1).map(|cell| [cell % 2 + 8 * layer as u8, 63])
        };
        let bytes = set(&[&|x, z| ground(0, x, z), &|x, z| ground(1, x, z)], u32::to_le_bytes);
        let mesh = bake_tile_cache(&bytes).unwrap();
        prop_assert_eq!(mesh.plan_area() as usize, cells.iter().filter(|&&cell| cell > 1).count());
        prop_assert_eq!(mesh.validate(), []);
    }

    #[test]
    fn damage_gives_an_error_or_a_mesh(changes in prop::collection::vec((0..1140_usize, any::<u8>()), 1..12)) {
        let mut bytes = house(u32::to_le_bytes);
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        if let Ok(mesh) = bake_tile_cache(&bytes) {
            prop_assert!(mesh.plan_area().is_finite());
        }
    }
}
