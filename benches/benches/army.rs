//! A step of the `army` example beside one of as many plain agents, on the same field with the same walls:
//! `cargo bench -p navmesh-benches --bench army`.
//!
//! Both sides take their steps in turn, and are timed by the processor's clock. Runs are deterministic, so each step
//! counts with its least time in any of them.

#[path = "../examples/army/battle.rs"]
mod battle;

use battle::{Battle, Result};
use cpu_time::ProcessTime;

const RUNS: usize = 3;
const MOST_STEPS: usize = 12_000;

/// The milliseconds of each step in groups and without, until the groups have carried out both orders.
fn run() -> Result<Vec<[f64; 2]>> {
    let (mut sides, mut times) = ([Battle::new()?, Battle::new()?], Vec::new());
    for order in [Battle::march, Battle::attack] {
        order(&mut sides[0], true)?;
        order(&mut sides[1], false)?;
        while !sides[0].has_arrived() {
            let mut pair = [0.0; 2];
            for (side, time) in sides.iter_mut().zip(&mut pair) {
                side.build()?;
                let start = ProcessTime::now();
                side.step()?;
                *time = start.elapsed().as_secs_f64() * 1e3;
            }
            times.push(pair);
            assert!(times.len() < MOST_STEPS, "the army does not arrive");
        }
    }
    Ok(times)
}

fn main() -> Result {
    // `cargo test --benches` only has to see that it builds.
    if !std::env::args().any(|word| word == "--bench") {
        return Ok(());
    }
    let runs = (0..RUNS).map(|_| run()).collect::<Result<Vec<_>>>()?;
    let means = [(0, "in groups"), (1, "plain")].map(|(side, name)| {
        let least = |step: usize| runs.iter().map(|run| run[step][side]).fold(f64::MAX, f64::min);
        let mut times: Vec<f64> = (0..runs[0].len()).map(least).collect();
        times.sort_by(f64::total_cmp);
        let (count, mean) = (times.len(), times.iter().sum::<f64>() / times.len() as f64);
        let (p99, longest) = (times[count * 99 / 100], times[count - 1]);
        println!(
            "{name}: {count} steps, mean {mean:.3} ms, 99th percentile {p99:.3} ms ({:.2} times the mean), longest {longest:.2} ms",
            p99 / mean
        );
        mean
    });
    println!("a step in groups takes {:.2} times a plain one", means[0] / means[1]);
    Ok(())
}
