//! Natural paths: curves of lines and arcs that keep off walls, round corners, and can be driven.

mod arc;
mod clearance;
mod dubins;
mod find;
mod guide;
mod hybrid_astar;
mod leg;
mod rounding;
mod settings;
mod tangents;
mod trace;
mod wall_distance;

use std::fmt;

use glam::Vec3;

use self::arc::{Arc, Pose, flat, level};
pub(crate) use self::find::CurveFinder;
pub use self::settings::CurveSettings;
use self::trace::Ground;
use crate::{Error, LinkId, NavMesh, PathLink, Polygon, PolygonId, Position};

/// [`Curve::follow_ground`] has a point each time that an arc has turned by this angle.
const CHORD_ANGLE: f64 = std::f64::consts::TAU / 64.0;

/// How the making of a curve ended. Only a turning radius can stop it short.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum CurveStatus {
    /// The curve ends where the path does.
    Complete,
    /// The search ran out of places to turn in. The curve ends as near as it came.
    NoRoom,
    /// The search ran out of [budget](CurveSettings::budget). The curve ends as near as it came.
    BudgetSpent,
    /// The path is empty, and so is the curve.
    #[default]
    Empty,
}

impl fmt::Display for CurveStatus {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Complete => "complete",
            Self::NoRoom => "no room to turn",
            Self::BudgetSpent => "budget spent",
            Self::Empty => "empty",
        })
    }
}

/// A curve at some distance along it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The place, on the ground. On a link, the point is between the link's ends and the polygon is
    /// that of its exit.
    pub position: Position,
    /// The level unit vector in which a body here faces. It moves the other way while it reverses.
    pub direction: Vec3,
    /// One over the radius of the turn, seen from above: positive if the centre is on the body's
    /// left, and 0 on a line.
    pub curvature: f32,
    /// Whether the body moves backwards.
    pub is_reversing: bool,
    /// The link that it is on.
    pub link: Option<LinkId>,
}

/// A line or an arc within one polygon, or a link.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Piece {
    arc: Arc,
    polygon: PolygonId,
    /// How far along the curve it begins.
    distance: f64,
    /// An index into the curve's links.
    link: Option<u32>,
}

impl Piece {
    fn new(arc: Arc, polygon: PolygonId) -> Self {
        Self { arc, polygon, distance: 0.0, link: None }
    }

    /// Appends the pieces of an arc, and returns its last polygon unless a wall is in the way.
    fn lay<'a>(
        ground: &Ground<'a>,
        first: Polygon<'a>,
        arc: Arc,
        pieces: &mut Vec<Self>,
    ) -> Option<Polygon<'a>> {
        let visit = |polygon: Polygon<'_>, [from, to]: [f64; 2]| {
            pieces.extend((to > from).then(|| Self::new(arc.between(from, to), polygon.id())));
        };
        ground.trace(first, arc, visit).ok()
    }
}

/// A path as lines and arcs, from [`Query::find_curve`](crate::Query::find_curve). Pass the same one
/// to call after call to reuse its memory.
///
/// Distances along it are seen from above, except that a link counts with its true length.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let outline = [[0., 0.], [20., 0.], [20., 6.], [6., 6.], [6., 20.], [0., 20.]];
/// # let corners = outline.map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mesh = builder.build()?;
/// use detour::{Curve, CurveSettings, Query};
///
/// let path = mesh.find_path([18.0, 0.0, 3.0], [3.0, 0.0, 18.0]);
/// let settings = CurveSettings::default().with_wall_distance(1.0).with_corner_radius(4.0);
/// let mut curve = Curve::new();
/// Query::new().find_curve(&mesh, &path, mesh.filter(), &settings, &mut curve)?;
/// let apex = curve.sample(&mesh, curve.length() / 2.0)?;
/// assert_eq!(apex.curvature.abs(), 0.25);
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curve {
    status: CurveStatus,
    /// The last has no length.
    pieces: Vec<Piece>,
    links: Vec<PathLink>,
}

impl Curve {
    /// An empty curve.
    pub fn new() -> Self {
        Self::default()
    }

    /// How its making ended.
    pub fn status(&self) -> CurveStatus {
        self.status
    }

    /// Whether it ends where its path does. That path may itself stop short of its goal.
    pub fn is_complete(&self) -> bool {
        self.status == CurveStatus::Complete
    }

    /// Its length, in which the parts driven backwards count like the rest.
    pub fn length(&self) -> f32 {
        self.end_distance() as f32
    }

    /// The curve at a distance from its start. A distance beyond an end gives that end.
    ///
    /// # Errors
    /// If the curve is empty, the distance is NaN, or the polygon there is stale.
    pub fn sample(&self, mesh: &NavMesh, distance: f32) -> Result<CurvePoint, Error> {
        Error::require(!self.pieces.is_empty(), "a curve", "on the mesh")?;
        Error::require(!distance.is_nan(), "a distance", "a number")?;
        let distance = if distance < self.length() { distance.max(0.0).into() } else { f64::MAX };
        let piece = &self.pieces[self.pieces.partition_point(|it| it.distance <= distance) - 1];
        self.point_on(mesh, piece, (distance - piece.distance).min(piece.arc.length()))
    }

    /// The distances at which its lines, arcs and links meet, from 0 to its length. Between two of
    /// them the curvature and the gear stay the same.
    pub fn joints(&self) -> impl Iterator<Item = f32> + Clone {
        let kind = |it: &Piece| (it.arc.curvature, it.arc.is_reversing(), it.link);
        let runs = self.pieces.chunk_by(move |a, b| {
            kind(a) == kind(b) && a.arc.end().direction.distance(b.arc.start.direction) < 1e-6
        });
        let starts = runs.map(|run| run[0].distance as f32).filter(|&at| at < self.length());
        starts.chain(self.pieces.last().map(|_| self.length()))
    }

    /// Writes a line over `out` that lies on the ground, to draw. Arcs become chords of at most 6
    /// degrees, and links stay straight.
    ///
    /// # Errors
    /// If a polygon of the curve is stale.
    pub fn follow_ground(&self, mesh: &NavMesh, out: &mut Vec<Vec3>) -> Result<(), Error> {
        out.clear();
        for piece in &self.pieces {
            if let Some(link) = piece.link.map(|index| &self.links[index as usize]) {
                out.extend([link.entry.point, link.exit.point]);
                continue;
            }
            let polygon = mesh.require(piece.polygon)?;
            for chord in piece.arc.split(CHORD_ANGLE / piece.arc.curvature.abs()) {
                let ends = [chord.start, chord.end()];
                let [from, to] = ends.map(|end| polygon.shape().clamp(level(end.point)));
                crate::path::drape(polygon, from, to, out);
                // The next chord starts there.
                out.truncate(out.len() - 1);
            }
        }
        out.dedup();
        Ok(())
    }

    fn point_on(&self, mesh: &NavMesh, piece: &Piece, distance: f64) -> Result<CurvePoint, Error> {
        let (Piece { arc, polygon, .. }, pose) = (*piece, piece.arc.pose_at(distance));
        let link = piece.link.map(|index| &self.links[index as usize]);
        let position = match link {
            Some(PathLink { entry, exit, .. }) => {
                let share = (distance / arc.travel) as f32;
                Position { point: entry.point + (exit.point - entry.point) * share, polygon }
            }
            None => mesh.require(polygon)?.closest_point(level(pose.point)),
        };
        Ok(CurvePoint {
            position,
            direction: level(pose.direction),
            curvature: arc.curvature as f32,
            is_reversing: arc.is_reversing(),
            link: link.map(|link| link.link),
        })
    }

    fn end_distance(&self) -> f64 {
        self.pieces.last().map_or(0.0, |last| last.distance + last.arc.length())
    }

    fn clear(&mut self) {
        self.status = CurveStatus::Empty;
        self.pieces.clear();
        self.links.clear();
    }

    fn push(&mut self, piece: Piece) {
        self.pieces.push(Piece { distance: self.end_distance(), ..piece });
    }

    fn push_link(&mut self, link: PathLink) {
        let [entry, exit] = [link.entry, link.exit].map(|end| flat(end.point));
        // A ladder has no direction of its own.
        let before = self.pieces[self.pieces.len() - 1].arc.start.direction;
        let start = Pose { point: entry, direction: (exit - entry).normalize_or(before) };
        let arc = Arc { start, curvature: 0.0, travel: link.length().into() };
        self.push(Piece {
            link: Some(self.links.len() as u32),
            ..Piece::new(arc, link.exit.polygon)
        });
        self.links.push(link);
    }
}
