//! Seeded runs: routes against a plain search, and a port in which anything may happen.

use detour::Override;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn config(cases: u32) -> ProptestConfig {
    let (rng_seed, failure_persistence) = (RngSeed::Fixed(1), None);
    ProptestConfig {
        cases,
        rng_seed,
        failure_persistence,
        max_shrink_iters: 0,
        ..Default::default()
    }
}

/// A mesh out of four, and a point on it.
fn place() -> impl Strategy<Value = (u8, Vec3)> {
    (0..4u8, 0.0f32..40.0, 0.0f32..40.0).prop_map(|(mesh, x, z)| (mesh, at(x, z)))
}

/// The cost of the best route from a place over open floors, by trying every one of up to `crossings` docks.
fn least_cost(docks: &[Dock], from: (u8, Vec3), to: (u8, Vec3), crossings: u32) -> f32 {
    let direct = if from.0 == to.0 { from.1.distance(to.1) } else { f32::INFINITY };
    let others = docks.iter().filter(|_| crossings > 0);
    others.map(|dock| cost_through(dock, docks, from, to, crossings)).fold(direct, f32::min)
}

fn cost_through(dock: &Dock, docks: &[Dock], from: (u8, Vec3), to: (u8, Vec3), left: u32) -> f32 {
    let ends = [(dock.shore, dock.shore_point), (dock.carrier, dock.carrier_point)];
    let Some(near) = ends.iter().position(|end| end.0 == from.0) else { return f32::INFINITY };
    // All are closed, so boarding counts twice. The gap counts as two radii.
    from.1.distance(ends[near].1)
        + [2.0, 1.0][near] * dock.cost
        + 1.2
        + least_cost(docks, ends[1 - near], to, left - 1)
}

/// Does one of the things that a game may do between two steps.
fn disturb(port: &mut Port, (kind, number, x, z): (u8, usize, f32, f32)) {
    let id = port.crowd.agents().nth(number).unwrap().id();
    let other = port.crowd.agents().nth((number + 1) % port.crowd.len()).unwrap().id();
    match kind {
        0..4 => port.crowd.go_to_on(id, SHIP, at(20.0 * x, 8.0 * z)).unwrap(),
        4..7 => port.crowd.go_to(id, at(15.0 + 35.0 * x, 20.0 * z)).unwrap(),
        7 => port.crowd.follow(id, other).unwrap(),
        8 => port.crowd.move_at(id, at(x - 0.5, z - 0.5)).unwrap(),
        9 => port.crowd.set_paused(id, x < 0.3).unwrap(),
        10 | 11 => port.put(SHIP, if x < 0.3 { AT_SEA } else { BERTH }),
        12 => {
            let dock = port.crowd.remove_dock(port.docks.remove(0)).unwrap();
            port.dock(dock);
        }
        _ => {
            let (mesh, centre) = [(0, at(24.0, 6.0)), (1, at(0.0, 0.0))][number % 2];
            let (mesh, low) = (&mut port.meshes[mesh], centre + at(6.0 * x, 8.0 * z) - 0.1);
            let old = mesh.overrides().next().map(|(id, _)| id);
            old.map(|id| mesh.remove_override(id));
            mesh.add_override(Override::new(low, low + 0.2).with_flags(0)).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn the_first_dock_is_that_of_the_cheapest_route(
        pairs in prop::collection::vec((place(), place(), 0.0f32..15.0), 1..9),
        from in place(),
        to in place(),
    ) {
        let mut port = Port::new(vec![floor(40, 40); 4]);
        (1..4).for_each(|mesh| port.put(mesh, AT_SEA * f32::from(mesh)));
        let pairs = pairs.into_iter().filter(|(a, b, _)| a.0 != b.0);
        let docks: Vec<_> = pairs.map(|(a, b, cost)| Dock::new(a.0, a.1, b.0, b.1).with_cost(cost)).collect();
        docks.iter().for_each(|&dock| port.dock(dock));
        let id = port.send(from, to);
        port.run(0.1);
        let costs = docks.iter().map(|dock| cost_through(dock, &docks, from, to, 5));
        let (costs, direct) = (costs.collect::<Vec<_>>(), least_cost(&docks, from, to, 0));
        let chosen = port.agent(id).dock().map_or(direct, |dock| costs[dock.to_bits() as usize]);
        let best = costs.iter().copied().fold(direct, f32::min);
        prop_assert!(chosen <= best + 0.1, "{chosen} against {best}");
        prop_assert_eq!(port.agent(id).state() == State::Unreachable, best == f32::INFINITY);
    }
}

proptest! {
    #![proptest_config(config(8))]

    #[test]
    fn whatever_happens_a_restored_crowd_agrees_and_nobody_is_stranded(
        calls in prop::collection::vec((0..14u8, 0..12usize, 0.0f32..1.0, 0.0f32..1.0), 150),
    ) {
        let mut port = Port::quay();
        port.dock(Dock::new(LAND, at(30.6, 13.5), SHIP, at(-0.6, 7.5)).with_capacity(4));
        for n in 0..12 {
            let settings = on(LAND).with_size([0.6, 0.4][n % 2], 2.0).with_speed([3.5, 2.0, 5.0][n % 3]);
            port.add(settings, in_rows(at(22.0, 7.0), n));
        }
        for call in calls {
            let mut restored = port.clone();
            restored.crowd = Crowd::from_saved(port.crowd.to_saved()).unwrap();
            for port in [&mut port, &mut restored] {
                disturb(port, call);
                for _ in 0..8 {
                    port.crowd.step_on(&[&port.meshes[0], &port.meshes[1]], STEP).unwrap();
                }
            }
            let read = |it: &Agent| (it.point(), it.velocity(), it.state(), it.dock());
            prop_assert!(port.crowd.agents().map(read).eq(restored.crowd.agents().map(read)), "{call:?}");
        }
        port.put(SHIP, BERTH);
        // Those who stay aboard would keep a dock with a capacity closed for good.
        for id in std::mem::take(&mut port.docks) {
            let dock = port.crowd.remove_dock(id).unwrap();
            port.dock(dock.with_capacity(u32::MAX));
        }
        for mesh in &mut port.meshes {
            let old = mesh.overrides().next().map(|(id, _)| id);
            old.map(|id| mesh.remove_override(id));
        }
        let ids: Vec<_> = port.crowd.agents().map(Agent::id).collect();
        for (n, &id) in ids.iter().enumerate() {
            port.crowd.set_paused(id, false).unwrap();
            port.crowd.go_to_on(id, 1 - port.mesh_of(id), in_rows(at(10.0, 1.0), n)).unwrap();
        }
        port.arrive_within(60.0);
    }
}
