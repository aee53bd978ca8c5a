//! Stored crowds. The files in `kept` were written by the release that brought their version: never rewrite them.

use crowd::{AgentId, AgentSettings, Control, Crowd, CrowdSettings, FilterId, SavedCrowd, State};
use serde_json::{Value, json};

use crate::saving::linked_rooms;
use crate::scene::{Scene, at};

/// Four agents on [`linked_rooms`]: on the link, following, walking under a filter, and waiting for a search.
const VERSION_1: &str = include_str!("kept/version-1.json");
const VERSION_1_BINCODE: &[u8] = include_bytes!("kept/version-1.bincode");
/// Agents on a link, in its queue, following, at a narrow stretch and in a pack, with an order just given.
const VERSION_2: &str = include_str!("kept/version-2.json");
const VERSION_2_BINCODE: &[u8] = include_bytes!("kept/version-2.bincode");

#[test]
fn version_1_reads_alike_with_and_without_names_and_in_any_order() {
    let saved: SavedCrowd = serde_json::from_str(VERSION_1).unwrap();
    let sorted: Value = serde_json::from_str(VERSION_1).unwrap();
    assert_eq!(serde_json::from_value::<SavedCrowd>(sorted).unwrap(), saved);
    // A game's own data may follow the crowd.
    let bytes = [VERSION_1_BINCODE, &[7]].concat();
    assert_eq!(bincode::deserialize::<(SavedCrowd, u8)>(&bytes).unwrap(), (saved, 7));
}

/// Fails if a field is added, removed, renamed, moved or given another type.
#[test]
fn version_2_is_written_as_it_was() {
    let saved: SavedCrowd = serde_json::from_str(VERSION_2).unwrap();
    assert_eq!(bincode::deserialize::<SavedCrowd>(VERSION_2_BINCODE).unwrap(), saved);
    let again = Crowd::from_saved(saved).unwrap().to_saved();
    assert_eq!(serde_json::to_string(&again).unwrap(), VERSION_2.trim_end());
    assert_eq!(bincode::serialize(&again).unwrap(), VERSION_2_BINCODE);
}

#[test]
fn a_later_version_is_refused_before_the_rest_is_read() {
    let json = serde_json::from_str::<SavedCrowd>(r#"{"version": 9, "sections": "new"}"#);
    let binary = bincode::deserialize::<SavedCrowd>(&[9, 0, 0, 0, 255]);
    for error in [json.unwrap_err().to_string(), binary.unwrap_err().to_string()] {
        assert!(error.contains("is of version 9"), "{error}");
    }
}

#[test]
fn settings_stored_by_the_first_release_load_and_later_fields_survive() {
    let kept = include_bytes!("kept/settings-1.bincode");
    let mut settings =
        AgentSettings::default().with_speed(5.0).with_control(Control::Physics).with_user_id(77);
    settings.mesh = 2;
    assert_eq!(bincode::serialize(&(settings, CrowdSettings::default())).unwrap(), kept);
    assert_eq!(bincode::deserialize::<AgentSettings>(kept).unwrap(), settings);

    settings.leeway = 4.0;
    assert_eq!(
        bincode::deserialize::<AgentSettings>(&bincode::serialize(&settings).unwrap()).unwrap(),
        settings
    );
    let text = r#"{"speed": 5, "control": "Physics", "user_id": 77, "mesh": 2, "leeway": 4}"#;
    assert_eq!(serde_json::from_str::<AgentSettings>(text).unwrap(), settings);
}

#[test]
fn ids_pass_through_plain_bits() {
    let mut scene = Scene::on(linked_rooms());
    let gone = scene.send(at(2.0, 2.0), at(9.0, 2.0));
    scene.crowd.remove(gone).unwrap();
    let id = scene.send(at(2.0, 2.0), at(9.0, 2.0));
    assert_eq!((id.to_bits(), AgentId::from_bits([0, 1])), ([0, 1], id));
    assert_eq!(scene.crowd.stop(AgentId::from_bits([5, 0])).unwrap_err().code(), "stale_agent");
    let filter = scene.crowd.add_filter(Default::default());
    assert_eq!(FilterId::from_bits(filter.to_bits()), filter);
    let refused = scene.crowd.set_filter(FilterId::from_bits(1), Default::default());
    assert_eq!(refused.unwrap_err().code(), "unknown_filter");
}

#[test]
fn a_crowd_saved_in_version_1_loads_and_arrives() {
    let crowd = Crowd::from_saved(serde_json::from_str(VERSION_1).unwrap()).unwrap();
    let mut scene = Scene { crowd, ..Scene::on(linked_rooms()) };
    let states: Vec<_> = scene.crowd.agents().map(|agent| agent.state()).collect();
    assert_eq!(states, [State::OnLink, State::Walking, State::Walking, State::Planning]);
    scene.arrive_within(30.0);
    let goals =
        [(at(40.0, 3.0), 0.1), (at(40.0, 3.0), 2.5), (at(36.0, 15.0), 0.1), (at(50.0, 28.0), 0.1)];
    for (position, (goal, within)) in scene.positions().into_iter().zip(goals) {
        assert!(position.distance(goal) <= within, "{position}");
    }
}

fn leaves(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => (0..)
            .zip(items)
            .for_each(|(index, item)| leaves(item, format!("{pointer}/{index}"), found)),
        Value::Object(fields) => {
            fields.iter().for_each(|(name, item)| leaves(item, format!("{pointer}/{name}"), found))
        }
        _ => found.push(pointer),
    }
}

#[test]
fn any_one_value_of_a_save_can_be_damaged_without_harm() {
    for save in [VERSION_1, VERSION_2] {
        let [refused, accepted] = damage_each_value(save, &[linked_rooms()], |_| true);
        assert!(refused > 500 && accepted > 500, "{refused} {accepted}");
    }
}

/// Damages the values whose JSON pointers are `chosen`, and counts the saves that are refused and accepted.
pub(crate) fn damage_each_value(
    save: &str,
    meshes: &[detour::NavMesh],
    chosen: fn(&str) -> bool,
) -> [u32; 2] {
    let sound: Value = serde_json::from_str(save).unwrap();
    let mut pointers = Vec::new();
    leaves(&sound, String::new(), &mut pointers);
    // A checksum guards a tile's bytes, and long lists are all alike.
    pointers.retain(|pointer| {
        chosen(pointer)
            && !pointer.contains("/bytes/")
            && !pointer
                .split('/')
                .skip(3)
                .any(|part| part.parse().is_ok_and(|index: u32| index > 4))
    });
    let (mut refused, mut accepted) = (0, 0);
    for pointer in pointers {
        for value in [
            json!(0),
            json!(3),
            json!(u32::MAX),
            json!(-9e8),
            json!(1e39),
            json!(true),
            json!(null),
        ] {
            let mut damaged = sound.clone();
            *damaged.pointer_mut(&pointer).unwrap() = value;
            let Some(mut crowd) = serde_json::from_value(damaged)
                .ok()
                .and_then(|saved| Crowd::from_saved(saved).ok())
            else {
                refused += 1;
                continue;
            };
            accepted += 1;
            match crowd.step_on(&meshes.iter().collect::<Vec<_>>(), 0.2) {
                Ok(()) => assert!(
                    crowd.agents().all(|agent| (agent.point() + agent.velocity()).is_finite()),
                    "{pointer}"
                ),
                Err(error) => {
                    assert!(["missing_mesh", "missing_filter"].contains(&error.code()), "{error}")
                }
            }
        }
    }
    [refused, accepted]
}

#[test]
fn a_save_at_odds_with_itself_is_refused_with_the_reason() {
    for (pointer, value, reason) in [
        ("/3/agents/1/id/index", json!(0), "an agent follows itself"),
        ("/3/agents/2/id/index", json!(0), "an agent's id is repeated or stale"),
        ("/3/agents/0/point/0", json!(1e30), "an agent has a value out of range"),
        ("/3/agents/0/settings/radius", json!(-1), "radius must be"),
        ("/3/agents/0/footing", json!("Unbound"), "an agent's footing is at odds"),
        ("/1/filters", json!([]), "FilterId(0) is not in the crowd"),
        ("/6/paths", json!([]), "one entry for each agent"),
        ("/8/planner/fresh", json!([]), "a path that was never asked for"),
        ("/10/ground/0/tiles/0/bytes", json!([1, 2, 3, 4, 5]), "cannot be restored"),
        ("/11", json!({ "generations": [] }), "a section is repeated"),
    ] {
        let mut damaged: Value = serde_json::from_str(VERSION_2).unwrap();
        *damaged["sections"].pointer_mut(pointer).unwrap() = value;
        let error =
            Crowd::from_saved(serde_json::from_value(damaged).unwrap()).unwrap_err().to_string();
        assert!(error.contains(reason), "{pointer}: {error}");
    }
}
