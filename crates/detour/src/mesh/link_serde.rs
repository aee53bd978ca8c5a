//! [`Link`] through serde, in formats with field names and without.
//!
//! A format without names, such as bincode, cannot tell how many fields were written. There a link
//! has the fields of release 0.1.0, unless a minus sign on its radius says that `max_radius` and
//! `edges` follow.

use std::fmt;

use glam::Vec3;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Link;

const FIELDS: &[&str] = &[
    "start",
    "end",
    "radius",
    "two_way",
    "cost",
    "area",
    "flags",
    "user_id",
    "max_radius",
    "edges",
];

#[derive(Deserialize)]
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
    max_radius: Option<f32>,
    edges: Option<[[Vec3; 2]; 2]>,
}

impl Serialize for Link {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let added = [self.max_radius.is_some(), self.edges.is_some()];
        let is_marked = !serializer.is_human_readable() && added.contains(&true);
        let added = added.map(|is_set| is_set || is_marked);
        let radius = if serializer.is_human_readable() {
            self.radius
        } else {
            self.radius.copysign(if is_marked { -1.0 } else { 1.0 })
        };
        let link = Self { radius, ..*self };
        let left_out = added.iter().filter(|&&is_written| !is_written).count();
        let mut fields = serializer.serialize_struct("Link", FIELDS.len() - left_out)?;
        macro_rules! write {
            ($($field:ident),*) => { $(fields.serialize_field(stringify!($field), &link.$field)?;)* };
        }
        write!(start, end, radius, two_way, cost, area, flags, user_id);
        if added[0] {
            write!(max_radius);
        }
        if added[1] {
            write!(edges);
        }
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Link {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            // A wide link needs no start and end of its own.
            let link = Fields::deserialize(deserializer)?;
            return Ok(link.edges.map_or(link, |edges| link.with_edges(edges)));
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
            read!(max_radius, edges);
        }
        Ok(link)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Link, A::Error> {
        Fields::deserialize(MapAccessDeserializer::new(map))
    }
}
