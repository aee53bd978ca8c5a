//! Saved crowds.

use crowd::{AgentId, AgentSettings, Control, Crowd};
use detour::{Link, NavMesh, TileKey};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::planning::with_budget;
use crate::scene::{STEP, Scene, at, counterflow, rooms};

pub(crate) fn through_json(crowd: &Crowd) -> Crowd {
    let text = serde_json::to_string(&crowd.to_saved()).unwrap();
    Crowd::from_saved(serde_json::from_str(&text).unwrap()).unwrap()
}

pub(crate) fn linked_rooms() -> NavMesh {
    let mut mesh = rooms(&[14]);
    mesh.add_link(Link::new(at(27.0, 3.0), at(33.0, 3.0))).unwrap();
    mesh
}

#[test]
fn a_restored_crowd_hands_out_the_same_ids_and_walks_the_same_way() {
    let mut original = counterflow(12);
    let ids: Vec<_> = original.crowd.agents().map(|agent| agent.id()).collect();
    [7, 2, 11].into_iter().for_each(|index| assert!(original.crowd.remove(ids[index]).is_some()));
    original.run(9.0);
    let mut restored = Scene { crowd: through_json(&original.crowd), ..original.clone() };
    assert_eq!(
        original.send(at(20.0, 28.0), at(40.0, 2.0)),
        restored.send(at(20.0, 28.0), at(40.0, 2.0))
    );
    for _ in 0..1000 {
        original.step_by(STEP);
        restored.step_by(STEP);
        assert_eq!(original.positions(), restored.positions());
    }
    assert_eq!(original.events, restored.events);
    assert_eq!(original.crowd.to_saved(), restored.crowd.to_saved());
}

/// Makes one of many kinds of call, most of them sound.
fn act(scene: &mut Scene, (kind, pick, x, z): (u8, usize, f32, f32)) {
    let Scene { crowd, mesh, .. } = scene;
    let ids: Vec<AgentId> = crowd.agents().map(|agent| agent.id()).collect();
    let control =
        [Control::Crowd, Control::Crowd, Control::Crowd, Control::Physics, Control::Game][pick % 5];
    let settings = AgentSettings::default().with_speed(3.0 + z).with_control(control);
    let key = TileKey::new(x as i32 / 10, z as i32 / 10, 0);
    let _refused = match (kind, ids.get(pick % ids.len().max(1)).copied()) {
        (0..3, _) | (_, None) => {
            crowd.add(mesh, at(x, z), settings).and_then(|id| crowd.go_to(id, at(60.0 - x, z)))
        }
        (3, Some(id)) => crowd.remove(id).map(drop).ok_or(crowd::Error::StaleAgent(id)),
        (4 | 5, Some(id)) => crowd.go_to(id, at(x, z)),
        (6, Some(id)) => crowd.follow(id, ids[0]),
        (7, Some(id)) => crowd.move_at(id, at(x - 30.0, z - 15.0)),
        (8, Some(id)) => crowd.teleport(mesh, id, at(x, z)),
        (9, Some(id)) => crowd.set_paused(id, x < 30.0),
        (10, Some(id)) => crowd.retune(mesh, id, settings),
        (11, Some(id)) => crowd.set_point(id, at(x, z)),
        (12, Some(id)) => crowd.finish_link(id),
        (13, _) => return drop(mesh.remove_tile(key)),
        _ => return drop(mesh.insert_tile(rooms(&[14]).tile(key).unwrap().clone())),
    };
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_crowd_restored_before_every_step_does_as_one_that_never_was(
        calls in prop::collection::vec((0..16u8, 0..100usize, 0.0f32..60.0, 0.0f32..30.0), 40),
        budget in prop::sample::select(vec![15, 100_000]),
    ) {
        let mut original = Scene { crowd: with_budget(budget, 2), ..Scene::on(linked_rooms()) };
        let mut restored = original.clone();
        for call in calls {
            act(&mut original, call);
            act(&mut restored, call);
            for seconds in [STEP, 0.12, STEP] {
                restored.crowd = Crowd::from_saved(restored.crowd.to_saved()).unwrap();
                for Scene { crowd, mesh, .. } in [&mut original, &mut restored] {
                    crowd.step(mesh, seconds).unwrap();
                }
                prop_assert_eq!(original.crowd.events(), restored.crowd.events());
                prop_assert_eq!(original.crowd.to_saved(), restored.crowd.to_saved());
            }
        }
    }
}

#[test]
fn a_crowd_restored_on_another_mesh_finds_its_way_again() {
    let mut scene = counterflow(3);
    scene.run(3.0);
    (scene.crowd, scene.mesh) = (through_json(&scene.crowd), rooms(&[2]));
    scene.crowd.step(&scene.mesh, STEP).unwrap();
    scene.arrive_within(30.0);
}
