//! [`Link`] through serde, in formats with field names and without.
//!
//! A format without names, such as bincode, cannot tell how many fields were written. There a link
//! has the fields of release 0.1.0, unless a minus sign on its radius says that `max_radius` follows.

use std::fmt;

use glam::Vec3;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Link;

const FIELDS: &[&str] =
    &["start", "end", "radius", "two_way", "cost", "area", "flags", "user_id", "max_radius"];

#[derive(Serialize, Deserialize)]
#[serde(remote = "Link", rename = "Link", default = "Link::default", deny_unknown_fields)]
struct Fields {
    start: Vec3,
    end: Vec3,
    radius: f32,
    two_way: bool,
    cost: Option<f32>,
    area: u8,
    flags: u32,
    user_id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_radius: Option<f32>,
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let sign = if self.max_radius.is_some() { -1.0 } else { 1.0 };
        let marked = Self { radius: self.radius.copysign(sign), ..*self };
        Fields::serialize(if serializer.is_human_readable() { self } else { &marked }, serializer)
    }
}

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            return Fields::deserialize(deserializer);
        }
        let marked = deserializer.deserialize_struct("Link", FIELDS, Marked)?;
        Ok(Self { radius: marked.radius.abs(), ..marked })
    }
}

struct Marked;

impl<'de> Visitor<'de> for Marked {
    type Value = Link;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("struct Link")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Link, A::Error> {
        let mut link = Link::default();
        macro_rules! read {
            ($($field:ident),*) => { $(link.$field = values.next_element()?.unwrap_or(link.$field);)* };
        }
        read!(start, end, radius, two_way, cost, area, flags, user_id);
        if link.radius.is_sign_negative() {
            read!(max_radius);
        }
        Ok(link)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Link, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }
}
