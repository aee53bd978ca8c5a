//! A mesh's ground as plain geometry for other tools, with a material for each area.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use detour::{NavMesh, Vec3, debug};
use serde_json::{Value, json};

/// The ground of one area.
#[derive(Default)]
struct Patch {
    area: u8,
    name: String,
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

fn patches(mesh: &NavMesh) -> Vec<Patch> {
    let mut patches = BTreeMap::<u8, Patch>::new();
    let mut indices = HashMap::new();
    for polygon in mesh.polygons() {
        let area = polygon.area();
        let patch = patches.entry(area).or_insert_with(|| Patch {
            area,
            name: crate::areas::name(mesh, area),
            ..Patch::default()
        });
        for corners in polygon.triangles() {
            let triangle = corners.map(|corner| {
                *indices.entry((area, corner.to_array().map(f32::to_bits))).or_insert_with(|| {
                    patch.vertices.push(corner);
                    patch.vertices.len() as u32 - 1
                })
            });
            patch.triangles.push(triangle);
        }
    }
    patches.into_values().collect()
}

pub(super) fn obj(mesh: &NavMesh) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    let mut first = 1;
    for patch in patches(mesh) {
        let name = patch.name.replace(char::is_whitespace, "_");
        writeln!(out, "o {name}\nusemtl {name}")?;
        for vertex in &patch.vertices {
            writeln!(out, "v {} {} {}", vertex.x, vertex.y, vertex.z)?;
        }
        for [a, b, c] in patch.triangles {
            writeln!(out, "f {} {} {}", first + a, first + b, first + c)?;
        }
        first += patch.vertices.len() as u32;
    }
    Ok(out)
}

pub(super) fn gltf(mesh: &NavMesh) -> Result<Vec<u8>> {
    let (mut document, buffer) = document(mesh);
    if !buffer.is_empty() {
        let uri =
            format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer));
        document["buffers"][0]["uri"] = uri.into();
    }
    Ok(serde_json::to_vec_pretty(&document)?)
}

pub(super) fn glb(mesh: &NavMesh) -> Result<Vec<u8>> {
    let (document, buffer) = document(mesh);
    let mut text = serde_json::to_vec(&document)?;
    text.resize(text.len().next_multiple_of(4), b' ');
    let mut chunks = Vec::new();
    for (kind, data) in [(b"JSON", text), (b"BIN\0", buffer)] {
        if !data.is_empty() {
            chunks.extend([&(data.len() as u32).to_le_bytes()[..], kind, &data].concat());
        }
    }
    let length = u32::try_from(12 + chunks.len()).context("a GLB holds at most 4 GiB")?;
    Ok([b"glTF", &2_u32.to_le_bytes()[..], &length.to_le_bytes(), &chunks].concat())
}

/// The glTF document and its one buffer.
fn document(mesh: &NavMesh) -> (Value, Vec<u8>) {
    const FLOAT: u32 = 5126;
    const UNSIGNED_INT: u32 = 5125;
    let mut document = json!({ "asset": { "version": "2.0", "generator": "navmesh" } });
    let mut buffer = Vec::new();
    // glTF forbids empty arrays, so each comes into being with its first item.
    let mut add = |list: &str, item: Value| {
        let mut items = document[list].as_array().cloned().unwrap_or_default();
        items.push(item);
        let index = items.len() - 1;
        document[list] = items.into();
        index
    };
    let mut nodes = Vec::new();
    for patch in patches(mesh) {
        let positions = patch.vertices.iter().flat_map(Vec3::to_array).map(f32::to_le_bytes);
        let corners = patch.triangles.iter().flatten().map(|corner| corner.to_le_bytes());
        let [positions, corners] = [positions.collect(), corners.collect()].map(|words: Vec<_>| {
            let view =
                json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 4 * words.len() });
            buffer.extend(words.as_flattened());
            add("bufferViews", view)
        });
        let low = patch.vertices.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = patch.vertices.iter().copied().fold(Vec3::MIN, Vec3::max);
        let positions = add(
            "accessors",
            json!({
                "bufferView": positions, "componentType": FLOAT, "type": "VEC3",
                "count": patch.vertices.len(), "min": low.to_array(), "max": high.to_array(),
            }),
        );
        let corners = add(
            "accessors",
            json!({
                "bufferView": corners, "componentType": UNSIGNED_INT, "type": "SCALAR",
                "count": 3 * patch.triangles.len(),
            }),
        );
        let colour =
            debug::palette(patch.area.into()).map(|value| (f32::from(value) / 255.0).powf(2.2));
        let material = add(
            "materials",
            json!({
                "name": patch.name,
                "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 },
            }),
        );
        let shape = add(
            "meshes",
            json!({
                "primitives": [{ "attributes": { "POSITION": positions }, "indices": corners, "material": material }],
            }),
        );
        nodes.push(add("nodes", json!({ "name": patch.name, "mesh": shape })));
    }
    if !nodes.is_empty() {
        add("buffers", json!({ "byteLength": buffer.len() }));
        document["scene"] = add("scenes", json!({ "nodes": nodes })).into();
    }
    (document, buffer)
}
