//! The lines that a shortest path can follow between corners of walls: those that are in sight
//! and graze both ends (the reduced visibility graph). The ends of links count as corners too.
//!
//! A path passes a corner with the wall on its left or on its right. For each way, the lines that
//! leave are sorted from the wall outward, so a search reads only those that keep it taut.

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::flat_mesh::FlatMesh;
use super::rectangle::Rectangle;
use super::visibility::{VisibilityWalk, VisibleVertex};
use crate::query::exact::cone::Cone;
use crate::query::exact::half_edge_mesh::{Bend, HalfEdgeMesh, NONE, Vertex, lift};
use crate::{NavMesh, Position, Revision, plan};

/// What a corner of the graph is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Site {
    /// A vertex that a path passes on one side or the other.
    Wedge(u32),
    /// A vertex that a path may leave in any direction. All its lines are on side 0.
    Tip(u32),
    /// The same for the end of a link.
    LinkEnd(u32),
    /// An edit has removed it.
    Unused,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Corner {
    pub(super) site: Site,
    /// Where its lines begin for each side, and where they end.
    pub(super) lines: [u32; 3],
}

/// A place at which one or more links begin or end.
#[derive(Clone, Copy, Debug)]
pub(super) struct LinkEnd {
    pub(super) place: Position,
    pub(super) face: u32,
    /// The place, moved strictly inside its face.
    pub(super) eye: DVec2,
    pub(super) corner: u32,
}

/// A corner, times two, plus the side on which it is passed: 0 with the wall on the left.
pub(super) type Pass = u32;

#[derive(Clone, Debug, Default)]
pub(in crate::query::exact) struct CornerGraph {
    /// The open ground.
    pub(super) ground: Arc<FlatMesh>,
    /// That of the mesh which it is for.
    pub(super) revision: Option<Revision>,
    pub(super) corners: Vec<Corner>,
    /// By corner, apart from the rest because a search reads one for each line.
    pub(super) points: Vec<Vec2>,
    /// By corner, a box round all that it sees.
    pub(super) sights: Vec<Rectangle>,
    pub(super) unused_corners: Vec<u32>,
    /// By vertex, its corner or `NONE`.
    pub(super) corner_of: Vec<u32>,
    /// The pass at the far end of each line.
    pub(super) lines: Vec<Pass>,
    /// How many of the lines are in use.
    pub(super) line_count: usize,
    /// Sorted by face.
    pub(super) link_ends: Vec<LinkEnd>,
    /// By face, where its link ends begin, and where the last one's end.
    pub(super) first_link_ends: Vec<u32>,
}

/// Working memory for finding lines.
#[derive(Default)]
pub(super) struct LineFinder {
    walk: VisibilityWalk,
    passes: Vec<Pass>,
    sorted: Vec<(u64, [u32; 2], Pass)>,
    /// How many faces it has looked into.
    pub(super) work: usize,
}

impl CornerGraph {
    /// Finds a corner's lines or, given a box, those that meet the box. `None` if sight goes round
    /// in circles.
    pub(super) fn find_lines(
        &mut self,
        mesh: &NavMesh,
        corner: usize,
        within: Option<Rectangle>,
        finder: &mut LineFinder,
    ) -> Option<()> {
        let (Corner { site, lines: old }, first) = (self.corners[corner], self.lines.len());
        let mut new = [first as u32; 3];
        for side in 0..2 {
            if side == 0 || matches!(site, Site::Wedge(_)) {
                self.add_lines_of_side(mesh, (corner, side), within, finder)?;
            }
            new[side + 1] = self.lines.len() as u32;
        }
        if (0..2).all(|side| self.side_of(old, side) == self.side_of(new, side)) {
            self.lines.truncate(first);
        } else {
            self.line_count += self.lines.len() - first;
            self.line_count -= (old[2] - old[0]) as usize;
            self.corners[corner].lines = new;
        }
        Some(())
    }

    fn side_of(&self, lines: [u32; 3], side: usize) -> &[Pass] {
        &self.lines[lines[side] as usize..lines[side + 1] as usize]
    }

    fn add_lines_of_side(
        &mut self,
        mesh: &NavMesh,
        (corner, side): (usize, usize),
        within: Option<Rectangle>,
        finder: &mut LineFinder,
    ) -> Option<()> {
        let LineFinder { walk, passes, sorted, work } = finder;
        let (half_edges, Corner { site, lines }) = (&self.ground.half_edges, self.corners[corner]);
        let (point, eye) = (self.points[corner], self.eye(corner as u32));
        let cone = match site {
            Site::Wedge(vertex) => {
                Some(grazing(half_edges, &half_edges.vertices[vertex as usize], side))
            }
            _ => None,
        };
        let margin = margin_at(mesh, point);
        let wider = within.map(|within| within.grown(margin));
        let is_wanted = |cone: &Cone| wider.is_none_or(|wider| wider.meets_cone(eye, cone));
        let points = &self.points;
        let is_renewed = |pass: &Pass| {
            within.is_none_or(|within| within.meets_segment(point, points[*pass as usize / 2]))
        };
        let old = lines[side] as usize..lines[side + 1] as usize;
        if !cone.as_ref().is_none_or(is_wanted) {
            self.lines.extend_from_within(old);
            return Some(());
        }

        passes.clear();
        self.begin_walk(walk, corner as u32, cone);
        walk.look_everywhere(half_edges, eye, is_wanted, |edge, offset| {
            // A link may end all but on a corner, where its heading says nothing of the shadow.
            let is_near = matches!(site, Site::LinkEnd(_)) && offset.length() <= margin.into();
            passes.extend(if is_near { self.any_pass(edge) } else { self.pass(edge, offset) });
        })?;
        *work += walk.visible_faces.len();
        let mut sight = self.sights[corner];
        for seen in &walk.visible_faces {
            let outline = half_edges.outline(seen.face);
            sight = outline.fold(sight, |sight, edge| sight.with(half_edges.edge(edge).point));
            passes.extend(self.link_ends_seen(seen.face, eye, seen.cone).map(|end| 2 * end.corner));
        }
        passes.retain(|pass| *pass as usize / 2 != corner && is_renewed(pass));
        self.sights[corner] = sight;
        let found = passes.len();
        passes.extend(self.lines[old.clone()].iter().filter(|pass| !is_renewed(pass)));
        if found == 0 && passes.len() == old.len() {
            self.lines.extend_from_within(old);
            return Some(());
        }

        // Ties go by position before number, so that the order does not depend on earlier edits.
        let wall = cone.map_or(DVec2::X, |cone| if side == 0 { cone.left } else { cone.right });
        sorted.clear();
        sorted.extend(passes.iter().map(|&pass| {
            let position = self.points[pass as usize / 2].to_array().map(f32::to_bits);
            (angle_from(wall, self.eye(pass / 2) - eye).to_bits(), position, pass)
        }));
        sorted.sort_unstable();
        sorted.dedup();
        self.lines.extend(sorted.iter().map(|&(_, _, pass)| pass));
        Some(())
    }

    /// The point from which a corner looks, and at which it is seen.
    #[inline]
    fn eye(&self, corner: u32) -> DVec2 {
        match self.corners[corner as usize].site {
            Site::LinkEnd(end) => self.link_ends[end as usize].eye,
            _ => self.points[corner as usize].as_dvec2(),
        }
    }

    /// The vertex of a corner, unless it is the end of a link.
    #[inline]
    pub(super) fn vertex(&self, corner: u32) -> Option<u32> {
        match self.corners[corner as usize].site {
            Site::Wedge(vertex) | Site::Tip(vertex) => Some(vertex),
            Site::LinkEnd(_) | Site::Unused => None,
        }
    }

    #[inline]
    pub(super) fn link_end(&self, corner: u32) -> Option<&LinkEnd> {
        let Site::LinkEnd(end) = self.corners[corner as usize].site else { return None };
        Some(&self.link_ends[end as usize])
    }

    fn begin_walk(&self, walk: &mut VisibilityWalk, corner: u32, cone: Option<Cone>) {
        if let Some(vertex) = self.vertex(corner) {
            walk.begin_at_vertex(&self.ground.half_edges, vertex, cone);
        } else if let Some(end) = self.link_end(corner) {
            walk.begin_in(end.face);
        }
    }

    /// Looks along a line of the graph until its far end is in sight.
    pub(super) fn look_along(
        &self,
        walk: &mut VisibilityWalk,
        [from, to]: [u32; 2],
    ) -> Option<VisibleVertex> {
        self.begin_walk(walk, from, None);
        let (vertex, face) = (self.vertex(to), self.link_end(to).map(|end| end.face));
        walk.look_for(&self.ground.half_edges, [self.eye(from), self.eye(to)], vertex, face)
    }

    #[inline]
    pub(super) fn link_ends_in(&self, face: u32) -> Range<usize> {
        if self.link_ends.is_empty() {
            return 0..0;
        }
        let firsts = &self.first_link_ends[face as usize..];
        firsts[0] as usize..firsts[1] as usize
    }

    /// The link ends that an eye sees in a face, within a cone or all round.
    #[inline]
    pub(super) fn link_ends_seen(
        &self,
        face: u32,
        eye: DVec2,
        cone: Option<Cone>,
    ) -> impl Iterator<Item = &LinkEnd> {
        let ends = self.link_ends[self.link_ends_in(face)].iter();
        ends.filter(move |end| cone.is_none_or(|cone| cone.contains(end.eye - eye)))
    }

    /// The corner of one end of a link.
    pub(super) fn corner_at(&self, place: Position) -> Option<u32> {
        let ends = &self.link_ends[self.link_ends_in(self.ground.face_of(place.polygon)?)];
        ends.iter().find(|end| end.place == place).map(|end| end.corner)
    }

    /// How a path that comes along `heading` passes the vertex at the start of an edge, if it can
    /// turn there.
    #[inline(always)]
    pub(super) fn pass(&self, edge: u32, heading: DVec2) -> Option<Pass> {
        let half_edges = &self.ground.half_edges;
        let index = half_edges.edge(edge).vertex as usize;
        let vertex = &half_edges.vertices[index];
        let side = match vertex.bend {
            Bend::Free | Bend::Convex => return None,
            Bend::Tip => 0,
            Bend::Corner => Cone::shadow(half_edges, vertex, heading)?.0,
        };
        Some(2 * self.corner_of[index] + side)
    }

    /// The same for a path that may go on in any direction.
    #[inline]
    pub(super) fn any_pass(&self, edge: u32) -> Option<Pass> {
        let corner = self.corner_of[self.ground.half_edges.edge(edge).vertex as usize];
        (corner != NONE).then(|| 2 * corner)
    }

    /// Its memory, but for that of its ground.
    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.corners[..])
            + size_of_val(&self.points[..])
            + size_of_val(&self.sights[..])
            + size_of_val(&self.corner_of[..])
            + size_of_val(&self.lines[..])
            + size_of_val(&self.link_ends[..])
            + size_of_val(&self.first_link_ends[..])
    }
}

/// A length that is small beside the agent, and well above what rounding does near a point.
#[inline]
pub(super) fn margin_at(mesh: &NavMesh, point: Vec2) -> f32 {
    mesh.settings().node_spacing() / 100.0 + 4.0 * plan::rounding(lift(point, 0.0))
}

/// The directions that graze a corner on one side: the shadow of a path that comes along its
/// other wall.
fn grazing(half_edges: &HalfEdgeMesh, vertex: &Vertex, side: usize) -> Cone {
    let heading = half_edges.point(vertex.edge) - half_edges.point(vertex.walls[1 - side]);
    Cone::shadows(half_edges, vertex, heading)[side]
}

/// Rises with the angle between two directions, up to half a turn.
#[inline]
fn angle_from(wall: DVec2, offset: DVec2) -> f64 {
    let (along, across) = (wall.dot(offset), wall.perp_dot(offset).abs());
    if offset == DVec2::ZERO { 0.0 } else { 1.0 - along / (along.abs() + across) }
}
