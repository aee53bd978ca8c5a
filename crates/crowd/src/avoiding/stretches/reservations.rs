//! The narrow ground that has been promised, and in which direction: a grid of cross-sections that wraps round.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::claim::Claim;
use crate::avoiding::Body;

/// Two ways are opposed when the cosine between them is below this.
const OPPOSED: f32 = -0.35;

#[derive(Clone, Copy, Debug)]
struct Entry {
    centre: Vec3,
    direction: Vec2,
    radius: f32,
    layers: [u32; 2],
    space: u16,
    is_granted: bool,
    claim: u32,
    next: Option<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Reservations {
    cell_size: f32,
    /// The cells along each side, a power of two.
    side: usize,
    first: Vec<Option<u32>>,
    entries: Vec<Entry>,
}

impl Reservations {
    pub(super) fn clear(&mut self, widest_radius: f32, sections: usize) {
        self.cell_size = 4.0 * widest_radius;
        self.side = (sections.isqrt() + 2).next_power_of_two();
        self.first.clear();
        self.first.resize(self.side * self.side, None);
        self.entries.clear();
    }

    pub(super) fn insert(&mut self, index: usize, claim: &Claim, body: &Body) {
        for section in
            claim.sections.iter().filter(|section| section.is_narrow && !section.is_mouth)
        {
            let (centre, layers) = (section.centre(), [body.layers, body.avoids]);
            let cell = self.cell(centre.xz());
            // A convoy would otherwise leave an entry for each of its agents.
            let is_known = self.in_cell(cell).any(|entry| {
                entry.centre.distance_squared(centre) < body.radius * body.radius * 0.5
                    && entry.direction.dot(section.direction) > 0.9
                    && entry.radius >= body.radius
                    && (entry.layers, entry.is_granted) == (layers, claim.is_granted)
                    && entry.space == body.space
            });
            if !is_known {
                let next = self.first[cell].replace(self.entries.len() as u32);
                self.entries.push(Entry {
                    centre,
                    direction: section.direction,
                    radius: body.radius,
                    layers,
                    space: body.space,
                    is_granted: claim.is_granted,
                    claim: index as u32,
                    next,
                });
            }
        }
    }

    /// The index of a claim that `counts` and runs against this one, at the first place where any does.
    pub(super) fn conflict(
        &self,
        claim: &Claim,
        body: &Body,
        counts: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        claim.sections.iter().filter(|section| section.is_narrow && !section.is_mouth).find_map(
            |section| {
                let centre = section.centre();
                let corners = [[-0.5, -0.5], [-0.5, 0.5], [0.5, -0.5], [0.5, 0.5]];
                let cells = corners
                    .map(|corner| self.cell(centre.xz() + Vec2::from(corner) * self.cell_size));
                let opposed =
                    cells.into_iter().flat_map(|cell| self.in_cell(cell)).filter(|entry| {
                        let reach = entry.radius + body.radius;
                        entry.space == body.space
                            && entry.direction.dot(section.direction) < OPPOSED
                            && entry.centre.xz().distance_squared(centre.xz()) < reach * reach
                            && (entry.centre.y - centre.y).abs() < body.top - body.floor
                    });
                opposed.map(|entry| entry.claim as usize).filter(|&rival| counts(rival)).min()
            },
        )
    }

    fn cell(&self, point: Vec2) -> usize {
        let [x, z] =
            (point / self.cell_size).floor().to_array().map(|at| at as i64 as usize % self.side);
        z * self.side + x
    }

    fn in_cell(&self, cell: usize) -> impl Iterator<Item = &Entry> {
        let entry = |index: Option<u32>| Some(&self.entries[index? as usize]);
        std::iter::successors(entry(self.first[cell]), move |last| entry(last.next))
    }
}
