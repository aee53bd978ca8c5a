//! Groups in whole games: saves, memory, and random orders on random ground.

use crowd::{AgentSettings, Crowd, Formation, State, Vec3};
use detour::glam::Vec3Swizzles;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::formations::{gates, in_place, muster};
use crate::formats::damage_each_value;
use crate::group_ways::edit_to;
use crate::scene::{STEP, Scene, at, floor, floor_where};

/// One group goes through a gate, and another surrounds a body behind it.
fn campaign() -> (Scene, impl Fn(&mut Crowd)) {
    let mut scene = Scene::on(gates(&[8, 30]));
    let marchers = muster(&mut scene, at(30.0, 6.0), 5, 20);
    let besiegers = muster(&mut scene, at(30.0, 30.0), 4, 12);
    let body = scene.add(at(66.0, 36.0), crate::scene::immovable());
    (scene, move |crowd: &mut Crowd| {
        crowd
            .go_together(&marchers, at(70.0, 12.0), &Formation::wedge().with_facing(Vec3::Z))
            .unwrap();
        crowd.surround(&besiegers, body).unwrap();
    })
}

#[test]
fn a_save_at_any_step_goes_on_bit_for_bit() {
    let (mut scene, order) = campaign();
    let mut settings = crowd::CrowdSettings::default();
    // Searches then span several steps.
    settings.planning_budget = 60;
    let mut slow = Crowd::new(settings).unwrap();
    for agent in scene.crowd.agents() {
        slow.add(&scene.mesh, agent.point(), *agent.settings()).unwrap();
    }
    scene.crowd = slow;
    order(&mut scene.crowd);
    let mut copy = scene.crowd.clone();
    for step in 0..1100 {
        if step == 100 {
            edit_to(&mut scene.mesh, &gates(&[30]), |x| x == 4 || x == 5);
        }
        if step < 10 || step % 5 == 0 {
            let bytes = bincode::serialize(&copy.to_saved()).unwrap();
            copy = Crowd::from_saved(bincode::deserialize(&bytes).unwrap()).unwrap();
        }
        scene.step_by(STEP);
        copy.step(&scene.mesh, STEP).unwrap();
        assert!(
            copy.agents().map(|it| it.point().xz()).eq(scene.positions().iter().map(|it| it.xz())),
            "at {step}"
        );
        assert_eq!(copy.events(), scene.crowd.events());
    }
    assert!(scene.all_arrived());
}

#[test]
fn warm_steps_of_groups_allocate_nothing() {
    let (Scene { mesh, mut crowd, .. }, order) = campaign();
    let starts: Vec<_> = crowd.agents().map(|agent| (agent.id(), agent.point())).collect();
    let mut trip = || {
        for &(id, start) in &starts {
            crowd.stop(id).unwrap();
            crowd.teleport(&mesh, id, start).unwrap();
        }
        (0..48).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        order(&mut crowd);
        allocation_counter::measure(|| (0..720).for_each(|_| crowd.step(&mesh, STEP).unwrap()))
            .count_total
    };
    trip();
    assert_eq!(trip(), 0);
}

#[test]
fn a_damaged_save_of_groups_does_no_harm() {
    let mut scene = Scene::on(floor(30, 10));
    let ids = muster(&mut scene, at(2.0, 2.0), 3, 5);
    scene.crowd.go_together(&ids[..2], at(25.0, 5.0), &Formation::column(2)).unwrap();
    scene.crowd.surround(&ids[2..4], ids[4]).unwrap();
    scene.run(0.5);
    let save = serde_json::to_string(&scene.crowd.to_saved()).unwrap();
    let [refused, accepted] =
        damage_each_value(&save, &[scene.mesh], |pointer| pointer.contains("/groups/"));
    assert!(refused > 100 && accepted > 100, "{refused} {accepted}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), max_shrink_iters: 0, failure_persistence: None, ..ProptestConfig::default() })]

    /// Blocks of 4x4 on a lattice of 8 always leave a way. The second order comes while the first is under way.
    #[test]
    fn any_group_reaches_its_places_among_blocks(
        blocks in prop::collection::vec(prop::bool::weighted(0.3), 100),
        count in 1..40u32,
        orders in prop::array::uniform2((0..6u32, 0..10i32, 0..8i32, prop::option::of(-3.0..3.0f32))),
        change_at in 0.0..12.0f32,
    ) {
        let is_block = |x: i32, z: i32| x >= 16 && x % 8 >= 4 && z % 8 >= 4 && blocks[(x / 8 + z / 8 * 10) as usize];
        let mut scene = Scene::on(floor_where(80, 64, |x, z| (!is_block(x, z)).then_some(0)));
        let mut ids = muster(&mut scene, at(6.0, 20.0), 10, count);
        let mut large = AgentSettings::default().with_size(1.0, 2.0).with_speed(3.0);
        large.oversized = true;
        ids.extend((0..count / 8).map(|file| scene.add(at(2.0, 20.0 + 3.0 * file as f32), large)));
        for (number, (shape, x, z, facing)) in orders.into_iter().enumerate() {
            let shapes = [Formation::line(), Formation::block(), Formation::wedge(), Formation::current(), Formation::column(1), Formation::column(4)];
            let mut formation = shapes[shape as usize].clone();
            if let Some(angle) = facing {
                formation = formation.with_facing(at(libm::cosf(angle), libm::sinf(angle)));
            }
            scene.crowd.go_together(&ids, at(8.0 * x as f32 + 2.0, 8.0 * z as f32 + 2.0), &formation).unwrap();
            if number == 0 {
                scene.run(change_at);
            }
        }
        scene.arrive_within(80.0);
        scene.run(5.0);
        prop_assert!(scene.crowd.agents().all(|agent| agent.state() == State::Arrived));
        prop_assert!(in_place(&scene, &ids) >= 0.95, "{}", in_place(&scene, &ids));
    }
}
