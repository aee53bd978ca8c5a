//! Off-mesh links. They live outside the tiles, and each end attaches itself to the nearest open
//! ground whenever the ground near it changes.

use std::sync::Arc;

use glam::Vec3;

use super::arena::Arena;
use super::builder::in_range;
use super::columns::Columns;
use super::fingerprint::Fingerprint;
use super::revision::Edit;
use super::slot::Exit;
use crate::{Error, Filter, LinkId, NavMesh, Polygon, Position};

/// A way between two places that is not a walk: a jump, a ladder, a lift or a teleporter.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtOffMeshConnection", alias = "off-mesh connection")]
pub struct Link {
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// How far to the side each end looks for ground. Up and down it looks this far or a climb,
    /// whichever is more.
    pub radius: f32,
    /// Whether it can also be taken from `end` to `start`.
    pub two_way: bool,
    /// What taking it costs. Without one, its length counts, at the cost of its area.
    pub cost: Option<f32>,
    /// Its area, for filters.
    pub area: u8,
    /// Its flags, for filters. With none it is closed.
    pub flags: u32,
    /// Yours to use.
    pub user_id: u64,
    /// The radius of the widest agent that may take it: see [`NavMesh::for_radius`].
    pub max_radius: Option<f32>,
}

impl Default for Link {
    fn default() -> Self {
        Self::new(Vec3::ZERO, Vec3::ZERO)
    }
}

impl Link {
    /// A two-way link with radius 1, area 0 and flags 1, that costs its length.
    pub fn new(start: impl Into<Vec3>, end: impl Into<Vec3>) -> Self {
        let (start, end) = (start.into(), end.into());
        let (radius, two_way, cost, max_radius) = (1.0, true, None, None);
        Self { start, end, radius, two_way, cost, area: 0, flags: 1, user_id: 0, max_radius }
    }

    /// The same link, from `start` to `end` only.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { two_way: false, ..self }
    }

    /// The same link at a fixed cost.
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost: Some(cost), ..self }
    }

    /// The same link with other flags.
    #[must_use]
    pub fn with_flags(self, flags: u32) -> Self {
        Self { flags, ..self }
    }

    /// The same link in another area.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// The same link, looking this far for ground.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The same link with an id of your own.
    #[must_use]
    pub fn with_user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    /// The same link, for agents of up to this radius.
    #[must_use]
    pub fn with_max_radius(self, radius: f32) -> Self {
        Self { max_radius: Some(radius), ..self }
    }

    /// Checks the link as [`NavMesh::add_link`] does.
    ///
    /// # Errors
    /// Names a field that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let is_size = |value: f32| value.is_finite() && value >= 0.0;
        Error::require(
            in_range(self.start),
            "a link's start",
            "finite and within 1e9 of the origin",
        )?;
        Error::require(in_range(self.end), "a link's end", "finite and within 1e9 of the origin")?;
        Error::require(is_size(self.radius), "a link's radius", "finite and not negative")?;
        Error::require(
            self.max_radius.is_none_or(is_size),
            "a link's max_radius",
            "finite and not negative",
        )?;
        Error::require(self.cost.is_none_or(is_size), "a link's cost", "finite and not negative")
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        let Self { start, end, radius, two_way, cost, area, flags, user_id, max_radius } = *self;
        let print = Fingerprint(user_id)
            .with_point(start, radius.to_bits())
            .with_point(end, flags)
            .with_pair([two_way.into(), area.into()])
            .with_option(cost.map(f32::to_bits));
        max_radius.map_or(print, |most| print.with(most.to_bits().into()))
    }
}

/// A link and the ground that its start and end are attached to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Attached {
    pub(crate) id: LinkId,
    pub(crate) link: Link,
    pub(crate) ends: [Option<Position>; 2],
}

impl Attached {
    /// Where it is entered and left when taken from one end, if it can be.
    #[inline]
    pub(crate) fn way_from(&self, end: u8) -> Option<[Position; 2]> {
        let end = usize::from(end);
        let is_open = self.link.flags != 0 && (end == 0 || self.link.two_way);
        is_open.then_some([self.ends[end]?, self.ends[1 - end]?])
    }

    pub(crate) fn ways(&self) -> impl Iterator<Item = [Position; 2]> {
        (0..2).filter_map(|end| self.way_from(end))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(crate) entries: Arena<Attached>,
    /// Each link's index, under the column of each of its ends.
    columns: Columns,
    /// The largest radius that any link has had.
    pub(super) radius: f32,
    /// The sorted indices of the links with a fixed cost, which may beat a straight line.
    pub(crate) priced: Arc<Vec<u32>>,
}

impl NavMesh {
    /// Adds a link. It is usable whenever both ends are attached: see
    /// [`link_ends`](Self::link_ends).
    ///
    /// # Errors
    /// Names a field that is out of range.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        link.validate().map(|()| self.insert_link(link))
    }

    /// Adds a link that is known to be valid.
    pub(crate) fn insert_link(&mut self, link: Link) -> LinkId {
        self.begin_edit(Edit::AddLink);
        self.revision.record(link.fingerprint());
        let attached = |key| Attached { id: LinkId(key), link, ends: [None; 2] };
        let key = self.links.entries.insert(link.fingerprint(), attached);
        self.register_link(key.index);
        LinkId(key)
    }

    /// Changes a link and keeps its id.
    ///
    /// # Errors
    /// Names a field that is out of range, or says that the id is stale.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<(), Error> {
        link.validate()?;
        let old = *self.links.entries.get(id.0).ok_or(Error::StaleLink(id))?;
        self.begin_edit(Edit::SetLink);
        self.revision.record(link.fingerprint().with_pair(id.to_bits()));
        let exact_tables = self.exact_tables.clone();
        self.unregister_link(id.0.index);
        self.links.entries.at_mut(id.0.index).link = link;
        self.register_link(id.0.index);
        if (self.links.entries.at(id.0.index).ends, link.cost) == (old.ends, old.link.cost) {
            self.exact_tables = exact_tables;
        }
        Ok(())
    }

    /// Removes a link and returns it, unless the id is stale.
    pub fn remove_link(&mut self, id: LinkId) -> Option<Link> {
        self.link(id)?;
        self.begin_edit(Edit::RemoveLink);
        self.revision.record(Fingerprint::default().with_pair(id.to_bits()));
        self.unregister_link(id.0.index);
        self.links.entries.remove(id.0).map(|attached| attached.link)
    }

    /// The link behind an id, unless the id is stale.
    #[inline]
    pub fn link(&self, id: LinkId) -> Option<&Link> {
        self.links.entries.get(id.0).map(|attached| &attached.link)
    }

    /// Where a link's start and end are attached; `None` for an end with no open ground in reach.
    #[inline]
    pub fn link_ends(&self, id: LinkId) -> Option<[Option<Position>; 2]> {
        self.links.entries.get(id.0).map(|attached| attached.ends)
    }

    /// Every link, attached or not.
    pub fn links(&self) -> impl Iterator<Item = (LinkId, &Link)> + Clone {
        self.links.entries.values().map(|attached| (attached.id, &attached.link))
    }

    /// The links with an end that is attached to nothing.
    pub fn loose_links(&self) -> impl Iterator<Item = LinkId> {
        self.links
            .entries
            .values()
            .filter(|attached| attached.ends.contains(&None))
            .map(|attached| attached.id)
    }

    /// How many links there are, attached or not.
    pub fn link_count(&self) -> usize {
        self.links.entries.len()
    }

    /// The open links that can be taken from a polygon, with where each is entered and left.
    #[inline]
    pub fn links_from<'a>(
        &'a self,
        polygon: Polygon<'a>,
    ) -> impl Iterator<Item = (LinkId, [Position; 2])> + 'a {
        let exits =
            self.polygon(polygon.id()).map_or(&[][..], |own| own.slot.exits_from(own.index));
        exits.iter().filter_map(|exit| {
            let attached = self.links.entries.at(exit.link);
            Some((attached.id, attached.way_from(exit.end)?))
        })
    }

    /// The ways from a polygon by the links that a filter allows, onto ground that it allows. Each
    /// comes with its place among the tile's exits, and its cost.
    #[inline]
    pub(crate) fn allowed_links<'a>(
        &'a self,
        polygon: Polygon<'a>,
        filter: &'a (impl Filter + ?Sized),
    ) -> impl Iterator<Item = (usize, [Position; 2], f32)> + 'a {
        let exits = polygon.slot.exits.as_deref().map_or(&[][..], Vec::as_slice);
        let first = exits.partition_point(|exit| exit.polygon < polygon.index);
        let own = exits[first..].iter().take_while(move |exit| exit.polygon == polygon.index);
        (first..).zip(own).filter_map(move |(place, exit)| {
            let attached = self.links.entries.at(exit.link);
            let [entry, landing] = attached.way_from(exit.end)?;
            self.known(landing.polygon).passes(filter).then_some(())?;
            let cost = filter.link_cost(&attached.link, entry.point.distance(landing.point))?;
            Some((place, [entry, landing], super::clamp_cost(cost)))
        })
    }

    /// The links that start in a column, some perhaps twice.
    pub(crate) fn links_starting_in(&self, column: [i32; 2]) -> impl Iterator<Item = &Attached> {
        let near = self.links.columns.at(column).map(|index| self.links.entries.at(index));
        near.filter(move |attached| self.settings().column_at(attached.link.start) == column)
    }

    fn register_link(&mut self, index: u32) {
        let link = self.links.entries.at(index).link;
        for point in [link.start, link.end] {
            self.links.columns.insert(self.settings().column_at(point), index, index);
        }
        self.kinds.count_link(&link, 1);
        self.links.radius = self.links.radius.max(link.radius);
        if link.cost.is_some() {
            let priced = Arc::make_mut(&mut self.links.priced);
            priced.insert(priced.partition_point(|&other| other < index), index);
        }
        self.attach_link(index);
    }

    fn unregister_link(&mut self, index: u32) {
        let link = self.links.entries.at(index).link;
        for point in [link.start, link.end] {
            self.links.columns.remove(self.settings().column_at(point), index, index);
        }
        if let Ok(place) = self.links.priced.binary_search(&index) {
            Arc::make_mut(&mut self.links.priced).remove(place);
        }
        self.kinds.count_link(&link, -1);
        self.move_link_ends(index, [None; 2]);
    }

    /// Attaches afresh every link with an end that could reach into one of some boxes.
    pub(super) fn reattach_links_near(&mut self, boxes: impl IntoIterator<Item = [Vec3; 2]>) {
        self.links_near(boxes, 0.0).into_iter().for_each(|index| self.attach_link(index));
    }

    /// The indices of the links with an end that could reach to within a distance of some boxes.
    pub(crate) fn links_near(
        &self,
        boxes: impl IntoIterator<Item = [Vec3; 2]>,
        distance: f32,
    ) -> Vec<u32> {
        let mut near = Vec::new();
        for [low, high] in boxes.into_iter().take_while(|_| self.link_count() > 0) {
            let margin = self.links.radius + self.overhang + distance;
            let [first, last] =
                [low - margin, high + margin].map(|corner| self.settings().column_at(corner));
            self.links.columns.for_each_within(first, last, |index| near.push(index));
        }
        near.sort_unstable();
        near.dedup();
        near
    }

    /// Attaches a link to given places, until the ground near it next changes.
    pub(crate) fn attach_link_to(&mut self, id: LinkId, ends: [Option<Position>; 2]) {
        if self.link_ends(id).is_some_and(|old| old != ends) {
            self.begin_edit(Edit::SetLink);
            let print = Fingerprint::default().with_pair(id.to_bits());
            let points = ends.map(|end| end.map_or(Vec3::MAX, |end| end.point));
            self.revision.record(print.with_point(points[0], 0).with_point(points[1], 0));
            self.move_link_ends(id.0.index, ends);
        }
    }

    fn attach_link(&mut self, index: u32) {
        let link = self.links.entries.at(index).link;
        let ends = [link.start, link.end].map(|point| self.ground_for_link(point, link.radius));
        self.move_link_ends(index, ends);
    }

    fn move_link_ends(&mut self, index: u32, ends: [Option<Position>; 2]) {
        let old = self.links.entries.at(index).ends;
        if old == ends {
            return;
        }
        self.links.entries.at_mut(index).ends = ends;
        if !ends.contains(&None) {
            self.exact_tables = None;
        }
        for (positions, present) in [(old, false), (ends, true)] {
            for (end, position) in (0..).zip(positions) {
                // An end whose tile has gone went with the tile's exits.
                let Some(id) =
                    position.and_then(|position| self.polygon(position.polygon)).map(Polygon::id)
                else {
                    continue;
                };
                let slot = self.edit_slot(id.slot);
                let exits = Arc::make_mut(slot.exits.get_or_insert_default());
                let exit = Exit { polygon: id.index, link: index, end };
                match exits.binary_search(&exit) {
                    Ok(place) if !present => drop(exits.remove(place)),
                    Err(place) if present => exits.insert(place, exit),
                    _ => {}
                }
            }
        }
    }
}
