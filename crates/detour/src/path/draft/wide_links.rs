//! Slides a draft's crossings of wide links. Where one moves to other polygons, the corridor follows
//! it along the link's edge, and pulling the string then cuts the corner.

use glam::Vec3;

use super::{Crossing, Draft, Step, push_step};
use crate::mesh::clamp_cost;
use crate::path::link_crossing::{WideCrossing, strides};
use crate::{Filter, NavMesh, Path, PathLink, Polygon, PolygonId, Position};

impl Draft {
    /// Becomes the corridor of a path, over ground that all costs 1.
    pub(crate) fn set_path(&mut self, path: &Path) {
        path.start().into_iter().for_each(|start| self.begin(start, 1.0));
        let mut links = path.links.iter().peekable();
        for (step, (&polygon, &portal)) in path.polygons[1..].iter().zip(&path.portals).enumerate()
        {
            match links.next_if(|link| link.step == step) {
                Some(&link) => self.push_link(link, 1.0),
                None => self.push(polygon, 1.0, Crossing { portal, ..Crossing::default() }),
            }
        }
    }

    /// Improves the path that has just been written.
    #[cold]
    pub(super) fn slide_links(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        ends: [Vec3; 2],
        path: &mut Path,
    ) {
        for stride in strides() {
            let mut has_moved = false;
            for (index, mut corners) in path.corners_beside_links().enumerate() {
                // The link before may have moved in this round, and allowing for that saves rounds.
                if index > 0 && corners[0] == path.links[index - 1].exit.point {
                    corners[0] = self.links[index - 1].exit.point;
                }
                has_moved |= self.slide_link(mesh, filter, index, corners, stride).is_some();
            }
            if !has_moved {
                return;
            }
            path.clear_line();
            self.write(mesh, filter, ends, path);
        }
    }

    fn slide_link(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        index: usize,
        corners: [Vec3; 2],
        stride: f32,
    ) -> Option<()> {
        let old = self.links[index];
        let (crossing, own) = (WideCrossing::of(mesh, old)?, [old.entry.polygon, old.exit.polygon]);
        let rates = own.map(|id| clamp_cost(filter.cost(mesh.known(id))));
        let is_alike = |polygons: [PolygonId; 2]| {
            (0..2).all(|end| {
                polygons[end] == own[end] || has_rate(mesh.known(polygons[end]), filter, rates[end])
            })
        };
        let new = crossing.slide(filter, (corners, rates), stride, is_alike)?;
        if self.move_link(mesh, filter, index, new, rates).is_none() {
            self.links[index] = crossing.slide(filter, (corners, rates), stride, |it| it == own)?;
        }
        Some(())
    }

    /// Takes another crossing in place of one, if ground of the same costs leads to it and back.
    fn move_link(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        index: usize,
        new: PathLink,
        rates: [f32; 2],
    ) -> Option<()> {
        let old = self.links[index];
        self.other_side.clear();
        self.walk(mesh, filter, [old.entry, new.entry], rates[0])?;
        let before = self.other_side.len();
        self.walk(mesh, filter, [new.exit, old.exit], rates[1])?;

        let first = index.checked_sub(1).map_or(0, |earlier| self.links[earlier].step + 1);
        let last = self.links.get(index + 1).map_or(self.steps.len() - 1, |later| later.step);
        let Self { steps, links, leg, other_side, .. } = self;
        let count = steps.len();
        leg.clear();
        leg.extend(steps.drain(old.step + 1..));
        other_side[..before].iter().for_each(|&step| push_step(steps, first, step));
        links[index] = PathLink { step: steps.len() - 1, ..new };
        steps.push(Step {
            polygon: new.exit.polygon,
            rate: rates[1],
            crossing: Crossing::default(),
        });
        let (own, rest) = leg.split_at(last - old.step);
        for &step in other_side[before..].iter().chain(&own[1..]) {
            push_step(steps, links[index].step + 1, step);
        }
        steps.extend_from_slice(rest);
        links[index + 1..]
            .iter_mut()
            .for_each(|later| later.step = later.step + steps.len() - count);
        Some(())
    }

    /// Adds the steps from one place to another to `other_side`, unless the cost changes on the way.
    fn walk(
        &mut self,
        mesh: &NavMesh,
        filter: &dyn Filter,
        ends: [Position; 2],
        rate: f32,
    ) -> Option<()> {
        mesh.walk_between(ends, filter, |from, to| {
            let portal = from.portal_to(to.id()).filter(|_| has_rate(to, filter, rate))?;
            let crossing = Crossing { portal: [portal.start, portal.end], ..Crossing::default() };
            self.other_side.push(Step { polygon: to.id(), rate, crossing });
            Some(())
        })
    }
}

fn has_rate(polygon: Polygon<'_>, filter: &dyn Filter, rate: f32) -> bool {
    polygon.passes(filter) && clamp_cost(filter.cost(polygon)) == rate
}
