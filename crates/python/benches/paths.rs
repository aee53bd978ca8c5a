//! The Rust side of `compare.py`: `paths MESH PAIRS THREADS`. For each line of input it finds a path
//! for every pair of points, and prints the seconds, the processor's seconds and the total length.

use std::error::Error;
use std::time::Instant;
use std::{env, fs, io};

use cpu_time::ProcessTime;
use detour::{NavMesh, Path, Query, Vec3};
use rayon::prelude::*;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, mesh, pairs, threads] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: paths MESH PAIRS THREADS".into());
    };
    let mesh = NavMesh::load(mesh)?;
    let numbers: Vec<_> =
        fs::read(pairs)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.parse()?).build()?;

    let search = |(query, path): &mut (Query, Path), pair: &[f32]| {
        let (from, to) = (Vec3::from_slice(pair), Vec3::from_slice(&pair[3..]));
        query.find_path_between(&mesh, from, to, mesh.filter(), path);
        f64::from(path.length())
    };
    for _ in io::stdin().lines() {
        let (wall, processor) = (Instant::now(), ProcessTime::now());
        let lengths = numbers.par_chunks(6).with_min_len(256).map_init(Default::default, search);
        let total: f64 = pool.install(|| lengths.sum());
        println!("{} {} {total}", wall.elapsed().as_secs_f64(), processor.elapsed().as_secs_f64());
    }
    Ok(())
}
