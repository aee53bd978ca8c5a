//! Finds what parts two points.
//!
//! The level is baked again for ever smaller and nimbler agents, until one gets through. Its path
//! is the way that is nearest to being open, and is measured wherever it leaves the real mesh. If
//! none gets through, the straight line across the shortest distance between the two sides is.

use detour::{NavMesh, Path, Position, Query, Vec3};

use super::clearance::{Measurement, tightest};
use super::crossing::{breaks_along, shortest_crossing};
use super::{Barrier, BarrierKind, Connection, Explanation, why};
use crate::bake::prune;
use crate::{Error, Level, Removal, Result, Selector, Settings, VolumeEffect};

/// Each trial's agent is smaller and nimbler by a factor, and may pass obstacles and marked parts.
const TRIALS: [(f32, bool); 6] =
    [(1.15, false), (1.4, false), (2.0, false), (1.15, true), (4.0, false), (4.0, true)];
/// A trial gets finer cells than the real bake only while it has fewer columns than this.
const MAX_TRIAL_CELLS: f32 = 4e6;
/// Measuring a break reads every triangle, so only the first ones of a way are measured.
const MAX_MEASURED_BREAKS: usize = 32;

/// Explains whether `to` can be reached from `from`, and if not, where the two come nearest to
/// joining, what parts them there, and by how much.
///
/// It bakes the whole level, and up to seven times more if the points are apart.
///
/// ```
/// use recast::{BarrierKind, Connection, Level, Settings};
///
/// // Two floors side by side, the second 1.2 higher.
/// let floor = |x: f32, y: f32| {
///     let corners = [[x, y, 0.0], [x, y, 9.0], [x + 9.0, y, 9.0], [x + 9.0, y, 0.0]];
///     Level::new(corners, [[0, 1, 2], [0, 2, 3]])
/// };
/// let mut level = floor(0.0, 0.0)?;
/// level.append(&floor(9.0, 1.2)?)?;
///
/// let answer = recast::why_between(&level, &Settings::default(), [4., 0., 4.], [14., 1.2, 4.])?;
/// let Connection::Apart(barrier) = answer else { panic!("{answer}") };
/// assert_eq!((barrier.kind, barrier.measured, barrier.limit), (BarrierKind::Step, 1.2, 0.9));
/// # Ok::<(), recast::Error>(())
/// ```
///
/// # Errors
///
/// As a bake, or a point is not finite.
#[doc(alias = "unreachable", alias = "bottleneck")]
pub fn why_between(
    level: &Level,
    settings: &Settings,
    from: impl Into<Vec3>,
    to: impl Into<Vec3>,
) -> Result<Connection> {
    let points = [from.into(), to.into()];
    settings.validate()?;
    // Pruning takes away the very ground that is asked about.
    let unpruned = Settings { seeds: Vec::new(), min_island_area: 0.0, ..settings.clone() };
    let mesh = crate::bake(level, &unpruned)?;
    let [start, goal] = match locate_both(level, &unpruned, &mesh, points)? {
        Ok(ends) => ends,
        // A closet is a small patch only because its door is shut, so the door is the answer.
        Err(off_mesh @ Connection::OffMesh { explanation, .. })
            if explanation.removal() == Some(Removal::TooSmall)
                && settings.min_region_area != Some(0.0) =>
        {
            let with_patches = Settings { min_region_area: Some(0.0), ..unpruned };
            return Ok(match why_between(level, &with_patches, points[0], points[1])? {
                Connection::Joined => off_mesh,
                parted => parted,
            });
        }
        Err(off_mesh) => return Ok(off_mesh),
    };
    if mesh.can_reach(start.polygon, goal.polygon) {
        let pruned = if settings.prunes() { prune(&mesh, settings)? } else { mesh };
        let ends = locate_both(level, settings, &pruned, [start.point, goal.point])?;
        return Ok(ends.err().unwrap_or(Connection::Joined));
    }

    let mut breaks = match nearest_open_way(level, &unpruned, &mesh, [start, goal])? {
        Some(way) => breaks_along(&mesh, &way, [start, goal]),
        None => Vec::new(),
    };
    if breaks.is_empty() {
        breaks.push(shortest_crossing(&mesh, [start, goal]).into());
    }
    let measure = |line: &Vec<Vec3>| {
        let found = closed_ground(&mesh, line).unwrap_or_else(|| tightest(level, settings, line));
        (found, [line[0], line[line.len() - 1]])
    };
    let (worst, ends) = breaks[1..].iter().take(MAX_MEASURED_BREAKS - 1).map(measure).fold(
        measure(&breaks[0]),
        |a, b| {
            if b.0.excess(settings) > a.0.excess(settings) + 0.01 { b } else { a }
        },
    );
    Ok(Connection::Apart(Barrier {
        kind: worst.kind,
        at: worst.at,
        ends,
        measured: worst.value,
        limit: worst.limit(settings),
        fits: worst.excess(settings) < 0.0,
        breaks: breaks.len(),
        is_one_way: mesh.can_reach(goal.polygon, start.polygon),
        fit: settings.fit,
        agent_radius: settings.agent_radius,
    }))
}

/// Both points on the mesh, or the answer if one of them is off it.
fn locate_both(
    level: &Level,
    settings: &Settings,
    mesh: &NavMesh,
    points: [Vec3; 2],
) -> Result<Result<[Position; 2], Connection>> {
    // A point against a wall is in reach of the mesh on its own side, and of no other storey's.
    let sideways = settings.agent_radius + 3.0 * settings.effective_cell_size();
    let reach = Vec3::new(sideways, 0.25 * settings.agent_height, sideways);
    let snap = |point: Vec3| {
        let found = mesh.nearest_within(point, reach, mesh.filter());
        found.filter(|found| (found.point - point).abs().cmple(reach).all())
    };
    let locate = |point: Vec3| -> Result<_> {
        if let Some(position) = snap(point) {
            return Ok(Ok(position));
        }
        let explanation = why(level, settings, point)?;
        let on_ground = match explanation {
            Explanation::Walkable { ground, .. } => mesh.nearest(ground),
            Explanation::Removed { ground, .. } => snap(ground),
            Explanation::NoGround => None,
        };
        Ok(on_ground.ok_or(Connection::OffMesh { point, explanation }))
    };
    let (start, goal) = (locate(points[0])?, locate(points[1])?);
    Ok(start.and_then(|start| Ok([start, goal?])))
}

/// The path, on the ground, of the first trial's agent that gets through.
fn nearest_open_way(
    level: &Level,
    settings: &Settings,
    mesh: &NavMesh,
    [start, goal]: [Position; 2],
) -> Result<Option<Vec<Vec3>>> {
    let has_marks = level.parts().iter().any(|part| !part.is_walkable())
        || settings.volumes.iter().any(|volume| volume.effect == VolumeEffect::Obstacle)
        || settings.areas.iter().any(|kind| kind.flags == 0);
    let unmarked = has_marks.then(|| {
        let mut unmarked = level.clone();
        unmarked.set_walkable(Selector::All, true);
        unmarked
    });
    for (factor, ignores_marks) in TRIALS {
        let mut trial = relaxed(settings, mesh, factor);
        let level = match &unmarked {
            _ if !ignores_marks => level,
            None => continue,
            Some(unmarked) => {
                (trial.volumes, trial.areas) = Default::default();
                unmarked
            }
        };
        let open = match crate::bake(level, &trial) {
            // A smaller agent has more storeys, and its finer cells do not reach as far.
            Err(Error::NothingWalkable(_) | Error::Limit { .. } | Error::Geometry { .. }) => {
                continue;
            }
            result => result?,
        };
        let Some((from, to)) = open.nearest(start.point).zip(open.nearest(goal.point)) else {
            continue;
        };
        if open.can_reach(from.polygon, to.polygon) {
            let (mut path, mut way) = (Path::new(), Vec::new());
            Query::default().find_path(&open, from, to, open.filter(), &mut path)?;
            path.follow_ground(&open, &mut way)?;
            return Ok(Some(way));
        }
    }
    Ok(None)
}

/// Settings for an agent that is smaller and nimbler by `factor`, with the real mesh's links.
fn relaxed(settings: &Settings, mesh: &NavMesh, factor: f32) -> Settings {
    let Settings { agent_height, agent_radius, max_climb, max_slope, .. } = *settings;
    let mut trial = Settings {
        agent_height: agent_height / factor,
        agent_radius: agent_radius / factor,
        max_climb: max_climb + (factor - 1.0) * max_climb.max(0.1 * agent_height),
        max_slope: 90.0 - (90.0 - max_slope) / factor,
        max_crack: Some(settings.effective_max_crack() * factor),
        fill_closed_shapes: settings.fill_closed_shapes,
        min_region_area: Some(0.0),
        bounds: settings.bounds,
        areas: settings.areas.clone(),
        volumes: settings.volumes.clone(),
        links: mesh.links().map(|(_, &link)| link).collect(),
        // The room under an open tread would be a drop to an agent that is lower than its climb.
        filter_ledges: false,
        filter_low_ceilings: settings.filter_low_ceilings,
        ..Settings::default()
    };
    let size = mesh.bounds().map_or(Vec3::ZERO, |[low, high]| high - low);
    let affordable = (size.x * size.z / MAX_TRIAL_CELLS).sqrt();
    trial.cell_size =
        Some(trial.effective_cell_size().max(affordable).min(settings.effective_cell_size()));
    trial
}

/// The first place where a line is over a closed polygon.
fn closed_ground(mesh: &NavMesh, line: &[Vec3]) -> Option<Measurement> {
    let is_closed = |point: &Vec3| {
        let [x, z] = mesh.settings().column_at(*point);
        let polygons = mesh.tiles_at(x, z).flat_map(|tile| mesh.polygons_of(tile.key()));
        let mut heights =
            polygons.filter(|each| !each.is_open()).filter_map(|each| each.height_at(*point));
        heights.any(|height| (height - point.y).abs() < 0.5 * mesh.settings().agent_height)
    };
    let at = line.windows(2).map(|leg| leg[0].midpoint(leg[1])).find(is_closed)?;
    Some(Measurement { kind: BarrierKind::Closed, at, value: 0.0 })
}
