//! Between Bevy's types and the libraries', which have another version of glam.

use bevy_math::Vec3;
use bevy_shape::{Capsule3d, Cuboid, Cylinder, Sphere};
use bevy_transform::components::GlobalTransform;
use recast::Shape;
use recast::glam::Affine3A;

/// Turns a point of the libraries into Bevy's. The other way, pass `point.to_array()`.
pub trait ToBevy {
    /// The same point.
    fn to_bevy(self) -> Vec3;
}

impl ToBevy for detour::Vec3 {
    fn to_bevy(self) -> Vec3 {
        self.to_array().into()
    }
}

/// A solid: one of Bevy's primitives, or a [`Shape`], which also has convex hulls and height maps.
pub trait IntoShape {
    /// The same solid.
    fn into_shape(self) -> Shape;
}

impl IntoShape for Shape {
    fn into_shape(self) -> Shape {
        self
    }
}

impl IntoShape for Cuboid {
    fn into_shape(self) -> Shape {
        Shape::Cuboid { half_extents: self.half_size.to_array().into() }
    }
}

impl IntoShape for Sphere {
    fn into_shape(self) -> Shape {
        Shape::Sphere { radius: self.radius }
    }
}

impl IntoShape for Cylinder {
    fn into_shape(self) -> Shape {
        Shape::Cylinder { radius: self.radius, half_height: self.half_height }
    }
}

impl IntoShape for Capsule3d {
    fn into_shape(self) -> Shape {
        Shape::Capsule { radius: self.radius, half_height: self.half_length }
    }
}

pub(crate) fn affine(transform: &GlobalTransform) -> Affine3A {
    Affine3A::from_cols_array(&transform.affine().to_cols_array())
}
