//! Turns a way through the hierarchy into stretches within leaves. Branches store no parents: the
//! next node is found again as the one with the least sum.
//!
//! Most of the time goes in waiting for memory. So all the stretches of a way go down the tree
//! together, and each round first touches what it will read, which lets the waits overlap.
//!
//! Every function gives `None` if the way cannot be found again, which takes costs so unequal that
//! rounding hides whole edges.

use std::hint::{black_box, select_unpredictable};

use smallvec::SmallVec;

use super::Direction;
use super::corridor_writer::CorridorWriter;
use super::leaf::Leaf;
use super::min_plus::{least_sum_and_place, place_of_sum, touch};
use super::separator::Separator;
use super::sweep::Sweep;
use super::tree::{Branch, Cell};

/// Longer lists are unpacked by halves, so that they stay on the stack.
const MOST_STRETCHES: usize = 64;

#[derive(Clone, Copy)]
enum Stretch<'a> {
    /// Between two shared nodes.
    Leaf(&'a Leaf, [u16; 2]),
    /// Between two nodes of the front, after some stretches in the same branch.
    Branch(&'a Branch, [u16; 2], u16),
}

type Stretches<'a> = SmallVec<[Stretch<'a>; 2 * MOST_STRETCHES]>;

/// Writes a way whose last node on a branch's separator is known, and returns the index of its goal.
pub(super) fn through_separator(
    writer: &mut CorridorWriter<'_>,
    branch: &Branch,
    last: usize,
    [(forward, start_visit), (backward, goal_visit)]: [(&mut Sweep, usize); 2],
) -> Option<usize> {
    let separator = branch.separator.as_deref()?;
    let from_start = forward.separator(branch, separator, start_visit);
    let (from_start, row) =
        (&forward.values[from_start], separator.costs.get(Direction::Forward).row(last));
    let (_, first) = least_sum_and_place(from_start, row);

    let mut stretches = Stretches::new();
    let start = descend(forward, branch, start_visit, first, &mut stretches)?;
    stretches.reverse();
    stretches.extend((first != last).then_some(Stretch::Branch(
        branch,
        [first as u16, last as u16],
        0,
    )));
    let goal = descend(backward, branch, goal_visit, last, &mut stretches)?;
    writer.add_end(forward, start)?;
    unpack(writer, &stretches)?;
    writer.add_end(backward, goal)
}

/// Follows a sweep down from a node of a separator, and adds the stretches on the way. Returns the
/// leaf of its source, that leaf's visit, and the shared node by which the way leaves it.
fn descend<'a>(
    sweep: &mut Sweep,
    mut branch: &'a Branch,
    mut visit: usize,
    mut node: usize,
    stretches: &mut Stretches<'a>,
) -> Option<(&'a Leaf, usize, usize)> {
    // `node` is of the front, and `cost` is the sweep's cost there once it has come from above.
    let mut cost = None;
    loop {
        let (separator, mut best) = (branch.separator.as_deref()?, (f32::INFINITY, 0, 0, 0));
        for half in sweep.halves_with_sources(branch, visit) {
            if let Some(own) = separator.in_half(node, half)
                && let inner = sweep.half(branch, visit, half)
                && let costs = sweep.boundary(&branch.halves[half], inner)
                && sweep.values[costs.start + own] < best.0
            {
                best = (sweep.values[costs.start + own], half, inner, own);
            }
        }
        if let Some(cost) = cost.take().filter(|&cost| cost < best.0) {
            let at_separator = sweep.separator(branch, separator, visit);
            let row = separator.costs.get(sweep.direction).row(node);
            let middle = place_of_sum(&sweep.values[at_separator], row, cost)?;
            let ends =
                if sweep.direction == Direction::Forward { [middle, node] } else { [node, middle] };
            stretches.push(Stretch::Branch(branch, ends.map(|end| end as u16), 0));
            node = middle;
            continue;
        }
        let (least, half, inner, own) = best;
        least.is_finite().then_some(())?;
        match &branch.halves[half] {
            Cell::Leaf(leaf) => return Some((leaf, inner, own)),
            Cell::Branch(below) => {
                (branch, visit, node, cost) = (below, inner, below.size + own, Some(least))
            }
        }
    }
}

fn unpack(writer: &mut CorridorWriter<'_>, stretches: &[Stretch<'_>]) -> Option<()> {
    let (mut now, mut next) = (&mut Stretches::from_slice(stretches), &mut Stretches::new());
    while now.iter().any(|stretch| matches!(stretch, Stretch::Branch(..))) {
        if now.len() > MOST_STRETCHES {
            return now.chunks(now.len().div_ceil(2)).try_for_each(|half| unpack(writer, half));
        }
        if writer.is_large {
            black_box(now.iter().filter_map(touch_rows).fold(0, |bits, more| bits ^ more));
        }
        next.clear();
        for &stretch in now.iter() {
            let Stretch::Branch(branch, [from, to], count) = stretch else {
                next.push(stretch);
                continue;
            };
            let separator =
                branch.separator.as_deref().filter(|_| usize::from(count) <= branch.size)?;
            let (half, last) = next_stretch(branch, separator, from.into(), to.into())?;
            let [start, end] =
                [separator.in_halves(from.into()).node, separator.in_halves(last).node];
            next.push(match &branch.halves[half] {
                Cell::Leaf(leaf) => Stretch::Leaf(leaf, [start as u16, end as u16]),
                Cell::Branch(below) => Stretch::Branch(
                    below,
                    [(below.size + start) as u16, (below.size + end) as u16],
                    0,
                ),
            });
            if last != usize::from(to) {
                next.push(Stretch::Branch(branch, [last as u16, to], count + 1));
            }
        }
        std::mem::swap(&mut now, &mut next);
    }
    writer.add_stretches(now.iter().filter_map(|stretch| match *stretch {
        Stretch::Leaf(leaf, ends) => Some((leaf, ends)),
        Stretch::Branch(..) => None,
    }))
}

/// Reads a little of all that [`next_stretch`] will, and of the cells below.
#[inline]
fn touch_rows(stretch: &Stretch<'_>) -> Option<u32> {
    let Stretch::Branch(branch, [from, to], _) = *stretch else { return None };
    let separator = branch.separator.as_deref()?;
    let mut bits = touch(separator.costs.get(Direction::Forward).row(to.into()));
    let (from, to) = (separator.in_halves(from.into()), separator.in_halves(to.into()));
    for half in from.halves[0]..from.halves[1] + 1 {
        let row = branch.inputs[half].as_ref()?.costs.row(from.node);
        bits ^= touch(&row[..separator.size]) ^ row[to.node.min(row.len() - 1)].to_bits();
        bits ^= branch.halves[half].touch();
    }
    Some(bits)
}

/// The half in which the way between two nodes of a front begins, and the node at which it leaves
/// that half or ends.
#[inline]
fn next_stretch(
    branch: &Branch,
    separator: &Separator,
    from: usize,
    to: usize,
) -> Option<(usize, usize)> {
    let onward = separator.costs.get(Direction::Forward).row(to);
    let mut best = (f32::INFINITY, 0, 0);
    let (start, end) = (separator.in_halves(from), separator.in_halves(to));
    for half in start.halves[0]..start.halves[1] + 1 {
        let row = branch.inputs[half].as_ref()?.costs.row(start.node);
        let is_in_half = (end.halves[0] == half) | (end.halves[1] == half);
        let direct = row[end.node.min(row.len() - 1)];
        let cost = select_unpredictable(is_in_half, direct.to_bits(), f32::INFINITY.to_bits());
        let cost = f32::from_bits(cost);
        best = select_unpredictable(cost <= best.0, (cost, half, to), best);
        let (cost, next) = least_sum_and_place(row, onward);
        best = select_unpredictable(cost < best.0, (cost, half, next), best);
    }
    best.0.is_finite().then_some((best.1, best.2))
}
