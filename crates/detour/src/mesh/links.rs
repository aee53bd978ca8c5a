//! Off-mesh links. They live outside the tiles, and each end attaches itself to the nearest open
//! ground whenever the ground near it changes.

use std::sync::Arc;

use glam::Vec3;

use super::arena::Arena;
use super::columns::Columns;
use super::fingerprint::Fingerprint;
use super::link_parts::LinkPart;
use super::revision::Edit;
use super::slot::Exit;
use crate::{Error, Filter, Link, LinkId, NavMesh, Polygon, Position};

/// The longest edge of a wide link, in tiles.
const MOST_TILES: f32 = 1024.0;

/// A link and the ground that its start and end are attached to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Attached {
    pub(crate) id: LinkId,
    pub(crate) link: Link,
    /// For a wide link, those of its best attached part, nearest the middle.
    pub(crate) ends: [Option<Position>; 2],
    /// A wide link's, in order.
    pub(crate) parts: Option<Arc<[LinkPart]>>,
}

/// A link as searches see it: one between two points, or the middle of a part of a wide one.
#[derive(Clone, Copy)]
pub(crate) struct PointLink<'a> {
    pub(crate) id: LinkId,
    pub(crate) link: &'a Link,
    pub(crate) ends: &'a [Option<Position>; 2],
    pub(crate) part: Option<&'a LinkPart>,
}

impl Attached {
    #[inline]
    fn point_link(&self, number: usize) -> PointLink<'_> {
        let part = self.parts.as_ref().map(|parts| &parts[number]);
        PointLink {
            id: self.id,
            link: &self.link,
            ends: part.map_or(&self.ends, |it| &it.ends),
            part,
        }
    }

    pub(crate) fn point_links(&self) -> impl Iterator<Item = PointLink<'_>> + Clone {
        (0..self.parts.as_ref().map_or(1, |parts| parts.len()))
            .map(|number| self.point_link(number))
    }
}

impl PointLink<'_> {
    /// Where it is entered and left when taken from one end, if it can be.
    #[inline]
    pub(crate) fn way_from(self, end: u8) -> Option<[Position; 2]> {
        let (is_open, end) = (self.link.is_open_from(end), usize::from(end));
        is_open.then_some([self.ends[end]?, self.ends[1 - end]?])
    }

    /// Its start and end, if both have ground, and for a part those at each of its sides too.
    pub(crate) fn samples(self) -> impl Iterator<Item = [Position; 2]> {
        let middle = self.ends[0].zip(self.ends[1]).map(<[Position; 2]>::from);
        let sides = self.part.zip(middle).into_iter().flat_map(|(part, middle)| {
            [0, 1].map(|side| {
                [0, 1].map(|end| Position { point: part.edges[end][side], ..middle[end] })
            })
        });
        middle.into_iter().chain(sides)
    }

    /// The same as ways from one end, if it can be taken from there.
    pub(crate) fn samples_from(self, end: u8) -> impl Iterator<Item = [Position; 2]> {
        let open = self.samples().filter(move |_| self.link.is_open_from(end));
        open.map(move |ends| [ends[usize::from(end)], ends[usize::from(1 - end)]])
    }

    /// Where its start and end look for ground.
    pub(crate) fn points(self) -> [Vec3; 2] {
        self.link.points_at(self.part.map_or(0.5, |part| part.shares[0].midpoint(part.shares[1])))
    }

    /// Tells it from others by its contents alone.
    pub(crate) fn fingerprint(self) -> Fingerprint {
        let print = self.link.fingerprint();
        self.part.map_or(print, |part| print.with_pair(part.shares.map(f32::to_bits)))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub(crate) entries: Arena<Attached>,
    /// Each link's index, under the columns of its ends or edges.
    columns: Columns,
    /// The largest radius that any link has had.
    pub(super) radius: f32,
    /// The sorted indices of the links with a fixed cost, which may beat a straight line.
    pub(crate) priced: Arc<Vec<u32>>,
    pub(crate) wide_count: usize,
}

impl Links {
    #[inline]
    pub(crate) fn by_exit(&self, exit: &Exit) -> PointLink<'_> {
        self.entries.at(exit.link).point_link(exit.part as usize)
    }

    pub(crate) fn point_links(&self) -> impl Iterator<Item = PointLink<'_>> + Clone {
        self.entries.values().flat_map(Attached::point_links)
    }
}

impl NavMesh {
    /// Adds a link. It is usable whenever both ends are attached: see
    /// [`link_ends`](Self::link_ends).
    ///
    /// # Errors
    /// Names a field that is out of range.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, Error> {
        self.check_link(&link).map(|()| self.insert_link(link))
    }

    fn check_link(&self, link: &Link) -> Result<(), Error> {
        link.validate()?;
        let tile = self.settings().tile_width.min(self.settings().tile_depth);
        Error::require(
            link.width() <= MOST_TILES * tile,
            "a link's edges",
            "at most 1,024 tiles long",
        )
    }

    /// Adds a link that is known to be valid.
    pub(crate) fn insert_link(&mut self, link: Link) -> LinkId {
        self.begin_edit(Edit::AddLink);
        self.revision.record(link.fingerprint());
        let attached = |key| Attached { id: LinkId(key), link, ends: [None; 2], parts: None };
        let key = self.links.entries.insert(link.fingerprint(), attached);
        self.register_link(key.index);
        LinkId(key)
    }

    /// Changes a link and keeps its id.
    ///
    /// # Errors
    /// Names a field that is out of range, or says that the id is stale.
    pub fn set_link(&mut self, id: LinkId, link: Link) -> Result<(), Error> {
        self.check_link(&link)?;
        let old = self.links.entries.get(id.0).ok_or(Error::StaleLink(id))?.clone();
        self.begin_edit(Edit::SetLink);
        self.revision.record(link.fingerprint().with_pair(id.to_bits()));
        let exact_tables = self.exact_tables.clone();
        self.unregister_link(id.0.index);
        self.links.entries.at_mut(id.0.index).link = link;
        self.register_link(id.0.index);
        let new = self.links.entries.at(id.0.index);
        if (new.ends, &new.parts, link.cost) == (old.ends, &old.parts, old.link.cost) {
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
    /// For a wide link it is one crossing near the middle, which has both ends if any has.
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
    /// A wide link comes once for each short stretch of it, with the middle of that.
    #[inline]
    pub fn links_from<'a>(
        &'a self,
        polygon: Polygon<'a>,
    ) -> impl Iterator<Item = (LinkId, [Position; 2])> + 'a {
        let exits =
            self.polygon(polygon.id()).map_or(&[][..], |own| own.slot.exits_from(own.index));
        exits.iter().filter_map(|exit| {
            let attached = self.links.by_exit(exit);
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
            let attached = self.links.by_exit(exit);
            let [entry, landing] = attached.way_from(exit.end)?;
            self.known(landing.polygon).passes(filter).then_some(())?;
            let cost = filter.link_cost(attached.link, entry.point.distance(landing.point))?;
            Some((place, [entry, landing], super::clamp_cost(cost)))
        })
    }

    /// The links that start in a column, some perhaps twice.
    pub(crate) fn links_starting_in(&self, column: [i32; 2]) -> impl Iterator<Item = &Attached> {
        let near = self.links.columns.at(column).map(|index| self.links.entries.at(index));
        near.filter(move |attached| self.settings().column_at(attached.link.start) == column)
    }

    /// The columns of a link's ends, or all that its edges pass over and perhaps some beside them.
    fn columns_of(&self, link: &Link) -> Vec<[i32; 2]> {
        let settings = self.settings();
        let row = link.row(0.5 * settings.tile_width.min(settings.tile_depth));
        let row: Vec<_> = row.map(|points| points.map(|point| settings.column_at(point))).collect();
        let mut columns = row[0].to_vec();
        for pair in row.windows(2) {
            for ([x, z], [next_x, next_z]) in pair[0].into_iter().zip(pair[1]) {
                columns.extend([[next_x, z], [x, next_z], [next_x, next_z]]);
            }
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }

    fn register_link(&mut self, index: u32) {
        let link = self.links.entries.at(index).link;
        for column in self.columns_of(&link) {
            self.links.columns.insert(column, index, index);
        }
        self.links.wide_count += usize::from(link.edges.is_some());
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
        for column in self.columns_of(&link) {
            self.links.columns.remove(column, index, index);
        }
        self.links.wide_count -= usize::from(link.edges.is_some());
        if let Ok(place) = self.links.priced.binary_search(&index) {
            Arc::make_mut(&mut self.links.priced).remove(place);
        }
        self.kinds.count_link(&link, -1);
        self.move_link_ends(index, [None; 2], None);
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
            self.move_link_ends(id.0.index, ends, None);
        }
    }

    /// The same for a wide link.
    pub(crate) fn attach_wide_link_to(&mut self, id: LinkId, parts: Arc<[LinkPart]>) {
        if self.links.entries.get(id.0).is_some_and(|old| old.parts.as_ref() != Some(&parts)) {
            self.begin_edit(Edit::SetLink);
            let print = Fingerprint::default().with_pair(id.to_bits());
            let points = parts.iter().flat_map(|part| part.edges).flatten();
            self.revision.record(points.fold(print, |print, point| print.with_point(point, 0)));
            self.set_parts(id.0.index, parts);
        }
    }

    fn attach_link(&mut self, index: u32) {
        let link = self.links.entries.at(index).link;
        if let Some(edges) = link.edges {
            return self.set_parts(index, self.find_parts(&link, edges));
        }
        let ends = [link.start, link.end].map(|point| self.ground_for_link(point, link.radius));
        self.move_link_ends(index, ends, None);
    }

    fn set_parts(&mut self, index: u32, parts: Arc<[LinkPart]>) {
        let off_middle = |part: &LinkPart| (part.shares[0] + part.shares[1] - 1.0).abs().to_bits();
        let best = parts.iter().min_by_key(|part| (part.ends.contains(&None), off_middle(part)));
        self.move_link_ends(index, best.map_or([None; 2], |part| part.ends), Some(parts));
    }

    fn move_link_ends(
        &mut self,
        index: u32,
        ends: [Option<Position>; 2],
        parts: Option<Arc<[LinkPart]>>,
    ) {
        let old = self.links.entries.at(index);
        if (old.ends, &old.parts) == (ends, &parts) {
            return;
        }
        let new = Attached { ends, parts, ..*old };
        let old = std::mem::replace(self.links.entries.at_mut(index), new.clone());
        if !ends.contains(&None) {
            self.exact_tables = None;
        }
        for (own, other, present) in [(&old, &new, false), (&new, &old, true)] {
            let mut others = other.point_links();
            for (part, link) in (0..).zip(own.point_links()) {
                // The tiles of a part that is as it was need no repair.
                if others
                    .next()
                    .is_none_or(|other| (other.ends, other.part) != (link.ends, link.part))
                {
                    self.set_exits([index, part], *link.ends, present);
                }
            }
        }
    }

    fn set_exits(&mut self, [link, part]: [u32; 2], ends: [Option<Position>; 2], present: bool) {
        for (end, position) in (0..).zip(ends) {
            // An end whose tile has gone went with the tile's exits.
            let Some(id) =
                position.and_then(|position| self.polygon(position.polygon)).map(Polygon::id)
            else {
                continue;
            };
            let slot = self.edit_slot(id.slot);
            let exits = Arc::make_mut(slot.exits.get_or_insert_default());
            let exit = Exit { polygon: id.index, link, part, end };
            match exits.binary_search(&exit) {
                Ok(place) if !present => drop(exits.remove(place)),
                Err(place) if present => exits.insert(place, exit),
                _ => {}
            }
        }
    }
}
