//! What `path` prints.

use std::fmt;

use detour::Vec3;
use detour::glam::Vec3Swizzles;
use serde::Serialize;

use crate::output::{counted, point_text};
use crate::snapping::Moved;

/// One path or ray.
#[derive(Debug, Serialize)]
pub(super) struct PathResult {
    complete: bool,
    status: String,
    #[serde(skip)]
    status_in_words: String,
    length: f64,
    plan_length: f64,
    points: Vec<Vec3>,
    start_moved: Option<Moved>,
    goal_moved: Option<Moved>,
}

impl PathResult {
    pub(super) fn new(
        complete: bool,
        [status, status_in_words]: [String; 2],
        points: &[Vec3],
    ) -> Self {
        let sum = |length: fn(Vec3) -> f32| {
            points.windows(2).fold(0.0, |sum, leg| sum + f64::from(length(leg[1] - leg[0])))
        };
        let (length, plan_length) = (sum(Vec3::length), sum(|leg| leg.xz().length()));
        Self {
            complete,
            status,
            status_in_words,
            length,
            plan_length,
            points: points.to_vec(),
            start_moved: None,
            goal_moved: None,
        }
    }

    pub(super) fn with_moves(self, [start_moved, goal_moved]: [Option<Moved>; 2]) -> Self {
        Self { start_moved, goal_moved, ..self }
    }

    fn headline(&self) -> String {
        let points = counted(self.points.len(), "point");
        let [start, goal] =
            [("start", self.start_moved), ("goal", self.goal_moved)].map(|(end, moved)| {
                moved.map_or(String::new(), |how| format!("; the {end} was {how}"))
            });
        format!("{}: length {:.2}, {points}{start}{goal}", self.status_in_words, self.length)
    }
}

impl fmt::Display for PathResult {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.headline())?;
        self.points.iter().try_for_each(|&point| write!(out, "\n  {}", point_text(point)))
    }
}

/// A whole query file.
#[derive(Debug, Serialize)]
pub(super) struct BatchResults {
    pub(super) prepare_ms: f64,
    pub(super) nearest_ms: f64,
    pub(super) search_ms: f64,
    pub(super) results: Vec<PathResult>,
}

impl fmt::Display for BatchResults {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (number, result) in (1..).zip(&self.results) {
            writeln!(out, "{number:>5}  {}", result.headline())?;
        }
        let complete = self.results.iter().filter(|result| result.complete).count();
        writeln!(out, "{complete} of {} complete", self.results.len())?;
        write!(
            out,
            "tables {:.3} ms, snapping {:.3} ms, searching {:.3} ms",
            self.prepare_ms, self.nearest_ms, self.search_ms
        )
    }
}
