//! The shapes that a group can take.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::group::Member;
use crate::agent::level;
use crate::error::{Result, is_bounded, require};

/// How a group stands, and how it marches where there is room. See [`Crowd::go_together`](crate::Crowd::go_together).
///
/// In the built-in shapes, agents of one size stand together, as close as that size allows.
///
/// ```
/// use crowd::Formation;
///
/// let parade = Formation::column(4).with_gap(1.0).with_facing([0.0, 0.0, -1.0]);
/// let escort = Formation::custom([[0.0, 3.0], [-2.0, 0.0], [2.0, 0.0], [0.0, -3.0]]);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Formation {
    pub(crate) shape: Shape,
    pub(crate) facing: Option<Vec3>,
    pub(crate) gap: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Shape {
    Line,
    Column(u32),
    Block,
    Wedge,
    Custom(Vec<Vec2>),
    Current,
}

impl Formation {
    /// All side by side.
    pub fn line() -> Self {
        Self::of(Shape::Line)
    }

    /// Ranks of `files` agents, one behind the other.
    pub fn column(files: u32) -> Self {
        Self::of(Shape::Column(files))
    }

    /// About as wide as it is deep.
    pub fn block() -> Self {
        Self::of(Shape::Block)
    }

    /// A filled triangle, point first.
    pub fn wedge() -> Self {
        Self::of(Shape::Wedge)
    }

    /// Places of your own, each so far to the right of the order's point and so far ahead of it. A group with fewer
    /// members uses the first ones. Any member may get any of them, so leave room for the largest.
    pub fn custom(places: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::of(Shape::Custom(places.into_iter().map(Into::into).collect()))
    }

    /// The members as they stand now, facing the way that they set out in.
    pub fn current() -> Self {
        Self::of(Shape::Current)
    }

    /// Sets the direction that it faces at the end, seen from above. Otherwise it faces the way that it came in.
    #[must_use]
    pub fn with_facing(self, direction: impl Into<Vec3>) -> Self {
        Self { facing: Some(direction.into()), ..self }
    }

    /// Sets the room between neighbours' bodies in a line, column, block or wedge. Otherwise it is one radius.
    #[must_use]
    pub fn with_gap(self, gap: f32) -> Self {
        Self { gap: Some(gap), ..self }
    }

    fn of(shape: Shape) -> Self {
        Self { shape, facing: None, gap: None }
    }

    pub(crate) fn validate(&self, members: usize) -> Result {
        let is_level = |facing: Vec3| facing.is_finite() && facing.xz().try_normalize().is_some();
        require(self.facing.is_none_or(is_level), "a facing", "finite, with an X or a Z")?;
        let is_gap = |gap| (0.0..=1e6).contains(&gap);
        require(self.gap.is_none_or(is_gap), "a gap", "from 0 to 1,000,000")?;
        match &self.shape {
            Shape::Column(files) => require(*files > 0, "a column's files", "1 or more"),
            Shape::Custom(places) => {
                require(places.len() >= members, "a formation's places", "one for each member")?;
                let are_bounded = places.iter().all(|&place| is_bounded(level(place)));
                require(are_bounded, "a formation's places", "finite, and within 1e9")
            }
            _ => Ok(()),
        }
    }

    /// Gives each member an offset, in no useful order within its size. `coordinates` say where they stand, to the
    /// right of their middle and ahead of it. Those of one size are next to each other in `members`, and stay so.
    pub(super) fn lay_out(&self, members: &mut [Member]) {
        let pitch = |size: f32| 2.0 * size + self.gap.unwrap_or(size);
        match &self.shape {
            Shape::Current => members.iter_mut().for_each(|it| it.offset = it.coordinates),
            Shape::Custom(places) => {
                members.iter_mut().zip(places).for_each(|(member, &place)| member.offset = place)
            }
            Shape::Line => {
                sort_sizes(members, Vec2::X);
                let mut edge = 0.0;
                for member in members.iter_mut() {
                    member.offset = Vec2::X * (edge + 0.5 * pitch(member.size));
                    edge += pitch(member.size);
                }
                centre(members);
            }
            Shape::Column(files) => in_ranks(members, pitch, |_, _| *files as f32),
            Shape::Block => {
                let area: f32 = members.iter().map(|it| pitch(it.size) * pitch(it.size)).sum();
                in_ranks(members, pitch, |pitch, _| (area.sqrt() / pitch - 0.01).ceil())
            }
            Shape::Wedge => in_ranks(members, pitch, |pitch, depth| (depth / pitch + 1.01).floor()),
        }
    }
}

/// `files` is given the pitch of a rank and the depth of those before it.
fn in_ranks(members: &mut [Member], pitch: impl Fn(f32) -> f32, files: impl Fn(f32, f32) -> f32) {
    sort_sizes(members, Vec2::NEG_Y);
    let mut depth = 0.0;
    for mut rest in members.chunk_by_mut(Member::is_alike) {
        let pitch = pitch(rest[0].size);
        while !rest.is_empty() {
            let count = (files(pitch, depth) as usize).clamp(1, rest.len());
            let rank;
            (rank, rest) = rest.split_at_mut(count);
            for (file, member) in rank.iter_mut().enumerate() {
                let right = (file as f32 - 0.5 * (count - 1) as f32) * pitch;
                member.offset = Vec2::new(right, -depth - 0.5 * pitch);
            }
            depth += pitch;
        }
    }
    centre(members);
}

/// Puts the sizes in the order in which they stand along `axis`, so that they need not pass through each other.
fn sort_sizes(members: &mut [Member], axis: Vec2) {
    // The offsets are about to be replaced, and meanwhile hold each size's middle.
    for alike in members.chunk_by_mut(Member::is_alike) {
        let middle = alike.iter().map(|it| it.coordinates).sum::<Vec2>() / alike.len() as f32;
        alike.iter_mut().for_each(|member| member.offset = middle);
    }
    members.sort_unstable_by(|a, b| {
        let by_middle = a.offset.dot(axis).total_cmp(&b.offset.dot(axis));
        by_middle.then(a.size.total_cmp(&b.size)).then(a.id.cmp(&b.id))
    });
}

fn centre(members: &mut [Member]) {
    let [low, high] = bounds(members.iter().map(|member| member.offset));
    members.iter_mut().for_each(|member| member.offset -= low.midpoint(high));
}

pub(super) fn bounds(points: impl Iterator<Item = Vec2>) -> [Vec2; 2] {
    points.fold([Vec2::MAX, Vec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
