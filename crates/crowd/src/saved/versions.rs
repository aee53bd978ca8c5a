//! The outer layout of a save: its version, and then that version's fields.
//!
//! A format without names gives the version first, and nothing else is read until it is known. A format with names
//! may give the fields in any order, so no two versions share a field's name, and unknown fields are skipped.

use std::fmt;

use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::SavedCrowd;
use super::version_1::{self, Version1};

const VERSION: u32 = 2;

impl Serialize for SavedCrowd {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("SavedCrowd", 2)?;
        fields.serialize_field("version", &VERSION)?;
        fields.serialize_field("sections", &self.sections)?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for SavedCrowd {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("SavedCrowd", version_1::FIELDS, AnyVersion)
    }
}

fn known<E: de::Error>(version: u32) -> Result<u32, E> {
    if (1..=VERSION).contains(&version) {
        return Ok(version);
    }
    Err(E::custom(format_args!(
        "the saved crowd is of version {version}, and this release reads versions 1 to {VERSION}"
    )))
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Field {
    Version,
    Sections,
    Other(String),
}

struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = SavedCrowd;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a saved crowd")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<SavedCrowd, A::Error> {
        let version = fields.next_element()?.ok_or_else(|| de::Error::missing_field("version"))?;
        let sections = match known(version)? {
            1 => Some(Version1::from_seq(fields)?.into_sections()?),
            _ => fields.next_element()?,
        };
        Ok(SavedCrowd { sections: sections.ok_or_else(|| de::Error::missing_field("sections"))? })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<SavedCrowd, A::Error> {
        let (mut version, mut sections, mut first) = (None, None, Version1::default());
        while let Some(field) = fields.next_key()? {
            match field {
                Field::Version => version = Some(known(fields.next_value()?)?),
                Field::Sections => sections = Some(fields.next_value()?),
                Field::Other(name) if first.read_field(&name, &mut fields)? => {}
                Field::Other(_) => _ = fields.next_value::<IgnoredAny>()?,
            }
        }
        let sections = match version.ok_or_else(|| de::Error::missing_field("version"))? {
            1 => first.into_sections()?,
            _ => sections.ok_or_else(|| de::Error::missing_field("sections"))?,
        };
        Ok(SavedCrowd { sections })
    }
}
