//! Geometry, obstacles, areas and links. Each is in its entity's coordinates.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use detour::Link;
use recast::{Level, Shape};

use crate::IntoShape;
use crate::meshes::{Marks, Triangles};

/// Part of the level: agents walk on it where it is flat enough, and round it elsewhere.
///
/// ```
/// # use bevy_shape::Cuboid;
/// const MUD: u8 = 1;
/// let swamp = navmesh_bevy::NavGeometry::shape(Cuboid::new(20.0, 1.0, 20.0)).with_area(MUD);
/// ```
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavGeometry {
    /// `None` for Bevy's meshes.
    pub(super) triangles: Option<Triangles>,
    pub(super) marks: Marks,
}

impl NavGeometry {
    /// The `Mesh3d` of this entity and of those below it, whenever they load or change.
    ///
    /// A descendant with a `NavGeometry` of its own decides for its branch. A branch that starts at an
    /// agent, an obstacle, an area, a link or a [`NavIgnore`] is left out.
    #[cfg(feature = "mesh")]
    pub fn meshes() -> Self {
        Self { triangles: None, marks: Marks::default() }
    }

    /// A solid, such as the entity's collider.
    pub fn shape(shape: impl IntoShape) -> Self {
        let triangles = Some(Triangles::Shape(Arc::new(shape.into_shape())));
        Self { triangles, marks: Marks::default() }
    }

    /// Triangles of your own, or those of a level file. Entities can share them in an `Arc`.
    pub fn level(level: impl Into<Arc<Level>>) -> Self {
        Self { triangles: Some(Triangles::Level(level.into())), marks: Marks::default() }
    }

    /// Gives the ground on it an area.
    #[must_use]
    pub fn with_area(mut self, area: u8) -> Self {
        self.marks.area = Some(area);
        self
    }

    /// Says whether agents may stand on it. It is in their way even if not.
    #[must_use]
    pub fn with_walkable(mut self, walkable: bool) -> Self {
        self.marks.walkable = Some(walkable);
        self
    }

    /// Says whether it is [filled](recast::Part::is_solid), so that no ground lies inside. Shapes are.
    #[must_use]
    pub fn with_solid(mut self, solid: bool) -> Self {
        self.marks.solid = Some(solid);
        self
    }
}

/// Keeps the meshes of this entity and of those below it out of an ancestor's [`NavGeometry`].
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NavIgnore;

/// Something that agents keep their radius from, and cannot stand on. It fills the upright prism
/// round its shape, and is cheaper to move than geometry.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavObstacle {
    pub(super) shape: Arc<Shape>,
}

impl NavObstacle {
    /// An obstacle in a shape.
    pub fn new(shape: impl IntoShape) -> Self {
        Self { shape: Arc::new(shape.into_shape()) }
    }
}

/// Gives an area to the ground inside the upright prism round a shape. Where areas overlap, the one
/// added last wins.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct NavArea {
    pub(super) shape: Arc<Shape>,
    /// The area, whose cost and flags are in [`Settings::areas`](recast::Settings::areas).
    pub area: u8,
}

impl NavArea {
    /// An area in a shape.
    pub fn new(shape: impl IntoShape, area: u8) -> Self {
        Self { shape: Arc::new(shape.into_shape()), area }
    }
}

/// An off-mesh link. Its ends move with the entity, and its other fields are in world units.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct NavLink(pub Link);

impl NavLink {
    /// A two-way link that costs its length.
    pub fn new(start: Vec3, end: Vec3) -> Self {
        Self(Link::new(start.to_array(), end.to_array()))
    }
}
