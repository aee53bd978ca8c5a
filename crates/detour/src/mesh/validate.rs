//! Finds faults of shape and connection. None of them makes a query panic, but each can make an
//! answer wrong.

use std::fmt;

use glam::Vec3;

use crate::{Edge, LinkId, NavMesh, Polygon, Side, TileKey, plan};

/// What is wrong. Polygons are numbered within their tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// The polygon has no area seen from above.
    NoArea,
    /// Its corners wind the wrong way.
    UpsideDown,
    /// It is not convex.
    Concave,
    /// It has this neighbour, which does not have it along the same edge.
    OneSidedPortal(u32),
    /// It has a border edge that is not on that side of its tile, and cannot lead to another layer.
    MisplacedBorder(Side),
    /// Its detail triangles do not cover it exactly once.
    BadDetail,
    /// It covers some of the same ground as this polygon of this tile.
    Overlap(TileKey, u32),
    /// An end of this link is attached to nothing.
    LooseLink(LinkId),
}

/// A fault found by [`NavMesh::validate`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// What is wrong.
    pub kind: FaultKind,
    /// The tile and number of the polygon at fault, unless it is a link.
    pub polygon: Option<(TileKey, u32)>,
    /// Where to look.
    pub point: Vec3,
}

impl fmt::Display for Fault {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((key, index)) = self.polygon {
            write!(formatter, "polygon {index} of tile {key} ")?;
        }
        match self.kind {
            FaultKind::NoArea => write!(formatter, "has no area"),
            FaultKind::UpsideDown => write!(formatter, "winds the wrong way"),
            FaultKind::Concave => write!(formatter, "is not convex"),
            FaultKind::OneSidedPortal(other) => {
                write!(formatter, "leads to polygon {other}, which does not lead back")
            }
            FaultKind::MisplacedBorder(side) => {
                write!(formatter, "has a {side:?} border edge that is off that border")
            }
            FaultKind::BadDetail => {
                write!(formatter, "is not covered exactly once by its detail triangles")
            }
            FaultKind::Overlap(key, other) => {
                write!(formatter, "overlaps polygon {other} of tile {key}")
            }
            FaultKind::LooseLink(link) => {
                write!(formatter, "link {link} has an end that is attached to nothing")
            }
        }?;
        write!(formatter, ", at {:.2},{:.2},{:.2}", self.point.x, self.point.y, self.point.z)
    }
}

impl NavMesh {
    /// Every fault in the polygons that are not hidden, and in the links. A sound mesh has none.
    pub fn validate(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        for polygon in self.polygons() {
            let place = Some((polygon.tile_key(), polygon.index));
            let mut report = |kind, point| faults.push(Fault { kind, polygon: place, point });
            let slack = self.slack(polygon);
            self.check_edges(polygon, slack, &mut report);
            match shape_fault(polygon, slack) {
                Some(kind) => report(kind, polygon.centre().point),
                None => self.check_overlaps(polygon, slack, &mut report),
            }
        }
        for attached in self.links.entries.values() {
            let points = [attached.link.start, attached.link.end];
            for (side, (end, point)) in attached.ends.into_iter().zip(points).enumerate() {
                let mut row = attached.link.row(0.5 * self.settings().tile_width);
                let awaits_tile = row.any(|points| self.is_unloaded(points[side]));
                if end.is_none() && !awaits_tile {
                    faults.push(Fault {
                        kind: FaultKind::LooseLink(attached.id),
                        polygon: None,
                        point,
                    });
                }
            }
        }
        faults
    }

    /// A distance that rounding can explain.
    fn slack(&self, polygon: Polygon<'_>) -> f32 {
        let [low, high] = polygon.shape().bounds();
        let rounding = plan::rounding(low.abs().max(high.abs()) + self.settings().origin.abs());
        2.0 * rounding + 1e-4 * plan::distance(low, high)
    }

    fn check_edges(
        &self,
        polygon: Polygon<'_>,
        slack: f32,
        report: &mut impl FnMut(FaultKind, Vec3),
    ) {
        let (settings, key) = (self.settings(), polygon.tile_key());
        for (index, edge) in polygon.shape().edges().enumerate() {
            let [start, end] = polygon.shape().edge_ends(index);
            match edge {
                Edge::Wall => {}
                Edge::Polygon(other) => {
                    let is_near = |a, b| plan::distance(a, b) <= slack;
                    let leads_back = polygon.slot.polygon(other).portals().any(|back| {
                        back.neighbour == polygon.id()
                            && is_near(back.start, end)
                            && is_near(back.end, start)
                    });
                    if other == polygon.index || !leads_back {
                        report(FaultKind::OneSidedPortal(other), start.midpoint(end));
                    }
                }
                Edge::Border(side) => {
                    let far = f64::from(u8::from(side < Side::NegativeX));
                    let (axis, column, size) = match side {
                        Side::PositiveX | Side::NegativeX => (0, key.x, settings.tile_width),
                        Side::PositiveZ | Side::NegativeZ => (2, key.z, settings.tile_depth),
                    };
                    let line = (f64::from(settings.origin[axis])
                        + (f64::from(column) + far) * f64::from(size))
                        as f32;
                    let is_along = |line: f32| {
                        [start, end]
                            .iter()
                            .all(|end| (end[axis] - line).abs() <= slack + 1e-4 * size)
                    };
                    let may_face_layer = self.tiles_at(key.x, key.z).nth(1).is_some()
                        && settings.column_at(start.midpoint(end)) == key.column();
                    if !(is_along(line) || may_face_layer && is_along(start[axis])) {
                        report(FaultKind::MisplacedBorder(side), start.midpoint(end));
                    }
                }
            }
        }
    }

    fn check_overlaps(
        &self,
        polygon: Polygon<'_>,
        slack: f32,
        report: &mut impl FnMut(FaultKind, Vec3),
    ) {
        let [low, high] = polygon.shape().bounds();
        let gap = self.settings().max_climb.min(self.settings().agent_height / 2.0) / 2.0;
        let mut is_reported = false;
        self.for_each_near(low - Vec3::Y * gap, high + Vec3::Y * gap, |other| {
            if !is_reported
                && other.id() > polygon.id()
                && !other.is_hidden()
                && let Some(point) = shared_point(polygon, other, slack + self.slack(other))
                && let [here, there] =
                    [polygon, other].map(|polygon| polygon.shape().on_ground(point))
                && (here.y - there.y).abs() <= gap
            {
                report(FaultKind::Overlap(other.tile_key(), other.index), here);
                is_reported = true;
            }
        });
    }
}

fn edges_of(polygon: Polygon<'_>) -> impl Iterator<Item = [Vec3; 2]> + Clone {
    (0..polygon.ring().len()).map(move |edge| polygon.shape().edge_ends(edge))
}

fn shape_fault(polygon: Polygon<'_>, slack: f32) -> Option<FaultKind> {
    let area = polygon.plan_area();
    let perimeter: f32 = edges_of(polygon).map(|[a, b]| plan::distance(a, b)).sum();
    let is_outside = |[a, b]: [Vec3; 2], corner| {
        plan::side(a, b, corner) < -slack * (plan::distance(a, b) + plan::distance(a, corner))
    };
    let covered: f32 = polygon.triangles().map(|[a, b, c]| plan::side(a, b, c).abs() / 2.0).sum();
    if area < -slack * perimeter {
        Some(FaultKind::UpsideDown)
    } else if area <= 0.0 {
        Some(FaultKind::NoArea)
    } else if edges_of(polygon).any(|edge| polygon.corners().any(|corner| is_outside(edge, corner)))
    {
        Some(FaultKind::Concave)
    } else if (covered - area).abs() > 0.01 * area + slack * perimeter {
        Some(FaultKind::BadDetail)
    } else {
        None
    }
}

/// A point of `polygon` that is more than `slack` inside `other`, seen from above.
fn shared_point(polygon: Polygon<'_>, other: Polygon<'_>, slack: f32) -> Option<Vec3> {
    let mut kept: plan::Outline = polygon.corners().collect();
    for [a, b] in edges_of(other).filter(|&[a, b]| plan::distance(a, b) > 0.0) {
        kept = plan::clip(&kept, |point| plan::side(a, b, point) - slack * plan::distance(a, b));
    }
    let first = *kept.first().filter(|_| other.plan_area() > 0.0)?;
    Some(first + kept.iter().map(|&point| point - first).sum::<Vec3>() / kept.len() as f32)
}
