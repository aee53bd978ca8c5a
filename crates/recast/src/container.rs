//! The envelope of saved worlds and shards.
//!
//! Eight bytes mark the kind of file. The versions of its format and of the baker follow, then
//! sections that each follow their length, and last a CRC-32 of it all. The first section is JSON,
//! so that settings can gain fields. An unknown field is refused, since dropping it would lose data.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// A kind of file.
pub(crate) struct Container {
    pub name: &'static str,
    pub mark: &'static [u8; 8],
    /// The version that is written. Earlier ones are read too.
    pub version: u32,
}

/// A file whose checksum holds.
pub(crate) struct Opened<'a, Manifest> {
    pub baker_version: u32,
    pub manifest: Manifest,
    /// What follows the manifest, for [`Container::next_section`].
    pub sections: &'a [u8],
}

impl Container {
    pub(crate) fn write(
        &self,
        baker_version: u32,
        manifest: &impl Serialize,
        sections: impl IntoIterator<Item = Vec<u8>>,
    ) -> Vec<u8> {
        let manifest = serde_json::to_vec(manifest).expect("a manifest is plain data with no maps");
        let mut bytes =
            [self.mark.as_slice(), &self.version.to_le_bytes(), &baker_version.to_le_bytes()]
                .concat();
        for section in std::iter::once(manifest).chain(sections) {
            bytes.extend((section.len() as u64).to_le_bytes());
            bytes.extend(section);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub(crate) fn open<'a, Manifest: DeserializeOwned>(
        &self,
        bytes: &'a [u8],
    ) -> Result<Opened<'a, Manifest>> {
        let Self { name, mark, version } = *self;
        let cut_short = || self.damaged("it is cut short");
        let rest = bytes
            .strip_prefix(mark)
            .ok_or_else(|| Error::malformed(format!("this is not a {name}")))?;
        let (found, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let found = u32::from_le_bytes(*found);
        if !(1..=version).contains(&found) {
            return Err(Error::malformed(format!(
                "the {name} is in format {found}, and this release reads up to {version}"
            )));
        }
        let (baker, rest) = rest.split_first_chunk().ok_or_else(cut_short)?;
        let (mut sections, checksum) = rest.split_last_chunk().ok_or_else(cut_short)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) != u32::from_le_bytes(*checksum)
        {
            return Err(self.damaged("its checksum is wrong, or it is cut short"));
        }
        // The checksum holds, so what is not understood was written on purpose.
        let manifest =
            serde_json::from_slice(self.next_section(&mut sections)?).map_err(|error| {
                Error::malformed(format!("the {name} needs a later release: {error}"))
            })?;
        Ok(Opened { baker_version: u32::from_le_bytes(*baker), manifest, sections })
    }

    pub(crate) fn next_section<'a>(&self, sections: &mut &'a [u8]) -> Result<&'a [u8]> {
        let split = |(length, rest): (&[u8; 8], &'a [u8])| {
            rest.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)
        };
        let (section, rest) = sections
            .split_first_chunk()
            .and_then(split)
            .ok_or_else(|| self.damaged("a section is missing"))?;
        *sections = rest;
        Ok(section)
    }

    pub(crate) fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::malformed(format!("the {} is damaged: {cause}", self.name))
    }
}
