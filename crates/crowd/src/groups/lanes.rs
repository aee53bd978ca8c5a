//! The band along a group's path, in which each member has a lane.
//!
//! The band holds no polygons, so an edit cannot make it stale, and a save holds it exactly. A point along it is a
//! *station*: the index of a cross-section, with a fraction towards the next.

use detour::Position;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use crate::agent::{Ground, level};

/// The most rays with which a member looks for its lane.
const SIGHT_RAYS: usize = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct CrossSection {
    /// On the path.
    pub point: Vec3,
    pub forward: Vec2,
    /// How far to the right of `point` the formation's own origin passes.
    pub shift: f32,
    /// The part of the formation's width that there is room for.
    pub scale: f32,
    /// From the band's start, along its middle.
    pub distance: f32,
    /// Whether a link leads to the next.
    pub is_link: bool,
    pub is_single_file: bool,
}

impl CrossSection {
    pub(super) fn lane(&self, right: f32) -> Vec2 {
        self.point.xz() + self.forward.perp() * (self.shift + self.scale * right)
    }

    /// The squared distance from a point to a lane. Height counts most, to keep to the point's storey.
    fn remoteness(&self, point: Vec3, right: f32) -> f32 {
        let height = 3.0 * (self.point.y - point.y);
        self.lane(right).distance_squared(point.xz()) + height * height
    }
}

/// Empty, or at least two cross-sections.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lanes {
    pub sections: Vec<CrossSection>,
}

impl Lanes {
    pub(crate) fn last_station(&self) -> f32 {
        self.sections.len().saturating_sub(1) as f32
    }

    /// The cross-sections before and after a station, and how far it is between them.
    fn around(&self, station: f32) -> (&CrossSection, &CrossSection, f32) {
        let index = (station as usize).min(self.sections.len() - 2);
        (&self.sections[index], &self.sections[index + 1], station - index as f32)
    }

    pub(super) fn section(&self, station: f32) -> &CrossSection {
        &self.sections[(station as usize).min(self.sections.len() - 1)]
    }

    /// The point at a station of the lane that is so far to the `right` in the formation.
    pub(super) fn point(&self, station: f32, right: f32) -> Vec2 {
        let (before, after, share) = self.around(station);
        before.lane(right).lerp(after.lane(right), share)
    }

    /// How far a point at a station is to the right of the formation's origin, and how far along the band.
    pub(super) fn coordinates(&self, station: f32, point: Vec2) -> Vec2 {
        let (before, after, share) = self.around(station);
        let right = before.forward.perp_dot(point - self.point(station, 0.0));
        Vec2::new(right, before.distance.lerp(after.distance, share))
    }

    pub(super) fn station_at(&self, distance: f32) -> f32 {
        self.sections.partition_point(|section| section.distance <= distance).saturating_sub(1)
            as f32
    }

    /// The station at which a lane passes nearest to a point.
    pub(super) fn nearest_station(&self, point: Vec3, right: f32) -> f32 {
        let all = self.sections.iter().map(|it| it.remoteness(point, right)).enumerate();
        all.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |(index, _)| index as f32)
    }

    /// The same, unless a wall is in between and another station is in sight.
    pub(super) fn station_in_sight(&self, ground: &Ground<'_>, from: Position, right: f32) -> f32 {
        let is_in_sight = |section: &CrossSection| {
            let ray = ground.mesh.cast_ray(from, level(section.lane(right)), &ground.filter);
            ray.is_ok_and(|ray| !ray.is_blocked())
        };
        let mut best = (self.nearest_station(from.point, right), f32::MAX);
        if !is_in_sight(self.section(best.0)) {
            for (index, section) in
                self.sections.iter().enumerate().step_by(self.sections.len() / SIGHT_RAYS + 1)
            {
                let remoteness = section.remoteness(from.point, right);
                if remoteness < best.1 && is_in_sight(section) {
                    best = (index as f32, remoteness);
                }
            }
        }
        best.0
    }

    /// The length of a lane from one cross-section to the next. Inside a bend, where it may run backwards, it has none.
    fn length(&self, index: usize, right: f32) -> f32 {
        let (section, next) = (&self.sections[index], &self.sections[index + 1]);
        let step = next.lane(right) - section.lane(right);
        if section.is_link || step.dot(section.forward) <= 0.0 { 0.0 } else { step.length() }
    }

    /// The station that is `length` further along a lane. It is never on a link, nor where two cannot pass: those who
    /// take turns there need a path that leads right through.
    pub(super) fn advance(&self, station: f32, right: f32, mut length: f32, run_out: f32) -> f32 {
        let mut share = station.fract();
        for index in station as usize..self.sections.len() - 1 {
            let (section, whole) = (&self.sections[index], self.length(index, right));
            if section.is_link || section.is_single_file {
                length = run_out;
            } else if length < whole * (1.0 - share) {
                return index as f32 + share + length / whole;
            } else {
                length -= whole * (1.0 - share);
            }
            share = 0.0;
        }
        self.last_station()
    }

    /// The station that is `length` further back along a lane, or the last link's far end if that comes first.
    pub(super) fn retreat(&self, station: f32, right: f32, mut length: f32) -> f32 {
        let mut share = station - (station.ceil() - 1.0);
        for index in (0..station.ceil() as usize).rev() {
            let whole = self.length(index, right);
            if self.sections[index].is_link {
                return index as f32 + 1.0;
            } else if length < whole * share {
                return index as f32 + share - length / whole;
            }
            (length, share) = (length - whole * share, 1.0);
        }
        0.0
    }

    /// The cross-sections from one station up to another.
    pub(super) fn between(&self, from: f32, to: f32) -> &[CrossSection] {
        &self.sections[(from as usize).min(to as usize)..to as usize]
    }
}
