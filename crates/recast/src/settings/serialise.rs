//! [`Settings`] through serde, in formats with field names and without.
//!
//! A format without names, such as bincode, cannot tell how many fields were written. There the
//! fields follow a mark that stands where release 0.1.0 put `agent_height`, and is no height.
//! Without the mark, only the fields of that release are read.

use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::Settings;

/// Further fields need a further mark.
const MARK: f32 = f32::MIN;
const MARK_NAME: &str = "layout";

/// Reads the settings in a saved world or a shard. Those that name no fit were baked with cells.
pub(crate) fn as_baked<'de, D: Deserializer<'de>>(stored: D) -> Result<Settings, D::Error> {
    let mut fields = serde_json::Map::deserialize(stored)?;
    fields.entry("fit").or_insert("cells".into());
    Settings::deserialize(Value::Object(fields)).map_err(de::Error::custom)
}

/// A field's place in `NAMES`.
struct Key(usize);

impl<'de> Deserialize<'de> for Key {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let readable = deserializer.is_human_readable();
        deserializer.deserialize_identifier(KeyVisitor { first: usize::from(readable) })
    }
}

struct KeyVisitor {
    /// The first of `NAMES` that the format may hold.
    first: usize,
}

impl Visitor<'_> for KeyVisitor {
    type Value = Key;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the name of a setting")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Key, E> {
        let place = (self.first..NAMES.len()).find(|&place| NAMES[place] == name);
        place.map(Key).ok_or_else(|| E::unknown_field(name, &NAMES[1..]))
    }

    fn visit_bytes<E: de::Error>(self, name: &[u8]) -> Result<Key, E> {
        self.visit_str(&String::from_utf8_lossy(name))
    }
}

struct SettingsVisitor;

impl<'de> Deserialize<'de> for Settings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = &NAMES[usize::from(deserializer.is_human_readable())..];
        deserializer.deserialize_struct("Settings", names, SettingsVisitor)
    }
}

macro_rules! fields {
    ($first:ident, $($released:ident),*; $($added:ident),*) => {
        fields!(@all $first, $($released,)* $($added),*);

        fn from_sequence<'de, A: SeqAccess<'de>>(mut values: A) -> Result<Settings, A::Error> {
            let mut settings = Settings::default();
            let first = values.next_element()?.unwrap_or(settings.$first);
            settings.$first = match first {
                MARK => values.next_element()?.unwrap_or(settings.$first),
                _ => first,
            };
            $(settings.$released = values.next_element()?.unwrap_or(settings.$released);)*
            if first == MARK {
                $(settings.$added = values.next_element()?.unwrap_or(settings.$added);)*
            }
            Ok(settings)
        }
    };
    (@all $($field:ident),*) => {
        const NAMES: &[&str] = &[MARK_NAME, $(stringify!($field)),*];

        impl Serialize for Settings {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                // A field that the list lacks fails to compile here.
                let Self { $($field),* } = self;
                let readable = serializer.is_human_readable();
                let count = NAMES.len() - usize::from(readable);
                let mut fields = serializer.serialize_struct("Settings", count)?;
                if !readable {
                    fields.serialize_field(MARK_NAME, &MARK)?;
                }
                $(fields.serialize_field(stringify!($field), $field)?;)*
                fields.end()
            }
        }

        fn from_map<'de, A: MapAccess<'de>>(mut map: A) -> Result<Settings, A::Error> {
            let (mut settings, mut seen) = (Settings::default(), [false; NAMES.len()]);
            while let Some(Key(place)) = map.next_key()? {
                if std::mem::replace(&mut seen[place], true) {
                    return Err(de::Error::duplicate_field(NAMES[place]));
                }
                match NAMES[place] {
                    $(stringify!($field) => settings.$field = map.next_value()?,)*
                    _ => map.next_value::<IgnoredAny>().map(|_| ())?,
                }
            }
            Ok(settings)
        }
    };
}

fields!(
    agent_height, agent_radius, max_climb, max_slope, cell_size, cell_height, tile_size,
    filter_low_obstacles, filter_ledges, filter_low_ceilings, smooth_areas, partition,
    min_region_area, merge_region_area, max_edge_length, max_edge_error, max_corners,
    detail_spacing, detail_error, bounds, areas, volumes, links, generated_links, seeds;
    fit, max_crack, fill_closed_shapes, min_island_area, low_ceilings
);

impl<'de> Visitor<'de> for SettingsVisitor {
    type Value = Settings;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("struct Settings")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, values: A) -> Result<Settings, A::Error> {
        from_sequence(values)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Settings, A::Error> {
        from_map(map)
    }
}
