//! The cost between some sources and any place, found for one cluster at a time by going down the
//! tree from where a sweep has gone up (the lazy potentials of Strasser and Zeitz 2021).

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::leaf::{Leaf, LeafSearch};
use super::min_plus::{least_sums, padded, relax};
use super::sweep::{ROOT, Sweep};
use super::tree::{Branch, Cell};
use super::{Direction, Hierarchy};
use crate::scratch::Marks;
use crate::{NavMesh, Polygon, Position};

/// What is known of a polygon: its cost for a unit, and where its nodes are among the anchors.
#[derive(Clone, Copy, Debug)]
struct Known {
    rate: f32,
    anchors: [u32; 2],
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Potentials {
    sweep: Sweep,
    search: LeafSearch,
    polygons: Marks<Option<Known>>,
    /// Points with their costs.
    anchors: Vec<(Vec2, f32)>,
}

impl Potentials {
    /// Begins afresh. It is due again whenever the mesh or the tables change.
    pub(crate) fn begin(
        &mut self,
        tables: &Hierarchy,
        mesh: &NavMesh,
        sources: &[Position],
        direction: Direction,
    ) {
        self.sweep.begin(tables, mesh, sources, direction);
        self.polygons.clear();
        self.anchors.clear();
    }

    /// The graph's cost between the nearest source and a point of a polygon; infinite if there is
    /// no way, or the tables' filter refuses the polygon.
    #[inline]
    pub(crate) fn at(&mut self, tables: &Hierarchy, polygon: Polygon<'_>, point: Vec3) -> f32 {
        let known = self.polygons.of(polygon).or_else(|| self.find(tables, polygon));
        let Some(Known { rate, anchors: [first, end] }) = known else { return f32::INFINITY };
        let anchors = self.anchors[first as usize..end as usize].iter();
        let costs = anchors.map(|&(anchor, cost)| cost + rate * anchor.distance(point.xz()));
        costs.fold(f32::INFINITY, |least, cost| if cost < least { cost } else { least })
    }

    #[inline(never)]
    fn find(&mut self, tables: &Hierarchy, polygon: Polygon<'_>) -> Option<Known> {
        let (leaf, _) = tables.locate(polygon)?;
        let (mut cell, mut visit, mut above) = (tables.root.as_ref()?, ROOT, None);
        while let Cell::Branch(branch) = cell {
            if self.sweep.visits[visit].front.is_none() {
                let boundary = self.boundary_below(above)?;
                self.sweep.visits[visit].front = Some(self.descend(branch, visit, boundary)?);
            }
            let half = branch.half_of(leaf.graph.key);
            above = Some((&**branch, visit, half));
            (cell, visit) = (&branch.halves[half], self.sweep.half(branch, visit, half));
        }
        let boundary = self.boundary_below(above)?;
        self.fill_leaf(leaf, visit, boundary, polygon);
        *self.polygons.of(polygon)
    }

    /// The true costs on the boundary of one half of a branch whose front is known.
    fn boundary_below(&mut self, above: Option<(&Branch, usize, usize)>) -> Option<Range<usize>> {
        let Some((branch, visit, half)) = above else { return Some(0..0) };
        let (separator, front) =
            (branch.separator.as_deref()?, self.sweep.visits[visit].front.clone()?);
        let found = self.sweep.allocate(separator.size + separator.places[half].len());
        let (known, out) = self.sweep.values.split_at_mut(found.start);
        let (on_separator, on_boundary) = known[front].split_at(padded(separator.size));
        let rest = separator.places[half].iter().map(|&place| &on_boundary[usize::from(place)]);
        out.iter_mut()
            .zip(on_separator[..separator.size].iter().chain(rest))
            .for_each(|(out, cost)| *out = *cost);
        Some(found)
    }

    /// The true costs on a branch's separator and then, from a whole vector on, its boundary.
    fn descend(
        &mut self,
        branch: &Branch,
        visit: usize,
        boundary: Range<usize>,
    ) -> Option<Range<usize>> {
        let (separator, direction) = (branch.separator.as_deref()?, self.sweep.direction);
        let has_sources = !self.sweep.sources_of(visit).is_empty();
        let within = has_sources.then(|| self.sweep.separator(branch, separator, visit));
        let found = self.sweep.allocate(separator.size);
        let (known, out) = self.sweep.values.split_at_mut(found.start);
        if let Some(within) = within {
            least_sums(
                &mut out[..separator.size],
                separator.costs.get(direction),
                0,
                &known[within],
            );
        }
        let costs = separator.costs.get(direction.opposite());
        for (node, &cost) in
            known[boundary.clone()].iter().take(separator.origins.len()).enumerate()
        {
            relax(out, costs.row(separator.size + node), cost);
        }
        self.sweep.values.extend_from_within(boundary);
        Some(found.start..self.sweep.values.len())
    }

    /// Makes every polygon of a leaf known. `polygon` is one of them.
    fn fill_leaf(
        &mut self,
        leaf: &Leaf,
        visit: usize,
        boundary: Range<usize>,
        polygon: Polygon<'_>,
    ) {
        let (graph, direction) = (&leaf.graph, self.sweep.direction);
        let found = self.sweep.allocate(graph.nodes.len());
        if !self.sweep.sources_of(visit).is_empty() {
            self.sweep.begin_in_leaf(leaf, visit, &mut self.search);
            self.search.run(graph, direction, |_, _| true);
            let out = self.sweep.values[found.clone()].iter_mut();
            out.zip(&self.search.labels).for_each(|(out, label)| *out = label.cost);
        }
        let (known, out) = self.sweep.values.split_at_mut(found.start);
        let costs = &leaf.ways.get(direction.opposite()).costs;
        least_sums(&mut out[..graph.nodes.len()], costs, 0, &known[boundary]);

        let costs = &self.sweep.values[found.clone()];
        for (local, (&index, &rate)) in (0..).zip(graph.polygons.iter().zip(&graph.rates)) {
            let first = self.anchors.len() as u32;
            let members = graph.members(local).iter();
            self.anchors
                .extend(members.map(|&node| (graph.node(node).point, costs[usize::from(node)])));
            let sources =
                self.sweep.sources_of(visit).iter().filter(|source| source.polygon == local);
            self.anchors.extend(sources.map(|source| (source.point, 0.0)));
            let anchors = [first, self.anchors.len() as u32];
            *self.polygons.of(polygon.slot.polygon(index)) = Some(Known { rate, anchors });
        }
        self.sweep.values.truncate(found.start);
    }
}
