//! The tables on queries.

use anyhow::Result;
use benches::Sampler;

use super::case::Case;
use super::drivers::Library::{Cpp, Ours, Peer};
use super::drivers::{Answers, Drivers};
use super::judge;
use super::page::{Page, figure, percent, times};

fn microseconds(answers: &Answers, key: &str, count: usize) -> f64 {
    answers.least(key) * 1000.0 / count as f64
}

pub(super) fn paths(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    const PATHS: usize = 500;
    let (mut rows, mut table_rows) = (Vec::new(), Vec::new());
    for case in cases {
        case.set_pairs(&Sampler::new(&case.mesh, 1).joined_pairs(PATHS))?;
        let tasks = ["paths", "plain-paths", "shortest-paths", "plain-shortest-paths"]
            .map(|task| (Ours, task));
        let [detour, default, plain, exact, plain_exact] =
            drivers.race(case, [(Cpp, "paths"), tasks[0], tasks[1], tasks[2], tasks[3]])?;
        let time = |answers| microseconds(answers, "search_ms", PATHS);
        let mut title = case.name.clone();
        for (name, answers) in [
            ("Detour", &detour),
            ("**ours**", &default),
            ("ours, no tables", &plain),
            ("**ours, exact**", &exact),
            ("ours, exact, no tables", &plain_exact),
        ] {
            let quality = judge::paths(answers, &exact);
            let (speed, excess) =
                (times(time(&detour) / time(answers)), percent(quality.excess, 2));
            let (level, complete) = (std::mem::take(&mut title), percent(quality.complete, 1));
            rows.push([level, name.into(), figure(time(answers)), speed, excess, complete]);
        }
        for (name, with, without) in
            [("default", &default, &plain), ("exact", &exact, &plain_exact)]
        {
            let (build, saved) = (with.least("prepare_ms"), time(without) - time(with));
            let bytes = with.least("table_bytes") / case.mesh.polygon_count() as f64;
            let pays =
                if saved > 0.0 { format!("{:.0}", build * 1000.0 / saved) } else { "never".into() };
            table_rows.push([
                case.name.clone(),
                name.into(),
                figure(build),
                format!("{bytes:.0}"),
                pays,
            ]);
        }
        for (what, answers) in [
            ("Path time", &default),
            ("Path time without tables", &plain),
            ("Exact path time", &exact),
            ("Exact path time without tables", &plain_exact),
        ] {
            page.contest(
                what,
                "Detour's inexact search",
                &case.name,
                time(answers) / time(&detour),
            );
        }
        page.bar("Path", &case.name, time(&detour) / time(&default));
        page.bar("Exact shortest path", &case.name, time(&detour) / time(&exact));
    }
    page.table("paths", ["Level", "Search", "µs", "Speed", "Excess length", "Complete"], rows);
    page.table(
        "tables",
        ["Level", "Search", "Build, ms", "Bytes a polygon", "Paths until they pay"],
        table_rows,
    );
    Ok(())
}

pub(super) fn rays(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    const RAYS: usize = 5000;
    let mut rows = Vec::new();
    for case in cases {
        case.set_pairs(&Sampler::new(&case.mesh, 1).any_pairs(RAYS))?;
        let [detour, ours] = drivers.race(case, [(Cpp, "rays"), (Ours, "rays")])?;
        let mut compared = |key, work| {
            let [theirs, mine] = [&detour, &ours].map(|answers| microseconds(answers, key, RAYS));
            page.contest(work, "Detour", &case.name, mine / theirs);
            page.bar(work, &case.name, theirs / mine);
            [figure(theirs), figure(mine), times(theirs / mine)]
        };
        let ([a, b, c], [d, e, f]) =
            (compared("nearest_ms", "Nearest point"), compared("ray_ms", "Ray"));
        rows.push([
            case.name.clone(),
            a,
            b,
            c,
            d,
            e,
            f,
            percent(judge::same_stops(case, &detour, &ours), 1),
        ]);
    }
    let head = [
        "Level",
        "Nearest: Detour, µs",
        "Ours",
        "Speed",
        "Ray: Detour, µs",
        "Ours",
        "Speed",
        "Same stop",
    ];
    page.table("rays", head, rows);
    Ok(())
}

pub(super) fn peers(drivers: &Drivers, cases: &[Case], page: &mut Page) -> Result<()> {
    const PATHS: usize = 200;
    let contenders = [
        ("**ours, exact**", Ours, "shortest-paths"),
        ("ours, exact, no tables", Ours, "plain-shortest-paths"),
        ("polyanya (exact)", Peer("polyanya"), "paths"),
        ("**ours**", Ours, "paths"),
        ("ours, no tables", Ours, "plain-paths"),
        ("Detour", Cpp, "paths"),
        ("landmass", Peer("landmass"), "paths"),
        ("navmesh, midpoints", Peer("navmesh"), "paths"),
        ("navmesh, accurate", Peer("navmesh"), "accurate-paths"),
    ];
    let mut rows = Vec::new();
    for case in cases {
        case.set_pairs(&Sampler::new(&case.mesh, 1).joined_pairs(PATHS))?;
        let all = drivers.race(case, contenders.map(|(_, library, task)| (library, task)))?;
        let [exact, plain_exact, polyanya, default, plain, _, landmass, navmesh, _] =
            all.each_ref().map(|answers| answers.least("search_ms"));
        page.contest("Exact path time", "polyanya", &case.name, exact / polyanya);
        page.contest(
            "Exact path time without tables",
            "polyanya",
            &case.name,
            plain_exact / polyanya,
        );
        for (rival, theirs) in [("landmass", landmass), ("navmesh", navmesh)] {
            page.contest("Path time", rival, &case.name, default / theirs);
            page.contest("Path time without tables", rival, &case.name, plain / theirs);
        }
        let mut title = format!("{} ({} polygons)", case.name, case.mesh.polygon_count());
        for ((name, ..), answers) in contenders.into_iter().zip(&all) {
            let quality = judge::paths(answers, &all[0]);
            rows.push([
                std::mem::take(&mut title),
                name.into(),
                figure(microseconds(answers, "search_ms", PATHS)),
                figure(answers.least("prepare_ms")),
                percent(quality.excess, 2),
                percent(quality.complete, 1),
            ]);
        }
    }
    page.table(
        "peers",
        ["Level", "Search", "µs", "Preparing, ms", "Excess length", "Complete"],
        rows,
    );
    Ok(())
}
