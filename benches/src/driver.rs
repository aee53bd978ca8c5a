//! How `cargo xtask compare` talks to each library's driver, ours included.
//!
//! A driver is run as `DRIVER TASK FOLDER`. The folder holds arrays of little-endian numbers, and
//! the driver prints lines of a key and numbers. One judge then scores every library's answers.
//!
//! | File | Holds |
//! | --- | --- |
//! | `settings` | the fields of [`Recipe`], as `f32` |
//! | `vertices`, `triangles` | the level, three `f32` or `u32` each |
//! | `mesh.bin` | a RecastDemo tile set |
//! | `corners`, `polygons` | that mesh for libraries that cannot read it: six `u32` a polygon, padded with `u32::MAX` |
//! | `costs` | the costs of the first few areas, as `f32`; the rest cost 1 |
//! | `pairs` | the starts and goals of queries or agents, six `f32` each |
//!
//! The peers' drivers include this file by its path, so it uses only the standard library.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

/// The length of a crowd's step, in seconds.
pub const STEP: f32 = 1.0 / 30.0;
/// An agent's speed, in metres a second.
pub const SPEED: f32 = 3.5;
/// An agent's greatest acceleration, in metres a second squared.
pub const ACCELERATION: f32 = 8.0;
/// Agents' positions are printed after every this many steps.
pub const STEPS_BETWEEN_REPORTS: usize = 10;

/// The settings that every library is given, in metres. The rest are RecastDemo's defaults.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Recipe {
    pub agent_height: f32,
    pub agent_radius: f32,
    pub max_climb: f32,
    pub cell_size: f32,
    pub cell_height: f32,
    /// In cells; 0 for one untiled mesh.
    pub tile_size: usize,
    /// How many steps a crowd takes.
    pub steps: usize,
}

/// What a driver was asked to do.
#[derive(Debug)]
pub struct Job {
    /// The name of the work.
    pub task: String,
    /// Where its input is.
    pub folder: PathBuf,
}

impl Job {
    /// The job on this process's command line.
    pub fn from_arguments() -> Self {
        let arguments: Vec<String> = std::env::args().collect();
        let [.., task, folder] = &arguments[..] else { panic!("usage: DRIVER TASK FOLDER") };
        Self { task: task.clone(), folder: folder.into() }
    }

    fn records<T, const N: usize>(&self, name: &str, read: fn([u8; 4]) -> T) -> Vec<[T; N]> {
        let bytes = fs::read(self.folder.join(name)).expect(name);
        bytes.as_chunks().0.as_chunks::<N>().0.iter().map(|record| record.map(read)).collect()
    }

    /// The points in a file.
    pub fn points(&self, name: &str) -> Vec<[f32; 3]> {
        self.records(name, f32::from_le_bytes)
    }

    /// The level's triangles.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.records("triangles", u32::from_le_bytes)
    }

    /// The mesh's polygons, as indices into `corners`, wound so that (b-a)x(c-a) points up.
    pub fn polygons(&self) -> Vec<Vec<u32>> {
        let used = |corners: [u32; 6]| corners.into_iter().filter(|&c| c != u32::MAX).collect();
        self.records("polygons", u32::from_le_bytes).into_iter().map(used).collect()
    }

    /// The mesh's polygons, cut into fans.
    pub fn polygon_fans(&self) -> Vec<[u32; 3]> {
        let fan = |p: Vec<u32>| (2..p.len()).map(move |last| [p[0], p[last - 1], p[last]]);
        self.polygons().into_iter().flat_map(fan).collect()
    }

    /// The starts and goals.
    pub fn pairs(&self) -> Vec<[[f32; 3]; 2]> {
        self.points("pairs").as_chunks().0.to_vec()
    }

    /// The settings.
    pub fn recipe(&self) -> Recipe {
        let [agent_height, agent_radius, max_climb, cell_size, cell_height, tile_size, steps] =
            self.records("settings", f32::from_le_bytes)[0];
        let (tile_size, steps) = (tile_size as usize, steps as usize);
        Recipe { agent_height, agent_radius, max_climb, cell_size, cell_height, tile_size, steps }
    }
}

/// Prints one figure.
pub fn report(key: &str, value: f64) {
    println!("{key} {value}");
}

/// Prints a list of points.
pub fn report_points(key: &str, points: impl IntoIterator<Item = [f32; 3]>) {
    let numbers: String = points.into_iter().flatten().map(|value| format!(" {value}")).collect();
    println!("{key}{numbers}");
}

/// Runs `work` and prints how many milliseconds it took. The judge keeps the least of a key.
pub fn timed<T>(key: &str, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    report(key, start.elapsed().as_secs_f64() * 1000.0);
    result
}

/// Times `work` up to five times, while a third of a second lasts, and returns its last result.
pub fn repeated<T>(key: &str, mut work: impl FnMut() -> T) -> T {
    let start = Instant::now();
    for _ in 1..5 {
        let result = timed(key, &mut work);
        if start.elapsed().as_millis() > 300 {
            return result;
        }
    }
    timed(key, work)
}

/// A field of this process's memory in bytes, as Linux counts it: `VmHWM` or `RssAnon`.
pub fn memory(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let line = status.lines().find(|line| line.starts_with(field));
    let kibibytes = line.and_then(|line| line.split_whitespace().nth(1)?.parse::<f64>().ok());
    kibibytes.unwrap_or(f64::NAN) * 1024.0
}
