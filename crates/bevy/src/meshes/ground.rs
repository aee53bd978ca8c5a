//! A mesh, with or without its level, and the items that have been put into it.

use std::collections::{BTreeSet, HashMap};

use detour::{Link, LinkId, NavMesh};
use recast::glam::Affine3A;
use recast::{GeometryId, Volume, VolumeId, World};

use super::items::{Content, Item, Number};
use super::volume::volume_round;
use crate::{NavError, NavErrorKind};

#[derive(Clone, Debug)]
pub(super) enum Ground {
    World(Box<World>),
    Mesh(Box<NavMesh>),
}

impl Ground {
    pub(super) fn mesh(&self) -> &NavMesh {
        match self {
            Self::World(world) => world.mesh(),
            Self::Mesh(mesh) => mesh,
        }
    }

    pub(super) fn mesh_mut(&mut self) -> &mut NavMesh {
        match self {
            Self::World(world) => world.mesh_mut(),
            Self::Mesh(mesh) => mesh,
        }
    }

    pub(super) fn world(&self) -> Option<&World> {
        if let Self::World(world) = self { Some(world) } else { None }
    }

    pub(super) fn world_mut(&mut self) -> Option<&mut World> {
        if let Self::World(world) = self { Some(world) } else { None }
    }

    fn remove(&mut self, id: Id) {
        match (id, self) {
            (Id::Geometry(id), Self::World(world)) => drop(world.remove_geometry(id)),
            (Id::Volume(id), Self::World(world)) => drop(world.remove_volume(id)),
            (Id::Link(id), ground) => _ = ground.mesh_mut().remove_link(id),
            (_, Self::Mesh(_)) => {}
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Id {
    Geometry(GeometryId),
    Volume(VolumeId),
    Link(LinkId),
}

/// Which of a ground's things stands for each item.
#[derive(Debug, Default)]
pub(super) struct Placements {
    placed: HashMap<Number, (Content, Id)>,
    refused: BTreeSet<Number>,
    /// What the ground came with. An equal item takes it over, so that a saved world and the
    /// entities that it was made from do not hold everything twice.
    unowned: BTreeSet<Id>,
    /// Whether geometry was added or removed, as opposed to moved.
    pub has_other_geometry: bool,
}

impl Placements {
    pub(super) fn of(ground: &Ground) -> Self {
        let mut unowned: BTreeSet<Id> = ground.mesh().links().map(|(id, _)| Id::Link(id)).collect();
        if let Some(world) = ground.world() {
            unowned.extend(world.geometries().map(|(id, ..)| Id::Geometry(id)));
            unowned.extend(world.volumes().map(|(id, _)| Id::Volume(id)));
        }
        Self { unowned, ..Self::default() }
    }

    /// Adds, changes or removes an item. One that is refused is left out, and gives an error only
    /// the first time.
    pub(super) fn set(
        &mut self,
        (index, ground): (u8, &mut Ground),
        number: Number,
        item: Option<Item>,
    ) -> Option<NavError> {
        let (old, was_refused) = (self.placed.remove(&number), self.refused.remove(&number));
        let outcome = item.map(|item| (self.place(index, ground, &item, old.as_ref()), item));
        let (new_id, error) = match outcome {
            Some((Ok(Some(id)), item)) => {
                self.placed.insert(number, (item.content, id));
                (Some(id), None)
            }
            Some((Err(kind), item)) => {
                self.refused.insert(number);
                (None, Some(NavError::new(item.entity, kind)))
            }
            _ => (None, None),
        };
        if let Some((_, id)) = old.filter(|&(_, id)| Some(id) != new_id) {
            self.has_other_geometry |= matches!(id, Id::Geometry(_));
            ground.remove(id);
        }
        error.filter(|_| !was_refused)
    }

    /// Moves the old thing if it can, and otherwise adds a new one.
    fn place(
        &mut self,
        index: u8,
        ground: &mut Ground,
        item: &Item,
        old: Option<&(Content, Id)>,
    ) -> Result<Option<Id>, NavErrorKind> {
        let (old_id, transform) = (old.map(|&(_, id)| id), item.transform);
        Ok(Some(match (&item.content, ground) {
            (Content::Link(link), ground) => {
                self.place_link(ground.mesh_mut(), transformed(link, transform), old_id)?
            }
            // A finished mesh has its geometry baked in.
            (Content::Geometry(..), Ground::Mesh(_)) => return Ok(None),
            (_, Ground::Mesh(_)) => return Err(NavErrorKind::NoLevel(index)),
            (Content::Geometry(triangles, marks), Ground::World(world)) => match old {
                Some((content, Id::Geometry(id)))
                    if *content == item.content && world.move_geometry(*id, transform).is_ok() =>
                {
                    Id::Geometry(*id)
                }
                _ => self.add_geometry(world, triangles.to_level(*marks)?, transform)?,
            },
            (Content::Obstacle(shape), Ground::World(world)) => {
                let volume = Volume::obstacle(volume_round(shape, transform)?);
                self.place_volume(world, volume, old_id)?
            }
            (Content::Area(shape, area), Ground::World(world)) => {
                let volume = Volume::area(volume_round(shape, transform)?, *area);
                self.place_volume(world, volume, old_id)?
            }
        }))
    }

    fn add_geometry(
        &mut self,
        world: &mut World,
        level: recast::Level,
        transform: Affine3A,
    ) -> recast::Result<Id> {
        let has_unowned = matches!(self.unowned.first(), Some(Id::Geometry(_)));
        // A saved world keeps no names, so whole levels would differ.
        let marks = |part: &recast::Part| {
            (part.triangles(), part.area(), part.is_walkable(), part.is_solid())
        };
        let equal = world.geometries().take_while(|_| has_unowned).filter(|&(_, other, place)| {
            place == transform
                && (other.vertices(), other.triangles()) == (level.vertices(), level.triangles())
                && other.parts().iter().map(marks).eq(level.parts().iter().map(marks))
        });
        if let Some(id) = equal.map(|(id, ..)| Id::Geometry(id)).find(|id| self.unowned.remove(id))
        {
            return Ok(id);
        }
        self.has_other_geometry = true;
        world.add_geometry(level, transform).map(Id::Geometry)
    }

    fn place_volume(
        &mut self,
        world: &mut World,
        volume: Volume,
        old: Option<Id>,
    ) -> recast::Result<Id> {
        if let Some(Id::Volume(id)) = old
            && world.volume(id).is_some_and(|old| old.effect == volume.effect)
        {
            return world.move_volume(id, volume.shape).map(|()| Id::Volume(id));
        }
        let found =
            self.take_over(|id| matches!(id, Id::Volume(id) if world.volume(id) == Some(&volume)));
        found.map_or_else(|| world.add_volume(volume).map(Id::Volume), Ok)
    }

    fn place_link(
        &mut self,
        mesh: &mut NavMesh,
        link: Link,
        old: Option<Id>,
    ) -> detour::Result<Id> {
        if let Some(Id::Link(id)) = old
            && mesh.link(id).is_some()
        {
            return mesh.set_link(id, link).map(|()| Id::Link(id));
        }
        let found = self.take_over(|id| matches!(id, Id::Link(id) if mesh.link(id) == Some(&link)));
        found.map_or_else(|| mesh.add_link(link).map(Id::Link), Ok)
    }

    fn take_over(&mut self, is_equal: impl Fn(Id) -> bool) -> Option<Id> {
        self.unowned.extract_if(.., |&id| is_equal(id)).next()
    }
}

fn transformed(link: &Link, transform: Affine3A) -> Link {
    let place = |point| transform.transform_point3(point);
    let mut moved = match link.edges() {
        Some([start, end]) => Link::wide(start.map(place), end.map(place)),
        None => Link::new(place(link.start), place(link.end)),
    };
    (moved.radius, moved.two_way, moved.cost) = (link.radius, link.two_way, link.cost);
    (moved.area, moved.flags) = (link.area, link.flags);
    (moved.user_id, moved.max_radius) = (link.user_id, link.max_radius);
    moved
}
