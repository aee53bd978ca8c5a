//! A tree of named nodes that place shared meshes.
//!
//! A node can only be added below one that exists, so parents come first, there are no cycles, and
//! every walk of the tree is a plain loop.

use std::sync::Arc;

use glam::{Affine3A, DAffine3};
use serde::{Deserialize, Serialize};

use super::Level;
use crate::{Error, Result};

/// Names a node of the [`Scene`] that returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct NodeId(pub(super) usize);

/// Names a mesh of the [`Scene`] that returned it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SceneMeshId(pub(super) usize);

impl NodeId {
    /// The id as a plain number, to store or to pass through another language.
    pub const fn to_bits(self) -> u64 {
        self.0 as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no node are refused.
    pub const fn from_bits(bits: u64) -> Self {
        Self(index_from_bits(bits))
    }
}

impl SceneMeshId {
    /// The id as a plain number, to store or to pass through another language.
    pub const fn to_bits(self) -> u64 {
        self.0 as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no mesh are refused.
    pub const fn from_bits(bits: u64) -> Self {
        Self(index_from_bits(bits))
    }
}

/// Saturates, so that a large number never wraps round to a real index on a 32-bit target.
const fn index_from_bits(bits: u64) -> usize {
    if bits > usize::MAX as u64 { usize::MAX } else { bits as usize }
}

/// Named nodes with transforms and shared meshes, as a modelling tool or an engine holds them.
///
/// ```
/// use recast::glam::{Affine3A, Vec3};
/// use recast::{Level, LevelSettings, Scene};
///
/// let mut scene = Scene::new();
/// let wheel = scene.add_mesh(Level::new([Vec3::ZERO, Vec3::Z, Vec3::X], [[0, 1, 2]])?);
/// let position = scene.add_node(None, "Position", Affine3A::from_translation(Vec3::X * 50.0))?;
/// let bike = scene.add_node(Some(position), "Bike", Affine3A::IDENTITY)?;
/// for (name, z) in [("FrontWheel", 1.0), ("RearWheel", -1.0)] {
///     let node = scene.add_node(Some(bike), name, Affine3A::from_translation(Vec3::Z * z))?;
///     scene.attach(node, wheel)?;
/// }
///
/// let mut settings = LevelSettings::default();
/// assert_eq!(scene.flatten(&settings)?.bounds().unwrap()[0].x, 50.0);
/// settings.root = Some("Bike".into());
/// assert_eq!(scene.flatten(&settings)?.bounds().unwrap()[0].x, 0.0);
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "scene graph")]
pub struct Scene {
    pub(super) nodes: Vec<Node>,
    pub(super) meshes: Vec<Level>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub name: Option<Arc<str>>,
    /// Whether each word of the name is a name too, as in an OBJ file's list of groups.
    pub is_list: bool,
    pub parent: Option<usize>,
    pub transform: DAffine3,
    pub meshes: Vec<usize>,
    /// Where the meshes stand within the node, if they stand there many times.
    pub instances: Option<Arc<[DAffine3]>>,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stores geometry that any number of nodes can show. Its parts keep their materials and roles,
    /// and take the name of the node that shows them.
    pub fn add_mesh(&mut self, geometry: Level) -> SceneMeshId {
        self.meshes.push(geometry);
        SceneMeshId(self.meshes.len() - 1)
    }

    /// Adds a node, placed relative to its parent. Names need not be unique, and may be empty.
    pub fn add_node(
        &mut self,
        parent: Option<NodeId>,
        name: &str,
        transform: Affine3A,
    ) -> Result<NodeId> {
        let parent = parent.map(|parent| self.index_of(parent)).transpose()?;
        Ok(NodeId(self.push_node(parent, name, transform.as_daffine3())))
    }

    /// Shows a mesh at a node, besides any that it shows already.
    pub fn attach(&mut self, node: NodeId, mesh: SceneMeshId) -> Result<()> {
        let node = self.index_of(node)?;
        if mesh.0 >= self.meshes.len() {
            return Err(Error::geometry(format!("{mesh:?} belongs to another scene")));
        }
        self.nodes[node].meshes.push(mesh.0);
        Ok(())
    }

    /// Moves a node, and with it everything below it.
    pub fn set_transform(&mut self, node: NodeId, transform: Affine3A) -> Result<()> {
        let node = self.index_of(node)?;
        self.nodes[node].transform = transform.as_daffine3();
        Ok(())
    }

    /// Adds all of another scene, below a node or at the top.
    pub fn append(&mut self, parent: Option<NodeId>, other: Scene) -> Result<()> {
        let parent = parent.map(|parent| self.index_of(parent)).transpose()?;
        let (first_node, first_mesh) = (self.nodes.len(), self.meshes.len());
        self.meshes.extend(other.meshes);
        self.nodes.extend(other.nodes.into_iter().map(|node| Node {
            parent: node.parent.map(|index| index + first_node).or(parent),
            meshes: node.meshes.iter().map(|index| index + first_mesh).collect(),
            ..node
        }));
        Ok(())
    }

    /// Every node, each after its parent.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = NodeId> + use<> {
        (0..self.nodes.len()).map(NodeId)
    }

    /// The first node with this name.
    pub fn find(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|&node| self.name(node) == Some(name))
    }

    /// A node's name, if it has one.
    pub fn name(&self, node: NodeId) -> Option<&str> {
        self.nodes.get(node.0)?.name.as_deref()
    }

    /// The node above a node.
    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.nodes.get(node.0)?.parent.map(NodeId)
    }

    /// Where a node stands under all its ancestors, in the scene's own units. This suits markers,
    /// such as an empty node at a spawn point.
    pub fn world_transform(&self, node: NodeId) -> Option<Affine3A> {
        let parent = |node: &&Node| node.parent.map(|index| &self.nodes[index]);
        let ancestors = std::iter::successors(self.nodes.get(node.0), parent);
        let transform =
            ancestors.map(|node| node.transform).reduce(|below, above| above * below)?;
        Some(Affine3A::from_cols_array(&transform.to_cols_array().map(|value| value as f32)))
    }

    pub(super) fn push_node(
        &mut self,
        parent: Option<usize>,
        name: &str,
        transform: DAffine3,
    ) -> usize {
        let name = (!name.is_empty()).then(|| name.into());
        self.nodes.push(Node {
            name,
            is_list: false,
            parent,
            transform,
            meshes: Vec::new(),
            instances: None,
        });
        self.nodes.len() - 1
    }

    /// A scene that shows one mesh.
    #[cfg(any(feature = "ply", feature = "stl", feature = "height-map", feature = "outlines"))]
    pub(super) fn of_mesh(mesh: Level) -> Self {
        let mut scene = Self::new();
        scene.push_mesh("", mesh);
        scene
    }

    /// Shows a mesh at a new node at the top.
    #[cfg(any(feature = "ply", feature = "stl", feature = "height-map", feature = "outlines"))]
    pub(super) fn push_mesh(&mut self, name: &str, mesh: Level) {
        let (node, mesh) = (self.push_node(None, name, DAffine3::IDENTITY), self.add_mesh(mesh));
        self.nodes[node].meshes.push(mesh.0);
    }

    pub(super) fn index_of(&self, node: NodeId) -> Result<usize> {
        let known = (node.0 < self.nodes.len()).then_some(node.0);
        known.ok_or_else(|| Error::geometry(format!("{node:?} belongs to another scene")))
    }
}
