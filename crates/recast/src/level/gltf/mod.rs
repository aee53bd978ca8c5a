//! Reads glTF 2.0 and GLB: the node tree of one scene, and the triangles that it shows.
//!
//! The scene is counted from the JSON alone before any buffer is read, so that cycles and runaway
//! instancing are refused at once.

mod accessor;
mod buffer;
mod document;
mod pose;
mod primitive;
mod size_limits;

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use self::buffer::Buffers;
use self::document::{Document, InstanceAttributes, Integer, Node};
use self::pose::Pose;
use self::primitive::PrimitiveReader;
use super::{Level, Scene};
use crate::{Error, Result};

impl Scene {
    /// Reads the contents of a glTF or GLB file. Skins and morph targets stand as they do when
    /// nothing is animated, and textures are ignored.
    ///
    /// `scene` is the name or the index of one of the file's scenes, or `None` for its default.
    /// `read_buffer` gets the relative path of each external buffer that holds geometry.
    pub fn from_gltf(
        bytes: &[u8],
        scene: Option<&str>,
        mut read_buffer: impl FnMut(&str) -> std::io::Result<Vec<u8>>,
    ) -> Result<Self> {
        let (json, binary) = buffer::split_container(bytes)?;
        let document = document::parse(json)?;
        let buffers = Buffers::new(&document, binary, &mut read_buffer);
        let roots = roots_of(&document, scene)?;
        size_limits::check(&buffers, roots)?;
        build(&buffers, roots)
    }
}

/// The relative paths of a file's external buffers, sorted and each once.
pub(super) fn external_buffers(bytes: &[u8]) -> Result<BTreeSet<String>> {
    let document = document::parse(buffer::split_container(bytes)?.0)?;
    let uris = document.buffers.iter().filter_map(|buffer| buffer.uri.as_deref());
    Ok(uris.filter(|uri| buffer::embedded(uri).is_none()).map(buffer::file_name).collect())
}

fn malformed(problem: impl Into<String>) -> Error {
    Error::malformed(problem.into())
}

fn roots_of<'a>(document: &'a Document, wanted: Option<&str>) -> Result<&'a [Integer]> {
    let scenes = &document.scenes;
    let scene = match wanted {
        None if scenes.is_empty() => return Ok(&[]),
        None => document.scene.unwrap_or_default().of(scenes, "scene")?,
        Some(wanted) => {
            let named = scenes.iter().find(|scene| scene.name.as_deref() == Some(wanted));
            named.or_else(|| scenes.get(wanted.parse::<usize>().ok()?)).ok_or_else(|| {
                let label =
                    |index: usize| scenes[index].name.clone().unwrap_or_else(|| index.to_string());
                let labels: Vec<String> = (0..scenes.len()).map(label).collect();
                Error::setting(
                    "scene",
                    format!("there is no scene \"{wanted}\"; the file has {labels:?}"),
                )
            })?
        }
    };
    Ok(&scene.nodes)
}

/// Copies the nodes depth first, in the file's order. `size_limits` has checked their indices.
fn build(buffers: &Buffers, roots: &[Integer]) -> Result<Scene> {
    let document = buffers.document;
    let mut scene = Scene::new();
    let mut reader = PrimitiveReader::new(buffers);
    let mut mesh_ids = BTreeMap::new();
    let mut pending: Vec<_> =
        roots.iter().rev().map(|&root| (root, None, DAffine3::IDENTITY)).collect();
    while let Some((source, parent, above)) = pending.pop() {
        let node = &document.nodes[source.0];
        let index = scene.push_node(
            parent,
            node.name.as_deref().unwrap_or_default(),
            local_transform(node),
        );
        let world = above * scene.nodes[index].transform;
        pending.extend(node.children.iter().rev().map(|&child| (child, Some(index), world)));
        let Some(pose) = Pose::of(node, document) else { continue };
        let is_skinned = pose.skin.is_some();
        let mesh = match mesh_ids.entry(pose) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let level = read_mesh(&mut reader, document, new.key())?;
                *new.insert(scene.add_mesh(level).0)
            }
        };
        // Joints have placed a skinned mesh in the world, so its node's transform is undone.
        if is_skinned && !world.inverse().is_finite() {
            let top =
                scene.push_node(None, node.name.as_deref().unwrap_or_default(), DAffine3::IDENTITY);
            scene.nodes[top].meshes.push(mesh);
            continue;
        }
        scene.nodes[index].meshes.push(mesh);
        if is_skinned {
            scene.nodes[index].instances = Some([world.inverse()].into());
        } else if let Some(instancing) = &node.extensions.instancing {
            scene.nodes[index].instances = read_instances(buffers, &instancing.attributes)?;
        }
    }
    Ok(scene)
}

fn read_mesh(reader: &mut PrimitiveReader, document: &Document, pose: &Pose) -> Result<Level> {
    let (mut level, mesh) = (Level::default(), pose.mesh);
    for primitive in &document.meshes[mesh].primitives {
        level.append(&reader.read(primitive, pose).map_err(|error| match error {
            Error::Malformed { problem } | Error::Geometry { problem } => {
                malformed(format!("mesh {mesh}: {problem}"))
            }
            other => other,
        })?)?;
    }
    Ok(level)
}

fn local_transform(node: &Node) -> DAffine3 {
    match node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(&matrix)),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

fn compose(
    translation: Option<[f64; 3]>,
    rotation: Option<[f64; 4]>,
    scale: Option<[f64; 3]>,
) -> DAffine3 {
    // Rounded or quantised quaternions are not quite of unit length.
    let rotation = rotation.and_then(|rotation| DVec4::from(rotation).try_normalize());
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}

fn read_instances(
    buffers: &Buffers,
    attributes: &InstanceAttributes,
) -> Result<Option<Arc<[DAffine3]>>> {
    let Some(count) = size_limits::instance_count(buffers, attributes)? else { return Ok(None) };
    let translations =
        attributes.translation.map(|index| buffers.read(index)).transpose()?.unwrap_or_default();
    let rotations =
        attributes.rotation.map(|index| buffers.read(index)).transpose()?.unwrap_or_default();
    let scales = attributes.scale.map(|index| buffers.read(index)).transpose()?.unwrap_or_default();
    let instance = |index: usize| {
        compose(
            translations.get(index).copied(),
            rotations.get(index).copied(),
            scales.get(index).copied(),
        )
    };
    Ok(Some((0..count).map(instance).collect()))
}
