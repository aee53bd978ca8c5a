//! The surface as glTF 2.0 or GLB.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use serde_json::{Value, json};

use super::triangles::by_area;
use crate::{Error, NavMesh, Result, debug};

impl NavMesh {
    /// The [surface](Self::to_triangles) as the text of a glTF file with its buffer inside. Each
    /// area is a node with a coloured material, both named after it. Needs the feature `gltf`.
    pub fn to_gltf(&self) -> String {
        let (mut document, buffer) = document(self);
        if !buffer.is_empty() {
            let uri =
                format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(buffer));
            document["buffers"][0]["uri"] = uri.into();
        }
        format!("{document:#}")
    }

    /// As [`to_gltf`](Self::to_gltf), in the binary GLB format.
    ///
    /// # Errors
    /// If the file would pass the format's limit of 4 GiB.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        let (document, buffer) = document(self);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut chunks = Vec::new();
        for (kind, data) in [(b"JSON", text), (b"BIN\0", buffer)] {
            if !data.is_empty() {
                chunks.extend([&(data.len() as u32).to_le_bytes()[..], kind, &data].concat());
            }
        }
        let too_long = Error::InvalidValue { name: "a GLB file", expected: "under 4 GiB" };
        let length = u32::try_from(12 + chunks.len()).or(Err(too_long))?;
        Ok([b"glTF", &2_u32.to_le_bytes()[..], &length.to_le_bytes(), &chunks].concat())
    }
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
    for (area, part) in by_area(mesh) {
        let name = mesh.settings().area_name(area);
        let positions = part.vertices.iter().flat_map(Vec3::to_array).map(f32::to_le_bytes);
        let corners = part.triangles.iter().flatten().map(|corner| corner.to_le_bytes());
        let [positions, corners] = [positions.collect(), corners.collect()].map(|words: Vec<_>| {
            let view =
                json!({ "buffer": 0, "byteOffset": buffer.len(), "byteLength": 4 * words.len() });
            buffer.extend(words.as_flattened());
            add("bufferViews", view)
        });
        let low = part.vertices.iter().copied().fold(Vec3::MAX, Vec3::min);
        let high = part.vertices.iter().copied().fold(Vec3::MIN, Vec3::max);
        let positions = add(
            "accessors",
            json!({
                "bufferView": positions, "componentType": FLOAT, "type": "VEC3",
                "count": part.vertices.len(), "min": low.to_array(), "max": high.to_array(),
            }),
        );
        let corners = add(
            "accessors",
            json!({
                "bufferView": corners, "componentType": UNSIGNED_INT, "type": "SCALAR",
                "count": 3 * part.triangles.len(),
            }),
        );
        let colour = debug::palette(area.into()).map(|value| (f32::from(value) / 255.0).powf(2.2));
        let material = add(
            "materials",
            json!({
                "name": name,
                "pbrMetallicRoughness": { "baseColorFactor": colour, "metallicFactor": 0 },
            }),
        );
        let shape = add(
            "meshes",
            json!({
                "primitives": [{ "attributes": { "POSITION": positions }, "indices": corners, "material": material }],
            }),
        );
        nodes.push(add("nodes", json!({ "name": name, "mesh": shape })));
    }
    if !nodes.is_empty() {
        add("buffers", json!({ "byteLength": buffer.len() }));
        document["scene"] = add("scenes", json!({ "nodes": nodes })).into();
    }
    (document, buffer)
}
