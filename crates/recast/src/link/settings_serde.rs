//! [`GeneratedLinkSettings`] through serde, in formats with field names and without.
//!
//! A format without names cannot tell how many fields were written. It has those of release 0.1.0,
//! unless a minus sign on `spacing` says that `wide` follows.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::GeneratedLinkSettings;

const NAME: &str = "GeneratedLinkSettings";
const FIELDS: &[&str] = &[
    "max_drop",
    "max_rise",
    "max_distance",
    "arc_height",
    "spacing",
    "min_saving",
    "area",
    "flags",
    "wide",
];

#[derive(Serialize, Deserialize)]
#[serde(remote = "GeneratedLinkSettings", rename = "GeneratedLinkSettings")]
#[serde(default = "GeneratedLinkSettings::default", deny_unknown_fields)]
struct Fields {
    max_drop: f32,
    max_rise: f32,
    max_distance: f32,
    arc_height: f32,
    spacing: f32,
    min_saving: f32,
    area: u8,
    flags: u32,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    wide: bool,
}

impl Serialize for GeneratedLinkSettings {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sign = if self.wide { -1.0 } else { 1.0 };
        let marked = Self { spacing: self.spacing.copysign(sign), ..*self };
        Fields::serialize(if serializer.is_human_readable() { self } else { &marked }, serializer)
    }
}

impl<'de> Deserialize<'de> for GeneratedLinkSettings {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Fields::deserialize(deserializer);
        }
        let marked = deserializer.deserialize_struct(NAME, FIELDS, Marked)?;
        Ok(Self { spacing: marked.spacing.abs(), ..marked })
    }
}

struct Marked;

impl<'de> Visitor<'de> for Marked {
    type Value = GeneratedLinkSettings;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "struct {NAME}")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Self::Value, A::Error> {
        let mut own = GeneratedLinkSettings::default();
        macro_rules! read {
            ($($field:ident),*) => { $(own.$field = values.next_element()?.unwrap_or(own.$field);)* };
        }
        read!(max_drop, max_rise, max_distance, arc_height, spacing, min_saving, area, flags);
        if own.spacing.is_sign_negative() {
            read!(wide);
        }
        Ok(own)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }
}
