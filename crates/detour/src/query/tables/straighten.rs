//! Takes the needless bends out of a corridor. Where its string would bend at a vertex that no
//! wall touches, the corridor is flipped to the other side of that vertex.

use glam::Vec3;

use crate::path::funnel::next_corner;
use crate::query::exact::half_edge_mesh::{Bend, HalfEdgeMesh, flatten};
use crate::{Path, WaypointKind};

#[derive(Clone, Debug, Default)]
pub(super) struct Straightener {
    /// The edges that the corridor crosses.
    crossed: Vec<u32>,
    portals: Vec<[Vec3; 2]>,
    /// The start and the corners so far, each with the index of the edge after it.
    corners: Vec<(Vec3, usize)>,
    other_side: Vec<u32>,
}

impl Straightener {
    /// Takes a corridor, and returns its number of edges.
    pub(super) fn load(
        &mut self,
        atlas: &HalfEdgeMesh,
        crossed: impl Iterator<Item = u32>,
    ) -> usize {
        self.crossed.clear();
        self.crossed.extend(crossed);
        self.find_portals_from(atlas, 0);
        self.crossed.len()
    }

    fn find_portals_from(&mut self, atlas: &HalfEdgeMesh, first: usize) {
        self.portals.truncate(first);
        self.portals.extend(self.crossed[first..].iter().map(|&edge| atlas.portal(edge)));
    }

    /// Straightens the corridor and finds its corners. A flip is made only among cells of one cost.
    pub(super) fn run(
        &mut self,
        atlas: &HalfEdgeMesh,
        [start, end]: [Vec3; 2],
        rate_of: impl Fn(u32) -> Option<f32>,
    ) {
        self.corners.clear();
        self.corners.push((start, 0));
        // Rounding could flip a vertex that is on the string to and fro.
        let mut flips_left = self.crossed.len();
        while let Some(&(apex, first)) = self.corners.last()
            && let Some((index, corner)) =
                next_corner(apex, self.portals[first..].iter().copied(), end)
        {
            if flips_left > 0
                && let Some(changed) = self.flip(atlas, first + index, corner, &rate_of)
            {
                flips_left -= 1;
                self.find_portals_from(atlas, changed);
                while self.corners.pop_if(|&mut (_, first)| first > changed).is_some() {}
            } else {
                self.corners.push((corner, first + index + 1));
            }
        }
    }

    /// Extends a path by the corridor and its corners.
    pub(super) fn write(&self, atlas: &HalfEdgeMesh, path: &mut Path) {
        let first_step = path.portals.len();
        path.portals.extend_from_slice(&self.portals);
        path.polygons
            .extend(self.crossed.iter().map(|&edge| atlas.polygons[atlas.beyond(edge) as usize]));
        for &(corner, step) in &self.corners[1..] {
            path.push(corner, WaypointKind::Corner, first_step + step);
        }
    }

    /// Flips the corridor round a corner at one end of the edge at `index`, if it can. Returns the
    /// first index that has changed.
    #[inline]
    fn flip(
        &mut self,
        atlas: &HalfEdgeMesh,
        index: usize,
        corner: Vec3,
        rate_of: impl Fn(u32) -> Option<f32>,
    ) -> Option<usize> {
        let edge = atlas.edge(self.crossed[index]);
        let is_right = edge.point == flatten(corner);
        // The half of a crossed edge that begins at the vertex, if it touches it.
        let spoke = |edge: u32| if is_right { edge } else { atlas.edge(edge).twin };
        let vertex = atlas.edge(spoke(self.crossed[index])).vertex;
        if atlas.vertices[vertex as usize].bend != Bend::Free {
            return None;
        }
        let touches = |edge: &&u32| atlas.edge(spoke(**edge)).vertex == vertex;
        let first = index - self.crossed[..index].iter().rev().take_while(touches).count();
        let last = index + self.crossed[index + 1..].iter().take_while(touches).count();
        let rate = rate_of(edge.cell)?;
        if !atlas
            .fan(spoke(self.crossed[index]))
            .all(|edge| rate_of(atlas.edge(edge).cell) == Some(rate))
        {
            return None;
        }
        // The fan runs clockwise, and so does a corridor that has the vertex on its right.
        let (from, to) = if is_right { (last, first) } else { (first, last) };
        let rest = atlas
            .fan(spoke(self.crossed[from]))
            .skip(1)
            .take_while(|&edge| edge != spoke(self.crossed[to]));
        self.other_side.clear();
        self.other_side
            .extend(rest.map(|edge| if is_right { atlas.edge(edge).twin } else { edge }));
        if is_right {
            self.other_side.reverse();
        }
        self.crossed.splice(first..=last, self.other_side.drain(..));
        Some(self.cancel_returns(atlas, first))
    }

    /// Removes each edge that is crossed and at once crossed back, from about `first` on. Returns
    /// the first index that has changed.
    fn cancel_returns(&mut self, atlas: &HalfEdgeMesh, first: usize) -> usize {
        let (mut kept, mut changed) = (first, first);
        for index in first..self.crossed.len() {
            let edge = self.crossed[index];
            if kept > 0 && atlas.edge(self.crossed[kept - 1]).twin == edge {
                kept -= 1;
                changed = changed.min(kept);
            } else {
                self.crossed[kept] = edge;
                kept += 1;
            }
        }
        self.crossed.truncate(kept);
        changed
    }
}
