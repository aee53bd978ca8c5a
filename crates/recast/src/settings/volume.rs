//! Upright convex volumes that mark areas or block the way.

use detour::Vec3;
use glam::{Vec2, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::level::bounds_of;
use crate::{Error, Result};

/// Each corner costs time in every cell of the volume.
const MAX_CORNERS: usize = 4096;

/// A part of space that changes the ground inside it.
///
/// ```
/// use recast::{Settings, Volume, VolumeShape};
///
/// const WATER: u8 = 1;
/// let mut settings = Settings::default();
/// let pond = VolumeShape::cylinder([10.0, -1.0, 10.0], 4.0, 2.0);
/// settings.volumes.push(Volume::area(pond, WATER).grown(settings.agent_radius));
/// settings.volumes.push(Volume::obstacle(VolumeShape::cuboid([0.0, 0.0, 0.0], [1.0, 1.0, 1.0])));
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[doc(alias = "rcMarkConvexPolyArea", alias = "rcMarkBoxArea", alias = "rcMarkCylinderArea")]
pub struct Volume {
    /// Where the volume is.
    pub shape: VolumeShape,
    /// What it does to the ground.
    pub effect: VolumeEffect,
    /// How far the volume reaches past its shape, seen from above. Corners become round.
    #[serde(default)]
    pub margin: f32,
}

/// What a [`Volume`] does to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum VolumeEffect {
    /// Ground inside the volume gets this area.
    Area(u8),
    /// No part of the agent may enter the volume, so the hole is wider by the agent's radius.
    Obstacle,
}

/// The outline and the heights of a [`Volume`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum VolumeShape {
    /// An upright cylinder.
    #[non_exhaustive]
    Cylinder {
        /// The centre of its bottom.
        base: Vec3,
        /// Its radius.
        radius: f32,
        /// How far it rises from the base.
        height: f32,
    },
    /// A convex outline drawn up between two heights.
    #[non_exhaustive]
    Prism {
        /// The corners as x and z, in either winding.
        outline: Vec<[f32; 2]>,
        /// The height of its bottom.
        low: f32,
        /// The height of its top.
        high: f32,
    },
}

impl VolumeShape {
    /// An upright cylinder that stands on `base`.
    pub fn cylinder(base: impl Into<Vec3>, radius: f32, height: f32) -> Self {
        Self::Cylinder { base: base.into(), radius, height }
    }

    /// A box along the axes, from its lowest corner to its highest.
    pub fn cuboid(low: impl Into<Vec3>, high: impl Into<Vec3>) -> Self {
        let (low, high) = (low.into(), high.into());
        let outline = vec![[low.x, low.z], [low.x, high.z], [high.x, high.z], [high.x, low.z]];
        Self::Prism { outline, low: low.y, high: high.y }
    }

    /// A box turned by `angle` radians about the vertical, as `Quat::from_rotation_y` turns it.
    pub fn turned_cuboid(
        centre: impl Into<Vec3>,
        half_extents: impl Into<Vec3>,
        angle: f32,
    ) -> Self {
        let (centre, half) = (centre.into(), half_extents.into());
        let turn = Vec2::new(libm::cosf(angle), -libm::sinf(angle));
        let corners = [[-half.x, -half.z], [-half.x, half.z], [half.x, half.z], [half.x, -half.z]];
        let outline = corners.map(|corner| (centre.xz() + turn.rotate(corner.into())).into());
        Self::Prism { outline: outline.into(), low: centre.y - half.y, high: centre.y + half.y }
    }

    /// A convex prism over `corners`, whose own heights are ignored.
    pub fn prism(corners: impl IntoIterator<Item = impl Into<Vec3>>, low: f32, high: f32) -> Self {
        let outline = corners.into_iter().map(|corner| corner.into().xz().into()).collect();
        Self::Prism { outline, low, high }
    }

    /// The lowest and highest corner of the box round the shape.
    pub fn bounds(&self) -> [Vec3; 2] {
        match *self {
            Self::Cylinder { base, radius, height } => {
                [base - Vec3::new(radius, 0.0, radius), base + Vec3::new(radius, height, radius)]
            }
            Self::Prism { ref outline, low, high } => {
                let [least, most] = bounds_of(outline.iter().map(|&[x, z]| Vec3::new(x, 0.0, z)));
                [least.with_y(low), most.with_y(high)]
            }
        }
    }

    /// Whether `point` lies within `margin` of the shape, seen from above.
    pub(crate) fn reaches(&self, point: Vec2, margin: f32) -> bool {
        match self {
            Self::Cylinder { base, radius, .. } => {
                point.distance_squared(base.xz()) <= (radius + margin) * (radius + margin)
            }
            Self::Prism { outline, .. } => {
                let (mut left, mut right) = (false, false);
                for (start, along) in edges(outline) {
                    let offset = point - start;
                    let share = offset.dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
                    if offset.distance_squared(along * share.clamp(0.0, 1.0)) <= margin * margin {
                        return true;
                    }
                    left |= along.perp_dot(offset) > 0.0;
                    right |= along.perp_dot(offset) < 0.0;
                }
                left != right
            }
        }
    }

    fn fault(&self) -> Option<&'static str> {
        let finite = match self {
            Self::Cylinder { base, radius, height } => {
                base.is_finite() && (radius + height).is_finite()
            }
            Self::Prism { outline, .. } if outline.len() < 3 => {
                return Some("has fewer than 3 corners");
            }
            Self::Prism { outline, .. } if outline.len() > MAX_CORNERS => {
                return Some("has more than 4096 corners");
            }
            Self::Prism { outline, low, high } => {
                outline.as_flattened().iter().chain([low, high]).all(|value| value.is_finite())
            }
        };
        let [low, high] = self.bounds();
        match self {
            _ if !finite => Some("has a value that is not finite"),
            _ if !low.cmple(high).all() => Some("has a negative size"),
            Self::Prism { outline, .. } if !is_convex(outline) => Some("is not convex"),
            _ => None,
        }
    }
}

/// Each edge as its start and the way to its end.
fn edges(outline: &[[f32; 2]]) -> impl Iterator<Item = (Vec2, Vec2)> + Clone {
    let ends = outline.iter().cycle().skip(1);
    outline
        .iter()
        .zip(ends)
        .map(|(&start, &end)| (start.into(), Vec2::from(end) - Vec2::from(start)))
}

fn is_convex(outline: &[[f32; 2]]) -> bool {
    let directions = edges(outline).filter_map(|(_, along)| along.try_normalize());
    let pairs = directions.clone().zip(directions.cycle().skip(1));
    let turns = pairs.clone().map(|(before, after)| before.perp_dot(after));
    // A star also turns one way only, but goes round more than once.
    let angles =
        pairs.map(|(before, after)| libm::atan2f(before.perp_dot(after), before.dot(after)));
    let goes_round_once = angles.sum::<f32>().abs() < 3.0 * std::f32::consts::PI;
    // The slack lets through corners that are collinear but for rounding.
    goes_round_once
        && (turns.clone().all(|turn| turn > -1e-3) || turns.clone().all(|turn| turn < 1e-3))
}

impl Volume {
    /// A volume that gives `area` to the ground inside it.
    pub fn area(shape: VolumeShape, area: u8) -> Self {
        Self { shape, effect: VolumeEffect::Area(area), margin: 0.0 }
    }

    /// A volume that agents stay out of.
    pub fn obstacle(shape: VolumeShape) -> Self {
        Self { shape, effect: VolumeEffect::Obstacle, margin: 0.0 }
    }

    /// The same volume, wider by `radius` on every side.
    #[must_use]
    #[doc(alias = "rcOffsetPoly")]
    pub fn grown(self, radius: f32) -> Self {
        Self { margin: self.margin + radius, ..self }
    }

    /// The lowest and highest corner of the box round the volume, its margin included.
    pub fn bounds(&self) -> [Vec3; 2] {
        let ([low, high], margin) = (self.shape.bounds(), Vec3::new(self.margin, 0.0, self.margin));
        [low - margin, high + margin]
    }

    /// The way from `point` to the nearest point of the outline, margin included, seen from above.
    pub(crate) fn offset_to_outline(&self, point: Vec2) -> Vec2 {
        match &self.shape {
            VolumeShape::Cylinder { base, radius, .. } => {
                let inward = base.xz() - point;
                inward - inward.normalize_or(Vec2::X) * (radius + self.margin)
            }
            VolumeShape::Prism { outline, .. } => {
                let offsets = edges(outline).map(|(start, along)| {
                    let share =
                        (point - start).dot(along) / along.length_squared().max(f32::MIN_POSITIVE);
                    start - point + along * share.clamp(0.0, 1.0)
                });
                let nearest =
                    offsets.min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
                let offset = nearest.unwrap_or_default();
                let margin =
                    if self.shape.reaches(point, 0.0) { self.margin } else { -self.margin };
                offset + offset.normalize_or_zero() * margin
            }
        }
    }

    /// Checks the shape and the margin, as a bake or a world does before it takes the volume.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidValue`] says where the volume is, and what is wrong with it.
    pub fn validate(&self) -> Result<()> {
        let bad_margin = !(self.margin >= 0.0 && self.margin.is_finite());
        match self
            .shape
            .fault()
            .or(bad_margin.then_some("has a margin that is negative or not finite"))
        {
            None => Ok(()),
            Some(fault) => Err(Error::setting(
                "volumes",
                format!("the volume at {} {fault}", self.shape.bounds()[0]),
            )),
        }
    }
}
