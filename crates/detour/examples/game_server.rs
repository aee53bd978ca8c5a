//! A game server that needs this crate alone: workers answer requests for paths while the main
//! thread shuts a gate. Pass a `.nav` file or a RecastDemo tile set, or nothing for a small yard.

mod yard;

use std::sync::RwLock;
use std::thread;

use detour::{Error, NavMesh, Override, Path, PointSampler, Query, Vec3};

const WORKERS: usize = 4;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut mesh = std::env::args_os().nth(1).map_or_else(yard::build, NavMesh::load)?;
    mesh.build_tables();
    let requests = requests(&mesh, 2000);
    let gate = requests.first().ok_or("the mesh has no ground")?[0];
    let shared = RwLock::new(mesh);

    thread::scope(|scope| {
        let shares = requests.chunks(requests.len().div_ceil(WORKERS));
        let workers: Vec<_> = shares.map(|share| scope.spawn(|| serve(&shared, share))).collect();

        // Edit a clone and swap it in, so that nobody waits for the edit or sees half of it.
        let mut edited = snapshot(&shared);
        edited.add_override(Override::new(gate - 0.5, gate + 0.5).with_flags(0))?;
        *shared.write().expect("no thread panics") = edited;

        for (index, worker) in workers.into_iter().enumerate() {
            println!("worker {index} found {} paths", worker.join().expect("no thread panics"));
        }
        Ok::<(), Error>(())
    })?;
    Ok(())
}

/// A clone copies a few pointers, so the lock is held for no longer than that.
fn snapshot(shared: &RwLock<NavMesh>) -> NavMesh {
    shared.read().expect("no thread panics").clone()
}

/// Each worker keeps its own working memory, and takes the newest mesh once a tick.
fn serve(shared: &RwLock<NavMesh>, requests: &[[Vec3; 2]]) -> usize {
    let (mut query, mut path, mut found) = (Query::new(), Path::new(), 0);
    for tick in requests.chunks(50) {
        let mesh = snapshot(shared);
        for &[from, to] in tick {
            query.find_path_between(&mesh, from, to, mesh.filter(), &mut path);
            found += usize::from(path.is_complete());
        }
    }
    found
}

/// Stands in for the network: pairs of places spread over the mesh.
fn requests(mesh: &NavMesh, count: usize) -> Vec<[Vec3; 2]> {
    let mut sampler = PointSampler::new();
    sampler.cover_mesh(mesh, mesh.filter());
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 8) as f32 / (1 << 24) as f32
    };
    let mut place = || sampler.sample(mesh, &mut random).map(Vec3::from);
    std::iter::from_fn(|| Some([place()?, place()?])).take(count).collect()
}
