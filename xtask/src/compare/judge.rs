//! Scores the libraries' answers.

use detour::Vec3;
use detour::glam::Vec3Swizzles;
use recast::ChunkTree;

use super::case::Case;
use super::drivers::Answers;

/// A baked surface.
pub(super) struct Ground {
    /// Seen from above.
    pub(super) area: f64,
    /// The mean distance up or down to the level's triangles, at most a climb.
    pub(super) height_error: f64,
}

pub(super) fn ground(case: &Case, tree: &ChunkTree, answers: &Answers) -> Ground {
    let corners = answers.points("ground").concat();
    let climb = case.recipe.max_climb;
    let (mut area, mut error) = (0.0, 0.0);
    for &[a, b, c] in corners.as_chunks().0 {
        let (size, centre) = (f64::from((b - a).cross(c - a).y.abs() / 2.0), (a + b + c) / 3.0);
        // Each cast starts a little beyond the point, so that ground exactly there is hit.
        let distance = |way: Vec3| {
            let hit = tree.cast(&case.level, centre - way * climb / 100.0, centre + way * climb);
            hit.map_or(climb, |hit| (hit.point.y - centre.y).abs())
        };
        area += size;
        error += size * f64::from(distance(Vec3::Y).min(distance(Vec3::NEG_Y)));
    }
    Ground { area: if corners.is_empty() { f64::NAN } else { area }, height_error: error / area }
}

/// Paths beside the shortest ones.
pub(super) struct Paths {
    /// The share that reach their goal.
    pub(super) complete: f64,
    /// How much longer those are, on average. Below 0, some leave the mesh or change storey.
    pub(super) excess: f64,
}

pub(super) fn paths(answers: &Answers, exact: &Answers) -> Paths {
    let length =
        |path: &[Vec3]| path.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum::<f32>();
    let (found, best) = (answers.points("path"), exact.points("path"));
    let ratios: Vec<f64> = (found.iter().zip(&best))
        .filter(|(path, best)| {
            let ends = path.last().zip(best.last());
            length(best) > 0.0 && ends.is_some_and(|(a, b)| a.xz().distance(b.xz()) < 0.1)
        })
        .map(|(path, best)| f64::from(length(path) / length(best)))
        .collect();
    let count = ratios.len() as f64;
    Paths { complete: count / found.len() as f64, excess: ratios.iter().sum::<f64>() / count - 1.0 }
}

/// The share of rays that stop within half a cell of each other.
pub(super) fn same_stops(case: &Case, first: &Answers, second: &Answers) -> f64 {
    let [first, second] = [first, second].map(|answers| answers.points("stops").concat());
    let close = |(a, b): &(&Vec3, &Vec3)| a.xz().distance(b.xz()) < case.recipe.cell_size / 2.0;
    first.iter().zip(&second).filter(close).count() as f64 / first.len() as f64
}

/// How a crowd fared.
pub(super) struct Crowd {
    /// The share of agents that came within two radii of their goals.
    pub(super) arrived: f64,
    /// How much nearer to its goal the average agent ended.
    pub(super) headway: f64,
    /// The deepest overlap of two agents, as a share of their two radii.
    pub(super) overlap: f64,
}

pub(super) fn crowd(case: &Case, pairs: &[[Vec3; 2]], answers: &Answers) -> Crowd {
    let frames = answers.points("agents");
    let (width, count) = (2.0 * case.recipe.agent_radius, pairs.len() as f64);
    let Some(last) = frames.last() else {
        return Crowd { arrived: f64::NAN, headway: f64::NAN, overlap: f64::NAN };
    };
    let arrived =
        |&agent: &usize| frames.iter().any(|frame| frame[agent].distance(pairs[agent][1]) < width);
    let gained = |(&[start, goal], end): (&[Vec3; 2], &Vec3)| {
        f64::from(start.distance(goal) - end.distance(goal))
    };
    let closest =
        frames.iter().map(|frame| closest_gap(frame.clone(), width, case.recipe.agent_height));
    Crowd {
        arrived: (0..pairs.len()).filter(arrived).count() as f64 / count,
        headway: pairs.iter().zip(last).map(gained).sum::<f64>() / count,
        overlap: f64::from(1.0 - closest.fold(width, f32::min) / width),
    }
}

/// The least distance between two agents on one storey, or `width` if that is less.
fn closest_gap(mut agents: Vec<Vec3>, width: f32, height: f32) -> f32 {
    agents.sort_by(|a, b| a.x.total_cmp(&b.x));
    let gaps = agents.iter().enumerate().flat_map(|(index, agent)| {
        let near = agents[index + 1..].iter().take_while(move |other| other.x - agent.x < width);
        near.filter(move |other| (other.y - agent.y).abs() < height)
            .map(|other| other.xz().distance(agent.xz()))
    });
    gaps.fold(width, f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agents_on_different_storeys_do_not_overlap() {
        let agents = vec![Vec3::ZERO, Vec3::new(0.1, 3.0, 0.0), Vec3::new(0.3, 0.0, 0.4)];
        assert_eq!(closest_gap(agents, 1.2, 2.0), 0.5);
    }
}
