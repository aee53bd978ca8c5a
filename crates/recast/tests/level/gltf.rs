//! The glTF reader, on files put together here.

use base64::Engine;
use meshoptimizer_rs::codec::{self, ExpMode, IndexEncoding, VertexEncoding};
use meshoptimizer_rs::{Limits, Workspace};
use recast::{Level, LevelSettings, Scene, Vec3};
use serde_json::{Value, json};

use crate::{areas, assert_refused, bounds};

const SQUARE: [f32; 12] = [0., 0., 0., 0., 0., 2., 2., 0., 2., 2., 0., 0.];

/// A square of 2 by 2 that faces up, for tests to change.
struct File {
    json: Value,
    binary: Vec<u8>,
}

impl File {
    fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "Floor", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
            "materials": [{"name": "Grass", "normalTexture": {"index": 5}}],
            "images": [{"uri": "missing.png"}],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                {"bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR"},
            ],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut file = Self { json, binary: Vec::new() };
        file.view(&floats(&SQUARE));
        file.view(&[0, 1, 2, 0, 2, 3]);
        file
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let views = self.json["bufferViews"].as_array_mut().unwrap();
        views
            .push(json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()}));
        self.binary.extend(bytes);
        views.len() - 1
    }

    fn accessor(&mut self, accessor: Value) -> usize {
        let accessors = self.json["accessors"].as_array_mut().unwrap();
        accessors.push(accessor);
        accessors.len() - 1
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn glb(&self) -> Vec<u8> {
        let text = self.json.to_string();
        let word = |value: usize| (value as u32).to_le_bytes();
        let json = [&word(text.len()), b"JSON".as_slice(), text.as_bytes()].concat();
        let binary = [&word(self.binary.len()), b"BIN\0".as_slice(), &self.binary].concat();
        [b"glTF".as_slice(), &word(2), &word(12 + json.len() + binary.len()), &json, &binary]
            .concat()
    }

    fn read(&self) -> recast::Result<Level> {
        read(&self.glb(), None)
    }
}

fn read(bytes: &[u8], scene: Option<&str>) -> recast::Result<Level> {
    Scene::from_gltf(bytes, scene, |_| Err(std::io::ErrorKind::NotFound.into()))?
        .flatten(&LevelSettings::default())
}

fn floats(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

#[track_caller]
fn assert_square(level: recast::Result<Level>) {
    let level = level.unwrap();
    assert_eq!(
        (areas(&level), bounds(&level)),
        (vec![Vec3::Y * 2.0; 2], [[0.0; 3], [2.0, 0.0, 2.0]])
    );
    assert_eq!(
        (level.parts()[0].name(), level.parts()[0].material()),
        (Some("Floor"), Some("Grass"))
    );
}

#[test]
fn buffers_may_be_in_the_container_embedded_or_external() {
    let mut file = File::square();
    assert_square(file.read());
    let encoded = base64::engine::general_purpose::STANDARD.encode(&file.binary);
    file.json["buffers"] = json!([{"uri": format!("data:application/octet-stream;base64,{encoded}")}, {"uri": "unused"}]);
    assert_square(read(format!("\u{feff}{}", file.json).as_bytes(), None));

    file.json["buffers"][0]["uri"] = json!("my%20level.bin");
    let text = file.json.to_string();
    assert_refused(read(text.as_bytes(), None), "\"my level.bin\"");
    let scene = Scene::from_gltf(text.as_bytes(), None, |_| Ok(file.binary.clone())).unwrap();
    assert_square(scene.flatten(&LevelSettings::default()));
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let mut file = File::square();
    file.json["accessors"][1]["bufferView"] = file.view(&[1, 2, 0, 3]).into();
    file.json["accessors"][1]["count"] = json!(4.0);
    file.primitive()["mode"] = json!(5);
    assert_square(file.read());
    file.primitive()["mode"] = json!(6);
    file.primitive()["indices"] = Value::Null;
    assert_square(file.read());
    file.primitive()["mode"] = json!(1);
    assert_eq!(file.read().unwrap().bounds(), None);
}

#[test]
fn a_flipped_floor_faces_up_only_if_its_material_is_double_sided() {
    let mut file = File::square();
    file.json["materials"][0]["doubleSided"] = json!(true);
    assert_square(file.read());
    file.json["accessors"][1]["bufferView"] = file.view(&[0, 2, 1, 0, 3, 2]).into();
    assert_square(file.read());
    file.json["materials"][0]["doubleSided"] = json!(false);
    assert_eq!(areas(&file.read().unwrap()), [Vec3::Y * -2.0; 2]);
}

#[test]
fn positions_may_be_quantised_and_interleaved() {
    let mut file = File::square();
    let element =
        |point: &[f32]| [7, point[0] as i16 / 2 * i16::MAX, 0, point[2] as i16 / 2 * i16::MAX];
    let view = file
        .view(&SQUARE.chunks(3).flat_map(element).flat_map(i16::to_le_bytes).collect::<Vec<u8>>());
    file.json["bufferViews"][view]["byteStride"] = json!(8);
    file.json["accessors"][0] = json!({"bufferView": view, "byteOffset": 2, "componentType": 5122, "normalized": true, "count": 4, "type": "VEC3"});
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    assert_square(file.read());
}

#[test]
fn sparse_values_replace_zeros() {
    let mut file = File::square();
    let indices = json!({"bufferView": file.view(&[1, 2, 3]), "componentType": 5121});
    let sparse =
        json!({"count": 3, "indices": indices, "values": {"bufferView": 0, "byteOffset": 12}});
    file.json["accessors"][0] =
        json!({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse});
    assert_square(file.read());
}

#[test]
fn both_versions_of_meshopt_compression_decode() {
    let workspace = &mut Workspace::new(Limits::default());
    for (version, extension) in [(0, "EXT_meshopt_compression"), (1, "KHR_meshopt_compression")] {
        let filtered =
            codec::encode_filter_exp(4, 12, 15, &SQUARE, ExpMode::Separate, workspace).unwrap();
        let encoding = VertexEncoding::new(version, 2).unwrap();
        let vertices = codec::encode_vertex_buffer(&filtered, 4, 12, encoding, workspace).unwrap();
        let indices =
            codec::encode_index_buffer(&[0, 1, 2, 0, 2, 3], IndexEncoding::DEFAULT, workspace)
                .unwrap();
        let mut file = File::square();
        let streams =
            [(vertices, 4, 12, "ATTRIBUTES", "EXPONENTIAL"), (indices, 6, 2, "TRIANGLES", "NONE")];
        for (view, (bytes, count, stride, mode, filter)) in streams.into_iter().enumerate() {
            let stream = json!({
                "buffer": 0, "byteOffset": file.binary.len(), "byteLength": bytes.len(),
                "count": count, "byteStride": stride, "mode": mode, "filter": filter,
            });
            file.binary.extend(bytes);
            file.json["bufferViews"][view] =
                json!({"buffer": 1, "byteLength": 48, "extensions": {extension: stream}});
        }
        file.json["accessors"][1]["componentType"] = json!(5123);
        file.json["extensionsRequired"] = json!([extension]);
        assert_square(file.read());
    }
}

#[test]
fn draco_compression_decodes() {
    use draco_core::{
        DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder,
        PointAttribute, PointIndex,
    };
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, &floats(&SQUARE));
    let mut mesh = draco_core::Mesh::new();
    mesh.set_num_points(4);
    mesh.add_attribute(positions);
    for face in [[0, 1, 2], [0, 2, 3]] {
        mesh.add_face(face.map(PointIndex));
    }
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = File::square();
    let draco = json!({"bufferView": file.view(encoded.data()), "attributes": {"POSITION": 0}});
    file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": draco});
    file.json["accessors"][0]["bufferView"] = Value::Null;
    assert_square(file.read());
    file.json["bufferViews"][2]["byteLength"] = json!(20);
    assert_refused(file.read(), "Draco");
}

#[test]
fn instances_stand_within_their_node() {
    let mut file = File::square();
    let view = file.view(&floats(&[0.0, 0.0, 0.0, 10.0, 1.0, 0.0]));
    let translations = file
        .accessor(json!({"bufferView": view, "componentType": 5126, "count": 2, "type": "VEC3"}));
    file.json["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    // A quarter turn about Y, which takes X to -Z.
    file.json["nodes"][0]["rotation"] = json!([0, 0.707, 0, 0.707]);
    assert_eq!(bounds(&file.read().unwrap()), [[0.0, 0.0, -12.0], [2.0, 1.0, 0.0]]);
}

#[test]
fn a_scene_is_picked_by_default_by_name_or_by_index() {
    let mut file = File::square();
    let raised = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 5, 0, 1];
    file.json["nodes"] = json!([{"mesh": 0}, {"matrix": raised, "children": [0]}]);
    file.json["scenes"] =
        json!([{"name": "Cellar", "nodes": [0]}, {"nodes": [1]}, {"name": "Empty"}]);
    file.json["scene"] = json!(1);
    let height = |scene| read(&file.glb(), scene).unwrap().bounds().map(|[low, _]| low.y);
    assert_eq!(
        [None, Some("Cellar"), Some("1"), Some("Empty")].map(height),
        [Some(5.0), Some(0.0), Some(5.0), None]
    );
    assert_refused(read(&file.glb(), Some("Attic")), "Cellar");
}

#[test]
fn only_a_required_extension_that_may_affect_geometry_is_refused() {
    let mut file = File::square();
    file.json["extensionsRequired"] =
        json!(["KHR_texture_basisu", "KHR_materials_unlit", "KHR_lights_punctual"]);
    assert_square(file.read());
    file.json["extensionsRequired"] = json!(["ACME_curved_patches"]);
    assert_refused(file.read(), "ACME_curved_patches");
    assert_refused(read(br#"{"asset": {"version": "1.0"}, "nodes": {}}"#, None), "glTF 1.0");
}

#[test]
fn cycles_and_explosions_are_refused() {
    let mut file = File::square();
    file.json["nodes"] = json!([{"children": [1]}, {"children": [0]}]);
    assert_refused(file.read(), "cycle");
    let doubling = (1..100).map(|next| json!({"children": [next, next]}));
    file.json["nodes"] = doubling.chain([json!({"mesh": 0})]).collect();
    assert_refused(file.read(), "too many nodes");

    let scales = file.accessor(json!({"componentType": 5126, "count": 4e9, "type": "VEC3"}));
    file.json["nodes"] = json!([{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": scales}}}}]);
    assert_refused(file.read(), "too many instances");
    file.json["accessors"][scales]["count"] = json!(1e6);
    file.json["accessors"][1]["count"] = json!(3000);
    assert_refused(file.read(), "too many triangles");

    let mut file = File::square();
    file.json["accessors"][0] = json!({"componentType": 5126, "count": 2e8, "type": "VEC3"});
    assert_refused(file.read(), "without data");

    let mut file = File::square();
    let zeros = file.accessor(json!({"componentType": 5126, "count": 9e6, "type": "VEC3"}));
    file.json["nodes"] = json!([{"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": zeros}}}}]);
    assert_refused(file.read(), "without data");
    let doubling = (1..20).map(|next| json!({"children": [next, next]}));
    file.json["nodes"] = doubling.chain([json!({"name": "n".repeat(10_000)})]).collect();
    assert_refused(file.read(), "names");

    let mut file = File::square();
    let stream = json!({"buffer": 0, "byteLength": 1, "byteStride": 256, "count": 4e6, "mode": "ATTRIBUTES"});
    let view =
        json!({"buffer": 0, "byteLength": 1, "extensions": {"EXT_meshopt_compression": stream}});
    file.json["bufferViews"] = json!(vec![view; 5]);
    assert_refused(file.read(), "bytes in meshopt");
    file.json["bufferViews"].as_array_mut().unwrap().truncate(1);
    file.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"]["count"] = json!(5e6);
    assert_refused(file.read(), "bytes in one meshopt");
}

#[test]
fn damage_never_panics() {
    let whole = File::square().glb();
    for place in 0..whole.len() {
        assert!(read(&whole[..place], None).is_err(), "cut at {place}");
        for byte in [0, b'9', 0xff] {
            let mut damaged = whole.clone();
            damaged[place] = byte;
            assert!(read(&damaged, None).map_or(true, |level| level.triangles().len() <= 2));
        }
    }
}

#[test]
fn external_files_are_listed_without_being_opened() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut file = File::square();
    file.json["buffers"] =
        json!([{}, {"uri": "far%20away.bin"}, {"uri": "data:,abc"}, {"uri": "far away.bin"}]);
    std::fs::write(folder.join("external.GLB"), file.glb()).unwrap();
    let files = |name| Scene::external_files(folder.join(name));
    assert_eq!(files("external.GLB").unwrap(), [folder.join("far away.bin")]);
    assert!(files("missing.obj").unwrap().is_empty());
    assert_refused(files("missing.gltf"), "missing.gltf");
}

#[test]
fn a_flipped_patch_faces_up_among_sound_ones_but_a_closed_shape_keeps_its_underside() {
    let mut file = File::square();
    file.json["materials"][0]["doubleSided"] = json!(true);
    file.json["accessors"][1]["bufferView"] = file.view(&[0, 1, 2, 0, 3, 2]).into();
    assert_square(file.read());

    let pyramid = file.view(&floats(&[0., 0., 0., 0., 0., 2., 2., 0., 0., 0.5, 3., 0.5]));
    file.json["accessors"][0]["bufferView"] = pyramid.into();
    file.json["accessors"][1]["bufferView"] =
        file.view(&[0, 2, 1, 0, 1, 3, 1, 2, 3, 2, 0, 3]).into();
    file.json["accessors"][1]["count"] = json!(12);
    assert_eq!(areas(&file.read().unwrap())[0], Vec3::Y * -2.0);
}

impl File {
    fn floats(&mut self, shape: &str, count: usize, element: &[f32]) -> usize {
        let view = self.view(&floats(&element.repeat(count)));
        self.accessor(
            json!({"bufferView": view, "componentType": 5126, "count": count, "type": shape}),
        )
    }
}

#[test]
fn morph_targets_take_the_weights_of_the_node_or_else_of_the_mesh() {
    let mut file = File::square();
    let [up, along] = [[0., 10., 0.], [4., 0., 0.]].map(|offset| file.floats("VEC3", 4, &offset));
    file.primitive()["targets"] = json!([{"POSITION": up}, {"POSITION": along}]);
    assert_square(file.read());
    file.json["meshes"][0]["weights"] = json!([0.5, 0]);
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "weights": [0.1, 1]}]);
    file.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(bounds(&file.read().unwrap()), [[0.0, 1.0, 0.0], [6.0, 5.0, 2.0]]);
    file.json["accessors"][up]["count"] = json!(3);
    assert_refused(file.read(), "must have 4 elements");
}

#[test]
fn joints_place_a_skinned_mesh_and_its_node_does_not() {
    let mut file = File::square();
    let joints = file.floats("VEC4", 4, &[0., 1., 7., 0.]);
    let weights = file.floats("VEC4", 4, &[0.75, 0.25, 0., 0.]);
    let mirror = recast::glam::Mat4::from_scale(Vec3::new(-3.0, 1.0, 1.0));
    let inverses = file.floats("MAT4", 2, &mirror.to_cols_array());
    file.primitive()["attributes"] =
        json!({"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": weights});
    file.json["skins"] = json!([{"joints": [1, 2], "inverseBindMatrices": inverses}]);
    for scale in [0, 5, -1] {
        file.json["nodes"] = json!([
            {"mesh": 0, "skin": 0, "translation": [100, 0, 0], "scale": [scale, 1, 1]},
            {"translation": [0, 1, 0], "children": [2]},
            {"translation": [0, 8, 0]},
        ]);
        let level = file.read().unwrap();
        assert_eq!(
            (areas(&level), bounds(&level)),
            (vec![Vec3::Y * 6.0; 2], [[-6., 3., 0.], [0., 3., 2.]])
        );
    }
    file.json["skins"][0]["joints"] = json!([1]);
    assert_refused(file.read(), "joint 1 is used");
}
