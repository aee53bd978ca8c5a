//! Groups, vehicles, masses, areas, a wide link and a ship in one crowd.

use crowd::{AreaSettings, Formation, SavedCrowd};
use detour::Link;

use super::*;
use crate::formats::damage_each_value;
use crate::scene::floor_where;

const MUD: u8 = 1;
const MOAT: u8 = 2;
/// A save of [`everything`] after 3 s. It has each section that `version-2.json` lacks.
const KEPT: &str = include_str!("../kept/version-2-sections.json");
const KEPT_BINCODE: &[u8] = include_bytes!("../kept/version-2-sections.bincode");

/// A squad of four and a sailor must cross a moat. The sailor boards a ship with mud across its deck, a cart drives
/// along the quay, and two guards surround a heavy body. The agents are in that order.
fn everything() -> (Port, Vec<AgentId>) {
    let mut land = floor_where(30, 20, |x, _| (!(12..16).contains(&x)).then_some(0));
    let [near, far] = [11.9, 16.1].map(|x| [at(x, 1.0), at(x, 19.0)]);
    land.add_link(Link::wide(near, far).with_area(MOAT)).unwrap();
    let deck = floor_where(20, 8, |x, _| Some(if (6..10).contains(&x) { MUD } else { 0 }));
    let mut port = Port { meshes: vec![land, deck], ..Port::quay() };
    let announced = AreaSettings::default().with_events(1.0);
    port.crowd.set_area_settings(MOAT, announced).unwrap();
    port.crowd.set_area_settings(MUD, announced.with_speed_factor(0.5)).unwrap();

    let (mut soldier, mut cart, mut heavy) = (on(LAND), on(LAND), on(LAND));
    (soldier.turn_rate, cart.turning_radius, heavy.mass) = (6.0, 1.5, 50.0);
    let mut ids: Vec<_> = (0..4).map(|n| port.add(soldier, in_rows(at(3.0, 11.0), n))).collect();
    port.crowd.go_together(&ids, at(21.0, 14.0), &Formation::line().with_facing(Vec3::X)).unwrap();
    ids.push(port.send((LAND, at(6.0, 6.0)), (SHIP, at(16.0, 4.0))));
    ids.push(port.add(cart, at(18.0, 2.0)));
    port.crowd.go_to(ids[5], at(28.0, 4.0)).unwrap();
    ids.extend([at(2.0, 7.0), at(9.0, 2.0)].map(|point| port.add(on(LAND), point)));
    let body = port.add(heavy, at(3.0, 3.0));
    port.crowd.surround(&ids[6..], body).unwrap();
    (port, ids)
}

#[test]
fn all_arrive_and_report_their_areas_while_the_ship_sails_and_the_crowd_is_restored() {
    let (mut port, ids) = everything();
    let (mut restored, mut sailed) = (port.clone(), 0.0);
    let sight = |port: &Port| -> Vec<_> {
        port.crowd.agents().map(|it| (it.point(), it.heading(), it.place(), it.state())).collect()
    };
    port.run_until(30.0, |port| {
        assert_eq!(sight(port), sight(&restored), "after {} s", port.seconds);
        if port.all_arrived() {
            return true;
        }
        if port.mesh_of(ids[4]) == SHIP && port.agent(ids[4]).dock().is_none() {
            sailed += STEP;
        }
        restored.crowd = Crowd::from_saved(restored.crowd.to_saved()).unwrap();
        for each in [&mut *port, &mut restored] {
            let origin = BERTH + Vec3::X * 5.0 * sailed;
            each.crowd.set_transform(SHIP, origin, turn(Vec3::Y, 0.3 * sailed)).unwrap();
        }
        restored.step();
        false
    });
    assert_eq!(port.events, restored.events);
    assert!(sailed > 5.0);
    port.assert_at(ids[4], SHIP, at(16.0, 4.0));

    let areas_of = |id| -> Vec<_> {
        let own = port.events.iter().filter(|event| event.agent == id);
        own.filter_map(|event| Some((event.area?, event.kind))).collect()
    };
    let visit = |area| {
        [EventKind::AreaAhead, EventKind::AreaEntered, EventKind::AreaLeft].map(|kind| (area, kind))
    };
    assert_eq!(areas_of(ids[4]), [visit(MOAT), visit(MUD)].concat());
    for &soldier in &ids[..4] {
        assert_eq!(areas_of(soldier), visit(MOAT));
        assert!((port.agent(soldier).point().x - 21.0).abs() < 0.3);
    }
}

/// Fails if a field is added, removed, renamed, moved or given another type.
#[test]
fn the_kept_save_is_written_as_it_was_and_goes_on() {
    let saved: SavedCrowd = serde_json::from_str(KEPT).unwrap();
    assert_eq!(bincode::deserialize::<SavedCrowd>(KEPT_BINCODE).unwrap(), saved);
    let mut port = Port { crowd: Crowd::from_saved(saved).unwrap(), ..everything().0 };
    assert_eq!(serde_json::to_string(&port.crowd.to_saved()).unwrap(), KEPT.trim_end());
    assert_eq!(bincode::serialize(&port.crowd.to_saved()).unwrap(), KEPT_BINCODE);
    port.arrive_within(30.0);
    assert_eq!(port.count_on(SHIP), 1);
}

#[test]
fn any_one_value_of_its_own_sections_can_be_damaged_without_harm() {
    let is_chosen = |pointer: &str| {
        ["/curves/", "/headings/", "/areas/", "/moving_ground/"]
            .iter()
            .any(|it| pointer.contains(it))
    };
    let [refused, accepted] = damage_each_value(KEPT, &everything().0.meshes, is_chosen);
    assert!(refused > 200 && accepted > 200, "{refused} {accepted}");
}
