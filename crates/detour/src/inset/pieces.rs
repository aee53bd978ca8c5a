//! Takes bands away from a convex polygon, which leaves convex pieces.
//!
//! Every cut parts one convex piece into two, so rounding can move an outline but never tangle it.

use glam::{DVec2, DVec3};
use smallvec::SmallVec;

use super::bands::{Band, HalfPlane};

/// Its heights run straight along each edge and cut, so that both sides of one agree.
pub(super) type Piece = SmallVec<[DVec3; 8]>;

#[inline]
fn flat(point: DVec3) -> DVec2 {
    DVec2::new(point.z, point.x)
}

/// Takes a band from each of some pieces. No cut leaves anything thinner than `grain`.
pub(super) fn subtract(pieces: &mut Vec<Piece>, band: &Band, grain: f64) {
    for index in (0..pieces.len()).rev() {
        if let Some(rest) = outside(&pieces[index], band, grain) {
            pieces.swap_remove(index);
            pieces.extend(rest);
        }
    }
}

/// The parts of a piece that are outside a band, unless the band misses it.
fn outside(piece: &Piece, band: &Band, grain: f64) -> Option<SmallVec<[Piece; 3]>> {
    let misses =
        |plane: &HalfPlane| lies_outside(piece.iter().map(|&at| plane.depth(flat(at))), grain);
    if [band.front, band.sides[0], band.sides[1], band.back].iter().any(misses) {
        return None;
    }
    // A mitre in the piece needs a cut from it. One straight away from the wall leaves no sliver.
    let comes_first = band.mitres.map(|mitre| mitre.is_some_and(|at| contains(piece, at)));
    let sides = |first| (0..2).filter(move |&end| comes_first[end] == first);
    let side = |end: usize| band.sides[end];
    let (mut inside, mut rest) = (piece.clone(), SmallVec::new());
    for plane in sides(true).map(side).chain([band.front]).chain(sides(false).map(side)) {
        let depths: SmallVec<[f64; 8]> = inside.iter().map(|&at| plane.depth(flat(at))).collect();
        if lies_outside(depths.iter().copied(), grain) {
            return None;
        } else if depths.iter().any(|&depth| depth < -grain) {
            let [kept, covered] = split(&inside, &depths, grain);
            rest.push(kept);
            inside = covered;
        }
    }
    (!lies_outside(inside.iter().map(|&at| band.back.depth(flat(at))), grain)).then_some(rest)
}

/// A sliver along the line counts as inside. Otherwise one between two bands would outlast both.
#[inline]
fn lies_outside(mut depths: impl Iterator<Item = f64> + Clone, grain: f64) -> bool {
    depths.clone().all(|depth| depth <= grain) && depths.any(|depth| depth < -grain)
}

fn contains(piece: &Piece, point: DVec2) -> bool {
    let mut edges = piece.iter().zip(piece.iter().cycle().skip(1));
    edges.all(|(&from, &to)| (flat(to) - flat(from)).perp_dot(point - flat(from)) > 0.0)
}

/// The parts with negative and with positive depths. A cut that passes near a corner goes through it.
fn split(piece: &Piece, depths: &[f64], grain: f64) -> [Piece; 2] {
    let mut halves = [Piece::new(), Piece::new()];
    for (index, &corner) in piece.iter().enumerate() {
        let next = (index + 1) % piece.len();
        let (here, there) = (depths[index], depths[next]);
        halves[usize::from(here > 0.0)].push(corner);
        if (here > 0.0) != (there > 0.0) {
            let cut = match here.abs().min(there.abs()) <= grain {
                true if here.abs() <= there.abs() => corner,
                true => piece[next],
                false => corner + (piece[next] - corner) * (here / (here - there)),
            };
            halves.iter_mut().for_each(|half| half.push(cut));
        }
    }
    for half in &mut halves {
        half.dedup();
        if half.len() > 1 && half.first() == half.last() {
            half.pop();
        }
    }
    halves
}
