//! Turns primitives into triangles: lists, strips, fans and Draco streams.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use glam::{DVec3, Vec3};

use super::accessor::Component;
use super::buffer::Buffers;
use super::document::{Draco, Integer, Primitive};
use super::malformed;
use super::pose::{Influences, Pose, Poser};
use crate::level::renumber::Renumbering;
use crate::{Level, Result};

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

impl Topology {
    fn triangle_count(self, indices: usize) -> usize {
        match self {
            Self::List => indices / 3,
            Self::Strip | Self::Fan => indices.saturating_sub(2),
        }
    }

    /// The places in the index list of a triangle's corners.
    fn corners(self, triangle: usize) -> [usize; 3] {
        match self {
            Self::List => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
            Self::Strip => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Self::Fan => [0, triangle + 1, triangle + 2],
        }
    }
}

/// How a primitive's triangles connect, and the accessor of their positions. Points and lines have none.
fn surface_of(primitive: &Primitive) -> Result<Option<(Topology, Integer)>> {
    let topology = match primitive.mode.map_or(4, |mode| mode.0) {
        0..=3 => return Ok(None),
        4 => Topology::List,
        5 => Topology::Strip,
        6 => Topology::Fan,
        mode => return Err(malformed(format!("{mode} is not a primitive mode"))),
    };
    Ok(primitive.attributes.position.map(|position| (topology, position)))
}

/// How many triangles the JSON says that a primitive has.
pub(super) fn declared_triangles(buffers: &Buffers, primitive: &Primitive) -> Result<usize> {
    let Some((topology, position)) = surface_of(primitive)? else { return Ok(0) };
    Ok(topology.triangle_count(buffers.accessor(primitive.indices.unwrap_or(position))?.count.0))
}

pub(super) struct PrimitiveReader<'a, 'b> {
    buffers: &'a Buffers<'b>,
    /// By accessor, since primitives often share one.
    positions: BTreeMap<usize, Vec<Vec3>>,
    renumbering: Renumbering,
    poser: Poser<'a, 'b>,
    /// A Draco stream may hold far more triangles than the JSON declares.
    draco_triangles_left: usize,
}

impl<'a, 'b> PrimitiveReader<'a, 'b> {
    pub(super) fn new(buffers: &'a Buffers<'b>) -> Self {
        Self {
            buffers,
            positions: BTreeMap::new(),
            renumbering: Renumbering::default(),
            poser: Poser::new(buffers),
            draco_triangles_left: Level::MAX_TRIANGLES,
        }
    }

    pub(super) fn read(&mut self, primitive: &Primitive, pose: &Pose) -> Result<Level> {
        let Some((topology, position)) = surface_of(primitive)? else {
            return Ok(Level::default());
        };
        let mut influences: Vec<Influences> = Vec::new();
        let (mut positions, mut triangles) = match &primitive.extensions.draco {
            Some(draco) => {
                let mesh = decode_draco(self.buffers, draco, self.draco_triangles_left)?;
                let triangles: Vec<[u32; 3]> =
                    mesh.faces().iter().map(|face| face.map(|point| point.0)).collect();
                let positions =
                    draco_values(self.buffers, &mesh, draco.attributes.position, position)?;
                let positions =
                    positions.into_iter().map(|point| DVec3::from(point).as_vec3()).collect();
                let sets = draco.attributes.influences().zip(primitive.attributes.influences());
                for (ids, accessors) in sets.filter(|_| pose.skin.is_some()) {
                    let read = |which: usize| {
                        draco_values(self.buffers, &mesh, Some(ids[which]), accessors[which])
                    };
                    influences.push([read(0)?, read(1)?]);
                }
                self.draco_triangles_left =
                    self.draco_triangles_left.saturating_sub(triangles.len());
                (Cow::Owned(positions), triangles)
            }
            None => {
                let positions = match self.positions.entry(position.0) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(read_positions(self.buffers, position)?),
                };
                let triangles =
                    read_triangles(self.buffers, topology, primitive.indices, positions.len())?;
                for [joints, weights] in
                    primitive.attributes.influences().filter(|_| pose.skin.is_some())
                {
                    let count = positions.len();
                    influences
                        .push([self.poser.read(joints, count)?, self.poser.read(weights, count)?]);
                }
                (Cow::Borrowed(&positions[..]), triangles)
            }
        };
        let count = positions.len();
        if let Some(index) = triangles.as_flattened().iter().find(|&&index| index as usize >= count)
        {
            return Err(malformed(format!(
                "a triangle uses vertex {index}, but there are only {count} vertices"
            )));
        }
        if pose.moves_vertices() {
            self.poser.spend(count)?;
            self.poser.morph(pose, primitive, positions.to_mut())?;
        }
        if let Some(skin) = pose.skin
            && self.poser.skin(skin, &influences, positions.to_mut())?
        {
            triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        }
        let mut level =
            Level::new(self.renumbering.extract(&positions, &mut triangles), triangles)?;
        // A material is only a name to us, so one that is missing is no reason to stop.
        let material =
            primitive.material.and_then(|index| self.buffers.document.materials.get(index.0));
        if let (Some(part), Some(material)) = (level.parts.first_mut(), material) {
            part.material = material.name.as_deref().map(Into::into);
            part.double_sided = material.double_sided;
        }
        Ok(level)
    }
}

fn read_positions(buffers: &Buffers, accessor: Integer) -> Result<Vec<Vec3>> {
    Ok(buffers.read(accessor)?.iter().map(|&point| DVec3::from(point).as_vec3()).collect())
}

fn read_triangles(
    buffers: &Buffers,
    topology: Topology,
    indices: Option<Integer>,
    vertices: usize,
) -> Result<Vec<[u32; 3]>> {
    let indices = indices.map(|accessor| buffers.read::<1>(accessor)).transpose()?;
    let count = topology.triangle_count(indices.as_ref().map_or(vertices, Vec::len));
    let index_at =
        |place: usize| indices.as_ref().map_or(place as u32, |indices| indices[place][0] as u32);
    Ok((0..count).map(|triangle| topology.corners(triangle).map(index_at)).collect())
}

fn decode_draco(
    buffers: &Buffers,
    draco: &Draco,
    most_triangles: usize,
) -> Result<draco_core::Mesh> {
    let (bytes, _) = buffers.view(draco.buffer_view)?;
    let limits = DecodeLimits::default().with_max_faces(most_triangles as u64);
    let mut mesh = draco_core::Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(|error| malformed(format!("cannot decode Draco data: {error}")))?;
    Ok(mesh)
}

/// One value for each point, from the attribute `id`, which `accessor` describes.
fn draco_values<const N: usize>(
    buffers: &Buffers,
    mesh: &draco_core::Mesh,
    id: Option<Integer>,
    accessor: Integer,
) -> Result<Vec<[f64; N]>> {
    let attribute = id.and_then(|id| mesh.attribute_by_unique_id(u32::try_from(id.0).ok()?));
    let values = attribute.map(|attribute| attribute.read_f32s(mesh.num_points(), N));
    let values =
        values.filter(|values| values.len() == N * mesh.num_points()).ok_or_else(|| {
            malformed(format!(
                "the Draco data has no {}",
                if N == 3 { "positions" } else { "joints or weights" }
            ))
        })?;
    let accessor = buffers.accessor(accessor)?;
    let component =
        accessor.normalized.then(|| Component::new(accessor.component_type)).transpose()?;
    let convert = |value: f32| component.map_or(value.into(), |kind| kind.normalise(value.into()));
    Ok(values.as_chunks().0.iter().map(|element| element.map(convert)).collect())
}
