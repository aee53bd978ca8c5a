//! The same bits after a restore and on any number of threads, and no allocation once warm.

use super::*;
use crate::planning::with_budget;

/// People who ride a lift both ways, one who follows another, and a player.
fn busy(count: usize, crowd: Crowd) -> Port {
    let mut port = Port { crowd, ..Port::new(Port::tower(2, 1).meshes) };
    let door = at(-0.6, 1.0);
    port.put(LIFT, SHAFT);
    for y in [0.0, STOREY] {
        port.dock(Dock::new(LAND, SHAFT.with_y(y) + door, LIFT, door));
    }
    for n in 0..count {
        let place = at(18.0 - 1.3 * (n / 28) as f32, 1.0 + 1.3 * (n / 2 % 14) as f32);
        let [from, to] = [n, n + 1].map(|storey| (storey % 2) as f32 * STOREY);
        port.send((LAND, place.with_y(from)), (LAND, (place - at(9.0, 0.0)).with_y(to)));
    }
    let leader = port.crowd.agents().nth(count / 2).unwrap().id();
    let follower = port.add(on(LAND), at(2.0, 2.0));
    port.crowd.follow(follower, leader).unwrap();
    port.add(on(LAND).with_control(Control::Game), at(5.0, 19.0));
    port
}

fn sight(crowd: &Crowd) -> Vec<impl PartialEq + std::fmt::Debug + use<>> {
    let of = |it: &Agent| (it.point(), it.velocity(), it.state(), it.corners().to_vec(), it.dock());
    crowd.agents().map(of).collect()
}

#[test]
fn a_crowd_that_is_restored_before_every_step_goes_the_same_way() {
    let mut original = busy(14, with_budget(100, 2));
    let mut restored = original.clone();
    for step in 0..900 {
        original.run_lift(&[0, 1], 4.0);
        restored.run_lift(&[0, 1], 4.0);
        let saved = restored.crowd.to_saved();
        let saved = match step % 50 {
            0 => serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap(),
            _ => bincode::deserialize(&bincode::serialize(&saved).unwrap()).unwrap(),
        };
        restored.crowd = Crowd::from_saved(saved).unwrap();
        assert_eq!(sight(&original.crowd), sight(&restored.crowd), "in step {step}");
        original.step();
        restored.step();
    }
    assert_eq!(original.events, restored.events);
    assert!(original.events.iter().filter(|it| it.kind == EventKind::DockCrossed).count() >= 8);
}

#[test]
fn a_save_that_is_at_odds_with_itself_is_refused() {
    let mut port = busy(4, Crowd::default());
    port.run_until(10.0, |port| port.status(0).is_in_use);
    let text = serde_json::to_string(&port.crowd.to_saved()).unwrap();
    for (good, bad) in [
        (r#""next_dock":2"#, r#""next_dock":1"#),
        (r#""reach":0.5"#, r#""reach":-1.0"#),
        (r#"{"ToDock":[1,"Shore"]}"#, r#"{"ToDock":[1,"Carrier"]}"#),
        (r#"{"ToDock":[1,"Shore"]}"#, r#"{"ToDock":[9,"Shore"]}"#),
        (r#""footing":"Unbound""#, r#""footing":"OnDock""#),
        ("[0.0,0.0,0.0,1.0]", "[0.0,0.0,0.0,0.0]"),
    ] {
        assert!(text.contains(good), "{good}");
        let saved = serde_json::from_str(&text.replacen(good, bad, 1)).unwrap();
        assert!(Crowd::from_saved(saved).is_err(), "{bad}");
    }
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let run = |threads| {
        let mut port = busy(140, Crowd::default());
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        for _ in 0..240 {
            port.run_lift(&[0, 1], 3.0);
            port.seconds += STEP;
            pool.install(|| port.crowd.step_on(&[&port.meshes[0], &port.meshes[1]], STEP)).unwrap();
        }
        sight(&port.crowd)
    };
    assert_eq!(run(1), run(3));
}

#[test]
fn a_warm_step_allocates_nothing() {
    let mut port = Port::quay();
    let ids: Vec<_> = (0..8).map(|n| port.add(on(LAND), in_rows(at(20.0, 7.0), n))).collect();
    let mut round_trip = || {
        for (mesh, first) in [(SHIP, at(10.0, 1.0)), (LAND, at(20.0, 7.0))] {
            for (n, &id) in ids.iter().enumerate() {
                port.crowd.go_to_on(id, mesh, in_rows(first, n)).unwrap();
            }
            for step in 0..768 {
                port.put(SHIP, if step < 90 { AT_SEA } else { BERTH });
                port.crowd.step_on(&[&port.meshes[0], &port.meshes[1]], STEP).unwrap();
            }
            assert!(port.all_arrived() && port.count_on(mesh) == 8);
        }
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let allocations = pool.install(|| {
        (0..4).for_each(|_| round_trip());
        allocation_counter::measure(round_trip).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn any_one_value_of_the_moving_ground_can_be_damaged_without_harm() {
    let mut port = Port::quay();
    port.meshes[1] = port.meshes[0].clone();
    port.send((LAND, at(28.0, 10.0)), (SHIP, at(5.0, 4.0)));
    let waiting = port.send((LAND, at(22.0, 10.0)), (SHIP, at(9.0, 4.0)));
    let follower = port.add(on(SHIP), at(20.0, 4.0));
    port.crowd.follow(follower, waiting).unwrap();
    port.run_until(5.0, |port| port.status(0).is_in_use);
    let text = serde_json::to_string(&port.crowd.to_saved()).unwrap();
    let is_chosen = |pointer: &str| pointer.contains("/moving_ground/");
    let [refused, accepted] = crate::formats::damage_each_value(&text, &port.meshes, is_chosen);
    assert!(refused > 200 && accepted > 200, "{refused} {accepted}");
}
