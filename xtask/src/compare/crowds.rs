//! The table on crowds.

use anyhow::Result;
use benches::Sampler;
use benches::driver::{Recipe, STEP};

use super::case::Case;
use super::drivers::Drivers;
use super::drivers::Library::{Cpp, Ours, Peer};
use super::judge;
use super::page::{Page, figure, percent, times};

struct Scenario<'a> {
    case: &'a Case,
    agents: usize,
    /// How far a goal may be from its start, in agents' radii.
    range: f32,
    steps: usize,
}

/// A very large crowd for a moment, and a smaller one for long enough to arrive.
pub(super) fn standard(
    drivers: &Drivers,
    large: &Case,
    untiled: &Case,
    page: &mut Page,
) -> Result<()> {
    let very_large = Scenario { case: large, agents: 10_000, range: 100.0, steps: 100 };
    let errands = Scenario { case: untiled, agents: 1000, range: 50.0, steps: 600 };
    table(drivers, [very_large, errands], page)
}

pub(super) fn named(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    let scenario = |case| Scenario { case, agents: 100, range: 50.0, steps: 600 };
    table(drivers, cases.iter().map(scenario), page)
}

fn table<'a>(
    drivers: &Drivers,
    scenarios: impl IntoIterator<Item = Scenario<'a>>,
    page: &mut Page,
) -> Result<()> {
    let mut rows = Vec::new();
    for Scenario { case, agents, range, steps } in scenarios {
        let radius = case.recipe.agent_radius;
        let pairs = Sampler::new(&case.mesh, 1).errands(agents, 3.0 * radius, range * radius);
        case.set_pairs(&pairs)?;
        case.set_recipe(Recipe { steps, ..case.recipe })?;
        let [detour, ours] = drivers.race(case, [(Cpp, "crowd"), (Ours, "crowd")])?;
        let untiled = case.recipe.tile_size == 0;
        let landmass =
            untiled.then(|| drivers.race(case, [(Peer("landmass"), "crowd")])).transpose()?;

        let name = format!("{} on {}", pairs.len(), case.name);
        page.bar("Crowd step", &name, detour.mean("step_ms") / ours.mean("step_ms"));
        let mut title = format!("{name}, {:.0} s", steps as f32 * STEP);
        let peer = landmass.iter().flatten().map(|answers| ("landmass", answers));
        for (name, answers) in
            [("DetourCrowd", &detour)].into_iter().chain(peer).chain([("**ours**", &ours)])
        {
            page.contest(
                "Crowd step",
                name,
                &case.name,
                ours.mean("step_ms") / answers.mean("step_ms"),
            );
            let quality = judge::crowd(case, &pairs, answers);
            rows.push([
                std::mem::take(&mut title),
                name.into(),
                figure(answers.mean("step_ms")),
                times(detour.mean("step_ms") / answers.mean("step_ms")),
                figure(answers.greatest("step_ms")),
                percent(quality.arrived, 1),
                figure(quality.headway),
                percent(quality.overlap, 0),
            ]);
        }
    }
    let head = [
        "Agents",
        "Crowd",
        "Mean step, ms",
        "Speed",
        "Slowest, ms",
        "Arrived",
        "Headway",
        "Deepest overlap",
    ];
    page.table("crowds", head, rows);
    Ok(())
}
