//! Where a mesh lies in the world.

use glam::{Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::agent::level;
use crate::error::{BOUND, Result, checked, require};

/// A rotation and then a translation, from a mesh's coordinates to the world's.
///
/// It works with [`Mat3`], whose arithmetic is the same on every platform. That of [`Quat`] follows the instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub translation: Vec3,
    /// As the game gave it.
    pub rotation: [f32; 4],
    axes: Mat3,
}

impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        (self.translation, self.rotation) == (other.translation, other.rotation)
    }
}

impl Transform {
    pub(crate) fn new(translation: Vec3, rotation: [f32; 4]) -> Result<Self> {
        let translation = checked(translation, "a translation")?;
        let length = rotation.iter().map(|part| part * part).sum::<f32>().sqrt();
        require((0.99..=1.01).contains(&length), "a rotation", "a quaternion of length 1")?;
        let axes = Mat3::from_quat(Quat::from_array(rotation.map(|part| part / length)));
        Ok(Self { translation, rotation, axes })
    }

    /// The result stays within what an agent may hold, however far off the mesh is.
    fn unrotate(&self, vector: Vec3) -> Vec3 {
        (self.axes.transpose() * vector).clamp(-BOUND, BOUND)
    }
}

/// The coordinates of a mesh. Those of one without a transform are the world's, bit for bit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Frame(pub Option<Transform>);

impl Frame {
    pub(crate) const WORLD: Self = Self(None);

    pub(crate) fn is_fixed(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub(crate) fn point_to_world(&self, point: Vec3) -> Vec3 {
        self.0.as_ref().map_or(point, |own| own.axes * point + own.translation)
    }

    #[inline]
    pub(crate) fn vector_to_world(&self, vector: Vec3) -> Vec3 {
        self.0.as_ref().map_or(vector, |own| own.axes * vector)
    }

    pub(crate) fn point_from_world(&self, point: Vec3) -> Vec3 {
        self.0.as_ref().map_or(point, |own| own.unrotate(point - own.translation))
    }

    pub(crate) fn vector_from_world(&self, vector: Vec3) -> Vec3 {
        self.0.as_ref().map_or(vector, |own| own.unrotate(vector))
    }

    /// A point that is given in `other`, in this frame.
    pub(crate) fn point_from(&self, other: &Self, point: Vec3) -> Vec3 {
        if self == other { point } else { self.point_from_world(other.point_to_world(point)) }
    }

    /// A plan vector that is given in `other`, in this frame's plan. It keeps its length.
    pub(crate) fn plan_vector_from(&self, other: &Self, vector: Vec2) -> Vec2 {
        if self == other {
            return vector;
        }
        let turned = self.vector_from_world(other.vector_to_world(level(vector)));
        turned.xz().normalize_or_zero() * vector.length()
    }
}
