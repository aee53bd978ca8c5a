//! Islands: the connected sets of open ground, and the directed graph of links between them.
//!
//! Each tile already knows its own components, so finding the islands takes only a union-find
//! over the joins between them. Islands joined by two-way links form a group, and one-way links join groups.

use std::cell::Cell;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::DisjointSets;
use super::slot::Slot;
use super::tile_joins::Joins;
use crate::{Filter, NavMesh, Polygon, PolygonId, Position};

/// An island of one revision of a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IslandId(u32);

impl IslandId {
    /// Its number, below [`Islands::count`].
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The id as a plain number, to store or to pass through another language.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no island match no polygon.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// The sets of open polygons that can be walked between without a link.
#[derive(Debug)]
#[doc(alias = "connected components")]
pub struct Islands {
    /// By slot, where its components begin in `island_of`.
    first_components: Vec<u32>,
    island_of: Vec<u32>,
    /// By island.
    group_of: Vec<u32>,
    /// Pairs of groups, sorted.
    one_way: Vec<[u32; 2]>,
    /// By group: whether its ground or its links lead into a column that has no tile.
    leads_out: Vec<bool>,
}

/// The islands of one revision, found when they are first needed.
#[derive(Debug, Default)]
pub(super) struct LazyIslands {
    found: OnceLock<(Arc<Islands>, Joins)>,
    earlier: Option<(Arc<Islands>, Joins)>,
}

impl LazyIslands {
    pub(super) fn after_edit(&self) -> Self {
        let earlier = self.found.get().or(self.earlier.as_ref()).cloned();
        Self { found: OnceLock::new(), earlier }
    }
}

/// The groups that can be reached from some others. Its memory is reused.
#[derive(Clone, Debug, Default)]
pub(crate) struct Flood {
    seen: Vec<bool>,
    groups: Vec<u32>,
}

/// The ground that can be reached from some polygons, from [`NavMesh::reachable_from`].
#[derive(Clone, Debug)]
pub struct Reachable<'a> {
    islands: &'a Islands,
    flood: Flood,
}

impl Reachable<'_> {
    /// Whether a polygon of the same mesh can be reached.
    pub fn contains(&self, polygon: Polygon<'_>) -> bool {
        self.flood.contains(self.islands, polygon)
    }
}

impl Flood {
    pub(crate) fn fill<'a>(
        &mut self,
        islands: &Islands,
        seeds: impl IntoIterator<Item = Polygon<'a>>,
    ) {
        for group in self.groups.drain(..) {
            self.seen[group as usize] = false;
        }
        self.seen.resize(self.seen.len().max(islands.leads_out.len()), false);
        seeds.into_iter().filter_map(|seed| islands.group(seed)).for_each(|group| self.add(group));
        let mut next = 0;
        while let Some(&group) = self.groups.get(next) {
            islands.ways_from(group).for_each(|other| self.add(other));
            next += 1;
        }
    }

    fn add(&mut self, group: u32) {
        if !std::mem::replace(&mut self.seen[group as usize], true) {
            self.groups.push(group);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, islands: &Islands, polygon: Polygon<'_>) -> bool {
        islands.group(polygon).is_some_and(|group| self.seen[group as usize])
    }

    /// Whether any of it is in a tile.
    pub(crate) fn enters(&self, islands: &Islands, slot: &Slot) -> bool {
        let own = &islands.island_of[islands.first_components[slot.key.index as usize] as usize..];
        own[..slot.component_count as usize]
            .iter()
            .any(|&island| self.seen[islands.group_of[island as usize] as usize])
    }

    /// Whether any of it borders on a column that has no tile.
    pub(crate) fn leads_out(&self, islands: &Islands) -> bool {
        self.groups.iter().any(|&group| islands.leads_out[group as usize])
    }
}

impl Islands {
    /// How many there are.
    pub fn count(&self) -> usize {
        self.group_of.len()
    }

    /// The island of a polygon of the same mesh, unless the polygon is closed.
    #[inline]
    pub fn of(&self, polygon: Polygon<'_>) -> Option<IslandId> {
        let first = *self.first_components.get(polygon.slot.key.index as usize)?;
        let component =
            polygon.is_open().then(|| first as usize + polygon.state().component as usize)?;
        self.island_of.get(component).copied().map(IslandId)
    }

    #[inline]
    fn group(&self, polygon: Polygon<'_>) -> Option<u32> {
        self.of(polygon).map(|island| self.group_of[island.index()])
    }

    /// Whether each can be reached from the other without a one-way link.
    #[inline]
    pub(crate) fn are_joined(&self, a: Polygon<'_>, b: Polygon<'_>) -> bool {
        self.group(a).is_some_and(|group| Some(group) == self.group(b))
    }

    /// Whether links lead from one polygon's group to another's.
    fn lead(&self, from: Polygon<'_>, to: Polygon<'_>) -> bool {
        thread_local! {
            /// Kept so that the question allocates nothing once warm, yet needs no `Query`.
            static FLOOD: Cell<Flood> = Cell::default();
        }
        let mut flood = FLOOD.try_with(Cell::take).unwrap_or_default();
        flood.fill(self, [from]);
        let leads = flood.contains(self, to);
        // A thread that is ending has nowhere to keep it.
        _ = FLOOD.try_with(|kept| kept.set(flood));
        leads
    }

    /// Whether a way to a polygon might come out of a column that has no tile.
    pub(crate) fn may_lead_in(&self, polygon: Polygon<'_>) -> bool {
        let entered = |group| self.one_way.iter().any(|way| way[1] == group);
        self.group(polygon).is_some_and(|group| self.leads_out[group as usize] || entered(group))
    }

    fn ways_from(&self, group: u32) -> impl Iterator<Item = u32> {
        let rest = &self.one_way[self.one_way.partition_point(|way| way[0] < group)..];
        rest.iter().take_while(move |way| way[0] == group).map(|way| way[1])
    }

    fn find(mesh: &NavMesh, joins: &Joins) -> Self {
        let (mut first_components, mut count) = (vec![0; mesh.slots.index_limit()], 0);
        for slot in mesh.slots.values() {
            first_components[slot.key.index as usize] = count;
            count += slot.component_count;
        }
        let mut sets = DisjointSets::new(count);
        let tiles = || {
            let indices = mesh.slots.values().map(|slot| slot.key.index as usize);
            indices.map(|index| (index, &joins.by_slot[index]))
        };
        for (index, tile) in tiles() {
            for &[own, slot, other] in &tile.pairs {
                sets.join(first_components[index] + own, first_components[slot as usize] + other);
            }
        }
        let (island_of, count) = sets.into_labels();
        let mut islands = Self {
            first_components,
            island_of,
            group_of: Vec::new(),
            one_way: Vec::new(),
            leads_out: Vec::new(),
        };
        islands.follow_links(mesh, count);
        for (index, tile) in tiles() {
            for component in &tile.leading_out {
                let island =
                    islands.island_of[(islands.first_components[index] + component) as usize];
                islands.leads_out[islands.group_of[island as usize] as usize] = true;
            }
        }
        islands
    }

    fn follow_links(&mut self, mesh: &NavMesh, island_count: u32) {
        let (mut sets, mut one_way) = (DisjointSets::new(island_count), Vec::new());
        for attached in mesh.links.point_links() {
            let ends =
                attached.way_from(0).map(|ends| ends.map(|end| self.of(mesh.known(end.polygon))));
            match ends {
                Some([Some(start), Some(end)]) if attached.link.two_way => {
                    sets.join(start.0, end.0)
                }
                Some([Some(start), Some(end)]) => one_way.push([start, end]),
                _ => {}
            }
        }
        let (group_of, group_count) = sets.into_labels();
        self.one_way =
            one_way.into_iter().map(|ends| ends.map(|island| group_of[island.index()])).collect();
        self.one_way.retain(|way| way[0] != way[1]);
        self.one_way.sort_unstable();
        self.one_way.dedup();
        (self.group_of, self.leads_out) = (group_of, vec![false; group_count as usize]);

        for attached in mesh.links.point_links().filter(|attached| attached.link.flags != 0) {
            let (near, far) = match *attached.ends {
                [Some(start), None] => (start, attached.points()[1]),
                [None, Some(end)] => (end, attached.points()[0]),
                _ => continue,
            };
            if !mesh.has_column(mesh.settings().column_at(far)) {
                self.mark_leading_out(mesh.known(near.polygon));
            }
        }
    }

    fn mark_leading_out(&mut self, polygon: Polygon<'_>) {
        if let Some(group) = self.group(polygon) {
            self.leads_out[group as usize] = true;
        }
    }
}

impl NavMesh {
    /// The islands. The first call after an edit looks at the tiles near it. Only if it has changed
    /// what is joined to what there are the components of all tiles joined afresh.
    pub fn islands(&self) -> &Islands {
        let find = || {
            let earlier = self.islands.earlier.as_ref();
            let (joins, is_same) = Joins::of(self, earlier.map(|(_, joins)| joins));
            match earlier {
                Some((islands, _)) if is_same => (Arc::clone(islands), joins),
                _ => (Arc::new(Islands::find(self, &joins)), joins),
            }
        };
        &self.islands.found.get_or_init(find).0
    }

    pub(crate) fn has_column(&self, column: [i32; 2]) -> bool {
        self.columns.at(column).next().is_some()
    }

    /// Whether a point is over a column of a streamed mesh that has no tile.
    pub(crate) fn is_unloaded(&self, point: Vec3) -> bool {
        self.is_streamed()
            && super::in_range(point)
            && !self.has_column(self.settings().column_at(point))
    }

    /// Whether an edge is on the border of a column that has no tile.
    pub(crate) fn faces_empty_column(&self, polygon: Polygon<'_>, edge: usize) -> bool {
        polygon.ring()[edge].border().is_some_and(|border| {
            let side = polygon.slot.tile.0.borders[border].side;
            !self.has_column(side.beyond(polygon.tile_key().column()))
                && polygon.slot.seam_range(border).is_empty()
        })
    }

    /// Whether an edge of a polygon, or a link that a filter allows, leads into such a column.
    pub(crate) fn leads_out(&self, polygon: Polygon<'_>, filter: &(impl Filter + ?Sized)) -> bool {
        (0..polygon.ring().len()).any(|edge| self.faces_empty_column(polygon, edge))
            || polygon.slot.exits_from(polygon.index).iter().any(|exit| {
                let attached = self.links.by_exit(exit);
                let (link, far) = (attached.link, attached.points()[usize::from(1 - exit.end)]);
                link.is_open_from(exit.end)
                    && !self.has_column(self.settings().column_at(far))
                    && filter.link_cost(link, link.start.distance(link.end)).is_some()
            })
    }

    /// Whether open ground and links lead from one polygon to another. It takes no search.
    /// Stale and closed polygons reach nothing.
    pub fn can_reach(&self, from: PolygonId, to: PolygonId) -> bool {
        let (Some(start), Some(goal)) = (self.polygon(from), self.polygon(to)) else {
            return false;
        };
        let islands = self.islands();
        let has_way_out =
            || islands.group(start).is_some_and(|group| islands.ways_from(group).next().is_some());
        islands.are_joined(start, goal) || has_way_out() && islands.lead(start, goal)
    }

    /// All the ground that open ground and links lead to from any of some polygons.
    pub fn reachable_from(&self, seeds: impl IntoIterator<Item = PolygonId>) -> Reachable<'_> {
        let mut reachable = Reachable { islands: self.islands(), flood: Flood::default() };
        reachable
            .flood
            .fill(reachable.islands, seeds.into_iter().filter_map(|seed| self.polygon(seed)));
        reachable
    }

    /// As [`nearest_within`](Self::nearest_within), among the polygons of one island.
    pub fn nearest_on_island(
        &self,
        point: impl Into<Vec3>,
        reach: impl Into<Vec3>,
        island: IslandId,
    ) -> Option<Position> {
        let islands = self.islands();
        self.nearest_where(point.into(), reach.into(), |polygon| {
            islands.of(polygon) == Some(island)
        })
    }
}
