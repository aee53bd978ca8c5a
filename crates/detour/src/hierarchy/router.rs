//! The cheapest way from a start to any of some goals. Sweeps go up from both, and meet on the
//! separator of each branch that holds both.

use smallvec::SmallVec;

use super::corridor_writer::CorridorWriter;
use super::graph::NONE;
use super::leaf::{Leaf, LeafSearch};
use super::min_plus::{least, least_sum, least_sum_and_place};
use super::sweep::{ROOT, Source, Sweep};
use super::tree::{Branch, Cell};
use super::unpack::through_separator;
use super::{Direction, Hierarchy};
use crate::path::Draft;
use crate::{NavMesh, Position};

/// What the tables say of a way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Route {
    /// The draft holds the corridor to the goal with this index.
    Found(usize),
    Unreachable,
    /// The tables do not cover the start, or rounding has defeated them.
    Unknown,
}

/// A cell that holds the start, with its visits from the start and, if it holds one, from the goals.
#[derive(Clone, Copy)]
struct Level<'a> {
    cell: &'a Cell,
    forward: usize,
    backward: Option<usize>,
}

/// Where the cheapest way turns from going up to going down.
#[derive(Clone, Copy)]
enum Meeting {
    /// Straight to a goal in the start's polygon.
    Direct(Source),
    /// Within the start's leaf, with this first node.
    Leaf(u16),
    /// At a node of the separator of a level, counted from the root.
    Separator(usize, usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Router {
    forward: Sweep,
    backward: Sweep,
    search: LeafSearch,
    nodes: Vec<u16>,
    /// What the last route cost in the tables.
    pub(crate) cost: f32,
}

impl Router {
    /// Sets the goals of the routes to come. It is due again whenever the tables change.
    pub(crate) fn set_goals(&mut self, tables: &Hierarchy, mesh: &NavMesh, goals: &[Position]) {
        self.backward.begin(tables, mesh, goals, Direction::Backward);
    }

    /// Finds the way from a start, and writes its corridor over a draft.
    pub(crate) fn route(
        &mut self,
        tables: &Hierarchy,
        mesh: &NavMesh,
        start: Position,
        draft: &mut Draft,
    ) -> Route {
        self.forward.begin(tables, mesh, &[start], Direction::Forward);
        let (Some(root), Some(&source)) = (&tables.root, self.forward.sources.first()) else {
            return Route::Unknown;
        };
        let backward = (!self.backward.sources.is_empty()).then_some(ROOT);
        let mut level = Level { cell: root, forward: ROOT, backward };
        let mut levels = SmallVec::<[(&Branch, Level<'_>); 48]>::new();
        let leaf = loop {
            let branch = match level.cell {
                Cell::Leaf(leaf) => break leaf,
                Cell::Branch(branch) => branch,
            };
            levels.push((branch, level));
            let half = branch.half_of(source.key);
            level = Level {
                cell: &branch.halves[half],
                forward: self.forward.half(branch, level.forward, half),
                backward: level
                    .backward
                    .and_then(|visit| self.backward.half_with_sources(branch, visit, half)),
            };
        };

        let (mut best, bottom) = ((f32::INFINITY, None), level);
        if let Some(visit) = level.backward {
            self.meet_in_leaf(leaf, source, visit, &mut best);
        }
        for (depth, &(branch, above)) in levels.iter().enumerate().rev() {
            if self.least_cost_of_leaving(level) >= best.0 {
                break;
            }
            self.meet_on_separator(branch, above, depth, &mut best);
            level = above;
        }

        self.cost = best.0;
        let Some(meeting) = best.1 else { return Route::Unreachable };
        draft.begin(start, leaf.graph.rates[usize::from(source.polygon)]);
        let mut writer = CorridorWriter::new(mesh, draft, &mut self.nodes, root.is_large());
        let goal = match meeting {
            Meeting::Direct(goal) => Some(goal.index),
            Meeting::Leaf(first) => bottom.backward.and_then(|visit| {
                let parent = |&node: &u16| Some(self.search.labels[usize::from(node)].parent);
                let nodes = std::iter::successors(Some(first), |node| {
                    parent(node).filter(|&next| next != NONE)
                });
                writer.within_leaf(leaf, source, nodes, self.backward.sources_of(visit))
            }),
            Meeting::Separator(depth, node) => {
                let (branch, Level { forward, backward, .. }) = levels[depth];
                let sweeps =
                    [(&mut self.forward, forward), (&mut self.backward, backward.unwrap_or(ROOT))];
                through_separator(&mut writer, branch, node, sweeps)
            }
        };
        goal.map_or(Route::Unknown, Route::Found)
    }

    fn meet_in_leaf(
        &mut self,
        leaf: &Leaf,
        start: Source,
        visit: usize,
        best: &mut (f32, Option<Meeting>),
    ) {
        let graph = &leaf.graph;
        for &goal in
            self.backward.sources_of(visit).iter().filter(|goal| goal.polygon == start.polygon)
        {
            let cost = graph.cost(start.polygon, start.point, goal.point);
            if cost < best.0 {
                *best = (cost, Some(Meeting::Direct(goal)));
            }
        }
        self.backward.begin_in_leaf(leaf, visit, &mut self.search);
        self.search.run(graph, Direction::Backward, |index, rest| {
            let node = graph.node(index);
            if node.polygons.contains(&start.polygon) {
                let cost = rest + graph.cost(start.polygon, start.point, node.point);
                if cost < best.0 {
                    *best = (cost, Some(Meeting::Leaf(index)));
                }
            }
            rest < best.0
        });
    }

    /// A lower bound on any way that touches a cell's boundary.
    fn least_cost_of_leaving(&mut self, level: Level<'_>) -> f32 {
        let out = self.forward.boundary(level.cell, level.forward);
        let holds_all =
            |&visit: &usize| self.backward.sources_of(visit).len() == self.backward.sources.len();
        let back =
            level.backward.filter(holds_all).map(|visit| self.backward.boundary(level.cell, visit));
        least(&self.forward.values[out])
            + back.map_or(0.0, |back| least(&self.backward.values[back]))
    }

    fn meet_on_separator(
        &mut self,
        branch: &Branch,
        level: Level<'_>,
        depth: usize,
        best: &mut (f32, Option<Meeting>),
    ) {
        let (Some(separator), Some(visit)) = (&branch.separator, level.backward) else { return };
        let from_start = self.forward.separator(branch, separator, level.forward);
        let to_goal = self.backward.separator(branch, separator, visit);
        let (from_start, to_goal) =
            (&self.forward.values[from_start], &self.backward.values[to_goal]);
        if least(from_start) + least(to_goal) >= best.0 {
            return;
        }
        // The node with the least plain sum is nearly always best, and rules out most others.
        let (_, first) = least_sum_and_place(from_start, to_goal);
        let least_from_start = least(from_start);
        for node in (first < separator.size).then_some(first).into_iter().chain(0..separator.size) {
            if least_from_start + to_goal[node] < best.0 {
                let row = separator.costs.get(Direction::Forward).row(node);
                let cost = least_sum(from_start, row) + to_goal[node];
                if cost < best.0 {
                    *best = (cost, Some(Meeting::Separator(depth, node)));
                }
            }
        }
    }
}
