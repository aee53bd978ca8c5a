//! Turns the chosen nodes of a scene into triangles in world space.
//!
//! Transforms are multiplied in double precision, so a vertex is rounded once however deep it lies.
//! The result is counted before it is made, which refuses runaway instancing at no cost.

use detour::{Conversion, Up};
use glam::{Affine3A, DAffine3, DMat3, Vec3};
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::double_sided::Patches;
use super::geometry::{NodeName, matches};
use super::scene::Node;
use super::{Level, NodeId, Part, Scene};
use crate::{Error, Result};

/// Which nodes of a scene make up the level, and how its axes and units convert.
///
/// In a pattern, `*` stands for any text and `?` for one character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LevelSettings {
    /// The axis that points up in the scene. The level is turned so that it becomes Y.
    pub up: Up,
    /// Level units for one unit of the scene: 0.01 turns centimetres into metres.
    pub scale: f32,
    /// Unless empty, takes only the nodes that match one of these patterns and the nodes below
    /// them, where they stand in the world.
    pub only: Vec<String>,
    /// Leaves out the nodes that match one of these patterns and the nodes below them, even if
    /// `only` picks them.
    pub exclude: Vec<String>,
    /// Takes the first node of this name and the nodes below it, with its own transform but none of
    /// its ancestors'.
    pub root: Option<String>,
    /// Which of a glTF file's scenes [`Level::load_all`] reads, by name or index, if not its default.
    pub scene: Option<String>,
}

impl Default for LevelSettings {
    fn default() -> Self {
        Self {
            up: Up::Y,
            scale: 1.0,
            only: Vec::new(),
            exclude: Vec::new(),
            root: None,
            scene: None,
        }
    }
}

impl LevelSettings {
    /// Checks what can be checked without a scene, as flattening does before it starts.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidValue`] names the field that cannot work.
    pub fn validate(&self) -> Result<()> {
        if self.scale.is_finite() && self.scale > 0.0 {
            return Ok(());
        }
        Err(Error::setting("scale", format!("must be above 0, but is {}", self.scale)))
    }
}

/// A node that is neither excluded nor outside the root.
struct Placed<'a> {
    node: &'a Node,
    /// An index among the placed nodes.
    parent: Option<usize>,
    transform: DAffine3,
    /// Whether `only` lets its meshes through.
    shown: bool,
}

impl Placed<'_> {
    fn instances(&self) -> &[DAffine3] {
        if self.shown {
            self.node.instances.as_deref().unwrap_or(&[DAffine3::IDENTITY])
        } else {
            &[]
        }
    }
}

impl Scene {
    /// The triangles of the chosen nodes. Under a mirroring transform, floors still face up.
    ///
    /// Fails if `root` or `only` picks no node, or if the result is past one of [`Level`]'s limits.
    pub fn flatten(&self, settings: &LevelSettings) -> Result<Level> {
        let find = |name: &String| self.find(name).ok_or_else(|| self.no_such_node("root", name));
        self.flatten_below(settings.root.as_ref().map(find).transpose()?, settings)
    }

    /// As [`flatten`](Self::flatten), with the root given by id in place of `settings.root`.
    pub fn flatten_subtree(&self, root: NodeId, settings: &LevelSettings) -> Result<Level> {
        self.index_of(root)?;
        self.flatten_below(Some(root), settings)
    }

    fn flatten_below(&self, root: Option<NodeId>, settings: &LevelSettings) -> Result<Level> {
        settings.validate()?;
        let only = compile(&settings.only);
        if !only.is_empty() && !self.nodes.iter().any(|node| matches_any(&only, node)) {
            return Err(self.no_such_node("only", &settings.only.join("\" or \"")));
        }
        let placed = self.place(root, &only, &compile(&settings.exclude));
        let mut level = self.reserve(&placed)?;
        level.conversion = Conversion::new(settings.up, settings.scale);
        let [x, y, z] = Vec3::AXES.map(|axis| level.conversion.to_mesh(axis).as_dvec3());
        let conversion = DAffine3::from_mat3(DMat3::from_cols(x, y, z));
        let mut patches = vec![Patches::default(); self.meshes.len()];
        for (index, entry) in placed.iter().enumerate() {
            level.nodes.push(NodeName {
                name: entry.node.name.clone(),
                is_list: entry.node.is_list,
                parent: entry.parent,
            });
            for (number, mesh) in self.meshes_of(entry.node) {
                for &instance in entry.instances() {
                    let first = level.triangles.len();
                    add_instance(&mut level, mesh, conversion * entry.transform * instance, index)?;
                    patches[number].face_up(mesh, &mut level.triangles[first..], &level.vertices);
                }
            }
        }
        Ok(level)
    }

    fn place(
        &self,
        root: Option<NodeId>,
        only: &[WildMatch],
        exclude: &[WildMatch],
    ) -> Vec<Placed<'_>> {
        let mut placed: Vec<Placed> = Vec::new();
        let mut places = vec![None; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let parent: Option<usize> = node.parent.and_then(|parent| places[parent]);
            let is_top = root.map_or(node.parent.is_none(), |root| root.0 == index);
            if (parent.is_none() && !is_top) || matches_any(exclude, node) {
                continue;
            }
            let above = parent.map(|parent| &placed[parent]);
            let transform = above.map_or(node.transform, |above| above.transform * node.transform);
            let shown =
                above.map_or(only.is_empty(), |above| above.shown) || matches_any(only, node);
            places[index] = Some(placed.len());
            placed.push(Placed { node, parent, transform, shown });
        }
        placed
    }

    fn meshes_of(&self, node: &Node) -> impl Iterator<Item = (usize, &Level)> {
        node.meshes
            .iter()
            .map(|&mesh| (mesh, &self.meshes[mesh]))
            .filter(|(_, mesh)| !mesh.triangles.is_empty())
    }

    /// An empty level with room for the placed nodes.
    fn reserve(&self, placed: &[Placed]) -> Result<Level> {
        let mut totals = [0usize; 3];
        for entry in placed {
            for (_, mesh) in self.meshes_of(entry.node) {
                let sizes = [mesh.vertices.len(), mesh.triangles.len(), mesh.parts.len()];
                for (total, size) in totals.iter_mut().zip(sizes) {
                    *total = total.saturating_add(size.saturating_mul(entry.instances().len()));
                }
            }
        }
        let [vertices, triangles, parts] = totals;
        Level::check_size(vertices, triangles, parts)?;
        let mut level = Level::default();
        level.vertices.reserve_exact(vertices);
        level.triangles.reserve_exact(triangles);
        level.parts.reserve_exact(parts);
        Ok(level)
    }

    fn no_such_node(&self, setting: &'static str, wanted: &str) -> Error {
        const LISTED: usize = 8;
        let mut names = self.nodes.iter().filter_map(|node| node.name.as_deref());
        let listed: Vec<&str> = names.by_ref().take(LISTED).collect();
        let known = match (listed.is_empty(), names.count()) {
            (true, _) => "no node has a name".to_owned(),
            (false, 0) => format!("the nodes are {}", listed.join(", ")),
            (false, rest) => format!("the nodes are {} and {rest} more", listed.join(", ")),
        };
        Error::setting(setting, format!("no node is named \"{wanted}\"; {known}"))
    }
}

impl Level {
    /// The same level somewhere else. Under a mirroring transform, floors still face up.
    ///
    /// Fails if the transform, or a vertex after it, is not finite.
    pub fn transformed(&self, transform: Affine3A) -> Result<Self> {
        let mut level = Self {
            parts: self.parts.clone(),
            nodes: self.nodes.clone(),
            conversion: self.conversion,
            ..Self::default()
        };
        if !(transform.is_finite() && add_triangles(&mut level, self, transform.as_daffine3())) {
            return Err(Error::geometry("the transform gives vertices that are not finite".into()));
        }
        Ok(level)
    }
}

fn compile(patterns: &[String]) -> Vec<WildMatch> {
    patterns.iter().map(|pattern| WildMatch::new(pattern)).collect()
}

fn matches_any(patterns: &[WildMatch], node: &Node) -> bool {
    patterns.iter().any(|pattern| matches(pattern, &node.name, node.is_list))
}

/// Adds a mesh's vertices and triangles, and says whether the vertices are still finite.
fn add_triangles(level: &mut Level, mesh: &Level, transform: DAffine3) -> bool {
    let first_vertex = level.vertices.len();
    let moved = mesh.vertices.iter().map(|vertex| transform.transform_point3(vertex.as_dvec3()));
    level.vertices.extend(moved.map(|vertex| vertex.as_vec3()));
    let mirrored = transform.matrix3.determinant() < 0.0;
    level.triangles.extend(mesh.triangles.iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| index + first_vertex as u32);
        if mirrored { [a, c, b] } else { [a, b, c] }
    }));
    level.vertices[first_vertex..].iter().all(|vertex| vertex.is_finite())
}

fn add_instance(level: &mut Level, mesh: &Level, transform: DAffine3, node: usize) -> Result<()> {
    let (first_triangle, name) = (level.triangles.len(), level.nodes[node].name.clone());
    if !add_triangles(level, mesh, transform) {
        let name = name.as_deref().unwrap_or_default();
        let problem =
            format!("the transform of node \"{name}\" gives vertices that are not finite");
        return Err(Error::geometry(problem));
    }
    level.parts.extend(mesh.parts.iter().map(|part| Part {
        triangles: part.triangles.start + first_triangle..part.triangles.end + first_triangle,
        node: Some(node),
        name: name.clone(),
        ..part.clone()
    }));
    Ok(())
}
