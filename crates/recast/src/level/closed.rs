//! Finds the closed shapes among a level's triangles.
//!
//! Corners at the same place are one. Triangles with an edge that no other runs back along are
//! peeled off, which takes away every open sheet, also one that meets a closed shape. What is left
//! falls into shapes by its edges.

use std::sync::OnceLock;

use detour::internal::DisjointSets;

use super::Level;

/// [`Level::enclosed_volumes`], once it is needed. It follows from the triangles, so it never makes
/// two levels differ, and a copy, which may be changed, starts without it.
#[derive(Debug, Default)]
pub(super) struct EnclosedVolumes(OnceLock<Vec<f32>>);

impl Clone for EnclosedVolumes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for EnclosedVolumes {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Level {
    /// For each triangle, the volume of the closed shape that it is part of: negative if that faces
    /// inward, and 0 if there is none.
    pub(crate) fn enclosed_volumes(&self) -> &[f32] {
        self.enclosed.0.get_or_init(|| self.find_enclosed_volumes())
    }

    /// Each triangle's patch, and how many there are. A patch is triangles of one part that are
    /// joined by their edges and wound alike.
    pub(super) fn patches(&self) -> (Vec<u32>, u32) {
        let edges = Edges::new(self);
        let mut patches = DisjointSets::new(self.triangles.len() as u32);
        for edge in 0..edges.starts.len() - 1 {
            let mut users =
                edges.triangles(edge).filter(|&triangle| !edges.is_degenerate[triangle]);
            let (Some(a), Some(b), None) = (users.next(), users.next(), users.next()) else {
                continue;
            };
            let is_forward =
                |triangle: usize| edges.of_triangle[triangle].contains(&(edge as u32, true));
            if is_forward(a) != is_forward(b)
                && self.part_of(a).is_some_and(|part| part.triangles.contains(&b))
            {
                patches.join(a as u32, b as u32);
            }
        }
        patches.into_labels()
    }

    fn find_enclosed_volumes(&self) -> Vec<f32> {
        let edges = Edges::new(self);
        let (is_left, uses) = edges.peel();
        let count = self.triangles.len() as u32;
        let left = || (0..count).filter(|&triangle| is_left[triangle as usize]);
        let mut shapes = DisjointSets::new(count);
        for edge in 0..uses.len() {
            let mut around = edges.triangles(edge).filter(|&triangle| is_left[triangle]);
            if let Some(first) = around.next() {
                around.for_each(|other| shapes.join(first as u32, other as u32));
            }
        }
        let mut volumes = vec![0.0; count as usize];
        for triangle in left() {
            let shape = shapes.root(triangle) as usize;
            let apex = self.corners(shape)[0].as_dvec3();
            let [a, b, c] = self.corners(triangle as usize).map(|corner| corner.as_dvec3() - apex);
            let is_even =
                |&(edge, _): &(u32, bool)| uses[edge as usize][0] == uses[edge as usize][1];
            let is_closed = edges.of_triangle[triangle as usize].iter().all(is_even);
            volumes[shape] += if is_closed { a.dot(b.cross(c)) / 6.0 } else { f64::NAN };
        }
        let volume = |triangle| {
            Some(volumes[shapes.root(triangle) as usize] as f32).filter(|volume| volume.is_finite())
        };
        (0..count).map(volume).map(Option::unwrap_or_default).collect()
    }
}

struct Edges {
    /// Each triangle's three edges, and whether it runs along each from its lower corner.
    of_triangle: Vec<[(u32, bool); 3]>,
    /// The triangles at each edge, edge by edge, and where each edge's begin.
    users: Vec<u32>,
    starts: Vec<usize>,
    /// Triangles with two corners at one place, which belong to no shape.
    is_degenerate: Vec<bool>,
}

impl Edges {
    fn new(level: &Level) -> Self {
        let place =
            |vertex: u32| (level.vertices[vertex as usize] + 0.0).to_array().map(f32::to_bits);
        let mut order: Vec<u32> = (0..level.vertices.len() as u32).collect();
        order.sort_unstable_by_key(|&vertex| place(vertex));
        let mut welded = vec![0; order.len()];
        for same in order.chunk_by(|&a, &b| place(a) == place(b)) {
            same.iter().for_each(|&vertex| welded[vertex as usize] = same[0]);
        }

        let (mut sides, mut is_degenerate) = (Vec::new(), Vec::new());
        for (triangle, corners) in (0u32..).zip(&level.triangles) {
            let [a, b, c] = corners.map(|vertex| welded[vertex as usize]);
            is_degenerate.push(a == b || b == c || c == a);
            for (side, (from, to)) in (0u8..).zip([(a, b), (b, c), (c, a)]) {
                sides.push(([from.min(to), from.max(to)], triangle, side, from < to));
            }
        }
        sides.sort_unstable();
        let (mut of_triangle, mut starts) = (vec![[(0, false); 3]; level.triangles.len()], vec![0]);
        for (edge, same) in (0..).zip(sides.chunk_by(|a, b| a.0 == b.0)) {
            for &(_, triangle, side, is_forward) in same {
                of_triangle[triangle as usize][usize::from(side)] = (edge, is_forward);
            }
            starts.push(starts[edge as usize] + same.len());
        }
        Self {
            of_triangle,
            users: sides.iter().map(|side| side.1).collect(),
            starts,
            is_degenerate,
        }
    }

    fn triangles(&self, edge: usize) -> impl Iterator<Item = usize> {
        self.users[self.starts[edge]..self.starts[edge + 1]]
            .iter()
            .map(|&triangle| triangle as usize)
    }

    /// Which triangles are left, and how many of them run along each edge, either way.
    fn peel(&self) -> (Vec<bool>, Vec<[u32; 2]>) {
        let mut is_left: Vec<bool> = self.is_degenerate.iter().map(|flat| !flat).collect();
        let mut uses = vec![[0; 2]; self.starts.len() - 1];
        for (sides, _) in self.of_triangle.iter().zip(&is_left).filter(|(_, is_left)| **is_left) {
            sides.iter().for_each(|&(edge, way)| uses[edge as usize][usize::from(way)] += 1);
        }
        let mut open: Vec<usize> =
            (0..uses.len()).filter(|&edge| uses[edge].contains(&0)).collect();
        while let Some(edge) = open.pop() {
            for triangle in self.triangles(edge) {
                if std::mem::take(&mut is_left[triangle]) {
                    for (edge, way) in self.of_triangle[triangle] {
                        let count = &mut uses[edge as usize][usize::from(way)];
                        *count -= 1;
                        open.extend((*count == 0).then_some(edge as usize));
                    }
                }
            }
        }
        (is_left, uses)
    }
}
