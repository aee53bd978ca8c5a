//! Runs of triangles that share a node, a material and a role in the bake.

use std::ops::Range;
use std::sync::Arc;

/// A run of a [`Level`](crate::Level)'s triangles that the baker treats alike.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "submesh")]
pub struct Part {
    pub(super) triangles: Range<usize>,
    /// An index into the level's nodes.
    pub(super) node: Option<usize>,
    pub(super) name: Option<Arc<str>>,
    pub(super) material: Option<Arc<str>>,
    pub(super) area: u8,
    pub(super) walkable: bool,
    pub(super) solid: bool,
    /// Whether its material shows both sides, which hides flipped normals from the artist.
    pub(super) double_sided: bool,
    pub(super) from_outlines: bool,
}

impl Part {
    /// Nameless, hollow, walkable ground.
    pub(super) fn plain(triangles: Range<usize>) -> Self {
        Self {
            triangles,
            node: None,
            name: None,
            material: None,
            area: 0,
            walkable: true,
            solid: false,
            double_sided: false,
            from_outlines: false,
        }
    }

    pub(crate) fn is_from_outlines(&self) -> bool {
        self.from_outlines
    }

    /// The part's range in [`Level::triangles`](crate::Level::triangles), never empty.
    pub fn triangles(&self) -> Range<usize> {
        self.triangles.clone()
    }

    /// The name of the scene node, OBJ group or OBJ object that the part came from.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The name of the part's material.
    pub fn material(&self) -> Option<&str> {
        self.material.as_deref()
    }

    /// The area that ground on this part gets; 0 is plain ground.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// Whether agents may stand on the part. If not, it only blocks them.
    pub fn is_walkable(&self) -> bool {
        self.walkable
    }

    /// Whether the part is filled: in each column, from its lowest point to its highest.
    pub fn is_solid(&self) -> bool {
        self.solid
    }
}

/// Picks parts of a level. In a pattern, `*` stands for any text and `?` for one character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selector<'a> {
    /// Every part.
    All,
    /// The parts whose material's name matches the pattern.
    Material(&'a str),
    /// The parts of the nodes whose name matches the pattern, and of all nodes below them.
    Node(&'a str),
}
