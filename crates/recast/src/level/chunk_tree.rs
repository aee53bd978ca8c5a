//! A bounding-volume hierarchy over a level's triangles.
//!
//! Each node splits its triangles at the median of its longer side in plan. The nodes lie in one
//! array in depth-first order, and each knows where its subtree ends, so a walk that rejects a node
//! jumps there and needs no stack (Smits 1998, "Efficiency issues for ray tracing").

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Level;
use super::cast::Segment;

/// Finds the triangles of a [`Level`] under a rectangle or along a segment, a chunk at a time.
///
/// The tree holds indices only, so give its methods the level that it was built from.
///
/// ```
/// use recast::{ChunkTree, Level};
///
/// let corners = [[0.0, 1.0, 0.0], [0.0, 1.0, 9.0], [9.0, 1.0, 9.0], [9.0, 1.0, 0.0]];
/// let level = Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let tree = ChunkTree::new(&level);
/// let hit = tree.cast(&level, [2.0, 5.0, 7.0], [2.0, -3.0, 7.0]).unwrap();
/// assert_eq!((hit.triangle, hit.point.y, hit.normal.y), (0, 1.0, 1.0));
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "rcChunkyTriMesh", alias = "BVH")]
pub struct ChunkTree {
    nodes: Vec<Node>,
    /// Triangle indices, ordered so that every node's are contiguous.
    triangles: Vec<u32>,
}

#[derive(Clone, Debug)]
struct Node {
    bounds: [Vec3; 2],
    /// The first node after this one's subtree.
    escape: u32,
    /// A leaf's range in the tree's triangles. An inner node's is empty.
    start: u32,
    end: u32,
}

impl ChunkTree {
    /// Builds a tree with chunks of a size that suits segment casts.
    pub fn new(level: &Level) -> Self {
        Self::with_chunk_size(level, 16)
    }

    /// Builds a tree with at most this many triangles in a chunk, and at least one.
    pub fn with_chunk_size(level: &Level, triangles: usize) -> Self {
        let mut items: Vec<(Vec2, u32)> = (0..level.triangles().len())
            .map(|index| {
                (level.corners(index).map(|corner| corner.xz() / 3.0).iter().sum(), index as u32)
            })
            .collect();
        let mut tree = Self { nodes: Vec::new(), triangles: Vec::with_capacity(items.len()) };
        if !items.is_empty() {
            tree.add_subtree(level, &mut items, triangles.max(1));
        }
        tree
    }

    /// The chunks whose bounds touch a box in plan, given by its lowest and highest corner; heights
    /// are ignored. A chunk is a list of indices into [`Level::triangles`].
    #[doc(alias = "rcGetChunksOverlappingRect")]
    pub fn chunks_in_rectangle(
        &self,
        low: impl Into<Vec3>,
        high: impl Into<Vec3>,
    ) -> impl Iterator<Item = &[u32]> {
        let (least, greatest) = (low.into().xz(), high.into().xz());
        self.chunks(move |[low, high]| {
            low.xz().cmple(greatest).all() && high.xz().cmpge(least).all()
        })
    }

    /// The chunks whose bounds a segment crosses in plan; heights are ignored.
    #[doc(alias = "rcGetChunksOverlappingSegment")]
    pub fn chunks_along_segment(
        &self,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
    ) -> impl Iterator<Item = &[u32]> {
        let segment = Segment::new(from.into().with_y(0.0), to.into().with_y(0.0));
        self.chunks(move |bounds| segment.enters(bounds.map(|corner| corner.with_y(0.0)), 1.0))
    }

    /// The chunks that are reached through bounds that `accept` passes.
    pub(crate) fn chunks(
        &self,
        mut accept: impl FnMut([Vec3; 2]) -> bool,
    ) -> impl Iterator<Item = &[u32]> {
        let mut index = 0;
        std::iter::from_fn(move || {
            loop {
                let node = self.nodes.get(index)?;
                if !accept(node.bounds) {
                    index = node.escape as usize;
                    continue;
                }
                index += 1;
                if node.start < node.end {
                    return Some(&self.triangles[node.start as usize..node.end as usize]);
                }
            }
        })
    }

    /// Adds the nodes for some triangles, each given with its centre, and returns their bounds.
    fn add_subtree(
        &mut self,
        level: &Level,
        items: &mut [(Vec2, u32)],
        chunk_size: usize,
    ) -> [Vec3; 2] {
        let index = self.nodes.len();
        self.nodes.push(Node { bounds: [Vec3::ZERO; 2], escape: 0, start: 0, end: 0 });
        let bounds = if items.len() <= chunk_size {
            items.sort_unstable_by_key(|&(_, triangle)| triangle);
            self.nodes[index].start = self.triangles.len() as u32;
            self.triangles.extend(items.iter().map(|&(_, triangle)| triangle));
            self.nodes[index].end = self.triangles.len() as u32;
            bounds_of(items.iter().flat_map(|&(_, triangle)| level.corners(triangle as usize)))
        } else {
            let halves =
                split_at_median(items).map(|half| self.add_subtree(level, half, chunk_size));
            bounds_of(halves.into_iter().flatten())
        };
        self.nodes[index].bounds = bounds;
        self.nodes[index].escape = self.nodes.len() as u32;
        bounds
    }
}

fn split_at_median(items: &mut [(Vec2, u32)]) -> [&mut [(Vec2, u32)]; 2] {
    let [low, high] = bounds_of(items.iter().map(|(centre, _)| centre.extend(0.0)));
    let axis = (high - low).xy().max_position();
    let middle = items.len() / 2;
    items
        .select_nth_unstable_by(middle, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    items.split_at_mut(middle).into()
}

/// The box round some points; inside out if there are none.
pub(crate) fn bounds_of(points: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let nothing = [Vec3::INFINITY, Vec3::NEG_INFINITY];
    points.into_iter().fold(nothing, |[low, high], point| [low.min(point), high.max(point)])
}
