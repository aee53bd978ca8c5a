//! Moves a mesh's vertices as the file shows them when nothing is animated: by the default weights
//! of its morph targets, and then by the joints of its skin.

use glam::{DAffine3, DMat4, DVec3, Vec3};

use super::buffer::Buffers;
use super::document::{Attributes, Document, Integer, Node, Primitive};
use super::{local_transform, malformed};
use crate::{Error, Level, Result};

/// Nodes may pose one mesh in many ways, so the size of a file does not bound the work.
const MAX_POSED_ELEMENTS: usize = Level::MAX_VERTICES;

/// How a node shows its mesh. Nodes with the same pose share the triangles.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Pose {
    pub mesh: usize,
    pub skin: Option<usize>,
    /// The morph targets that count, with the bits of their weights.
    weights: Vec<(usize, u64)>,
}

impl Pose {
    pub(super) fn of(node: &Node, document: &Document) -> Option<Self> {
        let mesh = node.mesh?.0;
        let weights = node.weights.as_ref().unwrap_or(&document.meshes[mesh].weights);
        let weights = weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
        let has_joints = |primitive: &Primitive| primitive.attributes.joints_0.is_some();
        let skin = node.skin.filter(|_| document.meshes[mesh].primitives.iter().any(has_joints));
        Some(Self {
            mesh,
            skin: skin.map(|skin| skin.0),
            weights: weights.map(|(target, weight)| (target, weight.to_bits())).collect(),
        })
    }

    pub(super) fn moves_vertices(&self) -> bool {
        self.skin.is_some() || !self.weights.is_empty()
    }
}

/// Up to four joints of each vertex, and their weights.
pub(super) type Influences = [Vec<[f64; 4]>; 2];

impl Attributes {
    /// The attributes that hold joints, each with the one that holds their weights.
    pub(super) fn influences(&self) -> impl Iterator<Item = [Integer; 2]> {
        let sets = [(self.joints_0, self.weights_0), (self.joints_1, self.weights_1)];
        sets.into_iter().filter_map(|(joints, weights)| Some([joints?, weights?]))
    }
}

pub(super) struct Poser<'a, 'b> {
    buffers: &'a Buffers<'b>,
    /// Where every node stands in the world, once a skin needs it.
    world: Vec<DAffine3>,
    elements: usize,
}

impl<'a, 'b> Poser<'a, 'b> {
    pub(super) fn new(buffers: &'a Buffers<'b>) -> Self {
        Self { buffers, world: Vec::new(), elements: 0 }
    }

    /// Reads an accessor that must have `count` elements, within the limit.
    pub(super) fn read<const N: usize>(
        &mut self,
        index: Integer,
        count: usize,
    ) -> Result<Vec<[f64; N]>> {
        self.spend(count)?;
        if self.buffers.accessor(index)?.count.0 != count {
            return Err(malformed(format!("accessor {} must have {count} elements", index.0)));
        }
        self.buffers.read(index)
    }

    pub(super) fn spend(&mut self, elements: usize) -> Result<()> {
        self.elements = self.elements.saturating_add(elements);
        Error::check_limit(
            "elements read for skins and morph targets",
            self.elements,
            MAX_POSED_ELEMENTS,
        )
    }

    pub(super) fn morph(
        &mut self,
        pose: &Pose,
        primitive: &Primitive,
        positions: &mut [Vec3],
    ) -> Result<()> {
        for &(target, weight) in &pose.weights {
            let Some(target) = primitive.targets.get(target) else { break };
            let Some(offsets) = target.position else { continue };
            let offsets = self.read(offsets, positions.len())?;
            for (position, offset) in positions.iter_mut().zip(offsets) {
                *position += (DVec3::from(offset) * f64::from_bits(weight)).as_vec3();
            }
        }
        Ok(())
    }

    /// Moves positions into the world, and says whether the joints mirror most of them.
    pub(super) fn skin(
        &mut self,
        skin: usize,
        sets: &[Influences],
        positions: &mut [Vec3],
    ) -> Result<bool> {
        let matrices = self.joint_matrices(skin)?;
        let mut handedness = 0.0;
        for (vertex, position) in positions.iter_mut().enumerate() {
            let (mut sum, mut total) = (DVec3::ZERO, 0.0);
            let influences = sets
                .iter()
                .flat_map(|[joints, weights]| joints[vertex].into_iter().zip(weights[vertex]));
            for (joint, weight) in influences.filter(|&(_, weight)| weight > 0.0) {
                let matrix = Integer(joint as usize).of(&matrices, "joint")?;
                sum += matrix.transform_point3(position.as_dvec3()) * weight;
                handedness += matrix.matrix3.determinant().signum() * weight;
                total += weight;
            }
            // Quantised weights do not quite add up to 1.
            if total > 0.0 {
                *position = (sum / total).as_vec3();
            }
        }
        Ok(handedness < 0.0)
    }

    fn joint_matrices(&mut self, skin: usize) -> Result<Vec<DAffine3>> {
        let skin = Integer(skin).of(&self.buffers.document.skins, "skin")?;
        self.spend(skin.joints.len())?;
        let mut matrices = Vec::with_capacity(skin.joints.len());
        for joint in &skin.joints {
            matrices.push(*joint.of(self.world_transforms(), "node")?);
        }
        if let Some(index) = skin.inverse_bind_matrices {
            let accessor = self.buffers.accessor(index)?;
            // It may be longer than the list of joints, but then the file must hold it.
            let count = accessor.buffer_view.map_or(0, |_| accessor.count.0).max(matrices.len());
            for (matrix, inverse) in matrices.iter_mut().zip(self.read(index, count)?) {
                *matrix *= DAffine3::from_mat4(DMat4::from_cols_array(&inverse));
            }
        }
        Ok(matrices)
    }

    /// By node of the file, since a joint need not be in the scene.
    fn world_transforms(&mut self) -> &[DAffine3] {
        let nodes = &self.buffers.document.nodes;
        if self.world.is_empty() {
            let mut parents = vec![None; nodes.len()];
            for (index, node) in nodes.iter().enumerate() {
                node.children.iter().for_each(|child| parents[child.0] = Some(index));
            }
            self.world = nodes.iter().map(local_transform).collect();
            let mut pending: Vec<usize> =
                (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
            while let Some(node) = pending.pop() {
                for &Integer(child) in &nodes[node].children {
                    if parents[child].take_if(|parent| *parent == node).is_some() {
                        self.world[child] = self.world[node] * self.world[child];
                        pending.push(child);
                    }
                }
            }
        }
        &self.world
    }
}
