//! Settings that a program has stored through serde.

use recast::{Fit, Partition, Settings, Vec3};

/// What release 0.1.0 wrote with bincode for [`changed`], followed by the number 7.
const RELEASED: &[u8] = include_bytes!("settings-0.1.0.bincode");

fn changed() -> Settings {
    let mut settings = Settings::default();
    (settings.agent_height, settings.cell_size) = (1.8, Some(0.25));
    (settings.partition, settings.seeds) = (Partition::Layers, vec![Vec3::new(1.0, 2.0, 3.0)]);
    settings
}

#[test]
fn the_first_releases_settings_load_without_field_names() {
    assert_eq!(bincode::deserialize::<(Settings, u32)>(RELEASED).unwrap(), (changed(), 7));
}

#[test]
fn later_fields_survive_with_field_names_and_without() {
    let mut settings = changed();
    (settings.fit, settings.max_crack) = (Fit::Cells, Some(0.1));
    (settings.fill_closed_shapes, settings.min_island_area) = (true, 3.0);
    settings.low_ceilings.push(recast::LowCeiling::new(1.5, 2));
    let bytes = bincode::serialize(&(&settings, 7u32)).unwrap();
    assert_eq!(bincode::deserialize::<(Settings, u32)>(&bytes).unwrap(), (settings.clone(), 7));
    let text = serde_json::to_string(&settings).unwrap();
    assert_eq!(serde_json::from_str::<Settings>(&text).unwrap(), settings);
}

#[test]
fn settings_that_name_no_fit_are_exact_and_strange_fields_are_refused() {
    let parse = serde_json::from_str::<Settings>;
    assert_eq!(parse(r#"{"agent_radius": 1}"#).unwrap().fit, Fit::Exact);
    assert!(parse(r#"{"layout": 1}"#).unwrap_err().to_string().starts_with("unknown field"));
    assert!(parse(r#"{"seeds": [], "seeds": []}"#).is_err());
}
