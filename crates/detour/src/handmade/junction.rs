//! T-junctions: where a vertex lies along another face's edge, that edge gains it as a corner,
//! so that faces which touch share whole edges. Only edges without a twin take part, and their
//! ends are found along each edge through a k-d tree.

use std::collections::HashSet;

use glam::DVec3;

use super::{Face, directed_edges};

/// One end of an edge that has no twin.
#[derive(Clone, Copy)]
struct End {
    vertex: u32,
    edge: [u32; 2],
    /// The axis on which this end divides its part of the tree.
    axis: usize,
}

pub(super) fn join(faces: &mut [Face], vertices: &[DVec3], tolerance: f64) {
    let all_edges = || faces.iter().flat_map(|face| directed_edges(&face.corners));
    let edges: HashSet<[u32; 2]> = all_edges().collect();
    let is_open = |&[from, to]: &[u32; 2]| !edges.contains(&[to, from]);
    let mut ends: Vec<End> = all_edges()
        .filter(is_open)
        .flat_map(|edge| edge.map(|vertex| End { vertex, edge, axis: 0 }))
        .collect();
    let search = Search { vertices, tolerance };
    search.arrange(&mut ends);

    for face in faces {
        let mut corners = Vec::with_capacity(face.corners.len());
        for edge in directed_edges(&face.corners) {
            corners.push(edge[0]);
            if is_open(&edge) {
                let junctions = search.junctions(&ends, edge).into_iter();
                corners.extend(junctions.filter(|vertex| !face.corners.contains(vertex)));
            }
        }
        face.corners = corners;
    }
}

/// Where a face narrows to less than the tolerance, its two neighbours are joined past it, and
/// its tip lies over them. Without the tip, the rest of the face joins them.
pub(super) fn drop_needle_tips(faces: &mut [Face], vertices: &[DVec3], tolerance: f64) {
    let search = Search { vertices, tolerance };
    for number in 0..faces.len() {
        let (corners, count) = (&faces[number].corners, faces[number].corners.len());
        let has_twin = |[from, to]: [u32; 2]| {
            faces
                .iter()
                .flat_map(|face| directed_edges(&face.corners))
                .any(|edge| edge == [to, from])
        };
        let is_loose_tip = |&place: &usize| {
            let [before, tip, after] =
                [count - 1, 0, 1].map(|step| corners[(place + step) % count]);
            search
                .place_on([tip, before], after)
                .or(search.place_on([tip, after], before))
                .is_some()
                && has_twin([before, after])
                && !(has_twin([before, tip]) && has_twin([tip, after]))
        };
        if let Some(place) = (0..count).find(is_loose_tip).filter(|_| count > 3) {
            faces[number].corners.remove(place);
        }
    }
}

struct Search<'a> {
    vertices: &'a [DVec3],
    tolerance: f64,
}

impl Search<'_> {
    fn point(&self, vertex: u32) -> DVec3 {
        self.vertices[vertex as usize]
    }

    /// Orders `ends` as a tree whose root is the middle one.
    fn arrange(&self, ends: &mut [End]) {
        if ends.len() < 2 {
            return;
        }
        let points = || ends.iter().map(|end| self.point(end.vertex));
        let size = points().fold(DVec3::MIN, DVec3::max) - points().fold(DVec3::MAX, DVec3::min);
        let axis = size.max_position();
        let key = |end: &End| self.point(end.vertex)[axis];
        let (before, root, after) =
            ends.select_nth_unstable_by(ends.len() / 2, |a, b| key(a).total_cmp(&key(b)));
        root.axis = axis;
        self.arrange(before);
        self.arrange(after);
    }

    /// The vertices at which other edges start or stop running along `edge`, in its direction.
    fn junctions(&self, ends: &[End], edge: [u32; 2]) -> Vec<u32> {
        let mut found = Vec::new();
        self.visit(ends, edge.map(|vertex| self.point(vertex)), &mut |end| {
            if let Some(fraction) = self.place_on(edge, end.vertex)
                && self.run_together(edge, end.edge)
            {
                found.push((fraction, end.vertex));
            }
        });
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        found.into_iter().map(|(_, vertex)| vertex).collect()
    }

    /// Visits at least the ends within the tolerance of a segment.
    fn visit(&self, ends: &[End], segment: [DVec3; 2], found: &mut impl FnMut(&End)) {
        let middle = ends.len() / 2;
        let Some(root) = ends.get(middle) else { return };
        found(root);
        let plane = self.point(root.vertex)[root.axis];
        for (half, sign) in [(&ends[..middle], 1.0), (&ends[middle + 1..], -1.0)] {
            let beyond = segment.map(|end| sign * (end[root.axis] - plane) - 2.0 * self.tolerance);
            let cut = || segment[0].lerp(segment[1], beyond[0] / (beyond[0] - beyond[1]));
            match beyond.map(|distance| distance > 0.0) {
                [false, false] => self.visit(half, segment, found),
                [false, true] => self.visit(half, [segment[0], cut()], found),
                [true, false] => self.visit(half, [cut(), segment[1]], found),
                [true, true] => {}
            }
        }
    }

    /// How far along `edge` a vertex is, if it lies on it and between its ends.
    fn place_on(&self, edge: [u32; 2], vertex: u32) -> Option<f64> {
        let ([from, to], point) = (edge.map(|end| self.point(end)), self.point(vertex));
        let margin = 2.0 * self.tolerance;
        if (from.min(to) - point).max(point - from.max(to)).max_element() > margin
            || edge.contains(&vertex)
        {
            return None;
        }
        let fraction = (point - from).dot(to - from) / from.distance_squared(to);
        let is_near = from.lerp(to, fraction).distance(point) <= self.tolerance;
        (0.0 < fraction && fraction < 1.0 && is_near).then_some(fraction)
    }

    /// Whether two edges share a stretch in opposite directions, and not merely a point.
    fn run_together(&self, first: [u32; 2], second: [u32; 2]) -> bool {
        let direction = |[from, to]: [u32; 2]| self.point(to) - self.point(from);
        let ends_within = |inner: [u32; 2], outer| {
            inner.iter().filter(|&&end| self.place_on(outer, end).is_some()).count()
        };
        let shared = first.iter().filter(|end| second.contains(end)).count();
        direction(first).dot(direction(second)) < 0.0
            && shared + ends_within(first, second) + ends_within(second, first) >= 2
    }
}
