//! The polygons that meet at a point. A walk that runs into a vertex, or along an edge, picks its
//! way on among them, where rounding would otherwise decide between a portal and a wall.

use glam::Vec3;
use smallvec::{SmallVec, smallvec};

use crate::{Filter, NavMesh, Polygon, plan};

/// How far rounding may have moved a point or a vertex near `point`. Bakers compute vertices from
/// the grid's origin, so its size counts too.
#[inline]
pub(crate) fn slack(mesh: &NavMesh, point: Vec3) -> f32 {
    let settings = mesh.settings();
    2.0 * plan::rounding(point.abs().max(settings.origin.abs() + settings.tile_width))
}

/// Each polygon, with the index of the one that it was reached from.
pub(crate) struct Fan<'a>(SmallVec<[(Polygon<'a>, usize); 32]>);

impl<'a> Fan<'a> {
    /// `first`, and all that can be reached from it through open portals that touch `point`.
    pub(crate) fn new(
        mesh: &'a NavMesh,
        first: Polygon<'a>,
        (point, slack): (Vec3, f32),
        filter: &(impl Filter + ?Sized),
    ) -> Self {
        let mut members: SmallVec<[(Polygon<'a>, usize); 32]> = smallvec![(first, 0)];
        let mut next = 0;
        while let Some(&(polygon, _)) = members.get(next) {
            polygon.for_each_portal(|_, portal| {
                if plan::distance_squared_to_segment(portal.start, portal.end, point)
                    <= slack * slack
                    && members.iter().all(|(member, _)| member.id() != portal.neighbour)
                    && mesh.beside(polygon, portal.neighbour).passes(filter)
                {
                    members.push((mesh.beside(polygon, portal.neighbour), next));
                }
            });
            next += 1;
        }
        Self(members)
    }

    pub(crate) fn polygons(&self) -> impl Iterator<Item = (usize, Polygon<'a>)> {
        self.0.iter().map(|&(polygon, _)| polygon).enumerate()
    }

    /// Visits the polygons after the first on the way to a member, and returns that member.
    pub(crate) fn walk_to(&self, index: usize, visit: &mut impl FnMut(Polygon<'a>)) -> Polygon<'a> {
        let back = std::iter::successors(Some(index), |&index| Some(self.0[index].1));
        let way: SmallVec<[usize; 32]> = back.take_while(|&index| index != 0).collect();
        way.iter().rev().for_each(|&index| visit(self.0[index].0));
        self.0[index].0
    }
}
