//! A copy of what the level's entities say, which tasks can take away with them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use bevy_ecs::entity::Entity;
use detour::Link;
use recast::glam::Affine3A;
use recast::{Level, Selector, Shape};

/// Numbers items in the order of their coming, which decides among areas that overlap.
pub(super) type Number = u64;

/// An entity has at most one item in each role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    Geometry,
    Obstacle,
    Area,
    Link,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Item {
    pub entity: Entity,
    pub content: Content,
    pub transform: Affine3A,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    Geometry(Triangles, Marks),
    Obstacle(Arc<Shape>),
    Area(Arc<Shape>, u8),
    Link(Link),
}

#[derive(Clone, Debug)]
pub(crate) enum Triangles {
    Shape(Arc<Shape>),
    Level(Arc<Level>),
}

/// What geometry overrides of its parts' own marks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Marks {
    pub area: Option<u8>,
    pub walkable: Option<bool>,
    pub solid: Option<bool>,
}

/// By identity, so that a move never reads the triangles.
impl PartialEq for Triangles {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Shape(a), Self::Shape(b)) => Arc::ptr_eq(a, b),
            (Self::Level(a), Self::Level(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

impl Triangles {
    pub(super) fn to_level(&self, marks: Marks) -> recast::Result<Level> {
        let mut level = match self {
            Self::Shape(shape) => Level::solid(shape, Affine3A::IDENTITY)?,
            Self::Level(level) => Level::clone(level),
        };
        if let Some(area) = marks.area {
            level.set_area(Selector::All, area);
        }
        if let Some(walkable) = marks.walkable {
            level.set_walkable(Selector::All, walkable);
        }
        if let Some(solid) = marks.solid {
            level.set_solid(Selector::All, solid);
        }
        Ok(level)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Items {
    numbers: HashMap<(Entity, Role), Number>,
    next_number: Number,
    pub(super) all: BTreeMap<Number, Item>,
    /// Those that were added, changed or removed since the meshes were last told.
    pub(super) changed: BTreeSet<Number>,
    /// Whether some are known to be still to come.
    pub is_loading: bool,
}

impl Items {
    #[cfg(feature = "mesh")]
    pub(crate) fn has(&self, entity: Entity, role: Role) -> bool {
        self.numbers.contains_key(&(entity, role))
    }

    pub(crate) fn set(&mut self, entity: Entity, role: Role, item: Option<Item>) {
        if let Some(item) = item {
            let number = *self.numbers.entry((entity, role)).or_insert_with(|| {
                self.next_number += 1;
                self.next_number
            });
            if self.all.get(&number) != Some(&item) {
                self.all.insert(number, item);
                self.changed.insert(number);
            }
        } else if let Some(number) = self.numbers.remove(&(entity, role)) {
            self.all.remove(&number);
            self.changed.insert(number);
        }
    }
}
