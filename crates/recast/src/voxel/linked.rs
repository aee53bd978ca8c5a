//! A surface from spans whose neighbours are known already, as those of a tile cache are.

use super::surface::NOWHERE;
use super::{Direction, NO_SPAN, Run, Surface};
use crate::settings::TileGrid;

#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkedSpan {
    pub cell: [u16; 2],
    pub ground: f32,
    pub area: u8,
    /// Indices among the spans, by [`Direction`]. Each neighbour leads back.
    pub neighbours: [Option<u32>; 4],
}

impl Surface {
    /// Numbers spans, which come row by row, along their runs.
    pub(crate) fn from_linked_spans(grid: TileGrid, spans: &[LinkedSpan]) -> Self {
        let mut surface = Self::empty(grid);
        let (mut numbers, mut next) = (vec![NO_SPAN; spans.len()], 1);
        let neighbour = |span: usize, direction: Direction| {
            spans[span].neighbours[direction.index()].map(|other| other as usize)
        };
        for start in (0..spans.len()).filter(|&at| neighbour(at, Direction::NEGATIVE_X).is_none()) {
            let (first, [x, z]) = (next, spans[start].cell);
            let ahead = |&span: &usize| neighbour(span, Direction::POSITIVE_X);
            for span in std::iter::successors(Some(start), ahead) {
                numbers[span] = next;
                next += 1;
            }
            surface.runs.push(Run { first, length: (next - first) as u16, x, z });
        }

        let count = spans.len() + 2;
        surface.neighbours.resize(count, [NO_SPAN; 4]);
        surface.ground.resize(count, 0.0);
        surface.state.resize(count, NOWHERE);
        for (span, &number) in spans.iter().zip(&numbers) {
            let renumber = |other: Option<u32>| other.map_or(NO_SPAN, |at| numbers[at as usize]);
            surface.neighbours[number as usize] = span.neighbours.map(renumber);
            surface.ground[number as usize] = span.ground;
            surface.state[number as usize] = span.area.into();
        }
        surface
    }
}
