//! Searches.

use detour::{PathStatus, Vec3, WaypointKind};
use wasm_bindgen::prelude::*;

use crate::boundary::{Fields, Points, Result, argument, join, list};
use crate::mesh::{Ground, Mesh};

choices!(PathStatus {
    "complete": Complete, "unreachable": Unreachable, "unloaded": Unloaded, "offMesh": OffMesh,
});
/// The options that all searches for paths have.
struct Options {
    shortest: bool,
    follow_ground: bool,
}

impl Options {
    fn read(fields: &mut Fields) -> Result<Self> {
        let mut options = Self { shortest: false, follow_ground: false };
        update!(fields, options { "shortest": shortest, "followGround": follow_ground });
        Ok(options)
    }
}

impl Ground<'_> {
    pub(crate) fn search(&mut self, from: Vec3, to: Vec3, shortest: bool) -> Result {
        let ends = shortest.then(|| self.snap(from).zip(self.snap(to))).flatten();
        let Self { mesh, filter, query, path } = self;
        match ends {
            #[cfg(feature = "full")]
            Some((from, to)) => query.find_shortest_path(mesh, from, to, *filter, path)?,
            #[cfg(not(feature = "full"))]
            Some(_) => {
                return Err(crate::boundary::Error::new(
                    "unavailable",
                    "recast-nav/query has no exact search",
                ));
            }
            None => query.find_path_between(mesh, from, to, *filter, path),
        };
        Ok(())
    }

    /// Appends the points of the last path to `points`, and returns their length.
    fn line(&self, follow_ground: bool, points: &mut Vec<Vec3>) -> Result<f32> {
        if !follow_ground {
            points.extend_from_slice(self.path.points());
            return Ok(self.path.length());
        }
        let mut line = Vec::new();
        self.path.follow_ground(self.mesh, &mut line)?;
        points.extend_from_slice(&line);
        Ok(line.windows(2).map(|leg| leg[0].distance(leg[1])).sum())
    }

    fn path_record(&self, follow_ground: bool) -> Result<JsValue> {
        let (mut points, mut index) = (Vec::new(), 0);
        let length = self.line(follow_ground, &mut points)?;
        let links = self.path.waypoints().filter_map(|waypoint| {
            let WaypointKind::LinkEntry(link) = waypoint.kind else { return None };
            index += points[index..].iter().position(|&point| point == waypoint.position.point)?;
            Some(record! { "link": join(link.to_bits()), "index": index })
        });
        Ok(record! {
            "status": self.path.status(), "length": length, "points": points, "links": list(links),
        })
    }
}

#[wasm_bindgen]
impl Mesh {
    #[wasm_bindgen(js_name = findPath)]
    pub fn find_path(&self, start: &JsValue, goal: &JsValue, options: &JsValue) -> Result<JsValue> {
        self.ask(options, &mut |ground, options| {
            let Options { shortest, follow_ground } = Options::read(options)?;
            ground.search(argument("start", start)?, argument("goal", goal)?, shortest)?;
            ground.path_record(follow_ground)
        })
    }

    #[wasm_bindgen(js_name = findPaths)]
    pub fn find_paths(
        &self,
        starts: &JsValue,
        goals: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        self.ask(options, &mut |ground, options| {
            let Options { shortest, follow_ground } = Options::read(options)?;
            let (starts, goals): (Points, Points) =
                (argument("starts", starts)?, argument("goals", goals)?);
            let count = if starts.0.len() == 1 { goals.0.len() } else { starts.0.len() };
            let (mut statuses, mut lengths, mut points) = (Vec::new(), Vec::new(), Vec::new());
            let mut offsets = vec![0];
            for ends in starts.spread("starts", count)?.iter().zip(goals.spread("goals", count)?) {
                ground.search(*ends.0, ends.1, shortest)?;
                statuses.push(ground.path.status());
                lengths.push(ground.line(follow_ground, &mut points)?);
                offsets.push(3 * points.len() as u32);
            }
            Ok(record! {
                "statuses": list(statuses), "lengths": lengths, "offsets": offsets, "points": points,
            })
        })
    }

    #[wasm_bindgen(js_name = findPathToNearest)]
    pub fn find_path_to_nearest(
        &self,
        start: &JsValue,
        goals: &JsValue,
        options: &JsValue,
    ) -> Result<JsValue> {
        self.ask(options, &mut |ground, _| {
            let goals = argument::<Points>("goals", goals)?.0.into_iter().enumerate();
            let (numbers, goals): (Vec<_>, Vec<_>) =
                goals.filter_map(|(number, goal)| Some((number, ground.snap(goal)?))).unzip();
            let Some(start) = ground.place("start", start)? else { return Ok(JsValue::UNDEFINED) };
            let Ground { mesh, filter, query, path } = ground;
            Ok(match query.find_path_to_nearest(mesh, start, &goals, *filter, path)? {
                Some(goal) => record! { "goal": numbers[goal], "path": ground.path_record(false)? },
                None => JsValue::UNDEFINED,
            })
        })
    }

    #[wasm_bindgen(js_name = canReach)]
    pub fn can_reach(&self, start: &JsValue, goal: &JsValue, options: &JsValue) -> Result<JsValue> {
        self.ask(options, &mut |ground, _| {
            let ends = ground.place("start", start)?.zip(ground.place("goal", goal)?);
            let Some((from, to)) = ends else { return Ok(JsValue::FALSE) };
            Ok(ground.query.can_reach(ground.mesh, from, to, ground.filter)?.into())
        })
    }
}
