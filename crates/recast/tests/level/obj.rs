//! The OBJ reader.

use proptest::prelude::*;
use recast::{Level, LevelSettings, Scene, Selector, Vec3};

use crate::{areas, assert_refused, bounds, seeded};

const SQUARE: &str = "v 0 0 0\nv 0 0 2\nv 2 0 2\nv 2 0 0\n";

fn read(bytes: impl AsRef<[u8]>) -> recast::Result<Level> {
    Scene::from_obj(bytes.as_ref())?.flatten(&LevelSettings::default())
}

fn face(plan: &[(f32, f32)]) -> Level {
    let vertices: String = plan.iter().map(|(x, z)| format!("v {x} 0 {z}\n")).collect();
    let corners: String = (1..=plan.len()).map(|number| format!(" {number}")).collect();
    read(format!("{vertices}f{corners}")).unwrap()
}

#[test]
fn every_spelling_of_a_face_reads_alike() {
    let plain = read(format!("{SQUARE}f 1 2 3 4")).unwrap();
    assert_eq!(areas(&plain), [Vec3::Y * 2.0; 2]);
    for face in [
        "f -4 -3 -2 -1",
        "f 1/1 2//7 3/1/1 4/",
        "f 1 2 \\\n 3\\\n4",
        "\tf\t1  2 3 4 # floor",
        "f 1 2\nl 1 2\nf 1 2 3 4",
    ] {
        assert_eq!(read(format!("{SQUARE}{face}")).unwrap(), plain, "{face}");
    }
    assert_eq!(read(format!("f 1 2 3 4\n{SQUARE}")).unwrap(), plain);
    assert_eq!(read(format!("# from C:\\levels\\\n{SQUARE}f 1 2 3 4")).unwrap(), plain);
}

#[test]
fn encodings_and_line_endings_do_not_matter() {
    let text = format!("o Café\n{SQUARE}f 1 2 \\\n3 4\n");
    let marked = format!("\u{feff}{text}");
    let forms = [
        text.replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', " \t\n").into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.into_bytes(),
    ];
    for form in forms {
        assert_eq!(read(form).unwrap(), read(&text).unwrap());
    }
}

#[test]
fn errors_give_the_line() {
    for (line, cause) in [
        ("f 1 2 9", "line 5: a face uses vertex 9, but the file has only 4"),
        ("f 0 1 2", "line 5: a face uses vertex 0"),
        ("f -5 1 2", "line 5: a face uses vertex -5"),
        ("f 1 2 x", "line 5: \"x\" is not a vertex number"),
        ("v 1 2", "line 5: a vertex needs three numbers"),
        ("v 1 nan 2", "line 5: \"nan\" is not a finite number"),
        ("v 1,5 0 2", "decimals with a point"),
        ("v,1,0,2", "line 5"),
    ] {
        assert_refused(read(format!("{SQUARE}{line}")), cause);
    }
    assert_refused(read("<html>\n</html>"), "line 1");
    assert_refused(read(b"v\0 \x001\0"), "UTF-16");
    assert_refused(Level::load("no-such-level.obj"), "no-such-level.obj");
    assert_refused(Level::load("level.map"), ".glb");
}

#[test]
fn a_file_without_faces_is_an_empty_level() {
    assert_eq!(read("").unwrap().bounds(), None);
    assert_eq!(read(format!("{SQUARE}l 1 2")).unwrap().bounds(), None);
}

#[test]
fn faces_can_be_had_whole() {
    let file =
        recast::ObjFaces::from_bytes(format!("{SQUARE}f 1 2 3 4\n\nf -1 1 2").as_bytes()).unwrap();
    assert_eq!(file.faces().collect::<Vec<_>>(), [(5, &[0, 1, 2, 3][..]), (7, &[3, 0, 1])]);
}

#[test]
fn objects_and_groups_are_nodes() {
    let text = format!(
        "{SQUARE}v 9 0 0\no House\ng Ground floor\nusemtl Material #25\nf 1 2 3\ng Roof\nf 1 3 4\n\
         o Pond\nusemtl Water\nf 1 3 5"
    );
    let scene = Scene::from_obj(text.as_bytes()).unwrap();
    let mut settings = LevelSettings::default();
    let mut level = scene.flatten(&settings).unwrap();
    assert_eq!(level.set_area(Selector::Node("House"), 3), 2);
    assert_eq!(level.set_walkable(Selector::Material("Wat*"), false), 1);
    let parts: Vec<_> = level
        .parts()
        .iter()
        .map(|p| (p.name().unwrap(), p.material().unwrap(), p.area(), p.is_walkable()))
        .collect();
    assert_eq!(
        parts,
        [
            ("Ground floor", "Material #25", 3, true),
            ("Roof", "Material #25", 3, true),
            ("Pond", "Water", 0, false)
        ]
    );
    (settings.only, settings.exclude) = (vec!["House".into()], vec!["Roof".into()]);
    let level = scene.flatten(&settings).unwrap();
    assert_eq!((level.triangles().len(), bounds(&level)), (1, [[0.0; 3], [2.0, 0.0, 2.0]]));
}

#[test]
fn concave_faces_are_covered_exactly_from_any_first_corner() {
    let dart = vec![(0., 0.), (2., 4.), (4., 0.), (2., 1.)];
    let comb = vec![
        (0., 0.),
        (0., 3.),
        (1., 3.),
        (1., 1.),
        (2., 1.),
        (2., 3.),
        (3., 3.),
        (3., 1.),
        (3., 0.),
        (1., 0.),
    ];
    let frame = vec![
        (0., 0.),
        (0., 3.),
        (3., 3.),
        (3., 0.),
        (0., 0.),
        (1., 1.),
        (2., 1.),
        (2., 2.),
        (1., 2.),
        (1., 1.),
    ];
    for (mut plan, area) in [(dart, 6.0), (comb, 7.0), (frame, 8.0)] {
        for _ in 0..plan.len() {
            plan.rotate_left(1);
            let areas = areas(&face(&plan));
            assert_eq!(areas.len(), plan.len() - 2);
            assert!(areas.iter().all(|area| area.y >= 0.0), "{plan:?}");
            assert_eq!(areas.iter().sum::<Vec3>().y, area);
        }
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_quick_way_reads_as_the_general_one(
        keyword in "[vf]",
        rest in r"( ([1-4]|[0-9]{1,11}|[1-4]/[0-9/]{0,3}|[-+1-4.e/#\t\\]{0,3})){2,4}",
    ) {
        // Only a keyword in lower case takes the quick way.
        let [quick, general] = [keyword.clone(), keyword.to_uppercase()].map(|keyword| {
            let text = format!("{SQUARE}{keyword}{rest}\nv 7 7 7\nf 1 2 5");
            read(text).map_err(|error| error.to_string())
        });
        prop_assert_eq!(quick, general);
    }

    #[test]
    fn no_triangle_of_a_jagged_face_is_turned_over(depths in prop::collection::vec((1u8..6, 1u8..6), 2..20)) {
        let near = (0u8..).zip(&depths).map(|(x, depth)| (f32::from(x), f32::from(depth.0)));
        let far: Vec<_> = (0u8..).zip(&depths).map(|(x, depth)| (f32::from(x), -f32::from(depth.1))).collect();
        let plan: Vec<_> = near.chain(far.into_iter().rev()).collect();
        prop_assert!(areas(&face(&plan)).iter().all(|area| area.y >= 0.0));
    }

    #[test]
    fn any_face_gives_two_triangles_fewer_than_its_corners(plan in prop::collection::vec((0u8..4, 0u8..4), 3..30)) {
        let plan: Vec<_> = plan.into_iter().map(|(x, z)| (f32::from(x), f32::from(z))).collect();
        prop_assert_eq!(face(&plan).triangles().len(), plan.len() - 2);
    }
}

#[test]
fn each_word_after_g_is_a_group() {
    let text = format!("{SQUARE}o Old house\ng pPlane1 Decor\nf 1 2 3\ng Floor\nf 1 3 4");
    let scene = Scene::from_obj(text.as_bytes()).unwrap();
    for (excluded, left) in [("Decor", 1), ("pPlane1 Decor", 1), ("house", 2)] {
        let mut settings = LevelSettings::default();
        settings.exclude.push(excluded.into());
        assert_eq!(scene.flatten(&settings).unwrap().triangles().len(), left, "{excluded}");
    }
    assert_eq!(read(text).unwrap().set_area(Selector::Node("Dec*"), 1), 1);
}

#[test]
fn a_name_that_is_not_utf_8_takes_no_line_with_it_and_is_warned_of() {
    for keyword in ["o", "g", "usemtl"] {
        let name = [keyword.as_bytes(), b" \x95\\\n"].concat();
        let level = read([&name, SQUARE.as_bytes(), b"f 1 2 3 4"].concat()).unwrap();
        assert_eq!(areas(&level), [Vec3::Y * 2.0; 2]);
        assert_eq!(level.warnings(2.0), [recast::LevelWarning::NamesNotUtf8]);
    }
    let level = read([b"# \xfc\ng a \\\nb\n", SQUARE.as_bytes(), b"f 1 2 3 4"].concat()).unwrap();
    assert_eq!((level.parts()[0].name(), level.warnings(2.0)), (Some("a  b"), vec![]));
}
