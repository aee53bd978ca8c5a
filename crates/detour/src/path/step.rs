//! One polygon of a corridor with the way out of it, and the string pulled through a row of them.

use std::collections::VecDeque;

use glam::Vec3;

use super::funnel::{next_corner, slack, through_portal};
use crate::{
    Error, Filter, LinkId, NavMesh, Path, Polygon, PolygonId, Position, Waypoint, WaypointKind,
    plan,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) polygon: PolygonId,
    pub(crate) way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Way {
    /// Its right end, then its left; and the point where the way bends on it, if the cost changes.
    Portal([Vec3; 2], Option<Vec3>),
    /// Where it is entered, then left.
    Link(LinkId, [Vec3; 2]),
}

/// Working memory for comparing two ways through the front of a corridor.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shortcuts {
    pub(crate) old: VecDeque<Step>,
    pub(crate) new: VecDeque<Step>,
    pub(crate) path: Path,
}

impl Step {
    pub(crate) fn through_portal(from: Polygon<'_>, to: PolygonId) -> Option<Self> {
        let portal = from.portal_to(to)?;
        Some(Self { polygon: from.id(), way: Way::Portal([portal.start, portal.end], None) })
    }

    /// The step to a neighbour. In a faulty mesh with no portal that way, it is not valid.
    pub(crate) fn towards(from: Polygon<'_>, to: PolygonId) -> Self {
        Self::through_portal(from, to).unwrap_or_else(|| Self {
            polygon: from.id(),
            way: Way::Portal([from.centre().point; 2], None),
        })
    }

    #[inline]
    pub(crate) fn bend(&self) -> Option<Vec3> {
        match self.way {
            Way::Portal(_, bend) => bend,
            Way::Link(..) => None,
        }
    }

    /// Whether it leaves by a portal, at any point of it.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.way, Way::Portal(_, None))
    }

    /// What the way out costs in itself, if it may be taken.
    pub(crate) fn link_cost(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Option<f32> {
        match self.way {
            Way::Portal(..) => Some(0.0),
            Way::Link(link, [entry, exit]) => {
                filter.link_cost(mesh.link(link)?, entry.distance(exit))
            }
        }
    }
}

/// Adds a step for each polygon of a path but the last. The path's turns that a taut string would
/// not make become bends. A step straight back undoes the one before, unless either has a bend.
pub(crate) fn of_path(
    mesh: &NavMesh,
    path: &Path,
    steps: &mut VecDeque<Step>,
) -> Result<(), Error> {
    let mut links = path.links().iter().peekable();
    let mut turns = path.waypoints().skip(1).zip(path.points().windows(3)).peekable();
    for (index, pair) in path.polygons().windows(2).enumerate() {
        let from = mesh.require(pair[0])?;
        let mut step = match links.next_if(|link| link.step == index) {
            Some(link) => Step {
                polygon: pair[0],
                way: Way::Link(link.link, [link.entry.point, link.exit.point]),
            },
            None => Step::through_portal(from, pair[1]).ok_or(Error::StalePolygon(pair[1]))?,
        };
        while let Some((turn, points)) = turns.next_if(|(turn, _)| turn.step <= index + 1) {
            if let Way::Portal(ends, bend) = &mut step.way
                && matches!(turn.kind, WaypointKind::Corner | WaypointKind::Crossing)
                && !is_taut(points, *ends)
            {
                *bend = Some(turn.position.point);
            }
        }
        match steps.back() {
            Some(last) if last.polygon == pair[1] && last.is_plain() && step.is_plain() => {
                _ = steps.pop_back()
            }
            _ => steps.push_back(step),
        }
    }
    Ok(())
}

/// Whether the middle one of three points is an end of a portal, and the line turns round it.
fn is_taut(points: &[Vec3], [right, left]: [Vec3; 2]) -> bool {
    let (corner, turn) = (points[1], plan::side(points[0], points[1], points[2]));
    is_same_point(corner, right) && turn <= 0.0 || is_same_point(corner, left) && turn >= 0.0
}

/// Seen from above, give or take rounding.
#[inline]
pub(crate) fn is_same_point(a: Vec3, b: Vec3) -> bool {
    let slack = 4.0 * slack(a, 1.0);
    plan::distance_squared(a, b) <= slack * slack
}

#[inline]
pub(crate) fn polygon_at(steps: &VecDeque<Step>, index: usize, goal: Position) -> PolygonId {
    steps.get(index).map_or(goal.polygon, |step| step.polygon)
}

/// The next turn, link entry or end for one who stands at `apex` in the polygon of step `first`.
#[inline]
pub(crate) fn corner_after(
    steps: &VecDeque<Step>,
    first: usize,
    apex: Vec3,
    goal: Position,
) -> Waypoint {
    let portals = || {
        steps.range(first..).map_while(|step| match step.way {
            Way::Portal(ends, None) => Some(ends),
            _ => None,
        })
    };
    // The funnel usually closes within a few portals. Only if it gets to a link or a bend is the
    // leg's end not the goal, so the far end of a long corridor is not looked at.
    let mut seen = 0;
    let mut turn = next_corner(apex, portals().inspect(|_| seen += 1), goal.point);
    let (mut point, mut kind, mut step) = (goal.point, WaypointKind::End, steps.len());
    match steps.get(first + seen).map(|step| &step.way) {
        Some(&Way::Link(link, [entry, _])) => {
            turn = next_corner(apex, portals(), entry);
            (point, kind, step) = (entry, WaypointKind::LinkEntry(link), first + seen);
        }
        Some(&Way::Portal(_, Some(bend))) => {
            turn = next_corner(apex, portals(), bend).filter(|turn| !is_same_point(turn.1, bend));
            (point, kind, step) = (bend, WaypointKind::Corner, first + seen + 1);
        }
        _ => {}
    }
    if let Some((index, corner)) = turn {
        (point, kind, step) = (corner, WaypointKind::Corner, first + index + 1);
    }
    Waypoint { position: Position { point, polygon: polygon_at(steps, step, goal) }, kind, step }
}

#[inline]
pub(crate) fn corners(
    steps: &VecDeque<Step>,
    start: Vec3,
    goal: Position,
) -> impl Iterator<Item = Waypoint> + Clone {
    let mut from = Some((0, start));
    std::iter::from_fn(move || {
        let (step, apex) = from?;
        let corner = corner_after(steps, step, apex, goal);
        from =
            (corner.kind == WaypointKind::Corner).then_some((corner.step, corner.position.point));
        Some(corner)
    })
}

/// What the string from `start` through `steps` to `goal` costs, unless something on it is stale.
pub(crate) fn cost(
    mesh: &NavMesh,
    steps: &VecDeque<Step>,
    (start, goal): (Vec3, Position),
    filter: &(impl Filter + ?Sized),
) -> Option<f32> {
    let (mut total, mut index, mut point) = (0.0, 0, start);
    loop {
        let (apex, corner) = (point, corner_after(steps, index, point, goal));
        for index in index..=corner.step {
            let next = match steps.get(index).filter(|_| index < corner.step) {
                Some(&Step { way: Way::Portal(ends, None), .. }) => {
                    through_portal(apex, corner.position.point, ends)
                }
                _ => corner.position.point,
            };
            let polygon = mesh.polygon(polygon_at(steps, index, goal))?;
            total += filter.cost(polygon) * plan::distance(point, next);
            point = next;
        }
        index = corner.step;
        match (corner.kind, steps.get(index)) {
            (WaypointKind::Corner, _) => {}
            (_, Some(step @ Step { way: Way::Link(_, [_, exit]), .. })) => {
                total += step.link_cost(mesh, filter)?;
                (index, point) = (index + 1, *exit);
            }
            _ => return Some(total),
        }
    }
}
