//! The PLY and STL readers, on files put together here.

use recast::{Level, Scene, Vec3};

use crate::{areas, assert_refused, bounds};

const SQUARE: [[f32; 3]; 4] = [[0., 0., 0.], [0., 0., 2.], [2., 0., 2.], [2., 0., 0.]];
const PLY: &str = "ply\nformat ascii 1.0\ncomment Café\nelement vertex 4\nproperty float x\n\
    property float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\n\
    end_header\n0 0 0\n0 0 2\n2 0 2\n2 0 0\n4 0 1 2 3\n";
const STL: &str = "solid Near\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 0 0 2\n\
    vertex 2 0 2\nendloop\nendfacet\nendsolid Near\nSOLID Far side\nfacet normal nan nan nan\n\
    outer loop\nvertex 0 0 0\nvertex 2 0 2\nvertex 2e0 0 0\nendloop\nendfacet\nendsolid\n";

fn ply(bytes: impl AsRef<[u8]>) -> recast::Result<Level> {
    Scene::from_ply(bytes.as_ref())?.flatten(&Default::default())
}

fn stl(bytes: impl AsRef<[u8]>) -> recast::Result<Level> {
    Scene::from_stl(bytes.as_ref())?.flatten(&Default::default())
}

#[track_caller]
fn assert_square(level: recast::Result<Level>) {
    let level = level.unwrap();
    assert_eq!(
        (areas(&level), bounds(&level)),
        (vec![Vec3::Y * 2.0; 2], [[0.0; 3], [2.0, 0.0, 2.0]])
    );
}

fn saved_forms(text: &str) -> [Vec<u8>; 7] {
    let marked = format!("\u{feff}{text}");
    [
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n\n").into(),
        text.chars().map(|letter| letter as u8).collect(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
    ]
}

fn binary_stl(header: &str, count: u32) -> Vec<u8> {
    let mut bytes = [format!("{header:80}").as_bytes(), &count.to_le_bytes()].concat();
    for corners in [[0, 0, 1, 2], [0, 0, 2, 3]] {
        bytes.extend(corners.iter().flat_map(|&corner| SQUARE[corner]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}

#[test]
fn text_reads_alike_however_it_was_saved() {
    saved_forms(PLY).into_iter().for_each(|form| assert_square(ply(form)));
    saved_forms(STL).into_iter().for_each(|form| assert_square(stl(form)));
}

#[test]
fn binary_ply_may_have_any_order_types_and_other_properties() {
    for (name, is_big) in [("little", false), ("big", true)] {
        let mut bytes = format!(
            "ply\r\nformat binary_{name}_endian 1.0\r\nelement face 1\r\nproperty uchar red\r\n\
             property list uchar ushort vertex_index\r\nelement nothing 99999999999\r\n\
             element vertex 5\r\nproperty short z\r\nproperty double x\r\nproperty float y\r\nend_header\r\n"
        ).into_bytes();
        let mut put = |value: &[u8]| match is_big {
            true => bytes.extend(value.iter().rev()),
            false => bytes.extend(value),
        };
        put(b"\n");
        put(&[4]);
        (0..4u16).for_each(|index| put(&index.to_le_bytes()));
        for [x, y, z] in SQUARE.into_iter().chain([[f32::NAN; 3]]) {
            put(&(z as i16 - 2).to_le_bytes());
            put(&f64::from(x).to_le_bytes());
            put(&y.to_le_bytes());
        }
        let level = ply(&bytes).unwrap();
        assert_eq!(
            (areas(&level), bounds(&level)),
            (vec![Vec3::Y * 2.0; 2], [[0., 0., -2.], [2., 0., 0.]])
        );
        assert_refused(ply(&bytes[..bytes.len() - 1]), "vertex 5 of 5: the file is cut short");
    }
}

#[test]
fn ply_strips_keep_their_winding() {
    assert_square(ply(PLY.replace("face", "tristrips").replace("4 0 1 2 3", "7 1 2 0 3 -1 0 1")));
}

#[test]
fn a_wrong_ply_is_refused_with_its_cause() {
    for (from, to, cause) in [
        ("face 1", "face 0", "a point cloud, with 4 points"),
        ("vertex_indices", "corners", "no list named vertex_indices"),
        ("float z", "float w", "no vertices with x, y and z"),
        ("vertex 4", "vertex 400000000", "too many vertices"),
        ("vertex 4", "vertex 5", "line 15: vertex 5 of 5: it has more"),
        ("2 3\n", "2 4\n", "line 15: face 1 of 1: it uses vertex 4"),
        ("2 3\n", "2 3\n3 0 1 2\n", "line 16: the file has more records"),
        ("2 0 2", "2,0 0 2", "line 13: vertex 3 of 4: \"2,0\" is not a number"),
        ("2 0 2", "nan 0 2", "vertex 2, which is not finite"),
        ("float y", "real y", "line 6: \"real\" is not a type"),
        ("ply\n", "", "begins with the line"),
    ] {
        assert_refused(ply(PLY.replace(from, to)), cause);
    }
}

#[test]
fn stl_solids_are_nodes_and_a_binary_header_may_say_anything() {
    let level = stl(STL).unwrap();
    assert!(level.parts().iter().map(|part| part.name()).eq([Some("Near"), Some("Far side")]));
    assert_square(stl(binary_stl("solid as some exporters begin", 2)));
    assert_square(stl(binary_stl("from a pipe", 0)));
    assert_square(stl([binary_stl("solid, and padded", 2), vec![0; 7]].concat()));
}

#[test]
fn a_wrong_stl_is_refused_with_its_cause() {
    assert_refused(stl(binary_stl("solid", 4_000_000_000 >> 8)), "the file holds 2");
    assert_refused(stl(STL.strip_suffix("endsolid\n").unwrap()), "cut short");
    assert_refused(stl(STL.replace("vertex 0 0 2\n", "")), "line 6: a facet needs three");
    assert_refused(stl(STL.replace("2e0", "2,0")), "line 15: \"2,0\" is not a number");
    assert_refused(stl(""), "empty");
}

#[test]
fn damage_anywhere_gives_a_level_or_an_error() {
    for file in [PLY.into(), STL.into(), binary_stl("", 2)] {
        for (place, byte) in
            (0..file.len()).flat_map(|place| [0, b'9', b' ', b'\n', 255].map(|byte| (place, byte)))
        {
            let mut bytes: Vec<u8> = file.clone();
            bytes[place] = byte;
            for level in [&bytes, &bytes[..place]]
                .into_iter()
                .flat_map(|bytes| [ply(bytes), stl(bytes)])
                .flatten()
            {
                assert!(level.triangles().len() <= 2);
            }
        }
    }
}
