//! Takes the needless bends out of a corridor. Where its string would bend at a vertex that no
//! wall touches, the corridor is flipped to the other side of that vertex.

use glam::{Vec2, Vec3};

use crate::query::atlas::{Atlas, Bend};
use crate::query::funnel::next_corner;

#[derive(Clone, Debug, Default)]
pub(super) struct Straightener {
    /// The edges that the corridor crosses.
    crossed: Vec<u32>,
    /// The corners so far, each with the index of the edge after it.
    corners: Vec<(Vec3, usize)>,
    other_side: Vec<u32>,
}

fn lift(point: Vec2) -> Vec3 {
    Vec3::new(point.y, 0.0, point.x)
}

impl Straightener {
    /// Takes a corridor, and returns its number of edges.
    pub(super) fn load(&mut self, crossed: impl Iterator<Item = u32>) -> usize {
        self.crossed.clear();
        self.crossed.extend(crossed);
        self.crossed.len()
    }

    /// Straightens the corridor. A flip is made only among cells of one cost.
    pub(super) fn run(
        &mut self,
        atlas: &Atlas,
        [start, end]: [Vec2; 2],
        rate_of: impl Fn(u32) -> Option<f32>,
    ) -> &[u32] {
        self.corners.clear();
        let (mut apex, mut first) = (lift(start), 0);
        // Rounding could flip a vertex that is on the string to and fro.
        let mut flips_left = self.crossed.len();
        loop {
            let gate = |&edge: &u32| {
                [edge, atlas.edge(edge).twin].map(|edge| lift(atlas.edge(edge).point))
            };
            let Some((index, corner)) =
                next_corner(apex, self.crossed[first..].iter().map(gate), lift(end))
            else {
                break;
            };
            if flips_left > 0
                && let Some(changed) = self.flip(atlas, first + index, corner, &rate_of)
            {
                flips_left -= 1;
                while first > changed {
                    (apex, first) = self.corners.pop().unwrap_or((lift(start), 0));
                }
            } else {
                self.corners.push((apex, first));
                (apex, first) = (corner, first + index + 1);
            }
        }
        &self.crossed
    }

    /// Flips the corridor round a corner at one end of the edge at `index`, if it can. Returns the
    /// first index that has changed.
    fn flip(
        &mut self,
        atlas: &Atlas,
        index: usize,
        corner: Vec3,
        rate_of: impl Fn(u32) -> Option<f32>,
    ) -> Option<usize> {
        let edge = atlas.edge(self.crossed[index]);
        let is_right = lift(edge.point) == corner;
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
    fn cancel_returns(&mut self, atlas: &Atlas, first: usize) -> usize {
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
