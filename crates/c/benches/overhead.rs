//! What paths and a crowd's steps cost through the packaged shared library, as a multiple of Rust.
//!
//! `cargo xtask package c`, then `cargo bench --manifest-path crates/c/Cargo.toml [-- LEVEL]`.
//! The sides take turns in one process, and each turn is timed by its thread's processor clock.

use std::error::Error;
use std::path::Path as FilePath;
use std::process::Command;
use std::sync::Barrier;
use std::{env, thread};

use crowd::{AgentSettings, Crowd};
use detour::{NavMesh, Path, PointSampler, Position, Query};
use libloading::Library;

const ROUNDS: usize = 401;
const PATHS: usize = 500;
const AGENTS: usize = 300;

/// Laid out as `navmesh_position`.
#[repr(C)]
struct CPosition([f32; 3], [u32; 3]);

/// The functions of `overhead.c`.
struct CSide {
    thread_seconds: extern "C" fn() -> f64,
    find_paths: unsafe extern "C" fn(usize, *const CPosition, usize) -> f64,
    start_crowd: unsafe extern "C" fn(usize, *const CPosition, usize),
    step: unsafe extern "C" fn(usize) -> f64,
}

impl CSide {
    fn load(mesh: &NavMesh) -> Result<Self, Box<dyn Error>> {
        let source = FilePath::new(env!("CARGO_MANIFEST_DIR"));
        let package = source.join("../../target/packages/navmesh-c").display().to_string();
        let object = FilePath::new(env!("CARGO_TARGET_TMPDIR")).join("overhead.so");
        let mut compiler = Command::new("cc");
        compiler.args(["-O2", "-shared", "-fPIC", "-o"]).arg(&object);
        compiler.arg(source.join("benches/overhead.c")).arg(format!("-I{package}/include"));
        compiler.args([format!("-L{package}/lib"), format!("-Wl,-rpath,{package}/lib")]);
        // Cargo's own build of the library is on the search path too, so ours must come before that.
        if !compiler.args(["-Wl,--disable-new-dtags", "-lnavmesh"]).status()?.success() {
            return Err("run `cargo xtask package c` first".into());
        }
        let snapshot = mesh.to_snapshot();
        // SAFETY: the object is ours, it is never unloaded, and these are its functions' types.
        unsafe {
            let library = Box::leak(Box::new(Library::new(object)?));
            let set_up = library.get::<unsafe extern "C" fn(*const u8, usize)>(b"set_up")?;
            set_up(snapshot.as_ptr(), snapshot.len());
            Ok(Self {
                thread_seconds: *library.get(b"thread_seconds")?,
                find_paths: *library.get(b"find_paths")?,
                start_crowd: *library.get(b"start_crowd")?,
                step: *library.get(b"step")?,
            })
        }
    }

    /// The median seconds of a turn in Rust, and the median ratio of C's turn to it.
    fn compare(&self, turns: &Barrier, sides: [&mut dyn FnMut() -> f64; 2]) -> [f64; 2] {
        let (mut times, mut ratios) = (Vec::new(), Vec::new());
        for round in 0..ROUNDS {
            let (mut seconds, mut sums) = ([0.0; 2], [0.0; 2]);
            for side in [round % 2, 1 - round % 2] {
                turns.wait();
                let start = (self.thread_seconds)();
                sums[side] = sides[side]();
                seconds[side] = (self.thread_seconds)() - start;
            }
            assert_eq!(sums[0], sums[1], "the sides found different results");
            times.push(seconds[0]);
            ratios.push(seconds[1] / seconds[0]);
        }
        [times, ratios].map(|mut all| *all.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1)
    }
}

fn measure(c: &CSide, mesh: &NavMesh, ends: &[Position], turns: &Barrier, thread: usize) -> String {
    let for_c = |end: &Position| CPosition(end.point.into(), end.polygon.to_bits());
    let c_ends: Vec<_> = ends.iter().map(for_c).collect();

    let (mut query, mut path, filter) = (Query::new(), Path::new(), mesh.filter().clone());
    let mut find_paths = || {
        ends.chunks(2).fold(0.0, |sum, pair| {
            query.find_path(mesh, pair[0], pair[1], &filter, &mut path).unwrap();
            path.points().iter().fold(sum, |sum, point| sum + f64::from(point.x))
        })
    };
    // SAFETY: the array has that many items, and no other thread has this number.
    let mut through_c = || unsafe { (c.find_paths)(thread, c_ends.as_ptr(), c_ends.len()) };
    let [paths, path_ratio] = c.compare(turns, [&mut find_paths, &mut through_c]);

    let mut crowd = Crowd::default();
    for pair in ends.chunks(2).take(AGENTS) {
        let id = crowd.add(mesh, pair[0], AgentSettings::default()).unwrap();
        crowd.go_to(id, pair[1]).unwrap();
    }
    let mut step = || {
        crowd.step(mesh, 1.0 / 32.0).unwrap();
        crowd.agents().map(|agent| f64::from(agent.point().x)).sum()
    };
    // SAFETY: as above.
    unsafe { (c.start_crowd)(thread, c_ends.as_ptr(), 2 * AGENTS) };
    // SAFETY: as above.
    let [step, step_ratio] = c.compare(turns, [&mut step, &mut || unsafe { (c.step)(thread) }]);

    let (path, step) = (paths * 1e6 / PATHS as f64, step * 1e6);
    format!("{path:.2} µs | {path_ratio:.3} | {step:.0} µs | {step_ratio:.3}")
}

fn main() -> Result<(), Box<dyn Error>> {
    let citadel = concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/citadel.obj").to_owned();
    let level = env::args().skip(1).find(|word| !word.starts_with("--")).unwrap_or(citadel);
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global()?;
    let mut baked = recast::bake(&recast::Level::load(level)?, &Default::default())?;
    baked.build_tables();
    let c = CSide::load(&baked)?;
    let mesh = NavMesh::from_bytes(&baked.to_snapshot())?;

    let mut sampler = PointSampler::new();
    sampler.cover_mesh(&mesh, mesh.filter());
    let mut seed = 1u32;
    let mut random = || {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (seed >> 8) as f32 / (1 << 24) as f32
    };
    let ends: Vec<_> = (0..2 * PATHS).filter_map(|_| sampler.sample(&mesh, &mut random)).collect();

    println!("| Threads | A path in Rust | Through C | A step of {AGENTS} agents | Through C |");
    for count in [1, 2] {
        let (c, mesh, ends, turns) = (&c, &mesh, &ends, &Barrier::new(count));
        thread::scope(|scope| {
            for thread in 0..count {
                scope.spawn(move || {
                    println!("| {count} | {} |", measure(c, mesh, ends, turns, thread))
                });
            }
        });
    }
    Ok(())
}
