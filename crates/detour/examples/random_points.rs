//! Scatters coins over a yard, and picks places for a dog to wander to near its kennel.

mod yard;

use detour::PointSampler;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mesh = yard::build()?;
    // Any generator will do. The library has no randomness of its own.
    let mut state = 1_u32;
    let mut random = || {
        state = state.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (state >> 8) as f32 / (1 << 24) as f32
    };

    let mut sampler = PointSampler::new();
    sampler.cover_mesh(&mesh, mesh.filter());
    for coin in std::iter::from_fn(|| sampler.sample(&mesh, &mut random)).take(4) {
        println!("a coin at {:.1}", coin.point);
    }

    let kennel = mesh.nearest([9.0, 0.0, 9.0]).ok_or("the kennel is off the mesh")?;
    sampler.cover_circle(&mesh, kennel, 5.0, mesh.filter())?;
    for place in std::iter::from_fn(|| sampler.sample(&mesh, &mut random)).take(4) {
        println!("the dog goes to {:.1}", place.point);
    }
    Ok(())
}
