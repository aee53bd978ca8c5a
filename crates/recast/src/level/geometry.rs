//! The flat triangle list that a bake starts from.

use std::sync::Arc;

use detour::Conversion;
use glam::Vec3;
use wildmatch::WildMatch;

use super::closed::EnclosedVolumes;
use super::{Part, Selector};
use crate::{Error, Result};

/// Triangles in world space, Y up, divided into [`Part`]s.
///
/// A triangle faces the side from which its corners run anticlockwise, and only one that faces up
/// can be walked on.
///
/// ```
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 9.0], [9.0, 0.0, 9.0], [9.0, 0.0, 0.0]];
/// let floor = recast::Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// assert_eq!(floor.bounds().unwrap()[1].x, 9.0);
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(alias = "InputGeom", alias = "input geometry", alias = "triangle soup")]
pub struct Level {
    pub(super) vertices: Vec<Vec3>,
    pub(super) triangles: Vec<[u32; 3]>,
    pub(super) parts: Vec<Part>,
    /// What is left of the scene graph, parents first, so that parts can be picked by ancestor.
    pub(super) nodes: Vec<NodeName>,
    pub(super) conversion: Conversion,
    pub(super) enclosed: EnclosedVolumes,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct NodeName {
    pub name: Option<Arc<str>>,
    pub is_list: bool,
    pub parent: Option<usize>,
}

impl Level {
    /// The most triangles that a level holds.
    pub const MAX_TRIANGLES: usize = 100_000_000;
    /// The most vertices that a level holds.
    pub const MAX_VERTICES: usize = 300_000_000;
    /// The most parts that a level holds.
    pub const MAX_PARTS: usize = 10_000_000;

    /// Makes a level of one part. Fails if a vertex is not finite or an index is out of range.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self> {
        let vertices: Vec<Vec3> = vertices.into_iter().map(Into::into).collect();
        let triangles: Vec<[u32; 3]> = triangles.into_iter().collect();
        let count = vertices.len();
        Self::check_size(count, triangles.len(), 1)?;
        if let Some(index) = vertices.iter().position(|vertex| !vertex.is_finite()) {
            let vertex = vertices[index];
            return Err(Error::geometry(format!("vertex {index} is not finite: {vertex}")));
        }
        let indices = triangles.as_flattened();
        if let Some(place) = indices.iter().position(|&index| index as usize >= count) {
            let (triangle, index) = (place / 3, indices[place]);
            return Err(Error::geometry(format!(
                "triangle {triangle} uses vertex {index}, but there are only {count} vertices"
            )));
        }
        let parts = (!triangles.is_empty()).then(|| Part::plain(0..triangles.len()));
        Ok(Self { vertices, triangles, parts: parts.into_iter().collect(), ..Self::default() })
    }

    /// The vertices, all finite.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The triangles, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The parts, in the order of their triangles. Every triangle is in exactly one.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part that holds a triangle, or `None` if there is no such triangle.
    pub fn part_of(&self, triangle: usize) -> Option<&Part> {
        self.parts.get(self.parts.partition_point(|part| part.triangles.end <= triangle))
    }

    /// The least and the greatest corner of the box round the triangles, if there are any.
    #[doc(alias = "rcCalcBounds", alias = "AABB")]
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        let indices = self.triangles.as_flattened().iter();
        let mut points = indices.map(|&index| self.vertices[index as usize]);
        let first = points.next()?;
        Some(points.fold([first; 2], |[low, high], point| [low.min(point), high.max(point)]))
    }

    /// How the source's coordinates became the level's. A baked mesh records it.
    pub fn conversion(&self) -> Conversion {
        self.conversion
    }

    /// Adds another level's parts after this one's, as they stand. An empty level also takes the
    /// other's conversion. Fails if the sum is past a limit.
    pub fn append(&mut self, other: &Level) -> Result<()> {
        Self::check_size(
            self.vertices.len() + other.vertices.len(),
            self.triangles.len() + other.triangles.len(),
            self.parts.len() + other.parts.len(),
        )?;
        if self.triangles.is_empty() {
            self.conversion = other.conversion;
        }
        let first_vertex = self.vertices.len() as u32;
        let (first_triangle, first_node) = (self.triangles.len(), self.nodes.len());
        self.enclosed = EnclosedVolumes::default();
        self.vertices.extend(&other.vertices);
        self.triangles.extend(other.triangles.iter().map(|t| t.map(|index| index + first_vertex)));
        self.parts.extend(other.parts.iter().map(|part| Part {
            triangles: part.triangles.start + first_triangle..part.triangles.end + first_triangle,
            node: part.node.map(|node| node + first_node),
            ..part.clone()
        }));
        self.nodes.extend(other.nodes.iter().map(|node| NodeName {
            name: node.name.clone(),
            is_list: node.is_list,
            parent: node.parent.map(|parent| parent + first_node),
        }));
        Ok(())
    }

    /// Gives the ground on some parts an area. Returns how many parts were picked.
    pub fn set_area(&mut self, parts: Selector<'_>, area: u8) -> usize {
        self.edit_parts(parts, |part| part.area = area)
    }

    /// Says whether agents may stand on some parts, or are only blocked by them. Returns how many
    /// parts were picked.
    pub fn set_walkable(&mut self, parts: Selector<'_>, walkable: bool) -> usize {
        self.edit_parts(parts, |part| part.walkable = walkable)
    }

    /// Says whether some parts are [solid](Part::is_solid), which suits closed, convex ones such as
    /// crates and pillars. Returns how many parts were picked.
    pub fn set_solid(&mut self, parts: Selector<'_>, solid: bool) -> usize {
        self.edit_parts(parts, |part| part.solid = solid)
    }

    /// The corners of a triangle that exists.
    #[inline(always)]
    pub(crate) fn corners(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.triangles[triangle];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// Whether it is all made of outlines, and so is baked without voxels.
    pub(crate) fn is_from_outlines(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(Part::is_from_outlines)
    }

    pub(super) fn check_size(vertices: usize, triangles: usize, parts: usize) -> Result<()> {
        Error::check_limit("triangles in a level", triangles, Self::MAX_TRIANGLES)?;
        Error::check_limit("vertices in a level", vertices, Self::MAX_VERTICES)?;
        Error::check_limit("parts in a level", parts, Self::MAX_PARTS)
    }

    fn edit_parts(&mut self, selector: Selector<'_>, edit: impl Fn(&mut Part)) -> usize {
        let picked = self.pick(selector);
        for &index in &picked {
            edit(&mut self.parts[index]);
        }
        picked.len()
    }

    fn pick(&self, selector: Selector<'_>) -> Vec<usize> {
        let all = 0..self.parts.len();
        match selector {
            Selector::All => all.collect(),
            Selector::Material(pattern) => {
                let pattern = WildMatch::new(pattern);
                all.filter(|&part| matches(&pattern, &self.parts[part].material, false)).collect()
            }
            Selector::Node(pattern) => {
                let pattern = WildMatch::new(pattern);
                let mut picked = Vec::with_capacity(self.nodes.len());
                for node in &self.nodes {
                    let inherited = node.parent.is_some_and(|parent| picked[parent]);
                    picked.push(inherited || matches(&pattern, &node.name, node.is_list));
                }
                all.filter(|&part| self.parts[part].node.is_some_and(|node| picked[node])).collect()
            }
        }
    }
}

pub(super) fn matches(pattern: &WildMatch, name: &Option<Arc<str>>, is_list: bool) -> bool {
    name.as_deref().is_some_and(|name| {
        pattern.matches(name)
            || (is_list && name.split_whitespace().any(|word| pattern.matches(word)))
    })
}
